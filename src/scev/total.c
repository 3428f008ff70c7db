// Totals of nests: a loop's count, summed over the iterations of each loop around it in turn.
#include "affine/tidy.h"
#include "expr/rewrite.h"
#include "prepare/prepare.h"
#include "scev/control.h"
#include "scev/count.h"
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

typedef struct {
  Expr iteration;
  Int value;
} Pass;

static bool value_in_pass(void *context, Expr leaf, Int *value) {
  const Pass *pass = context;
  *value = pass->value;
  return leaf == pass->iteration;
}

// Where values are given, a sum without a formula can still be added up term by term; or NULL.
static Expr added_up(Analysis *a, Expr term, Expr k, Expr passes) {
  if (!a->tracks_everything || !expr_is_const(passes) ||
      int_less(int_of(MAX_LOOP_STEPS / term->size), passes->value))
    return NULL;
  Int sum = INT_ZERO, value;
  for (Pass pass = {k, INT_ZERO}; int_less(pass.value, passes->value);
       pass.value = int_plus(a->arena, pass.value, 1)) {
    if (!expr_evaluate(a->arena, term, value_in_pass, &pass, &value))
      return NULL;
    sum = int_add(a->arena, sum, value);
  }
  return expr_const(a->pool, sum);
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
  if (!is_closed(term, k) || !is_invariant(condition, k))
    return false;

  sum.condition = expr_and(pool, sum.condition, condition);
  sum.count =
      is_invariant(term, k) ? expr_mul(pool, term, passes) : sum_over(a->facts, term, k, passes);
  sum.count = sum.count ? sum.count : added_up(a, term, k, passes);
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
