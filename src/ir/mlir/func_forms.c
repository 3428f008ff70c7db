// The custom forms of builtin, func and cf.
#include "ir/mlir/reader.h"
#include "ir/mlir/writer.h"

// module @name attributes {...} {...}
static void read_module(Reader *r, Op *op) {
  if (mlir_peek(r) == '@')
    mlir_op_syntax(r)->name = mlir_read_symbol(r);
  mlir_read_keyword_attributes(r);
  Region *body = mlir_read_region(r, op, NULL);
  if (!body->first)
    mlir_add_block(r, body);
}

static void write_module(Writer *w, const Op *op) {
  if (mlir_own_syntax(op)->name.length)
    mlir_emit(w, " $@", op->syntax->name);
  mlir_emit(w, "$K", op);
  mlir_write_region(w, op->regions[0], REGION_BOUND);
}

const CustomForm mlir_module_form = {read_module, write_module, NULL};

// func.func private @f(%a: i32 {...}) -> (i32 {...}) attributes {...} {...}
static void read_attributed_type(Reader *r, TypeVec *types, StrVec *dictionaries) {
  vec_push(r->arena, types, mlir_read_type(r));
  vec_push(r->arena, dictionaries, mlir_peek(r) == '{' ? mlir_read_attribute(r) : STR("{}"));
}

static Str dictionary_at(const StrVec *dictionaries, uint32_t index) {
  bool is_empty = index >= dictionaries->count || str_is(dictionaries->at[index], "{}");
  return is_empty ? (Str){0} : dictionaries->at[index];
}

static void drop_if_all_empty(StrVec *dictionaries) {
  for (uint32_t i = 0; i < dictionaries->count; i++)
    if (dictionary_at(dictionaries, i).length)
      return;
  dictionaries->count = 0;
}

static ParameterVec read_arguments(Reader *r, Signature *signature) {
  ParameterVec parameters = {0};
  mlir_each_item (r, "()") {
    bool is_named = items_read ? parameters.count > 0 : mlir_peek(r) == '%';
    if (is_named) {
      mlir_read_parameter(r, &parameters, NULL);
      mlir_expect(r, ":");
    }
    read_attributed_type(r, &signature->inputs, &signature->input_attributes);
    Str location = mlir_read_location(r);
    if (is_named) {
      vec_last(&parameters).type = vec_last(&signature->inputs);
      vec_last(&parameters).location = location;
    }
  }
  return parameters;
}

static void read_function(Reader *r, Op *op) {
  Signature *signature = mlir_op_syntax(r)->signature;
  if (mlir_sees(r, "private") || mlir_sees(r, "public") || mlir_sees(r, "nested"))
    mlir_op_syntax(r)->text = mlir_read_word(r, "a visibility");
  op->data.callee = mlir_read_symbol(r);
  ParameterVec parameters = read_arguments(r, signature);
  if (mlir_accept(r, "->")) {
    if (mlir_peek(r) != '(')
      vec_push(r->arena, &signature->results, mlir_read_type(r));
    else
      mlir_each_item (r, "()")
        read_attributed_type(r, &signature->results, &signature->result_attributes);
  }
  drop_if_all_empty(&signature->input_attributes);
  drop_if_all_empty(&signature->result_attributes);
  mlir_read_keyword_attributes(r);
  if (mlir_peek(r) != '{' || mlir_sees(r, "{-#"))
    op_add_region(r->ir, op);
  else if (!mlir_skip_body(r, op) && !mlir_read_region(r, op, &parameters)->first)
    mlir_add_block(r, op->regions[0]);
}

Signature mlir_signature_of(Ir *ir, const Op *function) {
  if (mlir_own_syntax(function)->signature)
    return *function->syntax->signature;
  Signature signature = {0};
  const Region *body = function->regions[0];
  vec_each (parameter, &body->first->parameters)
    vec_push(ir->arena, &signature.inputs, (*parameter)->type);
  const Block *exit = body->first;
  while (exit && exit->last->code != OP_RETURN)
    exit = exit->next;
  for (uint32_t i = 0; exit && i < exit->last->operand_count; i++)
    vec_push(ir->arena, &signature.results, exit->last->operands[i]->type);
  return signature;
}

