// Summaries, callees first: what a function writes, returns and leaves in memory, and which of its
// inputs its loops and those of its callees depend on.
#include "base/limits.h"
#include "expr/rewrite.h"
#include "program/effects.h"
#include "program/instance.h"
#include "program/variables.h"

typedef struct {
  WholeProgram *program;
  FunctionSummary *summary;
  Instance *instance;
  Pointers *pointers;
  Map entry_reads; // by value id: the loads that nothing comes before
  Map inputs;      // by a hash of each, its index counted from 1
  uint32_t most_inputs;
} Summarizer;

static uint32_t intern_input(Summarizer *s, Input input) {
  FunctionSummary *summary = s->summary;
  uint64_t hash = hash_mix(hash_mix((uintptr_t)input.variable + input.base, (uint64_t)input.offset),
                           2 * input.width + input.is_pointer);
  uint32_t **slot = (uint32_t **)map_slot(s->program->scratch, &s->inputs, hash >> 1);
  const Input *known = *slot ? &summary->inputs.at[**slot] : NULL;
  if (known && inputs_are_same(known, &input))
    return **slot;
  if (summary->inputs.count >= s->most_inputs)
    return NO_INDEX;
  *slot = arena_copy(s->program->scratch, &summary->inputs.count, sizeof(uint32_t));
  vec_push(s->program->arena, &summary->inputs, input);
  return summary->inputs.count - 1;
}

// NO_INDEX unless the value is a parameter, the address of a variable, or read from one on entry.
static uint32_t input_of(Summarizer *s, const Value *value, uint32_t depth) {
  const Function *function = s->instance->subject->function;
  bool is_pointer = value->type->kind == TYPE_POINTER;
  if (!value->width || (!is_pointer && value->type->kind != TYPE_INTEGER))
    return NO_INDEX;
  if (!value->def) // a copy has the contents of the caller's object, but not its address
    return value->owner == function->body->first &&
                   (depth || !is_pointer || !function->copies_arguments)
               ? value->index
               : NO_INDEX;
  if (variable_at(value))
    return intern_input(
        s, (Input){INPUT_ADDRESS, variable_at(value), .width = value->width, .is_pointer = true});
  if (!map_get(&s->entry_reads, value->id) || depth == MAX_INPUT_DEPTH ||
      value->width != 8 * value->def->data.access.bytes)
    return NO_INDEX;
  Pointer pointer = pointers_get(s->pointers, value->def->operands[0]);
  uint32_t base =
      pointer.base->type->kind == TYPE_POINTER ? input_of(s, pointer.base, depth + 1) : NO_INDEX;
  return base == NO_INDEX
             ? base
             : intern_input(s, (Input){INPUT_READ, NULL, base, pointer.offset, value->width,
                                       is_pointer, value->def->data.access.region,
                                       .tag = value->def->data.access.tag});
}

static Summarizer summarizer_new(WholeProgram *program, Instance *instance) {
  const CallNode *node = instance->node;
  const Block *entry = instance->subject->cfg->blocks.at[0];
  Summarizer s = {program, summary_of(program, node), instance,
                  pointers_new(instance->subject->cfg),
                  .most_inputs = entry->parameters.count + MAX_SUMMARY_INPUTS};
  s.summary->inputs.count = s.summary->quantities.count = s.summary->outputs.count = 0;
  s.summary->parameter_count = entry->parameters.count;
  vec_each (parameter, &entry->parameters) {
    TypeKind kind = (*parameter)->type->kind;
    vec_push(
        program->arena, &s.summary->inputs,
        (Input){INPUT_PARAMETER,
                .width = kind == TYPE_INTEGER || kind == TYPE_POINTER ? (*parameter)->width : 0,
                .is_pointer = kind == TYPE_POINTER});
  }
  for (const Op *op = entry->first; op && (op_is_surely_inert(op) || op->code == OP_SLOT);
       op = op->next)
    if (op->code == OP_LOAD)
      *map_slot(program->scratch, &s.entry_reads, op_result(op)->id) = (void *)op;
  return s;
}

// ---- Quantities ----

static void add_quantity(Summarizer *s, uint32_t input, uint32_t subtrahend) {
  bool is_pointer = s->summary->inputs.at[input].is_pointer;
  for (Signedness reading = UNSIGNED; reading <= (is_pointer ? UNSIGNED : SIGNED); reading++)
    if (!is_pointer || subtrahend != NO_INDEX)
      vec_push(s->program->arena, &s->summary->quantities, (Quantity){input, subtrahend, reading});
}

static void find_quantities(Summarizer *s) {
  Slice slice = instance_demands(s->instance);
  Vec(uint32_t) related = {0};
  Map seen = {0};
  vec_each (value, &slice.values) {
    uint32_t index = input_of(s, *value, 0);
    if (index == NO_INDEX || map_get(&seen, index))
      continue;
    *map_slot(s->program->scratch, &seen, index) = s;
    add_quantity(s, index, NO_INDEX);
    const Input *inputs = s->summary->inputs.at;
    if (related.count == MAX_RELATED_INPUTS)
      continue;
    vec_each (other, &related)
      if (inputs[*other].width == inputs[index].width &&
          inputs[*other].is_pointer == inputs[index].is_pointer)
        add_quantity(s, index, *other);
    vec_push(s->program->scratch, &related, index);
  }
}

