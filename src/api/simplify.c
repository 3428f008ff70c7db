// Substitution, simplification and the calculator.
//
// A simplification makes many nodes that its result does not use. So it works in a pool of its own,
// in the context's scratch memory, and only the result is kept.
#include "affine/simplify.h"

#include "affine/syntax.h"
#include "affine/transform.h"
#include "api/context.h"
#include "expr/rewrite.h"
#include "expr/text/parse.h"
#include "sums/sum.h"

// Leaves are matched by name, whatever their kind and width.
typedef struct {
  scev_context *context;
  ExprPool *pool; // of the values, and of what is made with them
  StrMap values;
} Substitution;

static Expr substitute_leaf(Rewriter *rewriter, Expr e) {
  Substitution *substitution = rewriter->context;
  if (!expr_is_leaf(e) || e->leaf >= FIRST_BOUND_LEAF)
    return NULL;
  Expr value = strmap_get(&substitution->values, context_leaf_name(substitution->context, e));
  return value && e->width && !value->width ? expr_trunc(rewriter->pool, value, e->width) : value;
}

static void substitution_add(Substitution *substitution, Str name, Expr value) {
  *strmap_slot(&substitution->context->scratch, &substitution->values, name) = (void *)value;
}

// `e` may be of any pool.
static Expr substituted(Substitution *substitution, Expr e) {
  return rewrite(&(Rewriter){substitution->pool, substitute_leaf, substitution, .copies = true}, e);
}

static Expr copied(scev_context *context, ExprPool *pool, Expr e) {
  return substituted(&(Substitution){context, .pool = pool}, e);
}

const scev_expr *scev_expr_substitute(scev_context *context, const scev_expr *expr,
                                      const char *name, const scev_expr *value) {
  if (!context || !expr || !name || !value)
    return NULL;
  API_GUARD(context, NULL);
  Expr e = expr_from_public(expr), replacement = expr_from_public(value);
  if (replacement->width)
    context_refuse(context, "the value of '%s' must be an integer, not a condition", name);
  const void **answer =
      context_answer(context, (Question){ASK_SUBSTITUTE, {e, replacement}, str_from(name)});
  if (*answer)
    return *answer;
  Substitution substitution = {context, .pool = context->pool};
  substitution_add(&substitution, str_from(name), replacement);
  Expr result = substituted(&substitution, e);
  if (result != e || context_check_name(context, str_from(name)))
    *answer = result;
  return *answer;
}

static void add_constants(Substitution *substitution) {
  scev_context *context = substitution->context;
  vec_each (binding, &context->given.bindings)
    substitution_add(substitution, binding->name, expr_const(substitution->pool, binding->value));
  vec_each (defined, &context->abbreviations)
    if (expr_is_const(defined->value))
      substitution_add(substitution, defined->name,
                       expr_const(substitution->pool, defined->value->value));
}

// All at once, so that n may stand for n + 1, and two names for each other.
static void add_settings(Substitution *substitution) {
  scev_context *context = substitution->context;
  add_constants(substitution);
  ExprVec values = {0};
  vec_each (defined, &context->abbreviations)
    vec_push(&context->scratch, &values, substituted(substitution, defined->value));
  for (uint32_t i = 0; i < values.count; i++)
    substitution_add(substitution, context->abbreviations.at[i].name, values.at[i]);
}

// The context's assumptions, after a substitution, and `more`.
static Facts *assumed(Substitution *substitution, ExprVec more) {
  scev_context *context = substitution->context;
  Facts *facts = facts_new(substitution->pool, (LeafOracle){0});
  vec_each (assumption, &context->given.assumptions)
    facts_assume(facts, substituted(substitution, *assumption));
  vec_each (assumption, &more)
    facts_assume(facts, *assumption);
  if (facts_are_contradictory(facts))
    context_refuse(context, "the assumptions and the values that are set contradict each other");
  return facts;
}

// Other definitions are put into the result, which must not have had them already.
Expr context_sum(scev_context *context, ExprPool *pool, Expr f, Expr iteration, Expr count) {
  Substitution constants = {context, .pool = pool};
  add_constants(&constants);
  vec_each (defined, &context->abbreviations)
    if (!expr_is_const(defined->value))
      substitution_add(&constants, defined->name, NULL);
  return sum_anyhow(assumed(&constants, (ExprVec){0}), substituted(&constants, f), iteration,
                    substituted(&constants, count));
}

