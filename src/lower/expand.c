// Each step gives the residue of a node in the working type, or NULL if it cannot.
#include "lower/expand.h"

#include "ir/evaluate.h"
#include "lower/divide.h"

// Nodes looked at for one expression. This bounds the recursion too.
enum { MAX_STEPS = 120 };

typedef struct {
  Builder *b;
  Facts *facts;
  ExprPool *pool;
  AvailableVec available;
  Map built; // by node and width
  uint32_t steps;
} Expander;

static Value *residue(Expander *x, Expr e, const Type *type);

static Expr reduced(const Expander *x, Expr e, uint32_t width) {
  return expr_residue(x->pool, e, int_pow2(x->pool->arena, width));
}

// What an available value is congruent to once it is resized to `width` bits; NULL for a condition.
static Expr meaning_at_width(const Expander *x, const AvailableValue *known, uint32_t width) {
  return known->meaning->width ? NULL : reduced(x, known->meaning, width);
}

// `e` is reduced.
static const AvailableValue *find_available(const Expander *x, Expr e, uint32_t width) {
  vec_each (known, &x->available)
    if (meaning_at_width(x, known, width) == e)
      return known;
  return NULL;
}

static bool fits(Expander *x, Expr e, const Type *type, Signedness signedness) {
  Interval room = interval_of_type(x->pool->arena, type->width, signedness);
  return interval_within(facts_range(x->facts, e), room) ||
         facts_prove(x->facts, expr_within(x->pool, e, room));
}

// A way to read the type in which all of `operands` are exact.
static bool all_fit(Expander *x, const Expr *operands, uint32_t count, const Type *type,
                    Signedness *signedness) {
  for (int is_signed = 1; is_signed >= 0; is_signed--) {
    *signedness = is_signed ? SIGNED : UNSIGNED;
    uint32_t i = 0;
    while (i < count && fits(x, operands[i], type, *signedness))
      i++;
    if (i == count)
      return true;
  }
  return false;
}

static Value *combine(Expander *x, OpCode code, Value *left, Value *right) {
  return left && right ? build_binary(x->b, code, left, right, 0) : NULL;
}

static Value *combine_all(Expander *x, OpCode code, const Expr *operands, uint32_t count,
                          const Type *type) {
  Value *result = residue(x, operands[0], type);
  for (uint32_t i = 1; result && i < count; i++)
    result = combine(x, code, result, residue(x, operands[i], type));
  return result;
}

// What must be added to `e` to rid it of its negative terms.
static Expr negative_part(ExprPool *pool, Expr e) {
  Expr part = pool->zero;
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (int_sign(expr_term(e, i).coefficient) < 0)
      part = expr_without(pool, part, expr_term(e, i));
  return part;
}

typedef struct {
  Int coefficient;
  Value *value;
} Addend;

typedef struct {
  Vec(Addend) addends;
  Expr rest; // of the sum, not among them yet
} Sum;

static void take(Expander *x, Sum *sum, Int coefficient, Expr part, Value *value) {
  Arena *arena = x->pool->arena;
  vec_push(arena, &sum->addends, (Addend){coefficient, value});
  sum->rest = expr_add_scaled(x->pool, sum->rest, int_neg(arena, coefficient), part);
}

// About how many operations a sum takes. No value holds an iteration number, so a term with one
// weighs more than any sum without.
static uint32_t sum_weight(Expr e) {
  uint32_t weight = !int_is(expr_constant_term(e), 0);
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    weight += expr_term(e, i).atom->kind == EXPR_ITERATION ? MAX_STEPS : 1;
  return weight;
}

// Takes the multiple of an available sum that leaves the least to do, if any saves something.
static bool take_available(Expander *x, Sum *sum, const Type *type) {
  Arena *arena = x->pool->arena;
  uint32_t least = sum_weight(sum->rest) - 1;
  Addend best = {0};
  Expr best_part = NULL;
  vec_each (known, &x->available) {
    Expr part = meaning_at_width(x, known, type->width);
    if (!part || part->kind != EXPR_SUM)
      continue;
    Term last = expr_term(part, part->count - 1);
    Int times = int_truncdiv(arena, expr_coefficient(sum->rest, last.atom), last.coefficient);
    uint32_t weight = sum_weight(expr_add_scaled(x->pool, sum->rest, int_neg(arena, times), part));
    if (weight < least) {
      least = weight;
      best = (Addend){times, known->value};
      best_part = part;
    }
  }
  if (best_part)
    take(x, sum, best.coefficient, best_part, build_resize(x->b, best.value, type, SIGNED));
  return best_part;
}

