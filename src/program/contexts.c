// Facts, callers first: each function is analyzed under the contexts of its calls, which gives the
// bounds of its loops and the contexts of its callees. Contexts are kept apart up to a number, and
// further ones grow the last. In a recursion that one is widened, so the rounds end.
#include "base/limits.h"
#include "memory/alias.h"
#include "program/losses.h"
#include "program/variables.h"
#include "scev/plain.h"

// One analysis of a function under a context.
typedef struct {
  WholeProgram *program;
  Instance *instance;
  const Context *context;
  Memory *memory;
} Visit;

// ---- Contexts ----

static Interval whole_range(Arena *arena, const FunctionSummary *summary,
                            const Quantity *quantity) {
  return quantity->subtrahend == NO_INDEX
             ? interval_of_type(arena, summary->inputs.at[quantity->input].width,
                                quantity->signedness)
             : INTERVAL_ALL;
}

// One that says nothing.
static Context context_new(Arena *arena, const FunctionSummary *summary, CallChain chain,
                           LostBound loss) {
  uint32_t count = summary->quantities.count;
  Context context = {arena_array(arena, Interval, count), arena_array(arena, LostBound, count),
                     arena_array(arena, Extent, summary->parameter_count), .chain = chain};
  for (uint32_t i = 0; i < count; i++) {
    context.ranges[i] = whole_range(arena, summary, &summary->quantities.at[i]);
    context.losses[i] = loss;
  }
  return context;
}

// An access that would leave the joined object leaves either of the two.
static Extent joined_extent(Extent a, Extent b) {
  if (!a.bytes || !b.bytes)
    return (Extent){0};
  if (a.variable == b.variable && a.bytes == b.bytes && a.offset == b.offset)
    return a;
  uint64_t before = a.offset > b.offset ? a.offset : b.offset;
  uint64_t after =
      a.bytes - a.offset > b.bytes - b.offset ? a.bytes - a.offset : b.bytes - b.offset;
  return (Extent){NULL, before + after, before};
}

static bool is_same_extent(Extent a, Extent b) {
  return a.variable == b.variable && a.bytes == b.bytes && a.offset == b.offset;
}

static bool covers(const FunctionSummary *summary, const Context *wide, const Context *narrow) {
  for (uint32_t i = 0; i < summary->quantities.count; i++)
    if (!interval_within(narrow->ranges[i], wide->ranges[i]))
      return false;
  for (uint32_t i = 0; i < summary->parameter_count; i++)
    if (!is_same_extent(joined_extent(wide->extents[i], narrow->extents[i]), wide->extents[i]))
      return false;
  return true;
}

static void grow(Arena *arena, const FunctionSummary *summary, Context *context,
                 const Context *more) {
  context->growths += context->is_analyzed;
  context->is_analyzed = false;
  bool widens = context->growths > GROWTHS_BEFORE_WIDENING;
  for (uint32_t i = 0; i < summary->quantities.count; i++) {
    Interval *range = &context->ranges[i];
    Interval limit =
        widens ? whole_range(arena, summary, &summary->quantities.at[i]) : more->ranges[i];
    if (int_less(more->ranges[i].low, range->low))
      range->low = int_copy(arena, limit.low);
    if (int_less(range->high, more->ranges[i].high)) {
      range->high = int_copy(arena, limit.high);
      context->losses[i] = more->losses[i];
      context->chain =
          more->chain.caller == &context->chain || context->growths ? context->chain : more->chain;
    }
  }
  for (uint32_t i = 0; i < summary->parameter_count; i++) {
    Extent joined = joined_extent(context->extents[i], more->extents[i]);
    context->extents[i] =
        widens && !is_same_extent(joined, context->extents[i]) ? (Extent){0} : joined;
  }
}

static uint32_t most_contexts(const CallNode *node) {
  size_t bytes = node->unit->definitions.at[node->definition].bytes + 1;
  return BYTES_FOR_CONTEXTS / bytes < MAX_CONTEXTS ? (uint32_t)(BYTES_FOR_CONTEXTS / bytes) + 1
                                                   : MAX_CONTEXTS;
}

