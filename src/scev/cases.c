#include "scev/cases.h"

#include "scev/guards.h"
#include "scev/translate.h"

typedef struct {
  Analysis *analysis;
  const Edge *edge;
  Expr iteration; // to advance, or NULL
} PhiTranslation;

static Expr translation_rule(Rewriter *rewriter, Expr e) {
  const PhiTranslation *translation = rewriter->context;
  if (e == translation->iteration)
    return expr_plus(rewriter->pool, e, 1);
  const Value *value = lifted_value(translation->analysis, e);
  if (!value || value->def || value->owner != translation->edge->to)
    return NULL;
  return value_view(translation->analysis, translation->edge->arguments.at[value->index],
                    e->kind == EXPR_SEXT);
}

// `e` with the parameters of the edge's target replaced by its arguments.
static Expr across(Analysis *a, Expr e, const Edge *edge, Expr iteration) {
  return rewrite(&(Rewriter){a->pool, translation_rule, &(PhiTranslation){a, edge, iteration},
                             .first_leaf = 1},
                 e);
}

Expr next_value(Analysis *a, const LoopState *state, Expr e, const Edge *edge) {
  return across(a, e, edge, state->iteration);
}

typedef struct {
  Analysis *analysis;
  const LoopState *state;
  CaseVisitor *visit;
  void *context;
  uint32_t count;
} Cases;

static bool is_fork(void *context, Expr e) {
  const Cases *cases = context;
  const Analysis *a = cases->analysis;
  const Value *value = lifted_value(a, e);
  if (!value || value->def)
    return e->kind == EXPR_SELECT;
  return loop_of(a, value->owner) == cases->state->loop && !is_header(a, value->owner) &&
         !cases->state->loop->has_irreducible &&
         cfg_info(a->cfg, value->owner)->predecessors.count < MAX_BODY_PATHS;
}

static bool visit_cases(Cases *cases, Expr e) {
  Analysis *a = cases->analysis;
  if (facts_are_contradictory(a->facts))
    return true;
  if (budget_exceeds(budget_of(a), ++cases->count, MAX_BODY_PATHS) || is_over_budget(a))
    return false;
  e = facts_simplify(a->facts, e);
  Expr fork = expr_find(a->pool, e, cases->state->iteration->leaf, is_fork, cases);
  if (!fork)
    return cases->visit(cases->context, e);
  const BlockInfo *merge =
      fork->kind == EXPR_SELECT ? NULL : cfg_info(a->cfg, lifted_value(a, fork)->owner);
  bool goes_on = true;
  for (uint32_t i = 0; goes_on && i < (merge ? merge->predecessors.count : 2); i++) {
    uint32_t mark = facts_mark(a->facts);
    if (merge)
      assume_path(a, merge->dominator, merge->predecessors.at[i], ALL_LEAVES);
    else
      facts_assume(a->facts, i ? expr_not(a->pool, fork->args[0]) : fork->args[0]);
    goes_on = visit_cases(cases, merge ? across(a, e, merge->predecessors.at[i], NULL)
                                       : expr_replace(a->pool, e, fork, fork->args[i + 1]));
    facts_release(a->facts, mark);
  }
  return goes_on;
}

bool each_next_value(Analysis *a, const LoopState *state, Expr e, Expr given, CaseVisitor *visit,
                     void *context) {
  Cases cases = {a, state, visit, context, 0};
  vec_each (edge, &state->loop->backedges) {
    move_to_edge(a, *edge);
    facts_learn(a->facts, given);
    if (!visit_cases(&cases, next_value(a, state, e, *edge)))
      return false;
  }
  return true;
}
