// Opens a module: one pass over its text that notes where each entity starts.
#include "ir/llvm/module.h"

#include "ir/float_environment.h"
#include "ir/llvm/outline.h"

typedef struct {
  Lexer in;
  LlvmModule *module;
  Outliner outliner;
  Token last_metadata; // the reference with the highest number, which a file cut short lacks
} Indexer;

static bool starts_entity(const Lexer *in) {
  switch (in->token.kind) {
  case TOKEN_END:
  case K_define:
  case K_declare:
  case K_attributes:
  case K_source_filename:
  case K_module:
  case K_uselistorder:
  case K_uselistorder_bb:
    return true;
  case K_target:
    return peek(in) != '(';
  case TOKEN_LOCAL:
  case TOKEN_GLOBAL:
  case TOKEN_COMDAT:
  case TOKEN_SUMMARY:
  case TOKEN_METADATA:
  case TOKEN_METADATA_NAME:
    return peek(in) == '=';
  default:
    return false;
  }
}

static void note_metadata(Indexer *x, const Token *token) {
  if (token->kind == TOKEN_METADATA && token->number >= x->last_metadata.number)
    x->last_metadata = *token;
}

static void skip_noting_metadata(Indexer *x) {
  note_metadata(x, &x->in.token);
  llvm_skip(&x->in);
}

static void skip_to_next_entity(Indexer *x) {
  Lexer *in = &x->in;
  while (!starts_entity(in)) {
    if (sees(in, TOKEN_GLOBAL) && peek(in) == '(')
      reject(in, here(in), "a function needs 'define' or 'declare'");
    if (sees(in, TOKEN_LABEL) || sees(in, '}') || sees(in, ')') || sees(in, ']'))
      llvm_fail_expected(in, "a definition or a declaration");
    skip_noting_metadata(x);
  }
}

static _Noreturn void fail_redefined(const Lexer *in, const Token *name) {
  reject(in, position_of(in, name->text.at), "'%.*s' is defined twice", STR_ARG(name->text));
}

static Str add_name(Indexer *x, StrMap *names, const Token *name, void *entry) {
  Str key = llvm_decoded(x->in.arena, name);
  void **slot = strmap_slot(x->in.arena, names, key);
  if (*slot)
    fail_redefined(&x->in, name);
  *slot = entry;
  return key;
}

static Str add_symbol(Indexer *x, const Token *name, uint32_t position, uint32_t definition) {
  SymbolEntry *entry = arena_new(x->in.arena, SymbolEntry);
  *entry = (SymbolEntry){.number = x->module->symbols.count, position, definition};
  vec_push(x->in.arena, &x->module->entries, entry);
  return entry->name = add_name(x, &x->module->symbols, name, entry);
}

// Goes on to the end of a function's parameters, and gives its name.
static Token skip_signature(Lexer *in) {
  llvm_next(in);
  while (!sees(in, TOKEN_GLOBAL)) {
    if (sees(in, TOKEN_END) || sees(in, K_define) || sees(in, K_declare) || sees(in, '='))
      llvm_fail_expected(in, "the name of a function");
    llvm_skip(in);
  }
  Token name = expect(in, TOKEN_GLOBAL);
  if (!sees(in, '('))
    llvm_fail_expected_kind(in, '(');
  llvm_skip(in);
  return name;
}

static void skip_to_body(Indexer *x) {
  Lexer *in = &x->in;
  while (!sees(in, '{')) {
    if (sees(in, TOKEN_END) || sees(in, K_define) || sees(in, K_declare) || sees(in, TOKEN_LABEL))
      llvm_fail_expected_kind(in, '{');
    // The type and the value of prefix data, and a node, may have braces of their own.
    int parts = sees(in, K_prefix) || sees(in, K_prologue) ? 3 : sees(in, '!') ? 2 : 1;
    while (parts--)
      skip_noting_metadata(x);
  }
}

static void index_definition(Indexer *x) {
  Lexer *in = &x->in;
  LlvmDefinition definition = {.position = here(in), .symbol = x->module->symbols.count};
  Token name = skip_signature(in);
  skip_to_body(x);
  definition.name = add_symbol(x, &name, definition.position, x->module->definitions.count);
  llvm_outline(&x->outliner, in, &definition);
  vec_push(in->arena, &x->module->definitions, definition);
}

