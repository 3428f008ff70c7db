// What --canonicalize owes to the analysis, by the cases in data/ and by random programs.
#include "canon/analyzed.h"
#include "canon/canon.h"
#include "support/random_mlir.h"
#include "support/rewriting.h"

static void whole_pass(Ir *ir, Op *module, Arena *scratch) {
  (void)scratch;
  canonicalize(ir, module);
}

Test(analyzed, cases) {
  TEST_ARENA(arena);
  check_cases(arena, "tests/canon/data/analyzed.mlir", whole_pass,
              (Trials){.runs = 400, .with_poison = true});
}

// Without the patterns ahead of it, the round meets far more that it can change.
static void one_round(Ir *ir, Op *module, Arena *scratch) {
  ir_track_uses(ir, module);
  block_each_op (func, op_body(module, 0))
    rewrite_by_analysis(&(Builder){.ir = ir}, func, scratch);
}

Test(analyzed, random_programs_keep_their_meaning) {
  TEST_ARENA(arena);
  uint32_t returned = 0, programs = test_rounds(300);
  for (uint64_t seed = 1; seed <= programs; seed++) {
    arena_reset(arena);
    const char *before = random_mlir(arena, (ProgramShape){seed, 30, seed % 2 ? 4 : 8, false});
    Trials trials = {.runs = 24, .seed = seed, .fuel = 200, .with_poison = seed % 3 == 0};
    returned += expect_refinement(before, rewritten(arena, before, one_round), trials);
  }
  cr_expect_gt(returned, 8 * programs);
}

static const char *pick(Random *random, const char *const *choices, size_t count) {
  return choices[random_next(random) % count];
}

#define PICK(random, ...)                                                                          \
  pick(random, (const char *const[]){__VA_ARGS__},                                                 \
       sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

static void add_sums(Text *text, Random *r) {
  text_format(text, "%%p = arith.%s ", PICK(r, "addi", "subi", "muli"));
  text_format(text, "%s, ", PICK(r, "%i", "%x", "%c3"));
  text_format(text, "%s : i8\n", PICK(r, "%i", "%t", "%c1", "%a"));
  text_format(text, "%%s2 = arith.addi %%s, %s", PICK(r, "%p", "%i", "%t", "%x", "%c3"));
  text_format(text, "%s : i8\n", PICK(r, "", "", " overflow<nsw>", " overflow<nuw>"));
  text_format(text, "%%t2 = arith.%s ", PICK(r, "addi", "subi"));
  text_format(text, "%s, ", PICK(r, "%t", "%t", "%i"));
  text_format(text, "%s : i8\n", PICK(r, "%c1", "%c3", "%x", "%b"));
}

static void add_for(Text *text, Random *r, const char *lower, const char *upper) {
  text_format(text, "%%r:2 = scf.for %s%%i = %s to %s ", PICK(r, "", "", "unsigned "), lower,
              upper);
  text_format(text, "step %s iter_args(%%s = %%x, %%t = %%c1) -> (i8, i8) : i8 {\n",
              PICK(r, "%c1", "%c1", "%c3", "%x"));
  add_sums(text, r);
  text_put(text, "scf.yield %s2, %t2 : i8, i8 }\n");
}

static void add_do_loop(Text *text, Random *r, const char *lower, const char *upper) {
  text_format(text, "%%l = fir.convert %s : (i8) -> index\n%%u = fir.convert %s : (i8) -> index\n",
              lower, upper);
  text_format(text, "%%d = arith.index_cast %s : i8 to index\n",
              PICK(r, "%c1", "%c3", "%m1", "%x"));
  text_put(text, "%r:2 = fir.do_loop %k = %l to %u step %d iter_args(%s = %x, %t = %c1)"
                 " -> (i8, i8) {\n%i = arith.index_cast %k : index to i8\n");
  add_sums(text, r);
  text_put(text, "fir.result %s2, %t2 : i8, i8 }\n");
}

static void add_while(Text *text, Random *r, const char *lower, const char *upper) {
  text_format(text, "%%r:3 = scf.while (%%j = %s, %%y = %%x, %%z = %%c1)", lower);
  text_format(text, " : (i8, i8, i8) -> (i8, i8, i8) {\n%%one = arith.cmpi %s, %%j, %s : i8\n",
              PICK(r, "slt", "ult", "sle", "ne", "sgt", "uge"), upper);
  text_format(text, "%%two = arith.cmpi %s : i8\n",
              PICK(r, "slt, %j, %x", "sgt, %x, %j", "ult, %j, %x", "ne, %j, %x", "slt, %z, %x"));
  text_format(text, "%%go = arith.%s : i1\n",
              PICK(r, "andi %one, %one", "andi %one, %one", "andi %one, %two", "ori %one, %two"));
  text_put(text,
           "scf.condition(%go) %y, %j, %z : i8, i8, i8\n} do {\n^body(%s: i8, %i: i8, %t: i8):\n");
  add_sums(text, r);
  text_format(text, "%%i2 = arith.addi %%i, %s", PICK(r, "%c1", "%c1", "%c3", "%m1"));
  text_format(text, "%s : i8\nscf.yield %%i2, %%s2, %%t2 : i8, i8, i8 }\n",
              PICK(r, "", " overflow<nsw>", " overflow<nuw>"));
}

// A loop of sums, of any kind, that does nothing else.
static const char *random_sum_loop(Arena *arena, uint64_t seed) {
  static void (*const kinds[])(Text *, Random *, const char *,
                               const char *) = {add_for, add_do_loop, add_while};
  Random random = {seed};
  Text text = {.arena = arena};
  text_put(&text, "func.func @f(%a: i8, %b: i8, %x: i8) -> i8 {\n"
                  "%c0 = arith.constant 0 : i8\n%c1 = arith.constant 1 : i8\n"
                  "%c3 = arith.constant 3 : i8\n%m1 = arith.constant -1 : i8\n"
                  "%near = arith.addi %a, %c3 overflow<nsw> : i8\n");
  const char *lower = PICK(&random, "%a", "%a", "%c0", "%m1");
  kinds[seed % countof(kinds)](&text, &random, lower, PICK(&random, "%b", "%b", "%near", "%c3"));
  text_format(&text, "return %s : i8 }\n", PICK(&random, "%r#0", "%r#0", "%r#1"));
  return text_str(&text).at;
}

Test(analyzed, closed_forms_keep_their_meaning) {
  TEST_ARENA(arena);
  uint32_t closed = 0, programs = test_rounds(300);
  for (uint64_t seed = 1; seed <= programs; seed++) {
    arena_reset(arena);
    const char *before = random_sum_loop(arena, seed),
               *after = rewritten(arena, before, whole_pass);
    closed += !strstr(after, "scf.") && !strstr(after, "fir.do_loop");
    expect_refinement(before, after,
                      (Trials){.runs = 60, .seed = seed, .fuel = 600, .with_poison = true});
  }
  cr_expect_gt(closed, programs / 3);
}
