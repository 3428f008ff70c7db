// The walk that translates a value after its operands, and the point at which it stops.
#include "scev/translate.h"

#include "prepare/prepare.h"

static bool is_translated(const Analysis *a, const Value *value) {
  const ValueState *state = a->values[value->id];
  return state && (state->bits || state->truth);
}

// The one value that every edge gives to a parameter, or NULL.
static const Value *sole_argument(const Analysis *a, const Value *parameter) {
  const Value *sole = NULL;
  const BlockInfo *info = cfg_info(a->cfg, parameter->owner);
  vec_each (edge, &info->predecessors) {
    const Value *argument = (*edge)->arguments.at[parameter->index];
    if (argument != parameter && sole && argument != sole)
      return NULL;
    sole = argument == parameter ? sole : argument;
  }
  const Block *home = sole ? value_block(sole) : NULL;
  return home && cfg_info(a->cfg, home)->order >= info->order ? NULL : sole;
}

static void make_symbol(Analysis *a, const Value *value, ValueState *state) {
  state->bits = state->view[UNSIGNED] = lifted_symbol(a, value, UNSIGNED);
  // A symbol that is never negative needs only one lift.
  state->view[SIGNED] = int_sign(state->symbol->range[SIGNED].low) >= 0 ? state->bits : NULL;
  state->may_leave[UNSIGNED] = state->may_leave[SIGNED] = false;
  state->truth = NULL;
  state->is_symbol = true;
  state->products = 0;
}

static ValueState *with_bits(Analysis *a, ValueState *state) {
  if (!state->bits)
    state->bits = state->view[UNSIGNED] = expr_lift(a->pool, state->truth, UNSIGNED);
  return state;
}

static Expr view_of(Analysis *a, const Value *value, ValueState *state, Signedness signedness) {
  if (!state->view[signedness])
    state->view[signedness] = expr_wrap(a->pool, state->bits, value->width, signedness);
  return state->view[signedness];
}

// A value that is too large to spell out keeps its name, and what is plain about its range.
static void abbreviate(Analysis *a, const Value *value, ValueState *state) {
  Interval ranges[2];
  with_bits(a, state);
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    ranges[s] = facts_range(a->plain_facts, view_of(a, value, state, s));
  Int divisor = facts_divisor(a->plain_facts, state->bits);
  make_symbol(a, value, state);
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    analysis_narrow(a, value, s, ranges[s]);
  state->symbol->divisor = int_gcd(a->arena, divisor, int_pow2(a->arena, value->width));
}

// Where an inlined body has an unknown value, the call's result stays a symbol: the user knows
// that.
static bool is_part_of_callee(void *context, Expr e) {
  const Analysis *a = context;
  const Value *value = analysis_value_of(a, e);
  return value && value->def && prepared_is_made(a->cfg, value) && value->def->code != OP_LOAD &&
         value->def->code != OP_HOISTED && value_block(value);
}

// Whether a loop starts from this quotient, as a DO loop of Fortran does from its count.
static bool is_computed_count(const Analysis *a, const Value *value) {
  const Block *block = value->def->block;
  if (value->def->code != OP_SDIV || !block || block->last->code != OP_JUMP ||
      !is_header(a, block->last->edges[0].to))
    return false;
  vec_each (argument, &block->last->edges[0].arguments)
    if (*argument == value)
      return true;
  return false;
}

// A name for a value in a loop hides how it varies, so the limit grows with the depth. A comparison
// has room for both its sides, and a linear sum, which costs the prover little, has the most.
static uint32_t size_limit(const Analysis *a, const Value *value, Expr e) {
  const Loop *loop = value->def->block ? loop_of(a, value->def->block) : NULL;
  if (loop && expr_is_plain(expr_is_comparison(e) ? e->args[0] : e))
    return MAX_COUNT_SIZE / 2;
  uint32_t depth = !loop ? 0 : loop->depth < 3 ? loop->depth : 3;
  if ((a->cfg->is_expanded && !value->name.length) || is_computed_count(a, value))
    depth = 3; // it has no name to go by
  return MAX_VALUE_SIZE / 2 * (depth + 1) * (value->width == 1 ? 3 : 1);
}

