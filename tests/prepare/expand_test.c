// Expansion keeps what a function does up to the end of its last loop, and each loop's iterations.
#include "prepare/expand.h"

#include "support/check.h"
#include "support/llvm_text.h"
#include "support/memcpy.h"

static const char CALLEES[] =
    "declare i1 @observe(i32)\n"
    "declare void @panic()\n"
    "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n"
    "define i32 @next(ptr %self, ptr %item) {\n"
    " %tag = alloca i32\n store i32 0, ptr %tag\n %v = load i32, ptr %self\n"
    " %more = icmp slt i32 %v, 6\n br i1 %more, label %some, label %done\n"
    "some:\n store i32 %v, ptr %item\n %w = add i32 %v, 1\n store i32 %w, ptr %self\n"
    " store i32 1, ptr %tag\n br label %done\n"
    "done:\n %r = load i32, ptr %tag\n ret i32 %r\n}\n"
    "define ptr @wrapped(ptr %self, ptr %item) {\n %tag = call i32 @next(ptr %self, ptr %item)\n"
    " switch i32 %tag, label %never [i32 0, label %none i32 1, label %some]\n"
    "never:\n unreachable\nnone:\n ret ptr null\nsome:\n ret ptr %item\n}\n"
    "define ptr @greater(ptr %p, ptr %q) {\n %u = load i32, ptr %p\n %v = load i32, ptr %q\n"
    " %less = icmp slt i32 %u, %v\n br i1 %less, label %second, label %first\n"
    "first:\n ret ptr %p\nsecond:\n ret ptr %q\n}\n"
    "define i32 @quotient(i32 %u, i32 %v) {\n %bad = icmp eq i32 %v, -7\n"
    " br i1 %bad, label %fail, label %fine\nfail:\n call void @panic()\n unreachable\n"
    "fine:\n %zero = icmp eq i32 %v, 0\n br i1 %zero, label %none, label %some\n"
    "none:\n ret i32 2\nsome:\n %q = udiv i32 %u, %v\n ret i32 %q\n}\n"
    "define i32 @rounded_up(i32 %u, i32 %d) {\n %q = udiv i32 %u, %d\n %r = urem i32 %u, %d\n"
    " %more = icmp ugt i32 %r, 0\n br i1 %more, label %up, label %even\n"
    "up:\n %p = add i32 %q, 1\n br label %done\neven:\n br label %done\n"
    "done:\n %v = phi i32 [%p, %up], [%q, %even]\n ret i32 %v\n}\n"
    "define void @drain(ptr %self, ptr %sum) {\n %item = alloca i32\n br label %loop\n"
    "loop:\n %p = call ptr @wrapped(ptr %self, ptr %item)\n %end = icmp eq ptr %p, null\n"
    " br i1 %end, label %done, label %add\n"
    "add:\n %u = load i32, ptr %p\n %s = load i32, ptr %sum\n %t = xor i32 %s, %u\n"
    " %m = and i32 %t, 15\n %n = or i32 %m, 6\n store i32 %n, ptr %sum\n br label %loop\n"
    "done:\n ret void\n}\n";

// Each gives its block an i1 `%c$` to branch on. `$` is the block's number, `A` and `B` variables.
static const char *const TESTS[] = {
    "%t$ = call i32 @next(ptr A, ptr B)\n %c$ = icmp ne i32 %t$, 0",
    "%p$ = call ptr @wrapped(ptr A, ptr B)\n %c$ = icmp ne ptr %p$, null",
    "%t$ = call i32 @next(ptr A, ptr %d)\n %u$ = load i32, ptr %d\n %v$ = add i32 %u$, %t$\n"
    " store i32 %v$, ptr B\n %c$ = trunc i32 %t$ to i1",
    "%p$ = call ptr @greater(ptr A, ptr B)\n %v$ = load i32, ptr %p$\n %w$ = add i32 %v$, 1\n"
    " store i32 %w$, ptr A\n %c$ = icmp slt i32 %v$, 5",
    "%p$ = call ptr @greater(ptr A, ptr B)\n store i32 4, ptr A\n %v$ = load i32, ptr %p$\n"
    " %c$ = icmp slt i32 %v$, 3",
    "%u$ = load i32, ptr A\n %v$ = load i32, ptr B\n %q$ = call i32 @quotient(i32 %u$, i32 %v$)\n"
    " store i32 %q$, ptr B\n %c$ = icmp eq i32 %q$, 2",
    "%u$ = load i32, ptr A\n %v$ = call i32 @rounded_up(i32 %u$, i32 3)\n store i32 %v$, ptr B\n"
    " %c$ = icmp ult i32 %v$, 2",
    "%u$ = load i64, ptr %pair\n %v$ = mul i64 %u$, 4294967299\n store i64 %v$, ptr %pair\n"
    " %c$ = icmp slt i64 %v$, 0",
    "%u$ = load i32, ptr A\n %w$ = load i32, ptr B\n %s$ = shl i32 %w$, 29\n"
    " %t$ = mul i32 %u$, 300000007\n %v$ = add i32 %t$, %s$\n %l$ = icmp sge i32 %v$, %t$\n"
    " %m$ = icmp ult i32 %v$, %t$\n %c$ = xor i1 %l$, %m$",
    "call void @drain(ptr A, ptr B)\n %v$ = load i32, ptr B\n %c$ = trunc i32 %v$ to i1",
    "call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %pair, i64 8, i1 false)\n"
    " %v$ = load i32, ptr %high\n %w$ = add i32 %v$, 2\n store i32 %w$, ptr A\n"
    " %c$ = call i1 @observe(i32 %v$)",
};

