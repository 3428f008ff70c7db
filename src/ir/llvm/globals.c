#include "ir/llvm/globals.h"

#include "ir/llvm/body.h"
#include "ir/llvm/initializer.h"

typedef struct {
  ConstantWalk walk; // first, so that its callback finds the rest
  Arena *scratch;
  Map interrupt_groups; // by number: whether the attributes mark an interrupt handler
  Declaration *current;
} Lister;

// Notes each global from the current token up to `end`.
static void add_inexact(Lexer in, uint32_t end, RelocationVec *relocations) {
  for (; here(&in) < end && !sees(&in, TOKEN_END); llvm_next(&in))
    if (sees(&in, TOKEN_GLOBAL))
      vec_push(in.arena, relocations, (Relocation){.name = llvm_decoded(in.arena, &in.token)});
}

Str llvm_global_name(const Global *global) {
  return ((const Symbol *)global)->name;
}

// ---- Initializers ----

// Whether the constant at which the lexer stands is a global's address plus a number.
static bool read_address(Lister *lister, LlvmType *type, Relocation *relocation) {
  LlvmReader *reader = lister->walk.reader;
  Arena mark = *lister->scratch;
  FunctionGroup *group = llvm_group_new(reader, ir_new(lister->scratch));
  Body body = {lister->walk.in, reader, group, group->ir, .arena = lister->scratch};
  body.position = here(&body.in);
  const Op *op = llvm_read_value(&body, type)->def;
  uint64_t addend = 0;
  for (; op->code == OP_COPY || op->code == OP_PTR_ADD; op = op->operands[0]->def) {
    const Int *step = op->code == OP_COPY ? &INT_ZERO : value_constant(op->operands[1]);
    if (!step)
      break;
    addend += int_wrap(body.arena, *step, type->type.width, SIGNED).low;
  }
  bool is_address = op->code == OP_GLOBAL;
  relocation->name = is_address ? llvm_global_name(op->data.global) : (Str){0};
  relocation->addend = (int64_t)addend;
  arena_rewind(lister->scratch, &mark);
  return is_address;
}

static bool text_has(Lexer start, Lexer end, const char *part) {
  return str_contains((Str){start.token.text.at, here(&end) - here(&start)}, part);
}

static void note_number(Lister *lister, uint64_t offset, uint64_t bytes) {
  Declaration *variable = lister->current;
  ByteRange *last = variable->numbers.count ? &vec_last(&variable->numbers) : NULL;
  if (last && last->offset + last->bytes == offset)
    last->bytes += bytes;
  else
    vec_push(lister->walk.reader->arena, &variable->numbers, (ByteRange){offset, bytes});
}

// A string, a float, a vector, or an integer other than zero.
static bool sees_number(const Lexer *in) {
  return sees(in, K_c) || sees(in, TOKEN_FLOAT) || sees(in, '<') ||
         (sees(in, TOKEN_INTEGER) && !str_is(in->token.text, "0"));
}

static void note_contents(ConstantWalk *walk, LlvmType *type, uint64_t offset) {
  Lister *lister = (Lister *)walk;
  RelocationVec *relocations = &lister->current->relocations;
  Relocation exact = {.offset = offset, .is_exact = true};
  bool is_exact = type->type.kind == TYPE_POINTER && read_address(lister, type, &exact);
  Lexer start = walk->in;
  llvm_skip_constant(&walk->in);
  if (sees_number(&start))
    note_number(lister, offset, type->size);
  if (is_exact)
    vec_push(walk->reader->arena, relocations, exact);
  else if (!sees(&start, K_blockaddress))
    add_inexact(start, here(&walk->in), relocations);
  if (!is_exact && type->type.kind == TYPE_POINTER && text_has(start, walk->in, "inttoptr"))
    vec_push(walk->reader->arena, relocations, (Relocation){.offset = offset});
}

static void read_initializer(Lister *lister, LlvmType *type) {
  Lexer *in = &lister->walk.in, after = *in;
  llvm_skip_constant(&after);
  if (llvm_type_measure(lister->walk.reader, in, type))
    llvm_walk_constant(&lister->walk, type, 0);
  else
    add_inexact(*in, here(&after), &lister->current->relocations);
  *in = after;
}

// ---- Headers ----

static bool read_linkage_word(Str word, Linkage *linkage) {
  static const struct {
    const char *word;
    Linkage linkage;
  } words[] = {{"external", LINKAGE_UNDEFINED},
               {"extern_weak", LINKAGE_UNDEFINED},
               {"available_externally", LINKAGE_AVAILABLE_EXTERNALLY},
               {"linkonce_odr", LINKAGE_ODR},
               {"weak_odr", LINKAGE_ODR},
               {"linkonce", LINKAGE_WEAK},
               {"weak", LINKAGE_WEAK},
               {"common", LINKAGE_COMMON},
               {"appending", LINKAGE_LOCAL},
               {"internal", LINKAGE_LOCAL},
               {"private", LINKAGE_LOCAL}};
  for (size_t i = 0; i < countof(words); i++) {
    if (str_is(word, words[i].word)) {
      *linkage = words[i].linkage;
      return true;
    }
  }
  return false;
}

