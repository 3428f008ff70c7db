// An address that strides through an object of known size. An access outside the object is
// undefined, so one that is made in every iteration bounds the loop.
#include "memory/pointers.h"
#include "scev/bounds.h"
#include "scev/guards.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

static void note_access(Analysis *a, LoopState *state, const Op *op) {
  const Value *address = *access_address(op);
  const Op *object =
      address->width && op->data.access.bytes ? memory_object(a->memory, address) : NULL;
  if (!object || op_result(object) == address || op_result(object)->width != address->width)
    return;
  uint64_t bytes = object->code == OP_GLOBAL ? object->data.global->bytes : object->data.bytes;
  if (bytes)
    vec_push(a->arena, &state->sized_accesses, (SizedAccess){op, object, bytes});
}

void find_sized_accesses(Analysis *a, LoopState *state) {
  vec_each (block, &state->loop->blocks)
    if (cfg_dominates_latches(a->cfg, *block, state->loop))
      block_each_op (op, *block)
        if ((op->code == OP_LOAD && !(op->flags & FLAG_SPECULATIVE)) || op->code == OP_STORE)
          note_access(a, state, op);
}

// How many iterations can make the access; infinite if that is not known.
static Int accesses_within(Analysis *a, const LoopState *state, const SizedAccess *access) {
  Arena *arena = a->arena;
  const Op *op = access->op;
  const Value *address = *access_address(op);
  if (translate(a, address)->bits->leaf < state->iteration->leaf)
    return INT_INFINITY;
  move_to_start(a, op->block);
  Expr offset = expr_sub(a->pool, facts_simplify(a->facts, value_view(a, address, UNSIGNED)),
                         lifted_symbol(a, op_result(access->object), UNSIGNED));
  Int modulus = int_pow2(arena, address->width);
  Line line;
  if (!is_closed(offset, state->iteration) ||
      !expr_as_line(a->pool, expr_residue(a->pool, offset, modulus), state->iteration, &line) ||
      !expr_is_const(line.step) || line.step == a->pool->zero)
    return INT_INFINITY;
  Interval inside = {INT_ZERO, int_sub(arena, int_of_unsigned(access->object_bytes),
                                       int_of(op->data.access.bytes))};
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
  vec_each (access, &state->sized_accesses) {
    Int count = accesses_within(a, state, access);
    if (int_is_finite(count))
      offer_array_bound(a, state, count, access->op);
  }
}

const RecurrenceKind array_kind = {"array", .estimate = estimate};
