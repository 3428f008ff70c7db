// The meaning of each pure operation. Poison operands are dealt with first, so that the functions
// for each family see numbers alone; they give POISON where a flag such as nsw is violated.
#include "ir/evaluate.h"

#include "apint/machine.h"
#include "ir/values.h"

// The functions below give this in place of a value for an operation that they do not model.
#define NOT_MODELLED INT_MINUS_INFINITY

typedef struct {
  MachineOperation operation;
  Signedness signedness;
} Arithmetic;

static const Arithmetic arithmetic[OP_CODE_COUNT] = {
    [OP_ADD] = {MACHINE_ADD, UNSIGNED},
    [OP_SUB] = {MACHINE_SUB, UNSIGNED},
    [OP_MUL] = {MACHINE_MUL, UNSIGNED},
    [OP_UDIV] = {MACHINE_TRUNCDIV, UNSIGNED},
    [OP_SDIV] = {MACHINE_TRUNCDIV, SIGNED},
    [OP_UREM] = {MACHINE_MOD, UNSIGNED},
    [OP_SREM] = {MACHINE_REM, SIGNED},
    [OP_CEIL_UDIV] = {MACHINE_CEILDIV, UNSIGNED},
    [OP_CEIL_SDIV] = {MACHINE_CEILDIV, SIGNED},
    [OP_FLOOR_SDIV] = {MACHINE_FLOORDIV, SIGNED},
    [OP_FLOOR_SMOD] = {MACHINE_MOD, SIGNED},
    [OP_AND] = {MACHINE_AND, UNSIGNED},
    [OP_OR] = {MACHINE_OR, UNSIGNED},
    [OP_XOR] = {MACHINE_XOR, UNSIGNED},
    [OP_SHL] = {MACHINE_SHIFT_LEFT, UNSIGNED},
    [OP_LSHR] = {MACHINE_SHIFT_RIGHT, UNSIGNED},
    [OP_ASHR] = {MACHINE_SHIFT_RIGHT, SIGNED},
    [OP_UMIN] = {MACHINE_MIN, UNSIGNED},
    [OP_UMAX] = {MACHINE_MAX, UNSIGNED},
    [OP_SMIN] = {MACHINE_MIN, SIGNED},
    [OP_SMAX] = {MACHINE_MAX, SIGNED},
    [OP_UADD_EXTENDED] = {MACHINE_ADD, UNSIGNED},
    [OP_UMUL_EXTENDED] = {MACHINE_MUL, UNSIGNED},
    [OP_SMUL_EXTENDED] = {MACHINE_MUL, SIGNED},
};

static const Type *operand_type(const Op *op) {
  return type_scalar(op->operands[0]->type);
}

static const Type *result_type(const Op *op) {
  return type_scalar(op_result(op)->type);
}

static bool is_integer(const Type *type) {
  return type_is_integer_or_index(type) || type->kind == TYPE_POINTER;
}

static bool is_negative(Int bits, uint32_t width) {
  return int_bit_length(bits) == width;
}

static Int exact_result(Arena *arena, const Op *op, const Int *operands) {
  Arithmetic kind = arithmetic[op->code];
  return machine_exact(arena, kind.operation, operands[0], operands[1], operand_type(op)->width,
                       kind.signedness);
}

// Division by zero, and the least integer divided by -1. A poison operand may be any of these.
static bool division_traps(Arena *arena, const Op *op, Int dividend, Int divisor) {
  uint32_t width = result_type(op)->width;
  if (is_poison(divisor) || int_is(divisor, 0))
    return true;
  return arithmetic[op->code].signedness == SIGNED &&
         int_is(machine_read(arena, divisor, width, SIGNED), -1) &&
         (is_poison(dividend) || int_equal(dividend, int_pow2(arena, width - 1)));
}

