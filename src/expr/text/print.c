// Chooses the words for each kind of node.
#include "expr/addrec.h"
#include "expr/factor.h"
#include "expr/text/printer.h"

// Decimal numbers stop being recognizable at about these sizes.
enum { BITS_OF_A_POWER = 32, BITS_NEAR_A_POWER = 48, NEAR = 256, LONGEST_TIGHT_FACTOR = 14 };

static Piece *word(Printer *printer, Level level, Text *text) {
  return piece_text(piece_new(printer->arena, level), text_str(text));
}

static Piece *in_decimal(Printer *printer, Int value) {
  Text text = {.arena = printer->arena};
  int_print(&text, value);
  return word(printer, int_is_negative(value) ? LEVEL_NEGATION : LEVEL_ATOM, &text);
}

Piece *print_number(Printer *printer, Int value) {
  Arena *arena = printer->arena;
  Int size = int_abs(arena, value);
  if (printer->style->notation == NOTATION_LLVM || int_less(size, int_of(INT32_MAX)))
    return in_decimal(printer, value);
  uint32_t bits = int_bit_length(int_plus(arena, size, NEAR));
  Int offset = int_sub(arena, size, int_pow2(arena, bits - 1));
  if (int_less(int_of(NEAR), int_abs(arena, offset)) ||
      bits < (int_sign(offset) ? BITS_NEAR_A_POWER : BITS_OF_A_POWER))
    return in_decimal(printer, value);
  Text text = {.arena = arena};
  bool is_negative = int_is_negative(value);
  text_put(&text, is_negative ? "-2^" : "2^");
  text_number(&text, bits - 1);
  if (!int_sign(offset))
    return word(printer, is_negative ? LEVEL_NEGATION : LEVEL_POWER, &text);
  text_put(&text, (int_sign(offset) < 0) != is_negative ? " - " : " + ");
  int_print(&text, int_abs(arena, offset));
  return word(printer, LEVEL_SUM, &text);
}

static LeafName name_of(const Printer *printer, Expr leaf) {
  const PrintStyle *style = printer->style;
  return style->name ? style->name(style->context, leaf) : (LeafName){0};
}

static Piece *print_name(Printer *printer, Expr leaf) {
  Text text = {.arena = printer->arena};
  text_add(&text, name_of(printer, leaf).name);
  if (!text.length) {
    text_char(&text, leaf->kind == EXPR_ITERATION ? 'k' : 'x');
    text_number(&text, leaf->leaf);
  }
  *strmap_slot(printer->arena, &printer->names, text_str(&text)) = printer;
  return word(printer, LEVEL_ATOM, &text);
}

static Signedness bare_signedness(Printer *printer, Expr symbol) {
  Reading reading = symbol->width == 1 ? READING_UNSIGNED : name_of(printer, symbol).reading;
  if (reading == READING_UNKNOWN)
    return map_get(&printer->signed_leaves, symbol->leaf) ? SIGNED : UNSIGNED;
  return reading == READING_SIGNED ? SIGNED : UNSIGNED;
}

bool print_is_bare(Printer *printer, Expr lift) {
  return expr_is_lifted_symbol(lift) &&
         (bare_signedness(printer, lift->args[0]) == SIGNED) == (lift->kind == EXPR_SEXT);
}

static Expr bare_lift(Printer *printer, Expr symbol) {
  return expr_lift(printer->pool, symbol, bare_signedness(printer, symbol));
}

Expr print_bare_residue(Printer *printer, Expr x, uint32_t width) {
  ExprPool *pool = printer->pool;
  if (expr_is_lifted_symbol(x) && x->args[0]->width >= width)
    return bare_lift(printer, x->args[0]);
  if (x->kind != EXPR_SUM && x->kind != EXPR_PRODUCT)
    return x;
  Expr result = x->kind == EXPR_SUM ? expr_const(pool, x->value) : pool->one;
  for (uint32_t i = 0; i < x->count; i++) {
    Expr part = x->args[i];
    if (part->kind != EXPR_SUM)
      part = print_bare_residue(printer, part, width);
    result = x->kind == EXPR_SUM
                 ? expr_add(pool, result, expr_scale(pool, part, x->coefficients[i]))
                 : expr_mul(pool, result, part);
  }
  return result;
}

