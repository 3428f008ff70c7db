#include "report/origin.h"

#include "base/escape.h"
#include "prepare/openmp.h"
#include "prepare/prepare.h"
#include "report/place.h"
#include "report/sizes.h"

#include <ctype.h>

static bool is_word_character(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c > 127;
}

// The last word outside of brackets: `len` of `a[i]->len`.
static Str last_word(Str name) {
  Str word = {0};
  size_t depth = 0;
  for (size_t i = 0; i < name.length && name.at[i] != ' '; i++) {
    char c = name.at[i];
    bool opens = c == '[' || (c == '(' && word.length);
    depth += opens;
    if (!depth && is_word_character(c))
      word = i && is_word_character(name.at[i - 1]) ? (Str){word.at, word.length + 1}
                                                    : (Str){name.at + i, 1};
    depth -= depth && (c == ']' || c == ')');
  }
  return word;
}

Str origin_stem(Subject *subject, const Value *value) {
  Str name = value_display_name(subject, value).name;
  return name.at[0] == '%' || !last_word(name).length ? STR("v") : last_word(name);
}

void put_loop_position(Subject *subject, Text *out, const Loop *loop) {
  Place place = place_of_loop(subject, loop);
  if (place.line)
    text_format(out, "line %u", place.line);
  else
    text_visible(out, loop->header->name);
}

static uint32_t line_of(Subject *subject, const Op *op) {
  return place_of_op(subject, op).line;
}

// `block` stands in for a line that is not known.
static void put_position(Text *out, const char *before, uint32_t line, const Block *block) {
  if (line) {
    text_format(out, " %s line %u", before, line);
  } else if (block && block->name.length) {
    text_put(out, " in ");
    text_visible(out, block->name);
  }
}

static bool is_made(const Subject *subject, const Op *op) {
  return op->result_count && prepared_is_made(subject->cfg, op_result(op));
}

static uint32_t first_line(Subject *subject, const Block *block) {
  block_each_op (op, block)
    if (!is_made(subject, op) && line_of(subject, op))
      return line_of(subject, op);
  return 0;
}

// A load that preparation made has the line of its model, which may read something else.
static void put_moment(Subject *subject, Text *out, const Op *load) {
  const Str *callee = map_get(&subject->inlined, load->position);
  if (callee && openmp_is_outlined(*callee)) {
    put_position(out, "as it is read in the parallel region of", line_of(subject, load), NULL);
    return;
  }
  if (!(load->flags & FLAG_SPECULATIVE)) {
    put_position(out, "at", line_of(subject, load), load->block);
    return;
  }
  const Op *op = load->previous;
  while (op && (op_is_surely_inert(op) || op->code == OP_SLOT || is_made(subject, op)))
    op = op->previous;
  if (op)
    put_position(out, "after", line_of(subject, op), load->block);
  else if (load->block->previous)
    put_position(out, "before", first_line(subject, load->block), load->block);
  else
    text_put(out, " on entry to the function");
}

static void put_merge(const Viewpoint *view, Text *out, const Value *merge) {
  Subject *subject = viewpoint_subject(view);
  const Loop *loop = loop_of_variable(subject, merge);
  Str name = value_display_name(subject, merge).name;
  text_visible(out, name.at[0] == '%' && first_line(subject, merge->owner) ? STR("a value") : name);
  if (!merge->owner->previous) {
    text_put(out, " as it was passed");
  } else if (loop) {
    text_put(out,
             loop_encloses(loop, view->loop) ? " as this iteration" : " as the last iteration");
    text_put(out, " of the loop at ");
    put_loop_position(subject, out, loop);
    text_put(out, " begins");
  } else {
    text_put(out, " where branches join");
    put_position(out, "at", first_line(subject, merge->owner), merge->owner);
  }
}

// False if the source has no words for the load or the call.
static bool put_read(const Viewpoint *view, Text *out, const Value *value) {
  Subject *subject = viewpoint_subject(view);
  const Value *read = prepared_original(value);
  Viewpoint then = *view;
  then.moment = read->def;
  Str text = read_name(&then, read).name.name;
  text_visible(out, text);
  if (text.length)
    put_moment(subject, out, read->def);
  return text.length;
}

void put_origin_of_size(const Viewpoint *view, Text *out, const Value *end) {
  Viewpoint then = *view;
  then.moment = end->def;
  text_visible(out,
               with_other_method(out->arena, read_name(&then, end).name.name, "end()", "size()"));
  put_moment(viewpoint_subject(view), out, end->def);
}

void put_origin(const Viewpoint *view, Text *out, const Value *value) {
  Subject *subject = viewpoint_subject(view);
  const Value *original = prepared_original(value);
  const Op *op = original->def;
  if (op && put_read(view, out, value))
    return;
  SourceAssignment assignment = subject->debug
                                    ? llvm_value_assignment(subject->debug, view, original)
                                    : (SourceAssignment){0};
  const Loop *own = loop_of_variable(subject, original);
  if (assignment.is_held && !assignment.is_passed && !(own && loop_encloses(own, view->loop))) {
    text_visible(out, assignment.name);
    text_put(out, " on entry to the loop at ");
    put_loop_position(subject, out, view->loop);
    return;
  }
  if (!op) {
    put_merge(view, out, value);
    return;
  }
  if (assignment.name.length) {
    uint32_t line = line_of(subject, &(Op){.position = assignment.position});
    text_visible(out, assignment.name);
    text_put(out, assignment.is_passed ? " as it was passed" : " as it is assigned");
    if (!assignment.is_passed)
      put_position(out, "at", line ? line : line_of(subject, op), op->block);
    return;
  }
  text_put(out, op->code == OP_UNDEF  ? "an uninitialized value"
                : op->code == OP_LOAD ? "what is loaded"
                : op->code == OP_CALL ? "the result of a call"
                                      : "a value");
  put_position(out, "at", line_of(subject, op), op->block);
  if (original->name.length)
    text_format(out, " (%s)", str_visible(subject->arena, original->name).at);
}
