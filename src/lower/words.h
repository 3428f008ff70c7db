// Straight-line code on machine words, as a DAG. Equal instructions are one node, and constants are
// folded. No instruction has flags, so arithmetic wraps.
#pragma once

#include "ir/ir.h"

typedef const struct WordNode *Word;
typedef Vec(Word) WordVec;

struct WordNode {
  OpCode code;        // OTHER is an input, which `source` describes, as it does a LOAD
  uint32_t width;     // in bits
  uint64_t immediate; // the bits of a CONST, or the Predicate of an ICMP
  const void *source;
  Word operands[3]; // up to a NULL
  uint32_t id;      // dense, and above those of the operands
};

// `(Words){.arena = a, .width = w}` is empty.
typedef struct {
  Arena *arena;
  uint32_t width; // in which arithmetic is done: 8, 16, 32 or 64
  StrMap nodes;
} Words;

Word word_constant(Words *words, uint32_t width, uint64_t bits);
Word word_input(Words *words, uint32_t width, const void *source);
Word word_load(Words *words, uint32_t width, Word address, const void *source);
// ADD, SUB, MUL, UDIV, AND, OR, XOR, SHL, LSHR or ASHR. The caller keeps a divisor from being 0,
// and the amount of a shift below the width.
Word word_binary(Words *words, OpCode code, Word x, Word y);
// The same with a constant on the right.
Word word_with(Words *words, OpCode code, Word x, uint64_t y);
Word word_not(Words *words, Word x);
Word word_compare(Words *words, Predicate predicate, Word x, Word y);
Word word_select(Words *words, Word condition, Word then, Word otherwise);
Word word_resize(Words *words, Word x, uint32_t width, Signedness signedness);

static inline bool word_is(Word word, uint64_t bits) {
  return word->code == OP_CONST && word->immediate == bits;
}

// The instructions that `result` needs, each after its operands, and so `result` last.
WordVec words_schedule(Words *words, Word result);
