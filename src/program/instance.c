#include "program/instance.h"

#include "base/limits.h"
#include "ir/llvm/globals.h"
#include "memory/callee.h"
#include "prepare/prepare.h"
#include "program/effects.h"
#include "program/variables.h"

// Adds operations at one place.
typedef struct {
  Instance *instance;
  Ir *ir;
  Op *before;
  Value *const *arguments; // for the inputs of `summary`
  uint32_t argument_count;
  const FunctionSummary *summary;
  Value **inputs; // those that were made
} Emitter;

static LlvmReader *reader_of(const Instance *instance) {
  return instance->subject->loader->reader;
}

static const Type *type_for(const Emitter *e, uint32_t width, bool is_pointer) {
  return is_pointer ? llvm_plain_pointer(reader_of(e->instance)) : ir_integer_type(e->ir, width);
}

static Op *emit(const Emitter *e, OpCode code, Value *const *operands, uint32_t count,
                const Type *type) {
  Op *op = type ? op_new_with_result(e->ir, code, operands, count, type)
                : op_new(e->ir, code, operands, count);
  op->position = e->before->position;
  op_insert(op, e->before->block, e->before);
  return op;
}

static Value *address_of(const Instance *instance, const Global *global) {
  Op *op = op_new_with_result(instance->subject->function->ir, OP_GLOBAL, NULL, 0,
                              llvm_plain_pointer(reader_of(instance)));
  op->data.global = global;
  op_result(op)->name = global->name;
  return op_result(op);
}

static Value *address_of_variable(const Instance *instance, Variable *variable) {
  return address_of(instance,
                    variable_global(instance->program, instance->node->symbol->home, variable));
}

static Value *offset_from(const Emitter *e, Value *base, int64_t offset) {
  Value *bytes =
      offset ? ir_constant(e->ir, ir_integer_type(e->ir, base->width), int_of(offset)) : NULL;
  return bytes ? op_result(emit(e, OP_PTR_ADD, (Value *[]){base, bytes}, 2, base->type)) : base;
}

static Value *emit_load(const Emitter *e, Value *base, int64_t offset, const Type *type,
                        uint32_t region) {
  Value *address = offset_from(e, base, offset);
  Op *load = emit(e, OP_LOAD, &address, 1, type);
  load->flags = FLAG_SPECULATIVE;
  load->data.access.region = region;
  load->data.access.bytes = (type->width + 7) / 8;
  return op_result(load);
}

// NULL if the call does not pass it as the callee takes it.
static Value *input_value(Emitter *e, uint32_t index) {
  const Input *input = &e->summary->inputs.at[index];
  if (e->inputs[index])
    return e->inputs[index];
  if (input->kind == INPUT_PARAMETER) {
    Value *argument = index < e->argument_count ? e->arguments[index] : NULL;
    bool fits = argument && input->width && argument->width == input->width &&
                (argument->type->kind == TYPE_POINTER) == input->is_pointer;
    return fits ? argument : NULL;
  }
  if (input->kind == INPUT_ADDRESS)
    return e->inputs[index] = address_of_variable(e->instance, input->variable);
  Value *base = input_value(e, input->base);
  return e->inputs[index] =
             base ? emit_load(e, base, input->offset, type_for(e, input->width, input->is_pointer),
                              input->region)
                  : NULL;
}

static Emitter emitter_for(Instance *instance, Op *before, const FunctionSummary *summary,
                           Value *const *arguments, uint32_t count) {
  Ir *ir = instance->subject->function->ir;
  return (Emitter){instance,
                   ir,
                   before,
                   arguments,
                   count,
                   summary,
                   arena_array(ir->arena, Value *, summary ? summary->inputs.count : 0)};
}

// Some of the values may be NULL.
static Kept keep(const Emitter *e, Value *const *values, uint32_t count) {
  ValueVec operands = {0};
  Kept kept = {.operands = arena_array(e->ir->arena, uint32_t, count), count};
  for (uint32_t i = 0; i < count; i++) {
    kept.operands[i] = values[i] ? operands.count : NO_INDEX;
    if (values[i])
      vec_push(e->ir->arena, &operands, values[i]);
  }
  kept.keeper = operands.count ? emit(e, OP_FORMULA, operands.at, operands.count, NULL) : NULL;
  return kept;
}

