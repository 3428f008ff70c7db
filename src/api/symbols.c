// A function's symbols in the context's expressions, and the text that tells them all apart.
#include "api/function.h"

#include "expr/rewrite.h"
#include "expr/text/exact.h"
#include "expr/text/parse.h"

#include <ctype.h>

// The first loop of a name gets the iteration that formulas mean by that name.
static Expr new_iteration(scev_context *context, Str name) {
  Expr named = context_iteration(context, name);
  void **owner = map_slot(&context->arena, &context->owned_loops, named->leaf);
  if (*owner)
    return context_new_leaf(context, EXPR_ITERATION, name, 0);
  *owner = context;
  return named;
}

// The builder lets any number of values share a name, or have none.
static bool owns_its_name(scev_function *function, const Value *value) {
  if (function->subject->loader)
    return true;
  StrMap *first = &function->symbols.first_named;
  const ValueVec *values = &function->evolution.input.values;
  if (value->name.length && !first->count)
    for (uint32_t i = values->count; i--;)
      *strmap_slot(function->subject->arena, first, values->at[i]->name) = values->at[i];
  return value->name.length && strmap_get(first, value->name) == value;
}

static Expr new_symbol(scev_function *function, Expr leaf) {
  scev_context *context = function->context;
  const Value *value = analysis_value_of(function->evolution.analysis, leaf);
  Expr symbol = context_new_leaf(context, EXPR_SYMBOL,
                                 wording_name(&function->symbols.wording, leaf).name, leaf->width);
  if (value->width == 1 || value_display_name(function->subject, value).reading == READING_UNSIGNED)
    *map_slot(&context->arena, &context->unsigned_symbols, symbol->leaf) = context;
  if (!owns_its_name(function, value))
    *map_slot(&context->arena, &context->anonymous_symbols, symbol->leaf) = context;
  return symbol;
}

static Expr published_leaf(scev_function *function, Expr leaf) {
  Symbols *symbols = &function->symbols;
  Expr outer = map_get(&symbols->outward, leaf->leaf);
  if (outer)
    return outer;
  Arena *arena = function->subject->arena;
  if (leaf->kind == EXPR_ITERATION)
    outer = new_iteration(function->context,
                          analysis_loop_of(function->evolution.analysis, leaf)->header->name);
  else
    outer = new_symbol(function, leaf);
  vec_push(arena, &symbols->published, outer);
  *map_slot(arena, &symbols->inward, outer->leaf) = (void *)leaf;
  return *map_slot(arena, &symbols->outward, leaf->leaf) = (void *)outer;
}

static Expr leaf_outward(Rewriter *rewriter, Expr e) {
  return expr_is_leaf(e) ? published_leaf(rewriter->context, e) : NULL;
}

const scev_expr *function_publish(scev_function *function, Expr e) {
  Rewriter rewriter = {function->context->pool, leaf_outward, function, .copies = true};
  return e ? expr_to_public(rewrite(&rewriter, e)) : NULL;
}

static Expr leaf_inward(Rewriter *rewriter, Expr e) {
  scev_function *function = rewriter->context;
  Expr inner = expr_is_leaf(e) ? map_get(&function->symbols.inward, e->leaf) : NULL;
  if (expr_is_leaf(e) && !inner)
    context_refuse(function->context,
                   "this '%.*s' is no symbol of the function; scev_function_parse gives those",
                   STR_ARG(context_leaf_name(function->context, e)));
  return inner;
}

Expr function_import(scev_function *function, const scev_expr *expr) {
  ExprPool *pool = analysis_pool(function->evolution.analysis);
  return rewrite(&(Rewriter){pool, leaf_inward, function, .copies = true}, expr_from_public(expr));
}

Expr function_import_integer(scev_function *function, const scev_expr *expr) {
  if (expr_from_public(expr)->width)
    context_refuse(function->context, "an integer is needed here, and not a condition");
  return function_import(function, expr);
}

scev_value *scev_symbol_value(scev_function *function, const scev_expr *symbol) {
  if (!symbol || !scev_function_analyze(function))
    return NULL;
  FUNCTION_GUARD(function, NULL);
  const Value *value =
      value_lifted_by(&function->same->evolution, function_import(function->same, symbol));
  if (!value)
    context_refuse(function->context, "the expression is no symbol for a value");
  return value_handle(function->same, (Value *)value);
}

