// Simplification under facts: each rule replaces a node by a plainer one where a proof allows.
#include "expr/factor.h"
#include "expr/rewrite.h"
#include "facts/known.h"

static bool is_at_most(Facts *facts, Expr x, Expr y) {
  return facts->is_thorough ? facts_prove_thoroughly(facts, expr_le(facts->pool, x, y))
                            : facts_prove_gap(facts, x, y, INT_ZERO);
}

static bool is_natural(Facts *facts, Expr e) {
  return facts->is_thorough ? is_at_most(facts, facts->pool->zero, e)
                            : facts_prove_at_least(facts, e, INT_ZERO);
}

static bool is_multiple(Facts *facts, Expr e, Int divisor) {
  return int_divides(facts->arena, divisor, facts_divisor(facts, e)) ||
         (facts->is_thorough &&
          int_divides(facts->arena, divisor, expr_fixed_divisor(facts->pool, e)));
}

typedef struct {
  Facts *facts;
  Int modulus;
  Signedness preferred;
  bool saw_tie; // and so the preference mattered
} Relifting;

// Of the two lifts of a symbol, which are congruent, the one with the narrower range.
static Expr relifted_atom(Relifting *how, Expr e) {
  Arena *arena = how->facts->arena;
  if (e->kind != EXPR_ZEXT || !int_divides(arena, how->modulus, int_pow2(arena, e->args[0]->width)))
    return e;
  Expr twin = facts_twin(how->facts, e);
  Int span = wrapped_of(arena, *range_of(how->facts, e)).span;
  int order = int_compare(wrapped_of(arena, *range_of(how->facts, twin)).span, span);
  how->saw_tie |= !order;
  return order < 0 || (order == 0 && how->preferred == SIGNED) ? twin : e;
}

// The same throughout a polynomial.
static Expr relifted(Relifting *how, Expr e) {
  if (e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT)
    return relifted_atom(how, e);
  Expr few[FEW_TERMS];
  Expr *args = e->count <= countof(few) ? few : arena_array(how->facts->arena, Expr, e->count);
  bool is_same = true;
  for (uint32_t i = 0; i < e->count; i++) {
    // A product keeps sums as factors only when they are huge.
    args[i] = e->kind == EXPR_SUM ? relifted(how, e->args[i]) : relifted_atom(how, e->args[i]);
    is_same &= args[i] == e->args[i];
  }
  return is_same ? e : expr_rebuild(how->facts->pool, e, args);
}

// `inner` shifted into the range of the wrap, if all its values need the same shift; else NULL.
static Expr shifted_into_range(Facts *facts, Expr inner, const Wrap *wrap) {
  Arena *arena = facts->arena;
  const Interval *range = range_of(facts, inner);
  if (interval_within(*range, wrap->range))
    return inner;
  Int first = int_floordiv(arena, int_sub(arena, range->low, wrap->range.low), wrap->modulus);
  Int last = int_floordiv(arena, int_sub(arena, range->high, wrap->range.low), wrap->modulus);
  // Of several laps, only the one nearest to no shift at all is worth a proof.
  Int laps = int_max(first, int_min(last, INT_ZERO));
  Int shift = int_add_product(arena, INT_ZERO, laps, wrap->modulus);
  bool fits = int_equal(first, last) ||
              (facts_prove_at_least(facts, inner, int_add(arena, wrap->range.low, shift)) &&
               facts_prove_at_most(facts, inner, int_add(arena, wrap->range.high, shift)));
  return fits ? expr_linear(facts->pool, INT_ONE, inner, int_neg(arena, shift)) : NULL;
}

Expr wrap_inner_lifted(Facts *facts, const Wrap *wrap, Signedness preferred) {
  return relifted(&(Relifting){facts, wrap->modulus, preferred, false}, wrap->inner);
}

static Expr without_wrap(Facts *facts, const Wrap *wrap) {
  Relifting how = {facts, wrap->modulus, int_is_negative(wrap->range.low), false};
  Expr inner = relifted(&how, wrap->inner), result = shifted_into_range(facts, inner, wrap);
  if (result || !how.saw_tie)
    return result;
  return shifted_into_range(facts, wrap_inner_lifted(facts, wrap, !how.preferred), wrap);
}

