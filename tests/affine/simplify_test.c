// The simplifier finds the short forms, never changes a value, and never adds to the cost.
#include "affine/simplify.h"
#include "affine/syntax.h"
#include "affine/transform.h"
#include "support/formulas.h"

// In an assumption, a, b, c and d are d0, d1, s0 and s1.
static AffineMap read(ExprPool *pool, bool is_set, const char *results) {
  Text text = {.arena = pool->arena};
  text_format(&text, "affine_%s<(d0, d1)[s0, s1] %s (%s)>", is_set ? "set" : "map",
              is_set ? ":" : "->", results);
  return (is_set ? affine_read_set : affine_read_map)(pool, text_str(&text), &(size_t){0});
}

static Facts *facts_for(ExprPool *pool, const AffineMap *map, const char *assumption) {
  Facts *facts = facts_new(pool, (LeafOracle){0});
  facts_assume(facts, formula(pool, assumption ? assumption : "true"));
  affine_map_assume_defined(facts, map);
  return facts;
}

static const char *text_of(ExprPool *pool, const AffineMap *map) {
  Text text = {.arena = pool->arena};
  affine_write_inline(&text, pool, map, 0, map->results.count, NULL, NULL);
  return text_str(&text).at;
}

typedef struct {
  const char *input, *simple, *assumption; // `simple` is NULL if the input must stay
} Case;

static void expect_simplified(const Case *cases, size_t count, bool is_set) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  for (const Case *c = cases; c < cases + count; c++) {
    AffineMap map = read(pool, is_set, c->input);
    Facts *facts = facts_for(pool, &map, c->assumption);
    if (is_set)
      affine_set_simplify(facts, &map);
    else
      affine_map_simplify(pool, facts, &map);
    const char *text = text_of(pool, &map);
    cr_expect_str_eq(text, c->simple ? c->simple : c->input, "%s gave %s", c->input, text);
  }
}

Test(affine_simplify, digits_and_nested_divisions) {
  static const Case cases[] = {
      {"d0 - (d0 floordiv 6) * 6", "d0 mod 6", NULL},
      {"(d0 floordiv 30) * 30 + ((d0 floordiv 6) mod 5) * 6 + d0 mod 6", "d0", NULL},
      {"((d0 floordiv 6) mod 5) * 6 + d0 mod 6", "d0 mod 30", NULL},
      {"((d0 mod 30) floordiv 6) * 6 + d0 mod 6 + d1 mod 7", "d0 mod 30 + d1 mod 7", NULL},
      {"(d0 floordiv 30) * 5 + (d0 floordiv 6) mod 5", "d0 floordiv 6", NULL},
      {"(d0 + d1 floordiv 4) floordiv 7", "(d0 * 4 + d1) floordiv 28", NULL},
      {"(d0 ceildiv 4) ceildiv 8", "d0 ceildiv 32", NULL},
      {"(d1 - d0 floordiv 4) floordiv 2", "(d1 * 4 - d0 + 3) floordiv 8", NULL},
      {"(d0 mod 16) mod 4", "d0 mod 4", NULL},
      {"(d0 * 8 + d1 mod 4) floordiv 16", "d0 floordiv 2", NULL},
      {"d0 floordiv 2 + (d0 + 1) floordiv 2", "d0", NULL},
      {"d0 ceildiv 3 + -d0 floordiv 3", "0", NULL},
      {"d0 mod 24 + d1 * 24", NULL, NULL},
      {"d0 + (d0 floordiv 6 - 6)", "d0 + d0 floordiv 6 - 6", NULL},
  };
  expect_simplified(cases, countof(cases), false);
}

Test(affine_simplify, known_ranges_and_divisors) {
  static const Case cases[] = {
      {"(d0 * 8 + d1) floordiv 8", "d0", "0 <= b && b < 8"},
      {"(d0 * 8 + d1) floordiv 32", "d0 floordiv 4", "0 <= b && b < 8"},
      {"(d0 * 8 + d1) floordiv 32", NULL, "0 <= b && b <= 8"},
      {"(d0 + 3) mod 8", "d0 - 5", "5 <= a && a < 13"},
      {"d0 ceildiv 8", "d0", "0 <= a && a < 2"},
      {"(d0 * 9) floordiv 8", "d0", "0 <= a && a < 8"},
      {"(d0 floordiv 4) * 4", "d0", "a % 8 == 0"},
      {"(d0 * s0 + d1) floordiv s0", "d0", "0 <= b && b < c"},
  };
  expect_simplified(cases, countof(cases), false);
}

