// Where each value of a function points, if it is used as an address.
#pragma once

#include "ir/cfg.h"

// Two different origins of the first three kinds never overlap.
typedef enum {
  ORIGIN_PRIVATE,  // a slot, allocation, noalias argument or global that no other origin can reach
  ORIGIN_ESCAPED,  // the same, but its address is passed on
  ORIGIN_GLOBAL,   //
  ORIGIN_ARGUMENT, // any other argument
  ORIGIN_UNKNOWN,
} OriginKind;

typedef struct {
  const Value *origin; // what it is based on, through offsets, copies and merges
  const Value *base;   // what it is `offset` bytes from
  int64_t offset;
  uint64_t shape; // a hash that is equal for bases that are computed and loaded alike
} Pointer;

typedef struct Pointers Pointers;

Pointers *pointers_new(const Cfg *cfg);
// After this the function may gain values, which must not be asked about.
void pointers_complete(Pointers *pointers);
const Value *pointers_origin(const Pointers *pointers, const Value *value);
Pointer pointers_get(Pointers *pointers, const Value *value);
OriginKind pointers_origin_kind(Pointers *pointers, const Value *origin);
// Of an ESCAPED origin, an operation such that those before it in reverse postorder cannot reach
// the object by another origin. NULL for any other.
const Op *pointers_escape(Pointers *pointers, const Value *origin);

// Follows offsets, and the first operand of each merge, back from `value`; NULL if that is far. If
// it met no merge, the result is the origin and `*is_origin` is set. It needs no `Pointers`.
const Value *pointer_first_source(const Cfg *cfg, const Value *value, bool *is_origin);

// A key for maps. Several values may be the address of one global, and those share it.
static inline uint64_t address_identity(const Value *value) {
  const Op *global = value_def_if(value, OP_GLOBAL);
  if (!global)
    return (uintptr_t)value;
  return global->data.global->identity ? (uintptr_t)global->data.global->identity
                                       : (uintptr_t)global->data.global;
}

// Whether `op` is memcpy, memmove or memset: they write `*bytes` (0 if that is not constant) at
// their first operand, and keep no address.
bool op_fills_memory(const Op *op, uint32_t *bytes);
// The signed constant that a PTR_ADD adds, if it is small enough to be summed without overflow.
bool op_constant_offset(const Op *op, int64_t *offset);

// A size of 0 stands for any.
static inline bool ranges_overlap(int64_t a, uint32_t a_bytes, int64_t b, uint32_t b_bytes) {
  return !a_bytes || !b_bytes || (a < b + b_bytes && b < a + a_bytes);
}

static inline Value **access_address(const Op *access) {
  return &access->operands[access->code == OP_STORE];
}

// A cast between a pointer and an integer is not one.
static inline bool op_moves_address(const Op *op) {
  return (op->code == OP_PTR_ADD || op->code == OP_COPY) &&
         op_result(op)->type->kind == op->operands[0]->type->kind;
}

// Whether `op` is a memcpy or a memmove of a constant size.
static inline bool op_copies_memory(const Op *op) {
  uint32_t bytes;
  return op_fills_memory(op, &bytes) && bytes && op->operands[1]->type->kind == TYPE_POINTER;
}

static inline bool value_may_be_address(const Value *value) {
  TypeKind kind = type_scalar(value->type)->kind;
  return kind == TYPE_POINTER || kind == TYPE_OTHER;
}
