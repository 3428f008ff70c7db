// Text that reads back as the very same node.
//
// The printer may restate a formula, as floor((n + 3) / 4) is ceil(n / 4). Equal values can have
// different normal forms, so what is read back is equal, but need not be the same node.
#pragma once

#include "expr/text/print.h"

// As `expr_print`, unless only a text that follows the DAG node by node reads back as `e`. Neither
// does if two leaves share a name, or if a name is not one to the parser.
void expr_print_exact(Text *out, ExprPool *pool, Expr e, const PrintStyle *style);