static Kept keep_demanded_inputs(Emitter *e) {
  Value **values = arena_array(e->ir->arena, Value *, e->summary->inputs.count);
  vec_each (quantity, &e->summary->quantities) {
    values[quantity->input] = input_value(e, quantity->input);
    if (quantity->subtrahend != NO_INDEX)
      values[quantity->subtrahend] = input_value(e, quantity->subtrahend);
  }
  for (uint32_t i = e->summary->parameter_count; i < e->summary->inputs.count; i++)
    if (e->summary->inputs.at[i].is_in_cost)
      values[i] = input_value(e, i);
  return keep(e, values, e->summary->inputs.count);
}

// ---- Calls ----

// The attributes may be NULL.
static const ValueAttributes *with_range(Arena *arena, const ValueAttributes *attributes,
                                         const Output *output) {
  ValueAttributes *result = arena_new(arena, ValueAttributes);
  *result = attributes ? *attributes : *result;
  result->has_range = true;
  result->first = int_wrap(arena, output->range.low, output->width, UNSIGNED);
  result->last = int_wrap(arena, output->range.high, output->width, UNSIGNED);
  return result;
}

// The operands of the output's formula; false if it has none, or the call does not give them.
static bool formula_operands(Emitter *e, const Output *output, ValueVec *operands) {
  vec_each (input, &output->operands) {
    Value *value = input_value(e, *input);
    if (!value)
      return false;
    vec_push(e->ir->arena, operands, value);
  }
  return output->formula;
}

// It goes before the call, where the inputs are. An address stays one, so that it keeps its origin.
static Value *output_value(Emitter *e, const Output *output, const Type *type) {
  ValueVec operands = {0};
  bool has_formula = formula_operands(e, output, &operands);
  Expr formula = output->formula;
  if (has_formula && expr_is_const(formula))
    return ir_constant(e->ir, type, formula->value);
  if (has_formula && type->kind == TYPE_POINTER && operands.count == 1 &&
      operands.at[0]->type == type && expr_is_lifted_symbol(expr_term(formula, 0).atom) &&
      expr_term_count(formula) == 1 && int_is(expr_term(formula, 0).coefficient, 1) &&
      int_fits_int64(formula->value))
    return offset_from(e, operands.at[0], int_to_int64(formula->value));
  Op *op = emit(e, OP_FORMULA, operands.at, has_formula ? operands.count : 0, type);
  op->data.formula.value = has_formula ? formula : NULL;
  op->data.formula.signedness = output->signedness;
  op_result(op)->attributes = with_range(e->ir->arena, NULL, output);
  return op_result(op);
}

// Where what a call leaves can be stored; NULL if there is no such place.
static Op *after_call(const Cfg *cfg, Op *call) {
  if (!call_has_edges(call))
    return call->next;
  const Block *normal = call_is_invoke(call) ? call->next->edges->to : NULL;
  return normal && cfg_info(cfg, normal)->predecessors.count == 1 ? normal->first : NULL;
}

static void store_outputs(Emitter *e, const Cfg *cfg, Op *call) {
  Emitter after = *e;
  after.before = after_call(cfg, call);
  for (uint32_t i = 0; after.before && i < e->summary->outputs.count; i++) {
    const Output *output = &e->summary->outputs.at[i];
    const Write *place = &output->place;
    Value *base = place->variable ? address_of_variable(e->instance, place->variable)
                                  : input_value(e, place->parameter);
    if (!base)
      continue;
    Value *value = output_value(e, output, type_for(e, output->width, place->kind == TYPE_POINTER));
    Op *store = emit(&after, OP_STORE, (Value *[]){value, offset_from(&after, base, place->offset)},
                     2, NULL);
    store->flags = FLAG_SPECULATIVE;
    store->position = call->position;
    store->data.access.region = place->region;
    store->data.access.bytes = place->bytes;
  }
}

static Value *emit_at_most(const Emitter *e, Value *a, Value *b, Signedness signedness) {
  Op *op = emit(e, OP_ICMP, (Value *[]){a, b}, 2, ir_integer_type(e->ir, 1));
  op->data.predicate = signedness == SIGNED ? CMP_SLE : CMP_ULE;
  return op_result(op);
}

