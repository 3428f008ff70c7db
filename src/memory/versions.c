// A query walks back from its point, to a write of the location or to where the address comes into
// being. Paths that join get a merge, and merges that see one version are then dropped (Braun et
// al., "Simple and efficient construction of static single assignment form", 2013).
#include "memory/versions.h"

#include "base/invariant.h"
#include "base/limits.h"
#include "memory/writes.h"

struct Versions {
  Memory *memory;
  const Cfg *cfg;
  Arena *arena;
  WriteIndex *writes;
  OpVec ops;            // by point
  Point *points;        // by the id of an operation
  const Address **made; // by value id
  Map addresses, variables;
  uint32_t depth;
};

Versions *versions_new(Memory *memory) {
  const Ir *ir = memory->cfg->ir;
  Versions *v = arena_new(memory->arena, Versions);
  *v = (Versions){memory, memory->cfg, memory->arena,
                  .points = arena_array(memory->arena, Point, ir->op_count),
                  .made = arena_array(memory->arena, const Address *, ir->value_count)};
  pointers_complete(memory_pointers(memory));
  vec_each (block, &v->cfg->blocks)
    block_each_op (op, *block) {
      v->points[op->id] = v->ops.count;
      vec_push(v->arena, &v->ops, op);
    }
  v->writes = write_index_new(memory, &v->ops);
  return v;
}

Point versions_point(const Versions *v, const Op *op) {
  return v->points[op->id];
}

Op *versions_op_at(const Versions *v, Point point) {
  return v->ops.at[point];
}

bool versions_can_insert_at(const Versions *v, Point point) {
  const Op *op = v->ops.at[point];
  return op->code != OP_FORK || !op->previous || !call_has_edges(op->previous);
}

static Point start_of(const Versions *v, const Block *block) {
  uint32_t order = cfg_info(v->cfg, block)->order;
  return order ? versions_point(v, v->cfg->blocks.at[order - 1]->last) + 1 : 0;
}

// ---- Addresses and variables ----

static uint64_t leaf_identity(const Value *value) {
  const Int *constant = value_constant(value);
  return constant ? hash_mix(int_hash(*constant), value->width) : address_identity(value);
}

static bool are_equal_values(const Value *a, const Value *b) {
  const Int *x = value_constant(a), *y = value_constant(b);
  return x && y ? a->type == b->type && int_equal(*x, *y)
                : address_identity(a) == address_identity(b);
}

static bool are_equal(const Address *a, const Address *b) {
  if (a->op && b->op)
    return a->op->code == b->op->code && a->op->flags == b->op->flags &&
           (a->op->code != OP_ICMP || a->op->data.predicate == b->op->data.predicate) &&
           op_result(a->op)->type == op_result(b->op)->type &&
           !memcmp(a->operands, b->operands, sizeof a->operands);
  return a->value && b->value ? are_equal_values(a->value, b->value)
                              : a->version && a->version == b->version;
}

static const Address *intern(Versions *v, Address address) {
  uint64_t hash = address.op      ? address.op->code
                  : address.value ? leaf_identity(address.value)
                                  : (uintptr_t)address.version;
  for (uint32_t i = 0; i < ADDRESS_OPERANDS && address.operands[i]; i++) {
    address.size += address.operands[i]->size;
    hash = hash_mix(hash, (uintptr_t)address.operands[i]);
    if (address.operands[i]->defined > address.defined)
      address.defined = address.operands[i]->defined;
  }
  for (;; hash += 2) {
    void **slot = map_slot(v->arena, &v->addresses, hash >> 1);
    if (!*slot)
      *slot = arena_copy(v->arena, &address, sizeof address);
    if (are_equal(*slot, &address))
      return *slot;
  }
}

static const Address *leaf_address(Versions *v, Value *value) {
  const Block *block = value_block(value);
  Point defined = !block ? 0 : value->def ? versions_point(v, value->def) + 1 : start_of(v, block);
  return intern(v, (Address){.value = value, .defined = defined, .size = 1});
}

const Address *versions_address_of(Versions *v, Version *version) {
  if (version->kind == VERSION_STORED)
    return leaf_address(v, version->write->operands[0]);
  return intern(v, (Address){.version = version,
                             .defined = version->point,
                             .size = 1 + version->variable->base->size});
}