static void add_context(WholeProgram *program, const CallNode *node, const Context *context) {
  Arena *arena = program->arena;
  FunctionSummary *summary = summary_of(program, node);
  vec_each (known, &summary->contexts)
    if (covers(summary, *known, context))
      return;
  if (summary->contexts.count == most_contexts(node)) {
    grow(arena, summary, vec_last(&summary->contexts), context);
    return;
  }
  Context kept = context_new(arena, summary, context->chain, (LostBound){0});
  for (uint32_t i = 0; i < summary->quantities.count; i++) {
    kept.ranges[i] = (Interval){int_copy(arena, context->ranges[i].low),
                                int_copy(arena, context->ranges[i].high)};
    kept.losses[i] = context->losses[i];
  }
  for (uint32_t i = 0; i < summary->parameter_count; i++)
    kept.extents[i] = context->extents[i];
  vec_push(arena, &summary->contexts, arena_copy(arena, &kept, sizeof kept));
}

static void add_empty_context(WholeProgram *program, const CallNode *node, const CallChain *caller,
                              LostBound loss) {
  CallChain chain = {node->symbol->declared.name, caller, loss.line};
  Context context = context_new(program->scratch, summary_of(program, node), chain, loss);
  if (summary_of(program, node)->needs_contexts)
    add_context(program, node, &context);
}

// ---- Ways in ----

// Start-up code may leave a section alone, as it does `.noinit`.
static bool starts_as_initialized(const Variable *variable) {
  const Declaration *declared = variable ? &variable->symbol->declared : NULL;
  return variable && (variable->is_constant ||
                      (!variable->is_exposed && declared->initializer && !declared->is_kept));
}

// The variable that a pointer leads into when the program starts, and how far; or NULL.
static Variable *initial_target(const WholeProgram *program, const FunctionSummary *summary,
                                uint32_t index, int64_t *offset) {
  const Input *input = &summary->inputs.at[index];
  *offset = 0;
  if (input->kind != INPUT_READ)
    return input->variable;
  const Variable *holder = initial_target(program, summary, input->base, offset);
  *offset += input->offset;
  return starts_as_initialized(holder) ? variable_initial_pointer(program, holder, offset) : NULL;
}

static void enter(WholeProgram *program, const CallNode *node) {
  Arena *scratch = program->scratch;
  const FunctionSummary *summary = summary_of(program, node);
  Str name = node->symbol->declared.name;
  Context context = context_new(scratch, summary, (CallChain){.function = name},
                                (LostBound){LOST_OUTSIDE, .function = name});
  for (uint32_t i = 0; i < summary->quantities.count; i++)
    if (summary->inputs.at[summary->quantities.at[i].input].kind == INPUT_READ)
      context.losses[i].how = LOST_ON_ENTRY;
  for (uint32_t i = 0; call_node_starts_once(node) && i < summary->quantities.count; i++) {
    const Quantity *quantity = &summary->quantities.at[i];
    const Input *input = &summary->inputs.at[quantity->input];
    int64_t offset = 0;
    const Variable *variable = input->kind == INPUT_READ && quantity->subtrahend == NO_INDEX
                                   ? initial_target(program, summary, input->base, &offset)
                                   : NULL;
    Int bits;
    if (starts_as_initialized(variable) &&
        variable_initial_value(variable, scratch, (uint64_t)(offset + input->offset),
                               input->width / 8, &bits)) {
      bits = int_wrap(scratch, bits, input->width, quantity->signedness);
      context.ranges[i] = (Interval){bits, bits};
    }
  }
  add_context(program, node, &context);
}

// ---- Analyzing under a context ----

