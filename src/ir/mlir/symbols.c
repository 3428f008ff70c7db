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
    if (values.at[i]->type != types.at[i] && !types_agree(values.at[i]->type, types.at[i]))
      refuse(ir, op, "%s %u of '%s' is '%.*s', but the type of @%.*s needs '%.*s'", what, i,
             op_code_name(op->code), STR_ARG(values.at[i]->type->text),
             STR_ARG(function->data.callee), STR_ARG(types.at[i]->text));
}

static void check_signature(Ir *ir, const Op *function) {
  const Signature *signature = function->syntax->signature;
  const Region *body = function->regions[0];
  uint32_t inputs = signature->input_attributes.count, results = signature->result_attributes.count;
  if ((inputs && inputs != signature->inputs.count) ||
      (results && results != signature->results.count))
    refuse(ir, function, "expected a dictionary of attributes for each argument or result");
  Str visibility = function->syntax->text;
  if (visibility.length && !mlir_is_among(visibility, "public private nested"))
    refuse(ir, function, "the visibility must be public, private or nested");
  if (body->first)
    check_types(ir, function, "argument", parameters_of(body->first), signature->inputs, function);
  else if (!function->syntax->unread && (!visibility.length || str_is(visibility, "public")))
    refuse(ir, function, "a function without a body must be private");
  region_each_block (block, body) {
    if (block->last->code == OP_RETURN)
      check_types(ir, block->last, "operand", operands_from(block->last, 0), signature->results,
                  function);
  }
}

struct WaitingCall {
  const Op *call;
  const StrMap *functions;
};

void mlir_check_function(Reader *r, Op *function) {
  ir_verify_new_function(r->ir, function, r->state->first_block);
  check_signature(r->ir, function);
  if (function->syntax->attributes.count)
    mlir_note_ranges(r, function);
  // One that is read on its own was entered with its module.
  if (r->scope->region->parent->code != OP_MODULE || (r->ir->outer && !r->scope->outer))
    return;
  void **slot = strmap_slot(r->arena, r->scope->functions, function->data.callee);
  if (*slot)
    refuse(r->ir, function, "the function @%.*s is defined twice", STR_ARG(function->data.callee));
  *slot = function;
}

static bool check_call(Ir *ir, const Op *call, const StrMap *functions) {
  const Op *callee = strmap_get(functions, call->data.callee);
  if (!callee)
    return false;
  const Signature *signature = callee->syntax->signature;
  check_types(ir, call, "operand", operands_from(call, 0), signature->inputs, callee);
  check_types(ir, call, "result", results_of(call), signature->results, callee);
  return true;
}

void mlir_check_call(Reader *r, Op *call) {
  const StrMap *functions = r->scope->functions;
  if (functions && !check_call(r->ir, call, functions))
    vec_push(r->arena, &r->waiting_calls, (struct WaitingCall){call, functions});
}

void mlir_check_waiting_calls(Reader *r) {
  vec_each (waiting, &r->waiting_calls)
    if (!check_call(r->ir, waiting->call, waiting->functions))
      refuse(r->ir, waiting->call, "the module has no function @%.*s",
             STR_ARG(waiting->call->data.callee));
}
