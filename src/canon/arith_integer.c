// The algebra of integer operations.
#include "apint/machine.h"
#include "canon/rule.h"

#define SIGNED_QUOTIENT (CODE(SDIV) | CODE(CEIL_SDIV) | CODE(FLOOR_SDIV))
#define UNSIGNED_QUOTIENT (CODE(UDIV) | CODE(CEIL_UDIV))
#define REMAINDER (CODE(SREM) | CODE(UREM))
#define RIGHT_SHIFT (CODE(LSHR) | CODE(ASHR))
#define MUL_NSW(x, y) FLAGGED(CODE(MUL), FLAG_NSW, x, y)
#define MUL_NUW(x, y) FLAGGED(CODE(MUL), FLAG_NUW, x, y)

static const Rule sum_rules[] = {
    {ADD(SUB(X, Y), Y), X},
    {ADD(SUB(X, Y), SUB(Y, Z)), SUB(X, Z)},
    {ADD(X, NEG(Y)), SUB(X, Y)},
    {ADD(X, MUL(Y, NUMBER(-1))), SUB(X, Y)},
    {ADD(X, NOT(X)), NUMBER(-1)},
    {ADD(MUL(ANY(CODE(SDIV), X, Y), Y), ANY(CODE(SREM), X, Y)), X},
    {ADD(MUL(ANY(CODE(UDIV), X, Y), Y), ANY(CODE(UREM), X, Y)), X},
    {SUB(X, X), NUMBER(0)},
    {SUB(ADD(X, Y), Y), X},
    {SUB(X, SUB(X, Y)), Y},
    {SUB(X, ADD(X, Y)), NEG(Y)},
    {SUB(SUB(X, Y), X), NEG(Y)},
    {SUB(ADD(X, Y), ADD(X, Z)), SUB(Y, Z)},
    {SUB(SUB(X, Y), SUB(X, Z)), SUB(Z, Y)},
    {SUB(SUB(X, Z), SUB(Y, Z)), SUB(X, Y)},
    {NEG(SUB(X, Y)), SUB(Y, X)},
    {SUB(X, NEG(Y)), ADD(X, Y)},
    {SUB(X, MUL(Y, NUMBER(-1))), ADD(X, Y)},
    {0},
};

// A divisor may be taken to be nonzero, as the original is undefined otherwise.
static const Rule product_rules[] = {
    {MUL(X, NUMBER(0)), NUMBER(0)},
    {MUL(NEG(X), NEG(Y)), MUL(X, Y)},
    {MUL(FLAGGED(CODE(SDIV) | CODE(UDIV), FLAG_EXACT, X, Y), Y), X},
    {ANY(SIGNED_QUOTIENT | UNSIGNED_QUOTIENT | REMAINDER, NUMBER(0), X), NUMBER(0)},
    {ANY(SIGNED_QUOTIENT | UNSIGNED_QUOTIENT, X, X), NUMBER(1)},
    {ANY(SIGNED_QUOTIENT, X, NUMBER(-1)), NEG(X)},
    {ANY(SIGNED_QUOTIENT, MUL_NSW(X, Y), Y), X},
    {ANY(UNSIGNED_QUOTIENT, MUL_NUW(X, Y), Y), X},
    {ANY(REMAINDER, X, X), NUMBER(0)},
    {ANY(REMAINDER, X, NUMBER(1)), NUMBER(0)},
    {ANY(CODE(SREM), X, NUMBER(-1)), NUMBER(0)},
    {ANY(CODE(SREM), MUL_NSW(X, Y), Y), NUMBER(0)},
    {ANY(CODE(UREM), MUL_NUW(X, Y), Y), NUMBER(0)},
    {0},
};

static const Rule bit_rules[] = {
    {AND(X, NOT(X)), NUMBER(0)},
    {ANY(CODE(OR) | CODE(XOR), X, NOT(X)), NUMBER(-1)},
    {XOR(X, X), NUMBER(0)},
    {XOR(XOR(X, Y), Y), X},
    {XOR(XOR(X, Y), XOR(X, Z)), XOR(Y, Z)},
    {ANY(CODE(SHL) | RIGHT_SHIFT, NUMBER(0), X), NUMBER(0)},
    {ANY(CODE(ASHR), NUMBER(-1), X), NUMBER(-1)},
    {ANY(CODE(SHL), FLAGGED(RIGHT_SHIFT, FLAG_EXACT, X, Y), Y), X},
    {ANY(CODE(LSHR), FLAGGED(CODE(SHL), FLAG_NUW, X, Y), Y), X},
    {ANY(CODE(ASHR), FLAGGED(CODE(SHL), FLAG_NSW, X, Y), Y), X},
    {0},
};

static bool cancel_terms(Builder *b, Op *op) {
  return apply_rules(b, op, sum_rules);
}

static bool cancel_factors(Builder *b, Op *op) {
  return apply_rules(b, op, product_rules);
}

