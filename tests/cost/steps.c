#include "steps.h"

#include "cost/library.h"
#include "cost/shorten.h"
#include "expr/rewrite.h"
#include "interpreter/interpret.h"
#include "sums/growth.h"
#include "support/loop_notation.h"

enum {
  FUEL = 20000,
  LARGEST = 12,
  STRING = 0x10000,
  LIST = 0x20000,
  NODE_BYTES = 16,
  MAX_ARGUMENTS = 16
};

static CallCost cost_of_call(void *context, Totals *totals, const Op *call) {
  (void)context;
  if (!str_equal(call->data.callee, STR("work")))
    return library_cost(totals, call, analysis_pool(totals_basis(totals)->analysis)->one);
  return (CallCost){.steps = basis_plain(totals_basis(totals), call->operands[0], SIGNED)};
}

Costed cost_of_analyzed(Analyzed analyzed) {
  return (Costed){analyzed, cost_of_function(
                                basis_new(analyzed.analysis, analyzed.function, analyzed.cfg, NULL),
                                (CallCosts){.of_call = cost_of_call})};
}

Costed cost_of_notation(Arena *arena, const char *source, uint32_t width) {
  Analyzed analyzed = analyze_llvm(arena, llvm_of_notation(arena, source, width));
  analyzed.title = source;
  return cost_of_analyzed(analyzed);
}

static LeafName name_of(void *context, Expr leaf) {
  static const char *const prefixes[] = {
      [DATUM_READ] = "read_", [DATUM_STRLEN] = "strlen_", [DATUM_LENGTH] = "length_"};
  const Basis *basis = context;
  const Datum *datum = basis_datum(basis, leaf);
  Str name = basis_value(basis, datum ? datum->address : leaf)->name;
  Text text = {.arena = basis->function->ir->arena};
  text_format(&text, "%s%.*s", datum ? prefixes[datum->kind] : "", (int)name.length - 1,
              name.at + 1);
  return (LeafName){text_str(&text), READING_UNKNOWN};
}

const char *costed_order(const Costed *costed) {
  const Cost *cost = &costed->cost;
  ExprPool *pool = analysis_pool(costed->analyzed.analysis);
  if (!cost->steps)
    return "unknown";
  Text text = {.arena = pool->arena};
  order_print(&text, growth_of(pool->arena, pool, with_falling_names(pool, cost->steps),
                               &(PrintStyle){name_of, cost->basis, NOTATION_PLAIN}));
  text_put(&text, cost->basis->condition != pool->always ? " if condition" : "");
  text_put(&text, cost->basis->stable.count ? " if stable" : "");
  return text_str(&text).at;
}

typedef struct {
  const Costed *costed;
  Arena *arena;
  Random random;
  Int arguments[MAX_ARGUMENTS];
  int64_t letters, nodes, bias;
  uint64_t steps;
} Run;

static Int byte_at(void *context, uint64_t address) {
  const Run *run = context;
  if (address < LIST)
    return int_of(address == STRING + (uint64_t)run->letters
                      ? 0
                      : 1 + (int64_t)(hash_mix((uint64_t)run->bias, address) % 3));
  uint64_t node = (address - LIST) / NODE_BYTES, offset = (address - LIST) % NODE_BYTES;
  uint64_t next = node + 1 < (uint64_t)run->nodes ? LIST + (node + 1) * NODE_BYTES : 0;
  return int_of_unsigned(offset < sizeof next ? next >> 8 * offset & 0xFF : 0);
}

static Outcome on_call(void *context, const Op *op, const Int *operands, Int *results) {
  Run *run = context;
  if (str_equal(op->data.callee, STR("work"))) {
    run->steps += (uint64_t)int_to_int64(
        int_max(INT_ZERO, int_wrap(run->arena, operands[0], op->operands[0]->width, SIGNED)));
  } else if (str_equal(op->data.callee, STR("strlen"))) {
    run->steps += STRING + (uint64_t)run->letters - operands[0].low;
  } else if (op->result_count && random_between(&run->random, 0, 7) < run->bias) {
    results[0] = int_of(random_between(&run->random, -LARGEST / 2, LARGEST));
  }
  return RUN_RETURNED;
}

static void on_edge(void *context, Interpreter *it, const Edge *edge) {
  (void)it;
  Run *run = context;
  run->steps += cfg_dominates(run->costed->analyzed.cfg, edge->to, edge->from);
}

static bool input_value(void *context, Expr leaf, Int *value) {
  Run *run = context;
  const Datum *datum = basis_datum(run->costed->cost.basis, leaf);
  if (!datum) {
    const Value *parameter = basis_value(run->costed->cost.basis, leaf);
    require(!parameter->def && !parameter->owner->previous, "%s: no input",
            run->costed->analyzed.title);
    *value = run->arguments[parameter->index];
  } else if (datum->kind != DATUM_READ) {
    *value = int_of(datum->kind == DATUM_STRLEN ? run->letters : run->nodes);
  } else {
    Int address;
    expr_evaluate(run->arena, datum->address, input_value, run, &address);
    *value = INT_ZERO;
    for (uint64_t i = leaf->width / 8; i--;)
      *value = int_add_times(run->arena, byte_at(run, address.low + i), UINT8_MAX + 1, *value);
  }
  return true;
}

static void choose_arguments(Run *run) {
  run->letters = random_between(&run->random, 0, LARGEST);
  run->nodes = random_between(&run->random, 0, LARGEST);
  run->bias = random_between(&run->random, 0, 8);
  run->steps = 0;
  vec_each (parameter, &run->costed->analyzed.function->body->first->parameters) {
    int64_t number = random_between(&run->random, -LARGEST / 3, LARGEST);
    if ((*parameter)->type->kind == TYPE_POINTER)
      number = (*parameter)->name.at[1] == 'p' ? STRING : run->nodes ? LIST : 0;
    run->arguments[(*parameter)->index] =
        int_wrap(run->arena, int_of(number), (*parameter)->width, UNSIGNED);
  }
}

uint64_t check_steps(const Costed *costed, uint64_t runs) {
  const Analyzed *analyzed = &costed->analyzed;
  const Cost *cost = &costed->cost;
  Run run = {costed, analyzed->function->ir->arena, .random = {1}};
  Arena scratch = {.failure = run.arena->failure};
  Interpreter *it = interpreter_for_function(analyzed->function, &scratch,
                                             (Host){&run, on_call, on_edge, .memory = byte_at});
  uint64_t most = 0;
  for (uint64_t i = 0; cost->steps && !cost->basis->stable.count && i < runs; i++) {
    choose_arguments(&run);
    Int bound, holds;
    if (!expr_evaluate(run.arena, cost->steps, input_value, &run, &bound) ||
        !expr_evaluate(run.arena, cost->basis->condition, input_value, &run, &holds) ||
        !int_sign(holds))
      continue;
    // An overflow gives poison, which the run may carry along for some steps.
    Outcome outcome = interpret(it, run.arguments, FUEL);
    require(outcome != RUN_UNSUPPORTED, "%s: cannot be run", analyzed->title);
    require(outcome == RUN_UNDEFINED_BEHAVIOUR || int_at_most(int_of_unsigned(run.steps), bound),
            "%s: run %llu takes %llu steps, above its bound of %s", analyzed->title,
            (unsigned long long)i, (unsigned long long)run.steps, int_text(run.arena, bound));
    most = run.steps > most ? run.steps : most;
  }
  arena_free(&scratch);
  return most;
}
