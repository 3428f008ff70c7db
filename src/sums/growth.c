// An order of growth is a set of monomials, none of which is bounded by another.
#include "sums/growth.h"

#include "expr/rewrite.h"
#include "sums/series.h"

// A constant of this many bits is the limit of a type, and bounds nothing that a person means.
enum { LIMIT_BITS = 31, MAX_MONOMIALS = 16, MAX_RATIO_BITS = 16, MAX_EXPONENT = 1 << 12 };

// ratio^name * name^(halves / 2) * log(name)^logs. Earlier fields outweigh later ones.
typedef struct {
  Str name;
  uint32_t leaf; // for the order in which factors are written
  int64_t ratio, halves, logs;
} Factor;

typedef Vec(Factor) Monomial;
typedef Vec(Monomial) Order; // empty for O(1)

typedef struct {
  ExprPool *pool;
  Arena *arena;
  const PrintStyle *style;
  Map orders; // by node
} Grower;

static Order order_of(Grower *grower, Expr e);

static Factor factor_in(const Monomial *monomial, Str name) {
  vec_each (factor, monomial)
    if (str_equal(factor->name, name))
      return *factor;
  return (Factor){.ratio = 1};
}

static bool factor_at_most(Factor a, Factor b) {
  return a.ratio != b.ratio     ? a.ratio < b.ratio
         : a.halves != b.halves ? a.halves < b.halves
                                : a.logs <= b.logs;
}

static bool monomial_at_most(const Monomial *a, const Monomial *b) {
  vec_each (factor, a)
    if (!factor_at_most(*factor, factor_in(b, factor->name)))
      return false;
  vec_each (factor, b)
    if (!factor_at_most(factor_in(a, factor->name), *factor))
      return false;
  return true;
}

static bool is_bounded_by(const Monomial *monomial, const Order *order) {
  vec_each (bound, order)
    if (monomial_at_most(monomial, bound))
      return true;
  return monomial_at_most(monomial, &(Monomial){0});
}

static bool order_at_most(const Order *a, const Order *b) {
  vec_each (monomial, a)
    if (!is_bounded_by(monomial, b))
      return false;
  return true;
}

static Order with_monomial(Arena *arena, Order order, Monomial added) {
  if (is_bounded_by(&added, &order))
    return order;
  Order result = {0};
  vec_each (monomial, &order)
    if (!monomial_at_most(monomial, &added))
      vec_push(arena, &result, *monomial);
  vec_push(arena, &result, added);
  return result;
}

static Order joined(Arena *arena, Order a, Order b) {
  vec_each (monomial, &b)
    a = with_monomial(arena, a, *monomial);
  return a;
}

static Order single(Arena *arena, Factor factor) {
  Monomial monomial = {0};
  vec_push(arena, &monomial, factor);
  return with_monomial(arena, (Order){0}, monomial);
}

// `e` as if it were a name.
static Order opaque(Grower *grower, Expr e) {
  Text text = {.arena = grower->arena};
  bool is_bare = expr_is_leaf(e) || expr_is_lifted_symbol(e) || expr_is_extremum(e);
  text_put(&text, is_bare ? "" : "(");
  expr_print(&text, grower->pool, e, grower->style);
  text_put(&text, is_bare ? "" : ")");
  return single(grower->arena, (Factor){text_str(&text), e->leaf, 1, 2, 0});
}

// a * b, or a / b if `sign` is -1 and `b` has no exponential.
static Monomial monomial_times(Arena *arena, const Monomial *a, const Monomial *b, int sign) {
  Monomial result = {0};
  vec_each (factor, a)
    if (!factor_in(b, factor->name).name.length)
      vec_push(arena, &result, *factor);
  vec_each (factor, b) {
    Factor other = factor_in(a, factor->name);
    Factor both = {factor->name, factor->leaf, other.ratio * factor->ratio,
                   other.halves + sign * factor->halves, other.logs + sign * factor->logs};
    if (both.ratio == 1 && !both.halves && !both.logs)
      continue;
    vec_push(arena, &result, both);
    for (Factor *at = &vec_last(&result); at > result.at && at[-1].leaf > both.leaf; at--) {
      *at = at[-1];
      at[-1] = both;
    }
  }
  return result;
}

static Order times(Arena *arena, Order a, Order b, int sign) {
  if (!a.count || !b.count)
    return a.count || sign < 0 ? a : b;
  Order result = {0};
  vec_each (x, &a)
    vec_each (y, &b)
      result = with_monomial(arena, result, monomial_times(arena, x, y, sign));
  return result;
}

// Whether two such orders can be multiplied without overflow or a blow-up.
static bool is_modest(const Order *order) {
  vec_each (monomial, order)
    vec_each (factor, monomial)
      if (factor->ratio >> MAX_RATIO_BITS || factor->halves > MAX_EXPONENT ||
          factor->halves < -MAX_EXPONENT || factor->logs > MAX_EXPONENT ||
          factor->logs < -MAX_EXPONENT)
        return false;
  return order->count <= MAX_MONOMIALS;
}

