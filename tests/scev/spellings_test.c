// The less common ways to write each kind of loop, and the near misses that must not be taken for
// it.
#include "scev/owed.h"

#define EITHER "[_ rotated] "

Test(spellings, ratios_that_are_not_constant) {
  expect_owed(5, 1024,
              {"if (r >s 1) for (i = 1; i <s n; i *nsw= r);", .is = EXACT,
               .trips = "n >= 2 ? log(n - 1, r) + 1 : 0"},
              {"if (r >u 1) " EITHER "for (; v != 0; v /u= r);", .is = EXACT},
              {"if (r >s 1) " EITHER "for (; v [!= >s] 0; v /s= r);", .is = EXACT},
              {"if (s != 0) " EITHER "for (; v != 0; v >>u= s);", .is = EXACT},
              {EITHER "for (; v != 0; v [/u /s]= r);", .is = CONDITIONAL});
  expect_owed(4, 4096, {EITHER "for (i = a; i [<s <=u] n; i *" FLAGS "= r);", .is = CONDITIONAL},
              {EITHER "for (i = a; i [>s >=s] n; i /s= r);", .is = CONDITIONAL});
}

Test(spellings, quotients) {
  expect_owed(
      6, 1024,
      {"for (; v != 0; v /s= 10);", .is = EXACT, .trips = "v == 0 ? 0 : log(abs(v), 10) + 1"},
      {EITHER "for (; v [>s >=s <s] [-3 -1 2 5]; v /s= 3);", .is = COMPLETE},
      {EITHER "for (; v != 0; v >>s= 1);", .is = COMPLETE},
      {EITHER "for (; v >u 1; v -= v /u 2);", .is = EXACT},
      {"for (; v >s 0; v = (v -nsw 1) /s [3 4]);", .is = EXACT},
      {"for (i = 2; i <=u n /u i; i += 1);", .is = EXACT},
      {"for (; v >u 1; v = umax(v /u 2, 1));", .is = EXACT},
      {"if (v != 0) for (; v %u 3 == 0; v /u= 3);", .is = BOUNDED, .most_trips = 3},
      {"if (v >s 0) if (r >s 1) for (; v %s r == 0; v /s= r);", .is = BOUNDED});
}

Test(spellings, sums_of_powers) {
  expect_owed(7, 1024, {"s = 0; for (w = 1; s <s n; w *nsw= [2 3]) s +nsw= w;", .is = EXACT},
              {"s = a; for (w = 1; s <s n; w *nsw= 2) s +nsw= w +nsw 1;", .is = BOUNDED});
}

Test(spellings, parabolas) {
  expect_owed(6, 4096,
              {"for (i = 3; i *nsw i <=s n; i +nsw= 2);", .is = EXACT,
               .trips = "max(0, ceil(isqrt(n) / 2) - 1)"},
              {"for (i = a; i *nsw i [<s <=s >s >=s] n; i [+ -]nsw= [1 2 3]);", .is = COMPLETE},
              {"for (i = a; i *nsw (i +nsw 1) [<s >s] n; i [+ -]nsw= 1);", .is = COMPLETE});
}

#define INSIDE "if (a <u n) if (b <u n) "

Test(spellings, rings) {
  expect_owed(
      4, 4096,
      {INSIDE "for (i = a; i != b; i = (i + 1) %u n);", .is = EXACT, .trips = "(b - a) mod n",
       .kind = "ring"},
      {INSIDE EITHER "for (i = a; i != b; i = i + 1 [== >=u] n ? 0 : i + 1);", .is = EXACT},
      {INSIDE "for (i = a; i != b; i = i == 0 ? n - 1 : i - 1);", .is = EXACT},
      {"if (c >=u 4) return; m = (1 << c) - 1; for (i = a & m; i != (b & m); i = i + 1 & m);",
       .is = EXACT},
      {"for (i = a %u 6; i != b %u 6; i = (i + 1) %u 6);", .is = EXACT},
      {"for (i = a; i != b; i = (i + 1) %u n);", .is = CONDITIONAL},
      {"for (i = a & 3; i != b; i = i [== >=u] 5 ? 0 : i + 1);", .is = COMPLETE},
      {"for (i = a; i != b; i = i + 1 == n ? 0 : i + 1);", .is = UNCOUNTED},
      {INSIDE "for (i = a; i != b; i = i + 2 >=u n ? 0 : i + 2);", .is = UNCOUNTED});
}

Test(spellings, scans_for_a_bit) {
  expect_owed(
      6, 64,
      {"for (bit = 1; (m & bit) == 0; bit <<= 1);", .is = COMPLETE,
       .trips = "cttz(m) if m != 0, else endless"},
      {EITHER "for (bit = 1; (m & bit) != 0; bit <<= 1);", .is = EXACT},
      {"for (bit = [32 8]; (m & bit) [== !=] 0; bit >>u= 1);", .is = COMPLETE},
      {"for (i = 5; i >=s 0; i -nsw= 1) if ((m >>u i & 1) [== !=] 0) break;", .is = EXACT},
      {"for (i = [0 2]; i <s 6; i +nsw= 1) if ((m & 1 << i) [== !=] 0) break;", .is = EXACT},
      {EITHER "for (; m [>s <s] 0; m <<= 1);", .is = EXACT},
      {EITHER "for (; m >=s 0; m <<= 1);", .is = COMPLETE},
      {"for (; (m & 32) [== !=] 0; m <<= 1);", .is = COMPLETE});
}

