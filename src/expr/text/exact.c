#include "expr/text/exact.h"

#include "expr/rewrite.h"
#include "expr/text/layout.h"
#include "expr/text/parse.h"

typedef struct {
  const PrintStyle *style;
  Arena *arena;
  StrMap leaves[2]; // the symbols, and the iterations
  Map pieces;       // by node
} Literal;

static LeafName name_of(const Literal *literal, Expr leaf) {
  return literal->style->name(literal->style->context, leaf);
}

static Piece *piece_of(Literal *literal, Expr e);

static Piece *number(Literal *literal, Int value) {
  Text text = {.arena = literal->arena};
  int_print(&text, value);
  return piece_text(piece_new(literal->arena, int_is_negative(value) ? LEVEL_NEGATION : LEVEL_ATOM),
                    text_str(&text));
}

static Piece *sum(Literal *literal, Expr e) {
  Piece *piece = piece_new(literal->arena, LEVEL_SUM);
  for (uint32_t i = 0; i < e->count; i++) {
    bool is_negative = int_is_negative(e->coefficients[i]);
    Int size = int_abs(literal->arena, e->coefficients[i]);
    const char *before = i ? is_negative ? " - " : " + " : is_negative ? "-" : "";
    if (!int_is(size, 1))
      piece_add(piece, before, number(literal, size), LEVEL_ATOM);
    piece_add(piece, int_is(size, 1) ? before : "*", piece_of(literal, e->args[i]), LEVEL_ATOM);
  }
  if (!int_is(e->value, 0))
    piece_add(piece, int_is_negative(e->value) ? " - " : " + ",
              number(literal, int_abs(literal->arena, e->value)), LEVEL_ATOM);
  return piece;
}

static Piece *leaf_or_lift(Literal *literal, Expr e) {
  Text text = {.arena = literal->arena};
  Piece *piece = piece_new(literal->arena, LEVEL_ATOM);
  if (!expr_is_leaf(e) && !expr_is_lifted_symbol(e)) {
    text_format(&text, "int%u(", (unsigned)e->args[0]->width);
    piece_add(piece, text_str(&text).at, piece_of(literal, e->args[0]->args[0]), LEVEL_SELECT);
    return piece_text(piece, STR(")"));
  }
  Expr leaf = expr_is_leaf(e) ? e : e->args[0];
  LeafName name = name_of(literal, leaf);
  bool is_bare = e->kind == EXPR_SYMBOL ||
                 (leaf->width > 1 &&
                  name.reading == (e->kind == EXPR_SEXT ? READING_SIGNED : READING_UNSIGNED));
  text_format(&text,
              is_bare                ? "%.*s"
              : e == leaf            ? "{0,+,1}<%.*s>"
              : e->kind == EXPR_SEXT ? "signed(%.*s)"
                                     : "unsigned(%.*s)",
              STR_ARG(name.name));
  return piece_text(piece, text_str(&text));
}

static Piece *operation(Literal *literal, Expr e) {
  static const struct {
    const char *open, *between, *close;
  } spellings[] = {
      [EXPR_PRODUCT] = {"(", "*", ")"},         [EXPR_FLOORDIV] = {"floor(", " / ", ")"},
      [EXPR_TRUNCDIV] = {"trunc(", " / ", ")"}, [EXPR_MOD] = {"mod(", ", ", ")"},
      [EXPR_MIN] = {"min(", ", ", ")"},         [EXPR_MAX] = {"max(", ", ", ")"},
      [EXPR_SELECT] = {"(", " ? ", ")"},        [EXPR_BINOMIAL] = {"binomial(", ", ", ")"},
      [EXPR_POW] = {"pow(", ", ", ")"},         [EXPR_ILOG] = {"log(", ", ", ")"},
      [EXPR_GCD] = {"gcd(", ", ", ")"},         [EXPR_ISQRT] = {"isqrt(", "", ")"},
      [EXPR_POPCOUNT] = {"popcount(", "", ")"}, [EXPR_CTTZ] = {"cttz(", "", ")"},
      [EXPR_BITAND] = {"(", " & ", ")"},        [EXPR_BITOR] = {"(", " | ", ")"},
      [EXPR_BITXOR] = {"xor(", ", ", ")"},      [EXPR_NONNEGATIVE] = {"(", "", " >= 0)"},
      [EXPR_ZERO] = {"(", "", " == 0)"},        [EXPR_NONZERO] = {"(", "", " != 0)"},
      [EXPR_ALL] = {"(", " && ", ")"},          [EXPR_ANY] = {"(", " || ", ")"},
  };
  const char *between = spellings[e->kind].between;
  Piece *piece = piece_new(literal->arena, LEVEL_ATOM);
  for (uint32_t i = 0; i < e->count; i++)
    piece_add(piece,
              !i                                 ? spellings[e->kind].open
              : i == 2 && e->kind == EXPR_SELECT ? " : "
                                                 : between,
              piece_of(literal, e->args[i]),
              *between == ' ' || *between == '*' ? LEVEL_ATOM : LEVEL_SUM);
  return piece_text(piece, str_from(spellings[e->kind].close));
}

static Piece *piece_of(Literal *literal, Expr e) {
  Piece *piece = map_get(&literal->pieces, e->id);
  if (piece)
    return piece;
  piece = expr_is_const(e)       ? number(literal, e->value)
          : e->kind == EXPR_SUM  ? sum(literal, e)
          : e->kind <= EXPR_SEXT ? leaf_or_lift(literal, e)
                                 : operation(literal, e);
  return *map_slot(literal->arena, &literal->pieces, e->id) = piece;
}

static bool note_leaf(void *context, Expr e) {
  Literal *literal = context;
  if (expr_is_leaf(e))
    *strmap_slot(literal->arena, &literal->leaves[e->kind == EXPR_ITERATION],
                 name_of(literal, e).name) = (void *)e;
  return false;
}

static Expr symbol_named(void *context, Str name, size_t position, Reading *reading) {
  const Literal *literal = context;
  Expr symbol = strmap_get(&literal->leaves[0], name);
  (void)position;
  *reading = symbol ? name_of(literal, symbol).reading : READING_UNKNOWN;
  return symbol;
}

static Expr loop_named(void *context, Str name, size_t position) {
  (void)position;
  return strmap_get(&((const Literal *)context)->leaves[1], name);
}

// The parser's failure is caught, as it only means that the text is of no use.
static bool reads_back(Literal *literal, ExprPool *pool, Str text, Expr e) {
  Failure *failure = pool->arena->failure, outer = *failure;
  volatile bool is_same = false;
  if (!setjmp(failure->resume))
    is_same = expr_parse(pool, text, &(ParseScope){literal, symbol_named, .loop = loop_named}) == e;
  *failure = outer;
  return is_same;
}

void expr_print_exact(Text *out, ExprPool *pool, Expr e, const PrintStyle *style) {
  Literal literal = {style, .arena = pool->arena};
  Text usual = {.arena = pool->arena}, exact = {.arena = pool->arena};
  expr_find(pool, e, 1, note_leaf, &literal);
  expr_print(&usual, pool, e, style);
  if (!reads_back(&literal, pool, text_str(&usual), e))
    piece_write(&exact, piece_of(&literal, e), &literal.leaves[0]);
  bool is_better = exact.length && reads_back(&literal, pool, text_str(&exact), e);
  text_add(out, text_str(is_better ? &exact : &usual));
}
