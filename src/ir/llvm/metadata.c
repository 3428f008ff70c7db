// Walks metadata nodes, and reads those that describe loops and ranges.
#include "ir/llvm/metadata.h"

Node llvm_take_node(const LlvmReader *reader, Lexer *in) {
  if (take(in, K_null))
    return 0;
  Node node = here(in);
  if (sees(in, TOKEN_METADATA)) {
    node = numbered_get(&reader->module->metadata, in->token.number);
    if (!node)
      reject(in, here(in), "'%.*s' is not defined", STR_ARG(in->token.text));
    llvm_next(in);
    return node;
  }
  take(in, K_distinct);
  if (!take(in, '!') && !take(in, TOKEN_METADATA_NAME))
    llvm_fail_expected(in, "metadata");
  llvm_skip(in);
  return node;
}

Lexer llvm_open_node(const LlvmReader *reader, Node node, Str *kind) {
  Lexer in = reader_lexer(reader, node);
  take(&in, K_distinct);
  if (kind)
    *kind = in.token.text;
  llvm_next(&in);
  if (!take(&in, '{') && !take(&in, '('))
    llvm_fail_expected(&in, "a metadata node");
  return in;
}

bool llvm_next_item(Lexer *in) {
  while (!sees(in, ',') && !sees(in, '}') && !sees(in, ')'))
    llvm_skip(in);
  return take(in, ',');
}

bool llvm_take_text_item(Lexer *in, Str *text) {
  if (!sees(in, '!') || peek(in) != TOKEN_STRING)
    return false;
  llvm_next(in);
  *text = llvm_decoded(in->arena, &in->token);
  llvm_next(in);
  return true;
}

bool llvm_take_integer_item(Lexer *in, Int *value) {
  if (!take(in, TOKEN_INTEGER_TYPE))
    return false;
  *value = int_of(sees(in, K_true));
  if (sees(in, TOKEN_INTEGER))
    *value = llvm_take_integer(in);
  else if (!take(in, K_true) && !take(in, K_false))
    return false;
  return true;
}

// What one item of a loop's node says. Most loops of a file share a few of them.
static const LoopProperties *loop_item(LlvmReader *reader, Node node) {
  LoopProperties *item = map_get(&reader->loop_items, node);
  if (item)
    return item;
  item = arena_new(reader->arena, LoopProperties);
  Str kind, name;
  Lexer in = llvm_open_node(reader, node, &kind);
  item->start = str_is(kind, "!DILocation") ? node : 0;
  if (llvm_take_text_item(&in, &name)) {
    item->must_progress = str_is(name, "llvm.loop.mustprogress");
    item->is_vectorized = str_is(name, "llvm.loop.isvectorized");
    item->wants_vectors = str_is(name, "llvm.loop.vectorize.enable");
    item->forbids_unrolling = str_is(name, "llvm.loop.unroll.disable");
    Int count;
    if (str_is(name, "llvm.loop.peeled.count") && llvm_next_item(&in) &&
        llvm_take_integer_item(&in, &count) && int_fits_int64(count))
      item->peeled = (uint32_t)int_to_int64(count);
  }
  if (!item->start)
    *map_slot(reader->arena, &reader->loop_items, node) = item;
  return item;
}

static void add_loop_item(LoopProperties *properties, const LoopProperties *item) {
  properties->end = item->start ? item->start : properties->end;
  properties->start = properties->start ? properties->start : item->start;
  properties->must_progress |= item->must_progress;
  properties->is_vectorized |= item->is_vectorized;
  properties->wants_vectors |= item->wants_vectors;
  properties->forbids_unrolling |= item->forbids_unrolling;
  properties->peeled += item->peeled;
}

const LoopProperties *llvm_loop_properties(LlvmReader *reader, Node node) {
  LoopProperties *properties = map_get(&reader->loops, node);
  if (properties)
    return properties;
  properties = arena_new(reader->arena, LoopProperties);
  // The first item is the node itself.
  for (Lexer in = llvm_open_node(reader, node, NULL); llvm_next_item(&in);)
    if (sees(&in, TOKEN_METADATA) || sees(&in, TOKEN_METADATA_NAME) ||
        (sees(&in, '!') && peek(&in) == '{'))
      add_loop_item(properties, loop_item(reader, llvm_take_node(reader, &in)));
  *map_slot(reader->arena, &reader->loops, node) = properties;
  return properties;
}

// The ranges are apart and in order around the circle of values, so the range from the start of the
// first to the end of the last covers them all.
void llvm_read_ranges(const LlvmReader *reader, Node node, ParameterAttributes *attributes) {
  Lexer in = llvm_open_node(reader, node, NULL);
  uint64_t width = in.token.number;
  Int first, end;
  if (!llvm_take_integer_item(&in, &first) || width > MAX_INTEGER_WIDTH)
    llvm_fail_expected(&in, "the start of a range");
  do {
    if (!take(&in, ',') || !llvm_take_integer_item(&in, &end))
      llvm_fail_expected(&in, "the end of a range");
  } while (!sees(&in, '}'));
  attributes->range_width = (uint32_t)width;
  attributes->value.first = first;
  attributes->value.last = int_plus(in.arena, end, -1);
}

static void read_module_flag(const LlvmReader *reader, Node flag, ModuleFlags *flags) {
  Lexer in = llvm_open_node(reader, flag, NULL);
  Str name;
  Int value;
  if (!llvm_next_item(&in) || !llvm_take_text_item(&in, &name) || !llvm_next_item(&in) ||
      !llvm_take_integer_item(&in, &value) || int_is(value, 0))
    return;
  flags->allows_interposition |= str_is(name, "SemanticInterposition");
  flags->has_asynchronous_exceptions |= str_is(name, "eh-asynch");
}

const ModuleFlags *llvm_module_flags(LlvmReader *reader) {
  if (!reader->has_read_flags && reader->module->flags) {
    Lexer in = llvm_open_node(reader, reader->module->flags, NULL);
    for (bool more = sees(&in, TOKEN_METADATA); more; more = llvm_next_item(&in))
      read_module_flag(reader, llvm_take_node(reader, &in), &reader->flags);
  }
  reader->has_read_flags = true;
  return &reader->flags;
}
