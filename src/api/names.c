#include "api/names.h"

#include "api/place.h"
#include "base/escape.h"
#include "expr/rewrite.h"
#include "ir/prepare.h"

#include <ctype.h>
#include <libiberty/demangle.h>

static void add_demangled(const char *piece, size_t length, void *text) {
  text_add(text, (Str){piece, length});
}

// Flang writes `_QMmoduleFhostPname`: a capital letter opens each part, and names are lowercase.
static Str demangled_fortran(Arena *arena, Str name) {
  Text text = {.arena = arena};
  for (size_t i = strlen("_Q"); i < name.length; i++) {
    if (!isupper((unsigned char)name.at[i]))
      text_char(&text, name.at[i]);
    else if (text.length && text.at[text.length - 1] != ':')
      text_put(&text, "::");
  }
  return text_str(&text);
}

Str demangled(Arena *arena, Str linked_name, bool with_parameters) {
  if (str_starts_with(linked_name, "_Q"))
    return demangled_fortran(arena, linked_name);
  const char *name = str_copy(arena, linked_name).at;
  int options = with_parameters ? DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP : DMGL_NO_OPTS;
  Text rust = {.arena = arena}, cxx = {.arena = arena};
  if (rust_demangle_callback(name, DMGL_NO_OPTS, add_demangled, &rust))
    return text_str(&rust);
  return cplus_demangle_v3_callback(name, options, add_demangled, &cxx) ? text_str(&cxx)
                                                                        : linked_name;
}

Str function_display_name(Subject *subject) {
  return demangled(subject->arena, subject->function->name, true);
}

static Str made_up_name(Subject *subject, const Value *value) {
  Text text = {.arena = subject->arena};
  text_format(&text, "%%#%u", value->id);
  return text_str(&text);
}

Str value_spelling(Subject *subject, const Value *value) {
  const Op *global = value_def_if(value, OP_GLOBAL);
  return global               ? global->data.global->name
         : value->name.length ? value->name
                              : made_up_name(subject, value);
}

Str value_input_name(Subject *subject, const Value *value, const Loop *loop) {
  const Value *reading = value->def ? NULL : prepared_reading(subject->cfg, value, loop->header);
  return value_spelling(subject, reading ? reading : value);
}

// `%n`, `@n` and a value of the slot `%n.addr` are all `n`. A number keeps its sigil.
static Str without_decoration(Str name) {
  if (name.length < 2 || !strchr("%@", name.at[0]) ||
      !(isalpha((unsigned char)name.at[1]) || name.at[1] == '_'))
    return name;
  const char *mark = memchr(name.at, '#', name.length);
  Str bare = {name.at + 1, (mark ? (size_t)(mark - name.at) : name.length) - 1};
  Str suffix = STR(".addr");
  if (bare.length > suffix.length &&
      str_equal((Str){bare.at + bare.length - suffix.length, suffix.length}, suffix))
    bare.length -= suffix.length;
  return bare;
}

LeafName value_display_name(Subject *subject, const Value *value) {
  SourceName source = subject->debug ? llvm_debug_name(subject->debug, value) : (SourceName){0};
  LeafName name = {source.text, READING_UNKNOWN};
  if (source.knows_signedness)
    name.reading = source.signedness == SIGNED ? READING_SIGNED : READING_UNSIGNED;
  if (!name.name.length)
    name.name = without_decoration(value_spelling(subject, value));
  return name;
}

// The loop that `value` is a variable of, or NULL.
static const Loop *loop_of_variable(const Subject *subject, const Value *value) {
  const Loop *loop = value->def ? NULL : cfg_info(subject->cfg, value->owner)->loop;
  return loop && loop->header == value->owner ? loop : NULL;
}

static ValueVec values_in(Analysis *analysis, Expr e) {
  ExprPool *pool = analysis_pool(analysis);
  ExprVec leaves = {0};
  ValueVec values = {0};
  if (e)
    expr_collect_leaves(pool, e, &leaves);
  vec_each (leaf, &leaves) {
    const Value *value = (*leaf)->kind == EXPR_SYMBOL ? analysis_value_of(analysis, *leaf) : NULL;
    if (value)
      vec_push(pool->arena, &values, (Value *)value);
  }
  return values;
}

