// Loops with several exits or latches, compound conditions, switches, casts and pointers.
#include "scev/owed.h"

#define BYTE_POINTERS "target datalayout = \"p:8:8\"\n"

Test(exits, several) {
  expect_owed(
      3, 512,
      {"[_ rotated] for (i = a; i [<s <u !=] b; i +" FLAGS "= 1) { [_ tick();] if (i " COMPARISONS
       " c) break; }",
       .is = CONDITIONAL},
      {"[_ rotated] for (i = 0; i <u b; i +[_ nuw]= 1) { if (i [== >=u >u] c) break; tick(); if (i "
       "== d) return; }",
       .is = EXACT},
      {"for (i = a, j = b; i <s c; i +nsw= [1 2 3], j -nsw= [1 2]) if (j <s 0) break;",
       .is = EXACT},
      {"for (i = 0; i <=u a; i += 1) if (i >u b) break;", .is = COMPLETE},
      {"for (i = 0; i != a; i += 2) if (i == b) break;", .is = COMPLETE},
      {"for (i = 0; i <u n; i += 1) if (flag != 0) break;", .is = EXACT},
      {"for (i = 0; i <u n; i += 1) if (flag != 0) if (i == m) break;", .is = EXACT},
      {"for (i = 0; i <u n; i += 1) if (i >u a) if (i >u b) break;", .is = EXACT},
      {"for (i = 0; i <u n; i += 1) if (next() == 1) break;", .is = UNCOUNTED, .most_trips = 8});
}

Test(exits, connectives) {
  expect_owed(
      3, 512,
      {"[_ rotated] for (i = a; (i [<s <u !=] b) [& &&] (i [<s <u != >s] c); i +" FLAGS "= 1);",
       .is = CONDITIONAL},
      {"[_ rotated] for (i = 0; (i <u b) [& && | ||] (i <u c); i += 1);", .is = EXACT},
      {"for (i = a; (i <s b) [& && | ||] (i <s c); i +nsw= [1 2 3]);", .is = EXACT},
      {"for (i = a; !((i >=s b) [| ||] (i == c)); i +nsw= 1);", .is = EXACT},
      {"for (i = 0; (i != a) [| ||] (i != b); i += 1);", .is = COMPLETE},
      {"for (i = 0; (i <u n) [& && | ||] (flag != 0); i += 1);", .is = COMPLETE},
      {"for (i = 0; flag != 0 ? i <u a : i <u b; i += 1);", .is = EXACT},
      {"for (i = 0; i <u (flag != 0 ? a : b); i += 1);", .is = EXACT},
      {"for (i = 0; i <s [smin smax](a, b); i +nsw= 1);", .is = EXACT},
      {"for (i = 0; i <u a && i <u b -nuw a; i += 1);", .is = EXACT},
      {"for (i = 0; (i <u n) [& &&] (next() != 1); i += 1);", .is = BOUNDED, .most_trips = 8},
      {"for (i = 0; (i <u n) [| ||] (next() != 1); i += 1);", .is = UNCOUNTED});
}

// As `&&` and `||` are compiled without optimization.
Test(exits, conditions_that_branches_choose) {
  expect_owed(
      3, 512,
      {"for (i = a; true; i +nsw= 1) { go = [false true]; if (i [<s >=s] b) go = i <s c; if (!go) "
       "break; }",
       .is = CONDITIONAL},
      {"for (i = 0; true; i += 1) { go = false; if (i <u a) go = i <u b; if (!go) break; }",
       .is = EXACT},
      {"for (i = 0; true; i += 1) { go = true; if (i >=u a) go = i <u b; if (!go) break; }",
       .is = EXACT},
      {"go = false; if (a != 0) go = n >s 0; if (go) for (i = 0; i <s n; i +nsw= 1);", .is = EXACT,
       .trips = "n"},
      {"for (i = 0; i <u n; i += 1) if (a != 0) { if (next() == 0) tick(); if (i == b) break; }",
       .is = EXACT},
      {"for (i = 0; i <u n; i += 1) if (a != 0) { if (i <u 2) continue; if (i == b) break; }",
       .is = UNCOUNTED},
      {"for (i = 0; i <u n; i += 1) if (next(i) <s 0) if (i == b) break;", .is = UNCOUNTED,
       .most_trips = 8},
      {"for (i = 0; i <u *p; i += 1) if (*(p + sext64(i) + sext64(1)) == 0) break;",
       .is = BOUNDED});
}