static bool has_exponential(const Order *order) {
  vec_each (monomial, order)
    vec_each (factor, monomial)
      if (factor->ratio > 1)
        return true;
  return false;
}

// Of a product, or of a binomial or a power as `count` equal factors.
static Order order_of_product(Grower *grower, Expr e, const Expr *factors, uint32_t stride,
                              int64_t count) {
  Order result = {0};
  for (int64_t i = 0; i < count; i++) {
    Order next = order_of(grower, factors[i * stride]);
    if (!is_modest(&result) || !is_modest(&next))
      return opaque(grower, e);
    result = times(grower->arena, result, next, 1);
  }
  return result;
}

// What is subtracted only makes it smaller, unless nothing else is there.
static Order order_of_sum(Grower *grower, Expr e) {
  Order added = {0}, subtracted = {0};
  for (uint32_t i = 0; i < e->count; i++) {
    Order *side = int_sign(e->coefficients[i]) > 0 ? &added : &subtracted;
    *side = joined(grower->arena, *side, order_of(grower, e->args[i]));
  }
  return added.count ? added : subtracted;
}

static void print_order(Text *out, const Order *order);

static bool is_limit(Expr e) {
  return expr_is_const(e) && int_bit_length(e->value) >= LIMIT_BITS;
}

static Order order_of_min(Grower *grower, Expr e) {
  uint32_t first = is_limit(e->args[0]);
  Order least = order_of(grower, e->args[first]);
  for (uint32_t i = first + 1; i < e->count; i++) {
    Order next = order_of(grower, e->args[i]);
    if (order_at_most(&next, &least)) {
      least = next;
    } else if (!order_at_most(&least, &next)) {
      Text text = {.arena = grower->arena};
      text_put(&text, "min(");
      print_order(&text, &least);
      text_put(&text, ", ");
      print_order(&text, &next);
      text_char(&text, ')');
      least = single(grower->arena, (Factor){text_str(&text), e->leaf, 1, 2, 0});
    }
  }
  return least;
}

static Order order_of_log(Grower *grower, Expr x) {
  Order order = order_of(grower, x), result = {0};
  vec_each (monomial, &order)
    vec_each (factor, monomial)
      if (factor->ratio > 1 || factor->halves > 0 || factor->logs > 0) {
        Factor log = {factor->name, factor->leaf, 1, factor->ratio > 1 ? 2 : 0, factor->ratio == 1};
        result = joined(grower->arena, result, single(grower->arena, log));
      }
  return result;
}

// Exponents are rounded up.
static Order order_of_root(Grower *grower, Expr x) {
  Order order = order_of(grower, x), result = {0};
  vec_each (monomial, &order) {
    Monomial root = {0};
    vec_each (factor, monomial)
      vec_push(grower->arena, &root,
               (Factor){factor->name, factor->leaf, factor->ratio, (factor->halves + 1) / 2,
                        (factor->logs + 1) / 2});
    result = with_monomial(grower->arena, result, root);
  }
  return result;
}

// The atom that `e` differs from by a constant, or else `e`.
static Expr leading_atom(Expr e) {
  return e->kind == EXPR_SUM && e->count == 1 && int_is(e->coefficients[0], 1) ? e->args[0] : e;
}

static Order order_of_power(Grower *grower, Expr e) {
  Expr base = e->args[0], exponent = leading_atom(e->args[1]);
  if (!expr_is_const(base) || int_less(base->value, int_of(2)) ||
      int_bit_length(base->value) > MAX_RATIO_BITS)
    return opaque(grower, e);
  if (exponent->kind == EXPR_ILOG && expr_is_const(exponent->args[1])) {
    // r^log_b(x) is x^log_b(r).
    uint32_t degree =
        int_log(grower->arena, int_plus(grower->arena, base->value, -1), exponent->args[1]->value) +
        1;
    return order_of_product(grower, e, exponent->args, 0, degree);
  }
  Factor factor = opaque(grower, exponent).at[0].at[0];
  return single(grower->arena, (Factor){factor.name, factor.leaf, int_to_int64(base->value), 0, 0});
}

static Order order_of_quotient(Grower *grower, Expr e) {
  Order dividend = order_of(grower, e->args[0]), divisor = order_of(grower, e->args[1]);
  bool is_plain = divisor.count == 1 && leading_atom(e->args[1])->kind != EXPR_SUM &&
                  !has_exponential(&divisor) && is_modest(&divisor) && is_modest(&dividend);
  return is_plain ? times(grower->arena, dividend, divisor, -1) : dividend;
}