static Piece *infix(Printer *printer, Level level, Piece *left, const char *sign, Piece *right,
                    Level least) {
  return piece_add(piece_add(piece_new(printer->arena, level), "", left, least), sign, right,
                   least);
}

static Piece *list(Printer *printer, Piece *piece, const char *separator, const Expr *operands,
                   uint32_t count, Level least) {
  for (uint32_t i = 0; i < count; i++)
    piece_add(piece, i ? separator : "", print_node(printer, operands[i]), least);
  return piece;
}

static Piece *call(Printer *printer, const char *open, const Expr *arguments, uint32_t count) {
  Piece *piece = piece_text(piece_new(printer->arena, LEVEL_ATOM), str_from(open));
  return piece_text(list(printer, piece, ", ", arguments, count, LEVEL_SELECT), STR(")"));
}

Piece *print_product(Printer *printer, Int coefficient, const Expr *factors, uint32_t count) {
  if (count == 1 && int_is(coefficient, 1))
    return print_node(printer, factors[0]);
  Piece *product = piece_new(printer->arena, LEVEL_PRODUCT);
  if (!int_is(coefficient, 1))
    piece_add(product, "", print_number(printer, coefficient), LEVEL_POWER);
  for (uint32_t i = 0, power; i < count; i += power) {
    for (power = 1; i + power < count && factors[i + power] == factors[i];)
      power++;
    Piece *factor = print_node(printer, factors[i]);
    if (count > 1 && factor->level == LEVEL_SUM && factor->length <= LONGEST_TIGHT_FACTOR)
      factor = piece_tightened(factor);
    if (power > 1)
      factor = infix(printer, LEVEL_POWER, factor, "^", print_number(printer, int_of(power)),
                     LEVEL_ATOM);
    piece_add(product, product->parts.count ? "*" : "", factor, LEVEL_PRODUCT);
  }
  return product;
}

// int32(x) and uint32(x).
static Piece *print_wrap(Printer *printer, Expr truncation, Signedness signedness) {
  Text open = {.arena = printer->arena};
  text_format(&open, "%sint%u(", signedness == SIGNED ? "" : "u", (unsigned)truncation->width);
  Expr inner = print_bare_residue(printer, truncation->args[0], truncation->width);
  return call(printer, text_str(&open).at, &inner, 1);
}

static Piece *print_lift(Printer *printer, Expr e) {
  if (e->args[0]->kind == EXPR_TRUNC)
    return print_wrap(printer, e->args[0], e->kind == EXPR_SEXT ? SIGNED : UNSIGNED);
  if (print_is_bare(printer, e))
    return print_node(printer, e->args[0]);
  return call(printer, e->kind == EXPR_SEXT ? "signed(" : "unsigned(", e->args, 1);
}

static Piece *print_remainder(Printer *printer, Expr e, const char *sign) {
  Expr x = e->args[0], divisor = e->args[1];
  if (expr_is_const(divisor) && int_is_pow2(divisor->value))
    x = print_bare_residue(printer, x, int_trailing_zeros(divisor->value));
  Piece *piece =
      piece_add(piece_new(printer->arena, LEVEL_MOD), "", print_node(printer, x), LEVEL_PRODUCT);
  return piece_add(piece, sign, print_node(printer, divisor), LEVEL_POWER);
}

// abs(x) if `negated` is -x.
static Piece *print_if_absolute(Printer *printer, Expr x, Expr negated) {
  if (x->leaf != negated->leaf || expr_add(printer->pool, x, negated) != printer->pool->zero)
    return NULL;
  return piece_shorter(call(printer, "abs(", &x, 1), call(printer, "abs(", &negated, 1));
}

// The operands of a commutative node, which start with its constant if it has one.
static const Expr *constant_last(Printer *printer, Expr e) {
  Expr *operands = arena_array(printer->arena, Expr, e->count);
  for (uint32_t i = 0; i < e->count; i++)
    operands[i] = e->args[(i + expr_is_const(e->args[0])) % e->count];
  return operands;
}

