// The toy compiler's programs. Each is optimized by one pass, and run before and after.
#include "toy.h"

#include <stdio.h>
#include <string.h>

// Each program takes a pointer `a` and two integers of 32 bits.
typedef struct {
  Function *f;
  Block *block; // that new nodes go to
  Node *a, *m, *n;
} Builder;

static Node *add(Builder *b, Node node) {
  return add_node(b->f, b->block, node);
}

static Node *number(Builder *b, int64_t value) {
  return add(b, (Node){CONSTANT, 64, .detail = value});
}

static Node *binary(Builder *b, scev_opcode opcode, unsigned flags, Node *x, Node *y) {
  return add(b, (Node){BINARY, x->width, {x, y}, opcode, .flags = flags});
}

static Node *less(Builder *b, scev_predicate predicate, Node *x, Node *y) {
  return add(b, (Node){COMPARE, 1, {x, y}, .detail = predicate});
}

static Node *cast(Builder *b, Node *x, unsigned width, scev_signedness signedness) {
  return add(b, (Node){CAST, width, {x}, .detail = signedness});
}

static Node *wide(Builder *b, Node *x) {
  return cast(b, x, 64, SCEV_SIGNED);
}

// a[index] = value, for elements of 8 bytes.
static void store(Builder *b, Node *index, Node *value) {
  Node *bytes = binary(b, SCEV_OP_MUL, SCEV_NSW, index, number(b, 8));
  Node *address = add(b, (Node){OFFSET, 64, {b->a, bytes}, .flags = SCEV_INBOUNDS});
  add(b, (Node){STORE, 64, .operands = {address, value}});
}

// Goes on in a new block if `condition` holds, and returns the block for when it does not.
static Block *require(Builder *b, Node *condition) {
  Block *from = b->block;
  from->operand = condition;
  from->edges[0].to = b->block = add_block(b->f);
  return from->edges[1].to = add_block(b->f);
}

// Starts the header of `for (i = 0; ...; i++)`, and returns i.
static Node *open_loop(Builder *b) {
  Block *from = b->block;
  from->edges[0] = (Edge){add_block(b->f), {number(b, 0)}};
  b->block = from->edges[0].to;
  return add(b, (Node){PARAMETER, .width = 64});
}

static void close_loop(Builder *b, Node *i, Node *carried) {
  Node *next = binary(b, SCEV_OP_ADD, SCEV_NSW, i, number(b, 1));
  b->block->edges[0] = (Edge){i->block, {next, carried}};
  b->block = i->block->edges[1].to;
}

// for (s = i = 0; i < *(int8_t *)a; i++) s += m*i; return s;
static void weighted_sum(Builder *b) {
  Node *i = open_loop(b), *s = add(b, (Node){PARAMETER, .width = 64});
  b->f->blocks->edges[0].arguments[1] = b->f->blocks->edges[0].arguments[0];
  require(b, less(b, SCEV_CMP_SLT, i, wide(b, add(b, (Node){LOAD, 8, .operands = {b->a}}))));
  close_loop(b, i, binary(b, SCEV_OP_ADD, 0, s, binary(b, SCEV_OP_MUL, 0, wide(b, b->m), i)));
  b->block->operand = s;
}

// for (s = i = 0; i < n; i++) s = s*s + i; return s;
static void hash(Builder *b) {
  Node *i = open_loop(b), *s = add(b, (Node){PARAMETER, .width = 64});
  b->f->blocks->edges[0].arguments[1] = b->f->blocks->edges[0].arguments[0];
  require(b, less(b, SCEV_CMP_SLT, i, wide(b, b->n)));
  close_loop(b, i, binary(b, SCEV_OP_ADD, 0, binary(b, SCEV_OP_MUL, 0, s, s), i));
  b->block->operand = s;
}

