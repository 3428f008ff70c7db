// Counters with a fixed step, over every start, bound, step, comparison and flag.
#include "scev/owed.h"

Test(linear, unit_steps) {
  for (uint32_t width = 3; width <= 8; width++)
    expect_owed(width, 4096,
                {"[_ rotated] for (i = a; i [<s <u !=] b; i +" FLAGS "= 1);", .is = EXACT},
                {"[_ rotated] for (i = a; i [>s >u !=] b; i -" FLAGS "= 1);", .is = EXACT},
                {"[_ rotated] for (i = a; i <=s b; i +nsw= 1);", .is = EXACT},
                {"[_ rotated] for (i = a; i <=u b; i +nuw= 1);", .is = EXACT},
                {"[_ rotated] for (i = a; i >=s b; i -nsw= 1);", .is = EXACT},
                {"[_ rotated] for (i = a; i >=u b; i -nuw= 1);", .is = EXACT},
                {"[_ rotated] for (i = a; i [<=s <=u] b; i += 1);", .is = COMPLETE},
                {"[_ rotated] for (i = a; i [>=s >=u] b; i -= 1);", .is = COMPLETE},
                {"finite [_ rotated] for (i = a; i [<=s <=u] b; i += 1);", .is = EXACT},
                {"finite [_ rotated] for (i = a; i [<=s <=u] b; i += 1) tick();", .is = COMPLETE});
}

Test(linear, constant_steps) {
  expect_owed(3, 64,
              {"[_ finite] [_ rotated] for (i = a; i " COMPARISONS " b; i [+ -]" FLAGS
               "= [-4..3]);",
               .is = CONDITIONAL},
              {"i = a; [_ finite] do i [+ -]" FLAGS "= [-4..3]; while (i " COMPARISONS " b);",
               .is = CONDITIONAL});
}

Test(linear, symbolic_steps) {
  expect_owed(3, 512,
              {"[_ finite] [_ rotated] for (i = a; i " COMPARISONS " b; i [+ -]" FLAGS "= s);",
               .is = CONDITIONAL},
              {"i = a; [_ finite] do i [+ -]" FLAGS "= s; while (i " COMPARISONS " b);",
               .is = CONDITIONAL});
}

Test(linear, constant_operands) {
  expect_owed(
      3, 1,
      {"for (i = [-4..3]; i " COMPARISONS " [-4..3]; i +" FLAGS "= [-4..3]);", .is = COMPLETE});
}

// A sample of the arguments, unless SCEV_TEST_EFFORT is large.
Test(linear, wider_types) {
  for (uint32_t width = 4; width <= 8; width++)
    expect_owed(width, 256,
                {"[_ rotated] for (i = a; i " COMPARISONS " b; i +" FLAGS "= [-8 -3 2 5 s]);",
                 .is = CONDITIONAL});
}
