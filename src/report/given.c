// Analyzes a function under the user's assumptions and bindings, which speak of it by names.
//
// A name stands for one value: the first of that name that a loop depends on. So a plain analysis
// comes first.
#include "report/given.h"

#include "expr/rewrite.h"
#include "prepare/prepare.h"
#include "report/hidden_guards.h"
#include "report/names.h"
#include "report/pointers.h"
#include "report/selection.h"
#include "report/sizes.h"

// How a name comes to stand for a value.
typedef enum {
  SPELLING_SHOWN,  // formulas of the loop call it so
  SPELLING_MARKED, // they mark it, and it has that name where it is defined
  SPELLING_OTHER,  // it is known so too, which counts only if no other value has a better claim
} SpellingKind;

typedef struct {
  const Loop *loop; // NULL for a parameter
  const Value *value, *source;
} Input;

typedef struct {
  Input first;
  SpellingKind kind;
  ValueVec values; // its source, and the reads in loops that give that unless they change
} Named;

typedef struct {
  Subject *subject;
  const Given *given;
  StrMap names; // of Named, by each spelling
  Map seen;     // by the loop and the value
} Inputs;

static uint32_t rank_of(const Inputs *inputs, const Value *value) {
  return value_block(value) ? analysis_symbol(inputs->subject->analysis, value)->leaf : UINT32_MAX;
}

static bool prevails(const Inputs *inputs, Input input, SpellingKind kind, const Named *named) {
  bool by_kind =
      kind == SPELLING_OTHER || named->kind == SPELLING_OTHER || input.loop == named->first.loop;
  return by_kind && kind != named->kind
             ? kind < named->kind
             : rank_of(inputs, input.source) < rank_of(inputs, named->first.source);
}

static void add_value(Arena *arena, ValueVec *values, const Value *value) {
  vec_each (known, values)
    if (*known == value)
      return;
  vec_push(arena, values, (Value *)value);
}

static void add_spelling(Inputs *inputs, Str spelling, Input input, SpellingKind kind) {
  Subject *subject = inputs->subject;
  void **slot = spelling.length ? strmap_slot(subject->arena, &inputs->names, spelling) : NULL;
  if (!slot)
    return;
  bool is_new = !*slot;
  Named *named = *slot = is_new ? arena_new(subject->arena, Named) : *slot;
  if ((is_new || named->kind == SPELLING_OTHER) && kind != SPELLING_OTHER &&
      input.value->type->kind != TYPE_POINTER && !str_contains(spelling, "%#"))
    vec_push(subject->arena, &subject->inputs, spelling);
  Str size = with_other_method(subject->arena, spelling, "end()", "size()");
  if (is_new && size.length && !value_def_if(prepared_original(input.value), OP_CALL))
    vec_push(subject->arena, &subject->inputs, size);
  if (is_new || prevails(inputs, input, kind, named))
    *named =
        (Named){input, kind, input.source == named->first.source ? named->values : (ValueVec){0}};
  if (input.source == named->first.source) {
    add_value(subject->arena, &named->values, input.source);
    add_value(subject->arena, &named->values, input.value);
  }
}

static const Op *load_behind(const Value *value) {
  return value_def_if(!value->def && value->slot ? value->slot : prepared_original(value), OP_LOAD);
}

static bool is_loop_variable(const Cfg *cfg, const Value *value) {
  const Loop *loop = value->def ? NULL : cfg_info(cfg, value->owner)->loop;
  return loop && loop->header == value->owner;
}

static bool is_read_or_call(const Value *value) {
  return load_behind(value) || value_def_if(prepared_original(value), OP_CALL);
}

// What a read gives in all the loops around it, if it does not change. NULL if the program says
// what it gives: it computes that before those loops, or stores there in one of them.
static const Value *source_of(const Cfg *cfg, const Value *value) {
  const Value *source = value;
  const HoistedRead *read;
  for (const Loop *loop = value_block(value) ? cfg_info(cfg, value_block(value))->loop : NULL;
       loop && (read = prepared_hoisted(cfg, loop, value)); loop = loop->parent) {
    if (!read->on_entry)
      return read->has_fixed_address ? NULL : source;
    source = read->on_entry;
  }
  bool is_computed = source->def && !is_read_or_call(source);
  return source == value || (!is_computed && !is_loop_variable(cfg, source)) ? source : NULL;
}

