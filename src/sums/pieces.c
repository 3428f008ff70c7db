// Splits the range of a sum until each piece is a series.
//
// The iteration keeps its meaning in a piece, or comes to count fewer things from 0, so whatever
// the facts know of its range stays true.
#include "sums/pieces.h"

#include "base/limits.h"
#include "expr/addrec.h"
#include "expr/rewrite.h"
#include "sums/series.h"

// What a piece is charged, beyond its work. This also bounds the depth of the recursion.
enum { PIECE_COST = MAX_SUM_STEPS / 200 };

typedef struct {
  Series series;
  Facts *facts;
  Expr known; // a condition that holds of every iteration in the range
} Piece;

// A part of the summand that is one of two things.
typedef struct {
  Expr test; // a comparison
  Expr then, otherwise;
  Expr strict_test; // another that differs only where the two are equal; or NULL
} Choice;

// A sum is not negative from the iteration `at` on, or just before it.
typedef struct {
  Expr at;
  bool rises;
} Crossing;

static Expr sum_piece(const Piece *piece, Expr f);

static bool varies(const Piece *piece, Expr e) {
  return expr_mentions(piece->series.pool, e, piece->series.k);
}

static Expr at(const Piece *piece, Expr e, Expr k) {
  return expr_replace(piece->series.pool, e, piece->series.k, k);
}

static Expr add_sums(ExprPool *pool, Expr a, Expr b) {
  return a && b ? expr_add(pool, a, b) : NULL;
}

static bool is_exhausted(const Piece *piece) {
  return budget_is_spent(&piece->series.pool->budget);
}

static bool proves_at_least(const Piece *piece, Expr e, int64_t bound) {
  return facts_prove_at_least(piece->facts, e, int_of(bound));
}

// Returns the mark to release.
static uint32_t assume_inside(const Piece *piece) {
  const Series *series = &piece->series;
  uint32_t mark = facts_mark(piece->facts);
  facts_assume(piece->facts, expr_le(series->pool, series->first, series->k));
  facts_assume(piece->facts, expr_lt(series->pool, series->k, series->end));
  facts_assume(piece->facts, piece->known);
  return mark;
}

static bool is_always_at_least(const Piece *piece, Expr e, int64_t bound) {
  uint32_t mark = assume_inside(piece);
  bool holds = proves_at_least(piece, e, bound);
  facts_release(piece->facts, mark);
  return holds;
}

// Rules take the terms of the summand that hold the part they apply to, and leave the others.
static Expr terms_with(ExprPool *pool, Expr f, Expr part) {
  SumBuilder sum;
  sum_start(&sum, pool, INT_ZERO);
  for (uint32_t i = 0; i < expr_term_count(f); i++)
    if (expr_mentions(pool, expr_term(f, i).atom, part))
      sum_add(&sum, expr_term(f, i).coefficient, expr_term(f, i).atom);
  return sum_finish(&sum);
}

// Crossings.

static bool is_power(void *context, Expr e) {
  const Piece *piece = context;
  int64_t step;
  return series_is_power(piece->series.pool, e, piece->series.k, &step);
}

// A power whose exponent may be negative does not grow evenly.
static bool is_doubtful_power(void *context, Expr e) {
  return is_power(context, e) && !is_always_at_least(context, e->args[1], 0);
}

static Expr sum_as_series(const Piece *piece, Expr f) {
  const Series *series = &piece->series;
  if (expr_has_kind(f, EXPR_POW) &&
      expr_find(series->pool, f, series->k->leaf, is_doubtful_power, (void *)piece))
    return NULL;
  return series_sum(series, f);
}

static bool line_crossing(const Piece *piece, Line line, Crossing *crossing) {
  ExprPool *pool = piece->series.pool;
  Expr fall = expr_neg(pool, line.step);
  if (proves_at_least(piece, line.step, 1))
    *crossing = (Crossing){expr_ceildiv(pool, expr_neg(pool, line.start), line.step), true};
  else if (proves_at_least(piece, fall, 1))
    *crossing = (Crossing){expr_plus(pool, expr_floordiv(pool, line.start, fall), 1), false};
  else
    return false;
  return true;
}

