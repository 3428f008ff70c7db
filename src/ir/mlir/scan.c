// The tokens of MLIR, read straight from the text.
#include "ir/mlir/reader.h"

// Decimal digits of the widest integer, with room to spare.
enum { MAX_NUMERAL_LENGTH = MAX_INTEGER_WIDTH / 2 };

enum {
  NAME = CHAR_OF_NAME,
  WORD = NAME | CHAR_OF_WORD,
  LETTER = WORD | CHAR_LETTER,
  BLANK = CHAR_BLANK
};

// clang-format off
__extension__ const uint8_t mlir_char_classes[256] = {
    ['a' ... 'z'] = LETTER, ['A' ... 'Z'] = LETTER, ['_'] = LETTER,
    ['0' ... '9'] = WORD, ['.'] = WORD, ['$'] = WORD, ['-'] = NAME,
    [' '] = BLANK, ['\t'] = BLANK, ['\n'] = BLANK, ['\r'] = BLANK,
};
// clang-format on

Reader mlir_reader(Ir *ir, Str text, size_t start) {
  Reader r = {.ir = ir, .arena = ir->arena, .file = mlir_file(ir), .text = text, .end = start};
  r.at = mlir_after_blanks(&r, start);
  return r;
}

void mlir_expected(Reader *r, const char *what) {
  unsigned char c = (unsigned char)mlir_peek(r);
  if (r->at >= r->text.length)
    mlir_refuse(r, r->end, "expected %s, but the input ends", what);
  if (c == '\033')
    mlir_refuse(r, r->at, "expected %s, found a terminal's escape code", what);
  if (c > '\177')
    mlir_refuse(r, r->at, "expected %s, found %s", what,
                mlir_sees(r, "\xC2\xA0") ? "a no-break space" : "a character outside of ASCII");
  if (c < ' ' || c > '~')
    mlir_refuse(r, r->at, "expected %s, found the byte 0x%02X", what, c);
  size_t length =
      strchr("%^#!@", c) || mlir_is_word_char((char)c) ? mlir_after_word(r, r->at + 1) - r->at : 1;
  mlir_refuse(r, r->at, "expected %s, found '%.*s'", what, length < 60 ? (int)length : 60,
              r->text.at + r->at);
}

static _Noreturn void refuse_nesting(Reader *r, size_t position) {
  fail(r->arena->failure, FAILURE_LIMIT, position,
       "regions, types and attributes may nest at most %d deep", MLIR_MAX_NESTING);
}

void mlir_enter(Reader *r) {
  if (++r->depth > MLIR_MAX_NESTING)
    refuse_nesting(r, r->at);
}

void mlir_expand(Reader *r, size_t amount) {
  enum { FACTOR = 16, ALLOWANCE = 1 << 22 };
  r->expansion += amount;
  if (r->expansion > FACTOR * r->text.length + ALLOWANCE)
    fail(r->arena->failure, FAILURE_LIMIT, r->end,
         "aliases, splats and nested types may expand to at most %d times the input", FACTOR);
}

static bool starts_comment(const Reader *r, size_t position) {
  return mlir_char(r, position) == '/' && mlir_char(r, position + 1) == '/';
}

static size_t after_class(const Reader *r, size_t position, unsigned class) {
  if (position < r->text.length)
    while (mlir_char_classes[(uint8_t)r->text.at[position]] & class)
      position++;
  return position;
}

size_t mlir_after_blanks(const Reader *r, size_t position) {
  position = after_class(r, position, CHAR_BLANK);
  while (starts_comment(r, position))
    position = after_class(r, position + strcspn(r->text.at + position, "\r\n"), CHAR_BLANK);
  return position;
}

size_t mlir_after_word(const Reader *r, size_t position) {
  return after_class(r, position, CHAR_OF_WORD);
}

// A name that starts with a digit has only digits.
size_t mlir_after_name(const Reader *r, size_t position) {
  if (!mlir_is_digit(mlir_char(r, ++position)))
    return after_class(r, position, CHAR_OF_NAME);
  while (mlir_is_digit(r->text.at[position]))
    position++;
  return position;
}

size_t mlir_after_string(Reader *r, size_t position) {
  for (size_t i = position + 1;; i++) {
    char c = mlir_char(r, i);
    if (c == '"')
      return i + 1;
    if (c == '\\')
      c = mlir_char(r, ++i);
    if (!c || c == '\n')
      mlir_refuse(r, position, "the string does not end on its line");
  }
}

// `->`, `<=` and a `>` that closes nothing are no brackets.
size_t mlir_after_group(Reader *r, size_t position) {
  char closers[MLIR_MAX_NESTING];
  uint32_t depth = 0;
  size_t i = position;
  do {
    char c = mlir_char(r, i++);
    switch (c) {
    case '\0':
      mlir_refuse(r, position, "this '%c' is never closed", mlir_char(r, position));
    case '"':
      i = mlir_after_string(r, i - 1);
      break;
    case '/':
      i = starts_comment(r, i - 1) ? mlir_after_blanks(r, i - 1) : i;
      break;
    case '-':
      i += mlir_char(r, i) == '>';
      break;
    case '<':
    case '(':
    case '[':
    case '{':
      if (depth == countof(closers))
        refuse_nesting(r, i - 1);
      if (c != '<' || !depth || mlir_char(r, i) != '=')
        closers[depth++] = (char)(c == '(' ? ')' : c + 2);
      break;
    case '>':
    case ')':
    case ']':
    case '}':
      if (depth && closers[depth - 1] == c)
        depth--;
      else if (depth && c != '>')
        mlir_refuse(r, i - 1, "expected '%c', found '%c'", closers[depth - 1], c);
      break;
    default:
      break;
    }
  } while (depth);
  return i;
}

