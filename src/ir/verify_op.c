#include "ir/verify_op.h"
#include "ir/values.h"
#include "ir/verify.h"

#include <stdarg.h>
#include <stdio.h>

void verify_refuse(Ir *ir, const Op *op, const char *format, ...) {
  char cause[sizeof ir->arena->failure->message];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  const char *name = op_code_name(op->code);
  if (name)
    fail(ir->arena->failure, FAILURE_INPUT, op->position, "'%s' %s", name, cause);
  fail(ir->arena->failure, FAILURE_INPUT, op->position, "this operation %s", cause);
}

// The operation being checked.
typedef struct {
  Ir *ir;
  const Op *op;
} Check;

#define require(c, condition, ...)                                                                 \
  ((condition) ? (void)0 : verify_refuse((c).ir, (c).op, __VA_ARGS__))

// ---- Counts and types ----

enum { ANY = -1 };

static inline void require_count(Check c, const char *what, uint32_t count, int64_t wanted) {
  require(c, wanted == ANY || count == wanted, "needs %lld %s%s, but has %u", (long long)wanted,
          what, wanted == 1 ? "" : "s", count);
}

static void require_counts(Check c, int64_t operands, int64_t results, int64_t regions) {
  require_count(c, "operand", c.op->operand_count, operands);
  require_count(c, "result", c.op->result_count, results);
  require_count(c, "region", c.op->region_count, regions);
}

static void require_operands_from(Check c, uint64_t least) {
  require(c, c.op->operand_count >= least, "needs at least %llu operands, but has %u",
          (unsigned long long)least, c.op->operand_count);
}

static inline void require_type(Check c, const Value *value, const Type *type) {
  require(c, value->type == type || types_agree(value->type, type),
          "has '%.*s' where it needs '%.*s'", STR_ARG(value->type->text), STR_ARG(type->text));
}

static void require_all(Check c, Values values, const Type *type) {
  for (uint32_t i = 0; i < values.count; i++)
    require_type(c, values.at[i], type);
}

static void require_indices(Check c, Values values) {
  require_all(c, values, ir_index_type(c.ir));
}

static void require_boolean(Check c, const Value *value) {
  require_type(c, value, ir_integer_type(c.ir, 1));
}

// Each of `values`, which are `what`, has the type of its counterpart in `model`.
static void require_like(Check c, const char *what, Values values, Values model) {
  require_count(c, what, values.count, model.count);
  for (uint32_t i = 0; i < values.count; i++)
    require_type(c, values.at[i], model.at[i]->type);
}

// ---- Arithmetic ----

typedef enum {
  INTEGERS = 1 << TYPE_INTEGER,
  INDICES = 1 << TYPE_INDEX,
  FLOATS = 1 << TYPE_FLOAT,
} Kinds;

// Returns the type of each lane.
static const Type *require_kind(Check c, const Value *value, unsigned kinds) {
  const Type *scalar = type_scalar(value->type);
  require(c, kinds >> scalar->kind & 1, "cannot work on '%.*s'", STR_ARG(value->type->text));
  return scalar;
}

static void require_mask(Check c, const Value *mask, const Value *of) {
  require(c,
          type_scalar(mask->type) == ir_integer_type(c.ir, 1) &&
              types_have_one_shape(mask->type, of->type),
          "needs i1 in the shape of '%.*s'", STR_ARG(of->type->text));
}

static void check_arithmetic(Check c, uint32_t operands, uint32_t results, unsigned kinds) {
  const Op *op = c.op;
  require_counts(c, operands, results, 0);
  require_kind(c, op->operands[0], kinds);
  require_all(c, operands_from(op, 1), op->operands[0]->type);
  bool ends_in_mask = op->code == OP_ICMP || op->code == OP_FCMP || op->code == OP_UADD_EXTENDED;
  require_all(c, values_between(results_of(op), 0, results - ends_in_mask), op->operands[0]->type);
  if (ends_in_mask)
    require_mask(c, op->results[results - 1], op->operands[0]);
}

typedef enum { NARROWER = -1, AS_WIDE, WIDER, ANY_WIDTH } Widening;

