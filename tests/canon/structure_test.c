// The driver, cse, and the patterns of scf and cf: by the cases in data/, and by random programs.
//
// A case is a heading and then the body of the function that PROLOGUE opens:
//   == fires PATTERN        the pattern, applied alone, fires
//   == spares PATTERN       it does not
//   == canonicalize OP...   the pass leaves these, apart from constants, yields and returns
//   == cse OP...            likewise
// Each is run before and after.
#include "canon/affine.h"
#include "canon/canon.h"
#include "ir/mlir/mlir.h"
#include "ir/verify.h"
#include "lower/lower.h"
#include "support/check.h"
#include "support/equivalence.h"
#include "support/random_mlir.h"

#include <stdio.h>
#include <stdlib.h>

extern const Pattern forwarding_patterns[], conditional_patterns[], loop_patterns[],
    branch_patterns[];

static const char PROLOGUE[] =
    "func.func private @use(i8)\n"
    "func.func private @flag(i1)\n"
    "func.func private @at(index)\n"
    "func.func @f(%c: i1, %d: i1, %x: i8, %y: i8, %n: index, %m: memref<4xi8>) {\n"
    "%true = arith.constant true\n%false = arith.constant false\n"
    "%c0 = arith.constant 0 : i8\n%c1 = arith.constant 1 : i8\n"
    "%c2 = arith.constant 2 : i8\n%c3 = arith.constant 3 : i8\n"
    "%i0 = arith.constant 0 : index\n%i1 = arith.constant 1 : index\n"
    "%i2 = arith.constant 2 : index\n%i3 = arith.constant 3 : index\n";

static const char *with_body(Arena *arena, Str body) {
  Text text = {.arena = arena};
  text_format(&text, "%s%.*s\nfunc.return\n}\n", PROLOGUE, STR_ARG(body));
  return text_str(&text).at;
}

static void count_uses(uint32_t *counts, Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    counts[values[i]->id]++;
}

// Verifies the module and its counts of uses, and writes it.
static const char *checked_text(Ir *ir, Op *module) {
  ir_verify(ir, module);
  uint32_t *counts = arena_array(ir->arena, uint32_t, ir->value_count);
  op_each_nested(op, module) {
    count_uses(counts, op->operands, op->operand_count);
    for (uint32_t i = 0; i < op->edge_count; i++)
      count_uses(counts, op->edges[i].arguments.at, op->edges[i].arguments.count);
  }
  op_each_nested(op, module) for (uint32_t i = 0; i < op->result_count; i++)
      check(op->results[i]->use_count == counts[op->results[i]->id]);
  Text text = {.arena = ir->arena};
  mlir_write(&text, ir, module, MLIR_CUSTOM);
  return text_str(&text).at;
}

static Str names_left(Arena *arena, const Op *module) {
  Text names = {.arena = arena};
  op_each_nested(op, module) if (op->code != OP_FUNC && op->code != OP_CONST &&
                                 op->code != OP_YIELD && op->code != OP_AFFINE_YIELD &&
                                 op->code != OP_RETURN)
      text_format(&names, "%s%.*s", names.length ? " " : "", STR_ARG(mlir_op_name(op)));
  return text_str(&names);
}

static uint32_t apply_alone(Ir *ir, Op *module, const Pattern *table, Str name) {
  while (table->name && !str_is(name, table->name))
    table++;
  cr_assert(table->name, "no pattern %.*s", STR_ARG(name));
  return apply_patterns(ir, module, (const Pattern *const[]){(Pattern[]){*table, {0}}, NULL});
}

static void run_case(Arena *arena, const Pattern *table, Str kind, Str argument, Str body) {
  const char *before = with_body(arena, body);
  Ir *ir = ir_new(arena);
  Op *module = mlir_read(ir, str_from(before));
  bool is_right;
  if (str_is(kind, "fires") || str_is(kind, "spares")) {
    is_right = (apply_alone(ir, module, table, argument) > 0) == str_is(kind, "fires");
  } else {
    (str_is(kind, "cse") ? eliminate_common_subexpressions : canonicalize)(ir, module);
    is_right = str_equal(names_left(arena, module), argument);
  }
  const char *after = checked_text(ir, module);
  cr_expect(is_right, "%.*s %.*s:%.*s\nbecame\n%s", STR_ARG(kind), STR_ARG(argument), STR_ARG(body),
            after);
  Trials trials = {.fuel = 300, .with_poison = true};
  cr_expect(expect_refinement(before, after, trials) || str_is(kind, "spares"));
}

static Str between(const char *start, const char *end) {
  return (Str){start, (size_t)(end - start)};
}

