// What scevq says, in each format and under each option.
#include "tools/scevq/runs.h"

// A function and a parameter with quotes, an escape sequence and a byte that is not UTF-8.
#define HOSTILE                                                                                    \
  "sed 's/@triangle/@\"a\\\\22|\\\\5C\\\\1B[1m\\\\FF\"/; s/%n\\b/%\"n|\\\\22\"/' triangle.ll "     \
  ">h.ll; "

Test(scevq_reports, each_loop_has_its_count_or_its_reason) {
  skip_without("clang");
  expect_runs(
      {"scevq kinds.c | grep -v 'in total' | sed -n 's/^  *kinds.c://p; s/^   *//p'", 0,
       "7  for  max(0, s->len) trips if s->len does not change\n"
       "12  for  max(0, limit) trips if limit does not change\n"
       "18  while  max(0, count) trips\n"
       "23  for  length(s) trips if length(s) does not change\n"
       "28  while  unknown: the exit depends on a call of next at line 28\n"
       "33  while  unknown: the exit at line 33 depends on n, which follows no known recurrence; "
       "setting n may settle it\n"
       "38  for  warning: it never ends, unless a call leaves it\n"
       "44  for  warning: it never runs\n"
       "49  for    max(0, ceil(n / 4)) trips\n"
       "50  for  i trips\n"
       "55  for    ~ trips~, at most 31\n"
       "56  for  size trips\n"
       "61  for  at most max(0, n) trips\n"
       "the exit depends on a load of a[i] at line 62\n"
       "~  unknown: an irreducible cycle, with several entries\n"});
}

Test(scevq_reports, values_are_spelled_as_in_the_source) {
  skip_without("clang");
  expect_runs({"echo 'void f(int *r, int i) { for (int j = r[i]; j < r[i + 1]; j++); }' >a.c;"
               "scevq a.c --set 'r[i]=2' --set 'r[i+1]=9'",
               0, "f\n  a.c:1  for  max(0, r[i+1] - r[i]) = 7 trips\n"},
              {"echo 'void f(unsigned *r, int i, int w) { for (unsigned j = 0;"
               " j < r[(i - 1) * w - (w + -3)] && j < r[i % 7]; j++); }' >a.c; scevq a.c",
               0, "f\n  a.c:1  for  min(r[(i-1)*w-(w-3)], r[i%7]) trips\n"},
              {"echo 'unsigned size(int); void f(int n) { for (unsigned i = size(n); i; i--); }'"
               " >a.c; scevq a.c; scevq a.c --set i=4",
               0, "f\n  a.c:1  for  size(n) trips\nf\n  a.c:1  for  size(n) = 4 trips\n"});
}

Test(scevq_reports, without_debug_information_only_a_side_effect_makes_a_trip) {
  skip_without("clang");
  expect_runs({"echo 'void idle(void) {} void busy(void);"
               " void f(void) { for (int i = 0; idle(), i < 9; i++); }"
               " void g(void) { for (int i = 0; busy(), i < 9; i++); }' >a.c;"
               "scevq a.c; scevq a.c -- -g0",
               0, "f\n~  9 trips\ng\n~  9 trips\nf\n~  9 trips\ng\n~  10 trips\n"});
}

Test(scevq_reports, values_can_be_set_for_parameters_locals_fields_and_globals) {
  skip_without("clang");
  expect_runs({"scevq kinds.c --set n=27 --set 's->len=5' --set @limit=0x10 --set count=2^3 "
               "--loop kinds.c:7 --loop kinds.c:12 --loop kinds.c:18 --loop kinds.c:33 "
               "--loop kinds.c:49 | grep '^ '",
               0,
               "~  max(0, s->len) = 5 trips\n~  max(0, limit) = 16 trips\n"
               "~  max(0, count) = 8 trips\n~  111 trips\n"
               "~ = 7 trips\n~  i trips, at most 27\n~ = 105 in total\n"},
              {"scevq kinds.c --function field --assume 's->len > 0 && s->len <= 8'", 0,
               "field\n  kinds.c:7  for  s->len trips if s->len does not change~\n"},
              {"scevq loops.c --function visit_all --set last=4294967295", 0,
               "visit_all\n~warning: it never ends~\n"});
}

Test(scevq_reports, a_name_that_matches_nothing_lists_those_that_would) {
  expect_runs(
      {"scevq triangle.ll --set m=1", 1,
       "scevq: error: no loop depends on a value called 'm'; there is only n\n"},
      {"scevq triangle.ll --assume 'n > 0 && m > 0'", 1, "~called 'm'; there is only n\n"},
      {"scevq triangle.ll --function square", 1, "~'square'; there is only triangle\n"},
      {"scevq triangle.ll --loop triangle.ll:9", 1, "~; there are triangle.ll:8, triangle.ll:13\n"},
      {"echo 'define void @f() { ret void }' >f.ll; scevq triangle.ll f.ll --set %n=4 | tail -2", 0,
       "~ = 6 in total\nf.ll: no loops\n"},
      {"scevq -e 'n + k - k' --set m=1", 1,
       "scevq: error: no symbol is called 'm'; there are n, k\n"},
      {"scevq -e 'affine_map<(i) -> (i)>' --set j=1", 1, "~called 'j'; there is only i\n"},
      {"scevq -e 'max(n, 0)' --assume 'n > m' --set 'm = 1'", 0, "n\n"},
      {"scevq -e '(a > 0 ? 1 : 0) + f:n'", 0, "(a > 0 ? 1 : 0) + f:n\n"},
      {"echo 'define void @f() { ret void }' >f.ll; scevq triangle.ll f.ll --function f", 0,
       "f.ll: no loops in the selected functions\n"},
      {"scevq triangle.ll --set n=2^32", 1, "~does not fit in the 32 bits~\n"});
}