// The least exponent e >= 0 with base^e >= bound.
static Expr least_exponent(const Piece *piece, Expr base, Expr bound) {
  ExprPool *pool = piece->series.pool;
  Expr below = expr_plus(pool, bound, -1);
  if (proves_at_least(piece, below, 1))
    return expr_plus(pool, expr_binary(pool, EXPR_ILOG, below, base), 1);
  return expr_binary(pool, EXPR_ILOG, expr_mul(pool, base, below), base);
}

// For a sum that is linear in the iteration, or in a power of it.
static bool find_crossing(const Piece *piece, Expr sum, Crossing *crossing) {
  ExprPool *pool = piece->series.pool;
  Line line;
  if (expr_as_line(pool, sum, piece->series.k, &line))
    return line_crossing(piece, line, crossing);
  Expr power = expr_find(pool, sum, piece->series.k->leaf, is_power, (void *)piece);
  Crossing of_power;
  if (!power || !expr_as_line(pool, sum, power, &line) || varies(piece, line.start) ||
      varies(piece, line.step) || !line_crossing(piece, line, &of_power) ||
      !is_always_at_least(piece, power->args[1], 0))
    return false;
  Expr excess = expr_sub(pool, power->args[1], least_exponent(piece, power->args[0], of_power.at));
  if (!find_crossing(piece, excess, crossing))
    return false;
  crossing->rises = crossing->rises == of_power.rises;
  return true;
}

// floor(x / y) + r >= 0 just when x + y*r >= 0, and r - floor(x / y) >= 0 when x < y*(r + 1).
Expr without_quotient(Facts *facts, Expr test) {
  ExprPool *pool = facts_pool(facts);
  for (uint32_t i = 0; test->kind == EXPR_NONNEGATIVE && i < expr_term_count(test->args[0]); i++) {
    Term term = expr_term(test->args[0], i);
    if (term.atom->kind != EXPR_FLOORDIV || expr_is_const(term.atom->args[1]) ||
        !int_is(int_abs(pool->arena, term.coefficient), 1) ||
        !facts_prove_at_least(facts, term.atom->args[1], INT_ONE))
      continue;
    Expr x = term.atom->args[0], y = term.atom->args[1],
         rest = expr_without(pool, test->args[0], term);
    if (int_is(term.coefficient, 1))
      return expr_le(pool, expr_neg(pool, x), expr_mul(pool, y, rest));
    return expr_lt(pool, x, expr_mul(pool, y, expr_plus(pool, rest, 1)));
  }
  return test;
}

// Where a test changes, within the range.
static bool test_crossing(const Piece *piece, Expr test, Crossing *crossing) {
  ExprPool *pool = piece->series.pool;
  test = test ? without_quotient(piece->facts, test) : NULL;
  if (!test || test->kind != EXPR_NONNEGATIVE || !find_crossing(piece, test->args[0], crossing))
    return false;
  Expr clamped =
      expr_min(pool, expr_max(pool, crossing->at, piece->series.first), piece->series.end);
  crossing->at = facts_simplify(piece->facts, clamped);
  return true;
}

// Choices.

// Between the first operand that varies and one rival: another that varies, or all that do not.
static void choose_extremum(const Piece *piece, Expr e, Choice *choice) {
  ExprPool *pool = piece->series.pool;
  ExprVec rivals = {0};
  Expr fixed = NULL;
  for (uint32_t i = 0; i < e->count; i++)
    if (varies(piece, e->args[i]))
      vec_push(pool->arena, &rivals, e->args[i]);
    else
      fixed = fixed ? expr_extremum(pool, e->kind, fixed, e->args[i]) : e->args[i];
  if (fixed)
    vec_push(pool->arena, &rivals, fixed);
  Expr x = rivals.at[0], y = rivals.at[1];
  Expr low = e->kind == EXPR_MIN ? x : y, high = e->kind == EXPR_MIN ? y : x;
  *choice = (Choice){expr_le(pool, low, high), x, y, expr_lt(pool, low, high)};
  for (uint32_t i = 2; i < rivals.count; i++) {
    choice->then = expr_extremum(pool, e->kind, choice->then, rivals.at[i]);
    choice->otherwise = expr_extremum(pool, e->kind, choice->otherwise, rivals.at[i]);
  }
}

