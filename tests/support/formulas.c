// A fixed set of named leaves, and generators of expressions over them.
#include "support/formulas.h"

#include "expr/rewrite.h"

static const struct {
  const char *name;
  uint32_t width;
  Reading reading;
  bool is_iteration;
} LEAVES[FORMULA_LEAVES] = {
    {.name = "a"},
    {.name = "b"},
    {.name = "c"},
    {.name = "d"},
    {.name = "i"},
    {.name = "j"},
    {.name = "m"},
    {.name = "n"},
    {.name = "s"},
    {.name = "x"},
    {.name = "s->len"},
    {.name = "%5"},
    {"w", 8, READING_UNKNOWN, false},
    {"p", 32, READING_SIGNED, false},
    {"u", 32, READING_UNSIGNED, false},
    {"v", 32, READING_UNSIGNED, false},
    {"f", 1, READING_UNKNOWN, false},
    {.name = "k", .is_iteration = true},
    {.name = "l", .is_iteration = true},
};

static Expr leaf_named(void *pool, Str name, size_t position, Reading *reading) {
  (void)position;
  for (uint32_t i = 0; i < FORMULA_LEAVES; i++)
    if (str_is(name, LEAVES[i].name)) {
      *reading = LEAVES[i].reading;
      return LEAVES[i].is_iteration ? expr_iteration(pool, i + 1)
                                    : expr_symbol(pool, i + 1, LEAVES[i].width);
    }
  return NULL;
}

static Expr loop_named(void *pool, Str name, size_t position) {
  Expr leaf = leaf_named(pool, name.length ? name : STR("k"), position, &(Reading){0});
  return leaf && leaf->kind == EXPR_ITERATION ? leaf : NULL;
}

Expr formula(ExprPool *pool, const char *text) {
  return expr_parse(pool, str_from(text), &(ParseScope){pool, leaf_named, loop_named, NULL});
}

static LeafName name_of_leaf(void *context, Expr leaf) {
  (void)context;
  return (LeafName){str_from(LEAVES[leaf->leaf - 1].name), LEAVES[leaf->leaf - 1].reading};
}

const char *formula_text(ExprPool *pool, Expr e, Notation notation) {
  Text text = {.arena = pool->arena};
  expr_print(&text, pool, e, &(PrintStyle){name_of_leaf, NULL, notation});
  return text_str(&text).at;
}

#define pick(random, array) (array)[random_between(random, 0, countof(array) - 1)]

static Expr random_leaf(Random *random, ExprPool *pool) {
  static const char *const texts[] = {
      "a", "b", "n", "n",           "s->len",    "%5",        "p",         "u",           "v",
      "k", "k", "l", "unsigned(p)", "signed(u)", "signed(v)", "signed(f)", "unsigned(f)", "0",
      "1", "2", "3", "4",           "-1",        "-5",        "2^32",      "2^64 - 1"};
  return formula(pool, pick(random, texts));
}

Expr random_condition(Random *random, ExprPool *pool, int depth) {
  static Expr (*const relations[])(ExprPool *, Expr, Expr) = {expr_le, expr_lt, expr_eq, expr_ne};
  bool is_connective = depth > 1 && !random_between(random, 0, 2);
  Expr (*operand)(Random *, ExprPool *, int) = is_connective ? random_condition : random_formula;
  Expr x = operand(random, pool, depth - 1), y = operand(random, pool, depth - 1);
  if (is_connective)
    return expr_connect(pool, random_between(random, 0, 1) ? EXPR_ALL : EXPR_ANY, x, y);
  return pick(random, relations)(pool, x, y);
}

