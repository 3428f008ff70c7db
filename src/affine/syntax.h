// MLIR's text for affine maps and integer sets.
//
// The readers start at `*position` in `source`, skip blanks and comments, and leave `*position`
// just after the last character that they use. They fail with a position in `source`.
#pragma once

#include "affine/map.h"

typedef Vec(Str) InputNames; // slices of the source

// `affine_map<(d0)[s0] -> (d0 + s0)>` and `affine_set<(d0) : (d0 >= 0)>`, keyword included.
AffineMap affine_read_map(ExprPool *pool, Str source, size_t *position);
AffineMap affine_read_set(ExprPool *pool, Str source, size_t *position);
// Either of them, adding the names that the text gives its inputs to `names`.
AffineMap affine_read_named(ExprPool *pool, Str source, size_t *position, bool is_set,
                            InputNames *names);
void affine_write_map(Text *out, ExprPool *pool, const AffineMap *map);
void affine_write_set(Text *out, ExprPool *pool, const AffineMap *set);

// A map whose inputs are written in place as values.
typedef struct {
  AffineMap map;
  InputNames names;    // `%i`, `%r#1`
  Vec(int64_t) groups; // how many results each item of the list gave
} InlineMap;

// The subscripts of a load or a store, `[%i + 1, symbol(%n)]`, brackets included.
InlineMap affine_read_subscripts(ExprPool *pool, Str source, size_t *position);
// The bounds or steps of an affine.parallel, `(0, max(%i, 1))`, parentheses included. `keyword`
// is the "max" or "min" that may group several results.
InlineMap affine_read_bounds(ExprPool *pool, Str source, size_t *position, const char *keyword);

// Writes the name of the value that is this input of the map.
typedef void InputWriter(void *context, Text *out, uint32_t input);
// Writes `count` results from `first` on, with commas between them and no brackets around them.
void affine_write_inline(Text *out, ExprPool *pool, const AffineMap *map, uint32_t first,
                         uint32_t count, InputWriter *write_input, void *context);

// How an operation is spelled: "+", "floordiv", ">=".
const char *affine_operator(FormKind kind);
