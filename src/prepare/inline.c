// Follows every path through the function. The budget also bounds the recursion at branches.
#include "prepare/inline.h"

#include "base/limits.h"
#include "memory/callee.h"

enum { MAX_OPERANDS = 4 };

// The branches taken so far, the last one first.
typedef struct Path {
  Value *condition;
  bool holds;
  const struct Path *earlier;
} Path;

typedef struct {
  Inliner *inliner;
  Value **copies; // by value id of the function
  uint32_t budget;
} Copier;

static Op *op_like(Ir *ir, const Op *model, Value *const *operands, uint32_t operand_count) {
  Op *op = op_new(ir, model->code, operands, operand_count);
  op->flags = model->flags;
  op->position = model->position;
  op->data = model->data;
  if (op->code == OP_CONST)
    op->data.constant = int_copy(ir->arena, model->data.constant);
  return op;
}

Op *inline_add(Inliner *inliner, const Op *model, Value *const *operands, uint32_t operand_count,
               const Type *type) {
  Op *op = op_like(inliner->ir, model, operands, operand_count);
  if (type)
    op_add_result(inliner->ir, op, type);
  op_insert(op, inliner->block, inliner->before);
  if (inliner->made)
    vec_push(inliner->ir->arena, inliner->made, op);
  return op;
}

Value *inline_select(Inliner *inliner, const Op *at, Value *condition, Value *then,
                     Value *otherwise) {
  if (then == otherwise)
    return then;
  Op model = {.code = OP_SELECT, .position = at->position};
  return op_result(
      inline_add(inliner, &model, (Value *[]){condition, then, otherwise}, 3, then->type));
}

// NULL if it could not be copied.
static Value *copy_of(Copier *copier, const Value *value) {
  Ir *ir = copier->inliner->ir;
  const Op *op = value->def;
  if (!value_block(value) && !op->operand_count && op->code != OP_OTHER &&
      !(op->flags & FLAG_OPAQUE_CONSTANT))
    return op_add_result(ir, op_like(ir, op, NULL, 0), value->type);
  return copier->copies[value->id];
}

static bool may_trap(const Op *op) {
  if (!(op_traits(op) & TRAIT_MAY_TRAP))
    return false;
  const Int *divisor = value_constant(op->operands[1]);
  return !divisor || int_is(*divisor, 0) || int_popcount(*divisor) == op->operands[1]->width;
}

// What the analysis cannot see through is better left behind the call, which has a name.
static bool can_copy(const Op *op, const Path *path) {
  if (op->code == OP_SELECT || op->code == OP_INSERT_FIELD || op->code == OP_COPY)
    return true;
  if (op_copies_memory(op))
    return !path && op->operand_count <= MAX_OPERANDS;
  if (op->code == OP_CALL || op->code == OP_OTHER || op->flags & FLAG_ORDERED ||
      op->operand_count > MAX_OPERANDS || op->result_count > 1 || (path && may_trap(op)))
    return false;
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (!op->operands[i]->width)
      return false;
  return op->code == OP_STORE || op->code == OP_GUARD ||
         ((op->code == OP_LOAD || op_traits(op) & TRAIT_PURE) && op_result(op)->width);
}

static Value *on_path(Inliner *inliner, const Op *at, const Path *path, Value *value,
                      Value *otherwise) {
  for (; path; path = path->earlier)
    value = inline_select(inliner, at, path->condition, path->holds ? value : otherwise,
                          path->holds ? otherwise : value);
  return value;
}

// The first operand with which a store or a guard does nothing.
static Value *idle_operand(Inliner *inliner, const Op *op, Value **operands) {
  if (op->code == OP_GUARD)
    return ir_constant(inliner->ir, operands[0]->type, INT_ONE);
  Op load = {.code = OP_LOAD, .position = op->position, .data = op->data};
  return op_result(inline_add(inliner, &load, &operands[1], 1, operands[0]->type));
}

