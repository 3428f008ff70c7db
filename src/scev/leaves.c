// Symbols and iterations: their numbers, what they stand for, and what the facts may assume of
// them.
#include "apint/range.h"
#include "scev/state.h"

static uint32_t number_block(Analysis *a, const Block *block, uint32_t number) {
  if (is_header(a, block)) {
    LoopState *state = loop_state(a, loop_of(a, block));
    state->loop = loop_of(a, block);
    state->iteration = expr_iteration(a->pool, number++);
    state->max_iteration = INT_INFINITY;
  }
  vec_each (parameter, &block->parameters) {
    a->numbers[(*parameter)->id] = number++;
  }
  block_each_op (op, block) {
    for (uint32_t i = 0; i < op->result_count; i++)
      a->numbers[op->results[i]->id] = number++;
    if (op->code == OP_ASSUME || op->code == OP_GUARD)
      block_state(a, block)->has_assumptions = true;
  }
  block_state(a, block)->last_leaf = number - 1;
  return number;
}

// Values in no block, such as globals, come first, in the order in which they are needed.
static uint32_t number_of(Analysis *a, const Value *value) {
  return a->numbers[value->id] ? a->numbers[value->id] : ++a->blockless_count;
}

static Interval declared_range(Arena *arena, const Value *value, Signedness signedness) {
  Interval range = interval_of_type(arena, value->width, signedness);
  Int modulus = int_pow2(arena, value->width);
  const Op *global = value_def_if(value, OP_GLOBAL);
  const ValueAttributes *attributes = value->attributes;
  if (attributes && attributes->has_range) {
    Int span = int_mod(arena, int_sub(arena, attributes->last, attributes->first), modulus);
    return wrapped_clip(arena, (WrappedRange){attributes->first, span}, modulus, range);
  }
  if (signedness == UNSIGNED && global && !global->data.global->may_be_null)
    range.low = INT_ONE;
  return range;
}

static Int declared_divisor(const Value *value) {
  const Op *global = value_def_if(value, OP_GLOBAL);
  uint64_t alignment = global              ? global->data.global->alignment
                       : value->attributes ? value->attributes->alignment
                                           : 0;
  return alignment ? int_of_unsigned(alignment) : INT_ONE;
}

SymbolState *symbol_state_new(Analysis *a, const Value *value) {
  SymbolState *state = arena_new(a->arena, SymbolState);
  state->value = value;
  state->leaf = expr_symbol(a->pool, number_of(a, value), value->width);
  state->range[UNSIGNED] = declared_range(a->arena, value, UNSIGNED);
  state->range[SIGNED] = declared_range(a->arena, value, SIGNED);
  state->divisor = declared_divisor(value);
  a->origins[state->leaf->leaf] = state;
  return value_state(a, value)->symbol = state;
}

Expr analysis_symbol(Analysis *a, const Value *value) {
  return symbol_state(a, value)->leaf;
}

void analysis_narrow(Analysis *a, const Value *value, Signedness signedness, Interval range) {
  Expr symbol = lifted_symbol(a, value, signedness);
  Interval *known = &symbol_state(a, value)->range[signedness];
  // An empty range could only be that of a value that is never defined, and is of no use.
  if (interval_within(*known, range) || interval_is_empty(interval_meet(*known, range)))
    return;
  *known = interval_meet(*known, range);
  facts_refresh_range(a->facts, symbol);
  facts_refresh_range(a->plain_facts, symbol);
}

void refresh_loop(Analysis *a, const Loop *loop) {
  uint64_t leaves = loop_state(a, loop)->iteration->leaves;
  vec_each (parameter, &loop->header->parameters) {
    const SymbolState *state = symbol_state_if_made(a, *parameter);
    leaves |= state && state->form[UNSIGNED] ? state->leaf->leaves : 0;
  }
  facts_refresh(a->facts, leaves);
}

Expr analysis_iteration(Analysis *a, const Loop *loop) {
  return loop_state(a, loop)->iteration;
}

