// Seeded programs of calls and recursions go through the C interface, and are then run in the
// interpreter. No run may take more steps than the text of its cost allows.
#include "expr/rewrite.h"
#include "expr/text/parse.h"
#include "interpreter/interpret.h"
#include "support/llvm_text.h"
#include "support/support.h"

#include <jansson.h>
#include <scev/scev.h>

enum { FUEL = 30000, LARGEST = 11, STRING = 0x10000, LIST = 0x20000, NODE_BYTES = 8 };

// Each function is `i32 (i32 n, i32 m, ptr s, ptr list, ptr box)`, where `box` holds an int. In a
// line, `$` stands for a number that is new with each line that is written, and STEP for one step.
#define PARAMETERS "(i32 %n, i32 %m, ptr %s, ptr %list, ptr %box)"
#define PASS(n, m) "(i32 " n ", i32 " m ", ptr %s, ptr %list, ptr %box)\n"
#define LOOP(bound, body)                                                                          \
  "br label %e$\ne$: br label %h$\nh$: %i$ = phi i32 [0, %e$], [%j$, %b$]\n"                       \
  "%c$ = icmp slt i32 %i$, " bound "\nbr i1 %c$, label %b$, label %x$\n"                           \
  "b$: STEP " body "%j$ = add nsw i32 %i$, 1\nbr label %h$\nx$:\n"
#define CALL(callee, n, m) "STEP %r$ = call i32 @" callee PASS(n, m)
#define UNLESS(test) test "\nbr i1 %t$, label %done, label %on$\non$:\n"
#define FUNCTION(name, body, result)                                                               \
  "define i32 @" name PARAMETERS " {\n" body "br label %done\ndone: ret i32 " result "\n}\n"

static const char *const callees[] = {
    FUNCTION("count", LOOP("%n", ""), "%i$"),
    FUNCTION("boxed", "%size = load i32, ptr %box\n" LOOP("%size", ""), "0"),
    FUNCTION("bump",
             "%size = load i32, ptr %box\n%more = add nsw i32 %size, 2\n"
             "store i32 %more, ptr %box\n",
             "0"),
    FUNCTION("spoil", "%any = call i32 @pick()\nstore i32 %any, ptr %box\n", "0"),
    "define i32 @letters" PARAMETERS " {\ne: br label %h\n"
    "h: %p = phi ptr [%s, %e], [%q, %b]\n%k = phi i32 [0, %e], [%l, %b]\n%byte = load i8, ptr %p\n"
    "%c = icmp ne i8 %byte, 0\nbr i1 %c, label %b, label %x\n"
    "b: STEP %q = getelementptr inbounds i8, ptr %p, i64 1\n%l = add i32 %k, 1\nbr label %h\n"
    "x: ret i32 %k\n}\n",
    "define i32 @nodes" PARAMETERS " {\ne: br label %h\n"
    "h: %p = phi ptr [%list, %e], [%q, %b]\n%k = phi i32 [0, %e], [%l, %b]\n"
    "%c = icmp ne ptr %p, null\nbr i1 %c, label %b, label %x\n"
    "b: STEP %q = load ptr, ptr %p\n%l = add nsw i32 %k, 1\nbr label %h\nx: ret i32 %k\n}\n",
    "define i32 @rest" PARAMETERS
    " {\ne: %c = icmp ne ptr %list, null\nbr i1 %c, label %b, label %x\n"
    "b: %q = load ptr, ptr %list\n"
    "STEP %r = call i32 @rest(i32 %n, i32 %m, ptr %s, ptr %q, ptr %box)\n%l = add i32 %r, 2\n"
    "br label %x\nx: %k = phi i32 [1, %e], [%l, %b]\nret i32 %k\n}\n",
    FUNCTION("relay", CALL("f", "%n", "%m"), "0")};

