// Every query and rewriter against the interpreter.
#include "api/probes.h"

#include "scev/random_loops.h"
#include "support/loop_notation.h"

static void expect_checked(const uint64_t checked[PROBE_KINDS], ProbeKind first, ProbeKind last) {
  for (ProbeKind kind = first; kind <= last; kind++)
    cr_expect_gt(checked[kind], 20, "probe %d was checked %d times", kind, (int)checked[kind]);
}

Test(api_probes, random_loops_do_what_is_answered) {
  TEST_ARENA(arena);
  uint64_t checked[PROBE_KINDS] = {0};
  for (uint64_t seed = 0; seed < test_rounds(80); seed++)
    probe_function(arena, random_loops(arena, seed), seed % 2, checked);
  expect_checked(checked, PROBE_VALUE, PROBE_COUNT);
}

Test(api_probes, loops_over_memory_do_what_is_answered) {
  static const char *const programs[] = {
      "for (i = 0; i <s *p; i +nsw= 1);",
      "rotated for (i = 0; i <s *p; i +nsw= 1) *(p + 1) = i;",
      "for (i = 0; i <s *p; i +nsw= 1) *q = n & 7;",
      "for (i = 0; i <s *p; i +nsw= 1) tick();",
      "for (i = 0; i <s *p`noalias`; i +nsw= 1) *(q +inbounds sext64(i)) = i;",
      "for (i = 0; i <s *(p + zext64(*q)); i +nsw= 1) *(q + 1) = 2;",
      "finite for (i = 0; i <s (n & 15); i +nsw= *p) *q = 3;",
      "m = *p; *q = n & 7; for (i = m; i <s *p; i +nsw= 1);",
      "if (n <s 3) *p = 9; for (i = 0; i <s *p; i +nsw= 1);",
      "if (n <s 3) *q = 9; for (i = 0; i <s *p; i +nsw= 1);",
      "for (i = 0; i <s *p; i +nsw= 1) *p = *p -nsw 1;",
      "for (i = 0; i <s *p; i +nsw= 1); *p = 1; for (j = 0; j <s i; j +nsw= 1); *q = j;",
      "for (i = 0; i <s *p; i +nsw= 1) for (j = 0; j <s *q; j +nsw= 1);",
      "for (i = 0; i <s *p; i +nsw= 1) { *q = i; for (j = 0; j <s *p; j +nsw= 1); }",
      "*p = 0; while (*p <s 10) *p = *p +nsw 4; for (i = 0; i <s *p; i +nsw= 1);",
      ("for (i = 0; i <s 4; i +nsw= 1) for (j = 0; j <s *p; j +nsw= 1) "
       "*(q + 8 + sext64(i) * 9 + sext64(j)) = j;"),
      "for (i = 0; i <u (m & 15); i += 1) *(q + zext64(n + i * 3)) = i;",
      "for (i = 0; i <u (m & 15); i += 1) *(q + sext64(n - i * s)) = i;",
  };
  TEST_ARENA(arena);
  uint64_t checked[PROBE_KINDS] = {0};
  for (size_t i = 0; i < 2 * countof(programs); i++)
    probe_function(arena, llvm_of_notation(arena, programs[i / 2], 8), i % 2, checked);
  expect_checked(checked, PROBE_AS_RECURRENCE, PROBE_LOAD);
}
