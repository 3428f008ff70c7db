// Bad input fails at the right place, and says why.
#include "ir/llvm/listing.h"

// A backquote marks where the error is.
static void check_error(const char *marked, const char *cause) {
  Arena *arena = test_arena_unarmed();
  size_t position = (size_t)(strchr(marked, '`') - marked);
  Text text = {.arena = arena};
  text_format(&text, "%.*s%s", (int)position, marked, marked + position + 1);
  const char *input = text_str(&text).at;
  if (!setjmp(arena->failure->resume)) {
    read_last_function(arena, input);
    cr_expect_fail("accepted: %s", marked);
    return;
  }
  const Failure *failure = arena->failure;
  cr_expect(failure->position == position && strstr(failure->message, cause),
            "%s\ngave, at %zu: %s", marked, failure->position, failure->message);
}

#define IN_BODY(text) "define void @f(i32 %a, ptr %p) {\n" text "\nret void }"

Test(llvm_error, in_the_module) {
  static const char *const cases[][2] = {
      {"`", "empty"},
      {"`int main() { return 0; }", "LLVM IR"},
      {"`BC\xC0\xDE", "bitcode"},
      {"`\xFF\xFE;", "UTF-16"},
      {"`\x7F"
       "ELF",
       "unexpected byte"},
      {"define`\xC2\xA0void", "no-break space"},
      {"`\x1B[1mdefine", "colour code"},
      {"define void @f() { ret void`", "ends inside the function 'f'"},
      {"define void @f`(i32", "never closed"},
      {"define void @f()`", "the file ends"},
      {"@s = constant [2 x i8] c`\"a", "never ends"},
      {"@s = constant`", "the file ends"},
      {"!0 = distinct`", "the file ends"},
      {"define void @f() !dbg `!9 { ret void }", "'!9' is not defined"},
      {"declare void @f()\ndefin void `@g() { ret void }", "needs 'define'"},
      {"define void @f() { ret void }\n`ret void }", "expected a definition"},
      {"declare void @f()\n`@\"f\" = global i8 0", "defined twice"},
      {"%t = type {}\n`%t = type {}", "defined twice"},
      {"!0 = !{}\n`!0 = !{}", "defined twice"},
      {"target datalayout = `\"p:64:24\"", "not valid"},
  };
  for (size_t i = 0; i < countof(cases); i++)
    check_error(cases[i][0], cases[i][1]);
}

Test(llvm_error, in_names) {
  static const char *const cases[][2] = {
      {IN_BODY("%r = add i32 `%b, 1"), "value '%b' is not defined"},
      {IN_BODY("br label `%nowhere"), "label '%nowhere' is not defined"},
      {IN_BODY("call void `@g()"), "'@g' is not defined"},
      {IN_BODY("%r = alloca `%t"), "type '%t' is not defined"},
      {IN_BODY("%r = load i8, ptr %p, !tbaa `!3"), "'!3' is not defined"},
      {IN_BODY("`%a = add i32 1, 1"), "defined twice"},
      {IN_BODY("br label %b b: br label %b `b:"), "defined twice"},
      {IN_BODY("%5 = add i32 1, 1 `%3 = add i32 1, 1"), "out of order"},
      {IN_BODY("br label `%a"), "not a block"},
      {IN_BODY("%r = add i32 `%0, 1"), "not a value"},
      {IN_BODY("`%r = store i32 %a, ptr %p"), "no result"},
      {IN_BODY("%r = freeze i32 add (i32 `%a, i32 1)"), "a constant"},
  };
  for (size_t i = 0; i < countof(cases); i++)
    check_error(cases[i][0], cases[i][1]);
}

