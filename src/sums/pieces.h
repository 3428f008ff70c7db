// The search for a closed form, apart from making it short.
#pragma once

#include "facts/facts.h"

// As `sum_over`.
Expr sum_in_pieces(Facts *facts, Expr f, Expr iteration, Expr count);

// The same condition with a quotient by a positive symbol multiplied out, if it has one.
Expr without_quotient(Facts *facts, Expr test);