static void add_source_spellings(Inputs *inputs, Input input) {
  Subject *subject = inputs->subject;
  const Value *value = input.value;
  Viewpoint view = viewpoint_of(subject, input.loop);
  Str defined = value_display_name(subject, value).name;
  Str shown = !input.loop ? defined
              : viewpoint_contains(&view, value)
                  ? read_name(&view, prepared_original(value)).name.name
                  : value_name_at(&view, value).name.name;
  if (value->type->kind == TYPE_POINTER && shown.length) {
    Text address = {.arena = subject->arena};
    text_format(&address, "address(%.*s)", STR_ARG(shown));
    add_spelling(inputs, text_str(&address), input, SPELLING_SHOWN);
  }
  if (value_is_reference(subject, value))
    return; // its name stands for what it refers to
  add_spelling(inputs, shown, input, SPELLING_SHOWN);
  add_spelling(inputs, defined, input, shown.length ? SPELLING_OTHER : SPELLING_MARKED);
  StrVec aliases = value_aliases(subject, value);
  vec_each (alias, &aliases)
    add_spelling(inputs, *alias, input, SPELLING_OTHER);
}

static void add_spellings(Inputs *inputs, Input input) {
  const Cfg *cfg = inputs->subject->cfg;
  const Value *value = input.value, *reading = NULL;
  add_source_spellings(inputs, input);
  add_spelling(inputs, prepared_original(value)->name, input, SPELLING_OTHER);
  if (input.loop && !(reading = prepared_reading(cfg, value, input.loop->header)))
    reading = prepared_reading_within(cfg, value, input.loop);
  if (reading)
    add_spelling(inputs, reading->name, input, SPELLING_OTHER);
  const Op *load = load_behind(value);
  if (load && value_def_if(load->operands[0], OP_GLOBAL))
    add_spelling(inputs, load->operands[0]->def->data.global->name, input, SPELLING_OTHER);
}

static bool is_merge(const Cfg *cfg, const Value *value) {
  return !value->def && value->owner && cfg_info(cfg, value->owner)->predecessors.count &&
         !is_loop_variable(cfg, value);
}

// Whether the program computes what some path brings to a merge, as in `if (fast) limit = 1000;`.
static bool is_partly_computed(const Cfg *cfg, const Value *merge) {
  vec_each (edge, &cfg_info(cfg, merge->owner)->predecessors) {
    const Value *value = (*edge)->arguments.at[merge->index];
    if (value->def ? !is_read_or_call(value) : cfg_info(cfg, value->owner)->predecessors.count)
      return true;
  }
  return false;
}

static void add_input(Inputs *inputs, const Loop *loop, const Value *value);

// No value can be given to such a merge, only to the reads that come to it.
static void add_merged_inputs(Inputs *inputs, const Value *merge) {
  const Cfg *cfg = inputs->subject->cfg;
  ValueVec merges = {0};
  vec_push(inputs->subject->arena, &merges, (Value *)merge);
  while (merges.count) {
    merge = vec_pop(&merges);
    vec_each (edge, &cfg_info(cfg, merge->owner)->predecessors) {
      Value *value = (*edge)->arguments.at[merge->index];
      if (value->def && is_read_or_call(value)) {
        add_input(inputs, NULL, value);
      } else if (is_merge(cfg, value) && !map_get(&inputs->seen, value->id)) {
        *map_slot(inputs->subject->arena, &inputs->seen, value->id) = inputs;
        vec_push(inputs->subject->arena, &merges, value);
      }
    }
  }
}

// A long computation is one symbol to the analysis, but the loop depends on what goes into it.
static void add_operands(Inputs *inputs, const Loop *loop, const Value *computed) {
  enum { MOST_OPERANDS = 64 };
  ValueVec found = {0};
  vec_push(inputs->subject->arena, &found, (Value *)computed);
  for (uint32_t i = 0; i < found.count && i < MOST_OPERANDS; i++) {
    const Value *value = found.at[i];
    if (is_read_or_call(value))
      add_input(inputs, loop, value);
    else if (value->def && (op_is(value->def, TRAIT_ELEMENTWISE) || value->def->code == OP_COPY))
      for (uint32_t j = 0; j < value->def->operand_count; j++)
        add_value(inputs->subject->arena, &found, value->def->operands[j]);
  }
}