static bool violates_flags(Arena *arena, const Op *op, Int a, Int b, uint32_t width) {
  Arithmetic kind = arithmetic[op->code];
  if (op->flags & FLAG_NSW && machine_overflows(arena, kind.operation, a, b, width, SIGNED))
    return true;
  if (op->flags & FLAG_NUW && machine_overflows(arena, kind.operation, a, b, width, UNSIGNED))
    return true;
  if (op->flags & FLAG_DISJOINT)
    return !int_is(int_and(arena, a, b), 0);
  if (op->flags & FLAG_EXACT && kind.operation == MACHINE_SHIFT_RIGHT)
    return machine_trailing_zeros(a, width) < b.low;
  return op->flags & FLAG_EXACT &&
         !int_is(machine_exact(arena, MACHINE_MOD, a, b, width, kind.signedness), 0);
}

static Int integer_binary(Arena *arena, const Op *op, const Int *operands) {
  uint32_t width = result_type(op)->width;
  bool is_shift = op->code == OP_SHL || op->code == OP_LSHR || op->code == OP_ASHR;
  if ((is_shift && !int_less(operands[1], int_of(width))) ||
      (op->flags && violates_flags(arena, op, operands[0], operands[1], width)))
    return POISON;
  return machine_wrap(arena, exact_result(arena, op, operands), width);
}

// The low half of the exact result, and its high half or carry.
static void split_extended(Arena *arena, const Op *op, const Int *operands, Int *results) {
  uint32_t width = operand_type(op)->width;
  Int exact = exact_result(arena, op, operands);
  results[0] = machine_wrap(arena, exact, width);
  results[1] = machine_wrap(arena, int_floordiv(arena, exact, int_pow2(arena, width)), width);
}

static Int checked_binary(Arena *arena, const Op *op, const Int *operands) {
  uint32_t width = operand_type(op)->width;
  Signedness signedness = op->data.checked.signedness;
  Int exact = machine_exact(arena, arithmetic[op->data.checked.code].operation, operands[0],
                            operands[1], width, signedness);
  return op->code == OP_SATURATED ? machine_saturate(arena, exact, width, signedness)
                                  : int_of(!machine_fits(arena, exact, width, signedness));
}

static Int integer_unary(Arena *arena, const Op *op, Int a) {
  uint32_t width = result_type(op)->width;
  if (op->code == OP_ABS) {
    Int magnitude = int_abs(arena, machine_read(arena, a, width, SIGNED));
    return op->flags & FLAG_NSW && is_negative(magnitude, width) ? POISON : magnitude;
  }
  if (op->code == OP_CTPOP)
    return int_of(int_popcount(a));
  if (op->flags & FLAG_EXACT && int_is(a, 0))
    return POISON;
  return int_of((op->code == OP_CTLZ ? machine_leading_zeros : machine_trailing_zeros)(a, width));
}

uint32_t predicate_orders(Predicate predicate) {
  enum { L = ORDER_LESS, E = ORDER_EQUAL, G = ORDER_GREATER };
  static const uint8_t orders[] = {
      [CMP_EQ] = E,      [CMP_NE] = L | G, [CMP_SLT] = L,     [CMP_SLE] = L | E, [CMP_SGT] = G,
      [CMP_SGE] = G | E, [CMP_ULT] = L,    [CMP_ULE] = L | E, [CMP_UGT] = G,     [CMP_UGE] = G | E};
  return orders[predicate];
}

Predicate predicate_for(uint32_t orders, Signedness signedness) {
  Predicate predicate = CMP_EQ;
  while (predicate_orders(predicate) != orders ||
         (signedness == UNSIGNED && predicate_signedness(predicate) == SIGNED))
    predicate++;
  return predicate;
}

bool predicate_holds(Arena *arena, Predicate predicate, Int a, Int b, uint32_t width) {
  int order = machine_compare(arena, a, b, width, predicate_signedness(predicate));
  return predicate_orders(predicate) & (order < 0 ? ORDER_LESS
                                        : order   ? ORDER_GREATER
                                                  : ORDER_EQUAL);
}

