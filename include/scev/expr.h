// Expressions: building, simplifying, reading and writing them.
//
// An expression is an integer of any size, or a condition. It is immutable and in normal form, so
// two that the normal form makes equal are the same pointer.
#ifndef SCEV_EXPR_H
#define SCEV_EXPR_H

#include <scev/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  SCEV_ADD,
  SCEV_SUB,
  SCEV_MUL,
  SCEV_FLOORDIV, // x / 0 is 0
  SCEV_CEILDIV,
  SCEV_MOD, // x - y * floordiv(x, y)
  SCEV_MIN,
  SCEV_MAX,
  SCEV_EQ, // these four compare integers, and give a condition
  SCEV_NE,
  SCEV_LT,
  SCEV_LE,
  SCEV_AND, // these two join conditions
  SCEV_OR,
} scev_operator;

SCEV_API const scev_expr *scev_expr_int(scev_context *context, int64_t value);
SCEV_API const scev_expr *scev_expr_symbol(scev_context *context, const char *name);
SCEV_API const scev_expr *scev_expr_binary(scev_context *context, scev_operator op,
                                           const scev_expr *left, const scev_expr *right);
// Reads a formula such as "max(0, n - 1) % 4", "n > 0 && n < m" or "{0,+,4}".
SCEV_API const scev_expr *scev_expr_parse(scev_context *context, const char *text);

// An equal expression, as simple as the context's assumptions and bindings allow.
SCEV_API const scev_expr *scev_expr_simplify(scev_context *context, const scev_expr *expr);
// `expr` with `value` in place of the symbol called `name`.
SCEV_API const scev_expr *scev_expr_substitute(scev_context *context, const scev_expr *expr,
                                               const char *name, const scev_expr *value);
// Whether `expr` is a constant that fits in `*value`. A condition is 1 or 0. Sets no error.
SCEV_API bool scev_expr_to_int64(const scev_expr *expr, int64_t *value);

// The formula as a person writes it.
SCEV_API const char *scev_expr_text(scev_context *context, const scev_expr *expr);
// Its DAG for Graphviz, and an SMT-LIB script that defines it as `result`.
SCEV_API const char *scev_expr_dot(scev_context *context, const scev_expr *expr);
SCEV_API const char *scev_expr_smt(scev_context *context, const scev_expr *expr);

// Reads a formula, an `affine_map<...>` or an `affine_set<...>`, simplifies it, and writes it back
// in the same notation.
SCEV_API const char *scev_calculate(scev_context *context, const char *text);

#ifdef __cplusplus
}
#endif

#endif
