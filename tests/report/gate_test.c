// The gate passes only what it has checked, and says what that was.
#include "tools/scevq/runs.h"

// Prints each function of the source whose verdict is not what its name says, and their number.
#define EACH_FUNCTION(source, input)                                                               \
  "n=0; for f in $(grep -oE '(pass|fail)_[a-z_]+' " source " | sort -u); do n=$((n + 1));"         \
  "scevq " input " --function $f --require-bound=10 >/dev/null 2>err && got=pass || got=fail;"     \
  "grep -q '^scevq: gate: ' err && [ $got = ${f%%_*} ] || { echo $f; cat err; }; done; echo $n"

#define DATA "\"$SOURCE\"/tests/report/data/"
#define GATE(source, options) "printf '" source "' >a.c; scevq a.c >/dev/null " options

Test(gate, sees_each_kind_of_cycle_in_c) {
  skip_without("clang");
  expect_runs(
      {"cp " DATA
       "cycles.c .; clang -w -g -S -emit-llvm -fno-discard-value-names cycles.c;" EACH_FUNCTION(
           "cycles.c", "cycles.ll"),
       0, "42\n"});
}

Test(gate, sees_each_kind_of_call_in_cxx) {
  skip_without("clang");
  expect_runs({"cp " DATA "cycles.cpp .; clang++ -g -S -emit-llvm cycles.cpp;" EACH_FUNCTION(
                   "cycles.cpp", "cycles.ll"),
               0, "6\n"});
}

Test(gate, sees_each_kind_of_cycle_in_mlir) {
  expect_runs({"cp " DATA "cycles.mlir .;" EACH_FUNCTION("cycles.mlir", "cycles.mlir"), 0, "12\n"},
              {"scevq " DATA "cycles.mlir --function fail_kernel --set n=7", 0,
               "fail_kernel\n  ~:13  scf.for  ~ = 7 trips\n"},
              {"echo 'affine.for %i = 0 to 9 {}' | scevq -x mlir --require-bound=8 >/dev/null", 1,
               "<stdin>:1:1: error: the bound on this loop is 9 trips, which is more than 8\n~\n"});
}

Test(gate, sees_the_body_of_an_inline_function) {
  skip_without("clang");
  expect_runs({GATE("int more(void);\\n#ifndef __OPTIMIZE__\\ninline void spin(void) { while "
                    "(more()); }\\n#endif\\n"
                    "void f(void) { spin(); }",
                    "--require-bound"),
               1, "a.c:3:26: error: ~\n~ 1 failed; called and not seen: more\n"});
}

Test(gate, follows_the_calls_that_a_back_end_makes) {
  skip_without("clang");
  expect_runs({GATE("int more(void); __int128 f(__int128 x, __int128 y) { return x / y; }\\n"
                    "__int128 __divti3(__int128 x, __int128 y) { while (more()); return x; }",
                    "--function f --require-bound"),
               1, "a.c:2:45: error: ~\n~ 1 failed; called and not seen: more\n"},
              {GATE("int more(void); float f(float x) { return __builtin_floorf(x); }\\n"
                    "float floorf(float x) { while (more()); return x; }",
                    "--function f --require-bound"),
               1, "a.c:2:25: error: ~\n~ 1 failed; called and not seen: more\n"});
}

Test(gate, follows_calls_across_inputs_in_any_order) {
  skip_without("clang");
  expect_runs(
      {"echo 'void g(void); void f(void) { g(); }' >a.c;"
       "echo 'void f(void); void g(void) { f(); }' >b.c;"
       "scevq a.c b.c --require-bound 2>1 >/dev/null; scevq b.c a.c --require-bound 2>2 "
       ">/dev/null; cmp 1 2; cat 1",
       0,
       "a.c:1:30: error: this call is recursive (f -> g -> f), and the depth has no proven bound\n"
       "scevq: gate: 0 loops proved, 0 trusted, 0 waived, 1 failed\n"});
}

#define RECURSIONS                                                                                 \
  "echo 'int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }\n"                               \
  "int bits(unsigned n) { return n < 2 ? 1 : 1 + bits(n / 2); }\n"                                 \
  "int walk(const char *s) { return *s ? 1 + walk(s + 1) : 0; }\n"                                 \
  "int main(void) { return down(99) + bits(5); }' >a.c;"
