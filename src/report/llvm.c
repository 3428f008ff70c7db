// The lines of `opt -passes='print<scalar-evolution>'`, for scripts that read those.
#include "report/format.h"

#include "base/escape.h"
#include "expr/rewrite.h"
#include "report/values.h"

static LeafName name_in_input(void *context, Expr leaf) {
  Subject *subject = context;
  Str name = leaf->kind == EXPR_ITERATION
                 ? analysis_loop_of(subject->analysis, leaf)->header->name
                 : value_spelling(subject, analysis_value_of(subject->analysis, leaf));
  return (LeafName){.name = str_visible(subject->arena, name)};
}

static void put_expr(Page *page, Expr e) {
  expr_print(&page->text, analysis_pool(page->subject->analysis), e,
             &(PrintStyle){name_in_input, page->subject, NOTATION_LLVM});
}

static Str line_at(Str text, size_t position) {
  size_t length = strcspn(text.at + position, "\r\n");
  return (Str){text.at + position, length};
}

// The line that defines `value`, from its name on; empty if the input has none. A phi has no
// position of its own, but stands between `*after` (its block's label, or the phi before it) and
// the block's first operation.
static Str definition_of(const Subject *subject, const Value *value, size_t *after) {
  Str text = subject->loader->unit->source.text, name = value->name;
  size_t first = value->def ? value->def->position : *after;
  size_t last = value->def ? first : value->owner->first->position;
  for (size_t at = first; at <= last;) {
    at += strspn(text.at + at, " \t\r\n");
    Str line = line_at(text, at);
    if (line.length > name.length && !memcmp(line.at, name.at, name.length) &&
        strchr(" \t=", line.at[name.length])) {
      *after = at;
      return line;
    }
    at += line.length + !line.length;
  }
  return (Str){0};
}

// A half-open range, whose ends are both written as signed numbers.
static void put_range(Page *page, const char *label, const Value *value, Signedness signedness) {
  Arena *arena = page->subject->arena;
  Interval range = range_of_value(page->subject, value, signedness);
  text_put(&page->text, label);
  if (interval_is_empty(range)) {
    text_put(&page->text, "empty-set");
  } else if (interval_within(interval_of_type(arena, value->width, signedness), range)) {
    text_put(&page->text, "full-set");
  } else {
    text_char(&page->text, '[');
    int_print(&page->text, int_wrap(arena, range.low, value->width, SIGNED));
    text_char(&page->text, ',');
    int_print(&page->text, int_wrap(arena, int_plus(arena, range.high, 1), value->width, SIGNED));
    text_char(&page->text, ')');
  }
}

static void put_dispositions(Page *page, const Loop *innermost, Expr e) {
  Subject *subject = page->subject;
  text_put(&page->text, "\t\tLoopDispositions: { ");
  for (const Loop *loop = innermost; loop; loop = loop->parent) {
    Expr iteration = analysis_iteration(subject->analysis, loop);
    text_visible(&page->text, loop->header->name);
    if (varies_unpredictably(subject, loop, e))
      text_put(&page->text, ": Variant");
    else if (expr_mentions(analysis_pool(subject->analysis), e, iteration))
      text_put(&page->text, ": Computable");
    else
      text_put(&page->text, ": Invariant");
    text_put(&page->text, loop->parent ? ", " : " }");
  }
}

static void put_value(Page *page, const Value *value, const Block *block, Str definition) {
  Subject *subject = page->subject;
  Text *out = &page->text;
  if (!definition.length || value_def_if(value, OP_ICMP) || value_def_if(value, OP_FCMP))
    return;
  Signedness signedness = shown_signedness(value, READING_UNKNOWN);
  Expr e = analysis_value_at(subject->analysis, value, signedness, block);
  text_put(out, "  ");
  text_visible(out, definition);
  text_put(out, "\n  -->  ");
  put_expr(page, e);
  put_range(page, " U: ", value, UNSIGNED);
  put_range(page, " S: ", value, SIGNED);
  const Loop *loop = cfg_info(subject->cfg, block)->loop;
  if (loop) {
    Expr last = value_on_exit(subject, loop, value, signedness);
    text_put(out, last ? "\t\tExits: " : "\t\tExits: <<Unknown>>");
    if (last)
      put_expr(page, last);
    put_dispositions(page, loop, e);
  }
  text_char(out, '\n');
}

