// A caller substitutes what it passes into the formulas of its callee. A read is loaded just before
// the call, so it has what the caller has stored there, and is a value on entry only if nothing
// has.
#include "cost/calls.h"

#include "cost/estimate.h"
#include "cost/library.h"
#include "cost/measures.h"
#include "expr/rewrite.h"

#include <stdlib.h>

// Stands for a symbol of the callee whose value at the call is not known exactly.
enum { FIRST_STAND_IN = 1 << 29 };

// One target of one call.
typedef struct {
  Frame *frame;
  Totals *totals;
  const Op *call;
  const CallNode *callee;
  const CostSummary *summary;
  uint32_t lacking; // a symbol that has no bound; or NO_INDEX
} Target;

static const Value *argument_for(const Target *t, uint32_t input) {
  return frame_argument(t->frame, t->call, t->callee, input);
}

// ---- Substitution ----

static bool is_null(const Value *value) {
  return value->type->kind == TYPE_POINTER && value_constant(value) &&
         !int_sign(*value_constant(value));
}

// The caller's datum that `value` is, if it is read from where the callee reads that symbol.
static Datum *same_read(const Target *t, const CostSymbol *symbol, Expr value) {
  Basis *basis = t->frame->basis;
  const Input *input = &summary_of(t->frame->costs->program, t->callee)->inputs.at[symbol->input];
  const Datum *datum = expr_is_lifted_symbol(value) ? basis_datum(basis, value) : NULL;
  const Value *base = input->kind == INPUT_READ ? argument_for(t, input->base) : NULL;
  if (!datum || datum->kind != DATUM_READ || !base)
    return NULL;
  ExprPool *pool = frame_pool(t->frame);
  Expr address = expr_plus(pool, basis_plain(basis, base, UNSIGNED), input->offset);
  return expr_residue(pool, address, int_pow2(pool->arena, base->width)) == datum->address
             ? (Datum *)datum
             : NULL;
}

// The caller's types may not tell which member the callee reads, as behind a cast or a union.
static void pass_on_member(const Target *t, const CostSymbol *symbol, Expr value) {
  const Input *input = &summary_of(t->frame->costs->program, t->callee)->inputs.at[symbol->input];
  Datum *datum = symbol->member.name.length ? same_read(t, symbol, value) : NULL;
  int64_t offset;
  if (datum && datum_base(t->frame->basis, datum, &offset) && offset == input->offset)
    datum->member = symbol->member;
}

// As a string is by a loop of calls that append to it.
static bool is_changed_by_repeating(const Target *t, const CostSymbol *symbol) {
  return symbol->is_changed && cfg_info(t->frame->basis->cfg, t->call->block)->loop;
}

// NULL if it is not known exactly.
static Expr value_of(const Target *t, uint32_t index, Signedness signedness) {
  const CostSymbol *symbol = &t->summary->symbols.at[index];
  Basis *basis = t->frame->basis;
  const Value *argument = argument_for(t, symbol->input);
  if (!argument)
    return NULL;
  if (symbol->kind == DATUM_READ) {
    Expr value = basis_plain(basis, argument, signedness);
    pass_on_member(t, symbol, value);
    return value;
  }
  if (is_null(argument)) // a callee that went through it would be undefined
    return frame_pool(t->frame)->zero;
  if (is_changed_by_repeating(t, symbol))
    return NULL;
  Expr measure = symbol->kind == DATUM_STRLEN
                     ? string_length_at(basis, argument, t->call)
                     : list_length_at(basis, argument, symbol->link, t->call);
  if (measure && symbol->is_changed)
    note_changed_measure(basis, measure);
  return measure && signedness ? expr_wrap(frame_pool(t->frame), measure, symbol->width, SIGNED)
                               : measure;
}

static Expr import_rule(Rewriter *rewriter, Expr e) {
  if (!is_variable(e))
    return NULL;
  ExprPool *pool = rewriter->pool;
  Signedness signedness = e->kind == EXPR_SEXT;
  Expr value = value_of(rewriter->context, e->leaf - 1, signedness);
  if (value)
    return e->width ? expr_trunc(pool, value, e->width) : value;
  Expr stand_in =
      expr_symbol(pool, FIRST_STAND_IN + e->leaf - 1, e->width ? e->width : e->args[0]->width);
  return e->width ? stand_in : expr_lift(pool, stand_in, signedness);
}

static Expr imported(Target *t, Expr e) {
  return rewrite(&(Rewriter){frame_pool(t->frame), import_rule, t, .copies = true}, e);
}

static bool is_stand_in(void *context, Expr e) {
  const Target *t = context;
  return expr_is_leaf(e) && e->leaf - FIRST_STAND_IN < t->summary->symbols.count;
}

