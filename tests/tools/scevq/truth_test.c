// What people are told of loops that hang, overflow or run off an array, and what they can give.
#include "tools/scevq/runs.h"

#define C(source) "echo '" source "' >a.c;"

Test(scevq_truth, an_assignment_before_the_test_makes_a_trip) {
  skip_without("clang");
  expect_runs({C("int f(unsigned u) { int d = 0; for (;;) { d++; u /= 10; if (!u) break; } return "
                 "d; }") "scevq a.c",
               0, "f\n~  log(u, 10) + 1 trips, at most 10\n"},
              {C("int f(int n) { int s = 0; for (int i = 0; i < n; i++) for (int j = 0;; j++) {"
                 " s++; if (j == i) break; } return s; }") "scevq a.c --set n=10",
               0, "f\n~\n~\n~ 55 in total\n"},
              {C("void g(void); void f(int n) { for (int i = 0;; i++) { if (i >= n) break; g(); } "
                 "}") "scevq a.c",
               0, "f\n~  max(0, n) trips\n"},
              {"printf '#define L for (;;) { s++; if (!(s < 3)) break; }\\nint f(void) { int s = "
               "0; L return s; }' >a.c; scevq a.c",
               0, "f\n~  3 trips\n"});
}

Test(scevq_truth, the_statements_own_condition_is_no_trip) {
  skip_without("clang");
  expect_runs(
      {C("int ok(void); void f(void) { for (int i = 0; i < 10 && ok(); i++) ok(); }") "scevq a.c "
                                                                                      "--json | "
                                                                                      "grep -o "
                                                                                      "'\"max\":\"["
                                                                                      "0-9]*\","
                                                                                      "\"total'",
       0, "\"max\":\"10\",\"total\n"},
      {C("void f(char *d) { const char *s = \"abc\"; while ((*d++ = *s++)) {} }") "scevq a.c", 0,
       "f\n~  3 trips\n"},
      {C("void g(void); void f(void) { int i = 0; do g(); while (++i < 3); }") "scevq a.c", 0,
       "f\n~  3 trips\n"});
}

Test(scevq_truth, the_test_of_a_range_is_no_trip) {
  skip_without("clang");
  expect_runs({"echo 'struct I { int i; int operator*() { return i; } void operator++() { ++i; }"
               " bool operator!=(I &o) { return i != o.i; } };"
               "struct R { I begin() { return {0}; } I end() { return {10}; } };"
               "int f() { int s = 0; for (int x : R{}) s += x; return s; }' >a.cpp; scevq a.cpp",
               0, "f()\n~  10 trips\n"});
}

Test(scevq_truth, fortran_has_the_same_trips) {
  skip_without("flang");
  expect_runs({"printf '%s\\n' 'subroutine s' 'logical ok' 'i = 0' 'do while (ok() .and. i < 10)' "
               "'i = i + 1' 'end do'"
               " 'k = 0' 'do j = 1, 10' 'k = k + 1' 'if (k == 3) exit' 'end do'"
               " 'do j = 1, 10' 'if (j == 3) exit' 'k = k + 1' 'end do' end >a.f90; scevq a.f90",
               0, "s\n~ at most 10\n~  3 trips\n~  2 trips\n"});
}

Test(scevq_truth, nothing_rests_on_progress_or_on_an_overflow_to_come) {
  skip_without("clang");
  expect_runs(
      {C("void f(int *a, int n) { int i = 0; while (i < n) a[i] = 0; }") "scevq a.c; scevq a.c "
                                                                         "--set n=5;"
                                                                         "scevq a.c --explain | "
                                                                         "grep -m1 assumes; scevq "
                                                                         "a.c "
                                                                         "--require-bound "
                                                                         ">/dev/null 2>&1",
       1,
       "f\n~  0 trips if n <= 0; otherwise it never ends\nf\n~  warning: it never ends\n"
       "~assumes   for the backedges: the loop must make progress\n"},
      {C("int c; void f(int x, int y) { while (x < 10) x = -y, y++, c++; }") "scevq a.c --set x=0 "
                                                                             "--set y=0",
       0, "f\n~  warning: it never ends before it overflows y\n"},
      {C("void f(int *a, int n) { for (unsigned char i = 0; i < n; i++) a[i] = 0; }") "scevq a.c",
       0, "f\n~  max(0, n) trips if n < 256; otherwise it never ends\n"},
      {C("void f(int *p, int *e) { for (; p != e; p++) *p = 0; }") "scevq a.c --require-bound "
                                                                   "2>/dev/null",
       0, "f\n~  e - p trips\n"},
      {C("void f(char *p, char *e) { for (; p != e; p += 2) *p = 0; }") "scevq a.c", 0,
       "f\n~ trips if ~; otherwise it moves p out of bounds\n"});
}

