// A function has no cycle if each `label %x` in it is followed, later on, by the first `x:`. Any
// other function may loop: that includes one whose labels are implicit, or undefined.
#include "ir/llvm/outline.h"

#include "ir/float_environment.h"
#include "ir/llvm/match.h"

// The state of a label is twice the last function that mentioned it, plus one once it is defined.
// Two names with one hash would only make it seem that the function may loop.
static void note_label(Outliner *outliner, Arena *arena, Str name, bool is_definition) {
  uint64_t number = 0;
  uint32_t state, next = 2 * outliner->function + is_definition;
  if (outliner->end - name.at >= 8 && (size_t)scan_digits(name.at, &number) == name.length) {
    state = numbered_get(&outliner->numbered, number);
    numbered_set(arena, &outliner->numbered, number, next);
  } else {
    void **slot = map_slot(arena, &outliner->named, str_hash(name) >> 1);
    state = (uint32_t)(uintptr_t)*slot;
    *slot = (void *)(uintptr_t)next;
  }
  if (state / 2 != outliner->function)
    outliner->awaited += !is_definition;
  else if (state % 2)
    outliner->may_loop = true;
  else
    outliner->awaited -= is_definition;
}

static bool is_separator(char c) {
  return c <= ' ' || c == ',' || c == '{' || c == '[' || c == '(' || c == ')' || c == ']';
}

// `colon` may also end a field of metadata, as in `(line: 3, column: 1)`, which is no label.
static void note_definition(Outliner *outliner, Arena *arena, const char *colon) {
  const char *start = colon;
  while (!is_separator(start[-1]) && start[-1] != ':')
    start--;
  if (start[-1] != '(' && start[-2] != ',')
    note_label(outliner, arena, text_between(start, colon), true);
}

static Token name_after_label(const Lexer *in, const char *word) {
  const char *at = word;
  Token name;
  if (at < in->source->lookahead_end && match(&at, "label ") && match_local(&at, &name) &&
      !name_length(chunk_at(at)))
    return name;
  Str rest = text_between(word, in->end);
  size_t length = strlen("label");
  bool is_word =
      rest.length > length && str_starts_with(rest, "label") && strchr(" %\t\r\n;/", word[length]);
  return is_word ? lexer_at(in, position_of(in, word + length)).token : (Token){0};
}

static void note_use(Outliner *outliner, const Lexer *in, const char *word) {
  Token name = name_after_label(in, word);
  if (name.kind == TOKEN_LOCAL)
    note_label(outliner, in->arena, (Str){name.text.at + 1, name.text.length - 1}, false);
}

// The bytes that `pass_stop` must see: braces (found as bytes above `z`), strings and comments; and
// for labels, `:` and the `l` of `label`. `after` is the chunk two bytes on, where its `b` would
// be.
ALWAYS_INLINE uint32_t stops_in(Chunk c, Chunk after, bool wants_labels) {
  Chunk stops = (c > 'z') | (c == '"') | (c == '/');
  return chunk_bits(wants_labels ? stops | ((c | 1) == ';') | ((c == 'l') & (after == 'b'))
                                 : stops | (c == ';'));
}

ALWAYS_INLINE const char *next_stop(const char *at, const char *end, bool wants_labels) {
  for (; end - at >= 3 * CHUNK_SIZE; at += 2 * CHUNK_SIZE) {
    const char *second = at + CHUNK_SIZE;
    uint32_t bits = stops_in(chunk_at(at), chunk_at(at + 2), wants_labels) |
                    stops_in(chunk_at(second), chunk_at(second + 2), wants_labels) << CHUNK_SIZE;
    if (bits)
      return at + __builtin_ctz(bits);
  }
  // Near the end of the file, every byte is a stop.
  return at;
}

// Takes in what starts at `at`, and gives where that ends.
static const char *pass_stop(Outliner *outliner, const Lexer *in, const char *at) {
  if (*at == ';')
    return llvm_skip_comment(at, in->end);
  if (*at == '/')
    return lexer_at(in, position_of(in, at)).token.text.at;
  if (*at == '"') {
    const char *end = llvm_skip_string(in, at);
    if (at[-1] != '@' && at[-1] != '%')
      outliner->sets_float_mode |= assembly_sets_float_mode(text_between(at, end));
    if (end == in->end || *end != ':')
      return end;
    note_label(outliner, in->arena, text_between(at, end), true);
    return end + 1;
  }
  if (*at == ':')
    note_definition(outliner, in->arena, at);
  else if (*at == 'l')
    note_use(outliner, in, at);
  return at + 1;
}

void llvm_outline(Outliner *outliner, Lexer *in, LlvmDefinition *definition) {
  outliner->end = in->end;
  outliner->function++;
  outliner->awaited = 0;
  outliner->may_loop = false;
  definition->body = here(in);
  for (size_t depth = 1; depth;) {
    const char *at = outliner->may_loop ? next_stop(in->cursor, in->end, false)
                                        : next_stop(in->cursor, in->end, true);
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