// (x + c) mod m as x mod m + c, where what is known of the former shows that it does not wrap.
static Expr with_constant_outside(Facts *facts, Expr e, const Wrap *wrap) {
  if (int_is(wrap->inner->value, 0) || (facts->top.wrapped & e->leaves) != e->leaves)
    return NULL;
  Expr key = wrap_key(facts, e, wrap);
  if (!key || key->width || !facts_known(facts, key))
    return NULL;
  return shifted_into_range(facts, expr_linear(facts->pool, INT_ONE, key, wrap->inner->value),
                            wrap);
}

static Expr decide_wrap(Facts *facts, Expr e, const Wrap *wrap) {
  if (facts->is_thorough && e->kind == EXPR_MOD &&
      is_multiple(facts, expr_without_constant(facts->pool, wrap->inner), wrap->modulus))
    return expr_const(facts->pool, int_mod(facts->arena, wrap->inner->value, wrap->modulus));
  Expr result = without_wrap(facts, wrap);
  if (!result)
    result = with_constant_outside(facts, e, wrap);
  if (!result && e->kind == EXPR_SEXT && int_sign(facts_range(facts, e).low) >= 0)
    result = expr_mod(facts->pool, wrap->inner, expr_const(facts->pool, wrap->modulus));
  return result ? result : e;
}

// c * floor(x / c) is x - x mod c, which is shorter where x cancels or the remainder is known.
static Expr decide_sum(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  for (uint32_t i = 0; expr_has_kind(e, EXPR_FLOORDIV) && i < e->count; i++) {
    Term term = expr_term(e, i);
    if (!expr_is_constant_quotient(term.atom))
      continue;
    Expr x = term.atom->args[0], c = term.atom->args[1];
    if (!int_divides(facts->arena, c->value, term.coefficient))
      continue;
    Expr multiple = expr_sub(pool, x, facts_simplify(facts, expr_mod(pool, x, c)));
    Expr other = expr_add_scaled(pool, expr_without(pool, e, term),
                                 int_truncdiv(facts->arena, term.coefficient, c->value), multiple);
    other = facts_merge_lifts(facts, other);
    if (other->size < e->size)
      return other;
  }
  return facts_merge_lifts(facts, e);
}

// floor((q*y + c) / y) is q for 0 <= c < y, and q - 1 for -y <= c < 0.
static Expr decide_near_multiple(Facts *facts, Expr e) {
  Expr x = e->args[0], y = e->args[1];
  if (y->kind == EXPR_SUM || y->kind == EXPR_PRODUCT || !expr_has_kind(x, EXPR_PRODUCT))
    return e;
  Factoring parts = expr_collect(facts->pool, x, y);
  if (!expr_is_const(parts.rest))
    return e;
  Int c = parts.rest->value;
  bool is_below = int_is_negative(c);
  Int least = is_below ? int_neg(facts->arena, c) : int_plus(facts->arena, c, 1);
  return facts_prove_at_least(facts, y, least)
             ? expr_plus(facts->pool, parts.quotient, is_below ? -1 : 0)
             : e;
}

// floor((x - x mod c + r) / c) is floor(x / c) + floor(r / c), which is shorter if x cancels.
static Expr without_remainder(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  Expr x = e->args[0], c = e->args[1];
  for (uint32_t i = 0; x->kind == EXPR_SUM && i < x->count; i++) {
    Term term = expr_term(x, i);
    if (term.atom->kind != EXPR_MOD || term.atom->args[1] != c || !int_is(term.coefficient, -1))
      continue;
    Expr whole = term.atom->args[0], rest = expr_sub(pool, expr_without(pool, x, term), whole);
    if (expr_is_const(rest))
      return expr_add(pool, expr_floordiv(pool, whole, c), expr_floordiv(pool, rest, c));
  }
  return e;
}

