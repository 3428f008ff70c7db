#include "api/code.h"

static unsigned operand_width(const scev_instruction *in, int index) {
  return ((const CodeLine *)in->operands[index])->instruction.width;
}

static bool has_right_widths(const Code *code, const scev_instruction *in) {
  switch (in->kind) {
  case SCEV_EMIT_BINARY:
    return operand_width(in, 0) == in->width && operand_width(in, 1) == in->width &&
           (in->opcode > SCEV_OP_SREM || in->width == code->width);
  case SCEV_EMIT_COMPARE:
    return in->width == 1 && operand_width(in, 0) == code->width &&
           operand_width(in, 1) == code->width;
  case SCEV_EMIT_SELECT:
    return operand_width(in, 0) == 1 && operand_width(in, 1) == in->width &&
           operand_width(in, 2) == in->width;
  default:
    return in->kind != SCEV_EMIT_CAST || operand_width(in, 0) != in->width;
  }
}

static void *record(void *user, const scev_instruction *instruction) {
  Code *code = user;
  require(has_right_widths(code, instruction), "wrong widths in kind %d", instruction->kind);
  CodeLine *line = arena_new(code->arena, CodeLine);
  line->instruction = *instruction;
  vec_push(code->arena, &code->lines, line);
  return line;
}

scev_emitter code_emitter(Code *code) {
  return (scev_emitter){record, code, code->width};
}

static Int binary(Arena *arena, scev_opcode opcode, Int x, Int y, unsigned width) {
  static Int (*const operations[])(Arena *, Int, Int) = {
      [SCEV_OP_ADD] = int_add,       [SCEV_OP_SUB] = int_sub, [SCEV_OP_MUL] = int_mul,
      [SCEV_OP_UDIV] = int_floordiv, [SCEV_OP_AND] = int_and, [SCEV_OP_OR] = int_or,
      [SCEV_OP_XOR] = int_xor,       [SCEV_OP_SHL] = int_mul, [SCEV_OP_LSHR] = int_floordiv,
      [SCEV_OP_ASHR] = int_floordiv};
  require((size_t)opcode < countof(operations) && operations[opcode], "operation %d", opcode);
  require(opcode != SCEV_OP_UDIV || !int_is(y, 0), "a division by 0");
  if (opcode >= SCEV_OP_SHL) {
    require(int_less(y, int_of(width)), "a shift by the width or more");
    y = int_pow2(arena, (uint32_t)y.low);
  }
  return operations[opcode](arena, opcode == SCEV_OP_ASHR ? int_wrap(arena, x, width, SIGNED) : x,
                            y);
}

static Int execute(Arena *arena, const scev_instruction *in, CodeInput *input, void *context) {
  Int x[3] = {0};
  for (int i = 0; i < 3 && in->operands[i]; i++)
    x[i] = ((const CodeLine *)in->operands[i])->bits;
  switch (in->kind) {
  case SCEV_EMIT_CONSTANT:
    return int_of(in->constant);
  case SCEV_EMIT_BINARY:
    return binary(arena, in->opcode, x[0], x[1], in->width);
  case SCEV_EMIT_COMPARE:
    return int_of(
        predicate_holds(arena, (Predicate)in->predicate, x[0], x[1], operand_width(in, 0)));
  case SCEV_EMIT_SELECT:
    return int_is(x[0], 1) ? x[1] : x[2];
  case SCEV_EMIT_CAST:
    return int_wrap(arena, x[0], operand_width(in, 0), in->signedness == SCEV_SIGNED);
  default:
    return input(context, in, x[0]);
  }
}

Int code_run(const Code *code, Arena *scratch, CodeInput *input, void *context) {
  Int bits = POISON;
  vec_each (line, &code->lines) {
    bits = execute(scratch, &(*line)->instruction, input, context);
    if (is_poison(bits))
      return bits;
    bits = (*line)->bits = int_wrap(scratch, bits, (*line)->instruction.width, UNSIGNED);
  }
  return bits;
}
