// The affine passes on whole functions: known traps and random loop nests, run before and after.
#include "affine/syntax.h"
#include "canon/affine.h"
#include "canon/canon.h"
#include "ir/mlir/mlir.h"
#include "support/equivalence.h"
#include "support/formulas.h"

static const char *after_pass(Arena *arena, const char *before, void (*pass)(Ir *, Op *)) {
  Ir *ir = ir_new(arena);
  Op *module = mlir_read(ir, str_from(before));
  pass(ir, module);
  Text text = {.arena = arena};
  mlir_write(&text, ir, module, MLIR_CUSTOM);
  return text_str(&text).at;
}

// The map that the first function returns the result of; "d0" if it returns a parameter.
static const char *returned_map(Ir *ir, const Op *func) {
  const Op *apply = op_body(func, 0)->last->operands[0]->def;
  if (!apply)
    return "d0";
  Text text = {.arena = ir->arena};
  affine_write_inline(&text, ir->pool, &apply->data.affine->map, 0, 1, NULL, NULL);
  return text_str(&text).at;
}

// MLIR 22 gets the first four wrong, and leaves the others long.
Test(affine_passes, traps_and_missed_simplifications) {
  static const struct {
    const char *input, *simple;
    int64_t d0, d1, s0, value;
  } cases[] = {
      {"d0 + (d0 floordiv 6 - 6)", "d0 + d0 floordiv 6 - 6", 45, 0, 1, 46},
      {"d0 + ((d0 floordiv s0) * s0 - 1)", "d0 + s0 * (d0 floordiv s0) - 1", 23, 0, 5, 42},
      {"((s0 * 3) floordiv 2 + (s0 * 5) floordiv 2) floordiv s0", "(-(s0 mod 2)) floordiv s0 + 4",
       0, 0, 6, 4},
      {"(d0 - d0 mod s0) floordiv s0", "d0 floordiv s0", 47, 0, 5, 9},
      {"(d0 floordiv 30) * 30 + ((d0 floordiv 6) mod 5) * 6 + d0 mod 6", "d0", -71, 0, 1, -71},
      {"d0 mod 24 + d1 * 24", "d0 mod 24 + d1 * 24", 77, 2, 1, 53},
      {"(d0 + d1 floordiv 4) floordiv 7", "(d0 * 4 + d1) floordiv 28", 20, 9, 1, 3},
  };
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  for (size_t i = 0; i < countof(cases); i++) {
    Text text = {.arena = arena};
    text_format(&text,
                "func.func @f(%%a: index, %%b: index, %%s: index) -> index {\n"
                "%%r = affine.apply affine_map<(d0, d1)[s0] -> (%s)>(%%a, %%b)[%%s]\n"
                "return %%r : index\n}",
                cases[i].input);
    Ir *ir = ir_new(arena);
    Op *module = mlir_read(ir, str_from(after_pass(arena, text_str(&text).at, canonicalize)));
    const Op *func = op_body(module, 0)->first;
    const char *simple = returned_map(ir, func);
    cr_expect_str_eq(simple, cases[i].simple, "%s gave %s", cases[i].input, simple);
    Interpreter *it = interpreter_for_func(ir, func, scratch, (Host){0});
    Int arguments[] = {int_of(cases[i].d0), int_of(cases[i].d1), int_of(cases[i].s0)};
    cr_assert_eq(interpret(it, arguments, 10), RUN_RETURNED);
    cr_expect(int_is(int_wrap(arena, interpreter_results(it).at[0], 64, SIGNED), cases[i].value));
  }
}

typedef struct {
  Random random;
  Text text;
  int values;
  int visible[32], visible_count; // the numbers of the dimensions in scope
} NestMaker;

static int between(NestMaker *m, int low, int high) {
  return (int)random_between(&m->random, low, high);
}

static int new_value(NestMaker *m) {
  return m->visible[m->visible_count++] = m->values++;
}