Test(spellings, bits_that_settle) {
  expect_owed(5, 1024, {"for (; m != 0; m = m ^ 1 << cttz(m));", .is = EXACT},
              {"for (; m != -1; m |= m + 1);", .is = EXACT, .trips = "5 - popcount(m)"},
              {"if (i >s 0) " EITHER "for (; i <=s n; i +nsw= i & 0 - i);", .is = BOUNDED,
               .most_backedges = 5},
              {"if (i >s 0) for (; i <=s n; i +nsw= i & 0 - i);", .is = BOUNDED, .most_trips = 6},
              {"finite for (; i <=u n; i += i & 0 - i);", .is = BOUNDED, .most_backedges = 5},
              {"if (i >=s 0) for (; i <s n; i |= i + 1);", .is = BOUNDED, .most_trips = 6},
              {"for (; i >=s 0; i = (i & i + 1) - 1);", .is = BOUNDED, .most_trips = 6},
              {"while (b != 0) { c = a & b; a ^= b; b = c << 1; }", .is = BOUNDED, .most_trips = 6},
              {"for (; i [<=u <=s] n; i +" FLAGS "= i & 0 - i);", .is = UNCOUNTED});
}

Test(spellings, flags_that_stay_set) {
  expect_owed(
      4, 256, {"for (go = 1; go != 0;) if (a <s b) a +nsw= 1; else go = 0;", .is = EXACT},
      {"if (a <=u b) for (done = 0; done == 0;) if (a == b) done = 1; else a += 1;", .is = EXACT});
}

Test(spellings, steps_of_either_sign) {
  expect_owed(4, 4096, {"s = a <s b ? 1 : -1; for (i = a; i != b; i +nsw= s);", .is = EXACT},
              {"if (s != 0) for (i = a; s >s 0 ? i <s b : i >s b; i +nsw= s);", .is = EXACT},
              {"for (i = a; i != b; i +nsw= s);", .is = COMPLETE});
}

#define EITHER_WAY "if (next() <s 0) "

Test(spellings, bounds) {
  expect_owed(
      7, 512,
      {"for (lo = 0; hi - lo >u 1;) { mid = lo + (hi - lo) /u 2; " EITHER_WAY
       "lo = mid; else hi = mid; }",
       .is = BOUNDED, .most_trips = 7},
      {"for (lo = 0; lo != hi;) { mid = lo + (hi - lo) /u 2; " EITHER_WAY
       "lo = mid + 1; else hi = mid; }",
       .is = BOUNDED, .most_trips = 7},
      {"j = 0; for (i = 0; i <s 10;) { if (j >=s 20) break; " EITHER_WAY
       "i +nsw= 1; else j +nsw= 1; }",
       .is = BOUNDED, .most_trips = 30},
      {"for (i = 0; 0 == 0; i = m) { m = i; l = 2 *nsw i +nsw 1; if (l <s n) " EITHER_WAY "m = l; "
       "if (l +nsw 1 <s n) " EITHER_WAY "m = l +nsw 1; if (m == i) break; }",
       .is = BOUNDED, .most_backedges = 7},
      {"while (v >u 1) v = v /u 3 * 2;", .is = BOUNDED, .most_trips = 21},
      {"while (a != 0) { if (b == 0) break; if (a >u b) a %u= b; else b %u= a; }", .is = BOUNDED,
       .most_trips = 13},
      {"while (b != 0) { r = a - a /u b * b; a = b; b = r; }", .is = BOUNDED, .most_trips = 12},
      {"y = 1; for (x = 0; x <s n;) { z = x +nsw y; x = y; y = z; }", .is = BOUNDED,
       .most_trips = 12},
      {"for (x = 2; x <s n; x +nsw= x /s 2);", .is = BOUNDED, .most_trips = 11},
      {"y = 1; for (x = 0; x <s n;) { z = x + y; x = y; y = z; }", .is = UNCOUNTED});
}

Test(spellings, as_an_optimizer_leaves_them) {
  expect_owed(6, 1024, {"do { last = v; v /s= 5; } while (last + 4 >=u 9);", .is = EXACT},
              {"do { last = v; v >>u= 1; } while ((last & 2) [== !=] 0);", .is = COMPLETE},
              {"do { last = v; v >>u= 2; } while ((last & 15) <u 4);", .is = COMPLETE},
              {"rotated for (bit = 32; (m & bit) == 0; bit >>u= 1);", .is = COMPLETE},
              {"rotated while (lo <u hi) { mid = lo + (hi - lo >>u 1); " EITHER_WAY
               "lo = mid + 1; else hi = mid; }",
               .is = BOUNDED, .most_trips = 6});
}

Test(spellings, formulas_as_a_person_writes_them) {
  expect_owed(
      6, 4096, {"if (b != 0) for (; a >=u b; a -= b);", .is = EXACT, .trips = "floor(a / b)"},
      {"for (i = n; i >u 0; i -= 4);", .is = COMPLETE,
       .trips = "floor(n / 4) if n % 4 == 0, else endless"},
      {"if (n %u 3 == 0) for (i = 0; i != n; i += 3);", .is = EXACT, .trips = "floor(n / 3)"},
      {"if (s >s 0 & n >=s 0) if (n %s s == 0) for (i = 0; i != n; i +nsw= s);", .is = EXACT,
       .trips = "floor(n / s)"},
      {"do n -= umin(n, 7); while (n != 0);", .is = EXACT, .trips = "max(1, ceil(n / 7))"});
}

Test(spellings, totals_over_doublings) {
  expect_owed(7, 128,
              {"for (w = 1; w <s n; w *nsw= 2) for (i = 0; i <s n; i +nsw= 2 *nsw w);", .is = EXACT,
               .total = ""},
              {"for (w = 2; w <=s n; w *nsw= 2) for (j = w /s 2; j >s 0; j /s= 2);", .is = EXACT,
               .total = ""});
}
