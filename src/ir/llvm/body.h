// The state of reading one function, shared by the files that read its parts.
#pragma once

#include "ir/llvm/metadata.h"
#include "ir/llvm/symbol.h"

// A function, and the callees that are read into the same `Ir`.
typedef struct {
  Program program;
  struct Body *body; // of the function
  LlvmReader *reader;
  Ir *ir;
  Map globals; // the value of each Symbol
} FunctionGroup;

// What a local name stands for: a value or a block.
typedef struct {
  Value *value;
  Block *block;
} Local;

// One `[value, block]` of a phi.
typedef struct {
  Value *phi, *value;
  Block *from;
  uint32_t position;
} Incoming;

// A debug record, or a call of a debug intrinsic.
typedef struct {
  uint32_t position; // of the opening bracket
  Str kind;          // its name, from `dbg` on
  const Block *block;
} DebugRecord;

// The node after an instruction's `!dbg` or `!llvm.loop`.
typedef struct {
  uint32_t position;
  Node node;
} Attachment;

typedef Vec(Attachment) AttachmentVec;

enum { CONSTANT_CACHE_SIZE = 64 };

typedef struct Body {
  Lexer in;
  LlvmReader *reader;
  FunctionGroup *group;
  Ir *ir;
  Arena *arena;
  const Symbol *symbol;
  Function *function;

  Block *block;      // where operations go; NULL inside a constant expression
  uint32_t position; // of the instruction that is being read
  ValueVec operands; // a stack, of operands that no operation has taken yet

  Local *numbered; // by number, up to `number_limit`
  uint32_t number_limit;
  Map far_numbered;          // of Local
  struct NamedLocal **named; // lists, by the top `name_bits` of a hash; NULL until there is a name
  uint32_t name_bits;
  uint64_t next_number;
  Vec(const Local *) early_uses; // of names that had no definition yet

  Vec(Incoming) incoming;
  OpVec extractions;

  // Kept for debug.h.
  Vec(DebugRecord) records;
  AttachmentVec locations, loops;
  bool allows_unrolling; // of at least one loop

  Value *constants[CONSTANT_CACHE_SIZE];
} Body;

// function.c
Body *llvm_read_body(FunctionGroup *group, uint32_t index);
// `kind` is the keyword of the attachment's name.
void llvm_attach(Body *body, Op *op, uint64_t kind, Node node);
// direct.c: reads on from the current token, as long as the lines are as compilers print them.
void llvm_read_directly(Body *body);
// program.c
FunctionGroup *llvm_group_new(LlvmReader *reader, Ir *ir);

// local.c: `name` is a local name or a label; it has the kind TOKEN_END where the input has none.
void llvm_start_locals(Body *body, uint32_t text_bytes);
Local *llvm_hashed_local(Body *body, const Token *name);
Value *llvm_use_value(Body *body, const Token *name, LlvmType *type);
Block *llvm_use_block(Body *body, const Token *name);
Block *llvm_read_block_name(Body *body);
// `*value` is the place of a result or a parameter. It may get another value, which is in use.
void llvm_define_value(Body *body, Token *name, Value **value);
Block *llvm_define_block(Body *body, Token *name);
void llvm_check_all_defined(Body *body);

static inline Local *llvm_local(Body *body, const Token *name) {
  return name->number < body->number_limit ? &body->numbered[name->number]
                                           : llvm_hashed_local(body, name);
}

// phi.c
Value **llvm_read_phi(Body *body);
// A phi is added first, and then its entries.
Value **llvm_add_phi(Body *body, LlvmType *type);
void llvm_pass_phi_arguments(Body *body);

static inline bool may_take_phi(const Block *block) {
  return !block->first && block->previous;
}

// operand.c
Value *llvm_read_value(Body *body, LlvmType *type);
Value *llvm_read_typed_value(Body *body);
// A type that values can have.
LlvmType *llvm_read_value_type(Body *body);
// Takes a value whose type is of this kind, or a vector of such.
Value *llvm_read_value_of_kind(Body *body, TypeKind kind);
Value *llvm_use_global(Body *body, const Token *name, LlvmType *type);
Value *llvm_constant(Body *body, LlvmType *type, Int bits);
void llvm_check_type(const Body *body, uint32_t position, const LlvmType *found,
                     const LlvmType *expected);
// literal.c
Int llvm_take_float(Lexer *in, const Type *type);

// An instruction's reader starts after its keyword. It gives the operation that has the name, or
// that takes the metadata; NULL if the instruction leaves none.
typedef Op *InstructionReader(Body *body, int keyword);

// instruction.c
Op *llvm_read_operation(Body *body);
bool llvm_sees_constant_expression(const Lexer *in);
uint32_t llvm_read_flags(Lexer *in);
// 0 for a token that is no flag.
uint32_t llvm_flags_of(int kind);
bool llvm_starts_instruction(int kind);

// Both readers call the llvm_emit_ functions, which check the operands and build the operation.

// arithmetic.c
InstructionReader llvm_read_binary, llvm_read_unary, llvm_read_comparison, llvm_read_select,
    llvm_read_cast;
