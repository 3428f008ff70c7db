// scevq -p: the program that is analyzed is the one that the build compiles.
#include "tools/scevq/runs.h"

// `database FILE COMMAND...` writes one. `count FUNCTION COMMAND` prints the trips of a loop of
// flags.c under that command, or the errors.
#define SHELL                                                                                      \
  "database() { f=$1 s='['; shift; for c; do printf '%s{\"directory\": \"%s\", \"file\": \"%s\", " \
  "\"command\": \"%s\"}' $s \"$PWD\" $f \"$(printf %s \"$c\" | sed 's/[\\\\\"]/\\\\&/g')\"; s=,; " \
  "done >compile_commands.json; echo ] >>compile_commands.json; }\n"                               \
  "count() { database flags.c \"$2\"; scevq -p . --function $1 | "                                 \
  "sed -n 's/.*  for  \\([^ :]*\\).*/\\1/p'; }\n"

Test(scevq_project, the_compilers_name_gives_the_target_and_the_language) {
  skip_without("clang");
  expect_runs(
      {SHELL "count sign '/gone/aarch64-linux-gnu-gcc-12 -c flags.c'", 0, "200\n"},
      {SHELL "count width 'ccache /gone/avr-gcc -mmcu=atmega328p -c flags.c'", 0, "16\n"},
      {SHELL "count enums '/gone/arm-none-eabi-gcc -mcpu=cortex-m4 -march=armv7e-m -mthumb "
             "--specs=nano.specs -c flags.c'",
       0, "1\n"},
      {SHELL "count cxx 'g++ -c flags.c'; count cxx 'g++ -x c -c flags.c -x c++'", 0, "1\n4\n"},
      {SHELL "count sign 'iccarm --cpu Cortex-M4 flags.c'", 0,
       "~/flags.c: error: cannot tell what 'iccarm' compiles for~\n"},
      {SHELL "count sign 'cc -x objective-c -c flags.c'", 0,
       "~/flags.c: error: it is not compiled as C, C++, Fortran or Rust\n"});
}

Test(scevq_project, macros_arrive_however_they_are_spelled) {
  skip_without("clang");
  expect_runs(
      {SHELL "printf '\\357\\273\\277@b.rsp\\r\\n' >a.rsp; echo '\"-DN=7 + 1\"' >b.rsp;"
             "count macro 'cc @a.rsp -c flags.c'",
       0, "8\n"},
      {SHELL "count macro 'cc -Wp,-MD,x.d,-DN=7 -DN=6 -c flags.c'; find . -name '*.d'", 0, "7\n"},
      {SHELL "mkdir i; echo '#define N 7' >i/n.h;"
             "count macro 'clang -Xclang -include-pch -Xclang n.pch -Xclang -include -Xclang i/n.h "
             "-c flags.c'; count macro 'CPATH=i cc --include=n.h -c flags.c'",
       0, "7\n7\n"},
      {SHELL "count string \"cc '-DMAGIC=\\\"\\\\x7f\\$x\\\"' -c flags.c\"", 0, "4\n"},
      {SHELL "mkdir d; count file 'cc -c d/../flags.c'", 0, "13\n"},
      {SHELL "for o in -O2 '-O2 -O0' -Os -fopenmp -Ofast; do count mode \"cc $o -c flags.c\"; done",
       0, "2\n1\n3\n4\n5\n"});
}

Test(scevq_project, flags_that_give_meaning_are_passed_on) {
  skip_without("clang");
  expect_runs({SHELL "count sign 'cc -fno-signed-char -c flags.c'", 0, "200\n"},
              {SHELL "count pack 'cc -fpack-struct -c flags.c'", 0, "5\n"},
              {SHELL "count enums 'cc -fshort-enums -fno-short-enums -c flags.c'", 0, "4\n"},
              {SHELL "count interposed 'cc -fPIC -fsemantic-interposition -c flags.c' | grep -c ^5",
               1, "0\n"},
              {SHELL "count rounded 'cc -frounding-math -c flags.c'", 0, "unknown\n"});
}

