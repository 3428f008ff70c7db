// An expression's DAG as a graph for Graphviz.
#pragma once

#include "expr/text/print.h"

void expr_write_dot(Text *out, Expr e, LeafNamer *name, void *context);