static void write_attributed_types(Writer *w, const TypeVec *types, const StrVec *dictionaries,
                                   const Block *entry) {
  text_char(w->out, '(');
  for (uint32_t i = 0; i < types->count; i++) {
    mlir_write_separator(w, i);
    Str dictionary = dictionary_at(dictionaries, i);
    if (entry)
      mlir_write_parameter(w, entry->parameters.at[i], dictionary);
    else
      mlir_emit(w, dictionary.length ? "$t $s" : "$t", types->at[i], dictionary);
  }
  text_char(w->out, ')');
}

static void write_function(Writer *w, const Op *op) {
  Signature signature = mlir_signature_of(w->ir, op);
  const Region *body = op->regions[0];
  if (mlir_own_syntax(op)->text.length)
    mlir_emit(w, " $s", op->syntax->text);
  mlir_emit(w, " $@", op->data.callee);
  write_attributed_types(w, &signature.inputs, &signature.input_attributes, body->first);
  if (signature.results.count)
    text_put(w->out, " -> ");
  if (signature.results.count == 1 && !dictionary_at(&signature.result_attributes, 0).length)
    mlir_write_result_type(w, signature.results.at[0]);
  else if (signature.results.count)
    write_attributed_types(w, &signature.results, &signature.result_attributes, NULL);
  mlir_emit(w, "$K", op);
  if (body->first)
    mlir_write_region(w, body, REGION_BOUND);
}

const CustomForm mlir_function_form = {read_function, write_function, mlir_check_function};

// func.call @f(%a) : (i32) -> i32
static void read_call(Reader *r, Op *op) {
  op->data.callee = mlir_read_symbol(r);
  mlir_read_operand_list(r, "()", NULL);
  mlir_read_attributes(r);
  mlir_read_operation_type(r, op);
}

static void write_call(Writer *w, const Op *op) {
  mlir_emit(w, " $@($V)$A$F", op->data.callee, operands_from(op, 0), op, op);
}

const CustomForm mlir_call_form = {read_call, write_call, mlir_check_call};

// func.constant @f : (i32) -> i32
static void read_address(Reader *r, Op *op) {
  mlir_read_attributes(r);
  if (mlir_peek(r) != '@')
    mlir_expected(r, "a function such as '@f'");
  vec_push(r->arena, &mlir_op_syntax(r)->properties,
           (Attribute){STR("value"), mlir_read_attribute(r)});
  op_add_result(r->ir, op, mlir_read_colon_type(r));
}

static void write_address(Writer *w, const Op *op) {
  mlir_emit(w, "$D $s : $t", op, op->syntax->properties.at[0].value, op_result(op)->type);
}

const CustomForm mlir_address_form = {read_address, write_address, NULL};

// func.call_indirect %f(%a) : (i32) -> i32
static void read_indirect_call(Reader *r, Op *op) {
  mlir_read_operand(r, NULL);
  mlir_read_operand_list(r, "()", NULL);
  mlir_read_attributes(r);
  mlir_expect(r, ":");
  Reader ahead = *r;
  mlir_type_operand(r, 0, mlir_read_type(&ahead));
  Signature signature = mlir_read_signature(r);
  mlir_match_operands(r, 1, signature.inputs.at, signature.inputs.count);
  mlir_add_results(r, op, signature.results);
}

static void write_indirect_call(Writer *w, const Op *op) {
  mlir_emit(w, " $v($V)$A : ($T) -> $R", op->operands[0], operands_from(op, 1), op,
            operands_from(op, 1), results_of(op));
}

const CustomForm mlir_indirect_call_form = {read_indirect_call, write_indirect_call, NULL};

// builtin.unrealized_conversion_cast %a, %b : i32, i32 to i64
static void read_conversion(Reader *r, Op *op) {
  mlir_read_typed_operands(r);
  mlir_expect(r, "to");
  mlir_add_results(r, op, mlir_read_types(r));
  mlir_read_attributes(r);
}

static void write_conversion(Writer *w, const Op *op) {
  if (op->operand_count)
    mlir_emit(w, " $L", operands_from(op, 0));
  mlir_emit(w, " to $T$A", results_of(op), op);
}

const CustomForm mlir_conversion_form = {read_conversion, write_conversion, NULL};

