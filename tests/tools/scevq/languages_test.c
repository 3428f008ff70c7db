// Everyday loops of each language, held against native runs.
#include "tools/scevq/runs.h"

#define EVERYDAY "cp \"$SOURCE\"/tests/tools/scevq/everyday/* .;"

Test(scevq_languages, rust) {
  skip_without("rustc");
  expect_runs({EVERYDAY
               "rustc --edition=2021 -g -Cdebug-assertions=off -Ccodegen-units=1 "
               "--emit=llvm-ir,link loops.rs &&"
               "sh compare.sh loops.ll ./loops n 'd.len()' 's.len()' 'v.len()' 'g.cells.len()'",
               0,
               "49 loops\nno number: chain\nno number: chain_ranges\n"
               "no number: step_by_inclusive\n"});
}

Test(scevq_languages, cxx) {
  skip_without("clang");
  expect_runs({EVERYDAY "clang++ -std=c++20 -w -g -fstandalone-debug -S -emit-llvm loops.cpp &&"
                        "clang++ loops.ll -o loops &&"
                        "sh compare.sh loops.ll ./loops n 'v.size()' 's.size()' 'g.cells.size()'",
               0, "~ loops\n"});
}

// gcc brings its own runtime for OpenMP, so it builds the programs that are run.
Test(scevq_languages, fortran) {
  skip_without("flang");
  skip_without("gfortran");
  expect_runs({EVERYDAY
               "gfortran -fopenmp loops.f90 -o loops && rm loops.mod &&"
               "sh compare.sh 'loops.f90 -- -fopenmp' ./loops n 'size(x)' 'len(s)' 'g%rows'",
               0, "25 loops\n"});
}

Test(scevq_languages, openmp) {
  skip_without("clang");
  skip_without("gcc");
  expect_runs({EVERYDAY "gcc -fopenmp openmp.c -o openmp &&"
                        "sh compare.sh 'openmp.c -- -fopenmp' ./openmp n",
               0, "8 loops\n"});
}

#define SHARED(clauses, loops)                                                                     \
  "printf 'int c; void f(int n, int m) {\\n#pragma omp parallel for reduction(+:c) " clauses       \
  "\\n" loops " c++; }' >a.c; scevq a.c "
#define RECTANGLE "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++)"

Test(scevq_languages, a_shared_loop_may_be_empty) {
  skip_without("clang");
  expect_runs(
      {SHARED("", "for (int i = 2; i < n; i++)") "-- -fopenmp", 0, "f\n~  max(0, n - 2) trips\n"},
      {SHARED("collapse(2)", RECTANGLE) "-- -fopenmp", 0,
       "f\n~  n*m trips (0 if n <= 0 || m <= 0)\n"},
      {SHARED("collapse(2)", RECTANGLE) "--set n=-2 --set m=-3 -- -fopenmp", 0, "f\n~ 0 trips\n"});
}

#define SIMD(clauses, loops)                                                                       \
  "printf 'void f(int n, int m, int *a) {\\n#pragma omp simd " clauses "\\n" loops                 \
  " a[i] = 0; }' >a.c; scevq a.c -- -fopenmp"

Test(scevq_languages, a_count_allows_for_a_test_that_the_source_does_not_show) {
  skip_without("clang");
  expect_runs({SIMD("", "for (int i = 2; i < n; i++)"), 0, "f\n~  max(0, n - 2) trips\n"},
              {SIMD("collapse(2)", RECTANGLE), 0, "f\n~  n*m trips (0 if n <= 0 || m <= 0)\n"},
              {"printf '#include <algorithm>\\nint *f(int *a, int n) { return "
               "std::max_element(a, a + n); }' >a.cpp; scevq a.cpp | grep max_element",
               0, "~  max(0, n - 1) trips\n"});
}

Test(scevq_languages, a_collapsed_triangle_is_not_counted_as_a_rectangle) {
  skip_without("clang");
  expect_runs(
      {SHARED("collapse(2)",
              "for (int i = 0; i < 10; i++) for (int j = 0; j < i; j++)") "-- -fopenmp | sed -n 2p",
       0, "~  at most 90 trips\n"});
}

#define CHUNKED(schedule, bound)                                                                   \
  SHARED("schedule(" schedule ")", "for (int i = 0; i < 50; i++)")                                 \
  "--require-bound=" bound " -- -fopenmp >/dev/null 2>&1"

