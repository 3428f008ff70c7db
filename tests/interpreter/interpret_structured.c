// The operations of scf, affine and FIR, run from their definitions and not by way of a lowering.
// Induction variables count in unbounded integers. What a loop carries waits in its results.
#include "interpreter/interpret_state.h"
#include "ir/regions.h"

// An affine expression is poison if any step of it leaves the signed 64 bits.
static Int evaluate_form(Interpreter *it, Form form, Value *const *inputs) {
  static Int (*const functions[])(Arena *, Int, Int) = {
      [FORM_ADD] = int_add,           [FORM_SUB] = int_sub,         [FORM_MUL] = int_mul,
      [FORM_FLOORDIV] = int_floordiv, [FORM_CEILDIV] = int_ceildiv, [FORM_MOD] = int_mod};
  if (form->kind == FORM_CONSTANT)
    return int_of(form->number);
  if (form->kind == FORM_INPUT) {
    Int bits = run_read(it, inputs[form->number]);
    return is_poison(bits) ? POISON : int_of(int_to_int64(bits));
  }
  Int left = evaluate_form(it, form->left, inputs);
  Int right = form->right ? evaluate_form(it, form->right, inputs) : INT_ZERO;
  if (form->kind >= FORM_FLOORDIV && form->kind <= FORM_MOD)
    run_require(it, !is_poison(right) && int_sign(right) > 0, RUN_UNDEFINED_BEHAVIOUR);
  if (is_poison(left) || is_poison(right))
    return POISON;
  if (form->kind == FORM_NONNEGATIVE || form->kind == FORM_ZERO)
    return int_of(form->kind == FORM_ZERO ? int_sign(left) == 0 : int_sign(left) >= 0);
  Int result = form->kind == FORM_NEG ? int_neg(it->scratch, left)
                                      : functions[form->kind](it->scratch, left, right);
  return int_fits_int64(result) ? result : POISON;
}

Int run_affine_result(Interpreter *it, const AffineMap *map, uint32_t result,
                      Value *const *inputs) {
  return evaluate_form(it, affine_map_form(it->function.ir->pool, map, result), inputs);
}

// The results of a map, taken in order.
typedef struct {
  const AffineMap *map;
  Value *const *inputs;
  uint32_t next;
} MapReader;

// The minimum or maximum of the next `count` results.
static Int next_extreme(Interpreter *it, MapReader *reader, uint32_t count, Int pick(Int, Int)) {
  Int extreme = run_affine_result(it, reader->map, reader->next++, reader->inputs);
  while (--count) {
    Int value = run_affine_result(it, reader->map, reader->next++, reader->inputs);
    extreme = is_poison(extreme) || is_poison(value) ? POISON : pick(extreme, value);
  }
  return extreme;
}

static void run_affine_apply(Interpreter *it, const Op *op) {
  MapReader reader = {&op->data.affine->map, op->operands, 0};
  Int value = next_extreme(it, &reader, reader.map->results.count,
                           op->code == OP_AFFINE_MIN ? int_min : int_max);
  run_write(it, op_result(op), run_fit(it, op_result(op)->type, value));
}

static Value *const *parameters_of(const Region *region) {
  return region->first->parameters.at;
}

// Gives the results of `op` the last operands of `source`: itself, or a terminator inside it.
static void take_results(Interpreter *it, const Op *op, const Op *source) {
  if (op->result_count)
    run_transfer(it, op->results, source->operands + source->operand_count - op->result_count,
                 op->result_count);
}

static void run_arm(Interpreter *it, const Op *op, uint32_t index) {
  if (index < op->region_count && op->regions[index]->first)
    take_results(it, op, run_region(it, op->regions[index]));
}

static void run_affine_if(Interpreter *it, const Op *op) {
  MapReader reader = {&op->data.affine->map, op->operands, 0};
  uint32_t count = reader.map->results.count;
  Int all_hold = count ? next_extreme(it, &reader, count, int_min) : INT_ONE;
  run_require(it, !is_poison(all_hold), RUN_UNDEFINED_BEHAVIOUR);
  run_arm(it, op, int_is(all_hold, 0));
}

