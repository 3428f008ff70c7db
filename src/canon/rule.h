// Rewrites that are nothing but a tree of operations and its replacement, written as table rows:
//
//     {ADD(SUB(X, Y), Y), X}
//
// A commutative operation matches in either order. In a replacement, operations have the type of
// the original and its fast-math flags alone, and there is one at most.
#pragma once

#include "canon/arith.h"

typedef enum { TREE_VARIABLE, TREE_NUMBER, TREE_OPERATION } TreeKind;

typedef struct Tree {
  TreeKind kind;
  int number;     // of a variable, or the constant itself
  uint64_t codes; // a bit for each code that matches; in a replacement, just one
  uint32_t flags; // those that it must have
  const struct Tree *operands[3];
} Tree;

_Static_assert(OP_FPTOUI < 64, "each code of arith has a bit in Tree.codes");

typedef struct {
  const Tree *from, *to;
} Rule;

// Applies the first of `rules`, which end in `{0}`, that matches `op`.
bool apply_rules(Builder *b, Op *op, const Rule *rules);

#define X (&(const Tree){.kind = TREE_VARIABLE, .number = 0})
#define Y (&(const Tree){.kind = TREE_VARIABLE, .number = 1})
#define Z (&(const Tree){.kind = TREE_VARIABLE, .number = 2})
#define W (&(const Tree){.kind = TREE_VARIABLE, .number = 3})
#define NUMBER(n) (&(const Tree){.kind = TREE_NUMBER, .number = (n)})

#define CODE(name) ((uint64_t)1 << OP_##name)
#define FLAGGED(code_set, flag_set, ...)                                                           \
  (&(const Tree){.kind = TREE_OPERATION,                                                           \
                 .codes = (code_set),                                                              \
                 .flags = (flag_set),                                                              \
                 .operands = {__VA_ARGS__}})
#define ANY(code_set, ...) FLAGGED(code_set, 0, __VA_ARGS__)

#define ADD(x, y) ANY(CODE(ADD), x, y)
#define SUB(x, y) ANY(CODE(SUB), x, y)
#define MUL(x, y) ANY(CODE(MUL), x, y)
#define AND(x, y) ANY(CODE(AND), x, y)
#define OR(x, y) ANY(CODE(OR), x, y)
#define XOR(x, y) ANY(CODE(XOR), x, y)
#define NOT(x) XOR(x, NUMBER(-1))
#define NEG(x) SUB(NUMBER(0), x)
#define SELECT(condition, x, y) ANY(CODE(SELECT), condition, x, y)
#define FNEG(x) ANY(CODE(FNEG), x)
