// The loop nests of a module as a graph for Graphviz: each function, and its loops below it.
#include "report/format.h"

#include "base/escape.h"

static void put_quoted(Text *out, const char *before, Str name) {
  text_format(out, "%s\"", before);
  text_dot_escaped(out, name);
  text_char(out, '"');
}

// The prefixes keep a function called `f.1` apart from the first loop of `f`.
static void put_node_name(Page *page, const char *before, const Loop *loop) {
  Subject *subject = page->subject;
  Text name = {.arena = subject->arena};
  text_put(&name, loop ? "loop " : "function ");
  text_add(&name, loop ? loop_id(subject, loop) : subject->function->name);
  put_quoted(&page->text, before, text_str(&name));
}

static void put_loop(Page *page, const Loop *loop, const Loop *parent) {
  Subject *subject = page->subject;
  Text *out = &page->text, place = {.arena = subject->arena};
  place_print(&place, place_to_show(subject, loop));
  put_node_name(page, "  ", loop);
  text_put(out, " [label=\"");
  text_dot_escaped(out, text_str(&place));
  LoopView view = page->views.own[loop->index];
  Summary summary = summarize(view.subject, view.loop);
  vec_each (line, &summary.lines) {
    text_put(out, "\\n");
    text_dot_escaped(out, *line);
  }
  text_put(out, summary.verdict == VERDICT_EXACT ? "\"];\n" : "\", style=dashed];\n");
  put_node_name(page, "  ", parent);
  put_node_name(page, " -> ", loop);
  text_put(out, ";\n");
}

static void write_page(Page *page) {
  put_node_name(page, "  ", NULL);
  put_quoted(&page->text, " [shape=ellipse, label=", function_display_name(page->subject));
  text_put(&page->text, "];\n");
  for (uint32_t i = 0; i < page->loops.count; i++)
    put_loop(page, page->loops.at[i], page->parents[i]);
}

static void join(Text *out, const Document *document) {
  put_quoted(out, "digraph ", document->unit->source.name);
  text_put(out, " {\n  rankdir=LR;\n  node [shape=box];\n");
  document_join(out, document, "");
  text_put(out, "}\n");
}

const Format dot_format = {write_page, join, .hides_system = true, .has_views = true};
