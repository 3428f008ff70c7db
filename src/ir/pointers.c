// One pass in reverse postorder traces every address, and a second finds the origins that escape.
#include "ir/pointers.h"

// How many values are looked at to find the one origin of a merge.
enum { MAX_MERGED = 24 };

struct Pointers {
  const Cfg *cfg;
  Pointer *traced; // by value id
  bool *escapes;   // likewise
};

bool op_fills_memory(const Op *op, uint32_t *bytes) {
  if (op->code != OP_CALL || op->operand_count != 4 || op->flags & FLAG_ORDERED)
    return false;
  Str name = op->data.callee;
  if (!str_starts_with(name, "llvm.memcpy.p") && !str_starts_with(name, "llvm.memmove.p") &&
      !str_starts_with(name, "llvm.memset.p"))
    return false;
  const Int *length = value_constant(op->operands[2]),
            *is_volatile = value_constant(op->operands[3]);
  *bytes = length && int_bit_length(*length) < 32 ? (uint32_t)int_to_int64(*length) : 0;
  return is_volatile && int_is(*is_volatile, 0);
}

bool op_constant_offset(const Op *op, int64_t *offset) {
  const Int *bits = value_constant(op->operands[1]);
  uint32_t width = op->operands[1]->width;
  if (!bits || width < 32 || width > 64)
    return false;
  uint64_t sign = (uint64_t)1 << (width - 1);
  *offset = (int64_t)(((uint64_t)int_to_int64(*bits) ^ sign) - sign);
  return *offset > -(1 << 24) && *offset < 1 << 24;
}

static Pointer own_origin(const Value *value) {
  const Int *constant = value_constant(value);
  uint64_t shape = hash_mix(1, constant ? int_hash(*constant) : address_identity(value));
  return (Pointer){.origin = value, .base = value, .shape = shape >> 1};
}

// A constant expression is in no block, so the pass has not met it.
Pointer pointers_get(const Pointers *pointers, const Value *value) {
  int64_t total = 0, offset = 0;
  for (; !value_block(value) && op_moves_address(value->def); value = value->def->operands[0]) {
    if (value->def->code == OP_PTR_ADD && !op_constant_offset(value->def, &offset))
      break;
    total += value->def->code == OP_PTR_ADD ? offset : 0;
  }
  Pointer pointer =
      pointers->traced[value->id].origin ? pointers->traced[value->id] : own_origin(value);
  pointer.offset += total;
  return pointer;
}

typedef struct {
  const Value *at[MAX_MERGED];
  uint32_t count;
} Sources;

static bool add_source(Sources *sources, const Value *value) {
  for (uint32_t i = 0; i < sources->count; i++)
    if (sources->at[i] == value)
      return true;
  if (sources->count == MAX_MERGED)
    return false;
  sources->at[sources->count++] = value;
  return true;
}

static bool is_merge(const Value *value) {
  return value->def ? value->def->code == OP_SELECT : value->owner->previous != NULL;
}

static bool add_sources_of(const Cfg *cfg, Sources *sources, const Value *value) {
  const Op *op = value->def;
  if (op && op->code == OP_SELECT)
    return add_source(sources, op->operands[1]) && add_source(sources, op->operands[2]);
  if (op)
    return add_source(sources, op->operands[0]);
  vec_each (edge, &cfg_info(cfg, value->owner)->predecessors)
    if (!add_source(sources, (*edge)->arguments.at[value->index]))
      return false;
  return true;
}

// The origin of all that flows into `merge`, or else itself. What comes by a backedge is not traced
// yet, and is followed here.
static const Value *merged_origin(const Pointers *pointers, const Value *merge) {
  Sources sources = {{merge}, 1};
  const Value *origin = NULL;
  for (uint32_t i = 0; i < sources.count; i++) {
    const Value *value = sources.at[i];
    if (value_block(value) && !pointers->traced[value->id].origin &&
        (is_merge(value) || (value->def && op_moves_address(value->def)))) {
      if (!add_sources_of(pointers->cfg, &sources, value))
        return merge;
      continue;
    }
    const Value *found = pointers_get(pointers, value).origin;
    if (origin && address_identity(origin) != address_identity(found))
      return merge;
    origin = found;
  }
  return origin ? origin : merge;
}

