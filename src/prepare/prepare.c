// The order of the steps of preparation, with the first, which checks the input, and the last.
#include "prepare/prepare.h"

#include "memory/callee.h"
#include "memory/environment.h"
#include "prepare/preparation.h"

typedef struct {
  const Cfg *cfg;
  uint32_t *scope_ends; // by value id: the index in the preorder after those that it dominates
  bool has[OP_CODE_COUNT];
  bool is_input, calls_setjmp;
} Checker;

// Blocks are walked in preorder, so a value that is not defined yet still has a scope of 0.
static inline void check_use(const Checker *checker, uint32_t preorder, const Op *user,
                             const Value *value) {
  if (preorder >= checker->scope_ends[value->id] && value_block(value))
    fail(checker->cfg->ir->arena->failure, FAILURE_INPUT, user->position,
         "the definition of %.*s does not dominate this use", STR_ARG(value->name));
}

// LLVM's own functions stand for operators or for nothing, unless they write.
static bool op_is_intrinsic(const Op *call) {
  return str_starts_with(call->data.callee, "llvm.");
}

static void check_block(Checker *checker, Block *block) {
  const BlockInfo *info = cfg_info(checker->cfg, block);
  uint32_t preorder = info->enter, scope_end = info->leave + 1;
  vec_each (parameter, &block->parameters)
    checker->scope_ends[(*parameter)->id] = scope_end;
  block_each_op (op, block) {
    for (uint32_t i = 0; i < op->operand_count; i++)
      check_use(checker, preorder, op, op->operands[i]);
    for (uint32_t i = 0; i < op->result_count; i++)
      checker->scope_ends[op->results[i]->id] = scope_end;
    checker->has[op->code] = true;
    if (checker->is_input)
      block->does_work |= op->code == OP_STORE || (op->code == OP_CALL && !op_is_intrinsic(op));
    checker->calls_setjmp |= (op->flags & FLAG_RETURNS_TWICE) != 0;
  }
  block_each_edge (edge, block)
    vec_each (argument, &edge->arguments)
      check_use(checker, preorder, block->last, *argument);
}

// Their edges would lack the arguments of new parameters.
static void cut_unreachable_edges(const Preparation *preparation) {
  region_each_block (block, preparation->function->body)
    if (!cfg_is_reachable(preparation->cfg, block) && block_edge_count(block)) {
      block->last->code = OP_UNREACHABLE;
      block->last->operand_count = block->last->edge_count = 0;
    }
}

static void promote_all(Preparation *preparation) {
  for (int round = 0; round < MAX_PROMOTION_ROUNDS; round++)
    if (!promote_slots(preparation))
      break;
}

// Loads come in preorder, and one below the last is of no use, so those kept have disjoint
// subtrees.
static void note_reading(const Preparation *preparation, Op *load) {
  const Value *read = use_update(&load->operands[0]);
  Cfg *cfg = preparation->cfg;
  bool is_memory =
      !read->def || (read->def->code == OP_LOAD && read->def->flags & FLAG_SPECULATIVE);
  if (!is_memory || read->id < preparation->first_made || op_result(load)->id >= cfg->first_made)
    return;
  void **slot = map_slot(preparation->arena, &cfg->readings, read->id);
  OpVec *loads = *slot = *slot ? *slot : arena_new(preparation->arena, OpVec);
  if (!loads->count || !cfg_dominates(cfg, vec_last(loads)->block, load->block))
    vec_push(preparation->arena, loads, load);
}

// An erased operation keeps its block, so that its result still has a place.
static void sweep_block(const Preparation *preparation, Block *block, bool *used) {
  for (Op *op = block->first, *next; op; op = next) {
    next = op->next;
    if (!op_is_erased(op)) {
      for (uint32_t i = 0; i < op->operand_count; i++)
        used[use_update(&op->operands[i])->id] = true;
      continue;
    }
    if (op->code == OP_COPY)
      note_reading(preparation, op);
    op_unlink(op);
    op->block = block;
  }
}

static void sweep(Preparation *preparation) {
  Cfg *cfg = preparation->cfg;
  uint32_t value_count = preparation->ir->value_count;
  bool *used = arena_array(preparation->arena, bool, value_count);
  vec_each (block, &cfg->preorder)
    sweep_block(preparation, *block, used);
  for (uint32_t i = 0; i < cfg->hoisted.capacity; i++) {
    HoistedRead *hoisted = cfg->hoisted.entries[i].value;
    if (hoisted && hoisted->on_entry)
      used[use_update(&hoisted->on_entry)->id] = true;
  }
  parameters_finish(preparation, used);
  preparation->first_made = value_count;
  preparation->needs_sweep = false;
}

