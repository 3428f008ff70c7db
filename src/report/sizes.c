#include "report/sizes.h"

#include "affine/tidy.h"
#include "expr/rewrite.h"

// Added to the number of the pointer. The analysis, data and addresses have no numbers with this
// bit.
#define SIZE_BIT (UINT32_C(1) << 29)

Str with_other_method(Arena *arena, Str name, const char *method, const char *other) {
  size_t length = strlen(method);
  if (name.length <= length || !str_is((Str){name.at + name.length - length, length}, method))
    return (Str){0};
  Str receiver = {name.at, name.length - length};
  if (!strchr(".>", receiver.at[receiver.length - 1]))
    return (Str){0};
  Text text = {.arena = arena};
  text_format(&text, "%.*s%s", STR_ARG(receiver), other);
  return text_str(&text);
}

Expr end_of_size(ExprPool *pool, Expr symbol) {
  return symbol->leaf & SIZE_BIT ? expr_symbol(pool, symbol->leaf - SIZE_BIT, symbol->width) : NULL;
}

// No object lies across the middle or the end of the address space, or fills half of it.
Expr with_size(ExprPool *pool, Expr e, Expr begin, Expr end, uint64_t stride) {
  Expr size = expr_lift(pool, expr_symbol(pool, SIZE_BIT + end->leaf, end->width), UNSIGNED);
  Expr bytes = expr_scale(pool, size, int_of_unsigned(stride)), sized = e;
  static const Signedness views[] = {UNSIGNED, SIGNED};
  for (size_t i = 0; i < countof(views); i++)
    sized = expr_replace(pool, sized, expr_lift(pool, end, views[i]),
                         expr_add(pool, expr_lift(pool, begin, views[i]), bytes));
  Facts *facts = facts_new(pool, (LeafOracle){0});
  facts_assume(facts, expr_within(pool, bytes, interval_of_type(pool->arena, end->width, SIGNED)));
  sized = tidy(facts, facts_simplify(facts, sized));
  return !expr_mentions(pool, sized, begin) || sized->size < e->size ? sized : e;
}
