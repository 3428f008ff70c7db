// Preparation keeps what a function computes, and leaves no more behind than it must.
#include "prepare/prepare.h"

#include "interpreter/interpret.h"
#include "memory/callee.h"
#include "memory/pointers.h"
#include "support/check.h"
#include "support/llvm_text.h"
#include "support/memcpy.h"

// As a compiler writes them without optimizing.
static const char CALLEES[] =
    "@g = global i32 0\n"
    "declare void @escape(ptr)\n"
    "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n"
    "declare i32 @setjmp(ptr) returns_twice\n"
    "define i32 @max(i32 %a, i32 %b) {\n"
    " %r = alloca i32\n store i32 %a, ptr %r\n %c = icmp slt i32 %a, %b\n"
    " br i1 %c, label %t, label %e\n"
    "t:\n store i32 %b, ptr %r\n br label %e\n"
    "e:\n %v = load i32, ptr %r\n ret i32 %v\n}\n"
    "define i32 @ratio(i32 %a, i32 %b) {\n %c = icmp eq i32 %b, 0\n br i1 %c, label %t, label %e\n"
    "t:\n ret i32 0\n"
    "e:\n %v = udiv i32 %a, %b\n ret i32 %v\n}\n"
    "define ptr @least(ptr %a, ptr %b) {\n"
    "s:\n %x = load i32, ptr %a\n %y = load i32, ptr %b\n %c = icmp slt i32 %y, %x\n"
    " br i1 %c, label %t, label %e\n"
    "t:\n br label %e\n"
    "e:\n %r = phi ptr [%b, %t], [%a, %s]\n ret ptr %r\n}\n"
    "define i32 @capped(i32 %a, i32 %b) {\n"
    " %p = alloca i32\n %q = alloca i32\n store i32 %a, ptr %p\n store i32 %b, ptr %q\n"
    " %r = call ptr @least(ptr %p, ptr %q)\n %v = load i32, ptr %r\n"
    " %m = call i32 @max(i32 %v, i32 0)\n ret i32 %m\n}\n"
    "define void @order(ptr %a, ptr %b) {\n"
    " %x = load i32, ptr %a\n %y = load i32, ptr %b\n %c = icmp sgt i32 %x, %y\n"
    " br i1 %c, label %t, label %e\n"
    "t:\n store i32 %y, ptr %a\n store i32 %x, ptr %b\n br label %e\n"
    "e:\n ret void\n}\n"
    "define i32 @checked(i32 %a, i32 %b) {\n %c = icmp slt i32 %a, 0\n br i1 %c, label %t, label "
    "%e\n"
    "t:\n %d = icmp eq i32 %b, 3\n br i1 %d, label %panic, label %e\n"
    "panic:\n call void @escape(ptr @g)\n unreachable\n"
    "e:\n ret i32 %b\n}\n"
    "define {i1, i32} @take(ptr %p) {\n %v = load i32, ptr %p\n %c = icmp sgt i32 %v, 0\n"
    " br i1 %c, label %t, label %e\n"
    "t:\n %w = sub i32 %v, 1\n store i32 %w, ptr %p\n"
    " %some = insertvalue {i1, i32} poison, i32 %v, 1\n ret {i1, i32} %some\n"
    "e:\n %none = insertvalue {i1, i32} poison, i32 7, 1\n"
    " %r = insertvalue {i1, i32} %none, i1 false, 0\n ret {i1, i32} %r\n}\n"
    "define i32 @get(ptr %p) {\n %v = load i32, ptr %p\n ret i32 %v\n}\n";

static Function *read_with_callees(Arena *arena, const char *function) {
  Text text = {.arena = arena};
  text_format(&text, "%s%s", CALLEES, function);
  return read_last_function(arena, text_str(&text).at);
}

static uint32_t count_ops(const Cfg *cfg, OpCode code) {
  uint32_t count = 0;
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block)
      count += op->code == code;
  return count;
}

