// Reads a function: its parameters, its blocks, and the names and metadata of their instructions.
#include "ir/llvm/body.h"

// The current token if it has this kind, or else a name that the input leaves out.
static Token name_at(const Lexer *in, int kind) {
  return sees(in, kind) ? in->token : (Token){TOKEN_END, {in->token.text.at, 0}, NO_NUMBER};
}

// Parameters take their numbers before the entry block does, so `entry` is a temporary block.
static void read_parameters(Body *body, Block *entry) {
  Lexer *in = &body->in;
  expect(in, '(');
  for (bool more = !sees(in, ')'); more && !take(in, TOKEN_ELLIPSIS); more = take(in, ',')) {
    LlvmType *type = llvm_read_value_type(body);
    ParameterAttributes attributes = {0};
    llvm_read_parameter_attributes(in, &attributes);
    Value *parameter = block_add_parameter(body->ir, entry, &type->type);
    llvm_set_attributes(body->arena, parameter, &attributes, body->symbol->attributes.behaviour);
    Token name = name_at(in, TOKEN_LOCAL);
    take(in, TOKEN_LOCAL);
    llvm_define_value(body, &name, &vec_last(&entry->parameters));
    body->function->copies_arguments |= attributes.is_copied;
  }
  expect(in, ')');
}

static void add_metadata_attribute(Body *body, Value *value, uint64_t kind, Node node) {
  ParameterAttributes attributes = {0};
  if (value->attributes) {
    attributes.value = *value->attributes;
    attributes.is_nonnull = value->attributes->has_range;
    attributes.range_width = value->attributes->has_range ? value->width : 0;
  }
  if (kind == K_range)
    llvm_read_ranges(body->reader, node, &attributes);
  if (kind == K_align) {
    Lexer in = llvm_open_node(body->reader, node, NULL);
    Int alignment;
    if (llvm_take_integer_item(&in, &alignment) && !alignment.high && int_is_pow2(alignment))
      attributes.value.alignment = alignment.low;
  }
  attributes.is_nonnull |= kind == K_nonnull;
  attributes.value.is_defined |= kind == K_noundef;
  llvm_set_attributes(body->arena, value, &attributes, 0);
}

static void attach_loop(Body *body, Node node) {
  vec_push(body->arena, &body->loops, (Attachment){body->position, node});
  const LoopProperties *properties = llvm_loop_properties(body->reader, node);
  body->allows_unrolling |= !properties->forbids_unrolling;
  if (properties->must_progress)
    body->block->last->flags |= FLAG_MUST_PROGRESS;
}

void llvm_attach(Body *body, Op *op, uint64_t kind, Node node) {
  if (!op || !node)
    return;
  bool is_attribute = kind == K_range || kind == K_nonnull || kind == K_noundef || kind == K_align;
  if (kind == K_dbg)
    attach_location(body, node);
  else if (kind == K_tbaa)
    attach_tag(op, node);
  else if (kind == K_fpmath) // the result may be off by some units in the last place
    op->flags |= FASTMATH_AFN;
  else if (kind == K_llvm_loop && body->block->last->edge_count)
    attach_loop(body, node);
  else if (is_attribute && op->result_count)
    add_metadata_attribute(body, op_result(op), kind, node);
}

// Reads the alignment and the attachments after an instruction. Its reader may already have taken
// the first comma, while looking for another operand.
static void read_trailers(Body *body, Op *op) {
  Lexer *in = &body->in;
  while (take(in, ',') || sees(in, TOKEN_METADATA_NAME)) {
    if (take(in, K_align)) {
      llvm_take_number(in, UINT64_MAX);
      continue;
    }
    uint64_t kind = expect(in, TOKEN_METADATA_NAME).number;
    llvm_attach(body, op, kind, llvm_take_node(body->reader, in));
  }
}

static void read_instruction(Body *body) {
  Lexer *in = &body->in;
  body->position = here(in);
  Token name = name_at(in, TOKEN_LOCAL);
  if (take(in, TOKEN_LOCAL))
    expect(in, '=');
  Op *op = NULL;
  Value **result = NULL;
  if (take(in, K_phi)) {
    result = llvm_read_phi(body);
  } else {
    op = llvm_read_operation(body);
    result = place_of_result(op);
  }
  read_trailers(body, op);
  name_result(body, &name, result);
}

