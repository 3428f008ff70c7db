// The text is split into tokens just enough to tell comments and strings from code, so a pragma
// that is commented out says nothing. Nor does one that another directive, such as `#endif`,
// separates from the loop.
#include "report/directives.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
  Annotation annotation; // its line is its own
  bool follows_code, is_pragma;
} Waiting;

typedef struct {
  Arena *arena;
  CommentSyntax syntax;
  const char *at, *end, *line_start;
  const char *directive_end; // of the last one that is no pragma; a `_Pragma` there is only text
  uint32_t line, last_code_line;
  AnnotationVec found;
  Vec(Waiting) waiting; // for the code after them
} Scanner;

// ---- What an annotation says ----

static bool is_word_char(char c) {
  return isalnum((unsigned char)c) || c == '_';
}

static void drop(Str *rest, size_t count) {
  *rest = (Str){rest->at + count, rest->length - count};
}

static void drop_any_of(Str *rest, const char *characters) {
  while (rest->length && *rest->at && strchr(characters, *rest->at))
    drop(rest, 1);
}

static bool take_word(Str *rest, const char *word) {
  size_t length = strlen(word);
  drop_any_of(rest, " \t");
  if (!str_starts_with(*rest, word) ||
      (rest->length > length && is_word_char(word[length - 1]) && is_word_char(rest->at[length])))
    return false;
  drop(rest, length);
  return true;
}

// Words may follow it, but nothing that would make it part of a formula or of a longer numeral.
static bool take_number(Str *rest, Int *number) {
  enum { MOST_DIGITS = 19 };
  drop_any_of(rest, " \t");
  uint64_t value = 0;
  size_t digits = 0;
  for (; rest->length && isdigit((unsigned char)*rest->at) && digits < MOST_DIGITS; digits++) {
    value = 10 * value + (uint64_t)(*rest->at - '0');
    drop(rest, 1);
  }
  *number = int_of_unsigned(value);
  Str after = *rest;
  if (after.length && is_word_char(*after.at))
    return false;
  drop_any_of(&after, " \t.,'");
  return digits && (!after.length || !strchr("0123456789*+/^<", *after.at));
}

static Annotation read_bounds(Str rest) {
  Annotation bound = {ANNOTATION_BOUND, INT_ZERO, .most = INT_ZERO};
  bool has_least = take_word(&rest, "min");
  if ((has_least && !take_number(&rest, &bound.least)) || !take_word(&rest, "max") ||
      !take_number(&rest, &bound.most) || int_less(bound.most, bound.least))
    bound.kind = ANNOTATION_MALFORMED;
  return bound;
}

static void add(Scanner *s, Annotation annotation, bool is_pragma) {
  annotation.line = s->line;
  vec_push(s->arena, &s->waiting, (Waiting){annotation, s->last_code_line == s->line, is_pragma});
}

static void note_pragma(Scanner *s, Str text) {
  if (take_word(&text, "loopbound"))
    add(s, read_bounds(text), true);
}

static void note_comment(Scanner *s, Str text) {
  drop_any_of(&text, " \t\r\n/*!<;");
  if (!take_word(&text, "scevq:"))
    return;
  bool is_endless = take_word(&text, "endless");
  add(s, is_endless ? (Annotation){.kind = ANNOTATION_ENDLESS} : read_bounds(text), false);
}

// ---- Tokens ----

static void advance_to(Scanner *s, const char *stop) {
  for (; s->at < stop; s->at++) {
    if (*s->at == '\n' || (*s->at == '\r' && s->at[1] != '\n')) {
      s->line++;
      s->line_start = s->at + 1;
    }
  }
}

// In C, a backslash at its end joins a line to the next.
static const char *end_of_line(const Scanner *s) {
  const char *at = s->at + strcspn(s->at, "\r\n");
  while (s->syntax == SYNTAX_C && at < s->end && *at && at[-1] == '\\') {
    at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    at += strcspn(at, "\r\n");
  }
  return at;
}

static bool sees_line_comment(const Scanner *s) {
  if (s->syntax == SYNTAX_C || s->syntax == SYNTAX_LLVM)
    return s->syntax == SYNTAX_C ? s->at[0] == '/' && s->at[1] == '/' : *s->at == ';';
  return *s->at == '!' ||
         (s->syntax == SYNTAX_FIXED_FORTRAN && s->at == s->line_start && strchr("cC*", *s->at));
}

