#include "cost/rankable.h"

#include "cost/measures.h"
#include "expr/rewrite.h"
#include "scev/plain.h"

typedef struct {
  const Basis *basis;
  const Loop *loop;
} Within;

static bool is_arbitrary(void *context, Expr e) {
  const Within *within = context;
  return e->kind == EXPR_SYMBOL && basis_value(within->basis, e)->def &&
         !leaf_is_fixed(within->basis, e, within->loop);
}

bool has_arbitrary_leaf(const Basis *basis, Expr e, const Loop *scope) {
  return expr_find(analysis_pool(basis->analysis), e, 1, is_arbitrary, &(Within){basis, scope});
}

// A parameter that a backedge gives a new load or call has lost all that it had gained.
static bool takes_steps(void *context, Expr e) {
  const Within *within = context;
  const Basis *basis = within->basis;
  const Value *value = e->kind == EXPR_SYMBOL ? basis_value(basis, e) : NULL;
  if (!value || value->def || leaf_is_fixed(basis, e, within->loop))
    return false;
  if (value->owner != within->loop->header || basis_datum(basis, e))
    return true;
  vec_each (edge, &within->loop->backedges) {
    const Value *next = (*edge)->arguments.at[value->index];
    if (next != value && !value_def_if(next, OP_LOAD) && !value_def_if(next, OP_CALL))
      return true;
  }
  return false;
}

static bool has_rankable_test(Basis *basis, const Loop *loop, Expr condition) {
  if (!expr_is_comparison(condition)) {
    for (uint32_t i = 0; i < condition->count; i++)
      if (condition->args[i]->width && has_rankable_test(basis, loop, condition->args[i]))
        return true;
    return false;
  }
  ExprPool *pool = analysis_pool(basis->analysis);
  if (!expr_find(pool, condition, 1, takes_steps, &(Within){basis, loop}))
    return false;
  condition = basis_resolve(basis, condition);
  return !has_arbitrary_leaf(basis, condition, loop);
}

bool may_be_ranked(Basis *basis, const Loop *loop) {
  ExprPool *pool = analysis_pool(basis->analysis);
  vec_each (exit, &loop->exits) {
    Expr leaves = analysis_plain_edge(basis->analysis, *exit);
    if (leaves && has_rankable_test(basis, loop, with_measures(basis, expr_not(pool, leaves))))
      return true;
  }
  return false;
}
