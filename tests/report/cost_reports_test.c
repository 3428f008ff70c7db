// What users do with costs: the listing, flame graphs, the call graph, and a check against the
// past.
#include "tools/scevq/runs.h"

// f0 calls f1 and g1, which both call f2 and g2, and so on. The last two have a loop up to n.
#define LATTICE                                                                                    \
  "for i in $(seq 40 -1 0); do for f in f g; do"                                                   \
  " [ $i = 40 ] && body='for (int i = 0; i < n; i++);' || body=\"f$((i + 1))(n); g$((i + "         \
  "1))(n);\";"                                                                                     \
  " echo \"void $f$i(int n) { $body }\"; done; done >a.c;"

#define ODD_NAMES                                                                                  \
  "sed 's/@line/@\"#a;b 1\\\\22\\\\0A\\\\1B\\\\FF\"/' \"$SOURCE\"/tests/report/data/baseline.ll "  \
  ">a.ll;"

Test(cost_reports, the_listing_has_the_worst_first_and_says_why) {
  skip_without("clang");
  expect_runs(
      {"scevq --cost words.c | grep '^[a-z0-9]' | cut -d' ' -f1-3", 0,
       "6 functions: 4\ncount_repeats  O(n^2)\nflush  O(n^2)\ncontains  O(count)\nclear  O(n)\n"
       "wait_for  unknown\nserve  unknown\n"},
      {"scevq --cost words.c --function count_repeats --function serve --set n=10", 0,
       "count_repeats  O(n^2)  words.c:11\n"
       "  at most ~ = 65 steps\n"
       "    words.c:14  contains()  ~ = 55 steps, in ~ = 10 calls\n"
       "    words.c:13  for         ~ = 10 trips\n"
       "serve  unknown  words.c:33\n"
       "  the call of wait_for at words.c:34 ~ words.c:29 ~\n"
       "    words.c:35  flush()  ~ = 108 steps\n"
       "  the rest takes at most ~ = 108 steps\n"},
      {"scevq --cost words.c --entry clear | tail -1", 0,
       "not reached from an entry: contains, count_repeats, flush, serve, wait_for\n"},
      {"scevq --cost words.c --function sort", 1, "scevq: error: no function is called 'sort'~\n"});
}

Test(cost_reports, a_long_listing_starts_with_the_causes) {
  skip_without("clang");
  expect_runs({LATTICE "scevq --cost a.c | sed -n '1p; 3p; 6p; 9p; $='", 0,
               "82 functions: 82 growing, 0 unknown, 0 constant; --function NAME shows all of one\n"
               "f40  O(n)  a.c:1\ng40  O(n)  a.c:2\nf0  O(n)  a.c:81  through f1()\n88\n"});
}

Test(cost_reports, headers_are_listed_once_and_those_of_the_system_on_request) {
  skip_without("clang");
  expect_runs(
      {"echo 'static inline void ours(int n) { for (int i = 0; i < n; i++); }' >a.h;"
       "for f in a b; do printf '#include \"a.h\"\\nvoid %s(int n) { ours(n); }' $f >$f.c; done;"
       "scevq --cost a.c b.c | grep -c '^ours'",
       0, "1\n"},
      {"printf '#include <byteswap.h>\\nint f(int n) { return bswap_32(n); }' >a.c;"
       "scevq --cost a.c | grep -e '^_' -e shown; scevq --cost a.c --system | tail -1",
       0, "1 function of system headers not shown\nno steps of their own: __bswap_32\n"});
}

Test(cost_reports, stacks_are_counted_with_what_each_caller_passes) {
  skip_without("clang");
  expect_runs({"scevq --cost --format=folded words.c --set n=1000 --set count=7", 0,
               "flush;count_repeats 1001\nflush;count_repeats;contains 500500\n"
               "flush;clear 1\nflush;clear;memset 4000\n"
               "scevq: note: no stack starts at serve, since ~\n"
               "scevq: note: no stack starts at wait_for, since ~\n"},
              {"scevq --cost --format=folded words.c --function contains", 1,
               "scevq: error: no stack starts at contains until --set gives a value to each name "
               "in max(0, count)\n"},
              {"scevq --cost --format=folded words.c", 1, "scevq: error: ~ until --set ~\n"});
}

Test(cost_reports, stacks_do_not_multiply_with_paths_or_recursion) {
  skip_without("clang");
  // The calls are 2 + 4 + ... + 2^40, and each of the last 2^40 makes 3 trips.
  expect_runs(
      {LATTICE
       "scevq --cost --format=folded a.c --function f0 --set n=3 >out;"
       "[ $(wc -l <out) -lt 600 ] && echo $(($(cut -d' ' -f2 out | paste -sd+) + 2 - 5*(1 << 40)))",
       0, "0\n"},
      {"echo 'void row(int n) { for (int i = 0; i < n; i++); }"
       "void down(int n, int m) { if (n > 0) row(m), down(n - 1, m); }"
       "void top(int k) { down(k, 9); }' >a.c; scevq --cost --format=folded a.c --set k=1000",
       0, "top;down 1\ntop;down;row 100~\ntop;down;down 1000\n"});
}

