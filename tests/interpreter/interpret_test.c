// The interpreter on LLVM IR.
#include "interpreter/interpret.h"
#include "ir/llvm/reader.h"
#include "support/check.h"
#include "support/outcome.h"

static const char prelude[] = "@table = constant [3 x i16] [i16 1, i16 2, i16 772]\n"
                              "@counter = global i32 0\n"
                              "declare i8 @unknown(i8)\n"
                              "define i8 @twice(i8 %x) {\n  %y = shl i8 %x, 1\n  ret i8 %y\n}\n"
                              "define i8 @endless(i8 %x) {\n"
                              "  %y = call i8 @endless(i8 %x)\n  ret i8 %y\n}\n";

// `body` is that of a function from an i8 %x to an i8, with `;` between its lines.
static Function *read_body(Arena *arena, const char *body) {
  Text text = {.arena = arena};
  text_put(&text, "define i8 @f(i8 %x) {\n");
  for (const char *at = body; *at; at++)
    text_char(&text, (char)(*at == ';' ? '\n' : *at));
  text_format(&text, "\n}\n%s", prelude);
  const LlvmModule *module = llvm_module_open(arena, text_str(&text));
  return llvm_read_function(llvm_reader_new(arena, module), arena, 0);
}

static const struct {
  const char *body;
  int argument;
  const char *outcome;
} cases[] = {
    {"%y = add nsw i8 %x, 1; ret i8 %y", 127, "poison"},
    {"%y = add nsw i8 %x, 1; %z = freeze i8 %y; ret i8 %z", 127, "0"},
    {"%y = select i1 true, i8 %x, i8 poison; ret i8 %y", -1, "-1"},
    {"br i1 poison, label %a, label %a; a:; ret i8 0", 0, "undefined"},
    {"unreachable", 0, "undefined"},
    {"br label %a; a:; br label %a", 0, "out of fuel"},
    {"switch i8 %x, label %a [i8 -2, label %b]; a:; ret i8 1; b:; ret i8 2", 254, "2"},
    {"switch i8 %x, label %a [i8 -2, label %b]; a:; ret i8 1; b:; ret i8 2", 2, "1"},
    {"e:; br label %h; h:; %a = phi i8 [1, %e], [%b, %h]; %b = phi i8 [2, %e], [%a, %h];"
     "%c = icmp eq i8 %a, 1; br i1 %c, label %h, label %d; d:; ret i8 %b",
     0, "1"},
    {"%y = trunc nuw i8 %x to i4; %z = zext i4 %y to i8; ret i8 %z", 16, "poison"},
    {"%y = trunc nsw i8 %x to i4; %z = zext i4 %y to i8; ret i8 %z", -8, "8"},
    {"%y = trunc i8 %x to i4; %z = zext nneg i4 %y to i8; ret i8 %z", 8, "poison"},
    {"%y = icmp samesign ult i8 %x, 1; %z = sext i1 %y to i8; ret i8 %z", -1, "poison"},
    {"%y = call i8 @llvm.abs.i8(i8 %x, i1 true); ret i8 %y", -128, "poison"},
    {"%y = call i8 @llvm.abs.i8(i8 %x, i1 false); ret i8 %y", -5, "5"},
    {"%y = call i8 @llvm.ctlz.i8(i8 %x, i1 false); ret i8 %y", 0, "8"},
    {"%y = call i8 @llvm.cttz.i8(i8 %x, i1 true); ret i8 %y", 0, "poison"},
    {"%y = call i8 @llvm.ctpop.i8(i8 %x); ret i8 %y", -2, "7"},
    {"%y = call i8 @llvm.ssub.sat.i8(i8 %x, i8 100); ret i8 %y", -100, "-128"},
    {"%y = call {i8, i1} @llvm.umul.with.overflow.i8(i8 %x, i8 2);"
     "%o = extractvalue {i8, i1} %y, 1; %z = zext i1 %o to i8; ret i8 %z",
     128, "1"},
    {"%c = icmp ne i8 %x, 0; call void @llvm.assume(i1 %c); ret i8 1", 0, "undefined"},
    {"%y = call i8 @twice(i8 %x); %z = add i8 %x, %y; ret i8 %z", 7, "21"},
    {"%y = call range(i8 -2, 8) i8 @twice(i8 %x); ret i8 %y", -1, "-2"},
    {"%y = call range(i8 -2, 8) i8 @twice(i8 %x); ret i8 %y", 4, "poison"},
    {"%y = call noundef range(i8 -2, 8) i8 @twice(i8 %x); ret i8 %y", 4, "undefined"},
    {"%y = call i8 @unknown(i8 %x); ret i8 %y", 0, "unsupported"},
    {"%y = call i8 @endless(i8 %x); ret i8 %y", 0, "unsupported"},
    {"%s = alloca i32; store i32 67305985, ptr %s; %p = getelementptr i8, ptr %s, i8 %x;"
     "%y = load i8, ptr %p; ret i8 %y",
     2, "3"},
    {"%s = alloca i32; %p = getelementptr i8, ptr %s, i8 %x; store i16 0, ptr %p; ret i8 0", 3,
     "undefined"},
    {"%s = alloca i16; store i16 poison, ptr %s; %y = load i8, ptr %s; ret i8 %y", 0, "poison"},
    {"%y = load i8, ptr getelementptr (i8, ptr @table, i64 5); ret i8 %y", 0, "3"},
    {"store i8 %x, ptr @table; ret i8 0", 0, "undefined"},
    {"store i8 %x, ptr @counter; %y = load i8, ptr @counter; ret i8 %y", 9, "9"},
    {"%y = load i8, ptr null; ret i8 %y", 0, "undefined"},
    {"%p = getelementptr nusw i8, ptr null, i8 %x; %y = ptrtoint ptr %p to i8; ret i8 %y", -1,
     "poison"},
};

