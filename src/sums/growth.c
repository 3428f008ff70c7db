// Interval arithmetic on orders: each node gets one bound for how far it may rise above 0, and one
// for how far it may fall below.
#include "sums/growth.h"

#include "base/limits.h"
#include "expr/rewrite.h"
#include "expr/text/parse.h"
#include "sums/series.h"

#include <math.h>

// A constant of this many bits is the limit of a type, and bounds nothing that a person means.
enum { TYPE_LIMIT_BITS = 31 };

// How far a value may go to one side of 0; NULL if it never goes there.
typedef const Order *Extent;

typedef struct {
  Extent up, down;
} Growth;

typedef struct {
  ExprPool *pool;
  Arena *arena;
  const PrintStyle *style;
  Map growths; // by node
} Grower;

static const Order BOUNDED = {0};

static Growth growth(Grower *g, Expr e);

// ---- Extents ----

static Extent kept(Grower *g, Order order) {
  return arena_copy(g->arena, &order, sizeof order);
}

static Order order_in(Extent extent) {
  return extent ? *extent : BOUNDED;
}

static Extent either(Grower *g, Extent a, Extent b) {
  return a && b ? kept(g, order_sum(g->arena, *a, *b)) : a ? a : b;
}

static Extent least(Grower *g, Extent a, Extent b) {
  return a && b ? kept(g, order_min(g->arena, *a, *b)) : NULL;
}

static Extent times(Grower *g, Extent a, Extent b) {
  return a && b ? kept(g, order_product(g->arena, *a, *b)) : NULL;
}

static Extent raised(Grower *g, Extent a, double exponent) {
  return a ? kept(g, order_power(g->arena, *a, exponent)) : NULL;
}

static Extent magnitude(Grower *g, Growth x) {
  return either(g, x.up, x.down);
}

// What does not grow with positive names, such as -n, is there for the sake of negative ones. Its
// magnitude is a bound too, and says more than O(1).
static Extent up_or_magnitude(Grower *g, Growth x) {
  return order_is_constant(order_in(x.up)) ? magnitude(g, x) : x.up;
}

// ---- Names ----

static bool is_name(Expr e) {
  return expr_is_leaf(e) || (expr_is_lifted_symbol(e) && e->args[0]->width > 1);
}

static bool is_type_limit(Expr e) {
  return expr_is_const(e) && int_bit_length(e->value) >= TYPE_LIMIT_BITS;
}

// Both lifts of a positive symbol are the same.
static GrowthFactor factor_of_name(Grower *g, Expr name) {
  Text text = {.arena = g->arena};
  expr_print(&text, g->pool, expr_is_leaf(name) ? name : name->args[0], g->style);
  return (GrowthFactor){text_str(&text), name->leaf, .ratio = 1, .degree = 1};
}

// `e` as if it were a name. The magnitude is taken of what may be negative.
static Growth opaque(Grower *g, Expr e, bool may_be_negative) {
  Text text = {.arena = g->arena};
  text_put(&text, may_be_negative ? "abs(" : "(");
  expr_print(&text, g->pool, e, g->style);
  text_char(&text, ')');
  GrowthFactor factor = {text_str(&text), e->leaf, .is_opaque = true, .ratio = 1, .degree = 1};
  Extent extent = kept(g, order_of_factor(g->arena, factor));
  return (Growth){extent, may_be_negative ? extent : NULL};
}

// ---- Divisors ----

