// Takes from a bound the wraps that only make it hard to read.
#pragma once

#include "cost/basis.h"

// An expression that is nowhere less. What is not negative, such as `n + 1` or `strlen(s)` as an
// int, can only fall by wrapping.
Expr without_falling_wraps(ExprPool *pool, Expr e);
// An equal expression, given that pointers that are subtracted lie in one object, and that a short
// step from a pointer does not leave the address space.
Expr without_pointer_wraps(const Basis *basis, Expr e);
// Whether `e` grows with an address, and not just with distances. Such a bound says nothing.
bool has_bare_address(const Basis *basis, Expr e);
// A lift of a pointer, and not of a measure of one.
bool is_pointer_atom(const Basis *basis, Expr atom);
