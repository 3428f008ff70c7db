#include "scev/guards.h"

#include "scev/control.h"
#include "scev/relevance.h"

// Values expand differently inside and outside their loops.
static void set_scope(Analysis *a, const Loop *scope) {
  if (scope == a->scope)
    return;
  for (int end = 0; end < 2; end++) {
    const Loop *loop = end ? scope : a->scope;
    if (loop && loop_state(a, loop)->hides_a_variable)
      refresh_loop(a, loop);
  }
  for (const Loop *from = a->scope, *to = scope; from != to;) {
    const Loop **deeper = !to || (from && from->depth > to->depth) ? &from : &to;
    if (loop_state(a, *deeper)->is_counted)
      refresh_loop(a, *deeper);
    *deeper = (*deeper)->parent;
  }
  a->scope = scope;
}

static void learn_invariants(Analysis *a, const Block *block) {
  const LoopState *left = is_header(a, block) && !loop_encloses(loop_of(a, block), a->scope)
                              ? loop_state(a, loop_of(a, block))
                              : NULL;
  vec_each (invariant, &block_state(a, block)->invariants) {
    if (!left || !left->last_iteration || (*invariant)->leaf != left->iteration->leaf)
      facts_assume(a->facts, *invariant);
  }
}

static void learn_assumptions(Analysis *a, const Block *block) {
  if (!block_state(a, block)->has_assumptions)
    return;
  block_each_op (op, block) {
    if ((op->code == OP_ASSUME || op->code == OP_GUARD) && is_of_interest(a, op->operands[0]))
      facts_learn(a->facts, condition_of(a, op->operands[0]));
  }
}

static void learn_guard(Analysis *a, Expr guard, uint64_t leaves) {
  if (guard && (guard->leaves & leaves || expr_is_const(guard)))
    facts_learn(a->facts, guard);
}

static void learn_edge(Analysis *a, const Edge *edge, uint64_t leaves) {
  if (branch_is_of_interest(a, edge->from))
    learn_guard(a, edge_condition(a, edge), leaves);
}

Expr entry_condition(Analysis *a, const Block *block) {
  const Edge *entry = sole_entry(a, block);
  if (entry)
    return edge_condition(a, entry);
  const BlockInfo *info = cfg_info(a->cfg, block);
  if (!info->dominator)
    return NULL;
  Expr any = a->pool->never; // of several cases of one switch
  vec_each (edge, &info->predecessors) {
    Expr taken = (*edge)->from == info->dominator ? edge_condition(a, *edge) : NULL;
    if (!taken || any->size > MAX_SPLIT_SIZE)
      return NULL;
    any = expr_or(a->pool, any, taken);
  }
  return any;
}

// After a counted loop its variables expand to their last values, which imply the exit's condition.
static bool is_counted_exit(const Analysis *a, const Block *from, const Block *to) {
  const Loop *loop = loop_of(a, from);
  if (!loop || loop_contains(a->cfg, loop, to) || loop->exits.count != 1)
    return false;
  const LoopState *state = loop_state(a, loop);
  return state->last_iteration && state->backedges.condition == a->pool->always &&
         !state->has_named_variable;
}

// From the start of the block's immediate dominator to its own.
static void learn_step(Analysis *a, const Block *block, bool settles, uint64_t leaves) {
  const Block *above = cfg_info(a->cfg, block)->dominator;
  if (above) {
    learn_invariants(a, above);
    learn_assumptions(a, above);
  }
  Expr entered = above && branch_is_of_interest(a, above) && !is_counted_exit(a, above, block)
                     ? entry_condition(a, block)
                     : NULL;
  learn_guard(a, entered, leaves);
  if (above && settles && block->parameters.count && !is_header(a, block))
    settle_merge(a, block);
}

static bool is_on_path(const Analysis *a, const Block *block) {
  uint32_t depth = cfg_info(a->cfg, block)->depth;
  return depth < a->path.count && a->path.at[depth].block == block;
}

static __attribute__((noinline)) void descend_to(Analysis *a, const Block *block) {
  const Block *common = block;
  for (; common && !is_on_path(a, common); common = cfg_info(a->cfg, common)->dominator)
    vec_push(a->arena, &a->descent, (Block *)common);
  while (a->path.count && vec_last(&a->path).block != common)
    a->path.count--;
  facts_release(a->facts, common ? vec_last(&a->path).mark : 0);
  if (!common)
    vec_each (assumption, &a->assumptions) {
      facts_assume(a->facts, *assumption);
    }
  while (a->descent.count) {
    const Block *next = vec_pop(&a->descent);
    set_scope(a, loop_of(a, next));
    learn_step(a, next, true, ALL_LEAVES);
    vec_push(a->arena, &a->path, (PathStep){next, facts_mark(a->facts)});
  }
}

static void move(Analysis *a, const Block *block) {
  if (a->path.count && vec_last(&a->path).block == block)
    facts_release(a->facts, vec_last(&a->path).mark);
  else
    descend_to(a, block);
  set_scope(a, loop_of(a, block));
}

void move_to_entry(Analysis *a, const Loop *loop) {
  move(a, loop->header);
}

void move_to_start(Analysis *a, const Block *block) {
  move(a, block);
  learn_invariants(a, block);
}

void move_to_end(Analysis *a, const Block *block) {
  move_to_start(a, block);
  learn_assumptions(a, block);
}

void move_to_edge(Analysis *a, const Edge *edge) {
  move_to_end(a, edge->from);
  const Loop *scope = a->scope;
  while (scope && !loop_contains(a->cfg, scope, edge->to))
    scope = scope->parent;
  set_scope(a, scope);
  learn_edge(a, edge, ALL_LEAVES);
}

void forget_guards(Analysis *a) {
  a->path.count = 0;
  facts_refresh(a->facts, ALL_LEAVES);
}

void assume_path(Analysis *a, const Block *dominator, const Edge *edge, uint64_t leaves) {
  const Block *way[MAX_GUARD_DISTANCE];
  uint32_t length = 0;
  for (const Block *block = edge->from; block != dominator && length < MAX_GUARD_DISTANCE;
       block = cfg_info(a->cfg, block)->dominator)
    way[length++] = block;
  // A merge on the way is settled for good, so that needs all the guards of its block, and no
  // others.
  while (length--)
    learn_step(a, way[length],
               leaves == ALL_LEAVES && a->merge_depth && loop_of(a, way[length]) == a->scope,
               leaves);
  learn_invariants(a, edge->from);
  learn_assumptions(a, edge->from);
  learn_edge(a, edge, leaves);
}
