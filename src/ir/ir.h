// One SSA form for LLVM IR and MLIR: operations in blocks in regions, with block parameters in
// place of phis. Everything lives in the arena of its `Ir`, and has a dense id for side tables.
#pragma once

#include "affine/map.h"

typedef struct Value Value;
typedef struct Op Op;
typedef struct Block Block;
typedef struct Region Region;
typedef Vec(Value *) ValueVec;
typedef Vec(Op *) OpVec;
typedef Vec(Block *) BlockVec;

typedef enum {
  TYPE_OTHER,
  TYPE_INTEGER,
  TYPE_INDEX, // 64 bits, unless the data layout says otherwise
  TYPE_POINTER,
  TYPE_FLOAT,
  TYPE_SHAPED, // a vector or a tensor
} TypeKind;

// In a list of sizes or bounds, one that is the next of the operation's operands for that list.
#define DYNAMIC INT64_MIN
typedef Vec(int64_t) MixedVec;

typedef struct {
  enum { SHAPE_VECTOR, SHAPE_TENSOR, SHAPE_MEMREF } kind;
  bool has_rank;
  MixedVec sizes;    // DYNAMIC for `?`, and -n for the scalable `[n]`
  Str before, after; // the text around the element type
} TypeShape;

// Types are interned by their reader, and compared as pointers.
typedef struct Type {
  TypeKind kind;
  uint32_t width;                   // bits of an integer, index, pointer or float
  const struct FloatFormat *format; // of a float; NULL if it is one that we do not compute in
  const struct Type *element;       // of a shaped type, a memref or a reference of FIR
  uint32_t lanes;                   // how many a shaped type has; 0 if that is not fixed
  Str text;                         // as the input spells it; empty if only an OTHER knows it
  const TypeShape *shape;           // of MLIR's vectors, tensors and memrefs
  uint32_t family; // a hash of the name of a type of MLIR that has no shape, such as `!fir.char`
  bool has_other_spellings; // it may be the same type as one of its family with another text
  bool is_volatile;         // a reference of FIR; loads and stores through it are ORDERED
} Type;

typedef enum {
#define OP(code, name, traits) OP_##code,
#include "ir/ops.def"
#undef OP
} OpCode;

enum { OP_CODE_COUNT = OP_FIR_STORE + 1 };

typedef enum {
  TRAIT_PURE = 1 << 0,     // its results depend on its operands alone, and it has no effect
  TRAIT_MAY_TRAP = 1 << 1, // undefined for some operands, so never run it speculatively
  TRAIT_COMMUTATIVE = 1 << 2,
  TRAIT_READS = 1 << 3,
  TRAIT_WRITES = 1 << 4,
  TRAIT_ALLOCATES = 1 << 5,
  TRAIT_TERMINATOR = 1 << 6,
  TRAIT_NESTED = 1 << 7,      // has just the effects of the operations in its regions
  TRAIT_ISOLATED = 1 << 8,    // its regions use no value from outside
  TRAIT_ELEMENTWISE = 1 << 9, // arithmetic, a comparison, a selection or a cast
  TRAIT_BINARY = 1 << 10,     // two integer operands and one result, all of one type
  TRAIT_EXTREMUM = 1 << 11,   // a minimum or maximum of integers
  TRAIT_RESIZES = 1 << 12,    // between integers, it truncates or extends
  TRAIT_FLOAT = 1 << 13,      // it takes or gives a float
  TRAIT_HAS_MAP = 1 << 14,    // it has data.affine
} Trait;