Test(scevq_project, the_rest_are_dropped_and_nothing_is_written) {
  skip_without("clang");
  expect_runs({SHELL
               ": >compile_commands.json; before=$(ls); count macro 'gcc -Werror -Wlogical-op "
               "-fno-tree-loop-distribute-patterns -fconserve-stack --param l1-cache-size=8 "
               "-flto=auto -g3 -gsplit-dwarf --coverage -fstack-usage -save-temps -MMD -MF "
               "x.d -fsanitize=undefined -Wa,-alh=x.lst -lm -o x.o -c flags.c';"
               "[ \"$before\" = \"$(ls)\" ]",
               0, "10\n"});
}

Test(scevq_project, what_cannot_be_followed_is_refused) {
  skip_without("clang");
  expect_runs(
      {SHELL "for f in -fsso-struct=big-endian -fsingle-precision-constant -funsigned-bitfields; "
             "do count macro \"gcc $f -c flags.c\"; done",
       0,
       "~could change the program: ~'-fsso-struct=big-endian'\n"
       "~could change the program: ~'-fsingle-precision-constant'~\n"
       "~could change the program: ~'-funsigned-bitfields'\n"},
      {SHELL "count macro 'gcc -fplugin=x.so -c flags.c'", 0, "~'-fplugin=x.so' loads a plugin~\n"},
      {SHELL "count macro 'cc @gone -c flags.c'; echo @a @a >a; count macro 'cc @a -c flags.c';"
             "count macro \"cc '-DN -c flags.c\"",
       0, "~cannot read its response file ~/gone\n~without end\n~leaves a quote open\n"},
      {SHELL "printf '#!/bin/sh\\necho \"#define __GNUC__ 9\\n#define __SIZEOF_INT__ 3\"' >odd-cc;"
             "chmod +x odd-cc; mv odd-cc gcc; count macro './gcc -c flags.c'",
       0, "~__SIZEOF_INT__ is 3 for ./gcc but 4 for clang~\n"},
      {SHELL "database flags.c 'cc -fodd -c flags.c' 'cc -c flags.c'; scevq -p . >/dev/null", 1,
       "~'-fodd'~\n"});
}

Test(scevq_project, each_way_of_building_a_file_counts_once) {
  skip_without("clang");
  expect_runs({SHELL "database flags.c 'cc -c flags.c -o a.o' 'cc -Wall -c flags.c -o b.o' "
                     "'cc -DN=1000 -c flags.c'; scevq -p . flags.c --function macro",
               0, "macro\n  flags.c:24  for  10 trips\nmacro\n  flags.c:24  for  1000 trips\n"},
              {SHELL "mkdir board; echo '#define N 7' >board/n.h; : >n.h;"
                     "sed -i '1i #include \"n.h\"' flags.c; cd board; ln -s ../flags.c .;"
                     "count macro 'cc -c flags.c'",
               0, "7\n"});
}

Test(scevq_project, gfortran_with_its_modules_in_the_way) {
  skip_without("flang");
  expect_runs(
      {"printf 'subroutine s\\nUSE sizes, only: n\\ndo i = 1, n\\ncall f\\nend do\\nend\\n' >a.f90;"
       "printf 'module sizes\\ninteger, parameter :: n = kind(1)\\nend\\n' >b.f90;"
       "echo gzip >sizes.mod; for f in a b; do echo '{\"directory\": \".\", \"file\": \"'$f'.f90\","
       "\"command\": \"gfortran -std=legacy -O2 -I. -Jmod -fcheck=all -fno-strict-aliasing -msse2 "
       "-ffree-line-length-none -fdefault-integer-8 -c '$f'.f90\"}'; done | "
       "sed '1s/.*/[&,/;2s/$/]/' >compile_commands.json; scevq -p .",
       0, "~b.f90: no loops\ns\n  a.f90:3  ~  8 trips\n"},
      {SHELL "database stencil.f90 'gfortran -finteger-4-integer-8 -c stencil.f90'; scevq -p .", 1,
       "~could change the program: ~'-finteger-4-integer-8'\n"});
}