static void index_declaration(Indexer *x) {
  uint32_t position = here(&x->in);
  Token name = skip_signature(&x->in);
  add_symbol(x, &name, position, NO_DEFINITION);
  skip_to_next_entity(x);
}

static void index_variable(Indexer *x) {
  Lexer *in = &x->in;
  add_symbol(x, &in->token, here(in), NO_DEFINITION);
  llvm_next(in);
  expect(in, '=');
  while (!take(in, K_global) && !take(in, K_constant) && !take(in, K_alias) && !take(in, K_ifunc)) {
    if (starts_entity(in))
      llvm_fail_expected(in, "'global', 'constant' or 'alias'");
    llvm_skip(in);
  }
  llvm_skip(in);
  skip_to_next_entity(x);
}

static void index_type(Indexer *x) {
  Token name = expect(&x->in, TOKEN_LOCAL);
  expect(&x->in, '=');
  expect(&x->in, K_type);
  add_name(x, &x->module->types, &name, (void *)x->in.token.text.at);
  llvm_skip(&x->in);
  skip_to_next_entity(x);
}

static void index_group(Indexer *x) {
  Lexer *in = &x->in;
  llvm_next(in);
  Token name = expect(in, TOKEN_GROUP);
  expect(in, '=');
  if (!sees(in, '{'))
    llvm_fail_expected_kind(in, '{');
  numbered_set(in->arena, &x->module->groups, name.number, here(in) + 1);
  llvm_skip(in);
}

static inline void add_node(Indexer *x, const Token *name, const char *node) {
  if (numbered_get(&x->module->metadata, name->number))
    fail_redefined(&x->in, name);
  numbered_set(x->in.arena, &x->module->metadata, name->number, position_of(&x->in, node));
}

// Metadata can be most of a file. This passes over lines that are plainly `!N = node`, with more
// metadata on the next line, and leaves every other one to the lexer.
static void index_plain_nodes(Indexer *x) {
  enum { SHORTEST_LINE = 32 };
  const char *line = x->in.token.text.at, *end = x->in.end;
  while (end - line > SHORTEST_LINE) {
    Token name;
    const char *at = line + 1 + scan_digits(line + 1, &name.number);
    name.text = (Str){line, (size_t)(at - line)};
    if (at == line + 1 || memcmp(at, " = ", 3) != 0)
      break;
    const char *stop = scan_for(at + 3, end, "\n=@;");
    if (end - stop < 2 || stop[0] != '\n' || stop[1] != '!')
      break;
    char last = stop[stop[-1] == '\r' ? -2 : -1];
    if (last != ')' && last != '}')
      break;
    add_node(x, &name, at + 3);
    line = stop + 1;
  }
  x->in.cursor = line;
  llvm_next(&x->in);
}

static void index_metadata(Indexer *x) {
  Lexer *in = &x->in;
  index_plain_nodes(x);
  Token name = in->token;
  llvm_next(in);
  expect(in, '=');
  if (name.kind == TOKEN_METADATA)
    add_node(x, &name, in->token.text.at);
  else if (str_is(name.text, "!llvm.module.flags"))
    x->module->flags = here(in);
  take(in, K_distinct);
  if (!take(in, TOKEN_METADATA_NAME))
    expect(in, '!');
  if (!sees(in, '(') && !sees(in, '{'))
    llvm_fail_expected(in, "a metadata node");
  llvm_skip(in);
}

static void index_target(Indexer *x) {
  Lexer *in = &x->in;
  llvm_next(in);
  bool is_layout = take(in, K_datalayout);
  if (!is_layout)
    expect(in, K_triple);
  expect(in, '=');
  if (is_layout)
    llvm_layout_read(&x->module->layout, in);
  else
    x->module->triple = expect(in, TOKEN_STRING).text;
}

static void index_source_filename(Indexer *x) {
  llvm_next(&x->in);
  expect(&x->in, '=');
  Token name = expect(&x->in, TOKEN_STRING);
  x->module->source_filename = llvm_decoded(x->in.arena, &name);
}

