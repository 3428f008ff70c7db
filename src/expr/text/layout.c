// Joins pieces, decides which get a name, and writes them out.
#include "expr/text/layout.h"

enum { LONGEST_REPEATED = 28, DEEPEST_UNNAMED = 40, MAX_LENGTH = 1 << 30 };

Piece *piece_new(Arena *arena, Level level) {
  return arena_copy(arena, &(Piece){.arena = arena, .level = level}, sizeof(Piece));
}

static bool is_bracketed(const Part *part) {
  return part->piece && !part->piece->name.length && part->piece->level < part->least;
}

static uint32_t length_with(uint32_t length, const Part *part, uint32_t piece_length) {
  size_t sum = (size_t)length + part->text.length + piece_length + (is_bracketed(part) ? 2 : 0);
  return sum < MAX_LENGTH ? (uint32_t)sum : MAX_LENGTH;
}

static inline Piece *append(Piece *piece, Part part) {
  vec_push(piece->arena, &piece->parts, part);
  piece->length = length_with(piece->length, &part, part.piece ? part.piece->length : 0);
  return piece;
}

Piece *piece_text(Piece *piece, Str text) {
  return append(piece, (Part){.text = text});
}

Piece *piece_add(Piece *piece, const char *before, Piece *operand, Level least) {
  return append(piece, (Part){str_from(before), operand, least});
}

Piece *piece_tightened(const Piece *piece) {
  Piece *tight = piece_new(piece->arena, piece->level);
  for (uint32_t i = 0; i < piece->parts.count; i++) {
    Part part = piece->parts.at[i];
    if (part.piece && part.text.length == 3 && part.text.at[0] == ' ')
      part.text = (Str){part.text.at + 1, 1};
    append(tight, part);
  }
  return tight;
}

typedef struct {
  const StrMap *taken;
  uint32_t last_number;
  Vec(Piece *) named; // each after those that it uses
} Names;

static void count_uses(Piece *piece) {
  if (piece && !piece->uses++)
    vec_each (part, &piece->parts)
      count_uses(part->piece);
}

static void give_name(Names *names, Piece *piece) {
  do {
    Text name = {.arena = piece->arena};
    text_char(&name, 't');
    text_number(&name, ++names->last_number);
    piece->name = text_str(&name);
  } while (strmap_get(names->taken, piece->name));
  piece->written_length = (uint32_t)piece->name.length;
  piece->written_depth = 1;
  vec_push(piece->arena, &names->named, piece);
}

static void choose_names(Names *names, Piece *piece) {
  piece->written_depth = 1;
  vec_each (part, &piece->parts) {
    Piece *inner = part->piece;
    if (inner && !inner->written_depth) {
      choose_names(names, inner);
      bool repeats = inner->uses > 1 && inner->written_length > LONGEST_REPEATED;
      if ((repeats && inner->written_depth > 1) || inner->written_depth > DEEPEST_UNNAMED)
        give_name(names, inner);
    }
    piece->written_length =
        length_with(piece->written_length, part, inner ? inner->written_length : 0);
    if (inner && inner->written_depth >= piece->written_depth)
      piece->written_depth = inner->written_depth + 1;
  }
}

static void write_parts(Text *out, Piece *piece) {
  vec_each (part, &piece->parts) {
    text_add(out, part->text);
    if (!part->piece)
      continue;
    if (is_bracketed(part))
      text_char(out, '(');
    if (part->piece->name.length)
      text_add(out, part->piece->name);
    else
      write_parts(out, part->piece);
    if (is_bracketed(part))
      text_char(out, ')');
  }
}

void piece_write(Text *out, Piece *root, const StrMap *taken) {
  Names names = {.taken = taken};
  if (root->length > DEEPEST_UNNAMED) { // a shorter one is neither deep nor long enough to repeat
    count_uses(root);
    choose_names(&names, root);
  }
  write_parts(out, root);
  for (uint32_t i = 0; i < names.named.count; i++) {
    text_format(out, "%s%.*s = ", i ? ", " : " where ", STR_ARG(names.named.at[i]->name));
    write_parts(out, names.named.at[i]);
  }
}
