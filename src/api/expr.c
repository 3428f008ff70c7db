// The public interface to expressions, and the calculator.
#include "affine/simplify.h"
#include "affine/syntax.h"
#include "affine/transform.h"
#include "api/context.h"
#include "expr/rewrite.h"
#include "expr/text/parse.h"

const scev_expr *scev_expr_int(scev_context *context, int64_t value) {
  if (!context)
    return NULL;
  API_GUARD(context, NULL);
  return expr_to_public(expr_int(context->pool, value));
}

const scev_expr *scev_expr_symbol(scev_context *context, const char *name) {
  if (!context || !name)
    return NULL;
  API_GUARD(context, NULL);
  if (!*name)
    context_refuse(context, "a symbol needs a name");
  return expr_to_public(context_symbol(context, str_from(name), 0));
}

const scev_expr *scev_expr_binary(scev_context *context, scev_operator op, const scev_expr *left,
                                  const scev_expr *right) {
  static Expr (*const operations[])(ExprPool *, Expr, Expr) = {
      [SCEV_ADD] = expr_add,         [SCEV_SUB] = expr_sub,
      [SCEV_MUL] = expr_mul,         [SCEV_FLOORDIV] = expr_floordiv,
      [SCEV_CEILDIV] = expr_ceildiv, [SCEV_MOD] = expr_mod,
      [SCEV_MIN] = expr_min,         [SCEV_MAX] = expr_max,
      [SCEV_EQ] = expr_eq,           [SCEV_NE] = expr_ne,
      [SCEV_LT] = expr_lt,           [SCEV_LE] = expr_le,
      [SCEV_AND] = expr_and,         [SCEV_OR] = expr_or,
  };
  if (!context || !left || !right)
    return NULL;
  API_GUARD(context, NULL);
  if ((size_t)op >= countof(operations) || !operations[op])
    context_refuse(context, "there is no operator %d", (int)op);
  Expr x = expr_from_public(left), y = expr_from_public(right);
  uint32_t width = op == SCEV_AND || op == SCEV_OR;
  if (x->width != width || y->width != width)
    context_refuse(context, "this operator takes two %s", width ? "conditions" : "integers");
  return expr_to_public(operations[op](context->pool, x, y));
}

// ---- Reading and writing ----

static Expr named_symbol(void *context, Str name, size_t position, Reading *reading) {
  (void)position;
  *reading = READING_UNKNOWN;
  return context_symbol(context, name, 0);
}

static Expr named_loop(void *context, Str name, size_t position) {
  (void)position;
  return context_iteration(context, name.length ? name : STR("loop"));
}

static Expr parse(scev_context *context, const char *text) {
  context->source = (Source){STR("<expression>"), str_from(text)};
  const ParseScope scope = {context, named_symbol, named_loop};
  return expr_parse(context->pool, context->source.text, &scope);
}

const scev_expr *scev_expr_parse(scev_context *context, const char *text) {
  if (!context || !text)
    return NULL;
  API_GUARD(context, NULL);
  return expr_to_public(parse(context, text));
}

static LeafName leaf_name(void *context, Expr leaf) {
  return (LeafName){context_leaf_name(context, leaf), READING_UNKNOWN};
}

static const char *formula(scev_context *context, Expr e) {
  Text text = {.arena = &context->arena};
  expr_print(&text, context->pool, e, &(PrintStyle){leaf_name, context, NOTATION_RECURRENCES});
  return text_str(&text).at;
}

const char *scev_expr_text(scev_context *context, const scev_expr *expr) {
  if (!context || !expr)
    return NULL;
  API_GUARD(context, NULL);
  return formula(context, expr_from_public(expr));
}

bool scev_expr_to_int64(const scev_expr *expr, int64_t *value) {
  Expr e = expr_from_public(expr);
  if (!e || !value || !expr_is_const(e) || !int_fits_int64(e->value))
    return false;
  *value = int_to_int64(e->value);
  return true;
}

// ---- Substituting and simplifying ----

// Leaves are matched by name, whatever their kind and width.
typedef struct {
  scev_context *context;
  StrMap values;
} Substitution;

static Expr substitute_leaf(Rewriter *rewriter, Expr e) {
  Substitution *substitution = rewriter->context;
  if (!expr_is_leaf(e))
    return NULL;
  Expr value = strmap_get(&substitution->values, context_leaf_name(substitution->context, e));
  if (!value)
    return e;
  return e->width && !value->width ? expr_trunc(rewriter->pool, value, e->width) : value;
}

static void substitution_add(Substitution *substitution, Str name, Expr value) {
  *strmap_slot(&substitution->context->arena, &substitution->values, name) = (void *)value;
}

static Expr substituted(Substitution *substitution, Expr e) {
  Rewriter rewriter = {
      .pool = substitution->context->pool, .rule = substitute_leaf, .context = substitution};
  return rewrite(&rewriter, e);
}

