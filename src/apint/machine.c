// The exact results behind machine arithmetic.
#include "apint/machine.h"

#include "apint/interval.h"

Int machine_saturate(Arena *arena, Int number, uint32_t width, Signedness signedness) {
  Interval type = interval_of_type(arena, width, signedness);
  return machine_wrap(arena, int_min(int_max(number, type.low), type.high), width);
}

Int machine_exact(Arena *arena, MachineOperation operation, Int a, Int b, uint32_t width,
                  Signedness signedness) {
  Int x = machine_read(arena, a, width, signedness), y = machine_read(arena, b, width, signedness);
  switch (operation) {
  case MACHINE_ADD:
    return int_add(arena, x, y);
  case MACHINE_SUB:
    return int_sub(arena, x, y);
  case MACHINE_MUL:
    return int_mul(arena, x, y);
  case MACHINE_TRUNCDIV:
    return int_truncdiv(arena, x, y);
  case MACHINE_FLOORDIV:
    return int_floordiv(arena, x, y);
  case MACHINE_CEILDIV:
    return int_ceildiv(arena, x, y);
  case MACHINE_REM:
    return int_sub(arena, x, int_mul(arena, y, int_truncdiv(arena, x, y)));
  case MACHINE_MOD:
    return int_mod(arena, x, y);
  case MACHINE_SHIFT_LEFT:
    return int_mul(arena, x, int_pow2(arena, (uint32_t)b.low));
  case MACHINE_SHIFT_RIGHT:
    return int_floordiv(arena, x, int_pow2(arena, (uint32_t)b.low));
  case MACHINE_AND:
    return int_and(arena, x, y);
  case MACHINE_OR:
    return int_or(arena, x, y);
  case MACHINE_XOR:
    return int_xor(arena, x, y);
  case MACHINE_MIN:
    return int_min(x, y);
  default:
    return int_max(x, y);
  }
}
