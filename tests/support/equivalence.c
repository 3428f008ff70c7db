// A run is recorded as the list of all that can be seen of it, and two lists are compared.
#include "support/equivalence.h"

#include "ir/mlir/mlir.h"
#include "support/outcome.h"

typedef struct {
  Str what;
  const Type *type; // NULL for the start of a call
  Int value;
} Observation;

// One of the two programs.
typedef struct {
  Ir *ir;
  const Op *module;
  Arena scratch;
  Interpreter *interpreter;
  Outcome outcome;
  Vec(Observation) observations;
  uint64_t call_count;
} Subject;

static void observe(Subject *subject, Str what, const Type *type, Int value) {
  vec_push(&subject->scratch, &subject->observations, (Observation){what, type, value});
}

// Results are small, and depend on the callee and on how many calls came before. An operation that
// is known to be pure is no event, and its results depend on its operands instead.
static Outcome record_call(void *context, const Op *op, const Int *operands, Int *results) {
  Subject *subject = context;
  Str name = op->code == OP_CALL ? op->data.callee : mlir_op_name(op);
  bool is_event = op_traits(op) & TRAIT_WRITES;
  uint64_t hash = hash_mix(str_hash(name), is_event ? subject->call_count++ : 0);
  bool spreads_poison = false;
  if (is_event)
    observe(subject, name, NULL, INT_ZERO);
  for (uint32_t i = 0; i < op->operand_count; i++) {
    if (is_event) {
      observe(subject, name, op->operands[i]->type, operands[i]);
    } else {
      hash = hash_mix(hash, int_hash(operands[i]));
      spreads_poison |= is_poison(operands[i]);
    }
  }
  for (uint32_t i = 0; i < op->result_count; i++)
    results[i] = spreads_poison ? POISON : int_of((int64_t)(hash_mix(hash, i) % 11) - 2);
  return RUN_RETURNED;
}

static Int initial_memory(void *context, uint64_t address) {
  (void)context;
  return int_of_unsigned(hash_mix(1, address) % 23);
}

static void run(Subject *subject, const Op *func, const Int *arguments, uint64_t fuel) {
  subject->observations.count = subject->observations.capacity = 0;
  subject->call_count = 0;
  subject->outcome = interpret(subject->interpreter, arguments, fuel);
  if (subject->outcome != RUN_RETURNED)
    return;
  IntVec results = interpreter_results(subject->interpreter);
  const Op *exit = interpreter_last_op(subject->interpreter);
  for (uint32_t i = 0; i < results.count; i++)
    observe(subject, STR("a result"), exit->operands[i]->type, results.at[i]);
  vec_each (parameter, &func->regions[0]->first->parameters) {
    const Type *type = (*parameter)->type;
    IntVec elements = interpreter_argument_memory(subject->interpreter, *parameter);
    vec_each (element, &elements)
      observe(subject, STR("memory"), type->element, *element);
  }
}

static bool is_nan(const Observation *seen) {
  const FloatFormat *format = type_scalar(seen->type)->format;
  return format && !is_poison(seen->value) && float_classify(format, seen->value) == FLOAT_NAN;
}

static bool refines(const Observation *old, const Observation *new) {
  if (!str_equal(old->what, new->what) || !old->type != !new->type)
    return false;
  return !old->type || is_poison(old->value) || int_equal(old->value, new->value) ||
         (is_nan(old) && is_nan(new));
}

static const char *value_text(Arena *arena, Int value) {
  return is_poison(value) ? "poison" : int_text(arena, value);
}

// Describes how the last runs differ, if they do.
static void compare_runs(Text *report, const Subject *old, const Subject *new) {
  if (old->outcome == RUN_UNDEFINED_BEHAVIOUR)
    return;
  uint32_t old_count = old->observations.count, new_count = new->observations.count;
  for (uint32_t i = 0; i < old_count && i < new_count; i++) {
    const Observation *a = &old->observations.at[i], *b = &new->observations.at[i];
    if (!refines(a, b)) {
      text_format(report, "observation %u, %.*s: %s, became %.*s: %s", i, STR_ARG(a->what),
                  value_text(report->arena, a->value), STR_ARG(b->what),
                  value_text(report->arena, b->value));
      return;
    }
  }
  bool is_alike = old->outcome == new->outcome &&old_count == new_count;
  if (old->outcome == RUN_OUT_OF_FUEL ? new_count < old_count
                                      : !is_alike || old->outcome == RUN_UNSUPPORTED)
    text_format(report, "the original: %s after %u observations; the rewrite: %s after %u",
                outcome_name(old->outcome), old_count, outcome_name(new->outcome), new_count);
}

static Int random_float(Random *random, Arena *arena, const FloatFormat *format) {
  Int small = float_from_int(arena, format, int_of(random_between(random, 0, 4)));
  Int choices[] = {small, small, float_infinity(arena, format), float_nan(arena, format)};
  uint64_t choice = random_next(random) % (2 * countof(choices));
  if (choice >= countof(choices)) {
    Int bits = random_bits(random, arena, format->width > 64 ? 64 : format->width);
    return float_convert(arena, format->width > 64 ? &FLOAT_F64 : format, format, bits);
  }
  return random_next(random) % 2 ? choices[choice] : float_negate(arena, format, choices[choice]);
}