static void check_cast(Check c, unsigned from_kinds, unsigned to_kinds, Widening widening) {
  require_counts(c, 1, 1, 0);
  const Value *operand = c.op->operands[0], *result = op_result(c.op);
  const Type *from = require_kind(c, operand, from_kinds), *to = require_kind(c, result, to_kinds);
  bool is_index_cast = from_kinds & INDICES;
  require(c,
          types_have_one_shape(operand->type, result->type) &&
              !(is_index_cast && from->kind == to->kind) &&
              (widening == ANY_WIDTH ||
               (to->width > from->width) - (to->width < from->width) == (int)widening),
          "cannot cast '%.*s' to '%.*s'", STR_ARG(operand->type->text),
          STR_ARG(result->type->text));
}

static void check_select(Check c) {
  const Op *op = c.op;
  require_counts(c, 3, 1, 0);
  require_all(c, operands_from(op, 1), op_result(op)->type);
  if (op->operands[0]->type->kind == TYPE_SHAPED)
    require_mask(c, op->operands[0], op_result(op));
  else
    require_boolean(c, op->operands[0]);
}

// ---- Branches ----

static void check_edges(Check c) {
  const Op *op = c.op;
  if (op->code != OP_OTHER)
    require_count(c, "successor", op->edge_count,
                  op->code == OP_SWITCH   ? op->data.cases.count + 1
                  : op->code == OP_BRANCH ? 2
                                          : op->code == OP_JUMP);
  for (uint32_t i = 0; i < op->edge_count; i++) {
    const Edge *edge = &op->edges[i];
    require_like(c, "successor argument", (Values){edge->arguments.at, edge->arguments.count},
                 parameters_of(edge->to));
  }
}

// A region of an OTHER may end in any terminator.
static void require_parent(Check c, const OpCode *codes) {
  OpCode parent = c.op->block->region->parent->code;
  while (*codes != OP_OTHER && *codes != parent)
    codes++;
  require(c, *codes == parent, "cannot be directly within '%s'", op_code_name(parent));
}

#define check_exit(c, operands, regions, ...)                                                      \
  (require_counts(c, operands, 0, regions),                                                        \
   require_parent(c, (const OpCode[]){__VA_ARGS__, OP_OTHER}))

// ---- Regions ----

// The one block of a region, which ends in `terminator` unless that is OTHER.
static const Block *body(Check c, uint32_t index, OpCode terminator) {
  const Region *region = c.op->regions[index];
  require(c, region->first && region->first == region->last, "needs one block in region %u", index);
  require(c, terminator == OP_OTHER || region->first->last->code == terminator,
          "needs region %u to end in '%s'", index, op_code_name(terminator));
  return region->first;
}

static void require_yields(Check c, const Block *block, uint32_t first, Values model) {
  c.op = block->last;
  require_operands_from(c, first);
  require_like(c, "value", operands_from(c.op, first), model);
}

static void require_parameters(Check c, const Block *block, Values model) {
  require_like(c, "region argument", parameters_of(block), model);
}

// A region without parameters that gives the operation's results.
static void check_arm(Check c, uint32_t index, OpCode terminator) {
  const Block *block = body(c, index, terminator);
  require_parameters(c, block, (Values){0});
  require_yields(c, block, 0, results_of(c.op));
}

static void check_if(Check c, int64_t operands, OpCode terminator) {
  require_counts(c, operands, ANY, 2);
  check_arm(c, 0, terminator);
  require(c, c.op->regions[1]->first || !c.op->result_count, "needs an else, as it has results");
  if (c.op->regions[1]->first)
    check_arm(c, 1, terminator);
}

// A body whose parameters are `counters` values of `type`, and then like the `carried` operands.
static const Block *loop_body(Check c, OpCode terminator, uint32_t counters, const Type *type,
                              Values carried) {
  require_count(c, "region", c.op->region_count, 1);
  const Block *block = body(c, 0, terminator);
  Values parameters = parameters_of(block);
  require_count(c, "region argument", parameters.count, (int64_t)counters + carried.count);
  require_all(c, values_between(parameters, 0, counters), type);
  require_like(c, "region argument", values_between(parameters, counters, parameters.count),
               carried);
  return block;
}

