// The report for people: each function's loops as a tree, with a line or two for each.
#include "report/format.h"

#include "base/escape.h"
#include "report/explain.h"
#include "report/names.h"
#include "report/values.h"

#include <stdlib.h>

enum {
  DEEPEST_INDENT = 16, // deeper loops are not indented further, so that the text grows linearly
  WIDEST_LABEL = 48,   // summaries are not lined up behind wider ones
};

// A loop, and what stands to the left of its summary.
typedef struct {
  const Loop *own; // as compiled; NULL for a loop of a library
  LoopView view;
  Place place;
  size_t indent;
  Str where, kind;
} Row;

typedef Vec(Row) RowVec;

static Row row_at(Arena *arena, LoopView view, Place place, uint32_t depth, Str kind) {
  Text where = {.arena = arena};
  place_print(&where, place);
  return (Row){.view = view,
               .place = place,
               .indent = 2 * (size_t)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT),
               .where = text_str(&where),
               .kind = str_visible(arena, kind)};
}

static Row own_row(const Page *page, const Loop *loop, uint32_t depth) {
  Subject *subject = page->subject;
  Str kind = place_of_loop(subject, loop).line ? loop_keyword(subject, loop) : loop->header->name;
  Row row = row_at(subject->arena, page->views.own[loop->index], place_to_show(subject, loop),
                   depth, kind);
  row.own = loop;
  return row;
}

static Row library_row(Arena *arena, const LibraryLoop *loop, const uint32_t *depths) {
  return row_at(arena, loop->view, loop->place,
                loop->depth + (loop->around ? depths[loop->around->index] : 0), loop->label);
}

static size_t label_width(const Row *row) {
  return row->indent + display_width(row->where) + 2 + display_width(row->kind) + 2;
}

// A loop is indented by the loops around it that are shown.
static RowVec make_rows(const Page *page) {
  Arena *arena = page->subject->arena;
  const Views *views = &page->views;
  uint32_t *depths = arena_array(arena, uint32_t, page->subject->cfg->loops.count);
  RowVec rows = {0};
  for (uint32_t i = 0, called = 0; i < page->loops.count || called < views->library.count;) {
    const Loop *loop = i < page->loops.count ? page->loops.at[i] : NULL;
    const LibraryLoop *other = called < views->library.count ? &views->library.at[called] : NULL;
    if (other && (!loop || (other->next && other->next->index <= loop->index))) {
      vec_push(arena, &rows, library_row(arena, other, depths));
      called++;
      continue;
    }
    const Loop *parent = page->parents[i++];
    depths[loop->index] = parent ? depths[parent->index] : 0;
    if (!views->is_runtime_loop[loop->index])
      vec_push(arena, &rows, own_row(page, loop, ++depths[loop->index]));
  }
  return rows;
}

static void put_lines(Page *page, size_t indent, Style style, const Str *lines, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    put_spaces(&page->text, indent);
    put_styled(&page->text, page->flags, style, lines[i]);
    text_char(&page->text, '\n');
  }
}

static void put_row(Page *page, const Row *row, size_t column) {
  static const Style styles[] = {[VERDICT_EXACT] = STYLE_GOOD,
                                 [VERDICT_PARTIAL] = STYLE_PLAIN,
                                 [VERDICT_UNKNOWN] = STYLE_DOUBTFUL,
                                 [VERDICT_WARNING] = STYLE_BAD};
  Text *out = &page->text;
  Summary summary = summarize(row->view.subject, row->view.loop);
  put_spaces(out, row->indent);
  put_styled(out, page->flags, STYLE_FAINT, row->where);
  text_format(out, "  %s  ", row->kind.at);
  bool is_lined_up = column <= WIDEST_LABEL;
  put_lines(page, is_lined_up ? column - label_width(row) : 0, styles[summary.verdict],
            summary.lines.at, 1);
  put_lines(page, is_lined_up ? column : row->indent + 4, STYLE_PLAIN, summary.lines.at + 1,
            summary.lines.count - 1);

  const Loop *loop = row->own;
  const Annotation *annotation = loop ? page->annotations[loop->index] : NULL;
  if (annotation) {
    Str text = annotation_text(page->subject, loop, annotation);
    bool is_wrong = annotation_refutation(page->subject, loop, annotation).at;
    put_lines(page, is_lined_up ? column : row->indent + 4, is_wrong ? STYLE_BAD : STYLE_PLAIN,
              &text, 1);
  }

  StrVec details = {0};
  if (page->flags & SCEV_REPORT_EXPLAIN)
    explain_loop(row->view.subject, row->view.loop, &details);
  if (loop && page->flags & SCEV_REPORT_VALUES)
    list_values(page->subject, loop, &details);
  put_lines(page, row->indent + 4, STYLE_PLAIN, details.at, details.count);
}

static void write_page(Page *page) {
  Subject *subject = page->subject;
  Text *out = &page->text;
  put_styled(out, page->flags, STYLE_BOLD,
             str_visible(subject->arena, function_display_name(page->views.owner)));
  text_char(out, '\n');
  RowVec rows = make_rows(page);
  Place first =
      rows.count ? rows.at[0].place : place_of_block(subject, subject->cfg->irreducible.at[0]);
  vec_push(subject->arena, &page->section.marks, (Mark){first.path, .line = first.line});
  size_t column = 0;
  vec_each (row, &rows)
    column = label_width(row) > column ? label_width(row) : column;
  vec_each (row, &rows)
    put_row(page, row, column);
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

// The parallel regions of a function are sections of their own, under its title.
static void join_sections(Text *out, const Document *document) {
  Str title = {0};
  vec_each (section, &document->sections) {
    Str text = (*section)->text, own = {text.at, strcspn(text.at, "\n") + 1};
    size_t repeated = str_equal(own, title) ? own.length : 0;
    text_add(out, (Str){text.at + repeated, text.length - repeated});
    title = own;
  }
}

static void join(Text *out, const Document *document) {
  if (document->sections.count)
    qsort(document->sections.at, document->sections.count, sizeof(Section *), by_place_in_source);
  join_sections(out, document);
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

const Format tree_format = {write_page, join, .hides_system = true, .has_views = true,
                            .has_library_loops = true};