// max(0, n), but min(n, 8).
static Piece *print_extremum(Printer *printer, Expr e) {
  bool is_max = e->kind == EXPR_MAX;
  Piece *absolute =
      is_max && e->count == 2 ? print_if_absolute(printer, e->args[0], e->args[1]) : NULL;
  if (absolute)
    return absolute;
  return call(printer, is_max ? "max(" : "min(", is_max ? e->args : constant_last(printer, e),
              e->count);
}

static Piece *print_select(Printer *printer, Expr e) {
  Expr condition = e->args[0], then = e->args[1];
  if (condition->kind == EXPR_NONNEGATIVE &&
      (condition->args[0] == then || expr_plus(printer->pool, condition->args[0], 1) == then)) {
    Piece *absolute = print_if_absolute(printer, then, e->args[2]);
    if (absolute)
      return absolute;
  }
  Piece *piece =
      list(printer, piece_new(printer->arena, LEVEL_SELECT), " ? ", e->args, 2, LEVEL_OR);
  return piece_add(piece, " : ", print_node(printer, e->args[2]), LEVEL_SELECT);
}

// e = positive - negative + its constant term
typedef struct {
  Expr positive, negative;
} Sides;

static Sides sides_of(ExprPool *pool, Expr e) {
  SumBuilder sum;
  sum_start(&sum, pool, INT_ZERO);
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (int_sign(expr_term(e, i).coefficient) > 0)
      sum_add(&sum, expr_term(e, i).coefficient, expr_term(e, i).atom);
  Expr positive = sum_finish(&sum);
  Expr with_constant = expr_add(pool, positive, expr_const(pool, expr_constant_term(e)));
  return (Sides){positive, expr_sub(pool, with_constant, e)};
}

// left + left_constant `relation` right + right_constant
static Piece *compare(Printer *printer, Expr left, Int left_constant, const char *relation,
                      Expr right, Int right_constant) {
  ExprPool *pool = printer->pool;
  left = expr_add(pool, left, expr_const(pool, left_constant));
  right = expr_add(pool, right, expr_const(pool, right_constant));
  return infix(printer, LEVEL_COMPARISON, print_node(printer, left), relation,
               print_node(printer, right), LEVEL_MOD);
}

static Piece *print_inequality(Printer *printer, Expr x) {
  Arena *arena = printer->arena;
  Expr zero = printer->pool->zero;
  Sides sides = sides_of(printer->pool, x);
  Int slack = expr_constant_term(x), strict_slack = int_plus(arena, slack, 1);
  bool is_strict = int_is(slack, -1);
  if (sides.negative == zero)
    return compare(printer, sides.positive, INT_ZERO, is_strict ? " > " : " >= ", zero,
                   int_neg(arena, is_strict ? strict_slack : slack));
  // An upper bound is rather even: i < 10, n < 2^31.
  if (is_strict || (sides.positive == zero && int_divides(arena, int_of(2), strict_slack)))
    return compare(printer, sides.negative, INT_ZERO, " < ", sides.positive, strict_slack);
  if (sides.positive == zero || int_sign(slack) >= 0)
    return compare(printer, sides.negative, INT_ZERO, " <= ", sides.positive, slack);
  return compare(printer, sides.negative, int_neg(arena, slack), " <= ", sides.positive, INT_ZERO);
}

// Whether a symbol equals a constant, or another of its type, does not depend on how both are read.
static Expr with_bare_equality(Printer *printer, Expr x) {
  ExprPool *pool = printer->pool;
  Term first = expr_term(x, 0), last = expr_term(x, expr_term_count(x) - 1);
  if (expr_term_count(x) > 2 || !expr_is_lifted_symbol(first.atom) ||
      !expr_is_lifted_symbol(last.atom))
    return x;
  Expr a = first.atom->args[0], b = last.atom->args[0];
  Signedness lifted = first.atom->kind == EXPR_SEXT ? SIGNED : UNSIGNED;
  Signedness bare = bare_signedness(printer, a);
  if (int_is(first.coefficient, -1))
    x = expr_neg(pool, x);
  Expr other = expr_sub(pool, first.atom, x);
  if (expr_is_const(other) &&
      interval_contains(interval_of_type(pool->arena, a->width, lifted), other->value))
    return expr_sub(pool, bare_lift(printer, a), expr_wrap(pool, other, a->width, bare));
  if (other == last.atom && other->kind == first.atom->kind && a->width == b->width &&
      bare_signedness(printer, b) == bare)
    return expr_sub(pool, bare_lift(printer, a), bare_lift(printer, b));
  return x;
}