Test(llvm_error, in_types) {
  static const char *const cases[][2] = {
      {IN_BODY("%r = add i64 `%a, 1"), "'%a' has type i32, but is used as i64"},
      {IN_BODY("%r = add i64 `%s, 1 %s = add i32 %a, 1"), "has type i32"},
      {IN_BODY("%r = add `ptr %p, %p"), "an integer type"},
      {IN_BODY("%r = add i32 %a, `1.5"), "no value of type i32"},
      {IN_BODY("%r = add i32 %a, `true"), "no value of type i32"},
      {IN_BODY("%r = udiv `nsw i32 %a, 1"), "flag"},
      {IN_BODY("%r = icmp `olt i32 %a, 1"), "a predicate"},
      {IN_BODY("%r = zext i32 %a to `i8"), "cannot turn i32 into i8"},
      {IN_BODY("%r = select i1 true, i32 %a, `i8 1"), "expected type i32, found i8"},
      {IN_BODY("`%r = getelementptr { i8 }, ptr %p, i32 0, i32 %a"), "no part"},
      {IN_BODY("%r = extractvalue { i8 } undef, `1"), "no such part"},
      {IN_BODY("`%r = call i64 @llvm.smax.i64(i32 %a, i32 %a)"), "does not suit"},
      {IN_BODY("br `i32 %a, label %b, label %b b:"), "expected type i1"},
      {IN_BODY("ret `i32 %a"), "expected type void"},
      {IN_BODY("%r = add `i0 0, 0"), "at least one bit"},
      {IN_BODY("%r = add `i8388608 0, 0"), "at most 65536 bits"},
  };
  for (size_t i = 0; i < countof(cases); i++)
    check_error(cases[i][0], cases[i][1]);
}

Test(llvm_error, in_control_flow) {
  static const char *const cases[][2] = {
      {IN_BODY("`jump label %b"), "an instruction"},
      {IN_BODY("%r = add i32 %a, 1 `b:"), "'%0' has no terminator"},
      {IN_BODY("br i1 true, label %b, label %b b: `%r = phi i32 [ 0, %0 ]"), "each edge"},
      {IN_BODY("br label `%0"), "first block"},
      {IN_BODY("br label %b b: `%r = phi i32 [ 0, %0 ] br label %b c:"), "no value for '%b'"},
      {IN_BODY("br label %b b: %r = phi i32 [ 0, %0 ], `[ 1, %b ]"), "does not branch"},
      {IN_BODY("br label %b b: %r = phi i32 [ 0, %0 ], `[ 1, %0 ]"), "two values"},
      {IN_BODY("br label %b b: fence acquire `%r = phi i32 [ 0, %0 ]"), "top of a block"},
      {IN_BODY("switch i32 %a, label %b [ i32 -1, label %b `i32 4294967295, label %b ] b:"),
       "twice"},
  };
  for (size_t i = 0; i < countof(cases); i++)
    check_error(cases[i][0], cases[i][1]);
}

static void check_too_deep(const char *start, const char *level) {
  Arena *arena = test_arena_unarmed();
  Text text = {.arena = arena};
  text_put(&text, start);
  for (int i = 0; i < 100000; i++)
    text_put(&text, level);
  text_put(&text, " }");
  const char *input = text_str(&text).at;
  expect_failure(arena, read_last_function(arena, input));
  cr_expect_eq(arena->failure->kind, FAILURE_LIMIT, "%s: %s", start, arena->failure->message);
}

Test(llvm_error, nesting_is_limited) {
  check_too_deep("define void @f() { alloca ", "[1 x ");
  check_too_deep("define void @f() { freeze i8 ", "add (i8 ");
  check_too_deep("%t = type { %t } define void @f() { alloca %t", "");
  check_too_deep("%t = type [1 x %t] define void @f() { alloca %t", "");
}

Test(llvm_error, a_file_cut_between_functions_does_not_open) {
  Arena *arena = test_arena_unarmed();
  expect_failure(arena, open_exactly(arena, STR("define void @f() { ret void, !dbg !4 }\n")));
  cr_expect_str_eq(arena->failure->message, "'!4' is not defined");
}

Test(llvm_error, leaves_the_reader_usable) {
  Arena *arena = test_arena_unarmed();
  const LlvmModule *module =
      open_exactly(arena, STR("define void @bad() { alloca { i8, %t } }\n"
                              "define void @good() { alloca { i16 } ret void }"));
  LlvmReader *reader = llvm_reader_new(arena, module);
  expect_failure(arena, llvm_read_function(reader, arena, 0));
  cr_assert_str_eq(function_listing(llvm_read_function(reader, arena, 1)),
                   "%0:\n%1 = SLOT <2>\nRETURN\n");
}