// Whether the instruction may have these flags, and a first operand of this type.
bool llvm_suits_arithmetic(int keyword, uint32_t flags, LlvmType *type);
// -1 if the token is no predicate of icmp or fcmp, whichever `keyword` is.
int llvm_predicate_of(int keyword, int kind);
Op *llvm_emit_binary(Body *body, int keyword, uint32_t flags, Value *left, Value *right);
Op *llvm_emit_comparison(Body *body, int keyword, uint32_t flags, int predicate, Value *left,
                         Value *right);
Op *llvm_emit_select(Body *body, uint32_t flags, Value *condition, Value *first, Value *second);
// `position` is that of the type.
Op *llvm_emit_cast(Body *body, int keyword, uint32_t flags, Value *operand, LlvmType *to,
                   uint32_t position);
// aggregate.c
InstructionReader llvm_read_lane_operation, llvm_read_extractvalue, llvm_read_insertvalue;
void llvm_resolve_extractions(Body *body);

typedef struct {
  Value *value;
  uint64_t offset;
} InsertedPart;

typedef Vec(InsertedPart) InsertedPartVec;

// The integers and pointers that the last insertions have put into aggregates within this one.
InsertedPartVec llvm_nested_parts(Arena *arena, const Value *aggregate);
// access.c and address.c
InstructionReader llvm_read_alloca, llvm_read_load, llvm_read_store, llvm_read_atomic,
    llvm_read_va_arg, llvm_read_getelementptr;
// `count` is NULL for one element.
Op *llvm_emit_alloca(Body *body, LlvmType *type, Value *count, uint32_t space,
                     ParameterAttributes *attributes);
Op *llvm_emit_load(Body *body, uint32_t flags, LlvmType *type, Value *address);
Op *llvm_emit_store(Body *body, uint32_t flags, Value *value, Value *address);
// The base and the indices are the operands that were pushed since the stack held `first`.
Op *llvm_emit_getelementptr(Body *body, uint32_t flags, LlvmType *type, uint32_t first);
// control.c
InstructionReader llvm_read_ret, llvm_read_br, llvm_read_switch, llvm_read_indirectbr,
    llvm_read_unreachable, llvm_read_landingpad, llvm_read_pad, llvm_read_unwinding;
void llvm_add_edge(Body *body, Op *op, Block *target, uint32_t position);
// Each takes `label %a`, or `[label %a, ...]`, and adds edges to `op`.
void llvm_read_edge(Body *body, Op *op);
void llvm_read_edges(Body *body, Op *op);

// Appends an operation to the current block. `type` is that of its result, or NULL.
static inline Op *llvm_emit(Body *body, OpCode code, uint32_t flags, LlvmType *type,
                            Value *const *operands, uint32_t count) {
  Op *op = op_new_with_result(body->ir, code, operands, count, type ? &type->type : NULL);
  op->flags = flags;
  op->position = body->position;
  if (body->block)
    op_insert(op, body->block, NULL);
  return op;
}

static inline void attach_location(Body *body, Node node) {
  vec_push(body->arena, &body->locations, (Attachment){body->position, node});
}

static inline void attach_tag(Op *op, Node node) {
  if (op->code == OP_LOAD || op->code == OP_STORE)
    op->data.access.tag = node;
}

// `result` is NULL if the instruction has none.
static inline void name_result(Body *body, Token *name, Value **result) {
  if (result)
    llvm_define_value(body, name, result);
  else if (name->kind == TOKEN_LOCAL)
    reject(&body->in, body->position, "this instruction has no result to name");
}

// NULL if there is no operation, or it has no result.
static inline Value **place_of_result(const Op *op) {
  return op && op->result_count ? op->results : NULL;
}

// Whether the current block still lacks its terminator.
static inline bool is_inside_block(const Body *body) {
  const Op *last = body->block ? body->block->last : NULL;
  if (!last)
    return body->block;
  return !(last->flags & FLAG_TERMINATOR) && (last->code < OP_JUMP || last->code > OP_UNREACHABLE);
}

static inline void push_operand(Body *body, Value *value) {
  vec_push(body->arena, &body->operands, value);
}

// The same, with the operands that were pushed since the stack held `first`.
static inline Op *emit_pushed(Body *body, OpCode code, uint32_t flags, LlvmType *type,
                              uint32_t first) {
  uint32_t count = body->operands.count - first;
  body->operands.count = first;
  return llvm_emit(body, code, flags, type, count ? body->operands.at + first : NULL, count);
}

// The operands of a constant expression are in brackets, which this opens.
static inline void open_operands(Body *body) {
  if (!body->block)
    expect(&body->in, '(');
}

// Takes a comma, and gives whether another operand follows it.
static inline bool take_operand_comma(Lexer *in) {
  return take(in, ',') && !sees(in, TOKEN_METADATA_NAME);
}

static inline bool same_shape(const LlvmType *a, const LlvmType *b) {
  if (a->form != FORM_VECTOR || b->form != FORM_VECTOR)
    return a->form != FORM_VECTOR && b->form != FORM_VECTOR;
  return a->count == b->count && a->is_scalable == b->is_scalable;
}
