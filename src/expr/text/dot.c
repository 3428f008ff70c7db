#include "expr/text/dot.h"

#include "base/escape.h"

static const char *const labels[] = {
    [EXPR_TRUNC] = "trunc",      [EXPR_ZEXT] = "zext",
    [EXPR_SEXT] = "sext",        [EXPR_SUM] = "+",
    [EXPR_PRODUCT] = "*",        [EXPR_FLOORDIV] = "floordiv",
    [EXPR_MOD] = "mod",          [EXPR_TRUNCDIV] = "truncdiv",
    [EXPR_MIN] = "min",          [EXPR_MAX] = "max",
    [EXPR_SELECT] = "select",    [EXPR_BINOMIAL] = "binomial",
    [EXPR_POW] = "pow",          [EXPR_ILOG] = "ilog",
    [EXPR_ISQRT] = "isqrt",      [EXPR_POPCOUNT] = "popcount",
    [EXPR_CTTZ] = "cttz",        [EXPR_BITAND] = "bit and",
    [EXPR_BITOR] = "bit or",     [EXPR_BITXOR] = "bit xor",
    [EXPR_NONNEGATIVE] = ">= 0", [EXPR_ZERO] = "== 0",
    [EXPR_NONZERO] = "!= 0",     [EXPR_ALL] = "and",
    [EXPR_ANY] = "or",           [EXPR_GCD] = "gcd",
};

typedef struct {
  Text *out;
  LeafNamer *name;
  void *context;
  Map numbers; // of the nodes written, by id
} Graph;

static void put_label(Graph *graph, Expr e) {
  Text *out = graph->out;
  if (expr_is_leaf(e))
    text_dot_escaped(out, graph->name(graph->context, e).name);
  else if (expr_is_const(e))
    int_print(out, e->value);
  else
    text_put(out, labels[e->kind]);
  if (e->kind == EXPR_SUM && int_sign(e->value)) {
    text_put(out, " (");
    int_print(out, e->value);
    text_char(out, ')');
  }
  if (e->kind == EXPR_TRUNC)
    text_format(out, " to i%u", e->width);
}

static void put_edge(Text *out, uint32_t from, uint32_t to, Int coefficient) {
  text_format(out, "  n%u -> n%u", from, to);
  if (!int_is(coefficient, 1)) {
    text_put(out, " [label=\"*");
    int_print(out, coefficient);
    text_put(out, "\"]");
  }
  text_put(out, ";\n");
}

static uint32_t add_node(Graph *graph, Expr e) {
  Text *out = graph->out;
  uint32_t *number = map_get(&graph->numbers, e->id);
  if (number)
    return *number;
  number = arena_new(out->arena, uint32_t);
  *number = graph->numbers.count;
  *map_slot(out->arena, &graph->numbers, e->id) = number;
  text_format(out, "  n%u [label=\"", *number);
  put_label(graph, e);
  text_put(out, e->count ? "\"];\n" : "\", shape=box];\n");
  for (uint32_t i = 0; i < e->count; i++)
    put_edge(out, *number, add_node(graph, e->args[i]),
             e->kind == EXPR_SUM ? e->coefficients[i] : INT_ONE);
  return *number;
}

void expr_write_dot(Text *out, Expr e, LeafNamer *name, void *context) {
  text_put(out, "digraph expression {\n  ordering=out;\n");
  add_node(&(Graph){.out = out, .name = name, .context = context}, e);
  text_put(out, "}\n");
}
