// Euclid's algorithm: (a, b) becomes (b, a rem b). By Lamé's theorem n steps, after one that may
// only swap the two, need a b of at least the Fibonacci number F(n + 1).
#include "scev/bounds.h"
#include "scev/place.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

// The value, without casts to a wider type and back, as C makes around narrow operands.
static const Value *uncast(const Value *value, OpCode cast) {
  return value_def_if(value, cast) ? value->def->operands[0] : value;
}

static bool is_euclidean(const Edge *backedge, const Value *b, Signedness *signedness) {
  const Op *remainder = uncast(backedge->arguments.at[b->index], OP_TRUNC)->def;
  if (!remainder || (remainder->code != OP_UREM && remainder->code != OP_SREM))
    return false;
  bool is_widened = value_def_if(remainder->operands[1], OP_ZEXT) && remainder->operands[1] != b;
  OpCode cast = is_widened || remainder->code == OP_UREM ? OP_ZEXT : OP_SEXT;
  const Value *a = uncast(remainder->operands[0], cast);
  *signedness = cast == OP_SEXT;
  return uncast(remainder->operands[1], cast) == b && !a->def && a->owner == b->owner &&
         backedge->arguments.at[a->index] == b;
}

static void estimate(Analysis *a, LoopState *state) {
  const Loop *loop = state->loop;
  vec_each (b, &loop->header->parameters) {
    Signedness s;
    if (!(*b)->width || loop->backedges.count != 1 || !is_euclidean(loop->backedges.at[0], *b, &s))
      continue;
    place_at_entry(a, loop);
    Expr start = value_state(a, *b)->start[s];
    Interval range = interval_of_type(a->arena, (*b)->width, s);
    range = start ? interval_meet(range, facts_range(a->facts, start)) : range;
    Int most = int_max(int_neg(a->arena, range.low), range.high), fibonacci[2] = {INT_ONE, INT_ONE};
    int64_t steps = 1;
    for (; int_at_most(fibonacci[steps % 2], most); steps++)
      fibonacci[(steps + 1) % 2] = int_add(a->arena, fibonacci[0], fibonacci[1]);
    value_state(a, *b)->kind = &euclid_kind;
    // Each backedge follows a remainder, which is undefined once b is 0.
    offer_bound(a, state, expr_int(a->pool, steps), NULL);
  }
}

const RecurrenceKind euclid_kind = {"Euclid", .estimate = estimate};
