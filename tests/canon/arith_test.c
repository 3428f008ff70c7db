// The patterns of arith: where each fires, where it must not, and that what it makes computes the
// same on every input of a small type.
#include "canon/arith.h"
#include "canon/canon.h"
#include "canon/notation.h"
#include "ir/mlir/mlir.h"
#include "support/check.h"
#include "support/equivalence.h"
#include "support/random_mlir.h"

#include <stdio.h>

typedef struct {
  const char *pattern, *input, *expected, *near_miss;
  bool is_unrun;
} Case;

static const Case cases[] = {
#define CASE(pattern, ...) {#pattern, __VA_ARGS__, false},
#define UNRUN_CASE(pattern, ...) {#pattern, __VA_ARGS__, true},
#include "canon/arith_cases.def"
};

static const Pattern *const arith_tables[] = {arith_fold_patterns,
                                              arith_integer_patterns,
                                              arith_cast_patterns,
                                              arith_compare_patterns,
                                              arith_select_patterns,
                                              arith_float_patterns,
                                              NULL};

typedef struct {
  Ir *ir;
  Op *module;
  uint32_t firings;
} Rewritten;

static Rewritten rewritten(Arena *arena, const char *text, const Pattern *const *tables) {
  Ir *ir = ir_new(arena);
  Op *module = mlir_read(ir, str_from(text));
  return (Rewritten){ir, module, apply_patterns(ir, module, tables)};
}

static uint32_t firings_of(Arena *arena, const Pattern *pattern, const char *terms) {
  Pattern alone[] = {*pattern, {0}};
  const char *text = notation_to_mlir(arena, terms, (Setting){8, 5, 3, false});
  return rewritten(arena, text, (const Pattern *[]){alone, NULL}).firings;
}

Test(arith, each_pattern_fires_on_its_cases_and_not_on_their_near_misses) {
  TEST_ARENA(arena);
  size_t tried = 0;
  for (const Pattern *const *table = arith_tables; *table; table++)
    for (const Pattern *pattern = *table; pattern->name; pattern++) {
      size_t tried_before = tried;
      for (const Case *c = cases; c < cases + countof(cases); c++) {
        if (strcmp(c->pattern, pattern->name) != 0)
          continue;
        cr_expect(firings_of(arena, pattern, c->input), "%s on %s", c->pattern, c->input);
        cr_expect_not(firings_of(arena, pattern, c->near_miss), "%s on %s", c->pattern,
                      c->near_miss);
        tried++;
      }
      cr_expect_gt(tried, tried_before, "%s has no case", pattern->name);
    }
  cr_assert_eq(tried, countof(cases));
}

Test(arith, scalars_and_splats_become_what_is_expected) {
  TEST_ARENA(arena);
  for (const Case *c = cases; c < cases + countof(cases); c++)
    for (int as_vectors = 0; as_vectors <= !strstr(c->input, "convert"); as_vectors++) {
      const char *text = notation_to_mlir(arena, c->input, (Setting){8, 5, 3, as_vectors});
      Rewritten result = rewritten(arena, text, arith_tables);
      const char *actual = notation_of_module(result.ir, result.module);
      cr_expect_str_eq(actual, c->expected, "%s became %s", c->input, actual);
    }
}

Test(arith, lists_are_folded_lane_by_lane) {
  TEST_ARENA(arena);
  const char *text = "func.func @f() -> (tensor<2x1x2xf16>, tensor<2x1x2xi1>, tensor<2x1x2xi8>) {\n"
                     "  %x = arith.constant dense<[[[1, 0]], [[-3, 100]]]> : tensor<2x1x2xi8>\n"
                     "  %two = arith.constant dense<2> : tensor<2x1x2xi8>\n"
                     "  %twice = arith.muli %x, %two : tensor<2x1x2xi8>\n"
                     "  %a = arith.sitofp %twice : tensor<2x1x2xi8> to tensor<2x1x2xf16>\n"
                     "  %b = arith.cmpi ne, %x, %two : tensor<2x1x2xi8>\n"
                     "  %c = arith.divsi %two, %x : tensor<2x1x2xi8>\n"
                     "  return %a, %b, %c : tensor<2x1x2xf16>, tensor<2x1x2xi1>, tensor<2x1x2xi8>\n"
                     "}";
  Rewritten result = rewritten(arena, text, arith_tables);
  Text after = {.arena = arena};
  mlir_write(&after, result.ir, result.module, MLIR_CUSTOM);
  const char *written = text_str(&after).at;
  cr_assert(strstr(written, "dense<[[[2.000000e+00, 0.000000e+00]], "
                            "[[-6.000000e+00, -5.600000e+01]]]> : tensor<2x1x2xf16>"),
            "%s", written);
  cr_assert(strstr(written, "dense<true>") && strstr(written, "arith.divsi"), "%s", written);
}

Test(arith, no_constant_is_made_of_a_tensor_without_a_fixed_shape) {
  TEST_ARENA(arena);
  const char *text = "func.func @f(%x: tensor<?xi8>, %y: tensor<?xi8>)\n"
                     "    -> (tensor<?xi8>, tensor<?xi8>, tensor<?xi1>) {\n"
                     "  %zero = arith.xori %x, %x : tensor<?xi8>\n"
                     "  %sum = arith.addi %x, %y : tensor<?xi8>\n"
                     "  %negated = arith.subi %x, %sum : tensor<?xi8>\n"
                     "  %true = arith.cmpi eq, %x, %x : tensor<?xi8>\n"
                     "  return %zero, %negated, %true : tensor<?xi8>, tensor<?xi8>, tensor<?xi1>\n"
                     "}";
  cr_assert_eq(rewritten(arena, text, arith_tables).firings, 0);
}