static void put_test(Text *text, Random *random, int block) {
  static const char *const variables[] = {"%a", "%b", "%pair", "%second"};
  uint64_t first = random_next(random) % 4, second = random_next(random) % 4;
  for (const char *at = TESTS[random_next(random) % countof(TESTS)]; *at; at++)
    if (*at == '$')
      text_number(text, (uint32_t)block);
    else if (*at == 'A' || *at == 'B')
      text_put(text, variables[*at == 'A' ? first : second]);
    else
      text_char(text, *at);
}

// It ends in a loop that shows the variables, since expansion keeps nothing after that.
static const char *random_program(Arena *arena, Random *random) {
  Text text = {.arena = arena};
  text_format(&text,
              "%sdefine void @f(i32 %%x, i32 %%y) {\n %%a = alloca i32\n %%b = alloca i32\n"
              " %%d = alloca i32\n %%pair = alloca [2 x i32]\n %%copy = alloca [2 x i32]\n"
              " %%second = getelementptr inbounds i32, ptr %%pair, i64 1\n"
              " %%high = getelementptr inbounds i32, ptr %%copy, i64 1\n"
              " store i32 %%x, ptr %%a\n store i32 0, ptr %%b\n store i32 0, ptr %%d\n"
              " store i32 1, ptr %%pair\n store i32 %%y, ptr %%second\n br label %%b0\n",
              CALLEES);
  int count = (int)random_between(random, 1, 5);
  for (int block = 0; block < count; block++) {
    text_format(&text, "b%d:\n ", block);
    put_test(&text, random, block);
    text_format(&text, "\n br i1 %%c%d, label %%b%d, label %%b%d\n", block,
                (int)random_between(random, 0, count),
                (int)random_between(random, block + 1, count));
  }
  text_format(&text,
              "b%d:\n %%ra = load i32, ptr %%a\n %%rb = load i32, ptr %%b\n"
              " %%rc = load i32, ptr %%second\n call i1 @observe(i32 %%rb)\n"
              " call i1 @observe(i32 %%rc)\n %%again = call i1 @observe(i32 %%ra)\n"
              " br i1 %%again, label %%b%d, label %%end\nend:\n ret void\n}\n",
              count, count);
  return text_str(&text).at;
}

typedef struct {
  const Map *headers; // whose iterations are watched, by position
  uint64_t digest;
  uint32_t calls;
} Trace;

static Outcome trace_call(void *context, const Op *op, const Int *operands, Int *results) {
  Trace *trace = context;
  if (op->code == OP_CALL && str_is(op->data.callee, "panic"))
    return RUN_ABORTED;
  if (op->code == OP_CALL) {
    trace->digest = hash_mix(trace->digest, int_hash(operands[0]));
    results[0] = int_of(++trace->calls % 2 && trace->calls < 6);
  }
  return RUN_RETURNED;
}

static void trace_edge(void *context, Interpreter *it, const Edge *edge) {
  (void)it;
  Trace *trace = context;
  if (map_get(trace->headers, edge->to->position))
    trace->digest = hash_mix(trace->digest, edge->to->position);
}

static bool wants_all(void *context, Str callee) {
  (void)context, (void)callee;
  return true;
}