Test(scevq_languages, the_gate_bounds_a_shared_loop_whatever_its_schedule) {
  skip_without("clang");
  expect_runs({CHUNKED("dynamic", "50"), 0, ""}, {CHUNKED("dynamic", "49"), 1, ""},
              {CHUNKED("static, 3", "50"), 0, ""}, {CHUNKED("static, 3", "49"), 1, ""});
}

Test(scevq_languages, a_value_is_given_to_what_a_reference_refers_to) {
  skip_without("clang");
#define REFERENCE "echo 'void f(int &n) { for (int i = n; i < 5; i++); }' >a.cpp; scevq a.cpp "
  expect_runs({REFERENCE "--set n=-3", 0, "f(int&)\n~  max(0, 5 - n) = 8 trips\n"},
              {REFERENCE "--assume 'n < 0'", 0, "f(int&)\n~  5 - n trips\n"});
}

Test(scevq_languages, only_a_slice_of_rust_has_the_length_of_its_reference) {
  skip_without("rustc");
  expect_runs(
      {"echo 'pub struct Bits([u8]); impl Bits { pub fn len(&self) -> usize { 8 * self.0.len() } }"
       "pub fn f(b: &Bits, t: fn()) { for _ in &b.0 { t() } }' >a.rs; scevq a.rs",
       0, "a::f\n~  b.length trips\n"});
}

Test(scevq_languages, a_method_of_a_trait_is_named_after_its_type) {
  skip_without("rustc");
  expect_runs({"echo 'pub struct S(fn() -> u8); impl Iterator for S { type Item = u8;"
               "fn next(&mut self) -> Option<u8> { loop { if self.0() == 1 { return None } if "
               "self.0() == 2 { return Some(2) } } } } pub fn f(s: S) { for _ in s {} }' >a.rs;"
               "scevq a.rs --function f",
               0, "a::f\n~ a call of a::S::next at line 1\n"});
}

Test(scevq_languages, an_inner_loop_of_fortran_names_the_outer_variable) {
  skip_without("flang");
  expect_runs({"echo 'subroutine f(n); do j = 1, n; do i = j, n; end do; end do; end' >a.f90;"
               "scevq a.f90 | sed -n 3p",
               0, "~  n - j + 1 trips\n"});
}

#define CXX(code)                                                                                  \
  "printf '#include <algorithm>\\n#include <string>\\n#include <vector>\\nusing namespace "        \
  "std;\\n" code "' >a.cpp; scevq a.cpp | grep '^ '"

Test(scevq_languages, a_container_that_is_passed_by_value_is_a_parameter) {
  skip_without("clang");
  expect_runs({CXX("void f(vector<int> v) { for (int x : v); }\\n"
                   "void g(vector<int> v) { v.pop_back();\\n for (int x : v); }\\n"
                   "void h(string s) { s += s;\\n for (size_t i = 0; i < s.size(); i++); }\\n"
                   "void k(vector<int> &v) { sort(v.begin(), v.end()); v.resize(9); }"),
               0,
               "~:5  for  v.size() trips\n~:7  for  size' trips\n~ size' = v.size() at line 7\n"
               "~:9  for  size' trips if size' does not change\n~ size' = s.size() at line 9\n"});
}

#define RUST(body)                                                                                 \
  "printf 'pub fn f(ok: fn() -> bool) {\\n let mut i = 0;\\n" body "}' >a.rs; scevq a.rs"

Test(scevq_languages, a_trip_of_rust_is_a_run_of_the_body) {
  skip_without("rustc");
  expect_runs({RUST("while ok() && i < 10 { i += 1 }\\n"
                    "i = 0; while { ok(); i += 1; i < 4 } {}\\n"
                    "for _ in 0..5 {}\\n"
                    "for j in 0..10 {\\n if j == 4 { break }\\n i += 1\\n}\\n"
                    "for j in 0..10 {\\n i += 1;\\n if j == 4 { break }\\n ok();\\n}\\n"
                    "i = 0; loop { i += 1; if i == 7 { break } ok(); }\\n"
                    "i = 0; loop { if i == 7 { break } i += 1 }\\n"),
               0,
               "a::f\n~ at most 10\n~\n~  3 trips\n~  5 trips\n~  4 trips\n~  5 trips\n~  7 trips\n"
               "~  7 trips\n"},
              {RUST("static SPANS: &[(u32, u32)] = &[(16, 2), (64, 5), (99, 1)];\\n"
                    "for (first, count) in SPANS { for _ in *first..first + count { ok(); } }"),
               0, "a::f\n~  3 trips\n~\n~  8 in total\n"});
}