static Order order_by_kind(Grower *grower, Expr e) {
  Order result = {0};
  switch (e->kind) {
  case EXPR_SUM:
    return order_of_sum(grower, e);
  case EXPR_PRODUCT:
    return order_of_product(grower, e, e->args, 1, e->count);
  case EXPR_BINOMIAL:
    return order_of_product(grower, e, e->args, 0, int_to_int64(e->args[1]->value));
  case EXPR_FLOORDIV:
  case EXPR_TRUNCDIV:
    return order_of_quotient(grower, e);
  case EXPR_MOD:
    return order_of(grower, e->args[!is_limit(e->args[1])]);
  case EXPR_MIN:
    return order_of_min(grower, e);
  case EXPR_POW:
    return order_of_power(grower, e);
  case EXPR_ILOG:
  case EXPR_POPCOUNT:
  case EXPR_CTTZ:
    return order_of_log(grower, e->args[0]);
  case EXPR_ISQRT:
    return order_of_root(grower, e->args[0]);
  default:
    if (expr_is_leaf(e) || expr_is_lifted_symbol(e))
      return opaque(grower, e);
    for (uint32_t i = e->kind == EXPR_SELECT; i < e->count; i++)
      result = joined(grower->arena, result, order_of(grower, e->args[i]));
    return result;
  }
}

static Order order_of(Grower *grower, Expr e) {
  const Order *known = map_get(&grower->orders, e->id);
  if (known)
    return *known;
  Order order = order_by_kind(grower, e);
  *map_slot(grower->arena, &grower->orders, e->id) =
      arena_copy(grower->arena, &order, sizeof order);
  return order;
}

// Writes `function`(name)^exponent, if the exponent is positive, after what the monomial has so
// far.
static void print_power(Text *out, const char **separator, const char *function, Str name,
                        int64_t exponent) {
  if (exponent <= 0)
    return;
  text_format(out, "%s%s%s%.*s%s", *separator, function, *function ? "(" : "", STR_ARG(name),
              *function ? ")" : "");
  if (exponent > 1)
    text_format(out, "^%lld", (long long)exponent);
  *separator = **separator == '/' ? "/" : "*";
}

static void print_monomial(Text *out, const Monomial *monomial) {
  const char *separator = "";
  for (int sign = 1; sign >= -1; sign -= 2) {
    vec_each (factor, monomial) {
      print_power(out, &separator, "", factor->name, sign * factor->halves / 2);
      print_power(out, &separator, "sqrt", factor->name, sign * factor->halves % 2);
    }
    vec_each (factor, monomial) {
      print_power(out, &separator, "log", factor->name, sign * factor->logs);
      if (sign > 0 && factor->ratio > 1) {
        text_format(out, "%s%lld^%.*s", separator, (long long)factor->ratio, STR_ARG(factor->name));
        separator = "*";
      }
    }
    separator = "/";
  }
}

static void print_order(Text *out, const Order *order) {
  text_put(out, order->count ? "" : "1");
  vec_each (monomial, order) {
    text_put(out, monomial == order->at ? "" : " + ");
    print_monomial(out, monomial);
  }
}

// 1 if `e` is large and positive once its names are, -1 if large and negative, and else 0.
static int trend_of(Expr e) {
  int trend = 0;
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    Expr atom = term.atom;
    bool follows_operand = expr_is_constant_quotient(atom) || atom->kind == EXPR_ILOG;
    int sign = int_sign(term.coefficient) *
               (follows_operand ? trend_of(atom->args[0])
                                : expr_is_leaf(atom) || expr_is_lifted_symbol(atom));
    if (!sign || sign == -trend)
      return 0;
    trend = sign;
  }
  return trend;
}

// What `e` comes to for large names. Terms cancel once the clamps between them are gone.
static Expr eventually(Rewriter *rewriter, Expr e) {
  ExprPool *pool = rewriter->pool;
  e = rewrite_operands(rewriter, e);
  if (expr_is_comparison(e) && trend_of(e->args[0])) {
    bool holds = e->kind == EXPR_NONNEGATIVE ? trend_of(e->args[0]) > 0 : e->kind == EXPR_NONZERO;
    return holds ? pool->always : pool->never;
  }
  if (expr_is_extremum(e) && e->count == 2 && !is_limit(e->args[0])) {
    int trend = trend_of(expr_sub(pool, e->args[1], e->args[0]));
    return trend ? e->args[(trend > 0) == (e->kind == EXPR_MAX)] : e;
  }
  // A ceiling is written as the floor of something negative, whose sign must show in a sum.
  if (e->kind == EXPR_FLOORDIV && trend_of(e->args[0]) < 0)
    return expr_neg(pool, expr_floordiv(pool, expr_neg(pool, e->args[0]), e->args[1]));
  if (e->kind == EXPR_POW && e->args[1]->kind == EXPR_MIN && e->args[1]->count == 2)
    return expr_min(pool, expr_binary(pool, EXPR_POW, e->args[0], e->args[1]->args[0]),
                    expr_binary(pool, EXPR_POW, e->args[0], e->args[1]->args[1]));
  return e;
}

void growth_print(Text *out, ExprPool *pool, Expr e, const PrintStyle *style) {
  Expr large = series_collected(pool, rewrite(&(Rewriter){pool, eventually, .first_leaf = 1}, e));
  // A formula that comes to 0 may well grow the other way, as max(0, -n) does.
  Order order =
      order_of(&(Grower){pool, pool->arena, .style = style}, large == pool->zero ? e : large);
  text_put(out, "O(");
  print_order(out, &order);
  text_char(out, ')');
}
