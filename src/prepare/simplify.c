#include "prepare/simplify.h"

#include "base/limits.h"
#include "ir/slice.h"

static void drop_unreachable_blocks(const Cfg *cfg, Region *body) {
  for (Block *block = body->first, *next; block; block = next) {
    next = block->next;
    if (!cfg_is_reachable(cfg, block))
      block_unlink(block);
  }
}

static bool is_needed_anyway(const Op *op) {
  return op->code != OP_SLOT &&
         (op_traits(op) & (TRAIT_WRITES | TRAIT_TERMINATOR) || op->flags & FLAG_ORDERED ||
          op->code == OP_LIFETIME || (op->code == OP_CALL && call_has_edges(op)));
}

static void update_uses(Block *block) {
  block_each_op (op, block)
    for (uint32_t i = 0; !op_is_erased(op) && i < op->operand_count; i++)
      use_update(&op->operands[i]);
  block_each_edge (edge, block)
    vec_each (argument, &edge->arguments)
      use_update(argument);
}

// The values that effects and branches depend on.
static Slice live_values(const Cfg *cfg) {
  Slice live = slice_new_dense(cfg);
  vec_each (block, &cfg->blocks) {
    update_uses(*block);
    block_each_op (op, *block)
      if (!op_is_erased(op) && is_needed_anyway(op))
        for (uint32_t i = 0; i < op->operand_count; i++)
          slice_add(&live, op->operands[i]);
  }
  for (Value *value; (value = slice_next(&live));)
    slice_add_sources(&live, value);
  return live;
}

// Whether it dropped the use of an address, which may have kept a slot from being promoted.
static bool drop_dead_code(Preparation *preparation) {
  Slice live = live_values(preparation->cfg);
  bool frees_address = false;
  vec_each (block, &preparation->cfg->blocks) {
    vec_each (parameter, &(*block)->parameters)
      frees_address |= !slice_has(&live, *parameter) && (*block)->previous;
    for (Op *op = (*block)->first, *next; op; op = next) {
      next = op->next;
      bool is_live = is_needed_anyway(op) || (op->result_count && slice_has(&live, op_result(op)));
      if (is_live && !op_is_erased(op))
        continue;
      frees_address |= !op_is_erased(op) && op->operand_count > 1 && op->code != OP_PTR_ADD &&
                       value_may_be_address(op->operands[1]);
      op_unlink(op);
      op->block = *block;
    }
  }
  parameters_finish(preparation, live.marks);
  return frees_address;
}

// The edge out of the target, if that does nothing but jump; else `edge`.
static Edge *past_empty_block(const Cfg *cfg, Edge *edge) {
  const Block *block = edge->to;
  bool is_empty = block->first->code == OP_JUMP && !block->parameters.count &&
                  !block->starts_body && cfg_info(cfg, block)->predecessors.count == 1;
  return is_empty ? block->first->edges : edge;
}

static bool are_alike(const Edge *a, const Edge *b) {
  for (uint32_t i = 0; a->to == b->to && i < a->arguments.count; i++)
    if (a->arguments.at[i] != b->arguments.at[i])
      return false;
  return a->to == b->to;
}

// The edge that stands for all of a branch or a switch; or NULL.
static Edge *only_way(const Cfg *cfg, const Op *choice) {
  const Int *selector = value_constant(choice->operands[0]);
  if (selector)
    return edge_taken(choice, *selector);
  Edge *edges = choice->edges;
  return choice->code == OP_BRANCH &&
                 are_alike(past_empty_block(cfg, edges), past_empty_block(cfg, edges + 1))
             ? &edges[edges[1].to->does_work]
             : NULL;
}

static bool fold_branches(const Cfg *cfg) {
  bool changed = false;
  vec_each (block, &cfg->blocks) {
    Op *last = (*block)->last;
    bool chooses = last->code == OP_BRANCH || last->code == OP_SWITCH;
    Edge *edge = chooses ? only_way(cfg, last) : NULL;
    if (edge)
      turn_into_jump(last, edge);
    changed |= edge != NULL;
  }
  return changed;
}

// The start of a loop's body stays a block of its own, since trips are counted by it.
static bool can_join_next(const Cfg *cfg, const Block *block) {
  const Block *next = block->last->code == OP_JUMP ? block->last->edges[0].to : NULL;
  return next && cfg_info(cfg, next)->predecessors.count == 1 && !next->parameters.count &&
         !next->starts_body;
}

static bool join_blocks(const Cfg *cfg) {
  bool changed = false;
  vec_each (block, &cfg->blocks)
    while ((*block)->region && can_join_next(cfg, *block)) {
      Block *next = (*block)->last->edges[0].to;
      op_unlink((*block)->last);
      for (Op *op; (op = next->first);) {
        op_unlink(op);
        op_insert(op, *block, NULL);
      }
      (*block)->does_work |= next->does_work;
      block_unlink(next);
      changed = true;
    }
  return changed;
}

// Whether another round may find more.
static bool simplify_values(Function *function, Cfg *cfg) {
  Ir *ir = function->ir;
  cfg->first_made = function->body->first->parameters.count; // any later parameter may be dropped
  Preparation preparation = {.function = function,
                             .ir = ir,
                             .arena = ir->arena,
                             .cfg = cfg,
                             .first_made = ir->value_count,
                             .is_callee = true,
                             .follows_copies = true};
  parameters_drop_trivial(&preparation);
  for (int round = 0; round < MAX_SIMPLIFYING_ROUNDS && promote_slots(&preparation);)
    round++;
  lanes_make_scalar(&preparation);
  bool changed = ops_fold(&preparation);
  return drop_dead_code(&preparation) || changed;
}

static Cfg *graph_of(Function *function) {
  Cfg *cfg = cfg_new(function->ir, function->body);
  drop_unreachable_blocks(cfg, function->body);
  return cfg;
}

Cfg *function_simplify(Function *function, bool threads) {
  Cfg *cfg = graph_of(function);
  uint32_t most_ops = function->ir->op_count + MAX_THREADED_OPS;
  for (int round = 1;; round++) {
    bool changed = simplify_values(function, cfg);
    if (fold_branches(cfg)) {
      cfg = graph_of(function);
      changed = true;
    }
    if (join_blocks(cfg))
      cfg = graph_of(function);
    if (round >= MAX_SIMPLIFYING_ROUNDS)
      return cfg;
    if (!changed && !(threads && function->ir->op_count < most_ops && jumps_thread(function, cfg)))
      return cfg;
    cfg = changed ? cfg : graph_of(function);
  }
}