static void sweep_forwarded(Preparation *preparation) {
  if (preparation->needs_sweep) {
    parameters_drop_trivial(preparation);
    sweep(preparation);
  }
}

static void turn_memory_into_values(Preparation *preparation) {
  const Environment *environment = preparation->function->environment;
  if (environment) {
    environment->expand(environment->context, preparation->cfg);
    preparation->follows_all_memory = true;
  }
  bool has_news = environment || preparation->follows_copies;
  for (int round = 0; has_news && round < MAX_POINTER_ROUNDS; round++) {
    has_news = pointers_forward(preparation);
    sweep_forwarded(preparation);
  }
  loads_forward(preparation);
  sweep_forwarded(preparation);
}

// `preparation` has the options, and nothing else yet.
static Cfg *prepare(Function *function, Preparation preparation) {
  bool is_callee = preparation.is_callee;
  Ir *ir = function->ir;
  Cfg *cfg = cfg_new(ir, function->body);
  cfg->first_made = ir->value_count;
  Checker checker = {.cfg = cfg,
                     .is_input = true,
                     .scope_ends = arena_array(ir->arena, uint32_t, ir->value_count)};
  vec_each (block, &cfg->preorder)
    check_block(&checker, *block);
  if (checker.calls_setjmp)
    return is_callee ? NULL : cfg;
  if (!is_callee && !function->environment && !cfg_has_cycle(cfg))
    return cfg;

  preparation.function = function;
  preparation.ir = ir;
  preparation.arena = ir->arena;
  preparation.cfg = cfg;
  preparation.first_made = ir->value_count;
  cut_unreachable_edges(&preparation);
  if (checker.has[OP_SLOT])
    promote_all(&preparation);
  if (checker.has[OP_CALL] && function->program && calls_see_through(&preparation)) {
    preparation.needs_sweep = true;
    promote_all(&preparation);
  }
  if (checker.has[OP_EXTRACT_LANE] || checker.has[OP_EXTRACT_FIELD])
    lanes_make_scalar(&preparation);
  if (preparation.needs_sweep)
    sweep(&preparation);
  if (!is_callee)
    turn_memory_into_values(&preparation);
  return cfg;
}

// Fails, as for the input, if a definition does not dominate its use.
static bool is_in_ssa_form(const Cfg *cfg) {
  Ir *ir = cfg->ir;
  Checker checker = {.cfg = cfg, .scope_ends = arena_array(ir->arena, uint32_t, ir->value_count)};
  vec_each (block, &cfg->preorder) {
    block_each_edge (edge, *block)
      if (edge->arguments.count != edge->to->parameters.count)
        return false;
    check_block(&checker, *block);
  }
  return true;
}

Cfg *function_prepare(Function *function) {
  Cfg *cfg = prepare(function, (Preparation){.call_depth = MAX_CALL_DEPTH});
  INVARIANT(is_in_ssa_form(cfg));
  return cfg;
}

Cfg *function_prepare_fully(Function *function) {
  Cfg *cfg =
      prepare(function, (Preparation){.call_depth = MAX_CALL_DEPTH, .follows_all_memory = true});
  INVARIANT(is_in_ssa_form(cfg));
  return cfg;
}

Cfg *callee_prepare(Function *function, uint32_t call_depth) {
  return prepare(function, (Preparation){.call_depth = call_depth, .is_callee = true});
}

Cfg *expansion_prepare(Function *function) {
  return prepare(function, (Preparation){.call_depth = MAX_CALL_DEPTH, .follows_copies = true});
}

// How many of the loads lie in blocks that come no later than `block` in the preorder.
static uint32_t count_up_to(const Cfg *cfg, const OpVec *loads, const Block *block) {
  uint32_t low = 0, high = loads ? loads->count : 0;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (cfg_info(cfg, loads->at[middle]->block)->enter <= cfg_info(cfg, block)->enter)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const Value *prepared_reading(const Cfg *cfg, const Value *value, const Block *block) {
  const OpVec *loads = map_get(&cfg->readings, value->id);
  uint32_t count = count_up_to(cfg, loads, block);
  const Op *load = count ? loads->at[count - 1] : NULL;
  return load && load->block != block && cfg_dominates(cfg, load->block, block) ? op_result(load)
                                                                                : NULL;
}

const Value *prepared_reading_within(const Cfg *cfg, const Value *value, const Loop *loop) {
  const OpVec *loads = map_get(&cfg->readings, value->id);
  uint32_t count = count_up_to(cfg, loads, loop->header);
  for (uint32_t i = count ? count - 1 : 0; loads && i < loads->count; i++) {
    if (loop_contains(cfg, loop, loads->at[i]->block))
      return op_result(loads->at[i]);
    if (i >= count && !cfg_dominates(cfg, loop->header, loads->at[i]->block))
      break;
  }
  return NULL;
}