#define PASSES "scevq: gate: 0 loops proved, 0 trusted, 0 waived\n"
#define FAILS "scevq: gate: 0 loops proved, 0 trusted, 0 waived, 1 failed\n"

Test(gate, bounds_the_depth_of_a_recursion) {
  skip_without("clang");
  expect_runs(
      {RECURSIONS "scevq a.c --function bits --require-bound=33 >/dev/null", 0, PASSES},
      {RECURSIONS "scevq a.c --function bits --require-bound=32 >/dev/null", 1,
       "~ (bits -> bits), and the bound on its depth is 33, which is more than 32\n" FAILS},
      {RECURSIONS "scevq a.c --function down --require-bound >/dev/null", 1,
       "~ (down -> down), and the depth has no proven bound\n" FAILS},
      {RECURSIONS "scevq a.c --function down --require-bound --assume 'n >= 0' >/dev/null", 0,
       PASSES},
      {RECURSIONS "scevq a.c --function walk --require-bound >/dev/null", 1,
       "~ (walk -> walk), and the depth has no proven bound\n" FAILS},
      {RECURSIONS "scevq a.c --entry main --require-bound=100 >/dev/null", 0, PASSES},
      {RECURSIONS "scevq a.c --entry main --require-bound=99 >/dev/null", 1,
       "~ (down -> down), and the bound on its depth is 100, which is more than 99\n" FAILS});
}

Test(gate, the_closing_line_says_what_was_not_proved) {
  skip_without("clang");
  expect_runs(
      {GATE("void zed(void), abc(void); volatile int v;\\nvoid w(void) { while (v); }\\n"
            "void f(void (*p)(void)) { for (int i = 0; i < 3; i++) zed();\\n"
            "p(); abc(); zed();\\n__asm__(\"nop\"); while (v); // scevq: max 2\\n}",
            "--require-bound=3 --waive w"),
       0,
       "scevq: gate: 1 loop proved, 1 trusted, 1 waived; called and not seen: abc, zed; "
       "calls through unknown pointers: a.c:4:1; inline assembly: a.c:5:1\n"},
      {GATE("int n; void f(int *p) { for (int i = 0; i < n; i++) p[i] = 0; }", "--require-bound=3"),
       1, "a.c:1:25: error: ~\nscevq: note: ~'--entry main'~\nscevq: gate: ~ 1 failed\n"});
}

Test(gate, a_waiver_exempts_a_cycle_only_if_it_covers_all_of_it) {
  skip_without("clang");
  expect_runs(
      {GATE("void b(void); void a(void) { b(); } void b(void) { a(); }",
            "--require-bound --waive a; scevq a.c --require-bound --waive '[ab]' >/dev/null"),
       0, "a.c:1:52: error: ~(b -> a -> b)~\n~ 1 failed\n~ 1 waived\n"},
      {"scevq triangle.ll --waive a", 2, "scevq: error: --waive ~\n~\n"});
}

Test(gate, a_selected_loop_answers_for_its_own_calls) {
  skip_without("clang");
  expect_runs(
      {GATE("volatile int v; void spin(void) { while (v); }\\nvoid f(void) {\\n"
            "for (int i = 0; i < 3; i++) v = i;\\nfor (int i = 0; i < 3; i++) spin(); }",
            "--require-bound --loop a.c:3; scevq a.c --require-bound --loop a.c:4 >/dev/null"),
       1,
       "scevq: gate: 1 loop proved, 0 trusted, 0 waived\n"
       "a.c:1:35: error: ~; it is in spin, reached from f\n~ 1 failed\n"});
}

Test(gate, starts_from_the_ways_in) {
  skip_without("clang");
  expect_runs(
      {"printf 'volatile int v; void unused(void) { while (v); }\\nint main(void) {}\\n"
       "__attribute__((constructor)) static void early(void) { while (v); }' >a.c;"
       "scevq a.c --entry main --require-bound >/dev/null; scevq a.c --entry mane",
       1,
       "a.c:3:56: error: ~\n~ 1 failed\n"
       "scevq: error: the entry is missing: no function is called 'mane'; there are ~main~\n"});
}

