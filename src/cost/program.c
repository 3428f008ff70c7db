#include "cost/program.h"

#include "base/scc.h"
#include "cost/calls.h"
#include "cost/recursion.h"
#include "cost/results.h"
#include "expr/rewrite.h"

#include <stdlib.h>

typedef struct {
  ProgramCosts *costs;
  CostClient client;
  Arena *scratch;
  const Component *component; // that is being split
  Vec(uint32_t) * callees;    // by member: those that it calls other than on failure paths
} Pass;

// ---- Summaries ----

static bool is_length(const Basis *basis, Expr leaf) {
  const Datum *datum = basis_datum(basis, leaf);
  return datum && datum->kind == DATUM_LENGTH;
}

// That links do not change is said of every list, and it is enough to say it of those in the bound.
static void drop_idle_lengths(Frame *frame) {
  ExprVec *stable = &frame->basis->stable, kept = {0};
  ExprPool *pool = frame_pool(frame);
  bool has_length = false;
  vec_each (leaf, stable) {
    if (is_length(frame->basis, *leaf) &&
        !(frame->cost.known && expr_mentions(pool, frame->cost.known, *leaf)))
      continue;
    has_length |= is_length(frame->basis, *leaf);
    vec_push(pool->arena, &kept, *leaf);
  }
  if (has_length)
    *stable = kept;
}

static void summarize_cost(Frame *frame, bool has_borrowed) {
  CostSummary *summary = cost_summary_of(frame->costs, frame->node);
  Cost *cost = &frame->cost;
  drop_idle_lengths(frame);
  if (!cost->steps)
    return;
  bound_result(frame);
  summary->steps = frame_export(frame, cost->steps);
  summary->condition = frame_export(frame, frame->basis->condition);
  summary->has_borrowed = has_borrowed;
  summary->is_conditional = has_borrowed || frame->basis->stable.count;
  vec_each (leaf, &frame->basis->stable) {
    uint32_t index = frame_symbol(frame, *leaf);
    summary->symbols.at[index].is_stable = true;
  }
}

// What one function of a recursion takes not to change, the others do too.
static bool borrows(Frame *const *frames, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (frames[i]->borrowed.count || (count > 1 && frames[i]->basis->stable.count))
      return true;
    vec_each (callee, &frames[i]->counted)
      if (cost_summary_of(frames[i]->costs, *callee)->has_borrowed)
        return true;
  }
  return false;
}

// ---- Functions and recursions ----

static void finish(const Pass *pass, Frame *const *frames, uint32_t count) {
  bool has_borrowed = borrows(frames, count);
  for (uint32_t i = 0; i < count; i++)
    summarize_cost(frames[i], has_borrowed);
  pass->client.take(pass->client.context, frames, count);
}

// An argument may have been lost in a local whose address only small functions take, as those of
// C++ do with an iterator.
static bool may_gain_by_inlining(Frame *frame) {
  const Op *call = frame->cost.fault ? frame->cost.fault->call : NULL;
  const CallNode *callee = call ? frame_note(frame, call)->worst : NULL;
  if (!call || (callee && !cost_summary_of(frame->costs, callee)->steps))
    return false;
  vec_each (other, &frame->instance->calls)
    for (uint32_t i = 0; i < other->call->operand_count; i++)
      if (value_def_if(other->call->operands[i], OP_SLOT))
        return true;
  return false;
}

static void cost_alone(const Pass *pass, const CallNode *node, const NodeVec *group) {
  arena_reset(pass->scratch);
  Frame *frame = frame_new(pass->costs, node, group);
  frame_add_up(frame);
  if (group) {
    frame_give_up(frame);
  } else if (may_gain_by_inlining(frame)) {
    FunctionSummary *summary = summary_of(pass->costs->program, node);
    arena_reset(pass->scratch);
    summary->inlines_all = true;
    frame = frame_new(pass->costs, node, NULL);
    summary->inlines_all = false;
    frame_add_up(frame);
  }
  finish(pass, &frame, 1);
}

static void cost_together(const Pass *pass, const NodeVec *members) {
  Frame *frames[MAX_GROUP];
  group_add_up(pass->costs, members, frames);
  finish(pass, frames, members->count);
}

// ---- Components ----
//
// A component of the call graph also has the cycles through unseen code and through failure paths.
// Costs leave those out, so it is split into the cycles that remain.

static void find_callees(Pass *pass, uint32_t member) {
  arena_reset(pass->scratch);
  const NodeVec *members = &pass->component->members;
  WholeProgram *program = pass->costs->program;
  const CallNode *node = members->at[member];
  Frame frame = {.instance = instance_new(program, node, pass->scratch, NULL, false)};
  vec_each (block, &frame.instance->subject->cfg->blocks)
    block_each_op (op, *block) {
      const CallSite *site =
          op->code == OP_CALL ? call_graph_site(program->graph, node->unit, op) : NULL;
      for (uint32_t i = 0; site && i < site->targets->nodes.count; i++) {
        uint32_t callee = group_index(members, site->targets->nodes.at[i]);
        if (callee != NO_INDEX && (callee == member || !is_on_failure_path(&frame, *block)))
          vec_push(program->arena, &pass->callees[member], callee);
      }
    }
  vec_each (call, &frame.instance->inlined) {
    const CallSite *site = call_graph_site(program->graph, node->unit, *call);
    const CallNode *callee = site ? call_site_callee(site) : NULL;
    if (callee && group_index(members, callee) != NO_INDEX)
      vec_push(program->arena, &pass->callees[member], group_index(members, callee));
  }
}

static uint32_t next_callee(void *context, uint32_t member, uint32_t *cursor) {
  const Pass *pass = context;
  return *cursor < pass->callees[member].count ? pass->callees[member].at[(*cursor)++] : NO_VERTEX;
}

static void cost_cycle(void *context, const uint32_t *members, uint32_t count) {
  const Pass *pass = context;
  NodeVec group = {0};
  bool is_recursive = count > 1;
  for (uint32_t i = 0; i < count; i++)
    vec_push(pass->costs->program->arena, &group, pass->component->members.at[members[i]]);
  qsort(group.at, count, sizeof(CallNode *), call_nodes_compare);
  vec_each (callee, &pass->callees[members[0]])
    is_recursive |= *callee == members[0];
  if (is_recursive && count <= MAX_GROUP)
    cost_together(pass, &group);
  else
    vec_each (node, &group)
      cost_alone(pass, *node, is_recursive ? &group : NULL);
}

static void cost_component(Pass *pass, const Component *component) {
  Arena *arena = pass->costs->program->arena;
  uint32_t count = component->members.count;
  if (!component->is_recursive) {
    cost_alone(pass, component->members.at[0], NULL);
    return;
  }
  pass->component = component;
  pass->callees = arena_zeroed(arena, count * sizeof *pass->callees);
  for (uint32_t i = 0; i < count; i++)
    find_callees(pass, i);
  digraph_components(&(Digraph){pass, count, next_callee, cost_cycle}, arena);
}

ProgramCosts *program_costs_new(WholeProgram *program, Arena *scratch, CostClient client) {
  const CallGraph *graph = program->graph;
  ProgramCosts *costs = program_costs_empty(program, scratch);
  costs->wants_parts = client.wants_parts;
  Pass pass = {costs, client, .scratch = scratch};
  vec_each (component, &graph->components)
    if ((*component)->members.at[0]->is_reached)
      cost_component(&pass, *component);
  arena_reset(scratch);
  return costs;
}
