#include "scev/reads.h"

#include "scev/recurrence.h"
#include "scev/translate.h"

enum { MAX_INDIRECTIONS = 6 };

typedef struct {
  Analysis *analysis;
  LoopState *state;
  bool assumes_stable;
  uint32_t reads, depth;
  bool accepts_effects;
} Hoister;

static Expr hoist_rule(Rewriter *rewriter, Expr e);

static Expr hoisted(Hoister *hoister, Expr e) {
  uint32_t first_leaf = hoister->state->iteration->leaf + 1;
  if (e->leaf < first_leaf)
    return e;
  return rewrite(
      &(Rewriter){hoister->analysis->pool, hoist_rule, hoister, .first_leaf = first_leaf}, e);
}

static bool has_fixed_operands(Hoister *hoister, const Op *op) {
  Analysis *a = hoister->analysis;
  for (uint32_t i = 0; i < op->operand_count; i++) {
    const Value *operand = op->operands[i];
    if (!loop_contains(a->cfg, hoister->state->loop, value_block(operand)))
      continue;
    if (!operand->width ||
        !is_invariant(hoisted(hoister, translate(a, operand)->bits), hoister->state->iteration))
      return false;
  }
  return true;
}

static uint32_t next_number(const LoopState *state) {
  return state->iteration->leaf - MAX_HOISTED_READS + state->reads.count;
}

static const HoistedRead *hoist_read(const Hoister *outer, const Value *value) {
  Analysis *a = outer->analysis;
  LoopState *state = outer->state;
  Hoister operands = {a, state, true, 0, outer->depth + 1, false};
  if (outer->depth == MAX_INDIRECTIONS || !has_fixed_operands(&operands, value->def))
    return NULL;
  ReadStability stability = memory_stability(a->memory, state->loop, value->def);
  uint32_t index = state->reads.count;
  if (stability == READ_CHANGES || (stability == READ_ACTS && !outer->accepts_effects) ||
      index == MAX_HOISTED_READS)
    return NULL;
  uint32_t number = next_number(state);
  a->origins[number] = symbol_state(a, value);
  const Op *earlier = stability == READ_INVARIANT && value->def->code == OP_LOAD
                          ? memory_earlier_load(a->memory, state->loop, value->def)
                          : NULL;
  vec_push(a->arena, &state->reads,
           (HoistedRead){value, expr_symbol(a->pool, number, value->width),
                         earlier && op_result(earlier)->name.length ? op_result(earlier) : NULL,
                         stability == READ_INVARIANT, operands.reads | 1U << index});
  return &vec_last(&state->reads);
}

// A refusal stands until another read is hoisted, since the address may depend on that.
static const HoistedRead *hoisted_read(const Hoister *outer, const Value *value) {
  vec_each (read, &outer->state->reads) {
    if (read->value == value)
      return read;
  }
  SymbolState *state = symbol_state(outer->analysis, value);
  if (state->refused_number == next_number(outer->state) && !outer->accepts_effects)
    return NULL;
  const HoistedRead *read = hoist_read(outer, value);
  if (!read && !outer->depth)
    state->refused_number = next_number(outer->state);
  return read;
}

// The recurrence of a parameter whose step is read in the loop. It rests on that read, so it is not
// kept with the parameter.
static Expr hoisted_recurrence(Hoister *hoister, const Value *parameter, Signedness signedness) {
  Analysis *a = hoister->analysis;
  const SymbolState *value = symbol_state(a, parameter);
  Hoister step = *hoister;
  step.depth = 1;
  Expr next[2], form[2];
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    next[s] = value->next[s] ? hoisted(&step, value->next[s]) : NULL;
  if (!memcmp(next, value->next, sizeof next) ||
      !recognize_cycle(a, hoister->state, parameter, next, form))
    return NULL;
  hoister->reads |= step.reads;
  return form[signedness];
}

static Expr hoist_rule(Rewriter *rewriter, Expr e) {
  Hoister *hoister = rewriter->context;
  Analysis *a = hoister->analysis;
  if (!expr_is_lifted_symbol(e))
    return NULL;
  Signedness signedness = e->kind == EXPR_SEXT;
  if (!hoister->depth && unsolved_parameter(a, hoister->state, e))
    return hoisted_recurrence(hoister, lifted_value(a, e), signedness);
  const SymbolState *symbol = a->origins[e->leaf];
  const Value *value = symbol->value;
  if (symbol->is_piecewise && value->owner == hoister->state->loop->header)
    return symbol->form[signedness];
  bool is_read = value_def_if(value, OP_LOAD) || value_def_if(value, OP_CALL);
  const HoistedRead *read = is_read && value->name.length ? hoisted_read(hoister, value) : NULL;
  if (!read || (!hoister->assumes_stable && has_assumed_reads(hoister->state, read->needs)))
    return e;
  if (read->earlier)
    return value_view(a, read->earlier, signedness);
  hoister->reads |= read->needs;
  return expr_lift(a->pool, read->symbol, signedness);
}