// An operation without effects need not be copied until something uses it.
static bool copy_op(Copier *copier, const Op *op, const Path *path) {
  Inliner *inliner = copier->inliner;
  uint32_t flags = op_effect_flags(op, NULL);
  bool has_effect = !(flags & FLAG_NO_WRITE && flags & FLAG_RETURNS) && op->code != OP_LIFETIME;
  Value *operands[MAX_OPERANDS] = {0};
  bool is_copied = can_copy(op, path);
  for (uint32_t i = 0; is_copied && i < op->operand_count; i++)
    is_copied = (operands[i] = copy_of(copier, op->operands[i])) != NULL;
  const Type *type = op->result_count ? op_result(op)->type : NULL;
  Value *result = NULL;
  if (is_copied && op->code == OP_COPY && operands[0] && operands[0]->type == type) {
    result = operands[0];
  } else if (is_copied) {
    if (has_effect && path && operands[0])
      operands[0] = on_path(inliner, op, path, operands[0], idle_operand(inliner, op, operands));
    Op *copy = inline_add(inliner, op, operands, op->operand_count, type);
    result = type ? op_result(copy) : NULL;
  }
  if (type)
    copier->copies[op_result(op)->id] = result;
  return is_copied || !has_effect;
}

static bool copy_from(Copier *copier, const Block *block, const Path *path);

// With no cycle, no argument is a parameter of the block that it goes to.
static bool copy_along(Copier *copier, const Edge *edge, const Path *path) {
  for (uint32_t i = 0; i < edge->arguments.count; i++)
    copier->copies[edge->to->parameters.at[i]->id] = copy_of(copier, edge->arguments.at[i]);
  return copy_from(copier, edge->to, path);
}

// The block panics or aborts, perhaps with some cleaning up, or cannot be reached.
static bool is_dead_end(const Block *block, uint32_t depth) {
  const Op *last = block->last;
  if (!last->edge_count)
    return last->code == OP_UNREACHABLE || last->code == OP_OTHER;
  block_each_edge (edge, block)
    if (!depth || !is_dead_end(edge->to, depth - 1))
      return false;
  return true;
}

static void add_guard(Inliner *inliner, const Op *branch, const Path *fatal) {
  const Type *bit = fatal->condition->type;
  Value *survives = on_path(inliner, branch, fatal, ir_constant(inliner->ir, bit, INT_ZERO),
                            ir_constant(inliner->ir, bit, INT_ONE));
  inline_add(inliner, &(Op){.code = OP_GUARD, .position = branch->position}, &survives, 1, NULL);
}

static bool copy_branch(Copier *copier, const Op *branch, const Path *path) {
  Inliner *inliner = copier->inliner;
  Value *condition = copy_of(copier, branch->operands[0]);
  if (!condition)
    return false;
  for (uint32_t i = 0; i < 2; i++)
    if (is_dead_end(branch->edges[i].to, MAX_CLEANUP_DEPTH)) {
      add_guard(inliner, branch, &(Path){condition, i == 0, path});
      return copy_along(copier, &branch->edges[1 - i], path);
    }
  if (!copy_along(copier, &branch->edges[0], &(Path){condition, true, path}))
    return false;
  Value *then = inliner->result;
  if (!copy_along(copier, &branch->edges[1], &(Path){condition, false, path}))
    return false;
  inliner->result = inline_select(inliner, branch, condition, then, inliner->result);
  return true;
}

static bool copy_from(Copier *copier, const Block *block, const Path *path) {
  const Op *last = block->last;
  block_each_op (op, block)
    if (!copier->budget-- || (op != last && !copy_op(copier, op, path)))
      return false;
  switch (last->code) {
  case OP_JUMP:
    return copy_along(copier, &last->edges[0], path);
  case OP_BRANCH:
    return copy_branch(copier, last, path);
  case OP_RETURN:
    copier->inliner->result = last->operand_count == 1 ? copy_of(copier, last->operands[0]) : NULL;
    return copier->inliner->result || !last->operand_count;
  default:
    return false;
  }
}

bool inline_function(Inliner *inliner, Arena *scratch, const Function *function,
                     Value *const *arguments, uint32_t argument_count) {
  const Block *entry = function->body->first;
  if (argument_count != entry->parameters.count)
    return false;
  Copier copier = {inliner, arena_array(scratch, Value *, function->ir->value_count),
                   MAX_COPIED_OPS};
  for (uint32_t i = 0; i < argument_count; i++) {
    if (arguments[i]->type != entry->parameters.at[i]->type)
      return false;
    copier.copies[entry->parameters.at[i]->id] = arguments[i];
  }
  return copy_from(&copier, entry, NULL);
}