// The least result always meets this, so it says nothing of the argument if the call never returns.
static void assume_limit(Emitter *e, const Cfg *cfg, Op *call) {
  const Output *output = &e->summary->result;
  Value *limit = output->has_limit ? input_value(e, output->limit) : NULL;
  Emitter after = *e;
  after.before = after_call(cfg, call);
  if (!limit || !after.before || call->result_count != 1 || op_result(call)->type != limit->type)
    return;
  Value *least = ir_constant(e->ir, limit->type,
                             int_wrap(e->ir->arena, output->range.low, output->width, UNSIGNED));
  Value *choice[] = {emit_at_most(&after, limit, least, output->signedness), least, limit};
  Value *most = op_result(emit(&after, OP_SELECT, choice, countof(choice), limit->type));
  Value *holds = emit_at_most(&after, op_result(call), most, output->signedness);
  emit(&after, OP_ASSUME, &holds, 1, NULL);
}

// The result keeps its identity, as a copy of the formula, and the call gets another.
static void replace_result(Emitter *e, Op *call) {
  const Output *output = &e->summary->result;
  Value *result = call->result_count == 1 ? op_result(call) : NULL;
  if (!result || !output->width || result->width != output->width)
    return;
  if (!formula_operands(e, output, &(ValueVec){0})) {
    result->attributes = with_range(e->ir->arena, result->attributes, output);
    return;
  }
  Value *value = output_value(e, output, result->type);
  Op *copy = emit(e, OP_COPY, &value, 1, result->type);
  Value *unused = op_result(copy);
  copy->results[0] = result;
  result->def = copy;
  call->results[0] = unused;
  unused->def = call;
}

static void expand_call(Instance *instance, const Cfg *cfg, Op *call, const CallSite *site) {
  const NodeVec *targets = &site->targets->nodes;
  uint32_t count = call->operand_count - (site->kind == CALL_INDIRECT && !call->data.callee.length);
  if (targets->count > MAX_INFORMED_TARGETS) {
    vec_push(cfg->ir->arena, &instance->uninformed, call);
    return;
  }
  vec_each (callee, targets) {
    const FunctionSummary *summary = summary_of(instance->program, *callee);
    Emitter e = emitter_for(instance, call, summary, call->operands, count);
    InstanceCall bound = {call, *callee, keep_demanded_inputs(&e)};
    vec_push(e.ir->arena, &instance->calls, bound);
    // Within a recursion, the callee's outputs are not known yet.
    if (*callee == call_site_callee(site) && (*callee)->component != instance->node->component) {
      store_outputs(&e, cfg, call);
      replace_result(&e, call);
      assume_limit(&e, cfg, call);
    }
  }
}

// ---- What calls write ----

// The addresses of the private variables that the function reads, one for each.
static ValueVec privates_read(Instance *instance, const Cfg *cfg) {
  Arena *arena = cfg->ir->arena;
  ValueVec addresses = {0};
  Map seen = {0};
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block) {
      Variable *variable = op->code == OP_LOAD ? variable_accessed(op, &(Cells){0}) : NULL;
      if (variable && variable->is_asynchronous && !(op->flags & FLAG_ORDERED)) {
        op->flags |= FLAG_ORDERED;
        *map_slot(arena, &instance->unsettled, op->id) = op;
      }
      void **slot = variable && variable->is_private && !variable->is_constant
                        ? map_slot(arena, &seen, (uintptr_t)variable)
                        : NULL;
      if (slot && !*slot)
        vec_push(arena, &addresses, *slot = address_of_variable(instance, variable));
    }
  return addresses;
}

// A thread that waits in unseen code lets `main` go on, so there any variable may be written.
static bool is_exposed_to(const Instance *instance, const Variable *variable) {
  return variable->is_exposed || summary_of(instance->program, instance->node)->runs_beside_main;
}

