#include "ir/ir.h"

// Short names for the table.
enum {
  PURE = TRAIT_PURE,
  MAY_TRAP = TRAIT_MAY_TRAP,
  COMMUTATIVE = TRAIT_COMMUTATIVE,
  READS = TRAIT_READS,
  WRITES = TRAIT_WRITES,
  ALLOCATES = TRAIT_ALLOCATES,
  TERMINATOR = TRAIT_TERMINATOR,
  NESTED = TRAIT_NESTED,
  ISOLATED = TRAIT_ISOLATED,
  ELEMENTWISE = TRAIT_ELEMENTWISE | PURE,
  BINARY = TRAIT_BINARY | ELEMENTWISE,
  EXTREMUM = TRAIT_EXTREMUM,
  RESIZES = TRAIT_RESIZES | ELEMENTWISE,
  FLOAT = TRAIT_FLOAT | ELEMENTWISE,
  HAS_MAP = TRAIT_HAS_MAP,
};

static const char *const op_names[] = {
#define OP(code, name, traits) name,
#include "ir/ops.def"
#undef OP
};

const uint16_t op_code_traits[] = {
#define OP(code, name, traits) traits,
#include "ir/ops.def"
#undef OP
};

_Static_assert(countof(op_names) == OP_CODE_COUNT, "OP_CODE_COUNT names the table's last entry");

const char *op_code_name(OpCode code) {
  return op_names[code];
}

uint32_t op_traits(const Op *op) {
  if (op->code != OP_CALL && op->code != OP_OTHER)
    return op_code_traits[op->code];
  uint32_t traits = op->flags & FLAG_TERMINATOR ? TERMINATOR : 0;
  if ((op->flags & FLAGS_PURE) == FLAGS_PURE)
    return traits | PURE | MAY_TRAP;
  bool is_silent = op->flags & FLAG_NO_WRITE && op->flags & FLAG_RETURNS;
  return traits | (op->flags & FLAG_NO_READ ? 0 : READS) | (is_silent ? 0 : WRITES);
}

Ir *ir_new(Arena *arena) {
  Ir *ir = arena_new(arena, Ir);
  ir->arena = arena;
  return ir;
}

static const Type *new_type(Ir *ir, Type type) {
  return arena_copy(ir->arena, &type, sizeof type);
}

const Type *ir_integer_type(Ir *ir, uint32_t width) {
  ir = ir_outermost(ir);
  void **slot = map_slot(ir->arena, &ir->integer_types, width);
  if (!*slot) {
    Text text = {.arena = ir->arena};
    text_char(&text, 'i');
    text_number(&text, width);
    Type type = {.kind = TYPE_INTEGER, .width = width, .text = text_str(&text)};
    *slot = (void *)new_type(ir, type);
  }
  return *slot;
}

const Type *ir_index_type(Ir *ir) {
  ir = ir_outermost(ir);
  if (!ir->index_type)
    ir->index_type = new_type(ir, (Type){.kind = TYPE_INDEX, .width = 64, .text = STR("index")});
  return ir->index_type;
}

static Value *value_new(Ir *ir, const Type *type, uint32_t index) {
  Value *value = arena_new(ir->arena, Value);
  bool is_integer = type_is_integer_or_index(type) || type->kind == TYPE_POINTER;
  value->id = ir->value_count++;
  value->width = is_integer ? type->width : 0;
  value->type = type;
  value->index = index;
  return value;
}

void value_add_use(Ir *ir, Value *value, Op *user) {
  if (!ir->tracks_uses)
    return;
  value->use_count++;
  vec_push(ir->arena, &value->users, user);
}

Op *op_new(Ir *ir, OpCode code, Value *const *operands, uint32_t operand_count) {
  Op *op = arena_new(ir->arena, Op);
  op->code = code;
  op->id = ir->op_count++;
  op->operands = arena_take(ir->arena, operand_count * sizeof(Value *));
  op->operand_count = operand_count;
  for (uint32_t i = 0; i < operand_count; i++) {
    op->operands[i] = operands[i];
    value_add_use(ir, operands[i], op);
  }
  return op;
}

