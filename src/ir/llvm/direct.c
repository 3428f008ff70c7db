// Reads the commonest lines of a body as compilers print them, without making tokens.
//
// A line is first matched to its end, which leaves no trace. If anything in it is unusual or amiss,
// the general reader gets the whole line. Otherwise it is built by the same functions, in the same
// order, as the general reader would call, so both give the same ids and the same errors.
#include "ir/llvm/call.h"
#include "ir/llvm/line.h"

enum { MAX_OPERANDS = 32 };

NEVER_INLINE Value *make_value(Body *body, const Operand *operand) {
  const Token *token = &operand->token;
  if (token->kind == TOKEN_INTEGER)
    return llvm_constant(body, operand->type, int_of((int64_t)token->number));
  if (token->kind == TOKEN_LOCAL)
    return llvm_use_value(body, token, operand->type);
  if (token->kind == TOKEN_GLOBAL)
    return llvm_use_global(body, token, operand->type);
  resume_at(&body->in, token->text.at);
  return llvm_read_value(body, operand->type);
}

ALWAYS_INLINE Value *value_of(const Line *line, const Operand *operand) {
  return operand->value ? operand->value : make_value(line->body, operand);
}

static void push_values(const Line *line, const Operand *operands, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    push_operand(line->body, value_of(line, &operands[i]));
}

static void add_edge(Body *body, Op *op, const Token *target) {
  llvm_add_edge(body, op, llvm_use_block(body, target), position_of(&body->in, target->text.at));
}

NEVER_INLINE void attach_others(const Line *line, Op *op) {
  for (uint32_t i = 0; i < line->other_count; i++)
    llvm_attach(line->body, op, (uint64_t)line->others[i].kind, line->others[i].node);
}

ALWAYS_INLINE bool finish(Line *line, Op *op) {
  Body *body = line->body;
  if (op && line->location)
    attach_location(body, line->location);
  if (op && line->tag)
    attach_tag(op, line->tag);
  if (line->other_count)
    attach_others(line, op);
  name_result(body, &line->name, place_of_result(op));
  return true;
}

// ---- Memory ----

// Measuring a type may fail, at a token that only the general reader knows.
static inline bool is_measured(const LlvmType *type) {
  return type && type->is_measured;
}

ALWAYS_INLINE bool match_address(Line *line, Operand *address) {
  return match(&line->at, ", ") && match_typed_operand(line, address) &&
         address->type->type.kind == TYPE_POINTER;
}

// That of an access says nothing of use.
ALWAYS_INLINE bool skip_alignment(Line *line) {
  if (!match(&line->at, ", align ") || !is_digit(*line->at))
    return false;
  line->at += 1 + is_digit(line->at[1]);
  return true;
}

static bool read_alloca(Line *line) {
  LlvmType *type = match_type(line);
  ParameterAttributes attributes = {0};
  uint64_t *alignment = &attributes.value.alignment;
  if (!is_measured(type) || !match(&line->at, ", align ") || !match_number(&line->at, alignment) ||
      !is_alignment(*alignment) || !match_open_end(line))
    return false;
  return finish(line, llvm_emit_alloca(line->body, type, NULL, 0, &attributes));
}

static bool read_load(Line *line) {
  LlvmType *type = match_type(line);
  Operand address;
  if (!is_measured(type) || !match_address(line, &address) || !skip_alignment(line) ||
      !match_end(line))
    return false;
  return finish(line, llvm_emit_load(line->body, 0, type, value_of(line, &address)));
}

static bool read_store(Line *line) {
  Operand stored, address;
  if (!match_typed_operand(line, &stored) || !is_measured(stored.type) ||
      !match_address(line, &address) || !skip_alignment(line) || !match_end(line))
    return false;
  Value *value = value_of(line, &stored);
  return finish(line, llvm_emit_store(line->body, 0, value, value_of(line, &address)));
}

ALWAYS_INLINE bool match_operand_comma(Line *line) {
  return !starts_with(line->at, ", !") && match(&line->at, ", ");
}

static bool read_getelementptr(Line *line) {
  uint32_t flags = match(&line->at, "inbounds ") ? llvm_flags_of(K_inbounds) : 0, count = 1;
  LlvmType *type = match_flagged_type(line, &flags);
  Operand operands[MAX_OPERANDS];
  if (!is_measured(type) || !match_address(line, &operands[0]))
    return false;
  for (; match_operand_comma(line); count++)
    if (count == MAX_OPERANDS || !match_typed_operand(line, &operands[count]) ||
        operands[count].type->type.kind != TYPE_INTEGER)
      return false;
  if (!match_end(line))
    return false;
  uint32_t first = line->body->operands.count;
  push_values(line, operands, count);
  return finish(line, llvm_emit_getelementptr(line->body, flags, type, first));
}

