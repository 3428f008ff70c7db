// scev-opt, run as a command.
#include "support/command.h"
#include "support/support.h"

#include <stdio.h>

static const char sum[] = "func.func @f(%a: i32) -> i32 {\n"
                          "  %zero = arith.constant 0 : i32\n"
                          "  %b = arith.addi %a, %zero : i32\n"
                          "  return %b : i32\n"
                          "}\n";
static const char folded[] = "module {\n"
                             "  func.func @f(%arg0: i32) -> i32 {\n"
                             "    return %arg0 : i32\n"
                             "  }\n"
                             "}\n";

// `err` is a part of standard error, or "" if that must be empty.
static void expect_run(const char *script, const char *input, int status, const char *out,
                       const char *err) {
  TEST_ARENA(arena);
  CommandResult result = run_command(arena, script, input);
  cr_expect_eq(result.status, status, "%s: status %d, %s", script, result.status, result.err);
  cr_expect_str_eq(result.out, out, "%s wrote: %s", script, result.out);
  cr_expect(*err ? strstr(result.err, err) != NULL : !*result.err, "%s said: %s", script,
            result.err);
}

Test(scev_opt, names_a_pass_in_every_way) {
  static const char *const scripts[] = {
      "scev-opt --canonicalize",
      "scev-opt -canonicalize -cse -verify-each -allow-unregistered-dialect -",
      "scev-opt --canonicalize='top-down=false max-iterations=3'",
      "scev-opt --pass-pipeline='builtin.module(func.func(cse, canonicalize{top-down=true}), cse)'",
      "scev-opt -pass-pipeline canonicalize",
      "scev-opt -p ' any( func.func() , canonicalize ) '",
      "cat > in.mlir; scev-opt in.mlir --canonicalize -o - < /dev/null",
      "cat > 'a b.mlir'; scev-opt --canonicalize -o=out 'a b.mlir' && cat out",
      "cat > ./-in; scev-opt --canonicalize -o ./-in -- -in && cat ./-in && ls | sed /^-in$/d",
  };
  for (size_t i = 0; i < countof(scripts); i++)
    expect_run(scripts[i], sum, 0, folded, "");
}

Test(scev_opt, runs_passes_in_the_order_given) {
  const char *loop = "func.func @f(%n: index) { affine.for %i = 0 to %n { \"a.use\"(%i) : (index) "
                     "-> () } return }";
  expect_run("scev-opt --lower-affine --convert-scf-to-cf | grep -c scf.for", loop, 1, "0\n", "");
  expect_run("scev-opt --convert-scf-to-cf --lower-affine | grep -c scf.for", loop, 0, "1\n", "");
}

Test(scev_opt, runs_a_pass_only_within_its_anchor) {
  const char *loops =
      "func.func @host() { affine.for %i = 0 to 7 { t.use %i } return }\n"
      "gpu.module @k { gpu.func @a() { affine.for %i = 0 to 8 { t.use %i } gpu.return }\n"
      "  func.func @b() { affine.for %i = 0 to 9 { t.use %i } return } }";
  expect_run(
      "scev-opt -p 'builtin.module(gpu.module(lower-affine, canonicalize{max-num-rewrites=-1}))'"
      "| grep -o 'affine.for.*[0-9] {' | cut -d= -f2",
      loops, 0, " 0 to 7 {\n", "");
  expect_run("scev-opt -p 'any(gpu.module(gpu.func(lower-affine), cse))' | grep -c affine.for",
             loops, 0, "2\n", "");
}