// Runs a file of cases, in which each pattern of `table` must have one of either kind.
static void run_cases(Arena *arena, const char *path, const Pattern *table) {
  FILE *file = fopen(path, "r");
  char *text = NULL;
  cr_assert(file && getdelim(&text, &(size_t){0}, '\0', file) > 0, "cannot read %s", path);
  fclose(file);
  for (const char *heading = strstr(text, "\n== "), *next; heading; heading = next) {
    const char *kind = heading + strlen("\n== "), *space = strchr(kind, ' ');
    const char *body = strchr(kind, '\n');
    next = strstr(body, "\n== ");
    run_case(arena, table, between(kind, space), between(space + 1, body),
             next ? between(body, next) : str_from(body));
  }
  for (; table && table->name; table++) {
    for (int spares = 0; spares < 2; spares++) {
      Text heading = {.arena = arena};
      text_format(&heading, "== %s %s\n", spares ? "spares" : "fires", table->name);
      cr_expect(strstr(text, text_str(&heading).at), "no case %s", heading.at);
    }
  }
  free(text);
}

#define CASES(name) SOURCE_DIR "/tests/canon/data/" name ".cases"

Test(structure, cases) {
  TEST_ARENA(arena);
  run_cases(arena, CASES("forwarding"), forwarding_patterns);
  run_cases(arena, CASES("conditionals"), conditional_patterns);
  run_cases(arena, CASES("loops"), loop_patterns);
  run_cases(arena, CASES("branches"), branch_patterns);
  run_cases(arena, CASES("affine_maps"), affine_map_patterns);
  run_cases(arena, CASES("affine_control"), affine_control_patterns);
  run_cases(arena, CASES("affine_index"), affine_index_patterns);
  run_cases(arena, CASES("cse"), NULL);
}

static const char *after_pass(Arena *arena, const char *before, void (*pass)(Ir *, Op *)) {
  Ir *ir = ir_new(arena);
  Op *module = mlir_read(ir, str_from(before));
  pass(ir, module);
  return checked_text(ir, module);
}

static uint32_t check_passes(Arena *arena, const char *before, uint64_t seed) {
  Trials trials = {.runs = 12, .seed = seed, .fuel = 200, .with_poison = seed % 4 == 0};
  return expect_refinement(before, after_pass(arena, before, canonicalize), trials) +
         expect_refinement(before, after_pass(arena, before, eliminate_common_subexpressions),
                           trials);
}

enum { PROGRAMS = 300 };

Test(structure, random_structured_programs_keep_their_meaning) {
  TEST_ARENA(arena);
  uint32_t returned = 0;
  for (uint64_t seed = 1; seed <= test_rounds(PROGRAMS); seed++) {
    arena_reset(arena);
    ProgramShape shape = {.seed = seed, .statements = 40, .width = seed % 2 ? 4 : 8};
    returned += check_passes(arena, random_mlir(arena, shape), seed);
  }
  cr_expect_gt(returned, 10 * test_rounds(PROGRAMS));
}

Test(structure, lowered_programs_keep_their_meaning) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  for (uint64_t seed = 1; seed <= test_rounds(PROGRAMS / 3); seed++) {
    arena_reset(arena);
    Ir *ir = ir_new(arena);
    Op *module = mlir_read(ir, str_from(random_mlir(arena, (ProgramShape){.seed = seed})));
    lower_scf(ir, module, scratch);
    check_passes(arena, checked_text(ir, module), seed);
  }
}

typedef struct {
  Random random;
  Text text;
  int block, block_count;
} GraphMaker;

// Block i has the parameters %pi and %qi and defines %si; the first block dominates all.
static void add_value(GraphMaker *g) {
  static const char *const outer[] = {"%x", "%y", "%c1", "%c2", "%p0"};
  int64_t choice = random_between(&g->random, 0, 7);
  if (choice < 3)
    text_format(&g->text, "%%%c%d", "pqs"[choice], g -> block);
  else
    text_put(&g->text, outer[choice - 3]);
}

// Most edges lead forward.
static void add_edge(GraphMaker *g, const char *prefix) {
  int64_t lowest = random_between(&g->random, 0, 7) ? g->block + 1 : 0;
  text_format(&g->text, "%s^b%d(", prefix, (int)random_between(&g->random, lowest, g->block_count));
  add_value(g);
  text_put(&g->text, ", ");
  add_value(g);
  text_put(&g->text, " : i8, i8)");
}

static void add_terminator(GraphMaker *g) {
  static const char *const tests[] = {"%c, ", "%d, ", "%true, ", "%not, ", "%is1, "};
  int64_t kind = random_between(&g->random, 0, 8);
  if (kind < 5) {
    text_put(&g->text, "cf.cond_br ");
    add_edge(g, tests[kind]);
    add_edge(g, ", ");
  } else if (kind == 5) {
    text_put(&g->text, "cf.switch ");
    add_value(g);
    add_edge(g, " : i8, [default: ");
    add_edge(g, ", 1: ");
    add_edge(g, random_between(&g->random, 0, 1) ? ", 2: " : ", 0: ");
    text_put(&g->text, "]");
  } else {
    add_edge(g, "cf.br ");
  }
}