static void check_use(const Cfg *cfg, const Value *value, const Block *block, bool *used) {
  check(!value->def || !(value->def->flags & FLAG_ERASED));
  check(!value_block(value) || cfg_dominates(cfg, value_block(value), block));
  used[value->id] = true;
}

static void check_parameter(const Cfg *cfg, const Value *parameter, const bool *used) {
  const Value *first = NULL;
  bool has_two = false;
  vec_each (edge, &cfg_info(cfg, parameter->owner)->predecessors) {
    const Value *argument = (*edge)->arguments.at[parameter->index];
    check(argument->type == parameter->type);
    if (argument != parameter) {
      has_two |= first && argument != first;
      first = argument;
    }
  }
  check(has_two && used[parameter->id] && memchr(parameter->name.at, '#', parameter->name.length));
}

// For a function that had no phis.
static void check_form(const Cfg *cfg) {
  bool *used = arena_array(cfg->ir->arena, bool, cfg->ir->value_count);
  vec_each (block, &cfg->blocks) {
    block_each_op (op, *block) {
      check(op->code != OP_LOAD || op_result(op)->name.length);
      for (uint32_t i = 0; i < op->operand_count; i++)
        check_use(cfg, op->operands[i], *block, used);
    }
    block_each_edge (edge, *block) {
      check(edge->arguments.count == edge->to->parameters.count);
      vec_each (argument, &edge->arguments)
        check_use(cfg, *argument, *block, used);
    }
  }
  for (uint32_t i = 1; i < cfg->blocks.count; i++)
    vec_each (parameter, &cfg->blocks.at[i]->parameters)
      check_parameter(cfg, *parameter, used);
}

// A random function over four integers, two of them the fields of one slot, a pointer and a vector.
// In a statement, `$` is a prefix for its own names, and `A`, `B` and `C` are variables.
static const char *const STATEMENTS[] = {
    "$a = load i32, ptr A\n store i32 $a, ptr B",
    "store i32 3, ptr A",
    "$a = load i32, ptr A\n $b = load i32, ptr B\n $c = sub i32 $a, $b\n store i32 $c, ptr C",
    "$a = load i32, ptr A\n $b = add i32 $a, 1\n store i32 $b, ptr A",
    "$a = load i32, ptr A\n $b = mul i32 $a, 3\n store i32 $b, ptr B",
    "store ptr A, ptr %pointer",
    "$p = load ptr, ptr %pointer\n $a = load i32, ptr $p\n $b = add i32 $a, 5\n store i32 $b, ptr "
    "$p",
    "$a = load i32, ptr A\n $b = load i32, ptr B\n $c = call i32 @capped(i32 $a, i32 $b)\n"
    " store i32 $c, ptr C",
    "$a = load i32, ptr A\n $b = load i32, ptr B\n $c = call i32 @ratio(i32 $a, i32 $b)\n"
    " store i32 $c, ptr C",
    "$p = call ptr @least(ptr A, ptr B)\n $q = call ptr @least(ptr $p, ptr C)\n"
    " $a = load i32, ptr $q\n store i32 $a, ptr B",
    "$p = call ptr @least(ptr A, ptr B)\n store i32 9, ptr $p",
    "$a = load i32, ptr A\n $b = load i32, ptr B\n $c = call i32 @checked(i32 $a, i32 $b)\n"
    " store i32 $c, ptr C",
    "call void @order(ptr A, ptr B)",
    "$a = call i32 @get(ptr A)\n store i32 $a, ptr B",
    "store i8 1, ptr A",
    "call void @llvm.memcpy.p0.p0.i64(ptr A, ptr B, i64 4, i1 false)",
    "call void @llvm.memcpy.p0.p0.i64(ptr A, ptr B, i64 2, i1 false)",
    "call void @llvm.memcpy.p0.p0.i64(ptr %twin, ptr %pair, i64 8, i1 false)\n"
    " $p = getelementptr i32, ptr %twin, i64 1\n $a = load i32, ptr $p\n store i32 $a, ptr A",
};

