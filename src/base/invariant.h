// A build with -DSCEV_CHECKED asserts the invariants of the data structures, and keeps nothing in
// the caches of facts from one set of assumptions to another. It is for the tests.
#pragma once

#include <assert.h>

#ifdef SCEV_CHECKED
enum { IS_CHECKED_BUILD = 1 };
#define INVARIANT(condition) assert(condition)
#else
enum { IS_CHECKED_BUILD = 0 };
#define INVARIANT(condition) ((void)sizeof(!(condition)))
#endif
