// Integer operations and their flags against C's own arithmetic, on every pair of small operands.
#include "ir/evaluate.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

enum { IS_POISON = -1000, IS_UNDEFINED = -1001 };

// One pair of operands, read both ways.
typedef struct {
  int width, size;
  int ua, ub, sa, sb;
} Pair;

static int signed_value(int bits, int size) {
  return 2 * bits >= size ? bits - size : bits;
}

static bool fits_signed(Pair p, int number) {
  return 2 * number >= -p.size && 2 * number < p.size;
}

static int checked(Pair p, uint32_t flags, int as_unsigned, int as_signed) {
  bool wraps = as_unsigned < 0 || as_unsigned >= p.size;
  return (flags & FLAG_NUW && wraps) || (flags & FLAG_NSW && !fits_signed(p, as_signed))
             ? IS_POISON
             : as_unsigned;
}

static int quotient(Pair p, uint32_t flags, bool is_signed, double rounded(double)) {
  int a = is_signed ? p.sa : p.ua, b = is_signed ? p.sb : p.ub;
  if (!b || (is_signed && !fits_signed(p, a / b)))
    return IS_UNDEFINED;
  return flags & FLAG_EXACT && a % b ? IS_POISON : (int)rounded((double)a / b);
}

static int remainder_of(Pair p, bool is_signed, double rounded(double)) {
  int times = quotient(p, 0, is_signed, rounded);
  return times == IS_UNDEFINED ? times : p.ua - times * p.ub;
}

static int shifted_right(Pair p, uint32_t flags, int a) {
  return p.ub >= p.width || (flags & FLAG_EXACT && a % (1 << p.ub)) ? IS_POISON : a >> p.ub;
}

static int expected(OpCode code, uint32_t flags, Pair p) {
  switch (code) {
  case OP_ADD:
    return checked(p, flags, p.ua + p.ub, p.sa + p.sb);
  case OP_SUB:
    return checked(p, flags, p.ua - p.ub, p.sa - p.sb);
  case OP_MUL:
    return checked(p, flags, p.ua * p.ub, p.sa * p.sb);
  case OP_UDIV:
  case OP_SDIV:
    return quotient(p, flags, code == OP_SDIV, trunc);
  case OP_UREM:
  case OP_SREM:
    return remainder_of(p, code == OP_SREM, trunc);
  case OP_CEIL_UDIV:
  case OP_CEIL_SDIV:
    return quotient(p, flags, code == OP_CEIL_SDIV, ceil);
  case OP_FLOOR_SDIV:
    return quotient(p, flags, true, floor);
  case OP_FLOOR_SMOD:
    return remainder_of(p, true, floor);
  case OP_AND:
    return p.ua & p.ub;
  case OP_OR:
    return flags & FLAG_DISJOINT && p.ua & p.ub ? IS_POISON : p.ua | p.ub;
  case OP_XOR:
    return p.ua ^ p.ub;
  case OP_SHL:
    return p.ub >= p.width ? IS_POISON : checked(p, flags, p.ua << p.ub, p.sa * (1 << p.ub));
  case OP_LSHR:
  case OP_ASHR:
    return shifted_right(p, flags, code == OP_ASHR ? p.sa : p.ua);
  case OP_UMIN:
  case OP_UMAX:
    return (p.ua < p.ub) == (code == OP_UMIN) ? p.ua : p.ub;
  default:
    return (p.sa < p.sb) == (code == OP_SMIN) ? p.ua : p.ub;
  }
}

static uint32_t flags_allowed(OpCode code) {
  if (code == OP_ADD || code == OP_SUB || code == OP_MUL || code == OP_SHL)
    return FLAG_NSW | FLAG_NUW;
  if (code == OP_UDIV || code == OP_SDIV || code == OP_LSHR || code == OP_ASHR)
    return FLAG_EXACT;
  return code == OP_OR ? FLAG_DISJOINT : 0;
}

static Op *binary_op(Ir *ir, OpCode code, const Type *type, const Type *result) {
  Value *operand = ir_constant(ir, type, INT_ZERO);
  Op *op = op_new(ir, code, (Value *[]){operand, operand}, 2);
  op_add_result(ir, op, result);
  return op;
}

static int evaluated(Arena *arena, const Op *op, Int a, Int b) {
  Int results[2];
  Evaluation evaluation = op_evaluate(arena, op, (Int[]){a, b}, results);
  check(evaluation != EVALUATED_NOT_MODELLED);
  if (evaluation == EVALUATED_UNDEFINED_BEHAVIOUR)
    return IS_UNDEFINED;
  Int last = results[op->result_count - 1];
  check(is_poison(last) == (evaluation == EVALUATED_POISON));
  return is_poison(last) ? IS_POISON : (int)int_to_int64(last);
}

