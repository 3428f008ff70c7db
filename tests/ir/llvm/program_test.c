// What a function can learn of the module around it.
#include "ir/llvm/listing.h"

// A function that names `@g` first.
static Function *user_of(Arena *arena, const char *definitions) {
  Text text = {.arena = arena};
  text_format(&text, "%s\ndefine ptr @user() { ret ptr @g }", definitions);
  return read_last_function(arena, text_str(&text).at);
}

static const Global *global_in(const Function *user) {
  return user->body->first->last->operands[0]->def->data.global;
}

// -1 if it is not known.
static int64_t constant_in(Arena *arena, const char *definitions, uint64_t offset, uint32_t bytes) {
  const Function *user = user_of(arena, definitions);
  const Program *program = user->program;
  Int value;
  bool is_known =
      program->read_constant(program->context, arena, global_in(user), offset, bytes, &value);
  return is_known ? int_to_int64(value) : -1;
}

Test(llvm_program, reads_constants) {
  TEST_ARENA(arena);
  const char *nested =
      "@g = constant { i8, [2 x i16], ptr, <{ [2 x i8], float, i32 }> } "
      "{ i8 -1, [2 x i16] [i16 258, i16 undef], ptr getelementptr (i8, ptr @g, i8 1), "
      "<{ [2 x i8], float, i32 }> <{ [2 x i8] c\"a\\0A\", float 1.0, i32 zeroinitializer }> }";
  cr_expect_eq(constant_in(arena, nested, 0, 1), 255);
  cr_expect_eq(constant_in(arena, nested, 1, 1), -1);
  cr_expect_eq(constant_in(arena, nested, 2, 2), 258);
  cr_expect_eq(constant_in(arena, nested, 3, 1), 1);
  cr_expect_eq(constant_in(arena, nested, 4, 2), -1);
  cr_expect_eq(constant_in(arena, nested, 8, 8), -1);
  cr_expect_eq(constant_in(arena, nested, 16, 2), 0x0A61);
  cr_expect_eq(constant_in(arena, nested, 18, 8), 0x3F800000);
  cr_expect_eq(constant_in(arena, nested, 31, 2), -1);
  const char *big = "target datalayout = \"E\" @g = constant [2 x i16] [i16 258, i16 772]";
  cr_expect_eq(constant_in(arena, big, 1, 2), 0x0203);
  cr_expect_eq(
      constant_in(arena, "@g = constant [9999999999 x i32] zeroinitializer", 4000000000, 4), 0);
}

Test(llvm_program, trusts_only_what_the_linker_keeps) {
  TEST_ARENA(arena);
  static const struct {
    const char *definition;
    uint64_t bytes;
    int64_t value;
  } cases[] = {
      {"@g = private unnamed_addr constant i32 7", 4, 7},
      {"@g = linkonce_odr constant i32 7", 4, 7},
      {"@g = thread_local(initialexec) global i32 7", 4, -1},
      {"@g = externally_initialized constant i32 7", 4, -1},
      {"@g = weak constant i32 7", 0, -1},
      {"@g = common global i32 0", 0, -1},
      {"@g = external constant i32", 0, -1},
      {"@h = constant i32 7 @g = alias i32, ptr @h", 0, -1},
      {"@g = dso_local constant i32 7 !llvm.module.flags = !{!0} !0 = !{i32 1, "
       "!\"SemanticInterposition\", i32 1}",
       4, 7},
      {"@g = constant i32 7 !llvm.module.flags = !{!0} !0 = !{i32 1, !\"SemanticInterposition\", "
       "i32 1}",
       0, -1},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    cr_expect_eq(global_in(user_of(arena, cases[i].definition))->bytes, cases[i].bytes, "%zu", i);
    cr_expect_eq(constant_in(arena, cases[i].definition, 0, 4), cases[i].value, "%zu", i);
  }
  cr_expect(global_in(user_of(arena, "declare extern_weak void @g()"))->may_be_null);
  cr_expect(global_in(user_of(arena, "@h = global i8 0 @g = alias i8, ptr @h"))->is_alias);
  cr_expect_eq(
      global_in(user_of(arena, "@g = global i8 0, section \"s\", comdat, align 16"))->alignment,
      16);
}

static Function *callee_in(const Function *user, uint32_t max_lines) {
  return user->program->read_callee(user->program->context, user->ir, STR("g"), max_lines);
}

Test(llvm_program, reads_callees) {
  TEST_ARENA(arena);
  const Function *user = user_of(arena, "define linkonce_odr ptr @g() {\nret ptr @g\n}");
  cr_expect_null(callee_in(user, 2));
  cr_expect_eq(callee_in(user, 3)->body->first->last->operands[0],
               user->body->first->last->operands[0]);
  cr_expect_null(callee_in(user_of(arena, "define weak void @g() { ret void }"), 9));
  cr_expect_null(callee_in(user_of(arena, "define void @g(ptr byval(i8)) { ret void }"), 9));
  cr_expect_null(callee_in(user_of(arena, "declare void @g()"), 9));
}

Test(llvm_program, tells_tags_apart) {
  TEST_ARENA(arena);
  // The loads are of: char, int, float, s.first, s.second, outer.s.second, another language's int,
  // and int through a node that is written twice.
  static const char *const expected[] = {"11111111", "11011111", "10100010", "11010011",
                                         "11001111", "11001111", "11111111", "11011111"};
  Text text = {.arena = arena};
  text_put(&text,
           "!10 = !{!\"root\"} !11 = !{!\"char\", !10, i64 0} !12 = !{!\"int\", !11, i64 0}\n"
           "!13 = !{!\"float\", !11, i64 0} !14 = !{!\"s\", !12, i64 0, !12, i64 4}\n"
           "!15 = !{!\"outer\", !13, i64 0, !14, i64 8} !16 = !{!\"other root\"}\n"
           "!17 = !{!\"int\", !16, i64 0} !18 = !{!\"int\", !11, i64 0}\n"
           "!0 = !{!11, !11, i64 0} !1 = !{!12, !12, i64 0} !2 = !{!13, !13, i64 0}\n"
           "!3 = !{!14, !12, i64 0} !4 = !{!14, !12, i64 4} !5 = !{!15, !12, i64 12}\n"
           "!6 = !{!17, !17, i64 0} !7 = !{!18, !18, i64 0, i64 1}\n"
           "define void @f(ptr %p) {\n");
  for (size_t i = 0; i < countof(expected); i++)
    text_format(&text, "load i8, ptr %%p, !tbaa !%zu\n", i);
  text_put(&text, "ret void }");
  const Function *function = read_last_function(arena, text_str(&text).at);
  const Program *program = function->program;
  const char *const *row = expected;
  for (const Op *a = function->body->first->first; a->next; a = a->next, row++) {
    Text found = {.arena = arena};
    for (const Op *b = function->body->first->first; b->next; b = b->next)
      text_number(&found, program->tags_may_alias(program->context, arena, a->data.access.tag,
                                                  b->data.access.tag));
    cr_expect_str_eq(text_str(&found).at, *row);
  }
}
