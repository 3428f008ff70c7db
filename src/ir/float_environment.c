#include "ir/float_environment.h"

#include "apint/float.h"

#include <strings.h>

// clang-format off
const char *const float_mode_setters[] = {
    "fesetround", "fesetenv", "feupdateenv", "fesetmode", "fpsetround", "fpsetprec",
    "_controlfp", "_controlfp_s", "_control87", "__control87_2", "_FortranASetUnderflowMode",
    "llvm.set.rounding", "llvm.set.fpenv.i32", "llvm.set.fpenv.i64", "llvm.set.fpenv.i256",
    "llvm.set.fpmode.i32", "llvm.set.fpmode.i64", "llvm.x86.sse.ldmxcsr", "llvm.aarch64.set.fpcr",
    "llvm.arm.set.fpscr", "llvm.ppc.setrnd", "llvm.ppc.setflm", "llvm.ppc.mtfsf",
    "llvm.s390.sfpc", "llvm.amdgcn.s.setreg", NULL};
// clang-format on

bool assembly_sets_float_mode(Str text) {
  static const char *const words[] = {"ldmxcsr", "fldcw", "fldenv", "fpcr", "fpscr", "fcsr",
                                      "fscsr",   "frm",   "fsrm",   "mtfs", "ctc1",  "sfpc"};
  for (size_t w = 0; w < countof(words); w++)
    for (size_t i = 0, length = strlen(words[w]); i + length <= text.length; i++)
      if ((text.at[i] | ' ') == words[w][0] && !strncasecmp(text.at + i, words[w], length))
        return true;
  return false;
}

bool op_may_contract(const Op *op) {
  return op->code == OP_FADD || op->code == OP_FSUB || op->code == OP_FEXT || op->code == OP_FTRUNC;
}

// The result of an operation that rounds.
typedef struct {
  Int bits;
  bool is_exact;
} Rounded;

static Rounded rounded_arithmetic(Arena *arena, const FloatFormat *format, FloatOperation operation,
                                  const Int *operands) {
  return (Rounded){float_compute(arena, format, operation, operands[0], operands[1]),
                   float_is_exact(format, operation, operands[0], operands[1])};
}

static Rounded rounded_result(Arena *arena, const Op *op, const Int *operands) {
  static const FloatOperation operations[] = {[OP_FADD] = FLOAT_ADD,
                                              [OP_FSUB] = FLOAT_SUB,
                                              [OP_FMUL] = FLOAT_MUL,
                                              [OP_FDIV] = FLOAT_DIV,
                                              [OP_FREM] = FLOAT_REM};
  const Type *from = op->operands[0]->type;
  const FloatFormat *to = op_result(op)->type->format;
  if (op->operand_count == 2)
    return rounded_arithmetic(arena, to, operations[op->code], operands);
  if (from->format) {
    Int bits = float_convert(arena, from->format, to, operands[0]);
    return (Rounded){bits, int_equal(float_convert(arena, to, from->format, bits), operands[0])};
  }
  Int number = int_wrap(arena, operands[0], from->width, op->code == OP_UITOFP ? UNSIGNED : SIGNED);
  Int bits = float_from_int(arena, to, number);
  return (Rounded){bits, int_equal(float_to_int(arena, to, bits), number)};
}

static bool is_arithmetic(OpCode code) {
  return code == OP_FADD || code == OP_FSUB || code == OP_FMUL || code == OP_FDIV ||
         code == OP_FREM;
}

static bool is_conversion_to_float(const Op *op) {
  return op->code == OP_FTRUNC || op->code == OP_SITOFP || op->code == OP_UITOFP;
}

// The sign of a zero depends on `nsz` and on the rounding mode, and the bits of a NaN on the
// machine. Few operations can tell: a bitcast, a division by zero, and minnum of a signalling NaN.
static bool reveals_open_bits(const Op *op, uint32_t operand, FloatClass kind) {
  if (kind == FLOAT_ZERO)
    return op->code == OP_BITCAST || (op->code == OP_FDIV && operand == 1);
  return kind == FLOAT_NAN &&
         (op->code == OP_BITCAST || op->code == OP_FMINNUM || op->code == OP_FMAXNUM);
}

// With these flags a compiler rewrites by the algebra of the reals, so that even an exact result
// may change: (1e30 - 1e30) + 1 by reassociation, and 49 / 49 by way of 1 / 49.
static bool may_be_rewritten(const Op *op) {
  uint32_t flags = op->code == OP_FDIV || op->code == OP_FREM
                       ? FASTMATH_REASSOC | FASTMATH_ARCP | FASTMATH_AFN
                       : FASTMATH_REASSOC | FASTMATH_AFN;
  return is_arithmetic(op->code) && op->flags & flags;
}

FloatResult op_float_result(Arena *arena, FloatEnvironment environment, const Op *op,
                            const Int *operands) {
  // A program that is linked with -ffast-math starts by turning flushing on.
  bool may_flush = environment.may_flush || op->flags & FASTMATH_REASSOC;
  for (uint32_t i = 0; i < op->operand_count; i++) {
    const Type *type = op->operands[i]->type;
    if (type->format ? reveals_open_bits(op, i, float_classify(type->format, operands[i])) ||
                           (may_flush && float_is_tiny(type->format, operands[i]))
                     : type->kind == TYPE_FLOAT)
      return RESULT_OPEN;
  }
  if (!is_arithmetic(op->code) && !is_conversion_to_float(op))
    return RESULT_FIXED;
  const FloatFormat *format = op_result(op)->type->format;
  if (!format || may_be_rewritten(op))
    return RESULT_OPEN;
  bool is_contractible = op->flags & (FASTMATH_CONTRACT | FASTMATH_REASSOC) &&
                         op->code != OP_FADD && op->code != OP_FSUB;
  if (!may_flush && !environment.may_round_otherwise && !is_contractible)
    return RESULT_FIXED;
  Rounded result = rounded_result(arena, op, operands);
  if ((may_flush && float_is_tiny(format, result.bits)) ||
      (environment.may_round_otherwise && !result.is_exact))
    return RESULT_OPEN;
  return is_contractible && !result.is_exact ? RESULT_CONTRACTIBLE : RESULT_FIXED;
}
