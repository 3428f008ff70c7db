// A streamed module must come out as one that is read whole does, errors included.
#include "support/support.h"

#include <scev/scev.h>

// The text, or the error with its line.
static const char *outcome(Arena *arena, scev_language language, const char *input) {
  static const char *const passes[] = {"canonicalize", "lower-affine", "convert-scf-to-cf"};
  scev_context *context = scev_context_new();
  scev_module *module = scev_module_read(context, language, "input", input, strlen(input));
  for (size_t i = 0; i < countof(passes); i++)
    scev_module_run_pass(module, passes[i]);
  scev_module_verify(module);
  const char *output = scev_module_write(module, 0);
  Text text = {.arena = arena};
  if (output)
    text_put(&text, output);
  else
    text_format(&text, "%u: %s", scev_context_error(context)->line,
                scev_context_error(context)->message);
  scev_context_free(context);
  return text_str(&text).at;
}

#define LOOP "affine.for %i = 0 to 9 { \"x.use\"(%i) : (index) -> () }\n"

Test(streamed, gives_what_a_whole_module_gives) {
  static const struct {
    const char *input, *part;
  } cases[] = {
      {"func.func @f() {\n" LOOP "return }\nmodule { func.func @f() {\n" LOOP "return } }",
       "cf.cond_br"},
      {"func.func @f(%a: i8 loc(\"a\":1:2)) { return }\nfunc.func @g(%a: i8) { return }",
       "i8 loc(\"a\":1:2)"},
      {"func.func @f() { // }\n\"x.say\"() {s = \"}\\\"}\"} : () -> ()\nreturn }", "x.say"},
      // The type is first met in a body, whose memory the next function takes over.
      {"func.func @f() { %0 = \"x.a\"() : () -> memref<2xi77>\nreturn }\n"
       "func.func @g() {\n" LOOP "%0 = \"x.a\"() : () -> memref<2xi77>\nreturn }",
       "memref<2xi77>"},
      {"%0 = \"x.a\"() : () -> i8\nfunc.func @f() { %1 = \"x.b\"() : () -> i8\nreturn }",
       "%1 = \"x.b\""},
      {LOOP "func.func @f() {\n" LOOP "return }", "cf.cond_br"},
      {"func.func @f(%a: i8) { call @g(%a) : (i8) -> ()\nreturn }\nfunc.func private @g(i9)",
       "1: operand 0"},
      {"func.func @f() {\ncall @g() : () -> ()\nreturn }", "2: the module has no function @g"},
      {"func.func @f() { return }\nfunc.func @f() { return }", "2: the function @f is defined"},
      {"func.func @f() -> i8 {\nreturn %x : i8 }", "2: '%x' is not defined"},
      {"func.func @f() {\nreturn", "2: expected '}'"},
  };
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(cases); i++) {
    const char *streamed = outcome(arena, SCEV_MLIR_STREAMED, cases[i].input);
    cr_expect_str_eq(streamed, outcome(arena, SCEV_MLIR, cases[i].input));
    cr_expect(strstr(streamed, cases[i].part), "%s lacks %s", streamed, cases[i].part);
  }
}

Test(streamed, has_no_functions_to_analyze) {
  static const char input[] = "func.func @f() { return }";
  scev_context *context = scev_context_new();
  cr_expect_null(scev_module_function(
      scev_module_read(context, SCEV_MLIR_STREAMED, "input", input, strlen(input)), "f"));
  cr_expect_str_eq(scev_context_error(context)->message, "a streamed module can only be rewritten");
  scev_context_free(context);
}