Op *op_new_with_result(Ir *ir, OpCode code, Value *const *operands, uint32_t operand_count,
                       const Type *type) {
  Op *op = op_new(ir, code, operands, operand_count);
  if (type)
    op_add_result(ir, op, type);
  return op;
}

// Makes room for one more element. The capacity is not stored: it is the count, rounded up to a
// power of two.
static void *with_room(Ir *ir, void *elements, uint32_t count, size_t element_size) {
  if (count & (count - 1))
    return elements;
  void *grown = arena_take(ir->arena, (count ? 2 * (size_t)count : 1) * element_size);
  return count ? memcpy(grown, elements, count * element_size) : grown;
}

Value *op_add_result(Ir *ir, Op *op, const Type *type) {
  Value *result = value_new(ir, type, op->result_count);
  result->def = op;
  op->results = with_room(ir, op->results, op->result_count, sizeof(Value *));
  return op->results[op->result_count++] = result;
}

Region *op_add_region(Ir *ir, Op *op) {
  Region *region = arena_new(ir->arena, Region);
  region->parent = op;
  region->index = op->region_count;
  op->regions = with_room(ir, op->regions, op->region_count, sizeof(Region *));
  return op->regions[op->region_count++] = region;
}

Edge *op_add_edge(Ir *ir, Op *op, Block *to) {
  op->edges = with_room(ir, op->edges, op->edge_count, sizeof(Edge));
  op->edges[op->edge_count] = (Edge){.from = op->block, .to = to};
  return &op->edges[op->edge_count++];
}

void edge_add_argument(Ir *ir, Op *op, Edge *edge, Value *argument) {
  vec_push(ir->arena, &edge->arguments, argument);
  value_add_use(ir, argument, op);
}

void op_insert(Op *op, Block *block, Op *before) {
  op->block = block;
  op->next = before;
  op->previous = before ? before->previous : block->last;
  *(op->previous ? &op->previous->next : &block->first) = op;
  *(before ? &before->previous : &block->last) = op;
  for (uint32_t i = 0; i < op->edge_count; i++)
    op->edges[i].from = block;
}

void op_unlink(Op *op) {
  *(op->previous ? &op->previous->next : &op->block->first) = op->next;
  *(op->next ? &op->next->previous : &op->block->last) = op->previous;
  op->block = NULL;
  op->previous = op->next = NULL;
}

Block *block_new(Ir *ir) {
  Block *block = arena_new(ir->arena, Block);
  block->id = ir->block_count++;
  return block;
}

Value *block_add_parameter(Ir *ir, Block *block, const Type *type) {
  Value *parameter = value_new(ir, type, block->parameters.count);
  parameter->owner = block;
  vec_push(ir->arena, &block->parameters, parameter);
  return parameter;
}

void block_insert(Block *block, Region *region, Block *before) {
  block->region = region;
  block->next = before;
  block->previous = before ? before->previous : region->last;
  *(block->previous ? &block->previous->next : &region->first) = block;
  *(before ? &before->previous : &region->last) = block;
}

void block_unlink(Block *block) {
  *(block->previous ? &block->previous->next : &block->region->first) = block->next;
  *(block->next ? &block->next->previous : &block->region->last) = block->previous;
  block->region = NULL;
  block->previous = block->next = NULL;
}

Value *ir_constant(Ir *ir, const Type *type, Int bits) {
  Op *op = op_new(ir, OP_CONST, NULL, 0);
  op->data.constant = int_wrap(ir->arena, bits, type_scalar(type)->width, UNSIGNED);
  return op_add_result(ir, op, type);
}

Predicate predicate_negated(Predicate predicate) {
  static const Predicate negated[] = {CMP_NE,  CMP_EQ,  CMP_SGE, CMP_SGT, CMP_SLE,
                                      CMP_SLT, CMP_UGE, CMP_UGT, CMP_ULE, CMP_ULT};
  return negated[predicate];
}

Predicate predicate_swapped(Predicate predicate) {
  static const Predicate swapped[] = {CMP_EQ,  CMP_NE,  CMP_SGT, CMP_SGE, CMP_SLT,
                                      CMP_SLE, CMP_UGT, CMP_UGE, CMP_ULT, CMP_ULE};
  return swapped[predicate];
}
