// The custom forms of scf, and the pieces of them that affine and fir share.
#include "ir/edit.h"
#include "ir/mlir/reader.h"
#include "ir/mlir/writer.h"

static void write_arrow_types(Writer *w, const Op *op) {
  if (op->result_count)
    mlir_emit(w, " -> ($T)", results_of(op));
}

static void write_body(Writer *w, const Op *op) {
  mlir_write_region(w, op->regions[0], REGION_BOUND | REGION_IMPLICIT);
  mlir_emit(w, "$A", op);
}

void mlir_write_carried_values(Writer *w, const Op *op, const char *keyword, uint32_t first) {
  Values initial = operands_from(op, first);
  if (!initial.count)
    return;
  mlir_emit(w, " $z", keyword);
  mlir_write_assignments(w, parameters_from(op, parameters_from(op, 0).count - initial.count),
                         initial);
}

void mlir_read_carried_values(Reader *r, Op *op, const char *keyword, ParameterVec *parameters) {
  uint32_t count = mlir_accept(r, keyword) ? mlir_read_assignments(r, parameters) : 0;
  TypeVec types = mlir_read_arrow_types(r);
  mlir_type_assignments(r, parameters, count, types);
  mlir_add_results(r, op, types);
}

void mlir_write_loop_end(Writer *w, const Op *op, const char *keyword) {
  mlir_write_carried_values(w, op, keyword, op->operand_count - op->result_count);
  write_arrow_types(w, op);
  write_body(w, op);
}

// scf.for unsigned %i = %a to %b step %s iter_args(%x = %y) -> (f32) : i32 {...}
ParameterVec mlir_read_range(Reader *r, const Type *type) {
  static const char *const separators[] = {"=", "to", "step"};
  ParameterVec parameters = {0};
  mlir_read_parameter(r, &parameters, type);
  for (size_t i = 0; i < countof(separators); i++) {
    mlir_expect(r, separators[i]);
    mlir_read_operand(r, type);
  }
  return parameters;
}

void mlir_write_range(Writer *w, const Op *op) {
  mlir_emit(w, "$v = $v to $v step $v", parameters_from(op, 0).at[0], op->operands[0],
            op->operands[1], op->operands[2]);
}

static void read_for(Reader *r, Op *op) {
  if (mlir_accept(r, "unsigned"))
    op->flags |= FLAG_UNSIGNED_LOOP;
  ParameterVec parameters = mlir_read_range(r, NULL);
  mlir_read_carried_values(r, op, "iter_args", &parameters);
  parameters.at[0].type = mlir_accept(r, ":") ? mlir_read_type(r) : ir_index_type(r->ir);
  for (uint32_t i = 0; i < 3; i++)
    mlir_type_operand(r, i, parameters.at[0].type);
  mlir_read_body(r, op, &parameters, OP_YIELD);
  mlir_read_attributes(r);
}

static void write_for(Writer *w, const Op *op) {
  text_put(w->out, op->flags & FLAG_UNSIGNED_LOOP ? " unsigned " : " ");
  mlir_write_range(w, op);
  mlir_write_carried_values(w, op, "iter_args", 3);
  write_arrow_types(w, op);
  if (op->operands[0]->type->kind != TYPE_INDEX)
    mlir_emit(w, " : $t", op->operands[0]->type);
  write_body(w, op);
}

const CustomForm mlir_for_form = {read_for, write_for, NULL};

// scf.if %c -> (i32) {...} else {...}, and fir.if
void mlir_read_arms(Reader *r, Op *op, OpCode terminator) {
  mlir_add_results(r, op, mlir_read_arrow_types(r));
  mlir_read_body(r, op, NULL, terminator);
  if (mlir_accept(r, "else"))
    mlir_read_body(r, op, NULL, terminator);
  else
    op_add_region(r->ir, op);
  mlir_read_attributes(r);
}

void mlir_write_arms(Writer *w, const Op *op) {
  write_arrow_types(w, op);
  mlir_write_region(w, op->regions[0], REGION_IMPLICIT);
  if (op->regions[1]->first) {
    text_put(w->out, " else");
    mlir_write_region(w, op->regions[1], REGION_IMPLICIT);
  }
  mlir_emit(w, "$A", op);
}

