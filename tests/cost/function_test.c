// One table for each kind of argument. Each row has the order that it is owed, and is run.
#include "steps.h"

typedef struct {
  const char *source, *order;
} Row;

static void expect_rows(const Row *rows, size_t count) {
  TEST_ARENA(arena);
  for (size_t i = 0; i < count; i++) {
    Costed costed = cost_of_notation(arena, rows[i].source, 32);
    cr_expect_str_eq(costed_order(&costed), rows[i].order, "%s: %s", rows[i].source,
                     costed_order(&costed));
    uint64_t steps = check_steps(&costed, test_rounds(150));
    cr_expect(steps || !costed.cost.steps || costed.cost.basis->stable.count, "%s never runs",
              rows[i].source);
  }
}

#define expect_orders(...)                                                                         \
  do {                                                                                             \
    const Row rows[] = {__VA_ARGS__};                                                              \
    expect_rows(rows, countof(rows));                                                              \
  } while (0)

#define FOR_I "for (i = 0; i <s n; i +nsw= 1) "

Test(cost, sums) {
  expect_orders({FOR_I "for (j = 0; j <s i; j +nsw= 1) if (g() == 3) break;", "n^2"},
                {FOR_I "if (g() != 0) for (j = 0; j <s m; j +nsw= 1);", "n*m"},
                {FOR_I "work(i);", "n^2"},
                {"work(m); for (; n <s 0; n +nsw= 1) work(0 -nsw n);", "n^2 + m"},
                {FOR_I "for (j = 0; j <s i; j +nsw= 1) work(i -nsw j);", "n^3"},
                {"for (i = 1; i <=s n; i +nsw= 1) for (j = i; j <=s n; j +nsw= i);", "n*log(n)"},
                {"for (; n >s 0; n = n /s 2) work(n);", "n"},
                {"for (i = 1; i <s n; i *nsw= 2) work(i);", "n"},
                {"for (i = 0; i <s *p; i +nsw= 1) if (i == 9) break;", "1"});
}

Test(cost, several_paths) {
  expect_orders({"i = 0; j = 0; while (i <s n) if (j <s m) j +nsw= 1; else i +nsw= 1;", "n + m"},
                {"while (n != m) if (n <s m) n +nsw= 1; else m +nsw= 1;", "n + m"},
                {"while (0 <s m && m <s n) if (up != 0) m +nsw= 1; else m -nsw= 1;", "m + n"},
                {"while (n >s 0 || m >s 0) if (n >s 0) n -nsw= 1; else m -nsw= 1;", "n + m"},
                {"while (n >u 0) if (g() != 0) n -= 1; else n = n >>u 1;", "n"});
}

Test(cost, lexicographic) {
  expect_orders(
      {"i = 0; j = 0; while (i <s n) if (j <s m) j +nsw= 1; else { j = 0; i +nsw= 1; }", "n*m"},
      {"while (n >s 0) if (m >s 0) m -nsw= 1; else { n -nsw= 1; m = n; }", "n^2 + m"},
      {"while (n >s 0) if (m >s 0) m -nsw= 1; else { n -nsw= 1; m = g(); }", "unknown"});
}

Test(cost, amortized) {
  expect_orders(
      {"t = 0; " FOR_I "if (g() != 0) t +nsw= 1; else while (t >s 0 && g() != 0) t -nsw= 1;", "n"},
      {"j = 0; " FOR_I "while (j <s i && g() != 0) { j +nsw= 1; work(2); }", "n"},
      {"t = 0; " FOR_I "{ t +nsw= 1; if (g() != 0) { for (k = t; k >s 0; k -nsw= 1); t = 0; } }",
       "n"},
      {"t = 0; " FOR_I "{ t +nsw= 1; if (g() != 0) for (k = t; k >s 0; k -nsw= 1); }", "n^2"},
      {"t = 0; " FOR_I "{ t +nsw= 1; if (g() != 0) work(t); }", "n^2"},
      {"t = 0; " FOR_I "{ t +nsw= 1; if (g() != 0) { work(t); t = 0; } }", "n"},
      {"while (n >s 0) { k = g(); if (k <s 1 || k >s n) break; work(4 *nsw k); n -nsw= k; }", "n"},
      {"while (n >s 0) { work(n); if (g() != 0) break; n -nsw= 1; }", "n^2"},
      {"for (i = 0; i <s n;) { s = i; i +nsw= 1; while (i <s n && g() != 0) i +nsw= 1;"
       " for (j = s; j <s i; j +nsw= 1); }",
       "n"});
}

Test(cost, phases) {
  expect_orders(
      {"while (x >s 0) { if (g() != 0) x +nsw= y; else x +nsw= y -nsw 1; y -nsw= 1; }", "x + y"},
      {"while (x >s 0) { x +nsw= y; y +nsw= z; if (g() != 0) z -nsw= 1; else z -nsw= 2; }",
       "x + y + z"},
      {"while (x >s 0) { t = x; x = y; y = t -nsw 1; }", "x"},
      {"while (x >s 0) { x +nsw= y; y = -1 -nsw y; }", "x"});
}

