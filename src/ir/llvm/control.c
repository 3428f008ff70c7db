// Reads terminators, and the instructions that handle exceptions.
#include "ir/llvm/body.h"

void llvm_add_edge(Body *body, Op *op, Block *target, uint32_t position) {
  if (target == body->function->body->first)
    reject(&body->in, position, "nothing may branch to the first block");
  op_add_edge(body->ir, op, target);
}

void llvm_read_edge(Body *body, Op *op) {
  expect(&body->in, K_label);
  uint32_t position = here(&body->in);
  llvm_add_edge(body, op, llvm_read_block_name(body), position);
}

void llvm_read_edges(Body *body, Op *op) {
  expect(&body->in, '[');
  for (bool more = !sees(&body->in, ']'); more; more = take(&body->in, ','))
    llvm_read_edge(body, op);
  expect(&body->in, ']');
}

Op *llvm_read_ret(Body *body, int keyword) {
  (void)keyword;
  uint32_t position = here(&body->in);
  LlvmType *type = llvm_read_type(body->reader, &body->in);
  llvm_check_type(body, position, type, body->symbol->type);
  Value *value = type->form == FORM_VOID ? NULL : llvm_read_value(body, type);
  return llvm_emit(body, OP_RETURN, 0, NULL, &value, value != NULL);
}

Op *llvm_read_br(Body *body, int keyword) {
  (void)keyword;
  Lexer *in = &body->in;
  if (sees(in, K_label)) {
    Op *jump = llvm_emit(body, OP_JUMP, 0, NULL, NULL, 0);
    llvm_read_edge(body, jump);
    return jump;
  }
  uint32_t position = here(in);
  LlvmType *type = llvm_read_value_type(body);
  llvm_check_type(body, position, type, llvm_integer_type(body->reader, 1));
  Value *condition = llvm_read_value(body, type);
  Op *branch = llvm_emit(body, OP_BRANCH, 0, NULL, &condition, 1);
  for (int i = 0; i < 2; i++) {
    expect(in, ',');
    llvm_read_edge(body, branch);
  }
  return branch;
}

static Int read_case(Body *body, LlvmType *type, StrMap *seen) {
  Lexer *in = &body->in;
  uint32_t position = here(in);
  llvm_check_type(body, position, llvm_read_value_type(body), type);
  const Int *value = value_constant(llvm_read_value(body, type));
  if (!value)
    reject(in, position, "a case is a constant integer");
  Str key = {(const char *)value, sizeof *value};
  void **slot = strmap_slot(body->arena, seen, key);
  if (*slot)
    reject(in, position, "this case is listed twice");
  *slot = seen;
  return *value;
}

Op *llvm_read_switch(Body *body, int keyword) {
  (void)keyword;
  Lexer *in = &body->in;
  Value *selector = llvm_read_value_of_kind(body, TYPE_INTEGER);
  if (!selector->width)
    reject(in, body->position, "a switch cannot choose by a vector");
  Op *op = llvm_emit(body, OP_SWITCH, 0, NULL, &selector, 1);
  expect(in, ',');
  llvm_read_edge(body, op);
  expect(in, '[');
  for (StrMap seen = {0}; !take(in, ']');) {
    Int value = read_case(body, type_of(selector), &seen);
    vec_push(body->arena, &op->data.cases, value);
    expect(in, ',');
    llvm_read_edge(body, op);
  }
  return op;
}

Op *llvm_read_indirectbr(Body *body, int keyword) {
  (void)keyword;
  llvm_read_value_of_kind(body, TYPE_POINTER);
  expect(&body->in, ',');
  Op *fork = llvm_emit(body, OP_FORK, 0, NULL, NULL, 0);
  llvm_read_edges(body, fork);
  if (!fork->edge_count)
    fork->code = OP_UNREACHABLE;
  return fork;
}

Op *llvm_read_unreachable(Body *body, int keyword) {
  (void)keyword;
  return llvm_emit(body, OP_UNREACHABLE, 0, NULL, NULL, 0);
}

// It touches no memory, but it is not pure: each exception gives it another value.
Op *llvm_read_landingpad(Body *body, int keyword) {
  (void)keyword;
  LlvmType *type = llvm_read_value_type(body);
  take(&body->in, K_cleanup);
  while (take(&body->in, K_catch) || take(&body->in, K_filter))
    llvm_read_typed_value(body);
  return llvm_emit(body, OP_OTHER, FLAG_RETURNS | FLAGS_ONLY_ARGUMENTS, type, NULL, 0);
}

// Takes `within` or `from`, and the pad after it. Gives the type of pads.
static LlvmType *push_parent(Body *body, int preposition) {
  LlvmType *token = llvm_keyword_type(body->reader, K_token, STR("token"));
  expect(&body->in, preposition);
  push_operand(body, llvm_read_value(body, token));
  return token;
}

// catchpad and cleanuppad.
Op *llvm_read_pad(Body *body, int keyword) {
  (void)keyword;
  uint32_t first = body->operands.count;
  LlvmType *token = push_parent(body, K_within);
  expect(&body->in, '[');
  for (bool more = !sees(&body->in, ']'); more; more = take(&body->in, ','))
    push_operand(body, llvm_read_typed_value(body));
  expect(&body->in, ']');
  return emit_pushed(body, OP_OTHER, FLAG_RETURNS, token, first);
}

// resume, catchswitch, catchret and cleanupret: an operation that may do anything, even leave the
// function, and then the edges if there are any.
Op *llvm_read_unwinding(Body *body, int keyword) {
  Lexer *in = &body->in;
  uint32_t first = body->operands.count;
  LlvmType *type = NULL;
  if (keyword == K_resume)
    push_operand(body, llvm_read_typed_value(body));
  else if (keyword == K_catchswitch)
    type = push_parent(body, K_within);
  else
    push_parent(body, K_from);
  Op *op = emit_pushed(body, OP_OTHER, 0, type, first);
  Op *end = llvm_emit(body, OP_FORK, 0, NULL, NULL, 0);
  if (keyword == K_catchswitch)
    llvm_read_edges(body, end);
  if (keyword != K_resume) {
    expect(in, keyword == K_catchret ? K_to : K_unwind);
    if (take(in, K_to))
      expect(in, K_caller);
    else
      llvm_read_edge(body, end);
  }
  if (!end->edge_count) {
    end->code = OP_OTHER;
    end->flags = FLAG_TERMINATOR;
  }
  return op;
}
