// Each kind of recurrence, on every argument at a small width.
#include "scev/owed.h"

Test(kinds, geometric) {
  expect_owed(5, 1024,
              {"[_ rotated] for (i = 1; i [<s <=s] n; i [* <<]nsw= [2 3]);", .is = EXACT,
               .kind = "geometric"},
              {"[_ rotated] for (i = 1; i [<u <=u] n; i [* <<]nuw= [2 3]);", .is = EXACT},
              {"for (i = a; i <u n; i *[_ nuw]= [2 3]);", .is = CONDITIONAL},
              {"for (i = a; i <s n; i *[_ nsw]= [2 3]);", .is = CONDITIONAL},
              {"for (i = [0 1 4]; i <s n; i = i *nsw [2 3] +nsw [1 2]);", .is = EXACT},
              {"for (i = 1; i <u n; i +nuw= i);", .is = EXACT},
              {"[_ rotated] for (; v != 0; v [/u >>u]= [2..4]);", .is = EXACT, .most_trips = 5},
              {"for (; v [>u >=u] m; v /u= [2 3 10]);", .is = COMPLETE},
              {"for (; v >s [0 1 9]; v [/s >>s]= [2 3]);", .is = EXACT},
              {"for (; v != 0; v /s= [2 3 10]);", .is = EXACT},
              {"for (; v != 0; v >>s= 1);", .is = COMPLETE},
              {"for (; v >u 1; v = (v +nuw 1) >>u 1);", .is = EXACT},
              {"do v >>u= [1..4]; while (v != 0);", .is = EXACT},
              {"for (i = 0; v >>u i != 0; i += 1);", .is = EXACT},
              {"for (i = 0; 1 <<nuw i <u n; i += 1);", .is = EXACT});
  expect_owed(8, 256,
              {"[_ rotated] for (i = 1; i [<u <=u <s <=s] n; i [* <<]= [2 3]);", .is = CONDITIONAL},
              {"for (; v != 0; v /u= 10);", .is = EXACT, .most_trips = 3},
              {"do v >>u= 7; while (v != 0);", .is = EXACT, .most_trips = 2});
}

Test(kinds, geometric_with_other_tests) {
  expect_owed(6, 4096, {"for (i = 1; i != n; i *[nsw nuw]= [2 3]);", .is = COMPLETE},
              {"for (i = [0 1]; 1 <<nuw i <u n; i += [2 3]);", .is = EXACT},
              {"for (; v != 0; v = v >>u 1 >>u 2);", .is = EXACT, .most_trips = 2},
              {"for (i = 0; v >>u i >>u 1 != 0; i += 1);", .is = EXACT},
              {"for (i = a; i != 0; i <<= 1) if (i == b) break;", .is = BOUNDED, .most_trips = 7});
}

Test(kinds, bits) {
  expect_owed(8, 256,
              {"[_ rotated] for (; m != 0; m &= m [-1 +-1]);", .is = EXACT, .trips = "popcount(m)",
               .most_trips = 8},
              {"for (; m != 0; m [^ -]= m & 0 - m);", .is = EXACT, .most_trips = 8},
              {"do m &= m - 1; while (m != 0);", .is = EXACT, .most_trips = 8},
              {"[_ rotated] for (; m != 0; m <<= [1..3]);", .is = EXACT, .most_trips = 8},
              {"for (; (m & 1) == 0; m [>>u >>s]= 1);", .is = COMPLETE},
              {"if (m != 0) for (; (m & 1) == 0; m >>u= 1);", .is = EXACT, .most_trips = 7},
              {"for (; (m & 1) != 0; m >>u= 1);", .is = EXACT, .most_trips = 8},
              {"for (; m >s 0; m <<= 1);", .is = EXACT},
              {"for (; (m & -128) == 0; m <<= 1);", .is = COMPLETE},
              {"for (bit = -128; bit != 0; bit >>u= 1);", .is = EXACT, .trips = "8"});
}

Test(kinds, wrapping) {
  expect_owed(5, 1024, {"for (i = a; i != b; i += [3 5 -7]);", .is = EXACT, .kind = "wrapping"},
              {"for (i = a; i != b; i += [2 4 6 16]);", .is = COMPLETE},
              {"for (; (i & 7) != 0; i += [1 3 -1]);", .is = EXACT, .most_trips = 7},
              {"for (; i %u [3 5 8] != 0; i +nuw= 1);", .is = EXACT, .most_trips = 7},
              {"for (i = a & 7; i != (b & 7); i = i + [1 3] & 7);", .is = EXACT, .most_trips = 7},
              {"for (i = a; i != b; i = i + 1 & 7);", .is = COMPLETE},
              {"for (i = 0; i != n; i += s);", .is = CONDITIONAL},
              {"for (i = 0; i != n; i += s & 1);", .is = COMPLETE});
}

