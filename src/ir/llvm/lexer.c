// Splits LLVM IR into tokens.
#include "ir/llvm/lexer.h"

#include "ir/llvm/reader.h"

enum { FIRST_KEYWORD = TOKEN_ELLIPSIS + 1, MAX_SHORT_DIGITS = 18, MAX_QUOTED_LENGTH = 40 };

static const Str spellings[] = {
#define KEYWORD(word) {#word, sizeof #word - 1},
#include "ir/llvm/keywords.def"
#undef KEYWORD
    {"llvm.loop", sizeof "llvm.loop" - 1},
};

// The first bytes of a word, padded with zeros. The text that it lies in stops at `end`.
static inline uint64_t head_of(Str word, const char *end) {
  char padded[WORD_SIZE] = {0};
  size_t room = (size_t)(end - word.at);
  uint64_t head = word_at(room < WORD_SIZE ? memcpy(padded, word.at, room) : word.at);
  return word.length < WORD_SIZE ? head & ((UINT64_C(1) << 8 * word.length) - 1) : head;
}

static void add_keyword(SourceBuffer *source, Str word, int kind, int width) {
  const char *end = word.at + word.length;
  uint64_t head = head_of(word, end), tail = word.length < WORD_SIZE ? 0 : word_at(end - WORD_SIZE);
  size_t i = first_keyword_slot(head);
  while (source->keywords[i].kind)
    i = (i + 1) % KEYWORD_SLOTS;
  source->keywords[i] =
      (KeywordSlot){head, tail, (uint16_t)kind, (uint8_t)word.length, (uint8_t)width};
}

// The commonest words go in first, so that they are found at the first try.
void llvm_source_init(SourceBuffer *source, Str text) {
  size_t limit = text.length > LOOKAHEAD ? text.length - LOOKAHEAD : 0;
  while (limit && text.at[limit] != '\n')
    limit--;
  source->text = text;
  source->lookahead_end = text.at + limit;
  add_keyword(source, STR("i1"), TOKEN_INTEGER_TYPE, 1);
  add_keyword(source, STR("i8"), TOKEN_INTEGER_TYPE, 8);
  add_keyword(source, STR("i16"), TOKEN_INTEGER_TYPE, 16);
  add_keyword(source, STR("i32"), TOKEN_INTEGER_TYPE, 32);
  add_keyword(source, STR("i64"), TOKEN_INTEGER_TYPE, 64);
  for (int i = 0; i < (int)countof(spellings); i++)
    add_keyword(source, spellings[i], FIRST_KEYWORD + i, 0);
}

int llvm_keyword_of(const Lexer *in, Str word) {
  const KeywordSlot *slots = in->source->keywords;
  uint64_t head = head_of(word, in->end);
  for (size_t i = first_keyword_slot(head); slots[i].kind; i = (i + 1) % KEYWORD_SLOTS)
    if (slots[i].head == head && slots[i].kind >= FIRST_KEYWORD &&
        str_equal(spellings[slots[i].kind - FIRST_KEYWORD], word))
      return slots[i].kind;
  return TOKEN_WORD;
}

static const char *skip_name(const char *at, const char *end) {
  for (; end - at >= CHUNK_SIZE; at += CHUNK_SIZE) {
    size_t length = name_length(chunk_at(at));
    if (length < CHUNK_SIZE)
      return at + length;
  }
  return at + name_length(chunk_load(at, end));
}

static inline uint64_t number_of(const char *at, const char *end) {
  if (at == end || end - at > MAX_SHORT_DIGITS)
    return NO_NUMBER;
  uint64_t number = 0;
  for (; at < end; at++) {
    if (!is_digit(*at))
      return NO_NUMBER;
    number = number * 10 + (uint64_t)(*at - '0');
  }
  return number;
}

const char *llvm_skip_comment(const char *at, const char *end) {
  return scan_for(at, end, "\n\r\n\r");
}

const char *llvm_skip_string(const Lexer *in, const char *at) {
  const char *quote = memchr(at + 1, '"', (size_t)(in->end - at - 1));
  if (!quote)
    reject(in, position_of(in, at), "this string never ends");
  return quote + 1;
}

static inline void set_token(Lexer *in, int kind, const char *start, const char *end) {
  in->token.kind = kind;
  in->token.text = text_between(start, end);
  in->cursor = end;
}

static inline bool finish_label(Lexer *in, const char *start, const char *end) {
  if (end == in->end || *end != ':')
    return false;
  set_token(in, TOKEN_LABEL, start, end);
  in->token.number = number_of(start, end);
  in->cursor++;
  return true;
}

// A sigil, and then a name, a number or a string.
static inline void lex_name(Lexer *in, int kind, const char *start) {
  const char *end = skip_name(start + 1, in->end);
  in->token.number = number_of(start + 1, end);
  if (end == start + 1) {
    if (end == in->end || *end != '"')
      reject(in, position_of(in, start), "expected a name after '%c'", *start);
    end = llvm_skip_string(in, end);
  }
  set_token(in, kind, start, end);
}