#define STOP_AT(least) UNLESS("%t$ = icmp sle i32 %n, " least)
#define STOP_AT_ZERO UNLESS("%t$ = icmp eq i32 %n, 0")
#define STOP_AT_END_OF_STRING UNLESS("%byte$ = load i8, ptr %s\n%t$ = icmp eq i8 %byte$, 0")
#define STOP_AT_END_OF_LIST UNLESS("%t$ = icmp eq ptr %list, null")
#define STOP_BY_CHANCE UNLESS("%any$ = call i32 @pick()\n%t$ = icmp eq i32 %any$, 0")

#define WITH(callee, n) "%a$ = " n "\n" CALL(callee, "%a$", "%m")
#define LESS(amount) WITH("f", "sub nsw i32 %n, " amount)
#define DIVIDED(divisor) WITH("f", "sdiv i32 %n, " divisor)
#define OTHER_HALF "%half$ = sdiv i32 %n, 2\n" WITH("f", "sub nsw i32 %n, %half$")
#define BY_RELAY WITH("relay", "sub nsw i32 %n, 1")
#define GROWING_M "%a$ = sub nsw i32 %n, 1\n%b$ = add nsw i32 %m, 2\n" CALL("f", "%a$", "%b$")
#define EACH_LESS LOOP("%n", CALL("f", "%i$", "%m"))
#define REST_OF_STRING(bytes)                                                                      \
  "%p$ = getelementptr inbounds i8, ptr %s, i64 " bytes "\n"                                       \
  "STEP %r$ = call i32 @f(i32 %n, i32 %m, ptr %p$, ptr %list, ptr %box)\n"
#define REST_OF_LIST                                                                               \
  "%p$ = load ptr, ptr %list\nSTEP %r$ = call i32 @f(i32 %n, i32 %m, ptr %s, ptr %p$, ptr %box)\n"
#define AROUND_PIVOT                                                                               \
  "%any$ = call i32 @pick()\n%low$ = icmp slt i32 %any$, 0\n%high$ = icmp sge i32 %any$, "         \
  "%n\n" UNLESS("%t$ = or i1 %low$, %high$")                                                       \
      CALL("f", "%any$", "%m") "%rest$ = sub nsw i32 %n, %any$\n%a$ = sub nsw i32 %rest$, 1\n"     \
                               "STEP %q$ = call i32 @f" PASS("%a$", "%m")

#define COUNT(n) CALL("count", n, "0")
#define EACH(callee) LOOP("%n", CALL(callee, "%i$", "%m"))
#define UP_TO_RESULT(callee) CALL(callee, "%m", "0") LOOP("%r$", "")
#define STORE(value) "store i32 " value ", ptr %box\n"
#define PLAIN(callee) CALL(callee, "0", "0")

typedef struct {
  Arena *arena;
  Text analyzed, run;
  uint32_t lines;
} Listing;

static void put(Listing *p, const char *line) {
  p->lines++;
  for (; *line; line++) {
    if (!strncmp(line, "STEP", strlen("STEP"))) {
      text_put(&p->run, "call void @step()\n");
      line += strlen("STEP");
    } else if (*line == '$') {
      text_number(&p->analyzed, p->lines);
      text_number(&p->run, p->lines);
    } else {
      text_char(&p->analyzed, *line);
      text_char(&p->run, *line);
    }
  }
}

// The lines of `f` end with NULL.
static Listing program_of(Arena *arena, const char *const *lines) {
  Listing p = {arena, {.arena = arena}, .run.arena = arena};
  put(&p, "declare void @step()\ndeclare i32 @pick() readnone\n");
  for (size_t i = 0; i < countof(callees); i++)
    put(&p, callees[i]);
  put(&p, "define i32 @f" PARAMETERS " {\n");
  for (; *lines; lines++)
    put(&p, *lines);
  put(&p, "br label %done\ndone: ret i32 0\n}\n");
  return p;
}

// ---- What is claimed ----

typedef struct {
  const char *text, *order, *condition; // NULL if there is none
  bool is_stable;
} Claimed;