static Int integer_comparison(Arena *arena, const Op *op, Int a, Int b) {
  uint32_t width = operand_type(op)->width;
  if (op->flags & FLAG_NNEG && is_negative(a, width) != is_negative(b, width))
    return POISON;
  return int_of(predicate_holds(arena, op->data.predicate, a, b, width));
}

static Int integer_cast(Arena *arena, const Op *op, Int a, Signedness signedness) {
  uint32_t from = operand_type(op)->width, to = result_type(op)->width;
  if ((op->flags & FLAG_NNEG && is_negative(a, from)) ||
      (op->flags & FLAG_NUW && !machine_fits(arena, a, to, UNSIGNED)) ||
      (op->flags & FLAG_NSW &&
       !machine_fits(arena, machine_read(arena, a, from, SIGNED), to, SIGNED)))
    return POISON;
  return machine_cast(arena, a, from, to, signedness);
}

// Whether an address stays inside its object is not known here.
static Int pointer_sum(Arena *arena, const Op *op, Int address, Int offset) {
  uint32_t width = result_type(op)->width;
  Int bytes = machine_read(arena, offset, type_scalar(op->operands[1]->type)->width, SIGNED);
  Int exact = int_add(arena, address, bytes);
  Int unsigned_sum = int_add(arena, address, machine_wrap(arena, bytes, width));
  if ((op->flags & (FLAG_NSW | FLAG_INBOUNDS) && !machine_fits(arena, exact, width, UNSIGNED)) ||
      (op->flags & FLAG_NUW && !machine_fits(arena, unsigned_sum, width, UNSIGNED)))
    return POISON;
  return machine_wrap(arena, exact, width);
}

static Int float_to_integer(Arena *arena, const Op *op, Int a, Signedness signedness) {
  const FloatFormat *format = operand_type(op)->format;
  uint32_t width = result_type(op)->width;
  if (float_classify(format, a) >= FLOAT_INFINITE)
    return POISON;
  Int number = float_to_int(arena, format, a);
  return machine_fits(arena, number, width, signedness) ? machine_wrap(arena, number, width)
                                                        : POISON;
}

static Int integer_to_float(Arena *arena, const Op *op, Int a, Signedness signedness) {
  uint32_t width = operand_type(op)->width;
  if (op->flags & FLAG_NNEG && is_negative(a, width))
    return POISON;
  return float_from_int(arena, result_type(op)->format, machine_read(arena, a, width, signedness));
}

// Unlike arith's casts, it extends an i1 with zeros, and saturates a float that does not fit.
static Int fir_conversion(Arena *arena, const Op *op, Int a) {
  const Type *from = operand_type(op), *to = result_type(op);
  if (from == to)
    return a;
  if (is_integer(from) && is_integer(to))
    return integer_cast(arena, op, a, from->width == 1 ? UNSIGNED : SIGNED);
  if (from->format && to->format)
    return float_convert(arena, from->format, to->format, a);
  if (is_integer(from) && from->width > 1 && to->format)
    return integer_to_float(arena, op, a, SIGNED);
  if (!from->format || !is_integer(to) || to->width == 1)
    return NOT_MODELLED;
  if (float_classify(from->format, a) == FLOAT_NAN)
    return INT_ZERO;
  return machine_saturate(arena, float_to_int(arena, from->format, a), to->width, SIGNED);
}

uint32_t float_predicate_orders(FloatPredicate predicate) {
  enum { L = FLOAT_LESS, E = FLOAT_EQUAL, G = FLOAT_GREATER, U = FLOAT_UNORDERED };
  static const uint8_t orders[] = {
      [FCMP_FALSE] = 0,           [FCMP_OEQ] = E,         [FCMP_OGT] = G,
      [FCMP_OGE] = G | E,         [FCMP_OLT] = L,         [FCMP_OLE] = L | E,
      [FCMP_ONE] = L | G,         [FCMP_ORD] = L | E | G, [FCMP_UEQ] = U | E,
      [FCMP_UGT] = U | G,         [FCMP_UGE] = U | G | E, [FCMP_ULT] = U | L,
      [FCMP_ULE] = U | L | E,     [FCMP_UNE] = U | L | G, [FCMP_UNO] = U,
      [FCMP_TRUE] = U | L | E | G};
  return orders[predicate];
}