static void run_switch(Interpreter *it, const Op *op) {
  Int selector = run_read_number(it, op->operands[0], UNSIGNED);
  uint32_t arm = op->data.cases.count;
  while (arm && !int_equal(op->data.cases.at[arm - 1], selector))
    arm--;
  run_arm(it, op, arm);
}

static const Op *run_iteration(Interpreter *it, const Op *loop, const Region *body) {
  if (it->host.iteration && it->run.values == it->run.outermost_values)
    it->host.iteration(it->host.context, it, loop);
  return run_region(it, body);
}

static void run_while(Interpreter *it, const Op *op) {
  for (const Op *source = op;; source = run_iteration(it, op, op->regions[1])) {
    run_transfer(it, parameters_of(op->regions[0]), source->operands, source->operand_count);
    const Op *condition = run_region(it, op->regions[0]);
    if (int_is(run_read_number(it, condition->operands[0], UNSIGNED), 0)) {
      take_results(it, op, condition);
      return;
    }
    run_transfer(it, parameters_of(op->regions[1]), condition->operands + 1, op->result_count);
  }
}

// The values first, first + step, ... of an induction variable.
typedef struct {
  Int first, step, trips;
} Counter;

static Int counter_at(Interpreter *it, Counter counter, Int trip) {
  return int_add(it->scratch, counter.first, int_mul(it->scratch, trip, counter.step));
}

static void write_number(Interpreter *it, const Value *value, Int number) {
  run_write(it, value, run_fit(it, value->type, number));
}

// Up to `end`, which is left out. The step must be positive, and the last step must not overflow.
static Counter count_up(Interpreter *it, Int first, Int end, Int step, uint32_t width,
                        Signedness signedness) {
  Arena *arena = it->scratch;
  run_require(it, !is_poison(first) && !is_poison(end) && int_sign(step) > 0,
              RUN_UNDEFINED_BEHAVIOUR);
  Counter counter = {first, step,
                     int_max(INT_ZERO, int_ceildiv(arena, int_sub(arena, end, first), step))};
  run_require(it, machine_fits(arena, counter_at(it, counter, counter.trips), width, signedness),
              RUN_UNDEFINED_BEHAVIOUR);
  return counter;
}

// For a loop of scf or FIR, whose lower bound, upper bound and step are `stride` operands apart.
static Counter operand_counter(Interpreter *it, const Op *op, uint32_t dimension, uint32_t stride) {
  Signedness signedness = op->flags & FLAG_UNSIGNED_LOOP ? UNSIGNED : SIGNED;
  Value *const *bounds = op->operands + dimension;
  Int first = run_read_number(it, bounds[0], signedness);
  Int end = run_read_number(it, bounds[stride], signedness);
  Int step = run_read_number(it, bounds[stride + stride], signedness);
  if (op->code == OP_FOR || op->code == OP_PARALLEL)
    return count_up(it, first, end, step, bounds[0]->width, signedness);
  // Fortran includes the end, and counts either way.
  Arena *arena = it->scratch;
  run_require(it, !int_is(step, 0) || op->code == OP_FIR_ITERATE_WHILE, RUN_UNDEFINED_BEHAVIOUR);
  Int trips = int_truncdiv(arena, int_add(arena, int_sub(arena, end, first), step), step);
  bool runs_once = op->code == OP_FIR_DO_LOOP && it->host.always_runs_do_loops;
  return (Counter){first, step, int_max(trips, int_of(runs_once))};
}

// The two maps of an affine loop.
typedef struct {
  MapReader lower, upper;
} AffineBounds;

static AffineBounds affine_bounds(const Op *op) {
  const AffineData *data = op->data.affine;
  return (AffineBounds){{&data->map, op->operands, 0},
                        {&data->upper, op->operands + affine_map_inputs(&data->map), 0}};
}

static Counter next_affine_counter(Interpreter *it, AffineBounds *bounds, int64_t lower_count,
                                   int64_t upper_count, int64_t step) {
  Int first = next_extreme(it, &bounds->lower, (uint32_t)lower_count, int_max);
  Int end = next_extreme(it, &bounds->upper, (uint32_t)upper_count, int_min);
  return count_up(it, first, end, int_of(step), 64, SIGNED);
}