// ---- Arithmetic ----

static bool match_operand_pair(Line *line, LlvmType *type, Operand pair[2]) {
  return match_operand_after(line, type, &pair[0]) && match(&line->at, ", ") &&
         match_operand(line, type, &pair[1]) && match_end(line);
}

static bool read_binary(Line *line, int keyword) {
  uint32_t flags = 0;
  LlvmType *type = match_flagged_type(line, &flags);
  Operand pair[2];
  if (!match_operand_pair(line, type, pair) || !llvm_suits_arithmetic(keyword, flags, type))
    return false;
  Value *left = value_of(line, &pair[0]), *right = value_of(line, &pair[1]);
  return finish(line, llvm_emit_binary(line->body, keyword, flags, left, right));
}

static bool read_comparison(Line *line, int keyword) {
  uint32_t flags = match_flags(line);
  int predicate = llvm_predicate_of(keyword, match_keyword(line));
  Operand pair[2];
  if (predicate < 0 || !match_operand_pair(line, match_type(line), pair) ||
      !llvm_suits_arithmetic(keyword, flags, pair[0].type))
    return false;
  Value *left = value_of(line, &pair[0]), *right = value_of(line, &pair[1]);
  return finish(line, llvm_emit_comparison(line->body, keyword, flags, predicate, left, right));
}

static bool read_select(Line *line) {
  uint32_t flags = 0;
  Operand test, arms[2];
  if (!match_operand_after(line, match_flagged_type(line, &flags), &test) ||
      scalar_of(test.type)->type.kind != TYPE_INTEGER ||
      !llvm_suits_arithmetic(K_select, flags, test.type))
    return false;
  for (int i = 0; i < 2; i++)
    if (!match(&line->at, ", ") || !match_typed_operand(line, &arms[i]))
      return false;
  if (arms[0].type != arms[1].type || !match_end(line))
    return false;
  Value *condition = value_of(line, &test);
  Value *first = value_of(line, &arms[0]), *second = value_of(line, &arms[1]);
  return finish(line, llvm_emit_select(line->body, flags, condition, first, second));
}

static bool read_cast(Line *line, int keyword) {
  uint32_t flags = 0;
  Operand from;
  if (!match_operand_after(line, match_flagged_type(line, &flags), &from) ||
      !llvm_suits_arithmetic(keyword, flags, from.type) || !match(&line->at, " to "))
    return false;
  uint32_t position = position_of(&line->body->in, line->at);
  LlvmType *to = match_type(line);
  if (!to || !match_open_end(line))
    return false;
  Value *operand = value_of(line, &from);
  return finish(line, llvm_emit_cast(line->body, keyword, flags, operand, to, position));
}

// ---- Control ----

typedef struct {
  const char *start;
  Operand value;
  Token block;
} PhiEntry;

static bool match_phi_entry(Line *line, LlvmType *type, PhiEntry *entry) {
  entry->start = line->at;
  return match(&line->at, "[ ") && match_operand(line, type, &entry->value) &&
         match(&line->at, ", ") && match_local(&line->at, &entry->block) && match(&line->at, " ]");
}

static bool read_phi(Line *line) {
  Body *body = line->body;
  uint32_t flags = 0;
  LlvmType *type = match_flagged_type(line, &flags);
  PhiEntry entries[MAX_OPERANDS], *end = entries;
  if (!may_take_phi(body->block) || !type || !match(&line->at, " "))
    return false;
  do {
    if (end == entries + MAX_OPERANDS || !match_phi_entry(line, type, end++))
      return false;
  } while (match_operand_comma(line));
  if (!match_end(line))
    return false;
  Value **phi = llvm_add_phi(body, type);
  for (const PhiEntry *entry = entries; entry < end; entry++) {
    Value *value = value_of(line, &entry->value);
    Block *from = llvm_use_block(body, &entry->block);
    vec_push(body->arena, &body->incoming,
             (Incoming){*phi, value, from, position_of(&body->in, entry->start)});
  }
  name_result(body, &line->name, phi);
  return true;
}

