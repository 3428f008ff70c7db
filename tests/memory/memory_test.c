// What one loop's body does to a read in it.
#include "memory/memory.h"

#include "prepare/prepare.h"
#include "support/llvm_text.h"
#include "support/support.h"

static const char AROUND[] =
    "@g = global [4 x i32] zeroinitializer\n"
    "@h = global i32 0\n"
    "@fixed = constant i32 7\n"
    "@other = alias i32, ptr @h\n"
    "declare void @unknown(ptr)\n"
    "declare i32 @next()\n"
    "declare i32 @look(ptr) nounwind willreturn memory(read)\n"
    "declare i32 @peek(ptr) nounwind willreturn memory(argmem: read)\n"
    "declare void @poke(ptr) nounwind willreturn memory(argmem: write)\n"
    "declare i32 @get_mode() nounwind willreturn memory(inaccessiblemem: read)\n"
    "declare void @set_mode() nounwind willreturn memory(inaccessiblemem: write)\n"
    "declare i32 @vote() convergent nounwind willreturn memory(none)\n"
    "define i32 @wrapped_get() {\n %v = call i32 @get_mode()\n ret i32 %v\n}\n"
    "define void @wrapped_set() {\n call void @set_mode()\n ret void\n}\n"
    "define i32 @wrapped_vote() nounwind willreturn {\n %v = call i32 @vote()\n ret i32 %v\n}\n"
    "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)\n"
    "define i32 @size(ptr %s) {\n %f = getelementptr i8, ptr %s, i64 4\n"
    " %v = load i32, ptr %f\n ret i32 %v\n}\n"
    "define void @set(ptr %f) {\n store i32 1, ptr %f\n ret void\n}\n"
    "define void @grow(ptr %s) {\n %f = getelementptr i8, ptr %s, i64 4\n"
    " call void @set(ptr %f)\n ret void\n}\n"
    "define void @tick() {\n call void @set(ptr @h)\n ret void\n}\n"
    "define void @forever() {\n call void @forever()\n ret void\n}\n"
    "define weak i32 @replaceable() {\n ret i32 1\n}\n"
    "!0 = !{!\"root\"}\n!1 = !{!\"int\", !0, i64 0}\n!2 = !{!\"float\", !0, i64 0}\n"
    "!3 = !{!1, !1, i64 0}\n!4 = !{!2, !2, i64 0}\n"
    "define void @f(ptr %p, ptr %q, ptr noalias %only, i64 %i, i1 %c) {\n"
    "entry:\n"
    " %local = alloca [4 x i32]\n %local.i = getelementptr i32, ptr %local, i64 %i\n"
    " %shared = alloca [4 x i32]\n %scalar = alloca i32\n call void @unknown(ptr %shared)\n"
    " %p4 = getelementptr i8, ptr %p, i64 4\n %far = load ptr, ptr %q\n"
    " br label %loop\n"
    "loop:\n"
    " %walk = phi ptr [%only, %entry], [%step, %loop]\n"
    " %step = getelementptr i8, ptr %walk, i64 4\n";

typedef struct {
  Function *function;
  Memory *memory;
  const Loop *loop;
} Sample;

static Sample sample(Arena *arena, const char *read, const char *body) {
  Text text = {.arena = arena};
  text_format(&text,
              "%s %%x = %s\n %s\n br i1 %%c, label %%loop, label %%end\nend:\n ret void\n}\n",
              AROUND, read, body);
  Function *function = read_last_function(arena, text_str(&text).at);
  const Cfg *cfg = function_prepare(function);
  return (Sample){function, memory_new(function, cfg), cfg->loops.at[0]};
}