static bool as_choice(const Piece *piece, Expr e, Choice *choice) {
  ExprPool *pool = piece->series.pool;
  if (expr_is_extremum(e)) {
    choose_extremum(piece, e, choice);
  } else if (e->kind == EXPR_SELECT) {
    *choice = (Choice){e->args[0], e->args[1], e->args[2], NULL};
  } else if (expr_is_comparison(e)) {
    *choice = (Choice){e, pool->always, pool->never, NULL};
  } else if (e->kind == EXPR_TRUNCDIV && proves_at_least(piece, e->args[1], 1)) {
    Expr x = e->args[0], y = e->args[1];
    *choice = (Choice){expr_le(pool, pool->zero, x), expr_floordiv(pool, x, y),
                       expr_ceildiv(pool, x, y), expr_lt(pool, pool->zero, x)};
  } else if (is_doubtful_power((void *)piece, e)) {
    *choice = (Choice){expr_le(pool, pool->zero, e->args[1]), e, pool->one, NULL};
  } else {
    return false;
  }
  return true;
}

static Expr sum_assuming(const Piece *piece, Expr f, Expr condition) {
  uint32_t mark = facts_mark(piece->facts);
  facts_assume(piece->facts, condition);
  Expr sum = sum_piece(piece, f);
  sum = sum ? facts_simplify(piece->facts, sum) : NULL;
  facts_release(piece->facts, mark);
  return sum;
}

static Expr sum_either(const Piece *piece, Expr condition, Expr then, Expr otherwise) {
  ExprPool *pool = piece->series.pool;
  then = sum_assuming(piece, then, condition);
  otherwise = then ? sum_assuming(piece, otherwise, expr_not(pool, condition)) : NULL;
  return otherwise ? expr_select(pool, condition, then, otherwise) : NULL;
}

static Expr sum_across(const Piece *piece, Expr test, Crossing crossing, Expr then,
                       Expr otherwise) {
  ExprPool *pool = piece->series.pool;
  Expr later = crossing.rises ? test : expr_not(pool, test);
  Piece before = *piece, after = *piece;
  before.series.end = after.series.first = crossing.at;
  before.known = expr_and(pool, piece->known, expr_not(pool, later));
  after.known = expr_and(pool, piece->known, later);
  Expr sum = sum_piece(&before, crossing.rises ? otherwise : then);
  return sum ? add_sums(pool, sum, sum_piece(&after, crossing.rises ? then : otherwise)) : NULL;
}

// A line with a slope is 0 in one iteration at most.
static Expr sum_with_exception(const Piece *piece, Expr zero, Expr exception, Expr usual) {
  ExprPool *pool = piece->series.pool;
  Line line;
  if (!expr_as_line(pool, zero, piece->series.k, &line) || !expr_is_const(line.step))
    return NULL;
  Expr k = expr_floordiv(pool, expr_neg(pool, line.start), line.step);
  Expr is_inside =
      expr_and(pool, expr_le(pool, piece->series.first, k), expr_lt(pool, k, piece->series.end));
  Expr occurs = expr_and(pool, is_inside, expr_eq(pool, at(piece, zero, k), pool->zero));
  Expr extra =
      expr_select(pool, occurs, at(piece, expr_sub(pool, exception, usual), k), pool->zero);
  return add_sums(pool, sum_piece(piece, usual), extra);
}

static Expr sum_choice(const Piece *piece, Expr f, Expr e) {
  ExprPool *pool = piece->series.pool;
  Choice choice;
  if (!as_choice(piece, e, &choice))
    return NULL;
  Expr then = expr_replace(pool, f, e, choice.then),
       otherwise = expr_replace(pool, f, e, choice.otherwise);
  Expr test = choice.test;
  if (!varies(piece, test))
    return sum_either(piece, test, then, otherwise);
  if (test->kind == EXPR_ZERO)
    return sum_with_exception(piece, test->args[0], then, otherwise);
  if (test->kind == EXPR_NONZERO)
    return sum_with_exception(piece, test->args[0], otherwise, then);
  Crossing crossing, strict;
  if (!test_crossing(piece, test, &crossing))
    return NULL;
  if (test_crossing(piece, choice.strict_test, &strict) && strict.at->size < crossing.at->size)
    return sum_across(piece, choice.strict_test, strict, then, otherwise);
  return sum_across(piece, test, crossing, then, otherwise);
}

// Tiles.

// `e` as base + min(size, left), where `left` falls by `size` > 0 in each iteration.
typedef struct {
  Expr base, size, left;
} Tile;