static const char *operands(NestMaker *m) {
  Text text = {.arena = m->text.arena};
  for (int i = 0; i < 2; i++)
    text_format(&text, "%s%%v%d", i ? ", " : "(",
                m->visible[m->visible_count - 1 - between(m, 0, m->visible_count - 1) / 2]);
  text_put(&text, between(m, 0, 2) ? ")[%s, %t]" : ")[%four, %next]");
  return text_str(&text).at;
}

static const char *expression(NestMaker *m) {
  return random_affine_text(&m->random, m->text.arena, between(m, 0, 2), false);
}

#define INPUTS "<(d0, d1)[s0, s1] "

static void add_statements(NestMaker *m, int depth);

static void add_region(NestMaker *m, int depth, int visible_after) {
  text_put(&m->text, " {\n");
  add_statements(m, depth - 1);
  text_put(&m->text, "}\n");
  m->visible_count = visible_after;
}

static void add_statement(NestMaker *m, int depth) {
  const char *x = expression(m), *y = expression(m), *inputs = operands(m);
  int outer = m->visible_count, low = between(m, -2, 2), high = low + between(m, 0, 6);
  switch (between(m, 0, depth ? 5 : 2)) {
  case 0:
  case 1:
    text_format(&m->text, "%%v%d = affine.apply affine_map" INPUTS "-> (%s)>%s\n", new_value(m), x,
                inputs);
    break;
  case 2:
    text_format(&m->text, "%%v%d = affine.%s affine_map" INPUTS "-> (%s, %s, %d)>%s\n", m->values++,
                low % 2 ? "min" : "max", x, y, high, inputs);
    break;
  case 3:
    text_format(&m->text, "affine.for %%v%d = %d to %d", new_value(m), low, high);
    add_region(m, depth, outer);
    return;
  case 4:
    text_format(&m->text,
                "affine.for %%v%d = affine_map" INPUTS "-> (d0)>%s to min affine_map" INPUTS
                "-> (d0 + %d, %s)>%s step %d",
                new_value(m), inputs, high, x, inputs, low + 3);
    add_region(m, depth, outer);
    return;
  default:
    text_format(&m->text, "affine.if affine_set" INPUTS ": (%s >= 0, %s %s %d)>%s", x, y,
                low ? "<=" : "==", high, inputs);
    add_region(m, depth, outer);
    text_put(&m->text, "else");
    add_region(m, depth, outer);
    return;
  }
  text_format(&m->text, "func.call @at(%%v%d) : (index) -> ()\n", m->values - 1);
}

static void add_statements(NestMaker *m, int depth) {
  for (int count = between(m, 1, 3); count--;)
    add_statement(m, depth);
}

static const char *random_nest(Arena *arena, uint64_t seed) {
  NestMaker m = {.random = {seed}, .text = {.arena = arena}};
  text_format(
      &m.text,
      "func.func private @at(index)\nfunc.func @f(%%x: i5, %%y: i2, %%z: i3) {\n"
      "%%v%d = arith.index_cast %%x : i5 to index\n%%four = arith.constant 4 : index\n"
      "%%p = arith.index_castui %%y : i2 to index\n%%q = arith.index_castui %%z : i3 to index\n"
      "%%s = affine.apply affine_map<(d0) -> (d0 + 1)>(%%p)\n%%t = arith.addi %%q, %%four : index\n"
      "%%next = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%%s)[%%t]\n",
      new_value(&m));
  add_statements(&m, 3);
  text_put(&m.text, "return\n}\n");
  return text_str(&m.text).at;
}

enum { NESTS = 150 };

Test(affine_passes, random_nests_keep_their_meaning) {
  TEST_ARENA(arena);
  uint32_t returned = 0;
  for (uint64_t seed = 1; seed <= NESTS; seed++) {
    arena_reset(arena);
    const char *before = random_nest(arena, seed);
    const char *after =
        after_pass(arena, before, seed % 2 ? canonicalize : simplify_affine_structures);
    returned += expect_refinement(before, after, (Trials){.runs = 10, .seed = seed, .fuel = 300});
  }
  cr_expect_gt(returned, 8 * NESTS);
}