Test(affine_simplify, symbolic_divisors) {
  static const Case cases[] = {
      {"s0 floordiv s0", "1", NULL},
      {"d0 - (d0 floordiv s0) * s0", "d0 mod s0", NULL},
      {"(d0 floordiv (s0 + 1)) * (s0 + 1) + d0 mod (s0 + 1)", "d0", NULL},
      {"(d0 - d0 mod s0) floordiv s0", "d0 floordiv s0", NULL},
      {"(d0 * s0 + d1) mod s0", "d1 mod s0", NULL},
      {"(d0 * s0 * 6) ceildiv (s0 * 2)", "d0 * 3", NULL},
      {"(d0 mod (s0 * s1)) mod s0", "d0 mod s0", NULL},
      {"(d0 floordiv s0) floordiv s1", "d0 floordiv (s0 * s1)", NULL},
      {"((d0 floordiv s0) mod s1) * s0 + d0 mod s0", "d0 mod (s0 * s1)", NULL},
      {"(d0 + s0 - 1) floordiv s0", "d0 ceildiv s0", NULL},
      {"(d0 + s0 - 1) floordiv s0 - d0 ceildiv s0", "0", NULL},
      {"d0 * s0 + d1 * s0", "(d0 + d1) * s0", NULL},
  };
  expect_simplified(cases, countof(cases), false);
}

Test(affine_simplify, coefficients_never_overflow) {
  static const Case cases[] = {
      {"(d0 * 4611686018427387904) * 4", NULL, NULL},
      {"(d0 floordiv 4294967296) floordiv 4294967296", NULL, NULL},
      {"(d0 + d1 floordiv 1099511627776) floordiv 3", NULL, NULL},
      {"((d0 * 4611686018427387904) * 4) floordiv 4611686018427387904", "d0 * 4", NULL},
  };
  expect_simplified(cases, countof(cases), false);
}

Test(affine_simplify, sets) {
  static const Case cases[] = {
      {"d0 >= 0, d0 + 3 >= 0, d1 - d0 >= 0, d1 >= 0", "d0 >= 0, d1 - d0 >= 0", NULL},
      {"d0 * 2 - 3 >= 0", "d0 - 2 >= 0", NULL},
      {"d0 - s0 >= 0, s0 - d0 >= 0", "s0 - d0 == 0", NULL},
      {"d0 floordiv 4 == 0", NULL, NULL},
      {"d0 >= 0, d1 >= 0", "d1 >= 0", "a > 0"},
      {"d0 mod 4 >= 0", "0 == 0", NULL},
      {"d0 - d1 - 1 >= 0, d1 - s0 >= 0, s0 - d0 >= 0", "1 == 0", NULL},
      {"d0 - d1 * 2 == 0, d0 - s0 * 2 - 1 == 0", "1 == 0", NULL},
      {"d0 * 3 - d1 * 6 - 1 >= 0, d1 * 6 - d0 * 3 + 2 >= 0", "1 == 0", NULL},
      {"d0 mod 4 == 0, d0 mod 6 - 1 == 0", "1 == 0", NULL},
      {"d0 mod 4 - 1 == 0, d0 mod 6 - 2 == 0", "1 == 0", NULL},
      {"d0 mod 4 - 1 == 0, d0 mod 6 - 3 == 0", NULL, NULL},
      {"d0 + d1 == 0, (d0 + d1) mod 2 - 1 >= 0", "1 == 0", NULL},
  };
  expect_simplified(cases, countof(cases), true);
}

Test(affine_simplify, minima_keep_only_results_that_may_be_least) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  AffineMap map = read(pool, false, "d0 + 4, 16, s0, d0 + 1, s0"), least = map, most = map;
  least.results = most.results = (ExprVec){0}, least.forms = most.forms = (FormVec){0};
  affine_map_prune(facts_for(pool, &map, "a < 10"), &map, 0, 5, EXPR_MIN, &least);
  affine_map_prune(facts_for(pool, &map, "a < 10"), &map, 0, 5, EXPR_MAX, &most);
  cr_expect_str_eq(text_of(pool, &least), "s0, d0 + 1");
  cr_expect_str_eq(text_of(pool, &most), "16, s0");
}

// By the definitions, without the normal form.
static Int run(Arena *arena, Form form, const Int *inputs) {
  static Int (*const operations[])(Arena *, Int, Int) = {
      [FORM_ADD] = int_add,           [FORM_SUB] = int_sub,         [FORM_MUL] = int_mul,
      [FORM_FLOORDIV] = int_floordiv, [FORM_CEILDIV] = int_ceildiv, [FORM_MOD] = int_mod};
  if (!form->left)
    return form->kind == FORM_INPUT ? inputs[form->number] : int_of(form->number);
  Int x = run(arena, form->left, inputs);
  if (form->kind == FORM_NEG)
    return int_neg(arena, x);
  if (!form->right)
    return int_of(form->kind == FORM_ZERO ? int_sign(x) == 0 : int_sign(x) >= 0);
  Int y = run(arena, form->right, inputs);
  check(form->kind < FORM_FLOORDIV || int_sign(y) > 0);
  return operations[form->kind](arena, x, y);
}

