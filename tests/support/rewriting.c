#include "support/rewriting.h"

#include "ir/mlir/mlir.h"
#include "ir/verify.h"
#include "support/files.h"

const char *rewritten(Arena *arena, const char *before, Pass *pass) {
  Arena scratch = {.failure = arena->failure};
  Ir *ir = ir_new(arena);
  Op *module = mlir_read(ir, str_from(before));
  pass(ir, module, &scratch);
  arena_free(&scratch);
  ir_verify(ir, module);
  Text after = {.arena = arena};
  mlir_write(&after, ir, module, MLIR_CUSTOM);
  return text_str(&after).at;
}

static void check_words(Arena *arena, const char *before, const char *after, bool are_wanted) {
  const char *heading = are_wanted ? "// has: " : "// lacks: ";
  for (const char *at = strstr(before, heading); at; at = strstr(at, heading)) {
    for (at += strlen(heading) - 1; *at == ' '; at += 1 + strcspn(at + 1, " \n")) {
      Str word = str_copy(arena, (Str){at + 1, strcspn(at + 1, " \n")});
      cr_expect(!strstr(after, word.at) != are_wanted, "%s%s\n%s\nbecame\n%s", heading, word.at,
                before, after);
    }
  }
}

void check_cases(Arena *arena, const char *path, Pass *pass, Trials trials) {
  for (const char *at = test_read_file(arena, path).at, *end; at; at = end) {
    end = strstr(at + 1, "// -----");
    Text text = {.arena = arena};
    text_add(&text, end ? (Str){at, (size_t)(end - at)} : str_from(at));
    text_put(&text, "func.func private @use(i8)\nfunc.func private @at(index)\n");
    const char *before = text_str(&text).at, *after = rewritten(arena, before, pass);
    check_words(arena, before, after, true);
    check_words(arena, before, after, false);
    if (!strstr(before, "// not run\n"))
      cr_expect(expect_refinement(before, after, trials), "no run ends:\n%s", before);
  }
}