// ---- Text ----

// Whether the parser surely takes all of it as one name.
static bool is_plain_name(Str name) {
  size_t first = name.length && (*name.at == '%' || *name.at == '@');
  for (size_t i = first; i < name.length; i++) {
    unsigned char c = (unsigned char)name.at[i];
    if (!isalpha(c) && c != '_' && !(i && (isdigit(c) || (c && strchr(".#'", c)))))
      return false;
  }
  return name.length > first && !str_is(name, "true") && !str_is(name, "false") &&
         !str_is(name, "where");
}

static void spell(scev_function *function, Expr leaf) {
  Symbols *symbols = &function->symbols;
  StrMap *taken = &symbols->spelled[leaf->kind == EXPR_ITERATION];
  Text text = {.arena = function->subject->arena};
  Str name = context_leaf_name(function->context, leaf);
  text_add(&text, is_plain_name(name) ? name : STR("%"));
  while (!is_plain_name(text_str(&text)) || strmap_get(taken, text_str(&text)))
    text_format(&text, "#%u", leaf->leaf);
  *strmap_slot(text.arena, taken, text_str(&text)) = (void *)leaf;
  *map_slot(text.arena, &symbols->spellings, leaf->leaf) = text.at;
}

// The parameters and the loops can be named before any answer has had them.
static void spell_all(scev_function *function) {
  Symbols *symbols = &function->symbols;
  Analysis *analysis = function->evolution.analysis;
  vec_each (parameter, &function->subject->function->body->first->parameters)
    if ((*parameter)->width)
      published_leaf(function, analysis_symbol(analysis, *parameter));
  vec_each (loop, &function->subject->cfg->loops)
    published_leaf(function, analysis_iteration(analysis, *loop));
  while (symbols->spellings.count < symbols->published.count)
    spell(function, symbols->published.at[symbols->spellings.count]);
}

static LeafName spelling_of(void *context, Expr leaf) {
  const scev_function *function = context;
  Expr inner = map_get(&function->symbols.inward, leaf->leaf);
  const Value *value = analysis_value_of(function->evolution.analysis, inner);
  bool has_sign = value && value->width > 1 && value->type->kind != TYPE_POINTER;
  return (LeafName){str_from(map_get(&function->symbols.spellings, leaf->leaf)),
                    has_sign ? READING_SIGNED : READING_UNSIGNED};
}

static const char *text_of(scev_function *function, const scev_expr *expr) {
  Arena *arena = function->subject->arena;
  Expr e = expr_from_public(expr);
  const char *known = map_get(&function->symbols.texts, e->id);
  if (known)
    return known;
  function_import(function, expr);
  spell_all(function);
  Text text = {.arena = arena};
  expr_print_exact(&text, function->context->pool, e,
                   &(PrintStyle){spelling_of, function, NOTATION_RECURRENCES});
  return *map_slot(arena, &function->symbols.texts, e->id) = (void *)text_str(&text).at;
}

const char *scev_function_text(scev_function *function, const scev_expr *expr) {
  if (!expr || !scev_function_analyze(function))
    return NULL;
  FUNCTION_GUARD(function, NULL);
  return text_of(function->same, expr);
}

static Expr spelled_symbol(void *context, Str name, size_t position, Reading *reading) {
  const scev_function *function = context;
  (void)position;
  Expr symbol = strmap_get(&function->symbols.spelled[0], name);
  *reading = symbol ? spelling_of(context, symbol).reading : READING_UNKNOWN;
  return symbol;
}

static Expr spelled_loop(void *context, Str name, size_t position) {
  const scev_function *function = context;
  (void)position;
  return strmap_get(&function->symbols.spelled[1], name);
}

const scev_expr *scev_function_parse(scev_function *function, const char *text) {
  if (!text || !scev_function_analyze(function))
    return NULL;
  scev_context *context = function->context;
  FUNCTION_GUARD(function, NULL);
  spell_all(function->same);
  context->source = (Source){STR("<expression>"), .text = str_from(text)};
  ParseScope scope = {function->same, spelled_symbol, .loop = spelled_loop};
  Expr e = expr_parse(context->pool, str_from(text), &scope);
  return expr_to_public(e->kind == EXPR_SYMBOL ? expr_lift(context->pool, e, UNSIGNED) : e);
}