Test(gate, reaches_the_loops_of_a_library) {
  skip_without("clang");
  expect_runs(
      {"printf '#include <bits/stl_algobase.h>\\nbool f(int *a, int *b) { return std::mismatch(a, "
       "b, a + 1).first; }' >a.cpp;"
       "clang++ -g -S -emit-llvm a.cpp; scevq a.ll --require-bound=3 >/dev/null;"
       "scevq a.ll --require-bound=3 --waive 'std::*' >/dev/null",
       0, "~: error: ~; it is in std::__mismatch, reached from f\n~\n~ 1 failed\n~ 1 waived\n"});
}

Test(gate, an_optimizer_moves_no_loop_under_the_wrong_exemption) {
  skip_without("clang");
  expect_runs(
      {GATE("volatile int v; int more(void);\\nvoid f(void) {\\nwhile (more())\\nwhile (!v); // "
            "scevq: max 3\\n}",
            "--require-bound -- -O2"),
       1, "~\n~ 1 failed~\n"},
      {"printf 'namespace lib { inline void spin(volatile int *p) { while (*p); } }\\n"
       "void f(volatile int *p) { lib::spin(p); }' >a.cpp; clang++ -g -O2 -S -emit-llvm a.cpp;"
       "scevq a.ll --require-bound --waive 'lib::*' >/dev/null; scevq a.ll --require-bound --waive "
       "f >/dev/null",
       1, "~ 1 waived\na.cpp:1:~\n~ 1 failed\n"});
}

Test(gate, a_coroutine_fails_though_it_has_no_loop_left) {
  expect_runs({"printf 'define internal void @g.resume(ptr %%f) {\\n ret void\\n}\\n"
               "define void @g(ptr %%f) {\\n store ptr @g.resume, ptr %%f\\n ret void\\n}\\n' |"
               "scevq --require-bound --function g >/dev/null",
               1, "<stdin>:~ error: this coroutine may be resumed without end~\n~ 1 failed\n"});
}

Test(gate, an_empty_input_fails) {
  expect_runs(
      {": >a.mlir; scevq a.mlir triangle.ll --require-bound >/dev/null", 1,
       "a.mlir:1:1: error: this input defines no function~\n~ 1 failed~\n"},
      {": >a.mlir; scevq a.mlir triangle.ll --require-bound --waive a.mlir >/dev/null", 0, "~\n"},
      {"echo '@x = global i8 0' >a.ll; scevq a.ll --require-bound >/dev/null", 1, "~\n~\n"},
      {"echo '@x = global i8 0' >a.ll; scevq a.ll triangle.ll --require-bound >/dev/null", 0,
       "~\n"});
}

Test(gate, annotations_are_shown_and_are_never_the_proven_bound) {
  skip_without("clang");
  expect_runs({"printf '\\357\\273\\277volatile int v;\\r\\nvoid f(void) {\\r\\n\\t// scevq: max "
               "50\\r\\n\\twhile (v);\\r\\n}' >a.c;"
               "clang -gdwarf-5 -S -emit-llvm a.c; scevq a.ll; scevq a.ll --json | grep -o "
               "'\"max\":null[^}]*\"50\"';"
               "sed -i s/50/51/ a.c; scevq a.ll",
               0,
               "f\n  a.c:4  ~unknown~\n~  annotated as at most 50 "
               "trips\n\"max\":null~\"annotated\":\"50\"\n"
               "f\n  a.c:4  ~unknown~\n"});
}

Test(gate, a_program_is_whole_and_of_one_target) {
  expect_runs(
      {"echo 'target triple = \"avr\"' >a.ll; echo 'target triple = \"x86_64-pc-linux-gnu\"' >b.ll;"
       "echo 'target triple = \"x86_64-unknown-linux-gnu\"' >c.ll;"
       "scevq --program --json c.ll b.ll; scevq --program a.ll b.ll",
       1,
       "{\"file\":\"c.ll\",~\n{\"file\":\"b.ll\",~\nb.ll: error: one program cannot have different "
       "targets: ~avr\n"},
      {"scevq --program triangle.ll missing.ll", 1, "missing.ll: error: ~\n"});
}
