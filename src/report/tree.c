// The report for people: each function's loops as a tree, with a line or two for each.
#include "report/format.h"

#include "base/escape.h"
#include "report/explain.h"
#include "report/values.h"

#include <stdlib.h>

enum {
  DEEPEST_INDENT = 16, // deeper loops are not indented further, so that the text grows linearly
  WIDEST_LABEL = 48,   // summaries are not lined up behind wider ones
};

// What stands to the left of a loop's summary.
typedef struct {
  size_t indent;
  Str place, kind;
} Label;

static Label label_of(Subject *subject, const Loop *loop, uint32_t depth) {
  Text place = {.arena = subject->arena};
  place_print(&place, place_to_show(subject, loop));
  bool is_known_by_header = !place_of_loop(subject, loop).line;
  return (Label){2 * (size_t)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), text_str(&place),
                 str_visible(subject->arena, is_known_by_header ? loop->header->name
                                                                : loop_keyword(subject, loop))};
}

static size_t label_width(const Label *label) {
  return label->indent + display_width(label->place) + 2 + display_width(label->kind) + 2;
}

// A loop is indented by the loops around it that are shown.
static Label *make_labels(Page *page) {
  Subject *subject = page->subject;
  Label *labels = arena_array(subject->arena, Label, page->loops.count);
  uint32_t *depths = arena_array(subject->arena, uint32_t, subject->cfg->loops.count);
  for (uint32_t i = 0; i < page->loops.count; i++) {
    const Loop *loop = page->loops.at[i], *parent = page->parents[i];
    depths[loop->index] = parent ? depths[parent->index] + 1 : 1;
    labels[i] = label_of(subject, loop, depths[loop->index]);
  }
  return labels;
}

static void put_lines(Page *page, size_t indent, Style style, const Str *lines, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    put_spaces(&page->text, indent);
    put_styled(&page->text, page->flags, style, lines[i]);
    text_char(&page->text, '\n');
  }
}

static void put_loop(Page *page, const Loop *loop, const Label *label, size_t column) {
  static const Style styles[] = {[VERDICT_EXACT] = STYLE_GOOD,
                                 [VERDICT_PARTIAL] = STYLE_PLAIN,
                                 [VERDICT_UNKNOWN] = STYLE_DOUBTFUL,
                                 [VERDICT_WARNING] = STYLE_BAD};
  Text *out = &page->text;
  Summary summary = summarize(page->subject, loop);
  put_spaces(out, label->indent);
  put_styled(out, page->flags, STYLE_FAINT, label->place);
  text_format(out, "  %s  ", label->kind.at);
  bool is_lined_up = column <= WIDEST_LABEL;
  put_lines(page, is_lined_up ? column - label_width(label) : 0, styles[summary.verdict],
            summary.lines.at, 1);
  put_lines(page, is_lined_up ? column : label->indent + 4, STYLE_PLAIN, summary.lines.at + 1,
            summary.lines.count - 1);

  const Annotation *annotation = page->annotations[loop->index];
  if (annotation) {
    Str text = annotation_text(page->subject, loop, annotation);
    bool is_wrong = annotation_refutation(page->subject, loop, annotation).at;
    put_lines(page, is_lined_up ? column : label->indent + 4, is_wrong ? STYLE_BAD : STYLE_PLAIN,
              &text, 1);
  }

  StrVec details = {0};
  if (page->flags & SCEV_REPORT_EXPLAIN)
    explain_loop(page->subject, loop, &details);
  if (page->flags & SCEV_REPORT_VALUES)
    list_values(page->subject, loop, &details);
  put_lines(page, label->indent + 4, STYLE_PLAIN, details.at, details.count);
}

static void write_page(Page *page) {
  Subject *subject = page->subject;
  Text *out = &page->text;
  put_styled(out, page->flags, STYLE_BOLD,
             str_visible(subject->arena, function_display_name(subject)));
  text_char(out, '\n');
  Place first = page->loops.count ? place_to_show(subject, page->loops.at[0])
                                  : place_of_block(subject, subject->cfg->irreducible.at[0]);
  vec_push(subject->arena, &page->section.marks, (Mark){first.path, .line = first.line});
  const Label *labels = make_labels(page);
  size_t column = 0;
  for (uint32_t i = 0; i < page->loops.count; i++)
    column = label_width(&labels[i]) > column ? label_width(&labels[i]) : column;
  for (uint32_t i = 0; i < page->loops.count; i++)
    put_loop(page, page->loops.at[i], &labels[i], column);
  vec_each (block, &subject->cfg->irreducible) {
    text_put(out, "  ");
    place_print(out, place_of_block(subject, *block));
    put_lines(page, 2, STYLE_DOUBTFUL, &STR("unknown: an irreducible cycle, with several entries"),
              1);
  }
}

// Compilers write functions in an order of their own. A section's one mark is its first loop.
static int by_place_in_source(const void *left, const void *right) {
  const Section *a = *(const Section *const *)left, *b = *(const Section *const *)right;
  const Mark *x = a->marks.at, *y = b->marks.at;
  int order = strcmp(x->path.at, y->path.at);
  order = order ? order : (x->line > y->line) - (x->line < y->line);
  return order ? order : strcmp(a->text.at, b->text.at);
}

static void join(Text *out, const Document *document) {
  if (document->sections.count)
    qsort(document->sections.at, document->sections.count, sizeof(Section *), by_place_in_source);
  document_join(out, document, "");
  Text note = {.arena = out->arena};
  Str name = str_visible(out->arena, document->unit->source.name);
  uint32_t hidden = document->hidden_loops;
  if (hidden)
    text_format(&note, "%s: %u %s of system headers not shown\n", name.at, hidden,
                hidden == 1 ? "loop" : "loops");
  else if (!document->sections.count)
    put_no_loops(&note, document);
  if (document->flags & SCEV_REPORT_TIME)
    text_format(&note, "%s: read in %.2f ms, analyzed in %.2f ms\n", name.at,
                1e3 * document->read_seconds, 1e3 * document->analyze_seconds);
  put_styled(out, document->flags, STYLE_FAINT, text_str(&note));
}

const Format tree_format = {write_page, join, .hides_system = true};