typedef enum {
  FLAG_NSW = 1 << 0,
  FLAG_NUW = 1 << 1,
  FLAG_EXACT = 1 << 2,
  FLAG_DISJOINT = 1 << 3,
  FLAG_NNEG = 1 << 4, // of a ZEXT, the operand is not negative; of an ICMP, the signs are the same
  FLAG_INBOUNDS = 1 << 5,
  FLAG_ORDERED = 1 << 6, // volatile or atomic

  // What a CALL or an OTHER is known not to do. Without these it may do anything.
  FLAG_NO_READ = 1 << 7,
  FLAG_NO_WRITE = 1 << 8,
  FLAG_ONLY_ARGUMENTS = 1 << 9, // touches only memory that its pointer operands are based on
  FLAG_RETURNS = 1 << 10,       // comes back: it does not exit, loop for ever, or unwind by no edge
  FLAG_RETURNS_TWICE = 1 << 11, // like setjmp

  FLAG_MUST_PROGRESS = 1 << 12, // on a latch's terminator: the loop ends or has a visible effect
  FLAG_UNSIGNED_LOOP = 1 << 13,
  FLAG_FINAL_VALUE = 1 << 14,
  FLAG_UNORDERED = 1 << 15,
  FLAG_OPAQUE_CONSTANT = 1 << 16, // a CONST whose value only its `syntax` holds
  FLAG_TERMINATOR = 1 << 17,      // an OTHER that ends its block
  FLAG_ERASED = 1 << 18,
  FLAG_ROUNDING = 1 << 19,  // an FTRUNC with a rounding mode of its own
  FLAG_NO_UNWIND = 1 << 20, // a CALL that throws nothing, though it may not come back
  // Weaker than ONLY_ARGUMENTS, and set with it: it may also touch inaccessible memory, which is
  // state that only calls can reach.
  FLAG_ARGUMENTS_OR_INACCESSIBLE = 1 << 21,
  FLAG_INVOKE = 1 << 22, // a FORK that takes its second edge only if the CALL before it throws
  FLAG_ATOMIC = 1 << 23, // an ORDERED LOAD or STORE that orders other accesses too

  // These share their bits with flags of MLIR's loops.
  FLAG_ONE_ELEMENT = FLAG_FINAL_VALUE,   // a PTR_ADD that steps to a neighbouring element
  FLAG_SPECULATIVE = FLAG_UNSIGNED_LOOP, // a LOAD that preparation made: poison if it would trap
  FLAG_STAND_IN =
      FLAG_UNORDERED, // such a one that only `HoistedRead`s refer to; a SLOT of prepare/thread.c

  FASTMATH_REASSOC = 1 << 24,
  FASTMATH_NNAN = 1 << 25,
  FASTMATH_NINF = 1 << 26,
  FASTMATH_NSZ = 1 << 27,
  FASTMATH_ARCP = 1 << 28,
  FASTMATH_CONTRACT = 1 << 29,
  FASTMATH_AFN = 1 << 30,
  FASTMATH_ALL = 127 << 24,

  FLAGS_PURE = FLAG_NO_READ | FLAG_NO_WRITE | FLAG_RETURNS,
  FLAGS_ONLY_ARGUMENTS = FLAG_ONLY_ARGUMENTS | FLAG_ARGUMENTS_OR_INACCESSIBLE,
} OpFlag;

// Both are numbered as in MLIR's generic form.
// clang-format off
typedef enum {
  CMP_EQ, CMP_NE, CMP_SLT, CMP_SLE, CMP_SGT, CMP_SGE, CMP_ULT, CMP_ULE, CMP_UGT, CMP_UGE,
} Predicate;

typedef enum {
  FCMP_FALSE, FCMP_OEQ, FCMP_OGT, FCMP_OGE, FCMP_OLT, FCMP_OLE, FCMP_ONE, FCMP_ORD,
  FCMP_UEQ, FCMP_UGT, FCMP_UGE, FCMP_ULT, FCMP_ULE, FCMP_UNE, FCMP_UNO, FCMP_TRUE,
} FloatPredicate;
// clang-format on

typedef struct {
  Str name;       // as spelled, with its `@`
  uint64_t bytes; // 0 unless the size is certain
  uint64_t alignment;
  bool is_constant;
  bool may_be_null; // as an extern_weak or an absolute symbol may
  bool is_alias;    // may share its memory with another global
  bool is_private;  // no pointer leads to it, as only a whole program can tell
  void *identity;   // that it shares with the same variable in other files; or NULL
} Global;

// What attributes and metadata say of a value. One that violates them is poison.
typedef struct {
  Int first, last; // unsigned: the value is one of first, first + 1, ... last, wrapping around
  bool has_range;
  bool is_defined; // noundef: never poison or undef
  bool is_noalias;
  uint64_t alignment;
} ValueAttributes;

struct Value {
  uint32_t id;
  uint32_t width; // bits of an integer, index or pointer; 0 for any other type
  const Type *type;
  Op *def;                           // NULL for a parameter of a block,
  Block *owner;                      // which is then this one
  uint32_t index;                    // among the results or the parameters
  uint32_t use_count;                // see ir/edit.h
  OpVec users;                       // likewise
  Str name;                          // as spelled, with its `%` or `@`; empty if the input has none
  const ValueAttributes *attributes; // or NULL
  const Value *slot;                 // a promoted slot, or a load of the place, that it stands for
};

