#include "report/wording.h"

#include "base/escape.h"
#include "expr/rewrite.h"
#include "prepare/prepare.h"
#include "report/origin.h"
#include "report/pointers.h"
#include "report/sizes.h"
#include "sums/growth.h"

typedef struct Name {
  LeafName name;
  uint64_t stride;
  const Value *value; // or else
  const Loop *loop;   // whose iteration it is
  bool is_size;       // of the container that `value` is the end of
  bool is_in_legend;
} Name;

// ---- Names ----

static uint64_t key_of_leaf(Expr leaf) {
  return (uint64_t)1 << 32 | leaf->leaf;
}

// A name that is taken gets a prime more, and is then a mark.
static Name *add_name(Wording *wording, uint64_t key, Name wanted, bool is_mark) {
  Arena *arena = wording->subject->arena;
  Text text = {.arena = arena};
  text_visible(&text, wanted.name.name);
  for (; strmap_get(&wording->taken, text_str(&text)); is_mark = true)
    text_char(&text, '\'');
  Name *name = arena_copy(arena, &wanted, sizeof wanted);
  name->name.name = text_str(&text);
  *strmap_slot(arena, &wording->taken, name->name.name) = name;
  if (is_mark && name->value)
    vec_push(arena, &wording->marks, name);
  return *map_slot(arena, &wording->names, key) = name;
}

static Name *mark_of(Wording *wording, const Value *value) {
  Subject *subject = wording->subject;
  Name *known = map_get(&wording->names, value->id);
  if (known)
    return known;
  Text text = {.arena = subject->arena};
  if (wording->marks_as_ir && value->name.length) {
    text_add(&text, value->name);
  } else {
    text_add(&text, origin_stem(subject, value));
    text_char(&text, '\'');
  }
  LeafName name = {text_str(&text), value_display_name(subject, value).reading};
  return add_name(wording, value->id, (Name){name, value_stride(subject, value), .value = value},
                  true);
}

static Str give_mark(void *wording, const Value *value) {
  return mark_of(wording, value)->name.name;
}

static Viewpoint viewpoint(Wording *wording) {
  Viewpoint view = viewpoint_of(wording->subject, wording->scope);
  view.mark = give_mark;
  view.marker = wording;
  return view;
}

static Name *name_of_value(Wording *wording, const Value *value) {
  Name *known = map_get(&wording->names, value->id);
  if (known)
    return known;
  Viewpoint view = viewpoint(wording);
  ValueName name = value_name_at(&view, value);
  return name.name.name.length
             ? add_name(wording, value->id, (Name){name.name, name.stride, .value = value}, false)
             : mark_of(wording, value);
}

static bool mentions(Str text, Str mark) {
  for (size_t i = 0; i + mark.length <= text.length; i++)
    if (!memcmp(text.at + i, mark.at, mark.length) &&
        (i + mark.length == text.length || text.at[i + mark.length] != '\''))
      return true;
  return false;
}

// Marks are also given out for spellings that are only tried, so the legend has those that show.
static Str shown(Wording *wording, Str text) {
  vec_each (mark, &wording->marks)
    if (!(*mark)->is_in_legend && mentions(text, (*mark)->name.name)) {
      (*mark)->is_in_legend = true;
      vec_push(wording->subject->arena, &wording->legend, *mark);
    }
  return text;
}

// What a load or a call inside the scope would give on entry; or the name of a value before it.
static LeafName name_on_entry(Wording *wording, const Value *value) {
  Viewpoint view = viewpoint(wording);
  if (!viewpoint_contains(&view, value))
    return name_of_value(wording, value)->name;
  ValueName read = read_name(&view, prepared_original(value));
  if (read.name.name.length && !read.is_vague)
    return read.name;
  const HoistedRead *hoisted =
      wording->scope ? prepared_hoisted(view.cfg, wording->scope, value) : NULL;
  const Value *on_entry = hoisted ? hoisted->on_entry : NULL;
  bool is_alike =
      on_entry && (value_def_if(on_entry, OP_LOAD) || value_def_if(on_entry, OP_HOISTED));
  bool has_source = wording->subject->debug && llvm_debug_function(wording->subject->debug);
  if (has_source && is_alike)
    return name_of_value(wording, on_entry)->name;
  // The variable that gets a computed address may have held another on entry.
  if (has_source && value->def && !value_def_if(prepared_original(value), OP_LOAD) &&
      !value_def_if(prepared_original(value), OP_CALL))
    return mark_of(wording, value)->name;
  return value_display_name(wording->subject, value);
}

static Name *name_of_leaf(Wording *wording, Expr leaf);

LeafName member_in(LeafName name) {
  for (size_t i = name.name.length; i >= 2; i--)
    if (name.name.at[i - 2] == '-' && name.name.at[i - 1] == '>')
      return (LeafName){{name.name.at + i, name.name.length - i}, name.reading};
  return (LeafName){0};
}