// A product of powers of names, of which `e` is at least some positive multiple; else NULL. The
// order of a sum or maximum of such products has just those as its monomials.
static Extent positive_floor(Grower *g, Expr e) {
  if (expr_is_const(e) || is_name(e))
    return int_sign(e->value) > 0 || is_name(e) ? growth(g, e).up : NULL;
  bool is_product = e->kind == EXPR_PRODUCT;
  if (e->size > MAX_TREE_SIZE || growth(g, e).down)
    return NULL;
  if (e->kind == EXPR_ISQRT || (e->kind == EXPR_POW && expr_is_const(e->args[1])))
    return is_name(e->args[0]) && !growth(g, e).up->monomials.at->at->is_opaque ? growth(g, e).up
                                                                                : NULL;
  if (e->kind != EXPR_SUM && e->kind != EXPR_MAX && !is_product)
    return NULL;
  Extent result = is_product || int_sign(e->value) > 0 ? &BOUNDED : NULL;
  for (uint32_t i = 0; i < e->count; i++) {
    Extent part = positive_floor(g, e->args[i]);
    result = is_product ? times(g, result, part) : either(g, result, part);
  }
  return result;
}

static Extent divided(Grower *g, Extent dividend, Extent floor) {
  if (!dividend || !floor || order_is_constant(*floor))
    return dividend;
  return kept(g, order_quotient(g->arena, *dividend, floor->monomials.at));
}

static Growth growth_of_quotient(Grower *g, Expr e) {
  Growth x = growth(g, e->args[0]);
  if (growth(g, e->args[1]).down)
    return (Growth){magnitude(g, x), magnitude(g, x)};
  Extent floor = positive_floor(g, e->args[1]);
  return (Growth){divided(g, x.up, floor), divided(g, x.down, floor)};
}

// x mod y lies between 0 and y, unless y is 0; and it is at most x if neither is negative.
static Growth growth_of_remainder(Grower *g, Expr e) {
  Growth x = growth(g, e->args[0]), y = growth(g, e->args[1]);
  if (is_type_limit(e->args[1]))
    return (Growth){either(g, &BOUNDED, up_or_magnitude(g, x)), NULL};
  if (positive_floor(g, e->args[1]))
    return (Growth){x.down ? y.up : least(g, x.up, y.up), NULL};
  if (!x.down && !y.down)
    return x;
  return (Growth){either(g, x.up, y.up), either(g, x.down, y.down)};
}

// ---- Powers ----

static Extent exponential(Grower *g, double ratio, Expr exponent);

static Extent exponential_of_atom(Grower *g, double ratio, Expr atom) {
  if (is_name(atom)) {
    GrowthFactor factor = factor_of_name(g, atom);
    factor.ratio = ratio, factor.degree = 0;
    return kept(g, order_of_factor(g->arena, factor));
  }
  if (atom->kind == EXPR_ILOG && expr_is_const(atom->args[1]) &&
      int_less(INT_ONE, atom->args[1]->value)) {
    // r^log(x, b) is at most x^log(r, b). The exponent is rounded up to a half.
    double base = (double)int_to_int64(int_min(atom->args[1]->value, int_of(INT32_MAX)));
    double halves = 1;
    while (pow(base, halves) < ratio * ratio)
      halves++;
    return raised(g, either(g, &BOUNDED, growth(g, atom->args[0]).up), halves / 2);
  }
  if (expr_is_constant_quotient(atom))
    return exponential(g, ratio, atom->args[0]);
  if (!expr_is_extremum(atom) && atom->kind != EXPR_SELECT)
    return NULL;
  Extent result = NULL;
  for (uint32_t i = atom->kind == EXPR_SELECT; i < atom->count; i++) {
    if (atom->kind == EXPR_MIN && is_type_limit(atom->args[i]))
      continue;
    Extent part = exponential(g, ratio, atom->args[i]);
    if (!part && atom->kind != EXPR_MIN)
      return NULL;
    result =
        atom->kind == EXPR_MIN && result && part ? least(g, result, part) : either(g, result, part);
  }
  return result;
}

