// The interpreter's core: values, blocks, edges and calls. A run that ends early jumps to `stop`.
#include "interpreter/interpret_state.h"

// Regions and calls recurse; a run that nests deeper is unsupported.
enum { MAX_NESTING = 600 };

void run_stop(Interpreter *it, Outcome outcome) {
  it->run.outcome = outcome;
  longjmp(it->stop, 1);
}

// The value of an operation that is in no block: one of LLVM's constants and constant expressions.
static bool evaluate_constant(Interpreter *it, const Op *op, uint32_t depth, Int *result) {
  Int operands[3];
  *result = INT_ZERO;
  if (op->code == OP_UNDEF)
    return true;
  if (op->code == OP_GLOBAL)
    return run_global_address(it, op, result);
  if (op->operand_count > countof(operands) || op->result_count > 1 || depth > MAX_NESTING)
    return false;
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (!op->operands[i]->def ||
        !evaluate_constant(it, op->operands[i]->def, depth + 1, &operands[i]))
      return false;
  return op_evaluate(it->scratch, op, operands, result) <= EVALUATED_POISON;
}

Int run_read(Interpreter *it, const Value *value) {
  if (value_block(value))
    return it->run.values[value->id];
  if (value_constant(value))
    return *value_constant(value);
  Int result;
  run_require(it, evaluate_constant(it, value->def, 0, &result), RUN_UNSUPPORTED);
  return result;
}

Int run_read_number(Interpreter *it, const Value *value, Signedness signedness) {
  Int bits = run_read(it, value);
  run_require(it, !is_poison(bits), RUN_UNDEFINED_BEHAVIOUR);
  return machine_read(it->scratch, bits, value->width, signedness);
}

static bool is_true(Interpreter *it, const Value *condition) {
  return !int_is(run_read_number(it, condition, UNSIGNED), 0);
}

static bool meets_attributes(Arena *arena, const Value *value, Int bits) {
  const ValueAttributes *attributes = value->attributes;
  if (attributes->alignment && bits.low % attributes->alignment)
    return false;
  if (!attributes->has_range)
    return true;
  uint32_t width = type_scalar(value->type)->width;
  return int_at_most(
      machine_compute(arena, MACHINE_SUB, bits, attributes->first, width, UNSIGNED),
      machine_compute(arena, MACHINE_SUB, attributes->last, attributes->first, width, UNSIGNED));
}

void run_write(Interpreter *it, const Value *value, Int bits) {
  if (value->attributes) {
    if (!is_poison(bits) && !meets_attributes(it->scratch, value, bits))
      bits = POISON;
    run_require(it, !is_poison(bits) || !value->attributes->is_defined, RUN_UNDEFINED_BEHAVIOUR);
  }
  it->run.values[value->id] = bits;
}

// The contents of `values`, with room for `spare` more after them. The next call overwrites them.
static Int *read_all(Interpreter *it, Value *const *values, uint32_t count, uint32_t spare) {
  IntVec *buffer = &it->run.buffer;
  if (count + spare >= buffer->capacity) {
    buffer->capacity = 2 * (count + spare) + 8;
    buffer->at = arena_take(it->scratch, buffer->capacity * sizeof(Int));
  }
  for (uint32_t i = 0; i < count; i++)
    buffer->at[i] = run_read(it, values[i]);
  return buffer->at;
}

static void write_all(Interpreter *it, Value *const *values, uint32_t count, const Int *contents) {
  for (uint32_t i = 0; i < count; i++)
    run_write(it, values[i], contents[i]);
}

void run_transfer(Interpreter *it, Value *const *to, Value *const *from, uint32_t count) {
  write_all(it, to, count, read_all(it, from, count, 0));
}

static Int *new_frame(Interpreter *it, const Ir *ir) {
  Int *values = arena_take(it->scratch, ir->value_count * sizeof(Int));
  for (uint32_t i = 0; i < ir->value_count; i++)
    values[i] = POISON;
  return values;
}

// Runs a body whose parameters are set. The next read overwrites what it returns.
static IntVec run_body(Interpreter *it, const Region *body) {
  const Op *exit = run_region(it, body);
  run_require(it, exit && exit->code == OP_RETURN, RUN_UNSUPPORTED);
  return (IntVec){.at = read_all(it, exit->operands, exit->operand_count, 0),
                  .count = exit->operand_count};
}

