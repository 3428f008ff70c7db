// Inner loops that depend on outer ones, and the totals of whole nests.
#include "scev/owed.h"

#define UP(i, start, test) "for (" #i " = " start "; " #i " " test "; " #i " +nsw= 1) "

Test(nests, dependent_bounds) {
  expect_owed(
      4, 256,
      {"[_ rotated] for (i = a; i <s n; i +nsw= 1) [_ rotated] for (j = [0 a i]; j [<s <=s] [n i]; "
       "j +nsw= [1 2]) tick();",
       .is = EXACT, .total = ""},
      {"[_ rotated] for (i = n; i >u 0; i -= 1) [_ rotated] for (j = i; j [<u !=] [n m]; j += 1);",
       .is = EXACT},
      {"for (i = 0; i <u n; i += 1) for (j = 0; j <=u i; j += 1);", .is = EXACT, .total = ""},
      {"for (i = 0; i <=u n; i += 1) for (j = 0; j [<u <=u] m; j += 1);", .is = COMPLETE,
       .total = ""},
      {"for (i = 0; i <u n; i += 1) for (j = 0; j <u i; j += 1) if (j == m) return;", .is = EXACT});
}

Test(nests, a_later_loop_runs_to_what_a_nest_has_summed) {
  expect_owed(8, 256,
              {"sum = 0; " UP(i, "0", "<s n")
                   UP(j, "0", "<s i") "sum +nsw= 1; " UP(k, "0", "<s sum") ";",
               .is = EXACT});
}

Test(nests, a_count_holds_no_power_that_may_be_huge) {
  TEST_ARENA(arena);
  const struct {
    const char *source;
    bool has_power;
  } rows[] = {
      {"for (i = a - 16; i != b; i *= 3) tick(); for (j = i; j <s n; j +nsw= 1) tick();", false},
      {"x = a; " UP(i, "0", "<s n") "x *= 3; " UP(j, "0", "<s x") ";", false},
      {"x = a; " UP(i, "0", "<s n") "{ " UP(j, "0", "<s x") "; x = x * 5 + 1; }", false},
      {"x = a; " UP(i, "0", "<s n") "{ " UP(j, "0", "<s x") "; x *nsw= c; }", false},
      {"x = a; " UP(i, "0", "<s n") "{ " UP(j, "0", "<s x") "; x *nsw= 3; }", true},
      {"x = a; " UP(i, "0", "<s 9") "{ " UP(j, "0", "<s x") "; x *= 3; }", true},
  };
  for (size_t i = 0; i < countof(rows); i++) {
    Analyzed analyzed = analyze_notation(arena, rows[i].source, 16);
    Expr count = analysis_answer(analyzed.analysis, vec_last(&analyzed.cfg->loops))->exact.count;
    cr_assert(count, "%s", rows[i].source);
    cr_expect_eq(expr_has_kind(count, EXPR_POW), rows[i].has_power, "%s", rows[i].source);
    check_claims(&analyzed, 64);
  }
}

Test(nests, totals) {
  expect_owed(
      5, 1024,
      {UP(i, "0", "<s n") UP(j, "0", "<s m") ";", .is = EXACT, .total = "max(0, n)*max(0, m)"},
      {UP(i, "0", "<s n") UP(j, "0", "<s i") ";", .is = EXACT, .trips = "k1",
       .total = "n > 0 ? n*(n-1)/2 : 0"},
      {"if (n >s 0) " UP(i, "0", "<s n") UP(j, "0", "<s i") ";", .is = EXACT, .total = "n*(n-1)/2"},
      {"if (n >s 0) " UP(i, "0", "<s n") UP(j, "i +nsw 1", "<s n") ";", .is = EXACT,
       .total = "n*(n-1)/2"},
      {UP(i, "0", "<s n") UP(j, "[i 3]", "<s [m m-nsw(i)]") ";", .is = EXACT, .total = ""},
      {UP(i, "0", "<s n") UP(j, "smax(0, i -nsw 2)", "<s smin(n, i +nsw 3)") ";", .is = EXACT,
       .total = ""},
      {UP(i, "0", "<s n") "if (i >s m) " UP(j, "0", "<s i") ";", .is = EXACT, .total = ""},
      {UP(i, "0", "<s n") "{ if (i == m) break; " UP(j, "0", "<s i") "; }", .is = EXACT,
       .total = ""},
      {"for (i = 0; i <s n; i +nsw= [1..3]) for (j = [0 1]; j <s i; j +nsw= [2..4]);", .is = EXACT,
       .total = ""},
      {UP(i, "0", "<s n") UP(j, "0", "<s i [/s %s] [2 3]") ";", .is = EXACT, .total = ""},
      {"for (t = 0; t <s n; t +nsw= [3 4]) " UP(i, "t", "<s smin(t +nsw 4, n)") ";", .is = EXACT,
       .total = ""},
      {"for (t = 0; t <s n; t +nsw= 4) " UP(i, "t", "<s smin(t +nsw 4, n)") ";", .is = EXACT,
       .total = "max(0, n)"},
      {"for (i = 1; i <s n; i *nsw= [2 3]) " UP(j, "0", "<s [i m]") ";", .is = EXACT, .total = ""},
      {UP(i, "0", "<s n") "for (j = 1; j <s m; j *nsw= 2);", .is = EXACT, .total = ""},
      {UP(i, "0", "<s n") UP(j, "0", "<s i *nsw i") ";", .is = EXACT, .total = ""});
}

Test(nests, totals_of_loops_that_some_iterations_skip) {
  expect_owed(
      4, 256,
      {UP(i, "0", "<s n") "{ if (next() <s 0) tick(); " UP(j, "0", "<s i") "; }", .is = EXACT,
       .total = ""},
      {UP(i, "0", "<s n") "if (i >s m) { if (next() <s 0) tick(); " UP(j, "0", "<s i") "; }",
       .is = EXACT, .total = ""},
      {"i = 0; while (i <s n) { i +nsw= 1; if (i >s 2) if (i <s m) continue; " UP(j, "0",
                                                                                  "<s i") "; }",
       .is = EXACT, .total = ""});
}

Test(nests, deep_totals) {
  expect_owed(4, 4096,
              {UP(i, "0", "<s a") UP(j, "0", "<s [b i]") UP(k, "[0 j]", "<s [c i]") ";",
               .is = EXACT, .total = ""},
              {"if (n >s 0) " UP(i, "0", "<s n") UP(j, "0", "<s i") UP(k, "0", "<s j") ";",
               .is = EXACT, .total = "n*(n-1)*(n-2)/6"},
              {UP(i, "0", "<s n") UP(j, "0", "<=s i") UP(k, "0", "<=s j") UP(l, "0", "<=s k")
                   UP(m, "0", "<=s l") ";",
               .is = EXACT, .total = ""},
              {"for (s = 0; s <s n; s +nsw= 2) for (t = 0; t <s m; t +nsw= 2) " UP(
                   i, "s", "<s smin(s +nsw 2, n)") UP(j, "t", "<s smin(t +nsw 2, m)") ";",
               .is = EXACT, .total = ""});
}

Test(nests, no_total_where_an_inner_loop_is_entered_at_random) {
  expect_owed(
      4, 256,
      {UP(i, "0", "<s n") "if (next() <s 0) " UP(j, "0", "<s i") ";", .is = EXACT,
       .total = "nothing"},
      {UP(i, "0", "<s n") "for (j = next(); j >s 0; j -= 1);", .is = EXACT, .total = "nothing"});
}