Test(cost, values_left_behind) {
  expect_orders({"k = 0; " FOR_I "if (g() != 0) k +nsw= 2; while (k >s 0) k -nsw= 1;", "n"},
                {"k = 0; " FOR_I "if (g() != 0) k +nsw= m; work(k);", "n*m"},
                {"k = 1; " FOR_I "if (g() != 0) k *nsw= 2; work(k);", "2^n"},
                {"k = g(); if (k >s n) k = n; while (k >s 0) k -nsw= 1;", "n"},
                {"k = 0; " FOR_I "k +nsw= g(); work(k);", "unknown"});
}

Test(cost, measures) {
  TEST_ARENA(arena);
  const Row rows[] = {
      {"while (*p != 0) p +nuw= 1;", "strlen_p"},
      {"while (*p == 1) p +nuw= 1; while (*p != 0) p +nuw= 1;", "strlen_p"},
      {"while (*p != 0) { while (*p == 1) p +nuw= 1; if (*p == 0) break; p +nuw= 1; }", "strlen_p"},
      {"declare void @strlen(ptr) readonly nounwind willreturn\nwhile (*p != 0) { strlen(p); p "
       "+nuw= 1; }",
       "strlen_p^2"},
      {"while (*p != 0) p +nuw= 2;", "unknown"},
      {"while (*p != 1) p +nuw= 1;", "unknown"},
      {"while (*p != 0) { *(p + 1) = 1; p +nuw= 1; }", "strlen_p if stable"}};
  for (size_t i = 0; i < countof(rows); i++) {
    Costed costed = cost_of_notation(arena, rows[i].source, 8);
    cr_expect_str_eq(costed_order(&costed), rows[i].order, "%s: %s", rows[i].source,
                     costed_order(&costed));
    check_steps(&costed, test_rounds(150));
  }
}

Test(cost, false_friends) {
  expect_orders(
      {"while (n >s 0) if (g() != 0) n +nsw= 1; else n -nsw= 1;", "unknown"},
      {"for (i = 0; i <s n; i +nsw= g());", "unknown"},
      {"while (i <=u n) if (g() != 0) i += 1; else i += 2;", "unknown"},
      {"while (n >u 0) if (g() != 0) n -= 1; else n -= 2;", "unknown"},
      {"while (a <s b) { m = (a +nsw b) /s 2; if (g() != 0) b = m; else a = m; }", "unknown"});
}

Test(cost, an_overflow_to_come_is_no_bound) {
  static const char *const sources[] = {
      "while (x >s 0) if (g() != 0) x +nsw= 1; else x +nsw= 2;",
      "x = 1; while (x != 0) if (g() != 0) x +nuw= 1; else x *nuw= 2;",
      "x = 0; y = 0; while (y <=s x) { x +nsw= 1; if (g() != 0) y +nsw= 1; }",
      "finite while (x >s 0) if (x == 5) x = 5; else x -nsw= 1;"};
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(sources); i++)
    for (uint32_t width = 8; width <= 64; width *= 2)
      cr_expect(!cost_of_notation(arena, sources[i], width).cost.steps, "i%u: %s", width,
                sources[i]);
}

// The links of a list are read by the interpreter too.
Test(cost, lists) {
  TEST_ARENA(arena);
  Analyzed analyzed = analyze_llvm(
      arena, "define void @pairs(ptr %q) {\n"
             "entry:\n  br label %rows\n"
             "rows:\n  %a = phi ptr [ %q, %entry ], [ %after, %columns ]\n"
             "  %ends = icmp eq ptr %a, null\n  br i1 %ends, label %exit, label %row\n"
             "row:\n  %after = load ptr, ptr %a\n  br label %columns\n"
             "columns:\n  %b = phi ptr [ %after, %row ], [ %next, %column ]\n"
             "  %done = icmp eq ptr %b, null\n  br i1 %done, label %rows, label %column\n"
             "column:\n  %next = load ptr, ptr %b\n  br label %columns\n"
             "exit:\n  ret void\n}\n");
  Costed costed = cost_of_analyzed(analyzed);
  cr_expect_str_eq(costed_order(&costed), "length_q^2");
  cr_expect_gt(check_steps(&costed, test_rounds(50)), 50);
}

Test(cost, parts_name_the_leading_term_and_the_fault) {
  TEST_ARENA(arena);
  Cost cost = cost_of_notation(arena, FOR_I "{ work(n); h(); }", 32).cost;
  cr_assert_eq(cost.parts.count, 2);
  cr_expect(cost.parts.at[0].loop && !cost.parts.at[0].is_leading);
  cr_expect(cost.parts.at[1].call && cost.parts.at[1].is_leading);
  cr_expect(cost.unseen.count == 1 && str_equal(cost.unseen.at[0]->data.callee, STR("h")));

  cost = cost_of_notation(arena, FOR_I "while (g() != 0);", 32).cost;
  cr_expect(!cost.steps && cost.parts.at[0].steps);
  cr_expect(cost.fault && cost.fault->loop->depth == 2);
}
