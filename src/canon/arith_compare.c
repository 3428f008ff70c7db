// Comparisons of integers and of floats.
#include "apint/machine.h"
#include "canon/arith.h"

static bool become_comparison(Builder *b, Op *op, Predicate predicate, Value *x, Value *y) {
  op->data.predicate = predicate;
  return op_become_binary(b, op, OP_ICMP, 0, x, y);
}

static bool compare_with_number(Builder *b, Op *op, Predicate predicate, Value *x, Int number) {
  return become_comparison(b, op, predicate, x, build_constant(b, x->type, number));
}

static bool is_equality(const Op *op) {
  return op->data.predicate == CMP_EQ || op->data.predicate == CMP_NE;
}

// Every set of orders is that of one predicate.
static FloatPredicate float_predicate_for(uint32_t orders) {
  FloatPredicate predicate = FCMP_FALSE;
  while (float_predicate_orders(predicate) != orders)
    predicate++;
  return predicate;
}

static bool compare_constant_last(Builder *b, Op *op) {
  if (!value_def_if(op->operands[0], OP_CONST) || value_def_if(op->operands[1], OP_CONST))
    return false;
  if (op->code == OP_ICMP) {
    op->data.predicate = predicate_swapped(op->data.predicate);
  } else {
    uint32_t orders = float_predicate_orders(op->data.float_predicate);
    if (!(orders & FLOAT_LESS) != !(orders & FLOAT_GREATER))
      op->data.float_predicate = float_predicate_for(orders ^ (FLOAT_LESS | FLOAT_GREATER));
  }
  return op_become_binary(b, op, op->code, op->flags, op->operands[1], op->operands[0]);
}

static bool compare_with_itself(Builder *b, Op *op) {
  bool holds = predicate_orders(op->data.predicate) & ORDER_EQUAL;
  return op->operands[0] == op->operands[1] && op_become_constant(b, op, int_of(holds));
}

// The numbers that `x` can stand for, going by its type and that which it is extended from.
static Interval plain_range(Arena *arena, const Value *x, Signedness signedness) {
  Resize resize;
  if (value_as_extension(x, &resize) && (resize.signedness == UNSIGNED || signedness == SIGNED))
    return interval_of_type(arena, scalar_width(resize.source), resize.signedness);
  return interval_of_type(arena, scalar_width(x), signedness);
}

static bool compare_out_of_range(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  const Int *bits = value_constant(op->operands[1]);
  if (!bits)
    return false;
  Predicate predicate = op->data.predicate;
  uint32_t width = scalar_width(op->operands[0]);
  Signedness signedness = predicate_is_unsigned(predicate) ? UNSIGNED : SIGNED;
  Interval range = plain_range(arena, op->operands[0], signedness);
  bool at_low =
      predicate_holds(arena, predicate, machine_wrap(arena, range.low, width), *bits, width);
  bool at_high =
      predicate_holds(arena, predicate, machine_wrap(arena, range.high, width), *bits, width);
  bool varies = is_equality(op)
                    ? interval_contains(range, machine_read(arena, *bits, width, SIGNED))
                    : at_low != at_high;
  return !varies && op_become_constant(b, op, int_of(at_low));
}

// An i1 against a constant is itself or its negation, if the outcome varies at all.
static bool compare_boolean(Builder *b, Op *op) {
  Value *x = op->operands[0];
  const Int *bits = value_constant(op->operands[1]);
  if (!bits || scalar_width(x) != 1)
    return false;
  bool if_true = predicate_holds(b->ir->arena, op->data.predicate, INT_ONE, *bits, 1);
  if (if_true == predicate_holds(b->ir->arena, op->data.predicate, INT_ZERO, *bits, 1))
    return false;
  return if_true ? op_replace_with(b, op, x)
                 : op_become_binary(b, op, OP_XOR, 0, x, build_integer(b, x->type, 1));
}

// Extending with the sign keeps both orders. After extending with zeros, both are the unsigned one.
static Predicate narrowed(Predicate predicate, Signedness extension) {
  return extension == UNSIGNED ? predicate_for(predicate_orders(predicate), UNSIGNED) : predicate;
}

static bool compare_narrower(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  Resize left, right;
  if (has_like_extensions(op, &left, &right))
    return become_comparison(b, op, narrowed(op->data.predicate, left.signedness), left.source,
                             right.source);
  const Int *bits = value_constant(op->operands[1]);
  if (!bits || !value_as_extension(op->operands[0], &left))
    return false;
  Int number = machine_read(arena, *bits, scalar_width(op->operands[1]), left.signedness);
  return machine_fits(arena, number, scalar_width(left.source), left.signedness) &&
         compare_with_number(b, op, narrowed(op->data.predicate, left.signedness), left.source,
                             number);
}

// x - y == 0 is x == y, and x + k == l is x == l - k. It is done only where it frees the operation.
static bool solve_equality(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  const Op *inner = op->operands[0]->def;
  const Int *total = value_constant(op->operands[1]);
  if (!is_equality(op) || !total || !inner || op->operands[0]->use_count > 1 ||
      (inner->code != OP_ADD && inner->code != OP_SUB && inner->code != OP_XOR))
    return false;
  Value *x = inner->operands[0], *y = inner->operands[1];
  if (!value_constant(y))
    return inner->code != OP_ADD && int_is(*total, 0) &&
           become_comparison(b, op, op->data.predicate, x, y);
  Int (*undo)(Arena *, Int, Int) = inner->code == OP_ADD   ? int_sub
                                   : inner->code == OP_SUB ? int_add
                                                           : int_xor;
  return compare_with_number(b, op, op->data.predicate, x, undo(arena, *total, *value_constant(y)));
}

