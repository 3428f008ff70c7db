// Brings a function as a compiler wrote it into the form that the analysis reads best.
#pragma once

#include "ir/cfg.h"

// Sees through small calls, promotes stack slots, and gives vector lanes that control depends on
// scalar values of their own. Loops keep their headers, and what remains of the input its names.
// A function without a cycle is left as it is.
Cfg *function_prepare(Function *function);
