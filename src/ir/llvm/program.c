// Answers a function's questions about the module around it: callees, constants and aliasing.
#include "ir/llvm/body.h"

// Blank lines, comments and debug records do not count, so that -g changes no answer.
static bool has_at_most_lines(Str text, uint32_t max_lines) {
  const char *at = text.at, *end = text.at + text.length;
  // A large body may be written on few lines.
  enum { LONGEST_USUAL_LINE = 400 };
  if (text.length / LONGEST_USUAL_LINE > max_lines)
    return false;
  for (uint32_t lines = 0; lines < max_lines;) {
    at = memchr(at, '\n', (size_t)(end - at));
    if (!at)
      return true;
    do
      at++;
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\r'));
    lines += at < end && *at != '\n' && *at != ';' && *at != '#';
  }
  return false;
}

static Function *read_callee(void *context, Ir *ir, Str name, uint32_t max_lines) {
  FunctionGroup *group = context;
  const LlvmModule *module = group->reader->module;
  const Symbol *symbol = llvm_symbol_named(group->reader, name);
  if (!symbol || symbol->definition == NO_DEFINITION || symbol->is_replaceable)
    return NULL;
  const LlvmDefinition *definition = llvm_definition(module, symbol->definition);
  Str text = {module->source.text.at + definition->body, definition->end - definition->body};
  if (!has_at_most_lines(text, max_lines))
    return NULL;
  group = ir == group->ir ? group : llvm_group_new(group->reader, ir);
  Body *body = llvm_read_body(group, symbol->definition);
  group->body = group->body ? group->body : body;
  return body->function->copies_arguments ? NULL : body->function;
}

static bool read_constant(void *context, Arena *arena, const Global *global, uint64_t offset,
                          uint32_t bytes, Int *value) {
  const FunctionGroup *group = context;
  return llvm_read_initializer(group->reader, arena, (const Symbol *)global, offset, bytes, value);
}

static bool tags_may_alias(void *context, Arena *arena, uint32_t a, uint32_t b) {
  (void)arena;
  const FunctionGroup *group = context;
  return llvm_tags_may_alias(group->reader, a, b);
}

// So that `ir_integer_type` gives the reader's own types.
static Ir *types_of(LlvmReader *reader) {
  static const uint32_t widths[] = {1, 8, 16, 32, 64, 128};
  if (reader->types)
    return reader->types;
  Ir *ir = ir_new(reader->arena);
  for (size_t i = 0; i < countof(widths); i++)
    *map_slot(ir->arena, &ir->integer_types, widths[i]) = llvm_integer_type(reader, widths[i]);
  return reader->types = ir;
}

FunctionGroup *llvm_group_new(LlvmReader *reader, Ir *ir) {
  FunctionGroup *group = arena_new(ir->arena, FunctionGroup);
  group->program = (Program){.context = group,
                             .read_callee = read_callee,
                             .read_constant = read_constant,
                             .tags_may_alias = tags_may_alias,
                             .arena = reader->arena,
                             .callees = &reader->callees};
  group->reader = reader;
  group->ir = ir;
  ir->outer = types_of(reader);
  return group;
}