static const char *random_graph(Arena *arena, uint64_t seed) {
  GraphMaker g = {.random = {seed}, .text = {.arena = arena}, .block_count = 2 + (int)(seed % 9)};
  text_put(&g.text, "%not = arith.xori %c, %true : i1\n%is1 = arith.cmpi eq, %x, %c1 : i8\n"
                    "cf.br ^b0(%x, %y : i8, i8)");
  for (int i = 0; i < g.block_count; g.block = ++i) {
    text_format(&g.text, "\n^b%d(%%p%d: i8, %%q%d: i8):\n%%s%d = arith.addi %%p%d, %%y : i8\n", i,
                i, i, i, i);
    if (!random_between(&g.random, 0, 2)) {
      text_put(&g.text, "func.call @use(");
      add_value(&g);
      text_put(&g.text, ") : (i8) -> ()\n");
    }
    add_terminator(&g);
  }
  text_format(&g.text, "\n^b%d(%%r: i8, %%s: i8):\nfunc.call @use(%%r) : (i8) -> ()", g.block);
  return with_body(arena, text_str(&g.text));
}

Test(structure, random_graphs_keep_their_meaning) {
  TEST_ARENA(arena);
  uint32_t returned = 0;
  for (uint64_t seed = 1; seed <= test_rounds(PROGRAMS); seed++) {
    arena_reset(arena);
    returned += check_passes(arena, random_graph(arena, seed), seed);
  }
  cr_expect_gt(returned, 10 * test_rounds(PROGRAMS));
}

Test(structure, nothing_crosses_into_an_unknown_region) {
  TEST_ARENA(arena);
  const char *before = with_body(arena, STR("%a = arith.constant 77 : i8\n"
                                            "\"t.isolated\"(%a) ({\n"
                                            "  %b = arith.constant 77 : i8\n"
                                            "  \"t.end\"(%b) : (i8) -> ()\n"
                                            "}) : (i8) -> ()"));
  const char *after =
      after_pass(arena, after_pass(arena, before, canonicalize), eliminate_common_subexpressions);
  cr_expect(strstr(strstr(after, "t.isolated"), "arith.constant 77"), "%s", after);
}

Test(structure, the_edges_of_an_unknown_terminator_stay) {
  TEST_ARENA(arena);
  const char *before = with_body(arena, STR("  \"t.go\"(%x)[^a, ^b] : (i8) -> ()\n"
                                            "^a(%unused: i8):\n  cf.br ^b\n^b:"));
  const char *after = after_pass(arena, before, canonicalize);
  cr_expect(strstr(after, "[^bb1, ^bb2]") && strstr(after, "^bb1(%"), "%s", after);
}

static bool swap_for_ever(Builder *b, Op *op) {
  op_set_operands(b, op, (Value *[]){op->operands[1], op->operands[0]}, 2);
  return true;
}

Test(structure, the_driver_ends_even_if_a_pattern_does_not) {
  TEST_ARENA(arena);
  const Pattern table[] = {PATTERN(swap_for_ever, OP_ADD), {0}};
  Ir *ir = ir_new(arena);
  Str body = STR("%s = arith.addi %x, %y : i8\nfunc.call @use(%s) : (i8) -> ()");
  Op *module = mlir_read(ir, str_from(with_body(arena, body)));
  cr_expect_gt(apply_patterns(ir, module, (const Pattern *const[]){table, NULL}), 100);
  checked_text(ir, module);
}

// Each link is used by the next and by another operation, so that composing them would copy the
// whole chain.
Test(structure, long_chains_of_maps_take_little_memory) {
  static const char *const links[] = {"(d + s)", "((d floordiv 3) * 7 + (d + s) mod 4)"};
  for (volatile size_t i = 0; i < countof(links); i++) {
    TEST_ARENA(arena);
    Text text = {.arena = arena};
    text_put(&text, "func.func @f(%a0: index) {\n");
    for (int k = 1; k <= 2000; k++)
      text_format(&text,
                  "%%n%d = t.next : index\n"
                  "%%a%d = affine.apply affine_map<(d)[s] -> %s>(%%a%d)[%%n%d]\nt.use %%a%d\n",
                  k, k, links[i], k - 1, k, k);
    text_put(&text, "return\n}");
    cr_expect(strstr(after_pass(arena, text_str(&text).at, canonicalize), "affine.apply"));
    cr_expect_lt(arena->held, 200 << 20, "%zu bytes", arena->held);
  }
}
