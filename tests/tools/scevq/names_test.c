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