// An attribute or a calling convention.
static bool marks_interrupt(Str word) {
  static const char *const words[] = {"\"interrupt\"", "\"signal\"",    "x86_intrcc", "avr_intrcc",
                                      "avr_signalcc",  "msp430_intrcc", "m68k_intrcc"};
  for (size_t i = 0; i < countof(words); i++)
    if (str_is(word, words[i]))
      return true;
  return false;
}

static bool group_marks_interrupt(Lister *lister, uint64_t number) {
  static const bool answers[] = {false, true};
  LlvmReader *reader = lister->walk.reader;
  uint32_t position = numbered_get(&reader->module->groups, number);
  if (!position)
    return false;
  void **slot = map_slot(reader->arena, &lister->interrupt_groups, number);
  if (!*slot) {
    bool is_marked = false;
    for (Lexer in = reader_lexer(reader, position); !sees(&in, '}'); llvm_skip(&in))
      is_marked |= marks_interrupt(in.token.text);
    *slot = (void *)&answers[is_marked];
  }
  return *(const bool *)*slot;
}

static void read_function(Lister *lister, Declaration *function) {
  Lexer *in = &lister->walk.in;
  uint32_t body = llvm_definition(lister->walk.reader->module, function->definition)->body;
  for (; !sees(in, TOKEN_GLOBAL) && here(in) < body; llvm_skip(in)) {
    if (!read_linkage_word(in->token.text, &function->linkage))
      function->is_kept |= marks_interrupt(in->token.text);
    function->has_result = !sees(in, K_void);
  }
  llvm_next(in);
  expect(in, '(');
  for (; !sees(in, ')'); llvm_skip(in))
    function->is_variadic |= sees(in, TOKEN_ELLIPSIS);
  llvm_next(in);
  add_inexact(*in, body, &function->relocations);
  for (; here(in) < body; llvm_skip(in))
    function->is_kept |= str_is(in->token.text, "section") || marks_interrupt(in->token.text) ||
                         (sees(in, TOKEN_GROUP) && group_marks_interrupt(lister, in->token.number));
}

// The target's type is left out if it is a constant expression.
static void read_alias(Lister *lister, Declaration *alias) {
  Lexer *in = &lister->walk.in;
  alias->kind = sees(in, K_alias) ? SYMBOL_ALIAS : SYMBOL_IFUNC;
  llvm_next(in);
  llvm_read_type(lister->walk.reader, in);
  expect(in, ',');
  if (!llvm_sees_constant_expression(in)) {
    note_contents(&lister->walk, llvm_read_type(lister->walk.reader, in), 0);
    return;
  }
  bool is_cast = sees(in, K_bitcast) && peek(in) == '(';
  Lexer start = *in;
  llvm_skip_constant(in);
  add_inexact(start, here(in), &alias->relocations);
  Str text = text_between(start.token.text.at, in->token.text.at);
  if (is_cast && alias->relocations.count == 1 && !str_contains(text, "getelementptr"))
    alias->relocations.at[0].is_exact = true;
}

// `#pragma clang section` puts it in a group of attributes, which variables hardly have otherwise.
static bool has_section(Lexer *in) {
  while (take(in, ',')) {
    if (str_is(in->token.text, "section"))
      return true;
    bool is_attachment = *in->token.text.at == '!';
    llvm_skip(in);
    if (sees(in, TOKEN_INTEGER) || sees(in, TOKEN_STRING) || sees(in, '(') || is_attachment)
      llvm_skip(in);
  }
  return sees(in, TOKEN_GROUP);
}

static void read_variable(Lister *lister, Declaration *variable) {
  Lexer *in = &lister->walk.in;
  bool is_set_elsewhere = false;
  for (llvm_next(in); !sees(in, K_global) && !sees(in, K_constant); llvm_skip(in)) {
    if (sees(in, K_alias) || sees(in, K_ifunc)) {
      read_alias(lister, variable);
      return;
    }
    read_linkage_word(in->token.text, &variable->linkage);
    is_set_elsewhere |= sees(in, K_externally_initialized);
  }
  variable->kind = SYMBOL_VARIABLE;
  variable->is_constant = sees(in, K_constant) && !is_set_elsewhere;
  llvm_next(in);
  LlvmType *type = llvm_read_type(lister->walk.reader, in);
  if (variable->linkage == LINKAGE_UNDEFINED)
    return;
  if (llvm_type_measure(lister->walk.reader, in, type)) {
    variable->bytes = type->size;
    variable->initializer = is_set_elsewhere ? 0 : here(in);
  }
  read_initializer(lister, type);
  // Such arrays list the constructors, the destructors and what is marked `used`.
  variable->is_kept =
      is_set_elsewhere || str_starts_with(variable->name, "llvm.") || has_section(in);
}