static void note_writes(Instance *instance, Op *call, const Effects *effects,
                        const ValueVec *privates) {
  Arena *arena = instance->subject->arena;
  if (effects_are_none(effects))
    call->flags |= FLAG_NO_WRITE;
  if (call->flags & FLAG_ARGUMENTS_OR_INACCESSIBLE && effects->runs_unseen_code)
    return; // its attributes say more
  CallWrites writes = {.writes_escaped =
                           effects->writes_escaped ||
                           (effects->variables && instance->environment.has_no_privates),
                       .writes_library = effects->writes_library};
  vec_each (write, &effects->writes) {
    bool is_passed = write->parameter < call->operand_count &&
                     call->operands[write->parameter]->type->kind == TYPE_POINTER;
    const Value *global = write->variable ? address_of_variable(instance, write->variable) : NULL;
    bool is_known = global || is_passed || write->parameter == NO_INDEX;
    writes.writes_escaped |= !is_known;
    if (is_known)
      vec_push(arena, &writes.written,
               (Written){global, write->parameter, write->offset, write->bytes, write->region});
  }
  for (uint32_t i = 0; (effects->variables || effects->runs_unseen_code) && i < privates->count;
       i++) {
    const Variable *variable = variable_at(privates->at[i]);
    if (effects_include(effects, variable) ||
        (effects->runs_unseen_code && is_exposed_to(instance, variable)))
      vec_push(arena, &writes.written, (Written){.global = privates->at[i]});
  }
  *map_slot(arena, &instance->environment.calls, call->id) =
      arena_copy(arena, &writes, sizeof writes);
}

// A call with unlisted writes lists each private variable that those include, unless that would
// take quadratic space. `privates` is then emptied.
static void note_calls(Instance *instance, const OpVec *calls, ValueVec *privates) {
  WholeProgram *program = instance->program;
  Arena *arena = instance->subject->arena;
  const Effects **effects = arena_array(arena, const Effects *, calls->count);
  uint64_t pairs = 0;
  for (uint32_t i = 0; i < calls->count; i++) {
    const CallSite *site = call_graph_site(program->graph, instance->node->unit, calls->at[i]);
    effects[i] = effects_of_call(program, site, calls->at[i], arena);
    pairs += effects[i]->variables || effects[i]->runs_unseen_code ? privates->count : 0;
  }
  instance->environment.has_no_privates = pairs > MAX_PRIVATE_PAIRS;
  if (instance->environment.has_no_privates)
    privates->count = 0;
  for (uint32_t i = 0; i < calls->count; i++)
    note_writes(instance, calls->at[i], effects[i], privates);
}

static void note_interruptions(Instance *instance, const Cfg *cfg) {
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block)
      if (op->code == OP_LOAD && op->flags & FLAG_ORDERED && !(op->flags & FLAG_ATOMIC))
        note_writes(instance, op, &instance->program->interruptions, &(ValueVec){0});
}

// ---- The function's own inputs and outputs ----

static void keep_outputs(Instance *instance, const Cfg *cfg) {
  Subject *subject = instance->subject;
  const ValueVec *parameters = &subject->function->body->first->parameters;
  Effects effects =
      effects_of_body(instance->program, instance->node,
                      &(Subject){.function = subject->function, .cfg = (Cfg *)cfg}, subject->arena);
  vec_each (write, &effects.writes)
    if (write->bytes && write->bytes <= sizeof(uint64_t) &&
        (write->kind == TYPE_INTEGER || write->kind == TYPE_POINTER))
      vec_push(subject->arena, &instance->outputs, *write);
  vec_each (block, &cfg->blocks) {
    if ((*block)->last->code != OP_RETURN)
      continue;
    Emitter e = emitter_for(instance, (*block)->last, NULL, NULL, 0);
    ValueVec values = {0};
    vec_each (output, &instance->outputs) {
      Value *base = output->variable ? address_of_variable(instance, output->variable)
                                     : parameters->at[output->parameter];
      const Type *type = type_for(&e, 8 * output->bytes, output->kind == TYPE_POINTER);
      Value *value = type->width == 8 * output->bytes
                         ? emit_load(&e, base, output->offset, type, output->region)
                         : NULL;
      vec_push(subject->arena, &values, value);
    }
    vec_push(subject->arena, &instance->returns,
             (InstanceReturn){(*block)->last, keep(&e, values.at, values.count)});
  }
}

static Value *pointer_into(Instance *instance, Extent extent) {
  Ir *ir = instance->subject->function->ir;
  Global *unnamed = extent.variable ? NULL : llvm_foreign_global(ir->arena, STR("object"));
  if (unnamed) {
    unnamed->bytes = extent.bytes;
    unnamed->is_alias = true;
  }
  Value *base =
      unnamed ? address_of(instance, unnamed) : address_of_variable(instance, extent.variable);
  if (!extent.offset)
    return base;
  Value *offset = ir_constant(ir, ir_integer_type(ir, base->width), int_of_unsigned(extent.offset));
  Op *step = op_new_with_result(ir, OP_PTR_ADD, (Value *[]){base, offset}, 2, base->type);
  step->flags = FLAG_INBOUNDS | FLAG_NSW | FLAG_NUW;
  return op_result(step);
}