static bool take_comment(Scanner *s) {
  bool is_block = s->syntax == SYNTAX_C && s->at[0] == '/' && s->at[1] == '*';
  if (!is_block && !sees_line_comment(s))
    return false;
  const char *close = is_block ? strstr(s->at + 2, "*/") : end_of_line(s);
  note_comment(s, (Str){s->at + 1, (size_t)((close ? close : s->end) - s->at - 1)});
  advance_to(s, !close ? s->end : is_block ? close + 2 : close);
  return true;
}

// A comment may follow on the line, and is then left to be read as one.
static bool take_pragma(Scanner *s) {
  if (s->syntax != SYNTAX_C || s->at < s->directive_end)
    return false;
  Str rest = {s->at, (size_t)(s->end - s->at)};
  bool is_directive = s->last_code_line != s->line && take_word(&rest, "#");
  if (is_directive && !take_word(&rest, "pragma")) {
    s->directive_end = end_of_line(s);
    return false;
  }
  if (!is_directive &&
      !(take_word(&rest, "_Pragma") && take_word(&rest, "(") && take_word(&rest, "\"")))
    return false;
  rest.length = strcspn(rest.at, is_directive ? "\r\n" : "\"\r\n");
  for (size_t i = 0; is_directive && i < rest.length; i++)
    if (rest.at[i] == '/' && (rest.at[i + 1] == '/' || rest.at[i + 1] == '*'))
      rest.length = i;
  note_pragma(s, rest);
  const char *stop = rest.at + rest.length;
  advance_to(s, is_directive ? stop : stop + strspn(stop, "\") \t"));
  return true;
}

// An apostrophe of C's kin may also separate digits, or start a lifetime of Rust.
static const char *end_of_token(const Scanner *s) {
  const char *at = s->at;
  char first = *at++;
  if (is_word_char(first)) {
    while (is_word_char(*at))
      at++;
    return at;
  }
  bool has_escapes = s->syntax == SYNTAX_C;
  if (first != '"' && (first != '\'' || (has_escapes && *at && *at != '\\' && at[1] != '\'')))
    return at;
  while (at < s->end && *at != first && *at != '\n')
    at += has_escapes && *at == '\\' && at + 1 < s->end ? 2 : 1;
  return at + (at < s->end && *at == first);
}

// A comment after code belongs to its own line, unless a loop follows it there.
static void settle_waiting(Scanner *s, Str token) {
  bool is_loop = s->syntax == SYNTAX_C &&
                 (str_is(token, "for") || str_is(token, "while") || str_is(token, "do"));
  vec_each (waiting, &s->waiting) {
    Annotation annotation = waiting->annotation;
    annotation.target = TARGET_LINE;
    if (!waiting->follows_code || (is_loop && (waiting->is_pragma || annotation.line == s->line))) {
      annotation.target = is_loop ? TARGET_STATEMENT : TARGET_OUTERMOST;
      annotation.line = s->line;
      annotation.column = (uint32_t)(token.at - s->line_start) + 1;
    }
    vec_push(s->arena, &s->found, annotation);
  }
  s->waiting.count = 0;
}

static int by_line(const void *left, const void *right) {
  const Annotation *a = left, *b = right;
  return (a->line > b->line) - (a->line < b->line);
}

AnnotationVec directives_read(Arena *arena, Str text, CommentSyntax syntax) {
  if (!strstr(text.at, "scevq:") && !strstr(text.at, "loopbound"))
    return (AnnotationVec){0};
  Scanner s = {arena,
               syntax,
               str_without_byte_order_mark(text).at,
               text.at + text.length,
               text.at,
               .directive_end = text.at,
               .line = 1};
  while (s.at < s.end) {
    if (!*s.at || isspace((unsigned char)*s.at)) {
      advance_to(&s, s.at + 1);
    } else if (!take_comment(&s) && !take_pragma(&s)) {
      const char *stop = end_of_token(&s);
      settle_waiting(&s, (Str){s.at, (size_t)(stop - s.at)});
      advance_to(&s, stop);
      s.last_code_line = s.line;
    }
  }
  settle_waiting(&s, (Str){s.end, 0});
  if (s.found.count)
    qsort(s.found.at, s.found.count, sizeof *s.found.at, by_line);
  return s.found;
}
