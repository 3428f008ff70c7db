// Follows every path through the function. The budget also bounds the recursion at branches.
#include "ir/inline.h"

enum { MAX_COPIED_OPS = 96, MAX_OPERANDS = 3 };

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

// NULL for a constant that is no integer or plain address.
static Value *copy_of(Copier *copier, const Value *value) {
  Ir *ir = copier->inliner->ir;
  const Op *op = value->def;
  if (!value_block(value) && value->width && !op->operand_count && op->code != OP_OTHER)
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
  if (op->code == OP_CALL || op->code == OP_OTHER || op->flags & FLAG_ORDERED ||
      op->operand_count > MAX_OPERANDS || op->result_count > 1 || (path && may_trap(op)))
    return false;
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (!op->operands[i]->width)
      return false;
  return op->code == OP_STORE ||
         ((op->code == OP_LOAD || op_traits(op) & TRAIT_PURE) && op_result(op)->width);
}

// What `store` leaves in memory: `value` on this path, and off it what was there.
static Value *stored_on(Inliner *inliner, const Path *path, const Op *store, Value *value,
                        Value *address) {
  Op load = {.code = OP_LOAD, .position = store->position, .data = store->data};
  Value *old = op_result(inline_add(inliner, &load, &address, 1, value->type));
  for (; path; path = path->earlier)
    value = inline_select(inliner, store, path->condition, path->holds ? value : old,
                          path->holds ? old : value);
  return value;
}

static bool copy_op(Copier *copier, const Op *op, const Path *path) {
  if (op->code == OP_ASSUME || op->code == OP_LIFETIME)
    return true;
  if (!can_copy(op, path))
    return false;
  Value *operands[MAX_OPERANDS] = {0};
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (!(operands[i] = copy_of(copier, op->operands[i])))
      return false;
  if (op->code == OP_STORE && path && operands[0])
    operands[0] = stored_on(copier->inliner, path, op, operands[0], operands[1]);
  const Type *type = op->result_count ? op_result(op)->type : NULL;
  Op *copy = inline_add(copier->inliner, op, operands, op->operand_count, type);
  if (type)
    copier->copies[op_result(op)->id] = op_result(copy);
  return true;
}

static bool copy_from(Copier *copier, const Block *block, const Path *path);

// With no cycle, no argument is a parameter of the block that it goes to.
static bool copy_along(Copier *copier, const Edge *edge, const Path *path) {
  for (uint32_t i = 0; i < edge->arguments.count; i++)
    copier->copies[edge->to->parameters.at[i]->id] = copy_of(copier, edge->arguments.at[i]);
  return copy_from(copier, edge->to, path);
}

static bool copy_branch(Copier *copier, const Op *branch, const Path *path) {
  Inliner *inliner = copier->inliner;
  Value *condition = copy_of(copier, branch->operands[0]);
  if (!condition || !copy_along(copier, &branch->edges[0], &(Path){condition, true, path}))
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
