// The toy compiler's own IR and its interpreter. Nothing here calls libscev.
#include "toy.h"

#include <stdio.h>
#include <stdlib.h>

void give_up(const char *why) {
  fprintf(stderr, "toy: %s\n", why);
  exit(EXIT_FAILURE);
}

Block *add_block(Function *f) {
  if (f->block_count == MAX_BLOCKS)
    give_up("too many blocks");
  return &f->blocks[f->block_count++];
}

Node *add_node(Function *f, Block *block, Node node) {
  if (f->node_count == MAX_NODES)
    give_up("too many nodes");
  node.block = block;
  f->nodes[f->node_count] = node;
  return &f->nodes[f->node_count++];
}

enum { MAX_USES = 3 * MAX_NODES + MAX_BLOCKS * (1 + 2 * MAX_ARGUMENTS) };

// Lists the places that hold an operand, from this node and this block on.
static unsigned list_uses(Function *f, Node *node, Block *block, Node **uses[MAX_USES]) {
  unsigned count = 0;
  for (; node < f->nodes + f->node_count; node++)
    for (int i = 0; i < 3; i++)
      uses[count++] = &node->operands[i];
  for (; block < f->blocks + f->block_count; block++) {
    uses[count++] = &block->operand;
    for (int i = 0; i < 2 * MAX_ARGUMENTS; i++)
      uses[count++] = &block->edges[i % 2].arguments[i / 2];
  }
  return count;
}

void replace_uses(Function *f, const Node *old, Node *by) {
  Node **uses[MAX_USES];
  for (unsigned i = list_uses(f, f->nodes, f->blocks, uses); i--;)
    *uses[i] = *uses[i] == old ? by : *uses[i];
}

Block *duplicate_body(Function *f) {
  unsigned nodes = f->node_count, shift = f->block_count - 1;
  for (unsigned b = 1; b <= shift; b++) {
    Block *copy = add_block(f);
    *copy = f->blocks[b];
    for (int i = 0; i < 2 && copy->edges[i].to; i++)
      copy->edges[i].to += shift;
  }
  Node *copies[MAX_NODES] = {0}, **uses[MAX_USES];
  for (unsigned n = 0; n < nodes; n++)
    if (f->nodes[n].block != f->blocks)
      copies[n] = add_node(f, f->nodes[n].block + shift, f->nodes[n]);
  for (unsigned i = list_uses(f, f->nodes + nodes, f->blocks + shift + 1, uses); i--;)
    if (*uses[i] && copies[*uses[i] - f->nodes])
      *uses[i] = copies[*uses[i] - f->nodes];
  return f->blocks + shift + 1;
}

void remove_dead_nodes(Function *f) {
  for (unsigned n = f->node_count; n--;) {
    Node *node = &f->nodes[n], **uses[MAX_USES];
    bool is_needed = node->kind == PARAMETER || node->kind == STORE;
    for (unsigned i = list_uses(f, f->nodes, f->blocks, uses); i--;)
      is_needed |= *uses[i] == node;
    if (!is_needed)
      *node = (Node){.kind = DEAD, .block = node->block};
  }
}

static int64_t with_sign(const Node *node) {
  return (int64_t)(node->bits << (64 - node->width)) >> (64 - node->width);
}

// The operations that an expansion may have are all that the programs use.
static uint64_t calculate(scev_opcode opcode, const Node *left, uint64_t y) {
  uint64_t x = left->bits;
  switch (opcode) {
  case SCEV_OP_ADD:
    return x + y;
  case SCEV_OP_SUB:
    return x - y;
  case SCEV_OP_MUL:
    return x * y;
  case SCEV_OP_UDIV:
    return x / y;
  case SCEV_OP_AND:
    return x & y;
  case SCEV_OP_OR:
    return x | y;
  case SCEV_OP_XOR:
    return x ^ y;
  case SCEV_OP_SHL:
    return x << y;
  case SCEV_OP_LSHR:
    return x >> y;
  case SCEV_OP_ASHR:
    return (uint64_t)(with_sign(left) >> y);
  default:
    give_up("an unknown operation");
  }
}

static bool compare(scev_predicate predicate, const Node *x, const Node *y) {
  bool is_equal = x->bits == y->bits, is_below = x->bits < y->bits;
  bool is_less = with_sign(x) < with_sign(y);
  bool holds[] = {[SCEV_CMP_EQ] = is_equal,   [SCEV_CMP_NE] = !is_equal,
                  [SCEV_CMP_SLT] = is_less,   [SCEV_CMP_SLE] = is_less || is_equal,
                  [SCEV_CMP_SGE] = !is_less,  [SCEV_CMP_SGT] = !is_less && !is_equal,
                  [SCEV_CMP_ULT] = is_below,  [SCEV_CMP_ULE] = is_below || is_equal,
                  [SCEV_CMP_UGE] = !is_below, [SCEV_CMP_UGT] = !is_below && !is_equal};
  return holds[predicate];
}

// Reads `width` bits, and then writes `stored` there if it is given.
static uint64_t exchange(State *state, uint64_t address, unsigned width, const Node *stored) {
  if (address > MEMORY_BYTES - width / 8)
    give_up("an access is out of bounds");
  uint64_t bits = 0;
  for (unsigned i = 0; i < width / 8; i++) {
    bits |= (uint64_t)state->memory[address + i] << 8 * i;
    if (stored)
      state->memory[address + i] = (uint8_t)(stored->bits >> 8 * i);
  }
  return bits;
}

static uint64_t execute(const Node *node, State *state) {
  Node *const *x = node->operands;
  switch (node->kind) {
  case CONSTANT:
    return (uint64_t)node->detail;
  case BINARY:
    return calculate((scev_opcode)node->detail, x[0], x[1]->bits);
  case COMPARE:
    return compare((scev_predicate)node->detail, x[0], x[1]);
  case SELECT:
    return x[0]->bits ? x[1]->bits : x[2]->bits;
  case CAST:
    return node->detail == SCEV_SIGNED ? (uint64_t)with_sign(x[0]) : x[0]->bits;
  case OFFSET:
    return x[0]->bits + (uint64_t)with_sign(x[1]);
  default:
    return exchange(state, x[0]->bits, node->width, x[1]);
  }
}

static void run_block(Function *f, const Block *block, const uint64_t *arguments, State *state) {
  for (Node *node = f->nodes; node < f->nodes + f->node_count; node++)
    if (node->block == block && node->kind == PARAMETER)
      node->bits = *arguments++ & UINT64_MAX >> (64 - node->width);
  for (Node *node = f->nodes; node < f->nodes + f->node_count; node++) {
    if (node->block != block || node->kind <= PARAMETER)
      continue;
    node->bits = execute(node, state) & UINT64_MAX >> (64 - node->width);
    state->steps++;
  }
}

void run(Function *f, const uint64_t *arguments, State *state) {
  const Block *block = f->blocks;
  run_block(f, block, arguments, state);
  while (block->edges[0].to) {
    const Edge *edge = &block->edges[block->edges[1].to && !block->operand->bits];
    uint64_t passed[MAX_ARGUMENTS] = {0};
    for (int i = 0; i < MAX_ARGUMENTS && edge->arguments[i]; i++)
      passed[i] = edge->arguments[i]->bits;
    run_block(f, block = edge->to, passed, state);
  }
  state->has_trapped = !block->operand;
  state->result = block->operand ? block->operand->bits : 0;
}
