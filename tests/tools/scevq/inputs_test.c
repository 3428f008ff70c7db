// scevq on each kind of input, with real compilers, and where its surroundings fail.
#include "tools/scevq/runs.h"

#define DIGITS(file, keyword) "digits\n  " file ":15  " keyword "  ~ trips, at most 10\n"

Test(scevq_inputs, c_in_each_form) {
  skip_without("clang");
  expect_runs({"scevq loops.c --function digits", 0, DIGITS("loops.c", "do")},
              {"scevq -x c --function digits <loops.c", 0, DIGITS("<stdin>", "do")},
              {"mkdir sub; cd sub; scevq \"${PWD%/sub}/loops.c\" --function digits", 0,
               DIGITS("/~/loops.c", "do")},
              {"cp loops.c '$(touch x); a.c'; scevq ./*a.c --function digits; ! [ -e x ]", 0,
               DIGITS("~$(touch x); a.c", "do")},
              {"echo 'void f(void) { for (int i = 0; i < N; i++); }' >n.c; scevq n.c -- -DN=7", 0,
               "f\n  n.c:1  for  7 trips\n"},
              {"echo 'void f(float *a) { for (int i = 0; i < 4099; i++) a[i] += 1; }' >v.c;"
               "scevq v.c -- -O2 | grep -c '(vectorized)'",
               0, "1\n"});
}

Test(scevq_inputs, bitcode) {
  skip_without("clang");
  skip_without("llvm-dis");
  expect_runs({"printf '#!/bin/sh\\nexit 3' >fake; chmod +x fake; echo BC >a.bc;"
               "scevq --compiler ./fake a.bc",
               1, "a.bc: error: ./fake could not compile it\n"},
              {"llvm-as triangle.ll || exit; scevq triangle.bc | grep -c trips;"
               "cat triangle.bc | scevq | grep -c trips",
               0, "2\n2\n"});
}

Test(scevq_inputs, cxx_is_demangled_and_the_system_is_hidden) {
  skip_without("clang");
  expect_runs({"scevq shapes.cpp | sed -n '1,3p;5,8p;$p'", 0,
               "geometry::Grid::area() const\n"
               "  shapes.cpp:14  for    max(0, this->rows) trips\n"
               "    shapes.cpp:15  for  max(0, this->columns) trips\n"
               "repeat<3>()\n  shapes.cpp:22  for  3 trips\n"
               "repeat<5>()\n  shapes.cpp:22  for  5 trips\n"
               "shapes.cpp: 1 loop of system headers not shown\n"},
              {"scevq shapes.cpp --system | grep -c '^  /usr/'", 0, "1\n"},
              {"scevq shapes.cpp --function repeat --function Grid::area | grep -v '^ '", 0,
               "geometry::Grid::area() const\nrepeat<3>()\nrepeat<5>()\n"});
}

Test(scevq_inputs, fortran_leaves_no_module_files) {
  skip_without("flang");
  expect_runs({"printf 'subroutine s\\nuse stencil\\nend\\n' >user.f90; mkdir t;"
               "TMPDIR=$PWD/t scevq stencil.f90 user.f90 --set n=9; find . -name '*.mod'; ls t",
               0,
               "stencil::smooth\n  stencil.f90:6  loop  ~ = 7 trips\n"
               "evens\n  stencil.f90:15  loop    ~ = 5 trips\n    stencil.f90:16  loop  ~\n"
               "~25 in total\nuser.f90: no loops\n"});
}

Test(scevq_inputs, rust) {
  skip_without("rustc");
  expect_runs({"scevq ranges.rs --function halve --set n=1024 -- --edition 2018", 0,
               "ranges::halve\n  ranges.rs:10  loop  ~ = 10 trips\n"},
              {"echo 'pub fn f(a: &[u8]) { let mut i = 0; while i < a.len() { i += 1 } }' >s.rs; "
               "scevq s.rs --set a.length=5",
               0, "s::f\n  s.rs:1  loop  a.len() = 5 trips\n"});
}

Test(scevq_inputs, ir_however_it_is_saved_or_sent) {
  expect_runs(
      {"scevq <tiles.mlir | tail -1", 0, "~max(0, n) in total, O(n)\n"},
      {"scevq - <triangle.ll >a; printf '\\357\\273\\277%s' \"$(sed 's/$/\\r/' triangle.ll)\" |"
       "scevq >b; cmp a b; wc -l <a",
       0, "4\n"},
      {"cat triangle.ll | scevq -x llvm /dev/stdin | wc -l", 0, "4\n"},
      {"scevq <loops.c", 1, "<stdin>: error: cannot tell the language; name it, as in '-x c'\n"},
      // A text that fills its last page has no slack after it.
      {"head -c 4096 /dev/zero | tr '\\0' ';' >page.ll; scevq page.ll", 0, "page.ll: no loops\n"});
}

