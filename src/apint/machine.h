// Machine integers of any width, each held as the unsigned number that its bits spell.
//
// An operation reads its operands as numbers, computes exactly, and wraps the result.
#pragma once

#include "apint/int.h"

// The number that `bits` stand for.
static inline Int machine_read(Arena *arena, Int bits, uint32_t width, Signedness signedness) {
  if (signedness == UNSIGNED)
    return bits;
  if (width > 64)
    return int_wrap(arena, bits, width, SIGNED);
  return int_of((int64_t)(bits.low << (64 - width)) >> (64 - width));
}

// The low `width` bits of `number`.
static inline Int machine_wrap(Arena *arena, Int number, uint32_t width) {
  if (width > 64 || int_may_be_indirect(number))
    return int_wrap(arena, number, width, UNSIGNED);
  return int_of_unsigned(number.low & UINT64_MAX >> (64 - width));
}

static inline bool machine_fits(Arena *arena, Int number, uint32_t width, Signedness signedness) {
  Int bits = machine_wrap(arena, number, width);
  return int_equal(machine_read(arena, bits, width, signedness), number);
}

// Truncates or extends.
static inline Int machine_cast(Arena *arena, Int bits, uint32_t from, uint32_t to,
                               Signedness signedness) {
  return machine_wrap(arena, machine_read(arena, bits, from, signedness), to);
}

static inline int machine_compare(Arena *arena, Int a, Int b, uint32_t width,
                                  Signedness signedness) {
  return int_compare(machine_read(arena, a, width, signedness),
                     machine_read(arena, b, width, signedness));
}

// The bits of the value nearest to `number`, which may be infinite.
Int machine_saturate(Arena *arena, Int number, uint32_t width, Signedness signedness);

// A divisor must not be 0, and a shift must be by less than the width.
typedef enum {
  MACHINE_ADD,
  MACHINE_SUB,
  MACHINE_MUL,
  MACHINE_TRUNCDIV,
  MACHINE_FLOORDIV,
  MACHINE_CEILDIV,
  MACHINE_REM, // of TRUNCDIV
  MACHINE_MOD, // of FLOORDIV
  MACHINE_SHIFT_LEFT,
  MACHINE_SHIFT_RIGHT,
  MACHINE_AND,
  MACHINE_OR,
  MACHINE_XOR,
  MACHINE_MIN,
  MACHINE_MAX,
} MachineOperation;

// The result before it is wrapped.
Int machine_exact(Arena *arena, MachineOperation operation, Int a, Int b, uint32_t width,
                  Signedness signedness);

static inline Int machine_compute(Arena *arena, MachineOperation operation, Int a, Int b,
                                  uint32_t width, Signedness signedness) {
  return machine_wrap(arena, machine_exact(arena, operation, a, b, width, signedness), width);
}

static inline bool machine_overflows(Arena *arena, MachineOperation operation, Int a, Int b,
                                     uint32_t width, Signedness signedness) {
  Int exact = machine_exact(arena, operation, a, b, width, signedness);
  return !machine_fits(arena, exact, width, signedness);
}

// Both give the width for 0.
static inline uint32_t machine_leading_zeros(Int bits, uint32_t width) {
  return width - int_bit_length(bits);
}

static inline uint32_t machine_trailing_zeros(Int bits, uint32_t width) {
  return int_is(bits, 0) ? width : int_trailing_zeros(bits);
}