static Piece *print_equality(Printer *printer, Expr e) {
  ExprPool *pool = printer->pool;
  const char *relation = e->kind == EXPR_ZERO ? " == " : " != ";
  Expr x = with_bare_equality(printer, e->args[0]);
  if (int_sign(expr_term(x, 0).coefficient) < 0)
    x = expr_neg(pool, x);
  // Whether a remainder is 0 does not depend on its sign, so C's operator says it too.
  if (x->kind == EXPR_MOD)
    return infix(printer, LEVEL_COMPARISON, print_remainder(printer, x, " % "), relation,
                 print_node(printer, pool->zero), LEVEL_MOD);
  CRemainder c = print_c_remainder(printer, x);
  if (c.remainder && int_is(int_abs(printer->arena, c.coefficient), 1))
    return infix(
        printer, LEVEL_COMPARISON, c.remainder, relation,
        print_node(printer, expr_scale(pool, c.rest, int_neg(printer->arena, c.coefficient))),
        LEVEL_MOD);
  Expr atom = expr_term(x, 0).atom;
  if (atom->kind == EXPR_ZEXT && atom->args[0]->width == 1 &&
      (x == atom || x == expr_plus(pool, atom, -1)))
    return piece_add(piece_new(printer->arena, LEVEL_POWER),
                     (x == atom) == (e->kind == EXPR_ZERO) ? "!" : "", print_node(printer, atom),
                     LEVEL_ATOM);
  if (int_sign(expr_constant_term(x)) > 0 && expr_has_positive_term(expr_neg(pool, x)))
    x = expr_neg(pool, x);
  Sides sides = sides_of(pool, x);
  return compare(printer, sides.positive, INT_ZERO, relation, sides.negative,
                 int_neg(printer->arena, expr_constant_term(x)));
}

// The iteration with the highest number that `e` is a polynomial of on its face, or NULL.
static Expr innermost_iteration(Expr e) {
  if (e->kind == EXPR_ITERATION)
    return e;
  Expr innermost = NULL;
  if (e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT || e->kind == EXPR_BINOMIAL)
    for (uint32_t i = 0; i < e->count; i++) {
      bool descends = e->kind == EXPR_BINOMIAL ? !e->args[i]->count : e->args[i]->kind != EXPR_SUM;
      Expr found = descends ? innermost_iteration(e->args[i]) : NULL;
      if (found && (!innermost || found->leaf > innermost->leaf))
        innermost = found;
    }
  return innermost;
}

static Piece *print_if_recurrence(Printer *printer, Expr e) {
  Expr iteration = innermost_iteration(e);
  ExprVec operands = {0};
  if (!iteration || !addrec_operands(printer->pool, e, iteration, &operands))
    return NULL;
  Piece *piece = piece_text(piece_new(printer->arena, LEVEL_ATOM), STR("{"));
  list(printer, piece, ",+,", operands.at, operands.count, LEVEL_OR);
  return piece_text(piece_add(piece, "}<", print_name(printer, iteration), LEVEL_ATOM), STR(">"));
}