Test(scevq_languages, an_inner_loop_of_rust_names_the_outer_variable) {
  skip_without("rustc");
  expect_runs({"echo 'pub fn f(n: usize, t: fn()) { for i in 0..n { for _ in i + 1..n { t() } } }' "
               ">a.rs; scevq a.rs",
               0, "a::f\n~  n trips\n~  n - i - 1 trips\n~  n*(n-1)/2 in total, O(n^2)\n"});
}

#define COUNTDOWN(type, get, set)                                                                  \
  "echo 'pub struct S { " type " } pub fn f(s: &mut S, t: fn()) { while " get " > 0 { " set        \
  "; t() } }' >a.rs; scevq a.rs | sed -n 2p | grep -c 'loop  s.* trips$'"

Test(scevq_languages, a_call_cannot_write_what_rust_has_borrowed) {
  skip_without("rustc");
  expect_runs(
      {COUNTDOWN("v: Vec<u8>", "s.v.len()", "s.v.pop()"), 0, "1\n"},
      {COUNTDOWN("v: Vec<u8>, p: Option<std::marker::PhantomPinned>", "s.v.len()", "s.v.pop()"), 1,
       "0\n"},
      {COUNTDOWN("n: std::cell::Cell<u8>", "s.n.get()", "s.n.set(s.n.get() - 1)"), 1, "0\n"});
}

Test(scevq_languages, a_nest_over_a_constant_table_is_added_up) {
  skip_without("clang");
  expect_runs(
      {"echo 'static const struct { char pad; short count; } rows[] = {{1, 2}, {7, -5}, "
       "{3, 300}}; int c; void f(void) { for (int i = 0; i < 3; i++)"
       " for (int j = 0, n = rows[i].count; j < n; j++) c++; }' >a.c; scevq a.c | tail -n 1",
       0, "~  302 in total\n"});
}

#define CONSTANTS "func.func @f(%a: i8, %b: i8, %s: i8) {\n"
#define EACH_RANGE(loop)                                                                           \
  "echo '" CONSTANTS loop "\nreturn\n}' >a.mlir;"                                                  \
  "for r in '0 9 3' '0 10 3' '9 0 -3' '10 0 -3' '4 4 1' '5 4 2' '4 5 -2'; do set -- $r;"           \
  "scevq a.mlir --set a=$1 --set b=$2 --set s=$3 | sed -n 's/.* = \\([0-9]*\\) trip.*/\\1/p';"     \
  "done | xargs"
#define EXCLUSIVE "3 4 3 4 0 0 0\n"
#define INCLUSIVE "4 4 4 4 1 0 0\n"
#define OMP(word)                                                                                  \
  "omp.wsloop {\nomp.loop_nest (%i) : i8 = (%a) to (%b) " word " step (%s) {\nomp.yield\n}\n}"
#define ACC                                                                                        \
  "acc.loop vector(%b : i8) control(%i : i8) = (%a : i8) to (%b : i8) step (%s : i8) "             \
  "{\nacc.yield\n}"
#define GENERIC(name, operands, properties, types)                                                 \
  "\"" name "\"(" operands ") <{" properties                                                       \
  "}> ({\n^bb0(%i: i8):\n\"some.yield\"() : () -> ()\n}) : (" types ") -> ()"

Test(scevq_languages, loops_of_openmp_and_openacc_in_mlir) {
  expect_runs({EACH_RANGE(OMP("")), 0, EXCLUSIVE}, {EACH_RANGE(OMP("inclusive")), 0, INCLUSIVE},
              {EACH_RANGE(ACC), 0, EXCLUSIVE},
              {EACH_RANGE(ACC " attributes {inclusiveUpperbound = array<i1: true>}"), 0, INCLUSIVE},
              {EACH_RANGE(GENERIC("omp.loop_nest", "%a, %b, %s", "loop_inclusive", "i8, i8, i8")),
               0, INCLUSIVE},
              {EACH_RANGE(GENERIC("acc.loop", "%a, %b, %s, %b",
                                  "inclusiveUpperbound = array<i1: false>", "i8, i8, i8, i8")),
               0, EXCLUSIVE});
}
