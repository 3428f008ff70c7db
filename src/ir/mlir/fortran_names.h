// What the Fortran source calls a value of FIR, as far as `fir.declare` and its kin tell.
#pragma once

#include "ir/ir.h"

// Where names are read.
typedef struct {
  const void *context;
  // Whether the name of the place stands there for what `load` gave.
  bool (*is_current)(const void *context, const Op *load, bool is_argument);
} FirViewpoint;

typedef struct {
  Str text; // `n`, `ptr(i+1)`, `c%n`, `size(x)`; empty if there is none
  bool is_extent;
  bool is_argument; // of a place
} FirName;

// `view` may be NULL, for the name that the value has where it is defined.
FirName fir_value_name(Arena *arena, const FirViewpoint *view, const Value *value);
FirName fir_place_name(Arena *arena, const FirViewpoint *view, const Value *address);

// The effects, as flags, of an operation that only makes or asks a description of a variable, such
// as a box; 0 for any other. The table of pure operations lacks these, since they may not be moved.
uint32_t fir_description_flags(const Op *op);