static void assume_variables(const Visit *visit, Analysis *analysis) {
  Slice slice = instance_demands(visit->instance);
  vec_each (value, &slice.values) {
    const Op *load = value_def_if(*value, OP_LOAD);
    if (!load || (*value)->type->kind != TYPE_INTEGER ||
        (*value)->width != 8 * load->data.access.bytes ||
        (load->flags & FLAG_ORDERED && !map_get(&visit->instance->unsettled, load->id)))
      continue;
    CellValues values;
    Variable *variable = variable_accessed(load, &values.cells);
    if (!variable || !variable_values(visit->program, variable, &values))
      continue;
    for (Signedness s = UNSIGNED; s <= SIGNED; s++)
      analysis_narrow(analysis, *value, s, values.range[s]);
    if (interval_is_point(values.range[UNSIGNED]))
      analysis_bind(analysis, *value, values.range[UNSIGNED].low);
  }
}

static void assume_context(void *context, Analysis *analysis) {
  const Visit *visit = context;
  ExprPool *pool = analysis_pool(analysis);
  const FunctionSummary *summary = summary_of(visit->program, visit->instance->node);
  assume_variables(visit, analysis);
  for (int differences = 0; differences < 2; differences++)
    for (uint32_t i = 0; i < summary->quantities.count; i++) {
      const Quantity *quantity = &summary->quantities.at[i];
      Interval range = visit->context->ranges[i];
      const Value *value = kept_value(&visit->instance->inputs, quantity->input);
      if (!value || (quantity->subtrahend != NO_INDEX) != differences)
        continue;
      const Value *other =
          differences ? kept_value(&visit->instance->inputs, quantity->subtrahend) : NULL;
      if (other && (int_is_finite(range.low) || int_is_finite(range.high))) {
        Expr difference =
            expr_sub(pool, analysis_plain_value(analysis, value, quantity->signedness),
                     analysis_plain_value(analysis, other, quantity->signedness));
        analysis_assume(analysis, expr_within(pool, difference, range));
      } else if (!differences && value_block(value) && interval_is_point(range)) {
        analysis_bind(analysis, value, range.low);
      } else if (!differences && value_block(value)) {
        analysis_narrow(analysis, value, quantity->signedness, range);
      }
    }
}

// ---- What a visit finds ----

static LostBound loss_of(const Visit *visit, const Loop *loop) {
  Analysis *analysis = visit->instance->subject->bound;
  const LoopAnswer *answer = analysis_answer(analysis, loop);
  Expr formula = answer->trips.count ? answer->trips.count : answer->max_trips.count;
  LostBound loss = loss_in_loop(visit->instance, visit->memory, loop);
  return loss.how || !formula ? loss
                              : loss_in_formula(visit->instance, visit->memory,
                                                analysis_entry_facts(analysis, loop), formula);
}

static void note_loop(const Visit *visit, const Loop *loop) {
  WholeProgram *program = visit->program;
  Arena *arena = program->arena;
  Subject *subject = visit->instance->subject;
  void **slot = map_slot(arena, &summary_of(program, visit->instance->node)->over_calls.loops,
                         loop->header->position);
  LoopOverCalls *known = *slot = *slot ? *slot : arena_new(arena, LoopOverCalls);
  const LoopAnswer *answer = analysis_answer(subject->bound, loop);
  if (answer->is_unreachable)
    return;
  Int most;
  bool has_value = subject_trips(subject, loop, &most);
  most = int_copy(
      arena, has_value ? most : program->client.most_trips(program->client.context, subject, loop));
  known->has_value =
      has_value && (!known->is_reached || (known->has_value && int_equal(known->most, most)));
  known->assumes_pointers_meet |= (answer_trips_assume(answer) & ASSUMES_POINTERS_MEET) != 0;
  bool is_array = int_less(int_of(FEW_FIELDS), answer->trips_within_array);
  Int within_arrays = has_value || !is_array ? most : int_min(most, answer->trips_within_array);
  if (int_less(within_arrays, most) &&
      (!known->array_access || int_less(known->most_within_arrays, within_arrays)))
    known->array_access = answer->array_access->position;
  known->most_within_arrays = int_max(known->most_within_arrays, int_copy(arena, within_arrays));
  if (!known->is_reached || int_less(known->most, most)) {
    known->most = most;
    known->worst = &visit->context->chain;
    known->lost = range_is_telling((Interval){most, most}) ? (LostBound){0} : loss_of(visit, loop);
  }
  known->is_reached = true;
}

