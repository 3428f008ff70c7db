// Writes any bytes, such as a name or a path, so that they stay plain text where they are put.
#pragma once

#include "base/text.h"

// For a terminal: control characters other than a tab, and bytes that are not UTF-8, become \xNN.
void text_visible(Text *text, Str s);
Str str_visible(Arena *arena, Str s);

// A string of JSON, with its quotes. A byte that is not UTF-8 becomes U+FFFD.
void text_json_string(Text *text, Str s);
// What a reader of that string gets.
Str str_well_formed(Arena *arena, Str s);
// The inside of a string of DOT, and of a quoted symbol of SMT-LIB.
void text_dot_escaped(Text *text, Str s);
void text_smt_escaped(Text *text, Str s);
// A path as that of a URI: all but letters, digits and `/-._~` becomes %NN.
void text_uri_escaped(Text *text, Str s);