// A loop with `bounds` operands of `type`, and initial values from operand `first` on.
static void check_loop(Check c, OpCode terminator, uint32_t bounds, const Type *type,
                       uint64_t first) {
  const Op *op = c.op;
  require_operands_from(c, first);
  require_all(c, operands_between(op, 0, bounds), type);
  Values initial = operands_from(op, (uint32_t)first);
  uint32_t skipped = op->flags & FLAG_FINAL_VALUE ? 1 : 0;
  require_count(c, "result", op->result_count, skipped + initial.count);
  require_all(c, values_between(results_of(op), 0, skipped), type);
  require_like(c, "result", values_between(results_of(op), skipped, op->result_count), initial);
  require_yields(c, loop_body(c, terminator, 1, type, initial), 0, results_of(op));
}

static void check_for(Check c) {
  require_operands_from(c, 3);
  require(c, c.op->operands[0]->width, "needs bounds of an integer or index type");
  check_loop(c, OP_YIELD, 3, c.op->operands[0]->type, 3);
}

static void check_while(Check c) {
  require_counts(c, ANY, ANY, 2);
  const Block *before = body(c, 0, OP_CONDITION), *after = body(c, 1, OP_YIELD);
  require_parameters(c, before, operands_from(c.op, 0));
  require_yields(c, before, 1, results_of(c.op));
  require_parameters(c, after, results_of(c.op));
  require_yields(c, after, 0, operands_from(c.op, 0));
}

static void check_index_switch(Check c) {
  const Op *op = c.op;
  require_counts(c, 1, ANY, op->data.cases.count + 1);
  require_indices(c, operands_from(op, 0));
  StrMap seen = {0};
  vec_each (value, &op->data.cases) {
    void **slot =
        strmap_slot(c.ir->arena, &seen, (Str){(const char *)&value->low, sizeof value->low});
    require(c, !*slot, "has the case %lld twice", (long long)value->low);
    *slot = c.ir;
  }
  for (uint32_t i = 0; i < op->region_count; i++)
    check_arm(c, i, OP_YIELD);
}

static void check_execute_region(Check c) {
  require_counts(c, 0, ANY, 1);
  const Region *region = c.op->regions[0];
  require(c, region->first, "needs a block");
  require_parameters(c, region->first, (Values){0});
  region_each_block (block, region) {
    if (block->last->code == OP_YIELD)
      require_yields(c, block, 0, results_of(c.op));
  }
}

static void check_parallel(Check c) {
  const Op *op = c.op;
  require_operands_from(c, 3 + (uint64_t)op->result_count);
  uint32_t loops = (op->operand_count - op->result_count) / 3;
  require_indices(c, operands_between(op, 0, 3 * loops));
  require_like(c, "result", results_of(op), operands_from(op, 3 * loops));
  require_yields(c, loop_body(c, OP_REDUCE, loops, ir_index_type(c.ir), (Values){0}), 0,
                 results_of(op));
}

static void check_reduce(Check c) {
  check_exit(c, ANY, c.op->operand_count, OP_PARALLEL);
  for (uint32_t i = 0; i < c.op->region_count; i++) {
    Value *pair[] = {c.op->operands[i], c.op->operands[i]};
    const Block *block = body(c, i, OP_REDUCE_RETURN);
    require_parameters(c, block, (Values){pair, 2});
    require_yields(c, block, 0, (Values){pair, 1});
  }
}

static void check_forall(Check c) {
  const Op *op = c.op;
  uint32_t dynamic = count_dynamic(op->data.mixed);
  require_count(c, "operand", op->operand_count, (int64_t)dynamic + op->result_count);
  require_indices(c, operands_between(op, 0, dynamic));
  require_like(c, "result", results_of(op), operands_from(op, dynamic));
  loop_body(c, OP_IN_PARALLEL, op->data.mixed.count / 3, ir_index_type(c.ir), results_of(op));
}

static void check_concurrent_loop(Check c) {
  const Op *op = c.op;
  check_exit(c, ANY, 1, OP_FIR_DO_CONCURRENT);
  uint32_t parameters = body(c, 0, OP_OTHER)->parameters.count;
  require_operands_from(c, parameters + 2ULL);
  uint32_t loops = (op->operand_count - parameters) / 2;
  require(c, loops + (uint64_t)op->data.reductions <= parameters, "has too few region arguments");
  require_indices(c, operands_between(op, 0, 3 * loops));
  loop_body(c, OP_OTHER, loops, ir_index_type(c.ir), operands_from(op, 3 * loops));
}

// A module, or the end of an scf.forall: one block, with neither parameters nor a terminator.
static void check_container(Check c) {
  require_counts(c, 0, 0, 1);
  require_parameters(c, body(c, 0, OP_OTHER), (Values){0});
}