static void replace_parameter(Value **use, const Block *entry, Value *const *arguments) {
  if (!(*use)->def && (*use)->owner == entry)
    *use = arguments[(*use)->index];
}

// A pointer into a known object becomes a constant, so that the object's size and contents count.
// One that is passed `byval` leads to a copy instead.
static void keep_own_inputs(Instance *instance, const Cfg *cfg) {
  const Block *entry = cfg->blocks.at[0];
  const ValueVec *parameters = &entry->parameters;
  Value **arguments = arena_array(cfg->ir->arena, Value *, parameters->count);
  bool is_special = false;
  for (uint32_t i = 0; i < parameters->count; i++) {
    bool is_known = instance->context->extents[i].bytes &&
                    !instance->subject->function->copies_arguments &&
                    parameters->at[i]->type == llvm_plain_pointer(reader_of(instance));
    arguments[i] =
        is_known ? pointer_into(instance, instance->context->extents[i]) : parameters->at[i];
    is_special |= is_known;
  }
  for (uint32_t b = 0; is_special && b < cfg->blocks.count; b++) {
    block_each_op (op, cfg->blocks.at[b])
      for (uint32_t i = 0; i < op->operand_count; i++)
        replace_parameter(&op->operands[i], entry, arguments);
    block_each_edge (edge, cfg->blocks.at[b])
      vec_each (argument, &edge->arguments)
        replace_parameter(argument, entry, arguments);
  }
  Emitter e = emitter_for(instance, entry->first, summary_of(instance->program, instance->node),
                          arguments, parameters->count);
  instance->inputs = keep_demanded_inputs(&e);
  // Loads are taken for the same only if their types for alias analysis are.
  for (uint32_t i = 0; i < e.summary->inputs.count; i++)
    if (e.inputs[i] && e.summary->inputs.at[i].kind == INPUT_READ)
      e.inputs[i]->def->data.access.tag = e.summary->inputs.at[i].tag;
}

static OpVec calls_in(const Region *body, const Cfg *cfg, Arena *arena) {
  OpVec calls = {0};
  region_each_block (block, body)
    for (Op *op = !cfg || cfg_is_reachable(cfg, block) ? block->first : NULL; op; op = op->next)
      if (op->code == OP_CALL && !str_starts_with(op->data.callee, "llvm."))
        vec_push(arena, &calls, op);
  return calls;
}

static void assign_regions(Instance *instance, const Cfg *cfg) {
  Arena *arena = cfg->ir->arena;
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block) {
      uint32_t bytes;
      bool fills = op_fills_memory(op, &bytes);
      if (op->code != OP_LOAD && op->code != OP_STORE && !fills)
        continue;
      uint32_t region = call_graph_region(instance->program->graph, instance->node->unit, op);
      if (!fills) {
        op->data.access.region = is_device_access(op) ? REGION_OUTSIDE : region;
      } else if (region) {
        CallWrites *writes = *map_slot(arena, &instance->environment.calls, op->id) =
            arena_new(arena, CallWrites);
        vec_push(arena, &writes->written, (Written){.bytes = bytes, .region = region});
      }
    }
}

static void expand(void *context, Cfg *cfg) {
  Instance *instance = context;
  const CallGraph *graph = instance->program->graph;
  const Unit *unit = instance->node->unit;
  instance->is_expanded = true;
  assign_regions(instance, cfg);
  if (instance->context)
    keep_own_inputs(instance, cfg);
  if (instance->wants_outputs)
    keep_outputs(instance, cfg);
  OpVec calls = calls_in(instance->subject->function->body, cfg, cfg->ir->arena);
  vec_each (call, &calls)
    if (call_graph_site(graph, unit, *call))
      expand_call(instance, cfg, *call, call_graph_site(graph, unit, *call));
  ValueVec privates = privates_read(instance, cfg);
  note_calls(instance, &calls, &privates);
  if (!effects_are_none(&instance->program->interruptions))
    note_interruptions(instance, cfg);
  vec_each (address, &privates)
    if (is_exposed_to(instance, variable_at(*address)))
      vec_push(cfg->ir->arena, &instance->environment.exposed, *address);
}

