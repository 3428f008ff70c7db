// Turns phis into parameters of blocks, and their incoming values into arguments of edges.
#include "ir/llvm/body.h"

Value **llvm_add_phi(Body *body, LlvmType *type) {
  Value *phi = block_add_parameter(body->ir, body->block, &type->type);
  // An entry without a block marks where the phi starts.
  vec_push(body->arena, &body->incoming, (Incoming){.phi = phi, .position = body->position});
  return &vec_last(&body->block->parameters);
}

Value **llvm_read_phi(Body *body) {
  Lexer *in = &body->in;
  if (!may_take_phi(body->block))
    reject(in, body->position, "a phi belongs at the top of a block other than the first");
  llvm_read_flags(in);
  LlvmType *type = llvm_read_value_type(body);
  Value **phi = llvm_add_phi(body, type);
  for (bool more = sees(in, '['); more; more = take_operand_comma(in)) {
    Incoming incoming = {.phi = *phi, .position = here(in)};
    expect(in, '[');
    incoming.value = llvm_read_value(body, type);
    expect(in, ',');
    incoming.from = llvm_read_block_name(body);
    expect(in, ']');
    vec_push(body->arena, &body->incoming, incoming);
  }
  return phi;
}

// A list of the edges that lead to a block with phis.
typedef struct Link {
  Edge *edge;
  struct Link *next;
} Link;

typedef struct {
  Link *predecessors;
  Edge *to_current; // an edge from this block, if it has one to the block whose phis are passed
} Links;

static bool may_be_same(const Value *a, const Value *b) {
  if (a == b || value_block(a) || value_block(b))
    return a == b;
  const Int *x = value_constant(a), *y = value_constant(b);
  return a->def->code == b->def->code && (!x || !y || int_equal(*x, *y));
}

static void pass_argument(Body *body, const Incoming *incoming, Edge *edge) {
  const Block *block = incoming->phi->owner;
  if (!edge || edge->to != block)
    reject(&body->in, incoming->position, "'%.*s' does not branch to '%.*s'",
           STR_ARG(incoming->from->name), STR_ARG(block->name));
  uint32_t index = incoming->phi->index;
  if (edge->arguments.count == index)
    edge_add_argument(body->ir, edge->from->last, edge, incoming->value);
  else if (!may_be_same(edge->arguments.at[index], incoming->value))
    reject(&body->in, incoming->position, "this phi has two values for '%.*s'",
           STR_ARG(incoming->from->name));
}

// Gives the end of the entries of the phi that starts at `start`.
static const Incoming *pass_phi(Body *body, Links *links, uint32_t first_id,
                                const Incoming *start) {
  const Incoming *end = body->incoming.at + body->incoming.count, *incoming = start + 1;
  const Link *predecessors = links[start->phi->owner->id - first_id].predecessors;
  uint32_t index = start->phi->index;
  for (const Link *link = predecessors; link && !index; link = link->next)
    links[link->edge->from->id - first_id].to_current = link->edge;
  for (; incoming < end && incoming->from; incoming++)
    pass_argument(body, incoming, links[incoming->from->id - first_id].to_current);
  ptrdiff_t edge_count = 0;
  for (const Link *link = predecessors; link; link = link->next, edge_count++) {
    Edge *edge = link->edge, *twin = links[edge->from->id - first_id].to_current;
    if (twin->arguments.count == index)
      reject(&body->in, start->position, "this phi has no value for '%.*s'",
             STR_ARG(edge->from->name));
    if (edge != twin)
      edge_add_argument(body->ir, edge->from->last, edge, twin->arguments.at[index]);
  }
  if (incoming - (start + 1) != edge_count)
    reject(&body->in, start->position,
           "a phi has one value for each edge, even if they share a block");
  return incoming;
}

void llvm_pass_phi_arguments(Body *body) {
  if (!body->incoming.count)
    return;
  const Region *region = body->function->body;
  uint32_t first_id = region->first->id;
  Links *links = arena_array(body->arena, Links, body->ir->block_count - first_id);
  region_each_block (block, region) {
    for (uint32_t i = 0; i < block->last->edge_count; i++) {
      Edge *edge = &block->last->edges[i];
      Link **list = &links[edge->to->id - first_id].predecessors;
      if (edge->to->parameters.count)
        *list = arena_copy(body->arena, &(Link){edge, *list}, sizeof(Link));
    }
  }
  const Incoming *end = body->incoming.at + body->incoming.count;
  for (const Incoming *start = body->incoming.at; start < end;)
    start = pass_phi(body, links, first_id, start);
}
