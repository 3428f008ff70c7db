// The width of `index`, which the data layout of a module may state:
//
//     #dlti.dl_spec<index = 32 : i32>        #dlti.dl_spec<#dlti.dl_entry<index, 32 : i32>>
#include "ir/edit.h"
#include "ir/mlir/reader.h"

enum { MIN_INDEX_WIDTH = 8, MAX_INDEX_WIDTH = 64 };

typedef struct {
  Reader *reader;
  uint32_t width; // that of the code seen so far, or 0
} Search;

// The width that some attributes state, or 0. Up to `end_of_spec`, the text is part of a layout.
static int64_t width_in_text(Reader *outer, Str text, size_t end_of_spec) {
  Reader r = mlir_reader(outer->ir, str_copy(outer->arena, text), 0);
  int64_t width = 0;
  mlir_expand(outer, text.length);
  mlir_enter(outer);
  while (!width && r.at < text.length) {
    bool is_in_spec = r.at < end_of_spec;
    char first = mlir_peek(&r);
    Str token = mlir_take(&r, first == '"'               ? mlir_after_string(&r, r.at)
                              : first == '#'             ? mlir_after_name(&r, r.at)
                              : mlir_is_word_char(first) ? mlir_after_word(&r, r.at)
                                                         : r.at + 1);
    const Alias *alias = first == '#' ? strmap_get(&r.file->aliases, token) : NULL;
    if (alias && str_starts_with(alias->text, "#"))
      width = width_in_text(outer, alias->text, is_in_spec ? SIZE_MAX : 0);
    else if (mlir_is_among(token, "#dlti.dl_spec dl_spec") && mlir_peek(&r) == '<')
      end_of_spec = mlir_after_group(&r, r.at);
    else if (is_in_spec && str_is(token, "index") && (mlir_accept(&r, "=") || mlir_accept(&r, ",")))
      width = mlir_is_digit(mlir_peek(&r)) ? mlir_read_int64(&r) : -1;
  }
  mlir_leave(outer);
  return width;
}

static int64_t stated_width(Reader *r, const Op *op) {
  const OpSyntax *syntax = mlir_own_syntax(op);
  int64_t width = syntax->is_verbatim ? width_in_text(r, syntax->text, 0) : 0;
  for (uint32_t i = 0; !width && i < syntax->attributes.count; i++)
    width = width_in_text(r, syntax->attributes.at[i].value, 0);
  if (width && (width < MIN_INDEX_WIDTH || width > MAX_INDEX_WIDTH))
    mlir_refuse(r, op->position, "an index must have %d to %d bits", MIN_INDEX_WIDTH,
                MAX_INDEX_WIDTH);
  return width;
}

// `width` holds around `op`.
static void search(Search *s, const Op *op, uint32_t width) {
  bool may_state = op->code == OP_MODULE || (op->code == OP_OTHER && op->region_count);
  uint32_t stated = may_state ? (uint32_t)stated_width(s->reader, op) : 0;
  if (stated) {
    width = stated;
  } else if (op->code != OP_MODULE) {
    if (s->width && s->width != width)
      mlir_refuse(s->reader, op->position,
                  "an index has %u bits here, but %u elsewhere in the file; give each module as a "
                  "file of its own",
                  width, s->width);
    s->width = width;
  }
  for (uint32_t i = 0; i < op->region_count; i++)
    region_each_block (block, op->regions[i])
      block_each_op (inner, block)
        if (may_state || inner->region_count)
          search(s, inner, width);
}

uint32_t mlir_index_width(Reader *r, const Op *module, uint32_t outer_width) {
  Search s = {.reader = r};
  if (r->file->has_data_layout)
    search(&s, module, outer_width);
  return s.width ? s.width : outer_width;
}