// The interpreter has no vectors, so each of these is also spelled lane by lane. The first starts.
static const char *const VECTOR_STATEMENTS[][2] = {
    {"%lane0 = alloca i32\n %lane1 = alloca i32\n store i32 4, ptr %lane0\n store i32 7, ptr "
     "%lane1",
     "%vector = alloca <2 x i32>\n store <2 x i32> <i32 4, i32 7>, ptr %vector"},
    {"$v0 = load i32, ptr %lane0\n $v1 = load i32, ptr %lane1\n $w1 = add i32 $v1, 5\n"
     " store i32 $w1, ptr %lane0\n store i32 $v0, ptr %lane1\n store i32 $w1, ptr A",
     "$v = load <2 x i32>, ptr %vector\n $w = add <2 x i32> $v, <i32 1, i32 5>\n"
     " $x = shufflevector <2 x i32> $v, <2 x i32> $w, <2 x i32> <i32 3, i32 0>\n"
     " store <2 x i32> $x, ptr %vector\n $a = extractelement <2 x i32> $w, i32 1\n"
     " store i32 $a, ptr A"},
    {"$a = load i32, ptr A\n store i32 $a, ptr %lane0",
     "$v = load <2 x i32>, ptr %vector\n $a = load i32, ptr A\n"
     " $w = insertelement <2 x i32> $v, i32 $a, i32 0\n store <2 x i32> $w, ptr %vector"},
};

static void add_statement(Text *text, Random *random, const char *pattern) {
  static const char *const variables[] = {"%a", "%b", "%pair", "%second"};
  uint64_t choices = random_next(random), prefix = text->length;
  for (const char *at = pattern; *at; at++)
    if (*at == '$')
      text_format(text, "%%s%u", (unsigned)prefix);
    else if (*at >= 'A' && *at <= 'C')
      text_put(text, variables[choices >> 2 * (*at - 'A') & 3]);
    else
      text_char(text, *at);
  text_char(text, '\n');
}

static const char *random_function(Arena *arena, uint64_t seed, bool has_vectors) {
  Random *random = &(Random){seed};
  Text text = {.arena = arena};
  text_put(&text, "define i32 @f(i32 %x, i32 %y) {\n %a = alloca i32\n %b = alloca i32\n"
                  " %pair = alloca [2 x i32]\n %second = getelementptr i32, ptr %pair, i64 1\n"
                  " %twin = alloca [2 x i32]\n"
                  " %pointer = alloca ptr\n store i32 %x, ptr %a\n store i32 %y, ptr %pair\n"
                  " store i32 1, ptr %b\n store i32 2, ptr %second\n store ptr %b, ptr %pointer\n");
  text_format(&text, "%s\n br label %%b0\n", VECTOR_STATEMENTS[0][has_vectors]);
  int count = (int)random_between(random, 1, 7);
  for (int block = 0; block < count; block++) {
    text_format(&text, "b%d:\n", block);
    if (random_between(random, 0, 1))
      add_statement(&text, random, VECTOR_STATEMENTS[random_between(random, 1, 2)][has_vectors]);
    for (int64_t left = random_between(random, 0, 2); left; left--)
      add_statement(&text, random, STATEMENTS[random_next(random) % countof(STATEMENTS)]);
    add_statement(&text, random,
                  "$a = load i32, ptr A\n $b = add i32 $a, 1\n store i32 $b, ptr A\n"
                  "$c = and i32 $a, 3\n switch i32 $c,");
    text_format(&text, " label %%b%d [", (int)random_between(random, block + 1, count));
    for (int value = 0; value < 2; value++)
      text_format(&text, " i32 %d, label %%b%d", value, (int)random_between(random, 0, count));
    text_put(&text, " ]\n");
  }
  text_format(&text, "b%d:\n", count);
  add_statement(&text, random,
                "$a = load i32, ptr A\n $b = load i32, ptr B\n $c = mul i32 $a, 1001\n"
                "$d = add i32 $b, $c\n ret i32 $d\n}");
  return text_str(&text).at;
}

