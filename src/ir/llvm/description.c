// Reads a node of debug information, once for each reader.
#include "ir/llvm/description.h"

typedef enum { FIELD_TEXT, FIELD_NODE, FIELD_NUMBER, FIELD_FLAGS } FieldKind;

#define FIELD(label, kind, member)                                                                 \
  { {label, sizeof(label) - 1}, FIELD_##kind, offsetof(DebugNode, member) }

static const struct {
  Str label;
  FieldKind kind;
  size_t offset;
} fields[] = {
    FIELD("line", NUMBER, line),
    FIELD("column", NUMBER, column),
    FIELD("scope", NODE, scope),
    FIELD("file", NODE, file),
    FIELD("inlinedAt", NODE, inlined_at),
    FIELD("name", TEXT, name),
    FIELD("tag", TEXT, tag),
    FIELD("type", NODE, type),
    FIELD("baseType", NODE, type),
    FIELD("elements", NODE, elements),
    FIELD("var", NODE, variable),
    FIELD("expr", NODE, expression),
    FIELD("templateParams", NODE, parameters),
    FIELD("declaration", NODE, declaration),
    FIELD("size", NUMBER, size),
    FIELD("offset", NUMBER, offset),
    FIELD("count", NUMBER, count),
    FIELD("encoding", TEXT, encoding),
    FIELD("filename", TEXT, filename),
    FIELD("directory", TEXT, directory),
    FIELD("checksum", TEXT, checksum),
    FIELD("unit", NODE, unit),
    FIELD("language", TEXT, language),
    FIELD("isOptimized", TEXT, is_optimized),
    FIELD("emissionKind", TEXT, emission),
    FIELD("flags", FLAGS, flags),
    FIELD("arg", NUMBER, argument),
    FIELD("dataLocation", NODE, data_location),
    FIELD("allocated", NODE, allocation),
    FIELD("associated", NODE, allocation),
    FIELD("stringLength", NODE, variable),
};

static uint32_t take_flags(Lexer *in) {
  uint32_t flags = 0;
  do {
    Str flag = in->token.text;
    if (str_is(flag, "DIFlagStaticMember") || str_is(flag, "DIFlagBitField") ||
        str_is(flag, "DIFlagVirtual"))
      flags |= DEBUG_NO_STORAGE;
    else if (str_is(flag, "DIFlagArtificial"))
      flags |= DEBUG_ARTIFICIAL;
  } while (take(in, TOKEN_WORD) && take(in, '|'));
  return flags;
}

static void read_field(LlvmReader *reader, Lexer *in, FieldKind kind, void *member) {
  const Token *token = &in->token;
  if (kind == FIELD_TEXT)
    *(Str *)member = sees(in, TOKEN_STRING) ? llvm_decoded(in->arena, token) : token->text;
  else if (kind == FIELD_FLAGS)
    *(uint32_t *)member = take_flags(in);
  else if (kind == FIELD_NUMBER && sees(in, TOKEN_INTEGER) && token->number != NO_NUMBER)
    *(uint64_t *)member = token->number;
  else if (kind == FIELD_NODE && (sees(in, TOKEN_METADATA) || sees(in, TOKEN_METADATA_NAME) ||
                                  (sees(in, '!') && peek(in) == '{')))
    *(Node *)member = llvm_take_node(reader, in);
}

const DebugNode *llvm_debug_node(LlvmReader *reader, Node node) {
  static const DebugNode none;
  DebugNode *result = node ? map_get(&reader->debug_nodes, node) : NULL;
  if (result || !node)
    return result ? result : &none;
  result = arena_new(reader->arena, DebugNode);
  Lexer in = llvm_open_node(reader, node, &result->kind);
  do {
    Str label = in.token.text;
    if (!take(&in, TOKEN_LABEL))
      continue;
    size_t i = 0;
    while (i < countof(fields) &&
           (fields[i].label.at[0] != label.at[0] || !str_equal(fields[i].label, label)))
      i++;
    if (i < countof(fields))
      read_field(reader, &in, fields[i].kind, (char *)result + fields[i].offset);
  } while (llvm_next_item(&in));
  *map_slot(reader->arena, &reader->debug_nodes, node) = result;
  return result;
}

Node llvm_symbol_node(LlvmReader *reader, const Symbol *symbol) {
  if (!symbol->debug)
    return 0;
  Lexer in = reader_lexer(reader, symbol->debug);
  return llvm_take_node(reader, &in);
}

Node llvm_attached(const AttachmentVec *attachments, uint32_t position) {
  uint32_t low = 0, high = attachments->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (attachments->at[middle].position < position)
      low = middle + 1;
    else
      high = middle;
  }
  bool is_found = low < attachments->count && attachments->at[low].position == position;
  return is_found ? attachments->at[low].node : 0;
}

bool llvm_language_is(LlvmDebug *debug, const char *prefix) {
  LlvmReader *reader = debug->reader;
  Node unit = llvm_debug_node(reader, llvm_symbol_node(reader, debug->body->symbol))->unit;
  return str_starts_with(llvm_debug_node(reader, unit)->language, prefix);
}
