// Writes a sum in the shortest of several ways: with floors or ceilings that take in its constant,
// and with its polynomial part factored.
#include "expr/factor.h"
#include "expr/text/printer.h"

// Each way of writing a sum makes new sums, so the search must end somewhere.
enum { MAX_NESTED_TRIALS = 2, LENGTH_OF_PLUS = 3 };

typedef struct {
  bool is_negative;
  Piece *magnitude;
} Addend;

typedef struct {
  Vec(Addend) addends;
  Int constant;
} Addends;

static void add(Printer *printer, Addends *sum, Int sign, Piece *magnitude) {
  vec_push(printer->arena, &sum->addends, (Addend){int_sign(sign) < 0, magnitude});
}

static void append_addend(Piece *sum, Addend addend) {
  if (sum->parts.count)
    piece_add(sum, addend.is_negative ? " - " : " + ", addend.magnitude, LEVEL_QUOTIENT);
  else
    piece_add(sum, addend.is_negative ? "-" : "", addend.magnitude, LEVEL_QUOTIENT);
}

// Positive terms come first and the constant last, unless it alone is positive: b - a + 1, 10 - i.
static Piece *joined(Printer *printer, Addends *sum) {
  bool has_constant = int_sign(sum->constant) || !sum->addends.count;
  Addend constant = {int_sign(sum->constant) < 0, NULL};
  if (has_constant)
    constant.magnitude = print_number(printer, int_abs(printer->arena, sum->constant));
  if (!has_constant && sum->addends.count == 1 && !sum->addends.at->is_negative)
    return sum->addends.at->magnitude;
  bool is_negation = !has_constant && sum->addends.count == 1 &&
                     sum->addends.at->magnitude->level != LEVEL_QUOTIENT;
  Piece *piece = piece_new(printer->arena, is_negation ? LEVEL_NEGATION : LEVEL_SUM);
  vec_each (addend, &sum->addends)
    if (!addend->is_negative)
      append_addend(piece, *addend);
  if (has_constant && !constant.is_negative && !piece->parts.count) {
    append_addend(piece, constant);
    has_constant = false;
  }
  vec_each (addend, &sum->addends)
    if (addend->is_negative)
      append_addend(piece, *addend);
  if (has_constant)
    append_addend(piece, constant);
  return piece;
}

static Piece *scaled(Printer *printer, Int coefficient, Piece *piece) {
  coefficient = int_abs(printer->arena, coefficient);
  if (int_is(coefficient, 1))
    return piece;
  Piece *product = piece_new(printer->arena, LEVEL_PRODUCT);
  piece_add(product, "", print_number(printer, coefficient), LEVEL_POWER);
  return piece_add(product, "*", piece, LEVEL_PRODUCT);
}

static Piece *rounded(Printer *printer, const char *open, Expr x, Expr divisor) {
  Piece *piece = piece_new(printer->arena, LEVEL_ATOM);
  piece_add(piece, open, print_node(printer, x), LEVEL_NEGATION);
  return piece_text(piece_add(piece, " / ", print_node(printer, divisor), LEVEL_POWER), STR(")"));
}

typedef struct {
  Piece *piece;
  bool is_negated, takes_constant;
  size_t length; // with its sign and what is left of the constant
} Quotient;

static void consider(Quotient *best, Quotient other) {
  other.length += other.piece->length;
  if (!best->piece || other.length < best->length)
    *best = other;
}

// floor(x / d) = -ceil(-x / d), and for a positive constant also ceil((x - d + 1) / d).
static void consider_roundings(Printer *printer, Quotient *best, Quotient way, Expr x,
                               Expr divisor) {
  ExprPool *pool = printer->pool;
  bool is_positive = expr_is_const(divisor) && int_sign(divisor->value) > 0;
  Expr for_ceiling = is_positive ? expr_plus(pool, expr_sub(pool, x, divisor), 1) : NULL;
  Expr floored = way.is_negated && is_positive ? expr_neg(pool, for_ceiling) : x;
  Expr ceiled = way.is_negated ? expr_neg(pool, x) : for_ceiling;
  if (!way.is_negated || is_positive) {
    way.piece = rounded(printer, "floor(", floored, divisor);
    consider(best, way);
  }
  if (ceiled) {
    way.piece = rounded(printer, "ceil(", ceiled, divisor);
    way.length += strlen("floor") - strlen("ceil");
    consider(best, way);
  }
}

