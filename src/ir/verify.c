// The checks that span operations: the ends of blocks, edges, dominance and isolation.
#include "ir/verify.h"
#include "ir/cfg.h"
#include "ir/verify_op.h"

// A region around the operation being checked.
typedef struct {
  const Block *block; // that holds the operation
  const Cfg *cfg;     // NULL if the region has one block
} Level;

typedef struct {
  Ir *ir;
  Vec(Level) levels;
  uint32_t isolated_level; // the innermost
  bool skips_functions;
  uint32_t first_block, first_op;
  uint32_t *level_of; // by block id, from the first
  bool *is_passed;    // by operation id, likewise
} Verifier;

static bool same_shape(const TypeShape *a, const TypeShape *b) {
  return a->kind == b->kind && a->has_rank == b->has_rank && a->sizes.count == b->sizes.count &&
         (!a->sizes.count || !memcmp(a->sizes.at, b->sizes.at, a->sizes.count * sizeof(int64_t)));
}

bool types_have_one_shape(const Type *a, const Type *b) {
  return a->shape && b->shape ? same_shape(a->shape, b->shape) : a->shape == b->shape;
}

bool types_agree(const Type *a, const Type *b) {
  for (; a != b; a = a->element, b = b->element) {
    bool is_loose = a->has_other_spellings || b->has_other_spellings;
    if (!is_loose || a->kind != b->kind || a->family != b->family || !types_have_one_shape(a, b) ||
        !a->element != !b->element)
      return false;
  }
  return true;
}

// The body of a module is a graph region, in which a use may precede its definition, and a region
// of an OTHER may be one too. That is allowed only for an OTHER, so every cycle of uses has one.
static bool may_be_unordered(const Block *block, const Op *def, const Op *user) {
  const Region *region = block->region;
  return region->first == region->last && (def->code == OP_OTHER || user->code == OP_OTHER) &&
         (region->parent->code == OP_OTHER || region->parent->code == OP_MODULE);
}

static bool dominates(const Verifier *v, Level level, const Value *value, const Op *user) {
  const Block *home = value_block(value);
  if (level.cfg && cfg_info(level.cfg, level.block)->order == UNREACHABLE)
    return true;
  if (home == level.block)
    return !value->def || v->is_passed[value->def->id - v->first_op] ||
           may_be_unordered(home, value->def, user);
  return cfg_info(level.cfg, home)->order != UNREACHABLE &&
         cfg_dominates(level.cfg, home, level.block);
}

static void verify_use(const Verifier *v, const Op *user, const Value *value) {
  const Block *home = value_block(value);
  if (!home && user->code == OP_OTHER && value_def_if(value, OP_OTHER) && !value->def->flags)
    return; // stands for what an unknown terminator passes along its edge
  uint32_t level =
      home && home->id >= v->first_block ? v->level_of[home->id - v->first_block] : UINT32_MAX;
  const char *fault = NULL;
  if (level >= v->levels.count || v->levels.at[level].block->region != home->region)
    fault = "which is defined in no region around it";
  else if (level < v->isolated_level)
    fault = "which is defined outside of its isolated region";
  else if (!dominates(v, v->levels.at[level], value, user))
    fault = "whose definition does not dominate it";
  if (fault)
    verify_refuse(v->ir, user, "uses '%.*s', %s", STR_ARG(value->name), fault);
}

static void verify_uses(const Verifier *v, const Op *op) {
  for (uint32_t i = 0; i < op->operand_count; i++)
    verify_use(v, op, op->operands[i]);
  for (uint32_t i = 0; i < op->edge_count; i++)
    vec_each (argument, &op->edges[i].arguments)
      verify_use(v, op, *argument);
}

static bool needs_terminator(const Region *region) {
  OpCode parent = region->parent->code;
  return region->first != region->last ||
         (parent != OP_OTHER && parent != OP_MODULE && parent != OP_IN_PARALLEL &&
          parent != OP_FIR_DO_CONCURRENT_LOOP);
}

static void verify_block_end(Ir *ir, const Block *block) {
  const Region *region = block->region;
  block_each_op (op, block) {
    bool is_terminator = op_traits(op) & TRAIT_TERMINATOR;
    if (op->next ? is_terminator || op->edge_count : op->edge_count && !is_terminator)
      verify_refuse(ir, op, "must be the last operation of a block that may have a terminator");
    if (!op->next && !is_terminator && needs_terminator(region))
      verify_refuse(ir, op, "ends a block, but is no terminator");
    for (uint32_t i = 0; i < op->edge_count; i++)
      if (op->edges[i].to->region != region || op->edges[i].to == region->first)
        verify_refuse(ir, op, "may branch only to a block of its region, and not to the first");
  }
  if (!block->last && needs_terminator(region))
    verify_refuse(ir, region->parent, "has a block without a terminator");
}

static void verify_tree(Verifier *v, Op *op);

static void verify_region(Verifier *v, Region *region) {
  uint32_t level = v->levels.count, outer_isolated = v->isolated_level;
  if (op_traits(region->parent) & TRAIT_ISOLATED)
    v->isolated_level = level;
  region_each_block (block, region)
    v->level_of[block->id - v->first_block] = level;
  const Cfg *cfg = region->first == region->last ? NULL : cfg_new(v->ir, region);
  vec_push(v->ir->arena, &v->levels, (Level){.cfg = cfg});
  region_each_block (block, region) {
    v->levels.at[level].block = block;
    block_each_op (op, block) {
      verify_uses(v, op);
      if (op->code != OP_FUNC || !v->skips_functions)
        verify_tree(v, op);
    }
  }
  v->levels.count = level;
  v->isolated_level = outer_isolated;
}

static void verify_tree(Verifier *v, Op *op) {
  for (uint32_t i = 0; i < op->region_count; i++)
    region_each_block (block, op->regions[i])
      verify_block_end(v->ir, block);
  verify_op(v->ir, op);
  for (uint32_t i = 0; i < op->region_count; i++)
    verify_region(v, op->regions[i]);
  v->is_passed[op->id - v->first_op] = true;
}

static void verify_from(Verifier v, Op *root) {
  v.level_of = arena_array(v.ir->arena, uint32_t, v.ir->block_count - v.first_block);
  v.is_passed = arena_array(v.ir->arena, bool, v.ir->op_count - v.first_op);
  verify_tree(&v, root);
}

void ir_verify(Ir *ir, Op *root) {
  verify_from((Verifier){.ir = ir}, root);
}

void ir_verify_around_functions(Ir *ir, Op *root) {
  verify_from((Verifier){.ir = ir, .skips_functions = true}, root);
}

void ir_verify_new_function(Ir *ir, Op *function, uint32_t first_block) {
  verify_from(
      (Verifier){
          .ir = ir, .skips_functions = true, .first_block = first_block, .first_op = function->id},
      function);
}