Expr hoist_reads(Analysis *a, LoopState *state, Expr e, bool assumes_stable, uint32_t *reads) {
  Hoister hoister = {a, state, assumes_stable, 0, 0, false};
  e = hoisted(&hoister, e);
  *reads |= hoister.reads;
  return e;
}

void admit_status_or_limit(Analysis *a, LoopState *state, Expr leaves) {
  if (is_closed(leaves, state->iteration))
    return;
  for (uint32_t i = 0; leaves->kind == EXPR_ALL && i < leaves->count; i++)
    admit_status_or_limit(a, state, leaves->args[i]);
  if (!expr_is_comparison(leaves))
    return;
  Expr e = leaves->args[0];
  uint32_t count = expr_term_count(e);
  const Value *call = lifted_value(a, expr_term(e, count - 1).atom);
  if (!call || !value_def_if(call, OP_CALL) || !call->name.length ||
      call->type->kind != TYPE_INTEGER)
    return;
  bool tests_sign =
      int_is(e->value, 0) || (leaves->kind == EXPR_NONNEGATIVE && int_is(e->value, -1));
  if (count == 1 ? tests_sign : expr_term(e, count - 2).atom == state->iteration)
    hoisted_read(&(Hoister){a, state, true, .accepts_effects = true}, call);
}

// `firsts` has, for each read before `index`, the symbol of the first that reads the same.
static Expr with_first_reads(Analysis *a, const LoopState *state, Expr e, const Expr *firsts,
                             uint32_t index) {
  for (uint32_t i = 0; i < index; i++)
    if (firsts[i] != state->reads.at[i].symbol)
      e = expr_replace(a->pool, e, state->reads.at[i].symbol, firsts[i]);
  return e;
}

static bool reads_the_same(Analysis *a, LoopState *state, const Op *earlier, const Expr *firsts,
                           uint32_t index) {
  const Op *later = state->reads.at[index].value->def;
  // The one that is kept must be made whenever the other is, or it would have no value.
  if (!cfg_dominates(a->cfg, earlier->block, later->block) || earlier->code != later->code ||
      op_result(earlier)->type != op_result(later)->type ||
      earlier->operand_count != later->operand_count ||
      (later->code == OP_CALL && !str_equal(earlier->data.callee, later->data.callee)))
    return false;
  for (uint32_t i = 0, ignored = 0; i < later->operand_count; i++) {
    const Value *x = earlier->operands[i], *y = later->operands[i];
    if (x == y)
      continue;
    if (!x->width || x->type != y->type)
      return false;
    Expr gap = expr_sub(a->pool, translate(a, x)->bits, translate(a, y)->bits);
    if (with_first_reads(a, state, hoist_reads(a, state, gap, true, &ignored), firsts, index) !=
        a->pool->zero)
      return false;
  }
  return true;
}

Expr merge_equal_reads(Analysis *a, LoopState *state, Expr e, uint32_t reads, Expr *condition) {
  ExprPool *pool = a->pool;
  Expr firsts[MAX_HOISTED_READS];
  uint32_t count = state->reads.count;
  for (uint32_t i = 0; i < count; i++) {
    const HoistedRead read = state->reads.at[i];
    firsts[i] = read.symbol;
    for (uint32_t j = 0; j < i && reads >> i & 1 && firsts[i] == read.symbol; j++) {
      const HoistedRead first = state->reads.at[j];
      if (!(reads >> j & 1) || !reads_the_same(a, state, first.value->def, firsts, i))
        continue;
      firsts[i] = first.symbol;
      if (has_assumed_reads(state, first.needs | read.needs))
        *condition = expr_and(pool, *condition,
                              expr_eq(pool, expr_lift(pool, first.symbol, UNSIGNED),
                                      expr_lift(pool, read.symbol, UNSIGNED)));
    }
  }
  return with_first_reads(a, state, e, firsts, count);
}

bool has_assumed_reads(const LoopState *state, uint32_t reads) {
  for (uint32_t i = 0; i < state->reads.count; i++)
    if (reads >> i & 1 && !state->reads.at[i].is_proved)
      return true;
  return false;
}

Expr unhoist_reads(Analysis *a, const LoopState *state, Expr e) {
  vec_each (read, &state->reads) {
    e = expr_replace(a->pool, e, read->symbol, analysis_symbol(a, read->value));
  }
  return e;
}