const Address *versions_address_like(Versions *v, const Address *model,
                                     const Address *const *operands) {
  Address address = {.op = model->op, .size = 1};
  memcpy(address.operands, operands, sizeof address.operands);
  return intern(v, address);
}

// Its code, flags, type and predicate say all that it does.
static bool is_repeatable(const Op *op) {
  bool has_data = op->code == OP_OVERFLOWS || op->code == OP_SATURATED;
  bool is_arithmetic = op->code >= OP_ADD && op->code <= OP_COPY;
  return (is_arithmetic || op->code == OP_PTR_ADD) && !has_data && op->result_count == 1 &&
         op_result(op)->width;
}

static const Address *new_address(Versions *v, Value *value) {
  const Op *op = value->def;
  if (op && is_repeatable(op)) {
    Address address = {.op = op, .size = 1};
    for (uint32_t i = 0; i < op->operand_count; i++)
      address.operands[i] = versions_address(v, op->operands[i]);
    return intern(v, address);
  }
  MemoryVariable *variable = op && op->code == OP_LOAD ? versions_variable(v, op) : NULL;
  Version *version = variable ? versions_at(v, variable, versions_point(v, op)) : NULL;
  return version ? versions_address_of(v, version) : leaf_address(v, value);
}

const Address *versions_address(Versions *v, Value *value) {
  if (v->made[value->id])
    return v->made[value->id];
  if (v->depth == MAX_NESTING_DEPTH)
    return leaf_address(v, value);
  v->depth++;
  const Address *address = new_address(v, value);
  v->depth--;
  return v->made[value->id] = address->size > MAX_VALUE_SIZE ? leaf_address(v, value) : address;
}

static MemoryVariable *intern_variable(Versions *v, MemoryVariable variable) {
  uint64_t hash = hash_mix(hash_mix((uintptr_t)variable.base, (uintptr_t)variable.type),
                           (uint64_t)variable.location.offset);
  for (;; hash += 2) {
    void **slot = map_slot(v->arena, &v->variables, hash >> 1);
    if (!*slot)
      *slot = arena_copy(v->arena, &variable, sizeof variable);
    MemoryVariable *found = *slot;
    if (found->base == variable.base && found->type == variable.type &&
        found->location.offset == variable.location.offset &&
        found->location.tag == variable.location.tag) {
      found->location.region =
          found->location.region ? found->location.region : variable.location.region;
      found->model = found->model ? found->model : variable.model;
      return found;
    }
  }
}

static MemoryVariable variable_at(Versions *v, const Value *address, const Type *type,
                                  uint32_t bytes, uint32_t tag) {
  Pointer pointer = pointers_get(v->memory->pointers, address);
  return (MemoryVariable){versions_address(v, (Value *)pointer.base), type,
                          memory_location(v->memory, address, bytes, tag), .shape = pointer.shape};
}

MemoryVariable *versions_variable(Versions *v, const Op *load) {
  if (load->flags & FLAG_ORDERED || !load->data.access.bytes || !load->operands[0]->width)
    return NULL;
  MemoryVariable variable = variable_at(v, load->operands[0], op_result(load)->type,
                                        load->data.access.bytes, load->data.access.tag);
  variable.model = load;
  variable.location.region = load->data.access.region;
  return intern_variable(v, variable);
}

MemoryVariable *versions_variable_like(Versions *v, const MemoryVariable *model,
                                       const Address *base) {
  MemoryVariable variable = {base, model->type, model->location, model->shape,
                             .model = model->model};
  variable.location.base = 0; // the model's base is another value
  return intern_variable(v, variable);
}

Version *versions_source(Versions *v, const Version *copied) {
  const Op *copy = copied->write;
  const MemoryVariable *target = copied->variable;
  MemoryVariable source =
      variable_at(v, copy->operands[1], target->type, target->location.bytes, 0);
  source.location.offset +=
      target->location.offset - pointers_get(v->memory->pointers, copy->operands[0]).offset;
  return versions_at(v, intern_variable(v, source), versions_point(v, copy));
}

// ---- What one write does to a variable ----