Test(kinds, polynomial) {
  expect_owed(8, 512,
              {"[_ rotated] for (i = [0..2]; i *nsw i [<s <=s] n; i +nsw= [1 2]);", .is = EXACT},
              {"for (i = 0; i *nuw i [<u <=u] n; i +nuw= 1);", .is = EXACT},
              {"for (i = 0; i * i [<u <=u] n; i += 1);", .is = CONDITIONAL},
              {"for (i = 0; zext16(i) * zext16(i) <u zext16(n); i += 1);", .is = CONDITIONAL},
              {"for (i = [0 1], sum = 0; sum [<s <=s] n; i +nsw= [1 2]) sum +nsw= i;", .is = EXACT,
               .kind = "add-recurrence"},
              {"for (i = 1; n >s 0; i +nsw= 1) n -nsw= i;", .is = EXACT},
              {"for (i = 1; n >=u i; i +nuw= 2) n -nuw= i;", .is = EXACT},
              {"for (i = 0; i *nsw i *nsw i <s 100; i +nsw= 1);", .is = EXACT, .trips = "5"});
  expect_owed(5, 1024, {"for (i = a; i *nsw i <s n; i +nsw= 1);", .is = CONDITIONAL},
              {"for (i = a, sum = 0; sum <s n; i +nsw= 1) sum +nsw= i;", .is = CONDITIONAL});
}

Test(kinds, polynomial_equalities) {
  expect_owed(7, 128, {"for (i = 0; i *nsw i != n; i +nsw= 1);", .is = CONDITIONAL});
}

// A remainder has the sign of its dividend, so each of these is solved by cases.
Test(kinds, signed_remainders) {
  expect_owed(4, 256,
              {"[_ rotated] for (i = a; i %s 3 [<=s >s] b; i +nsw= [1 -1]);", .is = CONDITIONAL});
}

Test(kinds, two_counters) {
  expect_owed(4, 4096, {"[_ rotated] for (; lo <s hi; lo +" FLAGS "= 1, hi -= 1);", .is = EXACT},
              {"for (; lo [<s <=s] hi; lo +nsw= [1 2], hi -nsw= [1 3]);", .is = EXACT},
              {"for (; lo <u hi; lo += 1, hi -= 1);", .is = EXACT},
              {"for (; lo != hi; lo += 1, hi -= 1);", .is = COMPLETE},
              {"for (; fast <s slow; fast +nsw= 3, slow +nsw= 1);", .is = EXACT},
              {"for (; fast != slow; fast += 2, slow += 1);", .is = EXACT});
}

Test(kinds, symbolic_strides) {
  expect_owed(4, 4096, {"if (s >s 0) for (i = a; i [<s <=s] b; i +nsw= s);", .is = EXACT},
              {"if (s <s 0) for (i = a; i [>s >=s] b; i +nsw= s);", .is = EXACT},
              {"for (i = a; i <s b; i +nsw= s);", .is = COMPLETE},
              {"finite for (i = a; i <s b; i +nsw= s);", .is = EXACT},
              {"for (i = a; i <u b; i +nuw= s);", .is = COMPLETE},
              {"for (; n >=u d; n -= d);", .is = COMPLETE});
}

Test(kinds, clamped) {
  expect_owed(
      5, 1024,
      {"[_ rotated] while (n [!= >u] 0) n -= umin(n, [1 4 7]);", .is = EXACT, .kind = "clamped"},
      {"while (n >s 0) n -nsw= n <s 4 ? n : 4;", .is = EXACT},
      {"while (n != 0) { if (n >u 6) chunk = 6; else chunk = n; n -= chunk; }", .is = EXACT},
      {"while (n != 0) n -= umin(n, chunk);", .is = COMPLETE},
      {"while (n != 0) n = usub.sat(n, 3);", .is = EXACT},
      {"for (i = a; i <u n; i += umin(n - i, 4));", .is = EXACT},
      {"for (i = a; i <s n; i = smin(i +nsw 3, n));", .is = EXACT});
}

Test(kinds, peeled) {
  expect_owed(
      5, 1024,
      {"for (i = 0, first = 1; i <u n; first = 0) i +nuw= first != 0 ? [1 5] : [2 3];", .is = EXACT,
       .kind = "peeled"},
      {"for (i = a, skip = [2 4]; i <s n; skip = 0) i +nsw= skip != 0 ? skip : 1;", .is = EXACT});
}