static bool as_tile(const Piece *piece, Expr e, Tile *tile) {
  ExprPool *pool = piece->series.pool;
  Expr least = NULL;
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (expr_term(e, i).atom->kind == EXPR_MIN && int_is(expr_term(e, i).coefficient, 1))
      least = expr_term(e, i).atom;
  for (uint32_t i = 0; least && least->count == 2 && i < 2; i++) {
    Expr whole = least->args[i], room = expr_sub(pool, least->args[1 - i], whole);
    Line line;
    if (!expr_as_line(pool, room, piece->series.k, &line) ||
        !proves_at_least(piece, expr_neg(pool, line.step), 1))
      continue;
    Expr size = expr_neg(pool, line.step);
    *tile = (Tile){expr_add(pool, expr_sub(pool, e, least), expr_add(pool, whole, line.step)), size,
                   expr_add(pool, room, size)};
    return true;
  }
  return false;
}

// The sum of min(size, left) over n tiles is min(n*size, what is left before the first).
static Expr sum_tiles(const Piece *piece, Expr f, Expr e) {
  ExprPool *pool = piece->series.pool;
  bool is_clamped = e->kind == EXPR_MAX && e->count == 2 && e->args[0] == pool->zero;
  Tile tile;
  Line line;
  if ((!is_clamped && e->kind != EXPR_MIN) || !as_tile(piece, is_clamped ? e->args[1] : e, &tile) ||
      !expr_as_line(pool, f, e, &line) || varies(piece, line.step) ||
      !(is_clamped ? tile.base == pool->zero : is_always_at_least(piece, tile.left, 0)))
    return NULL;
  Expr reach = expr_mul(pool, tile.size, expr_sub(pool, piece->series.end, piece->series.first));
  Expr covered =
      expr_max(pool, pool->zero, expr_min(pool, reach, at(piece, tile.left, piece->series.first)));
  return add_sums(pool, expr_mul(pool, line.step, facts_simplify(piece->facts, covered)),
                  sum_piece(piece, expr_mul(pool, line.step, tile.base)));
}

// Quotients, logarithms and roots.

static bool is_usable_divisor(const Piece *piece, Expr divisor) {
  if (expr_is_const(divisor))
    return int_bit_length(divisor->value) <= MAX_DIVISOR_BITS;
  return !varies(piece, divisor) && proves_at_least(piece, divisor, 1);
}

static bool as_staircase(const Piece *piece, Expr e, Staircase *staircase) {
  ExprPool *pool = piece->series.pool;
  Expr level = series_level(pool), next = expr_plus(pool, level, 1), threshold;
  Line line;
  if (!e->count || !expr_as_line(pool, e->args[0], piece->series.k, &line))
    return false;
  if (e->kind == EXPR_FLOORDIV && expr_is(line.step, -1) && is_usable_divisor(piece, e->args[1])) {
    Expr last = expr_add(pool, line.start, expr_mul(pool, e->args[1], level));
    *staircase = (Staircase){e, -1, expr_plus(pool, last, 1), NULL};
    return true;
  }
  if (e->kind == EXPR_FLOORDIV && is_usable_divisor(piece, e->args[1]))
    threshold = expr_mul(pool, e->args[1], next);
  else if (e->kind == EXPR_ILOG && expr_is_const(e->args[1]) &&
           int_less(INT_ONE, e->args[1]->value))
    threshold = expr_binary(pool, EXPR_POW, e->args[1], next);
  else if (e->kind == EXPR_ISQRT)
    threshold = expr_mul(pool, next, next);
  else
    return false;
  *staircase = (Staircase){e, 1, expr_sub(pool, threshold, line.start), NULL};
  return line.step == pool->one;
}

static Expr sum_staircase(const Piece *piece, Expr f, Expr e) {
  ExprPool *pool = piece->series.pool;
  Expr stairs = e;
  if (e->kind == EXPR_MOD) {
    Expr quotient = expr_floordiv(pool, e->args[0], e->args[1]);
    f = expr_replace(pool, f, e, expr_sub(pool, e->args[0], expr_mul(pool, e->args[1], quotient)));
    for (uint32_t i = 0; i < expr_term_count(quotient); i++)
      stairs = expr_term(quotient, i).atom;
  }
  Staircase staircase;
  if (!as_staircase(piece, stairs, &staircase))
    return NULL;
  if (e->kind == EXPR_MOD)
    staircase.run = staircase.sign > 0 ? e : expr_sub(pool, expr_plus(pool, e->args[1], -1), e);
  return series_sum_by_levels(&piece->series, f, &staircase);
}

