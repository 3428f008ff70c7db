// Bounds and steps that are read from memory or returned by calls.
#include "expr/rewrite.h"
#include "scev/owed.h"

Test(reads, invariant) {
  expect_owed(
      8, 512, {"for (i = 0; i <s *p; i +nsw= 1);", .is = EXACT},
      {"for (i = 0; i <s *p`noalias`; i +nsw= 1) *q = i;", .is = EXACT},
      {"for (i = 0; i <s *p; i +nsw= 1) *(p + 1) = i;", .is = EXACT},
      {"@a = global i8 0\n@b = global i8 0\nfor (i = 0; i <s *@a; i +nsw= 1) *@b = i;",
       .is = EXACT},
      {"declare void @look() readonly nounwind willreturn\nfor (i = 0; i <s *p; i +nsw= 1) look();",
       .is = EXACT},
      {"declare i8 @size() readonly nounwind willreturn\nfor (i = 0; i <s size(); i +nsw= 1);",
       .is = EXACT},
      {"for (i = 0; i <s *(p + zext64(*q)); i +nsw= 1);", .is = EXACT},
      {"finite for (i = 0; i <s n; i +nsw= *p);", .is = EXACT},
      {"for (i = 0; i <s *p; i +nsw= 1) for (j = 0; j <s (*q & 7); j +nsw= 1);", .is = EXACT,
       .total = ""});
}

Test(reads, an_invariant_one_equals_a_load_before_the_loop) {
  expect_owed(8, 512, {"rotated for (i = 0; i <s *p; i +nsw= 1);", .is = EXACT},
              {"m = *p; for (i = m; i <s *p; i +nsw= 1);", .trips = "0"},
              {"m = *p; *(p + 1) = n; for (i = m; i <s *p; i +nsw= 1);", .trips = "0"},
              {"m = *p; *p = n; for (i = m; i <s *p; i +nsw= 1);", .is = EXACT},
              {"m = *p; *q = n; for (i = m; i <s *p; i +nsw= 1);", .is = EXACT},
              {"m = *p; tick(); for (i = m; i <s *p; i +nsw= 1);", .is = EXACT},
              {"m = *p; if (n == 3) *p = 9; for (i = m; i <s *p; i +nsw= 1);", .is = EXACT},
              {"m = *(p + 1); for (i = m; i <s *p; i +nsw= 1);", .is = EXACT});
}

Test(reads, stable) {
  expect_owed(
      8, 512, {"[_ rotated] for (i = 0; i <s *p; i +nsw= 1) [tick() *q=i *q=*q];", .is = STABLE},
      {"@limit = global i8 0\nfor (i = 0; i <s *@limit; i +nsw= 1) tick();", .is = STABLE},
      {"declare i8 @size(ptr) readonly\nfor (i = 0; i <s size(p); i +nsw= 1) [tick() *q=i];",
       .is = STABLE},
      {"for (i = 0; i <=u *p; i += 1) *q = n;", .is = STABLE},
      {"for (i = 0; i <s n; i +nsw= *p) *q = 3;", .is = STABLE},
      {"for (i = 0; i <s n; i +nsw= 1) for (j = 0; j <s (*p & 7); j +nsw= 1) *q = 3;", .is = STABLE,
       .total = ""});
}

Test(reads, memory_that_a_loop_writes_is_a_variable) {
  expect_owed(
      8, 256, {"[_ rotated] for (i = 0; i <s *p; i +nsw= 1) *p = *p -nsw 1;", .is = EXACT},
      {"for (i = 0; i <s *p; i +nsw= 1) if (i == n) *p = 0;", .is = CONDITIONAL},
      {"for (i = 0; i <s *(p + 2); i +nsw= 1) *(p + 1 + 1) = n;", .is = EXACT},
      {"@g = global i8 0\n*@g = 0; while (*@g <s 100) *@g = *@g +nsw 1;", .trips = "100"},
      {"*p = 0; while (*p <s 9) { *(p +inbounds 1 +inbounds sext64(*p)) = n; *p = *p +nsw 1; }",
       .trips = "9"},
      {"*p = 0; while (*p <s 10) *p = *p +nsw 4; for (i = 0; i <s *p; i +nsw= 1);", .trips = "12"},
      {"*p = 10; for (i = 0; i <s *p; i +nsw= 1) *(p + 1) = i;", .trips = "10"});
}

