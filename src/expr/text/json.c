#include "expr/text/json.h"

#include "base/escape.h"
#include "expr/addrec.h"
#include "expr/rewrite.h"

static const char *const operator_names[] = {
    [EXPR_TRUNC] = "trunc",   [EXPR_ZEXT] = "zext",         [EXPR_SEXT] = "sext",
    [EXPR_PRODUCT] = "mul",   [EXPR_FLOORDIV] = "floordiv", [EXPR_MOD] = "mod",
    [EXPR_TRUNCDIV] = "sdiv", [EXPR_MIN] = "smin",          [EXPR_MAX] = "smax",
    [EXPR_SELECT] = "select", [EXPR_BINOMIAL] = "binomial", [EXPR_POW] = "pow",
    [EXPR_ILOG] = "ilog",     [EXPR_ISQRT] = "isqrt",       [EXPR_POPCOUNT] = "ctpop",
    [EXPR_CTTZ] = "cttz",     [EXPR_BITAND] = "and",        [EXPR_BITOR] = "or",
    [EXPR_BITXOR] = "xor",    [EXPR_NONNEGATIVE] = "sge",   [EXPR_ZERO] = "eq",
    [EXPR_NONZERO] = "ne",    [EXPR_ALL] = "and",           [EXPR_ANY] = "or",
    [EXPR_GCD] = "gcd",
};

// A node is opened, given its members, and closed; its operands must be there before.
static inline void open_node(JsonNodes *nodes, const char *op, uint32_t width) {
  if (nodes->count)
    text_char(&nodes->text, ',');
  text_put(&nodes->text, "{\"op\":\"");
  text_put(&nodes->text, op);
  text_put(&nodes->text, "\",\"width\":");
  text_number(&nodes->text, width);
}

static uint32_t close_node(JsonNodes *nodes) {
  text_char(&nodes->text, '}');
  return nodes->count++;
}

static void put_arguments(JsonNodes *nodes, const uint32_t *args, uint32_t count) {
  text_put(&nodes->text, ",\"args\":[");
  for (uint32_t i = 0; i < count; i++) {
    text_number(&nodes->text, args[i]);
    text_char(&nodes->text, i + 1 < count ? ',' : ']');
  }
}

static inline void put_name(JsonNodes *nodes, const char *member, Expr leaf) {
  text_put(&nodes->text, member);
  text_json_string(&nodes->text, nodes->name(nodes->context, leaf).name);
}

static uint32_t add_operation(JsonNodes *nodes, const char *op, uint32_t width,
                              const uint32_t *args, uint32_t count) {
  open_node(nodes, op, width);
  put_arguments(nodes, args, count);
  return close_node(nodes);
}

static uint32_t add_binary(JsonNodes *nodes, const char *op, uint32_t width, Expr x, Expr y) {
  uint32_t args[2];
  args[0] = json_nodes_add(nodes, x);
  args[1] = json_nodes_add(nodes, y);
  return add_operation(nodes, op, width, args, 2);
}

static uint32_t add_constant(JsonNodes *nodes, Expr e) {
  open_node(nodes, "const", e->width);
  text_put(&nodes->text, ",\"value\":\"");
  int_print(&nodes->text, e->value);
  text_char(&nodes->text, '"');
  return close_node(nodes);
}

static uint32_t add_symbol(JsonNodes *nodes, Expr e) {
  open_node(nodes, "value", e->width);
  put_name(nodes, ",\"name\":", e);
  return close_node(nodes);
}

static uint32_t *add_each(JsonNodes *nodes, const Expr *operands, uint32_t count) {
  uint32_t *args = arena_take(nodes->pool->arena, count * sizeof *args);
  for (uint32_t i = 0; i < count; i++)
    args[i] = json_nodes_add(nodes, operands[i]);
  return args;
}

static uint32_t add_recurrence(JsonNodes *nodes, Expr iteration, const Expr *operands,
                               uint32_t count) {
  const uint32_t *args = add_each(nodes, operands, count);
  open_node(nodes, "addrec", 0);
  put_name(nodes, ",\"loop\":", iteration);
  put_arguments(nodes, args, count);
  return close_node(nodes);
}

// The iteration of the innermost loop that `e` is a polynomial in, with the operands; or NULL.
static Expr as_recurrence(ExprPool *pool, Expr e, ExprVec *operands) {
  bool is_polynomial = e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT || e->kind == EXPR_BINOMIAL;
  if (!is_polynomial || !expr_has_kind(e, EXPR_ITERATION))
    return NULL;
  ExprVec leaves = {0};
  expr_collect_leaves(pool, e, &leaves);
  Expr innermost = NULL;
  vec_each (leaf, &leaves) {
    if ((*leaf)->kind == EXPR_ITERATION && (!innermost || (*leaf)->leaf > innermost->leaf))
      innermost = *leaf;
  }
  return addrec_operands(pool, e, innermost, operands) && operands->count > 1 ? innermost : NULL;
}