Expr random_formula(Random *random, ExprPool *pool, int depth) {
  static Expr (*const operations[])(ExprPool *, Expr, Expr) = {
      expr_add,      expr_add,     expr_sub,      expr_sub, expr_mul, expr_mul,
      expr_floordiv, expr_ceildiv, expr_truncdiv, expr_mod, expr_min, expr_max};
  static const ExprKind unary[] = {EXPR_ISQRT, EXPR_POPCOUNT, EXPR_CTTZ};
  static const ExprKind binary[] = {EXPR_ILOG, EXPR_GCD, EXPR_BITAND, EXPR_BITOR, EXPR_BITXOR};
  if (depth <= 0 || !random_between(random, 0, 7))
    return random_leaf(random, pool);
  Expr x = random_formula(random, pool, depth - 1);
  Expr y = random_formula(random, pool, (int)random_between(random, 0, depth - 1));
  switch (random_between(random, 0, 19)) {
  case 0:
    return expr_unary(pool, pick(random, unary), x);
  case 1:
    return expr_binary(pool, pick(random, binary), x, y);
  case 2:
    return expr_binary(pool, EXPR_POW, x, expr_mod(pool, y, expr_int(pool, 3)));
  case 3:
    return expr_select(pool, random_condition(random, pool, depth - 1), x, y);
  case 4:
    return expr_wrap(pool, x, random_between(random, 0, 1) ? 32 : 8, SIGNED);
  case 5:
    return expr_binomial(pool, y, (uint32_t)random_between(random, 2, 3));
  case 8:
    return expr_sub(pool, x, expr_mul(pool, y, expr_truncdiv(pool, x, y)));
  case 6:
  case 7:
    return expr_floordiv(pool, x, expr_int(pool, random_between(random, 2, 6)));
  default:
    return pick(random, operations)(pool, x, y);
  }
}

const char *random_affine_text(Random *random, Arena *arena, int depth, bool is_huge) {
  static const char *const leaves[] = {"d0", "d1", "s0", "s1", "d0 * 4 + d1", "d1 - 3", "7", "-d0"};
  static const char *const divisors[] = {"2", "3", "4", "6", "8", "s0", "s1", "(s0 + 1)"};
  static const char *const huge[] = {"4294967296", "4611686018427387904", "9223372036854775807"};
  static const char *const shapes[] = {"X + Y",
                                       "X - Y",
                                       "X * K + Y",
                                       "-X",
                                       "X floordiv K",
                                       "X ceildiv K",
                                       "X mod K",
                                       "(X floordiv K) * K + X mod K",
                                       "X - (X floordiv K) * K",
                                       "(X mod (K * M)) mod K",
                                       "(X * K + Y mod K) floordiv K",
                                       "(X floordiv K + Y) floordiv M",
                                       "(X - X mod K) floordiv K",
                                       "((X floordiv K) mod M) * K + X mod K",
                                       "(X mod (K * M)) floordiv K",
                                       "(X mod K + Y) mod K",
                                       "(Y - X floordiv K) ceildiv M",
                                       "(X + K - 1) floordiv K - X ceildiv K"};
  if (!depth)
    return pick(random, leaves);
  const char *x = random_affine_text(random, arena, depth - 1, is_huge);
  const char *y =
      random_affine_text(random, arena, (int)random_between(random, 0, depth - 1), is_huge);
  const char *k =
      is_huge && random_between(random, 0, 1) ? pick(random, huge) : pick(random, divisors);
  const char *m = pick(random, divisors);
  Text text = {.arena = arena};
  for (const char *c = pick(random, shapes); *c; c++)
    if (*c == 'X' || *c == 'Y')
      text_format(&text, "(%s)", *c == 'X' ? x : y);
    else if (*c == 'K' || *c == 'M')
      text_put(&text, *c == 'K' ? k : m);
    else
      text_char(&text, *c);
  return text_str(&text).at;
}

Point random_point(Random *random, Arena *arena) {
  Point point = {0};
  for (uint32_t i = 0; i < FORMULA_LEAVES; i++) {
    int64_t reach = random_between(random, 0, 3) ? 6 : 1000;
    point.of[i + 1] =
        LEAVES[i].width
            ? random_bits(random, arena, LEAVES[i].width)
            : int_of(random_between(random, LEAVES[i].is_iteration ? 0 : -reach, reach));
  }
  return point;
}

static bool leaf_value(void *point, Expr leaf, Int *value) {
  *value = ((const Point *)point)->of[leaf->leaf];
  return true;
}

bool value_at(Arena *arena, Expr e, const Point *point, Int *value) {
  return expr_evaluate(arena, e, leaf_value, (void *)point, value);
}
