// From the normal form back to a cheap form: ceilings, factored products and subtractions.
#include "affine/form.h"
#include "expr/factor.h"

typedef struct {
  ExprPool *pool;
  uint32_t dimensions;
} Speller;

static Form spell(const Speller *speller, Expr e);

// Every function here passes on NULL, for what has no form.
static Form join(const Speller *speller, FormKind kind, Form left, Form right) {
  if (!left || !right || !form_operation_is_affine(kind, left, right, speller->dimensions))
    return NULL;
  return form_new(speller->pool, kind, left, right);
}

static Form wrap(const Speller *speller, FormKind kind, Form operand) {
  return operand ? form_new(speller->pool, kind, operand, NULL) : NULL;
}

static Form spell_constant(const Speller *speller, Int value) {
  if (!int_fits_int64(value) || int_is(value, INT64_MIN))
    return NULL;
  return form_constant(speller->pool, int_to_int64(value));
}

typedef struct {
  Int coefficient;
  Form form;
} Addend;

// Coefficient * floor(x / d), using floor(x / d) = ceil((x - d + 1) / d) = -ceil(-x / d) where
// that saves an operation. It may take over the `*constant` that is added to it.
static Addend spell_quotient(const Speller *speller, Term term, Int *constant) {
  ExprPool *pool = speller->pool;
  Arena *arena = pool->arena;
  Expr x = term.atom->args[0], divisor = term.atom->args[1];
  Int offset = expr_constant_term(x);
  FormKind kind = FORM_FLOORDIV;
  if (int_sign(term.coefficient) < 0 && expr_term_count(x) && !expr_has_positive_term(x) &&
      (!expr_is_const(divisor) || !int_sign(offset))) {
    kind = FORM_CEILDIV, x = expr_neg(pool, x);
    term.coefficient = int_neg(arena, term.coefficient);
  } else if (!expr_is_const(divisor) && int_is(offset, -1)) {
    kind = FORM_CEILDIV, x = expr_plus(pool, x, 1);
    *constant = int_sub(arena, *constant, term.coefficient);
  } else if (expr_is_const(divisor) && int_sign(offset) &&
             int_divides(arena, term.coefficient, *constant)) {
    Expr folded = expr_add(
        pool, x, expr_scale(pool, divisor, int_floordiv(arena, *constant, term.coefficient)));
    if (int_bit_length(expr_constant_term(folded)) < 32)
      x = folded, *constant = INT_ZERO;
  }
  if (kind == FORM_FLOORDIV && expr_is_const(divisor) &&
      int_equal(int_plus(arena, expr_constant_term(x), 1), divisor->value))
    kind = FORM_CEILDIV, x = expr_plus(pool, expr_sub(pool, x, divisor), 1);
  return (Addend){term.coefficient,
                  join(speller, kind, spell(speller, x), spell(speller, divisor))};
}

static Form spell_atom(const Speller *speller, Expr atom) {
  if (atom->kind == EXPR_SYMBOL)
    return form_input(speller->pool, atom->leaf - 1);
  if (atom->kind != EXPR_PRODUCT && atom->kind != EXPR_MOD)
    return NULL;
  Form form = spell(speller, atom->args[0]);
  for (uint32_t i = 1; i < atom->count; i++)
    form = join(speller, atom->kind == EXPR_MOD ? FORM_MOD : FORM_MUL, form,
                spell(speller, atom->args[i]));
  return form;
}

static Form scaled(const Speller *speller, Form form, Int factor) {
  if (int_is(factor, -1))
    return wrap(speller, FORM_NEG, form);
  return int_is(factor, 1) ? form : join(speller, FORM_MUL, form, spell_constant(speller, factor));
}

// Starts with a positive addend, so that the negative ones are subtracted.
static Form spell_addends(const Speller *speller, const Addend *addends, uint32_t count,
                          Int constant) {
  Arena *arena = speller->pool->arena;
  uint32_t first = 0;
  while (first < count && int_sign(addends[first].coefficient) < 0)
    first++;
  Form sum;
  if (first == count && (!count || int_sign(constant) > 0)) {
    sum = spell_constant(speller, constant);
    constant = INT_ZERO;
  } else {
    first %= count;
    sum = scaled(speller, addends[first].form, addends[first].coefficient);
  }
  for (uint32_t i = 0; i < count; i++)
    if (i != first)
      sum = join(speller, int_sign(addends[i].coefficient) < 0 ? FORM_SUB : FORM_ADD, sum,
                 scaled(speller, addends[i].form, int_abs(arena, addends[i].coefficient)));
  if (!int_sign(constant))
    return sum;
  return join(speller, int_sign(constant) < 0 ? FORM_SUB : FORM_ADD, sum,
              spell_constant(speller, int_abs(arena, constant)));
}

static Form spell(const Speller *speller, Expr e) {
  ExprPool *pool = speller->pool;
  Addend *addends = arena_array(pool->arena, Addend, expr_term_count(e));
  uint32_t count = 0;
  for (Factoring part; expr_factor_once(pool, e, &part); e = part.rest) {
    bool is_negative = !expr_has_positive_term(part.quotient);
    Form quotient = spell(speller, is_negative ? expr_neg(pool, part.quotient) : part.quotient);
    addends[count++] = (Addend){int_of(is_negative ? -1 : 1),
                                join(speller, FORM_MUL, quotient, spell(speller, part.factor))};
  }
  Int constant = expr_constant_term(e);
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    addends[count++] = term.atom->kind == EXPR_FLOORDIV
                           ? spell_quotient(speller, term, &constant)
                           : (Addend){term.coefficient, spell_atom(speller, term.atom)};
  }
  return spell_addends(speller, addends, count, constant);
}

Form form_of(ExprPool *pool, Expr e, uint32_t dimensions) {
  const Speller speller = {pool, dimensions};
  if (e->size > MAX_FORM_DEPTH / 2) // a node becomes two operations at most
    return NULL;
  if (!e->width)
    return spell(&speller, e);
  if (expr_is_const(e))
    return wrap(&speller, FORM_ZERO, form_constant(pool, e == pool->never));
  if (e->kind != EXPR_NONNEGATIVE && e->kind != EXPR_ZERO)
    return NULL;
  return wrap(&speller, e->kind == EXPR_ZERO ? FORM_ZERO : FORM_NONNEGATIVE,
              spell(&speller, e->args[0]));
}