Test(scevq_reports, the_words_are_those_of_the_source) {
  skip_without("clang");
#define ON_C(source) "echo '" source "' | tr '|' '\\n' >a.c; scevq a.c "
#define COUNTDOWN ON_C("void f(int *n) { for (int i = *n; i > 0; i--); }")
  expect_runs({COUNTDOWN "--set i=3; scevq a.c --set '*n=4'", 0,
               "f\n  a.c:1  for  max(0, *n) = 3 trips\nf\n  a.c:1  for  max(0, *n) = 4 trips\n"},
              {ON_C("void f(int n) { for (int i = 1; i <= n; i++) for (int j = i; j <= n; j += i); "
                    "}") "--set n=34 | grep -o '[0-9]* in total'",
               0, "127 in total\n"},
              {COUNTDOWN "--set i=2^31", 1, "~does not fit in the 32 signed bits~\n"},
              {ON_C("static void f(void) { for (;;); }|void g(void) { for (;;) f(); }") "| grep -v "
                                                                                        ":",
               0, "f\ng\n"},
              {ON_C("void f(float x) { for (float y = 0; y < x; y++); }"), 0,
               "f\n~depends on a comparison of floats at line 1~\n"},
              {ON_C("static void f(int n) { while (n--); }") "; scevq a.c -- -femit-all-decls", 0,
               "scevq: note: ~'-- -femit-all-decls'\na.c: no loops\nf\n  a.c:1  while  ~\n"});
}

Test(scevq_reports, a_bound_can_be_required) {
  expect_runs(
      {"scevq triangle.ll --require-bound >/dev/null", 0,
       "scevq: gate: 2 loops proved, 0 trusted, 0 waived~\n"},
      {"scevq triangle.ll --require-bound=10 --assume 'n <= 10' >/dev/null", 0, "~\n"},
      {"scevq triangle.ll --require-bound 9 --set n=10 >/dev/null", 1,
       "triangle.ll:8:1: error: the bound on this loop is 10 trips, which is more than 9\n~ 1 "
       "failed~\n"},
      {"sed 's/slt i32 %i, %n/ne i32 0, %n/' triangle.ll | scevq --require-bound 2>&1 >/dev/null "
       "| head -1",
       0, "<stdin>:8:1: error: this loop has no proven bound (~)\n"});
}

Test(scevq_reports, json_has_the_numbers) {
  expect_runs({"scevq --json triangle.ll tiles.mlir --set n=100 | grep -o '\"trips\":{[^}]*}'", 0,
               "~\"value\":\"100\"~\n~\"value\":null,\"max\":\"99\",\"total\":\"4950\"~}\n"
               "~\"value\":\"4\"~\n~\"total\":\"100\"~}\n"},
              {"scevq --json --time triangle.ll | grep -o '\"seconds.*'", 0,
               "\"seconds\":{\"read\":0.~,\"analyze\":0.~}}\n"});
}

Test(scevq_reports, the_lines_of_llvm) {
  expect_runs({"scevq --format=llvm triangle.ll | sed -n '2,4p;/^Loop %rows/p'", 0,
               "Classifying expressions for: @triangle\n"
               "  %i = phi i32 [ 0, %entry ], [ %i.next, %row.done ]\n"
               "  -->  {0,+,1}<%rows> U: [0,-2147483648) S: [0,-2147483648)\t\tExits: (0 smax %n)"
               "\t\tLoopDispositions: { %rows: Computable }\n"
               "Loop %rows: backedge-taken count is (0 smax %n)\n"
               "Loop %rows: constant max backedge-taken count is i32 2147483647\n"
               "Loop %rows: symbolic max backedge-taken count is (0 smax %n)\n"
               "Loop %rows: Trip multiple is 1\n"});
}

Test(scevq_reports, the_margin_has_the_trips) {
  skip_without("clang");
  expect_runs({"sed -i 's/$/\\r/' loops.c; scevq --annotate loops.c --function sort --set n=100 |"
               "sed -n '1p;4,7p'",
               0,
               "loops.c\n   | void sort(int *a, int n) {\n99 |   for (int i = 1; i < n; i++)\n"
               " i |     for (int j = 0; j < i; j++)\n   |       if (a[j] > a[i]) {\n"},
              {"scevq --annotate $PWD/loops.c | sed -n 4p", 0, "~| void sort(int *a, int n) {\n"},
              {"scevq --annotate <triangle.ll | grep -c '^max(0, n) | rows:'", 0, "1\n"});
}

