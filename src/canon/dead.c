// Dead code removal. Everything is presumed dead until an effect needs it, so that cycles through
// carried values and block parameters go too, and the effects within a region are looked at only
// once.
#include "canon/forwarding.h"
#include "canon/pass_state.h"

typedef struct {
  PassState *state;
  Arena *arena;
  Map entries; // by block id, the EdgeVec of the edges into it
} Liveness;

void list_ops(PassState *state) {
  state->ops.count = 0;
  Op *root = state->root;
  for (Op *op = op_walk_next(root, root); op;) {
    vec_push(state->builder.ir->arena, &state->ops, op);
    if (op->region_count && !op_is_isolated(op))
      op = op_walk_next(op, root);
    else
      op = op->next ? op->next : op_walk_past(op, root);
  }
}

static void need_op(Liveness *l, Op *op) {
  if (id_set_add(&l->state->live_ops, op->id) &&
      (op->operand_count || op->region_count || !op->next))
    vec_push(l->arena, &l->state->pending_ops, op);
}

// Only parameters and the results of structured operations live or die one by one.
static void need_value(Liveness *l, Value *value) {
  if (value->def && value->def->block)
    need_op(l, value->def);
  if ((!value->def || value->def->region_count) && id_set_add(&l->state->live_values, value->id))
    vec_push(l->arena, &l->state->pending_values, value);
}

// Only an effect needs this. A definition dominates its live user, so its parents are live already.
static void need_with_parents(Liveness *l, Op *op) {
  for (; !id_set_has(&l->state->live_ops, op->id); op = op_parent(op))
    need_op(l, op);
}

static void need_terminators(Liveness *l, const Op *op) {
  for (uint32_t i = 0; i < op->region_count; i++)
    region_each_block (block, op->regions[i])
      if (block->last && op_traits(block->last) & TRAIT_TERMINATOR)
        need_op(l, block->last);
}

// The edges of an unknown terminator cannot be rewritten, so all their arguments stay.
static void need_edges(Liveness *l, Op *op) {
  for (uint32_t i = 0; i < op->edge_count; i++) {
    vec_each (argument, &op->edges[i].arguments)
      need_value(l, *argument);
    vec_each (parameter, &op->edges[i].to->parameters)
      need_value(l, *parameter);
  }
}

static void follow_op(Liveness *l, Op *op) {
  uint32_t own = op->operand_count - (op->region_count || !op->next ? op_forwarded_count(op) : 0);
  for (uint32_t i = 0; i < own; i++)
    need_value(l, op->operands[i]);
  if (op->edge_count && !op_is_branch(op))
    need_edges(l, op);
  if (op->region_count && !op_is_isolated(op))
    need_terminators(l, op);
  if (op->code == OP_IN_PARALLEL)
    block_each_op (insertion, op_body(op, 0))
      need_op(l, insertion);
}

static void follow_forwarding(Liveness *l, Op *op, const Value *input) {
  Forwarding forwardings[MAX_FORWARDINGS];
  uint32_t total = input->def ? op->result_count : input->owner->parameters.count;
  for (uint32_t i = op_forwardings(op, forwardings); i--;) {
    const Forwarding *flow = &forwardings[i];
    bool is_input = input->def ? flow->has_results : flow->block == input->owner;
    if (is_input && input->index + flow->count >= total)
      each_predecessor(predecessor, flow)
          need_value(l, forwarded_operand(flow, predecessor, input->index + flow->count - total));
  }
}

static EdgeVec entries_of(const Liveness *l, const Block *block) {
  const EdgeVec *entries = map_get(&l->entries, block->id);
  return entries ? *entries : (EdgeVec){0};
}

static void follow_value(Liveness *l, const Value *value) {
  if (value->def || !value->owner->previous) {
    follow_forwarding(l, value->def ? value->def : value->owner->region->parent, value);
    return;
  }
  EdgeVec entries = entries_of(l, value->owner);
  vec_each (edge, &entries)
    need_value(l, (*edge)->arguments.at[value->index]);
}

// Records the edges of a branch, and returns whether one leads back, as one of any cycle must.
static bool note_edges(Liveness *l, Op *branch) {
  Arena *scratch = &l->state->scratch;
  bool leads_back = false;
  id_set_add(&l->state->passed_blocks, branch->block->id);
  for (uint32_t i = 0; i < branch->edge_count; i++) {
    Edge *edge = &branch->edges[i];
    void **slot = map_slot(scratch, &l->entries, edge->to->id);
    EdgeVec *entries = *slot = *slot ? *slot : arena_new(scratch, EdgeVec);
    vec_push(scratch, entries, edge);
    leads_back |= id_set_has(&l->state->passed_blocks, edge->to->id);
  }
  return leads_back;
}

// A loop that may not terminate must run. The operations in an scf.forall.in_parallel only build
// the loop's results, so they are dead if those are.
static bool must_run(const Op *op) {
  if (op_has_effect(op))
    return op_parent(op)->code != OP_IN_PARALLEL;
  return op->code == OP_WHILE || (op->code == OP_AFFINE_FOR && op->data.affine->step <= 0);
}

static void mark_live(Liveness *l) {
  PassState *state = l->state;
  id_set_add(&state->live_ops, state->root->id);
  vec_each (item, &state->ops) {
    Op *op = *item;
    if (op_is_branch(op) ? note_edges(l, op) : must_run(op))
      need_with_parents(l, op);
    for (uint32_t i = 0; i < op->result_count && op_is_wrapped(op); i++)
      need_value(l, op->results[i]);
  }
  need_terminators(l, state->root);
  while (state->pending_ops.count || state->pending_values.count) {
    if (state->pending_ops.count)
      follow_op(l, vec_pop(&state->pending_ops));
    else
      follow_value(l, vec_pop(&state->pending_values));
  }
}

static bool is_live(const void *live_values, const Value *value) {
  return id_set_has(live_values, value->id);
}

static void drop_dead_parameters(Liveness *l, Block *block) {
  bool *drop = NULL;
  vec_each (parameter, &block->parameters) {
    if (is_live(&l->state->live_values, *parameter))
      continue;
    drop = drop ? drop : arena_array(&l->state->scratch, bool, block->parameters.count);
    drop[(*parameter)->index] = true;
  }
  if (!drop)
    return;
  EdgeVec entries = entries_of(l, block);
  vec_each (edge, &entries)
    edge_drop_arguments(&l->state->builder, *edge, drop);
  block_drop_parameters(block, 0, drop, block->parameters.count);
}

static void sweep(Liveness *l) {
  PassState *state = l->state;
  uint32_t kept = 0;
  vec_each (item, &state->ops) {
    Op *op = *item;
    if (!id_set_has(&state->live_ops, op->id)) {
      if (!op_is_erased(op))
        op_erase(&state->builder, op);
      continue;
    }
    state->ops.at[kept++] = op;
    Forwarding forwardings[MAX_FORWARDINGS];
    for (uint32_t i = op->region_count ? op_forwardings(op, forwardings) : 0; i--;)
      drop_unneeded_inputs(&state->builder, &forwardings[i], is_live, &state->live_values);
    if (!op->next && op->block->previous)
      drop_dead_parameters(l, op->block);
  }
  state->ops.count = kept;
}

void remove_dead_code(PassState *state) {
  Liveness liveness = {.state = state, .arena = state->builder.ir->arena};
  arena_reset(&state->scratch);
  id_set_clear(&state->live_ops);
  id_set_clear(&state->live_values);
  id_set_clear(&state->passed_blocks);
  list_ops(state);
  mark_live(&liveness);
  sweep(&liveness);
}