void mlir_expected_token(Reader *r, const char *token) {
  Text quoted = {.arena = r->arena};
  text_format(&quoted, "'%s'", token);
  mlir_expected(r, text_str(&quoted).at);
}

bool mlir_list_continues(Reader *r, const char brackets[2], uint32_t items_read) {
  if (!items_read && mlir_peek(r) != brackets[0])
    mlir_expected_token(r, (char[]){brackets[0], '\0'});
  if (!items_read)
    mlir_take(r, r->at + 1);
  bool is_at_end = mlir_peek(r) == brackets[1];
  if (is_at_end)
    mlir_take(r, r->at + 1);
  else if (items_read && !mlir_accept(r, ","))
    mlir_expected_token(r, (char[]){',', '\'', ' ', 'o', 'r', ' ', '\'', brackets[1], '\0'});
  return !is_at_end;
}

void **mlir_name_slot(Reader *r, NameMap *map, Str name) {
  uint64_t key = 0;
  if (name.length > sizeof key)
    return strmap_slot(r->arena, &map->long_names, name);
  for (size_t i = 0; i < name.length; i++)
    key = key << 8 | (uint8_t)name.at[i];
  return map_slot(r->arena, &map->short_names, key);
}

Str mlir_read_word(Reader *r, const char *what) {
  if (!mlir_is_letter(mlir_peek(r)))
    mlir_expected(r, what);
  return mlir_take(r, mlir_after_word(r, r->at));
}

uint32_t mlir_read_choice(Reader *r, const char *const *words, const char *what) {
  size_t position = r->at;
  Str word = mlir_peek(r) == '"' ? mlir_read_string(r) : mlir_read_word(r, what);
  for (uint32_t i = 0; words[i]; i++)
    if (str_is(word, words[i]))
      return i;
  mlir_refuse(r, position, "expected %s, found '%.*s'", what, STR_ARG(word));
}

Str mlir_read_string(Reader *r) {
  if (mlir_peek(r) != '"')
    mlir_expected(r, "a string");
  Str quoted = mlir_take(r, mlir_after_string(r, r->at));
  return (Str){quoted.at + 1, quoted.length - 2};
}

Str mlir_read_symbol(Reader *r) {
  if (mlir_peek(r) != '@')
    mlir_expected(r, "a symbol such as '@f'");
  r->at++;
  return mlir_peek(r) == '"' ? mlir_read_string(r) : mlir_read_word(r, "a name after '@'");
}

Str mlir_read_numeral(Reader *r) {
  if (!mlir_is_digit(mlir_peek(r)))
    mlir_expected(r, "a number");
  size_t end = mlir_after_word(r, r->at);
  bool is_hex = mlir_char(r, r->at + 1) == 'x';
  char sign = mlir_char(r, end);
  if (!is_hex && (mlir_char(r, end - 1) | 0x20) == 'e' && (sign == '+' || sign == '-'))
    end = mlir_after_word(r, end + 1);
  if (end - r->at > MAX_NUMERAL_LENGTH)
    fail(r->arena->failure, FAILURE_LIMIT, r->at, "a number may have at most %d digits",
         MAX_NUMERAL_LENGTH);
  return mlir_take(r, end);
}

Int mlir_read_integer(Reader *r) {
  bool is_negative = mlir_accept(r, "-");
  size_t position = r->at;
  Str numeral = mlir_read_numeral(r);
  Int number;
  if (!int_parse(r->arena, numeral, &number))
    mlir_refuse(r, position, "expected an integer, found '%.*s'", STR_ARG(numeral));
  return is_negative ? int_neg(r->arena, number) : number;
}

int64_t mlir_read_int64(Reader *r) {
  size_t position = r->at;
  Int number = mlir_read_integer(r);
  if (!int_fits_int64(number))
    mlir_refuse(r, position, "the number does not fit in 64 bits");
  return int_to_int64(number);
}

MixedVec mlir_read_numbers(Reader *r, const char brackets[2]) {
  MixedVec numbers = {0};
  mlir_each_item (r, brackets)
    vec_push(r->arena, &numbers, mlir_read_int64(r));
  return numbers;
}

Str mlir_text_since(Reader *r, size_t start) {
  Str text = {r->text.at + start, r->end - start};
  if (!memchr(text.at, '\n', text.length) && !memchr(text.at, '\t', text.length) &&
      !memchr(text.at, '\r', text.length))
    return text;
  Text line = {.arena = r->arena};
  for (size_t i = start, next; i < r->end; i = next) {
    next = mlir_after_blanks(r, i);
    if (next > i) {
      text_char(&line, ' ');
      continue;
    }
    next = r->text.at[i] == '"' ? mlir_after_string(r, i) : i + 1;
    text_add(&line, (Str){r->text.at + i, next - i});
  }
  return text_str(&line);
}