static void call_host(Interpreter *it, const Op *op) {
  // An aggregate of LLVM needs no value: its reader has made operations of the parts that it knows.
  if (!it->host.call && op_traits(op) & TRAIT_PURE && op->result_count == 1 &&
      op_result(op)->type->kind == TYPE_OTHER)
    return;
  run_require(it, it->host.call && !op->region_count, RUN_UNSUPPORTED);
  Int *operands = read_all(it, op->operands, op->operand_count, op->result_count);
  Int *results = memset(operands + op->operand_count, 0, op->result_count * sizeof(Int));
  Outcome outcome = it->host.call(it->host.context, op, operands, results);
  run_require(it, outcome == RUN_RETURNED, outcome);
  for (uint32_t i = 0; i < op->result_count; i++)
    run_write(it, op->results[i], run_fit(it, op->results[i]->type, results[i]));
}

static Callee *add_callee(Interpreter *it, Str name) {
  Arena *arena = it->function.ir->arena;
  return *strmap_slot(arena, &it->callees, name) = arena_new(arena, Callee);
}

static const Callee *find_callee(Interpreter *it, Str name) {
  Callee *callee = strmap_get(&it->callees, name);
  if (callee)
    return callee;
  callee = add_callee(it, name);
  const Program *program = it->program;
  if (program && program->read_callee && name.length) {
    Ir *ir = ir_new(it->function.ir->arena);
    const Function *function = program->read_callee(program->context, ir, name, UINT32_MAX);
    *callee = (Callee){ir, function ? function->body : NULL};
  }
  return callee;
}

// A call of LLVM may have another type than its callee.
static void require_alike(Interpreter *it, Value *const *a, uint32_t a_count, Value *const *b,
                          uint32_t b_count) {
  run_require(it, a_count == b_count, RUN_UNSUPPORTED);
  for (uint32_t i = 0; i < a_count; i++)
    run_require(it, a[i]->type->width == b[i]->type->width, RUN_UNSUPPORTED);
}

static void run_call(Interpreter *it, const Op *op) {
  const Callee *callee = find_callee(it, op->data.callee);
  if (!callee->body) {
    call_host(it, op);
    return;
  }
  const ValueVec *parameters = &callee->body->first->parameters;
  require_alike(it, parameters->at, parameters->count, op->operands, op->operand_count);
  const Int *arguments = read_all(it, op->operands, op->operand_count, 0);
  Int *caller = it->run.values;
  it->run.values = new_frame(it, callee->ir);
  write_all(it, parameters->at, parameters->count, arguments);
  IntVec results = run_body(it, callee->body);
  it->run.values = caller;
  require_alike(it, it->run.op->operands, results.count, op->results, op->result_count);
  write_all(it, op->results, results.count, results.at);
}

static void run_pure_op(Interpreter *it, const Op *op) {
  Int *operands = read_all(it, op->operands, op->operand_count, op->result_count);
  Int *results = operands + op->operand_count;
  Evaluation evaluation = op_evaluate(it->scratch, op, operands, results);
  run_require(it, evaluation != EVALUATED_UNDEFINED_BEHAVIOUR, RUN_UNDEFINED_BEHAVIOUR);
  if (evaluation == EVALUATED_NOT_MODELLED) {
    run_require(it, op->code == OP_FREEZE || op->code == OP_UNDEF, RUN_UNSUPPORTED);
    results[0] = INT_ZERO;
  }
  write_all(it, op->results, op->result_count, results);
}

static void run_op(Interpreter *it, const Op *op) {
  switch (op->code) {
  case OP_CALL:
    if (!run_memory_intrinsic(it, op))
      run_call(it, op);
    break;
  case OP_HOISTED: // it is never run, so its attributes are not violated
    break;
  case OP_OTHER:
    call_host(it, op);
    break;
  case OP_ASSUME:
    run_require(it, is_true(it, op->operands[0]), RUN_UNDEFINED_BEHAVIOUR);
    break;
  case OP_GUARD:
  case OP_ASSERT:
    run_require(it, is_true(it, op->operands[0]), RUN_ABORTED);
    break;
  default:
    if (op->code < OP_SLOT || !(run_memory_op(it, op) || run_structured_op(it, op)))
      run_pure_op(it, op);
  }
}

