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
// The same, but quick to pass a long run of spaces and a comment.
void llvm_next_after_label(Lexer *in);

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

static inline bool sees(const Lexer *in, int kind) {
  return in->token.kind == kind;
}

static inline bool take(Lexer *in, int kind) {
  if (!sees(in, kind))
    return false;
  llvm_next(in);
  return true;
}

// Compilers space their text in one way. The short cuts below take several tokens at once where
// they are spelled just so, and do what `llvm_next` would. They may look this far ahead.
enum { LOOKAHEAD = 64 };

static inline bool can_look_ahead(const Lexer *in) {
  return in->end - in->cursor >= LOOKAHEAD;
}

static inline void set_token(Lexer *in, int kind, const char *start, const char *end) {
  in->token.kind = kind;
  in->token.text = (Str){start, (size_t)(end - start)};
  in->cursor = end;
}

// `llvm_next`, after an operand or the like.
static inline void next_likely_comma(Lexer *in) {
  if (in->cursor < in->end && *in->cursor == ',')
    set_token(in, ',', in->cursor, in->cursor + 1);
  else
    llvm_next(in);
}

// Takes the current token and `phrase`, if that follows it. The phrase ends in a space.
static inline bool take_followed_by(Lexer *in, const char *phrase) {
  if (!can_look_ahead(in) || memcmp(in->cursor, phrase, strlen(phrase)) != 0)
    return false;
  in->cursor += strlen(phrase) - 1;
  llvm_next(in);
  return true;
}

// The end of the number at `digits`, if it is short and plainly ends there; else NULL.
static inline const char *after_short_number(const char *digits, uint64_t *number) {
  const uint64_t enders = 1ULL << '\n' | 1ULL << ' ' | 1ULL << ')' | 1ULL << ',';
  int count = scan_digits(digits, number);
  unsigned char after = (unsigned char)digits[count];
  return count && after < 64 && enders >> after & 1 ? digits + count : NULL;
}

// `llvm_next`, before an operand.
static inline void next_likely_local(Lexer *in) {
  const char *at = in->cursor + 1, *end = NULL;
  if (can_look_ahead(in) && !memcmp(in->cursor, " %", 2))
    end = after_short_number(at + 1, &in->token.number);
  if (end)
    set_token(in, TOKEN_LOCAL, at, end);
  else
    next_likely_comma(in);
}

// `llvm_next`, before a type.
static inline void next_likely_type(Lexer *in) {
  const char *at = in->cursor + 1;
  if (can_look_ahead(in) && (at[3] == ' ' || at[3] == ',')) {
    bool is_pointer = !memcmp(in->cursor, " ptr", 4), is_long = !memcmp(in->cursor, " i64", 4);
    if (is_pointer | is_long | !memcmp(in->cursor, " i32", 4)) {
      in->token.number = is_long ? 64 : 32;
      set_token(in, is_pointer ? K_ptr : TOKEN_INTEGER_TYPE, at, at + 3);
      return;
    }
  }
  llvm_next(in);
}

// The end of such a number, if the current token is a comma, and `phrase` and the number follow it.
static inline const char *after_trailer(const Lexer *in, const char *phrase, uint64_t *number) {
  if (!sees(in, ',') || !can_look_ahead(in) || memcmp(in->cursor, phrase, strlen(phrase)) != 0)
    return NULL;
  return after_short_number(in->cursor + strlen(phrase), number);
}

static inline void resume_at(Lexer *in, const char *at) {
  in->cursor = at;
  next_likely_comma(in);
}

static inline Token expect(Lexer *in, int kind) {
  Token token = in->token;
  if (!take(in, kind))
    llvm_fail_expected_kind(in, kind);
  return token;
}

static inline bool take_comma_before_type(Lexer *in) {
  if (!sees(in, ','))
    return false;
  next_likely_type(in);
  return true;
}

static inline void expect_comma_before_type(Lexer *in) {
  if (!take_comma_before_type(in))
    llvm_fail_expected_kind(in, ',');
}

static inline int peek(const Lexer *in) {
  Lexer ahead = *in;
  llvm_next(&ahead);
  return ahead.token.kind;
}
