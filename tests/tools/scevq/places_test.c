// Lines and remarks that tie a report to the source.
#include "tools/scevq/runs.h"

#define JUMPS                                                                                      \
  "printf 'int run(const char *pc) {\\n static void *t[] = {&&a, &&b};\\n goto *t[*pc++];\\n"      \
  "a: goto *t[*pc++];\\nb: return 0;\\n}\\n' >j.c;"

#define COUNTER(attachments)                                                                       \
  "printf 'define void @f() {\\nentry:\\n br label %%h\\nh:\\n"                                    \
  " %%i = phi i8 [1, %%entry], [%%j, %%h]\\n %%j = add i8 %%i, 1\\n %%c = icmp ult i8 %%j, 9\\n"   \
  " br i1 %%c, label %%h, label %%x" attachments "\\nx:\\n ret void\\n}\\n"

Test(scevq_places, a_line_of_ir_is_not_shown_as_one_of_source) {
  skip_without("clang");
  expect_runs(
      {JUMPS "scevq j.c | grep -o 'j.c:[1-6] ' | cut -c1-4", 0, "j.c:\n"},
      {JUMPS "scevq j.c -- -g0", 0, "run\n  j.c(IR):~\n"},
      {JUMPS "scevq --annotate j.c -- -g0 | head -n 1", 0, "j.c(IR)\n"},
      {JUMPS "scevq --json j.c -- -g0 | grep -o '^{\"file\":\"j.c\"'", 0, "{\"file\":\"j.c\"\n"});
}

#define GENERATOR "printf '#!/bin/sh\\ncat made.ll' >fake; chmod +x fake; touch a.c;"

Test(scevq_places, generated_code_without_a_line) {
  expect_runs(
      {GENERATOR COUNTER("") "' >made.ll; scevq --compiler ./fake a.c; scevq made.ll", 0,
       "f\n  a.c(IR):4  %h  8 trips\nf\n  made.ll:4  %h  8 trips\n"},
      {GENERATOR COUNTER(
           "") "!0 = !DISubprogram(name: \"f\", file: !DIFile(filename: \"a.c\"), line: 2)\\n' |"
               "sed 's/() {/() !dbg !0 {/' >made.ll; scevq --compiler ./fake a.c",
       0, "f\n  a.c:2  %h  8 trips\n"},
      {GENERATOR COUNTER("") "' | sed s/add/odd/ >made.ll; scevq --compiler ./fake a.c", 1,
       "a.c(IR):6:7: error: ~\n"});
}

#define PEELED                                                                                     \
  COUNTER(", !llvm.loop !0") "!0 = !{!0, !{!\"llvm.loop.peeled.count\", i32 2}}\\n' >p.ll;"

Test(scevq_places, a_peeled_loop_says_so) {
  expect_runs({PEELED "scevq p.ll", 0, "f\n  p.ll:4  %h  8 trips (2 more peeled)\n"},
              {PEELED "scevq --json p.ll | grep -o '\"transformed[^}]*}'", 0,
               "\"transformed\":{\"vectorized\":false,\"unrolled\":false,\"peeled\":2}\n"});
}

#define COMPILED(flags) "clang -S -emit-llvm -o l.ll loops.c " flags ";"

Test(scevq_places, a_source_that_has_changed_is_not_annotated) {
  skip_without("clang");
  expect_runs(
      {COMPILED("-gdwarf-5") "scevq --annotate l.ll | head -n 1", 0, "loops.c\n"},
      {COMPILED("-gdwarf-5") "sed -i '1i //' loops.c; scevq --annotate l.ll", 1,
       "l.ll: error: ~loops.c has changed since it was compiled (its checksum differs)~\n"},
      {COMPILED("-gdwarf-4") "sed -i '3,$d' loops.c; scevq --annotate l.ll", 1,
       "l.ll: error: ~loops.c has changed ~beyond its last line~\n"},
      {"printf '#line 900\\nvoid f(void) { for (;;); }\\n' >n.c; scevq --annotate n.c | wc -l", 0,
       "3\n"});
}