// `atom` divided by one of its factors; NULL if it has no such factor.
static Expr cofactor(ExprPool *pool, Expr atom, Expr factor) {
  Expr rest = pool->one;
  bool is_found = false;
  for (uint32_t i = 0; atom->kind == EXPR_PRODUCT && i < atom->count; i++) {
    if (!is_found && atom->args[i] == factor)
      is_found = true;
    else
      rest = expr_mul(pool, rest, atom->args[i]);
  }
  return is_found || atom == factor ? rest : NULL;
}

// The terms of `e` that have `factor`, divided by it.
static Expr quotient(ExprPool *pool, Expr e, Expr factor) {
  Expr sum = pool->zero;
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Expr rest = cofactor(pool, expr_term(e, i).atom, factor);
    if (rest)
      sum = expr_add_scaled(pool, sum, expr_term(e, i).coefficient, rest);
  }
  return sum;
}

// Takes the last term, and with it all those that share the most common of its factors.
static void take_term(Expander *x, Sum *sum, const Type *type) {
  Term term = expr_term(sum->rest, expr_term_count(sum->rest) - 1);
  Expr factor = NULL, others = x->pool->one;
  for (uint32_t i = 0; term.atom->kind == EXPR_PRODUCT && i < term.atom->count; i++) {
    Expr candidate = quotient(x->pool, sum->rest, term.atom->args[i]);
    if (sum_weight(candidate) > sum_weight(others)) {
      factor = term.atom->args[i];
      others = candidate;
    }
  }
  if (factor)
    take(x, sum, INT_ONE, expr_mul(x->pool, factor, others),
         combine_all(x, OP_MUL, (Expr[]){factor, others}, 2, type));
  else if (term.atom->kind != EXPR_ITERATION || find_available(x, term.atom, type->width))
    take(x, sum, term.coefficient, term.atom, residue(x, term.atom, type));
  else
    take(x, sum, term.coefficient, term.atom, NULL);
}

static Value *add_addend(Expander *x, Value *total, Addend addend) {
  bool subtracts = total && int_sign(addend.coefficient) < 0;
  Int factor = subtracts ? int_neg(x->pool->arena, addend.coefficient) : addend.coefficient;
  Value *term = addend.value;
  if (!int_is(factor, 1))
    term = combine(x, OP_MUL, term, build_constant(x->b, term->type, factor));
  return total ? combine(x, subtracts ? OP_SUB : OP_ADD, total, term) : term;
}

// Positive terms come first, so that negative ones are subtractions.
static Value *expand_sum(Expander *x, Expr e, const Type *type) {
  Sum sum = {.rest = e};
  while (!expr_is_const(sum.rest)) {
    if (!take_available(x, &sum, type))
      take_term(x, &sum, type);
    if (!vec_last(&sum.addends).value)
      return NULL;
  }
  Value *total = NULL;
  vec_each (addend, &sum.addends)
    if (int_sign(addend->coefficient) > 0)
      total = add_addend(x, total, *addend);
  if (!expr_is(sum.rest, 0))
    total = add_addend(x, total, (Addend){INT_ONE, residue(x, sum.rest, type)});
  vec_each (addend, &sum.addends)
    if (int_sign(addend->coefficient) < 0)
      total = add_addend(x, total, *addend);
  return total;
}

// Dividing by poison is undefined, so a divisor is a constant or a value that is known to be none.
static Value *expand_divisor(Expander *x, Expr e, const Type *type) {
  const AvailableValue *known = find_available(x, reduced(x, e, type->width), type->width);
  bool is_safe = (expr_is_const(e) || (known && known->is_defined)) && fits(x, e, type, SIGNED) &&
                 facts_prove(x->facts, expr_lt(x->pool, x->pool->zero, e));
  return is_safe ? residue(x, e, type) : NULL;
}

