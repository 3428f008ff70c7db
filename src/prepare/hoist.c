// Gives each read that a loop may or may not change a value outside that loop, which it equals for
// as long as it does not change. The analysis can then count the loop on that condition.
#include "prepare/forward.h"

#include "prepare/inline.h"
#include "prepare/prepare.h"

// What a computation comes to in a loop, if its reads do not change.
typedef struct {
  ReadStability stability; // the worst of theirs
  const Address *address;  // the same on entry; NULL if it takes the result of a call
} OnEntry;

static const OnEntry VARIES = {READ_CHANGES, NULL};

static bool is_inside(const Forwarder *f, const Loop *loop, Point point) {
  return loop_contains(f->preparation->cfg, loop, versions_op_at(f->versions, point)->block);
}

// A call with effects is taken for stable only where an exit tests it.
static ReadStability as_operand(ReadStability own, ReadStability operand) {
  return operand >= READ_ACTS ? READ_CHANGES : operand > own ? operand : own;
}

static OnEntry address_on_entry(Forwarder *f, const Loop *loop, const Address *address);

static ReadStability call_stability(Forwarder *f, const Loop *loop, const Op *call) {
  ReadStability stability = READ_INVARIANT;
  for (uint32_t i = 0; i < call->operand_count && stability != READ_CHANGES; i++) {
    const Address *operand = versions_address(f->versions, call->operands[i]);
    stability = as_operand(stability, address_on_entry(f, loop, operand).stability);
  }
  return stability == READ_CHANGES ? stability
                                   : as_operand(memory_stability(f->memory, loop, call), stability);
}

// NULL if there is no place to read it.
static Version *version_on_entry(Forwarder *f, const Loop *loop, MemoryVariable *variable,
                                 const Address *base) {
  if (!base || loop->entries.count != 1)
    return NULL;
  if (base != variable->base)
    variable = versions_variable_like(f->versions, variable, base);
  Version *version = versions_at(f->versions, variable,
                                 versions_point(f->versions, loop->entries.at[0]->from->last));
  return version && versions_can_insert_at(f->versions, version->point) ? version : NULL;
}

static ReadStability variable_stability(Forwarder *f, const Loop *loop, const Version *version,
                                        ReadStability of_base) {
  const MemoryVariable *variable = version->variable;
  if (!is_inside(f, loop, version->point))
    return READ_INVARIANT;
  return of_base >= READ_ACTS
             ? READ_CHANGES
             : as_operand(
                   memory_location_stability(f->memory, loop, &variable->location, variable->shape),
                   of_base);
}

static OnEntry address_on_entry(Forwarder *f, const Loop *loop, const Address *address) {
  if (!is_inside(f, loop, address->defined))
    return (OnEntry){READ_INVARIANT, address};
  if (f->steps++ > MAX_VALUE_SIZE)
    return VARIES;
  if (address->value) {
    const Op *call = value_def_if(address->value, OP_CALL);
    return call ? (OnEntry){call_stability(f, loop, call), NULL} : VARIES;
  }
  if (address->version) {
    MemoryVariable *variable = address->version->variable;
    OnEntry base = address_on_entry(f, loop, variable->base);
    ReadStability stability = variable_stability(f, loop, address->version, base.stability);
    Version *version =
        stability == READ_CHANGES ? NULL : version_on_entry(f, loop, variable, base.address);
    return (OnEntry){stability, version ? versions_address_of(f->versions, version) : NULL};
  }
  const Address *operands[ADDRESS_OPERANDS] = {0};
  ReadStability stability = READ_INVARIANT;
  bool is_known = true;
  for (uint32_t i = 0; i < address->op->operand_count && stability != READ_CHANGES; i++) {
    OnEntry operand = address_on_entry(f, loop, address->operands[i]);
    stability = as_operand(stability, operand.stability);
    is_known &= (operands[i] = operand.address) != NULL;
  }
  return (OnEntry){stability, is_known && stability != READ_CHANGES
                                  ? versions_address_like(f->versions, address, operands)
                                  : NULL};
}