// ---- Affine operations and memory ----

static void require_results(Check c, const AffineMap *map, int64_t count) {
  require(c, count != ANY || map->results.count, "needs a map with a result");
  require_count(c, "map result", map->results.count, count);
}

static void check_apply(Check c) {
  const AffineMap *map = &c.op->data.affine->map;
  require_counts(c, affine_map_inputs(map), 1, 0);
  require_results(c, map, c.op->code == OP_AFFINE_APPLY ? 1 : ANY);
  require_indices(c, operands_from(c.op, 0));
  require_indices(c, results_of(c.op));
}

static void check_affine_for(Check c) {
  const AffineData *data = c.op->data.affine;
  require_results(c, &data->map, ANY);
  require_results(c, &data->upper, ANY);
  require(c, data->step >= 0, "needs a positive step");
  uint32_t inputs = affine_map_inputs(&data->map) + affine_map_inputs(&data->upper);
  check_loop(c, OP_AFFINE_YIELD, inputs, ir_index_type(c.ir), inputs);
}

static void require_groups(Check c, const AffineMap *map, const MixedVec *groups, uint32_t loops) {
  require_count(c, "bound", groups->count, loops);
  int64_t total = 0;
  vec_each (size, groups) {
    require(c, *size > 0 && *size <= map->results.count, "has a bound without a result");
    total += *size;
  }
  require_results(c, map, total);
}

static void check_affine_parallel(Check c) {
  const AffineData *data = c.op->data.affine;
  const AffineParallel *parallel = data->parallel;
  uint32_t loops = parallel->steps.count;
  require_counts(c, affine_map_inputs(&data->map) + affine_map_inputs(&data->upper),
                 parallel->reductions.count, 1);
  require_indices(c, operands_from(c.op, 0));
  require_groups(c, &data->map, &parallel->lower_groups, loops);
  require_groups(c, &data->upper, &parallel->upper_groups, loops);
  require_yields(c, loop_body(c, OP_AFFINE_YIELD, loops, ir_index_type(c.ir), (Values){0}), 0,
                 results_of(c.op));
  // Of the kinds from 0 on, which work on floats (f), on integers (i) or on anything.
  static const char domains[] = "fii*ffiiffiifiii";
  for (uint32_t i = 0; i < c.op->result_count; i++) {
    uint64_t kind = (uint64_t)parallel->reductions.at[i];
    require(c, kind < strlen(domains), "has an unknown kind of reduction");
    if (domains[kind] != '*')
      require_kind(c, c.op->results[i], domains[kind] == 'f' ? FLOATS : INTEGERS);
  }
}

// The outermost size of a basis may be left out.
static void check_basis(Check c) {
  const Op *op = c.op;
  uint32_t dynamic = count_dynamic(op->data.mixed), sizes = op->data.mixed.count;
  bool joins = op->code == OP_AFFINE_LINEARIZE;
  require_counts(c, joins ? (int64_t)ANY : dynamic + 1, joins ? 1 : ANY, 0);
  require_operands_from(c, dynamic + 1ULL);
  require_indices(c, operands_from(op, 0));
  require_indices(c, results_of(op));
  uint32_t digits = joins ? op->operand_count - dynamic : op->result_count;
  require(c, digits && (digits == sizes || digits == sizes + 1),
          "has %u indices for a basis of %u sizes", digits, sizes);
  vec_each (size, &op->data.mixed)
    require(c, joins || *size > 0 || *size == DYNAMIC, "needs a positive basis");
}

static const TypeShape *require_memref(Check c, const Value *value, bool needs_rank) {
  const TypeShape *shape = value->type->shape;
  require(c, shape && shape->kind == SHAPE_MEMREF && (shape->has_rank || !needs_rank),
          "needs a memref%s, not '%.*s'", needs_rank ? " with a rank" : "",
          STR_ARG(value->type->text));
  return shape;
}