Test(scevq_truth, an_equality_is_not_met_by_overflowing) {
  skip_without("clang");
  expect_runs({C("int c; void f(int n) { for (int i = 0; i != n; i++) c++; }"
                 "void g(int n) { while (n--) c++; }") "scevq a.c; scevq a.c --set n=-3",
               0,
               "f\n~  n trips if n >= 0; otherwise it overflows i\n"
               "g\n~  n trips if n >= 0; otherwise it overflows n\n"
               "f\n~ before it overflows i\ng\n~ before it overflows n\n"},
              {C("int c; void f(int n) { while (n--) c++; }") "scevq a.c -- -fwrapv", 0,
               "f\n~  n trips if n >= 0\n"});
}

Test(scevq_truth, trips_are_the_same_for_gotos_and_with_other_debug_information) {
  skip_without("clang");
  expect_runs(
      {C("int f(void) { int s = 0; again: s++; if (s < 3) goto again; return s; }") "scevq a.c", 0,
       "f\n~  3 trips\n"},
      {C("void g(void); void f(void) { for (int i = 0; g(), i < 10; i++) g(); }") "scevq a.c -- "
                                                                                  "-fdebug-info-"
                                                                                  "for-profiling",
       0, "f\n~  10 trips\n"},
      {"printf '#define L for (;;) { g(); if (i++ < 2) g(); else break; }\\n"
       "void g(void); void f(void) { int i = 0; L }' >a.c; scevq a.c -- -gline-tables-only",
       0, "f\n~  3 trips\n"});
}

#define MARKED(mark)                                                                               \
  "printf 'define void @f() {\\ne: br label %%h\\nh: %%i = phi i32 [0, %%e], [%%n, %%h]\\n"        \
  "%%n = add i32 %%i, 1\\n%%c = icmp ult i32 %%n, 3\\n"                                            \
  "br i1 %%c, label %%h, label %%x, !llvm.loop !0\\nx: ret void\\n}\\n"                            \
  "!0 = distinct !{!0, !1}\\n!1 = !{!\"llvm.loop." mark "\", i32 1}\\n' >a.ll;"                    \
  "for n in =3 =4 ''; do scevq a.ll --require-bound$n >/dev/null 2>&1; echo $?; done"

Test(scevq_truth, the_gate_counts_the_trips_of_the_source) {
  expect_runs({MARKED("peeled.count"), 0, "1\n0\n0\n"}, {MARKED("isvectorized"), 0, "1\n1\n0\n"});
}

Test(scevq_truth, the_size_of_an_array_is_no_bound_for_the_gate) {
  skip_without("clang");
  expect_runs({C("char b[16]; void f(char *s, int n) { for (int i = 0; i < n; i++) b[i] = s[i]; "
                 "}") "scevq a.c --json | grep -o '\"max\":\"16\",\"total[^]]*]';"
                      "scevq a.c --require-bound=16 --assume 'n <= 16' >/dev/null 2>&1 && scevq "
                      "a.c --require-bound=16 2>/dev/null",
               1,
               "~\"assumes\":[\"array_size\"]\nf\n~  max(0, n) trips; at most 16, or b[i] is out "
               "of bounds\n"},
              {C("char b[16]; int f(void) { int n = 0, s = 0; while (b[n]) n++; while (n--) s++; "
                 "return s; }") "scevq a.c | tail -n 1",
               0, "~  while  ~n~ trips\n"});
}

#define GLOBAL "int G; long c; void other(void);"
#define UP_TO_G "for (int i = 0; i < G; i++) c++;"

