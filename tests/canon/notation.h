// A short notation for straight-line arith: `addi.nsw(subi(x, y), 3); extsi:wide(x)`.
//
// Each term between semicolons is a result, and equal text is one value. An operation may have a
// predicate and flags after dots. The variables are x, y, z of the main type, p and q of i1, w of
// the type `wide`, which has twice the main width, i of index, f and g of f16, and h of f32. The
// constants k, l and width are those of the setting. A constant, `poison` too, has the type of
// the operand before it, or else the main type; `:type` gives it, or an operation, another.
#pragma once

#include "ir/ir.h"

typedef struct {
  uint32_t width;
  int64_t k, l;
  bool as_vectors;
} Setting;

// The text of a function that returns the terms.
const char *notation_to_mlir(Arena *arena, const char *terms, Setting setting);
// What the function of such a module returns, with the types of casts but not those of constants.
const char *notation_of_module(Ir *ir, const Op *module);
