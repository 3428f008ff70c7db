#include "base/escape.h"

// The length of the character that starts `s`; 0 if that is not well-formed UTF-8.
static size_t character_length(Str s) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)s.at;
  if (bytes[0] < 0x80)
    return 1;
  size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
  if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || length > s.length)
    return 0;
  uint32_t code = bytes[0] & (0x7FU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  bool is_surrogate = code >= 0xD800 && code < 0xE000;
  return code >= least[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

// The C1 controls, U+0080 to U+009F, take two bytes.
static bool is_control(const unsigned char *c) {
  return *c < ' ' || *c == 0x7F || (*c == 0xC2 && c[1] < 0xA0);
}

static bool is_special_nowhere(unsigned char c) {
  return ((c >= '$' && c <= 'z') | (c == ' ')) & (c != '&') & (c != '\\');
}

// Writes what stands for a character of `length` bytes, or for a stray byte if that is 0.
typedef void Escaper(Text *text, const unsigned char *c, size_t length);

// Copies `s`, but hands controls, stray bytes and the characters of `special` to `escape`.
static void add_escaped(Text *text, Str s, const char *special, Escaper *escape) {
  size_t plain = 0;
  for (size_t i = 0; i < s.length;) {
    const unsigned char *c = (const unsigned char *)s.at + i;
    if (is_special_nowhere(*c)) {
      i++;
      continue;
    }
    size_t length = character_length((Str){s.at + i, s.length - i}), next = i + length + !length;
    if (!length || is_control(c) || strchr(special, *c)) {
      text_add(text, (Str){s.at + plain, i - plain});
      escape(text, c, length);
      plain = next;
    }
    i = next;
  }
  if (plain < s.length)
    text_add(text, (Str){s.at + plain, s.length - plain});
}

static void add_hex(Text *text, const char *prefix, const unsigned char *c, size_t length) {
  for (size_t i = 0; i < length + !length; i++)
    text_format(text, "%s%02X", prefix, c[i]);
}

static void escape_for_terminal(Text *text, const unsigned char *c, size_t length) {
  if (*c == '\t')
    text_char(text, '\t');
  else
    add_hex(text, "\\x", c, length);
}

static void escape_for_json(Text *text, const unsigned char *c, size_t length) {
  if (*c == '"' || *c == '\\')
    text_format(text, "\\%c", *c);
  else
    text_format(text, "\\u%04X", length ? c[length - 1] : 0xFFFD);
}

static void replace_stray_byte(Text *text, const unsigned char *c, size_t length) {
  text_add(text, length ? (Str){(const char *)c, length} : STR("\xEF\xBF\xBD"));
}

static void escape_for_dot(Text *text, const unsigned char *c, size_t length) {
  if (*c == '"' || *c == '\\')
    text_format(text, "\\%c", *c);
  else if (*c == '&')
    text_put(text, "&amp;");
  else
    add_hex(text, "\\\\x", c, length);
}

static void escape_for_smt(Text *text, const unsigned char *c, size_t length) {
  add_hex(text, "#x", c, length);
}

void text_visible(Text *text, Str s) {
  add_escaped(text, s, "", escape_for_terminal);
}

Str str_visible(Arena *arena, Str s) {
  Text text = {.arena = arena};
  text_visible(&text, s);
  return text_str(&text);
}

void text_json_string(Text *text, Str s) {
  text_char(text, '"');
  add_escaped(text, s, "\"\\", escape_for_json);
  text_char(text, '"');
}

Str str_well_formed(Arena *arena, Str s) {
  Text text = {.arena = arena};
  add_escaped(&text, s, "", replace_stray_byte);
  return text_str(&text);
}

void text_dot_escaped(Text *text, Str s) {
  add_escaped(text, s, "\"\\&", escape_for_dot);
}

void text_smt_escaped(Text *text, Str s) {
  add_escaped(text, s, "|\\#", escape_for_smt);
}

void text_uri_escaped(Text *text, Str s) {
  for (size_t i = 0; i < s.length; i++) {
    const unsigned char *c = (const unsigned char *)s.at + i;
    bool is_letter = (*c | 0x20) >= 'a' && (*c | 0x20) <= 'z';
    if (is_letter || (*c >= '-' && *c <= '9') || *c == '_' || *c == '~')
      text_char(text, s.at[i]);
    else
      add_hex(text, "%", c, 1);
  }
}
