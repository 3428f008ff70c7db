// The patterns of scf.if and fir.if, and the inlining of regions that run just once. Unused and
// common results are left to forwarding.c, and the condition within the arms to conditions.c.
#include "canon/equivalence.h"
#include "canon/pass_state.h"
#include "ir/mlir/mlir.h"
#include "ir/regions.h"

enum { THEN, ELSE };

static bool only_yields(const Block *block) {
  return !block || block->first == block->last;
}

static Value *yielded(const Op *op, uint32_t arm, uint32_t result) {
  return op_body(op, arm)->last->operands[result];
}

static void ensure_arm(Builder *b, Op *op, uint32_t arm) {
  if (op_body(op, arm))
    return;
  builder_at_end(b, build_block(b, op->regions[arm], NULL, NULL, 0));
  build_op(b, op_body(op, THEN)->last->code, NULL, 0);
}

static bool inline_chosen_region(Builder *b, Op *op) {
  if (op->region_count > 1 && !value_constant(op->operands[0]))
    return false;
  Region *chosen = region_successors(b->ir->arena, op, NULL).at[0];
  return op_replace_by_block(b, op, chosen ? chosen->first : NULL, NULL);
}

// Arms that are identical go whole.
static bool hoist_common_start(Builder *b, Op *op) {
  Block *then = op_body(op, THEN), *otherwise = op_body(op, ELSE);
  bool changed = false;
  while (!only_yields(then) && !only_yields(otherwise) &&
         ops_equivalent(b->ir, then->first, otherwise->first)) {
    op_replace(b, otherwise->first, then->first->results);
    op_move(b, then->first);
    changed = true;
  }
  return changed;
}

// Equivalent operations have the same operands, so these use nothing of their arms.
static bool sink_common_end(Builder *b, Op *op) {
  Block *then = op_body(op, THEN), *otherwise = op_body(op, ELSE);
  bool changed = false;
  while (!only_yields(then) && !only_yields(otherwise) && !then->last->previous->result_count &&
         ops_equivalent(b->ir, then->last->previous, otherwise->last->previous)) {
    op_erase(b, otherwise->last->previous);
    builder_after(b, op);
    op_move(b, then->last->previous);
    changed = true;
  }
  return changed;
}

static bool drop_empty_else(Builder *b, Op *op) {
  if (op->result_count || !op_body(op, ELSE) || !only_yields(op_body(op, ELSE)))
    return false;
  block_erase(b, op_body(op, ELSE));
  return true;
}

// Weights would have to be swapped too, so an `if` that has them stays. One without an else is left
// with an empty first arm, which is worth it only if the negation goes.
static bool swap_negated_arms(Builder *b, Op *op) {
  Value *condition = negated_condition(op->operands[0]);
  if (!condition || (!op_body(op, ELSE) && op->operands[0]->use_count > 1) ||
      mlir_has_properties(op))
    return false;
  ensure_arm(b, op, ELSE);
  Region then = {0};
  region_move(op->regions[THEN], &then, NULL);
  region_move(op->regions[ELSE], op->regions[THEN], NULL);
  region_move(&then, op->regions[ELSE], NULL);
  op_set_operand(b, op, 0, condition);
  return true;
}

static bool yields_to_condition(Builder *b, Op *op) {
  bool changed = false;
  for (uint32_t i = 0; i < op->result_count; i++) {
    Value *result = op->results[i], *condition = op->operands[0];
    const Int *x = value_constant(yielded(op, THEN, i)), *y = value_constant(yielded(op, ELSE, i));
    if (!result->use_count || result->type != condition->type || !x || !y || int_equal(*x, *y))
      continue;
    value_replace(b, result, int_is(*x, 1) ? condition : build_not(b, condition));
    changed = true;
  }
  return changed;
}

static bool yields_to_select(Builder *b, Op *op) {
  bool changed = false;
  for (uint32_t i = 0; i < op->result_count; i++) {
    Value *x = yielded(op, THEN, i), *y = yielded(op, ELSE, i);
    if (!op->results[i]->use_count || value_block(x) == op_body(op, THEN) ||
        value_block(y) == op_body(op, ELSE))
      continue;
    value_replace(b, op->results[i], build_select(b, op->operands[0], x, y));
    changed = true;
  }
  return changed;
}

// Whether each result of `outer` is one of `inner` that is the same whichever test fails.
static bool fail_alike(const Op *outer, const Op *inner) {
  for (uint32_t i = 0; i < outer->result_count; i++) {
    const Value *value = yielded(outer, THEN, i);
    if (value->def != inner || yielded(inner, ELSE, value->index) != yielded(outer, ELSE, i))
      return false;
  }
  return only_yields(op_body(outer, ELSE)) && only_yields(op_body(inner, ELSE));
}

// The conditions are joined by a select: the inner one may be poison where the outer one is false,
// and an `and` would then be poison too.
static bool merge_nested_ifs(Builder *b, Op *op) {
  Op *inner = op_body(op, THEN)->first;
  if (inner->code != op->code || inner->next->next || !fail_alike(op, inner) ||
      mlir_has_properties(op))
    return false;
  op_set_operand(b, op, 0,
                 build_select(b, op->operands[0], inner->operands[0], build_bool(b, false)));
  builder_before(b, inner);
  return op_replace_by_block(b, inner, op_body(inner, THEN), NULL);
}