// The name of a variable that was given this address would be read as its value on entry.
static LeafName computed_address(Wording *wording, const Datum *datum, const char *before,
                                 const char *after) {
  Text text = {.arena = wording->subject->arena};
  text_put(&text, before);
  wording_with_iterations(wording, &text, datum->address);
  text_put(&text, after);
  return (LeafName){.name = text_str(&text)};
}

// A cost has no legend, so what the source has no spelling for is spelled by its address: `s->n` if
// a callee or a local knows the member, else `s->at_8` for the byte, or `*(address(s) + 4*i)`.
static LeafName name_by_address(Wording *wording, const Datum *datum) {
  Viewpoint view = viewpoint(wording);
  int64_t offset = 0;
  Expr base = datum_base(wording->basis, datum, &offset);
  if (datum->kind != DATUM_READ)
    return base && !offset ? name_of_leaf(wording, base->args[0])->name
                           : computed_address(wording, datum, "", "");
  ValueName read = read_name(&view, prepared_original(datum->value));
  if (read.name.name.length && !read.is_vague)
    return read.name;
  if (!base)
    return computed_address(wording, datum, "*(", ")");
  const Value *pointer = basis_value(wording->basis, base);
  bool is_global = value_def_if(pointer, OP_GLOBAL);
  Text text = {.arena = wording->subject->arena};
  text_add(&text, is_global ? value_display_name(wording->subject, pointer).name
                            : name_of_leaf(wording, base->args[0])->name.name);
  LeafName member = datum->member.name.length
                        ? datum->member
                        : member_in(value_display_name(wording->subject, datum->value));
  if (member.name.length && !str_contains(member.name, "..."))
    text_format(&text, "%s%.*s", is_global ? "." : "->", STR_ARG(member.name));
  else if (offset || !is_global)
    text_format(&text, "%sat_%s%llu", is_global ? "." : "->", offset < 0 ? "minus_" : "",
                offset < 0 ? -(unsigned long long)offset : (unsigned long long)offset);
  return (LeafName){text_str(&text), member.reading};
}

static LeafName name_of_datum(Wording *wording, const Datum *datum) {
  // A parameter keeps its name from a global that it hides, and that a callee reads.
  vec_each (parameter, &wording->subject->function->body->first->parameters)
    if (!wording->scope && (*parameter)->width)
      name_of_value(wording, *parameter);
  LeafName name =
      wording->scope ? name_on_entry(wording, datum->value) : name_by_address(wording, datum);
  if (datum->kind == DATUM_READ)
    return name;
  Text text = {.arena = wording->subject->arena};
  text_format(&text, "%s(%.*s)", datum->kind == DATUM_STRLEN ? "strlen" : "length",
              STR_ARG(name.name));
  return (LeafName){text_str(&text), READING_UNSIGNED};
}

static Name *name_of_leaf(Wording *wording, Expr leaf) {
  const Value *value = analysis_value_of(wording->analysis, leaf);
  Name *name = value ? name_of_value(wording, value) : map_get(&wording->names, key_of_leaf(leaf));
  if (name)
    return name;
  Text text = {.arena = wording->subject->arena};
  Expr pointer = pointer_of_address(analysis_pool(wording->analysis), leaf);
  Expr end = end_of_size(analysis_pool(wording->analysis), leaf);
  const Datum *datum =
      wording->basis && !pointer && !end ? basis_datum(wording->basis, leaf) : NULL;
  Name wanted = {.name.name = STR("unknown")};
  if (datum) {
    wanted.name = name_of_datum(wording, datum);
    wanted.stride = datum->kind == DATUM_READ ? value_stride(wording->subject, datum->value) : 1;
  } else if (pointer) {
    text_format(&text, "address(%s)", name_of_leaf(wording, pointer)->name.name.at);
    wanted.name = (LeafName){text_str(&text), READING_UNSIGNED};
  } else if (end) {
    Str size =
        with_other_method(text.arena, name_of_leaf(wording, end)->name.name, "end()", "size()");
    wanted.name = (LeafName){size.length ? size : STR("size'"), READING_UNSIGNED};
    const Value *read = analysis_value_of(wording->analysis, end);
    wanted.is_size = !size.length && read && value_def_if(read, OP_LOAD);
    wanted.value = wanted.is_size ? read : NULL;
  } else if (leaf->kind == EXPR_ITERATION) {
    wanted.loop = analysis_loop_of(wording->analysis, leaf);
    text_format(&text, "k%u", wanted.loop->depth);
    wanted.name.name = text_str(&text);
  }
  return add_name(wording, key_of_leaf(leaf), wanted, wanted.is_size);
}