static Value *expand_division(Expander *x, Expr e, const Type *type) {
  Expr dividend = e->args[0];
  Value *divisor = expand_divisor(x, e->args[1], type);
  if (!divisor)
    return NULL;
  OpCode code = e->kind == EXPR_MOD ? OP_FLOOR_SMOD : OP_FLOOR_SDIV;
  Signedness signedness = fits(x, dividend, type, UNSIGNED) ? UNSIGNED : SIGNED;
  bool is_mask = e->kind == EXPR_MOD && !division_depends_on_sign(code, divisor);
  if (!is_mask && signedness == SIGNED && !fits(x, dividend, type, SIGNED)) {
    // floor((a + b - 1) / b) is ceil(a / b).
    code = OP_CEIL_SDIV;
    dividend = expr_plus(x->pool, expr_sub(x->pool, dividend, e->args[1]), 1);
    if (e->kind != EXPR_FLOORDIV || !fits(x, dividend, type, SIGNED))
      return NULL;
  }
  Value *value = residue(x, dividend, type);
  if (e->kind == EXPR_TRUNCDIV && signedness == SIGNED)
    return combine(x, OP_SDIV, value, divisor);
  return value ? build_division(x->b, code, value, divisor, signedness) : NULL;
}

// max(0, b - a) does not fit the type of a and b, but it is max(a, b) - a.
static Value *expand_extremum(Expander *x, Expr e, const Type *type) {
  Expr *operands = arena_copy(x->pool->arena, e->args, e->count * sizeof(Expr));
  Expr shift = x->pool->zero;
  Signedness signedness;
  if (!all_fit(x, operands, e->count, type, &signedness)) {
    for (uint32_t i = 0; i < e->count; i++)
      shift =
          expr_add(x->pool, shift, negative_part(x->pool, expr_add(x->pool, operands[i], shift)));
    for (uint32_t i = 0; i < e->count; i++)
      operands[i] = expr_add(x->pool, operands[i], shift);
    if (!all_fit(x, operands, e->count, type, &signedness))
      return NULL;
  }
  OpCode code = e->kind == EXPR_MAX ? (signedness == SIGNED ? OP_SMAX : OP_UMAX)
                                    : (signedness == SIGNED ? OP_SMIN : OP_UMIN);
  Value *extreme = combine_all(x, code, operands, e->count, type);
  return expr_is(shift, 0) ? extreme : combine(x, OP_SUB, extreme, residue(x, shift, type));
}

// With d! = 2^t * m for an odd m, the falling power in t more bits can be shifted right by t, and
// dividing by m is multiplying by its inverse.
static Value *expand_binomial(Expander *x, Expr e, const Type *type) {
  Arena *arena = x->pool->arena;
  int64_t degree = int_to_int64(e->args[1]->value);
  Int factorial = INT_ONE;
  for (int64_t i = 2; i <= degree; i++)
    factorial = int_mul(arena, factorial, int_of(i));
  uint32_t twos = int_trailing_zeros(factorial), width = 32;
  while (width < type->width + twos)
    width *= 2;
  const Type *wide = ir_integer_type(x->b->ir, width);
  const Type *own = fits(x, e->args[0], type, UNSIGNED) ? type : wide;
  Value *top = width <= 128 ? residue(x, e->args[0], own) : NULL;
  if (!top)
    return NULL;
  Value *power = top = build_resize(x->b, top, wide, UNSIGNED);
  for (int64_t i = 1; i < degree; i++)
    power = combine(x, OP_MUL, power, combine(x, OP_SUB, top, build_integer(x->b, wide, i)));
  power = combine(x, OP_LSHR, power, build_integer(x->b, wide, twos));
  Int odd = int_floordiv(arena, factorial, int_pow2(arena, twos));
  Int inverse = int_inverse(arena, odd, int_pow2(arena, type->width));
  return add_addend(x, NULL, (Addend){inverse, build_resize(x->b, power, type, UNSIGNED)});
}

// The lift of a machine integer narrower than the type.
static Value *expand_lift(Expander *x, Expr e, const Type *type) {
  Expr machine = e->args[0];
  const AvailableValue *known = find_available(x, reduced(x, e, machine->width), machine->width);
  const Type *narrow = ir_integer_type(x->b->ir, machine->width);
  Value *value = known && known->value->width == machine->width ? known->value
                 : machine->kind == EXPR_TRUNC ? residue(x, machine->args[0], narrow)
                                               : NULL;
  return value ? build_resize(x->b, value, type, e->kind == EXPR_SEXT ? SIGNED : UNSIGNED) : NULL;
}

