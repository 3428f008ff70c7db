// Expansion: an expression as straight-line code in the client's own instructions.
//
// The code gives the low bits of the exact value, however wide its parts grow. Its arithmetic is
// meant to wrap, so it takes no flags. It never divides by 0 or shifts by the width or more, and
// has no instruction twice. In an IR with poison, freeze the values that it asks for.
#ifndef SCEV_EXPAND_H
#define SCEV_EXPAND_H

#include <scev/build.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  SCEV_EMIT_CONSTANT,  // `constant`, cut or sign-extended to the width
  SCEV_EMIT_BINARY,    // `opcode`: ADD, SUB, MUL, UDIV, AND, OR, XOR, SHL, LSHR or ASHR
  SCEV_EMIT_COMPARE,   // `predicate`
  SCEV_EMIT_SELECT,    // a condition and two values
  SCEV_EMIT_CAST,      // truncates, or extends as `signedness` says
  SCEV_EMIT_VALUE,     // the bits of `value`; see `scev_value_origin` if it is not the client's
  SCEV_EMIT_ITERATION, // a counter that is 0 on entry to `loop`, and goes up by 1 on each backedge
  SCEV_EMIT_LOAD,      // from the address that its operand spells
  SCEV_EMIT_SYMBOL,    // the bits of `symbol`; only from `scev_expr_expand`
} scev_instruction_kind;

// Made only by the library, which may add members at the end.
typedef struct {
  scev_instruction_kind kind;
  unsigned width;    // of the result
  void *operands[3]; // what `emit` returned for them
  int64_t constant;
  scev_opcode opcode;
  scev_predicate predicate;
  scev_signedness signedness;
  scev_value *value; // also of a load: the value that it gives
  scev_loop *loop;
  const scev_expr *symbol;
  // The function is not sure to make this load itself, so the address may be invalid. The result
  // then does not matter.
  bool may_trap;
} scev_instruction;

typedef struct {
  // Makes one instruction and returns the client's handle of it, or NULL to give up. It may call
  // the library.
  void *(*emit)(void *user, const scev_instruction *instruction);
  void *user;
  // Of the client's registers: 8, 16, 32 or 64. Other widths occur only for conditions, and to
  // take apart the inputs and put together the result.
  unsigned width;
} scev_emitter;

// Emits the low `width` bits of `expr` for the end of `block`, ahead of its terminator, and returns
// the handle of the result. A condition gives 1 or 0. What is known in the block shortens the code,
// so it must not be moved up. Nothing is emitted if a symbol is not defined there, or if a part
// that is needed in full, such as a dividend, may have more than 1,024 bits.
SCEV_API void *scev_expand(scev_block *block, const scev_expr *expr, unsigned width,
                           const scev_emitter *emitter);
// The same without a function. A symbol that has no width is a signed register, and an iteration an
// unsigned one.
SCEV_API void *scev_expr_expand(scev_context *context, const scev_expr *expr, unsigned width,
                                const scev_emitter *emitter);

#ifdef __cplusplus
}
#endif

#endif