static bool is_known(void *context, Expr e) {
  const Target *t = context;
  return !expr_find(frame_pool(t->frame), e, FIRST_STAND_IN, is_stand_in, context);
}

static Expr upper_of_stand_in(Target *t, Term term) {
  uint32_t index = term.atom->leaf - FIRST_STAND_IN;
  const CostSymbol *symbol = &t->summary->symbols.at[index];
  const Value *string = symbol->kind == DATUM_STRLEN && !is_changed_by_repeating(t, symbol)
                            ? argument_for(t, symbol->input)
                            : NULL;
  Expr most = term.atom->kind != EXPR_ZEXT     ? NULL
              : int_sign(term.coefficient) < 0 ? frame_pool(t->frame)->zero
              : string                         ? string_bound(t->totals, string, t->call)
                                               : NULL;
  t->lacking = most ? t->lacking : index;
  return most;
}

static Expr upper_of_linear(void *context, Expr e) {
  Target *t = context;
  ExprPool *pool = frame_pool(t->frame);
  Expr sum = e;
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    if (is_known(t, term.atom))
      continue;
    Expr most = upper_of_stand_in(t, term);
    if (!most)
      return NULL;
    sum = expr_add_scaled(pool, expr_without(pool, sum, term), term.coefficient, most);
  }
  return sum;
}

static Int most_by_types(void *context, Expr e) {
  const Target *t = context;
  return facts_upper_bound(bare_facts(frame_pool(t->frame)), e);
}

// An upper bound of a formula of the callee, over the values at the call; or NULL.
static Expr upper_at_call(Target *t, Expr e) {
  return estimate(&(Estimator){frame_pool(t->frame), t, is_known, upper_of_linear, most_by_types},
                  imported(t, e));
}

// ---- Provisos ----

// A condition on entry to the caller that makes this one hold at the call; or NULL.
static Expr on_entry(Target *t, Expr condition) {
  Basis *basis = t->frame->basis;
  ExprPool *pool = frame_pool(t->frame);
  if (!is_known(t, condition))
    return NULL;
  Facts *facts = analysis_facts_at(basis->analysis, t->call->block);
  condition = facts_simplify(facts, condition);
  if (facts_prove(facts, condition))
    return pool->always;
  condition = basis_resolve(basis, condition);
  if (is_fixed_in(basis, condition, NULL))
    return condition;
  Expr lack = condition->kind == EXPR_NONNEGATIVE
                  ? upper_at(t->totals, expr_neg(pool, condition->args[0]), t->call->block)
                  : NULL;
  return lack ? facts_simplify(bare_facts(pool), expr_le(pool, lack, pool->zero)) : NULL;
}

static bool grant_condition(Target *t) {
  Basis *basis = t->frame->basis;
  ExprPool *pool = frame_pool(t->frame);
  ExprVec conjuncts = {0};
  add_conjuncts(pool, &conjuncts, imported(t, t->summary->condition));
  Expr all = basis->condition;
  vec_each (conjunct, &conjuncts) {
    Expr needed = on_entry(t, *conjunct);
    if (!needed || (needed != pool->always && !basis_allows(basis, LICENCE_ASSUMPTIONS)))
      return false;
    all = expr_and(pool, all, needed);
  }
  if (all == pool->never || budget_exceeds(&pool->budget, all->size, MAX_PROVISO_SIZE))
    return false;
  basis->condition = all;
  return true;
}

// The caller's datum for the same place in memory as a symbol of the callee; or NULL.
static Expr same_datum(Target *t, uint32_t index) {
  Basis *basis = t->frame->basis;
  const CostSymbol *symbol = &t->summary->symbols.at[index];
  Expr value = value_of(t, index, UNSIGNED);
  const Datum *datum = value && expr_is_lifted_symbol(value) ? basis_datum(basis, value) : NULL;
  if (!datum || !is_fixed_in(basis, value, NULL) || datum->kind != symbol->kind)
    return NULL;
  return datum->kind != DATUM_READ || same_read(t, symbol, value) ? value : NULL;
}

static bool grant_provisos(Target *t) {
  Frame *frame = t->frame;
  Arena *arena = frame_pool(frame)->arena;
  const CostSummary *summary = t->summary;
  if (summary->is_conditional && !basis_allows(frame->basis, LICENCE_ASSUMPTIONS))
    return false;
  if (!expr_is_const(summary->condition) && !grant_condition(t))
    return false;
  for (uint32_t i = 0; summary->is_conditional && i < summary->symbols.count; i++) {
    Expr own = summary->symbols.at[i].is_stable ? same_datum(t, i) : NULL;
    if (own)
      basis_assume_stable(frame->basis, own);
    else if (summary->symbols.at[i].is_stable)
      vec_push(arena, &frame->borrowed, (CalleeSymbol){t->callee, i});
  }
  vec_push(arena, &frame->counted, (CallNode *)t->callee);
  return true;
}

