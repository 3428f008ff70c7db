#include "cost/values.h"

#include "base/limits.h"
#include "cost/estimate.h"
#include "expr/rewrite.h"

Facts *facts_at_point(Totals *t, ProgramPoint point) {
  const Loop *own = cfg_info(t->cfg, point.block)->loop;
  return own != point.loop ? analysis_entry_facts(t->analysis, own)
                           : analysis_facts_at(t->analysis, point.block);
}

// A value that is only known not to be negative is signed. Read as unsigned, it would make the
// bound huge for the inputs that never get here.
static Expr signed_rule(Rewriter *rewriter, Expr e) {
  if (!expr_is_lifted_symbol(e) || e->kind != EXPR_ZEXT)
    return NULL;
  Expr twin = expr_lift(rewriter->pool, e->args[0], SIGNED);
  Interval range = facts_range(rewriter->context, twin);
  Interval type = interval_of_type(rewriter->pool->arena, e->args[0]->width, SIGNED);
  return int_sign(range.low) >= 0 && int_equal(range.high, type.high) ? twin : e;
}

Expr as_seen_at(Totals *t, Expr term, ProgramPoint point) {
  if (expr_is_const(term))
    return term;
  Facts *facts = facts_at_point(t, point);
  term = rewrite(&(Rewriter){t->pool, signed_rule, facts, .first_leaf = 1},
                 facts_simplify(facts, term));
  return basis_resolve(t->basis, term);
}

static bool is_open_leaf(void *context, Expr e) {
  const Question *q = context;
  return expr_is_leaf(e) && e != q->iteration && !leaf_is_fixed(q->totals->basis, e, q->scope);
}

bool question_is_closed(void *context, Expr e) {
  return !expr_find(((const Question *)context)->totals->pool, e, 1, is_open_leaf, context);
}

static Int most_known(void *context, Expr e) {
  const Question *q = context;
  return facts_upper_bound(facts_at_point(q->totals, q->point), e);
}

// The parameter of a join outside any loop that is the last term of `e`; or NULL.
static const Value *joined_in(const Totals *t, Expr e) {
  Expr atom = expr_term(e, expr_term_count(e) - 1).atom;
  const Value *value = expr_is_lifted_symbol(atom) ? basis_value(t->basis, atom) : NULL;
  return value && !value->def && !cfg_info(t->cfg, value->owner)->loop ? value : NULL;
}

// A join has one of the values that its edges give it, which saves a system of the whole function.
static Expr upper_by_edges(const Question *q, Expr e, const Value *joined) {
  Totals *t = q->totals;
  Term term = expr_term(e, expr_term_count(e) - 1);
  Expr greatest = NULL;
  if (q->joins == MAX_MERGE_DEPTH)
    return NULL;
  vec_each (edge, &cfg_info(t->cfg, joined->owner)->predecessors) {
    Question before = {
        t, {(*edge)->from, cfg_info(t->cfg, (*edge)->from)->loop}, .joins = q->joins + 1};
    Expr value = expr_add_scaled(t->pool, expr_without(t->pool, e, term), term.coefficient,
                                 basis_incoming(t->basis, *edge, term.atom));
    Expr most = question_answer(&before, as_seen_at(t, value, before.point));
    if (!most)
      return NULL;
    greatest = greatest ? expr_max(t->pool, greatest, most) : most;
  }
  return greatest;
}

static Expr upper_of_open(const Question *q, Expr e) {
  const Value *joined =
      q->scope || scope_is_small(q->totals, NULL) ? NULL : joined_in(q->totals, e);
  return joined ? upper_by_edges(q, e, joined) : upper_by_ranking(q->totals, e, q->point, q->scope);
}

// The bound of a result may have further results in it.
static Expr upper_by_callee(const Question *q, Expr e) {
  Question further = *q;
  Expr bound = further.joins++ < MAX_MERGE_DEPTH ? basis_without_result(q->totals->basis, e) : NULL;
  return bound ? question_answer(&further, as_seen_at(q->totals, bound, q->point)) : NULL;
}

static Expr upper_of_linear(void *context, Expr e) {
  const Question *q = context;
  ExprPool *pool = q->totals->pool;
  Expr open = pool->zero;
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (!question_is_closed(context, expr_term(e, i).atom))
      open = expr_add_scaled(pool, open, expr_term(e, i).coefficient, expr_term(e, i).atom);
  Int most = most_known(context, open);
  bool is_small = int_is_finite(most) && is_plainly_small(open, most);
  Expr bound = is_small ? NULL : upper_by_callee(q, open);
  bound = is_small || bound ? bound : upper_of_open(q, open);
  if (!bound && int_is_finite(most) && is_telling(most))
    bound = expr_const(pool, most);
  return bound ? expr_add(pool, expr_sub(pool, e, open), bound) : NULL;
}

Expr question_answer(const Question *q, Expr term) {
  return estimate(
      &(Estimator){q->totals->pool, (void *)q, question_is_closed, upper_of_linear, most_known},
      term);
}
