#include "affine/tidy.h"

#include "expr/rewrite.h"

enum { MAX_TIDIED_SIZE = 64, MAX_OPERANDS = 8, WORK_PER_FORMULA = 150 };

typedef struct {
  Facts *facts;
  ExprPool *pool;
  uint64_t work_limit;
} Tidier;

static Expr tidied(const Tidier *t, Expr e);

static bool is_choice(Expr e) {
  return expr_is_extremum(e) || e->kind == EXPR_SELECT;
}

static ExprKind opposite_extremum(ExprKind kind) {
  return kind == EXPR_MIN ? EXPR_MAX : EXPR_MIN;
}

// The sum with its other terms moved into the operands of one of them.
static Expr pushed_into(ExprPool *pool, Expr sum, Term term) {
  Expr rest = expr_without(pool, sum, term), choice = term.atom, result = NULL;
  if (choice->kind == EXPR_SELECT)
    return expr_select(pool, choice->args[0],
                       expr_add_scaled(pool, rest, term.coefficient, choice->args[1]),
                       expr_add_scaled(pool, rest, term.coefficient, choice->args[2]));
  ExprKind kind = int_sign(term.coefficient) > 0 ? choice->kind : opposite_extremum(choice->kind);
  for (uint32_t i = 0; i < choice->count; i++) {
    Expr operand = expr_add_scaled(pool, rest, term.coefficient, choice->args[i]);
    result = result ? expr_extremum(pool, kind, result, operand) : operand;
  }
  return result;
}

static Expr tidy_sum(const Tidier *t, Expr e) {
  for (uint32_t i = e->count; i--;) {
    if (!is_choice(e->args[i]))
      continue;
    Expr pushed = facts_simplify(t->facts, pushed_into(t->pool, e, expr_term(e, i)));
    if (is_choice(pushed) && pushed->size <= e->size + 2 * e->count)
      pushed = tidied(t, pushed);
    if (pushed->size <= e->size)
      return pushed;
  }
  return e;
}

// min(max(c, a), max(c, b)) is max(c, min(a, b)), and the other way round.
static Expr tidy_extremum(const Tidier *t, Expr e) {
  ExprPool *pool = t->pool;
  ExprKind inner = opposite_extremum(e->kind);
  Expr last = e->args[e->count - 1], common = last->kind == inner ? last->args[0] : NULL;
  Expr rest = NULL;
  for (uint32_t i = 0; common && i < e->count; i++) {
    Expr operand = e->args[i];
    if (operand->kind == inner && operand->count == 2 && operand->args[0] == common)
      operand = operand->args[1];
    else if (facts_simplify(t->facts, expr_extremum(pool, inner, common, operand)) != operand)
      return e;
    rest = rest ? expr_extremum(pool, e->kind, rest, operand) : operand;
  }
  Expr factored = common ? expr_extremum(pool, inner, common, rest) : e;
  return factored->size < e->size ? facts_simplify(t->facts, factored) : e;
}

// Whether x <= y, and whether y <= x, where `condition` holds.
static void compare_assuming(const Tidier *t, Expr condition, Expr x, Expr y, bool at_most[2]) {
  ExprPool *pool = t->pool;
  uint32_t mark = facts_mark(t->facts);
  facts_assume(t->facts, condition);
  Expr difference = facts_simplify(t->facts, expr_sub(pool, y, x));
  bool is_moot = facts_are_contradictory(t->facts);
  at_most[0] = is_moot || facts_prove_at_least(t->facts, difference, INT_ZERO);
  at_most[1] = is_moot || facts_prove_at_most(t->facts, difference, INT_ZERO);
  facts_release(t->facts, mark);
}

static Expr tidy_assuming(const Tidier *t, Expr condition, Expr e) {
  if (!(e->leaves & condition->leaves))
    return tidied(t, e);
  uint32_t mark = facts_mark(t->facts);
  facts_assume(t->facts, condition);
  Expr result = facts_are_contradictory(t->facts) ? e : tidied(t, facts_simplify(t->facts, e));
  facts_release(t->facts, mark);
  return result;
}

