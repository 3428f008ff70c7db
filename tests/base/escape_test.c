#include "base/escape.h"
#include "support/check.h"

#include <jansson.h>

static const char *escaped(Arena *arena, void (*escape)(Text *, Str), Str s) {
  Text text = {.arena = arena};
  escape(&text, s);
  return text_str(&text).at;
}

Test(escape, each_language_gets_its_own) {
  TEST_ARENA(arena);
  Str name = STR("a\"\\|&#\033[1m\n\xC2\x9B\xFF\xC3\xA9\t");
  cr_expect_str_eq(escaped(arena, text_visible, name),
                   "a\"\\|&#\\x1B[1m\\x0A\\xC2\\x9B\\xFF\xC3\xA9\t");
  cr_expect_str_eq(escaped(arena, text_json_string, name),
                   "\"a\\\"\\\\|&#\\u001B[1m\\u000A\\u009B\\uFFFD\xC3\xA9\\u0009\"");
  cr_expect_str_eq(escaped(arena, text_dot_escaped, STR("\"\\n&\n")), "\\\"\\\\n&amp;\\\\x0A");
  cr_expect_str_eq(escaped(arena, text_smt_escaped, STR("a|b\\#\0")), "a#x7Cb#x5C#x23#x00");
}

Test(escape, any_bytes_make_valid_json_and_valid_text_survives) {
  static const unsigned char bytes[] = {0,    '"',  '\\', 'a',  0x1B, 0x7F, 0x80, 0x8F, 0x90, 0xA0,
                                        0xBF, 0xC0, 0xC2, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF8};
  TEST_ARENA(arena);
  Random random = {1};
  for (int round = 0; round < 20000; round++) {
    char raw[5];
    Str s = {raw, (size_t)random_between(&random, 0, sizeof raw)};
    for (size_t i = 0; i < sizeof raw; i++)
      raw[i] = (char)bytes[random_next(&random) % sizeof bytes];
    const char *text = escaped(arena, text_json_string, s);
    json_t *read = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    json_t *valid = json_stringn(s.at, s.length);
    require(read && (!valid || json_equal(read, valid)), "%s", text);
    json_decref(read);
    json_decref(valid);
  }
}