// Of ratio^exponent; NULL if no order bounds it.
static Extent exponential(Grower *g, double ratio, Expr exponent) {
  Extent result = exponent->size <= MAX_TREE_SIZE ? &BOUNDED : NULL;
  for (uint32_t i = 0; result && i < expr_term_count(exponent); i++) {
    Term term = expr_term(exponent, i);
    Growth atom = growth(g, term.atom);
    bool is_added = int_sign(term.coefficient) > 0;
    if (order_is_constant(order_in(is_added ? atom.up : atom.down)))
      continue;
    double power = is_added && int_fits_int64(term.coefficient)
                       ? pow(ratio, (double)int_to_int64(term.coefficient))
                       : INFINITY;
    result = times(g, result, power <= INT32_MAX ? exponential_of_atom(g, power, term.atom) : NULL);
  }
  return result;
}

// x^d, and the binomial C(x, d), whose factors are x less a constant.
static Growth growth_of_constant_power(Grower *g, Growth x, int64_t degree) {
  bool is_even = degree % 2 == 0;
  Extent up = raised(g, is_even ? magnitude(g, x) : x.up, (double)degree);
  return (Growth){either(g, &BOUNDED, up), is_even ? NULL : raised(g, x.down, (double)degree)};
}

static Growth growth_of_power(Grower *g, Expr e) {
  Expr base = e->args[0], exponent = e->args[1];
  Interval small = {INT_ONE, int_of(INT32_MAX)};
  if (expr_is_const(exponent) && interval_contains(small, exponent->value))
    return growth_of_constant_power(g, growth(g, base), int_to_int64(exponent->value));
  Extent up = expr_is_const(base) && interval_contains(small, base->value)
                  ? exponential(g, (double)int_to_int64(base->value), exponent)
                  : NULL;
  return up ? (Growth){up, NULL} : opaque(g, e, growth(g, base).down);
}

// ---- The other kinds ----

static Growth growth_of_sum(Grower *g, Expr e) {
  Growth sum = {int_sign(e->value) > 0 ? &BOUNDED : NULL, int_sign(e->value) < 0 ? &BOUNDED : NULL};
  for (uint32_t i = 0; i < e->count; i++) {
    Growth x = growth(g, e->args[i]);
    bool is_added = int_sign(e->coefficients[i]) > 0;
    sum.up = either(g, sum.up, is_added ? x.up : x.down);
    sum.down = either(g, sum.down, is_added ? x.down : x.up);
  }
  return sum;
}

// Of a node of two operands or more, from the first few and the next.
static Growth combined(Grower *g, ExprKind kind, Growth x, Growth y) {
  switch (kind) {
  case EXPR_PRODUCT:
    return (Growth){either(g, times(g, x.up, y.up), times(g, x.down, y.down)),
                    either(g, times(g, x.up, y.down), times(g, x.down, y.up))};
  case EXPR_MIN:
    return (Growth){least(g, x.up, y.up), either(g, x.down, y.down)};
  case EXPR_MAX:
    return (Growth){either(g, up_or_magnitude(g, x), up_or_magnitude(g, y)),
                    least(g, x.down, y.down)};
  case EXPR_SELECT:
    return (Growth){either(g, up_or_magnitude(g, x), up_or_magnitude(g, y)),
                    either(g, x.down, y.down)};
  case EXPR_GCD:
    return (Growth){either(g, magnitude(g, x), magnitude(g, y)), NULL};
  default: // on bits
    if (kind == EXPR_BITAND && (!x.down || !y.down))
      return (Growth){x.down ? y.up : y.down ? x.up : least(g, x.up, y.up), NULL};
    Extent both = either(g, magnitude(g, x), magnitude(g, y));
    return (Growth){both, x.down || y.down ? both : NULL};
  }
}

static Growth growth_of_list(Grower *g, Expr e) {
  uint32_t first = e->kind == EXPR_SELECT || (e->kind == EXPR_MIN && is_type_limit(e->args[0]));
  Growth result = growth(g, e->args[first]);
  for (uint32_t i = first + 1; i < e->count; i++)
    result = combined(g, e->kind, result, growth(g, e->args[i]));
  if (e->kind == EXPR_MIN && int_sign(e->args[0]->value) < 0)
    result.down = either(g, &BOUNDED, result.down);
  return result;
}

