// The order of a cost. An address says nothing of a size, so two pointers that are subtracted count
// as one name, as in O((end - begin)^2).
#include "report/cost_scribe.h"

#include "cost/shorten.h"
#include "cost/wraps.h"
#include "expr/rewrite.h"
#include "sums/growth.h"

enum { FIRST_SPAN = 1 << 28, MOST_SPANS = 8 };

typedef struct {
  Scribe *scribe;
  Expr ends[MOST_SPANS], starts[MOST_SPANS];
  uint32_t count;
} Spans;

static bool find_span(void *context, Expr e) {
  Spans *spans = context;
  Expr ends[2] = {0};
  for (uint32_t i = 0; e->kind == EXPR_SUM && i < e->count; i++)
    if (is_pointer_atom(spans->scribe->frame->basis, e->args[i]))
      ends[int_sign(e->coefficients[i]) > 0] = e->args[i];
  spans->starts[spans->count] = ends[0];
  spans->ends[spans->count] = ends[1];
  return ends[0] && ends[1];
}

static LeafName name_with_spans(void *context, Expr leaf) {
  Spans *spans = context;
  Wording *wording = &spans->scribe->wording;
  uint32_t index = leaf->leaf - FIRST_SPAN;
  if (index >= spans->count)
    return wording_name(wording, leaf);
  Text text = {.arena = wording->subject->arena};
  text_format(&text, "(%s - ", wording_name(wording, spans->ends[index]->args[0]).name.at);
  text_format(&text, "%s)", wording_name(wording, spans->starts[index]->args[0]).name.at);
  return (LeafName){text_str(&text), READING_UNSIGNED};
}

Order scribe_order(Scribe *s, Expr e) {
  ExprPool *pool = frame_pool(s->frame);
  Spans spans = {.scribe = s};
  for (; spans.count < MOST_SPANS && expr_find(pool, e, 1, find_span, &spans); spans.count++)
    e = expr_replace(
        pool, e, spans.ends[spans.count],
        expr_add(pool, spans.starts[spans.count], expr_symbol(pool, FIRST_SPAN + spans.count, 0)));
  return growth_of(pool->arena, pool, with_falling_names(pool, e),
                   &(PrintStyle){name_with_spans, &spans, NOTATION_PLAIN});
}
