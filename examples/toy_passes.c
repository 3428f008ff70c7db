// The toy compiler's use of libscev: it describes a function, asks, and emits the answers as nodes.
// The passes expect one nest of loops, whose outermost header the entry jumps to.
#include "toy.h"

// ---- From the toy's IR to libscev's ----

static scev_value *value_of(const Node *node) {
  return node ? node->value : NULL;
}

static scev_value *describe_node(const Node *node) {
  scev_block *block = node->block->block;
  scev_value *x = value_of(node->operands[0]), *y = value_of(node->operands[1]);
  switch (node->kind) {
  case PARAMETER:
    return node->flags & SCEV_POINTER ? scev_block_pointer_parameter(block, node->width, NULL)
                                      : scev_block_parameter(block, node->width, NULL);
  case CONSTANT:
    return scev_build_constant(block, node->width, node->detail);
  case BINARY:
    return scev_build_binary(block, (scev_opcode)node->detail, node->flags, x, y);
  case COMPARE:
    return scev_build_compare(block, (scev_predicate)node->detail, x, y);
  case SELECT:
    return scev_build_select(block, x, y, value_of(node->operands[2]));
  case CAST:
    return scev_build_cast(block, x, node->width, (scev_signedness)node->detail);
  case OFFSET:
    return scev_build_offset(block, node->flags, x, y);
  case LOAD:
    return scev_build_load(block, node->flags, x, node->width, NULL);
  case STORE:
    return scev_build_store(block, node->flags, x, y);
  default:
    return NULL;
  }
}

static void describe_edges(const Block *block) {
  const Edge *edges = block->edges;
  scev_value *arguments[2][MAX_ARGUMENTS];
  for (int i = 0; i < 2 * MAX_ARGUMENTS; i++)
    arguments[i % 2][i / 2] = value_of(edges[i % 2].arguments[i / 2]);
  if (edges[1].to)
    scev_build_branch(block->block, block->operand->value, edges[0].to->block, arguments[0],
                      edges[1].to->block, arguments[1]);
  else if (edges[0].to)
    scev_build_jump(block->block, edges[0].to->block, arguments[0]);
  else
    scev_build_return(block->block);
}