static void index_assembly(Indexer *x) {
  llvm_next(&x->in);
  expect(&x->in, K_asm);
  Token line = expect(&x->in, TOKEN_STRING);
  vec_push(x->in.arena, &x->module->assembly, llvm_decoded(x->in.arena, &line));
}

static void index_other(Indexer *x) {
  if (!starts_entity(&x->in))
    llvm_fail_expected(&x->in, "a definition or a declaration of LLVM IR");
  llvm_next(&x->in);
  take(&x->in, '=');
  // A summary starts with a field name, and `uselistorder` may start with a name.
  llvm_skip(&x->in);
  skip_to_next_entity(x);
}

static void (*const indexers[TOKEN_KIND_COUNT])(Indexer *) = {
    [K_define] = index_definition,
    [K_declare] = index_declaration,
    [TOKEN_GLOBAL] = index_variable,
    [TOKEN_LOCAL] = index_type,
    [K_attributes] = index_group,
    [K_target] = index_target,
    [K_module] = index_assembly,
    [TOKEN_METADATA] = index_metadata,
    [TOKEN_METADATA_NAME] = index_metadata,
    [K_source_filename] = index_source_filename,
};

// A file that was cut off between two functions has lost all its metadata. The bodies show that,
// even those that are never going to be read.
static void note_metadata_in_bodies(Indexer *x) {
  vec_each (definition, &x->module->definitions) {
    if (!memchr(x->module->source.text.at + definition->body, '!',
                definition->end - definition->body))
      continue;
    for (Lexer in = lexer_at(&x->in, definition->body); here(&in) < definition->end; llvm_next(&in))
      if (sees(&in, TOKEN_METADATA))
        x->last_metadata = in.token;
  }
}

static void check_is_text(Failure *failure, Str text) {
  if (text.length > LLVM_MAX_FILE_SIZE)
    fail(failure, FAILURE_LIMIT, NO_POSITION, "the file is larger than 4 GB");
  if (str_starts_with(text, "BC\xC0\xDE") || str_starts_with(text, "\xDE\xC0\x17\x0B"))
    fail(failure, FAILURE_INPUT, 0, "this is LLVM bitcode; llvm-dis turns it into text");
  if (str_starts_with(text, "\xFF\xFE") || str_starts_with(text, "\xFE\xFF"))
    fail(failure, FAILURE_INPUT, 0, "this is UTF-16; save it as UTF-8");
  if (!text.length)
    fail(failure, FAILURE_INPUT, 0, "the file is empty");
}

const LlvmModule *llvm_module_open(Arena *arena, Str text) {
  check_is_text(arena->failure, text);
  LlvmModule *module = arena_new(arena, LlvmModule);
  llvm_source_init(&module->source, text);
  llvm_layout_init(&module->layout, arena);
  uint32_t start = (uint32_t)(text.length - str_without_byte_order_mark(text).length);
  Indexer x = {.in = llvm_lexer(&module->source, arena, start), .module = module};
  while (!sees(&x.in, TOKEN_END))
    (indexers[x.in.token.kind] ? indexers[x.in.token.kind] : index_other)(&x);
  module->sets_float_mode = x.outliner.sets_float_mode;
  for (const char *const *name = float_mode_setters; *name; name++)
    module->sets_float_mode |= strmap_get(&module->symbols, str_from(*name)) != NULL;
  if (!module->metadata.count)
    note_metadata_in_bodies(&x);
  Str last = x.last_metadata.text;
  if (last.length && !numbered_get(&module->metadata, x.last_metadata.number))
    reject(&x.in, position_of(&x.in, last.at), "'%.*s' is not defined", STR_ARG(last));
  return module;
}

uint32_t llvm_definition_count(const LlvmModule *module) {
  return module->definitions.count;
}

const LlvmDefinition *llvm_definition(const LlvmModule *module, uint32_t index) {
  return &module->definitions.at[index];
}

Str llvm_source_filename(const LlvmModule *module) {
  return module->source_filename;
}

LlvmReader *llvm_reader_new(Arena *arena, const LlvmModule *module) {
  LlvmReader *reader = arena_new(arena, LlvmReader);
  reader->arena = arena;
  reader->module = module;
  reader->symbols = arena_array(arena, struct Symbol *, module->symbols.count);
  return reader;
}
