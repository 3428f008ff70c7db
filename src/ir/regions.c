#include "ir/regions.h"

#include "ir/edit.h"

static Invocations exactly(Int count) {
  return (Invocations){count, count};
}

static Invocations any_number(void) {
  return (Invocations){INT_ZERO, INT_INFINITY};
}

bool op_is_choice(const Op *op) {
  return op->code == OP_IF || op->code == OP_FIR_IF || op->code == OP_AFFINE_IF ||
         op->code == OP_INDEX_SWITCH;
}

static bool has_bound_operands(const Op *op) {
  return op->code == OP_FOR || op->code == OP_PARALLEL || op->code == OP_FORALL ||
         op->code == OP_FIR_DO_LOOP || op->code == OP_FIR_ITERATE_WHILE;
}

bool op_is_counted_loop(const Op *op) {
  return has_bound_operands(op) || op->code == OP_AFFINE_FOR || op->code == OP_AFFINE_PARALLEL ||
         op->code == OP_FIR_DO_CONCURRENT_LOOP;
}

uint32_t loop_dimensions(const Op *loop) {
  if (loop->code == OP_FORALL)
    return loop->data.mixed.count / BOUND_KINDS;
  if (loop->code == OP_PARALLEL || loop->code == OP_AFFINE_PARALLEL)
    return op_body(loop, 0)->parameters.count;
  // Each variable takes three operands, and each other parameter one.
  if (loop->code == OP_FIR_DO_CONCURRENT_LOOP)
    return (loop->operand_count - op_body(loop, 0)->parameters.count) / 2;
  return 1;
}

uint32_t loop_carried_count(const Op *loop) {
  return loop->result_count - (loop->flags & FLAG_FINAL_VALUE ? 1 : 0);
}

LoopBound loop_bound(const Op *loop, BoundKind kind, uint32_t dimension) {
  uint32_t index = kind * loop_dimensions(loop) + dimension;
  if (loop->code != OP_FORALL)
    return (LoopBound){.value = loop->operands[index]};
  if (loop->data.mixed.at[index] != DYNAMIC)
    return (LoopBound){.literal = loop->data.mixed.at[index]};
  uint32_t operand = 0;
  for (uint32_t i = 0; i < index; i++)
    operand += loop->data.mixed.at[i] == DYNAMIC;
  return (LoopBound){.value = loop->operands[operand]};
}

static bool bound_number(Arena *arena, const Op *loop, LoopBound bound, Int *number) {
  *number = int_of(bound.literal);
  if (!bound.value)
    return true;
  const Int *bits = value_constant(bound.value);
  Signedness signedness = loop->flags & FLAG_UNSIGNED_LOOP ? UNSIGNED : SIGNED;
  if (bits)
    *number = int_wrap(arena, *bits, bound.value->width, signedness);
  return bits != NULL;
}

// The span is taken in unbounded integers, since it need not fit the type of the bounds.
Invocations loop_trips(Arena *arena, const Op *loop, uint32_t dimension) {
  bool includes_upper = loop->code == OP_FIR_DO_LOOP || loop->code == OP_FIR_ITERATE_WHILE;
  LoopBound from = loop_bound(loop, BOUND_LOWER, dimension);
  LoopBound to = loop_bound(loop, BOUND_UPPER, dimension);
  Int lower = INT_ZERO, upper = INT_ZERO, step;
  if (!(from.value && from.value == to.value) &&
      !(bound_number(arena, loop, from, &lower) && bound_number(arena, loop, to, &upper)))
    return any_number();
  Int span = int_sub(arena, upper, lower);
  if (!includes_upper && int_sign(span) <= 0)
    return exactly(INT_ZERO);
  if (!bound_number(arena, loop, loop_bound(loop, BOUND_STEP, dimension), &step))
    return includes_upper ? any_number() : (Invocations){INT_ONE, span};
  if (includes_upper && int_sign(step))
    return exactly(int_max(INT_ZERO, int_plus(arena, int_floordiv(arena, span, step), 1)));
  return int_sign(step) > 0 ? exactly(int_ceildiv(arena, span, step)) : any_number();
}

static Invocations body_invocations(Arena *arena, const Op *loop) {
  Invocations total = exactly(INT_ONE);
  for (uint32_t i = 0; i < loop_dimensions(loop); i++) {
    Invocations trips = loop_trips(arena, loop, i);
    total.least = int_mul(arena, total.least, trips.least);
    total.most = int_mul(arena, total.most, trips.most);
  }
  if (loop->code != OP_FIR_ITERATE_WHILE)
    return total;
  const Int *starts = value_constant(loop->operands[BOUND_KINDS]);
  if (starts && int_is(*starts, 0))
    return exactly(INT_ZERO);
  return (Invocations){starts ? int_min(total.least, INT_ONE) : INT_ZERO, total.most};
}

// The region that a choice is sure to take, or NULL.
static const Region *chosen_region(const Op *op) {
  if (op->region_count == 1)
    return op->regions[0];
  const Int *selector = op->code == OP_AFFINE_IF ? NULL : value_constant(op->operands[0]);
  if (!selector)
    return NULL;
  if (op->code != OP_INDEX_SWITCH)
    return op->regions[int_is(*selector, 0)];
  for (uint32_t i = 0; i < op->data.cases.count; i++)
    if (int_equal(op->data.cases.at[i], *selector))
      return op->regions[i + 1];
  return op->regions[0];
}

static bool while_condition_may_be(const Op *loop, bool truth) {
  const Int *condition = value_constant(op_body(loop, 0)->last->operands[0]);
  return !condition || int_is(*condition, truth);
}

Invocations region_invocations(Arena *arena, const Region *region) {
  const Op *op = region->parent;
  if (!region->first)
    return exactly(INT_ZERO);
  if (op_is_choice(op)) {
    const Region *chosen = chosen_region(op);
    return chosen ? exactly(int_of(chosen == region)) : (Invocations){INT_ZERO, INT_ONE};
  }
  if (op->code == OP_WHILE) {
    Int first_test = int_of(region == op->regions[0]);
    return (Invocations){first_test, while_condition_may_be(op, true) ? INT_INFINITY : first_test};
  }
  if (op->code == OP_EXECUTE_REGION || op->code == OP_FIR_DO_CONCURRENT)
    return exactly(INT_ONE);
  return has_bound_operands(op) ? body_invocations(arena, op) : any_number();
}

static bool choice_may_follow(const Op *op, const Region *from, const Region *to) {
  if (from)
    return !to;
  const Region *chosen = chosen_region(op);
  if (to)
    return !chosen || chosen == to;
  return !(chosen ? chosen : op->regions[op->region_count - 1])->first;
}

bool region_may_follow(Arena *arena, const Op *op, const Region *from, const Region *to) {
  if (to && !to->first)
    return false;
  if (op_is_choice(op))
    return choice_may_follow(op, from, to);
  if (op->code == OP_WHILE && from == op->regions[0])
    return to != from && while_condition_may_be(op, to != NULL);
  if (op->code == OP_WHILE)
    return to == op->regions[0];
  if (op->region_count != 1 || (from && !to))
    return true;
  Invocations runs = region_invocations(arena, op->regions[0]);
  return to ? int_less(int_of(from != NULL), runs.most) : int_is(runs.least, 0);
}

RegionVec region_successors(Arena *arena, const Op *op, const Region *from) {
  RegionVec successors = {0};
  for (uint32_t i = 0; i <= op->region_count; i++) {
    Region *to = i < op->region_count ? op->regions[i] : NULL;
    if (region_may_follow(arena, op, from, to))
      vec_push(arena, &successors, to);
  }
  return successors;
}
