#include "report/depths.h"

#include "cost/calls.h"
#include "cost/recursion.h"

// Unseen code may call back as often as it likes, with any arguments.
static bool is_tried(const Coverage *coverage, const Component *component) {
  const CallNode *first = component->members.at[0];
  if (!component->is_recursive || component->members.count > MAX_GROUP || !first->is_reached ||
      !coverage->functions[first->index].is_whole)
    return false;
  vec_each (node, &component->members)
    vec_each (site, &(*node)->calls)
      vec_each (callees, &(*site)->callbacks)
        if ((*callees)->component == component)
          return false;
  return true;
}

bool depths_are_wanted(const Coverage *coverage) {
  vec_each (component, &coverage->graph->components)
    if (is_tried(coverage, *component))
      return true;
  return false;
}

// What the user has said of the parameters.
static void assume_given(Frame *frame, const Given *given, Facts *facts) {
  Subject *subject = frame->instance->subject;
  const Block *entry = subject->cfg->blocks.at[0];
  ExprPool *pool = frame_pool(frame);
  subject_analyze(subject, given);
  vec_each (parameter, &entry->parameters)
    for (Signedness s = UNSIGNED; (*parameter)->type->kind == TYPE_INTEGER && s <= SIGNED; s++) {
      Expr value = analysis_value_at(subject->bound, *parameter, s, entry);
      Facts *known = analysis_facts_at(subject->bound, entry);
      Interval range = {facts_lower_bound(known, value), facts_upper_bound(known, value)};
      facts_assume(facts, expr_within(pool, basis_plain(frame->basis, *parameter, s), range));
    }
}

// NULL if the depth does not depend on it.
static Expr input_as_read(Frame *frame, uint32_t input, Signedness signedness) {
  const CostSummary *summary = cost_summary_of(frame->costs, frame->node);
  for (uint32_t i = 0; i < summary->symbols.count; i++)
    if (summary->symbols.at[i].input == input && summary->symbols.at[i].kind == DATUM_READ)
      return expr_lift(frame_pool(frame), frame->leaves.at[i], signedness);
  return NULL;
}

static void assume_context(Frame *frame, const Context *context, Facts *facts) {
  ExprPool *pool = frame_pool(frame);
  const FunctionSummary *summary = summary_of(frame->costs->program, frame->node);
  for (uint32_t i = 0; i < summary->quantities.count; i++) {
    const Quantity *quantity = &summary->quantities.at[i];
    Expr value = input_as_read(frame, quantity->input, quantity->signedness);
    Expr other = quantity->subtrahend == NO_INDEX
                     ? pool->zero
                     : input_as_read(frame, quantity->subtrahend, quantity->signedness);
    if (value && other)
      facts_assume(facts, expr_within(pool, expr_sub(pool, value, other), context->ranges[i]));
  }
}

static void add_call(Depth *depth, Frame *frame, Facts *facts, Expr calls) {
  if (facts_are_contradictory(facts))
    return;
  Int most = facts_upper_bound(facts, facts_simplify(facts, calls));
  depth->is_bounded &= facts_prove(facts, frame->basis->condition);
  depth->most = int_max(depth->most, int_plus(frame->costs->program->arena, most, 1));
}

// The condition of the bound has to hold wherever the recursion is entered.
static void add_calls(Depth *depth, Frame *frame, Facts *facts, Expr calls) {
  const WholeProgram *program = frame->costs->program;
  const FunctionSummary *summary = summary_of(program, frame->node);
  if (!program->client.analyze)
    add_call(depth, frame, facts, calls);
  for (uint32_t i = 0; i < summary->outer_contexts; i++) {
    uint32_t mark = facts_mark(facts);
    assume_context(frame, summary->contexts.at[i], facts);
    add_call(depth, frame, facts, calls);
    facts_release(facts, mark);
  }
}

Depth *depths_new(const Coverage *coverage, WholeProgram *program, Arena *scratch,
                  const Given *given, Findings *findings, Arena *lasting) {
  const CallGraph *graph = coverage->graph;
  Depth *depths = arena_array(program->arena, Depth, graph->components.count);
  ProgramCosts *costs = program_costs_empty(program, scratch);
  vec_each (component, &graph->components) {
    Frame *frames[MAX_GROUP];
    const NodeVec *members = &(*component)->members;
    const Expr *calls =
        is_tried(coverage, *component) ? group_depths(costs, members, frames) : NULL;
    Depth *depth = &depths[(*component)->index];
    depth->is_bounded = calls;
    for (uint32_t i = 0; calls && i < members->count; i++) {
      Facts *facts = bare_facts(frame_pool(frames[i]));
      assume_given(frames[i], given, facts);
      findings_add_values(findings, lasting, frames[i]->instance->subject);
      add_calls(depth, frames[i], facts, calls[i]);
    }
  }
  arena_reset(scratch);
  return depths;
}