const scev_expr *scev_expr_substitute(scev_context *context, const scev_expr *expr,
                                      const char *name, const scev_expr *value) {
  if (!context || !expr || !name || !value)
    return NULL;
  API_GUARD(context, NULL);
  if (expr_from_public(value)->width)
    context_refuse(context, "the value of '%s' must be an integer, not a condition", name);
  Substitution substitution = {.context = context};
  substitution_add(&substitution, str_from(name), expr_from_public(value));
  return expr_to_public(substituted(&substitution, expr_from_public(expr)));
}

static Substitution bindings_of(scev_context *context) {
  Substitution bindings = {.context = context};
  vec_each (binding, &context->given.bindings)
    substitution_add(&bindings, binding->name, expr_const(context->pool, binding->value));
  return bindings;
}

static Interval leaf_range(void *context, Expr atom) {
  (void)context;
  return atom->kind == EXPR_ITERATION ? (Interval){INT_ZERO, INT_INFINITY} : INTERVAL_ALL;
}

// The context's assumptions, after a substitution.
static Facts *assumed(Substitution *substitution) {
  scev_context *context = substitution->context;
  Facts *facts = context->facts;
  if (!facts)
    facts = facts_new(context->pool, (LeafOracle){.range = leaf_range});
  context->facts = NULL; // a failure would leave them in no state to be used again
  vec_each (assumption, &context->given.assumptions)
    facts_assume(facts, substituted(substitution, *assumption));
  if (facts_are_contradictory(facts))
    context_refuse(context, "the assumptions and the values that are set contradict each other");
  return facts;
}

// A count has machine symbols, whose lifts are what the assumptions mean by their names.
static bool name_lifted_symbol(void *context, Expr e) {
  Substitution *names = context;
  if (expr_is_lifted_symbol(e) && !strmap_get(&names->values, context_leaf_name(names->context, e)))
    substitution_add(names, context_leaf_name(names->context, e), e);
  return false;
}

static Expr simplified(scev_context *context, Expr e) {
  Substitution bindings = bindings_of(context);
  e = substituted(&bindings, e);
  expr_find(context->pool, e, 0, name_lifted_symbol, &bindings);
  Facts *facts = assumed(&bindings);
  e = affine_simplify(facts, e);
  facts_release(facts, 0);
  context->facts = facts;
  return e;
}

const scev_expr *scev_expr_simplify(scev_context *context, const scev_expr *expr) {
  if (!context || !expr)
    return NULL;
  API_GUARD(context, NULL);
  return expr_to_public(simplified(context, expr_from_public(expr)));
}

// ---- The calculator ----

// Renumbers the context's names so that those of the map are its inputs, and sets those that are
// bound. Returns what is assumed of them.
static Facts *bind_inputs(scev_context *context, AffineMap *map, const InputNames *names) {
  ExprPool *pool = context->pool;
  Substitution values = {.context = context};
  for (uint32_t i = 0; i < context->given.leaf_names.count; i++)
    substitution_add(&values, context->given.leaf_names.at[i],
                     affine_input(pool, names->count + i));
  Form *inputs = arena_array(pool->arena, Form, names->count);
  for (uint32_t i = 0; i < names->count; i++) {
    inputs[i] = form_input(pool, i);
    context_symbol(context, names->at[i], 0); // a binding may name it
    substitution_add(&values, names->at[i], inputs[i]->meaning);
  }
  vec_each (binding, &context->given.bindings) {
    Expr value = expr_const(pool, binding->value),
         input = strmap_get(&values.values, binding->name);
    if (input && input->leaf <= names->count &&
        !(inputs[input->leaf - 1] = form_of(pool, value, 0)))
      context_refuse(context, "the value of '%.*s' does not fit in an affine map",
                     STR_ARG(binding->name));
    substitution_add(&values, binding->name, value);
  }
  affine_map_compose(pool, map, inputs, map->dimensions, map->symbols, map);
  return assumed(&values);
}

static const char *calculate_map(scev_context *context, Str text, size_t position, bool is_set) {
  ExprPool *pool = context->pool;
  context->source = (Source){STR("<expression>"), text};
  InputNames names = {0};
  AffineMap map = affine_read_named(pool, text, &position, is_set, &names);
  position += strspn(text.at + position, " \t\r\n");
  if (position < text.length)
    fail(&context->failure, FAILURE_INPUT, position, "expected nothing after the closing '>'");
  Facts *facts = bind_inputs(context, &map, &names);
  affine_map_assume_defined(facts, &map);
  Text out = {.arena = &context->arena};
  if (is_set) {
    affine_set_simplify(facts, &map);
    affine_write_set(&out, pool, &map);
  } else {
    affine_map_simplify(pool, facts, &map);
    affine_write_map(&out, pool, &map);
  }
  return text_str(&out).at;
}

const char *scev_calculate(scev_context *context, const char *text) {
  if (!context || !text)
    return NULL;
  API_GUARD(context, NULL);
  Str start = str_without_byte_order_mark(str_from(text));
  start = str_from(start.at + strspn(start.at, " \t\r\n"));
  bool is_set = str_starts_with(start, "affine_set<");
  if (is_set || str_starts_with(start, "affine_map<"))
    return calculate_map(context, str_from(text), (size_t)(start.at - text), is_set);
  return formula(context, simplified(context, parse(context, text)));
}