LeafName wording_name(void *context, Expr leaf) {
  Wording *wording = context;
  Name *name = name_of_leaf(wording, leaf);
  if (name->loop && !name->is_in_legend) {
    name->is_in_legend = true;
    vec_push(wording->subject->arena, &wording->legend, name);
  }
  shown(wording, name->name.name);
  return name->name;
}

static bool stride_of(void *context, Expr symbol, uint64_t *stride) {
  Wording *wording = context;
  const Datum *datum = wording->basis ? basis_datum(wording->basis, symbol) : NULL;
  const Value *value = datum ? datum->value : analysis_value_of(wording->analysis, symbol);
  if (!value || value->type->kind != TYPE_POINTER || (datum && datum->kind != DATUM_READ))
    return false;
  *stride = name_of_leaf(wording, symbol)->stride;
  return true;
}

// A pointer that is read from memory, and not the result of a call that happens to be named so.
static const Name *member_pointer(Wording *wording, Expr leaf) {
  uint64_t stride;
  if (leaf->kind != EXPR_SYMBOL || !stride_of(wording, leaf, &stride) || !stride)
    return NULL;
  const Value *value = analysis_value_of(wording->analysis, leaf);
  return value && value_def_if(prepared_original(value), OP_CALL) ? NULL
                                                                  : name_of_leaf(wording, leaf);
}

// Whether two marked values were read from `v.begin()` and `v.end()` of one state of `v`.
static bool were_read_together(Wording *wording, const Value *begin, const Value *end) {
  const Op *first = begin ? value_def_if(begin, OP_LOAD) : NULL;
  Viewpoint then = viewpoint_of(wording->subject, wording->scope);
  then.moment = end ? value_def_if(end, OP_LOAD) : NULL;
  if (!first || !then.moment || viewpoint_contains(&then, begin) || viewpoint_contains(&then, end))
    return false;
  ValueName name = read_name(&then, end);
  Str wanted = with_other_method(wording->subject->arena, name.name.name, "end()", "begin()");
  return wanted.length && !name.is_vague && str_equal(wanted, read_name(&then, begin).name.name) &&
         then.same_contents(then.context, first, first, then.moment);
}

Expr wording_in_sizes(Wording *wording, Expr e) {
  ExprPool *pool = analysis_pool(wording->analysis);
  ExprVec leaves = {0};
  if (e && wording->subject->debug)
    expr_collect_leaves(pool, e, &leaves);
  vec_each (end, &leaves) {
    const Name *name = leaves.count > 1 ? member_pointer(wording, *end) : NULL;
    Str wanted =
        name ? with_other_method(pool->arena, name->name.name, "end()", "begin()") : (Str){0};
    for (uint32_t i = 0; name && i < leaves.count; i++) {
      const Name *begin = member_pointer(wording, leaves.at[i]);
      if (begin && (wanted.length ? str_equal(begin->name.name, wanted)
                                  : were_read_together(wording, begin->value, name->value)))
        e = with_size(pool, e, leaves.at[i], *end, name->stride);
    }
  }
  return e;
}

// The names of the IR have no types, and so count bytes.
static Expr in_elements(Wording *wording, Expr e) {
  LlvmDebug *debug = wording->subject->debug;
  return debug && llvm_debug_has_variables(debug)
             ? pointers_in_elements(
                   &(PointerUnits){analysis_pool(wording->analysis), wording, stride_of},
                   wording_in_sizes(wording, e))
             : e;
}

// ---- Formulas ----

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
  bool is_best_named = false;
  for (uint32_t i = 0; i < variables->count && i < MOST_VARIABLES_TRIED; i++) {
    const Value *variable = variables->at[i];
    if (variable->width < 2 || !variable->name.length)
      continue;
    Reading reading = value_display_name(wording->subject, variable).reading;
    Expr found =
        reading == READING_UNSIGNED ? NULL : by_counter(wording, e, iteration, variable, SIGNED);
    if (!found && reading != READING_SIGNED)
      found = by_counter(wording, e, iteration, variable, UNSIGNED);
    // The count of the trips that are left, which flang keeps, has no name in the source.
    bool is_named = value_display_name(wording->subject, variable).name.at[0] != '%';
    if (found && (!best || (is_named == is_best_named ? found->size < best->size : is_named))) {
      best = found;
      is_best_named = is_named;
    }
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
  growth_print(out, analysis_pool(wording->analysis),
               in_elements(wording, without_casts(wording, e)),
               &(PrintStyle){wording_name, wording, NOTATION_PLAIN});
}

// The name of a datum may have a formula in it, and one cannot be printed while another is.
static bool name_if_datum(void *context, Expr e) {
  Wording *wording = context;
  if (expr_is_leaf(e) && basis_datum(wording->basis, e))
    name_of_leaf(wording, e);
  return false;
}

