#include "report/hidden_guards.h"

#include "expr/rewrite.h"
#include "ir/llvm/mentions.h"

// The header of a loop of the function's own may end in inlined code too, as that of an iterator.
static bool is_inlined(const Subject *subject, const Loop *loop) {
  if (!map_get(&subject->inlined, loop->header->last->position))
    return false;
  const LlvmModule *module = subject->loader->unit->llvm;
  return llvm_definition_at(module, loop->header->position) !=
         llvm_definition_at(module, subject->cfg->blocks.at[0]->position);
}

static bool may_have_hidden_guard(Subject *subject, const Loop *loop) {
  return is_inlined(subject, loop) ||
         (subject->debug && llvm_debug_history(subject->debug, loop).wants_vectors);
}

static void allow_for_guards(Analysis *analysis, const Loop *loop, Claim *claim) {
  ExprPool *pool = analysis_pool(analysis);
  if (!claim->count || expr_is_const(claim->count))
    return;
  Expr count = expr_max(pool, pool->zero, claim->count);
  if (expr_has_kind(claim->count, EXPR_PRODUCT)) { // two empty ranges may give a positive product
    Expr is_reached = pool->always;
    ExprVec guards = analysis_guards(analysis, loop);
    vec_each (guard, &guards)
      is_reached = expr_and(pool, is_reached, *guard);
    count = expr_select(pool, is_reached, claim->count, pool->zero);
  }
  claim->count = facts_simplify(facts_new(pool, (LeafOracle){0}), count);
}

static void allow_in(Analysis *analysis, const Loop *loop) {
  LoopAnswer *answer = (LoopAnswer *)analysis_answer(analysis, loop);
  allow_for_guards(analysis, loop, &answer->trips);
  allow_for_guards(analysis, loop, &answer->max_trips);
}

void allow_for_hidden_guards(Subject *subject) {
  vec_each (loop, &subject->cfg->loops) {
    if (!may_have_hidden_guard(subject, *loop))
      continue;
    allow_in(subject->analysis, *loop);
    if (subject->bound != subject->analysis)
      allow_in(subject->bound, *loop);
  }
}
