// Replaces operations whose results are plain to see.
#include "base/limits.h"
#include "ir/build.h"
#include "ir/evaluate.h"
#include "ir/llvm/fields.h"
#include "ir/llvm/globals.h"
#include "prepare/idioms.h"
#include "prepare/pieces.h"
#include "prepare/relevance.h"
#include "prepare/simplify.h"

enum { MAX_FOLDED_OPERANDS = 3 };

typedef struct {
  Preparation *preparation;
  Arena *arena;
  Map assumed; // by the id of a pointer, a BlockVec: where it is assumed not to be null
} Folder;

Value *op_evaluated(Ir *ir, const Op *op, Value *const *operands) {
  if (op->code == OP_SELECT && operands[0] && operands[0]->width && value_constant(operands[0]))
    return operands[int_sign(*value_constant(operands[0])) ? 1 : 2];
  if (!op_is(op, TRAIT_ELEMENTWISE) || op_is(op, TRAIT_FLOAT) || op->result_count != 1 ||
      !op_result(op)->width || op->operand_count > MAX_FOLDED_OPERANDS)
    return NULL;
  Int numbers[MAX_FOLDED_OPERANDS], result;
  for (uint32_t i = 0; i < op->operand_count; i++) {
    if (!operands[i] || !operands[i]->width || !value_constant(operands[i]))
      return NULL;
    numbers[i] = *value_constant(operands[i]);
  }
  return op_evaluate(ir->arena, op, numbers, &result) == EVALUATED_VALUE
             ? ir_constant(ir, op_result(op)->type, result)
             : NULL;
}

Edge *edge_taken(const Op *terminator, Int selector) {
  if (terminator->code == OP_BRANCH)
    return &terminator->edges[!int_sign(selector)];
  for (uint32_t i = 0; i < terminator->data.cases.count; i++)
    if (int_equal(terminator->data.cases.at[i], selector))
      return &terminator->edges[i + 1];
  return terminator->edges;
}

// Adds the constant offsets that lead from the result to `*offset`.
static Value *base_of(Value **address, int64_t *offset) {
  for (;; address = &(*address)->def->operands[0]) {
    Op *op = use_update(address)->def;
    int64_t step = 0;
    if (!op || !op_moves_address(op) || (op->code == OP_PTR_ADD && !op_constant_offset(op, &step)))
      return *address;
    *offset += step;
  }
}

static Value *read_from_constant(const Preparation *preparation, Op *load) {
  int64_t offset = 0;
  const Op *global = value_def_if(base_of(&load->operands[0], &offset), OP_GLOBAL);
  const Program *program = preparation->function->program;
  const Value *result = op_result(load);
  Int bits;
  if (!global || offset < 0 || !result->width || result->width != 8 * load->data.access.bytes)
    return NULL;
  if (program->read_constant(program->context, preparation->arena, global->data.global,
                             (uint64_t)offset, load->data.access.bytes, &bits))
    return ir_constant(preparation->ir, result->type, bits);
  const Global *target = llvm_stored_address(preparation->function, global->data.global,
                                             (uint64_t)offset, load->data.access.bytes);
  if (!target || result->type->kind != TYPE_POINTER)
    return NULL;
  Op *address = op_new_with_result(preparation->ir, OP_GLOBAL, NULL, 0, result->type);
  address->data.global = target;
  return op_result(address);
}

// ---- Tests for null ----

static Value *without_casts(Value **use) {
  Value *value = use_update(use);
  while (value_def_if(value, OP_COPY) && value->width == value->def->operands[0]->width)
    value = use_update(&value->def->operands[0]);
  return value;
}

// The pointer that `op` compares with null, or NULL.
static Value *compared_with_null(Op *op) {
  if (!op || op->code != OP_ICMP || op->data.predicate > CMP_NE || !op_result(op)->width)
    return NULL;
  const Int *other = value_constant(use_update(&op->operands[1]));
  Value *pointer = without_casts(&op->operands[0]);
  return other && int_is(*other, 0) && pointer->type->kind == TYPE_POINTER ? pointer : NULL;
}

static void note_assumption(Folder *f, Op *assume) {
  Op *test = assume->operands[0]->def;
  const Value *pointer = compared_with_null(test);
  if (!pointer || test->data.predicate != CMP_NE)
    return;
  void **slot = map_slot(f->arena, &f->assumed, pointer->id);
  BlockVec *blocks = *slot = *slot ? *slot : arena_new(f->arena, BlockVec);
  vec_push(f->arena, blocks, assume->block);
}

