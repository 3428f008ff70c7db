// A baseline fails a build for an order that grew, and for no change that leaves orders alone.
#include "report/counterparts.h"
#include "tools/scevq/runs.h"

#define SAMPLE "cp \"$SOURCE\"/tests/report/data/baseline* .; "
#define COMPARE "scevq --cost --baseline baseline-1.json baseline.ll"
#define UNCHANGED "3 functions compared with baseline-1.json: 0 worse, 0 better; 0 new, 0 removed\n"
#define REFUSED(place)                                                                             \
  "baseline-1.json:" place ": error: this is not the output of 'scevq --cost --json': "

// The sample is never to be made anew: users have files like it.
Test(baseline, version_1_opens) {
  expect_runs(
      {SAMPLE COMPARE, 0, UNCHANGED},
      {SAMPLE "sed -i 's/$/\\r/; 1s/^/\\xEF\\xBB\\xBF/' baseline-1.json;" COMPARE, 0, UNCHANGED},
      {SAMPLE "sed -i 's/,\"/,\\n\\t\"/g; s/^{/\\n{\"later\":[],/' baseline-1.json;" COMPARE, 0,
       UNCHANGED},
      {SAMPLE "scevq --cost --json baseline.ll | scevq --cost --baseline - baseline.ll", 0,
       "3 functions compared with <stdin>: 0 worse~\n"});
}

Test(baseline, another_file_is_refused_with_a_position) {
  expect_runs({SAMPLE ": >baseline-1.json;" COMPARE, 1, REFUSED("1:1") "it is empty\n"},
              {SAMPLE "echo '{\"file\": ?}' >>baseline-1.json;" COMPARE, 1,
               REFUSED("2:10") "invalid token~\n"},
              {SAMPLE "echo '<<<<<<< HEAD' >>baseline-1.json;" COMPARE, 1, REFUSED("2:1") "~\n"},
              {SAMPLE "truncate -s 99 baseline-1.json;" COMPARE, 1, REFUSED("1:99") "~\n"},
              {SAMPLE "scevq --json baseline.ll >>baseline-1.json;" COMPARE, 1,
               REFUSED("2:1") "it has no 'cost_version' that is an integer\n"},
              {SAMPLE "sed -i 's/\"order\":\"n\"/\"order\":2/' baseline-1.json;" COMPARE, 1,
               REFUSED("1:1") "a function has no 'cost' with an 'order'\n"},
              {SAMPLE "sed -i 's/version\":1/version\":2/' baseline-1.json;" COMPARE, 1,
               "baseline-1.json:1:1: error: this baseline is of version 2, and this scevq reads "
               "none after 1~\n"},
              {SAMPLE "printf '\\377\\376{\\0' >baseline-1.json;" COMPARE, 1,
               "~ is in UTF-16; save it as UTF-8\n"},
              {SAMPLE "rm baseline-1.json;" COMPARE, 1, "baseline-1.json: error: ~\n"});
}

Test(baseline, lists_each_kind_of_change) {
  expect_runs(
      {SAMPLE
       "sed -i 's/@line/@x/; s/@wait/@line/; s/@x/@wait/; s/@nothing/@idle/' baseline.ll;" COMPARE,
       1,
       "baseline.ll:~: error: the cost of line was O(n), and is now unknown: ~\n"
       "2 functions compared with baseline-1.json: 1 worse, 1 better; 1 new, 1 removed\n\n"
       "line  unknown, was O(n)~\n  the loop at ~\n"
       "wait  O(n), was unknown~\n  at most max(0, n) steps\n    ~\n\n"
       "new, and constant: idle\n\nremoved: nothing\n"},
      {SAMPLE "sed -i 's/%i, %n/%i, 9/' baseline.ll;" COMPARE " | grep was", 0,
       "line  O(1), was O(n)~\n"},
      {SAMPLE "sed -i 's/@line/@x/; s/@nothing/@line/' baseline.ll;" COMPARE " --function wait", 0,
       "1 function compared with baseline-1.json: 0 worse, 0 better; 0 new, 0 removed\n"},
      {SAMPLE COMPARE " --entry nothing", 0, "1 function compared with ~: 0 worse~ 0 removed\n"});
}

Test(baseline, a_name_that_is_not_utf8_is_found_again) {
  expect_runs({SAMPLE
               "sed -i 's/@line/@\"l\\\\FF\\\\0A\\\\22\"/; s/%n\\>/%\"\\\\1B\\\\FF\"/' baseline.ll;"
               "scevq --cost --json baseline.ll >baseline-1.json;" COMPARE,
               0, UNCHANGED});
}

Test(baseline, code_of_mlir_outside_any_function_is_found_again) {
  expect_runs({"echo 'affine.for %i = 0 to 9 {}' >a.mlir; scevq --cost --json a.mlir >a.json;"
               "scevq --cost --baseline a.json a.mlir",
               0, "1 function compared with a.json: 0 worse, 0 better; 0 new, 0 removed\n"});
}

#define COUNT_AND_FILL                                                                             \
  "echo 'int count(int *a, int n) { int k = 0; for (int i = 0; i < n; i++) k += a[i] != 0; "       \
  "return k; }\n"                                                                                  \
  "void fill(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 1; }' >a.c;"                      \
  "scevq --cost --json a.c >before.json;"

Test(baseline, moved_lines_and_new_names_change_nothing) {
  skip_without("clang");
  expect_runs({COUNT_AND_FILL "sed '1i \\\\n' a.c | sed 's/\\<n\\>/size/g' >b.c;"
                              "scevq --cost --baseline before.json b.c",
               0, "2 functions compared with before.json: 0 worse, 0 better; 0 new, 0 removed\n"});
}