static bool read_constant(void *context, Arena *arena, const Global *global, uint64_t offset,
                          uint32_t bytes, Int *value) {
  (void)context;
  const Variable *variable = global->identity;
  return variable && variable->is_constant &&
         variable_initial_value(variable, arena, offset, bytes, value);
}

Instance *instance_new(WholeProgram *program, const CallNode *node, Arena *arena,
                       const Context *context, bool wants_outputs) {
  LinkedUnit *home = node->symbol->home;
  Instance *instance = arena_new(arena, Instance);
  *program->graph->link->blamed = home->unit->source;
  Subject *subject = subject_load(&home->loader, arena, node->definition);
  *instance = (Instance){program, node,
                         subject, {instance, expand, .read_constant = read_constant},
                         context, .wants_outputs = wants_outputs};
  instance->environment.inlines_all = summary_of(program, node)->inlines_all;
  if (!subject->flat)
    subject->function->environment = &instance->environment;
  OpVec calls = calls_in(subject->function->body, NULL, arena);
  subject_prepare(subject);
  if (!instance->is_expanded)
    subject->function->environment = NULL;
  vec_each (call, &calls)
    if ((*call)->code != OP_CALL || op_is_erased(*call))
      vec_push(arena, &instance->inlined, *call);
  return instance;
}

// ---- Demands ----

static void add_guards(Slice *slice, const Block *block, bool *is_added) {
  for (; block && !is_added[cfg_info(slice->cfg, block)->order];
       block = cfg_info(slice->cfg, block)->dominator) {
    is_added[cfg_info(slice->cfg, block)->order] = true;
    slice_add_branch(slice, block);
  }
}

static void add_kept(Slice *slice, const Kept *kept) {
  for (uint32_t i = 0; kept->keeper && i < kept->keeper->operand_count; i++)
    slice_add(slice, kept->keeper->operands[i]);
}

// What a load gives is demanded, but not the address that it comes from.
static void add_demanded_sources(Slice *slice, const Value *value, bool *is_added) {
  const Cfg *cfg = slice->cfg;
  const HoistedRead *read;
  for (const Loop *loop = cfg_info(cfg, value_block(value))->loop;
       loop && (read = prepared_hoisted(cfg, loop, value)) && read->on_entry; loop = loop->parent)
    slice_add(slice, read->on_entry);
  if (!value->def || (value->def->code != OP_LOAD && value->def->code != OP_CALL))
    slice_add_sources(slice, value);
  if (!value->def)
    add_guards(slice, cfg_info(cfg, value->owner)->dominator, is_added);
}

static void add_limit(Slice *slice, const Instance *instance, const Value *value) {
  const Op *call = value_def_if(value, OP_CALL);
  const CallSite *site =
      call ? call_graph_site(instance->program->graph, instance->node->unit, call) : NULL;
  const CallNode *callee = site ? call_site_callee(site) : NULL;
  const Output *result = callee ? &summary_of(instance->program, callee)->result : NULL;
  if (result && result->has_limit && result->limit < call->operand_count)
    slice_add(slice, call->operands[result->limit]);
}

Slice instance_demands(const Instance *instance) {
  const Cfg *cfg = instance->subject->cfg;
  Slice slice = slice_new(cfg);
  bool *is_added = arena_array(cfg->ir->arena, bool, cfg->blocks.count);
  vec_each (loop, &cfg->loops)
    vec_each (exit, &(*loop)->exits)
      slice_add_branch(&slice, (*exit)->from);
  vec_each (call, &instance->calls)
    add_kept(&slice, &call->inputs);
  vec_each (loop, &cfg->loops)
    add_guards(&slice, cfg_info(cfg, (*loop)->header)->dominator, is_added);
  vec_each (call, &instance->calls)
    if (call->inputs.keeper || call->callee->component == instance->node->component)
      add_guards(&slice, cfg_info(cfg, call->call->block)->dominator, is_added);
  for (const Value *value; (value = slice_next(&slice));) {
    add_demanded_sources(&slice, value, is_added);
    add_limit(&slice, instance, value);
  }
  return slice;
}