static bool wants_none(void *context, Str callee) {
  return !wants_all(context, callee);
}

static uint32_t count_defined_calls(const Cfg *cfg) {
  uint32_t count = 0;
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block)
      count += op->code == OP_CALL && !str_is(op->data.callee, "observe");
  return count;
}

// The headers of the function's own loops that are still loops.
static Map surviving_headers(Arena *arena, const Function *before, const Cfg *after) {
  Map headers = {0};
  vec_each (loop, &after->loops)
    if ((*loop)->header->position > before->body->first->position)
      *map_slot(arena, &headers, (*loop)->header->position) = *loop;
  return headers;
}

Test(expansion, random_programs_do_the_same) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  Random random = {1};
  uint32_t compared = 0, aborted = 0, without_calls = 0;
  for (uint64_t trial = 0; trial < test_rounds(700); trial++) {
    arena_reset(arena);
    const char *text = random_program(arena, &random);
    Function *before = read_last_function(arena, text), *after = read_last_function(arena, text);
    if (cfg_new(before->ir, before->body)->irreducible.count)
      continue;
    Expander expander = {0};
    const Cfg *cfg = function_expand(
        after, &(Expansion){&expander, .wants_loops = trial % 2 ? wants_all : wants_none});
    without_calls += !count_defined_calls(cfg);
    Map headers = surviving_headers(arena, before, cfg);
    Trace traces[2];
    Interpreter *interpreters[2];
    for (int i = 0; i < 2; i++)
      interpreters[i] = interpreter_without_memcpy(
          i ? after : before, scratch, (Host){&traces[i], trace_call, .edge = trace_edge});
    for (int run = 0; run < 6; run++) {
      Int arguments[] = {int_of(random_between(&random, -9, 9)),
                         int_of(random_between(&random, -9, 9))};
      traces[0] = traces[1] = (Trace){.headers = &headers};
      Outcome outcome = interpret(interpreters[0], arguments, 600);
      if (outcome == RUN_OUT_OF_FUEL)
        continue;
      check(outcome == RUN_RETURNED || outcome == RUN_ABORTED);
      require(interpret(interpreters[1], arguments, 2000) == outcome, "%s", text);
      require(traces[0].digest == traces[1].digest, "%s", text);
      compared++;
      aborted += outcome == RUN_ABORTED;
    }
  }
  cr_assert(compared > test_rounds(2000) && aborted && without_calls > test_rounds(250),
            "%u, %u, %u", compared, aborted, without_calls);
}

static const Cfg *expand_loop(Arena *arena, const char *step) {
  Text text = {.arena = arena};
  text_format(
      &text,
      "%sdefine i32 @endless(i32 %%u) {\n %%v = call i32 @endless(i32 %%u)\n ret i32 %%v\n}\n"
      "define void @f(i32 %%n) personality ptr null {\n %%i = alloca i32\n"
      " store i32 %%n, ptr %%i\n br label %%head\nhead:\n %s\n"
      "test:\n %%c = icmp ne i32 %%r, 2\n br i1 %%c, label %%head, label %%end\n"
      "end:\n ret void\n}\n",
      CALLEES, step);
  Expander expander = {0};
  return function_expand(read_last_function(arena, text_str(&text).at),
                         &(Expansion){.expander = &expander});
}

#define INVOKE(call, then)                                                                         \
  "%r = invoke i32 " call " to label %test unwind label %pad\npad:\n landingpad i32 "              \
  "cleanup\n" then

Test(expansion, which_calls_stay) {
  TEST_ARENA(arena);
  static const struct {
    const char *step;
    uint32_t calls;
  } cases[] = {
      {INVOKE("@quotient(i32 9, i32 %n)", "ret void"), 0},
      {INVOKE("@quotient(i32 9, i32 %n)", "br label %head"), 1}, // a panic would go on looping
      {INVOKE("@next(ptr %i, ptr %i)", "br label %head"), 0},
      {"%r = call i32 @quotient(i32 %n)\n br label %test", 1},
      {"%r = call i32 @endless(i32 %n)\n br label %test", 1},
      {"call void @drain(ptr %i, ptr %i)\n %r = load i32, ptr %i\n br label %test", 1},
  };
  for (size_t i = 0; i < countof(cases); i++)
    cr_expect_eq(count_defined_calls(expand_loop(arena, cases[i].step)), cases[i].calls, "case %zu",
                 i);
}
