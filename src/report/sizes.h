// The size of a container that keeps two pointers, such as `v.size()` for `v.end() - v.begin()`.
// It is a symbol of the report's own, numbered after the pointer to the end.
#pragma once

#include "expr/expr.h"

// `v.end()` for `v.size()`, if the methods are "size()" and "end()". Empty for any other name.
Str with_other_method(Arena *arena, Str name, const char *method, const char *other);

// `e` with `end` replaced by `begin + stride * size`, and simplified for any size that a container
// can have; or `e` itself, if that is no shorter.
Expr with_size(ExprPool *pool, Expr e, Expr begin, Expr end, uint64_t stride);
// The pointer to the end, if the symbol is a size; else NULL.
Expr end_of_size(ExprPool *pool, Expr symbol);
