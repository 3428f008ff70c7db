// Places and names from debug information, in what clang wrote for data/names.cpp.
#include "ir/llvm/listing.h"
#include "ir/llvm/spelling.h"
#include "prepare/prepare.h"

typedef struct {
  Function *function;
  Cfg *cfg;
  LlvmDebug *debug;
} Subject;

static Subject subject_of(Arena *arena, Str text, const char *name) {
  const LlvmModule *module = open_exactly(arena, text);
  uint32_t index = 0;
  while (!str_is(llvm_definition(module, index)->name, name))
    index++;
  LlvmReader *reader = llvm_reader_new(arena, module);
  Function *function = llvm_read_function(reader, arena, index);
  return (Subject){function, function_prepare(function), llvm_debug_new(function)};
}

static void add_name(Text *text, LlvmDebug *debug, const Value *value) {
  SourceName name = llvm_value_name(debug, NULL, value);
  text_format(text, "%.*s:%c ", STR_ARG(name.text),
              name.knows_signedness ? "us"[name.signedness] : '?');
}

// The names of what is passed to `use`, before it is widened.
static const char *names_used(Arena *arena, const char *file) {
  Subject s = subject_of(arena, read_llvm_data(arena, file), "loads");
  Text text = {.arena = arena};
  block_each_op (op, s.function->body->first) {
    if (op->code != OP_CALL || !str_is(op->data.callee, "use"))
      continue;
    const Op *source = op->operands[0]->def;
    add_name(&text, s.debug, source->code == OP_LOAD ? op->operands[0] : source->operands[0]);
  }
  return text_str(&text).at;
}

Test(llvm_debug, spells_loads) {
  TEST_ARENA(arena);
  cr_expect_str_eq(names_used(arena, "names-O0.ll"),
                   "s->len:u r.next->key:s r.grid[1][i]:s s[2].letter:s a[3]:s a[i]:s **pp:s "
                   "limit:s declared:? :? ");
  cr_expect_str_eq(names_used(arena, "names-O2.ll"),
                   "s->len:u r.next->key:s r.grid[1][i]:s s[2].letter:s a[3]:s a[i]:s **pp:s "
                   "limit:s declared:? r.next->len:u ");
}

static const char *place_text(Arena *arena, const SourcePlace *place) {
  Text text = {.arena = arena};
  for (; place; place = place->inlined_at)
    text_format(&text, "%.*s/%.*s:%u:%u %.*s;", STR_ARG(place->directory), STR_ARG(place->file),
                place->line, place->column, STR_ARG(place->function));
  return text_str(&text).at;
}

Test(llvm_debug, names_promoted_variables) {
  TEST_ARENA(arena);
  Subject s = subject_of(arena, read_llvm_data(arena, "names-O0.ll"), "loops");
  const Loop *loop = s.cfg->loops.at[0];
  Text text = {.arena = arena};
  vec_each (parameter, &s.function->body->first->parameters)
    add_name(&text, s.debug, *parameter);
  vec_each (parameter, &loop->header->parameters)
    add_name(&text, s.debug, *parameter);
  cr_expect_str_eq(text_str(&text).at, "a:u n:u sum:s k:u ");
  cr_expect_str_eq(place_text(arena, llvm_debug_function(s.debug)),
                   "/project/names.cpp:16:0 loops;");
  cr_expect_str_eq(place_text(arena, llvm_debug_loop(s.debug, loop)),
                   "/project/names.cpp:18:3 loops;");
  cr_expect(!llvm_debug_history(s.debug, loop).is_unrolled);
}

Test(llvm_debug, follows_inlining) {
  TEST_ARENA(arena);
  Subject s = subject_of(arena, read_llvm_data(arena, "names-O2.ll"), "loads");
  const Op *load = s.function->body->first->last;
  while (load->code != OP_LOAD)
    load = load->previous;
  cr_expect_str_eq(place_text(arena, llvm_debug_op(s.debug, load)),
                   "/project/names.cpp:9:63 length;/project/names.cpp:14:67 loads;");
}

Test(llvm_debug, knows_unrolled_loops) {
  TEST_ARENA(arena);
  Subject s = subject_of(arena, read_llvm_data(arena, "names-O2.ll"), "loops");
  cr_assert_eq(s.cfg->loops.count, 2);
  vec_each (loop, &s.cfg->loops) {
    LoopHistory history = llvm_debug_history(s.debug, *loop);
    cr_expect(history.is_unrolled && !history.is_vectorized);
    cr_expect_eq(llvm_debug_loop(s.debug, *loop)->line, 18);
  }
}

Test(llvm_debug, copes_without_debug_information) {
  TEST_ARENA(arena);
  Subject s = subject_of(
      arena,
      STR("define void @f(i8 %n) { br label %h h: br label %h, !llvm.loop !0 }\n"
          "!0 = !{!0, !{!\"llvm.loop.isvectorized\", i32 1}, !{!\"llvm.loop.unroll.disable\"}}"),
      "f");
  LoopHistory history = llvm_debug_history(s.debug, s.cfg->loops.at[0]);
  cr_expect(history.is_vectorized && !history.is_unrolled);
  cr_expect_null(llvm_debug_function(s.debug));
  cr_expect_null(llvm_debug_loop(s.debug, s.cfg->loops.at[0]));
  cr_expect_eq(
      llvm_value_name(s.debug, NULL, s.function->body->first->parameters.at[0]).text.length, 0);
}