static scev_function *describe(scev_context *context, Function *f) {
  scev_function *function = scev_function_new(context, NULL);
  for (Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    scev_block_set_data(block->block = scev_block_new(function, NULL), block);
  for (Node *node = f->nodes; node < f->nodes + f->node_count; node++)
    scev_value_set_data(node->value = describe_node(node), node);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    describe_edges(block);
  return function;
}

bool apply(Function *f, Pass *pass) {
  scev_context *context = scev_context_new();
  bool has_changed = pass(f, describe(context, f));
  if (scev_context_error(context))
    give_up(scev_context_error(context)->message);
  scev_context_free(context);
  remove_dead_nodes(f);
  return has_changed;
}

// ---- From expressions to the toy's IR ----

static void *emit(void *function, const scev_instruction *in) {
  Function *f = function;
  Node node = {.width = in->width, .operands = {in->operands[0], in->operands[1], in->operands[2]}};
  switch (in->kind) {
  case SCEV_EMIT_VALUE:
    return scev_value_data(in->value);
  case SCEV_EMIT_CONSTANT:
    node.kind = CONSTANT, node.detail = in->constant;
    break;
  case SCEV_EMIT_BINARY:
    node.kind = BINARY, node.detail = in->opcode;
    break;
  case SCEV_EMIT_COMPARE:
    node.kind = COMPARE, node.detail = in->predicate;
    break;
  case SCEV_EMIT_CAST:
    node.kind = CAST, node.detail = in->signedness;
    break;
  case SCEV_EMIT_SELECT:
    node.kind = SELECT;
    break;
  case SCEV_EMIT_LOAD:
    node.kind = LOAD;
    break;
  default:
    return NULL;
  }
  return in->may_trap ? NULL : add_node(f, f->blocks, node);
}

static Node *expand_in_entry(Function *f, const scev_expr *expr, unsigned width) {
  return scev_expand(f->blocks->block, expr, width, &(scev_emitter){emit, f, .width = 64});
}

// ---- The passes ----

// A loop that ends, by its one exit, and only computes the function's result.
bool replace_by_closed_form(Function *f, scev_function *analyzed) {
  scev_loop *loop = scev_function_loop(analyzed, 0);
  const scev_access *access;
  for (size_t i = 0; (access = scev_loop_access(loop, i)); i++)
    if (access->is_store)
      return false;
  if (!scev_loop_count(loop, SCEV_BACKEDGES, NULL) || scev_function_loop(analyzed, 1) ||
      scev_loop_exit(loop, 1))
    return false;
  const Block *done = ((Block *)scev_block_data(scev_loop_header(loop)))->edges[1].to;
  const scev_expr *last = scev_value_at(done->block, value_of(done->operand), SCEV_SIGNED);
  if (!scev_is_invariant(loop, last)) // it has no closed form, and is a symbol of the loop
    return false;
  Node *result = expand_in_entry(f, scev_rewrite_on_entry(loop, last), 64);
  if (result)
    f->blocks[0] = (Block){.operand = result};
  return result;
}

// Gives the loop a pointer that starts at `start` and moves by `stride`, in place of `address`.
static void add_pointer(Function *f, Edge *entry, const Node *address, Node *start, Node *stride) {
  Block *header = entry->to, *latch = address->block;
  int index = 0;
  while (entry->arguments[index])
    index++;
  Node *pointer = add_node(f, header, (Node){PARAMETER, 64, .flags = SCEV_POINTER});
  entry->arguments[index] = start;
  latch->edges[0].arguments[index] =
      add_node(f, latch, (Node){OFFSET, 64, .operands = {pointer, stride}});
  replace_uses(f, address, pointer);
}

static const Node *address_of(const scev_access *access) {
  return ((const Node *)scev_value_data(access->operation))->operands[0];
}

bool reduce_strength(Function *f, scev_function *analyzed) {
  const scev_access *access = scev_loop_access(scev_function_loop(analyzed, 0), 0);
  if (!access || !access->stride)
    return false;
  Node *start = expand_in_entry(f, access->start, 64);
  Node *stride = expand_in_entry(f, access->stride, 64);
  if (start && stride)
    add_pointer(f, &f->blocks->edges[0], address_of(access), start, stride);
  return start && stride;
}

bool remove_checks(Function *f, scev_function *analyzed) {
  bool has_changed = false;
  scev_block *place;
  for (size_t i = 0; (place = scev_function_nth_block(analyzed, i)); i++) {
    Block *block = &f->blocks[i];
    const Node *test = block->edges[1].to ? block->operand : NULL;
    if (!test || test->kind != COMPARE ||
        !scev_prove(place, (scev_predicate)test->detail, test->operands[0]->value,
                    test->operands[1]->value))
      continue;
    block->operand = NULL;
    block->edges[1] = (Edge){0};
    has_changed = true;
  }
  return has_changed;
}

// An index that may wrap has no stride. A copy of the loop takes the runs in which it does not.
bool version_on_wrapping(Function *f, scev_function *analyzed) {
  scev_loop *loop = scev_function_loop(analyzed, 0);
  const scev_access *access = scev_loop_access(loop, 0);
  const scev_expr *condition, *first, *step;
  if (!access || access->stride ||
      !scev_recurrence(loop, scev_rewrite_as_recurrence(loop, access->address, &condition), &first,
                       &step) ||
      !scev_is_invariant(loop, step))
    return false;
  Node *is_linear = expand_in_entry(f, condition, 1);
  Node *start = expand_in_entry(f, first, 64), *stride = expand_in_entry(f, step, 64);
  if (!is_linear || !start || !stride)
    return false;
  Block *entry = f->blocks;
  entry->edges[1] = entry->edges[0];
  entry->edges[1].to = duplicate_body(f);
  entry->operand = is_linear;
  add_pointer(f, &entry->edges[0], address_of(access), start, stride);
  return true;
}