// Returns how many runs were compared.
static uint32_t check_text(Arena *arena, const char *before, uint32_t runs) {
  Rewritten result = rewritten(arena, before, arith_tables);
  Text after = {.arena = arena};
  uint32_t compared = 0;
  if (result.firings) {
    mlir_write(&after, result.ir, result.module, MLIR_CUSTOM);
    compared =
        expect_refinement(before, text_str(&after).at, (Trials){.runs = runs, .with_poison = true});
  }
  arena_reset(arena);
  return compared;
}

static bool mentions(const char *terms, char letter) {
  for (const char *at = terms; (at = strchr(at, letter)); at++)
    if (at > terms && strchr("( ", at[-1]) && strchr(",):", at[1]))
      return true;
  return false;
}

// Each term on its own, lest the undefined behaviour of one excuse another; at 1 to 3 bits, for all
// constants and arguments.
static uint32_t check_exhaustively(Arena *arena, const char *terms) {
  uint32_t compared = 0;
  for (const char *rest = terms; *rest; rest += strspn(rest, "; ")) {
    char term[200] = {0};
    memcpy(term, rest, strcspn(rest, ";"));
    rest += strlen(term);
    bool has_floats = strstr(term, "f(") || strstr(term, "f16") || strstr(term, "cmpf");
    for (uint32_t width = 1; width <= 3; width++)
      for (int k = 0; k < (mentions(term, 'k') ? 1 << width : 1); k++)
        for (int l = 0; l < (mentions(term, 'l') ? 1 << width : 1); l++)
          compared +=
              check_text(arena, notation_to_mlir(arena, term, (Setting){width, k, l, false}),
                         has_floats ? 100 : 9 * 9 * 9 * 3);
  }
  return compared;
}

Test(arith, every_case_is_right_for_all_inputs_at_small_widths) {
  TEST_ARENA(arena);
  for (const Case *c = cases; c < cases + countof(cases); c++) {
    if (c->is_unrun)
      continue;
    cr_expect(check_exhaustively(arena, c->input), "%s was never run", c->input);
    check_exhaustively(arena, c->near_miss);
  }
}

static const char *const predicates[] = {"eq",  "ne",  "slt", "sle", "sgt",
                                         "sge", "ult", "ule", "ugt", "uge"};

Test(arith, comparisons_are_right_for_every_predicate) {
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(predicates); i++) {
    const char *p = predicates[i];
    char terms[400];
    snprintf(terms, sizeof terms,
             "cmpi.%s(k, x); cmpi.%s(x, x); xori(cmpi.%s(x, y), 1);"
             "cmpi.%s(extsi:wide(x), extsi:wide(y)); cmpi.%s(extui:wide(x), extui:wide(y));"
             "select(cmpi.%s(x, y), x, y); select(cmpi.%s(x, y), y, x)",
             p, p, p, p, p, p, p);
    cr_assert(check_exhaustively(arena, terms));
    snprintf(terms, sizeof terms, "cmpi.%s(extsi:wide(x), k); cmpi.%s(extui:wide(x), k)", p, p);
    for (int k = 0; k < 16; k++)
      check_text(arena, notation_to_mlir(arena, terms, (Setting){2, k, 0, false}), 5);
  }
}

Test(arith, every_pair_of_casts_is_right) {
  TEST_ARENA(arena);
  static const char *const narrowing[] = {"trunci", "trunci.nsw", "trunci.nuw", "convert"};
  static const char *const widening[] = {"extsi", "extui", "convert", "extsi"};
  for (int number = 0; number < 4 * 4 * 4 * 16; number++) {
    int first = 1 + number % 4, middle = 1 + number / 4 % 4, last = 1 + number / 16 % 4;
    char term[80];
    snprintf(term, sizeof term, "%s:i%d(%s:i%d(x))",
             (last < middle ? narrowing : widening)[number / 64 % 4], last,
             (middle < first ? narrowing : widening)[number / 256], middle);
    if (first != middle && middle != last)
      check_text(arena, notation_to_mlir(arena, term, (Setting){.width = (uint32_t)first}), 17);
  }
}

// bf16 has 8 bits of precision, so that 10-bit integers round.
Test(arith, comparing_before_a_conversion_is_right_where_that_rounds) {
  TEST_ARENA(arena);
  static const char *const orders[] = {"oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno"};
  // -inf, -512, -260, -0, 0.5, 256, 258, 512, 1024
  static const int bounds[] = {0xFF80, 0xC400, 0xC382, 0x8000, 0x3F00,
                               0x4380, 0x4381, 0x4400, 0x4480};
  uint32_t compared = 0;
  for (size_t i = 0; i < 2 * countof(orders) * countof(bounds); i++) {
    char term[80];
    snprintf(term, sizeof term, "cmpf.%s(%citofp:bf16(x), k)", orders[i / 2 % countof(orders)],
             "su"[i % 2]);
    Setting setting = {10, bounds[i / 2 / countof(orders)], 0, false};
    compared += check_text(arena, notation_to_mlir(arena, term, setting), 1025);
  }
  cr_assert_gt(compared, 100 * 1025);
}

Test(arith, random_programs_keep_their_meaning_at_any_width) {
  TEST_ARENA(arena);
  static const uint32_t widths[] = {3, 4, 8, 32, 64, 65, 128};
  uint32_t compared = 0;
  for (uint64_t seed = 0; seed < test_rounds(350); seed++) {
    ProgramShape shape = {seed, 12, widths[seed % countof(widths)], true};
    compared += check_text(arena, random_mlir(arena, shape), 32);
  }
  cr_assert_gt(compared, test_rounds(5000));
}