static void add_floor(Printer *printer, Addends *sum, Term term) {
  ExprPool *pool = printer->pool;
  Arena *arena = printer->arena;
  Expr x = term.atom->args[0], divisor = term.atom->args[1];
  bool has_constant = int_sign(sum->constant);
  bool may_take = has_constant && expr_is_const(divisor) && divisor != pool->zero &&
                  int_divides(arena, term.coefficient, sum->constant);
  size_t constant_length = has_constant ? print_number(printer, sum->constant)->length : 0;
  Quotient best = {0};
  for (int takes = 0; takes <= may_take; takes++) {
    Int taken = takes ? int_floordiv(arena, sum->constant, term.coefficient) : INT_ZERO;
    for (int negated = 0; negated < 2; negated++) {
      // A change of sign must gain something, and being added is a gain.
      Quotient way = {NULL, negated, takes,
                      negated + 2 * (negated != (int_sign(term.coefficient) < 0))};
      way.length += has_constant && !takes ? constant_length + LENGTH_OF_PLUS : 0;
      consider_roundings(printer, &best, way, expr_add(pool, x, expr_scale(pool, divisor, taken)),
                         divisor);
    }
  }
  if (best.takes_constant)
    sum->constant = INT_ZERO;
  add(printer, sum, best.is_negated ? int_neg(arena, term.coefficient) : term.coefficient,
      scaled(printer, term.coefficient, best.piece));
}

// An atom as it stands, without a search.
static Piece *atom_piece(Printer *printer, Expr atom) {
  Piece *piece;
  switch (atom->kind) {
  case EXPR_PRODUCT:
    return print_product(printer, INT_ONE, atom->args, atom->count);
  case EXPR_FLOORDIV:
  case EXPR_TRUNCDIV:
    return rounded(printer, atom->kind == EXPR_FLOORDIV ? "floor(" : "trunc(", atom->args[0],
                   atom->args[1]);
  case EXPR_BINOMIAL:
    piece = piece_new(printer->arena, LEVEL_ATOM);
    piece_add(piece, "binomial(", print_node(printer, atom->args[0]), LEVEL_SELECT);
    piece_add(piece, ", ", print_node(printer, atom->args[1]), LEVEL_SELECT);
    return piece_text(piece, STR(")"));
  default:
    return print_node(printer, atom);
  }
}

// False if `e` cannot be written as one product over a denominator.
static bool add_factored(Printer *printer, Addends *sum, Expr e) {
  Factorization f;
  if (!expr_factorize(printer->pool, e, &f))
    return false;
  bool is_whole = int_is(f.denominator, 1);
  if (is_whole && f.factors.count == 1 && !expr_has_kind(e, EXPR_BINOMIAL))
    return false;
  uint32_t trials = printer->trials;
  printer->trials = MAX_NESTED_TRIALS;
  Piece *piece =
      print_product(printer, int_abs(printer->arena, f.coefficient), f.factors.at, f.factors.count);
  printer->trials = trials;
  if (!is_whole)
    piece =
        piece_add(piece_add(piece_new(printer->arena, LEVEL_QUOTIENT), "", piece, LEVEL_PRODUCT),
                  "/", print_number(printer, f.denominator), LEVEL_POWER);
  add(printer, sum, f.coefficient, piece);
  return true;
}

static bool has_binomial_factor(Expr atom) {
  bool found = atom->kind == EXPR_BINOMIAL;
  for (uint32_t i = 0; atom->kind == EXPR_PRODUCT && i < atom->count; i++)
    found |= atom->args[i]->kind == EXPR_BINOMIAL;
  return found;
}