typedef struct {
  Block *from, *to;
  ValueVec arguments; // one for each parameter of `to`
} Edge;

typedef Vec(Int) IntVec;

typedef struct {
  AffineMap map, upper;
  int64_t step;
  struct AffineParallel *parallel;
} AffineData;

// Dimension i runs from the maximum of the next lower_groups[i] results of the lower map.
typedef struct AffineParallel {
  MixedVec lower_groups, upper_groups, steps;
  MixedVec reductions; // one for each result, numbered as arith's atomic kinds are
} AffineParallel;

// Which member an operation has is said in ops.def.
typedef union {
  Int constant;
  Predicate predicate;
  FloatPredicate float_predicate;
  struct {
    OpCode code; // ADD, SUB or MUL
    Signedness signedness;
  } checked;
  const Global *global;
  uint64_t bytes;
  struct {
    uint32_t bytes;  // 0 if not fixed
    uint32_t tag;    // its type for type-based alias analysis, or 0
    uint32_t region; // accesses of two different regions never overlap; 0 if it is not known
  } access;
  struct Value *read;
  struct {
    Expr value; // of any pool; its symbol n is operand n - 1. NULL if nothing is known.
    Signedness signedness;
  } formula;
  uint32_t field;
  Str callee;
  IntVec cases; // unsigned
  MixedVec mixed;
  AffineData *affine;
  uint32_t reductions; // how many operands follow the step before the initial values
} OpData;

struct Op {
  struct OpSyntax *syntax; // what only MLIR's reader and writer understand; NULL on new operations
  Region **regions;
  Edge *edges;
  Op *previous;
  OpData data;
  Block *block; // NULL for a constant or a global of LLVM, which is defined everywhere
  uint32_t id;
  uint32_t position; // byte offset in the input
  OpCode code;
  uint32_t flags;
  uint32_t operand_count, result_count, edge_count, region_count;
  Op *next;
  Value **operands, **results;
};

struct Block {
  uint32_t id;
  uint32_t position;
  Region *region;
  Block *previous, *next;
  Op *first, *last;
  ValueVec parameters;
  Str name; // as an operand spells it: `%5`, `%for.cond`, `^bb1`
  // What trips are counted by. Preparation notes these before it changes anything.
  bool does_work;   // it stores or calls
  bool starts_body; // see `Loop.body`; set only in a function that is expanded
};

struct Region {
  Op *parent;
  Block *first, *last;
  uint32_t index; // among the regions of its parent
};

// A function of LLVM, or a file of MLIR.
typedef struct Ir {
  Arena *arena;
  struct Ir *outer; // of the file that this is one function of, which has the types; or NULL
  ExprPool *pool;   // of its affine maps; NULL if there are none
  uint32_t value_count, op_count, block_count;
  bool tracks_uses;
  Map integer_types;
  const Type *index_type;
  struct Facts *facts;           // over `pool`, kept for the affine patterns to use in turn
  struct PatternIndex *patterns; // of canonicalization, kept for the next function
  struct MlirFile *mlir;         // the types and aliases of MLIR text
} Ir;

// How float arithmetic may depart from IEEE 754's default. See ir/float_environment.h.
typedef struct {
  bool may_round_otherwise; // in another direction, or to a wider format as x87 does
  bool may_flush;           // subnormal operands and results may be taken for zero
} FloatEnvironment;

// A function whose body is a plain graph of blocks, without regions: what the analysis runs on.
typedef struct Function {
  Ir *ir;
  Str name;     // as linked
  Region *body; // the parameters of its first block are the function's
  bool must_progress, will_return;
  const struct Program *program; // or NULL
  FloatEnvironment float_environment;
  bool copies_arguments;           // a pointer leads to a copy of what the caller passed
  struct Environment *environment; // what a whole program adds; or NULL
  Vec(struct Timeline *) promoted; // the variables that preparation took out of slots
} Function;

// What a function may ask of the file around it. Safe to call from several threads at once.
typedef struct Program {
  void *context;
  // A new copy, in `ir`, of a function that no other definition can replace and whose text has at
  // most `max_lines` lines; or NULL.
  Function *(*read_callee)(void *context, Ir *ir, Str name, uint32_t max_lines);
  // The integer of `bytes` bytes at `offset` in a constant global, if that is known.
  bool (*read_constant)(void *context, Arena *arena, const Global *global, uint64_t offset,
                        uint32_t bytes, Int *value);
  // Whether accesses with these two nonzero tags may touch the same memory.
  bool (*tags_may_alias)(void *context, Arena *arena, uint32_t a, uint32_t b);
  Arena *arena; // outlives the functions, as their types, globals and callees' names do
  Map *callees; // what has been learned of them, by the address of the name
} Program;

