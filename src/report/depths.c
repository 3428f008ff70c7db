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

static Int greatest_over_calls(Frame *frame, Facts *facts, Expr depth) {
  const WholeProgram *program = frame->costs->program;
  if (!program->client.analyze)
    return facts_upper_bound(facts, depth);
  Int most = INT_ZERO;
  vec_each (context, &summary_of(program, frame->node)->contexts) {
    uint32_t mark = facts_mark(facts);
    assume_context(frame, *context, facts);
    if (!facts_are_contradictory(facts))
      most = int_max(most, facts_upper_bound(facts, facts_simplify(facts, depth)));
    facts_release(facts, mark);
  }
  return most;
}

Depth *depths_new(const Coverage *coverage, WholeProgram *program, Arena *scratch,
                  const Given *given, Findings *findings, Arena *lasting) {
  const CallGraph *graph = coverage->graph;
  Depth *depths = arena_array(program->arena, Depth, graph->components.count);
  ProgramCosts *costs = program_costs_empty(program, scratch);
  vec_each (component, &graph->components) {
    Frame *frames[MAX_GROUP];
    const NodeVec *members = &(*component)->members;
    const Expr *calls = is_tried(coverage, *component) ? group_depths(costs, members, frames) : NULL;
    Int most = INT_ZERO;
    for (uint32_t i = 0; calls && i < members->count; i++) {
      Facts *facts = bare_facts(frame_pool(frames[i]));
      assume_given(frames[i], given, facts);
      findings_add_values(findings, lasting, frames[i]->instance->subject);
      most = int_max(most, greatest_over_calls(frames[i], facts, calls[i]));
    }
    depths[(*component)->index] =
        (Depth){calls, calls ? int_copy(program->arena, int_plus(scratch, most, 1)) : INT_INFINITY};
  }
  arena_reset(scratch);
  return depths;
}
