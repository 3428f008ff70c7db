// One pass in reverse postorder finds the origin of every value, and another, if it is needed, the
// origins that escape. Bases and shapes are traced only for the values that are asked about.
#include "memory/pointers.h"

#include "base/limits.h"

struct Pointers {
  const Cfg *cfg;
  bool has_objects;       // slots or noalias values, which may escape
  const Value **origins;  // by value id; NULL for a value that the pass has not met
  const Pointer **traced; // likewise; NULL until it is needed
  const Op **escapes;     // likewise, see `pointers_escape`; NULL as a whole until it is needed
  Vec(const Value *) pending;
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

// A constant expression is in no block, so the pass does not meet it.
static const Value *without_constant_offsets(const Value *value, int64_t *total) {
  for (; !value_block(value) && op_moves_address(value->def); value = value->def->operands[0]) {
    int64_t offset = 0;
    if (value->def->code == OP_PTR_ADD && !op_constant_offset(value->def, &offset))
      break;
    *total += offset;
  }
  return value;
}

const Value *pointers_origin(const Pointers *pointers, const Value *value) {
  if (pointers->origins[value->id])
    return pointers->origins[value->id];
  while (!value_block(value) && op_moves_address(value->def))
    value = value->def->operands[0];
  return value;
}

typedef struct {
  const Value *at[MAX_LOOKBACK];
  uint32_t count;
} Sources;

static bool add_source(Sources *sources, const Value *value) {
  for (uint32_t i = 0; i < sources->count; i++)
    if (sources->at[i] == value)
      return true;
  if (sources->count == MAX_LOOKBACK)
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

// The origin of all that flows into `merge`, or else itself. What comes by a backedge has no origin
// yet, and is followed here.
static const Value *merged_origin(const Pointers *pointers, const Value *merge) {
  Sources sources = {{merge}, 1};
  const Value *origin = NULL;
  for (uint32_t i = 0; i < sources.count; i++) {
    const Value *value = sources.at[i];
    if (value_block(value) && !pointers->origins[value->id] &&
        (is_merge(value) || (value->def && op_moves_address(value->def)))) {
      if (!add_sources_of(pointers->cfg, &sources, value))
        return merge;
      continue;
    }
    const Value *found = pointers_origin(pointers, value);
    if (origin && address_identity(origin) != address_identity(found))
      return merge;
    origin = found;
  }
  return origin ? origin : merge;
}

const Value *pointer_first_source(const Cfg *cfg, const Value *value, bool *is_origin) {
  *is_origin = true;
  for (int step = 0; step < MAX_LOOKBACK; step++) {
    const Op *op = value->def;
    if (op && op_moves_address(op)) {
      value = op->operands[0];
    } else if (is_merge(value)) {
      *is_origin = false;
      value = op ? op->operands[1]
                 : cfg_info(cfg, value->owner)->predecessors.at[0]->arguments.at[value->index];
    } else {
      return value;
    }
  }
  return NULL;
}

static bool is_own_object(const Value *value) {
  return value_def_if(value, OP_SLOT) || (value->attributes && value->attributes->is_noalias);
}

static inline void find_origin(Pointers *pointers, const Value *value) {
  const Value *origin = value;
  if (value->def && op_moves_address(value->def))
    origin = pointers_origin(pointers, value->def->operands[0]);
  else if (is_merge(value) && value_may_be_address(value))
    origin = merged_origin(pointers, value);
  pointers->origins[value->id] = origin;
  pointers->has_objects |= is_own_object(value);
}

// Within a cycle, every operation may come after the escape.
static void note_escape(Pointers *pointers, const Op *op, const Value *origin) {
  const Cfg *cfg = pointers->cfg;
  const Op **first = &pointers->escapes[origin->id];
  const Loop *loop = cfg_info(cfg, op->block)->loop;
  if (loop || cfg->irreducible.count)
    op = (cfg->irreducible.count ? cfg->blocks.at[0] : outermost_around(loop)->header)->first;
  if (!*first || cfg_info(cfg, op->block)->order < cfg_info(cfg, (*first)->block)->order)
    *first = op;
}

// `into` is the value that takes the address on, if any. Nothing escapes while it keeps the origin.
static inline void note_flow(Pointers *pointers, const Op *op, const Value *value,
                             const Value *into) {
  if (!value_block(value) || !value_may_be_address(value))
    return;
  const Value *origin = pointers->origins[value->id];
  if (!into || pointers->origins[into->id] != origin)
    note_escape(pointers, op, origin);
}

static void find_escapes(Pointers *pointers, const Op *op) {
  uint32_t bytes;
  if (op->code == OP_STORE)
    note_flow(pointers, op, op->operands[0], NULL);
  else if (op->code != OP_LOAD && op->code != OP_ICMP && op->code != OP_LIFETIME &&
           op->code != OP_FORMULA && !op_fills_memory(op, &bytes))
    for (uint32_t i = 0; i < op->operand_count; i++)
      note_flow(pointers, op, op->operands[i], op->result_count ? op_result(op) : NULL);
}

static void find_all_escapes(Pointers *pointers) {
  const Cfg *cfg = pointers->cfg;
  pointers->escapes = arena_array(cfg->ir->arena, const Op *, cfg->ir->value_count);
  vec_each (block, &cfg->blocks) {
    block_each_op (op, *block)
      find_escapes(pointers, op);
    block_each_edge (edge, *block)
      for (uint32_t i = 0; i < edge->arguments.count; i++)
        note_flow(pointers, (*block)->last, edge->arguments.at[i], edge->to->parameters.at[i]);
  }
}

Pointers *pointers_new(const Cfg *cfg) {
  Ir *ir = cfg->ir;
  Pointers *pointers = arena_new(ir->arena, Pointers);
  pointers->cfg = cfg;
  pointers->origins = arena_array(ir->arena, const Value *, ir->value_count);
  pointers->traced = arena_array(ir->arena, const Pointer *, ir->value_count);
  vec_each (block, &cfg->blocks) {
    vec_each (parameter, &(*block)->parameters)
      find_origin(pointers, *parameter);
    block_each_op (op, *block)
      for (uint32_t i = 0; i < op->result_count; i++)
        find_origin(pointers, op->results[i]);
  }
  return pointers;
}

void pointers_complete(Pointers *pointers) {
  if (pointers->has_objects && !pointers->escapes)
    find_all_escapes(pointers);
}

static Pointer own_base(const Pointers *pointers, const Value *value) {
  const Int *constant = value_constant(value);
  uint64_t shape = hash_mix(1, constant ? int_hash(*constant) : address_identity(value));
  return (Pointer){.origin = pointers_origin(pointers, value), .base = value, .shape = shape >> 1};
}

// Whether the shape of `value` is made of those of its operands.
static bool is_derived(const Pointers *pointers, const Value *value) {
  const Op *op = value->def;
  return pointers->origins[value->id] && op && op->operand_count &&
         (op->code == OP_LOAD || op_traits(op) & TRAIT_PURE);
}

// `value` is traced, or else not derived.
static Pointer known_pointer(const Pointers *pointers, const Value *value) {
  int64_t offset = 0;
  value = without_constant_offsets(value, &offset);
  const Pointer *traced = pointers->traced[value->id];
  Pointer pointer = traced ? *traced : own_base(pointers, value);
  pointer.offset += offset;
  return pointer;
}

static Pointer derive(const Pointers *pointers, const Value *value) {
  const Op *op = value->def;
  int64_t offset = 0;
  if (op_moves_address(op) && (op->code == OP_COPY || op_constant_offset(op, &offset))) {
    Pointer moved = known_pointer(pointers, op->operands[0]);
    moved.offset += offset;
    return moved;
  }
  uint64_t shape = op->code;
  for (uint32_t i = 0; i < op->operand_count; i++) {
    Pointer operand = known_pointer(pointers, op->operands[i]);
    shape = hash_mix(hash_mix(shape, operand.shape), (uint64_t)operand.offset);
  }
  return (Pointer){.origin = pointers->origins[value->id], .base = value, .shape = shape >> 1};
}

static bool is_untraced(const Pointers *pointers, const Value *value) {
  return !pointers->traced[value->id] && is_derived(pointers, value);
}

static void trace(Pointers *pointers, const Value *value) {
  Arena *arena = pointers->cfg->ir->arena;
  vec_push(arena, &pointers->pending, value);
  while (pointers->pending.count) {
    const Value *last = vec_last(&pointers->pending);
    uint32_t count = pointers->pending.count;
    for (uint32_t i = 0; i < last->def->operand_count; i++)
      if (is_untraced(pointers, last->def->operands[i]))
        vec_push(arena, &pointers->pending, last->def->operands[i]);
    if (pointers->pending.count > count)
      continue;
    Pointer pointer = derive(pointers, vec_pop(&pointers->pending));
    pointers->traced[last->id] = arena_copy(arena, &pointer, sizeof pointer);
  }
}

Pointer pointers_get(Pointers *pointers, const Value *value) {
  if (is_untraced(pointers, value))
    trace(pointers, value);
  return known_pointer(pointers, value);
}

OriginKind pointers_origin_kind(Pointers *pointers, const Value *origin) {
  const Op *op = origin->def;
  if (op && op->code == OP_GLOBAL)
    return op->data.global->is_private ? ORIGIN_PRIVATE
           : op->data.global->is_alias ? ORIGIN_UNKNOWN
                                       : ORIGIN_GLOBAL;
  if (!value_may_be_address(origin) || is_merge(origin))
    return ORIGIN_UNKNOWN;
  if (!is_own_object(origin))
    return op || origin->type->kind != TYPE_POINTER ? ORIGIN_UNKNOWN : ORIGIN_ARGUMENT;
  if (!pointers->escapes)
    find_all_escapes(pointers);
  return pointers->escapes[origin->id] ? ORIGIN_ESCAPED : ORIGIN_PRIVATE;
}

const Op *pointers_escape(Pointers *pointers, const Value *origin) {
  return pointers_origin_kind(pointers, origin) == ORIGIN_ESCAPED ? pointers->escapes[origin->id]
                                                                  : NULL;
}