enum { ANY_ORDER = FLOAT_LESS | FLOAT_EQUAL | FLOAT_GREATER | FLOAT_UNORDERED };

// A comparison with other users stays, so that the negation can still be seen to be one.
static bool negate_comparison(Builder *b, Op *op) {
  const Op *inner = op->operands[0]->def;
  if (!inner || (inner->code != OP_ICMP && inner->code != OP_FCMP) ||
      op->operands[0]->use_count > 1 || !is_number(b, op->operands[1], 1))
    return false;
  if (inner->code == OP_ICMP)
    op->data.predicate = predicate_negated(inner->data.predicate);
  else
    op->data.float_predicate =
        float_predicate_for(float_predicate_orders(inner->data.float_predicate) ^ ANY_ORDER);
  return op_become(b, op, inner->code, inner->flags, inner->operands, 2);
}

static uint32_t possible_orders(const Op *op) {
  const FloatFormat *format = type_scalar(op->operands[0]->type)->format;
  const Int *bits = format ? value_constant(op->operands[1]) : NULL;
  FloatClass kind = bits ? float_classify(format, *bits) : FLOAT_NONZERO;
  if (kind == FLOAT_NAN)
    return FLOAT_UNORDERED;
  uint32_t orders = op->flags & FASTMATH_NNAN ? ANY_ORDER ^ FLOAT_UNORDERED : ANY_ORDER;
  if (kind == FLOAT_INFINITE)
    return orders ^ (float_is_negative(format, *bits) ? FLOAT_LESS : FLOAT_GREATER);
  return op->operands[0] == op->operands[1] ? orders ^ (FLOAT_LESS | FLOAT_GREATER) : orders;
}

static bool decide_float_comparison(Builder *b, Op *op) {
  uint32_t possible = possible_orders(op);
  uint32_t holding = float_predicate_orders(op->data.float_predicate) & possible;
  return (!holding || holding == possible) && op_become_constant(b, op, int_of(holding != 0));
}

// The least of `numbers` that converts to a float that is, to `bound`, in none of `orders`; or the
// one after the last. Conversion is monotone even where it rounds or overflows, so bisection works.
static Int first_beyond(Arena *arena, const FloatFormat *format, Interval numbers, Int bound,
                        uint32_t orders) {
  while (!interval_is_empty(numbers)) {
    Int middle = int_floordiv(arena, int_add(arena, numbers.low, numbers.high), int_of(2));
    if (float_compare(format, float_from_int(arena, format, middle), bound) & orders)
      numbers.low = int_plus(arena, middle, 1);
    else
      numbers.high = int_plus(arena, middle, -1);
  }
  return numbers.low;
}

// Makes `op` say whether `x`, one of `all`, is among `some` or, if `negated`, is not.
static bool become_range_test(Builder *b, Op *op, Resize x, Interval all, Interval some,
                              bool negated) {
  bool from_least = int_equal(some.low, all.low), to_greatest = int_equal(some.high, all.high);
  if (interval_is_empty(some) || (from_least && to_greatest))
    return op_become_constant(b, op, int_of(interval_is_empty(some) == negated));
  if (!from_least && !to_greatest && !interval_is_point(some))
    return false;
  Predicate predicate = interval_is_point(some) ? CMP_EQ : from_least ? CMP_SLE : CMP_SGE;
  predicate = narrowed(negated ? predicate_negated(predicate) : predicate, x.signedness);
  return compare_with_number(b, op, predicate, x.source, from_least ? some.high : some.low);
}

// Bisecting takes memory that grows with the square of the width.
enum { WIDEST_BISECTED = 256 };

static bool compare_before_conversion(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  const FloatFormat *format = type_scalar(op->operands[0]->type)->format;
  const Op *conversion = op->operands[0]->def;
  const Int *bound = value_constant(op->operands[1]);
  if (!format || !bound || float_classify(format, *bound) == FLOAT_NAN || !conversion ||
      (conversion->code != OP_SITOFP && conversion->code != OP_UITOFP) ||
      scalar_width(conversion->operands[0]) > WIDEST_BISECTED)
    return false;
  Resize x = {conversion->operands[0], conversion->code == OP_SITOFP ? SIGNED : UNSIGNED};
  Interval all = interval_of_type(arena, scalar_width(x.source), x.signedness);
  // The integers that convert to less than, equal to and greater than the bound are three adjacent
  // intervals. After negating a predicate that holds for "greater", it holds on one interval.
  uint32_t orders = float_predicate_orders(op->data.float_predicate);
  bool negated = orders & FLOAT_GREATER;
  orders = negated ? ~orders : orders;
  Int start = first_beyond(arena, format, all, *bound, orders & FLOAT_LESS ? 0 : FLOAT_LESS);
  Int end = first_beyond(arena, format, all, *bound, FLOAT_LESS | (orders & FLOAT_EQUAL));
  return become_range_test(b, op, x, all, (Interval){start, int_plus(arena, end, -1)}, negated);
}

const Pattern arith_compare_patterns[] = {
    PATTERN(compare_constant_last, OP_ICMP, OP_FCMP),
    PATTERN(compare_with_itself, OP_ICMP),
    PATTERN(compare_out_of_range, OP_ICMP),
    PATTERN(compare_boolean, OP_ICMP),
    PATTERN(compare_narrower, OP_ICMP),
    PATTERN(solve_equality, OP_ICMP),
    PATTERN(negate_comparison, OP_XOR),
    PATTERN(decide_float_comparison, OP_FCMP),
    PATTERN(compare_before_conversion, OP_FCMP),
    {0},
};