Test(interpret, runs_llvm_as_its_reference_says) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  for (size_t i = 0; i < countof(cases); i++) {
    Interpreter *it = interpreter_for_function(read_body(arena, cases[i].body), scratch, (Host){0});
    const char *outcome = outcome_text(arena, it, (Int[]){int_of(cases[i].argument)});
    cr_expect_str_eq(outcome, cases[i].outcome, "%s: %s", cases[i].body, outcome);
  }
}

typedef struct {
  int edges;
  int64_t sum_of_counters, sum_of_arguments;
} Watch;

static void watch_edge(void *context, Interpreter *it, const Edge *edge) {
  Watch *watch = context;
  watch->edges++;
  if (edge->to->parameters.count)
    watch->sum_of_counters += int_to_int64(interpreter_value(it, edge->to->parameters.at[0]));
}

static Outcome answer_call(void *context, const Op *op, const Int *operands, Int *results) {
  check(str_is(op->data.callee, "unknown"));
  ((Watch *)context)->sum_of_arguments += int_to_int64(operands[0]);
  results[0] = int_of(256 + 1);
  return int_is(operands[0], 100) ? RUN_ABORTED : RUN_RETURNED;
}

static const char counting_loop[] =
    "e:; %s = alloca i8; br label %h; h:; %i = phi i8 [0, %e], [%n, %h];"
    "%d = call i8 @twice(i8 %i); %one = call i8 @unknown(i8 %d); %n = add i8 %i, %one;"
    "store i8 %n, ptr %s; %c = icmp ult i8 %n, %x; br i1 %c, label %h, label %z; z:; ret i8 %n";

Test(interpret, the_host_sees_edges_and_answers_calls) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  Watch watch = {0};
  Host host = {.context = &watch, .edge = watch_edge, .call = answer_call};
  Interpreter *it = interpreter_for_function(read_body(arena, counting_loop), scratch, host);
  cr_assert_str_eq(outcome_text(arena, it, (Int[]){int_of(5)}), "5");
  cr_assert(watch.edges == 6 && watch.sum_of_counters == 10 && watch.sum_of_arguments == 20);
  cr_assert_str_eq(outcome_text(arena, it, (Int[]){int_of(99)}), "aborted");
  cr_assert_eq(interpreter_last_op(it)->code, OP_CALL);
}

Test(interpret, takes_no_more_memory_from_run_to_run) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  Host host = {.context = &(Watch){0}, .call = answer_call};
  Interpreter *it = interpreter_for_function(read_body(arena, counting_loop), scratch, host);
  Int argument = int_of(4);
  interpret(it, &argument, 100);
  const char *lasting = arena->cursor, *passing = scratch->cursor;
  for (int run = 0; run < 10000; run++)
    check(interpret(it, &argument, 100) == RUN_RETURNED);
  cr_assert(arena->cursor == lasting && scratch->cursor == passing);
}