Test(affine_simplify, random_maps_keep_their_values) {
  TEST_ARENA(arena);
  Random random = {3};
  uint64_t cost_before = 0, cost_after = 0;
  for (int round = 0; round < 1500; round++) {
    arena_reset(arena);
    ExprPool *pool = expr_pool_new(arena);
    const char *text = random_affine_text(&random, arena, 1 + round % 3, round % 7 == 0);
    int64_t low = random_between(&random, -4, 2), high = low + random_between(&random, 1, 7);
    bool is_bounded = round % 2;
    AffineMap before = read(pool, false, text), simple = before;
    Facts *facts = facts_for(pool, &before, NULL);
    if (is_bounded)
      facts_assume(facts,
                   expr_within(pool, affine_input(pool, 1), (Interval){int_of(low), int_of(high)}));
    affine_map_simplify(pool, facts, &simple);
    Form old = before.forms.at[0], new = read(pool, false, text_of(pool, &simple)).forms.at[0];
    check(new->cost <= old->cost);
    cost_before += old->cost, cost_after += new->cost;
    for (int i = 0; i < 24; i++) {
      int64_t reach = i % 2 ? 9 : 100000;
      Int inputs[] = {
          int_of(random_between(&random, -reach, reach)),
          int_of(random_between(&random, is_bounded ? low : -reach, is_bounded ? high : reach)),
          int_of(random_between(&random, 1, 7)), int_of(random_between(&random, 1, reach))};
      if (!int_equal(run(arena, old, inputs), run(arena, new, inputs)))
        cr_assert_fail("round %d: %s became %s", round, text, text_of(pool, &simple));
    }
  }
  cr_assert_lt(cost_after, cost_before / 2);
}

static bool contains(Arena *arena, const AffineMap *set, const Int *inputs) {
  for (uint32_t i = 0; i < set->forms.count; i++)
    if (!int_sign(run(arena, set->forms.at[i], inputs)))
      return false;
  return true;
}

Test(affine_simplify, random_sets_keep_their_points) {
  static const char *const wrappers[] = {"", "", "", " mod 3", " floordiv 2"};
  TEST_ARENA(arena);
  Random random = {4};
  int empty = 0;
  for (int round = 0; round < 400; round++) {
    arena_reset(arena);
    ExprPool *pool = expr_pool_new(arena);
    Text text = {.arena = arena};
    for (int i = 0; i < 2 + round % 4; i++) {
      int n[4];
      for (size_t j = 0; j < countof(n); j++)
        n[j] = (int)random_between(&random, -3, 3);
      text_format(&text, "%s(d0 * %d + d1 * %d + s0 * %d)%s + %d %s 0", i ? ", " : "", n[0], n[1],
                  n[2], wrappers[(round + i) % 5], n[3],
                  random_between(&random, 0, 3) ? ">=" : "==");
    }
    AffineMap before = read(pool, true, text_str(&text).at), after = before;
    affine_set_simplify(facts_for(pool, &before, NULL), &after);
    empty += after.results.at[0] == pool->never;
    for (int i = 0; i < 9 * 9 * 9; i++) {
      Int inputs[] = {int_of(i % 9 - 4), int_of(i / 9 % 9 - 4), int_of(i / 81 - 4)};
      if (contains(arena, &before, inputs) != contains(arena, &after, inputs))
        cr_assert_fail("%s became %s", text.at, text_of(pool, &after));
    }
  }
  cr_assert_gt(empty, 40);
}

// The calculator's input need not be affine, and its divisors may be 0 or negative.
Test(affine_simplify, random_formulas_keep_their_values) {
  TEST_ARENA(arena);
  Random random = {5};
  for (int round = 0; round < 2000; round++) {
    arena_reset(arena);
    ExprPool *pool = expr_pool_new(arena);
    Expr e = round % 2
                 ? random_formula(&random, pool, 4)
                 : read(pool, false, random_affine_text(&random, arena, 2, false)).results.at[0];
    Expr simple = affine_simplify(facts_new(pool, (LeafOracle){0}), e);
    for (int i = 0; simple != e && i < 16; i++) {
      Point point = random_point(&random, arena);
      Int before, after;
      if (value_at(arena, e, &point, &before) && value_at(arena, simple, &point, &after) &&
          !int_equal(before, after))
        cr_assert_fail("%s became %s", formula_text(pool, e, NOTATION_PLAIN),
                       formula_text(pool, simple, NOTATION_PLAIN));
    }
  }
}