// Legendre: n + n/2 + n/4 + ... is 2n less the number of ones in n.
static Expr all_halvings(ExprPool *pool, Expr n) {
  return expr_sub(pool, expr_scale(pool, n, int_of(2)), expr_unary(pool, EXPR_POPCOUNT, n));
}

static Expr sum_halvings(const Piece *piece, Expr f, Expr e) {
  ExprPool *pool = piece->series.pool;
  int64_t step;
  Line line;
  if (e->kind != EXPR_FLOORDIV || !series_is_power(pool, e->args[1], piece->series.k, &step) ||
      step != 1 || !expr_is(e->args[1]->args[0], 2) || varies(piece, e->args[0]) ||
      !is_always_at_least(piece, e->args[0], 0) ||
      !is_always_at_least(piece, e->args[1]->args[1], 0) || !expr_as_line(pool, f, e, &line) ||
      varies(piece, line.step))
    return NULL;
  Expr digits = expr_plus(pool, expr_binary(pool, EXPR_ILOG, e->args[0], e->args[1]->args[0]), 1);
  bool ends_at_zero =
      proves_at_least(piece, e->args[0], 0) &&
      facts_prove(piece->facts,
                  expr_le(pool, digits, at(piece, e->args[1]->args[1], piece->series.end)));
  Expr after = ends_at_zero ? pool->zero : all_halvings(pool, at(piece, e, piece->series.end));
  return expr_mul(pool, line.step,
                  expr_sub(pool, all_halvings(pool, at(piece, e, piece->series.first)), after));
}

// Brings floor(x / (c * 2^k)), also of a negative x, into the form of `sum_halvings`.
static Expr sum_other_halvings(const Piece *piece, Expr f, Expr e) {
  ExprPool *pool = piece->series.pool;
  if (e->kind != EXPR_FLOORDIV || expr_term_count(e->args[1]) != 1 || varies(piece, e->args[0]))
    return NULL;
  Term divisor = expr_term(e->args[1], 0);
  if (!is_power((void *)piece, divisor.atom) || !int_is(e->args[1]->value, 0) ||
      int_sign(divisor.coefficient) < 0)
    return NULL;
  bool is_negative = !is_always_at_least(piece, e->args[0], 0);
  Expr x = is_negative ? expr_plus(pool, expr_neg(pool, e->args[0]), -1) : e->args[0];
  Expr plain = expr_floordiv(pool, expr_floordiv(pool, x, expr_const(pool, divisor.coefficient)),
                             divisor.atom);
  Line line;
  if (!expr_as_line(pool, f, e, &line) || varies(piece, line.step))
    return NULL;
  Expr sum = sum_halvings(piece, plain, plain);
  if (sum && is_negative)
    sum = expr_sub(pool, expr_sub(pool, piece->series.first, piece->series.end), sum);
  return sum ? expr_mul(pool, line.step, sum) : NULL;
}

// The sum over the iterations first + offset, first + offset + period, ...
static Expr sum_residue(const Piece *piece, Expr f, Expr period, Expr offset) {
  ExprPool *pool = piece->series.pool;
  Expr first = expr_add(pool, piece->series.first, offset);
  Expr k = expr_add(pool, first, expr_mul(pool, period, piece->series.k));
  Piece part = *piece;
  part.series.first = pool->zero;
  part.series.end = expr_ceildiv(pool, expr_sub(pool, piece->series.end, first), period);
  part.known = at(piece, piece->known, k);
  return sum_piece(&part, at(piece, f, k));
}