// No scalar depends on them any more.
static void remove_vectors(const Cfg *cfg) {
  vec_each (block, &cfg->blocks) {
    for (Op *op = (*block)->last->previous, *previous; op; op = previous) {
      previous = op->previous;
      if (op->result_count && op_result(op)->type->kind == TYPE_SHAPED)
        op_unlink(op);
    }
    block_each_edge (edge, *block)
      vec_each (argument, &edge->arguments)
        if ((*argument)->type->kind == TYPE_SHAPED)
          *argument = ir_constant(cfg->ir, (*argument)->type->element, INT_ZERO);
  }
}

// The only unknown function that is called is one that aborts.
static Outcome abort_run(void *context, const Op *op, const Int *operands, Int *results) {
  (void)context, (void)op, (void)operands, (void)results;
  return RUN_ABORTED;
}

Test(prepare, random_functions_compute_the_same) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  Random random = {1};
  uint32_t returned = 0, without_memory = 0;
  for (uint64_t trial = 0; trial < test_rounds(1200); trial++) {
    arena_reset(arena);
    const char *text = random_function(arena, trial, true);
    Function *before = read_with_callees(arena, random_function(arena, trial, false));
    Function *after = read_with_callees(arena, text);
    const Cfg *cfg = function_prepare(after);
    if (!cfg_has_cycle(cfg))
      continue;
    check_form(cfg);
    remove_vectors(cfg);
    without_memory += !count_ops(cfg, OP_SLOT);
    Interpreter *original = interpreter_without_memcpy(before, scratch, (Host){.call = abort_run});
    Interpreter *prepared = interpreter_without_memcpy(after, scratch, (Host){.call = abort_run});
    for (int run = 0; run < 6; run++) {
      Int arguments[] = {int_of(random_between(&random, -9, 9)),
                         int_of(random_between(&random, -9, 9))};
      Outcome outcome = interpret(original, arguments, 200);
      if (outcome == RUN_OUT_OF_FUEL)
        continue;
      check(outcome == RUN_RETURNED || outcome == RUN_ABORTED);
      Int expected = outcome == RUN_RETURNED ? interpreter_results(original).at[0] : INT_ZERO;
      require(interpret(prepared, arguments, 200) == outcome, "%s", text);
      if (outcome == RUN_ABORTED)
        continue;
      require(int_equal(interpreter_results(prepared).at[0], expected), "%s", text);
      returned++;
    }
  }
  cr_assert(returned > test_rounds(4000) && without_memory > test_rounds(200), "%u, %u", returned,
            without_memory);
}

// A loop on a counter %i, which `test` compares with a %bound of its own making.
static Cfg *prepare_loop(Arena *arena, const char *start, const char *test, Function **function) {
  Text text = {.arena = arena};
  text_format(
      &text,
      "define void @f(i32 %%n, ptr %%p) personality ptr null {\n"
      " %%i = alloca i32\n %%m = alloca i32\n store i32 0, ptr %%i\n store i32 %%n, ptr %%m\n"
      " %s\n br label %%head\n"
      "head:\n %%k = load i32, ptr %%i\n %s\n %%c = icmp slt i32 %%k, %%bound\n"
      " br i1 %%c, label %%body, label %%end\n"
      "body:\n %%old = load i32, ptr %%i\n %%new = add i32 %%old, 1\n store i32 %%new, ptr %%i\n"
      " br label %%head\n"
      "end:\n ret void\n}\n",
      start, test);
  *function = read_with_callees(arena, text_str(&text).at);
  return function_prepare(*function);
}

