// The ranges are sound. All else is a guess, and a wrong one costs time or a simplification.
#include "scev/glance.h"

#include "ir/edit.h"
#include "ir/evaluate.h"
#include "ir/values.h"

enum { MAX_DEPTH = 6, MAX_CONDITION_DEPTH = 3 };

// The width is 0 for a value that is no integer.
static int64_t type_high(uint32_t width) {
  return !width || width >= 64 ? INT64_MAX : (int64_t)(((uint64_t)1 << (width - 1)) - 1);
}

static Glance unknown(const Value *value) {
  uint64_t bit = (uint64_t)1 << value->id % 64;
  return (Glance){-type_high(value->width) - 1, type_high(value->width), .roots = bit};
}

// Narrows the range of a whole type to [low, high], unless a part of that would wrap.
static void narrow(Glance *g, Int128 low, Int128 high, bool cannot_wrap) {
  if (low > high || low > g->high || high < g->low ||
      (!cannot_wrap && (low < g->low || high > g->high)))
    return;
  g->low = low > g->low ? (int64_t)low : g->low;
  g->high = high < g->high ? (int64_t)high : g->high;
}

static void follow(Glance *g, Glance operand) {
  g->roots |= operand.roots;
  g->wholes |= operand.wholes;
  g->is_scaled |= operand.is_scaled;
  g->is_deep |= operand.is_deep;
}