static uint64_t shape_of(const Pointers *pointers, const Op *op) {
  uint64_t shape = op->code;
  for (uint32_t i = 0; i < op->operand_count; i++) {
    Pointer operand = pointers_get(pointers, op->operands[i]);
    shape = hash_mix(hash_mix(shape, operand.shape), (uint64_t)operand.offset);
  }
  return shape >> 1;
}

static Pointer trace(const Pointers *pointers, const Value *value) {
  const Op *op = value->def;
  Pointer pointer = own_origin(value);
  if (op && op_moves_address(op)) {
    Pointer moved = pointers_get(pointers, op->operands[0]);
    int64_t offset = 0;
    if (op->code == OP_COPY || op_constant_offset(op, &offset))
      return (Pointer){moved.origin, moved.base, moved.offset + offset, moved.shape};
    pointer.origin = moved.origin;
  } else if (is_merge(value) && value_may_be_address(value)) {
    pointer.origin = merged_origin(pointers, value);
  }
  if (op && op->operand_count && (op->code == OP_LOAD || op_traits(op) & TRAIT_PURE))
    pointer.shape = shape_of(pointers, op);
  return pointer;
}

// `into` is the value that takes the address on, if any. Nothing escapes while it keeps the origin.
static void note_flow(Pointers *pointers, const Value *value, const Value *into) {
  if (!value_block(value) || !value_may_be_address(value))
    return;
  const Value *origin = pointers->traced[value->id].origin;
  if (!into || pointers->traced[into->id].origin != origin)
    pointers->escapes[origin->id] = true;
}

static void find_escapes(Pointers *pointers, const Op *op) {
  uint32_t bytes;
  if (op->code == OP_STORE)
    note_flow(pointers, op->operands[0], NULL);
  else if (op->code != OP_LOAD && op->code != OP_ICMP && op->code != OP_LIFETIME &&
           !op_fills_memory(op, &bytes))
    for (uint32_t i = 0; i < op->operand_count; i++)
      note_flow(pointers, op->operands[i], op->result_count ? op_result(op) : NULL);
}

Pointers *pointers_new(const Cfg *cfg) {
  Ir *ir = cfg->ir;
  Pointers *pointers = arena_new(ir->arena, Pointers);
  *pointers = (Pointers){cfg, arena_array(ir->arena, Pointer, ir->value_count),
                         arena_array(ir->arena, bool, ir->value_count)};
  vec_each (block, &cfg->blocks) {
    vec_each (parameter, &(*block)->parameters)
      pointers->traced[(*parameter)->id] = trace(pointers, *parameter);
    block_each_op (op, *block) {
      for (uint32_t i = 0; i < op->result_count; i++)
        pointers->traced[op->results[i]->id] = trace(pointers, op->results[i]);
      find_escapes(pointers, op);
    }
  }
  vec_each (block, &cfg->blocks)
    block_each_edge (edge, *block)
      for (uint32_t i = 0; i < edge->arguments.count; i++)
        note_flow(pointers, edge->arguments.at[i], edge->to->parameters.at[i]);
  return pointers;
}

OriginKind pointers_origin_kind(const Pointers *pointers, const Value *origin) {
  const Op *op = origin->def;
  if (op && op->code == OP_GLOBAL)
    return op->data.global->is_alias ? ORIGIN_UNKNOWN : ORIGIN_GLOBAL;
  if (!value_may_be_address(origin) || is_merge(origin))
    return ORIGIN_UNKNOWN;
  if ((op && op->code == OP_SLOT) || (origin->promises && origin->promises->is_noalias))
    return pointers->escapes[origin->id] ? ORIGIN_ESCAPED : ORIGIN_PRIVATE;
  return op || origin->type->kind != TYPE_POINTER ? ORIGIN_UNKNOWN : ORIGIN_ARGUMENT;
}
