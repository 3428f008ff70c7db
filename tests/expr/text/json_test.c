// The nodes are evaluated by a reader that refuses all that docs/json.md leaves undefined.
#include "expr/text/json.h"
#include "support/formulas.h"

#include <jansson.h>
#include <stdlib.h>

typedef struct {
  Arena *arena;
  const json_t *nodes;
  const Point *point;
} Reader;

static LeafName name_by_number(void *arena, Expr leaf) {
  Text name = {.arena = arena};
  text_number(&name, leaf->leaf);
  return (LeafName){.name = text_str(&name)};
}

static const json_t *operand(const Reader *reader, const json_t *node, size_t i) {
  const json_t *index = json_array_get(json_object_get(node, "args"), i);
  return index ? json_array_get(reader->nodes, (size_t)json_integer_value(index)) : NULL;
}

static Str member(const json_t *node, const char *name) {
  return str_from(json_string_value(json_object_get(node, name)));
}

static uint32_t width_of(const json_t *node) {
  return (uint32_t)json_integer_value(json_object_get(node, "width"));
}

static Int unary(Arena *arena, Str op, Int x, uint32_t width) {
  if (str_is(op, "sext") || str_is(op, "zext") || str_is(op, "trunc"))
    return str_is(op, "sext") ? int_wrap(arena, x, width, SIGNED) : x;
  require(str_is(op, "cttz") ? int_sign(x) : int_sign(x) >= 0, "%s is undefined", op.at);
  if (str_is(op, "isqrt"))
    return int_sqrt(arena, x);
  require(str_is(op, "cttz") || str_is(op, "ctpop"), "unknown operator %s", op.at);
  return int_of(str_is(op, "cttz") ? int_trailing_zeros(x) : int_popcount(x));
}

static Int binary(Arena *arena, Str op, Int x, Int y) {
  static const struct {
    const char *name;
    Int (*apply)(Arena *, Int, Int);
    bool divides;
  } operators[] = {{"add", int_add, false},      {"mul", int_mul, false},
                   {"and", int_and, false},      {"or", int_or, false},
                   {"xor", int_xor, false},      {"mod", int_mod, true},
                   {"sdiv", int_truncdiv, true}, {"floordiv", int_floordiv, true}};
  for (size_t i = 0; i < countof(operators); i++)
    if (str_is(op, operators[i].name)) {
      require(!operators[i].divides || int_sign(y), "%s by zero", op.at);
      return operators[i].apply(arena, x, y);
    }
  if (str_is(op, "smin") || str_is(op, "smax"))
    return str_is(op, "smin") ? int_min(x, y) : int_max(x, y);
  if (str_is(op, "eq") || str_is(op, "ne") || str_is(op, "sge"))
    return int_of(str_is(op, "sge") ? int_at_most(y, x) : int_equal(x, y) == str_is(op, "eq"));
  if (str_is(op, "gcd"))
    return int_gcd(arena, x, y);
  require(int_sign(y) >= 0, "%s is undefined", op.at);
  if (str_is(op, "pow") || str_is(op, "binomial"))
    return (str_is(op, "pow") ? int_pow : int_binomial)(arena, x, (uint32_t)int_to_int64(y));
  require(str_is(op, "ilog") && int_sign(x) >= 0, "%s is unknown or undefined", op.at);
  return int_of(int_log(arena, x, y));
}

static Int evaluate(const Reader *reader, const json_t *node);

static Int compute(const Reader *reader, const json_t *node) {
  Arena *arena = reader->arena;
  Str op = member(node, "op");
  Int result = INT_ZERO;
  if (str_is(op, "const") && int_parse(arena, member(node, "value"), &result))
    return result;
  if (str_is(op, "value"))
    return reader->point->of[strtol(member(node, "name").at, NULL, 10)];
  result = evaluate(reader, operand(reader, node, 0));
  if (str_is(op, "select"))
    return evaluate(reader, operand(reader, node, int_sign(result) ? 1 : 2));
  if (!operand(reader, node, 1))
    return unary(arena, op, result, width_of(operand(reader, node, 0)));
  for (uint32_t i = 1; operand(reader, node, i); i++) {
    Int next = evaluate(reader, operand(reader, node, i));
    if (str_is(op, "addrec")) {
      Int iteration = reader->point->of[strtol(member(node, "loop").at, NULL, 10)];
      result = int_add(arena, result, int_mul(arena, next, int_binomial(arena, iteration, i)));
    } else {
      result = binary(arena, op, result, next);
    }
  }
  return result;
}

static Int evaluate(const Reader *reader, const json_t *node) {
  Int result = compute(reader, node);
  return width_of(node) ? int_wrap(reader->arena, result, width_of(node), UNSIGNED) : result;
}

static const char *nodes_of(ExprPool *pool, Expr e, uint32_t *root) {
  JsonNodes nodes = {pool, name_by_number, pool->arena, .text.arena = pool->arena};
  text_char(&nodes.text, '[');
  *root = json_nodes_add(&nodes, e);
  text_char(&nodes.text, ']');
  return text_str(&nodes.text).at;
}

Test(json_nodes, are_defined_everywhere_and_keep_the_value) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Random random = {1};
  for (int round = 0; round < 1500; round++) {
    Expr e = (round % 4 ? random_formula : random_condition)(&random, pool, 3);
    uint32_t root;
    json_t *nodes = json_loads(nodes_of(pool, e, &root), 0, NULL);
    require(nodes, "no JSON for %s", formula_text(pool, e, NOTATION_PLAIN));
    for (int trial = 0; trial < 4; trial++) {
      Point point = random_point(&random, arena);
      Int expected;
      if (!expr_has_kind(e, EXPR_POW) || e->size < 8)
        require(!value_at(arena, e, &point, &expected) ||
                    int_equal(expected, evaluate(&(Reader){arena, nodes, &point},
                                                 json_array_get(nodes, root))),
                "%s", formula_text(pool, e, NOTATION_PLAIN));
    }
    json_decref(nodes);
  }
}

Test(json_nodes, a_polynomial_in_an_iteration_is_one_recurrence) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  uint32_t root;
  const char *text = nodes_of(pool, formula(pool, "k*k + 3"), &root);
  cr_expect_eq(root, 3);
  cr_expect(strstr(text, "\"args\":[0,1,2]}]"), "%s", text);
  cr_expect(!strstr(nodes_of(pool, formula(pool, "floor(a / 4)"), &root), "select"));
}
