// Reads call, invoke and callbr, and turns calls of intrinsics into the operations that they are.
#include "ir/llvm/call.h"

static void read_callee(Body *body, Call *call, uint32_t space) {
  Lexer *in = &body->in;
  if (sees(in, TOKEN_GLOBAL)) {
    call->callee = llvm_symbol(body->reader, in, &in->token);
    llvm_next(in);
  } else if (take(in, K_asm)) {
    if (take(in, K_sideeffect))
      call->overridden = NO_ACCESS;
    while (take(in, TOKEN_WORD) || take(in, K_unwind))
      continue;
    expect(in, TOKEN_STRING);
    expect(in, ',');
    expect(in, TOKEN_STRING);
  } else {
    call->pointer = llvm_read_value(body, llvm_pointer_type(body->reader, space));
  }
}

static void read_arguments(Body *body, Call *call) {
  Lexer *in = &body->in;
  expect(in, '(');
  for (bool more = !sees(in, ')'); more && !take(in, TOKEN_ELLIPSIS); more = take(in, ',')) {
    if (sees(in, K_metadata)) {
      while (!sees(in, ',') && !sees(in, ')'))
        llvm_skip(in);
      continue;
    }
    LlvmType *type = llvm_read_value_type(body);
    ParameterAttributes attributes = {0};
    llvm_read_parameter_attributes(in, &attributes);
    if (attributes.is_copied)
      call->overridden |= NO_ARGUMENT_READ;
    push_operand(body, llvm_read_value(body, type));
  }
  expect(in, ')');
}

// The operands of bundles follow the arguments. A bundle may let the callee touch any memory.
static void read_bundles(Body *body, Call *call) {
  Lexer *in = &body->in;
  do {
    expect(in, TOKEN_STRING);
    read_arguments(body, call);
  } while (take(in, ','));
  expect(in, ']');
  call->overridden |= NO_ACCESS;
}

static bool is_true(const Value *value) {
  const Int *constant = value_constant(value);
  return constant && !int_is(*constant, 0);
}

static bool has_checked_type(Body *body, const Call *call, LlvmType *operand) {
  LlvmType *bit = llvm_type_shaped_as(body->reader, operand, llvm_integer_type(body->reader, 1));
  return call->type == llvm_pair_type(body->reader, operand, bit);
}

static bool suits_intrinsic(Body *body, const Call *call, const Intrinsic *intrinsic) {
  IntrinsicKind kind = intrinsic->kind;
  if (kind == INTRINSIC_CALL || kind == INTRINSIC_TRANSFER)
    return true;
  if (kind == INTRINSIC_NOTHING || kind == INTRINSIC_DEBUG)
    return !call->type;
  if (kind == INTRINSIC_VSCALE)
    return call->type && call->type->type.kind == TYPE_INTEGER;
  if (!call->argument_count)
    return false;
  LlvmType *first = type_of(body->operands.at[call->first]);
  LlvmType *last = type_of(body->operands.at[call->first + call->argument_count - 1]);
  if (kind == INTRINSIC_CONDITION)
    return !call->type && first == llvm_integer_type(body->reader, 1);
  if (kind == INTRINSIC_LIFETIME)
    return !call->type && last->type.kind == TYPE_POINTER;
  bool of_floats = intrinsic->code >= OP_FADD && intrinsic->code <= OP_FMAXNUM;
  if (intrinsic->code != OP_COPY &&
      scalar_of(first)->type.kind != (of_floats ? TYPE_FLOAT : TYPE_INTEGER))
    return false;
  if (kind != INTRINSIC_UNARY && (call->argument_count != 2 || first != last))
    return false;
  return kind == INTRINSIC_CHECKED ? has_checked_type(body, call, first) : call->type == first;
}

// NULL if the intrinsic has no operation of its own.
static Op *emit_intrinsic(Body *body, const Call *call, const Intrinsic *intrinsic) {
  Value **arguments = call->argument_count ? body->operands.at + call->first : NULL;
  switch (intrinsic->kind) {
  case INTRINSIC_UNARY: {
    uint32_t flags = call->argument_count > 1 && is_true(arguments[1]) ? intrinsic->flag : 0;
    return llvm_emit(body, intrinsic->code, flags, call->type, arguments, 1);
  }
  case INTRINSIC_BINARY:
    return llvm_emit(body, intrinsic->code, call->flags, call->type, arguments, 2);
  case INTRINSIC_SATURATING: {
    Op *op = llvm_emit(body, OP_SATURATED, 0, call->type, arguments, 2);
    op->data.checked.code = intrinsic->code;
    op->data.checked.signedness = intrinsic->signedness;
    return op;
  }
  case INTRINSIC_CONDITION:
    return llvm_emit(body, intrinsic->code, 0, NULL, arguments, 1);
  case INTRINSIC_LIFETIME:
    return llvm_emit(body, OP_LIFETIME, 0, NULL, arguments + call->argument_count - 1, 1);
  default:
    return NULL;
  }
}