// Most runs take small numbers alone, so that their loops end.
static Int random_argument(Random *random, Arena *arena, const Type *type, bool is_extreme) {
  type = type_scalar(type);
  if (type->format)
    return random_float(random, arena, type->format);
  if (!type->width)
    return int_of(16);
  if (is_extreme && random_next(random) % 4)
    return random_bits(random, arena, type->width);
  return int_of(random_next(random) % 4 ? random_between(random, 0, 9)
                                        : random_between(random, -12, 12));
}

// How many values a parameter may take, or a number above any count of runs.
static uint64_t choice_count(const Value *parameter, Trials trials) {
  uint32_t width = type_scalar(parameter->type)->width;
  return width && width < 31 ? ((uint64_t)1 << width) + trials.with_poison : (uint64_t)1 << 32;
}

// 0 if there are too many to try each.
static uint32_t combination_count(const ValueVec *parameters, Trials trials) {
  uint64_t count = 1;
  for (uint32_t i = 0; i < parameters->count && count <= trials.runs; i++)
    count *= choice_count(parameters->at[i], trials);
  return count <= trials.runs ? (uint32_t)count : 0;
}

static void choose_arguments(Arena *arena, const ValueVec *parameters, Trials trials,
                             uint32_t number, Int *arguments) {
  Random random = {hash_mix(trials.seed, number)};
  bool is_exhaustive = combination_count(parameters, trials), is_extreme = number % 3 == 2;
  uint64_t digits = number;
  for (uint32_t i = 0; i < parameters->count; i++) {
    const Type *type = parameters->at[i]->type;
    uint64_t choices = choice_count(parameters->at[i], trials), digit = digits % choices;
    bool takes_poison = is_exhaustive ? digit == choices - 1 : random_next(&random) % 8 == 0;
    digits /= choices;
    if (trials.with_poison && takes_poison && type->kind != TYPE_OTHER)
      arguments[i] = POISON;
    else if (is_exhaustive)
      arguments[i] = int_of_unsigned(digit);
    else
      arguments[i] = random_argument(&random, arena, type, is_extreme);
  }
}

static const Op *prepare_func(Subject *subject, Str name, Trials trials) {
  Host host = {.context = subject,
               .call = record_call,
               .memory = initial_memory,
               .always_runs_do_loops = trials.always_runs_do_loops};
  block_each_op (op, subject->module->regions[0]->first)
    if (op->code == OP_FUNC && str_equal(op->data.callee, name)) {
      subject->interpreter = interpreter_for_func(subject->ir, op, &subject->scratch, host);
      return op;
    }
  cr_assert_fail("@%.*s is gone", STR_ARG(name));
  return NULL;
}

// A rewrite may enter more blocks for the same work.
enum { FUEL_RATIO = 16 };

static uint32_t compare_funcs(Text *report, Subject *old, Subject *new, Str name, Trials trials) {
  const Op *old_func = prepare_func(old, name, trials), *new_func = prepare_func(new, name, trials);
  const ValueVec *parameters = &old_func->regions[0]->first->parameters;
  uint32_t runs = combination_count(parameters, trials), returned = 0;
  Int *arguments = arena_array(report->arena, Int, parameters->count);
  for (uint32_t number = 0; number < (runs ? runs : trials.runs) && !report->length; number++) {
    choose_arguments(report->arena, parameters, trials, number, arguments);
    run(old, old_func, arguments, trials.fuel);
    if (old->outcome == RUN_UNDEFINED_BEHAVIOUR ||
        (old->outcome == RUN_OUT_OF_FUEL && !old->observations.count))
      continue;
    run(new, new_func, arguments, FUEL_RATIO * trials.fuel);
    compare_runs(report, old, new);
    returned += old->outcome == RUN_RETURNED;
  }
  if (report->length) {
    text_format(report, ", in @%.*s on", STR_ARG(name));
    for (uint32_t i = 0; i < parameters->count; i++)
      text_format(report, " %s", value_text(report->arena, arguments[i]));
  }
  return returned;
}

static Subject read_subject(Arena *arena, const char *text) {
  Ir *ir = ir_new(arena);
  return (Subject){
      .ir = ir, .module = mlir_read(ir, str_from(text)), .scratch = {.failure = arena->failure}};
}

const char *find_difference(Arena *arena, const char *before, const char *after, Trials trials,
                            uint32_t *returned_runs) {
  trials.runs = trials.runs ? trials.runs : 64;
  trials.fuel = trials.fuel ? trials.fuel : 2000;
  Subject old = read_subject(arena, before), new = read_subject(arena, after);
  Text report = {.arena = arena};
  *returned_runs = 0;
  block_each_op (op, old.module->regions[0]->first)
    if (op->code == OP_FUNC && op->regions[0]->first && !report.length)
      *returned_runs += compare_funcs(&report, &old, &new, op->data.callee, trials);
  arena_free(&old.scratch);
  arena_free(&new.scratch);
  return report.length ? text_str(&report).at : NULL;
}

uint32_t expect_refinement(const char *before, const char *after, Trials trials) {
  Arena *arena = test_arena_unarmed();
  if (setjmp(arena->failure->resume))
    cr_assert_fail("at byte %zu: %s\n%s\n%s", arena->failure->position, arena->failure->message,
                   before, after);
  uint32_t returned_runs;
  const char *difference = find_difference(arena, before, after, trials, &returned_runs);
  if (difference)
    cr_assert_fail("%s\n%s\nbecame\n%s", difference, before, after);
  arena_free(arena);
  return returned_runs;
}