static void add_input(Inputs *inputs, const Loop *loop, const Value *value) {
  Subject *subject = inputs->subject;
  void **seen = map_slot(subject->arena, &inputs->seen,
                         loop ? hoisted_key(loop, value) + ((uint64_t)1 << 32) : value->id);
  const Value *source = *seen || !value->width ? NULL : source_of(subject->cfg, value);
  *seen = inputs;
  if (!source)
    return;
  if (is_merge(subject->cfg, source) && is_partly_computed(subject->cfg, source)) {
    add_merged_inputs(inputs, source);
    return;
  }
  add_spellings(inputs, (Input){loop, value, source});
  if (value->def && op_is(value->def, TRAIT_ELEMENTWISE))
    add_operands(inputs, loop, value);
}

static void add_inputs_of(Inputs *inputs, const Loop *loop, const Claim *claim) {
  Subject *subject = inputs->subject;
  ValueVec values = {0};
  collect_inputs(subject, subject->analysis, loop, claim->count, &values);
  collect_inputs(subject, subject->analysis, loop, claim->condition, &values);
  vec_each (value, &values)
    add_input(inputs, loop, *value);
  vec_each (read, &claim->stable)
    add_input(inputs, loop, *read);
}

static void find_inputs(Inputs *inputs) {
  Subject *subject = inputs->subject;
  vec_each (parameter, &subject->function->body->first->parameters)
    add_input(inputs, NULL, *parameter);
  vec_each (loop, &subject->cfg->loops) {
    const LoopAnswer *answer = analysis_answer(subject->analysis, *loop);
    add_inputs_of(inputs, *loop, &answer->trips);
    add_inputs_of(inputs, *loop, &answer->max_trips);
    add_inputs_of(inputs, *loop, &answer->min_trips);
    ValueVec others = exit_inputs(subject, subject->analysis, *loop);
    vec_each (value, &others)
      add_input(inputs, *loop, *value);
  }
}

// The length of the `FUNCTION:` that a name starts with; 0 if it has none.
static size_t qualifier_length(Str name) {
  for (size_t i = 1; i + 1 < name.length; i++)
    if (name.at[i] == ':' && name.at[i - 1] != ':' && name.at[i + 1] != ':')
      return i + 1;
  return 0;
}

static const Named *named_so(Inputs *inputs, Str name) {
  const Named *named = strmap_get(&inputs->names, name);
  const Value *load = named ? NULL : load_in_place_of(inputs->subject, name);
  return load ? strmap_get(&inputs->names, load->name) : named;
}

static const ValueVec *values_called(Inputs *inputs, Str name) {
  Subject *subject = inputs->subject;
  const Named *named = named_so(inputs, name);
  size_t skipped = qualifier_length(name);
  if (!named && skipped &&
      function_is_called(subject->arena, subject->function->name, (Str){name.at, skipped - 1}))
    named = named_so(inputs, (Str){name.at + skipped, name.length - skipped});
  return named ? &named->values : NULL;
}

static const ValueVec *look_up(Inputs *inputs, Str name) {
  const ValueVec *values = values_called(inputs, name);
  if (values)
    vec_push(inputs->subject->arena, &inputs->subject->matched, name);
  return values;
}

// The two pointers of a container whose size has a name.
typedef struct {
  const ValueVec *begins, *ends;
  uint64_t stride; // 0 if there are none
} Extent;

static const ValueVec *member_pointers(Inputs *inputs, Str size, const char *method) {
  Str name = with_other_method(inputs->subject->arena, size, "size()", method);
  const ValueVec *values = name.length ? values_called(inputs, name) : NULL;
  return values && load_behind(vec_last(values)) ? values : NULL;
}

static Extent look_up_size(Inputs *inputs, Str name) {
  Extent extent = {member_pointers(inputs, name, "begin()"),
                   .ends = member_pointers(inputs, name, "end()")};
  if (extent.begins && extent.ends)
    extent.stride = value_stride(inputs->subject, vec_last(extent.ends));
  if (extent.stride)
    vec_push(inputs->subject->arena, &inputs->subject->matched, name);
  return extent;
}