static const char *kept(Arena *arena, const json_t *cost, const char *member) {
  const char *text = json_string_value(json_object_get(cost, member));
  return text ? str_copy(arena, str_from(text)).at : NULL;
}

static Claimed claimed(Listing *p) {
  scev_context *context = scev_context_new();
  scev_report *report = scev_report_new(context, SCEV_REPORT_JSON, SCEV_REPORT_COST, 1);
  Str text = text_str(&p->analyzed);
  scev_report_select_function(report, "f");
  const char *printed =
      scev_report_write(report, scev_module_read(context, SCEV_LLVM, "p", text.at, text.length));
  require(printed, "%s\n%s", scev_context_error(context)->message, text.at);
  json_t *all = json_loads(printed, 0, NULL);
  const json_t *cost =
      json_object_get(json_array_get(json_object_get(all, "functions"), 0), "cost");
  Claimed claim = {kept(p->arena, cost, "text"), kept(p->arena, cost, "order"),
                   kept(p->arena, cost, "if"), json_array_size(json_object_get(cost, "stable"))};
  json_decref(all);
  scev_context_free(context);
  return claim;
}

// ---- What happens ----

enum { N, M, LETTERS, NODES, BOXED, SIZES, BOX = 0x30000 };
static const char *const size_names[] = {"n", "m", "strlen(s)", "length(list)", "box->at_0"};

typedef struct {
  ExprPool *pool;
  Random random;
  int64_t sizes[SIZES];
  uint64_t steps;
} Trial;

static Expr size_called(void *context, Str name, size_t position, Reading *reading) {
  const Trial *trial = context;
  (void)position;
  *reading = READING_UNKNOWN;
  for (int i = 0; i < SIZES; i++)
    if (str_is(name, size_names[i]))
      return expr_int(trial->pool, trial->sizes[i]);
  return NULL;
}

// Infinite if it is too large to compute.
static Int value_of(Trial *trial, const char *formula) {
  Expr e = expr_parse(trial->pool, str_from(formula), &(ParseScope){trial, .value = size_called});
  return expr_is_const(e) ? e->value : INT_INFINITY;
}

static Int byte_at(void *context, uint64_t address) {
  const Trial *trial = context;
  if (address >= BOX)
    return int_of_unsigned((uint64_t)trial->sizes[BOXED] >> 8 * ((address - BOX) % 8) & 0xFF);
  if (address < LIST)
    return int_of(address != STRING + (uint64_t)trial->sizes[LETTERS] &&
                  address < STRING + 2 * LARGEST);
  uint64_t node = (address - LIST) / NODE_BYTES;
  uint64_t next = node + 1 < (uint64_t)trial->sizes[NODES] ? LIST + (node + 1) * NODE_BYTES : 0;
  return int_of_unsigned(next >> 8 * (address % NODE_BYTES) & 0xFF);
}

static Outcome on_call(void *context, const Op *op, const Int *operands, Int *results) {
  Trial *trial = context;
  (void)operands;
  if (op->result_count)
    results[0] = int_of(random_between(&trial->random, 0, LARGEST));
  else
    trial->steps++;
  return RUN_RETURNED;
}

