// The patterns of cf's branches and of both kinds of switch.
#pragma once

#include "ir/edit.h"

// Drops case i of a cf.switch or an scf.index_switch if `drop[i + 1]`; `drop[0]` must be false.
// Returns whether there was any.
bool switch_drop_cases(Builder *b, Op *op, const bool *drop);
