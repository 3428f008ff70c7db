// A search through the bits of a word, up or down, by a moving mask, by an index, or by shifting
// them into the sign. Its count is a number of trailing or leading zeros.
#include "scev/kind.h"

// Iteration k tests the bit of `word` at `from` + k, or at `from` - k.
typedef struct {
  Expr word, from;
  bool goes_up, seeks_one;
  bool ends_in_zeros; // below bit 0; otherwise that one is read again
} Scan;

// `power` is 2^index.
static bool follows_index(const Solver *solver, Expr power, Scan *scan) {
  Line index;
  if (power->kind != EXPR_POW || !expr_is(power->args[0], 2) ||
      !expr_as_line(solver->pool, power->args[1], solver->k, &index))
    return false;
  scan->from = index.start;
  scan->goes_up = expr_is(index.step, 1);
  return (scan->goes_up || expr_is(index.step, -1)) &&
         facts_prove_at_least(solver->facts, index.start, INT_ZERO);
}

static Expr exponent_of(ExprPool *pool, Int power) {
  return int_is_pow2(power) ? expr_int(pool, int_bit_length(power) - 1) : NULL;
}

static bool follows_mask(const Solver *solver, Expr mask, Scan *scan) {
  ExprPool *pool = solver->pool;
  Expr growth = expr_binary(pool, EXPR_POW, expr_int(pool, 2), solver->k);
  mask = with_power_outermost(pool, mask);
  if (mask->kind == EXPR_FLOORDIV && mask->args[1] == growth && expr_is_const(mask->args[0])) {
    scan->ends_in_zeros = true;
    return (scan->from = exponent_of(pool, mask->args[0]->value)) != NULL;
  }
  // A mask that wraps to 0 does so only once it is above the whole word.
  Int factor = INT_ONE;
  while (expr_term_count(mask) == 1 && int_is(mask->value, 0) && mask->kind != EXPR_POW) {
    factor = int_mul(pool->arena, factor, expr_term(mask, 0).coefficient);
    mask = expr_term(mask, 0).atom;
    if (mask->kind != EXPR_MOD || !expr_is_const(mask->args[1]) ||
        !int_is_pow2(mask->args[1]->value) ||
        !facts_prove_gap(solver->facts, scan->word, expr_scale(pool, mask->args[1], factor),
                         INT_ONE))
      break;
    mask = mask->args[0];
  }
  if (!int_is_pow2(factor) || !follows_index(solver, mask, scan))
    return false;
  scan->from = expr_add(pool, scan->from, exponent_of(pool, factor));
  return scan->goes_up || int_is(factor, 1);
}

static bool holds_at(ExprPool *pool, Expr comparison, Expr atom, Int value) {
  return expr_replace(pool, comparison, atom, expr_const(pool, value)) == pool->always;
}

// `atom` is 0 just when the bit is.
static bool tests_bit(const Solver *solver, Expr comparison, Expr atom, Scan *scan) {
  ExprPool *pool = solver->pool;
  if (atom->kind == EXPR_BITAND) {
    uint32_t mask = solver_varies(solver, atom->args[1]);
    scan->word = atom->args[!mask];
    if (!facts_prove_at_least(solver->facts, scan->word, INT_ZERO) ||
        !follows_mask(solver, atom->args[mask], scan))
      return false;
  } else if (atom->kind == EXPR_MOD && expr_is(atom->args[1], 2) &&
             atom->args[0]->kind == EXPR_FLOORDIV) {
    scan->word = atom->args[0]->args[0];
    if (!follows_index(solver, atom->args[0]->args[1], scan))
      return false;
  } else {
    return false;
  }
  scan->seeks_one = !holds_at(pool, comparison, atom, INT_ZERO);
  return facts_simplify_assuming(solver->facts, expr_lt(pool, pool->zero, atom), comparison) ==
         (scan->seeks_one ? pool->always : pool->never);
}

// `atom` is a word that is shifted left. `*stops_at_zero` if the test is `<= 0`.
static bool tests_top_bit(const Solver *solver, Expr comparison, Expr atom, Scan *scan,
                          bool *stops_at_zero) {
  ExprPool *pool = solver->pool;
  Arena *arena = pool->arena;
  Expr growth = expr_binary(pool, EXPR_POW, expr_int(pool, 2), solver->k);
  Wrap wrap;
  Line line;
  if (comparison->kind != EXPR_NONNEGATIVE || !expr_as_wrap(pool, atom, &wrap) ||
      !int_is_pow2(wrap.modulus) || !expr_as_line(pool, wrap.inner, growth, &line) ||
      line.start != pool->zero)
    return false;
  uint32_t top = int_bit_length(wrap.modulus) - 2;
  Int half = int_pow2(arena, top);
  bool is_signed = int_sign(wrap.range.low) < 0;
  // The two values between which the test has to change.
  Int clear = is_signed ? INT_ONE : int_plus(arena, half, -1), set = is_signed ? int_of(-1) : half;
  *scan =
      (Scan){line.step, expr_int(pool, top), false, holds_at(pool, comparison, atom, set), true};
  *stops_at_zero = scan->seeks_one && holds_at(pool, comparison, atom, INT_ZERO);
  return top && scan->seeks_one != holds_at(pool, comparison, atom, clear) &&
         (scan->seeks_one || holds_at(pool, comparison, atom, INT_ZERO));
}

static bool solve_scan(Solver *solver, Expr comparison, Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr e = comparison->args[0], atom = expr_term(e, 0).atom, two = expr_int(pool, 2);
  Scan scan = {0};
  bool stops_at_zero = false;
  if (!expr_has_kind(e, EXPR_POW) || expr_term_count(e) != 1 ||
      !(tests_bit(solver, comparison, atom, &scan) ||
        tests_top_bit(solver, comparison, atom, &scan, &stops_at_zero)) ||
      solver_varies(solver, scan.word))
    return false;
  Expr sought = scan.seeks_one ? scan.word : expr_plus(pool, expr_neg(pool, scan.word), -1);
  Expr past = expr_plus(pool, scan.from, 1);
  sought = scan.goes_up ? expr_floordiv(pool, sought, expr_binary(pool, EXPR_POW, two, scan.from))
                        : expr_mod(pool, sought, expr_binary(pool, EXPR_POW, two, past));
  Expr first = scan.goes_up ? expr_unary(pool, EXPR_CTTZ, sought)
                            : expr_sub(pool, scan.from, expr_binary(pool, EXPR_ILOG, sought, two));
  Expr is_found = expr_ne(pool, sought, pool->zero);
  if (stops_at_zero || (scan.ends_in_zeros && !scan.seeks_one)) {
    first = expr_select(pool, is_found, first, stops_at_zero ? pool->zero : past);
    is_found = pool->always;
  }
  *solution = solution_of(solver, comparison, first, is_found, SHAPE_SCATTERED);
  return true;
}

const RecurrenceKind scan_kind = {"bit-scan", .solve = solve_scan};
