// A build with -DSCEV_CHECKED asserts the invariants of the data structures, and keeps nothing in
// the caches of facts from one set of assumptions to another. It is for the tests.
#pragma once

#include <assert.h>

#ifdef SCEV_CHECKED
enum { IS_CHECKED_BUILD = 1 };
#else
enum { IS_CHECKED_BUILD = 0 };
#endif

#define INVARIANT(condition) assert(!IS_CHECKED_BUILD || (condition))