static void read_record(Body *body) {
  Lexer *in = &body->in;
  Token name = expect(in, TOKEN_RECORD);
  if (!sees(in, '('))
    llvm_fail_expected_kind(in, '(');
  vec_push(body->arena, &body->records,
           (DebugRecord){here(in), llvm_decoded(body->arena, &name), body->block});
  llvm_skip(in);
}

static void read_label(Body *body) {
  Token label = name_at(&body->in, TOKEN_LABEL);
  take(&body->in, TOKEN_LABEL);
  body->block = llvm_define_block(body, &label);
}

static void read_line(Body *body) {
  Lexer *in = &body->in;
  if (!is_inside_block(body))
    read_label(body);
  else if (sees(in, TOKEN_LABEL) || sees(in, '}'))
    reject(in, here(in), "the block '%.*s' has no terminator", STR_ARG(body->block->name));
  else if (sees(in, TOKEN_RECORD))
    read_record(body);
  else
    read_instruction(body);
}

static void read_blocks(Body *body) {
  Lexer *in = &body->in;
  expect(in, '{');
  do {
    read_line(body);
    llvm_read_directly(body);
  } while (is_inside_block(body) || (!sees(in, '}') && !sees(in, K_uselistorder)));
}

// The units of x87 and the 68881 keep more bits than the type has, until a value is spilled.
static bool has_excess_precision(Str triple, uint32_t behaviour) {
  if (str_starts_with(triple, "\"x86_64") || str_starts_with(triple, "\"amd64"))
    return behaviour & LACKS_SSE2;
  if (str_starts_with(triple, "\"i") && str_contains(triple, "86"))
    return !(behaviour & HAS_SSE2);
  return str_starts_with(triple, "\"m68k");
}

// A mode that one function sets stays in force in its callers and callees, so it counts for all.
static FloatEnvironment float_environment_of(const LlvmModule *module, uint32_t behaviour) {
  bool is_dynamic = module->sets_float_mode || behaviour & STRICT_FLOATS;
  return (FloatEnvironment){is_dynamic || has_excess_precision(module->triple, behaviour),
                            is_dynamic || behaviour & FLUSHES_SUBNORMALS};
}

Body *llvm_read_body(FunctionGroup *group, uint32_t index) {
  LlvmReader *reader = group->reader;
  Arena *arena = group->ir->arena;
  const LlvmDefinition *definition = llvm_definition(reader->module, index);
  const Symbol *symbol = llvm_symbol_defined(reader, index);
  Function function = {group->ir,
                       definition->name,
                       arena_new(arena, Region),
                       symbol->attributes.behaviour & (MUST_PROGRESS | WILL_RETURN),
                       symbol->attributes.behaviour & WILL_RETURN,
                       &group->program,
                       .float_environment =
                           float_environment_of(reader->module, symbol->attributes.behaviour)};
  Body *body = arena_new(arena, Body);
  body->in = llvm_lexer(&reader->module->source, arena, symbol->parameters);
  body->reader = reader;
  body->group = group;
  body->ir = group->ir;
  body->arena = arena;
  body->symbol = symbol;
  body->function = arena_copy(arena, &function, sizeof function);
  llvm_start_locals(body, definition->end - symbol->parameters);

  Block signature = {0};
  read_parameters(body, &signature);
  body->in = lexer_at(&body->in, definition->body);
  read_blocks(body);
  Block *entry = body->function->body->first;
  entry->parameters = signature.parameters;
  vec_each (parameter, &entry->parameters)
    (*parameter)->owner = entry;

  llvm_check_all_defined(body);
  llvm_pass_phi_arguments(body);
  llvm_resolve_extractions(body);
  return body;
}

Function *llvm_read_function(LlvmReader *reader, Arena *arena, uint32_t index) {
  FunctionGroup *group = llvm_group_new(reader, ir_new(arena));
  group->body = llvm_read_body(group, index);
  return group->body->function;
}