static void lex_metadata(Lexer *in, const char *start) {
  const char *end = skip_name(start + 1, in->end);
  while (end < in->end && *end == '\\')
    end = skip_name(end + 1, in->end);
  set_token(in, '!', start, end);
  if (end == start + 1)
    return;
  in->token.number = number_of(start + 1, end);
  in->token.kind = in->token.number == NO_NUMBER ? TOKEN_METADATA_NAME : TOKEN_METADATA;
  if (in->token.kind == TOKEN_METADATA_NAME)
    in->token.number = (uint64_t)llvm_keyword_of(in, (Str){start + 1, in->token.text.length - 1});
}

static void lex_number(Lexer *in, const char *start) {
  const char *end = skip_name(start, in->end);
  if (finish_label(in, start, end))
    return;
  in->token.number = number_of(start, end);
  set_token(in, TOKEN_INTEGER, start, end);
  if (in->token.number != NO_NUMBER)
    return;
  if (end < in->end && *end == '+' && (end[-1] | 0x20) == 'e')
    set_token(in, TOKEN_FLOAT, start, skip_name(end + 1, in->end));
  else if (memchr(start, '.', in->token.text.length) || str_starts_with(in->token.text, "0x"))
    in->token.kind = TOKEN_FLOAT;
}

// The words that no table holds: `...`, a comdat, and integers like `u0xFF`.
static int kind_of_odd_word(Str word) {
  if (str_is(word, "..."))
    return TOKEN_ELLIPSIS;
  if (str_starts_with(word, "u0x") || str_starts_with(word, "s0x"))
    return TOKEN_INTEGER;
  return TOKEN_WORD;
}

int llvm_kind_of_word(const Lexer *in, Str word) {
  if (*word.at == 'i' && number_of(word.at + 1, word.at + word.length) != NO_NUMBER)
    return TOKEN_INTEGER_TYPE;
  int kind = llvm_keyword_of(in, word);
  return kind == TOKEN_WORD ? kind_of_odd_word(word) : kind;
}

static _Noreturn void fail_at_stray_byte(const Lexer *in, const char *at) {
  Str rest = {at, (size_t)(in->end - at)};
  const char *cause = str_starts_with(rest, "\xC2\xA0") ? ": a no-break space"
                      : *at == '\x1B'                   ? ": a terminal's colour code"
                      : *at & 0x80 ? ": only strings and comments may go beyond ASCII"
                                   : "";
  reject(in, position_of(in, at), "unexpected byte 0x%02X%s", (unsigned char)*at, cause);
}

static inline void lex_word(Lexer *in, const char *start) {
  const char *end = skip_name(start, in->end);
  if (end == start)
    fail_at_stray_byte(in, start);
  if (finish_label(in, start, end))
    return;
  in->token.number = *start == 'i' ? number_of(start + 1, end) : NO_NUMBER;
  set_token(in, llvm_kind_of_word(in, text_between(start, end)), start, end);
}

static void lex_string(Lexer *in, const char *start) {
  const char *end = llvm_skip_string(in, start);
  if (!finish_label(in, start, end))
    set_token(in, TOKEN_STRING, start, end);
}

static const char *skip_block_comment(const Lexer *in, const char *start) {
  if (in->end - start < 2 || start[1] != '*')
    reject(in, position_of(in, start), "unexpected '/'");
  for (const char *at = start + 2; at + 1 < in->end; at++)
    if (at[0] == '*' && at[1] == '/')
      return at + 1;
  reject(in, position_of(in, start), "this comment never ends");
}

void llvm_next(Lexer *in) {
  for (const char *at = in->cursor; at < in->end; at++) {
    // clang-format off
    switch (*at) {
    case ' ': case '\n': case '\r': case '\t':
      continue;
    case ';':
      at = llvm_skip_comment(at, in->end) - 1;
      continue;
    case '/':
      at = skip_block_comment(in, at);
      continue;
    case ',': case '=': case '*': case '|': case ':':
    case '(': case ')': case '[': case ']': case '{': case '}': case '<': case '>':
      set_token(in, *at, at, at + 1);
      return;
    case '%':
      lex_name(in, TOKEN_LOCAL, at);
      return;
    case '@':
      lex_name(in, TOKEN_GLOBAL, at);
      return;
    case '^':
      lex_name(in, TOKEN_SUMMARY, at);
      return;
    case '$':
      if (!finish_label(in, at, skip_name(at, in->end)))
        lex_name(in, TOKEN_COMDAT, at);
      return;
    case '#':
      lex_name(in, TOKEN_GROUP, at);
      if (in->token.number == NO_NUMBER)
        in->token.kind = TOKEN_RECORD;
      return;
    case '!':
      lex_metadata(in, at);
      return;
    case '"':
      lex_string(in, at);
      return;
    case '-': case '0': case '1': case '2': case '3': case '4':
    case '5': case '6': case '7': case '8': case '9':
      lex_number(in, at);
      return;
    default:
      lex_word(in, at);
      return;
    }
    // clang-format on
  }
  set_token(in, TOKEN_END, in->end, in->end);
}