Test(prepare, what_is_left_of_a_loop) {
  TEST_ARENA(arena);
  static const char PLAIN[] = "%bound = load i32, ptr %m";
  static const char BY_REFERENCE[] =
      "%r = call ptr @least(ptr %i, ptr %m)\n %bound = load i32, ptr %r";
  static const struct {
    const char *start, *test;
    uint32_t slots, calls;
  } cases[] = {
      {"", PLAIN, 0, 0},
      {"call void @escape(ptr %m)", PLAIN, 1, 1},
      {"call void @llvm.memcpy.p0.p0.i64(ptr %i, ptr %m, i64 4, i1 false)", PLAIN, 0, 0},
      {"call void @llvm.memcpy.p0.p0.i64(ptr %m, ptr %p, i64 4, i1 false)", PLAIN, 1, 1},
      {"store volatile i32 1, ptr %m", PLAIN, 0, 0},
      {"store float 1.0, ptr %m", PLAIN, 1, 0},
      {"call i32 @setjmp(ptr %p)", PLAIN, 2, 1},
      {"%q = alloca ptr\n %qq = alloca ptr\n store ptr %m, ptr %q\n store ptr %q, ptr %qq",
       "%a = load ptr, ptr %qq\n %b = load ptr, ptr %a\n %bound = load i32, ptr %b", 0, 0},
      {"", "%bound = call i32 @capped(i32 %n, i32 8)", 0, 0},
      {"", "%bound = call i32 @checked(i32 %n, i32 %n)", 0, 0},
      {"", "%bound = call i32 @ratio(i32 8, i32 %n)", 0, 1},
      {"", "%bound = call i32 @max(i32 %n)", 0, 1},
      {"%unrelated = call i32 @max(i32 %n, i32 1)", PLAIN, 0, 1},
      {"", BY_REFERENCE, 0, 0},
      {"call void @escape(ptr %m)", BY_REFERENCE, 2, 2},
      {"call void @order(ptr %i, ptr %m)", PLAIN, 0, 0},
      {"", "%bound = call i32 @get(ptr %p)", 0, 1},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    Function *function;
    const Cfg *cfg = prepare_loop(arena, cases[i].start, cases[i].test, &function);
    check_form(cfg);
    value_named(function, "%c");
    cr_expect_eq(count_ops(cfg, OP_SLOT), cases[i].slots, "case %zu", i);
    cr_expect_eq(count_ops(cfg, OP_CALL), cases[i].calls, "case %zu", i);
  }
}

Test(prepare, a_parameter_leads_to_its_slot_and_to_a_load) {
  TEST_ARENA(arena);
  Function *function;
  const Cfg *cfg = prepare_loop(arena, "", "%bound = load i32, ptr %m", &function);
  const Value *counter = value_named(function, "%i#1");
  cr_assert(str_is(counter->slot->name, "%i"));
  cr_assert(str_is(prepared_reading(cfg, counter, function->body->last)->name, "%k"));
  cr_assert_null(prepared_reading(cfg, counter, counter->owner));
  cr_assert_null(prepared_reading(cfg, value_named(function, "%n"), function->body->last));
}

Test(prepare, a_slot_that_was_never_written_reads_as_undef) {
  TEST_ARENA(arena);
  Function *function;
  prepare_loop(arena, "%u = alloca i32", "%bound = load i32, ptr %u", &function);
  cr_assert(value_def_if(value_named(function, "%c")->def->operands[1], OP_UNDEF));
}

Test(prepare, a_call_that_stays_gets_the_flags_of_its_body) {
  TEST_ARENA(arena);
  Function *function;
  const Cfg *cfg =
      prepare_loop(arena, "",
                   "%bound = invoke i32 @get(ptr %p) to label %go unwind label %pad\n"
                   "pad:\n %e = landingpad {ptr, i32} cleanup\n resume {ptr, i32} %e\ngo:",
                   &function);
  cr_assert_eq(value_named(function, "%bound")->def->flags & NO_EFFECTS,
               FLAG_NO_WRITE | FLAGS_ONLY_ARGUMENTS | FLAG_RETURNS);
  cr_assert_eq(count_ops(cfg, OP_FORK), 0);
}