// Returns the most steps that a run took.
static uint64_t check_runs(Listing *p, Claimed claim, Arena *scratch, uint64_t runs) {
  Trial trial = {expr_pool_new(p->arena), .random = {1}};
  Interpreter *it = interpreter_for_function(read_last_function(p->arena, text_str(&p->run).at),
                                             scratch, (Host){&trial, on_call, .memory = byte_at});
  uint64_t most = 0;
  for (uint64_t run = 0; claim.text && !claim.is_stable && run < runs; run++) {
    for (int i = 0; i < SIZES; i++)
      trial.sizes[i] = random_between(&trial.random, i == LETTERS || i == NODES ? 0 : -2, LARGEST);
    if (claim.condition && !int_sign(value_of(&trial, claim.condition)))
      continue;
    trial.steps = 0;
    Int arguments[] = {int_wrap(p->arena, int_of(trial.sizes[N]), 32, UNSIGNED),
                       int_wrap(p->arena, int_of(trial.sizes[M]), 32, UNSIGNED), int_of(STRING),
                       int_of(trial.sizes[NODES] ? LIST : 0), int_of(BOX)};
    interpret(it, arguments, FUEL);
    require(int_at_most(int_of_unsigned(trial.steps), value_of(&trial, claim.text)),
            "%llu steps with n = %d and m = %d, above %s\n%s", (unsigned long long)trial.steps,
            (int)trial.sizes[N], (int)trial.sizes[M], claim.text, text_str(&p->analyzed).at);
    most = trial.steps > most ? trial.steps : most;
  }
  return most;
}

// ---- Each kind of argument, with the order that it is owed ----

typedef struct {
  const char *order, *lines[6];
} Row;

static void expect_rows(const Row *rows, size_t count) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  for (size_t i = 0; i < count; i++) {
    arena_reset(arena);
    Listing p = program_of(arena, rows[i].lines);
    Claimed claim = claimed(&p);
    Text got = {.arena = arena};
    text_format(&got, "%s%s%s%s", claim.order ? claim.order : "unknown",
                claim.condition ? " if " : "", claim.condition ? claim.condition : "",
                claim.is_stable ? " if stable" : "");
    cr_expect_str_eq(text_str(&got).at, rows[i].order, "row %zu: %s", i, text_str(&got).at);
    uint64_t steps = check_runs(&p, claim, scratch, test_rounds(30));
    cr_expect(steps || !claim.text || claim.is_stable, "row %zu never runs", i);
  }
}

#define expect_orders(...)                                                                         \
  do {                                                                                             \
    static const Row rows[] = {__VA_ARGS__};                                                       \
    expect_rows(rows, countof(rows));                                                              \
  } while (0)

Test(cost_calls, a_caller_substitutes) {
  expect_orders({"1", {COUNT("8")}}, {"n + m", {COUNT("%n"), COUNT("%m")}},
                {"n^2", {EACH("count")}}, {"n*strlen(s)", {EACH("letters")}},
                {"n*length(list)", {EACH("nodes")}});
}

Test(cost_calls, results_have_bounds) {
  expect_orders({"m", {UP_TO_RESULT("count")}}, {"strlen(s)", {UP_TO_RESULT("letters")}},
                {"length(list)", {UP_TO_RESULT("nodes")}},
                {"length(list)", {UP_TO_RESULT("rest")}});
}

Test(cost_calls, a_read_is_as_the_caller_has_left_it) {
  expect_orders({"box->at_0", {PLAIN("boxed")}}, {"m", {STORE("%m"), PLAIN("boxed")}},
                {"box->at_0", {PLAIN("bump"), PLAIN("boxed")}},
                {"n", {STORE("0"), EACH("bump"), PLAIN("boxed")}},
                {"unknown", {PLAIN("spoil"), PLAIN("boxed")}},
                {"unknown", {EACH("spoil"), PLAIN("boxed")}},
                {"unknown", {"store ptr %box, ptr %list\n", PLAIN("nodes")}},
                {"strlen(s) if stable", {STORE("%m"), PLAIN("letters")}});
}

Test(cost_calls, recursion_that_counts_down) {
  expect_orders({"n", {STOP_AT("0"), LESS("1")}}, {"n if n >= 0", {STOP_AT_ZERO, LESS("1")}},
                {"n^2", {STOP_AT("1"), COUNT("%n"), LESS("2")}},
                {"n^2 + n*m", {STOP_AT("0"), COUNT("%m"), GROWING_M}},
                {"n", {STOP_AT("0"), BY_RELAY}}, {"n^2", {STOP_AT("0"), COUNT("%n"), BY_RELAY}});
}