static Extent extent_of(const Visit *visit, const Value *pointer) {
  Pointer p = pointers_get(memory_pointers(visit->memory), pointer);
  const Op *object = p.base->def;
  uint64_t bytes = !object                     ? 0
                   : object->code == OP_GLOBAL ? object->data.global->bytes
                   : object->code == OP_SLOT   ? object->data.bytes
                                               : 0;
  return p.offset >= 0 && (uint64_t)p.offset <= bytes && bytes
             ? (Extent){variable_at(p.base), bytes, (uint64_t)p.offset}
             : (Extent){0};
}

static Interval bounds_of(Facts *facts, Expr e) {
  Interval range = facts_range(facts, e);
  return interval_is_point(range)
             ? range
             : (Interval){facts_lower_bound(facts, e), facts_upper_bound(facts, e)};
}

static void note_call(const Visit *visit, const InstanceCall *call) {
  WholeProgram *program = visit->program;
  Subject *subject = visit->instance->subject;
  Analysis *analysis = subject->bound;
  const FunctionSummary *callee = summary_of(program, call->callee);
  const Block *block = call->call->block;
  if (!callee->needs_contexts || facts_are_contradictory(analysis_facts_at(analysis, block)))
    return;
  CallChain chain = {call->callee->symbol->declared.name, &visit->context->chain,
                     instance_line(visit->instance, call->call)};
  Context context = context_new(subject->arena, callee, chain, (LostBound){0});
  for (uint32_t i = 0; i < callee->quantities.count; i++) {
    const Quantity *quantity = &callee->quantities.at[i];
    bool is_difference = quantity->subtrahend != NO_INDEX;
    const Value *value = kept_value(&call->inputs, quantity->input),
                *other = is_difference ? kept_value(&call->inputs, quantity->subtrahend) : NULL;
    if (!value || (is_difference && !other))
      continue;
    Expr e = analysis_value_at(analysis, value, quantity->signedness, block);
    if (other)
      e = expr_sub(analysis_pool(analysis), e,
                   analysis_value_at(analysis, other, quantity->signedness, block));
    Facts *facts = analysis_facts_at(analysis, block);
    Interval range = interval_meet(context.ranges[i], bounds_of(facts, e));
    if (!interval_is_empty(range))
      context.ranges[i] = range;
    if (!is_difference && !range_is_telling(context.ranges[i]))
      context.losses[i] = loss_in_formula(visit->instance, visit->memory, facts, e);
  }
  for (uint32_t i = 0;
       callee->wants_extents && i < callee->parameter_count && i < call->call->operand_count; i++)
    if (callee->inputs.at[i].is_pointer && callee->inputs.at[i].width &&
        call->call->operands[i]->type->kind == TYPE_POINTER)
      context.extents[i] = extent_of(visit, call->call->operands[i]);
  add_context(program, call->callee, &context);
}

static void note_store(const Visit *visit, const Op *store) {
  Analysis *analysis = visit->instance->subject->bound;
  CellValues values = {.range = {INTERVAL_ALL, INTERVAL_ALL}};
  Variable *variable = variable_accessed(store, &values.cells);
  const Value *value = store->operands[0];
  if (!variable || !variable->is_private || variable->is_untracked)
    return;
  bool is_integer = visit->instance->is_expanded && value->type->kind == TYPE_INTEGER &&
                    value->width == 8 * values.cells.bytes;
  if (is_integer && !value_constant(value) &&
      facts_are_contradictory(analysis_facts_at(analysis, store->block)))
    return;
  for (Signedness s = UNSIGNED; is_integer && s <= SIGNED; s++) {
    Expr e = value_constant(value) ? analysis_plain_value(analysis, value, s)
                                   : analysis_value_at(analysis, value, s, store->block);
    values.range[s] = expr_is_const(e) ? (Interval){e->value, e->value}
                                       : facts_range(analysis_facts_at(analysis, store->block), e);
  }
  variable_note_store(visit->program, variable, values);
}

