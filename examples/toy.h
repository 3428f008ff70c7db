// A toy compiler. It has an SSA form and an interpreter of its own, and optimizes with libscev.
#pragma once

#include <scev/scev.h>

enum { MAX_NODES = 256, MAX_BLOCKS = 16, MAX_ARGUMENTS = 4, MEMORY_BYTES = 4096 };

typedef struct Block Block;

typedef enum { DEAD, PARAMETER, CONSTANT, BINARY, COMPARE, SELECT, CAST, OFFSET, LOAD, STORE } Kind;

typedef struct Node {
  Kind kind;
  unsigned width;
  struct Node *operands[3];
  int64_t detail; // a constant, or libscev's opcode, predicate or signedness
  unsigned flags; // libscev's, with SCEV_POINTER for a pointer
  Block *block;
  scev_value *value; // while it is analyzed
  uint64_t bits;     // while it runs
} Node;

typedef struct {
  Block *to;
  Node *arguments[MAX_ARGUMENTS];
} Edge;

// With two edges, `operand` chooses the first. With none it is the result, or NULL for a trap.
struct Block {
  Node *operand;
  Edge edges[2];
  scev_block *block; // while it is analyzed
};

// The first block is the entry. The nodes of a block run in the order of this array.
typedef struct {
  Node nodes[MAX_NODES];
  Block blocks[MAX_BLOCKS];
  unsigned node_count, block_count;
} Function;

// toy_ir.c

_Noreturn void give_up(const char *why);
Block *add_block(Function *f);
Node *add_node(Function *f, Block *block, Node node);
void replace_uses(Function *f, const Node *old, Node *by);
// Copies all but the entry, and returns the copy of the second block.
Block *duplicate_body(Function *f);
void remove_dead_nodes(Function *f);

typedef struct {
  uint8_t memory[MEMORY_BYTES];
  uint64_t result, steps;
  bool has_trapped;
} State;

void run(Function *f, const uint64_t *arguments, State *state);

// toy_passes.c. Each returns whether it has changed the function.

typedef bool Pass(Function *f, scev_function *analyzed);
Pass replace_by_closed_form, reduce_strength, remove_checks, version_on_wrapping;

bool apply(Function *f, Pass *pass);