Test(cost_calls, recursion_that_divides) {
  expect_orders({"log(n)", {STOP_AT("0"), DIVIDED("2")}},
                {"n", {STOP_AT("0"), COUNT("%n"), DIVIDED("3")}},
                {"n", {STOP_AT("1"), DIVIDED("2"), OTHER_HALF}},
                {"n*log(n)", {STOP_AT("1"), DIVIDED("2"), OTHER_HALF, COUNT("%n")}},
                {"n^2", {STOP_AT("1"), DIVIDED("2"), DIVIDED("2"), DIVIDED("2"), COUNT("%n")}},
                {"n^2", {STOP_AT("1"), COUNT("%n"), AROUND_PIVOT}});
}

Test(cost_calls, recursion_that_is_exponential) {
  expect_orders({"2^n", {STOP_AT("1"), LESS("1"), LESS("2")}},
                {"3^n", {STOP_AT("1"), LESS("1"), LESS("1"), LESS("1")}});
}

Test(cost_calls, recursion_over_data) {
  expect_orders({"strlen(s)", {STOP_AT_END_OF_STRING, REST_OF_STRING("1")}},
                {"strlen(s)^2", {STOP_AT_END_OF_STRING, PLAIN("letters"), REST_OF_STRING("1")}},
                {"length(list)", {STOP_AT_END_OF_LIST, REST_OF_LIST}},
                {"length(list)^2", {STOP_AT_END_OF_LIST, PLAIN("nodes"), REST_OF_LIST}});
}

Test(cost_calls, recursion_that_may_not_end) {
  expect_orders({"unknown", {STOP_AT_ZERO, LESS("2")}}, {"unknown", {STOP_AT("0"), OTHER_HALF}},
                {"unknown", {STOP_BY_CHANCE, LESS("1")}}, {"unknown", {LESS("1")}},
                {"unknown", {STOP_AT("0"), LESS("%m")}},
                {"unknown", {STOP_AT_END_OF_STRING, REST_OF_STRING("2")}});
}

// ---- Any mixture ----

#define PICK(random, ...)                                                                          \
  ((const char *[]){                                                                               \
      __VA_ARGS__})[random_between(random, 0, countof(((const char *[]){__VA_ARGS__})) - 1)]

static const char *random_work(Random *r) {
  return PICK(r, "", "", COUNT("%n"), COUNT("%m"), EACH("count"), LOOP("%n", ""), PLAIN("letters"),
              PLAIN("nodes"), PLAIN("boxed"), PLAIN("bump"), STORE("%n"), UP_TO_RESULT("count"),
              STOP_BY_CHANCE);
}

static const char *random_descent(Random *r) {
  return PICK(r, LESS("1"), LESS("2"), DIVIDED("2"), DIVIDED("2"), DIVIDED("3"), OTHER_HALF,
              BY_RELAY, GROWING_M, EACH_LESS, AROUND_PIVOT, REST_OF_STRING("1"), REST_OF_LIST);
}

Test(cost_calls, random_recursions) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  Random random = {23}, *r = &random;
  uint64_t rounds = test_rounds(80), bounded = 0;
  for (uint64_t round = 0; round < rounds; round++) {
    arena_reset(arena);
    const char *lines[8] = {0};
    lines[0] = PICK(r, STOP_AT("0"), STOP_AT("1"), STOP_AT("1"), STOP_AT("3"), STOP_AT_ZERO);
    lines[1] = PICK(r, "", "", STOP_AT_END_OF_STRING, STOP_AT_END_OF_LIST);
    for (int64_t i = 2, end = 4 + 2 * random_between(r, 0, 1); i < end; i += 2) {
      lines[i] = random_work(r);
      lines[i + 1] = random_descent(r);
    }
    Listing p = program_of(arena, lines);
    bounded += check_runs(&p, claimed(&p), scratch, 10) > 0;
  }
  cr_expect_gt(bounded, rounds / 4);
}
