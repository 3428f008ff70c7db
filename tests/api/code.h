// Records the instructions of an expansion, and runs them strictly: a division by 0, a shift that
// is too far, or operands of the wrong widths fail the test.
#pragma once

#include "ir/evaluate.h"
#include "support/support.h"

#include <scev/scev.h>

typedef struct {
  scev_instruction instruction; // its operands point to lines
  Int bits;
} CodeLine;

typedef struct {
  Arena *arena;
  unsigned width; // of its registers
  Vec(CodeLine *) lines;
} Code;

scev_emitter code_emitter(Code *code);

// The bits of an instruction that is no arithmetic, or POISON. `address` is that of a load.
typedef Int CodeInput(void *context, const scev_instruction *instruction, Int address);

// The bits of the last instruction; POISON if any input is.
Int code_run(const Code *code, Arena *scratch, CodeInput *input, void *context);