// A polynomial's remainder is constant over each residue class of k. The summand for one remainder
// is summed over the whole range, and each class adds how it differs from that, which is often 0.
static Expr sum_by_residues(const Piece *piece, Expr f, Expr e) {
  ExprPool *pool = piece->series.pool;
  ExprVec differences = {0};
  if ((e->kind != EXPR_FLOORDIV && e->kind != EXPR_MOD) || !expr_is_const(e->args[1]) ||
      int_bit_length(e->args[1]->value) > MAX_DIVISOR_BITS ||
      !addrec_operands(pool, e->args[0], piece->series.k, &differences) ||
      budget_exceeds(&pool->budget, int_to_int64(e->args[1]->value), MAX_SUMMED_RESIDUES))
    return NULL;
  Expr period = e->args[1], usual = pool->zero, phase = pool->zero;
  if (e->kind == EXPR_MOD) {
    usual = expr_replace(pool, f, e, expr_plus(pool, period, -1));
    phase = at(piece, e->args[0], piece->series.first);
  }
  Expr sum = sum_piece(piece, usual), rest = expr_sub(pool, f, usual);
  for (int64_t r = 0; sum && int_less(int_of(r), period->value); r++) {
    Expr offset = expr_mod(pool, expr_sub(pool, expr_int(pool, r), phase), period);
    sum = add_sums(pool, sum, sum_residue(piece, rest, period, offset));
  }
  return sum;
}

// A falling power, logarithm or root rises when the range is run backwards.
static Expr sum_backwards(const Piece *piece, Expr f, Expr e) {
  ExprPool *pool = piece->series.pool;
  Line line;
  if ((e->kind != EXPR_POW && e->kind != EXPR_ILOG && e->kind != EXPR_ISQRT) ||
      !expr_as_line(pool, e->args[e->kind == EXPR_POW], piece->series.k, &line) ||
      !expr_is_const(line.step) || int_sign(line.step->value) >= 0)
    return NULL;
  Expr last = expr_plus(pool, expr_add(pool, piece->series.first, piece->series.end), -1);
  Expr k = expr_sub(pool, last, piece->series.k);
  Piece mirrored = *piece;
  mirrored.known = at(piece, piece->known, k);
  return sum_piece(&mirrored, at(piece, f, k));
}

// The search.

// The sum of `f`, every term of which holds `part`; NULL if the rule does not apply.
typedef Expr Rule(const Piece *piece, Expr f, Expr part);

static Rule *const rules[] = {sum_tiles,          sum_choice,    sum_staircase,  sum_halvings,
                              sum_other_halvings, sum_backwards, sum_by_residues};

typedef struct {
  const Piece *piece;
  Rule *rule;
  Expr f;
  Expr done, sum; // the terms that the rule took, and their sum
} Attempt;

static bool try_part(void *context, Expr part) {
  Attempt *attempt = context;
  const Piece *piece = attempt->piece;
  if (part->kind <= EXPR_PRODUCT || part->kind == EXPR_BINOMIAL || is_exhausted(piece) ||
      !varies(piece, part))
    return false;
  attempt->done = terms_with(piece->series.pool, attempt->f, part);
  attempt->sum = attempt->rule(piece, attempt->done, part);
  return attempt->sum != NULL;
}

static Expr sum_piece(const Piece *piece, Expr f) {
  ExprPool *pool = piece->series.pool;
  if (f == pool->zero || piece->series.first == piece->series.end)
    return pool->zero;
  if (is_exhausted(piece) || budget_exceeds(&pool->budget, f->size, MAX_SUMMAND_SIZE))
    return NULL;
  budget_spend(&pool->budget, PIECE_COST);
  uint32_t mark = assume_inside(piece);
  f = facts_are_contradictory(piece->facts) ? pool->zero : facts_simplify(piece->facts, f);
  facts_release(piece->facts, mark);
  Expr sum = sum_as_series(piece, f);
  for (size_t i = 0; !sum && i < countof(rules); i++) {
    Attempt attempt = {.piece = piece, .rule = rules[i], .f = f};
    if (expr_find(pool, f, piece->series.k->leaf, try_part, &attempt))
      return add_sums(pool, attempt.sum, sum_piece(piece, expr_sub(pool, f, attempt.done)));
  }
  return sum;
}

Expr sum_in_pieces(Facts *facts, Expr f, Expr iteration, Expr count) {
  ExprPool *pool = facts_pool(facts);
  Allowance outer = budget_open(&pool->budget, MAX_SUM_STEPS);
  Piece piece = {{pool, iteration, pool->zero, count}, facts, pool->always};
  Expr sum = sum_piece(&piece, f);
  budget_close(&pool->budget, outer);
  return sum && !budget_exceeds(&pool->budget, sum->size, MAX_SUMMAND_SIZE)
             ? facts_simplify(facts, sum)
             : NULL;
}