// Of a call whose values are not known: it has too many targets or was inlined, or its function
// could not be expanded. `call` may be NULL.
static void note_site(const Visit *visit, const CallSite *site, const Op *call) {
  WholeProgram *program = visit->program;
  if (!site || program->callees[site->targets->index].round == program->round)
    return;
  program->callees[site->targets->index].round = program->round;
  const NodeVec *targets = &site->targets->nodes;
  LostBound loss = {targets->count > MAX_INFORMED_TARGETS ? LOST_AMONG_TARGETS : LOST_OTHERWISE,
                    visit->instance->node->symbol->declared.name,
                    .line = call ? instance_line(visit->instance, call) : 0};
  vec_each (callee, targets)
    add_empty_context(program, *callee, &visit->context->chain, loss);
}

static void visit_function(WholeProgram *program, const CallNode *node, Context *context) {
  arena_reset(program->scratch);
  context->is_analyzed = true;
  Instance *instance = instance_new(program, node, program->scratch, context, false);
  Subject *subject = instance->subject;
  Visit visit = {program, instance, context, memory_new(subject->function, subject->cfg)};
  subject->constraints = (Constraints){&visit, instance->is_expanded ? assume_context : NULL};
  program->client.analyze(program->client.context, subject);
  summary_of(program, node)->over_calls.is_reached = true;
  vec_each (loop, &subject->cfg->loops)
    note_loop(&visit, *loop);
  vec_each (block, &subject->cfg->blocks)
    block_each_op (op, *block)
      if (op->code == OP_STORE && !(op->flags & FLAG_SPECULATIVE))
        note_store(&visit, op);
  vec_each (call, &instance->calls)
    note_call(&visit, call);
  vec_each (call, &instance->uninformed)
    if (!facts_are_contradictory(analysis_facts_at(subject->bound, (*call)->block)))
      note_site(&visit, call_graph_site(program->graph, node->unit, *call), *call);
  for (uint32_t i = 0; instance->is_expanded && i < instance->inlined.count; i++)
    note_site(&visit, call_graph_site(program->graph, node->unit, instance->inlined.at[i]), NULL);
  for (uint32_t i = 0; !instance->is_expanded && i < node->calls.count; i++)
    note_site(&visit, node->calls.at[i], NULL);
}

static void visit_component(WholeProgram *program, const Component *component) {
  vec_each (node, &component->members)
    if ((*node)->ways_in && summary_of(program, *node)->needs_contexts)
      enter(program, *node);
  vec_each (node, &component->members)
    summary_of(program, *node)->outer_contexts = summary_of(program, *node)->contexts.count;
  for (bool has_news = true; has_news;) {
    has_news = false;
    vec_each (node, &component->members) {
      const FunctionSummary *summary = summary_of(program, *node);
      for (uint32_t i = 0; i < summary->contexts.count; i++) {
        if (summary->contexts.at[i]->is_analyzed)
          continue;
        visit_function(program, *node, summary->contexts.at[i]);
        has_news = true;
      }
    }
  }
}

static bool lacks_a_bound(const WholeProgram *program) {
  vec_each (node, &program->graph->nodes) {
    const Map *loops = &summary_of(program, *node)->over_calls.loops;
    for (uint32_t i = 0; i < loops->capacity; i++) {
      const LoopOverCalls *loop = loops->entries[i].value;
      if (loop && !range_is_telling((Interval){loop->most, loop->most}))
        return true;
    }
  }
  return false;
}

void propagate_contexts(WholeProgram *program) {
  const CallGraph *graph = program->graph;
  for (program->round = 1;; program->round++) {
    for (uint32_t i = graph->components.count; i-- > 0;)
      visit_component(program, graph->components.at[i]);
    if (program->round == MAX_PROGRAM_ROUNDS || !variables_keep_stores(program) ||
        !lacks_a_bound(program))
      return;
    vec_each (node, &graph->nodes) {
      summary_of(program, *node)->contexts.count = 0;
      summary_of(program, *node)->over_calls = (OverCalls){0};
    }
  }
}
