// Public expansion. The code is planned in full before the client hears of it, so a failure emits
// nothing, and the client's callback is free to call the library.
#include "api/function.h"

#include "expr/rewrite.h"
#include "lower/machine.h"
#include "prepare/prepare.h"
#include "scev/accesses.h"

#include <stdlib.h>

// No loop gets to this iteration in the life of a machine.
enum { ITERATION_BITS = 63 };

// How the client comes by a leaf.
typedef struct {
  scev_instruction instruction;
  Expr address; // of a load
  uint32_t address_width;
} Input;

typedef struct {
  scev_instruction instruction;
  uint32_t operands[3]; // one more than the index of a step; 0 for none
  void *result;
} Step;

typedef struct {
  uint32_t count;
  Step steps[];
} Plan;

static Word input_word(Machine *machine, Expr leaf) {
  const Input *input = map_get(machine->context, leaf->leaf);
  uint32_t width = input->instruction.width;
  if (!input->address)
    return word_input(&machine->words, width, input);
  return word_load(&machine->words, width,
                   machine_word(machine, input->address, input->address_width), input);
}

static scev_instruction instruction_of(Word word) {
  static const scev_opcode opcodes[OP_CODE_COUNT] = {
      [OP_ADD] = SCEV_OP_ADD,   [OP_SUB] = SCEV_OP_SUB, [OP_MUL] = SCEV_OP_MUL,
      [OP_UDIV] = SCEV_OP_UDIV, [OP_AND] = SCEV_OP_AND, [OP_OR] = SCEV_OP_OR,
      [OP_XOR] = SCEV_OP_XOR,   [OP_SHL] = SCEV_OP_SHL, [OP_LSHR] = SCEV_OP_LSHR,
      [OP_ASHR] = SCEV_OP_ASHR};
  uint32_t width = word->width, unused = width > 1 && width < 64 ? 64 - width : 0;
  switch (word->code) {
  case OP_OTHER:
  case OP_LOAD:
    return ((const Input *)word->source)->instruction;
  case OP_CONST:
    return (scev_instruction){SCEV_EMIT_CONSTANT, width,
                              .constant = (int64_t)(word->immediate << unused) >> unused};
  case OP_ICMP:
    return (scev_instruction){SCEV_EMIT_COMPARE, width,
                              .predicate = (scev_predicate)word->immediate};
  case OP_SELECT:
    return (scev_instruction){SCEV_EMIT_SELECT, .width = width};
  case OP_TRUNC:
  case OP_ZEXT:
  case OP_SEXT:
    return (scev_instruction){SCEV_EMIT_CAST, width,
                              .signedness = word->code == OP_SEXT ? SCEV_SIGNED : SCEV_UNSIGNED};
  default:
    return (scev_instruction){SCEV_EMIT_BINARY, width, .opcode = opcodes[word->code]};
  }
}

