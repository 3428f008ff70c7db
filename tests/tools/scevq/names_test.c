// A formula is true under one reading of its names, in every format, and is short enough to read.
#include "tools/scevq/runs.h"

#define WITHOUT_PLACES " | sed -E 's/^ +([^ ]+:[0-9]+ +[a-z]+ +)?/  /'"
#define OF(function) "scevq readings.c --function " function " "
#define TEXT " --json | grep -o '\"text\":\"[^\"]*'"

Test(scevq_names, a_name_has_one_reading) {
  skip_without("clang");
  expect_runs({"scevq readings.c" WITHOUT_PLACES " | diff - readings.txt", 0, ""});
}

Test(scevq_names, marks_are_explained_in_every_format) {
  skip_without("clang");
  expect_runs(
      {OF("scaled") TEXT, 0, "\"text\":\"max(0, 100*G'), where G' = G at line 60\n"},
      {OF("scaled") "--annotate | grep G\\'", 0, "max(0, 100*G'), where G' = G at line 60\n"},
      {OF("scaled") "--smt | grep \"^; G\\|declare\"", 0,
       "(declare-const |scaled.G'| Int)\n; G' = G at line 60\n"},
      {OF("current") "--explain | grep 'variable  n'", 0, "~n = n - k1 (~)\n"});
}

Test(scevq_names, json_has_the_whole_formula) {
  skip_without("clang");
  expect_runs(
      {OF("wraps --function lengthy") TEXT " | sort", 0,
       "~(small - 1) mod 256\n~(x - 1) mod 2^32\n~max(0, min(~margin / 7~))\n~x*y mod 2^32\n"});
}

Test(scevq_names, a_given_name_is_the_one_that_is_shown) {
  skip_without("clang");
  expect_runs(
      {OF("copied") "--set m=3" WITHOUT_PLACES, 0,
       "copied\n~ = 3 trips\n  m = 3 trips\n~ 9 in total\n"},
      {OF("next") "--set 's->next->n=4'", 0, "next\n~ = 4 trips\n"},
      {OF("shadowed") "--set n=4" WITHOUT_PLACES, 0,
       "shadowed\n  max(0, n' - 3) trips\n  n' = get() at line 84\n"},
      {OF("unions") "--set 'p->u.length=1' --set 'p->right=2' --set 'p->v.size=4'", 0,
       "unions\n~ = 7 trips\n~\n"},
      {OF("elements") "--assume 'end - p <= 10' | sed -n 2p", 0, "~end - p~ trips, at most 10\n"},
      {OF("elements") "--assume 'address(end) - bytes <= 10' | sed -n 3p", 0,
       "~ trips, at most 10\n"});
}

Test(scevq_names, optimized_code_and_code_without_debug_information) {
  skip_without("clang");
  expect_runs(
      {OF("replaced") "-- -O1 | grep -c '[ (]s->n'", 1, "0\n"},
      {"echo 'define void @f(i8 %n) {\nentry: %n.addr = alloca i8\n store i8 %n, ptr %n.addr\n"
       " %c = icmp eq i8 %n, 7\n br i1 %c, label %set, label %join\n"
       "set: %v = load volatile i8, ptr null\n store i8 %v, ptr %n.addr\n br label %join\n"
       "join: %end = load i8, ptr %n.addr\n br label %h\n"
       "h: %i = phi i8 [0, %join], [%j, %b]\n %t = icmp ult i8 %i, %end\n br i1 %t, label %b, "
       "label %x\n"
       "b: %j = add i8 %i, 1\n br label %h\nx: ret void }' >a.ll; scevq a.ll",
       0, "f\n~\n~n' = n where branches join in %join\n"});
}

#define COUNTS " | sed -En 's/^ +[^ ]+:[0-9]+ +[^ ]+ +//p'"

Test(scevq_names, containers_of_cxx) {
  skip_without("clang++");
  expect_runs({"clang++ -std=c++17 -g -fstandalone-debug -S -emit-llvm sizes.cpp -o a.ll\n"
               "scevq a.ll --function sum --function pairs --function text --function rows"
               " --function first --function ring" COUNTS "\n"
               "scevq a.ll --function pairs --set 'v.size()=10' | grep -o '= 45 in total'\n"
               "scevq a.ll --function pairs --set 'size(v)=4' | grep -o '= 4 trips'\n"
               "scevq a.ll --function sum --assume 'this->items.size() <= 7'" COUNTS "\n"
               "scevq a.ll --function total --set 'v.size()=3'" COUNTS "\n"
               "scevq a.ll --function total --set 'v.size()=-3' 2>&1 | grep -c 'no size'\n"
               "scevq a.ll --cost --json --function total --set 'v.size()=3'"
               " | grep -o '\"order\":\"v.size()\"' | uniq",
               0,
               "this->items.size() trips\n"
               "v.size() trips\nv.size() - i - 1 trips\n"
               "t.size() trips~\n"
               "m.size() trips\nm[i].size() trips\n"
               "max(0, v[0]) trips\n"
               "__end1 - __begin1 trips\n"
               "= 45 in total\n= 4 trips\n"
               "this->items.size() trips, at most 7\n"
               "v.size() = 3 trips\n1\n\"order\":\"v.size()\"\n"});
}