Ir *ir_new(Arena *arena);

static inline Ir *ir_outermost(Ir *ir) {
  return ir->outer ? ir->outer : ir;
}

const Type *ir_integer_type(Ir *ir, uint32_t width);
const Type *ir_index_type(Ir *ir);

// A new operation, in no block yet.
Op *op_new(Ir *ir, OpCode code, Value *const *operands, uint32_t operand_count);
Op *op_new_with_result(Ir *ir, OpCode code, Value *const *operands, uint32_t operand_count,
                       const Type *type);
Value *op_add_result(Ir *ir, Op *op, const Type *type);
Region *op_add_region(Ir *ir, Op *op);
// Adding an edge moves the operation's other edges.
Edge *op_add_edge(Ir *ir, Op *op, Block *to);
void edge_add_argument(Ir *ir, Op *op, Edge *edge, Value *argument);
// Puts `op` into `block` ahead of `before`, or at the end if that is NULL.
void op_insert(Op *op, Block *block, Op *before);
// Takes `op` out of its block. It keeps its operands, and may be inserted elsewhere.
void op_unlink(Op *op);

Block *block_new(Ir *ir);
Value *block_add_parameter(Ir *ir, Block *block, const Type *type);
void block_insert(Block *block, Region *region, Block *before);
void block_unlink(Block *block);

// Notes one more use of `value`, if uses are tracked. The functions above do so themselves.
void value_add_use(Ir *ir, Value *value, Op *user);

// A constant that is in no block, as those of LLVM are. `bits` is reduced to the type's width.
Value *ir_constant(Ir *ir, const Type *type, Int bits);

const char *op_code_name(OpCode code);
// The traits of the table, or those that the flags of a CALL or an OTHER leave.
uint32_t op_traits(const Op *op);

extern const uint16_t op_code_traits[];

// Whether the table gives the operation all of `traits`.
static inline bool op_is(const Op *op, uint32_t traits) {
  return (op_code_traits[op->code] & traits) == traits;
}

// A quick test that `op` writes no memory and returns. It is false for every call.
static inline bool op_is_surely_inert(const Op *op) {
  return (op_code_traits[op->code] & (TRAIT_PURE | TRAIT_READS | TRAIT_TERMINATOR) ? 1 : 0) &
         (op->flags & FLAG_ORDERED ? 0 : 1);
}

static inline Value *op_result(const Op *op) {
  return op->results[0];
}

static inline bool op_is_erased(const Op *op) {
  return op->flags & FLAG_ERASED;
}

// The element of a shaped type, or the type itself.
static inline const Type *type_scalar(const Type *type) {
  return type->kind == TYPE_SHAPED ? type->element : type;
}

static inline bool type_is_integer_or_index(const Type *type) {
  return type->kind == TYPE_INTEGER || type->kind == TYPE_INDEX;
}

// The block that defines `value`; NULL if it is defined everywhere.
static inline Block *value_block(const Value *value) {
  return value->def ? value->def->block : value->owner;
}

// The operation that defines `value` if it has this code, else NULL.
static inline Op *value_def_if(const Value *value, OpCode code) {
  return value->def && value->def->code == code ? value->def : NULL;
}

// The bits of a constant, or of each lane of a splat; NULL for any other value.
static inline const Int *value_constant(const Value *value) {
  const Op *op = value_def_if(value, OP_CONST);
  return op && !(op->flags & FLAG_OPAQUE_CONSTANT) ? &op->data.constant : NULL;
}

// The predicate that holds just when `predicate` does not, and that of the swapped operands.
Predicate predicate_negated(Predicate predicate);
Predicate predicate_swapped(Predicate predicate);

static inline Signedness predicate_signedness(Predicate predicate) {
  return predicate >= CMP_SLT && predicate <= CMP_SGE ? SIGNED : UNSIGNED;
}

// Neither allows the current item to be unlinked.
#define block_each_op(op, block) for (Op *op = (block)->first; op; op = op->next)
#define region_each_block(block, region)                                                           \
  for (Block *block = (region)->first; block; block = block->next)