static uint32_t add_sum(JsonNodes *nodes, Expr e) {
  ExprPool *pool = nodes->pool;
  uint32_t count = e->count, *args = arena_take(pool->arena, (count + 1) * sizeof *args);
  for (uint32_t i = 0; i < e->count; i++) {
    Term term = expr_term(e, i);
    args[i] = int_is(term.coefficient, 1)
                  ? json_nodes_add(nodes, term.atom)
                  : add_binary(nodes, "mul", 0, expr_const(pool, term.coefficient), term.atom);
  }
  if (int_sign(e->value))
    args[count++] = json_nodes_add(nodes, expr_const(pool, e->value));
  return count == 1 ? args[0] : add_operation(nodes, "add", 0, args, count);
}

static bool is_plainly_at_least(Expr e, int64_t bound) {
  for (uint32_t i = 0; e->kind == EXPR_MAX && i < e->count; i++)
    if (expr_is_const(e->args[i]))
      return is_plainly_at_least(e->args[i], bound);
  if (expr_is_const(e))
    return int_at_most(int_of(bound), e->value);
  return bound == 0 && (e->kind == EXPR_ZEXT || e->kind == EXPR_ITERATION);
}

// Ours treat a negative operand as they do 0.
static uint32_t add_clamped(JsonNodes *nodes, Expr e, uint32_t first_clamped) {
  uint32_t *args = add_each(nodes, e->args, e->count);
  for (uint32_t i = first_clamped; i < e->count; i++)
    if (!is_plainly_at_least(e->args[i], 0))
      args[i] = add_binary(nodes, "smax", 0, e->args[i], nodes->pool->zero);
  return add_operation(nodes, operator_names[e->kind], 0, args, e->count);
}

static uint32_t add_unguarded(JsonNodes *nodes, Expr e) {
  const uint32_t *args = add_each(nodes, e->args, e->count);
  return add_operation(nodes, operator_names[e->kind], e->width, args, e->count);
}

// `e`, but `at_zero` where its last operand is 0.
static uint32_t add_unless_zero(JsonNodes *nodes, Expr e, Expr at_zero) {
  Expr last = e->args[e->count - 1];
  uint32_t args[3];
  args[2] = add_unguarded(nodes, e);
  if (is_plainly_at_least(last, 1))
    return args[2];
  args[0] = add_binary(nodes, "eq", 1, last, nodes->pool->zero);
  args[1] = json_nodes_add(nodes, at_zero);
  return add_operation(nodes, "select", 0, args, 3);
}

static uint32_t add_new(JsonNodes *nodes, Expr e) {
  ExprPool *pool = nodes->pool;
  ExprVec operands = {0};
  Expr iteration = as_recurrence(pool, e, &operands);
  if (iteration)
    return add_recurrence(nodes, iteration, operands.at, operands.count);
  switch (e->kind) {
  case EXPR_CONST:
    return add_constant(nodes, e);
  case EXPR_SYMBOL:
    return add_symbol(nodes, e);
  case EXPR_ITERATION:
    return add_recurrence(nodes, e, (Expr[]){pool->zero, pool->one}, 2);
  case EXPR_SUM:
    return add_sum(nodes, e);
  case EXPR_FLOORDIV:
  case EXPR_TRUNCDIV:
  case EXPR_CTTZ:
    return add_unless_zero(nodes, e, pool->zero);
  case EXPR_MOD:
    return add_unless_zero(nodes, e, e->args[0]);
  case EXPR_POW:
    return add_clamped(nodes, e, 1);
  case EXPR_ILOG:
  case EXPR_ISQRT:
  case EXPR_POPCOUNT:
    return add_clamped(nodes, e, 0);
  case EXPR_NONNEGATIVE:
  case EXPR_ZERO:
  case EXPR_NONZERO:
    return add_binary(nodes, operator_names[e->kind], 1, e->args[0], pool->zero);
  default:
    return add_unguarded(nodes, e);
  }
}

static void cover_pool(JsonNodes *nodes) {
  enum { SPARE_IDS = 256 };
  uint32_t limit = nodes->pool->count + nodes->pool->count / 4 + SPARE_IDS;
  uint32_t *ends = arena_array(nodes->pool->arena, uint32_t, limit);
  if (nodes->id_limit)
    memcpy(ends, nodes->ends, nodes->id_limit * sizeof *ends);
  nodes->ends = ends;
  nodes->id_limit = limit;
}

uint32_t json_nodes_add(JsonNodes *nodes, Expr e) {
  if (e->id >= nodes->id_limit)
    cover_pool(nodes);
  if (nodes->ends[e->id] <= nodes->first_valid) {
    uint32_t index = add_new(nodes, e);
    nodes->ends[e->id] = index + 1;
  }
  return nodes->ends[e->id] - 1;
}
