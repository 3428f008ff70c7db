// A function has no cycle if each `label %x` in it is followed, later on, by the first `x:`. Any
// other function may loop: that includes one whose labels are implicit, or undefined.
#include "ir/llvm/outline.h"

#include "ir/llvm/scan.h"

typedef struct {
  uint32_t function; // the last one that mentioned it
  bool is_defined;
} Label;

static void note_label(Outliner *outliner, Arena *arena, Str name, bool is_definition) {
  void **slot = strmap_slot(arena, &outliner->labels, name);
  if (!*slot)
    *slot = arena_new(arena, Label);
  Label *label = *slot;
  if (label->function != outliner->function)
    outliner->awaited += !is_definition;
  else if (label->is_defined)
    outliner->may_loop = true;
  else
    outliner->awaited -= is_definition;
  *label = (Label){outliner->function, is_definition};
}

static bool is_separator(char c) {
  return c <= ' ' || c == ',' || c == '{' || c == '[' || c == '(' || c == ')' || c == ']';
}

// `colon` may also end a field's name, which no branch names.
static void note_definition(Outliner *outliner, Arena *arena, const char *colon) {
  const char *start = colon;
  while (!is_separator(start[-1]) && start[-1] != ':')
    start--;
  if (start[-1] != '(' && start[-2] != ',')
    note_label(outliner, arena, (Str){start, (size_t)(colon - start)}, true);
}

static void note_use(Outliner *outliner, const Lexer *in, const char *word) {
  Str rest = {word, (size_t)(in->end - word)};
  if (!str_starts_with(rest, "label") || word[-1] == '%' || word[-1] == '@' || word[-1] == '_' ||
      word[-1] == '.' || (word[-1] >= 'a' && word[-1] <= 'z'))
    return;
  Lexer ahead = *in;
  ahead.cursor = word + strlen("label");
  if (ahead.cursor<in->end && * ahead.cursor> ';')
    return;
  if (ahead.cursor < in->end && *ahead.cursor != ':')
    llvm_next(&ahead);
  Str name = ahead.token.text;
  if (sees(&ahead, TOKEN_LOCAL))
    note_label(outliner, in->arena, (Str){name.at + 1, name.length - 1}, false);
}

static const char *next_stop(const char *at, const char *end, bool wants_labels) {
  for (; at < end; at += CHUNK_SIZE) {
    Chunk c = chunk_load(at, end);
    Chunk stops = (c == '{') | (c == '}') | (c == '"') | (c == ';') | (c == '/');
    if (wants_labels)
      stops |= (c == ':') | ((c == 'l') & (chunk_load(at + 2, end) == 'b'));
    uint32_t bits = chunk_bits(stops);
    if (bits)
      return at + __builtin_ctz(bits);
    if (end - at <= CHUNK_SIZE)
      break;
  }
  return end;
}

// Takes in what starts at `at`, and gives where that ends.
static const char *pass_stop(Outliner *outliner, const Lexer *in, const char *at) {
  if (*at == ';')
    return llvm_skip_comment(at, in->end);
  if (*at == '/')
    return lexer_at(in, position_of(in, at)).token.text.at;
  if (*at == '"') {
    const char *end = llvm_skip_string(in, at);
    if (end == in->end || *end != ':')
      return end;
    note_label(outliner, in->arena, (Str){at, (size_t)(end - at)}, true);
    return end + 1;
  }
  if (*at == ':')
    note_definition(outliner, in->arena, at);
  else if (*at == 'l')
    note_use(outliner, in, at);
  return at + 1;
}

void llvm_outline(Outliner *outliner, Lexer *in, LlvmDefinition *definition) {
  *outliner = (Outliner){.labels = outliner->labels, .function = outliner->function + 1};
  definition->body = here(in);
  for (size_t depth = 1; depth;) {
    const char *at = next_stop(in->cursor, in->end, !outliner->may_loop);
    if (at == in->end)
      reject(in, position_of(in, at), "the file ends inside the function '%.*s'",
             STR_ARG(definition->name));
    depth = depth + (*at == '{') - (*at == '}');
    in->cursor = pass_stop(outliner, in, at);
  }
  definition->end = position_of(in, in->cursor);
  definition->may_loop = outliner->may_loop || outliner->awaited;
  llvm_next(in);
}