static Expr tidy_select(const Tidier *t, Expr e) {
  ExprPool *pool = t->pool;
  Expr condition = tidied(t, e->args[0]), opposite = expr_not(pool, condition);
  Expr then = tidy_assuming(t, condition, e->args[1]);
  Expr otherwise = tidy_assuming(t, opposite, e->args[2]);
  bool if_true[2], if_false[2];
  // The test can tell how the arms compare only if it is about what they are made of.
  if (!((then->leaves | otherwise->leaves) & condition->leaves) ||
      then->size + otherwise->size > MAX_TIDIED_SIZE / 2)
    return expr_select(pool, condition, then, otherwise);
  compare_assuming(t, condition, then, otherwise, if_true);
  if (if_true[0] == if_true[1])
    return if_true[0] ? otherwise : expr_select(pool, condition, then, otherwise);
  compare_assuming(t, opposite, then, otherwise, if_false);
  if (if_false[0] && if_false[1])
    return then;
  if (if_true[0] && if_false[1])
    return expr_min(pool, then, otherwise);
  if (if_true[1] && if_false[0])
    return expr_max(pool, then, otherwise);
  return expr_select(pool, condition, then, otherwise);
}

static Expr tidy_comparison(const Tidier *t, Expr e) {
  ExprPool *pool = t->pool;
  Expr x = e->args[0];
  for (uint32_t i = expr_term_count(x); i--;) {
    Term term = expr_term(x, i);
    if (term.atom->kind != EXPR_SELECT &&
        !(expr_is_extremum(term.atom) && e->kind == EXPR_NONNEGATIVE))
      continue;
    Expr split = tidied(t, facts_simplify(t->facts, expr_split_choice(pool, e, term)));
    if (split->size <= e->size + e->size / 4)
      return split;
  }
  if (e->kind != EXPR_NONNEGATIVE || expr_term_count(x) != 1)
    return e;
  // A bound that excludes one value, or admits one.
  Interval range = facts_range(t->facts, x);
  Expr single = int_is(range.low, -1)   ? expr_ne(pool, x, expr_int(pool, -1))
                : int_is(range.high, 0) ? expr_eq(pool, x, pool->zero)
                                        : e;
  return single->size <= e->size ? single : e;
}

// Each operand matters only where the others leave the result open.
static Expr tidy_connective(const Tidier *t, Expr e) {
  ExprPool *pool = t->pool;
  Expr operands[MAX_OPERANDS], neutral = e->kind == EXPR_ALL ? pool->always : pool->never;
  if (e->count > MAX_OPERANDS)
    return e;
  memcpy(operands, e->args, e->count * sizeof(Expr));
  for (uint32_t i = e->count; i--;) {
    Expr others = neutral;
    for (uint32_t j = 0; j < e->count; j++)
      others = j == i ? others : expr_connect(pool, e->kind, others, operands[j]);
    Expr plainer =
        tidy_assuming(t, e->kind == EXPR_ALL ? others : expr_not(pool, others), operands[i]);
    operands[i] = plainer->size <= operands[i]->size ? plainer : operands[i];
  }
  return expr_rebuild(pool, e, operands);
}

static Expr tidy_rule(Rewriter *rewriter, Expr e) {
  return tidied(rewriter->context, e);
}

static Expr tidied(const Tidier *t, Expr e) {
  const uint32_t choices =
      1U << EXPR_MIN | 1U << EXPR_MAX | 1U << EXPR_SELECT | 1U << EXPR_NONNEGATIVE;
  if (!(e->kinds & choices) || e->size > MAX_TIDIED_SIZE || facts_work(t->facts) > t->work_limit)
    return e;
  if (e->kind == EXPR_SELECT)
    return tidy_select(t, e);
  if (e->kind == EXPR_ALL || e->kind == EXPR_ANY)
    return tidy_connective(t, e);
  if (expr_is_comparison(e))
    return tidy_comparison(t, e);
  e = rewrite_operands(&(Rewriter){t->pool, tidy_rule, .context = (void *)t}, e);
  return e->kind == EXPR_SUM ? tidy_sum(t, e) : expr_is_extremum(e) ? tidy_extremum(t, e) : e;
}

Expr tidy_plus(Facts *facts, Expr e, int64_t addend) {
  ExprPool *pool = facts_pool(facts);
  Expr sum = expr_plus(pool, e, addend);
  Expr pushed = is_choice(e) ? pushed_into(pool, sum, (Term){INT_ONE, e}) : sum;
  return pushed->size <= sum->size ? pushed : sum;
}

Expr tidy(Facts *facts, Expr e) {
  return tidied(&(Tidier){facts, facts_pool(facts), facts_work(facts) + WORK_PER_FORMULA}, e);
}