Test(scevq_project, a_module_that_is_built_in_two_ways) {
  skip_without("flang");
  expect_runs(
      {"printf 'subroutine s\\nuse m\\ndo i = 1, k\\ncall f\\nend do\\nend\\n' >u.F90;"
       "printf 'module m\\ninteger, parameter :: k = N\\nend\\n' >m.F90; s='[';"
       "for e in u:3 m:3 u:5 m:5 u:7; do printf '%s{\"directory\": \".\", \"file\": \"%s.F90\", "
       "\"command\": \"gfortran -DN=%s\"}' $s ${e%:*} ${e#*:}; s=,; done >compile_commands.json;"
       "echo ] >>compile_commands.json; scevq -p . 2>&1 | grep -o '. trips\\|several ways'",
       0, "3 trips\n5 trips\nseveral ways\n"});
}

// The counts are gcc's: it checks them itself, in the build.
Test(scevq_project, a_cmake_firmware_for_arm) {
  skip_without("clang");
  skip_without("cmake");
  skip_without("arm-none-eabi-gcc");
  expect_runs({"cp -r \"$SOURCE\"/tests/tools/scevq/firmware/data 'my board'; cd 'my board';"
               "cmake -B build >log && cmake --build build >log && scevq -p build",
               0,
               "clear\n  ring.c:~  for  12 trips\nwrap\n  ring.c:~  for  32 trips\n"
               "drain\n  ring.c:~  for  200 trips\n"
               "sum(~)\n  filter.cpp:~  for  16 trips\n"});
}

Test(scevq_project, a_toolchains_headers_are_the_systems_wherever_they_are) {
  skip_without("clang");
  expect_runs({SHELL
               "mkdir -p sdk/usr/include; echo '#include <w.h>\nvoid f(void) { w(); }' >a.c;"
               "echo 'static void w(void) { for (int i = 0; i < 3; i++); }' >sdk/usr/include/w.h;"
               "database a.c 'cc --sysroot=sdk -c a.c'; scevq -p .",
               0, "f\n  a.c:2  w  3 trips\n~a.c: 1 loop of system headers not shown\n"});
}

#define CACHING "unset CCACHE_DISABLE; export CCACHE_DIR=$PWD/cache;"

Test(scevq_project, ccache_saves_compiling_and_changes_no_answer) {
  skip_without("clang");
  skip_without("ccache");
  expect_runs(
      {SHELL CACHING "echo '#define N 7' >n.h; touch -t 200001010000 n.h flags.c;"
                     "c='cc -include n.h -c flags.c'; count macro \"$c\"; count macro \"$c\";"
                     "echo '#define N 8' >n.h; count macro \"$c\";"
                     "ccache --print-stats | grep ^direct_cache_hit",
       0, "7\n7\n8\ndirect_cache_hit\t1\n"},
      // The two texts preprocess alike.
      {CACHING "for s in ' ' '   '; do echo \"void f(void) {${s}for (;;); }\" >a.c;"
               "touch -t 200001010000 a.c; scevq a.c --json | grep -o '\"column\":[0-9]*'; done",
       0, "\"column\":16\n\"column\":18\n"},
      {CACHING ": >cache; scevq flags.c --function macro", 0, "macro\n~10 trips\n"});
}

// The compiler has a child of its own, and both ignore SIGTERM. Each holds a pipe open, so that
// `cat` ends when they have.
#define INTERRUPTED(signal)                                                                        \
  "mkdir t; mkfifo p; printf '#!/bin/sh\\ntrap \"\" TERM HUP; mkdir $TMPDIR/d; : >$TMPDIR/d/f; "   \
  "sleep 60 & kill -" signal " $PPID; wait' >cc; chmod +x cc;"                                     \
  "(TMPDIR=$PWD/t scevq --compiler ./cc loops.c 9>p; echo $? >status) 2>/dev/null &"               \
  "timeout 20 cat p; echo $?; wait; cat status; ls t"

Test(scevq_project, a_signal_leaves_no_compiler_and_no_files) {
  expect_runs({INTERRUPTED("TERM"), 0, "0\n143\n"}, {INTERRUPTED("HUP"), 0, "0\n129\n"},
              {INTERRUPTED("KILL"), 0, "0\n137\n"});
}

Test(scevq_project, a_folder_without_a_description) {
  expect_runs({"mkdir empty; scevq -p empty 2>&1", 1,
               "empty: error: this folder has no compile_commands.json or Cargo.toml~\n"});
}