#define ORDER_OF(function, flags)                                                                  \
  "scevq a.c --cost --json --function " function " -- " flags " | grep -o '\"order\":\"[^\"]*' | " \
  "tail -1 | cut -c10-\n"

Test(scevq_names, a_cost_names_only_values_on_entry) {
  skip_without("clang");
  expect_runs(
      {"echo 'struct node { struct node *next; }; int g; unsigned long strlen(const char *);\n"
       "int pick(int) __attribute__((const));\n"
       "static int spin(int n) { int k = 0; while (n-- > 0) k += pick(n); return k; }\n"
       "static int by_g(void) { return spin(g); }\n"
       "int hides(int g) { return by_g(); }\n"
       "int moved(struct node *p) { int k = 0; for (p++; p; p = p->next) k++; return k; }\n"
       "int cast(void *p, int n) { n = ((int *)p)[n]; return spin(n); }\n"
       "long chosen(char *s, char *t, int n) { s = n ? s : t; return strlen(s); }' >a.c\n" //
       ORDER_OF("hides", "-O0") ORDER_OF("moved", "-O0") ORDER_OF("cast", "-O0")
           ORDER_OF("chosen", "-O1"),
       0, "g'\nlength(address(p) + 8)\n*(p + 4*n)\nstrlen(n == 0 ? t : s)\n"});
}

// Newer optimizers keep only the last record of each parameter.
Test(scevq_names, swapped_parameters_are_as_they_were_passed) {
  skip_without("clang");
  expect_runs({"echo 'volatile long s; void f(int *a, int *b) { int *t = a; a = b; b = t;\n"
               "for (int i = 0; i < *a; i++) s++; }' >a.c\n"
               "scevq a.c -- -O1" COUNTS "\n"
               "clang -O1 -g -S -emit-llvm a.c && scevq a.ll" COUNTS,
               0, "*b trips\n*b trips\n"});
}

Test(scevq_names, a_total_marks_a_list_that_the_nest_computes) {
  skip_without("clang");
  expect_runs({"echo 'struct node { struct node *next; };\n"
               "void f(struct node *p, struct node *heads, int n) {\n"
               "for (int i = 0; i < n; i++) for (p = heads + 1; p; p = p->next) {} }' >a.c\n"
               "scevq a.c | grep total",
               0, "~max(0, n)*length(p') in total, where p' = ~\n"});
}

Test(scevq_names, an_address_is_no_bound) {
  skip_without("clang");
  expect_runs(
      {"echo 'void f(char *s) { while (*s) s--; }' >a.c; scevq a.c", 0, "f\n~unknown: ~\n"});
}

Test(scevq_names, a_comparison_that_is_not_seen_is_named) {
  skip_without("clang");
  expect_runs(
      {"echo '#include <stdlib.h>\ntypedef int Order(const void *, const void *); Order other;\n"
       "static int own(const void *a, const void *b) { return 0; }\n"
       "void f(int *a, int n) { qsort(a, n, 4, own); }\n"
       "void g(int *a, int n) { qsort(a, n, 4, other); }\n"
       "void h(int *a, int n, Order *given) { qsort(a, n, 4, given); }' >a.c\n"
       "for f in f g h; do scevq a.c --cost --json --function $f | grep -o '\"unseen[^]]*'; done",
       0, "\"unseen\":[\n\"unseen\":[\"qsort\"\n\"unseen\":[\"qsort\"\n"});
}

Test(scevq_names, slices_of_rust) {
  skip_without("rustc");
  expect_runs({"echo 'pub fn a(d: &[u32], t: fn(u32)) { for x in d { t(*x) } }\n"
               "pub fn b(s: &String, t: fn(usize)) { for i in 0..s.len() { t(i) } }\n"
               "pub fn c(d: &[usize], t: fn(usize)) { for i in 0..d[0] { t(i) } }' >a.rs\n"
               "scevq a.rs --set d.length=3 --set 's.len()=4'" COUNTS " | sort",
               0, "d.len() = 3 trips\nd[0] trips\ns.len() = 4 trips\n"});
}

Test(scevq_names, arrays_of_fortran) {
  skip_without("flang");
  expect_runs({"scevq extents.f90 --set 'size(a,2)=5' --set c.n=2" COUNTS, 0,
               "size(a,2) = 5 trips\n"
               "size(a,1) trips if size(a,1) < 2^31\n"
               "max(0, c%n) = 2 trips\n"
               "size(c%v) trips if size(c%v) < 2^31\n"
               "max(0, n) trips\nmax(0, p(i+1) - p(i)) trips\n"
               "max(0, q(2,n) + x(3)) trips\n"
               "len(s) trips if len(s) < 2^31\n"
               "max(0, k) trips\n"
               "n trips\n"});
}

