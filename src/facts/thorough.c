// Proofs that may take a thousand times as long as the ordinary ones.
//
// The prover of prove.c searches further, by iterative deepening, and multiplies inequalities
// (relations.c). Around it stand proof by contradiction and by cases, as in an SMT solver.
#include "expr/factor.h"
#include "expr/rewrite.h"
#include "facts/known.h"

static bool is_spent(Facts *facts) {
  return budget_is_spent(budget_of(facts));
}

static bool proves_directly(Facts *facts, Expr goal) {
  bool holds = false;
  facts->was_cut = true;
  for (uint32_t length = 3; !holds && facts->was_cut && length <= MAX_PROOF_LENGTH; length += 3) {
    facts->deep_length = length;
    facts->was_cut = false;
    holds = facts_prove(facts, goal);
  }
  facts->deep_length = 0;
  return holds;
}

// The condition that the record at `index` says is true, or NULL.
static Expr assumed_at(const Facts *facts, uint32_t index) {
  const Known *known = &facts->stack.at[index];
  return known->subject->kind >= EXPR_NONNEGATIVE ? known->subject : NULL;
}

// Resolves each inequality with all others, the new ones included. A narrowed range is two.
static void saturate(Facts *facts) {
  ExprPool *pool = facts->pool;
  for (uint32_t i = 0; i < facts->stack.count && !facts->contradiction && !is_spent(facts); i++) {
    Expr e = facts->stack.at[i].subject;
    Interval range = facts->stack.at[i].range;
    if (e->kind == EXPR_NONNEGATIVE)
      facts_assume_resolvents(facts, e->args[0]);
    if (e->width || e->kind == EXPR_SUM)
      continue;
    if (int_is_finite(range.low))
      facts_assume_resolvents(facts, expr_sub(pool, e, expr_const(pool, range.low)));
    if (int_is_finite(range.high))
      facts_assume_resolvents(facts, expr_sub(pool, expr_const(pool, range.high), e));
  }
}

// Assumptions contradict each other if one can be disproved. A search follows one chain of
// relations and cannot join two, which saturation does; that multiplies none.
static bool is_refuted(Facts *facts) {
  for (uint32_t i = facts->stack.count; i-- && !facts->contradiction && !is_spent(facts);) {
    Expr assumed = assumed_at(facts, i);
    if (assumed && expr_is_comparison(assumed) &&
        (expr_has_kind(assumed, EXPR_PRODUCT) ? proves_directly
                                              : facts_prove)(facts, expr_not(facts->pool, assumed)))
      return true;
  }
  Allowance outer =
      budget_open_with(budget_of(facts), (BudgetLimit){MAX_PROOF_STEPS / 8, MAX_PROOF_STEPS_UNIT});
  facts->deep_length = 1;
  saturate(facts);
  facts->deep_length = 0;
  budget_close(budget_of(facts), outer);
  return facts->contradiction;
}

static bool proves_by_contradiction(Facts *facts, Expr goal) {
  uint32_t mark = facts_mark(facts);
  facts_assume(facts, expr_not(facts->pool, goal));
  bool holds = is_refuted(facts);
  facts_release(facts, mark);
  return holds;
}

// x mod y, if the record at `index` says that it is 0 and neither is a constant; else NULL.
static Expr zero_remainder_at(const Facts *facts, uint32_t index) {
  Expr assumed = assumed_at(facts, index);
  Expr e = assumed && assumed->kind == EXPR_ZERO ? assumed->args[0] : NULL;
  return e && e->kind == EXPR_MOD && !expr_is_const(e->args[0]) && !expr_is_const(e->args[1])
             ? e
             : NULL;
}

static Expr without_multiples(ExprPool *pool, Expr e, Expr x) {
  return expr_sub(pool, e, expr_mul(pool, x, expr_whole_part(pool, e, x)));
}

static bool is_multiple_of(Facts *facts, Expr e, Expr y) {
  for (uint32_t i = 0; i < facts->stack.count; i++) {
    Expr remainder = zero_remainder_at(facts, i);
    if (remainder && remainder->args[1] == y)
      e = without_multiples(facts->pool, e, remainder->args[0]);
  }
  return without_multiples(facts->pool, e, y) == facts->pool->zero;
}

// A multiple of y > 0 that is above -y is not negative.
static bool proves_by_rounding(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  for (uint32_t i = facts->stack.count; i-- && !is_spent(facts);) {
    Expr remainder = zero_remainder_at(facts, i), y = remainder ? remainder->args[1] : NULL;
    if (y && is_multiple_of(facts, e, y) &&
        proves_directly(facts, expr_and(pool, expr_lt(pool, pool->zero, y),
                                        expr_lt(pool, expr_neg(pool, y), e))))
      return true;
  }
  return false;
}

// ---- Cases ----

