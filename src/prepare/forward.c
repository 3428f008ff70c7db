// Turns the memory that loops depend on into values. A load is replaced by what was stored, by an
// earlier load of the same version, or by a parameter where paths join. So a counter in a global or
// a field becomes a parameter of its loop's header, and a load that the loop cannot change leaves
// it. The stores stay.
#include "prepare/forward.h"

#include "memory/environment.h"
#include "prepare/inline.h"
#include "prepare/relevance.h"

static const Block *block_at(const Forwarder *f, Point point) {
  return versions_op_at(f->versions, point)->block;
}

static bool is_defined_at(const Forwarder *f, const Value *holder, Point point) {
  const Op *op = holder->def;
  if (op->block != block_at(f, point))
    return cfg_dominates(f->preparation->cfg, op->block, block_at(f, point));
  return holder->id >= f->value_count || versions_point(f->versions, op) < point;
}

static Value *holder_at(const Forwarder *f, const Version *version, Point point) {
  vec_each (holder, &version->holders)
    if (is_defined_at(f, *holder, point))
      return *holder;
  return NULL;
}

static Value *add_holder(Forwarder *f, Version *version, Value *holder) {
  vec_push(f->arena, &version->holders, holder);
  *map_slot(f->arena, &f->held, holder->id) = version;
  return holder;
}

static Value *add_op(Forwarder *f, Point point, const Op *model, Value *const *operands,
                     uint32_t operand_count, const Type *type) {
  Op *before = versions_op_at(f->versions, point);
  Inliner inliner = {.ir = f->preparation->ir, .block = before->block, .before = before};
  f->preparation->needs_sweep = true;
  return op_result(inline_add(&inliner, model, operands, operand_count, type));
}

static Value *value_of_version(Forwarder *f, Version *version, Point point, bool is_stand_in);

static Value *value_of_address(Forwarder *f, const Address *address, Point point,
                               bool is_stand_in) {
  if (!address->op)
    return address->value ? address->value
                          : value_of_version(f, address->version, point, is_stand_in);
  if (op_traits(address->op) & TRAIT_MAY_TRAP)
    return NULL;
  Value *operands[ADDRESS_OPERANDS];
  for (uint32_t i = 0; i < address->op->operand_count; i++)
    if (!(operands[i] = value_of_address(f, address->operands[i], point, is_stand_in)))
      return NULL;
  return add_op(f, point, address->op, operands, address->op->operand_count,
                op_result(address->op)->type);
}

static Value *add_load(Forwarder *f, Version *version, bool is_stand_in) {
  Ir *ir = f->preparation->ir;
  const MemoryVariable *variable = version->variable;
  const Location *location = &variable->location;
  Point point = version->point;
  Value *address = versions_can_insert_at(f->versions, point)
                       ? value_of_address(f, variable->base, point, true)
                       : NULL;
  if (!address)
    return NULL;
  const Op *model = variable->model ? variable->model : versions_op_at(f->versions, point);
  Op op = {.code = OP_PTR_ADD, .position = model->position};
  if (location->offset) {
    Value *offset = ir_constant(ir, ir_integer_type(ir, address->width), int_of(location->offset));
    address = add_op(f, point, &op, (Value *[]){address, offset}, 2, address->type);
  }
  op.code = OP_LOAD;
  op.flags = FLAG_SPECULATIVE | (is_stand_in ? FLAG_STAND_IN : 0);
  op.data.access.bytes = location->bytes;
  op.data.access.tag = location->tag;
  op.data.access.region = location->region;
  Value *load = add_op(f, point, &op, &address, 1, variable->type);
  load->name = variable->model ? op_result(model)->name : (Str){0};
  return add_holder(f, version, load);
}

static Value *initializer_of(const Forwarder *f, const MemoryVariable *variable) {
  const Location *location = &variable->location;
  const Op *global = variable->base->value ? value_def_if(variable->base->value, OP_GLOBAL) : NULL;
  const Type *type = variable->type;
  Int bits;
  bool is_known = global && location->is_constant && location->offset >= 0 &&
                  (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT) &&
                  type->width == 8 * location->bytes &&
                  function_read_constant(f->preparation->function, f->arena, global->data.global,
                                         (uint64_t)location->offset, location->bytes, &bits);
  return is_known ? ir_constant(f->preparation->ir, type, bits) : NULL;
}