static Expr decide_division(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  Expr x = e->args[0], y = e->args[1];
  if (e->kind == EXPR_TRUNCDIV) {
    if (!is_natural(facts, y))
      return e;
    if (is_natural(facts, x) ||
        (facts->is_thorough && expr_is_const(y) && is_multiple(facts, x, y->value)))
      return expr_floordiv(pool, x, y);
    return facts_prove_at_most(facts, x, INT_ZERO) ? expr_ceildiv(pool, x, y) : e;
  }
  if (expr_is_const(y)) { // the constant term, which is below y, cannot carry into a multiple of y
    Expr varying = expr_without_constant(pool, x);
    if (varying != x && is_multiple(facts, varying, y->value))
      return expr_floordiv(pool, varying, y);
    return e->kind == EXPR_FLOORDIV ? without_remainder(facts, e) : e;
  }
  Term lead = expr_term(y, expr_term_count(y) - 1);
  Int multiple = int_truncdiv(facts->arena, expr_coefficient(x, lead.atom), lead.coefficient);
  Expr rest = expr_add_scaled(pool, x, int_neg(facts->arena, multiple), y);
  if (rest->size < x->size && !interval_contains(facts_range(facts, y), INT_ZERO))
    return e->kind == EXPR_MOD ? expr_mod(pool, rest, y)
                               : expr_linear(pool, INT_ONE, expr_floordiv(pool, rest, y), multiple);
  if (is_natural(facts, x) && is_at_most(facts, expr_plus(pool, x, 1), y))
    return e->kind == EXPR_MOD ? x : pool->zero;
  return e->kind == EXPR_FLOORDIV ? decide_near_multiple(facts, e) : e;
}

// max(c, trunc(x / y)) = max(c, floor(x / y)) for c >= 0, since the two quotients differ only where
// neither is positive.
static bool rounds_either_way(Expr e) {
  return e->kind == EXPR_MAX && e->count == 2 && expr_is_const(e->args[0]) &&
         int_sign(e->args[0]->value) >= 0 && e->args[1]->kind == EXPR_TRUNCDIV;
}

static Expr decide_extremum(Facts *facts, Expr e) {
  bool is_dropped[MAX_PAIRED_OPERANDS] = {0};
  if (budget_exceeds(budget_of(facts), e->count, MAX_PAIRED_OPERANDS))
    return e;
  if (rounds_either_way(e))
    return expr_max(facts->pool, e->args[0],
                    expr_floordiv(facts->pool, e->args[1]->args[0], e->args[1]->args[1]));
  Expr result = NULL;
  for (uint32_t i = 0; i < e->count; i++) {
    for (uint32_t j = 0; j < e->count && !is_dropped[i]; j++)
      is_dropped[i] = j != i && !is_dropped[j] &&
                      is_at_most(facts, e->args[e->kind == EXPR_MIN ? j : i],
                                 e->args[e->kind == EXPR_MIN ? i : j]);
    if (!is_dropped[i])
      result = result ? expr_extremum(facts->pool, e->kind, result, e->args[i]) : e->args[i];
  }
  return result;
}

static Expr decide_bitwise(Facts *facts, Expr e) {
  Arena *arena = facts->arena;
  KnownBits bits[2] = {facts_bits(facts, e->args[0]), facts_bits(facts, e->args[1])};
  if (int_is(int_and(arena, bits[0].possible, bits[1].possible), 0))
    return e->kind == EXPR_BITAND ? facts->pool->zero
                                  : expr_add(facts->pool, e->args[0], e->args[1]);
  for (uint32_t i = 0; i < 2; i++) {
    Expr part = e->args[i], whole = e->args[1 - i];
    if (int_equal(int_and(arena, bits[i].possible, bits[1 - i].certain), bits[i].possible))
      return e->kind == EXPR_BITAND  ? part
             : e->kind == EXPR_BITOR ? whole
                                     : expr_sub(facts->pool, whole, part);
  }
  return e;
}

// b^(x + c) is b^c * b^x, where neither exponent is negative.
static Expr decide_power(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  Expr base = e->args[0], rest = expr_without_constant(pool, e->args[1]);
  Int constant = e->args[1]->value;
  if (!expr_is_const(base) ||
      !interval_contains((Interval){INT_ONE, int_of(MAX_WRITTEN_EXPONENT)}, constant) ||
      !is_natural(facts, rest))
    return e;
  return expr_mul(pool, expr_binary(pool, EXPR_POW, base, expr_const(pool, constant)),
                  expr_binary(pool, EXPR_POW, base, rest));
}

