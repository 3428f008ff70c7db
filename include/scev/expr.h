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
// `expr` with `value` in place of each symbol or iteration called `name`. It is an error if no
// expression of the context, and no parameter or loop of an analyzed function, has had that name.
SCEV_API const scev_expr *scev_expr_substitute(scev_context *context, const scev_expr *expr,
                                               const char *name, const scev_expr *value);
// The same for just one symbol or iteration. A symbol with a width takes the low bits of `value`.
SCEV_API const scev_expr *scev_expr_replace(scev_context *context, const scev_expr *expr,
                                            const scev_expr *symbol, const scev_expr *value);
// Whether `expr` is a constant that fits in `*value`. A condition is 1 or 0. Sets no error.
SCEV_API bool scev_expr_to_int64(const scev_expr *expr, int64_t *value);

// The formula as a person writes it, which `scev_expr_parse` reads back as the same expression if
// each name is one that a formula can have. With the symbols of a function, see
// `scev_function_text`.
SCEV_API const char *scev_expr_text(scev_context *context, const scev_expr *expr);
// Its DAG for Graphviz, and an SMT-LIB script that defines it as `result`.
SCEV_API const char *scev_expr_dot(scev_context *context, const scev_expr *expr);
SCEV_API const char *scev_expr_smt(scev_context *context, const scev_expr *expr);

// Reads a formula, an `affine_map<...>` or an `affine_set<...>`, simplifies it, and writes it back
// in the same notation.
SCEV_API const char *scev_calculate(scev_context *context, const char *text);

// ---- Taking expressions apart ----

// Later versions may add kinds. Each says what its operands are.
typedef enum {
  SCEV_EXPR_NONE,      // of NULL
  SCEV_EXPR_CONSTANT,  // an integer, or a condition that is 1 or 0
  SCEV_EXPR_SYMBOL,    // an integer without a width
  SCEV_EXPR_SIGNED,    // a symbol for a value of a function, whose bits are read as signed,
  SCEV_EXPR_UNSIGNED,  // or as unsigned
  SCEV_EXPR_ITERATION, // how often a loop has gone back to its header
  SCEV_EXPR_SUM,       // of two or more, of which only the first may be a constant
  SCEV_EXPR_PRODUCT,   // likewise
  SCEV_EXPR_FLOORDIV,  // x, y
  SCEV_EXPR_TRUNCDIV,  // x, y
  SCEV_EXPR_MOD,       // x, y
  SCEV_EXPR_WRAP,      // x, w: the signed number that the low w bits of x spell
  SCEV_EXPR_MIN,       // of two or more
  SCEV_EXPR_MAX,
  SCEV_EXPR_SELECT,   // a condition and two integers
  SCEV_EXPR_BINOMIAL, // x, and a constant
  SCEV_EXPR_POW,      // base, exponent
  SCEV_EXPR_LOG,      // x, base
  SCEV_EXPR_GCD,      // of two or more
  SCEV_EXPR_ISQRT,    // x
  SCEV_EXPR_POPCOUNT, // x
  SCEV_EXPR_CTTZ,     // x
  SCEV_EXPR_BITAND,   // of two or more
  SCEV_EXPR_BITOR,
  SCEV_EXPR_BITXOR,
  SCEV_EXPR_NONNEGATIVE, // the conditions x >= 0,
  SCEV_EXPR_ZERO,        // x == 0,
  SCEV_EXPR_NONZERO,     // x != 0,
  SCEV_EXPR_ALL,         // and the conjunction
  SCEV_EXPR_ANY,         // and disjunction of two or more conditions
} scev_kind;

SCEV_API scev_kind scev_expr_kind(const scev_expr *expr);
SCEV_API bool scev_expr_is_condition(const scev_expr *expr);
// Each operand in turn; NULL after the last.
SCEV_API const scev_expr *scev_expr_operand(scev_context *context, const scev_expr *expr,
                                            size_t index);
// Of a symbol or an iteration; NULL for any other kind. Different symbols may share a name.
SCEV_API const char *scev_expr_name(scev_context *context, const scev_expr *expr);
// The bits of a SCEV_EXPR_SIGNED or SCEV_EXPR_UNSIGNED; 0 for any other kind.
SCEV_API unsigned scev_expr_width(const scev_expr *expr);

// Constants of any size, in two's complement with the least significant word first. The second
// fills `count` words, and returns how many the constant needs; 0 if `expr` is no constant.
SCEV_API const scev_expr *scev_expr_from_words(scev_context *context, const uint64_t *words,
                                               size_t count);
SCEV_API size_t scev_expr_to_words(scev_context *context, const scev_expr *expr, uint64_t *words,
                                   size_t count);

#ifdef __cplusplus
}
#endif

#endif