Test(exits, bounds_that_are_computed) {
  expect_owed(
      4, 256, {"for (i = 0; i [<s <u] a [+ - * <<]" FLAGS " b; i += 1);", .is = EXACT},
      {"for (i = 0; i [<s <u] (a [/s /u %s %u >>s >>u & | ^] [b 1 3 -4]); i += 1);", .is = EXACT},
      {"for (i = 0; i [<s <u] [umin umax smin smax usub.sat uadd.sat](a, b); i += 1);",
       .is = EXACT},
      {"for (i = 0; i [<s <u] [abs ctlz cttz](a, [true false]); i += 1);", .is = EXACT},
      {"for (i = 0; i [<s <u] ctpop(a); i += 1);", .is = EXACT, .most_trips = 4});
}

Test(exits, switches) {
  expect_owed(4, 256, {"for (i = a; true; i += [1 3 -1]) if (i in [0 5 -8]) break;", .is = EXACT},
              {"for (i = a; true; i += [1 2 6]) if (i in 3, 4, -2) break;", .is = COMPLETE},
              {"[_ rotated] for (i = a; i in 1, 2, 3; i += 1);", .is = EXACT},
              {"for (i = a; i <u n; i += 1) if (i in 2, 9) break;", .is = EXACT},
              {"for (i = 0; i <u n; i += 1) if (a in 1, 4) break;", .is = EXACT});
}

Test(exits, latches_and_calls) {
  expect_owed(
      4, 256,
      {"i = a; while (i <s b) { i +nsw= 1; if (next() == 0) continue; tick(); }", .is = EXACT},
      {"i = 0; while (true) { i += 1; if (i <u a) continue; if (i >=u b) break; }", .is = EXACT},
      {"[_ rotated] for (i = 0; i <s n; i +nsw= [1 3]) exit_if(i == m);", .is = EXACT},
      {"[_ finite] for (i = 0; i [!= <=s] n; i +[_ nsw]= [1 2]) exit_if(i == m);",
       .is = CONDITIONAL},
      {"for (i = a; true; i += 1) [tick() exit_if(i==b)];", .is = ENDLESS},
      {"for (i = 0; i != 7; i += 2);", .is = ENDLESS},
      {"if (a <u 3) if (a >u 5) for (i = 0; i <u a; i += 1);", .is = NOT_REACHED});
}

Test(exits, casts) {
  expect_owed(
      4, 512,
      {"[_ rotated] for (i = trunc3(a); [zext4 sext4](i) " COMPARISONS " b; i +" FLAGS "= [1 -1]);",
       .is = CONDITIONAL},
      {"[_ rotated] for (i = a; trunc3(i) " COMPARISONS " trunc3(b); i +" FLAGS "= [1 3]);",
       .is = CONDITIONAL},
      {"for (i = [zext8 sext8](a); i [<s <=s <u] [zext8 sext8](b); i += 1);", .is = COMPLETE},
      {"for (i = a; zext8(i) <s zext8(b); i = trunc4(zext8(i) +nsw 1));", .is = EXACT},
      {"for (i = a; sext8(i) <s sext8(b); i = trunc4(sext8(i) +nsw 1));", .is = EXACT},
      {"for (i = zext64(a); i <u zext64(b); i += [1 3]);", .is = EXACT},
      {"for (i = sext128(a); i >s -1; i -= 1);", .is = EXACT});
}

Test(exits, pointers) {
  expect_owed(
      8, 1024,
      {BYTE_POINTERS "[_ rotated] for (; p [<u !=] q; p +[_ inbounds nuw]= 1);", .is = EXACT},
      {BYTE_POINTERS "[_ rotated] for (; p [<u <=u !=] q; p +inbounds= [3 4]);", .is = EXACT},
      {BYTE_POINTERS "[_ rotated] for (; p [>u !=] q; p +inbounds= [-1 -4]);", .is = EXACT},
      {BYTE_POINTERS "for (; p != q; p += 4);", .is = COMPLETE},
      {BYTE_POINTERS "for (; p [<u <=u] q; p += 4);", .is = CONDITIONAL},
      {BYTE_POINTERS "for (end = p +inbounds n *nsw 4; p != end; p +inbounds= 4);", .is = EXACT},
      {BYTE_POINTERS "for (; (ptrtoint8(p) & 7) != 0; p += 1);", .is = EXACT, .most_trips = 7});
}
