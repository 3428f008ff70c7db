// Totals of nests: a loop's count, summed over the iterations of each loop around it in turn.
#include "affine/tidy.h"
#include "prepare/prepare.h"
#include "scev/control.h"
#include "scev/count.h"
#include "scev/enumerate.h"
#include "scev/guards.h"
#include "scev/reads.h"
#include "scev/translate.h"
#include "sums/sum.h"

// Whether the reads that a count of an inner loop rests on may be stable in `outer` too.
static bool may_be_stable_in(const Analysis *a, const Loop *outer, const ValueVec *reads) {
  vec_each (read, reads) {
    const HoistedRead *hoisted = prepared_hoisted(a->cfg, outer, *read);
    if (!hoisted || !hoisted->on_entry || hoisted->stability == READ_ACTS)
      return false;
  }
  return true;
}

// Replaces `*count`, which is of one run of `inner`, by its sum over one run of the parent.
static bool sum_over_parent(Analysis *a, const LoopState *inner, TotalKind kind, Count *count) {
  ExprPool *pool = a->pool;
  LoopState *outer = loop_state(a, inner->loop->parent);
  const Loop *loop = outer->loop;
  Expr k = outer->iteration;
  Count sum = kind == TOTAL_TRIPS ? outer->backedges : count_for_compilers(a, outer);
  if (!sum.count || loop->has_irreducible || !may_be_stable_in(a, loop, &count->stable))
    return false;
  sum.stable = reads_union(a, sum.stable, count->stable);
  sum.assumes |= count->assumes;
  Expr entered = reaching_block(a, loop->header, inner->loop->header, loop);
  if (!entered)
    return false;

  move_to_entry(a, loop);
  facts_assume(a->facts, sum.condition);
  Expr passes = passes_reaching(a, outer, cfg_info(a->cfg, inner->loop->header)->order);
  if (!passes)
    return false;
  uint32_t mark = facts_mark(a->facts);
  facts_assume(a->facts, expr_lt(pool, k, passes));
  Expr term = pool->zero, condition = pool->always;
  if (!facts_are_contradictory(a->facts)) {
    entered = facts_simplify(a->facts, entered);
    term = facts_simplify(a->facts, expr_select(pool, entered, count->count, pool->zero));
    condition = facts_simplify(a->facts, count->condition);
  }
  term = with_stable_reads(a, outer, term, &sum.stable);
  condition = with_stable_reads(a, outer, condition, &sum.stable);
  facts_release(a->facts, mark);
  if (!is_invariant(condition, k))
    return false;

  sum.condition = expr_and(pool, sum.condition, condition);
  sum.count = is_invariant(term, k) ? expr_mul(pool, term, passes)
              : is_closed(term, k)  ? sum_over(a->facts, term, k, passes)
                                    : NULL;
  if (!sum.count) {
    sum.count = sum_by_enumeration(a, outer, term, passes);
    move_to_entry(a, loop);
    facts_assume(a->facts, sum.condition);
  }
  *count = sum;
  return sum.count && sum.count->size <= MAX_COUNT_SIZE && sum.condition != pool->never;
}

Claim total_of(Analysis *a, LoopState *state, TotalKind kind) {
  Count count = kind == TOTAL_TRIPS ? count_of_trips(a, state) : count_for_compilers(a, state);
  if (!count.count || !state->loop->parent || state->loop->depth > MAX_NESTING_DEPTH)
    return (Claim){0};
  for (; state->loop->parent; state = loop_state(a, state->loop->parent))
    if (!sum_over_parent(a, state, kind, &count))
      return (Claim){0};
  return claim_of(a, state, count);
}