static void check_arithmetic(Ir *ir, Pair p) {
  const Type *type = ir_integer_type(ir, (uint32_t)p.width);
  for (OpCode code = OP_ADD; code <= OP_SMAX; code++) {
    Op *op = binary_op(ir, code, type, type);
    for (op->flags = 0; op->flags <= FLAG_DISJOINT; op->flags++) {
      if (op->flags & ~flags_allowed(code))
        continue;
      int wanted = expected(code, op->flags, p);
      if (evaluated(ir->arena, op, int_of(p.ua), int_of(p.ub)) !=
          (wanted == IS_POISON || wanted == IS_UNDEFINED ? wanted : wanted & (p.size - 1)))
        cr_assert_fail("code %d, flags %u, i%d %d, %d", code, op->flags, p.width, p.ua, p.ub);
    }
  }
}

static void check_comparisons_and_high_halves(Ir *ir, Pair p) {
  const Type *type = ir_integer_type(ir, (uint32_t)p.width), *bit = ir_integer_type(ir, 1);
  Int a = int_of(p.ua), b = int_of(p.ub);
  bool holds[] = {p.ua == p.ub, p.ua != p.ub,  (p.sa < p.sb), p.sa <= p.sb,  (p.sa > p.sb),
                  p.sa >= p.sb, (p.ua < p.ub), p.ua <= p.ub,  (p.ua > p.ub), p.ua >= p.ub};
  Op *op = binary_op(ir, OP_ICMP, type, bit);
  for (op->data.predicate = CMP_EQ; op->data.predicate <= CMP_UGE; op->data.predicate++)
    check(evaluated(ir->arena, op, a, b) == holds[op->data.predicate]);
  int exact[] = {p.ua + p.ub, p.ua * p.ub, p.sa * p.sb};
  for (OpCode code = OP_UADD_EXTENDED; code <= OP_SMUL_EXTENDED; code++) {
    op = binary_op(ir, code, type, type);
    op_add_result(ir, op, code == OP_UADD_EXTENDED ? bit : type);
    check(evaluated(ir->arena, op, a, b) ==
          (exact[code - OP_UADD_EXTENDED] >> p.width & (p.size - 1)));
  }
}

Test(evaluate, integer_operations_agree_with_c) {
  TEST_ARENA(arena);
  for (int width = 1, size = 2; width <= 5; width++, size *= 2)
    for (int a = 0; a < size; a++)
      for (int b = 0; b < size; b++) {
        Pair pair = {width, size, a, b, signed_value(a, size), signed_value(b, size)};
        check_arithmetic(ir_new(arena), pair);
        check_comparisons_and_high_halves(ir_new(arena), pair);
        arena_reset(arena);
      }
}

Test(evaluate, poison_spreads_and_may_make_a_division_undefined) {
  TEST_ARENA(arena);
  Ir *ir = ir_new(arena);
  const Type *type = ir_integer_type(ir, 8);
  cr_assert_eq(evaluated(arena, binary_op(ir, OP_AND, type, type), INT_ZERO, POISON), IS_POISON);
  Op *division = binary_op(ir, OP_SDIV, type, type);
  cr_assert_eq(evaluated(arena, division, POISON, int_of(2)), IS_POISON);
  cr_assert_eq(evaluated(arena, division, POISON, int_of(255)), IS_UNDEFINED);
  cr_assert_eq(evaluated(arena, division, INT_ONE, POISON), IS_UNDEFINED);
}

Test(evaluate, each_reduction_starts_from_its_identity) {
  TEST_ARENA(arena);
  const Type half = {.kind = TYPE_FLOAT, .width = 16, .format = &FLOAT_F16};
  const Type *byte = ir_integer_type(ir_new(arena), 8);
  // addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori
  static const int identities[] = {0,      0,      0xFF, -1,   0xFC00, 0x7E00, 0x80, 0,
                                   0x7C00, 0x7E00, 0x7F, 0xFF, 0x3C00, 1,      0,    0};
  for (size_t kind = 0; kind < countof(identities); kind++) {
    OpCode code = reduction_code((int64_t)kind);
    Int identity = int_of(-1);
    bool has_one = reduction_identity(arena, code, code >= OP_FADD ? &half : byte, &identity);
    cr_assert(has_one == (code != OP_OTHER) && int_is(identity, identities[kind]), "%zu", kind);
  }
}