static Expr distance(Analysis *analysis, const Value *begin, const Value *end) {
  ExprPool *pool = analysis_pool(analysis);
  return expr_sub(pool, expr_lift(pool, analysis_symbol(analysis, end), UNSIGNED),
                  expr_lift(pool, analysis_symbol(analysis, begin), UNSIGNED));
}

// Brings an assumption over to the analysis. It is said of each of a name's values in turn.
typedef struct {
  Inputs *inputs;
  Analysis *analysis;
  uint32_t turn;
  bool has_more_turns, lacks_name;
  Expr has_sizes; // that none of those that it names is negative
} Translation;

static const Value *value_in_turn(Translation *translation, const ValueVec *values) {
  bool has_more = translation->turn + 1 < values->count;
  translation->has_more_turns |= has_more;
  return has_more ? values->at[translation->turn] : vec_last(values);
}

// In elements, as `pointers_in_bytes` takes it.
static Expr translate_size(Translation *translation, Extent extent) {
  ExprPool *pool = analysis_pool(translation->analysis);
  const Value *begin = value_in_turn(translation, extent.begins);
  Expr size = distance(translation->analysis, begin, value_in_turn(translation, extent.ends));
  translation->has_sizes = expr_and(pool, translation->has_sizes, expr_le(pool, pool->zero, size));
  return size;
}

static Expr translate_leaf(Rewriter *rewriter, Expr e) {
  Translation *translation = rewriter->context;
  Inputs *inputs = translation->inputs;
  if (!expr_is_leaf(e))
    return NULL;
  Str name = given_leaf_name(inputs->given, e);
  const ValueVec *values = look_up(inputs, name);
  Extent extent = values ? (Extent){0} : look_up_size(inputs, name);
  if (extent.stride) {
    Expr size = translate_size(translation, extent);
    return e->width ? expr_trunc(rewriter->pool, size, e->width) : size;
  }
  if (!values) {
    translation->lacks_name = true;
    return expr_symbol(rewriter->pool, 1, e->width);
  }
  const Value *value = value_in_turn(translation, values);
  Reading reading = value_display_name(inputs->subject, value).reading;
  Expr symbol = analysis_symbol(translation->analysis, value);
  if (str_contains(name, "address(") && value->type->kind == TYPE_POINTER)
    symbol = address_of_pointer(rewriter->pool, symbol);
  Expr number = expr_lift(rewriter->pool, symbol,
                          reading == READING_UNSIGNED || value->width == 1 ? UNSIGNED : SIGNED);
  return e->width ? expr_trunc(rewriter->pool, number, e->width) : number;
}

static bool stride_of(void *context, Expr symbol, uint64_t *stride) {
  const Translation *translation = context;
  const Value *value = analysis_value_of(translation->analysis, symbol);
  *stride = value ? value_stride(translation->inputs->subject, value) : 0;
  return value && value->type->kind == TYPE_POINTER;
}

// Each part of a conjunction applies by itself, to the functions that have all of its names.
static void assume(Inputs *inputs, Analysis *analysis, Facts *types, Expr condition) {
  if (condition->kind == EXPR_ALL) {
    for (uint32_t i = 0; i < condition->count; i++)
      assume(inputs, analysis, types, condition->args[i]);
    return;
  }
  Translation translation = {.inputs = inputs, .analysis = analysis};
  do {
    translation.has_more_turns = false;
    translation.has_sizes = analysis_pool(analysis)->always;
    Rewriter rewriter = {.pool = analysis_pool(analysis),
                         .rule = translate_leaf,
                         .context = &translation,
                         .copies = true};
    Expr translated = rewrite(&rewriter, condition);
    if (translation.lacks_name)
      return;
    translated =
        pointers_in_bytes(&(PointerUnits){rewriter.pool, &translation, stride_of}, translated);
    translated = expr_and(rewriter.pool, translated, translation.has_sizes);
    analysis_assume(analysis, translated);
    facts_learn(types, translated);
    translation.turn++;
  } while (translation.has_more_turns);
}