static Target target_of(Frame *frame, Totals *totals, const Op *call, const CallNode *callee) {
  return (Target){frame, totals, call, callee, cost_summary_of(frame->costs, callee), NO_INDEX};
}

// ---- Results ----

static Expr most_result(void *context, Totals *totals, const Op *call, Term term) {
  Frame *frame = context;
  const CallSite *site = frame_note(frame, call)->site;
  const CallNode *callee = site ? call_site_callee(site) : NULL;
  if (!callee || group_index(frame->group, callee) != NO_INDEX)
    return NULL;
  Target t = target_of(frame, totals, call, callee);
  bool is_negated = int_sign(term.coefficient) < 0;
  Expr bound = t.summary->most_result[is_negated], below = t.summary->most_result[true];
  bool is_natural = below && expr_is_const(below) && int_sign(below->value) <= 0;
  // A number is at most its own bits read as unsigned.
  bool reads_alike = (term.atom->kind == EXPR_SEXT) == t.summary->result_reading ||
                     (t.summary->result_reading == SIGNED ? is_natural : !is_negated);
  bound = bound && reads_alike ? upper_at_call(&t, bound) : NULL;
  return bound && grant_provisos(&t) ? bound : NULL;
}

// ---- Steps ----

uint32_t group_index(const NodeVec *group, const CallNode *node) {
  CallNode **found =
      group ? bsearch(&node, group->at, group->count, sizeof(CallNode *), call_nodes_compare)
            : NULL;
  return found ? (uint32_t)(found - group->at) : NO_INDEX;
}

// Without the step of the call itself.
static Expr steps_of_target(Target *t, CallNote *note) {
  ExprPool *pool = frame_pool(t->frame);
  if (group_index(t->frame->group, t->callee) != NO_INDEX) {
    note->is_recursive = true;
    return t->frame->group->count > MAX_GROUP ? NULL : pool->zero;
  }
  Expr steps = t->summary->steps ? upper_at_call(t, t->summary->steps) : NULL;
  note->lacking = steps ? NO_INDEX : t->lacking;
  note->fails_condition = steps && !grant_provisos(t);
  return note->fails_condition ? NULL : steps;
}

static bool is_worse(Expr a, Expr b) {
  return degree_of(a) != degree_of(b) ? degree_of(a) > degree_of(b) : int_less(b->value, a->value);
}

static Expr steps_of_targets(Frame *frame, Totals *totals, const Op *call, CallNote *note) {
  ExprPool *pool = frame_pool(frame);
  Expr greatest = NULL, worst = NULL;
  vec_each (callee, &note->site->targets->nodes) {
    Target t = target_of(frame, totals, call, *callee);
    Expr steps = steps_of_target(&t, note);
    if (!steps || !worst || is_worse(steps, worst)) {
      note->worst = *callee;
      worst = steps;
    }
    if (!steps || budget_exceeds(&pool->budget, steps->size, MAX_BOUND_SIZE))
      return NULL;
    greatest = greatest ? expr_max(pool, greatest, steps) : steps;
  }
  return expr_plus(pool, greatest, 1);
}

// What a comparison is given is not known, so only a constant cost of it can be counted.
static Expr steps_of_callback(Frame *frame, CallNote *note) {
  ExprPool *pool = frame_pool(frame);
  Int most = INT_ZERO;
  vec_each (callees, &note->site->callbacks)
    vec_each (callee, &(*callees)->nodes) {
      const CostSummary *summary = cost_summary_of(frame->costs, *callee);
      bool is_counted = summary->steps && expr_is_const(summary->steps) &&
                        !summary->is_conditional && expr_is_const(summary->condition);
      if (is_counted)
        most = int_max(most, summary->steps->value);
      vec_push(pool->arena, is_counted ? &frame->counted : &frame->left_out, *callee);
    }
  return expr_plus(pool, expr_const(pool, most), 1);
}

// Any other comparison may be one that is not seen.
static bool passes_defined_function(const Frame *frame, const Op *call) {
  const CallGraph *graph = frame->costs->program->graph;
  const LinkedUnit *unit = frame->node->symbol->home;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    const Op *global = value_def_if(call->operands[i], OP_GLOBAL);
    const LinkedSymbol *symbol = global ? link_global(unit, global->data.global) : NULL;
    if (symbol && call_graph_uses(graph, symbol)->node)
      return true;
  }
  return false;
}

