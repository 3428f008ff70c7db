// What the parts of the printer share.
#pragma once

#include "expr/text/layout.h"
#include "expr/text/print.h"

typedef struct {
  ExprPool *pool;
  Arena *arena;
  const PrintStyle *style;
  Map pieces;        // by node
  Map iterations;    // by number
  Map signed_leaves; // the symbols that are lifted as signed somewhere, by number
  StrMap names;
  uint32_t trials; // how many sums around this one are trying other ways to write themselves
} Printer;

Piece *print_node(Printer *printer, Expr e);
Piece *print_number(Printer *printer, Int value);
// Whether the name of a machine symbol stands for this lift of it.
bool print_is_bare(Printer *printer, Expr lift);
// What is congruent to `x` modulo 2^width, with its wide enough symbols lifted as their names are.
Expr print_bare_residue(Printer *printer, Expr x, uint32_t width);
// factor*factor, with repeats as powers.
Piece *print_product(Printer *printer, Int coefficient, const Expr *factors, uint32_t count);

// A sum, a product, a binomial or a quotient.
Piece *print_sum(Printer *printer, Expr e);
// coefficient * (x % d) + rest, where `%` is C's remainder.
typedef struct {
  Piece *remainder; // NULL if the sum holds none
  Int coefficient;
  Expr rest;
} CRemainder;

CRemainder print_c_remainder(Printer *printer, Expr sum);
// NULL for a node that LLVM has no notation for.
Piece *print_as_llvm(Printer *printer, Expr e);
