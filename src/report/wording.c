#include "report/wording.h"

#include "base/escape.h"
#include "expr/rewrite.h"
#include "report/place.h"
#include "sums/growth.h"

// Primes tell apart the values that one variable holds in turn.
static Str claim_name(Wording *wording, Str wanted) {
  Text name = {.arena = wording->subject->arena};
  text_visible(&name, wanted);
  while (strmap_get(&wording->taken, text_str(&name)))
    text_char(&name, '\'');
  *strmap_slot(name.arena, &wording->taken, text_str(&name)) = wording;
  return text_str(&name);
}

static LeafName name_of_datum(Wording *wording, const Datum *datum) {
  LeafName name = value_display_name(wording->subject, datum->value);
  if (datum->kind == DATUM_READ)
    return (LeafName){claim_name(wording, name.name), name.reading};
  Text text = {.arena = wording->subject->arena};
  text_format(&text, "%s(%.*s)", datum->kind == DATUM_STRLEN ? "strlen" : "length",
              STR_ARG(name.name));
  return (LeafName){claim_name(wording, text_str(&text)), READING_UNSIGNED};
}

static LeafName new_name(Wording *wording, Expr leaf) {
  Subject *subject = wording->subject;
  if (wording->basis && basis_datum(wording->basis, leaf))
    return name_of_datum(wording, basis_datum(wording->basis, leaf));
  if (leaf->kind == EXPR_ITERATION) {
    Text name = {.arena = subject->arena};
    text_format(&name, "k%u", analysis_loop_of(wording->analysis, leaf)->depth);
    vec_push(subject->arena, &wording->iterations, leaf);
    return (LeafName){claim_name(wording, text_str(&name)), READING_UNKNOWN};
  }
  const Value *value = analysis_value_of(wording->analysis, leaf);
  LeafName name = value ? value_display_name(subject, value) : (LeafName){.name = STR("unknown")};
  return (LeafName){claim_name(wording, name.name), name.reading};
}

LeafName wording_name(void *context, Expr leaf) {
  Wording *wording = context;
  Arena *arena = wording->subject->arena;
  LeafName *name = map_get(&wording->names, leaf->leaf);
  if (!name) {
    name = arena_new(arena, LeafName);
    *name = new_name(wording, leaf);
    *map_slot(arena, &wording->names, leaf->leaf) = name;
  }
  return *name;
}

// A counter is start + step * atom, where the atom is an iteration k, or a function of it such as
// 2^k. So step * atom is `advance`: the counter less its start.
typedef struct {
  Term term;
  Expr advance;
} Counter;

static Expr replace_multiple_of_step(Rewriter *rewriter, Expr e) {
  const Counter *counter = rewriter->context;
  ExprPool *pool = rewriter->pool;
  Int step = counter->term.coefficient;
  Int times = e->width ? INT_ZERO : expr_coefficient(e, counter->term.atom);
  if (!int_sign(times) || !int_divides(pool->arena, step, times))
    return NULL;
  Expr rest = rewrite(rewriter, expr_without(pool, e, (Term){times, counter->term.atom}));
  return expr_add_scaled(pool, rest, int_floordiv(pool->arena, times, step), counter->advance);
}

static Expr read_naturally(Rewriter *rewriter, Expr e) {
  Wording *wording = rewriter->context;
  const Value *value =
      expr_is_lifted_symbol(e) ? analysis_value_of(wording->analysis, e->args[0]) : NULL;
  Reading reading = value ? value_display_name(wording->subject, value).reading : READING_UNKNOWN;
  if (reading != (e->kind == EXPR_ZEXT ? READING_SIGNED : READING_UNSIGNED))
    return NULL;
  ExprPool *pool = rewriter->pool;
  Expr natural = expr_lift(pool, e->args[0], reading == READING_SIGNED ? SIGNED : UNSIGNED);
  Facts *facts = analysis_entry_facts(wording->analysis, wording->scope);
  return facts_prove(facts, expr_le(pool, pool->zero, expr_lift(pool, e->args[0], SIGNED)))
             ? natural
             : e;
}