// gcd(x, y) = gcd(x, y mod x), which helps if the remainder is known.
static Expr decide_common_divisor(Facts *facts, Expr e) {
  for (uint32_t i = 0; i < 2; i++) {
    Expr rest = facts_simplify(facts, expr_mod(facts->pool, e->args[!i], e->args[i]));
    if (expr_is_const(rest) && !expr_is_const(e->args[!i]))
      return expr_binary(facts->pool, EXPR_GCD, e->args[i], rest);
  }
  return e;
}

static Expr decide_condition(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  if (facts->is_thorough)
    return facts_prove_thoroughly(facts, e)                   ? pool->always
           : facts_prove_thoroughly(facts, expr_not(pool, e)) ? pool->never
                                                              : e;
  if (expr_is_comparison(e) && facts_prove(facts, e))
    return pool->always;
  bool fails = e->kind == EXPR_NONNEGATIVE ? facts_prove_at_most(facts, e->args[0], int_of(-1))
               : expr_is_comparison(e)     ? facts_prove(facts, expr_not(pool, e))
                                           : facts_are_assumed(facts, expr_not(pool, e));
  return fails ? pool->never : e;
}

// What `e` comes to whichever way one of its choices goes, as min(a, b) + max(a, b) is a + b; or
// `e`.
static Expr decide_by_cases(Facts *facts, Expr e) {
  Expr test = e->repeats && !e->width ? facts_choice_test(facts, e) : NULL;
  Expr then =
      test && !facts_are_assumed(facts, test) ? facts_simplify_assuming(facts, test, e) : NULL;
  if (!then || then->size >= e->size)
    return e;
  Expr otherwise = facts_simplify_assuming(facts, expr_not(facts->pool, test), e);
  return !otherwise || otherwise == then ? then : e;
}

// For a node whose operands are simplified.
static Expr decide(Facts *facts, Expr e) {
  Wrap wrap;
  if (expr_as_wrap(facts->pool, e, &wrap))
    return decide_wrap(facts, e, &wrap);
  switch (e->kind) {
  case EXPR_SUM:
    return decide_sum(facts, e);
  case EXPR_FLOORDIV:
  case EXPR_MOD:
  case EXPR_TRUNCDIV:
    return decide_division(facts, e);
  case EXPR_MIN:
  case EXPR_MAX:
    return decide_extremum(facts, e);
  case EXPR_BITAND:
  case EXPR_BITOR:
  case EXPR_BITXOR:
    return decide_bitwise(facts, e);
  case EXPR_GCD:
    return decide_common_divisor(facts, e);
  case EXPR_POW:
    return decide_power(facts, e);
  default:
    return e->kind >= EXPR_NONNEGATIVE ? decide_condition(facts, e) : e;
  }
}

Expr facts_simplify_assuming(Facts *facts, Expr condition, Expr e) {
  uint32_t mark = facts_mark(facts);
  facts_assume(facts, condition);
  Expr result = facts->contradiction ? NULL : facts_simplify(facts, e);
  facts_release(facts, mark);
  return result;
}

static Expr simplify_select(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  Expr condition = facts_simplify(facts, e->args[0]);
  if (expr_is_const(condition))
    return facts_simplify(facts, e->args[condition == pool->always ? 1 : 2]);
  Expr arms[2];
  for (uint32_t i = 0; i < 2; i++) {
    Expr arm = e->args[i + 1];
    arms[i] = !(arm->leaves & condition->leaves) || expr_is_lifted_symbol(arm) ||
                      budget_exceeds(budget_of(facts), e->size, MAX_SPLIT_SIZE)
                  ? facts_simplify(facts, arm)
                  : facts_simplify_assuming(facts, i ? expr_not(pool, condition) : condition, arm);
  }
  if (!arms[0] || !arms[1]) // one case cannot arise
    return arms[0] ? arms[0] : arms[1] ? arms[1] : e;
  return expr_select(pool, condition, arms[0], arms[1]);
}