// From malloc. `inputs` has an Input for the number of each leaf.
static Plan *plan_of(scev_context *context, Facts *facts, Map *inputs, Expr e, unsigned width,
                     const scev_emitter *emitter) {
  Arena *arena = &context->scratch;
  Machine machine = {{arena, .width = emitter->width}, facts, input_word, .context = inputs};
  Word result = machine_word(&machine, e, width);
  WordVec order = words_schedule(&machine.words, result);
  uint32_t *places = arena_array(arena, uint32_t, result->id + 1);
  Plan *plan = malloc(sizeof(Plan) + order.count * sizeof(Step));
  if (!plan)
    fail(&context->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  plan->count = 0;
  vec_each (word, &order) {
    Step *step = &plan->steps[plan->count++];
    *step = (Step){.instruction = instruction_of(*word)};
    for (uint32_t i = 0; i < 3 && (*word)->operands[i]; i++)
      step->operands[i] = places[(*word)->operands[i]->id];
    places[(*word)->id] = plan->count;
  }
  return plan;
}

static void *carry_out(scev_context *context, Plan *plan, const scev_emitter *emitter) {
  void *result = NULL;
  for (uint32_t s = 0; plan && s < plan->count; s++) {
    Step *step = &plan->steps[s];
    for (uint32_t i = 0; i < 3 && step->operands[i]; i++)
      step->instruction.operands[i] = plan->steps[step->operands[i] - 1].result;
    if (!(result = step->result = emitter->emit(emitter->user, &step->instruction))) {
      context_set_error(context, STR("the emitter gave up on an instruction"));
      break;
    }
  }
  free(plan);
  return result;
}

static void check_widths(scev_context *context, unsigned width, const scev_emitter *emitter) {
  unsigned bits = emitter->width;
  if (!emitter->emit || (bits != 8 && bits != 16 && bits != 32 && bits != 64))
    context_refuse(context, "an emitter needs a function, and a width of 8, 16, 32 or 64 bits");
  if (!width || width > MAX_EXACT_BITS)
    context_refuse(context, "an expansion has from 1 to %d bits, not %u", MAX_EXACT_BITS, width);
}

static Input *add_input(scev_context *context, Map *inputs, Expr leaf, Input input) {
  Input *kept = arena_copy(&context->scratch, &input, sizeof input);
  return *map_slot(&context->scratch, inputs, leaf->leaf) = kept;
}

// ---- In a function ----

static Input value_input(scev_function *function, const Value *value, const Block *block) {
  const Evolution *evolution = &function->evolution;
  bool is_made = value_block(value) && prepared_is_made(evolution->cfg, value);
  Reload reload = is_made ? reload_at(evolution, value, block) : (Reload){0};
  scev_value *handle = value_handle(function, (Value *)(reload.reading ? reload.reading : value));
  if (!reload.is_in_memory)
    return (Input){.instruction = {SCEV_EMIT_VALUE, value->width, .value = handle}};
  Contents contents = contents_of(evolution, value);
  return (Input){{SCEV_EMIT_LOAD, value->width, .value = handle, .may_trap = !reload.is_valid},
                 contents.address,
                 contents.address_width};
}

// A register will do for a counter that fits in one.
static Input iteration_input(scev_function *function, Facts *facts, Expr iteration,
                             unsigned width) {
  ExprPool *pool = facts_pool(facts);
  Int most = facts_range(facts, iteration).high;
  if (!int_less(most, int_pow2(pool->arena, 64)))
    facts_assume(facts,
                 expr_lt(pool, iteration, expr_const(pool, int_pow2(pool->arena, ITERATION_BITS))));
  scev_loop *loop =
      loop_handle(function, analysis_loop_of(function->evolution.analysis, iteration));
  return (Input){.instruction = {SCEV_EMIT_ITERATION,
                                 int_less(most, int_pow2(pool->arena, width)) ? width : 64,
                                 .loop = loop}};
}

static Plan *plan_in_block(const scev_block *place, const scev_expr *expr, unsigned width,
                           const scev_emitter *emitter) {
  scev_function *function = place->function;
  scev_context *context = function->context;
  FUNCTION_GUARD(function, NULL);
  check_widths(context, width, emitter);
  Analysis *analysis = function->evolution.analysis;
  const Block *block = reachable_block(place);
  Expr e = function_import(function, expr);
  ExprVec leaves = {0};
  Map inputs = {0};
  expr_collect_leaves(analysis_pool(analysis), e, &leaves);
  for (uint32_t i = 0; i < leaves.count; i++) {
    Expr leaf = leaves.at[i];
    if (!is_defined_in(&function->evolution, block, leaf))
      context_refuse(
          context, "'%.*s' is not defined on every path to '%.*s'",
          STR_ARG(context_leaf_name(context, expr_from_public(function_publish(function, leaf)))),
          STR_ARG(block->name));
    if (leaf->kind == EXPR_ITERATION)
      continue;
    Input input = value_input(function, analysis_value_of(analysis, leaf), block);
    if (add_input(context, &inputs, leaf, input)->address)
      expr_collect_leaves(analysis_pool(analysis), input.address, &leaves);
  }
  // Finding addresses moves the facts, so they are taken last.
  Facts *facts = analysis_facts_at(analysis, block);
  uint32_t mark = facts_mark(facts);
  vec_each (leaf, &leaves)
    if ((*leaf)->kind == EXPR_ITERATION)
      add_input(context, &inputs, *leaf, iteration_input(function, facts, *leaf, emitter->width));
  Plan *plan = plan_of(context, facts, &inputs, e, width, emitter);
  facts_release(facts, mark);
  return plan;
}

void *scev_expand(scev_block *block, const scev_expr *expr, unsigned width,
                  const scev_emitter *emitter) {
  if (!block || !expr || !emitter || !scev_function_analyze(block->function))
    return NULL;
  return carry_out(block->function->context, plan_in_block(block, expr, width, emitter), emitter);
}

// ---- Without one ----

static Interval register_range(void *context, Expr atom) {
  const Words *words = context;
  if (!expr_is_leaf(atom))
    return INTERVAL_ALL;
  return interval_of_type(words->arena, words->width,
                          atom->kind == EXPR_SYMBOL ? SIGNED : UNSIGNED);
}

static Expr keep_node(Rewriter *rewriter, Expr e) {
  (void)rewriter, (void)e;
  return NULL;
}

static Plan *plan_alone(scev_context *context, const scev_expr *expr, unsigned width,
                        const scev_emitter *emitter) {
  API_GUARD(context, NULL);
  check_widths(context, width, emitter);
  ExprPool *pool = context_scratch_pool(context);
  ExprVec leaves = {0};
  Map inputs = {0};
  expr_collect_leaves(pool, expr_from_public(expr), &leaves);
  vec_each (leaf, &leaves) {
    Expr symbol = (*leaf)->width ? expr_lift(context->pool, *leaf, UNSIGNED) : *leaf;
    unsigned bits = (*leaf)->width ? (*leaf)->width : emitter->width;
    add_input(context, &inputs, *leaf,
              (Input){.instruction = {SCEV_EMIT_SYMBOL, bits, .symbol = expr_to_public(symbol)}});
  }
  Words registers = {&context->scratch, .width = emitter->width};
  Facts *facts = facts_new(pool, (LeafOracle){&registers, .range = register_range});
  Expr e = rewrite(&(Rewriter){pool, keep_node, .copies = true}, expr_from_public(expr));
  return plan_of(context, facts, &inputs, e, width, emitter);
}

void *scev_expr_expand(scev_context *context, const scev_expr *expr, unsigned width,
                       const scev_emitter *emitter) {
  if (!context || !expr || !emitter)
    return NULL;
  return carry_out(context, plan_alone(context, expr, width, emitter), emitter);
}
