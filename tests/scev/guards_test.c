// What is known on entry to a loop, what is assumed where that is not enough, and what is proved.
#include "scev/owed.h"

#define TO_N "for (i = 0; i <s n; i +nsw= 1);"

Test(guards, each_source_removes_the_maximum) {
  expect_owed(5, 1024, {TO_N, EXACT, .trips = "max(0, n)"},
              {"if (n [>s >=s] [0 3]) " TO_N, EXACT, .trips = "n"},
              {"if (n <s 0) return; if (m == 2) tick(); " TO_N, EXACT, .trips = "n"},
              {"if (m >s 0) if (n >s m) " TO_N, EXACT, .trips = "n"},
              {"if (n >s m) if (m >s 0) " TO_N, EXACT, .trips = "n"},
              {"if (n <u 9) " TO_N, EXACT, .trips = "n", .most_trips = 8},
              {"if ((n >s 0) [& &&] (m != 3)) " TO_N, EXACT, .trips = "n"},
              {"if ((n <s 0) [| ||] (m != 3)) return; " TO_N, EXACT, .trips = "n"},
              {"if (n in 2, 5, 7) " TO_N, EXACT, .trips = "n", .most_trips = 7},
              {"if (n in 6) " TO_N, EXACT, .trips = "6"},
              {"[assume experimental.guard](n >s 0); " TO_N, EXACT, .trips = "n"},
              {"m = n`range(i5 1, 10)`; " TO_N, EXACT, .trips = "n", .most_trips = 9},
              {"rotated " TO_N, EXACT, .trips = "n"},
              {"if (a <s b) for (i = a; i <s b; i += 1);", .is = EXACT, .trips = "b - a"},
              // None of these holds on every way into the loop.
              {"if ((n >s 0) [| ||] (m != 3)) " TO_N, EXACT, .trips = "max(0, n)"},
              {"if (m == 0) assume(n >s 0); " TO_N, EXACT, .trips = "max(0, n)"},
              {"if (n in 2, 5) return; " TO_N, EXACT, .trips = "max(0, n)"});
}

Test(guards, range_metadata) {
  expect_owed(8, 512,
              {"define void @f(ptr %p) {\n"
               "entry:\n  %n = load i8, ptr %p, !range !0\n  br label %loop\n"
               "loop:\n  %i = phi i8 [0, %entry], [%next, %loop]\n"
               "  %next = add i8 %i, 1\n"
               "  %go = icmp slt i8 %next, %n\n"
               "  br i1 %go, label %loop, label %done\n"
               "done:\n  ret void\n}\n!0 = !{i8 1, i8 100}\n",
               .is = EXACT, .trips = "n", .most_trips = 99});
}

Test(guards, a_phi_whose_every_edge_is_guarded) {
#define EITHER(test)                                                                               \
  "if (next() <s 0) { if (a <u 1 | a >u 5) return; n = a; } else { if (" test ") return; n = b; "  \
  "} "
  expect_owed(4, 256,
              {EITHER("b >u 3") "for (i = 0; i <=u n; i += 1);", .is = EXACT, .most_trips = 6},
              {EITHER("b == 0") "do n -= 1; while (n != 0);", .is = EXACT, .most_trips = 15},
              {EITHER("b == 3") "for (i = 0; i <=u n; i += 1);", .is = COMPLETE});
}

Test(guards, divisibility) {
  expect_owed(
      6, 4096,
      {"if (n %u 4 == 0) for (i = 0; i != n; i += 4);", .is = EXACT, .trips = "floor(n / 4)"},
      {"if ((n & 3) == 0) for (i = 0; i != n; i += 4);", .is = EXACT, .trips = "floor(n / 4)"},
      {"if (n %u 4 == 0) for (i = 0; i <u n; i += 4);", .is = EXACT, .trips = "floor(n / 4)"},
      {"if (n %u 4 == 0) if (n >u 0) if (n <u 19) for (i = 0; i <u n; i += 1);", .is = EXACT,
       .most_trips = 16},
      {"if (a %u 4 == 0 && b %u 8 == 0) for (i = 0; i != [umin umax](a, b); i += 4);",
       .is = EXACT});
}

