// Both commands at their stated limits and beyond them, with 1 MB of stack and 1 GB of memory.
#include "tools/scevq/runs.h"

// The sanitizers make frames larger, and reserve more addresses than any cap allows.
#ifdef __SANITIZE_ADDRESS__
#define CAPS ""
#else
#define CAPS "ulimit -s 1024; ulimit -v 1000000;"
#endif

// `many N TEXT` prints TEXT N times, with its number for `#` and the one before for `^`.
#define SHELL                                                                                      \
  CAPS "many() { awk -v n=$1 -v text=\"$2\" 'BEGIN { for (i = 1; i <= n; i++) {"                   \
       "s = text; gsub(/#/, i, s); gsub(/\\^/, i - 1, s); printf \"%s\", s } }'; };"

// Runs `script` with $n at the limit, just beyond it, and far beyond it.
#define LIMIT(at, beyond, script, accepted, refusal)                                               \
  {SHELL "n=" #at ";" script, 0, accepted}, {SHELL "n=" #beyond ";" script, 1, refusal}, {         \
    SHELL "n=$((" #beyond " * 20));" script, 1, refusal                                            \
  }

#define LAST_LINE(command) command " >out && tail -1 out"

// A loop of LLVM IR on a counter of type $t.
#define LLVM_LOOP(before, bound, inside)                                                           \
  "t=${t:-i32}; echo \"" before " define void @f($t %n) { e: br label %l "                         \
  "l: %i = phi $t [0, %e], [%j, %b] " inside " br label %b b: %j = add $t %i, 1 "                  \
  "%c = icmp ne $t %j, " bound " br i1 %c, label %l, label %x x: ret void }\" >a.ll;"

#define MLIR_FUNCTION(body) "echo \"func.func @f(%n: index) { " body " return }\" >a.mlir;"
#define ALL_PASSES "scev-opt --canonicalize --cse --lower-affine --convert-scf-to-cf a.mlir"

Test(limits, of_llvm_ir) {
  expect_runs(
      LIMIT(65536, 65537, "t=i$n;" LLVM_LOOP("", "7", "") "scevq a.ll", "f\n~  7 trips\n",
            "a.ll:1:~: error: integers may have at most 65536 bits\n"),
      LIMIT(255, 257,
            LLVM_LOOP("@g = constant $(many $n '[1 x ')i32$(many $n ']') zeroinitializer", "7",
                      "%v = load i32, ptr @g") "scevq a.ll",
            "f\n~  7 trips\n", "a.ll:1:~: error: ~nested more than 256 deep\n"),
      LIMIT(255, 257,
            LLVM_LOOP("", "$(many $n 'add (i32 ')0$(many $n ', i32 1)')", "") "scevq a.ll",
            "f\n~  255 trips\n", "a.ll:1:~: error: ~nested more than 256 deep\n"),
      LIMIT(1000, 1001,
            "echo \"define void @f(i1 %c) { br label %h0 $(many $n 'h^: br label %h# ')"
            "h$n: br label %l$n $(many $n 'l#: br i1 %c, label %h^, label %l^ ') l0: ret void }\""
            ">a.ll; scevq a.ll >out && grep -c a.ll out",
            "1000\n", "a.ll:1:~: error: loops may nest at most 1000 deep\n"));
}

Test(limits, of_mlir) {
#define TOO_DEEP "a.mlir:1:~: error: regions, types and attributes may nest at most 256 deep\n"
#define NEST                                                                                       \
  MLIR_FUNCTION(                                                                                   \
      "$(many $n 'affine.for %i# = 0 to %n {') func.call @f(%n) : (index) -> () $(many $n '}')")
  expect_runs(
      LIMIT(65536, 65537, MLIR_FUNCTION("%c = arith.constant -1 : i$n") LAST_LINE(ALL_PASSES),
            "}\n", "a.mlir:1:~: error: an integer type may have at most 65536 bits\n"),
      LIMIT(250, 257, NEST "scevq a.mlir >out && grep -c trips out", "250\n", TOO_DEEP),
      LIMIT(250, 257, NEST ALL_PASSES " >out && grep -c cond_br out", "250\n", TOO_DEEP),
      LIMIT(250, 257,
            "echo \"func.func private @g($(many $n 'tuple<')i1$(many $n '>'))\" >a.mlir;" LAST_LINE(
                ALL_PASSES),
            "}\n", TOO_DEEP),
      LIMIT(990, 1001,
            MLIR_FUNCTION("affine.for %i = 0 to affine_map<(d) -> ($(many $n '(')d$(many $n ' + "
                          "1)'))>(%n) {}") "scevq a.mlir",
            "f\n~  max(0, n + 990) trips\n", "a.mlir:1:~: error: ~nested more than 1000 deep~\n"));
}

Test(limits, of_formulas) {
  expect_runs(LIMIT(199, 200, "scevq -e \"$(many $n '(')a$(many $n ')')\"", "a\n",
                    "<expression>:1:~: error: the formula is nested more than 200 deep\n"),
              LIMIT(255, 256, "scevq -e \"max($(many $n 'a#,')b)\"", "max(~a255~)\n",
                    "<expression>:1:~: error: only a sum may have more than 256 operands\n"),
              LIMIT(63, 64, "scevq -e \"$(many $n 'a#*')b\"", "~a63~\n",
                    "<expression>:1:~: error: ~more than 64 factors\n"));
}