DeclarationVec llvm_declarations(LlvmReader *reader, Arena *scratch) {
  uint32_t count = reader->module->entries.count;
  DeclarationVec all = {arena_array(reader->arena, Declaration, count), count, count};
  Lister lister = {{.reader = reader, .visit = note_contents}, .scratch = scratch};
  for (uint32_t i = 0; i < count; i++) {
    const SymbolEntry *entry = reader->module->entries.at[i];
    Declaration *declaration = lister.current = &all.at[i];
    *declaration =
        (Declaration){entry->name, .linkage = LINKAGE_STRONG, .definition = entry->definition};
    lister.walk.in = reader_lexer(reader, entry->position);
    if (sees(&lister.walk.in, TOKEN_GLOBAL))
      read_variable(&lister, declaration);
    else if (entry->definition != NO_DEFINITION)
      read_function(&lister, declaration);
    else
      declaration->linkage = LINKAGE_UNDEFINED;
  }
  return all;
}

bool llvm_initial_value(LlvmReader *reader, Arena *arena, const Declaration *variable,
                        uint64_t offset, uint32_t bytes, Int *value) {
  if (!variable->initializer)
    return false;
  Constant constant = {llvm_symbol_named(reader, variable->name)->type, variable->initializer};
  return llvm_read_bytes(reader, arena, constant, offset, bytes, value);
}

// ---- The module ----

LlvmTarget llvm_target(const LlvmModule *module) {
  Str quoted = module->triple;
  return (LlvmTarget){quoted.length ? (Str){quoted.at + 1, quoted.length - 2} : quoted,
                      llvm_layout_pointer(&module->layout, 0)->width, module->layout.is_big_endian};
}

StrVec llvm_module_assembly(const LlvmModule *module) {
  return module->assembly;
}

// ---- Bodies ----

// The reader has checked this instruction.
LlvmNamelessCall llvm_nameless_call(LlvmReader *reader, const Op *call) {
  Lexer in = reader_lexer(reader, call->position);
  while (!take(&in, K_call) && !take(&in, K_invoke) && !take(&in, K_callbr))
    llvm_skip(&in);
  llvm_read_flags(&in);
  llvm_read_parameter_attributes(&in, &(ParameterAttributes){0});
  llvm_read_address_space(&in, 0);
  llvm_read_type(reader, &in);
  if (take(&in, K_asm)) {
    while (!sees(&in, TOKEN_STRING))
      llvm_skip(&in);
    return (LlvmNamelessCall){true, llvm_decoded(reader->arena, &in.token), call->operand_count};
  }
  if (sees(&in, TOKEN_GLOBAL))
    reject(&in, here(&in), "a function needs a name");
  llvm_skip_constant(&in);
  expect(&in, '(');
  uint32_t count = !sees(&in, ')');
  for (; !sees(&in, ')'); llvm_skip(&in))
    count += sees(&in, ',');
  return (LlvmNamelessCall){.argument_count =
                                count < call->operand_count ? count : call->operand_count - 1};
}

RelocationVec llvm_opaque_relocations(LlvmReader *reader, uint32_t definition) {
  const LlvmDefinition *function = llvm_definition(reader->module, definition);
  RelocationVec relocations = {0};
  Lexer in = reader_lexer(reader, function->body + 1);
  while (here(&in) < function->end) {
    Lexer start = in;
    if (sees(&in, '{') || sees(&in, '[') || sees(&in, K_dso_local_equivalent) ||
        sees(&in, K_no_cfi) || sees(&in, K_ptrauth)) {
      llvm_skip_constant(&in);
      add_inexact(start, here(&in), &relocations);
    } else {
      llvm_next(&in);
    }
  }
  return relocations;
}

Global *llvm_global_named(LlvmReader *reader, Str name) {
  return (Global *)llvm_symbol_named(reader, name);
}

Global *llvm_foreign_global(Arena *arena, Str name) {
  Symbol *symbol = arena_new(arena, Symbol);
  Text spelling = {.arena = arena};
  text_format(&spelling, "@%.*s", STR_ARG(name));
  *symbol = (Symbol){{.name = text_str(&spelling)}, name, .definition = NO_DEFINITION};
  return &symbol->global;
}

const Type *llvm_plain_pointer(LlvmReader *reader) {
  return &llvm_pointer_type(reader, 0)->type;
}
