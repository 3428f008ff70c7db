// Affine expressions as MLIR spells them: trees of binary operations with 64-bit constants.
//
// The normal form says what an expression means, and a form says how it is computed. One meaning
// has many forms, and it is forms that have a cost.
#pragma once

#include "expr/expr.h"

typedef enum {
  FORM_CONSTANT, // `number`
  FORM_INPUT,    // the input with the index `number`
  FORM_NEG,      // of `left`
  FORM_ADD,
  FORM_SUB,
  FORM_MUL,
  FORM_FLOORDIV, // these three are undefined unless `right` is positive
  FORM_CEILDIV,
  FORM_MOD,
  FORM_NONNEGATIVE, // the constraints `left` >= 0
  FORM_ZERO,        // and `left` == 0, which are no operand of another form
} FormKind;

typedef const struct FormNode *Form;
typedef Vec(Form) FormVec;

struct FormNode {
  FormKind kind;
  uint32_t depth;
  uint32_t first_input; // the lowest index in the tree, or UINT32_MAX
  uint64_t cost;        // of the whole tree, saturating; a division outweighs many additions
  int64_t number;
  Form left, right;
  Expr meaning;
};

// Building a deeper form fails with FAILURE_LIMIT, so a walk over a form may recurse.
enum { MAX_FORM_DEPTH = 1000 };
enum { DIVISION_COST = 32 };

Form form_constant(ExprPool *pool, int64_t value);
Form form_input(ExprPool *pool, uint32_t index);
// `right` is NULL for the kinds with one operand.
Form form_new(ExprPool *pool, FormKind kind, Form left, Form right);

// `form` with each input i replaced by inputs[i].
Form form_substitute(ExprPool *pool, Form form, const Form *inputs);
// Whether one factor of each product, and each divisor, is free of the first `dimensions` inputs.
bool form_is_affine(Form form, uint32_t dimensions);
// The same of one operation, whatever is inside its operands.
bool form_operation_is_affine(FormKind kind, Form left, Form right, uint32_t dimensions);

// A cheap form that means `e`, a number or a constraint. NULL if there is none: `e` is not affine,
// is very large, or has a coefficient that does not fit.
Form form_of(ExprPool *pool, Expr e, uint32_t dimensions);