static void read_if(Reader *r, Op *op) {
  mlir_read_operand(r, ir_integer_type(r->ir, 1));
  if (op->code == OP_FIR_IF)
    mlir_read_weights(r);
  mlir_read_arms(r, op, op->code == OP_IF ? OP_YIELD : OP_FIR_RESULT);
}

static void write_if(Writer *w, const Op *op) {
  mlir_emit(w, " $v", op->operands[0]);
  mlir_write_weights(w, op);
  mlir_write_arms(w, op);
}

const CustomForm mlir_if_form = {read_if, write_if, NULL};

// scf.while (%a = %x) : (i32) -> f32 {...} do {...}
static void read_while(Reader *r, Op *op) {
  ParameterVec parameters = {0};
  if (mlir_peek(r) == '(')
    mlir_read_assignments(r, &parameters);
  mlir_expect(r, ":");
  Signature signature = mlir_read_signature(r);
  mlir_match_operands(r, 0, signature.inputs.at, signature.inputs.count);
  mlir_type_assignments(r, &parameters, parameters.count, signature.inputs);
  mlir_add_results(r, op, signature.results);
  mlir_read_region(r, op, &parameters);
  mlir_expect(r, "do");
  mlir_read_region(r, op, NULL);
  mlir_read_keyword_attributes(r);
}

static void write_while(Writer *w, const Op *op) {
  mlir_write_carried_values(w, op, "", 0);
  mlir_emit(w, "$F", op);
  mlir_write_region(w, op->regions[0], REGION_BOUND);
  text_put(w->out, " do");
  mlir_write_region(w, op->regions[1], REGION_WHOLE);
  mlir_emit(w, "$K", op);
}

const CustomForm mlir_while_form = {read_while, write_while, NULL};

// scf.condition(%c) %a : f32
static void read_condition(Reader *r, Op *op) {
  mlir_expect(r, "(");
  mlir_read_operand(r, ir_integer_type(r->ir, 1));
  mlir_expect(r, ")");
  mlir_return_form.read(r, op);
}

static void write_condition(Writer *w, const Op *op) {
  mlir_emit(w, op->operand_count > 1 ? "($v)$A $L" : "($v)$A", op->operands[0], op,
            operands_from(op, 1));
}

const CustomForm mlir_condition_form = {read_condition, write_condition, NULL};

// scf.index_switch %i -> i32 case 2 {...} default {...}
static void read_index_switch(Reader *r, Op *op) {
  mlir_read_operand(r, ir_index_type(r->ir));
  mlir_read_attributes(r);
  if (mlir_accept(r, "->"))
    mlir_add_results(r, op, mlir_read_types(r));
  while (mlir_accept(r, "case")) {
    vec_push(r->arena, &op->data.cases, mlir_read_integer(r));
    mlir_read_body(r, op, NULL, OP_YIELD);
  }
  mlir_expect(r, "default");
  mlir_read_body(r, op, NULL, OP_YIELD);
  Region *fallback = op->regions[op->region_count - 1];
  memmove(op->regions + 1, op->regions, (op->region_count - 1) * sizeof(Region *));
  op->regions[0] = fallback;
  for (uint32_t i = 0; i < op->region_count; i++)
    op->regions[i]->index = i;
}

static void write_index_switch(Writer *w, const Op *op) {
  mlir_emit(w, op->result_count ? " $v$A -> $T" : " $v$A", op->operands[0], op, results_of(op));
  for (uint32_t i = 0; i < op->data.cases.count; i++) {
    mlir_new_line(w);
    text_put(w->out, "case ");
    mlir_write_signed(w, op->data.cases.at[i], op->operands[0]->width);
    mlir_write_region(w, op->regions[i + 1], REGION_WHOLE);
  }
  mlir_new_line(w);
  text_put(w->out, "default");
  mlir_write_region(w, op->regions[0], REGION_WHOLE);
}

const CustomForm mlir_index_switch_form = {read_index_switch, write_index_switch, mlir_fit_cases};