static Growth growth_by_kind(Grower *g, Expr e) {
  if (e->width)
    return (Growth){&BOUNDED, NULL};
  if (is_name(e))
    return (Growth){kept(g, order_of_factor(g->arena, factor_of_name(g, e))), NULL};
  switch (e->kind) {
  case EXPR_CONST:
  case EXPR_SUM:
    return growth_of_sum(g, e);
  case EXPR_ZEXT:
    return (Growth){&BOUNDED, NULL};
  case EXPR_SEXT: { // It is bounded by its type, so any order is right. That of what it wraps is
                    // meant.
    Growth x = growth(g, e->args[0]->count ? e->args[0]->args[0] : e->args[0]);
    return (Growth){either(g, &BOUNDED, x.up), either(g, &BOUNDED, x.down)};
  }
  case EXPR_FLOORDIV:
  case EXPR_TRUNCDIV:
    return growth_of_quotient(g, e);
  case EXPR_MOD:
    return growth_of_remainder(g, e);
  case EXPR_BINOMIAL:
    return growth_of_constant_power(g, growth(g, e->args[0]), int_to_int64(e->args[1]->value));
  case EXPR_POW:
    return growth_of_power(g, e);
  case EXPR_ILOG:
  case EXPR_POPCOUNT:
  case EXPR_CTTZ:
    return (Growth){
        kept(g, order_log(g->arena, order_in(e->kind == EXPR_CTTZ
                                                 ? magnitude(g, growth(g, e->args[0]))
                                                 : up_or_magnitude(g, growth(g, e->args[0]))))),
        NULL};
  case EXPR_ISQRT:
    return (Growth){raised(g, up_or_magnitude(g, growth(g, e->args[0])), 0.5), NULL};
  default:
    return growth_of_list(g, e);
  }
}

// Whether doubles hold its numbers exactly, also after one more operation.
static bool is_exact(Extent extent) {
  Order order = order_in(extent);
  vec_each (monomial, &order.monomials)
    vec_each (factor, monomial)
      if (factor->ratio > INT32_MAX || fabs(factor->degree) > INT16_MAX || factor->logs > INT16_MAX)
        return false;
  return true;
}

static Growth growth(Grower *g, Expr e) {
  const Growth *known = map_get(&g->growths, e->id);
  if (known)
    return *known;
  Growth result = growth_by_kind(g, e);
  if (!is_exact(result.up) || !is_exact(result.down))
    result = opaque(g, e, result.down);
  *map_slot(g->arena, &g->growths, e->id) = arena_copy(g->arena, &result, sizeof result);
  return result;
}

// ---- Thresholds ----
//
// In C(n, 2) - C(max(0, n - 8), 2) the squares cancel once n is large. So a name that is compared
// with a constant is taken once as above all such constants, and once as bounded.

// The comparison of one name with a constant that `e` is or turns on, or NULL.
static Expr threshold_test(ExprPool *pool, Expr e) {
  if (expr_is_extremum(e) && e->count == 2 && e->depth + 2 < MAX_EXPR_DEPTH)
    e = expr_le(pool, e->args[0], e->args[1]);
  bool is_test = expr_is_comparison(e) && expr_term_count(e->args[0]) == 1 &&
                 is_name(expr_term(e->args[0], 0).atom) &&
                 int_bit_length(e->args[0]->value) < TYPE_LIMIT_BITS;
  return is_test ? e : NULL;
}

// A test that all positive values pass alike, as in max(0, n), hides no cancellation.
static bool has_positive_threshold(void *pool, Expr e) {
  Expr test = threshold_test(pool, e);
  return test &&
         int_sign(test->args[0]->value) == -int_sign(expr_term(test->args[0], 0).coefficient);
}