Test(cost_reports, the_graph_marks_the_calls_that_matter) {
  skip_without("clang");
  expect_runs({"scevq --cost --dot words.c --function flush | grep '^  f'", 0,
               "  f1 [label=\"flush\\nO(n^2)\", tooltip=\"words.c:22\", ~];\n"
               "  f1 -> f2 [color=black, penwidth=2];\n  f1 -> f3;\n"
               "  f2 [label=\"count_repeats\\nO(n^2)\"~\n  f2 -> f4 [color=black, penwidth=2];\n"
               "  f3 [label=\"clear\\nO(n)\"~\n  f4 [label=\"contains\\nO(count)\"~\n"},
              {"for i in $(seq 50); do echo \"void f$i(void) {}\"; done >>words.c;"
               "scevq --cost --dot words.c | grep -c -e 'tooltip' -e 'not drawn: 50 of'",
               0, "7\n"});
}

Test(cost_reports, a_name_stays_text) {
  expect_runs(
      {ODD_NAMES "scevq --cost a.ll | sed -n 3p", 0, "#a;b 1\"\\x0A\\x1B\\xFF  O(n)  a.ll:~\n"},
      {ODD_NAMES "scevq --cost --format=folded --set n=5 a.ll 2>/dev/null", 0,
       "\\x23a\\x3Bb\\x201\"\\x0A\\x1B\\xFF 5\n"},
      {ODD_NAMES "scevq --cost --dot a.ll | grep f1", 0,
       "  f1 [label=\"#a;b 1\\\"\\\\x0A\\\\x1B\\\\xFF\\nO(n)\", ~\n"});
}

Test(cost_reports, graphviz_draws_the_graph) {
  skip_without("dot");
  expect_runs({ODD_NAMES "scevq --cost --dot a.ll | dot -Tplain | grep -c '^node'", 0, "3\n"});
}

#define USAGE(options, message)                                                                    \
  { "scevq triangle.ll " options " 2>&1 | head -1", 0, "scevq: error: " message "\n" }

Test(cost_reports, options_that_do_not_go_together_are_refused) {
  expect_runs(
      USAGE("--baseline a.json", "--baseline compares the costs of --cost, which is not given"),
      USAGE("--format=folded", "--format=folded shows the costs of --cost, which is not given"),
      USAGE("--cost --smt", "--cost has no format 'smt'; ~"),
      USAGE("--cost --annotate", "--cost has no format 'annotate'; ~"),
      USAGE("--cost --explain", "--explain and --values add to the tree of loops, ~"),
      USAGE("--cost --loop triangle.ll:8", "--cost is about whole functions; ~"),
      USAGE("--cost --baseline - -", "standard input cannot be both ~"),
      USAGE("--cost --baseline a --baseline b", "--baseline may be given only once"),
      USAGE("--cost --dot --format=folded", "choose one format, not both dot and folded"));
}

#define WORSEN                                                                                     \
  "scevq --cost --json words.c >before.json;"                                                      \
  "sed -i 's/seen.i. == word/memchr(seen, word, i)/' words.c;"

Test(cost_reports, a_change_that_raises_an_order_fails_in_each_format) {
  skip_without("clang");
  expect_runs({WORSEN "scevq --cost --baseline before.json words.c --function contains", 1,
               "words.c:6:9: error: the cost of contains was O(count), and is now O(count^2), from "
               "this call of memchr\n"
               "1 function compared with before.json: 1 worse, 0 better; 0 new, 0 removed\n\n"
               "contains  O(count^2), was O(count)  words.c:4\n  at most ~\n"
               "    words.c:6  memchr()  ~\n    words.c:5  for  ~\n"},
              {WORSEN "scevq --cost --baseline before.json --format=sarif words.c >log 2>err;"
                      "echo $? $(grep -c 'ruleId.:.cost-grew' log) $(grep -o 'startLine.:[0-9]*' "
                      "log | cut -d: -f2)",
               0, "1 3 14 23 6\n"},
              {WORSEN "scevq --cost --baseline before.json --json words.c >after.json 2>err;"
                      "echo $? $(wc -l <err); scevq --cost --baseline after.json words.c",
               0, "1 3\n6 functions compared with after.json: 0 worse~\n"});
}

Test(cost_reports, conditional_orders_are_compared_too) {
  skip_without("clang");
  expect_runs({"echo 'void g(void); void f(int *p) { for (int i = 0; i < p[1]; i++); }' >a.c;"
               "scevq --cost --json a.c >1.json; sed -i 's/i++);/i++) g();/' a.c;"
               "scevq --cost --baseline 1.json a.c | grep was; scevq --cost --json a.c >2.json;"
               "sed -i 's/) g();/) for (int j = 0; j < i; j++) g();/' a.c;"
               "scevq --cost --baseline 2.json a.c >/dev/null",
               1,
               "f  O(p[1]), was unconditional  a.c:1\na.c:1:~ was O(p[1]), and is now O(p[1]^2), "
               "from this loop\n"});
}
