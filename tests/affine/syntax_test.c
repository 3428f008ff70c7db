// MLIR's text of maps and sets keeps its meaning and its cost, and mistakes in it are named.
#include "affine/syntax.h"
#include "support/formulas.h"

static const char *rewritten(ExprPool *pool, const char *text) {
  bool is_set = strstr(text, "affine_set");
  size_t position = 0;
  AffineMap map = (is_set ? affine_read_set : affine_read_map)(pool, str_from(text), &position);
  check(position == strlen(text));
  Text out = {.arena = pool->arena};
  (is_set ? affine_write_set : affine_write_map)(&out, pool, &map);
  return text_str(&out).at;
}

Test(affine_syntax, what_is_read_is_written_as_it_was_spelled) {
  static const char *const cases[][2] = {
      {"affine_map<() -> ()>"},
      {"affine_map<(d0)[s0, s1] -> ((d0 + 1) * (s0 + s1), d0 ceildiv s0, (-d0) floordiv 2)>"},
      {"affine_map<(d0) -> ((d0 * 4611686018427387904) * 4, d0 mod 0, d0 - (d0 - 1))>"},
      {"affine_map<(d0) -> (d0 + (d0 floordiv 6 - 6))>",
       "affine_map<(d0) -> (d0 + d0 floordiv 6 - 6)>"},
      {" affine_map <(i, mod)[N]->( // why\r\n\ti*0x10+mod mod N)>",
       "affine_map<(d0, d1)[s0] -> (d0 * 16 + d1 mod s0)>"},
      {"affine_set<(i)[n] : (i >= 0, i <= n - 1, i mod 2 == 1)>",
       "affine_set<(d0)[s0] : (d0 >= 0, s0 - 1 - d0 >= 0, d0 mod 2 - 1 == 0)>"},
  };
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  for (size_t i = 0; i < countof(cases); i++)
    cr_expect_str_eq(rewritten(pool, cases[i][0]), cases[i][cases[i][1] != NULL]);
}

Test(affine_syntax, errors_have_a_position_and_a_cause) {
  static const struct {
    const char *text;
    size_t position;
    const char *cause;
  } cases[] = {
      {"affine_map<(i, j) -> (i * j)>", 24, "both factors"},
      {"affine_map<(i) -> (4 mod i)>", 21, "the divisor"},
      {"affine_map<(i, i) -> (i)>", 15, "declared twice"},
      {"affine_map<(i) -> (j)>", 19, "neither a dimension nor a symbol"},
      {"affine_map<() -> (9223372036854775808)>", 18, "64-bit"},
      {"affine_map<(i) -> (i i)>", 21, "expected ',' or ')'"},
      {"affine_map<(i) -> (i +", 22, "expected a dimension"},
      {"affine_set<(i) : (i > 0)>", 20, "expected '>='"},
  };
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  for (volatile size_t i = 0; i < countof(cases); i++) {
    expect_failure(arena, rewritten(pool, cases[i].text));
    const Failure *failure = arena->failure;
    cr_expect(failure->position == cases[i].position && strstr(failure->message, cases[i].cause),
              "%s: at %zu: %s", cases[i].text, failure->position, failure->message);
  }
  Text deep = {.arena = arena};
  text_put(&deep, "affine_map<() -> ");
  for (int i = 0; i < 50000; i++)
    text_put(&deep, "(-");
  expect_failure(arena, rewritten(pool, text_str(&deep).at));
  cr_expect(strstr(arena->failure->message, "nested"));
}

static void write_name(void *map, Text *out, uint32_t input) {
  text_add(out, ((InlineMap *)map)->names.at[input]);
}

Test(affine_syntax, values_in_place_are_numbered_dimensions_first) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  size_t position = 0;
  InlineMap read =
      affine_read_subscripts(pool, STR("[symbol(%n) * %r#1 + %c-1, %r#1] : x"), &position);
  cr_assert(read.map.dimensions == 2 && read.map.symbols == 1 && position == 32);
  cr_assert(str_is(read.names.at[1], "%c-1") && str_is(read.names.at[2], "%n"));
  Text out = {.arena = arena};
  affine_write_inline(&out, pool, &read.map, 0, 2, write_name, &read);
  cr_assert_str_eq(text_str(&out).at, "symbol(%n) * %r#1 + %c-1, %r#1");

  position = 0;
  read = affine_read_bounds(pool, STR("(0, max(%i, 1, %j))"), &position, "max");
  cr_assert(read.groups.count == 2 && read.groups.at[0] == 1 && read.groups.at[1] == 3);
}

Test(affine_syntax, write_read_write_is_a_fixed_point) {
  TEST_ARENA(arena);
  Random random = {2};
  for (int round = 0; round < 1000; round++) {
    arena_reset(arena);
    ExprPool *pool = expr_pool_new(arena);
    Text text = {.arena = arena};
    text_format(&text, "affine_map<(d0, d1)[s0, s1] -> (%s)>",
                random_affine_text(&random, arena, 1 + round % 3, round % 5 == 0));
    const char *once = rewritten(pool, text_str(&text).at);
    check(!strcmp(once, rewritten(pool, once)));
    AffineMap before = affine_read_map(pool, text_str(&text), &(size_t){0});
    AffineMap after = affine_read_map(pool, str_from(once), &(size_t){0});
    check(affine_map_equal(&before, &after) && after.forms.at[0]->cost <= before.forms.at[0]->cost);
  }
}
