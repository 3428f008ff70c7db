// A variable that changes one more of its bits for good in each step, and so comes to rest within
// as many steps as it has bits: the walks through a Fenwick tree, and the carry of an addition.
#include "scev/bounds.h"
#include "scev/guards.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

typedef enum {
  STEP_OTHER,
  STEP_CLIMB, // x + (x & -x), which ends at 0
  STEP_CARRY, // (x & y) << 1, likewise
  STEP_FILL,  // x | (x + 1), which ends with all bits set
  STEP_DROP,  // (x & (x + 1)) - 1, likewise
} Step;

static bool joins_successor(ExprPool *pool, Expr e, ExprKind kind, Expr x, Int modulus) {
  for (uint32_t i = 0; e->kind == kind && i < 2; i++)
    if (expr_residue(pool, e->args[i], modulus) == x &&
        expr_residue(pool, e->args[!i], modulus) == expr_plus(pool, x, 1))
      return true;
  return false;
}

static Step step_of(Analysis *a, const Value *parameter) {
  ExprPool *pool = a->pool;
  const SymbolState *value = symbol_state_if_made(a, parameter);
  Expr next =
      value && !value->form[UNSIGNED] && value->start[UNSIGNED] ? value->next[UNSIGNED] : NULL;
  if (!next || !(expr_has_kind(next, EXPR_BITAND) || expr_has_kind(next, EXPR_BITOR)))
    return STEP_OTHER;
  Int modulus = int_pow2(a->arena, parameter->width);
  Expr x = lifted_symbol(a, parameter, UNSIGNED);
  next = expr_residue(pool, next, modulus);
  Term term = expr_term(next, 0);
  if (is_lowest_bit(pool, expr_sub(pool, next, x), x))
    return STEP_CLIMB;
  if (joins_successor(pool, next, EXPR_BITOR, x, modulus))
    return STEP_FILL;
  if (joins_successor(pool, expr_plus(pool, next, 1), EXPR_BITAND, x, modulus))
    return STEP_DROP;
  bool carries = next == expr_scale(pool, term.atom, int_of(2)) && term.atom->kind == EXPR_BITAND &&
                 (term.atom->args[0] == x || term.atom->args[1] == x);
  return carries ? STEP_CARRY : STEP_OTHER;
}

static Expr with_bits(Analysis *a, Expr e, const Value *parameter, Int bits) {
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    e = expr_replace(a->pool, e, lifted_symbol(a, parameter, s),
                     expr_const(a->pool, int_wrap(a->arena, bits, parameter->width, s)));
  return e;
}

// An iteration with these bits takes no backedge.
static bool leaves_at(Analysis *a, const LoopState *state, const Value *parameter, Int bits) {
  vec_each (test, &state->tests)
    if (test->leaves && facts_prove(a->facts, with_bits(a, test->leaves, parameter, bits)))
      return true;
  return false;
}

// Once the variable is at rest, no exit sees anything new.
static bool decides_alone(Analysis *a, const LoopState *state, const Value *parameter) {
  vec_each (test, &state->tests)
    if (!test->leaves ||
        !is_invariant(with_bits(a, test->leaves, parameter, INT_ZERO), state->iteration))
      return false;
  return true;
}

// Whether every iteration that takes a backedge branches on a comparison of `value`, which is then
// no poison.
static bool is_compared_each_time(const Analysis *a, const Loop *loop, const Value *value) {
  vec_each (exit, &loop->exits) {
    const Op *branch = (*exit)->from->last;
    const Op *test = branch->code == OP_BRANCH ? value_def_if(branch->operands[0], OP_ICMP) : NULL;
    if (test && (test->operands[0] == value || test->operands[1] == value) &&
        cfg_dominates_latches(a->cfg, (*exit)->from, loop))
      return true;
  }
  return false;
}

// The step into the sign bit overflows, and an exit would then branch on poison.
static bool overflows_into_sign(const Analysis *a, const Loop *loop, const Value *parameter) {
  const Value *next = loop->backedges.at[0]->arguments.at[parameter->index];
  const Op *sum = value_def_if(next, OP_ADD);
  return loop->backedges.count == 1 && sum && sum->flags & FLAG_NSW &&
         (sum->operands[0] == parameter || sum->operands[1] == parameter) &&
         (is_compared_each_time(a, loop, parameter) || is_compared_each_time(a, loop, next));
}

// An exit would be taken if the variable could hold this number.
static bool leaves_beyond(Analysis *a, const LoopState *state, const Value *parameter, Int number) {
  vec_each (test, &state->tests)
    if (test->leaves && facts_prove(a->facts, expr_replace(a->pool, test->leaves,
                                                           lifted_symbol(a, parameter, SIGNED),
                                                           expr_const(a->pool, number))))
      return true;
  return false;
}

// Whether the loop ends by the time that the variable is at rest, and what that assumes.
static bool ends(Analysis *a, const LoopState *state, const Value *parameter, Step step,
                 uint32_t *assumes) {
  if (leaves_at(a, state, parameter, int_of(step >= STEP_FILL ? -1 : 0)))
    return true;
  // From below the sign bit, it cannot get past that bit without a stop.
  Int sign = int_pow2(a->arena, parameter->width - 1);
  Expr start = symbol_state(a, parameter)->start[SIGNED];
  bool is_below = start && facts_prove_at_least(a->facts, start, int_of(step == STEP_CLIMB));
  if (is_below && (step == STEP_FILL || step == STEP_CLIMB) &&
      leaves_at(a, state, parameter, int_plus(a->arena, sign, step == STEP_FILL ? -1 : 0)))
    return true;
  if (is_below && step == STEP_CLIMB && overflows_into_sign(a, state->loop, parameter)) {
    *assumes = leaves_beyond(a, state, parameter, sign) ? 0 : ASSUMES_NO_OVERFLOW;
    return true;
  }
  *assumes = ASSUMES_PROGRESS;
  return memory_effects(a->memory, state->loop).must_end && decides_alone(a, state, parameter);
}

static void estimate(Analysis *a, LoopState *state) {
  vec_each (parameter, &state->loop->header->parameters) {
    Step step = state->tests.count ? step_of(a, *parameter) : STEP_OTHER;
    if (step == STEP_OTHER)
      continue;
    move_to_entry(a, state->loop);
    symbol_state(a, *parameter)->kind = &settling_kind;
    uint32_t assumes = 0;
    if (!ends(a, state, *parameter, step, &assumes))
      continue;
    if (assumes)
      offer_bound_assuming(state, int_of((*parameter)->width), assumes);
    else
      offer_bound(a, state, expr_int(a->pool, (*parameter)->width), NULL);
  }
}

// A variable that is filled is all ones after as many steps as it had zeros.
static Expr restate(Analysis *a, LoopState *state, Expr comparison) {
  ExprPool *pool = a->pool;
  Expr e = comparison->args[0], atom = expr_term(e, 0).atom;
  const Value *parameter = expr_term_count(e) == 1 ? unsolved_parameter(a, state, atom) : NULL;
  if (!parameter || step_of(a, parameter) != STEP_FILL)
    return NULL;
  Expr full = with_bits(a, atom, parameter, int_of(-1));
  if (comparison != expr_eq(pool, atom, full))
    return NULL;
  symbol_state(a, parameter)->kind = &settling_kind;
  Expr ones = expr_unary(pool, EXPR_POPCOUNT, symbol_state(a, parameter)->start[UNSIGNED]);
  return expr_le(pool, expr_int(pool, parameter->width), expr_add(pool, ones, state->iteration));
}

const RecurrenceKind settling_kind = {"settling", .restate = restate, .estimate = estimate};
