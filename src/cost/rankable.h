// Cheap tests of whether a transition system is worth building. Most loops that the analysis cannot
// count wait for a load or a call, and no ranking argument helps there.
#pragma once

#include "cost/basis.h"

// Whether some exit tests a variable that takes steps, against nothing that is arbitrary.
bool may_be_ranked(Basis *basis, const Loop *loop);
// Whether `e` has the result of a load or a call that changes in the scope.
bool has_arbitrary_leaf(const Basis *basis, Expr e, const Loop *scope);
