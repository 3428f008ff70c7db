// Loops over the bits of a word: clearing the lowest one, shifting them out, or looking for the
// first that is set. Their counts are population counts and trailing zeros.
#include "scev/recurrence.h"

static bool is_congruent(ExprPool *pool, Expr x, Expr y, Int modulus) {
  return expr_residue(pool, expr_sub(pool, x, y), modulus) == pool->zero;
}

static bool is_and_of(ExprPool *pool, Expr e, Expr x, Expr y, Int modulus) {
  if (e->kind != EXPR_BITAND)
    return false;
  uint32_t first = is_congruent(pool, e->args[1], x, modulus);
  return is_congruent(pool, e->args[first], x, modulus) &&
         is_congruent(pool, e->args[!first], y, modulus);
}

bool is_lowest_bit(ExprPool *pool, Expr e, Expr x) {
  Int modulus = int_pow2(pool->arena, x->args[0]->width);
  return is_and_of(pool, expr_residue(pool, e, modulus), x, expr_neg(pool, x), modulus);
}

// 1 << cttz(x) is the lowest bit too: where x may be 0 and that is no poison, cttz is a selection.
static bool is_lowest_of_nonzero(ExprPool *pool, Expr e, Expr x, Int modulus) {
  return is_lowest_bit(pool, e, x) ||
         expr_residue(pool, e, modulus) ==
             expr_binary(pool, EXPR_POW, expr_int(pool, 2), expr_unary(pool, EXPR_CTTZ, x));
}

// Whether the low bits of `e` are those of x & (x - 1), or of x - b, x ^ b or x & ~b for its lowest
// bit b.
static bool clears_lowest_bit(ExprPool *pool, Expr e, Expr x) {
  Int modulus = int_pow2(pool->arena, x->args[0]->width);
  e = expr_residue(pool, e, modulus);
  if (is_and_of(pool, e, x, expr_plus(pool, x, -1), modulus))
    return true;
  Expr lowest = expr_sub(pool, x, e);
  for (uint32_t i = 0; (e->kind == EXPR_BITXOR || e->kind == EXPR_BITAND) && i < 2; i++)
    if (is_congruent(pool, e->args[!i], x, modulus))
      lowest =
          e->kind == EXPR_BITXOR ? e->args[i] : expr_plus(pool, expr_neg(pool, e->args[i]), -1);
  return is_lowest_of_nonzero(pool, lowest, x, modulus);
}

// Such a variable keeps the sign of its start until it becomes 0, since the sign bit goes last.
static Expr restate(Analysis *a, LoopState *state, Expr comparison) {
  ExprPool *pool = a->pool;
  Expr e = comparison->args[0];
  if (expr_term_count(e) != 1)
    return NULL;
  Term term = expr_term(e, 0);
  // x == 0, x != 0, x >= 0, x > 0, x <= 0 and x < 0.
  if (!int_is(e->value, 0) && (comparison->kind != EXPR_NONNEGATIVE || !int_is(e->value, -1)))
    return NULL;
  vec_each (parameter, &state->loop->header->parameters) {
    SymbolState *value = symbol_state_if_made(a, *parameter);
    if (!value || value->form[UNSIGNED] || !value->start[UNSIGNED] || !value->next[UNSIGNED])
      continue;
    Expr self = lifted_symbol(a, *parameter, UNSIGNED);
    bool is_current = lifted_value(a, term.atom) == *parameter;
    if (term.atom->leaf != self->leaf || !clears_lowest_bit(pool, value->next[UNSIGNED], self))
      continue;
    Interval range = facts_range(a->facts, term.atom);
    Signedness s = int_sign(range.low) < 0;
    if (!is_current &&
        !(clears_lowest_bit(pool, term.atom, self) &&
          interval_within(range, interval_of_type(a->arena, (*parameter)->width, s))))
      continue;
    s = is_current ? term.atom->kind == EXPR_SEXT : s;
    Expr start = expr_wrap(pool, value->start[UNSIGNED], (*parameter)->width, s);
    Expr bits = expr_unary(pool, EXPR_POPCOUNT, value->start[UNSIGNED]);
    Expr is_spent = expr_le(pool, bits, expr_plus(pool, state->iteration, !is_current));
    value->kind = &bit_kind;
    Expr at_zero = expr_replace(pool, comparison, term.atom, pool->zero);
    if (s == UNSIGNED || comparison->kind != EXPR_NONNEGATIVE)
      start = pool->one;
    return expr_select(pool, is_spent, at_zero, expr_replace(pool, comparison, term.atom, start));
  }
  return NULL;
}