void collect_inputs(Subject *subject, Analysis *analysis, const Loop *loop, Expr e,
                    ValueVec *values) {
  ValueVec found = values_in(analysis, e);
  vec_each (value, &found) {
    bool is_new = !loop_contains(subject->cfg, loop, value_block(*value)) &&
                  !loop_of_variable(subject, *value);
    vec_each (known, values)
      is_new &= *known != *value;
    if (is_new)
      vec_push(subject->arena, values, *value);
  }
}

ValueVec exit_inputs(Subject *subject, Analysis *analysis, const Loop *loop) {
  ValueVec inputs = {0};
  vec_each (exit, &analysis_answer(analysis, loop)->exits) {
    collect_inputs(subject, analysis, loop, exit->leaves, &inputs);
    ValueVec tested = values_in(analysis, exit->leaves);
    vec_each (value, &tested) {
      if (loop_of_variable(subject, *value) != loop || loop->entries.count != 1)
        continue;
      const Edge *entry = loop->entries.at[0];
      Expr first =
          analysis_value_at(analysis, entry->arguments.at[(*value)->index], SIGNED, entry->from);
      collect_inputs(subject, analysis, loop, first, &inputs);
    }
  }
  return inputs;
}

// Primes tell apart the values that one variable holds in turn.
static Str claim_name(Wording *wording, Str wanted) {
  Text name = {.arena = wording->subject->arena};
  text_visible(&name, wanted);
  while (strmap_get(&wording->taken, text_str(&name)))
    text_char(&name, '\'');
  *strmap_slot(name.arena, &wording->taken, text_str(&name)) = wording;
  return text_str(&name);
}

static LeafName new_name(Wording *wording, Expr leaf) {
  Subject *subject = wording->subject;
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

// For a counter that is start + step * k, step * k is `advance`: the counter less its start.
typedef struct {
  Expr iteration, advance;
  Int step;
} Counter;

static Expr replace_multiple_of_step(Rewriter *rewriter, Expr e) {
  const Counter *counter = rewriter->context;
  ExprPool *pool = rewriter->pool;
  Int times = e->width ? INT_ZERO : expr_coefficient(e, counter->iteration);
  if (!int_sign(times) || !int_divides(pool->arena, counter->step, times))
    return NULL;
  Expr rest = rewrite(rewriter, expr_without(pool, e, (Term){times, counter->iteration}));
  return expr_add_scaled(pool, rest, int_floordiv(pool->arena, times, counter->step),
                         counter->advance);
}

// `e` in terms of `variable` in place of the iteration of its loop; or NULL.
static Expr by_counter(Wording *wording, Expr e, Expr iteration, const Value *variable,
                       Signedness signedness) {
  Analysis *analysis = wording->analysis;
  ExprPool *pool = analysis_pool(analysis);
  Expr value = analysis_value_at(analysis, variable, signedness, variable->owner);
  Counter counter = {.iteration = iteration, .step = expr_coefficient(value, iteration)};
  if (!int_sign(counter.step))
    return NULL;
  Expr start = expr_without(pool, value, (Term){counter.step, iteration});
  counter.advance =
      expr_sub(pool, expr_lift(pool, analysis_symbol(analysis, variable), signedness), start);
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

void wording_formula(Wording *wording, Text *out, Expr e) {
  // From the inside out, since a counter may start at an iteration of a loop around its own.
  for (const Loop *loop = innermost_loop_in(wording->analysis, e);
       loop && expr_has_kind(e, EXPR_ITERATION); loop = loop->parent)
    e = without_iteration(wording, e, loop);
  expr_print(out, analysis_pool(wording->analysis), e,
             &(PrintStyle){wording_name, wording, NOTATION_PLAIN});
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

void wording_loop(Wording *wording, Text *out, const Loop *loop) {
  Place place = place_of_loop(wording->subject, loop);
  if (place.line)
    text_format(out, "line %u", place.line);
  else
    text_visible(out, loop->header->name);
}

void wording_legend(Wording *wording, Text *out) {
  for (uint32_t i = 0; i < wording->iterations.count; i++) {
    Expr iteration = wording->iterations.at[i];
    text_format(out, "%s%s = 0, 1, ... in the loop at ", i ? "; " : "",
                wording_name(wording, iteration).name.at);
    wording_loop(wording, out, analysis_loop_of(wording->analysis, iteration));
  }
}