// How far apart two `if`s may be, and how many results they may have, to be merged in little time.
enum { MAX_OPS_BETWEEN = 16, MAX_MERGED_RESULTS = 128 };

// The result of an `if` can be a symbol of an affine map where a value of one of its arms cannot.
static bool may_need_symbols(const Op *op, const Op *earlier) {
  if (op_is_unused(earlier))
    return false;
  op_each_nested(inner, op) if (op_is(inner, TRAIT_HAS_MAP)) return true;
  return false;
}

// An earlier `if` on the same or the opposite condition, with only arithmetic between it and `op`.
static Op *earlier_if_to_merge(const Op *op) {
  Op *other = op->previous;
  for (int i = 0; i < MAX_OPS_BETWEEN && other && op_may_run_early(other); i++)
    other = other->previous;
  if (!other || other->code != op->code ||
      other->result_count + op->result_count > MAX_MERGED_RESULTS)
    return NULL;
  const Value *x = other->operands[0], *y = op->operands[0];
  if (x != y && !conditions_opposite(x, y))
    return NULL;
  for (const Op *between = other->next; between != op; between = between->next)
    for (uint32_t i = 0; i < between->operand_count; i++)
      if (between->operands[i]->def == other)
        return NULL;
  return may_need_symbols(op, other) ? NULL : other;
}

// Appends `from`, which is an arm of a later `if`, to arm number `arm` of `op`.
static void append_arm(Builder *b, Op *op, uint32_t arm, Block *from, uint32_t own_results) {
  ensure_arm(b, op, arm);
  for (uint32_t i = 0; i < own_results; i++) {
    OpVec users = value_users(op->results[i]);
    vec_each (user, &users)
      if (region_holding(from->region->parent, (*user)->block) == from->region)
        op_replace_uses(b, *user, op->results[i], yielded(op, arm, i));
  }
  Op *yield = op_body(op, arm)->last;
  builder_before(b, yield);
  const Op *appended = block_inline(b, from, NULL);
  for (uint32_t i = 0; i < appended->operand_count; i++)
    op_add_operand(b, yield, appended->operands[i]);
}

static bool merge_adjacent_ifs(Builder *b, Op *op) {
  Op *first = earlier_if_to_merge(op);
  if (!first)
    return false;
  builder_before(b, first);
  while (first->next != op)
    op_move(b, first->next);
  uint32_t own_results = first->result_count;
  bool crosses = first->operands[0] != op->operands[0];
  for (uint32_t arm = THEN; arm <= ELSE; arm++)
    if (op_body(op, arm))
      append_arm(b, first, arm ^ crosses, op_body(op, arm), own_results);
  for (uint32_t i = 0; i < op->result_count; i++)
    value_replace(b, op->results[i], op_add_result(b->ir, first, op->results[i]->type));
  op_erase(b, op);
  op_changed(b, first);
  return true;
}

static bool is_inlinable_region(const Op *op) {
  return op->code == OP_EXECUTE_REGION && !mlir_has_properties(op);
}

static bool inline_single_block(Builder *b, Op *op) {
  Block *body = op_body(op, 0);
  return is_inlinable_region(op) && !body->next && body->last->code == OP_YIELD &&
         op_replace_by_block(b, op, body, NULL);
}

static void inline_blocks(Builder *b, Op *op) {
  Block *head = op->block, *rest = block_split(b, op->next);
  for (uint32_t i = 0; i < op->result_count; i++)
    value_replace(b, op->results[i], block_add_parameter(b->ir, rest, op->results[i]->type));
  replace_yields_by_jumps(b, op->regions[0], rest);
  builder_before(b, op);
  build_jump(b, op_body(op, 0), NULL);
  region_move(op->regions[0], head->region, rest);
  op_erase(b, op);
}

// Only a function and another scf.execute_region can take several blocks. The later ones in the
// block go first, so that no operation is moved twice.
static bool inline_several_blocks(Builder *b, Op *op) {
  OpCode parent = op_parent(op)->code;
  if (!is_inlinable_region(op) || (parent != OP_FUNC && parent != OP_EXECUTE_REGION))
    return false;
  for (Op *later = op->block->last, *previous; !op_is_erased(op); later = previous) {
    previous = later->previous;
    if (later == op || (is_inlinable_region(later) && op_body(later, 0)->next))
      inline_blocks(b, later);
  }
  return true;
}

const Pattern conditional_patterns[] = {
    PATTERN(inline_chosen_region, OP_IF, OP_FIR_IF, OP_INDEX_SWITCH),
    PATTERN(hoist_common_start, OP_IF, OP_FIR_IF),
    PATTERN(sink_common_end, OP_IF, OP_FIR_IF),
    PATTERN(drop_empty_else, OP_IF, OP_FIR_IF, OP_AFFINE_IF),
    PATTERN(swap_negated_arms, OP_IF, OP_FIR_IF),
    PATTERN(yields_to_condition, OP_IF, OP_FIR_IF),
    PATTERN(yields_to_select, OP_IF, OP_FIR_IF),
    PATTERN(merge_adjacent_ifs, OP_IF, OP_FIR_IF),
    PATTERN(merge_nested_ifs, OP_IF, OP_FIR_IF),
    PATTERN(inline_single_block, OP_EXECUTE_REGION),
    PATTERN(inline_several_blocks, OP_EXECUTE_REGION),
    {0},
};
