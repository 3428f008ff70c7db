// The ranges are sound. All else is a guess, and a wrong one costs time or a simplification.
#include "scev/glance.h"

#include "ir/edit.h"

enum { MAX_DEPTH = 6, MAX_GUARDS = 16 };

static int64_t type_high(uint32_t width) {
  return width >= 64 ? INT64_MAX : (int64_t)(((uint64_t)1 << (width - 1)) - 1);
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

static void merge(Glance *g, Glance x, Glance y) {
  narrow(g, least(x.low, y.low), most(x.high, y.high), false);
  follow(g, x);
  follow(g, y);
}

// The range of an operation whose second operand is the constant `k`, which is not negative.
static void narrow_by_constant(Glance *g, const Op *op, Glance x, int64_t k) {
  bool is_natural = x.low >= 0;
  if (op->code == OP_MUL)
    narrow(g, (Int128)x.low * k, (Int128)x.high * k, op->flags & FLAG_NSW);
  else if (op->code == OP_AND || op->code == OP_UMIN)
    narrow(g, 0, k, false);
  else if (op->code == OP_UREM || op->code == OP_FLOOR_SMOD)
    narrow(g, 0, k - 1, false);
  else if (op->code == OP_SREM)
    narrow(g, is_natural ? 0 : 1 - k, k - 1, false);
  else if (k && (op->code == OP_SDIV || (op->code == OP_UDIV && is_natural)))
    narrow(g, x.low / k, x.high / k, false);
  else if (k < op_result(op)->width && (op->code == OP_ASHR || (op->code == OP_LSHR && is_natural)))
    narrow(g, x.low >> k, x.high >> k, false);
  else if (k && op->code == OP_LSHR)
    narrow(g, 0, k < op_result(op)->width ? g->high >> (k - 1) : 0, false);
}

static void look_at_binary(Glance *g, const Op *op, Glance x, Glance y) {
  bool is_nsw = op->flags & FLAG_NSW;
  if (op->code == OP_ADD)
    narrow(g, (Int128)x.low + y.low, (Int128)x.high + y.high, is_nsw);
  else if (op->code == OP_SUB)
    narrow(g, (Int128)x.low - y.high, (Int128)x.high - y.low, is_nsw);
  else if (op->code == OP_SMIN)
    narrow(g, least(x.low, y.low), least(x.high, y.high), false);
  else if (op->code == OP_SMAX)
    narrow(g, most(x.low, y.low), most(x.high, y.high), false);
  else if (y.low == y.high && y.low >= 0)
    narrow_by_constant(g, op, x, y.low);

  bool is_remainder = op->code == OP_SREM || op->code == OP_UREM || op->code == OP_FLOOR_SMOD;
  bool divides = op_traits(op) & TRAIT_MAY_TRAP || op->code == OP_LSHR || op->code == OP_ASHR;
  if (divides || op->code == OP_AND)
    g->wholes = x.roots | x.wholes;
  g->is_scaled = divides || op->code == OP_MUL || op->code == OP_SHL;
  if (op->code == OP_XOR || op->code == OP_OR || op->code == OP_AND ||
      (is_remainder && y.low == y.high))
    return;
  follow(g, x);
  follow(g, y);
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
  follow(g, x);
}

static bool is_word(const Value *value) {
  return value->width > 1 && value->width <= 64;
}

static Glance look(const Value *value, uint32_t depth);

static void look_at_result(Glance *g, const Value *value, uint32_t depth) {
  const Op *op = value->def;
  bool is_cast =
      (op->code >= OP_TRUNC && op->code <= OP_INDEX_CAST_UNSIGNED) || op->code == OP_FIR_CONVERT;
  if (op->code >= OP_ADD && op->code <= OP_SMAX)
    look_at_binary(g, op, look(op->operands[0], depth), look(op->operands[1], depth));
  else if (is_cast && op->operands[0]->width && op->operands[0]->width <= 64)
    look_at_cast(g, op, look(op->operands[0], depth));
  else if (op->code == OP_SELECT)
    merge(g, look(op->operands[1], depth), look(op->operands[2], depth));
  else if (op->code == OP_IF || op->code == OP_FIR_IF)
    merge(g, look(op_body(op, 0)->last->operands[value->index], depth),
          look(op_body(op, 1)->last->operands[value->index], depth));
  else
    g->is_deep = op->code != OP_CALL && op->code != OP_OTHER && op->code != OP_MEMREF_DIM;
}

static void look_at_parameter(Glance *g, const Value *value, uint32_t depth) {
  const Op *op = value->owner->region->parent;
  if (op->code != OP_FOR || value->index || op->flags & FLAG_UNSIGNED_LOOP) {
    g->is_deep = op->code != OP_FUNC || value->owner->previous;
    return;
  }
  Glance lower = look(op->operands[0], depth), upper = look(op->operands[1], depth);
  narrow(g, lower.low, (Int128)upper.high - 1, false);
  follow(g, lower);
  follow(g, upper);
  g->is_scaled |= !value_constant(op->operands[2]) || !int_is(*value_constant(op->operands[2]), 1);
}

static Glance look(const Value *value, uint32_t depth) {
  Glance g = unknown(value);
  if (value_constant(value) && value->width <= 64) {
    uint32_t spare = 64 - value->width;
    int64_t number = (int64_t)(value_constant(value)->low << spare) >> spare;
    return (Glance){.low = number, .high = number};
  }
  if (!depth || !is_word(value))
    g.is_deep = value->width > 1;
  else if (value->def)
    look_at_result(&g, value, depth - 1);
  else
    look_at_parameter(&g, value, depth - 1);
  return g;
}

Glance glance(const Value *value) {
  return look(value, MAX_DEPTH);
}

Interval glance_range(Arena *arena, const Value *value, Glance g, Signedness signedness) {
  if (value->width <= 64 && (signedness == SIGNED || g.low >= 0))
    return (Interval){int_of(g.low), int_of(g.high)};
  if (value->width > 64 || g.high >= 0)
    return interval_of_type(arena, value->width, signedness);
  Int modulus = int_pow2(arena, value->width);
  return (Interval){int_plus(arena, modulus, g.low), int_plus(arena, modulus, g.high)};
}

// The roots of the integers that a condition compares.
static uint64_t compared_roots(const Value *condition, uint32_t depth) {
  const Op *op = condition->def;
  if (!op || !depth)
    return 0;
  if (op->code == OP_ICMP && op->operands[0]->width)
    return glance(op->operands[0]).roots | glance(op->operands[1]).roots;
  uint64_t roots = 0;
  if (op->code == OP_AND || op->code == OP_OR || op->code == OP_XOR || op->code == OP_SELECT)
    for (uint32_t i = 0; i < op->operand_count; i++)
      roots |= compared_roots(op->operands[i], depth - 1);
  return roots;
}

// The roots of the values that are known more of in `block` than ahead of the operation around it.
static uint64_t guarded_roots(const Block *block) {
  const Op *op = block->region->parent;
  if (block->previous || op->code == OP_WHILE)
    return UINT64_MAX;
  if (op->code == OP_IF || op->code == OP_FIR_IF)
    return compared_roots(op->operands[0], 3);
  uint64_t roots = 0;
  for (uint32_t i = 0; i < (op->code == OP_FOR ? 3 : op->operand_count); i++)
    roots |= op->operands[i]->width ? glance(op->operands[i]).roots : 0;
  return roots;
}

bool glance_may_relate(Glance x, Glance y, const Op *at) {
  if (x.is_deep || y.is_deep || x.roots & y.roots)
    return true;
  uint32_t guards = 0;
  for (; at->code != OP_FUNC && op_parent(at); at = op_parent(at))
    if (++guards > MAX_GUARDS || guarded_roots(at->block) & (x.roots | y.roots))
      return true;
  return false;
}
