// MLIR text in and out.
//
// What the passes need of an operation is decoded into `Op.flags` and `Op.data`; the rest stays as
// text in `Op.syntax` and is written back. An operation without `syntax` is written from its code,
// flags and data alone. A replacement that shares the `syntax` of the operation that it replaces,
// whatever its own code, keeps that one's discardable attributes. An operation without a location
// of its own is written with that of the one that was read at its `position`.
#pragma once

#include "ir/ir.h"

// How deep regions, types and attributes may nest. Recursion over regions relies on it.
enum { MLIR_MAX_NESTING = 256 };

// Reads and verifies a file, and returns it as an OP_MODULE. `text` must have a NUL after it, and
// outlive `ir`, which is given a pool if it has none. Terminators that the text leaves out are
// there in the result.
Op *mlir_read(Ir *ir, Str text);

typedef enum { MLIR_CUSTOM, MLIR_GENERIC } MlirForm;

// Fails on MLIR_GENERIC for an operation that was read in a custom form that we only keep verbatim.
void mlir_write(Text *out, Ir *ir, const Op *module, MlirForm form);

// A file that is only to be rewritten need never be in memory whole. A lazily loaded module is like
// that of `mlir_read`, in which a function that depends on nothing but signatures has no body.
// `ir` must be new.
Op *mlir_read_lazily(Ir *ir, Str text);

typedef struct {
  Arena *arena; // reset for each function
  void *context;
  void (*rewrite)(void *context, Ir *ir, Op *module);
} MlirStream;

// Writes a lazily loaded module. Each missing body is read into a module of its own, rewritten, and
// dropped.
void mlir_write_lazily(Text *out, Ir *ir, const Op *module, MlirForm form,
                       const MlirStream *stream);

// With its dialect: `math.sqrt`.
Str mlir_op_name(const Op *op);

// Whether two operations of one code agree in all that only `syntax` holds, locations aside: the
// name and text of an OTHER, an opaque constant, a rounding mode, discardable attributes.
bool mlir_same_syntax(const Op *a, const Op *b);
// Whether the operation has attributes of its own kind that are not decoded, such as the rounding
// mode of an arith.truncf, the `no_inline` of an scf.execute_region or the mapping of an
// scf.forall.
bool mlir_has_properties(const Op *op);
bool mlir_has_discardable_attributes(const Op *op);

// The bits of each lane of a CONST that is a short list and no splat; none for any other.
IntVec mlir_constant_lanes(const Op *op);
// Gives a new CONST one value for each lane of its type, or one for all.
void mlir_set_constant_lanes(Ir *ir, Op *op, IntVec lanes);

// Gives `branch`, a JUMP or BRANCH that `from` is lowered to, what `from`
// says of the loop (for a backedge) or of the weights of its arms (for the test of an `if`).
void mlir_carry_loop_annotation(Ir *ir, Op *branch, const Op *from);
void mlir_carry_branch_weights(Ir *ir, Op *branch, const Op *from);

typedef struct {
  Str file; // without quotes or escapes
  uint32_t line, column;
} MlirLocation;

// The first `"file":line:column` in the operation's location, if it has one.
bool mlir_op_location(Ir *ir, const Op *op, MlirLocation *location);

// The type with this text, such as `f32` or `vector<4xi1>`.
const Type *mlir_type(Ir *ir, Str text);
// `element` in the shape of `shape` if that is a vector or a tensor, else `element` itself.
const Type *mlir_type_like(Ir *ir, const Type *shape, const Type *element);