static CallCost cost_of_call(void *context, Totals *totals, const Op *call) {
  Frame *frame = context;
  ExprPool *pool = frame_pool(frame);
  CallNote *note = frame_note(frame, call);
  const CallSite *site = note->site;
  CallCost cost = {pool->zero, .is_unseen = true};
  if (!site || site->kind == CALL_INTRINSIC) {
    cost = library_cost(totals, call, pool->one);
  } else if (site->kind == CALL_ASSEMBLY) {
    cost.is_unseen = site->name.length;
  } else if (site->targets->nodes.count) {
    cost = (CallCost){steps_of_targets(frame, totals, call, note),
                      .is_unseen = site->is_open || site->targets->unseen.count};
  } else if (site->kind == CALL_DIRECT) {
    bool calls_back = library_calls_back(call->data.callee);
    cost = library_cost(totals, call, calls_back ? steps_of_callback(frame, note) : pool->one);
    cost.is_unseen |= calls_back && !passes_defined_function(frame, call);
  }
  if (!(cost.steps && expr_is_const(cost.steps)) && !note->is_recursive &&
      is_on_failure_path(frame, call->block))
    cost.fallback = note->worst ? pool->one : pool->zero;
  return cost;
}

// A call that is sure to leave the function without a bound; or NULL.
static const Op *hopeless_call(Frame *frame) {
  bool is_given_up = frame->group && frame->group->count > MAX_GROUP;
  vec_each (call, &frame->instance->calls) {
    bool is_recursive = group_index(frame->group, call->callee) != NO_INDEX;
    if (call->call->code == OP_CALL && !is_recursive &&
        !cost_summary_of(frame->costs, call->callee)->steps &&
        !is_on_failure_path(frame, call->call->block))
      return call->call;
  }
  for (uint32_t i = 0; is_given_up && i < frame->instance->calls.count; i++)
    if (group_index(frame->group, frame->instance->calls.at[i].callee) != NO_INDEX)
      return frame->instance->calls.at[i].call;
  return NULL;
}

void frame_add_up(Frame *frame) {
  bool wants_parts = frame->costs->wants_parts;
  frame->cost = cost_of_function(
      frame->basis, (CallCosts){frame, cost_of_call, most_result, &frame->instance->inlined,
                                hopeless_call(frame), wants_parts || frame->group, !wants_parts});
  if (frame->has_hidden_work) {
    frame->cost.cycle = frame->basis->cfg->blocks.at[0];
    frame->cost.steps = NULL;
  }
}

Expr frame_share_of_call(Frame *frame, const CostPart *part, const CallNode *callee, Expr steps) {
  if (expr_is_const(steps))
    return expr_scale(frame_pool(frame), part->executions, steps->value);
  Basis *basis = frame->basis, before = *basis;
  bool assumes = basis->stable.count || !expr_is_const(basis->condition);
  basis->licence = assumes ? LICENCE_ASSUMPTIONS : LICENCE_MEASURES;
  Target t = target_of(frame, frame->cost.totals, part->call, callee);
  Expr each = frame->has_assumed_more ? NULL : upper_at_call(&t, steps);
  Expr share = each ? total_at(t.totals, each, part->call->block) : NULL;
  frame->has_assumed_more |=
      basis->stable.count != before.stable.count || basis->condition != before.condition;
  basis->stable.count = before.stable.count;
  basis->condition = before.condition;
  return share && !frame->has_assumed_more && share->size <= MAX_BOUND_SIZE &&
                 degree_of(share) <= degree_of(part->steps)
             ? share
             : NULL;
}

// ---- Failure paths ----

// Compilers have all paths return from one block.
static bool returns_null(const Edge *edge) {
  const Op *last = edge->to->last;
  const Value *result =
      last->code == OP_RETURN && last->operand_count == 1 ? last->operands[0] : NULL;
  return result && !result->def && result->owner == edge->to &&
         is_null(edge->arguments.at[result->index]);
}

// A block of a loop never fails, since its backedge leads to one that has no answer yet.
static bool block_fails(const Cfg *cfg, const bool *fails, const Block *block) {
  const Op *last = block->last;
  if (last->code == OP_RETURN)
    return last->operand_count == 1 && is_null(last->operands[0]);
  block_each_edge (edge, block)
    if (!fails[cfg_info(cfg, edge->to)->order] && !returns_null(edge))
      return false;
  return true;
}

bool is_on_failure_path(Frame *frame, const Block *block) {
  const Cfg *cfg = frame->instance->subject->cfg;
  if (!frame->fails) {
    frame->fails = arena_array(cfg->ir->arena, bool, cfg->blocks.count);
    for (uint32_t i = cfg->blocks.count; i--;)
      frame->fails[i] = block_fails(cfg, frame->fails, cfg->blocks.at[i]);
  }
  return !frame->fails[0] && frame->fails[cfg_info(cfg, block)->order];
}
