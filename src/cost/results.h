// Bounds of what a function returns, for callers whose work depends on that.
#pragma once

#include "cost/summary.h"

// For a frame whose cost has a bound. Sets those members of its summary, where they may be of use.
void bound_result(Frame *frame);