typedef struct {
  Versions *versions;
  MemoryVariable *variable;
  VersionVec merges; // that this query has made
  uint32_t filled;   // this many of those have their incoming versions
  ValueVec indices;  // that were taken not to be negative
  uint32_t steps;
} Query;

static bool has_base(const Query *q, Pointer pointer) {
  return pointer.shape == q->variable->shape &&
         versions_address(q->versions, (Value *)pointer.base) == q->variable->base;
}

// An array that comes after the variable in one object, as in `p->lengths[p->count++] = 0`, is
// clear of it while no index is negative. That is taken on trust here, and proved at the end.
static bool lies_beyond(Query *q, Pointer pointer) {
  const Location *own = &q->variable->location;
  uint32_t trusted = q->indices.count;
  int64_t offset = pointer.offset;
  for (const Op *step; !q->variable->distrusts_indices && q->steps++ < MAX_MEMORY_STEPS &&
                       (step = value_def_if(pointer.base, OP_PTR_ADD)) && step->flags & FLAG_NSW;) {
    vec_push(q->versions->arena, &q->indices, step->operands[1]);
    pointer = pointers_get(q->versions->memory->pointers, step->operands[0]);
    offset += pointer.offset;
    if (offset >= own->offset + own->bytes && has_base(q, pointer))
      return true;
  }
  q->indices.count = trusted;
  return false;
}

static bool has_escaped(const Query *q, const IndexedWrite *write) {
  const Address *base = q->variable->base;
  Pointers *pointers = q->versions->memory->pointers;
  bool is_origin = base->value && address_identity(base->value) == q->variable->location.origin;
  const Op *escape = is_origin ? pointers_escape(pointers, base->value) : NULL;
  return !escape || versions_point(q->versions, escape) <= write->point;
}

static const Value *written_address(const Op *op) {
  uint32_t bytes;
  return op->code == OP_STORE          ? op->operands[1]
         : op_fills_memory(op, &bytes) ? op->operands[0]
                                       : NULL;
}

static bool clobbers(void *context, const IndexedWrite *write) {
  Query *q = context;
  Memory *memory = q->versions->memory;
  const Location *own = &q->variable->location, *other = &write->location;
  if (q->steps++ > MAX_MEMORY_STEPS)
    return true;
  if (!memory_tags_may_alias(memory, own, other) ||
      (own->origin != other->origin &&
       (!origins_may_alias(own->kind, other->kind) || !has_escaped(q, write))))
    return false;
  const Value *address = other->bytes ? written_address(write->op) : NULL;
  if (!address) { // a call, whose base is the variable's own if that is one value throughout
    const Value *base = q->variable->base->value;
    return !base || address_identity(base) != other->base ||
           ranges_overlap(own->offset, own->bytes, other->offset, other->bytes);
  }
  Pointer pointer = pointers_get(memory->pointers, address);
  return has_base(q, pointer)
             ? ranges_overlap(own->offset, own->bytes, pointer.offset, other->bytes)
             : !lies_beyond(q, pointer);
}

static VersionKind kind_after(const Query *q, const IndexedWrite *write) {
  const Location *own = &q->variable->location, *other = &write->location;
  const Op *op = write->op;
  const Value *address = other->bytes && !(op->flags & FLAG_ORDERED) ? written_address(op) : NULL;
  if (!address || other->offset > own->offset ||
      other->offset + other->bytes < own->offset + own->bytes ||
      !has_base(q, pointers_get(q->versions->memory->pointers, address)))
    return VERSION_UNKNOWN;
  if (op->code == OP_STORE)
    return op->operands[0]->type == q->variable->type ? VERSION_STORED : VERSION_UNKNOWN;
  if (op_copies_memory(op))
    return VERSION_COPIED;
  const Type *type = q->variable->type;
  return value_constant(op->operands[1]) && type->width == 8 * own->bytes &&
                 type->kind != TYPE_SHAPED
             ? VERSION_FILLED
             : VERSION_UNKNOWN;
}

// ---- The walk ----

static Version **version_slot(const Query *q, Point point) {
  return (Version **)map_slot(q->versions->arena, &q->variable->versions, point);
}

