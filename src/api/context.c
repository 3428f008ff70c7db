// Contexts: their errors, their named leaves, and what they are told to assume.
#include "api/context.h"

#include "expr/rewrite.h"
#include "report/selection.h"

#include <stdlib.h>

const char *scev_version(void) {
  return "0.2.0";
}

static bool make_pool(scev_context *context) {
  API_GUARD(context, false);
  context->pool = expr_pool_new(&context->arena);
  return true;
}

scev_context *scev_context_new(void) {
  scev_context *context = calloc(1, sizeof *context);
  if (!context)
    return NULL;
  context->arena.failure = context->scratch.failure = &context->failure;
  if (make_pool(context))
    return context;
  scev_context_free(context);
  return NULL;
}

void scev_context_free(scev_context *context) {
  if (!context)
    return;
  while (context->modules)
    scev_module_free(context->modules);
  arena_free(&context->arena);
  arena_free(&context->scratch);
  free(context->error_text);
  free(context);
}

const scev_error *scev_context_error(const scev_context *context) {
  return context && context->error.kind ? &context->error : NULL;
}

Failure *context_enter(scev_context *context) {
  context->source = (Source){0};
  arena_reset(&context->scratch);
  if (context->pool)
    expr_pool_limit(context->pool, context->pool->count);
  return &context->failure;
}

ExprPool *context_scratch_pool(scev_context *context) {
  ExprPool *pool = expr_pool_new(&context->scratch);
  expr_pool_limit(pool, context->pool->count);
  return pool;
}

// The key is in scratch memory, and is copied only if it is new.
static void **lasting_slot(scev_context *context, StrMap *map, Str key) {
  return strmap_slot(&context->arena, map,
                     strmap_get(map, key) ? key : str_copy(&context->arena, key));
}

const void **context_answer(scev_context *context, Question question) {
  uintptr_t words[] = {question.kind, question.kind >= ASK_SIMPLIFY ? context->given_version : 0,
                       (uintptr_t)question.operands[0], (uintptr_t)question.operands[1]};
  Text key = {.arena = &context->scratch};
  text_add(&key, (Str){(const char *)words, sizeof words});
  text_add(&key, question.text);
  return (const void **)lasting_slot(context, &context->answers, text_str(&key));
}

// The error keeps its own copy of its texts, since it may outlive the module that it is about.
static void keep_error(scev_context *context, scev_error_kind kind, Str file, Str message) {
  free(context->error_text);
  char *text = context->error_text = calloc(1, message.length + file.length + 2);
  if (!text) {
    context->error = (scev_error){.kind = SCEV_ERROR_MEMORY, .message = "out of memory"};
    return;
  }
  context->error = (scev_error){.kind = kind, .message = memcpy(text, message.at, message.length)};
  if (file.at)
    context->error.file = memcpy(text + message.length + 1, file.at, file.length);
}

void context_catch(scev_context *context) {
  static const scev_error_kind kinds[] = {[FAILURE_INPUT] = SCEV_ERROR_INPUT,
                                          [FAILURE_LIMIT] = SCEV_ERROR_LIMIT,
                                          [FAILURE_MEMORY] = SCEV_ERROR_MEMORY};
  const Failure *failure = &context->failure;
  bool has_position = failure->position != NO_POSITION && context->source.text.at;
  Str file = has_position ? source_position_name(&context->source) : context->source.name;
  keep_error(context, kinds[failure->kind], file, str_from(failure->message));
  if (has_position) {
    LineColumn place = str_locate(context->source.text, failure->position);
    context->error.line = place.line;
    context->error.column = place.column;
  }
}

bool context_set_error(scev_context *context, Str message) {
  keep_error(context, SCEV_ERROR_INPUT, (Str){0}, message);
  return false;
}

Expr context_new_leaf(scev_context *context, ExprKind kind, Str name, uint32_t width) {
  vec_push(&context->arena, &context->given.leaf_names, str_copy(&context->arena, name));
  uint32_t number = context->given.leaf_names.count;
  return kind == EXPR_SYMBOL ? expr_symbol(context->pool, number, width)
                             : expr_iteration(context->pool, number);
}

