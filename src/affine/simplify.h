// The search for the cheapest way to write an expression with floordiv and mod.
#pragma once

#include "facts/facts.h"

// An equal expression, wherever the facts hold, that costs no more. A division outweighs many
// additions, and a part that is used twice counts twice. It includes `facts_simplify`. Division by
// a symbol is simplified only as far as the facts give the symbol's sign.
Expr affine_simplify(Facts *facts, Expr e);