Test(guards, trip_multiple) {
  expect_owed(
      6, 4096, {"rotated for (i = 0; i <u 12; i += 1);", .is = EXACT, .trip_multiple = 12},
      {"rotated for (i = 0; i <u n; i += 1);", .is = EXACT, .trip_multiple = 1},
      {"rotated for (i = 0; i <u n [* *nuw] 4; i += 1);", .is = EXACT, .trip_multiple = 4},
      {"if (n %u 6 == 0) rotated for (i = 0; i <u n; i += 1);", .is = EXACT, .trip_multiple = 6},
      {"assume((n & 7) == 0); rotated for (i = 0; i <s n; i +nsw= 2);", .is = EXACT,
       .trip_multiple = 4},
      {"if (a %u 4 == 0 && b %u 8 == 0) rotated for (i = 0; i <u [umin umax](a, b); i += 1);",
       .is = EXACT, .trip_multiple = 4});
}

Test(guards, predicates_are_weakest_and_readable) {
  expect_owed(
      8, 1024,
      {"for (i = 0; i <=u n; i += 1);", .is = COMPLETE, .trips = "n + 1 if n != 255, else endless"},
      {"for (i = a; i <=s b; i += 1);", .is = COMPLETE,
       .trips = "max(0, b - a + 1) if b != 127, else endless"},
      {"for (i = 0; i != n; i += 2);", .is = COMPLETE,
       .trips = "floor(n / 2) if n % 2 == 0, else endless"},
      {"for (i = 0; i <s n; i +nsw= s);", .is = COMPLETE,
       .trips = "n > 0 ? ceil(n / s) : 0 if n <= 0 || s > 0, else endless"},
      {"for (i = 0; i <u n; i += 4);", .is = COMPLETE,
       .trips = "ceil(n / 4) if n <= 252, else endless"},
      {"for (i = trunc4(0); zext8(i) <u n; i += 1);", .is = COMPLETE,
       .trips = "n if n < 16, else endless"},
      {"for (i = trunc4(0); sext8(i) <s n; i += 1);", .is = COMPLETE,
       .trips = "max(0, n) if n < 8, else endless"},
      {"for (i = 0; i <s n; i = sext8(trunc4(i)) + 1);", .is = COMPLETE,
       .trips = "max(0, n) if n <= 8, else endless"},
      {"for (i = 0; i <u n; i = zext8(trunc4(i)) + 1);", .is = COMPLETE});
}

Test(guards, wrapping_is_ruled_out) {
  expect_owed(
      6, 4096,
      // By guards,
      {"if (n [!= <u] -1) for (i = 0; i <=u n; i += 1);", .is = EXACT, .trips = "n + 1"},
      {"if (n <u m) for (i = 0; i <=u n; i += 1);", .is = EXACT, .trips = "n + 1"},
      {"if (n <=u 60) for (i = 0; i <u n; i += 4);", .is = EXACT, .trips = "ceil(n / 4)"},
      {"if (n <=u 61) for (i = 0; i <u n; i += 4);", .is = COMPLETE},
      {"if (n <u 16) for (i = trunc4(0); zext6(i) <u n; i += 1);", .is = EXACT, .trips = "n"},
      // by counts,
      {"for (i = 0, j = 0; i <u (n & 7); i += 1) j += 5; for (k = 0; k <=u j; k += 1);",
       .is = EXACT, .most_trips = 36},
      {"for (i = 0, j = 0; i <u 9 && j <u n; i += 1) j += 6;", .is = EXACT},
      // and by a flag, but only where its poison would be undefined.
      {"for (i = 0; i <=s n; i += 1) unused = i +nsw 1;", .is = COMPLETE,
       .trips = "max(0, n + 1) if n != 31, else endless"});
}