// The exponent of a power of two r^k in terms of 2; 0 if `power` is no such thing.
static uint32_t bits_per_step(const Solver *solver, Expr power) {
  bool is_shift = power && power->args[1] == solver->k && expr_is_const(power->args[0]) &&
                  int_is_pow2(power->args[0]->value);
  return is_shift ? int_bit_length(power->args[0]->value) - 1 : 0;
}

// x * 2^(s*k) mod 2^w is 0 once the lowest set bit of x has been shifted out.
static bool solve_shifted_out(Solver *solver, Expr comparison, const Wrap *wrap,
                              Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr power = find_varying_power(solver, wrap->inner);
  uint32_t shift = bits_per_step(solver, power);
  Line line;
  if (!shift || !expr_as_line(pool, wrap->inner, power, &line) || line.start != pool->zero ||
      solver_varies(solver, line.step))
    return false;
  Expr x = expr_mod(pool, line.step, expr_const(pool, wrap->modulus));
  Expr distance = expr_sub(pool, expr_int(pool, int_bit_length(wrap->modulus) - 1),
                           expr_unary(pool, EXPR_CTTZ, x));
  Expr first = expr_select(pool, expr_eq(pool, x, pool->zero), pool->zero,
                           expr_ceildiv(pool, distance, expr_int(pool, shift)));
  *solution = solution_of(solver, comparison, first, pool->always, SHAPE_RISING);
  return true;
}

// floor(x / r^k) mod r, for a power of two r, is the k-th digit of x.
static bool solve_digit(Solver *solver, Expr comparison, Expr quotient, Int radix, bool seeks_ones,
                        Solution *solution) {
  ExprPool *pool = solver->pool;
  if (quotient->kind != EXPR_FLOORDIV || solver_varies(solver, quotient->args[0]))
    return false;
  Expr power = quotient->args[1], x = quotient->args[0];
  uint32_t shift = bits_per_step(solver, find_varying_power(solver, power));
  if (!shift || power->kind != EXPR_POW || !int_equal(power->args[0]->value, radix))
    return false;
  x = seeks_ones ? x : expr_plus(pool, x, 1); // the low ones of x are the low zeros of x + 1
  Expr first = expr_floordiv(pool, expr_unary(pool, EXPR_CTTZ, x), expr_int(pool, shift));
  *solution = solution_of(solver, comparison, first, expr_ne(pool, x, pool->zero), SHAPE_SCATTERED);
  return true;
}

static bool solve_bits(Solver *solver, Expr comparison, Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr e = comparison->args[0], atom = expr_term(e, 0).atom;
  Wrap wrap;
  if (!expr_has_kind(e, EXPR_POW) || expr_term_count(e) != 1 || !expr_as_wrap(pool, atom, &wrap) ||
      !int_is_pow2(wrap.modulus))
    return false;
  // x mod m >= t, where t divides m, tests the digits from t up.
  Int threshold =
      int_sign(e->value) < 0 ? int_neg(pool->arena, e->value) : int_plus(pool->arena, e->value, 1);
  if (comparison->kind == EXPR_NONNEGATIVE && atom->kind == EXPR_MOD &&
      wrap.inner->kind == EXPR_FLOORDIV && int_less(INT_ONE, threshold) &&
      int_less(threshold, wrap.modulus) && int_is_pow2(threshold)) {
    Expr t = expr_const(pool, threshold), digits = expr_floordiv(pool, wrap.inner, t);
    bool seeks_ones = comparison == expr_le(pool, t, atom);
    Int radix = int_truncdiv(pool->arena, wrap.modulus, threshold);
    return (seeks_ones || (comparison == expr_lt(pool, atom, t) && int_is(radix, 2))) &&
           solve_digit(solver, comparison, with_power_outermost(pool, digits), radix, seeks_ones,
                       solution);
  }
  // For which values of the wrap the comparison holds.
  bool at_zero = expr_replace(pool, comparison, atom, pool->zero) == pool->always;
  Expr elsewhere =
      facts_simplify_assuming(solver->facts, expr_ne(pool, atom, pool->zero), comparison);
  if (elsewhere != (at_zero ? pool->never : pool->always))
    return false;
  if (at_zero && solve_shifted_out(solver, comparison, &wrap, solution))
    return true;
  return (!at_zero || int_is(wrap.modulus, 2)) &&
         solve_digit(solver, comparison, with_power_outermost(pool, wrap.inner), wrap.modulus,
                     !at_zero, solution);
}

const RecurrenceKind bit_kind = {"bit-clearing", .restate = restate, .solve = solve_bits};
