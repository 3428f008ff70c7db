// A `require` whose message is its own condition.
#pragma once

#include "support/support.h"

#define check(condition) require(condition, "%s", #condition)
