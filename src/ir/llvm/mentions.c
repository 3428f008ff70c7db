#include "ir/llvm/mentions.h"

#include "ir/llvm/description.h"

#include <ctype.h>

uint32_t llvm_definition_named(const LlvmModule *module, Str name) {
  const SymbolEntry *entry = strmap_get(&module->symbols, name);
  return entry ? entry->definition : NO_DEFINITION;
}

uint32_t llvm_definition_at(const LlvmModule *module, uint32_t position) {
  uint32_t first = 0;
  for (uint32_t count = module->definitions.count; count > 1; count -= count / 2)
    first += module->definitions.at[first + count / 2].position <= position ? count / 2 : 0;
  return first;
}

// `at` is just after an `@`, and the text ends in a brace.
static Str name_at(const char *at, const char *end) {
  const char *quote = *at == '"' ? memchr(at + 1, '"', (size_t)(end - at - 1)) : NULL;
  if (quote)
    return (Str){at + 1, (size_t)(quote - at - 1)};
  size_t length = 0;
  while (isalnum((unsigned char)at[length]) || (at[length] && strchr("_.$-", at[length])))
    length++;
  return (Str){at, length};
}

DefinitionIndexVec llvm_mentions(const LlvmModule *module, Arena *arena, uint32_t definition) {
  const LlvmDefinition *own = llvm_definition(module, definition);
  const char *text = module->source.text.at, *end = text + own->end;
  DefinitionIndexVec mentioned = {0};
  for (const char *at = text + own->body; (at = memchr(at, '@', (size_t)(end - at)));) {
    uint32_t other = llvm_definition_named(module, name_at(++at, end));
    if (other != NO_DEFINITION)
      vec_push(arena, &mentioned, other);
  }
  return mentioned;
}

const SourcePlace *llvm_definition_place(LlvmReader *reader, Arena *arena, uint32_t definition) {
  Body body = {.symbol = llvm_symbol_defined(reader, definition)};
  return llvm_debug_function(&(LlvmDebug){reader, arena, .body = &body});
}