// scf.execute_region -> i32 no_inline {...}, scf.forall.in_parallel and fir.do_concurrent
static void read_one_region(Reader *r, Op *op) {
  mlir_add_results(r, op, mlir_read_arrow_types(r));
  if (op->code == OP_EXECUTE_REGION && mlir_accept(r, "no_inline"))
    vec_push(r->arena, &mlir_op_syntax(r)->properties, (Attribute){.name = STR("no_inline")});
  Region *body = mlir_read_region(r, op, NULL);
  if (!body->first)
    mlir_add_block(r, body);
  mlir_read_attributes(r);
}

static void write_one_region(Writer *w, const Op *op) {
  if (op->result_count)
    mlir_emit(w, " -> $R", results_of(op));
  const AttributeVec *properties = &mlir_own_syntax(op)->properties;
  bool is_kept_whole = properties->count == 1 && str_is(properties->at[0].name, "no_inline");
  if (is_kept_whole)
    text_put(w->out, " no_inline");
  mlir_write_region(w, op->regions[0], REGION_BOUND);
  mlir_emit(w, is_kept_whole ? "$D" : "$A", op);
}

const CustomForm mlir_one_region_form = {read_one_region, write_one_region, NULL};

// scf.parallel (%i) = (%a) to (%b) step (%s) init (%x) -> f32 {...}
ParameterVec mlir_read_ranges(Reader *r) {
  static const char *const separators[] = {"=", "to", "step"};
  ParameterVec parameters = mlir_read_indices(r);
  for (size_t i = 0; i < countof(separators); i++) {
    mlir_expect(r, separators[i]);
    size_t position = r->at;
    if (mlir_read_operand_list(r, "()", ir_index_type(r->ir)) != parameters.count)
      mlir_refuse(r, position, "expected %u operands, one for each loop", parameters.count);
  }
  return parameters;
}

void mlir_write_ranges(Writer *w, const Op *op, uint32_t loops) {
  mlir_emit(w, " ($V) = ($V) to ($V) step ($V)", values_between(parameters_from(op, 0), 0, loops),
            operands_between(op, 0, loops), operands_between(op, loops, 2 * loops),
            operands_between(op, 2 * loops, 3 * loops));
}

static void read_parallel(Reader *r, Op *op) {
  ParameterVec parameters = mlir_read_ranges(r);
  if (mlir_accept(r, "init"))
    mlir_read_operand_list(r, "()", NULL);
  TypeVec types = mlir_read_arrow_types(r);
  mlir_match_operands(r, 3 * parameters.count, types.at, types.count);
  mlir_add_results(r, op, types);
  mlir_read_body(r, op, &parameters, OP_REDUCE);
  mlir_read_attributes(r);
}

static void write_parallel(Writer *w, const Op *op) {
  uint32_t loops = parameters_from(op, 0).count;
  mlir_write_ranges(w, op, loops);
  if (op->result_count)
    mlir_emit(w, " init ($V) -> $R", operands_from(op, 3 * loops), results_of(op));
  mlir_write_region(w, op->regions[0], REGION_BOUND);
  mlir_emit(w, "$A", op);
}

// Up to MLIR 17, a body has an scf.reduce for each result, anywhere, and ends in scf.yield.
static void merge_reductions(Reader *r, Op *op) {
  Block *body = op->region_count ? op->regions[0]->first : NULL;
  if (!body || !body->last)
    return;
  OpVec parts = {0};
  ValueVec values = {0};
  block_each_op (part, body) {
    if (part->code == OP_REDUCE || (part->code == OP_YIELD && !part->next && !part->operand_count))
      vec_push(r->arena, &parts, part);
  }
  if (!parts.count || vec_last(&parts) != body->last ||
      (parts.count == 1 && body->last->code == OP_REDUCE))
    return;
  vec_each (part, &parts) {
    if ((*part)->result_count || (*part)->edge_count)
      return;
    for (uint32_t i = 0; i < (*part)->operand_count; i++)
      vec_push(r->arena, &values, (*part)->operands[i]);
  }
  Op *merged = op_new(r->ir, OP_REDUCE, values.at, values.count);
  merged->position = parts.at[0]->position;
  vec_each (part, &parts) {
    for (uint32_t i = 0; i < (*part)->region_count; i++)
      region_move((*part)->regions[i], op_add_region(r->ir, merged), NULL);
    op_unlink(*part);
  }
  op_insert(merged, body, NULL);
}

