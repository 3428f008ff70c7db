// The tokens of LLVM IR. A lexer is a small value: copy it to look ahead, or to read elsewhere.
#pragma once

#include "apint/int.h"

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

enum { KEYWORD_SLOTS = 512, SHORT_WORD = 16 };

typedef struct {
  char start[SHORT_WORD]; // padded with zeros
  uint16_t kind;          // TOKEN_END in a free slot
  uint16_t width;         // of an integer type
} KeywordSlot;

// The text of a module, and a hash table of the keywords.
typedef struct {
  Str text;
  KeywordSlot keywords[KEYWORD_SLOTS];
} Source;

typedef struct {
  Token token; // the next one to be taken
  const char *cursor, *end;
  const Source *source;
  Arena *arena;   // for decoded names and long numbers; errors leave through its failure
  uint32_t depth; // of the types and constants that are being read
} Lexer;

void llvm_source_init(Source *source, Str text);
Lexer llvm_lexer(const Source *source, Arena *arena, uint32_t position);
void llvm_next(Lexer *in);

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
// What a string or a name stands for, without its sigil, quotes and escapes.
Str llvm_decoded(Arena *arena, const Token *token);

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

static inline bool sees(const Lexer *in, int kind) {
  return in->token.kind == kind;
}

static inline bool take(Lexer *in, int kind) {
  if (!sees(in, kind))
    return false;
  llvm_next(in);
  return true;
}

// Takes several tokens at once if they are spelled just so. `phrase` ends in a space.
static inline bool take_phrase(Lexer *in, const char *phrase) {
  const char *at = in->token.text.at;
  size_t length = strlen(phrase);
  if ((size_t)(in->end - at) < length || memcmp(at, phrase, length) != 0)
    return false;
  in->cursor = at + length;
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