// ---- Outputs ----

typedef struct {
  Summarizer *summarizer;
  Output *output;
} Export;

static Expr export_leaf(Rewriter *rewriter, Expr e) {
  Export *export = rewriter->context;
  Summarizer *s = export->summarizer;
  if (!expr_is_leaf(e))
    return NULL;
  const Value *value = analysis_value_of(s->instance->subject->analysis, e);
  uint32_t input = value ? input_of(s, value, 0) : NO_INDEX;
  vec_push(s->program->arena, &export->output->operands, input);
  return expr_symbol(rewriter->pool, export->output->operands.count, e->width);
}

static bool is_no_input(void *context, Expr e) {
  Summarizer *s = context;
  const Value *value = analysis_value_of(s->instance->subject->analysis, e);
  return expr_is_leaf(e) && (!value || input_of(s, value, 0) == NO_INDEX);
}

static Interval lasting(Arena *arena, Interval range) {
  return (Interval){int_copy(arena, range.low), int_copy(arena, range.high)};
}

// `values` has one for each return, or NULL where nothing is known.
static Output output_under(Summarizer *s, Value *const *values, Signedness signedness) {
  Analysis *analysis = s->instance->subject->analysis;
  Arena *scratch = s->program->scratch;
  Output output = {.signedness = signedness, .range = {INT_INFINITY, INT_MINUS_INFINITY}};
  Expr sole = NULL;
  uint32_t reached = 0;
  for (uint32_t i = 0; i < s->instance->returns.count; i++) {
    const Block *block = s->instance->returns.at[i].exit->block;
    if (!values[i] || !values[i]->width ||
        (values[i]->type->kind != TYPE_INTEGER && values[i]->type->kind != TYPE_POINTER))
      return (Output){0};
    Expr e = analysis_value_at(analysis, values[i], signedness, block);
    Facts *facts = analysis_facts_at(analysis, block);
    if (facts_are_contradictory(facts))
      continue;
    Interval range = expr_is_const(e)
                         ? facts_range(facts, e)
                         : (Interval){facts_lower_bound(facts, e), facts_upper_bound(facts, e)};
    output.width = values[i]->width;
    output.range = interval_hull(
        output.range, interval_meet(range, interval_of_type(scratch, output.width, signedness)));
    sole = !reached++ || sole == e ? e : NULL;
  }
  if (!reached || interval_is_empty(output.range))
    return (Output){0};
  output.range = lasting(s->program->arena, output.range);
  if (sole && sole->size <= MAX_SUMMARY_SIZE &&
      !expr_find(analysis_pool(analysis), sole, 1, is_no_input, s))
    output.formula = rewrite(
        &(Rewriter){s->program->pool, export_leaf, &(Export){s, &output}, .copies = true}, sole);
  return output;
}

static bool is_at_most_parameter(Summarizer *s, Value *const *values, const Output *output,
                                 const Value *parameter) {
  Analysis *analysis = s->instance->subject->analysis;
  ExprPool *pool = analysis_pool(analysis);
  for (uint32_t i = 0; i < s->instance->returns.count; i++) {
    const Block *block = s->instance->returns.at[i].exit->block;
    Expr e = analysis_value_at(analysis, values[i], output->signedness, block),
         most = expr_max(pool, expr_const(pool, output->range.low),
                         analysis_value_at(analysis, parameter, output->signedness, block));
    if (!facts_prove(analysis_facts_at(analysis, block), expr_le(pool, e, most)))
      return false;
  }
  return true;
}

// Gives whether it has replaced `result` by one with a limit.
static bool find_limit(Summarizer *s, Value *const *values, Signedness signedness, Output *result) {
  Output output = output_under(s, values, signedness);
  vec_each (parameter, &s->instance->subject->cfg->blocks.at[0]->parameters) {
    if (!output.width || (*parameter)->type != values[0]->type ||
        (*parameter)->type->kind != TYPE_INTEGER ||
        !is_at_most_parameter(s, values, &output, *parameter))
      continue;
    output.has_limit = true;
    output.limit = (*parameter)->index;
    *result = output;
    return true;
  }
  return false;
}

static Int span_of(Arena *arena, const Output *output) {
  return output->width ? int_sub(arena, output->range.high, output->range.low) : INT_INFINITY;
}

// Under the reading that says more. One that says next to nothing is left out.
static Output output_of(Summarizer *s, Value *const *values) {
  Arena *scratch = s->program->scratch;
  Output best = output_under(s, values, UNSIGNED);
  if (best.width > 1 && values[0]->type->kind != TYPE_POINTER) {
    Output other = output_under(s, values, SIGNED);
    if (other.formula
            ? !best.formula || other.formula->size <= best.formula->size
            : !best.formula && int_less(span_of(scratch, &other), span_of(scratch, &best)))
      best = other;
  }
  bool is_narrow =
      best.width && int_less(int_add(scratch, span_of(scratch, &best), span_of(scratch, &best)),
                             int_plus(scratch, int_pow2(scratch, best.width), 1));
  return best.formula || is_narrow ? best : (Output){0};
}