// func.return %a, %b : i32, f32
static void read_return(Reader *r, Op *op) {
  (void)op;
  mlir_read_attributes(r);
  mlir_read_typed_operands(r);
}

static void write_return(Writer *w, const Op *op) {
  mlir_emit(w, op->operand_count ? "$A $L" : "$A", op, operands_from(op, 0));
}

const CustomForm mlir_return_form = {read_return, write_return, NULL};

// cf.br ^bb1(%a : i32)
static void read_jump(Reader *r, Op *op) {
  mlir_read_edge(r, op);
  mlir_read_attributes(r);
}

static void write_jump(Writer *w, const Op *op) {
  mlir_emit(w, " $e$A", &op->edges[0], op);
}

const CustomForm mlir_jump_form = {read_jump, write_jump, NULL};

// cf.cond_br %c weights([1, 2]), ^bb1, ^bb2
void mlir_read_weights(Reader *r) {
  if (!mlir_accept(r, "weights"))
    return;
  mlir_expect(r, "(");
  mlir_op_syntax(r)->weights = mlir_read_numbers(r, "[]");
  mlir_expect(r, ")");
}

void mlir_write_weights(Writer *w, const Op *op) {
  if (mlir_own_syntax(op)->weights.count)
    mlir_emit(w, " weights([$N])", op->syntax->weights);
}

static void read_branch(Reader *r, Op *op) {
  mlir_read_operand(r, ir_integer_type(r->ir, 1));
  mlir_read_weights(r);
  mlir_expect(r, ",");
  mlir_read_edge(r, op);
  mlir_expect(r, ",");
  read_jump(r, op);
}

static void write_branch(Writer *w, const Op *op) {
  mlir_emit(w, " $v", op->operands[0]);
  mlir_write_weights(w, op);
  mlir_emit(w, ", $e, $e$A", &op->edges[0], &op->edges[1], op);
}

const CustomForm mlir_branch_form = {read_branch, write_branch, NULL};

// cf.switch %a : i32, [default: ^bb1, 4: ^bb2]
static void read_switch(Reader *r, Op *op) {
  mlir_read_operand(r, NULL);
  mlir_type_operand(r, 0, mlir_read_colon_type(r));
  mlir_expect(r, ",");
  mlir_each_item (r, "[]") {
    if (items_read)
      vec_push(r->arena, &op->data.cases, mlir_read_integer(r));
    else
      mlir_expect(r, "default");
    mlir_expect(r, ":");
    mlir_read_edge(r, op);
  }
  mlir_read_attributes(r);
}

static void write_switch(Writer *w, const Op *op) {
  mlir_emit(w, " $L, [", operands_from(op, 0));
  w->indent++;
  for (uint32_t i = 0; i < op->edge_count; i++) {
    mlir_new_line(w);
    if (i)
      mlir_write_signed(w, op->data.cases.at[i - 1], op->operands[0]->width);
    mlir_emit(w, "$z: $e$z", i ? "" : "default", &op->edges[i], i + 1 < op->edge_count ? "," : "");
  }
  w->indent--;
  mlir_new_line(w);
  mlir_emit(w, "]$A", op);
}

void mlir_fit_cases(Reader *r, Op *op) {
  uint32_t width = op->operand_count ? op->operands[0]->width : 0;
  for (uint32_t i = 0; width && i < op->data.cases.count; i++)
    op->data.cases.at[i] = mlir_fit_integer(r, op->position, op->data.cases.at[i], width);
}

const CustomForm mlir_switch_form = {read_switch, write_switch, mlir_fit_cases};

// cf.assert %c, "message"
static void read_assert(Reader *r, Op *op) {
  (void)op;
  mlir_read_operand(r, ir_integer_type(r->ir, 1));
  mlir_expect(r, ",");
  size_t resume = mlir_enter_alias(r);
  mlir_op_syntax(r)->text = mlir_read_string(r);
  mlir_leave_alias(r, resume);
  mlir_read_attributes(r);
}

static void write_assert(Writer *w, const Op *op) {
  mlir_emit(w, " $v, \"$s\"$A", op->operands[0], mlir_own_syntax(op)->text, op);
}

const CustomForm mlir_assert_form = {read_assert, write_assert, NULL};
