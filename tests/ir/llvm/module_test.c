// Opening a module: its definitions, whatever the layout, and which of them may loop.
#include "apint/float.h"
#include "ir/llvm/listing.h"
#include "ir/llvm/metadata.h"

static const char counting[] =
    "source_filename = \"a\\22b.c\"\n"
    "$c = comdat any\n"
    "@s = constant [4 x i8] c\"};{\\00\", comdat($c), align 1\n"
    "; define void @commented() {\n"
    "define internal i32 @\"f \\01\"(i32 noundef range(i32 1, 5), ptr nonnull %p) #0 !x !0 {\n"
    "  br label %2 ; } \"\n"
    "2:\n"
    "  %3 = phi i32 [ %0, %1 ], [ %4, %2 ]\n"
    "  %4 = add i32 %3, -1\n"
    "  %5 = icmp eq i32 %4, 0\n"
    "  br i1 %5, label %6, label %2, !llvm.loop !1\n"
    "6:\n"
    "  ret i32 %4\n"
    "}\n"
    "attributes #0 = { mustprogress }\n"
    "!0 = !{!\"a = b; @c, and enough to make the line a long one\"}\n"
    "!1 = distinct !{!1, !2, !{!\"and enough to make the line a long one\"}}\n"
    "!2 = !{!\"llvm.loop.mustprogress\"}\n";

static const char counting_listing[] = "%1: %0 [1, 4] defined %p [1, 18446744073709551615]\n"
                                       "JUMP ->%2(%0)\n"
                                       "%2: %3\n"
                                       "%4 = ADD %3, 4294967295\n"
                                       "%5 = ICMP <0> %4, 0\n"
                                       "BRANCH progress %5 ->%6 ->%2(%4)\n"
                                       "%6:\n"
                                       "RETURN %4\n";

// Comments keep their line ends.
static Str with_line_ends(Arena *arena, const char *start, const char *line_end) {
  Text text = {.arena = arena};
  text_put(&text, start);
  bool in_comment = false, in_string = false;
  for (const char *c = counting; c[1]; c++) {
    in_string ^= *c == '"' && !in_comment;
    in_comment |= *c == ';' && !in_string;
    if (*c != '\n')
      text_char(&text, *c);
    else
      text_put(&text, in_comment ? "\r\n" : line_end);
    in_comment &= *c != '\n';
  }
  return text_str(&text);
}

Test(llvm_module, layout_changes_nothing) {
  TEST_ARENA(arena);
  const char *line_ends[] = {"\n", "\r\n", " ", "\n\n\t", " ; x: label %2 }\n", " /* } */ "};
  for (size_t i = 0; i < 2 * countof(line_ends); i++) {
    Str text = with_line_ends(arena, i % 2 ? "\xEF\xBB\xBF" : "", line_ends[i / 2]);
    const LlvmModule *module = open_exactly(arena, text);
    cr_assert_eq(llvm_definition_count(module), 1);
    cr_assert(llvm_definition(module, 0)->may_loop);
    cr_assert(str_is(llvm_source_filename(module), "a\"b.c"));
    Function *function = llvm_read_function(llvm_reader_new(arena, module), arena, 0);
    cr_assert(str_is(function->name, "f \x01") && function->must_progress);
    cr_assert_str_eq(function_listing(function), counting_listing);
  }
}

Test(llvm_module, finds_bodies_behind_odd_headers) {
  TEST_ARENA(arena);
  Function *function = read_last_function(
      arena, "module asm \"define\"\n"
             "^0 = module: (path: \"a.o\", hash: (0, 0))\n"
             "declare !x !{} extern_weak cc 10 { i8 } @d({ i8 }) section \"s\"\n"
             "define { i8 } @f() addrspace(0) prefix { i8 } { i8 1 } personality ptr @d !x !{}\n"
             "{ ret { i8 } undef uselistorder ptr @d, { 1, 0 } }\n"
             "uselistorder ptr @d, { 1, 0 }");
  cr_assert_str_eq(function_listing(function), "%0:\nRETURN (UNDEF)\n");
}

static bool may_loop(Arena *arena, const char *body) {
  Text text = {.arena = arena};
  text_format(&text, "define void @before() { br label %%a a: ret void }\ndefine void @f() {%s}",
              body);
  return llvm_definition(open_exactly(arena, text_str(&text)), 1)->may_loop;
}