static Expr with_simple_operands(Facts *facts, Expr e) {
  if (e->kind == EXPR_SEXT) { // the truncation is no node to simplify on its own
    Expr inner = e->args[0]->args[0], simple = facts_simplify(facts, inner);
    return simple == inner ? e : expr_wrap(facts->pool, simple, e->args[0]->width, SIGNED);
  }
  Expr few[FEW_TERMS];
  Expr *args = e->count <= countof(few) ? few : arena_array(facts->arena, Expr, e->count);
  bool is_same = true;
  for (uint32_t i = 0; i < e->count; i++) {
    args[i] = facts_simplify(facts, e->args[i]);
    is_same &= args[i] == e->args[i];
  }
  return is_same ? e : expr_rebuild(facts->pool, e, args);
}

Expr facts_simplify_operands(Facts *facts, Expr condition) {
  if (condition->kind != EXPR_ALL)
    return expr_is_comparison(condition) ? with_simple_operands(facts, condition)
                                         : facts_simplify(facts, condition);
  Expr all = facts->pool->always;
  for (uint32_t i = 0; i < condition->count; i++)
    all = expr_and(facts->pool, all, facts_simplify_operands(facts, condition->args[i]));
  return all;
}

// The constant that `e` is by its range, or else NULL.
static inline Expr sole_value(Facts *facts, Expr e) {
  const Interval *range = range_of(facts, e);
  if (!interval_is_point(*range) || e->kind == EXPR_TRUNC)
    return NULL;
  return !e->width               ? expr_const(facts->pool, range->low)
         : int_is(range->low, 0) ? facts->pool->never
                                 : facts->pool->always;
}

static Expr simplify_once(Facts *facts, Expr e) {
  Expr next = e->kind == EXPR_SELECT ? simplify_select(facts, e) : with_simple_operands(facts, e);
  if (next->kind == EXPR_SELECT && e->kind == EXPR_SELECT)
    return next;
  // The terms of a new sum are simple, and `decide_sum` has no rule for these.
  bool is_final = e->kind == EXPR_SUM && !next->repeats && !expr_has_kind(next, EXPR_FLOORDIV);
  if (is_final && next->kind == EXPR_SUM)
    return next;
  if (next != e)
    return facts_simplify(facts, next);
  // A sum has several values if its terms have.
  Expr constant = e->kind == EXPR_SUM ? NULL : sole_value(facts, e);
  if (constant)
    return constant;
  next = decide(facts, e);
  if (next == e && facts->is_thorough)
    next = decide_by_cases(facts, e);
  return next == e ? e : facts_simplify(facts, next);
}

static __attribute__((noinline)) void simplify_anew(Facts *facts, Expr e, NodeNotes *notes) {
  notes->simple = e; // so that rules which lead back here end
  notes->consulted = facts->consulted = e->leaves;
  notes->simple_version = version_of(facts, e->leaves);
  facts->nesting++;
  charge_inference(facts);
  notes->simple = simplify_once(facts, e);
  facts->nesting--;
  notes->consulted = facts->consulted;
  // A result that was cut short must not be given to a task that has steps left.
  notes->simple_version =
      budget_is_spent(budget_of(facts)) ? 0 : version_of(facts, facts->consulted);
}

// The result for a leaf or its lift is not cached: finding it again is as quick as a lookup.
static Expr simplify_atom(Facts *facts, Expr e) {
  const LeafOracle *oracle = &facts->oracle;
  if (e->width)
    return e;
  facts->consulted |= e->leaves;
  Expr next = oracle->expand ? oracle->expand(oracle->context, e) : NULL;
  if (!next || next == e) {
    next = sole_value(facts, e);
    return next ? next : e;
  }
  facts->nesting++;
  next = facts_simplify(facts, next);
  facts->nesting--;
  return next;
}

Expr facts_simplify(Facts *facts, Expr e) {
  // Expanding a leaf may uncover another, and so on, which must not outgrow the stack.
  if (expr_is_const(e) || facts->nesting >= MAX_EXPR_DEPTH || facts->contradiction ||
      budget_is_spent(budget_of(facts)))
    return e;
  if (expr_is_leaf(e) || expr_is_lifted_symbol(e))
    return simplify_atom(facts, e);
  NodeNotes *notes = facts_notes(facts, e);
  uint64_t consulted = facts->consulted;
  if (notes->simple_version != version_of(facts, notes->consulted))
    simplify_anew(facts, e, notes);
  facts->consulted = consulted | notes->consulted;
  return notes->simple;
}
