#include "scev/ending.h"

#include "ir/slice.h"
#include "memory/pointers.h"
#include "scev/bounds.h"
#include "scev/guards.h"
#include "scev/relevance.h"
#include "scev/translate.h"

// The equality of pointers in the loop that a condition is made of, or NULL.
static const Op *pointer_equality(const Analysis *a, const Loop *loop, const Value *condition) {
  Slice slice = slice_new(a->cfg);
  slice_add(&slice, condition);
  for (const Value *value; (value = slice_next(&slice));) {
    const Op *op = value->def;
    bool compares_pointers =
        op && op->code == OP_ICMP && op->operands[0]->type->kind == TYPE_POINTER;
    if (compares_pointers && op->data.predicate <= CMP_NE && !value_constant(op->operands[1]))
      return op;
    if (!compares_pointers && loop_contains(a->cfg, loop, value_block(value)) &&
        (op ? has_meaning(op) : !is_header(a, value->owner)))
      slice_add_sources(&slice, value);
  }
  return NULL;
}

// Whether the loop steps through elements of this size. Optimized code adds bytes to untyped
// addresses, so there the size of an access counts too.
static bool has_elements_of(const Analysis *a, const Loop *loop, Int bytes) {
  vec_each (block, &loop->blocks)
    block_each_op (op, *block) {
      int64_t size = 0;
      if (op->code == OP_LOAD || op->code == OP_STORE)
        size = loop->body ? 0 : op->data.access.bytes;
      else if (op->code == OP_PTR_ADD && op->flags & FLAG_ONE_ELEMENT)
        op_constant_offset(op, &size);
      if (size && int_equal(int_abs(a->arena, int_of(size)), bytes))
        return true;
    }
  return false;
}

bool awaits_pointer(Analysis *a, const LoopState *state, const ExitTest *test) {
  ExprPool *pool = a->pool;
  const Op *branch = test->block->last;
  if (!test->is_solved || test->bound || !test->modelled || test->modelled->kind != EXPR_ZERO ||
      test->solution.fires == pool->never || !branch->operand_count)
    return false;
  const Op *equality = pointer_equality(a, state->loop, branch->operands[0]);
  if (!equality)
    return false;
  move_to_end(a, test->block);
  Expr gap = facts_simplify(a->facts, expr_sub(pool, value_view(a, equality->operands[0], UNSIGNED),
                                               value_view(a, equality->operands[1], UNSIGNED)));
  Int step = int_abs(a->arena, expr_coefficient(gap, state->iteration));
  return int_sign(step) && has_elements_of(a, state->loop, step);
}

static bool awaits_any_pointer(Analysis *a, const LoopState *state) {
  vec_each (test, &state->tests)
    if (awaits_pointer(a, state, test))
      return true;
  return false;
}

// Unless a call may leave the loop, the condition of its count then holds.
static void take_for_ending(Analysis *a, LoopState *state, uint32_t assumes) {
  Count *count = &state->backedges;
  state->answer.otherwise_endless = false;
  state->is_certain = memory_effects(a->memory, state->loop).may_leave;
  count->assumes = assumes;
  if (state->is_certain)
    return;
  if (!count->stable.count && !assumes) {
    move_to_entry(a, state->loop);
    facts_assume(a->facts, count->condition);
    offer_bound(a, state, expr_const(a->pool, facts_upper_bound(a->facts, count->count)),
                vec_last(&state->tests).block);
  }
  count->condition = a->pool->always;
}

void rule_out_endless_runs(Analysis *a, LoopState *state) {
  LoopAnswer *answer = &state->answer;
  bool may_count = state->backedges.count != a->pool->zero;
  tighten_constant_bounds(a, state);
  if (answer->otherwise_endless && int_is_finite(state->bounds.max) && may_count)
    take_for_ending(a, state, 0);
  bound_by_overflow(a, state);
  if (!answer->otherwise_endless)
    return;
  LoopEffects effects = memory_effects(a->memory, state->loop);
  state->ends_by = effects.must_end                          ? ASSUMES_PROGRESS
                   : int_is_finite(answer->max) && may_count ? answer->max_assumes
                                                             : 0;
  if (state->ends_by && !effects.may_leave && !state->backedges.stable.count)
    bound_by_certain_count(a, state);
  if (state->ends_by && awaits_any_pointer(a, state))
    take_for_ending(a, state, ASSUMES_POINTERS_MEET);
}

// Whether the form grows without end, unless its step is 0: it has no remainder and no clamp.
static bool is_unbounded(const LoopState *state, Expr form, bool *may_stay) {
  if (!form || is_invariant(form, state->iteration))
    return false;
  Expr last = expr_term(form, expr_term_count(form) - 1).atom;
  *may_stay = last->kind == EXPR_PRODUCT;
  return last == state->iteration || last->kind == EXPR_PRODUCT || last->kind == EXPR_BINOMIAL ||
         last->kind == EXPR_POW;
}

void find_overflowing_variable(Analysis *a, LoopState *state) {
  LoopAnswer *answer = &state->answer;
  vec_each (parameter, &state->loop->header->parameters) {
    const SymbolState *variable = symbol_state_if_made(a, *parameter);
    for (Signedness s = UNSIGNED;
         variable && a->relevance[(*parameter)->id] & DECIDES && s <= SIGNED; s++) {
      bool may_stay;
      if (is_unbounded(state, variable->form[s], &may_stay) &&
          (!answer->overflowing || (answer->may_not_overflow && !may_stay))) {
        answer->overflowing = *parameter;
        answer->may_not_overflow = may_stay;
      }
    }
  }
}