static bool read_jump(Line *line) {
  Token target;
  if (!match_local(&line->at, &target) || !match_end(line))
    return false;
  Op *jump = llvm_emit(line->body, OP_JUMP, 0, NULL, NULL, 0);
  add_edge(line->body, jump, &target);
  return finish(line, jump);
}

static bool read_branch(Line *line) {
  Body *body = line->body;
  Operand test;
  Token targets[2];
  if (!match(&line->at, "i1 ") || !match_operand(line, llvm_integer_type(body->reader, 1), &test) ||
      !match(&line->at, ", label ") || !match_local(&line->at, &targets[0]) ||
      !match(&line->at, ", label ") || !match_local(&line->at, &targets[1]) || !match_end(line))
    return false;
  Value *condition = value_of(line, &test);
  Op *branch = llvm_emit(body, OP_BRANCH, 0, NULL, &condition, 1);
  add_edge(body, branch, &targets[0]);
  add_edge(body, branch, &targets[1]);
  return finish(line, branch);
}

static bool read_ret(Line *line) {
  const LlvmType *type = line->body->symbol->type;
  bool is_void = type->form == FORM_VOID;
  Operand result;
  bool has_type = is_void ? match(&line->at, "void")
                          : match_typed_operand(line, &result) && result.type == type;
  if (!has_type || !match_open_end(line))
    return false;
  Value *value = is_void ? NULL : value_of(line, &result);
  return finish(line, llvm_emit(line->body, OP_RETURN, 0, NULL, &value, !is_void));
}

// ---- Calls ----

// What a call says beyond that which `Call` holds.
typedef struct {
  const char *result_attributes, *opening_bracket;
  Token callee; // TOKEN_END in an indirect call
  Operand pointer, arguments[MAX_OPERANDS];
  uint64_t group; // or NO_NUMBER
  Token normal, unwind;
} CallText;

static bool match_result(Line *line, Call *call) {
  if (!match_parameter_attributes(line, &call->result))
    return false;
  if (!match(&line->at, "void ") && !((call->type = match_type(line)) && match(&line->at, " ")))
    return false;
  // The parameters of a function's type.
  return *line->at != '(' || (match_brackets(&line->at) && match(&line->at, " "));
}

static bool match_callee(Line *line, CallText *text) {
  LlvmReader *reader = line->reader;
  if (*line->at == '@')
    return match_global(&line->at, &text->callee);
  text->callee.kind = TOKEN_END;
  LlvmType *type = llvm_pointer_type(reader, reader->module->layout.program_space);
  return *line->at == '%' && match_operand(line, type, &text->pointer);
}

// `!7`, `!DIExpression(...)`, or a value.
static bool match_metadata_argument(Line *line) {
  Operand ignored;
  if (!match(&line->at, "!"))
    return match_typed_operand(line, &ignored);
  return match_word(&line->at) && (*line->at != '(' || match_brackets(&line->at));
}

static bool match_argument(Line *line, Call *call, CallText *text) {
  if (match(&line->at, "metadata "))
    return match_metadata_argument(line);
  LlvmType *type = match_type(line);
  ParameterAttributes attributes;
  attributes.is_copied = false;
  if (call->argument_count == MAX_OPERANDS || !type || !match(&line->at, " "))
    return false;
  match(&line->at, "noundef ");
  if (is_lowercase(*line->at) && !match_parameter_attributes(line, &attributes))
    return false;
  return !attributes.is_copied &&
         match_operand(line, type, &text->arguments[call->argument_count++]);
}

static bool match_arguments(Line *line, Call *call, CallText *text) {
  text->opening_bracket = line->at;
  if (!match(&line->at, "("))
    return false;
  for (bool more = *line->at != ')'; more; more = match(&line->at, ", "))
    if (!match_argument(line, call, text))
      return false;
  return match(&line->at, ")");
}

static bool match_continuations(Line *line, CallText *text) {
  return is_line_break(line, line->at) && match(&line->at, "\n          to label ") &&
         match_local(&line->at, &text->normal) && match(&line->at, " unwind label ") &&
         match_local(&line->at, &text->unwind);
}

static bool match_call(Line *line, Call *call, CallText *text) {
  call->flags = match_flags(line) & FASTMATH_ALL;
  text->result_attributes = line->at;
  text->group = NO_NUMBER;
  return match_result(line, call) && match_callee(line, text) &&
         match_arguments(line, call, text) &&
         (!match(&line->at, " #") || match_number(&line->at, &text->group)) &&
         (call->keyword != K_invoke || match_continuations(line, text)) && match_open_end(line);
}