// for (i = 0; i < n; i++) a[3*i + m] = i; return i;
static void scatter(Builder *b) {
  Node *i = open_loop(b);
  require(b, less(b, SCEV_CMP_SLT, i, wide(b, b->n)));
  Node *scaled = binary(b, SCEV_OP_MUL, SCEV_NSW, i, number(b, 3));
  store(b, binary(b, SCEV_OP_ADD, SCEV_NSW, scaled, wide(b, b->m)), i);
  close_loop(b, i, NULL);
  b->block->operand = i;
}

// for (i = 0; i < m; i++) for (j = 0; j < n; j++) a[i*n + j] = j, with a check against m*n.
static void fill_matrix(Builder *b) {
  Node *rows = wide(b, b->m), *columns = wide(b, b->n);
  Node *size = binary(b, SCEV_OP_MUL, 0, rows, columns), *i = open_loop(b);
  require(b, less(b, SCEV_CMP_SLT, i, rows));
  Node *j = open_loop(b);
  require(b, less(b, SCEV_CMP_SLT, j, columns));
  Node *index = binary(b, SCEV_OP_ADD, 0, binary(b, SCEV_OP_MUL, 0, i, columns), j);
  require(b, less(b, SCEV_CMP_ULT, index, size));
  store(b, index, j);
  close_loop(b, j, NULL);
  close_loop(b, i, NULL);
  b->block->operand = i;
}

// for (i = 0; i < n; i++) a[(uint8_t)(m + i)] = i; return i;
static void fill_ring(Builder *b) {
  Node *i = open_loop(b);
  require(b, less(b, SCEV_CMP_SLT, i, wide(b, b->n)));
  Node *position = cast(b, binary(b, SCEV_OP_ADD, 0, wide(b, b->m), i), 8, SCEV_UNSIGNED);
  store(b, cast(b, position, 64, SCEV_UNSIGNED), i);
  close_loop(b, i, NULL);
  b->block->operand = i;
}

static void translate(Function *f, void (*program)(Builder *)) {
  memset(f, 0, sizeof *f);
  Builder b = {f, .block = add_block(f)};
  b.a = add(&b, (Node){PARAMETER, 64, .flags = SCEV_POINTER});
  b.m = add(&b, (Node){PARAMETER, .width = 32});
  b.n = add(&b, (Node){PARAMETER, .width = 32});
  program(&b);
}

static void demonstrate(const char *title, void (*program)(Builder *), Pass *pass) {
  enum { ARRAY = 64, M_VALUES = 10, N_VALUES = 20, LEAST = -3 };
  static Function before, after;
  translate(&before, program);
  translate(&after, program);
  if (!apply(&after, pass)) {
    printf("%s: left as it is\n", title);
    return;
  }
  int64_t saved = 0;
  for (int input = 0; input < M_VALUES * N_VALUES; input++) {
    int64_t m = LEAST + input % M_VALUES, n = LEAST + input / M_VALUES;
    uint64_t arguments[] = {ARRAY, (uint64_t)m, (uint64_t)n};
    State old = {.memory[ARRAY] = (uint8_t)(7 * n)}, new = old;
    run(&before, arguments, &old);
    run(&after, arguments, &new);
    if (old.result != new.result || old.has_trapped != new.has_trapped ||
        memcmp(old.memory, new.memory, MEMORY_BYTES) != 0)
      give_up("a pass changed what a program does");
    saved += (int64_t)old.steps - (int64_t) new.steps;
  }
  printf("%s: the same on %d inputs, in %s steps\n", title, M_VALUES * N_VALUES,
         saved > 0 ? "fewer" : "no fewer");
}

int main(void) {
  demonstrate("closed form", weighted_sum, replace_by_closed_form);
  demonstrate("no closed form", hash, replace_by_closed_form);
  demonstrate("strength reduction", scatter, reduce_strength);
  demonstrate("bounds check", fill_matrix, remove_checks);
  demonstrate("versioning", fill_ring, version_on_wrapping);
  return 0;
}