static Int float_result(Arena *arena, const Op *op, const Int *operands) {
  static const FloatOperation operations[] = {
      [OP_FADD] = FLOAT_ADD,         [OP_FSUB] = FLOAT_SUB,       [OP_FMUL] = FLOAT_MUL,
      [OP_FDIV] = FLOAT_DIV,         [OP_FREM] = FLOAT_REM,       [OP_FMINIMUM] = FLOAT_MINIMUM,
      [OP_FMAXIMUM] = FLOAT_MAXIMUM, [OP_FMINNUM] = FLOAT_MINNUM, [OP_FMAXNUM] = FLOAT_MAXNUM};
  const FloatFormat *format = operand_type(op)->format;
  switch (op->code) {
  case OP_FNEG:
    return float_negate(arena, format, operands[0]);
  case OP_FCMP:
    return int_of((float_predicate_orders(op->data.float_predicate) &
                   float_compare(format, operands[0], operands[1])) != 0);
  case OP_FEXT:
  case OP_FTRUNC:
    return float_convert(arena, format, result_type(op)->format, operands[0]);
  case OP_SITOFP:
  case OP_UITOFP:
    return integer_to_float(arena, op, operands[0], op->code == OP_SITOFP ? SIGNED : UNSIGNED);
  case OP_FPTOSI:
  case OP_FPTOUI:
    return float_to_integer(arena, op, operands[0], op->code == OP_FPTOSI ? SIGNED : UNSIGNED);
  default:
    return float_compute(arena, format, operations[op->code], operands[0], operands[1]);
  }
}

static bool is_ruled_out(const Op *op, const Type *type, Int a) {
  if (!type->format || is_poison(a))
    return false;
  FloatClass kind = float_classify(type->format, a);
  return (op->flags & FASTMATH_NNAN && kind == FLOAT_NAN) ||
         (op->flags & FASTMATH_NINF && kind == FLOAT_INFINITE);
}

// The other fast-math flags allow more results, of which the exact one is taken.
static Int float_operation(Arena *arena, const Op *op, const Int *operands) {
  const Type *from = operand_type(op), *to = result_type(op);
  if ((!from->format && !is_integer(from)) || (!to->format && !is_integer(to)))
    return NOT_MODELLED;
  Int result = float_result(arena, op, operands);
  if (op->flags & FLAG_ROUNDING &&
      !int_equal(float_convert(arena, to->format, from->format, result), operands[0]))
    return NOT_MODELLED;
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (is_ruled_out(op, from, operands[i]))
      return POISON;
  return is_ruled_out(op, to, result) ? POISON : result;
}

static Int integer_operation(Arena *arena, const Op *op, const Int *operands) {
  switch (op->code) {
  case OP_ABS:
  case OP_CTPOP:
  case OP_CTLZ:
  case OP_CTTZ:
    return integer_unary(arena, op, operands[0]);
  case OP_OVERFLOWS:
  case OP_SATURATED:
    return checked_binary(arena, op, operands);
  case OP_ICMP:
    return integer_comparison(arena, op, operands[0], operands[1]);
  case OP_TRUNC:
  case OP_ZEXT:
  case OP_INDEX_CAST_UNSIGNED:
    return integer_cast(arena, op, operands[0], UNSIGNED);
  case OP_SEXT:
  case OP_INDEX_CAST:
    return integer_cast(arena, op, operands[0], SIGNED);
  case OP_PTR_ADD:
    return pointer_sum(arena, op, operands[0], operands[1]);
  default:
    return integer_binary(arena, op, operands);
  }
}

static bool has_poison(const Op *op, const Int *operands) {
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (is_poison(operands[i]))
      return true;
  return false;
}