const Value *analysis_value_of(const Analysis *a, Expr symbol) {
  const SymbolState *state =
      symbol->kind == EXPR_SYMBOL && symbol->leaf < a->leaf_count ? a->origins[symbol->leaf] : NULL;
  return state ? state->value : NULL;
}

const Loop *analysis_loop_of(const Analysis *a, Expr iteration) {
  const LoopState *state = iteration->kind == EXPR_ITERATION ? a->origins[iteration->leaf] : NULL;
  return state ? state->loop : NULL;
}

const Value *lifted_value(const Analysis *a, Expr e) {
  const SymbolState *state = expr_is_lifted_symbol(e) ? a->origins[e->leaf] : NULL;
  return state ? state->value : NULL;
}

// Clients may reason with leaves of their own, which have no origin.
static const void *origin_of(const Analysis *a, Expr atom) {
  bool is_ours = atom->leaf < a->leaf_count && atom->kind != EXPR_SYMBOL;
  return is_ours ? a->origins[atom->leaf] : NULL;
}

static Interval leaf_range(void *context, Expr atom) {
  const Analysis *a = context;
  const void *origin = origin_of(a, atom);
  if (!origin)
    return INTERVAL_ALL;
  if (atom->kind == EXPR_ITERATION)
    return (Interval){INT_ZERO, ((const LoopState *)origin)->max_iteration};
  return ((const SymbolState *)origin)->range[atom->kind == EXPR_SEXT];
}

static Int leaf_divisor(void *context, Expr atom) {
  const Analysis *a = context;
  const SymbolState *state = atom->kind == EXPR_ITERATION ? NULL : origin_of(a, atom);
  return state ? state->divisor : INT_ONE;
}

static Expr leaf_expansion(void *context, Expr atom) {
  const Analysis *a = context;
  const void *origin = origin_of(a, atom);
  if (!origin)
    return NULL;
  if (atom->kind == EXPR_ITERATION) {
    const LoopState *state = origin;
    return loop_encloses(state->loop, a->scope) ? NULL : state->last_iteration;
  }
  const SymbolState *state = origin;
  if (state->is_piecewise)
    return NULL;
  if (state->is_named_elsewhere && loop_of(a, state->value->owner) != a->scope)
    return NULL;
  if (state->is_named_after_loop && !loop_encloses(loop_of(a, state->value->owner), a->scope))
    return NULL;
  return state->form[atom->kind == EXPR_SEXT];
}

void leaves_start(Analysis *a) {
  uint32_t value_count = a->function->ir->value_count, number = value_count + 1;
  a->numbers = arena_array(a->arena, uint32_t, value_count);
  a->values = arena_array(a->arena, ValueState *, value_count);
  vec_each (block, &a->cfg->blocks) {
    number = number_block(a, *block, number);
  }
  a->leaf_count = number;
  a->origins = arena_array(a->arena, const void *, number);
  for (uint32_t i = 0; i < a->cfg->loops.count; i++)
    a->origins[a->loops[i].iteration->leaf] = &a->loops[i];
  a->plain_facts = facts_new(a->pool, (LeafOracle){a, leaf_range, leaf_divisor, NULL});
  a->facts = facts_new(a->pool, (LeafOracle){a, leaf_range, leaf_divisor, leaf_expansion});
}

bool leaf_is_available(const Analysis *a, Expr leaf, const Block *block) {
  const Value *value = analysis_value_of(a, leaf);
  const Block *home = value ? value_block(value) : analysis_loop_of(a, leaf)->header;
  return !home || (home != block && cfg_dominates(a->cfg, home, block));
}

typedef struct {
  Analysis *analysis;
  const Block *block;
} Use;

static bool is_missing(void *context, Expr e) {
  const Use *use = context;
  return expr_is_leaf(e) && !leaf_is_available(use->analysis, e, use->block);
}

bool is_available(Analysis *a, Expr e, const Block *block) {
  return !expr_find(a->pool, e, 1, is_missing, &(Use){a, block});
}
