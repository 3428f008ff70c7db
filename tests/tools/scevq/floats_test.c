// Float counters, under the flags of real compilers.
#include "tools/scevq/runs.h"

#define IN_C(loop, flags)                                                                          \
  "echo 'int fesetround(int); void g(void); void f(void) { " loop " g(); }' >f.c;"                 \
  "scevq f.c -- " flags " | grep -o '\\(at most \\)*[0-9]* trips\\|unknown'"
#define HALVES "for (float x = 1; x > 0; x /= 2)"
#define EPSILON "for (double e = 1; 1 + e > 1; e /= 2)"

Test(scevq_floats, a_count_needs_fixed_arithmetic) {
  skip_without("clang");
  expect_runs({IN_C(HALVES, ""), 0, "150 trips\n"}, {IN_C(HALVES, "-ffast-math"), 0, "unknown\n"},
              {IN_C(HALVES, "-fdenormal-fp-math=preserve-sign"), 0, "unknown\n"},
              {IN_C(EPSILON, "--target=i686-linux-gnu -msse2"), 0, "53 trips\n"},
              {IN_C(EPSILON, "--target=i686-linux-gnu -mno-sse"), 0, "unknown\n"},
              {IN_C("fesetround(2048); " EPSILON, ""), 0, "unknown\n"},
              {IN_C("for (double x = 0; x * 0.1 - 1 <= 0; x++)", "-ffp-contract=fast"), 0,
               "at most 16 trips\n"});
}