static void open_line(Page *page, const Loop *loop) {
  text_put(&page->text, "Loop ");
  text_visible(&page->text, loop->header->name);
  text_put(&page->text, ": ");
}

// LLVM gives a constant count a type. Ours have none, so they get one that holds them.
static void put_count(Page *page, const char *kind, Expr count) {
  Text *out = &page->text;
  if (!count) {
    text_format(out, "Unpredictable %sbackedge-taken count.%s\n", kind, *kind ? " " : "");
    return;
  }
  text_format(out, "%sbackedge-taken count is ", kind);
  if (expr_is_const(count)) {
    uint32_t width = 32;
    while (int_bit_length(count->value) >= width)
      width *= 2;
    text_format(out, "i%u ", width);
  }
  put_expr(page, count);
  text_char(out, '\n');
}

static void put_exit_counts(Page *page, const ExitVec *exits) {
  vec_each (exit, exits) {
    text_put(&page->text, "  exit count for ");
    Str name = exit->block->name;
    text_visible(&page->text, (Str){name.at + (name.length > 0), name.length - (name.length > 0)});
    text_put(&page->text, ": ");
    if (claim_is_unconditional(&exit->taken))
      put_expr(page, exit->taken.count);
    else
      text_put(&page->text, "***COULDNOTCOMPUTE***");
    text_char(&page->text, '\n');
  }
}

static void put_predicated(Page *page, const Loop *loop, const Claim *claim) {
  Text *out = &page->text;
  open_line(page, loop);
  put_count(page, "Predicated ", claim->count);
  text_put(out, " Predicates:\n");
  if (claim->condition) {
    text_put(out, "    ");
    put_expr(page, claim->condition);
    text_char(out, '\n');
  }
  vec_each (read, &claim->stable) {
    text_put(out, "    Invariant: ");
    text_visible(out, value_spelling(page->subject, *read));
    text_char(out, '\n');
  }
}

static void put_loop(Page *page, const Loop *loop) {
  const LoopAnswer *answer = analysis_answer(page->subject->analysis, loop);
  ExprPool *pool = analysis_pool(page->subject->analysis);
  ExitVec exits = analysis_exits(page->subject->analysis, loop);
  bool has_several_exits = exits.count > 1;
  open_line(page, loop);
  text_put(&page->text, has_several_exits ? "<multiple exits> " : "");
  put_count(page, "", answer->exact.count);
  if (has_several_exits)
    put_exit_counts(page, &exits);
  open_line(page, loop);
  put_count(page, "constant max ",
            int_is_finite(answer->max) ? expr_const(pool, answer->max) : NULL);
  open_line(page, loop);
  put_count(page, "symbolic max ",
            claim_is_unconditional(&answer->symbolic_max) ? answer->symbolic_max.count : NULL);
  if (answer->predicated.count)
    put_predicated(page, loop, &answer->predicated);
  if (answer->exact.count) {
    open_line(page, loop);
    text_put(&page->text, "Trip multiple is ");
    int_print(&page->text, int_max(answer->trip_multiple, INT_ONE));
    text_char(&page->text, '\n');
  }
}

static void write_page(Page *page) {
  Subject *subject = page->subject;
  const char *name = str_visible(subject->arena, subject->function->name).at;
  text_format(&page->text,
              "Printing analysis 'Scalar Evolution Analysis' for function '%s':\n"
              "Classifying expressions for: @%s\n",
              name, name);
  region_each_block (block, subject->function->body) {
    ValueVec values =
        cfg_is_reachable(subject->cfg, block) ? named_values(subject, block) : (ValueVec){0};
    size_t after = block->position;
    vec_each (value, &values)
      put_value(page, *value, block, definition_of(subject, *value, &after));
  }
  text_format(&page->text, "Determining loop execution counts for: @%s\n", name);
  for (uint32_t i = page->loops.count; i--;)
    put_loop(page, page->loops.at[i]);
}

static void join(Text *out, const Document *document) {
  document_join(out, document, "");
}

const Format llvm_format = {write_page, join, .hides_system = false};
