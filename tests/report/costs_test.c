// What the members of a cost say. tests/cost/ holds the bounds themselves against runs.
#include "tools/scevq/runs.h"

// Prints one member of the cost of `f`.
#define COST(source, member, flags)                                                                \
  "echo '" source "' >a.c; scevq --cost --json --function f a.c " flags                            \
  " | sed 's/.*\"cost\"://' | grep -oE '\"" member "\":(null|\"[^\"]*\"|\\[[^]]*\\])'"

#define CLEAR "static void clear(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }\n"
#define DOWN "static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }\n"
#define SPIN "int pick(void); static void spin(void) { while (pick()) {} }\n"

Test(costs, the_loops_beside_them_are_those_of_the_program) {
  skip_without("clang");
  expect_runs({"echo '" CLEAR "void f(int *a) { clear(a, 7); }' >a.c;"
               "scevq --cost --json a.c | grep -o '\"value\":\"7\",\"max\":\"7\"'",
               0, "\"value\":\"7\",\"max\":\"7\"\n"});
}

Test(costs, a_caller_proves_a_condition_or_takes_it_on) {
  skip_without("clang");
  expect_runs(
      {COST(DOWN "int f(int m) { return down(m - 3); }", "if", ""), 0, "\"if\":\"m >= 3\"\n"},
      {COST(DOWN "int f(int m) { return m > 0 ? down(m) : 0; }", "if", ""), 0, "\"if\":null\n"},
      {COST(DOWN "int f(int m) { return down(m); }", "if", "--assume 'm > 4'"), 0, "\"if\":null\n"},
      {COST(DOWN "int f(void) { return down(-1); }", "why", ""), 0,
       "\"why\":\"the call of down at a.c:2 has a bound only if n >= 0, which may not hold "
       "there\"\n"});
}

#define APPENDS                                                                                    \
  "#include <string.h>\nstruct node { struct node *next; };\n"                                     \
  "void add(char *d) { strcat(d, \"x\"); } void add_twice(char *d) { add(d), add(d); }\n"          \
  "void append(struct node *l, struct node *x) { while (l->next) l = l->next; l->next = x; }\n"    \
  "void f(char *d, struct node *l, struct node *x, int n) { for (int i = 0; i < n; i++) "

// An order "if the length does not change" would hide that these are quadratic.
Test(costs, a_loop_that_appends_does_not_keep_the_length) {
  skip_without("clang");
  expect_runs({COST(APPENDS "add_twice(d); }", "order", ""), 0, "\"order\":null\n"},
              {COST(APPENDS "append(l, x + i); }", "order", ""), 0, "\"order\":null\n"},
              {COST(APPENDS "{ char *p = d; while (*p) p++; *p = 1; } }", "order", ""), 0,
               "\"order\":null\n"},
              {COST(APPENDS "; add(d); }", "order", ""), 0, "\"order\":\"~strlen(d)~\"\n"});
}

Test(costs, a_value_needs_its_condition) {
  skip_without("clang");
  expect_runs(
      {COST(DOWN "int f(int m) { return down(m); }", "value", "--set m=7"), 0, "\"value\":\"8\"\n"},
      {COST(DOWN "int f(int m) { return down(m); }", "value", "--set m=-7"), 0, "\"value\":null\n"},
      {COST("#include <string.h>\nlong f(char *s) { return strlen(s); }", "value",
            "--set 'f:strlen(s)=12'"),
       0, "\"value\":\"12\"\n"});
}

Test(costs, what_is_left_out_is_named) {
  skip_without("clang");
  expect_runs(
      {COST("void far(void); static void g(void) { far(); } void f(void (*h)(void)) { g(); h(); }",
            "unseen", ""),
       0, "\"unseen\":[\"(*h)\",\"far\"]\n"},
      {COST(SPIN "int *f(int *p) { if (!*p) { spin(); return 0; } return p; }", "unseen", ""), 0,
       "\"unseen\":[\"spin\"]\n"},
      {COST(SPIN "static void g(void) { spin(); } void f(void) { g(); }", "why", ""), 0,
       "\"why\":\"the call of g at a.c:2 has no bound, because of the loop at a.c:1 in spin\"\n"});
}

Test(costs, a_pointer_takes_its_worst_target) {
  skip_without("clang");
  expect_runs({COST(CLEAR "static void rows(int *a, int n) { while (n-- > 0) clear(a, n); }\n"
                          "void f(int *a, int n) { (*a ? clear : rows)(a, n); }",
                    "order", ""),
               0, "\"order\":\"n^2\"\n"});
}

Test(costs, the_c_library_goes_through_bytes) {
  skip_without("clang");
  expect_runs(
      {COST("#include <string.h>\nvoid f(int *a, int n) { while (n-- > 0) memmove(a, a + 1, n); }",
            "order", ""),
       0, "\"order\":\"n^2\"\n"},
      {COST("#include <string.h>\nvoid f(char *s, int n) { while (n-- > 0) strcat(s, \"x\"); }",
            "order", ""),
       0, "\"order\":null\n"},
      {COST("#include <stdlib.h>\nstatic int less(const void *a, const void *b) { return a < b; }\n"
            "void f(int *a, size_t n) { qsort(a, n, 4, less); }",
            "order", ""),
       0, "\"order\":\"n*log(n)\"\n"});
}

Test(costs, erasing_from_a_vector_moves_the_rest) {
  skip_without("clang");
  expect_runs({COST("#include <vector>\nvoid f(std::vector<int> &v) { v.erase(v.begin()); }",
                    "order", "-x c++"),
               0, "\"order\":\"v.size()\"\n"});
}

Test(costs, work_that_mlir_hides_leaves_no_bound) {
  expect_runs(
      {"scevq --cost --json --function fail_recursion --function fail_unknown_region "
       "\"$SOURCE\"/tests/report/data/cycles.mlir | grep -o '\"cost\":{\"text\":null' | wc -l",
       0, "2\n"});
}