static bool cancel_bits(Builder *b, Op *op) {
  return apply_rules(b, op, bit_rules);
}

static bool repeated_remainder(Builder *b, Op *op) {
  const Op *inner = value_def_if(op->operands[0], op->code);
  return inner && inner->operands[1] == op->operands[1] && op_replace_with(b, op, op->operands[0]);
}

static bool has_operand(const Op *op, const Value *value) {
  return op && (op->operands[0] == value || op->operands[1] == value);
}

// And and or are meet and join of a lattice, and so are the minimum and maximum of either order.
static OpCode lattice_dual(OpCode code) {
  static const OpCode duals[] = {[OP_AND] = OP_OR,    [OP_OR] = OP_AND,    [OP_UMIN] = OP_UMAX,
                                 [OP_UMAX] = OP_UMIN, [OP_SMIN] = OP_SMAX, [OP_SMAX] = OP_SMIN};
  return duals[code];
}

// For a meet, whether x <= y is plain to see: x is a meet with y, y is a join with x, or the
// constants that bound them are in that order. For a join, the reverse.
static bool absorbs(Builder *b, const Op *op, const Value *x, const Value *y) {
  const Op *below = value_def_if(x, op->code), *above = value_def_if(y, lattice_dual(op->code));
  if (x == y || has_operand(below, y) || has_operand(above, x))
    return true;
  const Int *low = value_constant(below ? below->operands[1] : x);
  const Int *high = value_constant(above ? above->operands[1] : y);
  Int result;
  if (low && high)
    return evaluate_plainly(b, op, (Int[]){*low, *high}, &result) && int_equal(result, *low);
  return low &&
         op_right_identity(b->ir->arena, lattice_dual(op->code), type_scalar(x->type), &result) &&
         int_equal(result, *low);
}

static bool absorb_operand(Builder *b, Op *op) {
  for (uint32_t i = 0; i < 2; i++)
    if (absorbs(b, op, op->operands[i], op->operands[1 - i]))
      return op_replace_with(b, op, op->operands[i]);
  return false;
}

// source + constant, source - constant or constant - source. The complement is -1 - source.
typedef struct {
  Value *source;
  int source_sign, constant_sign;
  const Value *constant;
} Offset;

static bool op_as_offset(Builder *b, const Op *op, Offset *offset) {
  if (!op || (op->code != OP_ADD && op->code != OP_SUB && op->code != OP_XOR))
    return false;
  Value *left = op->operands[0], *right = op->operands[1];
  if (op->code == OP_XOR)
    *offset = (Offset){left, -1, 1, is_number(b, right, -1) ? right : left};
  else if (op->code == OP_SUB && value_constant(left))
    *offset = (Offset){right, -1, 1, left};
  else
    *offset = (Offset){left, 1, op->code == OP_SUB ? -1 : 1, right};
  return value_constant(offset->constant) && !value_constant(offset->source);
}

static Int addend(Arena *arena, Offset offset, Signedness signedness) {
  Int number = machine_read(arena, *value_constant(offset.constant), scalar_width(offset.source),
                            signedness);
  return int_mul(arena, number, int_of(offset.constant_sign));
}

// A flag that both operations have says that the exact result fits. It stays true of the merged
// operation if the exact merged constant, given for each signedness, fits too.
static uint32_t merged_flags(Builder *b, const Op *outer, const Op *inner, const Int *exact) {
  uint32_t width = scalar_width(op_result(outer));
  return outer->flags & inner->flags &
         ((machine_fits(b->ir->arena, exact[UNSIGNED], width, UNSIGNED) ? FLAG_NUW : 0) |
          (machine_fits(b->ir->arena, exact[SIGNED], width, SIGNED) ? FLAG_NSW : 0));
}

static bool merge_offsets(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  Offset outer, inner;
  if (!op_as_offset(b, op, &outer) || !op_as_offset(b, outer.source->def, &inner))
    return false;
  Int exact[2];
  for (Signedness signedness = UNSIGNED; signedness <= SIGNED; signedness++)
    exact[signedness] =
        int_add(arena, addend(arena, outer, signedness),
                int_mul(arena, addend(arena, inner, signedness), int_of(outer.source_sign)));
  uint32_t flags = merged_flags(b, op, outer.source->def, exact);
  Value *constant = build_constant(b, op_result(op)->type, exact[SIGNED]);
  return outer.source_sign == inner.source_sign
             ? op_become_binary(b, op, OP_ADD, flags, inner.source, constant)
             : op_become_binary(b, op, OP_SUB, flags, constant, inner.source);
}

// For (x op k) op l with constants k and l, the inner operation, and the two in `constants`.
static const Op *repeated_with_constants(const Op *op, Int *constants) {
  const Op *inner = value_def_if(op->operands[0], op->code);
  if (!inner || !value_constant(inner->operands[1]) || !value_constant(op->operands[1]))
    return NULL;
  constants[0] = *value_constant(inner->operands[1]);
  constants[1] = *value_constant(op->operands[1]);
  return inner;
}

