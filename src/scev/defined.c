#include "scev/defined.h"

#include "scev/control.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

// An upper or a lower limit of `e` without its constant term.
typedef struct {
  Expr e;
  Int room;
  bool is_upper;
} Limit;

typedef struct {
  Analysis *analysis;
  uint32_t values_left;
  Vec(Limit) limits;
  uint32_t stated; // this many of those are among the conditions
} Definedness;

// Of i <= max and i + 1 <= max, only the stronger is kept.
static void add_limit(Definedness *d, Expr e, Int end, bool is_upper) {
  Limit limit = {e, int_sub(d->analysis->arena, end, e->value), is_upper};
  vec_each (old, &d->limits) {
    if (old->is_upper != is_upper || !differ_by_constant(d->analysis->pool, old->e, 1, e))
      continue;
    if (is_upper ? int_at_most(old->room, limit.room) : int_at_most(limit.room, old->room))
      return;
    if (old >= d->limits.at + d->stated) {
      *old = limit;
      return;
    }
  }
  vec_push(d->analysis->arena, &d->limits, limit);
}

static void state_limits(Definedness *d, ExprVec *conditions) {
  Analysis *a = d->analysis;
  for (; d->stated < d->limits.count; d->stated++) {
    const Limit *limit = &d->limits.at[d->stated];
    Int end = int_add(a->arena, limit->e->value, limit->room);
    Expr slack = limit->is_upper ? expr_linear(a->pool, int_of(-1), limit->e, end)
                                 : expr_linear(a->pool, INT_ONE, limit->e, int_neg(a->arena, end));
    vec_push(a->arena, conditions, expr_sign_test(a->pool, EXPR_NONNEGATIVE, slack));
  }
}

static void add_range(Definedness *d, Expr e, Interval allowed) {
  Analysis *a = d->analysis;
  e = facts_simplify(a->facts, e);
  Interval range = facts_range(a->facts, e);
  if (int_less(range.low, allowed.low))
    add_limit(d, e, allowed.low, false);
  if (int_less(allowed.high, range.high))
    add_limit(d, e, allowed.high, true);
}

static void add_defined(Definedness *d, const Value *value) {
  Analysis *a = d->analysis;
  if (!d->values_left || !value->width || value_constant(value))
    return;
  d->values_left--;
  const ValueState *state = translate_lazily(a, value);
  const SymbolState *symbol = state->symbol;
  for (Signedness s = UNSIGNED; s <= SIGNED; s++) {
    Expr form = symbol ? symbol->form[s] : NULL;
    if (state->may_leave[s])
      add_range(d, state->view[s], interval_of_type(a->arena, value->width, s));
    else if (form && form->kind != EXPR_MOD && form->kind != EXPR_SEXT)
      add_range(d, form, interval_of_type(a->arena, value->width, s));
  }
  const Op *op = value->def;
  const Edge *entry = op ? NULL : sole_entry(a, value->owner);
  // A sum that is not poison did not start as poison.
  bool is_sum = symbol && (symbol->kind == &polynomial_kind || symbol->kind == &wrapping_kind);
  // That start may be what the loop before it left, and so on. Each of those takes several proofs
  // and seldom helps, so it costs half of what is left.
  if (entry && is_sum && !loop_encloses(loop_of(a, value->owner), a->scope))
    d->values_left /= 2;
  if (entry && (!state->is_symbol || is_sum))
    add_defined(d, entry->arguments.at[value->index]);
  if (!op || state->is_symbol || op->code == OP_FREEZE)
    return;
  if (op->code == OP_ZEXT && op->flags & FLAG_NNEG)
    add_range(d, value_view(a, op->operands[0], SIGNED), (Interval){INT_ZERO, INT_INFINITY});
  if (op->code >= OP_SHL && op->code <= OP_ASHR)
    add_range(d, value_view(a, op->operands[1], UNSIGNED),
              (Interval){INT_MINUS_INFINITY, int_of(value->width - 1)});
  for (uint32_t i = 0; i < (op->code == OP_SELECT ? 1 : op->operand_count); i++)
    add_defined(d, op->operands[i]);
}

static bool is_constant_bit(const Value *value, bool bit) {
  return value_constant(value) && int_is(*value_constant(value), bit);
}

// The one value that a choice among i1s can have taken to give `outcome`, or NULL.
static const Value *chosen_value(const Analysis *a, const Value *choice, bool outcome) {
  const Op *select = value_def_if(choice, OP_SELECT);
  if (select && value_constant(select->operands[0]))
    return select->operands[is_constant_bit(select->operands[0], true) ? 1 : 2];
  if (select)
    return is_constant_bit(select->operands[2], !outcome)   ? select->operands[1]
           : is_constant_bit(select->operands[1], !outcome) ? select->operands[2]
                                                            : NULL;
  if (choice->def || is_header(a, choice->owner))
    return NULL;
  const Value *chosen = NULL;
  vec_each (edge, &cfg_info(a->cfg, choice->owner)->predecessors) {
    const Value *incoming = (*edge)->arguments.at[choice->index];
    if (is_constant_bit(incoming, !outcome))
      continue;
    if (chosen)
      return NULL;
    chosen = incoming;
  }
  return chosen;
}

uint32_t add_definedness(Analysis *a, const Value *condition, bool outcome, ExprVec *conditions) {
  Definedness d = {a, .values_left = MAX_LOOKBACK};
  add_defined(&d, condition);
  state_limits(&d, conditions);
  uint32_t unconditional = conditions->count;
  while (d.values_left && condition->width == 1 &&
         (condition = chosen_value(a, condition, outcome)))
    add_defined(&d, condition);
  state_limits(&d, conditions);
  return unconditional;
}