Test(prepare, a_counter_in_a_lane_becomes_a_scalar) {
  TEST_ARENA(arena);
  Function *function;
  const Cfg *cfg =
      prepare_loop(arena, "%v = alloca <2 x i32>\n store <2 x i32> <i32 9, i32 0>, ptr %v",
                   "%a = load <2 x i32>, ptr %v\n %b = sub <2 x i32> %a, splat (i32 1)\n"
                   " store <2 x i32> %b, ptr %v\n %bound = extractelement <2 x i32> %b, i64 0",
                   &function);
  cr_assert_eq(count_ops(cfg, OP_EXTRACT_LANE), 0);
  const Op *step = value_named(function, "%bound")->def->operands[0]->def;
  cr_assert(step->code == OP_SUB && step->operands[0]->owner == cfg->loops.at[0]->header);
}

Test(prepare, a_field_of_a_returned_structure_becomes_a_scalar) {
  TEST_ARENA(arena);
  Function *function;
  const Cfg *cfg = prepare_loop(
      arena, "", "%s = call {i1, i32} @take(ptr %m)\n %bound = extractvalue {i1, i32} %s, 1",
      &function);
  cr_assert_eq(count_ops(cfg, OP_SLOT) + count_ops(cfg, OP_EXTRACT_FIELD), 0);
  const Op *choice = value_named(function, "%bound")->def->operands[0]->def;
  cr_assert(choice->code == OP_SELECT && str_is(choice->operands[1]->slot->name, "%m"));
  cr_assert(int_is(*value_constant(choice->operands[2]), 7));
}

Test(prepare, a_use_that_its_definition_does_not_dominate_is_refused) {
  TEST_ARENA(arena);
  static const char *const texts[] = {
      "define i32 @f() {\n %a = add i32 %b, 1\n %b = add i32 1, 1\n ret i32 %a\n}",
      "define i32 @f(i1 %c) {\n br i1 %c, label %t, label %e\nt:\n %b = add i32 1, 1\n br label "
      "%e\n"
      "e:\n %a = add i32 %b, 1\n ret i32 %a\n}",
  };
  for (volatile size_t i = 0; i < countof(texts); i++) {
    expect_failure(arena, function_prepare(read_last_function(arena, texts[i])));
    cr_assert_str_eq(arena->failure->message, "the definition of %b does not dominate this use");
    cr_assert_eq(arena->failure->position, (size_t)(strstr(texts[i], "%a =") - texts[i]));
  }
}

Test(prepare, thousands_of_slots_and_blocks_at_once) {
  TEST_ARENA(arena);
  enum { COUNT = 4000 };
  Text text = {.arena = arena};
  text_put(&text, "define void @f(i32 %n) {\n");
  for (int i = 0; i < COUNT; i++)
    text_format(&text, " %%s%d = alloca i32\n store i32 0, ptr %%s%d\n", i, i);
  text_put(&text, " br label %b0\n");
  for (int i = 0; i < COUNT; i++)
    text_format(&text,
                "b%d:\n %%a%d = load i32, ptr %%s%d\n %%c%d = add i32 %%a%d, 1\n store i32 %%c%d, "
                "ptr %%s%d\n"
                " switch i32 %%n, label %%b%d [i32 0, label %%b%d i32 1, label %%b%d]\n",
                i, i, i, i, i, i, i, i, i + 1, COUNT);
  text_format(&text, "b%d:\n ret void\n}\n", COUNT);
  const Cfg *cfg = function_prepare(read_last_function(arena, text_str(&text).at));
  vec_each (loop, &cfg->loops)
    check((*loop)->header->parameters.count == 1);
  cr_assert_eq(vec_last(&cfg->blocks)->parameters.count, 0);
}
