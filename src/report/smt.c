// The counts as an SMT-LIB script, to which a user adds assertions.
#include "report/format.h"

#include "base/escape.h"
#include "expr/text/smt.h"

typedef struct {
  Subject *subject;
  SmtScript script;
  Wording wording; // of the whole function, so a value keeps the name that it has at its first loop
  ValueVec declared; // by the current loop
  Map is_declared;
} Writer;

static LeafName name_of(void *context, Expr leaf) {
  Writer *w = context;
  Subject *subject = w->subject;
  if (leaf->kind == EXPR_SYMBOL) {
    const Value *value = analysis_value_of(subject->bound, leaf);
    void **seen = map_slot(subject->arena, &w->is_declared, value->id);
    if (!*seen)
      vec_push(subject->arena, &w->declared, (Value *)value);
    *seen = w;
    return wording_name(&w->wording, leaf);
  }
  Text name = {.arena = subject->arena};
  text_format(&name, "%u.iteration", analysis_loop_of(subject->bound, leaf)->index + 1);
  return (LeafName){.name = text_str(&name)};
}

static void define(Writer *w, const Loop *loop, const char *what, const char *suffix, Expr e) {
  Text name = {.arena = w->subject->arena};
  text_add(&name, loop_id(w->subject, loop));
  text_format(&name, ".%s%s", what, suffix);
  smt_define(&w->script, text_str(&name), e);
}

static void define_claim(Writer *w, const Loop *loop, const char *what, const Claim *claim) {
  if (!claim->count)
    return;
  if (claim->stable.count) {
    text_format(w->script.out, "; %s", what);
    put_provisos(&w->wording, w->script.out, &(Claim){.stable = claim->stable});
    text_char(w->script.out, '\n');
  }
  define(w, loop, what, "", claim->count);
  if (claim->condition)
    define(w, loop, what, ".if", claim->condition);
}

// A script has one value for each name, where the source may have several in turn.
static void explain_names(Writer *w) {
  Text *out = w->script.out;
  vec_each (value, &w->declared) {
    if (!(*value)->def && !(*value)->owner->previous)
      continue;
    text_put(out, "; ");
    wording_definition(&w->wording, out, *value);
    text_char(out, '\n');
  }
  w->declared.count = 0;
}

static void put_loop(Writer *w, const Loop *loop) {
  Subject *subject = w->subject;
  const LoopAnswer *answer = analysis_answer(subject->bound, loop);
  Text *out = w->script.out;
  text_put(out, "; ");
  place_print(out, place_to_show(subject, loop));
  text_format(out, ": %s\n", summarize(subject, loop).lines.at[0].at);
  w->wording.scope = loop;
  define_claim(w, loop, "trips", &answer->trips);
  if (!claim_is_unconditional(&answer->trips)) {
    define_claim(w, loop, "max_trips", &answer->max_trips);
    define_claim(w, loop, "min_trips", &answer->min_trips);
  }
  if (loop->parent) {
    Claim total = analysis_total_trips(subject->bound, loop);
    define_claim(w, loop, "total", &total);
  }
  explain_names(w);
}

static void write_page(Page *page) {
  Subject *subject = page->subject;
  Text prefix = {.arena = subject->arena};
  text_add(&prefix, subject->function->name);
  text_char(&prefix, '.');
  Writer w = {subject, .wording = {subject, .analysis = subject->bound}};
  w.script = (SmtScript){analysis_pool(subject->bound), name_of, &w, &page->text,
                         .prefix = text_str(&prefix)};
  vec_each (loop, &page->loops)
    put_loop(&w, *loop);
  page->section.expr_kinds = w.script.kinds;
}

static void join(Text *out, const Document *document) {
  uint32_t kinds = 0;
  vec_each (section, &document->sections)
    kinds |= (*section)->expr_kinds;
  text_put(out, "; ");
  text_visible(out, document->unit->source.name);
  text_put(out, "\n(reset)\n(set-logic ALL)\n");
  smt_prelude(out, kinds);
  document_join(out, document, "");
}

const Format smt_format = {write_page, join, .hides_system = true};