static Value *expand_comparison(Expander *x, Expr e, const Type *type) {
  Expr difference = e->args[0], right = negative_part(x->pool, difference);
  Int constant = expr_constant_term(difference);
  bool is_strict = e->kind == EXPR_NONNEGATIVE && int_sign(constant) < 0;
  if (is_strict)
    difference = expr_plus(x->pool, difference, 1);
  if (expr_is(right, 0))
    right = expr_const(x->pool, int_neg(x->pool->arena, expr_constant_term(difference)));
  Expr sides[] = {expr_add(x->pool, difference, right), right};
  Signedness signedness;
  if (!all_fit(x, sides, 2, type, &signedness))
    return NULL;
  Predicate order = predicate_for(ORDER_GREATER | (is_strict ? 0 : ORDER_EQUAL), signedness);
  Predicate predicate = e->kind == EXPR_ZERO ? CMP_EQ : e->kind == EXPR_NONZERO ? CMP_NE : order;
  Value *left = residue(x, sides[0], type), *other = residue(x, sides[1], type);
  return left && other ? build_compare(x->b, predicate, left, other) : NULL;
}

// A condition is an i1, whatever the type in which it compares.
static Value *expand_condition(Expander *x, Expr e, const Type *type) {
  vec_each (known, &x->available)
    if (known->meaning == e)
      return known->value;
  if (expr_is_const(e))
    return build_bool(x->b, e == x->pool->always);
  if (e->kind == EXPR_ALL || e->kind == EXPR_ANY)
    return combine_all(x, e->kind == EXPR_ALL ? OP_AND : OP_OR, e->args, e->count, type);
  return expr_is_comparison(e) ? expand_comparison(x, e, type) : NULL;
}

static Value *expand_select(Expander *x, Expr e, const Type *type) {
  Value *parts[3];
  for (uint32_t i = 0; i < countof(parts); i++)
    if (!(parts[i] = residue(x, e->args[i], type)))
      return NULL;
  return build_select(x->b, parts[0], parts[1], parts[2]);
}

static Value *expand_node(Expander *x, Expr e, const Type *type) {
  if (e->width)
    return expand_condition(x, e, type);
  if (expr_is_const(e))
    return build_constant(x->b, type, e->value);
  const AvailableValue *known = find_available(x, e, type->width);
  if (known)
    return build_resize(x->b, known->value, type, SIGNED);
  switch (e->kind) {
  case EXPR_SUM:
  case EXPR_ITERATION:
    return expand_sum(x, e, type);
  case EXPR_ZEXT:
  case EXPR_SEXT:
    return expand_lift(x, e, type);
  case EXPR_PRODUCT:
    return combine_all(x, OP_MUL, e->args, e->count, type);
  case EXPR_BITAND:
    return combine_all(x, OP_AND, e->args, e->count, type);
  case EXPR_BITOR:
    return combine_all(x, OP_OR, e->args, e->count, type);
  case EXPR_BITXOR:
    return combine_all(x, OP_XOR, e->args, e->count, type);
  case EXPR_FLOORDIV:
  case EXPR_MOD:
  case EXPR_TRUNCDIV:
    return expand_division(x, e, type);
  case EXPR_MIN:
  case EXPR_MAX:
    return expand_extremum(x, e, type);
  case EXPR_SELECT:
    return expand_select(x, e, type);
  case EXPR_BINOMIAL:
    return expand_binomial(x, e, type);
  default:
    return NULL;
  }
}

static Value *residue(Expander *x, Expr e, const Type *type) {
  if (!e->width)
    e = reduced(x, e, type->width);
  uint64_t key = (uint64_t)e->id << 32 | (type->kind == TYPE_INDEX ? 0 : type->width);
  Value *value = map_get(&x->built, key);
  if (value || (!expr_is_const(e) && ++x->steps > MAX_STEPS))
    return value;
  value = expand_node(x, e, type);
  *map_slot(x->pool->arena, &x->built, key) = value;
  return value;
}

Op *expansion_mark(const Builder *b) {
  return b->before ? b->before->previous : b->block->last;
}

void expansion_undo(Builder *b, const Op *mark) {
  while (expansion_mark(b) != mark)
    op_erase(b, expansion_mark(b));
}

// Tries the type itself, and then 64 bits.
Value *expand(Builder *b, Facts *facts, AvailableVec available, Expr e, const Type *type) {
  const Op *mark = expansion_mark(b);
  for (const Type *working = type;; working = ir_integer_type(b->ir, 64)) {
    Expander x = {.b = b, .facts = facts, .pool = facts_pool(facts), .available = available};
    Value *value = residue(&x, e->width ? e : reduced(&x, e, type->width), working);
    if (value)
      return e->width ? value : build_resize(b, value, type, SIGNED);
    expansion_undo(b, mark);
    if (working->width >= 64)
      return NULL;
  }
}