static Expr with_large_name(Rewriter *rewriter, Expr e) {
  ExprPool *pool = rewriter->pool;
  Expr name = rewriter->context;
  e = rewrite_operands(rewriter, e);
  Expr test = threshold_test(pool, e);
  if (!test || test->leaf != name->leaf)
    return e;
  bool holds = test->kind == EXPR_NONNEGATIVE
                   ? int_sign(expr_term(test->args[0], 0).coefficient) > 0
                   : test->kind == EXPR_NONZERO;
  if (expr_is_extremum(e))
    return e->args[holds == (e->kind == EXPR_MAX)];
  return holds ? pool->always : pool->never;
}

// `large`, with the monomials of `small` that it does not bound while the name is bounded.
static Order with_small_case(Grower *g, Order large, Order small, Expr name) {
  Str text = factor_of_name(g, name).text;
  Order covered = order_with_bounded(g->arena, large, text);
  small = order_with_bounded(g->arena, small, text);
  vec_each (monomial, &small.monomials) {
    Order one = {{monomial, 1, 1}};
    if (!order_at_most(g->arena, one, covered))
      large = order_sum(g->arena, large, one);
  }
  return large;
}

typedef struct {
  ExprPool *pool;
  uint32_t below; // only names with lower numbers are looked for
  Expr name;      // the highest of those
} ThresholdSearch;

static bool note_threshold(void *context, Expr e) {
  ThresholdSearch *search = context;
  Expr test = has_positive_threshold(search->pool, e) ? threshold_test(search->pool, e) : NULL;
  if (test && test->leaf < search->below && (!search->name || test->leaf > search->name->leaf))
    search->name = expr_term(test->args[0], 0).atom;
  return false;
}

static Order order_by_cases(Grower *g, Expr e, uint32_t below, uint32_t depth) {
  ThresholdSearch search = {g->pool, below, NULL};
  if (depth < MAX_ORDER_THRESHOLDS)
    expr_find(g->pool, e, 1, note_threshold, &search);
  Expr name = search.name;
  if (!name)
    return order_in(up_or_magnitude(g, growth(g, series_collected(g->pool, e))));
  Expr large =
      rewrite(&(Rewriter){g->pool, with_large_name, (void *)name, .first_leaf = name->leaf}, e);
  return with_small_case(g, order_by_cases(g, large, name->leaf, depth + 1),
                         order_by_cases(g, e, name->leaf, depth + 1), name);
}

Order growth_of(Arena *arena, ExprPool *pool, Expr e, const PrintStyle *style) {
  return order_by_cases(&(Grower){pool, arena, .style = style}, e, UINT32_MAX, 0);
}

void growth_print(Text *out, ExprPool *pool, Expr e, const PrintStyle *style) {
  text_put(out, "O(");
  order_print(out, growth_of(pool->arena, pool, e, style));
  text_char(out, ')');
}

// ---- Reading ----

typedef struct {
  ExprPool *pool;
  StrMap symbols;
  StrVec names; // that of symbol n is at n - 1
} Names;

static Expr symbol_named(void *context, Str name, size_t position, Reading *reading) {
  Names *names = context;
  (void)position;
  *reading = READING_UNKNOWN;
  void **slot = strmap_slot(names->pool->arena, &names->symbols, name);
  if (!*slot) {
    vec_push(names->pool->arena, &names->names, name);
    *slot = (void *)expr_symbol(names->pool, names->names.count, 0);
  }
  return *slot;
}

static LeafName name_of_symbol(void *context, Expr leaf) {
  const Names *names = context;
  return (LeafName){.name = names->names.at[leaf->leaf - 1]};
}

Order growth_parse(Arena *arena, Str text) {
  Names names = {.pool = expr_pool_new(arena)};
  expr_pool_limit(names.pool, 0);
  Expr e = expr_parse(names.pool, text, &(ParseScope){&names, .value = symbol_named});
  return growth_of(arena, names.pool, e, &(PrintStyle){name_of_symbol, &names, NOTATION_PLAIN});
}