// A value that is known not to be negative is read as its type says, which needs no cast.
static Expr without_casts(Wording *wording, Expr e) {
  Rewriter rewriter = {
      .pool = analysis_pool(wording->analysis), .rule = read_naturally, .context = wording};
  return wording->scope ? rewrite(&rewriter, e) : e;
}

// `e` in terms of `variable` in place of the iteration of its loop; or NULL.
static Expr by_counter(Wording *wording, Expr e, Expr iteration, const Value *variable,
                       Signedness signedness) {
  Analysis *analysis = wording->analysis;
  ExprPool *pool = analysis_pool(analysis);
  Expr value = analysis_counter(analysis, variable, signedness);
  if (!value)
    return NULL;
  value = without_casts(wording, value);
  Counter counter = {0};
  for (uint32_t i = 0; i < expr_term_count(value); i++)
    if (expr_mentions(pool, expr_term(value, i).atom, iteration))
      counter.term = expr_term(value, i);
  if (!counter.term.atom)
    return NULL;
  counter.advance = expr_sub(pool, expr_lift(pool, analysis_symbol(analysis, variable), signedness),
                             expr_without(pool, value, counter.term));
  Rewriter rewriter = {.pool = pool, .rule = replace_multiple_of_step, .context = &counter};
  Expr result = rewrite(&rewriter, e);
  return expr_mentions(pool, result, iteration) ? NULL : result;
}

// The shortest formula that some variable of the loop gives; `e` if none does.
static Expr without_iteration(Wording *wording, Expr e, const Loop *loop) {
  enum { MOST_VARIABLES_TRIED = 32 };
  Expr iteration = analysis_iteration(wording->analysis, loop), best = NULL;
  if (!expr_mentions(analysis_pool(wording->analysis), e, iteration))
    return e;
  const ValueVec *variables = &loop->header->parameters;
  for (uint32_t i = 0; i < variables->count && i < MOST_VARIABLES_TRIED; i++) {
    const Value *variable = variables->at[i];
    if (variable->width < 2 || !variable->name.length)
      continue;
    Reading reading = value_display_name(wording->subject, variable).reading;
    Expr found =
        reading == READING_UNSIGNED ? NULL : by_counter(wording, e, iteration, variable, SIGNED);
    if (!found && reading != READING_SIGNED)
      found = by_counter(wording, e, iteration, variable, UNSIGNED);
    if (found && (!best || found->size < best->size))
      best = found;
  }
  return best ? best : e;
}

static const Loop *innermost_loop_in(Analysis *analysis, Expr e) {
  ExprVec leaves = {0};
  const Loop *innermost = NULL;
  if (expr_has_kind(e, EXPR_ITERATION))
    expr_collect_leaves(analysis_pool(analysis), e, &leaves);
  vec_each (leaf, &leaves) {
    const Loop *loop = (*leaf)->kind == EXPR_ITERATION ? analysis_loop_of(analysis, *leaf) : NULL;
    if (loop && (!innermost || loop->depth > innermost->depth))
      innermost = loop;
  }
  return innermost;
}

void wording_growth(Wording *wording, Text *out, Expr e) {
  growth_print(out, analysis_pool(wording->analysis), without_casts(wording, e),
               &(PrintStyle){wording_name, wording, NOTATION_PLAIN});
}

void wording_formula(Wording *wording, Text *out, Expr e) {
  e = without_casts(wording, e);
  // From the inside out, since a counter may start at an iteration of a loop around its own.
  for (const Loop *loop = innermost_loop_in(wording->analysis, e);
       loop && expr_has_kind(e, EXPR_ITERATION); loop = loop->parent)
    e = without_iteration(wording, e, loop);
  expr_print(out, analysis_pool(wording->analysis), e,
             &(PrintStyle){wording_name, wording, NOTATION_PLAIN});
}

