// The custom forms of arith, ub and index.
#include "ir/mlir/reader.h"
#include "ir/mlir/writer.h"

// `%a, %b flags {attributes} : type`, of which it returns the type.
static const Type *read_up_to_type(Reader *r, Op *op, uint32_t operands) {
  for (uint32_t i = 0; i < operands; i++) {
    if (i)
      mlir_expect(r, ",");
    mlir_read_operand(r, NULL);
  }
  mlir_read_flags(r, op);
  mlir_read_attributes(r);
  return mlir_read_colon_type(r);
}

// The same, for operands that all have that type.
static const Type *read_alike(Reader *r, Op *op, uint32_t operands) {
  const Type *type = read_up_to_type(r, op, operands);
  mlir_type_operands(r, 0, type);
  return type;
}

static void write_alike(Writer *w, const Op *op) {
  for (uint32_t i = 0; i < op->operand_count; i++) {
    if (i)
      text_char(w->out, ',');
    text_char(w->out, ' ');
    text_add(w->out, w->names.values[op->operands[i]->id]);
  }
  if (op->flags || op->syntax) {
    mlir_write_flags(w, op);
    mlir_emit(w, "$A", op);
  }
  text_add(w->out, STR(" : "));
  text_add(w->out, op->operands[0]->type->text);
}

static bool is_no_number(const Type *type) {
  return (type->shape && type->shape->kind == SHAPE_MEMREF) ||
         (type_scalar(type)->kind == TYPE_OTHER && str_is(type_scalar(type)->text, "i0"));
}

// What arith does to memrefs and to integers without bits, and index to an si32, is left to MLIR:
// the passes get an OTHER.
static void finish_arithmetic(Reader *r, Op *op) {
  if (op->code == OP_FTRUNC && mlir_own_syntax(op)->text.length)
    op->flags |= FLAG_ROUNDING;
  if (!op->operand_count || !op->result_count || op->region_count || op->edge_count ||
      op->code == OP_FCMP)
    return;
  const Type *from = op->operands[0]->type, *to = op_result(op)->type;
  bool casts_signed =
      (from->kind == TYPE_OTHER || to->kind == TYPE_OTHER) && mlir_is_of_index_dialect(op);
  if (!casts_signed && !is_no_number(from) && !is_no_number(to))
    return;
  OpSyntax *syntax = mlir_op_syntax(r);
  if (op->code == OP_ICMP) {
    Text predicate = {.arena = r->arena};
    text_format(&predicate, "%d : i64", (int)op->data.predicate);
    vec_push(r->arena, &syntax->properties, (Attribute){STR("predicate"), text_str(&predicate)});
  }
  syntax->name = mlir_op_name(op);
  syntax->form = NULL;
  op->code = syntax->code = OP_OTHER;
  op->flags = FLAGS_PURE;
}

// arith.constant 1 : i32
static void read_constant(Reader *r, Op *op) {
  r->state->seen |= HAS(VALUE);
  mlir_read_attributes(r);
  mlir_read_constant(r, op);
}

static void write_constant(Writer *w, const Op *op) {
  mlir_emit(w, "$A ", op);
  mlir_write_constant(w, op);
}

const CustomForm mlir_constant_form = {read_constant, write_constant, NULL};

// ub.poison : i32
static void read_poison(Reader *r, Op *op) {
  mlir_read_attributes(r);
  if (mlir_accept(r, "<")) {
    mlir_expect(r, "#ub.poison");
    mlir_expect(r, ">");
  }
  op_add_result(r->ir, op, mlir_read_colon_type(r));
}

static void write_poison(Writer *w, const Op *op) {
  mlir_emit(w, "$A : $t", op, op_result(op)->type);
}

const CustomForm mlir_poison_form = {read_poison, write_poison, NULL};

// arith.negf %a : f32
static void read_unary(Reader *r, Op *op) {
  op_add_result(r->ir, op, read_alike(r, op, 1));
}

const CustomForm mlir_unary_form = {read_unary, write_alike, NULL};

// arith.addi %a, %b overflow<nsw> : i32
static void read_binary(Reader *r, Op *op) {
  op_add_result(r->ir, op, read_alike(r, op, 2));
}

const CustomForm mlir_binary_form = {read_binary, write_alike, finish_arithmetic};

// arith.addui_extended %a, %b : i32, i1
static void read_carry(Reader *r, Op *op) {
  read_binary(r, op);
  mlir_expect(r, ",");
  op_add_result(r->ir, op, mlir_read_type(r));
}

static void write_carry(Writer *w, const Op *op) {
  write_alike(w, op);
  mlir_emit(w, ", $t", op->results[1]->type);
}

const CustomForm mlir_carry_form = {read_carry, write_carry, finish_arithmetic};

// arith.mulsi_extended %a, %b : i32
static void read_product(Reader *r, Op *op) {
  read_binary(r, op);
  op_add_result(r->ir, op, op_result(op)->type);
}

const CustomForm mlir_product_form = {read_product, write_alike, finish_arithmetic};

// arith.cmpi slt, %a, %b : i32
static const char *const predicates[] = {"eq",  "ne",  "slt", "sle", "sgt", "sge",
                                         "ult", "ule", "ugt", "uge", NULL};
