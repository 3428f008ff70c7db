// Writes affine maps and integer sets as MLIR's text.
#include "affine/syntax.h"

#include <inttypes.h>

typedef struct {
  Text *out;
  const AffineMap *map;
  InputWriter *write_input; // NULL for d0, d1, ... s0, s1, ...
  void *context;
} Writer;

const char *affine_operator(FormKind kind) {
  static const char *const spellings[] = {
      [FORM_NEG] = "-",
      [FORM_ADD] = "+",
      [FORM_SUB] = "-",
      [FORM_MUL] = "*",
      [FORM_FLOORDIV] = "floordiv",
      [FORM_CEILDIV] = "ceildiv",
      [FORM_MOD] = "mod",
      [FORM_NONNEGATIVE] = ">=",
      [FORM_ZERO] = "==",
  };
  return spellings[kind];
}

static void write_name(const Writer *writer, uint32_t input) {
  bool is_symbol = input >= writer->map->dimensions;
  if (!writer->write_input) {
    text_char(writer->out, is_symbol ? 's' : 'd');
    text_number(writer->out, is_symbol ? input - writer->map->dimensions : input);
    return;
  }
  text_put(writer->out, is_symbol ? "symbol(" : "");
  writer->write_input(writer->context, writer->out, input);
  text_put(writer->out, is_symbol ? ")" : "");
}

static void write_form(const Writer *writer, Form form);

static void write_operand(const Writer *writer, Form form, bool is_bracketed) {
  text_put(writer->out, is_bracketed ? "(" : "");
  write_form(writer, form);
  text_put(writer->out, is_bracketed ? ")" : "");
}

// A sum that is added loses its brackets: MLIR 22 misreads `d0 + (d0 floordiv 6 - 6)`.
static void write_form(const Writer *writer, Form form) {
  if (form->kind == FORM_CONSTANT) {
    text_format(writer->out, "%" PRId64, form->number);
  } else if (form->kind == FORM_INPUT) {
    write_name(writer, (uint32_t)form->number);
  } else if (form->kind == FORM_NEG) {
    text_char(writer->out, '-');
    write_operand(writer, form->left, form->left->right);
  } else if (!form->right) {
    write_form(writer, form->left);
    text_format(writer->out, " %s 0", affine_operator(form->kind));
  } else {
    bool is_tight = form->kind >= FORM_MUL;
    bool subtracts_sum = form->kind == FORM_SUB && form->right->kind <= FORM_SUB;
    write_operand(writer, form->left, is_tight && form->left->left);
    text_format(writer->out, " %s ", affine_operator(form->kind));
    write_operand(writer, form->right, (is_tight || subtracts_sum) && form->right->right);
  }
}

void affine_write_inline(Text *out, ExprPool *pool, const AffineMap *map, uint32_t first,
                         uint32_t count, InputWriter *write_input, void *context) {
  const Writer writer = {out, map, write_input, context};
  for (uint32_t i = 0; i < count; i++) {
    text_put(out, i ? ", " : "");
    write_form(&writer, affine_map_form(pool, map, first + i));
  }
}

static void write_attribute(Text *out, ExprPool *pool, const AffineMap *map, const char *keyword,
                            const char *arrow) {
  text_format(out, "%s<(", keyword);
  for (uint32_t i = 0; i < map->dimensions; i++)
    text_format(out, "%sd%" PRIu32, i ? ", " : "", i);
  text_char(out, ')');
  for (uint32_t i = 0; i < map->symbols; i++)
    text_format(out, "%ss%" PRIu32, i ? ", " : "[", i);
  text_format(out, "%s %s (", map->symbols ? "]" : "", arrow);
  affine_write_inline(out, pool, map, 0, map->results.count, NULL, NULL);
  text_put(out, ")>");
}

void affine_write_map(Text *out, ExprPool *pool, const AffineMap *map) {
  write_attribute(out, pool, map, "affine_map", "->");
}

void affine_write_set(Text *out, ExprPool *pool, const AffineMap *set) {
  write_attribute(out, pool, set, "affine_set", ":");
}
