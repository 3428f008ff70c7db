// The notation of LLVM's ScalarEvolution: every operation in brackets, and constants first.
#include "expr/text/printer.h"

enum { SIGN_SEARCH_DEPTH = 3 };

// Whether the form of `e` shows that it is not negative, so that unsigned operators apply to it.
static bool is_natural(Expr e, int depth) {
  if (e->kind == EXPR_ZEXT || e->kind == EXPR_ITERATION || expr_is_const(e))
    return int_sign(e->value) >= 0;
  bool is_closed = e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT || e->kind == EXPR_FLOORDIV ||
                   e->kind == EXPR_MIN || e->kind == EXPR_MAX || e->kind == EXPR_MOD;
  if (!depth || !is_closed)
    return false;
  bool all = int_sign(e->value) >= 0, any = false;
  for (uint32_t i = 0; i < e->count; i++) {
    bool natural = is_natural(e->args[i], depth - 1) &&
                   (e->kind != EXPR_SUM || int_sign(e->coefficients[i]) > 0);
    all &= natural, any |= natural;
  }
  return all || (e->kind == EXPR_MAX && any) ||
         (e->kind == EXPR_MOD && expr_is_const(e->args[1]) && int_sign(e->args[1]->value) > 0);
}

static Piece *bracketed(Printer *printer, Int constant, int64_t identity, const char *sign,
                        const Expr *operands, uint32_t count) {
  Piece *piece = piece_new(printer->arena, LEVEL_ATOM);
  if (!int_is(constant, identity))
    piece_add(piece, "(", print_number(printer, constant), LEVEL_NEGATION);
  for (uint32_t i = 0; i < count; i++)
    piece_add(piece, piece->parts.count ? sign : "(", print_node(printer, operands[i]),
              LEVEL_NEGATION);
  return piece_text(piece, STR(")"));
}

static Piece *llvm_sum(Printer *printer, Expr e) {
  if (e->count == 1 && !int_sign(e->value)) {
    bool is_product = e->args[0]->kind == EXPR_PRODUCT;
    return bracketed(printer, e->coefficients[0], 1, " * ", is_product ? e->args[0]->args : e->args,
                     is_product ? e->args[0]->count : 1);
  }
  Expr *terms = arena_array(printer->arena, Expr, e->count);
  for (uint32_t i = 0; i < e->count; i++)
    terms[i] = expr_scale(printer->pool, e->args[i], e->coefficients[i]);
  return bracketed(printer, e->value, 0, " + ", terms, e->count);
}

static Piece *llvm_operation(Printer *printer, Expr e, const char *natural, const char *general) {
  bool all_natural = true;
  for (uint32_t i = 0; i < e->count; i++)
    all_natural &= is_natural(e->args[i], SIGN_SEARCH_DEPTH);
  return bracketed(printer, INT_ZERO, 0, all_natural ? natural : general, e->args, e->count);
}

static Piece *llvm_extension(Printer *printer, const char *name, uint32_t width, Expr operand) {
  Text open = {.arena = printer->arena}, close = {.arena = printer->arena};
  text_format(&open, "(%s i%u ", name, (unsigned)width);
  text_format(&close, " to i%u)", width < 64 ? 64 : (unsigned)width * 2);
  Piece *piece =
      piece_add(piece_new(printer->arena, LEVEL_ATOM), text_str(&open).at,
                print_node(printer, print_bare_residue(printer, operand, width)), LEVEL_NEGATION);
  return piece_text(piece, text_str(&close));
}

Piece *print_as_llvm(Printer *printer, Expr e) {
  Expr first = e->count ? e->args[0] : NULL;
  switch (e->kind) {
  case EXPR_TRUNC:
    return print_node(printer, print_bare_residue(printer, first, e->width));
  case EXPR_ZEXT:
  case EXPR_SEXT:
    if (print_is_bare(printer, e))
      return NULL;
    return llvm_extension(printer, e->kind == EXPR_SEXT ? "sext" : "zext", first->width, first);
  case EXPR_MOD:
    if (!expr_is_const(e->args[1]) || !int_is_pow2(e->args[1]->value))
      return llvm_operation(printer, e, " mod ", " mod ");
    return llvm_extension(printer, "zext", int_trailing_zeros(e->args[1]->value), first);
  case EXPR_SUM:
    return llvm_sum(printer, e);
  case EXPR_PRODUCT:
    return bracketed(printer, INT_ONE, 1, " * ", e->args, e->count);
  case EXPR_FLOORDIV:
    return llvm_operation(printer, e, " /u ", " floordiv ");
  case EXPR_MIN:
    return llvm_operation(printer, e, " umin ", " smin ");
  case EXPR_MAX:
    return llvm_operation(printer, e, " umax ", " smax ");
  default:
    return NULL;
  }
}