static const char *const float_predicates[] = {"false", "oeq", "ogt", "oge",  "olt", "ole",
                                               "one",   "ord", "ueq", "ugt",  "uge", "ult",
                                               "ule",   "une", "uno", "true", NULL};

static void read_compare(Reader *r, Op *op) {
  if (op->code == OP_ICMP)
    op->data.predicate = (Predicate)mlir_read_choice(r, predicates, "a predicate such as 'slt'");
  else
    op->data.float_predicate =
        (FloatPredicate)mlir_read_choice(r, float_predicates, "a predicate such as 'olt'");
  mlir_expect(r, ",");
  op_add_result(r->ir, op, mlir_type_like(r->ir, read_alike(r, op, 2), ir_integer_type(r->ir, 1)));
}

static void write_compare(Writer *w, const Op *op) {
  mlir_emit(w, " $z,",
            op->code == OP_ICMP ? predicates[op->data.predicate]
                                : float_predicates[op->data.float_predicate]);
  write_alike(w, op);
}

const CustomForm mlir_compare_form = {read_compare, write_compare, finish_arithmetic};

// arith.select %c, %a, %b : vector<4xi1>, vector<4xi32>
static void read_select(Reader *r, Op *op) {
  const Type *type = read_up_to_type(r, op, 3), *condition = ir_integer_type(r->ir, 1);
  if (mlir_accept(r, ",")) {
    condition = type;
    type = mlir_read_type(r);
  }
  mlir_type_operand(r, 0, condition);
  mlir_type_operands(r, 1, type);
  op_add_result(r->ir, op, type);
}

static void write_select(Writer *w, const Op *op) {
  mlir_emit(w, " $V$A : ", operands_from(op, 0), op);
  if (op->operands[0]->type->kind == TYPE_SHAPED)
    mlir_emit(w, "$t, ", op->operands[0]->type);
  mlir_emit(w, "$t", op_result(op)->type);
}

const CustomForm mlir_select_form = {read_select, write_select, NULL};

// arith.extsi %a : i8 to i32
static void read_cast(Reader *r, Op *op) {
  read_alike(r, op, 1);
  mlir_expect(r, "to");
  op_add_result(r->ir, op, mlir_read_type(r));
}

static void write_cast(Writer *w, const Op *op) {
  write_alike(w, op);
  mlir_emit(w, " to $t", op_result(op)->type);
}

const CustomForm mlir_cast_form = {read_cast, write_cast, finish_arithmetic};

// index.constant 3, index.bool.constant true, index.add %a, %b, index.cmp slt(%a, %b), and casts
static void read_index_op(Reader *r, Op *op) {
  const Type *index = ir_index_type(r->ir);
  if (op_is(op, TRAIT_RESIZES)) {
    read_cast(r, op);
  } else if (op->code == OP_CONST && !str_is(op->syntax->name, "index.constant")) {
    read_constant(r, op);
  } else if (op->code == OP_CONST) {
    mlir_read_attributes(r);
    Int bits = mlir_fit_integer(r, op->position, mlir_read_integer(r), DEFAULT_INDEX_WIDTH);
    op->data.constant = int_wrap(r->arena, bits, index->width, UNSIGNED);
    op_add_result(r->ir, op, index);
  } else if (op->code == OP_ICMP) {
    op->data.predicate = (Predicate)mlir_read_choice(r, predicates, "a predicate such as 'slt'");
    mlir_read_operand_list(r, "()", index);
    mlir_read_attributes(r);
    op_add_result(r->ir, op, ir_integer_type(r->ir, 1));
  } else {
    mlir_read_operands(r, index);
    mlir_read_attributes(r);
    op_add_result(r->ir, op, index);
  }
}

static void write_index_op(Writer *w, const Op *op) {
  if (op_is(op, TRAIT_RESIZES)) {
    write_cast(w, op);
  } else if (op->code == OP_CONST && op_result(op)->type->kind != TYPE_INDEX) {
    write_constant(w, op);
  } else if (op->code == OP_CONST) {
    mlir_emit(w, "$A ", op);
    mlir_write_signed(w, op->data.constant, op_result(op)->width);
  } else if (op->code == OP_ICMP) {
    mlir_emit(w, " $z($V)$A", predicates[op->data.predicate], operands_from(op, 0), op);
  } else {
    mlir_emit(w, " $V$A", operands_from(op, 0), op);
  }
}

const CustomForm mlir_index_dialect_form = {read_index_op, write_index_op, NULL};

// pred = #index<cmp_predicate slt>
void mlir_read_index_predicate(Reader *r, Op *op) {
  size_t resume = mlir_enter_alias(r);
  mlir_expect(r, "#index");
  mlir_expect(r, "<");
  mlir_expect(r, "cmp_predicate");
  op->data.predicate = (Predicate)mlir_read_choice(r, predicates, "a predicate such as 'slt'");
  mlir_expect(r, ">");
  mlir_leave_alias(r, resume);
  r->state->seen |= HAS(PREDICATE);
}

void mlir_write_index_predicate(Writer *w, const Op *op) {
  mlir_emit(w, "pred = #index<cmp_predicate $z>", predicates[op->data.predicate]);
}
