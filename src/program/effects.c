#include "program/effects.h"

#include "base/limits.h"
#include "memory/callee.h"
#include "program/library.h"
#include "program/variables.h"

static const Effects ANYTHING = {.writes_escaped = true,
                                 .writes_library = true,
                                 .has_hidden_effects = true,
                                 .runs_unseen_code = true};

typedef struct {
  WholeProgram *program;
  Arena *arena;
  Effects effects;
  Analysis *analysis; // of the function, or NULL
  Map listed;         // by a hash of each write, the last one with that hash, counted from 1
} Collector;

static uint64_t *variable_set(Collector *c) {
  if (!c->effects.variables)
    c->effects.variables =
        arena_array(c->arena, uint64_t, c->program->written_privates.count / 64 + 1);
  return c->effects.variables;
}

static void add_unlisted(Collector *c, const Variable *variable) {
  if (variable && variable->is_private && variable->index != NO_INDEX)
    variable_set(c)[variable->index / 64] |= (uint64_t)1 << variable->index % 64;
  else
    c->effects.writes_escaped = true;
}

static void add_write(Collector *c, Write write) {
  uint64_t hash =
      hash_mix(hash_mix((uintptr_t)write.variable + write.parameter, (uint64_t)write.offset),
               (uint64_t)write.region << 32 | write.bytes);
  void **slot = map_slot(c->program->scratch, &c->listed, hash >> 1);
  const Write *known = *slot ? &c->effects.writes.at[(uintptr_t)*slot - 1] : NULL;
  if (known && known->variable == write.variable && known->parameter == write.parameter &&
      known->offset == write.offset && known->bytes == write.bytes && known->region == write.region)
    return;
  if (c->effects.writes.count == MAX_LISTED_WRITES) {
    add_unlisted(c, write.variable);
    return;
  }
  vec_push(c->arena, &c->effects.writes, write);
  *slot = (void *)(uintptr_t)c->effects.writes.count; // NOLINT(performance-no-int-to-ptr)
}

// All but the listed writes.
static void add_unlisted_of(Collector *c, const Effects *more) {
  c->effects.writes_escaped |= more->writes_escaped;
  c->effects.writes_library |= more->writes_library;
  c->effects.has_hidden_effects |= more->has_hidden_effects;
  c->effects.runs_unseen_code |= more->runs_unseen_code;
  for (uint32_t i = 0; more->variables && i <= c->program->written_privates.count / 64; i++)
    variable_set(c)[i] |= more->variables[i];
}

static void add_unseen(Collector *c, const LinkedSymbol *symbol, const Op *call) {
  const LibraryFunction *function = library_function(symbol->declared.name);
  if (!function || (function->has_state && c->program->graph->is_library_extended)) {
    add_unlisted_of(c, &ANYTHING);
    return;
  }
  c->effects.writes_library |= function->has_state;
  for (uint32_t i = 0; i < call->operand_count; i++)
    if (library_writes(function, i) && value_may_be_address(call->operands[i]))
      add_write(c, (Write){.parameter = i});
}

static void add_all_of(Collector *c, const Effects *more) {
  add_unlisted_of(c, more);
  vec_each (write, &more->writes)
    add_write(c, *write);
}

// Of its functions that are defined.
static const Effects *effects_of_set(WholeProgram *program, const Callees *callees) {
  CalleesSummary *known = &program->callees[callees->index];
  if (known->epoch != program->epoch) {
    Collector c = {program, program->arena, .listed = {0}};
    vec_each (node, &callees->nodes)
      add_all_of(&c, &summary_of(program, *node)->effects);
    known->effects = c.effects;
    known->epoch = program->epoch;
  }
  return &known->effects;
}

const Effects *effects_of_call(WholeProgram *program, const CallSite *site, const Op *call,
                               Arena *arena) {
  if (!site || site->is_open || site->kind == CALL_ASSEMBLY || site->kind == CALL_INTRINSIC)
    return &ANYTHING;
  const CallNode *sole = call_site_callee(site);
  if (sole)
    return &summary_of(program, sole)->effects;
  Collector c = {program, arena, .listed = {0}};
  add_all_of(&c, effects_of_set(program, site->targets));
  vec_each (symbol, &site->targets->unseen)
    add_unseen(&c, *symbol, call);
  return arena_copy(arena, &c.effects, sizeof c.effects);
}