static void check_access(Check c) {
  const Op *op = c.op;
  bool stores = op_traits(op) & TRAIT_WRITES;
  require_operands_from(c, stores + 1U);
  const Value *memory = op->operands[stores];
  uint32_t subscripts = 0;
  if (op->code == OP_FIR_LOAD || op->code == OP_FIR_STORE)
    require(c, memory->type->element && !memory->type->shape, "needs a reference, not '%.*s'",
            STR_ARG(memory->type->text));
  else
    subscripts = require_memref(c, memory, true)->sizes.count;
  if (op->code == OP_AFFINE_LOAD || op->code == OP_AFFINE_STORE) {
    require_count(c, "subscript", op->data.affine->map.results.count, subscripts);
    subscripts = affine_map_inputs(&op->data.affine->map);
  }
  require_count(c, "subscript", op->operand_count - stores - 1, subscripts);
  require_counts(c, ANY, !stores, 0);
  require_indices(c, operands_from(op, stores + 1));
  require_type(c, stores ? op->operands[0] : op_result(op), memory->type->element);
}

static void check_alloc(Check c) {
  require_counts(c, ANY, 1, 0);
  require_operands_from(c, count_dynamic(require_memref(c, op_result(c.op), true)->sizes));
  require_indices(c, operands_from(c.op, 0));
}

static void check_dim(Check c) {
  require_counts(c, 2, 1, 0);
  const Type *type = c.op->operands[0]->type;
  if (c.op->code == OP_MEMREF_DIM)
    require_memref(c, c.op->operands[0], false);
  else
    require(c, type->shape && type->shape->kind == SHAPE_TENSOR, "needs a tensor, not '%.*s'",
            STR_ARG(type->text));
  require_indices(c, operands_from(c.op, 1));
  require_indices(c, results_of(c.op));
}

// ---- By code ----

static bool check_pure(Check c) {
  OpCode code = c.op->code;
  if (code == OP_CONST || code == OP_POISON)
    require_counts(c, 0, 1, 0);
  else if (op_is(c.op, TRAIT_BINARY) || code == OP_ICMP)
    check_arithmetic(c, 2, 1, INTEGERS | INDICES);
  else if (code == OP_UADD_EXTENDED || code == OP_UMUL_EXTENDED || code == OP_SMUL_EXTENDED)
    check_arithmetic(c, 2, 2, INTEGERS | INDICES);
  else if (code == OP_TRUNC || code == OP_ZEXT || code == OP_SEXT)
    check_cast(c, INTEGERS, INTEGERS, code == OP_TRUNC ? NARROWER : WIDER);
  else if (code == OP_INDEX_CAST || code == OP_INDEX_CAST_UNSIGNED)
    check_cast(c, INTEGERS | INDICES, INTEGERS | INDICES, ANY_WIDTH);
  else if (code == OP_BITCAST)
    check_cast(c, INTEGERS | FLOATS, INTEGERS | FLOATS, AS_WIDE);
  else if (code == OP_FEXT || code == OP_FTRUNC)
    check_cast(c, FLOATS, FLOATS, code == OP_FEXT ? WIDER : NARROWER);
  else if (code == OP_SITOFP || code == OP_UITOFP)
    check_cast(c, INTEGERS, FLOATS, ANY_WIDTH);
  else if (code == OP_FPTOSI || code == OP_FPTOUI)
    check_cast(c, FLOATS, INTEGERS, ANY_WIDTH);
  else if (op_is(c.op, TRAIT_FLOAT))
    check_arithmetic(c, code == OP_FNEG ? 1 : 2, 1, FLOATS);
  else if (code == OP_SELECT)
    check_select(c);
  else if (code == OP_FIR_CONVERT)
    require_counts(c, 1, 1, 0);
  else if (op_is(c.op, TRAIT_HAS_MAP | TRAIT_PURE))
    check_apply(c);
  else if (code == OP_AFFINE_LINEARIZE || code == OP_AFFINE_DELINEARIZE)
    check_basis(c);
  else
    return false;
  return true;
}