// Returns the terminator, or NULL if there is none. The loop of a fir.do_concurrent, though it ends
// its block, is run like any other operation.
static const Op *run_block(Interpreter *it, const Block *block) {
  run_require(it, it->run.fuel-- > 0, RUN_OUT_OF_FUEL);
  block_each_op (op, block) {
    it->run.op = op;
    if (!op->next && op_traits(op) & TRAIT_TERMINATOR && op->code != OP_FIR_DO_CONCURRENT_LOOP)
      return op;
    run_op(it, op);
  }
  return NULL;
}

// NULL if the terminator leaves its region.
static const Edge *choose_edge(Interpreter *it, const Op *op) {
  run_require(it, op->code != OP_UNREACHABLE, RUN_UNDEFINED_BEHAVIOUR);
  run_require(it, op->code != OP_OTHER, RUN_UNSUPPORTED);
  if (op->code == OP_BRANCH)
    return &op->edges[is_true(it, op->operands[0]) ? 0 : 1];
  if (op->code == OP_SWITCH) {
    Int selector = run_read_number(it, op->operands[0], UNSIGNED);
    for (uint32_t i = 0; i < op->data.cases.count; i++)
      if (int_equal(op->data.cases.at[i], selector))
        return &op->edges[i + 1];
  }
  return op->edge_count ? &op->edges[0] : NULL;
}

const Op *run_region(Interpreter *it, const Region *region) {
  run_require(it, ++it->run.nesting <= MAX_NESTING, RUN_UNSUPPORTED);
  const Op *exit = run_block(it, region->first);
  for (const Edge *edge; exit && (edge = choose_edge(it, exit)); exit = run_block(it, edge->to)) {
    run_transfer(it, edge->to->parameters.at, edge->arguments.at, edge->arguments.count);
    if (it->host.edge && it->run.values == it->run.outermost_values)
      it->host.edge(it->host.context, it, edge);
  }
  it->run.nesting--;
  return exit;
}

static Interpreter *interpreter_new(Callee function, Arena *scratch, Host host) {
  Interpreter *it = arena_new(function.ir->arena, Interpreter);
  it->function = function;
  it->scratch = scratch;
  it->host = host;
  return it;
}

Interpreter *interpreter_for_function(const Function *function, Arena *scratch, Host host) {
  Interpreter *it = interpreter_new((Callee){function->ir, function->body}, scratch, host);
  it->program = function->program;
  return it;
}

static Callee func_callee(Ir *ir, const Op *func) {
  return (Callee){ir, func->region_count && func->regions[0]->first ? func->regions[0] : NULL};
}

Interpreter *interpreter_for_func(Ir *ir, const Op *func, Arena *scratch, Host host) {
  Interpreter *it = interpreter_new(func_callee(ir, func), scratch, host);
  for (const Op *op = func->block ? func->block->first : func; op; op = op->next)
    if (op->code == OP_FUNC)
      *add_callee(it, op->data.callee) = func_callee(ir, op);
  return it;
}

static void run_outermost(Interpreter *it, const Int *arguments) {
  run_require(it, it->function.body, RUN_UNSUPPORTED);
  const ValueVec *parameters = &it->function.body->first->parameters;
  for (uint32_t i = 0; i < parameters->count; i++)
    run_write(it, parameters->at[i], run_argument(it, parameters->at[i], arguments[i]));
  it->run.results = run_body(it, it->function.body);
}

Outcome interpret(Interpreter *it, const Int *arguments, uint64_t fuel) {
  arena_reset(it->scratch);
  Int *values = new_frame(it, it->function.ir);
  it->run = (Run){.fuel = fuel, .values = values, .outermost_values = values};
  if (!setjmp(it->stop))
    run_outermost(it, arguments);
  return it->run.outcome;
}

IntVec interpreter_results(const Interpreter *it) {
  return it->run.results;
}

const Op *interpreter_last_op(const Interpreter *it) {
  return it->run.op;
}

Int interpreter_value(Interpreter *it, const Value *value) {
  if (value_block(value))
    return it->run.outermost_values[value->id];
  Int result;
  return evaluate_constant(it, value->def, 0, &result) ? result : POISON;
}