static Version *begin_version(const Query *q, Point point, VersionKind kind, const Op *write) {
  Version **slot = version_slot(q, point);
  if (!*slot) {
    *slot = arena_new(q->versions->arena, Version);
    **slot = (Version){kind, q->variable, point, .write = write};
  }
  return *slot;
}

static Version *current(Version *version) {
  while (version->same)
    version = version->same;
  return version;
}

// The one edge by which the variable's contents come to a block, or NULL.
static const Edge *sole_source(const Query *q, const Block *block) {
  const BlockInfo *info = cfg_info(q->versions->cfg, block);
  const Loop *loop = info->loop;
  if (info->predecessors.count == 1)
    return info->predecessors.at[0];
  bool is_passed = loop && loop->header == block && loop->entries.count == 1 &&
                   memory_location_stability(q->versions->memory, loop, &q->variable->location,
                                             q->variable->shape) == READ_INVARIANT;
  return is_passed ? loop->entries.at[0] : NULL;
}

// The version that begins within a block, before `point`; or NULL.
static Version *version_in_block(Query *q, Point start, Point point) {
  const MemoryVariable *variable = q->variable;
  Point defined = variable->base->defined;
  const IndexedWrite *write =
      variable->location.is_constant
          ? NULL
          : write_index_find(q->versions->writes, &variable->location, start,
                             defined > start ? defined : start, point, clobbers, q);
  if (write)
    return begin_version(q, write->point + 1, kind_after(q, write), write->op);
  return defined >= start ? begin_version(q, defined, VERSION_UNKNOWN, NULL) : NULL;
}

static Version *walk_back(Query *q, Point point) {
  Versions *v = q->versions;
  Point first = UINT32_MAX, later = 0; // the starts of the first and the last block that it left
  Version *found;
  for (;;) {
    const Block *block = v->ops.at[point]->block;
    Point start = start_of(v, block);
    if ((found = version_in_block(q, start, point)) ||
        (found = map_get(&q->variable->versions, start)))
      break;
    bool is_too_far = q->steps++ > MAX_MEMORY_STEPS;
    const Edge *edge = is_too_far ? NULL : sole_source(q, block);
    if (!edge) {
      found = begin_version(q, start, is_too_far ? VERSION_UNKNOWN : VERSION_MERGED, NULL);
      if (!is_too_far)
        vec_push(v->arena, &q->merges, found);
      break;
    }
    first = first == UINT32_MAX ? start : first;
    later = start;
    point = versions_point(v, edge->from->last);
  }
  if (first == UINT32_MAX)
    return found;
  // What an invoke leaves can be read only after its edge.
  if (!versions_can_insert_at(v, found->point) &&
      cfg_info(v->cfg, v->ops.at[later]->block)->predecessors.count == 1)
    found = begin_version(q, later, VERSION_UNKNOWN, NULL);
  return *version_slot(q, first) = found;
}

static const EdgeVec *edges_into(const Versions *v, const Version *merge) {
  return &cfg_info(v->cfg, v->ops.at[merge->point]->block)->predecessors;
}

static bool drop_if_trivial(const Versions *v, Version *merge) {
  Version *sole = NULL;
  bool differ = false;
  for (uint32_t i = 0; i < edges_into(v, merge)->count; i++) {
    Version *incoming = merge->incoming[i] = current(merge->incoming[i]);
    differ |= incoming != merge && sole && incoming != sole;
    sole = incoming == merge ? sole : incoming;
  }
  merge->same = sole && !differ && versions_can_insert_at(v, sole->point) ? sole : NULL;
  return merge->same;
}

// If one path has clobbered the variable, a parameter would only merge a new load with the old
// value. One load after the join is simpler, so the merge becomes unknown contents itself.
static bool forget_if_unknown(const Versions *v, Version *merge) {
  const Block *block = v->ops.at[merge->point]->block;
  for (uint32_t i = 0; i < edges_into(v, merge)->count; i++) {
    const Version *incoming = merge->incoming[i];
    const Block *home = v->ops.at[incoming->point]->block;
    if (incoming->kind == VERSION_UNKNOWN &&
        (home == block || !cfg_dominates(v->cfg, home, block) ||
         !versions_can_insert_at(v, incoming->point))) {
      merge->kind = VERSION_UNKNOWN;
      return true;
    }
  }
  return false;
}