static Analysis *new_assuming(Inputs *inputs) {
  Subject *subject = inputs->subject;
  Analysis *analysis = subject_new_analysis(subject);
  Facts *types = facts_new(analysis_pool(analysis), (LeafOracle){0});
  vec_each (condition, &inputs->given->assumptions)
    assume(inputs, analysis, types, *condition);
  if (facts_are_contradictory(types))
    fail(subject->arena->failure, FAILURE_INPUT, NO_POSITION,
         "no values of the types that the names have in '%.*s' meet the assumptions",
         STR_ARG(function_display_name(subject)));
  return analysis;
}

static void bind(Subject *subject, const Binding *binding, const Value *value) {
  Arena *arena = subject->arena;
  Reading reading = value_display_name(subject, value).reading;
  Interval range = interval_hull(interval_of_type(arena, value->width, reading != READING_UNSIGNED),
                                 interval_of_type(arena, value->width, reading == READING_SIGNED));
  if (!interval_contains(range, binding->value))
    fail(arena->failure, FAILURE_INPUT, NO_POSITION,
         "the value given to '%.*s' does not fit in the %u %sbits that it has in '%.*s'",
         STR_ARG(binding->name), value->width,
         reading == READING_SIGNED     ? "signed "
         : reading == READING_UNSIGNED ? "unsigned "
                                       : "",
         STR_ARG(function_display_name(subject)));
  Int bits = int_wrap(arena, binding->value, value->width, UNSIGNED);
  analysis_bind(subject->bound, value, bits);
  *map_slot(arena, &subject->bound_values, value->id) = arena_copy(arena, &bits, sizeof bits);
}

// The pointers get no addresses, of which the user has said nothing, but only their distance.
static void bind_size(Subject *subject, const Binding *binding, Extent extent) {
  Arena *arena = subject->arena;
  ExprPool *pool = analysis_pool(subject->bound);
  Int bytes = int_mul(arena, binding->value, int_of_unsigned(extent.stride));
  if (int_sign(bytes) < 0 || int_bit_length(bytes) >= vec_last(extent.ends)->width)
    fail(arena->failure, FAILURE_INPUT, NO_POSITION,
         "the value given to '%.*s' is no size that it can have in '%.*s'", STR_ARG(binding->name),
         STR_ARG(function_display_name(subject)));
  vec_each (begin, extent.begins)
    vec_each (end, extent.ends) {
      analysis_assume(subject->bound, expr_eq(pool, distance(subject->bound, *begin, *end),
                                              expr_const(pool, bytes)));
      vec_push(arena, &subject->bound_distances, (BoundDistance){*begin, *end, bytes});
    }
}

static void bind_all(Inputs *inputs, bool are_qualified) {
  Subject *subject = inputs->subject;
  vec_each (binding, &inputs->given->bindings) {
    bool is_qualified = qualifier_length(binding->name);
    if (is_qualified != are_qualified)
      continue;
    const ValueVec *values = look_up(inputs, binding->name);
    Extent extent = look_up_size(inputs, binding->name);
    if ((values || extent.stride) && subject->bound == subject->analysis)
      subject->bound = new_assuming(inputs);
    if (extent.stride)
      bind_size(subject, binding, extent);
    for (uint32_t i = 0; values && i < values->count; i++)
      bind(subject, binding, values->at[i]);
  }
}

static void analyze_as_given(Subject *subject, const Given *given) {
  subject->bound = subject->analysis = subject_new_analysis(subject);
  analysis_run(subject->analysis);
  if (!given->assumptions.count && !given->bindings.count)
    return;

  Inputs inputs = {.subject = subject, .given = given};
  find_inputs(&inputs);
  Analysis *assuming = new_assuming(&inputs);
  if (subject->matched.count) {
    subject->bound = subject->analysis = assuming;
    analysis_run(assuming);
  }
  // A name that is limited to this function prevails, so it comes last.
  bind_all(&inputs, false);
  bind_all(&inputs, true);
  if (subject->bound != subject->analysis)
    analysis_run(subject->bound);
}

void subject_analyze(Subject *subject, const Given *given) {
  analyze_as_given(subject, given);
  subject_apply_calls(subject);
  allow_for_hidden_guards(subject);
}