Test(kinds, the_same_step_in_every_arm) {
  expect_owed(
      4, 256,
      {"for (i = a; i <s n;) if (next() == 0) i +nsw= 2; else { tick(); i +nsw= 2; }", .is = EXACT},
      {"for (i = a; i <s n;) if (next() in 1, 2) i +nsw= 2; else { i +nsw= 1; i +nsw= 1; }",
       .is = EXACT},
      {"i = a; while (i <u n) { if (next() == 0) { i += 1; continue; } i += 1; }", .is = EXACT},
      {"for (i = a; i != n; i = next() == 0 ? i + 1 : 1 + i);", .is = EXACT});
}

Test(kinds, flags_and_trailing_variables) {
  expect_owed(
      4, 256,
      {"for (spent = false; !spent && lo <=u hi;) if (lo <u hi) lo += 1; else spent = true;",
       .is = EXACT},
      {"for (spent = 0; spent == 0 && lo <=s hi;) if (lo <s hi) lo +nsw= 1; else spent = 1;",
       .is = EXACT},
      {"if (lo <=u hi) do { more = lo <u hi; lo += zext4(more); } while (more && lo <=u hi);",
       .is = EXACT},
      {"for (i = 0, go = true; go; i +nuw= 1) go = i <u n;", .is = EXACT, .kind = "trailing"},
      {"for (i = 0, done = 0; done == 0; i += 1) if (i == n) done = 1;", .is = EXACT},
      {"for (i = 1, last = [0 a]; last <s n; i +nsw= 1) last = i;", .is = EXACT});
}

Test(kinds, outer_counters_that_an_inner_loop_advances) {
  TEST_ARENA(arena);
  const char *sources[] = {
      "for (i = 0; i <s n;) for (j = 0; j <s 3; j +nsw= 1) i +nsw= 1;",
      "if (m >s 0) for (i = 0; i <s n;) for (j = 0; j <s m; j +nsw= 1) i +nsw= 1;",
      "for (i = 0; i <s n;) for (end = smin(i +nsw 4, n); i <s end; i +nsw= 1);"};
  for (size_t i = 0; i < countof(sources); i++) {
    Analyzed analyzed = analyze_notation(arena, sources[i], 5);
    cr_expect(check_claims(&analyzed, 1024).counted);
    vec_each (loop, &analyzed.cfg->loops)
      cr_expect(analysis_answer(analyzed.analysis, *loop)->exact.count, "%s", sources[i]);
  }
}

static const char *exact_text(const Analyzed *analyzed) {
  const LoopAnswer *answer = analysis_answer(analyzed->analysis, analyzed->cfg->loops.at[0]);
  cr_assert(answer->exact.count, "%s", analyzed->title);
  return analyzed_formula(analyzed, answer->exact.count);
}

// The interpreter has no vectors, so each lane must get the count of a scalar loop that it runs.
Test(kinds, vector_lanes) {
  TEST_ARENA(arena);
  const char *scalars[] = {"for (i = a; i <s n; i +nsw= 1);", "for (i = 2; i <s n; i +nsw= 3);"};
  for (size_t lane = 0; lane < countof(scalars); lane++) {
    Text text = {.arena = arena};
    text_format(&text,
                "define void @f(i4 %%a, i4 %%n) {\n"
                "entry:\n"
                "  %%start = insertelement <2 x i4> <i4 0, i4 2>, i4 %%a, i32 0\n"
                "  br label %%loop\n"
                "loop:\n"
                "  %%pair = phi <2 x i4> [%%start, %%entry], [%%next, %%loop]\n"
                "  %%next = add nsw <2 x i4> %%pair, <i4 1, i4 3>\n"
                "  %%i = extractelement <2 x i4> %%pair, i32 %zu\n"
                "  %%go = icmp slt i4 %%i, %%n\n"
                "  br i1 %%go, label %%loop, label %%done\n"
                "done:\n"
                "  ret void\n"
                "}\n",
                lane);
    Analyzed vector = analyze_llvm(arena, text_str(&text).at);
    Analyzed scalar = analyze_notation(arena, scalars[lane], 4);
    cr_expect(check_claims(&scalar, 256).counted);
    cr_expect_str_eq(exact_text(&vector), exact_text(&scalar));
  }
}

Test(kinds, evaluated) {
  expect_owed(
      8, 1, {"for (x = [1..26]; x != 1;) x = (x & 1) == 0 ? x >>u 1 : x + 1;", .is = EXACT},
      {"for (x = 0, y = 1; y <u 100; t = x + y, x = y, y = t);", .is = EXACT, .trips = "11"},
      {"for (x = 1; x != 0; x = x * 5 + [1 3] & 63);", .is = EXACT},
      {"for (x = [7 15]; x != 1;) if ((x & 1) in 0) x >>u= 1; else x = x * 3 + 1;", .is = EXACT},
      {"for (x = 2; x <u 100; x *= x);", .is = ENDLESS});
  for (uint32_t width = 16; width <= 64; width *= 2)
    expect_owed(
        width, 1,
        {"[_ rotated] for (x = [0.0 -3.5]; x <f [1.0 100.0]; x +f= [0.25 1.0 3.0]);", .is = EXACT},
        {"for (x = 1024.0; x >f 1.0; x *f= [0.5 0.75]);", .is = EXACT});
  // Above 2048 a half counts in twos, so 3 is rounded to 4, and 1 to nothing.
  expect_owed(16, 1, {"for (x = 2048.0; x <f 2126.0; x +f= 3.0);", .is = EXACT, .trips = "20"},
              {"for (x = 2040.0; x <f 2126.0; x +f= 1.0);", .is = UNCOUNTED});
}

