// An address that strides through an object of known size. An access outside the object is
// undefined, so one that is made in every iteration bounds the loop.
#include "scev/bounds.h"
#include "scev/place.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

const Value *sized_access(Analysis *a, const Op *op, const Op **object) {
  if ((op->code != OP_LOAD && op->code != OP_STORE) || !op->data.access.bytes)
    return NULL;
  const Value *address = op->operands[op->code == OP_STORE];
  *object = address->width ? memory_object(a->memory, address) : NULL;
  if (!*object || op_result(*object) == address || op_result(*object)->width != address->width)
    return NULL;
  uint64_t bytes =
      (*object)->code == OP_GLOBAL ? (*object)->data.global->bytes : (*object)->data.bytes;
  return bytes ? address : NULL;
}

// How many iterations can make the access; infinite if that is not known.
static Int accesses_within(Analysis *a, const LoopState *state, const Op *op) {
  Arena *arena = a->arena;
  const Op *object;
  const Value *address = sized_access(a, op, &object);
  if (!address || translate(a, address)->bits->leaf < state->iteration->leaf)
    return INT_INFINITY;
  place_at_start(a, op->block);
  Expr offset = expr_sub(a->pool, facts_simplify(a->facts, value_view(a, address, UNSIGNED)),
                         lifted_symbol(a, op_result(object), UNSIGNED));
  Int modulus = int_pow2(arena, address->width);
  Line line;
  if (!is_closed(offset, state->iteration) ||
      !expr_as_line(a->pool, expr_residue(a->pool, offset, modulus), state->iteration, &line) ||
      !expr_is_const(line.step) || line.step == a->pool->zero)
    return INT_INFINITY;
  uint64_t bytes = object->code == OP_GLOBAL ? object->data.global->bytes : object->data.bytes;
  Interval inside = {INT_ZERO,
                     int_sub(arena, int_of_unsigned(bytes), int_of(op->data.access.bytes))};
  if (int_bit_length(inside.high) + 1 >= address->width)
    return INT_INFINITY;
  Expr start = facts_simplify(a->facts, expr_wrap(a->pool, line.start, address->width, SIGNED));
  Interval first = interval_meet(inside, facts_range(a->facts, start));
  Int room = int_sign(line.step->value) > 0 ? int_sub(arena, inside.high, first.low) : first.high;
  if (interval_is_empty(first))
    return INT_INFINITY;
  return int_plus(arena, int_floordiv(arena, room, int_abs(arena, line.step->value)), 1);
}

static void estimate(Analysis *a, LoopState *state) {
  if (!state->has_sized_access)
    return;
  vec_each (block, &state->loop->blocks) {
    if (!dominates_latches(a, *block, state->loop))
      continue;
    block_each_op (op, *block) {
      Int count = accesses_within(a, state, op);
      if (int_is_finite(count))
        offer_bound(a, state, expr_const(a->pool, count),
                    a->cfg->blocks.at[cfg_info(a->cfg, *block)->order - 1]);
    }
  }
}

const RecurrenceKind array_kind = {"array", .estimate = estimate};