Test(limits, of_files) {
#define TOO_LARGE(name) name ": error: cannot read: it is larger than the limit of 2 GiB\n"
  expect_runs({CAPS "truncate -s 2G a.ll a.mlir a; scevq a.ll a.mlir a - <a", 1,
               TOO_LARGE("a.ll") TOO_LARGE("a.mlir") TOO_LARGE("a") TOO_LARGE("<stdin>")},
              {CAPS "truncate -s 2G a; scev-opt a; scev-opt --split-input-file a", 1,
               TOO_LARGE("a") TOO_LARGE("a")});
}

// Work that grew with the square of these sizes, or recursed over them, would break a cap.
Test(limits, long_inputs_have_none) {
  expect_runs(
      {SHELL LLVM_LOOP(
           "", "%v10000",
           "%v0 = add i32 %n, 0 $(many 10000 '%v# = add i32 %v^, 1 ')") "scevq a.ll --set n=5",
       0, "f\n~10005 trips\n"},
      {SHELL LLVM_LOOP(
           "", "7", "switch i32 %n, label %s [$(many 10000 'i32 #, label %x ')] s:") "scevq a.ll",
       0, "f\n~at most 7~\n~\n"},
      {SHELL "t=i65536;" LLVM_LOOP(
           "", "7", "") "sed -i 's/add \\(i[0-9]*\\) %i, 1/mul \\1 %i, -77/; s/\\[0,/[1,/' a.ll;"
                        "scevq a.ll",
       0, "f\n~\n"},
      {SHELL MLIR_FUNCTION("cf.br ^b0 $(many 10000 '@b^: cf.br @b# ' | tr @ ^) ^b10000:") ALL_PASSES
       " | wc -l",
       0, "5\n"},
      {SHELL "scevq -e \"$(many 5000 'a#-a^+')a0\"", 0, "a5000\n"});
}

// Each of these once took gigabytes.
Test(limits, small_inputs_take_little_memory) {
  expect_runs({SHELL "scevq -e \"$(many 20 '{#,+,a,+,b}<l>*')1\"", 0, "{~\n"},
              {SHELL "scevq -e \"$(many 63 '(x#+1)*')1\" ", 0, "~x63~\n"},
              {SHELL
               "echo \"define void @f(i32 %n) { e: br label %l l: %v0 = phi i32 [0, %e], [%w0, %l]"
               "$(many 4000 ' %v# = phi i32 [0, %e], [%w#, %l]') %w0 = add i32 %v0, 1"
               "$(many 4000 ' %w# = add i32 %v#, %v^') %c = icmp ne i32 %v4000, %n "
               "br i1 %c, label %l, label %x x: ret void }\" >a.ll; scevq a.ll",
               0, "f\n~unknown~\n"});
}

Test(limits, an_explanation_does_not_grow_with_the_loops_before_it) {
  expect_runs({SHELL
               "echo \"define void @f(i32 %n) { e: br label %l0 $(many 200 'l^: br label %h# "
               "h#: %i# = phi i32 [0, %l^], [%j#, %h#] %j# = add nsw i32 %i#, 1 "
               "%c# = icmp slt i32 %j#, %n br i1 %c#, label %h#, label %l# ') l200: ret void }\""
               ">a.ll; scevq --explain a.ll | wc -l",
               0, "1201\n"});
}

#ifndef __SANITIZE_ADDRESS__
// Under each cap, memory runs out at another place: in an arena, in GMP, or in starting a thread.
Test(limits, running_out_of_memory_is_an_error) {
#define UNDER_EACH_CAP(command)                                                                    \
  "for cap in $(seq 8000 1500 26000) 500000; do (ulimit -v $cap; exec " command " >out 2>errors);" \
  "echo $? $(sed 's/.*error: //' errors); done | sort -u"
#define WELL_OR_OUT_OF_MEMORY 0, "0\n1 out of memory\n"
  expect_runs(
      {SHELL "many 3000 'define void @f#(i32 %n) { e: br label %l l: %i = phi i32 [0, %e], [%j, %l]"
             " %j = add i32 %i, 1 %c = icmp ne i32 %j, %n br i1 %c, label %l, label %x x: ret void "
             "}\\n' >a.ll;"
             "head -c 4000000 /dev/zero | tr '\\0' ' ' >>a.ll;" UNDER_EACH_CAP("scevq -j2 a.ll"),
       WELL_OR_OUT_OF_MEMORY},
      {SHELL MLIR_FUNCTION(
           "%v0 = arith.constant -3 : i65536 $(many 300 '%v# = arith.muli %v^, %v^ : i65536 ')"
           "vector.print %v300 : i65536") UNDER_EACH_CAP(ALL_PASSES),
       WELL_OR_OUT_OF_MEMORY});
}
#endif
