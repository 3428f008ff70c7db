// The tokens of LLVM IR. A lexer is a small value: copy it to look ahead, or to read elsewhere.
#pragma once

#include "apint/int.h"
#include "ir/llvm/scan.h"

// A mark of punctuation is its own character.
typedef enum {
  TOKEN_END,
  TOKEN_WORD = 128,
  TOKEN_INTEGER_TYPE, // `number` is the width
  TOKEN_LABEL,        // a name with a colon after it, which `text` leaves out
  TOKEN_LOCAL,
  TOKEN_GLOBAL,
  TOKEN_COMDAT,
  TOKEN_SUMMARY,       // ^1
  TOKEN_GROUP,         // #1
  TOKEN_RECORD,        // #dbg_value
  TOKEN_METADATA,      // !1
  TOKEN_METADATA_NAME, // !dbg; `number` is the name's keyword, or TOKEN_WORD
  TOKEN_INTEGER,
  TOKEN_FLOAT,
  TOKEN_STRING,
  TOKEN_ELLIPSIS,
#define KEYWORD(word) K_##word,
#include "ir/llvm/keywords.def"
#undef KEYWORD
  K_llvm_loop, // spelled with a dot
  TOKEN_KIND_COUNT,
} TokenKind;

// The `number` of a name that is no number, and of an integer that is negative or long.
#define NO_NUMBER UINT64_MAX

typedef struct {
  int kind;
  Str text;
  uint64_t number;
} Token;

// What reads several bytes at once may look this far ahead.
enum { LOOKAHEAD = 64 };

enum { KEYWORD_BITS = 9, KEYWORD_SLOTS = 1 << KEYWORD_BITS };

typedef struct {
  uint64_t head, tail; // the first and the last eight bytes; zeros pad the head of a short word
  uint16_t kind;       // TOKEN_END in a free slot
  uint8_t length;
  uint8_t width; // of an integer type
} KeywordSlot;

// The text of a module, and a hash table of the keywords.
typedef struct {
  Str text;
  const char *lookahead_end; // the last line break with LOOKAHEAD bytes after it, or else the start
  KeywordSlot keywords[KEYWORD_SLOTS];
} SourceBuffer;

typedef struct {
  Token token; // the next one to be taken
  const char *cursor, *end;
  const SourceBuffer *source;
  Arena *arena;   // for decoded names and long numbers; errors leave through its failure
  uint32_t depth; // of the types and constants that are being read
} Lexer;

static inline size_t first_keyword_slot(uint64_t head) {
  return (head * 0x9E3779B97F4A7C15U) >> (64 - KEYWORD_BITS);
}

// The slot of the first keyword with this `head`, or else a free one.
static inline const KeywordSlot *keyword_slot(const SourceBuffer *source, uint64_t head) {
  size_t i = first_keyword_slot(head);
  while (source->keywords[i].head != head && source->keywords[i].kind)
    i = (i + 1) % KEYWORD_SLOTS;
  return &source->keywords[i];
}

// The slot of the keyword or the common integer type that plainly stands at `at`, or NULL. `*end`
// is then where it ends. LOOKAHEAD bytes must be there.
ALWAYS_INLINE const KeywordSlot *keyword_at(const SourceBuffer *source, const char *at,
                                            const char **end) {
  // Of the bytes before `-`, only `$` belongs to names.
  const uint64_t ones = 0x0101010101010101;
  uint64_t bytes = word_at(at), enders = (bytes - ones * '-') & ones * 0x80;
  if (enders) {
    const KeywordSlot *slot = keyword_slot(source, bytes & (enders ^ (enders - 1)) >> 8);
    *end = at + (size_t)__builtin_ctzll(enders) / 8;
    return slot->kind && **end != '$' ? slot : NULL;
  }
  const KeywordSlot *slot = keyword_slot(source, bytes);
  *end = at + slot->length;
  bool is_spelled =
      slot->kind && slot->length <= 2 * WORD_SIZE && word_at(*end - WORD_SIZE) == slot->tail;
  return is_spelled && (unsigned char)**end < '-' && **end != '$' ? slot : NULL;
}

static inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

// 0 for what opens nothing.
static inline char closing_bracket(int kind) {
  return kind == '(' ? ')' : kind == '[' ? ']' : kind == '{' ? '}' : kind == '<' ? '>' : '\0';
}

// How many of the first bytes belong to a name, which is made of letters, digits and `-$._`.
ALWAYS_INLINE size_t name_length(Chunk c) {
  Chunk is_name = chunk_between(c | 0x20, 'a', 'z') | (chunk_between(c, '-', '9') & (c != '/')) |
                  (c == '_') | (c == '$');
  return (size_t)__builtin_ctz(~chunk_bits(is_name));
}

void llvm_source_init(SourceBuffer *source, Str text);
Lexer llvm_lexer(const SourceBuffer *source, Arena *arena, uint32_t position);
void llvm_next(Lexer *in);

// The keyword that `word` is, or TOKEN_WORD.
int llvm_keyword_of(const Lexer *in, Str word);
// The kind of the token that `word` is, which starts with a letter.
int llvm_kind_of_word(const Lexer *in, Str word);
// Where the comment or the string that starts at `at` ends.
const char *llvm_skip_comment(const char *at, const char *end);
const char *llvm_skip_string(const Lexer *in, const char *at);
// Passes over one token, or over all that an opening bracket encloses.
void llvm_skip(Lexer *in);

_Noreturn void llvm_fail_expected(const Lexer *in, const char *what);
_Noreturn void llvm_fail_expected_kind(const Lexer *in, int kind);

// Counts one more level of nesting, which the caller takes off `depth` again.
void llvm_descend(Lexer *in);
// Takes a number that fits `limit`; or an integer of any size.
uint64_t llvm_take_number(Lexer *in, uint64_t limit);
Int llvm_take_integer(Lexer *in);
Str llvm_unquoted(Arena *arena, Str s);

// What a string or a name stands for, without its sigil, quotes and escapes.
static inline Str llvm_decoded(Arena *arena, const Token *token) {
  Str s = token->text;
  if (token->kind != TOKEN_STRING && token->kind != TOKEN_LABEL)
    s = (Str){s.at + 1, s.length - 1};
  return s.at[0] == '"' ? llvm_unquoted(arena, s) : s;
}

static inline uint32_t position_of(const Lexer *in, const char *at) {
  return (uint32_t)(at - in->source->text.at);
}

static inline uint32_t here(const Lexer *in) {
  return position_of(in, in->token.text.at);
}

#define reject(in, position, ...) fail((in)->arena->failure, FAILURE_INPUT, position, __VA_ARGS__)

// A lexer at another place of the same text.
static inline Lexer lexer_at(const Lexer *in, uint32_t position) {
  Lexer other = llvm_lexer(in->source, in->arena, position);
  other.depth = in->depth;
  return other;
}

// Makes the token at `at`, or the first one after it, the current one.
static inline void resume_at(Lexer *in, const char *at) {
  in->cursor = at;
  llvm_next(in);
}

static inline bool sees(const Lexer *in, int kind) {
  return in->token.kind == kind;
}

static inline bool take(Lexer *in, int kind) {
  if (!sees(in, kind))
    return false;
  llvm_next(in);
  return true;
}

static inline Token expect(Lexer *in, int kind) {
  Token token = in->token;
  if (!take(in, kind))
    llvm_fail_expected_kind(in, kind);
  return token;
}

static inline int peek(const Lexer *in) {
  Lexer ahead = *in;
  llvm_next(&ahead);
  return ahead.token.kind;
}
