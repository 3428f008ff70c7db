// The intrinsic functions that the reader knows.
#pragma once

#include "ir/ir.h"

typedef enum {
  INTRINSIC_CALL,       // stays a call
  INTRINSIC_NOTHING,    // leaves no operation
  INTRINSIC_DEBUG,      // nor does this, and its arguments are metadata
  INTRINSIC_UNARY,      // `code` of its first argument; a true second one adds `flag`
  INTRINSIC_BINARY,     // `code` of two arguments
  INTRINSIC_SATURATING, // likewise, clamped
  INTRINSIC_CHECKED,    // a call, whose two parts are `code` and whether that overflows
  INTRINSIC_CONDITION,  // `code` of its first argument, without a result
  INTRINSIC_LIFETIME,
  INTRINSIC_TRANSFER, // memcpy and its kin, whose last argument says if they are volatile
  INTRINSIC_VSCALE,
} IntrinsicKind;

typedef struct {
  const char *name; // between `llvm.` and the suffixes for types
  IntrinsicKind kind;
  uint32_t behaviour;
  OpCode code;
  Signedness signedness;
  uint32_t flag;
} Intrinsic;

// NULL if the name is that of no known intrinsic.
const Intrinsic *llvm_intrinsic_named(Str name);
