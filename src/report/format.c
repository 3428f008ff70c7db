// What several formats do alike.
#include "report/format.h"

#include "base/escape.h"

void document_join(Text *out, const Document *document, const char *separator) {
  enum { ROOM_FOR_AN_ENDING = 256 };
  size_t length = ROOM_FOR_AN_ENDING;
  vec_each (section, &document->sections)
    length += (*section)->text.length + strlen(separator);
  text_reserve(out, length);
  vec_each (section, &document->sections) {
    if (section != document->sections.at)
      text_put(out, separator);
    text_add(out, (*section)->text);
  }
}

void put_no_loops(Text *out, const Document *document) {
  if (!document->is_limited || document->has_selected_function)
    text_format(out, "%s: no loops%s\n", str_visible(out->arena, document->unit->source.name).at,
                document->is_limited ? " in the selected functions" : "");
}

void put_styled(Text *out, unsigned flags, Style style, Str s) {
  static const char *const codes[] = {[STYLE_BOLD] = "1",
                                      [STYLE_FAINT] = "2",
                                      [STYLE_GOOD] = "32",
                                      [STYLE_DOUBTFUL] = "33",
                                      [STYLE_BAD] = "1;31"};
  if (flags & SCEV_REPORT_COLOR && style != STYLE_PLAIN && s.length)
    text_format(out, "\033[%sm%.*s\033[0m", codes[style], STR_ARG(s));
  else
    text_add(out, s);
}

size_t display_width(Str s) {
  size_t width = 0;
  for (size_t i = 0; i < s.length; i++)
    width += (s.at[i] & 0xC0) != 0x80;
  return width;
}

void put_spaces(Text *out, size_t count) {
  text_format(out, "%*s", (int)count, "");
}