static bool merge_constants(Builder *b, Op *op) {
  Int constants[2], merged, products[2];
  const Op *inner = repeated_with_constants(op, constants);
  if (!inner || !evaluate_plainly(b, op, constants, &merged))
    return false;
  // Of the associative operations that come here, only a product has flags.
  for (Signedness signedness = UNSIGNED; signedness <= SIGNED; signedness++)
    products[signedness] = machine_exact(b->ir->arena, MACHINE_MUL, constants[0], constants[1],
                                         scalar_width(op_result(op)), signedness);
  return op_become_binary(b, op, op->code, merged_flags(b, op, inner, products), inner->operands[0],
                          build_constant(b, op_result(op)->type, merged));
}

static bool merge_shifts(Builder *b, Op *op) {
  Int counts[2], width = int_of(scalar_width(op_result(op)));
  const Op *inner = repeated_with_constants(op, counts);
  if (!inner || !int_less(int_max(counts[0], counts[1]), width))
    return false;
  Int total = int_add(b->ir->arena, counts[0], counts[1]);
  if (!int_less(total, width) && op->code != OP_ASHR)
    return op_become_constant(b, op, INT_ZERO);
  total = int_min(total, int_plus(b->ir->arena, width, -1));
  return op_become_binary(b, op, op->code, op->flags & inner->flags, inner->operands[0],
                          build_constant(b, op_result(op)->type, total));
}

// Each way of rounding gives the same in one step as in two, for positive divisors.
static bool merge_divisors(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  Int divisors[2];
  const Op *inner = repeated_with_constants(op, divisors);
  if (!inner)
    return false;
  // A negative divisor, read as unsigned, is too large for any product to fit.
  Int product = int_mul(arena, divisors[0], divisors[1]);
  Signedness signedness = SIGNED_QUOTIENT >> op->code & 1 ? SIGNED : UNSIGNED;
  if (int_is(product, 0) || !machine_fits(arena, product, scalar_width(op_result(op)), signedness))
    return false;
  return op_become_binary(b, op, op->code, op->flags & inner->flags, inner->operands[0],
                          build_constant(b, op_result(op)->type, product));
}

static bool replace_halves(Builder *b, Op *op, Value *low, Value *high) {
  op_replace(b, op, (Value *[]){low, high});
  return true;
}

static bool drop_unused_high_half(Builder *b, Op *op) {
  if (op->results[1]->use_count)
    return false;
  OpCode code = op->code == OP_UADD_EXTENDED ? OP_ADD : OP_MUL;
  return replace_halves(b, op, build_binary(b, code, op->operands[0], op->operands[1], 0), NULL);
}

static bool extended_by_zero_or_one(Builder *b, Op *op) {
  Value *x = op->operands[0], *y = op->operands[1];
  bool is_sum = op->code == OP_UADD_EXTENDED, is_zero = is_number(b, y, 0);
  if (!is_zero && (is_sum || !is_number(b, y, 1)))
    return false;
  uint32_t width = scalar_width(x);
  // As a signed i1, 1 is -1; the high half of a product of those is always 0.
  bool spreads_sign = op->code == OP_SMUL_EXTENDED && !is_zero && width > 1;
  Value *high = spreads_sign ? build_binary(b, OP_ASHR, x, build_integer(b, x->type, width - 1), 0)
                             : build_integer(b, op->results[1]->type, 0);
  return replace_halves(b, op, is_zero && !is_sum ? y : x, high);
}

#define QUOTIENTS OP_UDIV, OP_SDIV, OP_CEIL_UDIV, OP_CEIL_SDIV, OP_FLOOR_SDIV

const Pattern arith_integer_patterns[] = {
    PATTERN(cancel_terms, OP_ADD, OP_SUB),
    PATTERN(cancel_factors, OP_MUL, OP_UREM, OP_SREM, QUOTIENTS),
    PATTERN(cancel_bits, OP_AND, OP_OR, OP_XOR, OP_SHL, OP_LSHR, OP_ASHR),
    PATTERN(repeated_remainder, OP_UREM, OP_SREM),
    PATTERN(absorb_operand, OP_AND, OP_OR, OP_UMIN, OP_UMAX, OP_SMIN, OP_SMAX),
    PATTERN(merge_offsets, OP_ADD, OP_SUB),
    PATTERN(merge_constants, OP_MUL, OP_AND, OP_OR, OP_XOR, OP_UMIN, OP_UMAX, OP_SMIN, OP_SMAX),
    PATTERN(merge_shifts, OP_SHL, OP_LSHR, OP_ASHR),
    PATTERN(merge_divisors, QUOTIENTS),
    PATTERN(drop_unused_high_half, OP_UADD_EXTENDED, OP_UMUL_EXTENDED, OP_SMUL_EXTENDED),
    PATTERN(extended_by_zero_or_one, OP_UADD_EXTENDED, OP_UMUL_EXTENDED, OP_SMUL_EXTENDED),
    {0},
};
