// Analyzes a function under the user's assumptions and bindings, which speak of it by names.
//
// A name stands for a parameter if there is one of that name. Otherwise it stands for the values of
// that name which some count depends on, so a plain analysis comes first.
#include "report/given.h"

#include "expr/rewrite.h"
#include "report/names.h"

typedef struct {
  Subject *subject;
  const Given *given;
  StrMap values; // of ValueVec, by each of their spellings
  Map seen;      // by the id of a value
} Inputs;

static bool is_parameter(const Subject *subject, const Value *value) {
  return !value->def && value->owner == subject->function->body->first;
}

// Gives whether the spelling is new.
static bool add_spelling(Inputs *inputs, Str spelling, const Value *value) {
  Arena *arena = inputs->subject->arena;
  void **slot = spelling.length ? strmap_slot(arena, &inputs->values, spelling) : NULL;
  if (!slot)
    return false;
  if (!*slot)
    *slot = arena_new(arena, ValueVec);
  ValueVec *values = *slot;
  bool is_new = !values->count;
  if (is_new || (vec_last(values) != value && !is_parameter(inputs->subject, values->at[0])))
    vec_push(arena, values, (Value *)value);
  return is_new;
}

static void add_input(Inputs *inputs, const Value *value) {
  Subject *subject = inputs->subject;
  void **seen = map_slot(subject->arena, &inputs->seen, value->id);
  if (*seen || !value->width)
    return;
  *seen = inputs;
  Str name = value_display_name(subject, value).name;
  if (add_spelling(inputs, name, value) && value->type->kind != TYPE_POINTER)
    vec_push(subject->arena, &subject->inputs, name);
  add_spelling(inputs, value->name, value);
  if (subject->debug && value->def)
    add_spelling(inputs, llvm_debug_name(subject->debug, value).alias, value);
  const Op *load = value_def_if(value, OP_LOAD);
  if (load && value_def_if(load->operands[0], OP_GLOBAL))
    add_spelling(inputs, load->operands[0]->def->data.global->name, value);
}

static void add_inputs_of(Inputs *inputs, const Loop *loop, Expr e) {
  Subject *subject = inputs->subject;
  ValueVec values = {0};
  collect_inputs(subject, subject->analysis, loop, e, &values);
  vec_each (value, &values)
    add_input(inputs, *value);
}

static void find_inputs(Inputs *inputs) {
  Subject *subject = inputs->subject;
  vec_each (parameter, &subject->function->body->first->parameters)
    add_input(inputs, *parameter);
  vec_each (loop, &subject->cfg->loops) {
    const LoopAnswer *answer = analysis_answer(subject->analysis, *loop);
    const Claim *claims[] = {&answer->trips, &answer->max_trips, &answer->min_trips};
    for (size_t i = 0; i < countof(claims); i++) {
      add_inputs_of(inputs, *loop, claims[i]->count);
      add_inputs_of(inputs, *loop, claims[i]->condition);
      vec_each (read, &claims[i]->stable)
        add_input(inputs, *read);
      vec_each (read, &claims[i]->invariant)
        add_input(inputs, *read);
    }
    ValueVec others = exit_inputs(subject, subject->analysis, *loop);
    vec_each (value, &others)
      add_input(inputs, *value);
  }
}

static const ValueVec *look_up(Inputs *inputs, Str name) {
  const ValueVec *values = strmap_get(&inputs->values, name);
  if (values)
    vec_push(inputs->subject->arena, &inputs->subject->matched, name);
  return values;
}

// Brings an assumption over to the analysis. A name with several values stands for each in turn.
typedef struct {
  Inputs *inputs;
  Analysis *analysis;
  uint32_t turn;
  bool has_more_turns, lacks_name;
} Translation;

static Expr translate_leaf(Rewriter *rewriter, Expr e) {
  Translation *translation = rewriter->context;
  Inputs *inputs = translation->inputs;
  if (!expr_is_leaf(e))
    return NULL;
  const ValueVec *values = look_up(inputs, given_leaf_name(inputs->given, e));
  if (!values) {
    translation->lacks_name = true;
    return expr_symbol(rewriter->pool, 1, e->width);
  }
  bool has_more = translation->turn + 1 < values->count;
  translation->has_more_turns |= has_more;
  const Value *value = has_more ? values->at[translation->turn] : vec_last(values);
  Reading reading = value_display_name(inputs->subject, value).reading;
  Expr number = expr_lift(rewriter->pool, analysis_symbol(translation->analysis, value),
                          reading == READING_UNSIGNED || value->width == 1 ? UNSIGNED : SIGNED);
  return e->width ? expr_trunc(rewriter->pool, number, e->width) : number;
}

// Each part of a conjunction applies by itself, to the functions that have all of its names.
static void assume(Inputs *inputs, Analysis *analysis, Expr condition) {
  if (condition->kind == EXPR_ALL) {
    for (uint32_t i = 0; i < condition->count; i++)
      assume(inputs, analysis, condition->args[i]);
    return;
  }
  Translation translation = {.inputs = inputs, .analysis = analysis};
  do {
    translation.has_more_turns = false;
    Rewriter rewriter = {.pool = analysis_pool(analysis),
                         .rule = translate_leaf,
                         .context = &translation,
                         .copies = true};
    Expr translated = rewrite(&rewriter, condition);
    if (translation.lacks_name)
      return;
    analysis_assume(analysis, translated);
    translation.turn++;
  } while (translation.has_more_turns);
}

static Analysis *new_assuming(Inputs *inputs) {
  Analysis *analysis = analysis_new(inputs->subject->function, inputs->subject->cfg);
  vec_each (condition, &inputs->given->assumptions)
    assume(inputs, analysis, *condition);
  return analysis;
}

static void bind(Subject *subject, const Binding *binding, const Value *value) {
  Arena *arena = subject->arena;
  // As in C, -1 may stand for the largest unsigned value.
  Interval range = interval_of_type(arena, value->width, SIGNED);
  bool is_signed = value_display_name(subject, value).reading == READING_SIGNED;
  if (!is_signed)
    range = interval_hull(range, interval_of_type(arena, value->width, UNSIGNED));
  if (!interval_contains(range, binding->value))
    fail(arena->failure, FAILURE_INPUT, NO_POSITION,
         "the value given to '%.*s' does not fit in the %u %sbits that it has in '%.*s'",
         STR_ARG(binding->name), value->width, is_signed ? "signed " : "",
         STR_ARG(function_display_name(subject)));
  Int bits = int_wrap(arena, binding->value, value->width, UNSIGNED);
  analysis_bind(subject->bound, value, bits);
  *map_slot(arena, &subject->bound_values, value->id) = arena_copy(arena, &bits, sizeof bits);
}

void subject_analyze(Subject *subject, const Given *given) {
  subject->bound = subject->analysis = analysis_new(subject->function, subject->cfg);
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
  vec_each (binding, &given->bindings) {
    const ValueVec *values = look_up(&inputs, binding->name);
    if (values && subject->bound == subject->analysis)
      subject->bound = new_assuming(&inputs);
    for (uint32_t i = 0; values && i < values->count; i++)
      bind(subject, binding, values->at[i]);
  }
  if (subject->bound != subject->analysis)
    analysis_run(subject->bound);
}
