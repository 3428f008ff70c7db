// Reads the header of a global variable, an alias or a function when it is first named.
#include "ir/llvm/symbol.h"

#include "ir/llvm/metadata.h"

// Takes the words that say how a symbol is linked. Gives whether it is only declared.
static bool read_linkage(LlvmReader *reader, Lexer *in, Symbol *symbol) {
  symbol->global.may_be_null |= sees(in, K_extern_weak);
  bool is_declared = take(in, K_extern_weak) || take(in, K_external);
  bool is_weak =
      take(in, K_weak) || take(in, K_linkonce) || take(in, K_common) || take(in, K_appending);
  bool is_local = false;
  // An unknown word with brackets after it is an attribute.
  while ((in->token.kind >= K_private && in->token.kind <= K_protected) ||
         (sees(in, TOKEN_WORD) && peek(in) != '(')) {
    is_local |= !sees(in, TOKEN_WORD);
    llvm_next(in);
  }
  symbol->is_replaceable =
      is_weak || (!is_local && llvm_module_flags(reader)->allows_interposition);
  return is_declared;
}

void llvm_skip_constant(Lexer *in) {
  bool has_second_part = sees(in, K_c) || sees(in, K_dso_local_equivalent) || sees(in, K_no_cfi);
  bool is_expression = sees(in, K_splat) || in->token.kind >= K_blockaddress;
  if (has_second_part) {
    llvm_next(in);
  } else if (is_expression) {
    while (!sees(in, '(')) {
      take(in, K_inrange);
      llvm_skip(in);
    }
  }
  llvm_skip(in);
}

// An absolute symbol is a number that the linker supplies: it may be 0, or another's address.
static Token take_attachment_name(Lexer *in, Symbol *symbol) {
  Token name = expect(in, TOKEN_METADATA_NAME);
  if (str_is(name.text, "!absolute_symbol"))
    symbol->global.may_be_null = symbol->global.is_alias = true;
  return name;
}

static void read_variable_trailers(Lexer *in, Symbol *symbol) {
  while (take(in, ',')) {
    ParameterAttributes attributes = {0};
    llvm_read_parameter_attributes(in, &attributes);
    if (attributes.value.alignment)
      symbol->global.alignment = attributes.value.alignment;
    if (take(in, K_comdat) && sees(in, '('))
      llvm_skip(in);
    if (sees(in, TOKEN_METADATA_NAME)) {
      if (take_attachment_name(in, symbol).number == K_dbg && !symbol->debug)
        symbol->debug = here(in);
      llvm_skip(in);
    }
  }
}

static void read_variable(LlvmReader *reader, Lexer *in, Symbol *symbol) {
  symbol->global.name = expect(in, TOKEN_GLOBAL).text;
  expect(in, '=');
  bool is_set_elsewhere = false, has_initializer = !read_linkage(reader, in, symbol);
  while (!sees(in, K_global) && !sees(in, K_constant)) {
    if (sees(in, K_alias) || sees(in, K_ifunc)) {
      symbol->global.may_be_null = symbol->global.is_alias = true;
      return;
    }
    is_set_elsewhere |= sees(in, K_externally_initialized);
    // In another address space, 0 may be an address like any other.
    if (sees(in, K_addrspace))
      symbol->global.may_be_null |= llvm_read_address_space(in, 0) != 0;
    else
      llvm_skip(in);
  }
  symbol->global.is_constant = sees(in, K_constant);
  llvm_next(in);
  symbol->type = llvm_read_type(reader, in);
  if (has_initializer && !symbol->is_replaceable && llvm_type_measure(reader, in, symbol->type)) {
    symbol->global.bytes = symbol->type->size;
    symbol->initializer = is_set_elsewhere ? 0 : here(in);
  }
  if (has_initializer)
    llvm_skip_constant(in);
  read_variable_trailers(in, symbol);
}

// After the attributes come the section, the personality and the like, and then the metadata.
static uint32_t find_subprogram(Lexer *in, uint32_t body) {
  while (here(in) < body) {
    bool is_found = sees(in, TOKEN_METADATA_NAME) && in->token.number == K_dbg;
    llvm_skip(in);
    if (is_found)
      return here(in);
  }
  return 0;
}