Test(kinds, steps_within_a_range) {
  expect_owed(6, 1024,
              {"for (i = 0; i <s n;) if (next() <s 0) i +nsw= 4; else i +nsw= 1;", .is = BOUNDED,
               .trips = "from max(0, ceil(n / 4)) to max(0, n)", .kind = "monotone"},
              {"for (i = 0; i <s n; i +nsw= (next() & 3) + 2);", .is = BOUNDED,
               .trips = "from max(0, ceil(n / 5)) to max(0, ceil(n / 2))", .most_trips = 16},
              {"while (n >s 0) n -nsw= next() <s 0 ? 3 : 5;", .is = BOUNDED, .most_trips = 11},
              {"while (lo <u hi) if (next() <s 0) lo += 1; else hi -= 1;", .is = EXACT},
              {"for (i = 0; i <s n; i +nsw= next() & 1);", .is = UNCOUNTED});
}

Test(kinds, halving) {
  expect_owed(5, 1024,
              {"while (lo <u hi) { mid = lo + (hi - lo >>u 1); if (next() <s 0) lo = mid + 1; else "
               "hi = mid; }",
               .is = BOUNDED, .most_trips = 5},
              {"for (lo = 0; lo <=s hi;) { mid = (lo +nsw hi) /s 2; if (next() <s 0) lo = mid +nsw "
               "1; else hi = mid -nsw 1; }",
               .is = BOUNDED, .most_trips = 5},
              {"while (n >u 0) { half = n >>u 1; n = next() <s 0 ? half : n - half - 1; }",
               .is = BOUNDED, .most_trips = 5},
              {"for (; i >s 0; i = (i -nsw 1) /s 2) if (next() == 0) break;", .is = BOUNDED,
               .most_trips = 4},
              {"for (i = 0; i <s n;) i = i *nsw 2 +nsw (next() <s 0 ? 1 : 2);", .is = BOUNDED,
               .most_trips = 4});
}

Test(kinds, euclid) {
  expect_owed(6, 4096,
              {"[_ rotated] while (b != 0) { r = a %u b; a = b; b = r; }", .is = BOUNDED,
               .kind = "Euclid", .most_trips = 11},
              {"while (b != 0) { r = a %s b; a = b; b = r; }", .is = BOUNDED, .most_trips = 9},
              {"while (b != 0) { r = trunc6(zext16(a) %s zext16(b)); a = b; b = r; }",
               .is = BOUNDED, .most_trips = 10});
}

Test(kinds, remainders_and_tiles) {
  expect_owed(6, 1024, {"for (i = n & -4; i <u n; i += 1);", .is = EXACT, .most_trips = 3},
              {"for (i = 0; i <s n %s 8; i +nsw= 1);", .is = EXACT, .most_trips = 7},
              {"for (i = 0; i +nsw 4 <=s n; i +nsw= 4); for (; i <s n; i +nsw= 1);", .is = EXACT,
               .most_trips = 3},
              {"for (; n >=u 8; n -= 8); for (; n != 0; n -= 1);", .is = EXACT, .most_trips = 7},
              {"for (t = 0; t <s n; t +nsw= 8) for (i = t; i <s smin(t +nsw 8, n); i +nsw= 1);",
               .is = EXACT, .most_trips = 8});
}

Test(kinds, array) {
#define SLOTS "@slots = global [24 x i8] zeroinitializer\n"
  expect_owed(
      8, 256,
      {SLOTS "[_ rotated] for (i = 0; i <s n; i +nsw= 1) *(@slots +inbounds sext64(i)) = i;",
       .is = EXACT, .most_trips = 24},
      {SLOTS "for (i = 0; i <s n; i +nsw= 5) *(@slots +inbounds sext64(i)) = i;", .is = EXACT,
       .most_trips = 5},
      {SLOTS "for (i = sext64(a); *(@slots +inbounds i) >u 40; i [+ -]nsw= 1);", .is = BOUNDED,
       .most_trips = 24},
      {SLOTS "for (i = 0; i <s n; i +nsw= 1) if (i <s 9) *(@slots +inbounds sext64(i)) = i;",
       .is = EXACT});
}