const CustomForm mlir_parallel_form = {read_parallel, write_parallel, merge_reductions};

// scf.reduce(%a, %b : i32, f32) {...}, {...}; up to MLIR 17, scf.reduce(%a) : i32 {...}
static void read_reduce(Reader *r, Op *op) {
  if (mlir_accept(r, "(")) {
    mlir_read_operands(r, NULL);
    bool is_old = mlir_accept(r, ")");
    mlir_expect(r, ":");
    TypeVec types = mlir_read_types(r);
    mlir_match_operands(r, 0, types.at, types.count);
    if (!is_old)
      mlir_expect(r, ")");
    do
      mlir_read_region(r, op, NULL);
    while (mlir_accept(r, ","));
  }
  mlir_read_attributes(r);
}

static void write_reduce(Writer *w, const Op *op) {
  if (op->operand_count)
    mlir_emit(w, "($L)", operands_from(op, 0));
  for (uint32_t i = 0; i < op->region_count; i++) {
    text_put(w->out, i ? "," : "");
    mlir_write_region(w, op->regions[i], REGION_WHOLE);
  }
  mlir_emit(w, "$A", op);
}

const CustomForm mlir_reduce_form = {read_reduce, write_reduce, NULL};

// scf.forall (%i) = (0) to (%n) step (2) shared_outs(%o = %t) -> (tensor<4xf32>) {...}, or `in
// (%n)`
static void read_forall(Reader *r, Op *op) {
  MixedVec *bounds = mlir_lists(r)->bounds;
  ParameterVec parameters = mlir_read_indices(r);
  if (mlir_accept(r, "in")) {
    bounds[1] = mlir_read_mixed(r);
    for (uint32_t i = 0; i < parameters.count; i++) {
      vec_push(r->arena, &bounds[0], 0);
      vec_push(r->arena, &bounds[2], 1);
    }
  } else {
    for (uint32_t i = 0; i < 3; i++) {
      mlir_expect(r, i == 0 ? "=" : i == 1 ? "to" : "step");
      bounds[i] = mlir_read_mixed(r);
    }
  }
  mlir_read_carried_values(r, op, "shared_outs", &parameters);
  mlir_read_body(r, op, &parameters, OP_IN_PARALLEL);
  mlir_read_attributes(r);
}

static void write_forall(Writer *w, const Op *op) {
  uint32_t loops = op->data.mixed.count / 3;
  const int64_t *lower = op->data.mixed.at, *upper = lower + loops, *steps = upper + loops;
  bool is_normal = true;
  for (uint32_t i = 0; i < loops; i++)
    is_normal &= lower[i] == 0 && steps[i] == 1;
  Value *const *operand = op->operands;
  mlir_emit(w, " ($V) $z ", values_between(parameters_from(op, 0), 0, loops),
            is_normal ? "in" : "=");
  if (!is_normal) {
    mlir_write_mixed(w, lower, loops, &operand);
    text_put(w->out, " to ");
  }
  mlir_write_mixed(w, upper, loops, &operand);
  if (!is_normal) {
    text_put(w->out, " step ");
    mlir_write_mixed(w, steps, loops, &operand);
  }
  mlir_write_loop_end(w, op, "shared_outs");
}

static void join_bounds(Reader *r, Op *op) {
  const MixedVec *bounds = mlir_lists(r)->bounds;
  if (bounds[0].count != bounds[1].count || bounds[0].count != bounds[2].count)
    mlir_refuse(r, op->position, "expected as many lower bounds as upper bounds and steps");
  for (uint32_t i = 0; i < 3; i++)
    vec_each (bound, &bounds[i])
      vec_push(r->arena, &op->data.mixed, *bound);
}

const CustomForm mlir_forall_form = {read_forall, write_forall, join_bounds};