Lexer llvm_lexer(const SourceBuffer *source, Arena *arena, uint32_t position) {
  Lexer in = {.cursor = source->text.at + position,
              .end = source->text.at + source->text.length,
              .source = source,
              .arena = arena};
  llvm_next(&in);
  return in;
}

void llvm_skip(Lexer *in) {
  if (sees(in, TOKEN_END))
    llvm_fail_expected(in, "more");
  char close = closing_bracket(in->token.kind);
  const char stops[4] = {*in->token.text.at, close, '"', ';'};
  for (size_t depth = close != 0; depth;) {
    const char *at = scan_for(in->cursor, in->end, stops);
    if (at == in->end)
      reject(in, here(in), "this '%c' is never closed", stops[0]);
    depth = depth + (*at == stops[0]) - (*at == close);
    in->cursor = *at == '"'   ? llvm_skip_string(in, at)
                 : *at == ';' ? llvm_skip_comment(at, in->end)
                              : at + 1;
  }
  llvm_next(in);
}

void llvm_fail_expected(const Lexer *in, const char *what) {
  if (sees(in, TOKEN_END))
    reject(in, here(in), "expected %s, but the file ends", what);
  Str found = in->token.text;
  if (found.length > MAX_QUOTED_LENGTH)
    found.length = MAX_QUOTED_LENGTH;
  reject(in, here(in), "expected %s, found '%.*s'", what, STR_ARG(found));
}

void llvm_fail_expected_kind(const Lexer *in, int kind) {
  static const char *const descriptions[FIRST_KEYWORD] = {
      [TOKEN_WORD] = "a word",          [TOKEN_LOCAL] = "a local name",
      [TOKEN_GLOBAL] = "a global name", [TOKEN_GROUP] = "an attribute group",
      [TOKEN_STRING] = "a string",      [TOKEN_METADATA_NAME] = "a kind of metadata"};
  Text what = {.arena = in->arena};
  if (kind >= FIRST_KEYWORD)
    text_format(&what, "'%s'", spellings[kind - FIRST_KEYWORD].at);
  else if (descriptions[kind])
    text_put(&what, descriptions[kind]);
  else
    text_format(&what, "'%c'", kind);
  llvm_fail_expected(in, text_str(&what).at);
}

void llvm_descend(Lexer *in) {
  if (++in->depth > LLVM_MAX_NESTING)
    fail(in->arena->failure, FAILURE_LIMIT, here(in),
         "types or constants are nested more than %d deep", LLVM_MAX_NESTING);
}

uint64_t llvm_take_number(Lexer *in, uint64_t limit) {
  uint32_t position = here(in);
  Int number = llvm_take_integer(in);
  if (number.high || number.low > limit)
    reject(in, position, "this number is out of range");
  return number.low;
}

static Int long_integer(const Lexer *in) {
  Str digits = in->token.text;
  if (digits.length > MAX_INTEGER_WIDTH)
    fail(in->arena->failure, FAILURE_LIMIT, here(in), "this integer is too long");
  bool is_signed_hex = digits.at[0] == 's';
  if (is_signed_hex || digits.at[0] == 'u')
    digits = (Str){digits.at + 1, digits.length - 1};
  Int value;
  if (!int_parse(in->arena, digits, &value))
    llvm_fail_expected(in, "an integer");
  // The highest bit that is set is the sign.
  bool is_negative = is_signed_hex && int_sign(value);
  return is_negative ? int_wrap(in->arena, value, int_bit_length(value), SIGNED) : value;
}

Int llvm_take_integer(Lexer *in) {
  if (!sees(in, TOKEN_INTEGER))
    llvm_fail_expected(in, "an integer");
  Int value = in->token.number == NO_NUMBER ? long_integer(in) : int_of_unsigned(in->token.number);
  llvm_next(in);
  return value;
}

static int hex_digit(char c) {
  int lower = c | 0x20;
  return is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

Str llvm_unquoted(Arena *arena, Str s) {
  s = (Str){s.at + 1, s.length - 2};
  if (!memchr(s.at, '\\', s.length))
    return s;
  char *bytes = arena_take(arena, s.length);
  size_t length = 0;
  for (size_t i = 0; i < s.length; i++) {
    bool is_escape = s.at[i] == '\\';
    bytes[length++] = s.at[i];
    if (is_escape && i + 1 < s.length && s.at[i + 1] == '\\') {
      i++;
    } else if (is_escape && i + 2 < s.length &&
               (hex_digit(s.at[i + 1]) | hex_digit(s.at[i + 2])) >= 0) {
      bytes[length - 1] = (char)(hex_digit(s.at[i + 1]) * 16 + hex_digit(s.at[i + 2]));
      i += 2;
    }
  }
  return (Str){bytes, length};
}