// A write at a variable distance from its origin, as all the bytes that it may fall on. So a store
// to an array in a structure spares the other fields. `write.bytes` is 0 if that says nothing.
static Write spanned(Collector *c, const Block *block, const Value *address, const Value *origin,
                     Write write) {
  enum { NEAR = 1 << 24, FAR = INT32_MAX };
  Write anywhere = {write.variable, write.parameter, .region = write.region};
  if (!c->analysis || !write.bytes || c->effects.writes.count >= MAX_LISTED_WRITES / 2 ||
      !address->width || address->width != origin->width)
    return anywhere;
  Expr distance =
      expr_sub(analysis_pool(c->analysis), analysis_value_at(c->analysis, address, UNSIGNED, block),
               analysis_value_at(c->analysis, origin, UNSIGNED, block));
  Facts *facts = analysis_facts_at(c->analysis, block);
  Int low = facts_lower_bound(facts, distance);
  if (int_sign(low) < 0 || !int_less(low, int_of(NEAR)))
    return anywhere;
  Int high = facts_upper_bound(facts, distance);
  bool is_near = int_at_most(low, high) && int_less(high, int_of(NEAR)) && write.bytes < NEAR;
  anywhere.offset = write.offset + int_to_int64(low);
  anywhere.bytes = is_near ? (uint32_t)(int_to_int64(high) - int_to_int64(low)) + write.bytes : FAR;
  return anywhere;
}

// `write` counts from `address`. The function's own slots and allocations are nothing to its
// callers.
static void add_write_at(Collector *c, const Function *function, Pointers *pointers, const Op *op,
                         const Value *address, Write write) {
  Pointer pointer = pointers_get(pointers, address);
  const Value *origin = pointer.origin;
  bool is_parameter =
      !origin->def && origin->owner == function->body->first && origin->type->kind == TYPE_POINTER;
  if (origin->def && origin->def->code != OP_GLOBAL &&
      pointers_origin_kind(pointers, origin) <= ORIGIN_ESCAPED)
    return;
  write.variable = variable_at(origin);
  write.parameter = is_parameter ? origin->index : 0;
  if (!write.bytes || (is_parameter ? function->copies_arguments : !write.variable))
    write = (Write){write.variable, write.parameter, .region = write.region};
  else if (address_identity(pointer.base) != address_identity(origin))
    write = spanned(c, op->block, address, origin, write);
  else
    write.offset += pointer.offset;
  if (is_parameter || (write.variable && !origin->def->data.global->is_alias))
    add_write(c, write);
  else if (write.region)
    add_write(c, (Write){NULL, NO_INDEX, .region = write.region});
  else
    c->effects.writes_escaped = true;
}

bool is_device_access(const Op *op) {
  const Value *address = *access_address(op);
  while (address->def && (address->def->code == OP_PTR_ADD || address->def->code == OP_COPY))
    address = address->def->operands[0];
  return op->flags & FLAG_ORDERED && value_constant(address);
}

static void add_interruptions(Collector *c) {
  c->program->has_volatile_reads = true;
  add_all_of(c, &c->program->interruptions);
}

static void add_op(Collector *c, const CallNode *node, const Function *function, Pointers *pointers,
                   const Op *op) {
  uint32_t flags = op_effect_flags(op, NULL), bytes;
  if (flags & FLAG_NO_WRITE || op->code == OP_LIFETIME)
    return;
  c->effects.has_hidden_effects |=
      !(flags & FLAG_ONLY_ARGUMENTS) && flags & FLAG_ARGUMENTS_OR_INACCESSIBLE;
  if (op->code == OP_STORE && !is_device_access(op))
    add_write_at(c, function, pointers, op, op->operands[1],
                 (Write){.bytes = op->data.access.bytes,
                         .region = op->data.access.region,
                         .kind = op->operands[0]->type->kind});
  else if (op_fills_memory(op, &bytes))
    add_write_at(
        c, function, pointers, op, op->operands[0],
        (Write){.bytes = bytes, .region = call_graph_region(c->program->graph, node->unit, op)});
  if (op->code == OP_STORE || op->code == OP_LOAD || op_fills_memory(op, &bytes)) {
    if (op->flags & FLAG_ATOMIC)
      add_unlisted_of(c, &ANYTHING);
    else if (op->code == OP_LOAD)
      add_interruptions(c);
    return;
  }
  const CallSite *site =
      op->code == OP_CALL ? call_graph_site(c->program->graph, node->unit, op) : NULL;
  const Effects *effects = effects_of_call(c->program, site, op, c->program->scratch);
  if (effects->runs_unseen_code && flags & FLAG_ARGUMENTS_OR_INACCESSIBLE) {
    for (uint32_t i = 0; i < op->operand_count; i++)
      if (value_may_be_address(op->operands[i]))
        add_write_at(c, function, pointers, op, op->operands[i], (Write){0});
    return;
  }
  add_unlisted_of(c, effects);
  vec_each (write, &effects->writes)
    if (write->variable || write->parameter == NO_INDEX)
      add_write(c, *write);
    else if (write->parameter < op->operand_count &&
             op->operands[write->parameter]->type->kind == TYPE_POINTER)
      add_write_at(c, function, pointers, op, op->operands[write->parameter], *write);
    else
      c->effects.writes_escaped = true;
}