CRemainder print_c_remainder(Printer *printer, Expr sum) {
  ExprPool *pool = printer->pool;
  for (uint32_t i = 0; sum->kind == EXPR_SUM && i < sum->count; i++) {
    Expr quotient = sum->args[i];
    for (uint32_t j = 0; quotient->kind == EXPR_PRODUCT && j < quotient->count; j++)
      quotient = quotient->args[j]->kind == EXPR_TRUNCDIV ? quotient->args[j] : quotient;
    if (quotient->kind != EXPR_TRUNCDIV || quotient->depth + 4 > MAX_EXPR_DEPTH)
      continue;
    Expr x = quotient->args[0], divisor = quotient->args[1];
    Expr remainder = expr_sub(pool, x, expr_mul(pool, divisor, quotient));
    Int times = int_truncdiv(printer->arena, sum->coefficients[i],
                             expr_coefficient(remainder, sum->args[i]));
    Expr rest = expr_sub(pool, sum, expr_scale(pool, remainder, times));
    if (expr_term_count(rest) + expr_term_count(remainder) != sum->count)
      continue;
    Piece *piece =
        piece_add(piece_new(printer->arena, LEVEL_MOD), "", print_node(printer, x), LEVEL_PRODUCT);
    return (CRemainder){piece_add(piece, " % ", print_node(printer, divisor), LEVEL_POWER), times,
                        rest};
  }
  return (CRemainder){.rest = sum};
}

static Piece *with_terms(Printer *printer, Addends *sum, Expr e, bool searches) {
  for (CRemainder c; searches && (c = print_c_remainder(printer, e)).remainder; e = c.rest)
    add(printer, sum, c.coefficient, scaled(printer, c.coefficient, c.remainder));
  sum->constant = expr_constant_term(e);
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    if (searches && term.atom->kind == EXPR_FLOORDIV) {
      add_floor(printer, sum, term);
    } else if (!searches || !has_binomial_factor(term.atom) ||
               !add_factored(printer, sum,
                             expr_scale(printer->pool, term.atom, term.coefficient))) {
      Piece *atom = map_get(&printer->pieces, term.atom->id);
      add(printer, sum, term.coefficient,
          scaled(printer, term.coefficient, atom ? atom : atom_piece(printer, term.atom)));
    }
  }
  return joined(printer, sum);
}

static void mark_variables(Printer *printer, Map *variables, Expr e, bool is_nonlinear) {
  bool multiplies = e->kind == EXPR_PRODUCT || e->kind == EXPR_BINOMIAL;
  if (map_get(variables, e->id))
    return;
  if (is_nonlinear || multiplies)
    *map_slot(printer->arena, variables, e->id) = printer;
  for (uint32_t i = 0; (multiplies || e->kind == EXPR_SUM) && i < e->count; i++)
    mark_variables(printer, variables, e->args[i], is_nonlinear || multiplies);
}

// The terms of `e` that are products or binomials, or are multiplied in such a term.
static Expr polynomial_part(Printer *printer, Expr e) {
  if (!expr_has_kind(e, EXPR_PRODUCT) && !expr_has_kind(e, EXPR_BINOMIAL))
    return printer->pool->zero;
  Map variables = {0};
  mark_variables(printer, &variables, e, false);
  SumBuilder part;
  sum_start(&part, printer->pool, INT_ZERO);
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (map_get(&variables, expr_term(e, i).atom->id))
      sum_add(&part, expr_term(e, i).coefficient, expr_term(e, i).atom);
  return sum_finish(&part);
}

static Piece *with_part_factored(Printer *printer, Expr e, Expr part) {
  Addends sum = {0};
  if (!add_factored(printer, &sum, part))
    return NULL;
  return with_terms(printer, &sum, expr_sub(printer->pool, e, part), true);
}

Piece *print_sum(Printer *printer, Expr e) {
  ExprPool *pool = printer->pool;
  if (printer->trials >= MAX_NESTED_TRIALS || e->depth + MAX_NESTED_TRIALS * 2 > MAX_EXPR_DEPTH)
    return with_terms(printer, &(Addends){0}, e, false);
  printer->trials++;
  Piece *best = with_terms(printer, &(Addends){0}, e, true);
  Expr part = polynomial_part(printer, e);
  if (part->kind == EXPR_SUM) {
    Expr with_constant = expr_add(pool, part, expr_const(pool, expr_constant_term(e)));
    best = piece_shorter(with_part_factored(printer, e, part), best);
    if (with_constant != part)
      best = piece_shorter(with_part_factored(printer, e, with_constant), best);
  }
  Expr expanded = expr_has_kind(e, EXPR_BINOMIAL) ? expr_multiplied_out(pool, e) : NULL;
  if (expanded)
    best = piece_shorter(best, with_terms(printer, &(Addends){0}, expanded, true));
  printer->trials--;
  return best;
}