// A count has machine symbols. An assumption reads the name of one as the analysis does, whichever
// way the count reads its bits.
static bool name_machine_symbol(void *user, Expr e) {
  Substitution *names = user;
  scev_context *context = names->context;
  if (e->kind != EXPR_SYMBOL || !e->width || context_is_anonymous(context, e))
    return false;
  Str name = context_leaf_name(context, e);
  Signedness signedness = map_get(&context->unsigned_symbols, e->leaf) ? UNSIGNED : SIGNED;
  if (!strmap_get(&names->values, name))
    substitution_add(names, name, expr_lift(names->pool, e, signedness));
  return false;
}

static Expr simplified(scev_context *context, ExprPool *pool, Expr e) {
  Substitution bindings = {context, .pool = pool};
  add_settings(&bindings);
  e = substituted(&bindings, e);
  ExprVec anonymous = {0};
  vec_each (assumption, &context->anonymous_assumptions)
    vec_push(pool->arena, &anonymous, substituted(&bindings, *assumption));
  expr_find(pool, e, 0, name_machine_symbol, &bindings);
  Facts *facts = assumed(&bindings, anonymous);
  e = affine_simplify(facts, e);
  Expr simpler = facts_simplify_thoroughly(facts, e);
  return simpler == e ? e : affine_simplify(facts, simpler);
}

const scev_expr *scev_expr_simplify(scev_context *context, const scev_expr *expr) {
  if (!context || !expr)
    return NULL;
  API_GUARD(context, NULL);
  Expr e = expr_from_public(expr);
  const void **answer = context_answer(context, (Question){ASK_SIMPLIFY, .operands = {e}});
  if (!*answer)
    *answer = copied(context, context->pool, simplified(context, context_scratch_pool(context), e));
  return *answer;
}

// ---- The calculator ----

// Renumbers the context's names so that those of the map are its inputs, and sets those that are
// bound. Returns what is assumed of them.
static Facts *bind_inputs(scev_context *context, ExprPool *pool, AffineMap *map,
                          const InputNames *names) {
  Substitution values = {context, .pool = pool};
  for (uint32_t i = 0; i < context->given.leaf_names.count; i++)
    substitution_add(&values, context->given.leaf_names.at[i],
                     affine_input(pool, names->count + i));
  Form *inputs = arena_array(pool->arena, Form, names->count);
  for (uint32_t i = 0; i < names->count; i++) {
    inputs[i] = form_input(pool, i);
    context_symbol(context, names->at[i], 0); // a binding may name it
    substitution_add(&values, names->at[i], inputs[i]->meaning);
  }
  add_settings(&values);
  for (uint32_t i = 0; i < names->count; i++) {
    Expr value = strmap_get(&values.values, names->at[i]);
    if (value->leaf > names->count || !(inputs[i] = form_of(pool, value, map->dimensions)))
      context_refuse(context, "the value of '%.*s' does not fit in an affine map",
                     STR_ARG(names->at[i]));
  }
  if (!affine_map_compose(pool, map, inputs, map->dimensions, map->symbols, map))
    context_refuse(context, "with the values that are set, the map is too large or not affine");
  return assumed(&values, (ExprVec){0});
}

static Str calculate_map(scev_context *context, ExprPool *pool, Str text, size_t position,
                         bool is_set) {
  context->source = (Source){STR("<expression>"), .text = text};
  expr_pool_allow_input(pool, text.length);
  InputNames names = {0};
  AffineMap map = affine_read_named(pool, text, &position, is_set, &names);
  position += strspn(text.at + position, " \t\r\n");
  if (position < text.length)
    fail(&context->failure, FAILURE_INPUT, position, "expected nothing after the closing '>'");
  Facts *facts = bind_inputs(context, pool, &map, &names);
  affine_map_assume_defined(facts, &map);
  Text out = {.arena = pool->arena};
  if (is_set) {
    affine_set_simplify(facts, &map);
    affine_write_set(&out, pool, &map);
  } else {
    affine_map_simplify(pool, facts, &map);
    affine_write_map(&out, pool, &map);
  }
  return text_str(&out);
}

static Str calculate(scev_context *context, Str text) {
  ExprPool *pool = context_scratch_pool(context);
  Str start = str_without_byte_order_mark(text);
  start = str_from(start.at + strspn(start.at, " \t\r\n"));
  bool is_set = str_starts_with(start, "affine_set<");
  if (is_set || str_starts_with(start, "affine_map<"))
    return calculate_map(context, pool, text, (size_t)(start.at - text.at), is_set);
  return context_print(context, pool,
                       simplified(context, pool, context_parse(context, pool, text, true)));
}

const char *scev_calculate(scev_context *context, const char *text) {
  if (!context || !text)
    return NULL;
  API_GUARD(context, NULL);
  const void **answer = context_answer(context, (Question){ASK_CALCULATE, .text = str_from(text)});
  if (!*answer)
    *answer = str_copy(&context->arena, calculate(context, str_from(text))).at;
  return *answer;
}