Test(scevq_inputs, the_newest_compiler_is_chosen) {
  expect_runs(
      {"q=$(command -v scevq); mkdir a b; for c in a/clang-9 b/clang-21 b/clang-format-99; do "
       "printf '#!/bin/sh\\nexit 1' >$c; chmod +x $c; done; ln -s clang-9 a/clang;"
       "PATH=$PWD/a:$PWD/b $q loops.c",
       1, "loops.c: error: ~/b/clang-21 could not compile it\n"},
      {"q=$(command -v scevq); printf '#!/bin/sh\\nexit 1' >flang-new-19; chmod +x flang*; "
       "PATH=$PWD $q stencil.f90",
       1, "stencil.f90: error: ~/flang-new-19 could not compile it\n"},
      {"q=$(command -v scevq); PATH=$PWD $q loops.c", 1,
       "loops.c: error: this needs clang, ~apt install clang~\n"});
}

Test(scevq_inputs, a_project_goes_on_after_a_file_that_fails) {
  skip_without("clang");
#define PROJECT                                                                                    \
  "mkdir build; echo 'void f(void) { for (int i = 0; i < N; i++); }' | tee a.c >b.c; "             \
  "echo 'int (' >bad.c; cat >build/compile_commands.json <<EOF\n"                                  \
  "[{\"directory\": \"$PWD/build\", \"file\": \"../bad.c\", \"command\": \"gcc -c ../bad.c\"},\n"  \
  " {\"directory\": \"$PWD\", \"file\": \"a.c\",\n"                                                \
  "  \"command\": \"gcc -O2 '-DN=(1 + 2)' -fconserve-stack -MD -MF a.d -o a.o -c a.c\"},\n"        \
  " {\"directory\": \"$PWD\", \"file\": \"start.S\", \"command\": \"gcc -c start.S\"},\n"          \
  " {\"directory\": \"$PWD\", \"file\": \"b.c\", \"arguments\": [\"cc\", \"-D\", \"N=9\"]}]\n"     \
  "EOF\n"
  expect_runs(
      {PROJECT "scevq -p build -j3 2>errors; echo $?; tail -1 errors; ls a.*", 0,
       "f\n  a.c:1  for  3 trips\nf\n  b.c:1  for  9 trips\n1\n"
       "~/bad.c: error: ~ could not compile it\na.c\n"},
      {PROJECT "scevq -p build b.c loops.c", 1,
       "loops.c: error: build/compile_commands.json has no command for it\n"
       "f\n  b.c:1  for  9 trips\n"},
      {"echo 'f(n) { while (n--) g(); }' >old.c; echo '[{\"directory\": \"'$PWD'\", \"file\": "
       "\"old.c\","
       "\"command\": \"gcc -x c-header old.c\"}]' >compile_commands.json; scevq -p . --set n=3",
       0, "f\n  old.c:1  while  ~3 trips\n"},
      {"echo '[{]' >compile_commands.json; scevq -p .", 1,
       "./compile_commands.json:1:3: error: ~\n"});
}

Test(scevq_inputs, what_cannot_be_read_is_named_and_the_rest_goes_on) {
  expect_runs({": >empty.ll; scevq empty.ll triangle.ll", 1,
               "empty.ll:1:1: error: the file is empty\ntriangle\n~\n~\n~\n"},
              {"mkdir d.ll d.c; scevq d.ll d.c gone.ll", 1,
               "d.ll: error: cannot read: Is a directory\nd.c: error: cannot read: Is a directory\n"
               "gone.ll: error: cannot read: No such file or directory\n"},
              // Root may read anything, unless it gives that up.
              {"chmod 0 triangle.ll loops.c; [ $(id -u) != 0 ] || as='setpriv --bounding-set=-all';"
               "$as scevq triangle.ll loops.c",
               1,
               "triangle.ll: error: cannot read: Permission denied\nloops.c: error: cannot read: "
               "Permission denied\n"},
              {"sed 's/%i, %n/%i, %m/' triangle.ll >bad.ll; scevq bad.ll", 1,
               "bad.ll:10:33: error: ~%m~\n"});
}

Test(scevq_inputs, output_that_cannot_be_written_is_an_error) {
  expect_runs({"scevq triangle.ll >/dev/full", 1,
               "<stdout>: error: cannot write: No space left on device\n"},
              {"mkfifo p; exec 3<>p 4>p 3<&-; scevq triangle.ll >&4", 1,
               "<stdout>: error: cannot write: Broken pipe\n"});
}