static StoredCost stored(Arena *arena, const char *parameters, const char *order) {
  StoredCost cost = {.order = str_from(order)};
  for (; *parameters; parameters++)
    vec_push(arena, &cost.parameters, (Str){parameters, 1});
  return cost;
}

// Each letter of the first and third columns is a parameter.
Test(baseline, orders_are_compared_under_new_names) {
  static const struct {
    const char *parameters, *order, *new_parameters, *new_order;
    OrderChange change;
  } cases[] = {
      {"n", "n", "n", "n^2", ORDER_GREW},
      {"n", "n", "n", "n*log(n)", ORDER_GREW},
      {"n", "n^2", "n", "n*sqrt(n)", ORDER_FELL},
      {"n", "n^9", "n", "2^n", ORDER_GREW},
      {"nm", "n", "nm", "m", ORDER_GREW},
      {"nm", "n", "nm", "n + m", ORDER_GREW},
      {"n", "n", "nm", "n*m", ORDER_GREW},
      {"n", "1", "k", "k", ORDER_GREW},
      {"nm", "n*m", "nm", "min(n, m)", ORDER_FELL},
      {"nb", "n/b + 1", "nb", "n", ORDER_GREW},
      {"nm", "n^2*m", "mn", "m*n^2", ORDER_SAME},
      {"nm", "n^2*m", "ab", "a^2*b", ORDER_SAME},
      {"nm", "n^2*m", "ab", "a*b^2", ORDER_GREW},
      {"an", "n", "ank", "n", ORDER_SAME},
      {"s", "strlen(s)", "t", "strlen(t)", ORDER_SAME},
      {"s", "strlen(s)^2", "t", "strlen(t)", ORDER_FELL},
      {"s", "strlen(s)", "t", "strlen(t)^2", ORDER_GREW},
      {"st", "strlen(s)", "st", "strlen(t)", ORDER_GREW},
      {"p", "length(p->first)^2", "q", "length(q->head)", ORDER_FELL},
      {"pn", "p->n*n", "pm", "m*p->n", ORDER_SAME},
      {"pq", "p->size", "pq", "q->size", ORDER_GREW},
      {"p", "p->rows", "p", "p->rows*p->columns", ORDER_GREW},
      {"p", "*p^2", "p", "*p", ORDER_FELL},
      {"pn", "n^2**p^2", "qn", "*q*n", ORDER_FELL},
      {"p", "p[1]^2", "p", "p[1]", ORDER_FELL},
      {"vn", "n + (*v)->key", "vn", "(*v)->key", ORDER_FELL},
      {"pn", "*p[1] + (*p)[1]", "pn", "(*p)[1] + *p[1]", ORDER_SAME},
      {"pn", "n*log(*(address(p) + 4*n))", "pn", "n", ORDER_FELL},
      {"bec", "(e - b)", "bec", "(e - b) + (e - c)", ORDER_GREW},
      {"be", "(e - b)*log((e - b))", "xy", "(y - x)", ORDER_FELL},
      {"l", "length(l) + length(l)'", "l", "length(l)", ORDER_FELL},
      {"", "limit", "", "most", ORDER_SAME},
      {"n", "n^^", "n", "n", ORDER_GREW},
  };
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(cases); i++) {
    StoredCost before = stored(arena, cases[i].parameters, cases[i].order);
    StoredCost now = stored(arena, cases[i].new_parameters, cases[i].new_order);
    cr_expect_eq(counterparts_compare(arena, &before, &now), cases[i].change, "%s to %s",
                 cases[i].order, cases[i].new_order);
  }
}

// Each word is a function: its name, its order and then its input.
static Baseline functions_of(Arena *arena, const char *words) {
  Baseline all = {0};
  for (size_t length; *words; words += length + (words[length] == ' ')) {
    length = strcspn(words, " ");
    vec_push(arena, &all.costs,
             (StoredCost){str_copy(arena, (Str){words + 2, length - 2}),
                          {words, 1},
                          .order = {words + 1, 1}});
  }
  return all;
}

Test(baseline, static_functions_of_one_name_keep_their_own_past) {
  static const char *const cases[][3] = {
      {"h1a.c hnb.c", "hna.c h1b.c", "01"},                           // the same inputs
      {"h1a.c", "hnb.c h1a.c", "-0"},                                 // one more
      {"h1a.c hnb.c", "hnb.c", "1"},                                  // one less
      {"h1x/a.c hnx/b.c", "h1y/b.c hny/a.c", "10"},                   // another checkout
      {"h1a.c f1a.c hnb.c g1b.c", "h1d.c g1d.c hnc.c f1c.c", "2301"}, // renamed
      {"h1a.c f1a.c hnb.c g1b.c", "hna.c g1a.c h1b.c f1b.c", "2301"}, // exchanged
      {"h1a.c f1a.c hnb.c g1b.c", "h1a.c f1a.c g1a.c hnb.c", "0132"}, // a function has moved
      {"h1a.c f1a.c hnb.c g1b.c", "h1a.c g1a.c hnb.c", "032"},
      {"h1a.c hnb.c", "hnc.c h1d.c", "10"},
      {"h1a.c hnb.c", "hmc.c h1d.c", "10"},
  };
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(cases); i++) {
    Baseline before = functions_of(arena, cases[i][0]), now = functions_of(arena, cases[i][1]);
    const StoredCost **found = counterparts_find(arena, &before, now.costs.at, now.costs.count);
    Text got = {.arena = arena};
    for (uint32_t k = 0; k < now.costs.count; k++)
      text_char(&got, (char)(found[k] ? '0' + (found[k] - before.costs.at) : '-'));
    cr_expect_str_eq(text_str(&got).at, cases[i][2], "%s to %s gives %s", cases[i][0], cases[i][1],
                     got.at);
  }
}
