// Pointers in formulas, as C reads them. The analysis counts in bytes, and C in elements.
#pragma once

#include "expr/expr.h"

typedef struct {
  ExprPool *pool;
  void *context;
  // False unless the symbol is a pointer with a name in the source. See `SourceName.stride`.
  bool (*stride_of)(void *context, Expr symbol, uint64_t *stride);
} PointerUnits;

// `e` with each difference of two pointers of one type counted in elements. A pointer that is used
// in any other way gives way to the symbol of its address, which counts bytes.
Expr pointers_in_elements(const PointerUnits *units, Expr e);
// The other way, for a condition that a user gives. It then also says that the pointers that it
// subtracts are a whole number of elements apart.
Expr pointers_in_bytes(const PointerUnits *units, Expr condition);

Expr address_of_pointer(ExprPool *pool, Expr symbol);
// The pointer whose address a symbol stands for; NULL if it is no such symbol.
Expr pointer_of_address(ExprPool *pool, Expr symbol);