Test(scevq_truth, a_name_stands_for_one_value) {
  skip_without("clang");
  expect_runs(
      {C(GLOBAL "void f(void) {" UP_TO_G "G *= 100;" UP_TO_G "other();" UP_TO_G
                "}") "scevq a.c --set f:G=2",
       0, "f\n~ = 2 trips\n~ = 200 trips\n~G' = G on entry to the function\n~  max(0, G) trips\n"},
      {C(GLOBAL "void f(void) { for (int k = 0; k < 3; k++) {" UP_TO_G
                "G *= 10; } }") "scevq a.c --set G=1",
       0, "f\n~\n~\n~111 in total\n"},
      {C(GLOBAL "void f(int n) { for (int k = 0; k < n; k++) {" UP_TO_G
                "G *= 10; other(); } }") "scevq a.c --set G=1 2>&1",
       1, "~no loop depends on a value called 'G'~\n"},
      {C(GLOBAL "void f(void) { G = 1000;" UP_TO_G "} void g(void) {" UP_TO_G
                "}") "scevq a.c --set G=1",
       0, "f\n~  1000 trips\ng\n~ = 1 trip\n"},
      {C(GLOBAL "void f(void) {" UP_TO_G "} void g(void) {" UP_TO_G
                "}") "scevq a.c --assume 'g:G <= 3'",
       0, "f\n~  max(0, G) trips\ng\n~  max(0, G) trips, at most 3\n"});
}

Test(scevq_truth, what_some_path_writes_is_not_given) {
  skip_without("clang");
  expect_runs({C(GLOBAL "void f(int fast) { if (fast) G = 1000;" UP_TO_G
                        "}") "scevq a.c --set G=2 --require-bound=999 2>/dev/null",
               1, "f\n~ at most 1000\n"},
              {C(GLOBAL "int get(void); void f(void) { int n = get(); if (get()) n = 1000;"
                        "for (int i = 0; i < n; i++) c++; }") "scevq a.c --assume 'n <= 2'",
               0, "f\n~ at most 1000\n"});
}

Test(scevq_truth, what_a_type_cannot_meet_is_an_error) {
  skip_without("clang");
#define UNSIGNED_LIMIT                                                                             \
  C("void g(void); void f(unsigned n) { for (unsigned i = 0; i < n; i++) g(); }")
  expect_runs(
      {UNSIGNED_LIMIT "scevq a.c --assume 'n == -1' 2>&1", 1, "~no values of the types~\n"},
      {UNSIGNED_LIMIT "scevq a.c --assume 'n > 5000000000' 2>&1", 1, "~no values of the types~\n"},
      {UNSIGNED_LIMIT "scevq a.c --set n=-1 2>&1", 1, "~does not fit in the 32 unsigned bits~\n"});
}

Test(scevq_truth, counters_in_memory) {
  skip_without("clang");
  expect_runs(
      {C("struct s { int have; short l[19]; }; float x; int g; volatile int port; void u(void), "
         "keep(int *);"
         "void a(struct s *p) { p->have = 0; while (p->have < 19) p->l[p->have++] = 0; }"
         "void b(void) { for (x = 0; x < 10; x += 1) g++; }"
         "void c(void) { for (volatile int i = 0; i < 11; i++) {} }"
         "void d(void) { g = 9; for (int i = 0; i < g; i++) port = i; }"
         "void e(void) { int i; for (i = 0; i < 5; i++) u(); keep(&i); }"
         "void f(void) { int i; keep(&i); for (i = 0; i < 5; i++) u(); }") "scevq a.c | grep '^ '",
       0, "~  19 trips\n~  10 trips\n~  11 trips\n~  9 trips\n~  5 trips\n~  unknown: ~\n"});
}

Test(scevq_truth, more_of_the_same_loses_no_answer) {
  skip_without("clang");
  expect_runs(
      {"echo \"void t(void); void f($(seq -s, -f 'int n%g' 60)) { for (int i = 0;; i++) {"
       " $(seq -f 'if (i >= n%g) break;' 60) t(); } }\" >a.c; scevq a.c --json | grep -c "
       "'\"exact\":{'",
       0, "1\n"},
      {"echo \"int get(int); void f(int n) { for (int i = 0; i < n;) switch (get(0)) {"
       " $(seq 200 | sed 's/.*/case &: get(&), i++; break;/') default: i++; } }\" >a.c; scevq a.c",
       0, "f\n~  max(0, n) trips\n"},
      {"echo \"int $(seq -s, -f g%g 40); int f(void) { int t = 0; for (int i = 0; i < $(seq -s+ -f "
       "g%g 40); i++)"
       " t++; return t; }\" >a.c; scevq a.c $(seq -f '--set g%g=1' 40)",
       0, "f\n~40 trips\n"});
}