static const struct {
  const char *read, *body;
  ReadStability expected;
} CASES[] = {
    {"load i32, ptr %p", "", READ_INVARIANT},
    {"load i32, ptr %p", "call void @set_mode()", READ_INVARIANT},
    {"load i32, ptr %p", "call void @wrapped_set()", READ_INVARIANT},
    {"call i32 @get_mode()", "store i32 0, ptr %p", READ_INVARIANT},
    {"call i32 @get_mode()", "call void @set_mode()", READ_UNSURE},
    {"call i32 @get_mode()", "call void @unknown(ptr null)", READ_UNSURE},
    {"call i32 @wrapped_get()", "call void @wrapped_set()", READ_UNSURE},
    {"call i32 @look(ptr null)", "call void @set_mode()", READ_UNSURE},
    {"call i32 @vote()", "", READ_ACTS},
    {"call i32 @wrapped_vote()", "", READ_ACTS},
    {"call i32 asm \"\", \"=r\"() convergent nounwind willreturn memory(none)", "", READ_ACTS},
    {"load i32, ptr %p", "store i32 0, ptr %p", READ_CHANGES},
    {"load i32, ptr %p", "store i32 0, ptr %p4", READ_INVARIANT},
    {"load i64, ptr %p", "store i32 0, ptr %p4", READ_CHANGES},
    {"load i32, ptr %p4", "%b = getelementptr i8, ptr %p4, i64 -1\n store i16 0, ptr %b",
     READ_CHANGES},
    {"load i32, ptr %p", "%b = getelementptr i8, ptr %p, i64 %i\n store i8 0, ptr %b", READ_UNSURE},
    {"load i32, ptr %p", "store i32 0, ptr %q", READ_UNSURE},
    {"load i32, ptr %p", "store i32 0, ptr @h", READ_UNSURE},
    {"load i32, ptr %p", "store i32 0, ptr %shared\n store i32 0, ptr %walk", READ_INVARIANT},
    {"load i32, ptr %p, !tbaa !3", "store float 0.0, ptr %q, !tbaa !4", READ_INVARIANT},
    {"load i32, ptr %p, !tbaa !3", "store i32 0, ptr %q, !tbaa !3", READ_UNSURE},
    {"load i32, ptr %p", "fence acquire", READ_UNSURE},
    {"load i32, ptr %p", "%a = load atomic i32, ptr %only acquire, align 4", READ_UNSURE},
    {"load volatile i32, ptr %p", "", READ_CHANGES},

    {"load i32, ptr @h", "store i32 0, ptr @g", READ_INVARIANT},
    {"load i32, ptr @h", "store i32 0, ptr @g\n store i32 0, ptr @h", READ_CHANGES},
    {"load i32, ptr @h", "store i32 0, ptr @other", READ_UNSURE},
    {"load i32, ptr @g", "store i32 0, ptr getelementptr (i8, ptr @g, i64 4)", READ_INVARIANT},
    {"load i32, ptr getelementptr (i8, ptr @g, i64 4)", "store i64 0, ptr @g", READ_CHANGES},
    {"load i32, ptr @fixed", "call void @unknown(ptr %p)", READ_INVARIANT},

    {"load i32, ptr %local", "call void @unknown(ptr %p)\n store i32 0, ptr %far", READ_INVARIANT},
    {"load i32, ptr %local", "store i32 0, ptr %local.i", READ_UNSURE},
    {"load i32, ptr %local", "store ptr %local.i, ptr %q\n store i32 0, ptr %far", READ_UNSURE},
    {"load i32, ptr %local", "%s = select i1 %c, ptr %local, ptr %p\n store i32 0, ptr %s",
     READ_UNSURE},
    {"load i32, ptr %local",
     "%n = ptrtoint ptr %local to i64\n %a = inttoptr i64 %n to ptr\n store i32 0, ptr %a",
     READ_UNSURE},
    {"load i32, ptr %shared", "store i32 0, ptr %far", READ_UNSURE},
    {"load i32, ptr %only", "call void @unknown(ptr %p)", READ_INVARIANT},
    {"load i32, ptr %only", "store i32 0, ptr %walk", READ_UNSURE},
    {"load i32, ptr %only", "call void @unknown(ptr %step)", READ_UNSURE},
    {"load i32, ptr %far", "%again = load ptr, ptr %q\n store i32 0, ptr %again", READ_CHANGES},

    {"load i32, ptr %p", "call void @unknown(ptr %p)", READ_UNSURE},
    {"load i32, ptr %scalar", "call void @unknown(ptr %scalar)", READ_CHANGES},
    {"load i32, ptr @h", "call void @poke(ptr @g)\n call i32 @look(ptr @h)", READ_INVARIANT},
    {"load i32, ptr %p4", "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)",
     READ_INVARIANT},
    {"load i32, ptr %p4", "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 5, i1 false)",
     READ_CHANGES},
    {"load i32, ptr %p4", "call void @grow(ptr %p)", READ_CHANGES},
    {"load i32, ptr %p4", "call void @grow(ptr %q)", READ_UNSURE},
    {"load i32, ptr %p4", "call void @grow(ptr %shared)\n call i32 @size(ptr %p)", READ_INVARIANT},
    {"load i32, ptr @h", "call void @tick()", READ_CHANGES},
    {"load i32, ptr @h", "call void @forever()", READ_UNSURE},

    {"call i32 @next()", "", READ_ACTS},
    {"call i32 @replaceable()", "", READ_ACTS},
    {"call i32 @look(ptr %p)", "store i32 0, ptr %local.i", READ_INVARIANT},
    {"call i32 @look(ptr %p)", "store i32 0, ptr %shared", READ_UNSURE},
    {"call i32 @peek(ptr %p)", "store i32 0, ptr %shared", READ_INVARIANT},
    {"call i32 @size(ptr @g)", "store i32 0, ptr @h", READ_INVARIANT},
    {"call i32 @size(ptr %p)", "store i32 0, ptr %q", READ_UNSURE},
    {"call i32 @size(ptr %p)", "call void @grow(ptr %p)", READ_CHANGES},
};