static bool has_integers(const Op *op) {
  return is_integer(operand_type(op)) && is_integer(result_type(op));
}

static Int sole_result(Arena *arena, const Op *op, const Int *operands) {
  OpCode code = op->code;
  if (code == OP_CONST)
    return op->flags & FLAG_OPAQUE_CONSTANT ? NOT_MODELLED : op->data.constant;
  if (code == OP_SELECT)
    return is_poison(operands[0]) ? POISON : operands[int_is(operands[0], 0) ? 2 : 1];
  if (code == OP_FREEZE)
    return is_poison(operands[0]) ? NOT_MODELLED : operands[0];
  if (code == OP_POISON)
    return POISON;
  if (!op_is(op, TRAIT_ELEMENTWISE) && code != OP_PTR_ADD)
    return NOT_MODELLED;
  if (has_poison(op, operands))
    return POISON;
  if (code == OP_BITCAST || code == OP_COPY) {
    uint32_t width = result_type(op)->width;
    return width && width == operand_type(op)->width ? operands[0] : NOT_MODELLED;
  }
  if (code == OP_FIR_CONVERT)
    return fir_conversion(arena, op, operands[0]);
  if (op_is(op, TRAIT_FLOAT))
    return float_operation(arena, op, operands);
  return has_integers(op) ? integer_operation(arena, op, operands) : NOT_MODELLED;
}

static Evaluation all_poison(const Op *op, Int *results) {
  for (uint32_t i = 0; i < op->result_count; i++)
    results[i] = POISON;
  return EVALUATED_POISON;
}

// The digits and radices of a linearization or its inverse, from the last to the first. The first
// digit may have no radix.
typedef struct {
  const int64_t *entry, *first_entry;
  const Int *dynamic;
} Basis;

static Basis basis_from_end(const Op *op, const Int *operands) {
  const MixedVec *basis = &op->data.mixed;
  return (Basis){basis->count ? basis->at + basis->count : basis->at, basis->at,
                 operands + op->operand_count};
}

static Int previous_radix(Arena *arena, Basis *basis, uint32_t width) {
  if (basis->entry == basis->first_entry)
    return INT_INFINITY;
  int64_t entry = *--basis->entry;
  return entry == DYNAMIC ? machine_read(arena, *--basis->dynamic, width, SIGNED) : int_of(entry);
}

static Evaluation linearize(Arena *arena, const Op *op, const Int *operands, Int *results) {
  uint32_t digit_count = op->operand_count - count_dynamic(op->data.mixed);
  uint32_t width = result_type(op)->width;
  Basis basis = basis_from_end(op, operands);
  Int sum = INT_ZERO, weight = INT_ONE;
  for (uint32_t i = digit_count; i--;) {
    Int digit = machine_read(arena, operands[i], width, SIGNED);
    Int radix = previous_radix(arena, &basis, width);
    if (op->flags & FLAG_DISJOINT && (int_sign(digit) < 0 || !int_less(digit, radix)))
      return all_poison(op, results);
    sum = int_add(arena, sum, int_mul(arena, digit, weight));
    weight = int_mul(arena, weight, radix);
  }
  if (!machine_fits(arena, sum, width, SIGNED))
    return all_poison(op, results);
  results[0] = machine_wrap(arena, sum, width);
  return EVALUATED_VALUE;
}

static Evaluation delinearize(Arena *arena, const Op *op, const Int *operands, Int *results) {
  Basis basis = basis_from_end(op, operands);
  uint32_t width = result_type(op)->width;
  Int rest = machine_read(arena, operands[0], width, SIGNED);
  for (uint32_t i = op->result_count - 1; i; i--) {
    Int radix = previous_radix(arena, &basis, width);
    if (int_sign(radix) <= 0)
      return EVALUATED_UNDEFINED_BEHAVIOUR;
    results[i] = int_mod(arena, rest, radix);
    rest = int_floordiv(arena, rest, radix);
  }
  results[0] = machine_wrap(arena, rest, width);
  return EVALUATED_VALUE;
}