static Counter affine_for_counter(Interpreter *it, const Op *op) {
  const AffineData *data = op->data.affine;
  AffineBounds bounds = affine_bounds(op);
  return next_affine_counter(it, &bounds, data->map.results.count, data->upper.results.count,
                             data->step);
}

// Runs a loop with one induction variable. A fir.iterate_while also stops when the first value
// that it carries is false.
static void run_counted(Interpreter *it, const Op *op, Counter counter) {
  Value *const *parameters = parameters_of(op->regions[0]);
  uint32_t count = loop_carried_count(op), has_final = op->result_count - count;
  Value *const *carried = count ? op->results + has_final : NULL;
  Int trip = INT_ZERO;
  for (const Op *source = op;; trip = int_plus(it->scratch, trip, 1)) {
    if (count)
      run_transfer(it, carried, source->operands + source->operand_count - count, count);
    bool is_stopped = count && op->code == OP_FIR_ITERATE_WHILE &&
                      int_is(run_read_number(it, carried[0], UNSIGNED), 0);
    if (is_stopped || int_equal(trip, counter.trips))
      break;
    write_number(it, parameters[0], counter_at(it, counter, trip));
    run_transfer(it, parameters + 1, carried, count);
    source = run_iteration(it, op, op->regions[0]);
  }
  Int final = counter_at(it, counter, trip);
  bool fits = machine_fits(it->scratch, final, parameters[0]->width, SIGNED);
  // Of the loops whose last step may overflow, this one goes on to test the outcome.
  run_require(it, fits || op->code != OP_FIR_ITERATE_WHILE, RUN_UNDEFINED_BEHAVIOUR);
  if (has_final)
    write_number(it, op_result(op), fits ? final : POISON);
}

static void combine(Interpreter *it, OpCode code, Value *total, Value *term) {
  Value *operands[] = {total, term};
  Op op = {
      .code = code, .operands = operands, .operand_count = 2, .results = &total, .result_count = 1};
  Int values[] = {run_read(it, total), run_read(it, term)}, result;
  run_require(it, op_evaluate(it->scratch, &op, values, &result) <= EVALUATED_POISON,
              RUN_UNSUPPORTED);
  run_write(it, total, result);
}

// Takes what one iteration of a parallel loop yields into the results.
static void reduce(Interpreter *it, const Op *op, const Op *exit) {
  for (uint32_t i = 0; i < op->result_count; i++) {
    if (op->code == OP_AFFINE_PARALLEL) {
      combine(it, reduction_code(op->data.affine->parallel->reductions.at[i]), op->results[i],
              exit->operands[i]);
    } else {
      Value *arguments[] = {op->results[i], exit->operands[i]};
      run_transfer(it, parameters_of(exit->regions[i]), arguments, 2);
      run_transfer(it, &op->results[i], run_region(it, exit->regions[i])->operands, 1);
    }
  }
}

// Runs the body at every point of a box, one dimension for each of its parameters.
static void run_nest(Interpreter *it, const Op *op, const Counter *counters) {
  const ValueVec *variables = &op->regions[0]->first->parameters;
  Int points = INT_ONE;
  for (uint32_t i = 0; i < variables->count; i++) {
    // As in a nest of loops, the outer dimensions need fuel even if an inner one is empty.
    if (int_is(counters[i].trips, 0))
      run_require(it, int_at_most(points, int_of_unsigned(it->run.fuel)), RUN_OUT_OF_FUEL);
    points = int_mul(it->scratch, points, counters[i].trips);
  }
  for (Int point = INT_ZERO; int_less(point, points); point = int_plus(it->scratch, point, 1)) {
    Int rest = point;
    for (uint32_t i = variables->count; i--;) {
      Int trip = int_mod(it->scratch, rest, counters[i].trips);
      write_number(it, variables->at[i], counter_at(it, counters[i], trip));
      rest = int_floordiv(it->scratch, rest, counters[i].trips);
    }
    reduce(it, op, run_iteration(it, op, op->regions[0]));
  }
}