static void read_header(LlvmReader *reader, Lexer *in, Symbol *symbol) {
  llvm_next(in);
  for (; sees(in, TOKEN_METADATA_NAME); llvm_skip(in))
    take_attachment_name(in, symbol);
  read_linkage(reader, in, symbol);
  llvm_read_parameter_attributes(in, &symbol->result);
  symbol->type = llvm_read_type(reader, in);
  symbol->global.name = expect(in, TOKEN_GLOBAL).text;
  symbol->parameters = here(in);
  llvm_skip(in);
  llvm_read_function_attributes(reader, in, &symbol->attributes);
  symbol->global.may_be_null |=
      llvm_read_address_space(in, reader->module->layout.program_space) != 0;
  llvm_read_function_attributes(reader, in, &symbol->attributes);
  if (symbol->definition == NO_DEFINITION)
    return;
  uint32_t body = llvm_definition(reader->module, symbol->definition)->body;
  Str rest = {in->token.text.at, body > here(in) ? body - here(in) : 0};
  if (str_contains(rest, "__C_specific_handler") || str_contains(rest, "_except_handler"))
    symbol->attributes.behaviour |= CATCHES_FAULTS;
  symbol->debug = find_subprogram(in, body);
}

// With -ffreestanding or -fno-builtin, and in other languages, these lack the attribute.
static bool returns_twice(Str name) {
  static const char *const names[] = {"setjmp",  "setjmp3",    "setjmpex", "sigsetjmp",
                                      "savectx", "getcontext", "vfork"};
  while (str_starts_with(name, "_"))
    name = (Str){name.at + 1, name.length - 1};
  for (size_t i = 0; i < countof(names); i++)
    if (str_is(name, names[i]))
      return true;
  return false;
}

// `entry` is NULL for an intrinsic without a declaration.
static Symbol *read_symbol(LlvmReader *reader, Str name, const SymbolEntry *entry) {
  Symbol *symbol = arena_new(reader->arena, Symbol);
  symbol->name = symbol->global.name = name;
  symbol->definition = entry ? entry->definition : NO_DEFINITION;
  if (entry) {
    Lexer in = reader_lexer(reader, entry->position);
    (sees(&in, TOKEN_GLOBAL) ? read_variable : read_header)(reader, &in, symbol);
  }
  symbol->intrinsic = llvm_intrinsic_named(name);
  if (symbol->intrinsic)
    symbol->attributes.behaviour |= symbol->intrinsic->behaviour;
  if (returns_twice(name))
    symbol->attributes.behaviour |= RETURNS_TWICE;
  return symbol;
}

static const Symbol *symbol_of(LlvmReader *reader, const SymbolEntry *entry) {
  if (!reader->symbols[entry->number])
    reader->symbols[entry->number] = read_symbol(reader, entry->name, entry);
  return reader->symbols[entry->number];
}

const Symbol *llvm_symbol_defined(LlvmReader *reader, uint32_t index) {
  const LlvmDefinition *definition = llvm_definition(reader->module, index);
  return symbol_of(
      reader, &(SymbolEntry){definition->name, definition->symbol, definition->position, index});
}

const Symbol *llvm_symbol_named(LlvmReader *reader, Str name) {
  const SymbolEntry *entry = strmap_get(&reader->module->symbols, name);
  if (entry)
    return symbol_of(reader, entry);
  Symbol *symbol = strmap_get(&reader->undeclared, name);
  if (!symbol && str_starts_with(name, "llvm.")) {
    symbol = read_symbol(reader, str_copy(reader->arena, name), NULL);
    *strmap_slot(reader->arena, &reader->undeclared, symbol->name) = symbol;
  }
  return symbol;
}

const Symbol *llvm_symbol(LlvmReader *reader, const Lexer *in, const Token *name) {
  const Symbol *symbol = llvm_symbol_named(reader, llvm_decoded(in->arena, name));
  if (!symbol)
    reject(in, position_of(in, name->text.at), "'%.*s' is not defined", STR_ARG(name->text));
  return symbol;
}