Test(scevq_reports, z3_checks_the_counts) {
  skip_without("z3");
  expect_runs({"(scevq --smt tiles.mlir triangle.ll; echo '(assert (= triangle.n 100)) (check-sat) "
               "(get-value (triangle.1.trips triangle.2.total))') | z3 -in",
               0, "sat\n((triangle.1.trips 100)\n (triangle.2.total 4950))\n"},
              {HOSTILE "(scevq --smt h.ll; echo '(check-sat)') | z3 -in", 0, "sat\n"},
              {"(scevq --smt -e 'max(div, 3)'; echo '(assert (< result 3)) (check-sat)') | z3 -in",
               0, "unsat\n"});
}

Test(scevq_reports, graphviz_draws_nests_and_expressions) {
  skip_without("dot");
  expect_runs({HOSTILE "scevq --dot h.ll | dot -Tplain | cut -d' ' -f1 | xargs", 0,
               "graph node node node edge edge stop\n"},
              {"scevq --dot -e 'a*b + 3*a' | dot -Tplain | cut -d' ' -f1 | xargs", 0,
               "graph node node node node edge edge edge edge stop\n"});
}

Test(scevq_reports, names_stay_text) {
  expect_runs({HOSTILE "scevq h.ll | head -1", 0, "a\"|\\\\x1B[1m\\xFF\n"},
              {HOSTILE "scevq --json h.ll | cut -d, -f2", 0,
               "\"functions\":[{\"name\":\"a\\\"|\\\\\\u001B[1m\\uFFFD\"\n"},
              {"f=$(printf 'a\\033.ll'); sed \"s/%rows/%\\\"r$f\\\"/; s/^rows/\\\"r$f\\\"/\" "
               "triangle.ll >$f;"
               "for o in --explain --values --annotate --format=llvm --dot --smt --json "
               "--require-bound=1 --loop=$f:1; do scevq $o $f 2>&1; done | tr -cd '\\033' | wc -c",
               0, "0\n"});
}

Test(scevq_reports, colour_only_on_a_terminal) {
  skip_without("script");
  expect_runs({"unset NO_COLOR; export TERM=xterm; for c in '' 'NO_COLOR=1'; do "
               "script -qc \"$c scevq triangle.ll\" /dev/null | grep -c '\\[1m'; done;"
               "scevq triangle.ll --color=always | grep -c '\\[1m'",
               0, "1\n0\n1\n"});
}

Test(scevq_reports, threads_change_neither_the_text_nor_the_first_error) {
#define MANY                                                                                       \
  "awk '/^declare/ { exit } { t = t $0 \"\\n\" } END { for (i = 0; i < 1200; i++) "                \
  "{ u = t; sub(/@triangle/, \"@f\" i, u); printf \"%s\", u } }' triangle.ll >m.ll;"               \
  "tail -1 triangle.ll >>m.ll;"
  expect_runs({MANY "scevq -j1 m.ll >a; scevq -j4 m.ll >b; cmp a b; wc -l <b", 0, "4800\n"},
              {MANY "sed -i '9000,$s/%i, %n/%i, %m/' m.ll; scevq -j1 m.ll; scevq -j4 m.ll", 1,
               "m.ll:9010:33: error: ~\nm.ll:9010:33: error: ~\n"});
}

Test(scevq_reports, bad_usage_has_status_2) {
#define REFUSED(words) 2, "scevq: error: ~" words "~\nTry 'scevq --help'.\n"
  expect_runs(
      {"scevq --bogus", REFUSED("'--bogus'")}, {"scevq a.c -O2", REFUSED("go after '--'")},
      {"scevq a.c --set", REFUSED("needs a value")}, {"scevq a.c --set n", REFUSED("NAME=VALUE")},
      {"scevq a.c --set n=m", REFUSED("constant")},
      {"scevq a.c --assume 'n >'", REFUSED("column 4")},
      {"scevq a.c --assume 'n > 5' --set n=2", REFUSED("contradict")},
      {"scevq a.c --jobs 0", REFUSED("from 1 up")}, {"scevq a.c --loop 12", REFUSED("FILE:LINE")},
      {"scevq a.c --json --dot", REFUSED("one format")},
      {"scevq a.c --json --explain", REFUSED("tree")}, {"scevq a.c -e 1", REFUSED("no files")},
      {"scevq --help | head -1; scevq --version", 0, "usage: scevq ~\nscevq ~.~.~\n"});
}

Test(scevq_reports, the_manual_page_has_every_option_of_the_help) {
  expect_runs(
      {"scevq --help | grep -oE -- '--[a-z-]+' | sort -u | while read -r option; do "
       "tr -d '\\\\' <\"$SOURCE/docs/scevq.1\" | grep -q -- \"$option\" || echo $option; done",
       0, ""});
}