static void find_outputs(Summarizer *s) {
  const Instance *instance = s->instance;
  Value **values = arena_array(s->program->scratch, Value *, instance->returns.count + 1);
  for (uint32_t i = 0; i < instance->returns.count; i++)
    values[i] = instance->returns.at[i].exit->operand_count == 1
                    ? instance->returns.at[i].exit->operands[0]
                    : NULL;
  Output *result = &s->summary->result;
  *result = output_of(s, values);
  if (!result->formula && (!result->width || !range_is_telling(result->range)) &&
      !find_limit(s, values, SIGNED, result))
    find_limit(s, values, UNSIGNED, result);
  for (uint32_t k = 0; k < instance->outputs.count; k++) {
    for (uint32_t i = 0; i < instance->returns.count; i++)
      values[i] = kept_value(&instance->returns.at[i].values, k);
    Output output = output_of(s, values);
    output.place = instance->outputs.at[k];
    if (output.width)
      vec_push(s->program->arena, &s->summary->outputs, output);
  }
}

// ---- One component ----

static bool lacks_formula(const Subject *subject) {
  vec_each (loop, &subject->cfg->loops) {
    const LoopAnswer *answer = analysis_answer(subject->analysis, *loop);
    if (!claim_is_unconditional(&answer->trips) || !expr_is_const(answer->trips.count))
      return true;
  }
  return false;
}

static bool is_called(const CallNode *node) {
  vec_each (callees, &node->called_as)
    if ((*callees)->sites.count)
      return true;
  return false;
}

static void summarize(WholeProgram *program, const CallNode *node) {
  FunctionSummary *summary = summary_of(program, node);
  arena_reset(program->scratch);
  Instance *instance = instance_new(program, node, program->scratch, NULL, is_called(node));
  Subject *subject = instance->subject;
  Summarizer s = summarizer_new(program, instance);
  s.most_inputs = is_called(node) ? s.most_inputs : UINT32_MAX;
  summary->needs_contexts |= cfg_has_cycle(subject->cfg) || node->component->is_recursive;
  if (!instance->is_expanded) {
    summary->effects = node->component->is_recursive ? summary->effects
                                                     : effects_by_graph(program, node->component);
    summary->needs_contexts = true;
    return;
  }
  find_quantities(&s);
  if (instance->wants_outputs) {
    subject->analysis = analysis_new(subject->function, subject->cfg);
    analysis_run(subject->analysis);
    summary->wants_extents |= lacks_formula(subject);
    find_outputs(&s);
  }
  if (!node->component->is_recursive)
    summary->effects = effects_of_body(program, node, subject, program->arena);
}

static void inherit_needs(WholeProgram *program, const CallNode *node) {
  FunctionSummary *summary = summary_of(program, node);
  vec_each (write, &summary->effects.writes)
    summary->needs_contexts |= write->variable && write->variable->is_private;
  summary->needs_contexts |= summary->effects.variables != NULL;
  vec_each (site, &node->calls) {
    const NodeVec *targets = &(*site)->targets->nodes;
    bool is_informed = targets->count <= MAX_INFORMED_TARGETS;
    summary->needs_contexts |= !is_informed;
    for (uint32_t i = 0; is_informed && i < targets->count; i++) {
      summary->needs_contexts |= summary_of(program, targets->at[i])->needs_contexts;
      summary->wants_extents |= summary_of(program, targets->at[i])->wants_extents;
    }
  }
}

// The members of a recursion start with no effects, and get those of their bodies until there is no
// news. Those then hold by induction on the depth of calls. False if it does not come to that.
static bool iterate_effects(WholeProgram *program, const NodeVec *members) {
  for (int pass = 0; pass < MAX_EFFECT_PASSES && members->count <= MAX_ITERATED_MEMBERS; pass++) {
    bool has_news = false;
    vec_each (node, members) {
      arena_reset(program->scratch);
      Instance *instance = instance_new(program, *node, program->scratch, NULL, false);
      if (!instance->is_expanded)
        return false;
      Effects more = effects_of_body(program, *node, instance->subject, program->scratch);
      has_news |= effects_widen(program, &summary_of(program, *node)->effects, &more);
      program->epoch++;
    }
    if (!has_news)
      return true;
  }
  return false;
}

// In a recursion, a second pass finds what contexts demand only by way of another member.
void summarize_component(WholeProgram *program, const Component *component) {
  if (!component->members.at[0]->is_reached)
    return;
  if (component->is_recursive && !iterate_effects(program, &component->members)) {
    Effects effects = effects_by_graph(program, component);
    vec_each (node, &component->members)
      summary_of(program, *node)->effects = effects;
    program->epoch++;
  }
  for (int pass = 0; pass <= (component->is_recursive && program->client.analyze); pass++)
    vec_each (node, &component->members) {
      summarize(program, *node);
      inherit_needs(program, *node);
    }
}
