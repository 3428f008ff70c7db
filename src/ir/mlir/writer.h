// The state of the writer, and the pieces that the forms of operations are written with.
#pragma once

#include "ir/mlir/syntax.h"

// By the id of each value, block and operation.
typedef struct {
  Str *values; // `%3`, or `%3#1` for one of the results that share a name
  uint32_t *blocks;
  bool *is_split;   // each of its results has a name of its own
  bool *is_pending; // a function whose values have no names yet
  struct Namer *namer;
} Names;

struct Writer {
  Ir *ir;
  Text *out;
  MlirForm form;
  uint32_t indent;
  Names names;
  const MlirStream *stream;
};

// A function that sees no names is left pending, to be named just before it is written.
Names mlir_choose_names(Ir *ir, const Op *module, MlirForm form);
void mlir_name_function(const Names *names, const Op *function);

// Writes `format`, with the next argument in place of each of these:
//   $v  Value *     $t  Type *      $s  Str       $z  char *      $d  int64_t     $b  Block *
//   $V  Values, with commas         $T  their types               $L  `values : types`
//   $R  their types as results: one bare, else in parentheses     $e  Edge *, with its arguments
//   $N  MixedVec, with commas       $@  Str, as a symbol
//   $A  Op *: ` {attributes}`, if it has any                      $K  ` attributes {...}` likewise
//   $D  Op *: the same, but only the discardable ones             $F  ` : (operands) -> results`
void mlir_emit(Writer *w, const char *format, ...);
void mlir_write_result_type(Writer *w, const Type *type);
void mlir_write_signed(Writer *w, Int bits, uint32_t width);
void mlir_write_separator(Writer *w, uint32_t index);
void mlir_new_line(Writer *w);
// `(%a = %x, %b = %y)`
void mlir_write_assignments(Writer *w, Values parameters, Values operands);
// `(%a, 4)`, taking the operands from `*operand` on.
void mlir_write_mixed(Writer *w, const int64_t *items, uint32_t count, Value *const **operand);
void mlir_write_parameter(Writer *w, const Value *parameter, Str attributes);

typedef enum {
  REGION_WHOLE = 0,
  REGION_BOUND = 1,    // the parameters of its first block have been written already
  REGION_IMPLICIT = 2, // a terminator that says nothing is left out
} RegionStyle;

// Starts with a space.
void mlir_write_region(Writer *w, const Region *region, unsigned style);

// These four are the counterparts of the reader's functions.
void mlir_write_arms(Writer *w, const Op *op);
void mlir_write_ranges(Writer *w, const Op *op, uint32_t loops);
void mlir_write_range(Writer *w, const Op *op);
void mlir_write_weights(Writer *w, const Op *op);
// ` iter_args(%a = %x)`, for the operands from `first` on and the last parameters; or nothing.
void mlir_write_carried_values(Writer *w, const Op *op, const char *keyword, uint32_t first);
// The same for a loop with a result for each, then the types, the body and the attributes.
void mlir_write_loop_end(Writer *w, const Op *op, const char *keyword);

// Whether the custom form names operands within affine expressions, and whether it can do so.
bool mlir_has_inline_map(const Op *op);
bool mlir_can_inline_maps(const Op *op);

void mlir_write_constant(Writer *w, const Op *op);
void mlir_write_flags(Writer *w, const Op *op);
void mlir_write_index_predicate(Writer *w, const Op *op);
// The decoded ones, with commas between. Returns how many.
uint32_t mlir_write_properties(Writer *w, const Op *op);
// That of its syntax, or else what its body shows.
Signature mlir_signature_of(Ir *ir, const Op *function);