// A choice is put in brackets, so that the words after it belong to all of it.
void wording_operand(Wording *wording, Text *out, Expr e) {
  text_put(out, e->kind == EXPR_SELECT ? "(" : "");
  wording_formula(wording, out, e);
  text_put(out, e->kind == EXPR_SELECT ? ")" : "");
}

// A choice of a formula or a constant reads best with the constant as the exception.
void wording_amount(Wording *wording, Text *out, Expr count, const char *unit) {
  ExprPool *pool = analysis_pool(wording->analysis);
  if (count->kind != EXPR_SELECT ||
      expr_is_const(count->args[1]) == expr_is_const(count->args[2])) {
    wording_operand(wording, out, count);
    text_put(out, unit);
    return;
  }
  bool is_first = expr_is_const(count->args[1]);
  wording_operand(wording, out, count->args[is_first ? 2 : 1]);
  text_format(out, "%s (", unit);
  int_print(out, count->args[is_first ? 1 : 2]->value);
  text_put(out, " if ");
  wording_formula(wording, out, is_first ? count->args[0] : expr_not(pool, count->args[0]));
  text_char(out, ')');
}

void wording_assumptions(Wording *wording, Text *out) {
  const Basis *basis = wording->basis;
  bool has_condition = !expr_is_const(basis->condition);
  if (has_condition) {
    text_put(out, " if ");
    wording_formula(wording, out, basis->condition);
  }
  for (uint32_t i = 0; i < basis->stable.count; i++) {
    text_put(out, !i && !has_condition                 ? " if "
                  : !i || i + 1 == basis->stable.count ? " and "
                                                       : ", ");
    text_add(out, wording_name(wording, basis->stable.at[i]).name);
  }
  if (basis->stable.count)
    text_put(out, basis->stable.count > 1 ? " do not change" : " does not change");
}

// `line 12`, or `%header` where there are no lines.
static void wording_loop(Wording *wording, Text *out, const Loop *loop) {
  Place place = place_of_loop(wording->subject, loop);
  if (place.line)
    text_format(out, "line %u", place.line);
  else
    text_visible(out, loop->header->name);
}

static LeafName name_in_recurrence(void *context, Expr leaf) {
  Wording *wording = context;
  if (leaf->kind != EXPR_ITERATION)
    return wording_name(wording, leaf);
  Text name = {.arena = wording->subject->arena};
  wording_loop(wording, &name, analysis_loop_of(wording->analysis, leaf));
  return (LeafName){.name = text_str(&name)};
}

void wording_recurrence(Wording *wording, Text *out, Expr e) {
  expr_print(out, analysis_pool(wording->analysis), e,
             &(PrintStyle){name_in_recurrence, wording, NOTATION_RECURRENCES});
}

void wording_list(Wording *wording, Text *out, const ValueVec *values) {
  Arena *arena = wording->subject->arena;
  StrVec names = {0};
  StrMap listed = {0};
  vec_each (value, values) {
    Str name = value_display_name(wording->subject, *value).name;
    void **slot = strmap_slot(arena, &listed, name);
    if (!*slot)
      vec_push(arena, &names, name);
    *slot = wording;
  }
  for (uint32_t i = 0; i < names.count; i++) {
    text_put(out, !i ? "" : i + 1 < names.count ? ", " : " and ");
    text_visible(out, names.at[i]);
  }
}

void wording_legend(Wording *wording, Text *out) {
  for (uint32_t i = 0; i < wording->iterations.count; i++) {
    Expr iteration = wording->iterations.at[i];
    text_format(out, "%s%s = 0, 1, ... in the loop at ", i ? "; " : "",
                wording_name(wording, iteration).name.at);
    wording_loop(wording, out, analysis_loop_of(wording->analysis, iteration));
  }
}
