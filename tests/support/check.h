// An assertion for inner loops: unlike Criterion's own, it costs nothing while it holds.
#pragma once

#include "support/support.h"

#define check(condition)                                                                           \
  do {                                                                                             \
    if (!(condition))                                                                              \
      cr_assert_fail("%s", #condition);                                                            \
  } while (0)