static Piece *print_plain(Printer *printer, Expr e) {
  static const struct {
    const char *text;
    Level level, operands; // an atom is a function
  } spellings[] = {
      [EXPR_ILOG] = {"log(", LEVEL_ATOM, 0},
      [EXPR_GCD] = {"gcd(", LEVEL_ATOM, 0},
      [EXPR_ISQRT] = {"isqrt(", LEVEL_ATOM, 0},
      [EXPR_POPCOUNT] = {"popcount(", LEVEL_ATOM, 0},
      [EXPR_CTTZ] = {"cttz(", LEVEL_ATOM, 0},
      [EXPR_BITXOR] = {"xor(", LEVEL_ATOM, 0},
      [EXPR_POW] = {"^", LEVEL_POWER, LEVEL_ATOM},
      [EXPR_BITAND] = {" & ", LEVEL_BITS, LEVEL_NEGATION},
      [EXPR_BITOR] = {" | ", LEVEL_BITS, LEVEL_NEGATION},
      [EXPR_ALL] = {" && ", LEVEL_AND, LEVEL_COMPARISON},
      [EXPR_ANY] = {" || ", LEVEL_OR, LEVEL_COMPARISON},
  };
  if (e->kind == EXPR_ILOG && expr_is(e->args[1], 2))
    return call(printer, "log2(", e->args, 1);
  switch (e->kind) {
  case EXPR_CONST:
    if (e->width != 1)
      return print_number(printer, e->value);
    return piece_text(piece_new(printer->arena, LEVEL_ATOM),
                      int_sign(e->value) ? STR("true") : STR("false"));
  case EXPR_SYMBOL:
  case EXPR_ITERATION:
    return print_name(printer, e);
  case EXPR_TRUNC:
    return print_wrap(printer, e, UNSIGNED);
  case EXPR_ZEXT:
  case EXPR_SEXT:
    return print_lift(printer, e);
  case EXPR_SUM:
  case EXPR_PRODUCT:
  case EXPR_BINOMIAL:
  case EXPR_FLOORDIV:
  case EXPR_TRUNCDIV:
    return print_sum(printer, e);
  case EXPR_MOD:
    return print_remainder(printer, e, " mod ");
  case EXPR_MIN:
  case EXPR_MAX:
    return print_extremum(printer, e);
  case EXPR_SELECT:
    return print_select(printer, e);
  case EXPR_NONNEGATIVE:
    return print_inequality(printer, e->args[0]);
  case EXPR_ZERO:
  case EXPR_NONZERO:
    return print_equality(printer, e);
  default:
    break;
  }
  const Expr *operands =
      e->kind >= EXPR_BITAND || e->kind == EXPR_GCD ? constant_last(printer, e) : e->args;
  if (spellings[e->kind].level == LEVEL_ATOM)
    return call(printer, spellings[e->kind].text, operands, e->count);
  return list(printer, piece_new(printer->arena, spellings[e->kind].level), spellings[e->kind].text,
              operands, e->count, spellings[e->kind].operands);
}

Piece *print_node(Printer *printer, Expr e) {
  Notation notation = printer->style->notation;
  // In factored polynomials a symbol stands in for the iteration of its number.
  Expr iteration = e->kind == EXPR_SYMBOL ? map_get(&printer->iterations, e->leaf) : NULL;
  e = iteration && !e->width ? iteration : e;
  Piece *piece = map_get(&printer->pieces, e->id);
  if (piece)
    return piece;
  if (notation != NOTATION_PLAIN)
    piece = print_if_recurrence(printer, e);
  if (!piece && notation == NOTATION_LLVM)
    piece = print_as_llvm(printer, e);
  if (!piece)
    piece = print_plain(printer, e);
  *map_slot(printer->arena, &printer->pieces, e->id) = piece;
  return piece;
}

// Lists the nodes, operands first, and notes what the leaves are and how they are lifted.
static void survey(Printer *printer, Expr e, Map *seen, ExprVec *nodes) {
  if (expr_is_const(e))
    return;
  void **mark = map_slot(printer->arena, seen, e->id);
  if (*mark)
    return;
  *mark = printer;
  if (e->kind == EXPR_ITERATION)
    *map_slot(printer->arena, &printer->iterations, e->leaf) = (void *)e;
  if (e->kind == EXPR_SEXT && expr_is_lifted_symbol(e))
    *map_slot(printer->arena, &printer->signed_leaves, e->leaf) = printer;
  for (uint32_t i = 0; i < e->count; i++)
    survey(printer, e->args[i], seen, nodes);
  vec_push(printer->arena, nodes, e);
}

void expr_print(Text *out, ExprPool *pool, Expr e, const PrintStyle *style) {
  arena_reset(&pool->scratch);
  pool->scratch.failure = pool->arena->failure;
  Printer printer = {.pool = pool, .arena = &pool->scratch, .style = style};
  ExprVec nodes = {0};
  survey(&printer, e, &(Map){0}, &nodes);
  map_reserve(printer.arena, &printer.pieces, 2 * nodes.count);
  // In this order each node finds the pieces of its operands made, and the stack stays shallow.
  vec_each (node, &nodes)
    print_node(&printer, *node);
  piece_write(out, print_node(&printer, e), &printer.names);
}
