#include "prepare/dead_ends.h"

#include "ir/build.h"
#include "prepare/simplify.h"

static void spread_backwards(const Cfg *cfg, bool *is_kept) {
  Arena *arena = cfg->ir->arena;
  BlockVec pending = {0};
  vec_each (block, &cfg->blocks)
    if (is_kept[(*block)->id])
      vec_push(arena, &pending, *block);
  while (pending.count) {
    const EdgeVec *edges = &cfg_info(cfg, vec_pop(&pending))->predecessors;
    vec_each (edge, edges)
      if (!is_kept[(*edge)->from->id]) {
        is_kept[(*edge)->from->id] = true;
        vec_push(arena, &pending, (*edge)->from);
      }
  }
}

static bool is_undefined(const Block *block) {
  return block->first->code == OP_UNREACHABLE;
}

static void drop_unwind_edge(Op *fork) {
  if (!(fork->previous->flags & FLAG_NO_UNWIND))
    fork->previous->flags &= ~(uint32_t)FLAG_RETURNS;
  turn_into_jump(fork, fork->edges);
}

static void branch_to_guard(Ir *ir, Op *branch, uint32_t kept) {
  Builder b = {.ir = ir};
  builder_before(&b, branch);
  Value *condition = kept ? build_not(&b, branch->operands[0]) : branch->operands[0];
  build_op(&b, is_undefined(branch->edges[!kept].to) ? OP_ASSUME : OP_GUARD, &condition, 1);
  turn_into_jump(branch, &branch->edges[kept]);
}

static void empty_block(Ir *ir, Block *block, bool guards) {
  Builder b = {ir, block, .position = block->last->position};
  block->first = block->last = NULL;
  if (guards)
    build_op(&b, OP_GUARD, (Value *[]){ir_constant(ir, ir_integer_type(ir, 1), INT_ZERO)}, 1);
  build_op(&b, guards ? OP_UNREACHABLE : OP_RETURN, NULL, 0);
}

void dead_ends_cut(const Cfg *cfg, bool *is_goal, bool guards) {
  bool *is_kept = is_goal;
  spread_backwards(cfg, is_kept);
  // In reverse postorder a block is emptied only after those that branch to it have been seen.
  vec_each (block, &cfg->blocks) {
    Op *last = (*block)->last;
    if (!is_kept[(*block)->id]) {
      if (!is_undefined(*block))
        empty_block(cfg->ir, *block, guards);
    } else if (last->flags & FLAG_INVOKE && !is_kept[last->edges[1].to->id] && last->previous) {
      drop_unwind_edge(last);
    } else if (guards && last->code == OP_BRANCH &&
               is_kept[last->edges[0].to->id] != is_kept[last->edges[1].to->id]) {
      branch_to_guard(cfg->ir, last, is_kept[last->edges[1].to->id]);
    }
  }
}
