#include "report/bound_wording.h"

#include "base/escape.h"
#include "expr/rewrite.h"
#include "sums/growth.h"

static LeafName name_of_datum(Subject *subject, const Datum *datum) {
  LeafName name = value_display_name(subject, datum->value);
  Text text = {.arena = subject->arena};
  if (datum->kind != DATUM_READ)
    text_put(&text, datum->kind == DATUM_STRLEN ? "strlen(" : "length(");
  text_visible(&text, name.name);
  text_put(&text, datum->kind == DATUM_READ ? "" : ")");
  return (LeafName){text_str(&text), datum->kind == DATUM_READ ? name.reading : READING_UNSIGNED};
}

LeafName bound_name(void *context, Expr leaf) {
  BoundWording *w = context;
  const Datum *datum = basis_datum(w->basis, leaf);
  return datum ? name_of_datum(w->wording.subject, datum) : wording_name(&w->wording, leaf);
}

static bool is_datum(void *basis, Expr e) {
  return expr_is_leaf(e) && basis_datum(basis, e);
}

void bound_formula(BoundWording *w, Text *out, Expr e) {
  ExprPool *pool = analysis_pool(w->basis->analysis);
  if (expr_find(pool, e, 1, is_datum, (void *)w->basis))
    expr_print(out, pool, e, &(PrintStyle){bound_name, w, NOTATION_PLAIN});
  else
    wording_formula(&w->wording, out, e);
}

void bound_order(BoundWording *w, Text *out, Expr e) {
  ExprPool *pool = analysis_pool(w->basis->analysis);
  Order order = growth_of(pool->arena, pool, e, &(PrintStyle){bound_name, w, NOTATION_PLAIN});
  order_print(out, order);
}

void bound_provisos(BoundWording *w, Text *out) {
  const Basis *basis = w->basis;
  bool has_condition = !expr_is_const(basis->condition);
  if (has_condition) {
    text_put(out, " if ");
    bound_formula(w, out, basis->condition);
  }
  for (uint32_t i = 0; i < basis->stable.count; i++) {
    text_put(out, !i && !has_condition                 ? " if "
                  : !i || i + 1 == basis->stable.count ? " and "
                                                       : ", ");
    text_add(out, bound_name(w, basis->stable.at[i]).name);
  }
  if (basis->stable.count)
    text_put(out, basis->stable.count > 1 ? " do not change" : " does not change");
}