static void check_terminator(Check c) {
  const Op *op = c.op;
  switch (op->code) {
  case OP_RETURN:
    check_exit(c, ANY, 0, OP_FUNC);
    break;
  case OP_YIELD:
    check_exit(c, ANY, 0, OP_FOR, OP_IF, OP_WHILE, OP_INDEX_SWITCH, OP_EXECUTE_REGION);
    break;
  case OP_CONDITION:
    check_exit(c, ANY, 0, OP_WHILE);
    require_operands_from(c, 1);
    require_boolean(c, op->operands[0]);
    break;
  case OP_REDUCE:
    check_reduce(c);
    break;
  case OP_REDUCE_RETURN:
    check_exit(c, 1, 0, OP_REDUCE);
    break;
  case OP_IN_PARALLEL:
    check_exit(c, 0, 1, OP_FORALL);
    check_container(c);
    break;
  case OP_AFFINE_YIELD:
    check_exit(c, ANY, 0, OP_AFFINE_FOR, OP_AFFINE_IF, OP_AFFINE_PARALLEL);
    break;
  case OP_FIR_RESULT:
    check_exit(c, ANY, 0, OP_FIR_DO_LOOP, OP_FIR_ITERATE_WHILE, OP_FIR_IF);
    break;
  case OP_FIR_DO_CONCURRENT_LOOP:
    check_concurrent_loop(c);
    break;
  default:
    require_counts(c, op->code != OP_JUMP, 0, 0);
    if (op->code == OP_BRANCH)
      require_boolean(c, op->operands[0]);
    require(c, op->code != OP_SWITCH || op->operands[0]->type->kind == TYPE_INTEGER,
            "needs a selector of an integer type");
  }
}

static void check_nested(Check c) {
  const Op *op = c.op;
  switch (op->code) {
  case OP_FOR:
    check_for(c);
    break;
  case OP_IF:
  case OP_FIR_IF:
    check_if(c, 1, op->code == OP_IF ? OP_YIELD : OP_FIR_RESULT);
    require_boolean(c, op->operands[0]);
    break;
  case OP_WHILE:
    check_while(c);
    break;
  case OP_INDEX_SWITCH:
    check_index_switch(c);
    break;
  case OP_EXECUTE_REGION:
    check_execute_region(c);
    break;
  case OP_PARALLEL:
    check_parallel(c);
    break;
  case OP_FORALL:
    check_forall(c);
    break;
  case OP_AFFINE_FOR:
    check_affine_for(c);
    break;
  case OP_AFFINE_IF:
    check_if(c, affine_map_inputs(&op->data.affine->map), OP_AFFINE_YIELD);
    require_indices(c, operands_from(op, 0));
    break;
  case OP_AFFINE_PARALLEL:
    check_affine_parallel(c);
    break;
  case OP_FIR_DO_LOOP:
    check_loop(c, OP_FIR_RESULT, 3, ir_index_type(c.ir), 3ULL + op->data.reductions);
    break;
  case OP_FIR_ITERATE_WHILE:
    require_operands_from(c, 4);
    require_boolean(c, op->operands[3]);
    check_loop(c, OP_FIR_RESULT, 3, ir_index_type(c.ir), 3);
    break;
  default:
    require_counts(c, 0, 0, 1);
    require_parameters(c, body(c, 0, OP_FIR_DO_CONCURRENT_LOOP), (Values){0});
  }
}

static void check_the_rest(Check c) {
  const Op *op = c.op;
  switch (op->code) {
  case OP_MODULE:
    check_container(c);
    break;
  case OP_FUNC:
    require_counts(c, 0, 0, 1);
    break;
  case OP_CALL:
    require_counts(c, ANY, ANY, 0);
    break;
  case OP_ASSERT:
    require_counts(c, 1, 0, 0);
    require_boolean(c, op->operands[0]);
    break;
  case OP_MEMREF_ALLOC:
  case OP_MEMREF_ALLOCA:
    check_alloc(c);
    break;
  case OP_MEMREF_DEALLOC:
    require_counts(c, 1, 0, 0);
    require_memref(c, op->operands[0], false);
    break;
  case OP_MEMREF_DIM:
  case OP_TENSOR_DIM:
    check_dim(c);
    break;
  case OP_FIR_ALLOCA:
    require_counts(c, ANY, 1, 0);
    require(c, op_result(op)->type->element, "must give a reference");
    break;
  case OP_FIR_DECLARE:
    require_counts(c, ANY, 1, 0);
    require_operands_from(c, 1);
    require_type(c, op_result(op), op->operands[0]->type);
    break;
  default:
    check_access(c);
  }
}

void verify_op(Ir *ir, const Op *op) {
  Check c = {ir, op};
  check_edges(c);
  if (op->code == OP_OTHER)
    return;
  require(c, op_code_name(op->code), "is none of MLIR");
  if (op_traits(op) & TRAIT_TERMINATOR)
    check_terminator(c);
  else if (op_traits(op) & TRAIT_NESTED)
    check_nested(c);
  else if (!check_pure(c))
    check_the_rest(c);
}
