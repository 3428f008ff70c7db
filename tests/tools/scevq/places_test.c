// Lines and remarks that tie a report to the source.
#include "tools/scevq/runs.h"

#define COUNTER(attachments)                                                                       \
  "printf 'define void @f() {\\nentry:\\n br label %%h\\nh:\\n"                                    \
  " %%i = phi i8 [1, %%entry], [%%j, %%h]\\n %%j = add i8 %%i, 1\\n %%c = icmp ult i8 %%j, 9\\n"   \
  " br i1 %%c, label %%h, label %%x" attachments "\\nx:\\n ret void\\n}\\n"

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
  expect_runs({COMPILED("-gdwarf-5") "scevq --annotate l.ll | head -n 1", 0, "loops.c\n"},
              {COMPILED("-gdwarf-5") "sed -i '1i //' loops.c; scevq --annotate l.ll", 1,
               "l.ll: error: ~loops.c has changed since it was compiled (its checksum differs)~\n"},
              {COMPILED("-gdwarf-4") "sed -i '3,$d' loops.c; scevq --annotate l.ll", 1,
               "l.ll: error: ~loops.c has changed ~beyond its last line~\n"});
}