Test(scev_opt, shows_the_module_between_passes) {
  static const char *const cases[][2] = {
      {"--mlir-print-ir-after-all", "After cse\naddi\nAfter canonicalize\n"},
      {"--mlir-print-ir-before-all", "Before cse\naddi\nBefore canonicalize\naddi\n"},
      {"--mlir-print-ir-after=cse --mlir-print-ir-module-scope", "After cse\naddi\n"},
      {"--mlir-print-ir-before=canonicalize --verify-each=false", "Before canonicalize\naddi\n"},
      {"--mlir-print-ir-after-change", "After canonicalize\n"},
      {"--mlir-timing", "s  cse\ns  canonicalize\n"},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    char script[200];
    snprintf(
        script, sizeof script,
        "scev-opt --cse --canonicalize %s 2>&1 >out | grep -Eo '(After|Before|s ) [a-z]+|addi'",
        cases[i][0]);
    expect_run(script, sum, 0, cases[i][1], "");
  }
}

Test(scev_opt, hands_options_to_their_pass) {
  const char *loop =
      "func.func @f(%n: index) { %one = arith.constant 1 : index\n"
      "  fir.do_loop %i = %one to %n step %one { \"a.use\"(%i) : (index) -> () } return }";
  expect_run("scev-opt --cfg-conversion | grep -q nsw", loop, 0, "", "");
  expect_run("scev-opt --cfg-conversion=set-nsw=false | grep -c nsw", loop, 1, "0\n", "");
  expect_run("cat > in; scev-opt --cfg-conversion in > a; scev-opt "
             "--cfg-conversion=always-execute-loop-body=true in > b;"
             "scev-opt -p 'builtin.module(cfg-conversion{always-execute-loop-body})' in | cmp - b "
             "&& ! cmp -s a b",
             loop, 0, "", "");
}

Test(scev_opt, refuses_bad_usage) {
  static const char *const cases[][2] = {
      {"scev-opt --inline", "unknown option '--inline'"},
      {"scev-opt -o", "'-o' needs an argument"},
      {"scev-opt a b", "expected one input"},
      {"scev-opt --cse=fast missing.mlir", "the pass 'cse' has no option 'fast'"},
      {"scev-opt --cfg-conversion=set-nsw=maybe", "must be true or false"},
      {"scev-opt -p 'builtin.module(inline)'",
       "unknown pass 'inline'; there are canonicalize, cse"},
      {"scev-opt -p 'builtin.module(cse'", "expected ',' or ')' at its end"},
      {"scev-opt -p 'builtin.module(cse,'", "expected a pass or ')' at its end"},
      {"scev-opt -p 'cse)'", "expected ',' at ')'"},
      {"scev-opt -p 'cse{a'", "options that end in '}'"},
      {"scev-opt -p 'scf.for(cse)'", "'scf.for' cannot anchor a pass"},
      {"scev-opt -p 'inline(cse)'", "'inline' cannot anchor a pass"},
      {"scev-opt --mlir-print-ir-after=cse,inline", "unknown pass 'inline'"},
  };
  for (size_t i = 0; i < countof(cases); i++)
    expect_run(cases[i][0], sum, 2, "", cases[i][1]);
}

Test(scev_opt, answers_help_and_version) {
  expect_run("scev-opt --version | sed 's/[0-9][0-9]*/N/g'", NULL, 0, "scev-opt N.N.N\n", "");
  expect_run("scev-opt --help | head -1", NULL, 0, "Usage: scev-opt [PASS...] [OPTION...] [FILE]\n",
             "");
  // Every pass is in the help, the manual and the man page.
  expect_run(
      "passes=$(scev-opt -p none 2>&1 | sed -n 's/.*there are//p' | tr -d ,); [ -n \"$passes\" ] &&"
      "for pass in $passes; do scev-opt -h | grep -q -e --$pass && grep -q -e --$pass "
      "\"$SOURCE/docs/scev-opt.md\" &&"
      "tr -d '\\\\' < \"$SOURCE/docs/scev-opt.1\" | grep -q -e --$pass || exit; done",
      NULL, 0, "", "");
}