static bool read_call(Line *line, int keyword) {
  Body *body = line->body;
  Call call = {.keyword = keyword, .first = body->operands.count};
  CallText text;
  if (!match_call(line, &call, &text))
    return false;
  if (text.callee.kind == TOKEN_GLOBAL)
    call.callee = llvm_symbol(body->reader, &body->in, &text.callee);
  else
    call.pointer = value_of(line, &text.pointer);
  if (inherits_result(&call)) {
    call.result = call.callee->result;
    line->at = text.result_attributes;
    match_parameter_attributes(line, &call.result);
  }
  llvm_note_debug_call(body, &call, position_of(&body->in, text.opening_bracket));
  push_values(line, text.arguments, call.argument_count);
  if (text.group != NO_NUMBER)
    llvm_add_attribute_group(body->reader, text.group, &call.attributes);
  Op *op = llvm_emit_call(body, &call);
  if (keyword == K_invoke) {
    Op *fork = llvm_emit_fork(body, keyword);
    add_edge(body, fork, &text.normal);
    add_edge(body, fork, &text.unwind);
  }
  return finish(line, op);
}

// ---- Lines ----

static bool read_by_keyword(Line *line) {
  int keyword = match_keyword(line);
  if (keyword >= K_add && keyword <= K_frem)
    return read_binary(line, keyword);
  if (keyword >= K_trunc && keyword <= K_addrspacecast)
    return read_cast(line, keyword);
  switch (keyword) {
  case K_alloca:
    return read_alloca(line);
  case K_icmp:
  case K_fcmp:
    return read_comparison(line, keyword);
  case K_select:
    return read_select(line);
  case K_phi:
    return read_phi(line);
  case K_ret:
    return read_ret(line);
  case K_tail:
    return match(&line->at, "call ") && read_call(line, keyword);
  case K_call:
  case K_invoke:
    return read_call(line, keyword);
  default:
    return false;
  }
}

static bool read_named_instruction(Line *line) {
  if (!match_local(&line->at, &line->name) || !match(&line->at, " = "))
    return false;
  if (match(&line->at, "load "))
    return read_load(line);
  return match(&line->at, "getelementptr ") ? read_getelementptr(line) : read_by_keyword(line);
}

static bool read_unnamed_instruction(Line *line) {
  line->name = (Token){TOKEN_END, {line->at, 0}, NO_NUMBER};
  if (match(&line->at, "br "))
    return match(&line->at, "label ") ? read_jump(line) : read_branch(line);
  return match(&line->at, "store ") ? read_store(line) : read_by_keyword(line);
}

static bool read_record(Line *line) {
  Body *body = line->body;
  const char *kind = line->at;
  if (!starts_with(kind, "dbg_") || !match_word(&line->at))
    return false;
  DebugRecord record = {position_of(&body->in, line->at), text_between(kind, line->at),
                        body->block};
  if (*line->at != '(' || !match_brackets(&line->at) || !match_line_break(line))
    return false;
  vec_push(body->arena, &body->records, record);
  return true;
}

static bool read_label(Line *line) {
  if (!match_label(&line->at, &line->name))
    return false;
  line->at = after_spaces(line->at);
  if (*line->at == ';')
    line->at = next_in_line(line->at, "\n\r\n\r");
  if (!match_line_break(line))
    return false;
  line->body->block = llvm_define_block(line->body, &line->name);
  return true;
}

static bool read_line(Line *line) {
  Body *body = line->body;
  if (!is_inside_block(body))
    return read_label(line);
  body->position = position_of(&body->in, line->at);
  if (*line->at == '%')
    return read_named_instruction(line);
  return match(&line->at, "#") ? read_record(line) : read_unnamed_instruction(line);
}

void llvm_read_directly(Body *body) {
  const char *first = body->in.token.text.at;
  const LlvmModule *module = body->reader->module;
  Line line = {.at = first,
               .body = body,
               .reader = body->reader,
               .source = &module->source,
               .lookahead_end = module->source.lookahead_end,
               .nodes = &module->metadata};
  if (first >= line.lookahead_end)
    return;
  const char *start = first;
  while (read_line(&line))
    start = line.at = line.next;
  if (start != first)
    resume_at(&body->in, start);
}