static bool has_choice(Expr e) {
  return e->kinds & (1U << EXPR_MIN | 1U << EXPR_MAX | 1U << EXPR_SELECT);
}

static bool is_innermost_choice(void *context, Expr e) {
  (void)context;
  for (uint32_t i = 0; i < e->count; i++)
    if (has_choice(e->args[i]))
      return false;
  return has_choice(e);
}

Expr facts_choice_test(Facts *facts, Expr e) {
  Expr choice = has_choice(e) ? expr_find(facts->pool, e, 1, is_innermost_choice, NULL) : NULL;
  if (!choice)
    return NULL;
  return choice->kind == EXPR_SELECT ? choice->args[0]
                                     : expr_le(facts->pool, choice->args[0], choice->args[1]);
}

// The alternatives that an assumption leaves open: those of a disjunction, or the two signs of what
// is not 0. False if there are none, or one of them is known to hold.
static bool is_open(Facts *facts, Expr assumed, ExprVec *cases) {
  ExprPool *pool = facts->pool;
  cases->count = 0;
  for (uint32_t i = 0; assumed->kind == EXPR_ANY && i < assumed->count; i++)
    vec_push(facts->arena, cases, assumed->args[i]);
  if (assumed->kind == EXPR_NONZERO) {
    vec_push(facts->arena, cases, expr_lt(pool, assumed->args[0], pool->zero));
    vec_push(facts->arena, cases, expr_lt(pool, pool->zero, assumed->args[0]));
  }
  vec_each (one, cases)
    if (facts_prove(facts, *one))
      return false;
  return cases->count;
}

// Conditions of which one must hold: from a choice in the goal, or else from an assumption about
// it.
static bool find_cases(Facts *facts, Expr goal, ExprVec *cases) {
  Expr test = facts_choice_test(facts, goal);
  if (test) {
    vec_push(facts->arena, cases, test);
    vec_push(facts->arena, cases, expr_not(facts->pool, test));
    return true;
  }
  for (uint32_t i = facts->stack.count; i-- && !is_spent(facts);) {
    Expr assumed = assumed_at(facts, i);
    if (assumed && (!goal->leaves || assumed->leaves & goal->leaves) &&
        is_open(facts, assumed, cases))
      return true;
  }
  return false;
}

static bool proves(Facts *facts, Expr goal, uint32_t depth);

static bool proves_by_cases(Facts *facts, Expr goal, uint32_t depth) {
  ExprVec cases = {0};
  bool holds = depth < MAX_PROOF_LENGTH && find_cases(facts, goal, &cases);
  for (uint32_t i = 0; holds && i < cases.count; i++) {
    uint32_t mark = facts_mark(facts);
    facts_assume(facts, cases.at[i]);
    holds = proves(facts, facts_simplify(facts, goal), depth + 1);
    facts_release(facts, mark);
  }
  return holds;
}

static bool proves(Facts *facts, Expr goal, uint32_t depth) {
  if (goal->kind == EXPR_ALL) {
    for (uint32_t i = 0; i < goal->count; i++)
      if (!proves(facts, goal->args[i], depth))
        return false;
    return true;
  }
  if (goal->kind == EXPR_ZERO && depth < MAX_PROOF_LENGTH && !has_choice(goal))
    return proves(facts, expr_le(facts->pool, goal->args[0], facts->pool->zero), depth + 1) &&
           proves(facts, expr_le(facts->pool, facts->pool->zero, goal->args[0]), depth + 1);
  if (proves_directly(facts, goal))
    return true;
  return !is_spent(facts) &&
         ((goal->kind == EXPR_NONNEGATIVE && proves_by_rounding(facts, goal->args[0])) ||
          proves_by_contradiction(facts, goal) || proves_by_cases(facts, goal, depth));
}

bool facts_prove_thoroughly(Facts *facts, Expr condition) {
  if (facts_prove(facts, condition))
    return true;
  bool was_thorough = facts->is_thorough;
  facts->is_thorough = false;
  Allowance outer = budget_open(budget_of(facts), MAX_PROOF_STEPS);
  bool holds = proves(facts, condition, 0);
  budget_close(budget_of(facts), outer);
  facts->is_thorough = was_thorough;
  facts->consulted = UINT64_MAX; // any assumption may have served
  return holds;
}

// What an ordinary simplification has cached is too weak for this one, and the other way round it
// would make answers depend on the order of the queries.
Expr facts_simplify_thoroughly(Facts *facts, Expr e) {
  Allowance outer = budget_open(budget_of(facts), MAX_AFFINE_STEPS);
  facts_refresh(facts, UINT64_MAX);
  facts->is_thorough = true;
  e = facts_simplify(facts, e);
  facts->is_thorough = false;
  facts_refresh(facts, UINT64_MAX);
  budget_close(budget_of(facts), outer);
  return e;
}