// It goes to the end of the header's dominator, but is never run.
static Value *add_hoisted(Forwarder *f, const Loop *loop, Value *read) {
  Block *above = cfg_info(f->preparation->cfg, loop->header)->dominator;
  Point point = versions_point(f->versions, above->last);
  point -= !versions_can_insert_at(f->versions, point);
  Inliner inliner = {
      .ir = f->preparation->ir, .block = above, .before = versions_op_at(f->versions, point)};
  Op model = {.code = OP_HOISTED, .position = read->def->position, .data.read = read};
  Value *hoisted = op_result(inline_add(&inliner, &model, NULL, 0, read->type));
  hoisted->name = read->name;
  hoisted->attributes = read->attributes;
  return hoisted;
}

// Nothing can come between the entry to the loop and the read's first run.
static bool comes_first(const Forwarder *f, const Loop *loop, const Value *read,
                        const Version *version) {
  const Op *start = versions_op_at(f->versions, version->point);
  return start->block == loop->header && !version->write &&
         cfg_dominates_latches(f->preparation->cfg, read->def->block, loop);
}

static HoistedRead hoisted_load(Forwarder *f, const Loop *loop, Value *read,
                                const Version *version) {
  MemoryVariable *variable = version->variable;
  OnEntry base = address_on_entry(f, loop, variable->base);
  HoistedRead hoisted = {read, .stability = variable_stability(f, loop, version, base.stability),
                         .has_fixed_address = base.stability < READ_ACTS};
  if (hoisted.stability == READ_CHANGES)
    return hoisted;
  bool has_range = read->attributes && read->attributes->has_range;
  Version *on_entry = version_on_entry(f, loop, variable, base.address);
  if (on_entry && (!has_range || on_entry->kind != VERSION_UNKNOWN || on_entry->holders.count))
    hoisted.on_entry =
        forwarder_value(f, on_entry, versions_point(f->versions, loop->entries.at[0]->from->last),
                        hoisted.stability != READ_INVARIANT);
  hoisted.comes_first =
      hoisted.on_entry && base.address == variable->base && comes_first(f, loop, read, version);
  return hoisted;
}

static HoistedRead hoisted_in(Forwarder *f, const Loop *loop, Value *read) {
  const Value *original = prepared_original(read);
  const HoistedRead *known =
      original == read ? NULL : prepared_hoisted(f->preparation->cfg, loop, original);
  if (original != read)
    return known ? (HoistedRead){read, known->on_entry, known->stability, known->has_fixed_address,
                                 false}
                 : (HoistedRead){read, .stability = READ_CHANGES};
  const Version *version = map_get(&f->held, read->id);
  HoistedRead hoisted = version ? hoisted_load(f, loop, read, version)
                        : read->def->code == OP_CALL
                            ? (HoistedRead){read, .stability = call_stability(f, loop, read->def)}
                            : (HoistedRead){read, .stability = READ_CHANGES};
  if (hoisted.stability != READ_CHANGES && !hoisted.on_entry)
    hoisted.on_entry = add_hoisted(f, loop, read);
  return hoisted;
}

void forwarder_hoist(Forwarder *f, Value *read, ValueVec *made) {
  Cfg *cfg = f->preparation->cfg;
  if (!read->width)
    return;
  for (const Loop *loop = cfg_info(cfg, read->def->block)->loop; loop; loop = loop->parent) {
    f->steps = 0;
    HoistedRead hoisted = hoisted_in(f, loop, read);
    *map_slot(f->arena, &cfg->hoisted, hoisted_key(loop, read)) =
        arena_copy(f->arena, &hoisted, sizeof hoisted);
    if (!hoisted.on_entry)
      break;
    INVARIANT(!loop_contains(cfg, loop, value_block(hoisted.on_entry)));
    vec_push(f->arena, made, hoisted.on_entry);
  }
}
