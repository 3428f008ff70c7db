// Euclid's algorithm: (a, b) becomes (b, a rem b). By Lamé's theorem n steps, after one that may
// only swap the two, need a b of at least the Fibonacci number F(n + 1).
#include "scev/bounds.h"
#include "scev/cases.h"
#include "scev/guards.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

// The value, without casts to a wider type and back, as C makes around narrow operands.
static const Value *uncast(const Value *value, OpCode cast) {
  return value_def_if(value, cast) ? value->def->operands[0] : value;
}

// The division whose remainder `op` is: itself, or that in a - a / b * b. NULL if there is none.
static const Op *division_of(const Op *op) {
  if (!op || op->code == OP_UREM || op->code == OP_SREM)
    return op;
  const Op *product = op->code == OP_SUB ? value_def_if(op->operands[1], OP_MUL) : NULL;
  for (uint32_t i = 0; product && i < 2; i++) {
    const Op *division = product->operands[i]->def;
    if (division && (division->code == OP_UDIV || division->code == OP_SDIV) &&
        division->operands[0] == op->operands[0] && division->operands[1] == product->operands[!i])
      return division;
  }
  return NULL;
}

static bool is_euclidean(const Edge *backedge, const Value *b, Signedness *signedness) {
  const Op *remainder = division_of(uncast(backedge->arguments.at[b->index], OP_TRUNC)->def);
  if (!remainder)
    return false;
  bool is_unsigned = remainder->code == OP_UREM || remainder->code == OP_UDIV;
  bool is_widened = value_def_if(remainder->operands[1], OP_ZEXT) && remainder->operands[1] != b;
  OpCode cast = is_widened || is_unsigned ? OP_ZEXT : OP_SEXT;
  const Value *a = uncast(remainder->operands[0], cast);
  *signedness = cast == OP_SEXT;
  return uncast(remainder->operands[1], cast) == b && !a->def && a->owner == b->owner &&
         backedge->arguments.at[a->index] == b;
}

// Two unsigned variables as one number, so that one walk over the paths follows both.
typedef struct {
  Analysis *analysis;
  Expr x, y;
  Int scale;
} Pair;

static Expr packed(const Pair *pair, Expr x, Expr y) {
  return expr_add_scaled(pair->analysis->pool, x, pair->scale, y);
}

// The spelling without a swap: the larger is reduced by the smaller, or each by the other in turn.
static bool reduces_in_place(void *context, Expr next) {
  const Pair *pair = context;
  ExprPool *pool = pair->analysis->pool;
  Facts *facts = pair->analysis->facts;
  Expr x = pair->x, y = pair->y, less_x = expr_mod(pool, x, y), less_y = expr_mod(pool, y, x);
  if (next == packed(pair, less_x, y))
    return facts_prove_gap(facts, y, x, INT_ZERO) && facts_prove_at_least(facts, y, INT_ONE);
  if (next == packed(pair, x, less_y))
    return facts_prove_gap(facts, x, y, INT_ZERO) && facts_prove_at_least(facts, x, INT_ONE);
  return next == packed(pair, less_x, expr_mod(pool, y, less_x)) ||
         next == packed(pair, expr_mod(pool, x, less_y), less_y);
}

static bool takes_remainders(const Analysis *a, const Value *parameter) {
  const SymbolState *value = symbol_state_if_made(a, parameter);
  return value && !value->form[UNSIGNED] && value->next[UNSIGNED] &&
         parameter->type->kind == TYPE_INTEGER && expr_has_kind(value->next[UNSIGNED], EXPR_MOD);
}

static bool is_reduced_in_place(Analysis *a, const LoopState *state, const Value *x, Signedness s) {
  const ValueVec *parameters = &state->loop->header->parameters;
  for (uint32_t i = 0; i < x->index && takes_remainders(a, x) && !is_over_budget(a); i++) {
    const Value *y = parameters->at[i];
    if (y->width != x->width || !takes_remainders(a, y))
      continue;
    Pair pair = {a, lifted_symbol(a, x, s), lifted_symbol(a, y, s), int_pow2(a->arena, x->width)};
    if (each_next_value(a, state, packed(&pair, pair.x, pair.y), a->pool->always, reduces_in_place,
                        &pair))
      return true;
  }
  return false;
}

static int64_t most_steps(Analysis *a, const LoopState *state, const Value *b, Signedness s) {
  move_to_entry(a, state->loop);
  Expr start = symbol_state(a, b)->start[s];
  Interval range = interval_of_type(a->arena, b->width, s);
  range = start ? interval_meet(range, facts_range(a->facts, start)) : range;
  Int most = int_max(int_neg(a->arena, range.low), range.high), fibonacci[2] = {INT_ONE, INT_ONE};
  int64_t steps = 1;
  for (; int_at_most(fibonacci[steps % 2], most); steps++)
    fibonacci[(steps + 1) % 2] = int_add(a->arena, fibonacci[0], fibonacci[1]);
  return steps;
}

// Each backedge follows a remainder, which is undefined once the divisor is 0.
static void estimate(Analysis *a, LoopState *state) {
  const Loop *loop = state->loop;
  vec_each (b, &loop->header->parameters) {
    Signedness s;
    int64_t steps = 0;
    if ((*b)->width && loop->backedges.count == 1 && is_euclidean(loop->backedges.at[0], *b, &s))
      steps = most_steps(a, state, *b, s);
    for (s = UNSIGNED; !steps && !int_is_finite(state->bounds.max) && s <= SIGNED; s++)
      steps = is_reduced_in_place(a, state, *b, s) ? most_steps(a, state, *b, s) + 1 : 0;
    if (!steps)
      continue;
    symbol_state(a, *b)->kind = &euclid_kind;
    offer_bound(a, state, expr_int(a->pool, steps), NULL);
  }
}

const RecurrenceKind euclid_kind = {"Euclid", .estimate = estimate};