static void settle(const Query *q, uint32_t first, bool step(const Versions *, Version *)) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = q->merges.count; i-- > first;)
      if (!q->merges.at[i]->same && q->merges.at[i]->kind == VERSION_MERGED)
        changed |= step(q->versions, q->merges.at[i]);
  }
}

static Version *find_version(Query *q, Point point) {
  Versions *v = q->versions;
  uint32_t first = q->merges.count;
  Version *found = walk_back(q, point);
  for (; q->filled < q->merges.count; q->filled++) {
    Version *merge = q->merges.at[q->filled];
    const EdgeVec *edges = edges_into(v, merge);
    merge->incoming = arena_array(v->arena, Version *, edges->count);
    for (uint32_t i = 0; i < edges->count; i++)
      merge->incoming[i] = walk_back(q, versions_point(v, edges->at[i]->from->last));
  }
  settle(q, first, drop_if_trivial);
  settle(q, first, forget_if_unknown);
  return current(found);
}

// ---- The signs of indices ----

static void require_of_versions(Query *q, Version *version, Map *seen, bool *holds) {
  VersionVec pending = {0};
  Arena *arena = q->versions->arena;
  vec_push(arena, &pending, version);
  while (*holds && pending.count) {
    Version *next = vec_pop(&pending);
    void **slot = map_slot(arena, seen, (uintptr_t)next);
    if (*slot)
      continue;
    *slot = next;
    if (next->kind == VERSION_STORED)
      vec_push(arena, &q->indices, next->write->operands[0]);
    else if (next->kind == VERSION_MERGED)
      for (uint32_t i = 0; i < edges_into(q->versions, next)->count; i++)
        vec_push(arena, &pending, next->incoming[i]);
    else
      *holds = false;
  }
}

// Whether `value` is not negative, given that the values which this adds to the indices are not.
static bool require_sign(Query *q, const Value *value, Map *seen) {
  Versions *v = q->versions;
  const Op *op = value->def;
  bool holds = true;
  if (value_constant(value))
    return int_bit_length(*value_constant(value)) < value->width;
  if (!op) {
    const EdgeVec *edges = &cfg_info(v->cfg, value->owner)->predecessors;
    vec_each (edge, edges)
      vec_push(v->arena, &q->indices, (*edge)->arguments.at[value->index]);
    return edges->count;
  }
  if (op->code == OP_LOAD) {
    if (versions_variable(v, op) != q->variable)
      return false;
    require_of_versions(q, find_version(q, versions_point(v, op)), seen, &holds);
    return holds;
  }
  bool keeps_sign = op->code == OP_ADD || op->code == OP_MUL || op->code == OP_SHL;
  if (op->code == OP_SEXT || (keeps_sign && op->flags & FLAG_NSW)) {
    for (uint32_t i = 0; i < op->operand_count; i++)
      vec_push(v->arena, &q->indices, op->operands[i]);
    return true;
  }
  return op->code == OP_ZEXT;
}

// By induction on the run: the first negative one would have to come from an earlier one.
static bool indices_are_nonnegative(Query *q) {
  Map seen = {0};
  while (q->indices.count) {
    const Value *index = vec_pop(&q->indices);
    void **slot = map_slot(q->versions->arena, &seen, (uintptr_t)index);
    if (*slot)
      continue;
    *slot = q;
    if (q->steps++ > MAX_MEMORY_STEPS || !require_sign(q, index, &seen))
      return false;
  }
  return true;
}

Version *versions_at(Versions *v, MemoryVariable *variable, Point point) {
  if (variable->is_busy)
    return NULL;
  variable->is_busy = true;
  Query q = {v, variable, .steps = 0};
  Version *found = find_version(&q, point);
  if (!indices_are_nonnegative(&q)) {
    variable->distrusts_indices = true;
    variable->versions = (Map){0};
    found = find_version(&(Query){v, variable, .steps = 0}, point);
  }
  variable->is_busy = false;
  INVARIANT(found->variable == variable && found->point <= point &&
            cfg_dominates(v->cfg, v->ops.at[found->point]->block, v->ops.at[point]->block));
  return found;
}