Test(scev_opt, reports_bad_input) {
  expect_run("scev-opt", "func.func @f() {\n  return %x : i32\n}", 1, "",
             "<stdin>:2:10: error: '%x' is not defined in this function\n");
  expect_run("scev-opt missing.mlir", NULL, 1, "",
             "missing.mlir: error: cannot read: No such file");
  expect_run("scev-opt .", NULL, 1, "", ".: error: cannot read: Is a directory");
  expect_run("scev-opt", "define void @f() {\n ret void\n}", 1, "", "looks like LLVM IR");
  expect_run("printf 'ML\\357R\\015\\0' | scev-opt", NULL, 1, "", "this is MLIR bytecode");
  expect_run("printf 'foo\\033[2J' | scev-opt", NULL, 1, "",
             "<stdin>:1:1: error: unknown operation 'foo'");
}

Test(scev_opt, reads_an_empty_file_as_an_empty_module) {
  expect_run(": > empty; scev-opt --canonicalize empty", NULL, 0, "module {\n}\n",
             "warning: the input is empty");
}

Test(scev_opt, replaces_no_file_by_an_empty_input) {
  static const char *const inputs[] = {"", " \r\n", "\xEF\xBB\xBF// nothing\n// -----\n"};
  for (size_t i = 0; i < countof(inputs); i++)
    expect_run("cat > in; echo old > out; scev-opt -o out < in || scev-opt in -o out ||"
               "scev-opt --split-input-file in -o out || cat out",
               inputs[i], 0, "old\n", "out: error: not replaced, as the input is empty");
  expect_run("echo old > out; scev-opt -o out; cat out", "// one\nmodule {}", 0, "module {\n}\n",
             "");
}

Test(scev_opt, reports_output_that_cannot_be_written) {
  expect_run("scev-opt > /dev/full", sum, 1, "", "cannot write: No space left");
  expect_run("scev-opt -o /dev/full", sum, 1, "", "/dev/full: error: cannot write");
  expect_run("scev-opt -o nowhere/out", sum, 1, "", "nowhere/out: error: cannot write");
  expect_run("scev-opt -o .", sum, 1, "", ".: error: cannot write");
  expect_run("yes '\"a.b\"() : () -> ()' | head -20000 > in; { scev-opt in; echo $? > status; } | "
             ":; exit $(cat status)",
             NULL, 1, "", "cannot write: Broken pipe");
}

Test(scev_opt, replaces_a_file_whole_or_not_at_all) {
  expect_run("echo old > out; scev-opt --canonicalize -o /dev/stdout >> out; head -2 out", sum, 0,
             "old\nmodule {\n", "");
  expect_run("echo old > real; chmod 640 real; ln -s real link; scev-opt -o link; stat -c %A link "
             "real; head -1 real",
             sum, 0, "lrwxrwxrwx\n-rw-r-----\nmodule {\n", "");
  expect_run("echo old > out; scev-opt -o out; cat out; ls", "nonsense", 0, "old\nout\n", "error");
  expect_run(
      "yes '\"a.b\"() : () -> ()' | head -2000 > in; cp in copy; (ulimit -f 2; scev-opt in -o in);"
      "cmp in copy; ls",
      NULL, 0, "copy\nin\n", "in: error: cannot write");
}

Test(scev_opt, splits_its_input) {
  const char *parts = "module @a {}\n// -----\r\n\nbad\n// ------\n// -----\nmodule @b {}\n";
  expect_run("scev-opt --split-input-file", parts, 1,
             "module @a {\n}\n// -----\n// -----\nmodule @b {\n}\n",
             "<stdin>:4:1: error: unknown operation 'bad'");
  expect_run("scev-opt --split-input-file -o out; ls", parts, 0, "", "error");
  expect_run("scev-opt --split-input-file='// next'", "// next\n// -----\n", 0,
             "module {\n}\n// next\nmodule {\n}\n", "");
}

Test(scev_opt, writes_the_generic_form) {
  expect_run("scev-opt --mlir-print-op-generic", "\n", 0,
             "\"builtin.module\"() ({\n^bb0:\n}) : () -> ()\n", "");
  expect_run("scev-opt --mlir-print-op-generic", "\nvector.print str \"hi\"", 1, "",
             "<stdin>:2:1: error: cannot write 'vector.print' in generic form");
}