static uint32_t dimensions(const Op *op) {
  return op->regions[0]->first->parameters.count;
}

// The local and reduction variables of a fir.do_concurrent.loop are not modelled.
static void run_parallel(Interpreter *it, const Op *op) {
  uint32_t count = dimensions(op);
  run_require(it, op->operand_count == 3 * count + op->result_count, RUN_UNSUPPORTED);
  Counter *counters = arena_array(it->scratch, Counter, count);
  for (uint32_t i = 0; i < count; i++)
    counters[i] = operand_counter(it, op, i, count);
  take_results(it, op, op);
  run_nest(it, op, counters);
}

// Shared outputs, which are tensors, are not modelled.
static void run_forall(Interpreter *it, const Op *op) {
  run_require(it, !op->result_count, RUN_UNSUPPORTED);
  uint32_t count = dimensions(op);
  Int *bounds = arena_array(it->scratch, Int, 3 * count);
  Value *const *dynamic = op->operands;
  for (uint32_t i = 0; i < 3 * count; i++) {
    int64_t bound = op->data.mixed.at[i];
    bounds[i] = bound == DYNAMIC ? run_read_number(it, *dynamic++, SIGNED) : int_of(bound);
  }
  Counter *counters = arena_array(it->scratch, Counter, count);
  for (uint32_t i = 0; i < count; i++)
    counters[i] = count_up(it, bounds[i], bounds[count + i], bounds[2 * count + i], 64, SIGNED);
  run_nest(it, op, counters);
}

static void run_affine_parallel(Interpreter *it, const Op *op) {
  const AffineParallel *parallel = op->data.affine->parallel;
  AffineBounds bounds = affine_bounds(op);
  Counter *counters = arena_array(it->scratch, Counter, dimensions(op));
  for (uint32_t i = 0; i < dimensions(op); i++)
    counters[i] = next_affine_counter(it, &bounds, parallel->lower_groups.at[i],
                                      parallel->upper_groups.at[i], parallel->steps.at[i]);
  for (uint32_t i = 0; i < op->result_count; i++) {
    Int identity;
    run_require(it,
                reduction_identity(it->scratch, reduction_code(parallel->reductions.at[i]),
                                   type_scalar(op->results[i]->type), &identity),
                RUN_UNSUPPORTED);
    run_write(it, op->results[i], identity);
  }
  run_nest(it, op, counters);
}

static void run_if(Interpreter *it, const Op *op) {
  run_arm(it, op, int_is(run_read_number(it, op->operands[0], UNSIGNED), 0));
}

static void run_once(Interpreter *it, const Op *op) {
  run_arm(it, op, 0);
}

static void run_for(Interpreter *it, const Op *op) {
  run_counted(it, op, operand_counter(it, op, 0, 1));
}

static void run_affine_for(Interpreter *it, const Op *op) {
  run_counted(it, op, affine_for_counter(it, op));
}

bool run_structured_op(Interpreter *it, const Op *op) {
  static void (*const runners[OP_CODE_COUNT])(Interpreter *, const Op *) = {
      [OP_IF] = run_if,
      [OP_FIR_IF] = run_if,
      [OP_AFFINE_IF] = run_affine_if,
      [OP_INDEX_SWITCH] = run_switch,
      [OP_EXECUTE_REGION] = run_once,
      [OP_FIR_DO_CONCURRENT] = run_once,
      [OP_WHILE] = run_while,
      [OP_FOR] = run_for,
      [OP_FIR_DO_LOOP] = run_for,
      [OP_FIR_ITERATE_WHILE] = run_for,
      [OP_AFFINE_FOR] = run_affine_for,
      [OP_PARALLEL] = run_parallel,
      [OP_FIR_DO_CONCURRENT_LOOP] = run_parallel,
      [OP_FORALL] = run_forall,
      [OP_AFFINE_PARALLEL] = run_affine_parallel,
      [OP_AFFINE_APPLY] = run_affine_apply,
      [OP_AFFINE_MIN] = run_affine_apply,
      [OP_AFFINE_MAX] = run_affine_apply,
  };
  if (runners[op->code])
    runners[op->code](it, op);
  return runners[op->code];
}
