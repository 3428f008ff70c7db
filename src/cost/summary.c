#include "cost/summary.h"

#include "expr/rewrite.h"
#include "ir/mlir/globals.h"
#include "program/variables.h"

ProgramCosts *program_costs_empty(WholeProgram *program, Arena *scratch) {
  ProgramCosts costs = {
      program, .summaries = arena_array(program->arena, CostSummary, program->graph->nodes.count)};
  program->scratch = scratch;
  return arena_copy(program->arena, &costs, sizeof costs);
}

static void note_targets(Frame *frame) {
  const Instance *instance = frame->instance;
  for (uint32_t i = 0; i < instance->calls.count; i++)
    if (!i || instance->calls.at[i - 1].call != instance->calls.at[i].call)
      frame_note(frame, instance->calls.at[i].call)->targets = &instance->calls.at[i];
}

static void note_hidden_loop(void *frame, const Op *op) {
  ((Frame *)frame)->has_hidden_work |= mlir_may_hide_loop(op);
}

static void find_hidden_work(Frame *frame) {
  const CallNode *node = frame->node;
  Map seen = {0};
  mlir_each_op(node->unit->definitions.at[node->definition].func, note_hidden_loop, frame);
  region_each_block (block, frame->basis->function->body)
    block_each_op (op, block)
      if (op->code == OP_CALL && op->data.callee.length)
        *map_slot(frame_pool(frame)->arena, &seen, op->position) = op;
  vec_each (site, &node->calls)
    frame->has_hidden_work |= !map_get(&seen, (*site)->position);
}

Frame *frame_new(ProgramCosts *costs, const CallNode *node, const NodeVec *group) {
  Arena *scratch = costs->program->scratch;
  Instance *instance = instance_new(costs->program, node, scratch, NULL, false);
  Subject *subject = instance->subject;
  subject->bound = subject->analysis = subject_new_analysis(subject);
  analysis_run(subject->analysis);
  Frame *frame = arena_new(scratch, Frame);
  *frame = (Frame){costs, node, group, instance,
                   .basis = basis_new(subject->analysis, subject->function, subject->cfg, NULL)};
  *cost_summary_of(costs, node) = (CostSummary){0};
  note_targets(frame);
  if (subject->flat)
    find_hidden_work(frame);
  return frame;
}

CallNote *frame_note(Frame *frame, const Op *call) {
  Arena *arena = frame->instance->subject->arena;
  void **slot = map_slot(arena, &frame->notes, call->id);
  if (!*slot) {
    CallNote note = {call_graph_site(frame->costs->program->graph, frame->node->unit, call),
                     .lacking = NO_INDEX};
    *slot = arena_copy(arena, &note, sizeof note);
  }
  return *slot;
}

// ---- Inputs ----

// Calls load it from now on.
static uint32_t demanded(Frame *frame, Input input) {
  WholeProgram *program = frame->costs->program;
  FunctionSummary *summary = summary_of(program, frame->node);
  uint32_t index = 0;
  while (index < summary->inputs.count && !inputs_are_same(&summary->inputs.at[index], &input))
    index++;
  if (index == summary->inputs.count)
    vec_push(program->arena, &summary->inputs, input);
  summary->inputs.at[index].is_in_cost = true;
  return index;
}

// A parameter that is passed by copy has the contents of the caller's object but not its address,
// so it may only be followed.
static uint32_t input_of(Frame *frame, Expr leaf, bool is_followed) {
  const Value *value = basis_value(frame->basis, leaf);
  const Datum *datum = basis_datum(frame->basis, leaf);
  FunctionSummary *summary = summary_of(frame->costs->program, frame->node);
  bool is_pointer = value->type->kind == TYPE_POINTER;
  if (!datum && !value->def) {
    if (value->index >= summary->inputs.count ||
        (is_pointer && !is_followed && frame->basis->function->copies_arguments))
      return NO_INDEX;
    summary->inputs.at[value->index].is_in_cost = true;
    return value->index;
  }
  if (!datum)
    return variable_at(value) ? demanded(frame, (Input){INPUT_ADDRESS, variable_at(value),
                                                        .width = value->width, .is_pointer = true})
                              : NO_INDEX;
  int64_t offset = 0;
  Expr pointer = datum_base(frame->basis, datum, &offset);
  uint32_t base = pointer ? input_of(frame, pointer->args[0], true) : NO_INDEX;
  if (datum->kind != DATUM_READ)
    return offset ? NO_INDEX : base;
  if (base == NO_INDEX || value->width != 8 * value->def->data.access.bytes ||
      (!is_pointer && value->type->kind != TYPE_INTEGER))
    return NO_INDEX;
  return demanded(frame, (Input){INPUT_READ, NULL, base, offset, value->width, is_pointer,
                                 .region = value->def->data.access.region,
                                 .tag = value->def->data.access.tag});
}

uint32_t frame_symbol(Frame *frame, Expr leaf) {
  for (uint32_t i = 0; i < frame->leaves.count; i++)
    if (frame->leaves.at[i] == leaf)
      return i;
  const Datum *datum = basis_datum(frame->basis, leaf);
  CostSymbol symbol = {datum ? datum->kind : DATUM_READ, input_of(frame, leaf, false),
                       datum ? datum->link : 0, .width = leaf->width};
  symbol.is_changed =
      datum && (datum->kind == DATUM_LENGTH ? frame->basis->changes_links : datum->is_changed);
  vec_push(frame->costs->program->arena, &cost_summary_of(frame->costs, frame->node)->symbols,
           symbol);
  vec_push(frame_pool(frame)->arena, &frame->leaves, leaf);
  return frame->leaves.count - 1;
}

static Expr export_rule(Rewriter *rewriter, Expr e) {
  return expr_is_leaf(e)
             ? expr_symbol(rewriter->pool, frame_symbol(rewriter->context, e) + 1, e->width)
             : NULL;
}

Expr frame_export(Frame *frame, Expr e) {
  return rewrite(&(Rewriter){frame->costs->program->pool, export_rule, frame, .copies = true}, e);
}

// ---- Arguments ----

const Value *frame_argument(Frame *frame, const Op *call, const CallNode *callee, uint32_t input) {
  const FunctionSummary *summary = summary_of(frame->costs->program, callee);
  const CallNote *note = frame_note(frame, call);
  if (input == NO_INDEX || call->code != OP_CALL)
    return NULL;
  if (input < summary->parameter_count) {
    uint32_t count = call->operand_count - !call->data.callee.length;
    const Value *argument = input < count ? call->operands[input] : NULL;
    return argument && argument->width == summary->inputs.at[input].width ? argument : NULL;
  }
  const NodeVec *targets = &note->site->targets->nodes;
  for (uint32_t i = 0; note->targets && i < targets->count && i < MAX_INFORMED_TARGETS; i++)
    if (targets->at[i] == callee)
      return kept_value(&note->targets[i].inputs, input);
  return NULL;
}
