#include "scev/evolution.h"

#include "expr/rewrite.h"
#include "memory/pointers.h"
#include "prepare/prepare.h"

Inventory inventory_of(const Function *function) {
  Arena *arena = function->ir->arena;
  Inventory input = {.op_count = function->ir->op_count};
  region_each_block (block, function->body) {
    vec_push(arena, &input.blocks, block);
    vec_each (parameter, &block->parameters)
      vec_push(arena, &input.values, *parameter);
    block_each_op (op, block) {
      for (uint32_t i = 0; i < op->result_count; i++)
        vec_push(arena, &input.values, op->results[i]);
      if (op->code == OP_LOAD || op->code == OP_STORE)
        vec_push(arena, &input.accesses, (Access){op, *access_address(op), op->code == OP_STORE});
    }
  }
  return input;
}

const Block *leaf_home(const Evolution *evolution, Expr leaf) {
  return leaf->kind == EXPR_ITERATION ? analysis_loop_of(evolution->analysis, leaf)->header
                                      : value_block(analysis_value_of(evolution->analysis, leaf));
}

const Value *value_lifted_by(const Evolution *evolution, Expr e) {
  return expr_is_lifted_symbol(e) ? analysis_value_of(evolution->analysis, e->args[0]) : NULL;
}

typedef struct {
  const Evolution *evolution;
  const Loop *loop;
  const Block *block;
  ValueVec *assumed; // NULL if nothing may be
} Walk;

static bool is_leaf_of_loop(void *context, Expr e) {
  const Walk *walk = context;
  return expr_is_leaf(e) &&
         loop_contains(walk->evolution->cfg, walk->loop, leaf_home(walk->evolution, e));
}

bool varies_in(const Evolution *evolution, const Loop *loop, Expr e) {
  return expr_find(analysis_pool(evolution->analysis), e, 1, is_leaf_of_loop,
                   &(Walk){evolution, .loop = loop});
}

static bool is_undefined_leaf(void *context, Expr e) {
  const Walk *walk = context;
  const Cfg *cfg = walk->evolution->cfg;
  const Block *home = expr_is_leaf(e) ? leaf_home(walk->evolution, e) : NULL;
  return home && !(cfg_is_reachable(cfg, home) && cfg_dominates(cfg, home, walk->block));
}

bool is_defined_in(const Evolution *evolution, const Block *block, Expr e) {
  return !expr_find(analysis_pool(evolution->analysis), e, 1, is_undefined_leaf,
                    &(Walk){evolution, .block = block});
}

static bool note_deeper_loop(void *context, Expr e) {
  Walk *walk = context;
  const Loop *loop =
      e->kind == EXPR_ITERATION ? analysis_loop_of(walk->evolution->analysis, e) : NULL;
  if (loop && (!walk->loop || loop->depth > walk->loop->depth))
    walk->loop = loop;
  return false;
}

const Loop *innermost_loop_of(const Evolution *evolution, Expr e) {
  Walk walk = {.evolution = evolution};
  expr_find(analysis_pool(evolution->analysis), e, 1, note_deeper_loop, &walk);
  return walk.loop;
}

static Expr read_on_entry(Rewriter *rewriter, Expr e) {
  const Walk *walk = rewriter->context;
  const Value *value = value_lifted_by(walk->evolution, e);
  const HoistedRead *read =
      value ? prepared_hoisted(walk->evolution->cfg, walk->loop, value) : NULL;
  if (!read || !read->on_entry || (read->stability != READ_INVARIANT && !walk->assumed))
    return NULL;
  if (read->stability != READ_INVARIANT)
    vec_push(rewriter->pool->arena, walk->assumed, read->read);
  return analysis_value_at(walk->evolution->analysis, read->on_entry,
                           e->kind == EXPR_SEXT ? SIGNED : UNSIGNED, walk->loop->header);
}

Expr without_reads(const Evolution *evolution, const Loop *loop, Expr e, ValueVec *assumed) {
  Walk walk = {evolution, loop, .assumed = assumed};
  return rewrite(
      &(Rewriter){analysis_pool(evolution->analysis), read_on_entry, &walk, .first_leaf = 1}, e);
}

Expr without_invariant_reads(const Evolution *evolution, const Loop *loop, Expr e) {
  return without_reads(evolution, loop, e, NULL);
}