void wording_with_iterations(Wording *wording, Text *out, Expr e) {
  if (wording->basis && !wording->scope)
    expr_find(analysis_pool(wording->analysis), e, 1, name_if_datum, wording);
  expr_print(out, analysis_pool(wording->analysis), in_elements(wording, e),
             &(PrintStyle){wording_name, wording, NOTATION_PLAIN});
}

void wording_formula(Wording *wording, Text *out, Expr e) {
  e = without_casts(wording, e);
  // From the inside out, since a counter may start at an iteration of a loop around its own.
  for (const Loop *loop = innermost_loop_in(wording->analysis, e);
       loop && expr_has_kind(e, EXPR_ITERATION); loop = loop->parent)
    e = without_iteration(wording, e, loop);
  wording_with_iterations(wording, out, e);
}

// A choice is put in brackets, so that the words after it belong to all of it.
void wording_operand(Wording *wording, Text *out, Expr e) {
  e = wording_in_sizes(wording, e);
  text_put(out, e->kind == EXPR_SELECT ? "(" : "");
  wording_formula(wording, out, e);
  text_put(out, e->kind == EXPR_SELECT ? ")" : "");
}

// A choice of a formula or a constant reads best with the constant as the exception.
void wording_amount(Wording *wording, Text *out, Expr count, const char *unit) {
  count = wording_in_sizes(wording, count);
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
  bool has_condition = !expr_is_const(wording_in_sizes(wording, basis->condition));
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

static LeafName name_in_recurrence(void *context, Expr leaf) {
  Wording *wording = context;
  if (leaf->kind != EXPR_ITERATION)
    return wording_name(wording, leaf);
  Text name = {.arena = wording->subject->arena};
  put_loop_position(wording->subject, &name, analysis_loop_of(wording->analysis, leaf));
  return (LeafName){.name = text_str(&name)};
}

void wording_recurrence(Wording *wording, Text *out, Expr e) {
  expr_print(out, analysis_pool(wording->analysis), in_elements(wording, e),
             &(PrintStyle){name_in_recurrence, wording, NOTATION_RECURRENCES});
}

static void put_list(Arena *arena, Text *out, const StrVec *all) {
  StrVec names = {0};
  StrMap listed = {0};
  vec_each (name, all) {
    void **slot = strmap_slot(arena, &listed, *name);
    if (!*slot)
      vec_push(arena, &names, *name);
    *slot = out;
  }
  for (uint32_t i = 0; i < names.count; i++) {
    text_put(out, !i ? "" : i + 1 < names.count ? ", " : " and ");
    text_visible(out, names.at[i]);
  }
}

void wording_reads(Wording *wording, Text *out, const ValueVec *reads) {
  StrVec names = {0};
  vec_each (read, reads)
    vec_push(wording->subject->arena, &names, shown(wording, name_on_entry(wording, *read).name));
  put_list(wording->subject->arena, out, &names);
}

void wording_inputs(Wording *wording, Text *out, const ValueVec *inputs) {
  Subject *subject = wording->subject;
  Viewpoint view = viewpoint_of(subject, wording->scope);
  StrVec names = {0};
  vec_each (input, inputs) {
    Str name = value_name_at(&view, *input).name.name;
    vec_push(subject->arena, &names, name.length ? name : value_display_name(subject, *input).name);
  }
  put_list(subject->arena, out, &names);
}

// ---- The legend ----

void wording_definition(Wording *wording, Text *out, const Value *value) {
  Viewpoint view = viewpoint(wording);
  text_format(out, "%s = ", name_of_value(wording, value)->name.name.at);
  put_origin(&view, out, value);
}

// A definition may show further marks, so the legend grows meanwhile.
void wording_legend(Wording *wording, StrVec *lines) {
  Subject *subject = wording->subject;
  for (uint32_t i = 0; i < wording->legend.count; i++) {
    const Name *name = wording->legend.at[i];
    Text line = {.arena = subject->arena};
    if (name->loop) {
      text_format(&line, "%s = 0, 1, ... in the loop at ", name->name.name.at);
      put_loop_position(subject, &line, name->loop);
    } else if (name->is_size) {
      Viewpoint view = viewpoint(wording);
      text_format(&line, "%s = ", name->name.name.at);
      put_origin_of_size(&view, &line, name->value);
    } else {
      wording_definition(wording, &line, name->value);
    }
    vec_push(subject->arena, lines, shown(wording, text_str(&line)));
  }
}

void wording_where(Wording *wording, Text *out) {
  StrVec lines = {0};
  wording_legend(wording, &lines);
  for (uint32_t i = 0; i < lines.count; i++) {
    text_put(out, i ? "; " : ", where ");
    text_add(out, lines.at[i]);
  }
}
