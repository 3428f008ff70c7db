// Checks functions against their signatures, and calls against the functions that they name.
#include "ir/mlir/reader.h"
#include "ir/verify.h"

#define refuse(ir, op, ...) fail((ir)->arena->failure, FAILURE_INPUT, (op)->position, __VA_ARGS__)

static void check_types(Ir *ir, const Op *op, const char *what, Values values, TypeVec types,
                        const Op *function) {
  if (values.count != types.count)
    refuse(ir, op, "'%s' has %u %ss, but the type of @%.*s needs %u", op_code_name(op->code),
           values.count, what, STR_ARG(function->data.callee), types.count);
  for (uint32_t i = 0; i < values.count; i++)
    if (!types_agree(values.at[i]->type, types.at[i]))
      refuse(ir, op, "%s %u of '%s' is '%.*s', but the type of @%.*s needs '%.*s'", what, i,
             op_code_name(op->code), STR_ARG(values.at[i]->type->text),
             STR_ARG(function->data.callee), STR_ARG(types.at[i]->text));
}

static void check_function(Ir *ir, const Op *function) {
  const Signature *signature = function->syntax->signature;
  const Region *body = function->regions[0];
  uint32_t inputs = signature->input_attributes.count, results = signature->result_attributes.count;
  if ((inputs && inputs != signature->inputs.count) || (results && results != signature->results.count))
    refuse(ir, function, "expected a dictionary of attributes for each argument or result");
  Str visibility = function->syntax->text;
  if (visibility.length && !mlir_is_among(visibility, "public private nested"))
    refuse(ir, function, "the visibility must be public, private or nested");
  if (body->first)
    check_types(ir, function, "argument", parameters_of(body->first), signature->inputs, function);
  else if (!visibility.length || str_is(visibility, "public"))
    refuse(ir, function, "a function without a body must be private");
  region_each_block(block, body) {
    if (block->last->code == OP_RETURN)
      check_types(ir, block->last, "operand", operands_from(block->last, 0), signature->results,
                  function);
  }
}

static void check_call(Ir *ir, const Op *call, const StrMap *functions) {
  const Op *callee = strmap_get(functions, call->data.callee);
  if (!callee)
    refuse(ir, call, "the module has no function @%.*s", STR_ARG(call->data.callee));
  const Signature *signature = callee->syntax->signature;
  check_types(ir, call, "operand", operands_from(call, 0), signature->inputs, callee);
  check_types(ir, call, "result", results_of(call), signature->results, callee);
}

// `functions` is NULL within an unknown operation, which may have symbols of its own.
static void check_within(Ir *ir, const Op *parent, const StrMap *functions) {
  for (uint32_t i = 0; i < parent->region_count; i++) {
    region_each_block(block, parent->regions[i]) {
      block_each_op(op, block) {
        if (op->code == OP_FUNC)
          check_function(ir, op);
        if (op->code == OP_CALL && functions)
          check_call(ir, op, functions);
        if (op->code == OP_MODULE)
          mlir_check_symbols(ir, op);
        else if (op->region_count)
          check_within(ir, op, op->code == OP_OTHER ? NULL : functions);
      }
    }
  }
}

void mlir_check_symbols(Ir *ir, const Op *module) {
  StrMap functions = {0};
  block_each_op(op, module->regions[0]->first) {
    if (op->code != OP_FUNC)
      continue;
    void **slot = strmap_slot(ir->arena, &functions, op->data.callee);
    if (*slot)
      refuse(ir, op, "the function @%.*s is defined twice", STR_ARG(op->data.callee));
    *slot = op;
  }
  check_within(ir, module, &functions);
}