// The second loop runs to a value that `p(n)` no longer has.
Test(scevq_names, fir_has_the_names_of_its_source) {
  expect_runs(
      {"scevq extents.fir" COUNTS, 0, "max(0, p(n+1)) trips\nmax(0, %11) trips\n~size(x)~\n"},
      {"scevq extents.fir --set 'size(x)=4' --set %end=2" COUNTS, 0,
       "max(0, p(n+1)) = 2 trips\n~\n~size(x)~ = 4 trips\n"});
}

Test(scevq_names, what_goes_into_a_long_computation_can_be_set) {
  skip_without("clang");
  expect_runs({"echo 'int G; void f(void) { long n = (G % 7 + G % 5) * (G % 3 + G % 11) / 2;\n"
               "for (long i = 0; i < n; i++); }' | scevq -x c --set G=13" COUNTS,
               0, "~13 trips\n"});
}

Test(scevq_names, a_helper_writes_what_was_given) {
  skip_without("clang");
  expect_runs(
      {"echo 'int G; static void init(void) { G = 5; } static void twice(void) { G *= 2; }\n"
       "void a(void) { init(); for (int i = 0; i < G; i++); }\n"
       "void b(void) { twice(); for (int i = 0; i < G; i++); }' | scevq -x c --set G=3" COUNTS,
       0, "5 trips\n~ = 6 trips\n"});
}

Test(scevq_names, a_switch_reads_a_signed_counter_as_signed) {
  skip_without("clang");
  expect_runs({"echo 'void f(int i) { for (; i < 100; i++) switch (i) { case 7: return; } }'"
               " | scevq -x c --explain | grep -c 'mod 2^32'",
               1, "0\n"});
}

Test(scevq_names, each_procedure_has_its_own_names_for_a_common_block) {
  skip_without("flang");
  expect_runs(
      {"printf 'subroutine f; common /b/ m, n, l(5)\\n do i = m, n; end do\\n"
       "do i = 1, l(3); end do; end\\n"
       "subroutine g; common /b/ n, m, k(5)\\n do i = n, m; end do; end' >a.f90;"
       "scevq a.f90" WITHOUT_PLACES,
       0, "f\n  max(0, n - m + 1) trips\n  max(0, l(3)) trips\ng\n  max(0, m - n + 1) trips\n"});
}

Test(scevq_names, the_parts_of_a_global_that_an_optimizer_has_split) {
  skip_without("clang");
  expect_runs(
      {"echo 'static struct { int a, b; } s; void t(void);"
       "void set(int a, int b) { s.a = a; s.b = b; }"
       "void f(void) { for (int i = 0; i < s.b; i++) t(); for (int i = 0; i < s.a; i++) t(); }'"
       " >a.c; scevq a.c -- -O1" WITHOUT_PLACES,
       0, "f\n  s.b trips if s.b does not change\n  s.a trips if s.a does not change\n"});
}

Test(scevq_names, a_name_of_another_scope_is_qualified) {
  skip_without("clang");
  expect_runs({"echo 'struct B { int n, m; }; struct D : B { int n; };"
               "int n; namespace a { int n; } struct S { static int n; }; int S::n;"
               "void f(D &d) { for (int i = d.n; i < d.B::n; i++); for (int i = 0; i < d.m; i++);"
               " for (int i = n; i < a::n; i++); for (int i = 0; i < S::n; i++); }' >a.cpp;"
               "scevq a.cpp --set d.B::n=7 --set d.n=2" WITHOUT_PLACES,
               0,
               "f(D&)\n  max(0, d.B::n - d.n) = 5 trips\n  max(0, d.m) trips\n"
               "  max(0, a::n - n) trips\n  max(0, S::n) trips\n"});
}

Test(scevq_names, elements_of_a_vector_of_rust) {
  skip_without("rustc");
  expect_runs(
      {"echo 'pub fn f(g: &Vec<Vec<u32>>, p: &Vec<u64>, u: usize) {"
       "for _ in &g[u] {} for _ in p[u]..p[u + 1] {} for _ in p[1]..p[3] {} }' >a.rs;"
       "scevq a.rs" WITHOUT_PLACES,
       0,
       "a::f\n  g[u].len() trips\n  max(0, p[u+1] - p[u]) trips\n  max(0, p[3] - p[1]) trips\n"});
}

Test(scevq_names, a_slice_that_was_swapped_is_not_named_as_it_was_passed) {
  skip_without("rustc");
  expect_runs(
      {"echo \"pub fn f<'a>(mut d: &'a [u32], mut e: &'a [u32], t: fn()) {"
       "std::mem::swap(&mut d, &mut e); for _ in d { t() } }\" >a.rs;"
       "scevq a.rs -- -O | sed -n '2{s/d[.]len()/wrong/;p}' | grep -v wrong | grep -c trips",
       0, "1\n"});
}

Test(scevq_names, the_list_of_values_marks_them_by_their_names_in_the_ir) {
  skip_without("clang");
  expect_runs({"echo 'int G; void f(void) { G *= 100; for (int i = 0; i < G; i++); }' |"
               "scevq -x c --values | grep %0",
               0, "~, on exit max(0, 100*%0)\n      %0 = G at line 1\n"});
}