static int64_t least(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static bool is_unbounded(Glance g, const Value *value) {
  return g.high == type_high(value->width) && g.low == -g.high - 1;
}

static void merge(Glance *g, Glance x, Glance y) {
  narrow(g, least(x.low, y.low), most(x.high, y.high), false);
}

// The quotient of a division or right shift by k > 0, which rises with the dividend.
static Int128 quotient(const Op *op, Int128 x, int64_t k) {
  if (op->code == OP_ASHR || op->code == OP_LSHR)
    return x >> least(k, 64);
  bool rounds_up = op->code == OP_CEIL_SDIV || op->code == OP_CEIL_UDIV;
  return x / k + (rounds_up && x % k > 0) - (op->code == OP_FLOOR_SDIV && x % k < 0);
}

static bool is_quotient(const Op *op) {
  return op_is(op, TRAIT_MAY_TRAP) || op->code == OP_LSHR || op->code == OP_ASHR;
}

// The range of an operation whose second operand is the constant `k`, which is not negative.
static void narrow_by_constant(Glance *g, const Op *op, Glance x, int64_t k) {
  bool is_unsigned = op->code == OP_UDIV || op->code == OP_CEIL_UDIV || op->code == OP_LSHR;
  if (op->code == OP_MUL)
    narrow(g, (Int128)x.low * k, (Int128)x.high * k, op->flags & FLAG_NSW);
  else if (op->code == OP_AND || op->code == OP_UMIN)
    narrow(g, 0, k, false);
  else if (op->code == OP_UREM || op->code == OP_FLOOR_SMOD)
    narrow(g, 0, k - 1, false);
  else if (op->code == OP_SREM)
    narrow(g, x.low >= 0 ? 0 : 1 - k, k - 1, false);
  else if (k && is_unsigned && x.low < 0)
    narrow(g, 0, quotient(op, (Int128)g->high - g->low, k), false);
  else if (k && is_quotient(op))
    narrow(g, quotient(op, x.low, k), quotient(op, x.high, k), false);
}

static void look_at_binary(Glance *g, const Op *op, Glance x, Glance y) {
  bool is_nsw = op->flags & FLAG_NSW, are_natural = x.low >= 0 && y.low >= 0;
  if (op->code == OP_ADD)
    narrow(g, (Int128)x.low + y.low, (Int128)x.high + y.high, is_nsw);
  else if (op->code == OP_SUB)
    narrow(g, (Int128)x.low - y.high, (Int128)x.high - y.low, is_nsw);
  else if (op->code == OP_SMIN || (op->code == OP_UMIN && are_natural))
    narrow(g, least(x.low, y.low), least(x.high, y.high), false);
  else if (op->code == OP_SMAX || (op->code == OP_UMAX && are_natural))
    narrow(g, most(x.low, y.low), most(x.high, y.high), false);
  else if (op->code == OP_OR && y.high < 0)
    narrow(g, y.low, -1, false);
  else if (y.low == y.high && y.low >= 0)
    narrow_by_constant(g, op, x, y.low);
  else if (x.low == x.high && x.low >= 0 && op_traits(op) & TRAIT_COMMUTATIVE)
    narrow_by_constant(g, op, y, x.low);
}

// A sum that may wrap tells little, but an index seldom does.
static void trace_binary(Glance *g, const Op *op, Glance x, Glance y) {
  bool is_sum = op->code == OP_ADD || op->code == OP_SUB;
  bool is_product = op->code == OP_MUL || op->code == OP_SHL;
  bool is_digit =
      op->code == OP_AND || op->code == OP_SREM || op->code == OP_UREM || op->code == OP_FLOOR_SMOD;
  bool is_exact = op->flags & (FLAG_NSW | FLAG_NUW) || op_result(op)->type->kind == TYPE_INDEX ||
                  !is_unbounded(*g, op_result(op));
  if (is_quotient(op) || is_digit) {
    g->wholes = x.roots | x.wholes;
    g->roots |= y.roots | (is_digit || x.low < 0 ? 0 : x.roots);
    g->is_scaled = !is_digit;
  } else if (op_is(op, TRAIT_EXTREMUM) || ((is_sum || is_product) && is_exact)) {
    follow(g, x);
    follow(g, y);
    g->is_scaled = is_product || (is_sum && g->is_scaled);
    g->is_deep |= op->code == OP_SUB && x.roots & y.roots;
  } else if (is_sum || is_product) {
    g->wholes = x.wholes | y.wholes;
  }
}

static void look_at_cast(Glance *g, const Op *op, Glance x) {
  const Value *operand = op->operands[0];
  bool is_signed =
      op->code == OP_SEXT || op->code == OP_INDEX_CAST || op->code == OP_TRUNC ||
      (op->code == OP_FIR_CONVERT && operand->width > 1 && operand->type->text.at[0] != 'u');
  if (is_signed || x.low >= 0)
    narrow(g, x.low, x.high, false);
  else
    narrow(g, 0, ((Int128)1 << operand->width) - 1, false);
  if (op_result(op)->width >= operand->width || !is_unbounded(*g, op_result(op)))
    follow(g, x);
}

static bool is_word(const Value *value) {
  return value->width > 1 && value->width <= 64;
}

static Glance look(const Viewpoint *view, const Value *value, uint32_t depth);

// Whether a value that an scf.for carries steps by sums that cannot wrap, or that inside the loop
// run beside the induction variable from a known start.
static bool is_recurrence(const Op *loop, uint32_t index, bool is_inside) {
  const Op *step = op_body(loop, 0)->last->operands[index]->def;
  if (!step || step->block != op_body(loop, 0) || (step->code != OP_ADD && step->code != OP_SUB))
    return false;
  return step->flags || op_result(step)->type->kind == TYPE_INDEX ||
         (is_inside && value_constant(step->operands[1]) &&
          value_constant(loop->operands[3 + index]));
}

static void look_at_result(const Viewpoint *view, Glance *g, const Value *value, uint32_t depth) {
  const Op *op = value->def;
  if (op_is(op, TRAIT_BINARY)) {
    Glance x = look(view, op->operands[0], depth), y = look(view, op->operands[1], depth);
    look_at_binary(g, op, x, y);
    trace_binary(g, op, x, y);
  } else if (op_is(op, TRAIT_RESIZES) && op->operands[0]->width && op->operands[0]->width <= 64) {
    look_at_cast(g, op, look(view, op->operands[0], depth));
  } else if (op->code == OP_SELECT) {
    merge(g, look(view, op->operands[1], depth), look(view, op->operands[2], depth));
  } else if (op->code == OP_IF || op->code == OP_FIR_IF) {
    merge(g, look(view, op_body(op, 0)->last->operands[value->index], depth),
          look(view, op_body(op, 1)->last->operands[value->index], depth));
  } else if (op->code == OP_FOR) {
    g->is_deep = is_recurrence(op, value->index, false);
  } else {
    g->is_deep = op->code != OP_CALL && op->code != OP_OTHER && op->code != OP_MEMREF_DIM &&
                 op->code != OP_TENSOR_DIM;
  }
}

static void look_at_parameter(const Viewpoint *view, Glance *g, const Value *value,
                              uint32_t depth) {
  const Op *op = value->owner->region->parent;
  if (op->code != OP_FOR || op->flags & FLAG_UNSIGNED_LOOP) {
    g->is_deep = op->code != OP_FUNC || value->owner->previous;
  } else if (value->index) {
    g->is_deep = is_recurrence(op, value->index - 1, true);
  } else {
    Glance lower = look(view, op->operands[0], depth), upper = look(view, op->operands[1], depth);
    const Int *step = value_constant(op->operands[2]);
    narrow(g, lower.low, (Int128)upper.high - 1, false);
    g->roots |= lower.roots | upper.roots;
    g->is_deep = lower.is_deep || upper.is_deep;
    g->is_scaled = (!step || !int_is(*step, 1)) && lower.low >= 0;
  }
}

// Narrows the range of a value that stands in this relation to `other`.
static void narrow_by_guard(Glance *g, Predicate predicate, Glance other) {
  bool is_below = !(predicate_orders(predicate) & ORDER_GREATER);
  bool is_strict = !(predicate_orders(predicate) & ORDER_EQUAL);
  bool is_unsigned = predicate_is_unsigned(predicate);
  if (predicate == CMP_EQ)
    narrow(g, other.low, other.high, true);
  else if (predicate == CMP_NE && other.low == other.high)
    narrow(g, (Int128)g->low + (g->low == other.low), (Int128)g->high - (g->high == other.low),
           true);
  else if (predicate == CMP_NE || (is_unsigned && (other.low < 0 || (!is_below && g->low < 0))))
    return;
  else if (is_below)
    narrow(g, is_unsigned ? 0 : INT64_MIN, (Int128)other.high - is_strict, true);
  else
    narrow(g, (Int128)other.low + is_strict, INT64_MAX, true);
}

static Glance look(const Viewpoint *view, const Value *value, uint32_t depth) {
  int64_t number;
  if (value_as_int64(value, &number))
    return (Glance){.low = number, .high = number};
  Glance g = unknown(value);
  if (!depth || !is_word(value)) {
    g.is_deep = value->width > 64;
    return g;
  }
  (value->def ? look_at_result : look_at_parameter)(view, &g, value, depth - 1);
  if (value->attributes) // MLIR's are ranges of indices that are not negative
    narrow(&g, int_to_int64(value->attributes->first), int_to_int64(value->attributes->last),
           false);
  for (const struct Guard *guard = view->guards; guard < view->guards + view->count; guard++) {
    if (guard->x == value)
      narrow_by_guard(&g, guard->predicate, look(view, guard->y, depth / 2));
    else if (guard->y == value)
      narrow_by_guard(&g, predicate_swapped(guard->predicate), look(view, guard->x, depth / 2));
  }
  return g;
}

Glance glance(const Viewpoint *view, const Value *value) {
  return look(view, value, MAX_DEPTH);
}

Interval glance_range(Arena *arena, const Value *value, Glance g, Signedness signedness) {
  if (value->width <= 64 && (signedness == SIGNED || g.low >= 0))
    return (Interval){int_of(g.low), int_of(g.high)};
  if (value->width > 64 || g.high >= 0)
    return interval_of_type(arena, value->width, signedness);
  Int modulus = int_pow2(arena, value->width);
  return (Interval){int_plus(arena, modulus, g.low), int_plus(arena, modulus, g.high)};
}

static void add_guard(Viewpoint *view, const Value *x, Predicate predicate, const Value *y) {
  if (view->count < MAX_GLANCE_GUARDS)
    view->guards[view->count++] = (struct Guard){x, y, predicate};
  else
    view->has_more = true;
}

static void add_condition(Viewpoint *view, const Value *condition, bool truth, uint32_t depth) {
  const Op *op = depth ? condition->def : NULL;
  if (!op)
    return;
  if (op->code == OP_ICMP) {
    Predicate predicate = truth ? op->data.predicate : predicate_negated(op->data.predicate);
    add_guard(view, op->operands[0], predicate, op->operands[1]);
  } else if (op->code == OP_XOR && value_constant(op->operands[1])) {
    add_condition(view, op->operands[0], truth == int_is(*value_constant(op->operands[1]), 0),
                  depth - 1);
  } else if (op->code == (truth ? OP_AND : OP_OR)) {
    add_condition(view, op->operands[0], truth, depth - 1);
    add_condition(view, op->operands[1], truth, depth - 1);
  }
}

void viewpoint_at(Viewpoint *view, const Op *at) {
  view->count = 0;
  view->has_more = false;
  for (const Op *op; at->code != OP_FUNC && (op = op_parent(at)); at = op) {
    if (op->code == OP_IF || op->code == OP_FIR_IF)
      add_condition(view, op->operands[0], at->block->region == op->regions[0],
                    MAX_CONDITION_DEPTH);
    else if (op->code == OP_FOR)
      add_guard(view, op->operands[0], op->flags & FLAG_UNSIGNED_LOOP ? CMP_ULT : CMP_SLT,
                op->operands[1]);
    else
      view->has_more |= at->block->previous || (op->code != OP_FUNC && op->code != OP_OTHER);
  }
}

// Guards relate two values if each shares a root with a side of one that compares two variables.
bool glance_may_relate(const Viewpoint *view, Glance x, Glance y) {
  if (x.is_deep || y.is_deep || x.roots & y.roots || view->has_more)
    return true;
  uint64_t linked = 0;
  for (uint32_t i = 0; x.roots && y.roots && i < view->count; i++) {
    const struct Guard *guard = &view->guards[i];
    if (guard->x->width && !value_constant(guard->x) && !value_constant(guard->y))
      linked |= glance(view, guard->x).roots | glance(view, guard->y).roots;
  }
  return x.roots & linked && y.roots & linked;
}
