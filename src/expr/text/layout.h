// Formulas as pieces of text that may be shared: brackets where needed, and names for what repeats.
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "base/vec.h"

// How tightly a piece holds together. There are more levels than the parser has, so that brackets
// also stand where a person would hesitate: `(n mod 4) + 1`.
typedef enum {
  LEVEL_SELECT,
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_BITS,
  LEVEL_COMPARISON,
  LEVEL_MOD,
  LEVEL_SUM,
  LEVEL_QUOTIENT,
  LEVEL_NEGATION,
  LEVEL_PRODUCT,
  LEVEL_POWER,
  LEVEL_ATOM,
} Level;

typedef struct Piece Piece;

// Some text, and then a piece unless that is NULL.
typedef struct {
  Str text;
  Piece *piece;
  Level least; // a looser piece is put in brackets
} Part;

struct Piece {
  Arena *arena;
  Level level;
  Vec(Part) parts;
  uint32_t length; // with nothing shared, saturating

  // Set by `piece_write`.
  uint32_t uses, written_length, written_depth;
  Str name;
};

Piece *piece_new(Arena *arena, Level level);
// These append to `piece`, which must not be part of another yet, and return it.
Piece *piece_text(Piece *piece, Str text);
Piece *piece_add(Piece *piece, const char *before, Piece *operand, Level least);
// The same piece without blanks around its own operators.
Piece *piece_tightened(const Piece *piece);

// `a` unless `b` is shorter or `a` is NULL.
static inline Piece *piece_shorter(Piece *a, Piece *b) {
  return !a || (b && b->length < a->length) ? b : a;
}

// Names what is long and repeated, or deep, avoiding the names in `taken`.
void piece_write(Text *out, Piece *root, const StrMap *taken);