static Value *unknown_contents(Forwarder *f, Version *version, Point point, bool is_stand_in) {
  Value *holder = holder_at(f, version, point);
  if (holder && !is_stand_in)
    holder->def->flags &= ~(uint32_t)FLAG_STAND_IN;
  return holder ? holder : add_load(f, version, is_stand_in);
}

static Value *filled_value(const Forwarder *f, const Version *version) {
  Int byte = *value_constant(version->write->operands[1]), bits = INT_ZERO;
  for (uint32_t i = 0; i < version->variable->location.bytes; i++)
    bits = int_add(f->arena, int_mul(f->arena, bits, int_of(256)), byte);
  return ir_constant(f->preparation->ir, version->variable->type, bits);
}

// A loop that shifts an array by memmove takes each element from the next, up to the last.
static Value *copied_value(Forwarder *f, Version *version, Point point) {
  Version *source = f->copies++ < MAX_LOOKBACK ? versions_source(f->versions, version) : NULL;
  Value *value = NULL;
  // If the source is unknown too, the load stays at the target, which is the name that users wrote.
  if (source && (source->kind != VERSION_UNKNOWN || source->variable->location.is_constant ||
                 f->preparation->follows_all_memory || f->preparation->follows_copies))
    value = value_of_version(f, source, version->point - 1, false);
  return value ? value : unknown_contents(f, version, point, false);
}

// A copy of a load that is in no block, and so keeps its address when the load is replaced.
static const Value *detached(Forwarder *f, const Op *load) {
  Op *copy =
      op_new_with_result(f->preparation->ir, OP_LOAD, load->operands, 1, op_result(load)->type);
  copy->data = load->data;
  copy->position = load->position;
  return op_result(copy);
}

static Value *parameter_of(Forwarder *f, Version *merge) {
  if (merge->holders.count)
    return merge->holders.at[0];
  const MemoryVariable *variable = merge->variable;
  const Op *global = variable->base->value ? value_def_if(variable->base->value, OP_GLOBAL) : NULL;
  Str name = global && !variable->location.offset ? global->data.global->name : (Str){0};
  Value *parameter =
      parameters_add(f->preparation, (Block *)block_at(f, merge->point), variable->type, name);
  parameter->slot = variable->model ? detached(f, variable->model) : NULL;
  vec_push(f->arena, &merge->holders, parameter);
  vec_push(f->arena, &f->unfilled, merge);
  return parameter;
}

static Value *value_of_version(Forwarder *f, Version *version, Point point, bool is_stand_in) {
  Value *constant = initializer_of(f, version->variable);
  if (constant)
    return constant;
  switch (version->kind) {
  case VERSION_STORED:
    return version->write->operands[0];
  case VERSION_FILLED:
    return filled_value(f, version);
  case VERSION_COPIED:
    return copied_value(f, version, point);
  case VERSION_MERGED:
    return parameter_of(f, version);
  default:
    return unknown_contents(f, version, point, is_stand_in);
  }
}

// A value about which nothing is known.
static Value *opaque_value(Forwarder *f, const Edge *edge, const Type *type) {
  Point point = versions_point(f->versions, edge->from->last);
  point -= !versions_can_insert_at(f->versions, point);
  return add_op(f, point, &(Op){.code = OP_OTHER, .flags = NO_EFFECTS}, NULL, 0, type);
}

Value *forwarder_value(Forwarder *f, Version *version, Point point, bool is_stand_in) {
  f->copies = 0;
  Value *value = value_of_version(f, version, point, is_stand_in);
  while (f->unfilled.count) {
    const Version *merge = vec_pop(&f->unfilled);
    const Value *parameter = merge->holders.at[0];
    const EdgeVec *edges = &cfg_info(f->preparation->cfg, parameter->owner)->predecessors;
    for (uint32_t i = 0; i < edges->count; i++) {
      Edge *edge = edges->at[i];
      Value *argument = value_of_version(f, merge->incoming[i],
                                         versions_point(f->versions, edge->from->last), false);
      edge->arguments.at[parameter->index] =
          argument ? argument : opaque_value(f, edge, parameter->type);
    }
  }
  return value;
}

// A load stays if it is the first of its version, and as far out of loops as a new one could be. So
// does one with a `!range`, which would be lost.
static bool should_stay(const Forwarder *f, const Op *load, const Version *version) {
  const Cfg *cfg = f->preparation->cfg;
  const Loop *loop = cfg_info(cfg, load->block)->loop;
  const ValueAttributes *attributes = op_result(load)->attributes;
  // To a whole program, what is read on entry is an input, and those stand together at the start.
  if (f->preparation->follows_all_memory && !version->point)
    return false;
  if (version->kind != VERSION_UNKNOWN || initializer_of(f, version->variable) ||
      holder_at(f, version, versions_point(f->versions, load)))
    return false;
  return !loop || loop_contains(cfg, loop, block_at(f, version->point)) ||
         (attributes && attributes->has_range);
}