Effects effects_of_body(WholeProgram *program, const CallNode *node, const Subject *subject,
                        Arena *arena) {
  Collector c = {program, arena, .analysis = subject->analysis};
  Pointers *pointers = pointers_new(subject->cfg);
  vec_each (block, &subject->cfg->blocks)
    block_each_op (op, *block)
      if (!op_is_surely_inert(op))
        add_op(&c, node, subject->function, pointers, op);
  return c.effects;
}

// Private variables are left out: each read of one that is asynchronous counts as volatile.
Effects effects_of_interruptions(WholeProgram *program) {
  Collector c = {program, program->arena, .listed = {0}};
  uint32_t ways_in = 0;
  vec_each (node, &program->graph->nodes) {
    const Effects *effects = &summary_of(program, *node)->effects;
    ways_in += (*node)->ways_in != 0;
    if (!(*node)->ways_in || call_node_starts_once(*node))
      continue;
    c.effects.writes_escaped |= effects->writes_escaped;
    vec_each (write, &effects->writes) {
      if (write->variable && write->variable->is_private)
        continue;
      if (write->region)
        add_write(&c, (Write){NULL, NO_INDEX, .region = write->region});
      else if (write->variable)
        add_write(&c, (Write){.variable = write->variable});
      else
        c.effects.writes_escaped = true;
    }
  }
  if (!program->graph->has_entries || ways_in < 2)
    c = (Collector){program, program->arena, .listed = {0}};
  vec_each (region, &program->graph->device_regions)
    if (*region)
      add_write(&c, (Write){NULL, NO_INDEX, .region = *region});
    else
      c.effects.writes_escaped = true;
  return c.effects;
}

static bool have_same_extent(const WholeProgram *program, const Effects *a, const Effects *b) {
  size_t set_bytes = (program->written_privates.count / 64 + 1) * sizeof(uint64_t);
  return a->writes.count == b->writes.count && a->writes_escaped == b->writes_escaped &&
         a->writes_library == b->writes_library && a->has_hidden_effects == b->has_hidden_effects &&
         a->runs_unseen_code == b->runs_unseen_code && !a->variables == !b->variables &&
         (!a->variables || !memcmp(a->variables, b->variables, set_bytes));
}

// A recursion may move a pointer on with each call, so offsets from parameters are dropped.
bool effects_widen(WholeProgram *program, Effects *effects, const Effects *more) {
  Collector c = {program, program->arena, .listed = {0}};
  add_all_of(&c, effects);
  add_unlisted_of(&c, more);
  vec_each (write, &more->writes)
    add_write(&c,
              write->variable ? *write : (Write){NULL, write->parameter, .region = write->region});
  bool has_grown = !have_same_extent(program, effects, &c.effects);
  *effects = c.effects;
  return has_grown;
}

// The members of the component may still have the effects of an earlier pass, which do no harm.
static void add_graph_site(Collector *c, const CallSite *site) {
  const Effects *more = effects_of_set(c->program, site->targets);
  add_unlisted_of(c, more);
  vec_each (write, &more->writes)
    add_unlisted(c, write->variable);
}

Effects effects_by_graph(WholeProgram *program, const Component *component) {
  Collector c = {program, program->arena, .effects = ANYTHING};
  vec_each (node, &component->members) {
    vec_each (symbol, &call_graph_uses(program->graph, (*node)->symbol)->mentioned) {
      const Variable *variable = program->variables[(*symbol)->index];
      const NodeVec *writers = &call_graph_uses(program->graph, *symbol)->writers;
      for (uint32_t i = 0; variable && i < writers->count; i++)
        if (writers->at[i] == *node)
          add_unlisted(&c, variable);
    }
    vec_each (site, &(*node)->calls)
      add_graph_site(&c, *site);
  }
  return c.effects;
}