static void translate_operation(Analysis *a, const Value *value, ValueState *state) {
  const Op *op = value->def;
  give_meaning(a, op, state);
  if (!state->bits && !state->truth) {
    Expr u = state->view[UNSIGNED], s = state->view[SIGNED];
    state->bits = !u || (s && s->size < u->size) ? s : u;
  }
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (a->values[op->operands[i]->id]->products > state->products)
      state->products = a->values[op->operands[i]->id]->products;
  state->products += (op->code >= OP_MUL && op->code <= OP_FLOOR_SMOD) ||
                     (op->code >= OP_SHL && op->code <= OP_ASHR);
  bool is_opaque_call = op->code == OP_COPY && !prepared_is_made(a->cfg, value) &&
                        expr_find(a->pool, state->bits, 1, is_part_of_callee, a);
  Expr e = state->truth ? state->truth : state->bits;
  state->is_abbreviated = e->size > size_limit(a, value, e);
  if (!expr_is_const(e) &&
      (state->is_abbreviated || state->products > MAX_PRODUCTS || is_opaque_call))
    abbreviate(a, value, state);
}

// Returns false after queueing what has to be translated first.
static bool try_to_translate(Analysis *a, const Value *value) {
  ValueState *state = value_state(a, value);
  const Value *same = value->def ? NULL : sole_argument(a, value);
  if (same && !is_translated(a, same)) {
    vec_push(a->arena, &a->pending, same);
    return false;
  }
  if (same) {
    const ValueState *source = with_bits(a, a->values[same->id]);
    state->bits = source->bits;
    state->products = source->products;
    memcpy(state->view, source->view, sizeof state->view);
    return true;
  }
  if (!value->def || !has_meaning(value->def)) {
    make_symbol(a, value, state);
    return true;
  }
  uint32_t before = a->pending.count;
  for (uint32_t i = 0; i < value->def->operand_count; i++)
    if (!is_translated(a, value->def->operands[i]))
      vec_push(a->arena, &a->pending, value->def->operands[i]);
  if (a->pending.count > before)
    return false;
  translate_operation(a, value, state);
  return true;
}

static __attribute__((noinline)) void translate_anew(Analysis *a, const Value *value) {
  uint32_t base = a->pending.count;
  vec_push(a->arena, &a->pending, value);
  while (a->pending.count > base) {
    const Value *next = vec_last(&a->pending);
    if (is_translated(a, next) || try_to_translate(a, next))
      a->pending.count--;
  }
}

ValueState *translate_lazily(Analysis *a, const Value *value) {
  if (!is_translated(a, value))
    translate_anew(a, value);
  return a->values[value->id];
}

ValueState *translate(Analysis *a, const Value *value) {
  return with_bits(a, translate_lazily(a, value));
}

Expr value_view(Analysis *a, const Value *value, Signedness signedness) {
  return view_of(a, value, translate(a, value), signedness);
}

Expr value_truth(Analysis *a, const Value *value) {
  const ValueState *state = translate_lazily(a, value);
  if (state->truth)
    return state->truth;
  Expr bit = value_view(a, value, UNSIGNED);
  if (bit->kind == EXPR_SELECT && bit->args[1] == a->pool->one && bit->args[2] == a->pool->zero)
    return bit->args[0];
  if (bit->kind == EXPR_SELECT && bit->args[1] == a->pool->zero && bit->args[2] == a->pool->one)
    return expr_not(a->pool, bit->args[0]);
  return expr_sign_test(a->pool, EXPR_NONZERO, bit);
}

// Either view will do. One that flags give has fewer wraps to reason through.
Expr values_equal(Analysis *a, const Value *x, const Value *y) {
  const ValueState *left = translate(a, x), *right = translate(a, y);
  uint32_t kinds = left->bits->kinds | right->bits->kinds;
  bool may_be_signed =
      kinds >> EXPR_SEXT & 1 || left->may_leave[SIGNED] || right->may_leave[SIGNED];
  Expr difference = expr_sub(a->pool, value_view(a, x, UNSIGNED), value_view(a, y, UNSIGNED));
  if (may_be_signed) {
    Expr other = expr_sub(a->pool, value_view(a, x, SIGNED), value_view(a, y, SIGNED));
    difference = other->size < difference->size ? other : difference;
  }
  return expr_sign_test(a->pool, EXPR_ZERO, difference);
}