static void settle_load(Forwarder *f, const Op *load) {
  Value *result = op_result(load);
  Point point = versions_point(f->versions, load);
  MemoryVariable *variable = versions_variable(f->versions, load);
  Version *version = variable ? versions_at(f->versions, variable, point) : NULL;
  Value *value =
      version && !should_stay(f, load, version) ? forwarder_value(f, version, point, false) : NULL;
  f->values[result->id] = value ? value : result;
  if (value) {
    vec_push(f->arena, &f->forwarded, (Forwarded){result, value});
  } else if (version) {
    // Without `noundef`, a load whose attributes are violated gives poison, and not the contents.
    bool gives_contents = !result->attributes || result->attributes->is_defined;
    if (gives_contents)
      vec_push(f->arena, &version->holders, result);
    *map_slot(f->arena, &f->held, result->id) = version;
  }
}

static uint64_t spelling_of(const Forwarder *f, const Op *load) {
  Pointer pointer = pointers_get(f->memory->pointers, load->operands[0]);
  return hash_mix(pointer.shape, (uint64_t)pointer.offset) >> 1;
}

// Loads that may read the same are settled together and in order, so that a guard and the loop
// behind it speak of one value.
static Value *settled(Forwarder *f, const Op *load) {
  if (!f->values[op_result(load)->id]) {
    const OpVec *alike = map_get(&f->loads, spelling_of(f, load));
    vec_each (other, alike)
      settle_load(f, *other);
  }
  return f->values[op_result(load)->id];
}

static Forwarder forwarder_new(Preparation *preparation) {
  Arena *arena = preparation->arena;
  Memory *memory = memory_new(preparation->function, preparation->cfg);
  Forwarder f = {preparation,
                 arena,
                 memory,
                 versions_new(memory),
                 preparation->ir->value_count,
                 .values = arena_array(arena, Value *, preparation->ir->value_count)};
  vec_each (block, &preparation->cfg->blocks)
    block_each_op (op, *block) {
      if (op->code != OP_LOAD)
        continue;
      void **slot = map_slot(arena, &f.loads, spelling_of(&f, op));
      if (!*slot)
        *slot = arena_new(arena, OpVec);
      vec_push(arena, (OpVec *)*slot, op);
    }
  return f;
}

static void visit_read(Forwarder *f, Slice *slice, Value *read) {
  Value *value =
      read->def->code == OP_LOAD && read->id < f->value_count ? settled(f, read->def) : read;
  ValueVec made = {0};
  if (value == read)
    forwarder_hoist(f, read, &made);
  else
    slice_add(slice, value);
  vec_each (stand_in, &made)
    slice_add(slice, *stand_in);
}

static bool replace_loads(const Forwarder *f) {
  vec_each (pair, &f->forwarded)
    op_forward(pair->load->def, pair->value);
  if (f->forwarded.count)
    f->preparation->needs_sweep = true;
  return f->forwarded.count;
}

void loads_forward(Preparation *preparation) {
  Slice slice = slice_new(preparation->cfg);
  Forwarder f = {0};
  relevant_to_memory(preparation, &slice);
  for (Value *value; (value = slice_next(&slice));) {
    const Op *op = value->def;
    if (!op || (op->code != OP_LOAD && op->code != OP_CALL && op->code != OP_HOISTED)) {
      slice_add_sources(&slice, value);
    } else if (preparation->follows_all_memory || may_be_fixed(preparation->cfg, op)) {
      f = f.versions ? f : forwarder_new(preparation);
      visit_read(&f, &slice, value);
    }
  }
  replace_loads(&f);
}

bool pointers_forward(Preparation *preparation) {
  Forwarder f = {0};
  bool has_news = false;
  vec_each (block, &preparation->cfg->blocks)
    block_each_op (op, *block) {
      if (op->code != OP_LOAD || op_result(op)->type->kind != TYPE_POINTER ||
          (f.versions && op_result(op)->id >= f.value_count))
        continue;
      f = f.versions ? f : forwarder_new(preparation);
      const Op *source = settled(&f, op)->def;
      has_news |= !source || source->code != OP_LOAD;
    }
  replace_loads(&f);
  return has_news;
}