static Evaluation evaluate_extended(Arena *arena, const Op *op, const Int *operands, Int *results) {
  if (!has_integers(op))
    return EVALUATED_NOT_MODELLED;
  split_extended(arena, op, operands, results);
  return EVALUATED_VALUE;
}

Evaluation op_evaluate(Arena *arena, const Op *op, const Int *operands, Int *results) {
  Evaluation (*evaluate)(Arena *, const Op *, const Int *, Int *) = NULL;
  if (op_is(op, TRAIT_ELEMENTWISE) && op->result_count == 2)
    evaluate = evaluate_extended;
  else if (op->code == OP_AFFINE_LINEARIZE || op->code == OP_AFFINE_DELINEARIZE)
    evaluate = op->code == OP_AFFINE_LINEARIZE ? linearize : delinearize;
  if (evaluate)
    return has_poison(op, operands) ? all_poison(op, results)
                                    : evaluate(arena, op, operands, results);
  if (op_is(op, TRAIT_BINARY | TRAIT_MAY_TRAP) && has_integers(op) &&
      division_traps(arena, op, operands[0], operands[1]))
    return EVALUATED_UNDEFINED_BEHAVIOUR;
  Int result = sole_result(arena, op, operands);
  if (!int_is_finite(result) && int_sign(result) < 0)
    return EVALUATED_NOT_MODELLED;
  results[0] = result;
  return is_poison(result) ? EVALUATED_POISON : EVALUATED_VALUE;
}

static bool float_right_identity(Arena *arena, OpCode code, const FloatFormat *format,
                                 Int *identity) {
  if (code == OP_FADD || code == OP_FSUB)
    *identity = INT_ZERO;
  else if (code == OP_FMUL || code == OP_FDIV)
    *identity = float_from_int(arena, format, INT_ONE);
  else if (code == OP_FMINIMUM || code == OP_FMAXIMUM)
    *identity = float_infinity(arena, format);
  else if (code == OP_FMINNUM || code == OP_FMAXNUM)
    *identity = float_nan(arena, format);
  else
    return false;
  if (code == OP_FADD || code == OP_FMAXIMUM)
    *identity = float_negate(arena, format, *identity);
  return true;
}

bool op_right_identity(Arena *arena, OpCode code, const Type *type, Int *identity) {
  if (type->format)
    return float_right_identity(arena, code, type->format, identity);
  if (!is_integer(type) || !(op_code_traits[code] & TRAIT_BINARY))
    return false;
  Arithmetic kind = arithmetic[code];
  switch (kind.operation) {
  case MACHINE_REM:
  case MACHINE_MOD:
    return false;
  case MACHINE_MUL:
  case MACHINE_TRUNCDIV:
  case MACHINE_FLOORDIV:
  case MACHINE_CEILDIV:
    *identity = INT_ONE;
    return true;
  case MACHINE_AND:
  case MACHINE_MIN:
    *identity = machine_saturate(arena, INT_INFINITY, type->width, kind.signedness);
    return true;
  case MACHINE_MAX:
    *identity = machine_saturate(arena, INT_MINUS_INFINITY, type->width, kind.signedness);
    return true;
  default:
    *identity = INT_ZERO;
    return true;
  }
}

OpCode reduction_code(int64_t kind) {
  static const OpCode codes[] = {OP_FADD, OP_ADD,  OP_AND,      OP_OTHER,   OP_FMAXIMUM, OP_FMAXNUM,
                                 OP_SMAX, OP_UMAX, OP_FMINIMUM, OP_FMINNUM, OP_SMIN,     OP_UMIN,
                                 OP_FMUL, OP_MUL,  OP_OR,       OP_XOR};
  return (uint64_t)kind < countof(codes) ? codes[kind] : OP_OTHER;
}

bool reduction_identity(Arena *arena, OpCode code, const Type *type, Int *identity) {
  return op_right_identity(arena, code == OP_FADD ? OP_FSUB : code, type, identity);
}