Test(llvm_module, knows_what_may_loop) {
  TEST_ARENA(arena);
  cr_expect(!may_loop(arena, "ret void"));
  cr_expect(!may_loop(
      arena, "e: br i1 %c, label %a, label %\"b c\" a: br label %\"b c\" \"b c\": ret void"));
  cr_expect(!may_loop(arena, "br label %a ; label %x\na: call void @label(ptr %label) ret void"));
  cr_expect(may_loop(arena, "br label %a a: br label %a"));
  cr_expect(may_loop(arena, "br label %a a:br label%a"));
  cr_expect(may_loop(arena, "br label %a a: br label ; here\n %\"a\""));
  cr_expect(may_loop(arena, "br label %a a: br label /* here */ %a"));
  cr_expect(may_loop(arena, "br label %1 br label %1"));
  cr_expect(may_loop(arena, "br label %a a: switch i8 0, label %b [i8 1,label %a] b: ret void"));
  cr_expect(
      may_loop(arena, "br label %read read: call void @f() memory(read: none) br label %read"));
}

static const LlvmModule *open_two_loops(Arena *arena, const char *in_first, const char *first_end,
                                        const char *in_second) {
  const char *form = "define void @%c() {\n  br label %%a\na:\n  br label %%a\nb:\n%s\n"
                     "  ret void%s\n; %80s\n";
  Text text = {.arena = arena};
  text_format(&text, form, 'f', in_first, first_end, "");
  text_format(&text, form, 'g', in_second, "\n}", "");
  return open_exactly(arena, text_str(&text));
}

Test(llvm_module, finds_the_end_of_a_body_among_other_braces) {
  TEST_ARENA(arena);
  const char *const lines[] = {"",          "; }",       "; {",
                               "/*\n}\n*/", "/* { */",   "call void asm \"}\", \"\"()",
                               "; {}",      "; a/b |~}", "%x = freeze { i8 } undef"};
  for (size_t i = 0; i < 2 * countof(lines); i++) {
    const LlvmModule *module = open_two_loops(arena, lines[i / 2], i % 2 ? " }" : "\n}", "");
    cr_assert_eq(llvm_definition_count(module), 2, "%s", lines[i / 2]);
    cr_assert(llvm_read_function(llvm_reader_new(arena, module), arena, 0));
  }
  const LlvmModule *unbalanced = open_two_loops(arena, "; {", " }", "; }");
  cr_assert_eq(llvm_definition_count(unbalanced), 2);
  for (uint32_t i = 0; i < 2; i++)
    cr_assert(llvm_read_function(llvm_reader_new(arena, unbalanced), arena, i));
}

// Lines of all lengths, with a comment or a second node now and then.
static Str with_many_nodes(Arena *arena, int count, const char *line_end, int repeated) {
  Text text = {.arena = arena};
  for (int i = 0; i < count; i++) {
    int padding = i == count / 2 ? 9000 : i % 3 ? 0 : i % 150;
    text_format(&text, "!%d = !{%*si32 %d}%s%s", i - (i == repeated), padding, "", i,
                i % 70 == 69 ? " ; odd)" : "", i % 130 == 50 ? " " : line_end);
  }
  return text_str(&text);
}

Test(llvm_module, indexes_long_runs_of_metadata) {
  TEST_ARENA(arena);
  enum { COUNT = 3000 };
  for (int crlf = 0; crlf < 2; crlf++) {
    const LlvmModule *module =
        open_exactly(arena, with_many_nodes(arena, COUNT, crlf ? "\r\n" : "\n", -1));
    LlvmReader *reader = llvm_reader_new(arena, module);
    for (int i = 0; i < COUNT; i++) {
      Lexer in = llvm_open_node(reader, numbered_get(&module->metadata, i), NULL);
      Int item;
      require(llvm_take_integer_item(&in, &item) && int_is(item, i), "node %d", i);
    }
  }
  expect_failure(arena, open_exactly(arena, with_many_nodes(arena, COUNT, "\n", 100)));
  cr_assert_str_eq(arena->failure->message, "'!99' is defined twice");
}

// The short way of reading `d.dddddde+dd` agrees with the general one.
Test(llvm_module, rounds_literals_correctly) {
  TEST_ARENA(arena);
  Random random = {1};
  for (int i = 0; i < 2000; i++) {
    Text literal = {.arena = arena}, text = {.arena = arena};
    text_format(&literal, "%s%d.%06de%+03d", i % 2 ? "-" : "", (int)random_between(&random, 0, 9),
                (int)random_between(&random, 0, 999999), (int)random_between(&random, -30, 30));
    text_format(&text, "define double @f() { ret double %s }", text_str(&literal).at);
    const Op *ret = read_last_function(arena, text_str(&text).at)->body->first->last;
    Int expected;
    cr_assert(float_parse(arena, &FLOAT_F64, text_str(&literal), &expected));
    if (!int_equal(*value_constant(ret->operands[0]), expected))
      cr_assert_fail("%s", literal.at);
  }
}