Test(memory, stability_of_reads) {
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(CASES); i++) {
    Sample s = sample(arena, CASES[i].read, CASES[i].body);
    ReadStability found = memory_stability(s.memory, s.loop, value_named(s.function, "%x")->def);
    cr_expect_eq(found, CASES[i].expected, "%d for %s beside %s", found, CASES[i].read,
                 CASES[i].body);
  }
}

Test(memory, effects_of_loops) {
  TEST_ARENA(arena);
  static const struct {
    const char *body;
    LoopEffects expected;
  } cases[] = {
      {"store i32 0, ptr %p\n call i32 @look(ptr %p)", {0}},
      {"call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %i, i1 false)", {0}},
      {"load volatile i32, ptr %p", {.may_progress = true}},
      {"call void @poke(ptr %p)", {.may_progress = true}},
      {"call i32 @next()", {.may_leave = true, .may_progress = true}},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    Sample s = sample(arena, "add i32 0, 0", cases[i].body);
    LoopEffects found = memory_effects(s.memory, s.loop);
    cr_expect_eq(found.may_leave, cases[i].expected.may_leave, "%s", cases[i].body);
    cr_expect_eq(found.may_progress, cases[i].expected.may_progress, "%s", cases[i].body);
  }
}

Test(memory, objects_of_pointers) {
  TEST_ARENA(arena);
  Sample s = sample(arena, "getelementptr i32, ptr @g, i64 %i", "");
  cr_assert_eq(memory_object(s.memory, value_named(s.function, "%x"))->data.global->bytes, 16);
  cr_assert_eq(memory_object(s.memory, value_named(s.function, "%local.i")),
               value_named(s.function, "%local")->def);
  cr_assert_null(memory_object(s.memory, value_named(s.function, "%walk")));
}

// Of four loops, by their index. The first to be asked decide which get an index of their writes.
static void expect_in_any_order(const Function *function, const Cfg *cfg, const Op *reads[4],
                                const ReadStability expected[4]) {
  for (uint32_t order = 0; order < 4 * 4 * 4; order++) {
    Memory *memory = memory_new(function, cfg);
    for (uint32_t shift = 0; shift < 6; shift += 2) {
      uint32_t i = order >> shift & 3;
      cr_assert_eq(memory_stability(memory, cfg->loops.at[i], reads[i]), expected[i]);
    }
  }
}

Test(memory, a_loop_answers_for_those_inside_it_and_no_others) {
  TEST_ARENA(arena);
  Function *function = read_last_function(
      arena, "define void @f(ptr %p, i1 %c) {\n br label %outer\n"
             "outer:\n br label %first\n"
             "first:\n %x = load i32, ptr %p\n br i1 %c, label %first, label %second\n"
             "second:\n store i32 0, ptr %p\n br i1 %c, label %second, label %third\n"
             "third:\n %y = load i32, ptr %p\n br i1 %c, label %third, label %outer\n}\n");
  const Cfg *cfg = function_prepare(function);
  const Op *x = value_named(function, "%x")->def, *y = value_named(function, "%y")->def;
  expect_in_any_order(
      function, cfg, (const Op *[]){x, x, x, y},
      (ReadStability[]){READ_CHANGES, READ_INVARIANT, READ_CHANGES, READ_INVARIANT});
}