static void bound_vscale(const Body *body, Call *call) {
  const Attributes *own = &body->symbol->attributes;
  uint32_t width = call->type->type.width;
  // In a type too narrow for it, vscale is poison.
  bool fits = own->greatest_vscale && (width >= 32 || !(own->greatest_vscale >> width));
  bool starts_inside = own->least_vscale && (width >= 32 || !(own->least_vscale >> width));
  call->result.range_width = width;
  call->result.value.first = int_of(starts_inside ? own->least_vscale : 1);
  call->result.value.last = fits ? int_of(own->greatest_vscale) : int_of(-1);
}

static Op *emit_as_call(Body *body, Call *call, IntrinsicKind kind) {
  uint32_t behaviour = call->attributes.behaviour, flags = 0;
  if (call->callee)
    behaviour |= call->callee->attributes.behaviour;
  if (kind == INTRINSIC_TRANSFER && call->argument_count && vec_last(&body->operands)->width == 1 &&
      is_true(vec_last(&body->operands)))
    flags = FLAG_ORDERED;
  if (kind == INTRINSIC_VSCALE)
    bound_vscale(body, call);
  if (call->pointer)
    push_operand(body, call->pointer);
  flags |= llvm_call_flags(behaviour & ~call->overridden, call->keyword == K_invoke);
  Op *op = emit_pushed(body, OP_CALL, flags, call->type, call->first);
  if (call->callee)
    op->data.callee = call->callee->name;
  return op;
}

Op *llvm_emit_call(Body *body, Call *call) {
  const Intrinsic *intrinsic = call->callee ? call->callee->intrinsic : NULL;
  if (intrinsic && !suits_intrinsic(body, call, intrinsic))
    reject(&body->in, body->position, "this call does not suit '%.*s'",
           STR_ARG(call->callee->name));
  IntrinsicKind kind = intrinsic ? intrinsic->kind : INTRINSIC_CALL;
  Op *op = intrinsic ? emit_intrinsic(body, call, intrinsic) : NULL;
  if (!op && kind != INTRINSIC_NOTHING && kind != INTRINSIC_DEBUG)
    op = emit_as_call(body, call, kind);
  body->operands.count = call->first;
  if (op && call->type)
    llvm_set_attributes(body->arena, op_result(op), &call->result,
                        body->symbol->attributes.behaviour);
  return op;
}

// What the call says of its result adds to what the callee's header says.
static void read_result(Body *body, Call *call) {
  Lexer *in = &body->in, attributes = *in;
  llvm_read_parameter_attributes(in, &call->result);
  bool has_attributes = here(in) != here(&attributes);
  uint32_t space = llvm_read_address_space(in, body->reader->module->layout.program_space);
  LlvmType *type = llvm_read_type(body->reader, in);
  if (type->form == FORM_FUNCTION)
    type = type->element;
  if (type->form == FORM_LABEL || type->form == FORM_METADATA)
    reject(in, body->position, "a call cannot give %.*s", STR_ARG(type->type.text));
  call->type = type->form == FORM_VOID ? NULL : type;
  read_callee(body, call, space);
  if (inherits_result(call)) {
    call->result = call->callee->result;
    if (has_attributes)
      llvm_read_parameter_attributes(&attributes, &call->result);
  }
}

void llvm_note_debug_call(Body *body, const Call *call, uint32_t position) {
  const Symbol *callee = call->callee;
  if (!callee || !callee->intrinsic || callee->intrinsic->kind != INTRINSIC_DEBUG)
    return;
  Str kind = {callee->name.at + strlen("llvm."), callee->name.length - strlen("llvm.")};
  vec_push(body->arena, &body->records, (DebugRecord){position, kind, body->block});
}

// Where asynchronous exceptions are caught, even a call that throws nothing may unwind.
Op *llvm_emit_fork(Body *body, int keyword) {
  bool only_throws = keyword == K_invoke &&
                     !(body->symbol->attributes.behaviour & CATCHES_FAULTS) &&
                     !llvm_module_flags(body->reader)->has_asynchronous_exceptions;
  return llvm_emit(body, OP_FORK, only_throws ? FLAG_INVOKE : 0, NULL, NULL, 0);
}

static void read_continuations(Body *body, int keyword) {
  Op *fork = llvm_emit_fork(body, keyword);
  expect(&body->in, K_to);
  llvm_read_edge(body, fork);
  if (keyword == K_callbr) {
    llvm_read_edges(body, fork);
  } else {
    expect(&body->in, K_unwind);
    llvm_read_edge(body, fork);
  }
}

Op *llvm_read_call(Body *body, int keyword) {
  Lexer *in = &body->in;
  if (keyword == K_tail || keyword == K_musttail || keyword == K_notail)
    expect(in, K_call);
  Call call = {.keyword = keyword, .first = body->operands.count};
  call.flags = llvm_read_flags(in) & FASTMATH_ALL;
  read_result(body, &call);
  llvm_note_debug_call(body, &call, here(in));
  read_arguments(body, &call);
  call.argument_count = body->operands.count - call.first;
  llvm_read_function_attributes(body->reader, in, &call.attributes);
  if (take(in, '['))
    read_bundles(body, &call);
  Op *op = llvm_emit_call(body, &call);
  if (keyword == K_invoke || keyword == K_callbr)
    read_continuations(body, keyword);
  return op;
}