// At the end of `block`, as far as that has been folded. An inbounds step from a pointer that is
// not null gives another such, or poison.
static bool is_never_null(Folder *f, Value **use, const Block *block, uint32_t *steps) {
  const Cfg *cfg = f->preparation->cfg;
  Value *pointer = without_casts(use);
  const BlockVec *assumed = map_get(&f->assumed, pointer->id);
  for (uint32_t i = assumed ? assumed->count : 0; i-- > 0 && ++*steps < MAX_NULL_STEPS;)
    if (cfg_dominates(cfg, assumed->at[i], block))
      return true;
  Op *op = pointer->def;
  if (++*steps >= MAX_NULL_STEPS)
    return false;
  if (op && op->code == OP_PTR_ADD)
    return op->flags & FLAG_INBOUNDS && is_never_null(f, &op->operands[0], block, steps);
  if (op)
    return op->code == OP_SLOT || (op->code == OP_GLOBAL && !op->data.global->may_be_null);
  const BlockInfo *info = cfg_info(cfg, pointer->owner);
  vec_each (edge, &info->predecessors)
    if (cfg_info(cfg, (*edge)->from)->order >= info->order ||
        !is_never_null(f, &(*edge)->arguments.at[pointer->index], (*edge)->from, steps))
      return false;
  return info->predecessors.count;
}

static Value *decided_null_test(Folder *f, Op *test) {
  return is_never_null(f, &test->operands[0], test->block, &(uint32_t){0})
             ? ir_constant(f->preparation->ir, op_result(test)->type,
                           int_of(test->data.predicate == CMP_NE))
             : NULL;
}

// ---- Each operation ----

// `min(a, b)` of C++ returns one of two addresses. A load from that becomes a load on each way in.
static Value *load_on_each_edge(Preparation *preparation, Op *load) {
  const Value *address = load->operands[0];
  if (address->def || address->owner != load->block)
    return NULL;
  const EdgeVec *edges = &cfg_info(preparation->cfg, load->block)->predecessors;
  bool has_slot = false;
  vec_each (edge, edges) {
    if ((*edge)->from->last->code != OP_JUMP)
      return NULL;
    has_slot |= slot_behind(&(*edge)->arguments.at[address->index]) != NULL;
  }
  if (!has_slot)
    return NULL;
  Value *loaded = parameters_add(preparation, load->block, op_result(load)->type, (Str){0});
  vec_each (edge, edges) {
    Builder b = {preparation->ir, (*edge)->from, (*edge)->from->last, .position = load->position};
    Value **arguments = (*edge)->arguments.at;
    arguments[loaded->index] =
        build_value(&b, OP_LOAD, loaded->type, &arguments[address->index], 1);
    arguments[loaded->index]->def->data = load->data;
  }
  return loaded;
}

// A small struct of C++ is returned by loading it whole, which would keep its slot in memory.
static Value *load_of_field(Preparation *preparation, const Op *extraction) {
  Op *whole = value_def_if(extraction->operands[0], OP_LOAD);
  const Value *field = op_result(extraction);
  uint64_t offset;
  if (!whole || whole->flags & FLAG_ORDERED || !field->width || field->width % 8 ||
      !llvm_field_offset(whole, extraction->data.field, &offset))
    return NULL;
  Builder b = {.ir = preparation->ir};
  builder_before(&b, whole);
  Value *address = address_plus(&b, whole->operands[0], (int64_t)offset);
  Value *value = build_value(&b, OP_LOAD, field->type, &address, 1);
  value->def->data.access.bytes = field->width / 8;
  return value;
}

static Value *folded(Folder *f, Op *op, bool follows_write) {
  Preparation *preparation = f->preparation;
  Value *value = op_evaluated(preparation->ir, op, op->operands);
  if (value)
    return value;
  if (op->code == OP_COPY && op->operands[0]->type == op_result(op)->type)
    return op->operands[0];
  if (op->code == OP_EXTRACT_FIELD)
    return load_of_field(preparation, op);
  if (op->code == OP_ICMP)
    return compared_with_null(op) ? decided_null_test(f, op)
                                  : idiom_overflow_test(preparation->ir, op);
  if (op->code != OP_LOAD || op->flags & FLAG_ORDERED)
    return NULL;
  value = read_from_constant(preparation, op);
  return value || follows_write ? value : load_on_each_edge(preparation, op);
}

static bool states_the_obvious(const Op *op) {
  const Int *truth =
      op->code == OP_ASSUME || op->code == OP_GUARD ? value_constant(op->operands[0]) : NULL;
  return truth && int_sign(*truth);
}

static bool fold_block(Folder *f, Block *block) {
  bool changed = idioms_round_divisions_up(f->preparation, block), follows_write = false;
  block_each_op (op, block) {
    if (op_is_erased(op))
      continue;
    for (uint32_t i = 0; i < op->operand_count; i++)
      use_update(&op->operands[i]);
    Value *value = op->operand_count ? folded(f, op, follows_write) : NULL;
    follows_write |= op_traits(op) & TRAIT_WRITES && op->code != OP_ASSUME;
    if (value)
      op_forward(op, value);
    else if (states_the_obvious(op))
      op_discard(op);
    else if (op->code == OP_ASSUME)
      note_assumption(f, op);
    changed |= value != NULL;
  }
  return changed;
}

bool ops_fold(Preparation *preparation) {
  Folder f = {preparation, .arena = preparation->arena};
  bool changed = false;
  vec_each (block, &preparation->cfg->blocks)
    changed |= fold_block(&f, *block);
  return changed;
}