static Expr named_leaf(scev_context *context, ExprKind kind, Str name, uint32_t width) {
  Text key = {.arena = &context->scratch};
  text_add(&key, name);
  text_format(&key, "%c%d %u", '\0', (int)kind, width);
  void **slot = lasting_slot(context, &context->leaves, text_str(&key));
  if (!*slot)
    *slot = (void *)context_new_leaf(context, kind, name, width);
  return *slot;
}

Expr context_symbol(scev_context *context, Str name, uint32_t width) {
  return named_leaf(context, EXPR_SYMBOL, name, width);
}

Expr context_iteration(scev_context *context, Str name) {
  return named_leaf(context, EXPR_ITERATION, name, 0);
}

bool context_is_anonymous(void *context, Expr e) {
  return expr_is_leaf(e) && map_get(&((scev_context *)context)->anonymous_symbols, e->leaf);
}

bool scev_assume(scev_context *context, const scev_expr *condition) {
  if (!context || !condition)
    return false;
  API_GUARD(context, false);
  Expr assumed = expr_from_public(condition);
  if (assumed->width != 1)
    context_refuse(context, "an assumption must be a condition, such as 'n > 0'");
  if (assumed == context->pool->never)
    context_refuse(context, "the assumption can never hold");
  ExprVec *assumptions = expr_find(context->pool, assumed, 1, context_is_anonymous, context)
                             ? &context->anonymous_assumptions
                             : &context->given.assumptions;
  vec_each (earlier, assumptions)
    if (*earlier == assumed)
      return true;
  vec_push(&context->arena, assumptions, assumed);
  context->given_version++;
  return true;
}

static void add_binding(scev_context *context, Str name, Int value) {
  vec_each (binding, &context->given.bindings) {
    if (str_equal(binding->name, name)) {
      context->given_version += !int_equal(binding->value, value);
      binding->value = value;
      return;
    }
  }
  vec_push(&context->arena, &context->given.bindings,
           (Binding){str_copy(&context->arena, name), value});
  context->given_version++;
}

bool scev_bind(scev_context *context, const char *name, const scev_expr *constant) {
  if (!context || !name || !constant)
    return false;
  API_GUARD(context, false);
  if (!expr_is_const(expr_from_public(constant)))
    context_refuse(context, "the value of '%s' must be a constant", name);
  add_binding(context, str_from(name), expr_from_public(constant)->value);
  return true;
}

bool scev_define(scev_context *context, const char *name, const scev_expr *value) {
  if (!context || !name || !value)
    return false;
  API_GUARD(context, false);
  Expr e = expr_from_public(value);
  e = e->width ? expr_lift(context->pool, e, UNSIGNED) : e;
  uint32_t i = 0;
  while (i < context->abbreviations.count && !str_is(context->abbreviations.at[i].name, name))
    i++;
  if (i == context->abbreviations.count)
    vec_push(&context->arena, &context->abbreviations,
             (Abbreviation){str_copy(&context->arena, str_from(name)), NULL});
  context->given_version += context->abbreviations.at[i].value != e;
  context->abbreviations.at[i].value = e;
  return true;
}

bool context_check_name(scev_context *context, Str wanted) {
  StrVec offered = {0};
  StrMap listed = {0};
  vec_each (name, &context->given.leaf_names) {
    if (str_equal(*name, wanted))
      return true;
    void **slot = strmap_slot(&context->scratch, &listed, *name);
    if (!*slot)
      vec_push(&context->scratch, &offered, *name);
    *slot = name;
  }
  return context_set_error(
      context, missing_name_message(&context->scratch, "no symbol is called", wanted, &offered));
}

bool scev_check_bindings(scev_context *context) {
  if (!context)
    return false;
  API_GUARD(context, false);
  vec_each (binding, &context->given.bindings)
    if (!context_check_name(context, binding->name))
      return false;
  vec_each (abbreviation, &context->abbreviations)
    if (!context_check_name(context, abbreviation->name))
      return false;
  return true;
}