Test(reads, nothing_is_offered_of_a_read_that_plainly_changes) {
  expect_owed(
      8, 64, {"*p = 0; while (*p <s 10) { [tick() *q=0]; *p = *p +nsw 1; }", .is = UNCOUNTED},
      {"*p = n; while (*p <s 9) { *(p +inbounds 1 +inbounds sext64(*p)) = 0; *p = *p +nsw 1; }",
       .is = UNCOUNTED},
      {"for (i = 0; i <s *(p + sext64(i)); i +nsw= 1);", .is = UNCOUNTED},
      {"declare i8 @size(i8) readonly\nfor (i = 0; i <s size(i); i +nsw= 1);", .is = UNCOUNTED},
      {"for (i = 0; i <s next(i); i +nsw= 1);", .is = UNCOUNTED},
      {"define void @f(ptr %p) {\n"
       "entry:\n  br label %loop\n"
       "loop:\n  %i = phi i8 [0, %entry], [%next, %loop]\n"
       "  %next = add nsw i8 %i, 1\n"
       "  %n = load volatile i8, ptr %p\n"
       "  %go = icmp slt i8 %next, %n\n"
       "  br i1 %go, label %loop, label %done\n"
       "done:\n  ret void\n}\n",
       .is = UNCOUNTED});
}

// As a compiler writes them without optimization.
#define LEAST(linkage)                                                                             \
  "define " linkage " i8 @least(i8 %a, i8 %b) {\n"                                                 \
  "  %slot = alloca i8\n"                                                                          \
  "  store i8 %a, ptr %slot\n"                                                                     \
  "  %is_less = icmp slt i8 %a, %b\n"                                                              \
  "  br i1 %is_less, label %done, label %other\n"                                                  \
  "other:\n  store i8 %b, ptr %slot\n  br label %done\n"                                           \
  "done:\n  %least = load i8, ptr %slot\n  ret i8 %least\n}\n"
#define SIZE                                                                                       \
  "define i8 @size(ptr %p) {\n"                                                                    \
  "  %field = getelementptr inbounds i8, ptr %p, i64 1\n"                                          \
  "  %size = load i8, ptr %field\n  ret i8 %size\n}\n"
#define AFTER "define i8 @after(i8 %i) {\n  %next = add nsw i8 %i, 2\n  ret i8 %next\n}\n"

Test(reads, small_calls_are_seen_through) {
  expect_owed(
      8, 1024,
      {LEAST("") "for (i = 0; i <s least(a, b); i +nsw= 1) tick();", .is = EXACT,
       .trips = "max(0, min(a, b))"},
      {LEAST("linkonce_odr") "while (n >s 0) n -nsw= least(n, 16);", .is = EXACT, .most_trips = 8},
      {AFTER "[_ rotated] for (i = a; i <s n; i = after(after(i))) tick();", .is = EXACT},
      {SIZE "for (i = 0; i <s size(p); i +nsw= 1);", .is = EXACT},
      {SIZE "for (i = 0; i <s size(p); i +nsw= 1) *q = i;", .is = STABLE},
      {SIZE "for (i = 0; i <s size(p); i +nsw= 1) *(p + 1) = n;", .is = UNCOUNTED},
      // The linker may put another function in the place of this one.
      {LEAST("weak") "for (i = 0; i <s least(a, b); i +nsw= 1);", .is = STABLE});
}

#define TABLE "@table = constant [8 x i8] c\"\\03\\07\\01\\05\\00\\06\\02\\04\"\n"

Test(reads, constant_tables) {
  expect_owed(8, 256,
              {TABLE "for (i = 0; *(@table + zext64(i)) != 0; i += 1);", .is = EXACT, .trips = "4"},
              {TABLE "for (p = @table; *p != 6; p +inbounds= 1);", .is = EXACT, .trips = "5"},
              {TABLE "for (i = 3; i != 0; i = *(@table + zext64(i)));", .is = EXACT, .trips = "7"},
              {"@table = global [2 x i8] c\"\\01\\00\"\nfor (p = @table; *p >u n; p +inbounds= 1);",
               .is = UNCOUNTED});
}

Test(reads, a_total_takes_two_reads_of_one_place_for_one) {
  TEST_ARENA(arena);
  static const struct {
    const char *source;
    uint32_t symbols;
    bool is_assumed;
  } cases[] = {
      {"for (i = 0; i <u *p; i += 1) for (j = i; j <u *p; j += 1);", 1, false},
      {"for (i = 0; i <u *p; i += 1) for (j = i; j <u *p; j += 1) tick();", 1, true},
      {"for (i = 0; i <u *p; i += 1) for (j = i; j <u *(p + 1); j += 1);", 2, false},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    Analyzed analyzed = analyze_notation(arena, cases[i].source, 4);
    Claim total = analysis_answer(analyzed.analysis, vec_last(&analyzed.cfg->loops))->total;
    ExprVec leaves = {0};
    cr_assert(total.count, "%s", cases[i].source);
    expr_collect_leaves(analysis_pool(analyzed.analysis), total.count, &leaves);
    cr_expect_eq(leaves.count, cases[i].symbols, "%s", cases[i].source);
    cr_expect_eq(total.stable.count != 0, cases[i].is_assumed, "%s", cases[i].source);
    check_claims(&analyzed, 64);
  }
}
