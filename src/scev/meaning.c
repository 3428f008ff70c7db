// What each operation on integers means in unbounded integers.
#include "scev/translate.h"

typedef struct {
  Analysis *analysis;
  ExprPool *pool;
  const Op *op;
  uint32_t width;
  ValueState *result;
} Meaning;

static Expr view(const Meaning *m, uint32_t operand, Signedness signedness) {
  return value_view(m->analysis, m->op->operands[operand], signedness);
}

static Expr bits(const Meaning *m, uint32_t operand) {
  return translate(m->analysis, m->op->operands[operand])->bits;
}

static Expr truth(const Meaning *m, uint32_t operand) {
  return value_truth(m->analysis, m->op->operands[operand]);
}

static bool cannot_wrap(const Meaning *m, Signedness signedness) {
  return m->op->flags & (signedness == SIGNED ? FLAG_NSW : FLAG_NUW) ||
         m->op->flags & FLAG_DISJOINT;
}

static void set_exact(const Meaning *m, Signedness signedness, Expr e) {
  m->result->view[signedness] = e;
  m->result->may_leave[signedness] = !expr_is_const(e);
  // An overflow among constants is poison, for which the wrapped value is as good as any.
  if (expr_is_const(e))
    m->result->view[signedness] = expr_wrap(m->pool, e, m->width, signedness);
}

static void set_truth(const Meaning *m, Expr condition) {
  m->result->truth = condition;
}

// Of two views that flags declare equal, the plainer one.
static Expr either_view(const Meaning *m, uint32_t operand, Signedness preferred) {
  Expr first = view(m, operand, preferred), second = view(m, operand, !preferred);
  return second->size < first->size ? second : first;
}

// What the first backedge gives `value`, if that is a variable of a loop; else NULL.
static const Op *step_of(const Analysis *a, const Value *value) {
  if (value->def || !is_header(a, value->owner))
    return NULL;
  return loop_of(a, value->owner)->backedges.at[0]->arguments.at[value->index]->def;
}

static bool is_signed_sum(const Op *op) {
  return op && (op->code == OP_ADD || op->code == OP_SUB) &&
         (op->flags & (FLAG_NSW | FLAG_NUW)) == FLAG_NSW;
}

bool is_signed_variable(const Analysis *a, const Value *value) {
  const Op *step = step_of(a, is_signed_sum(value->def) ? value->def->operands[0] : value);
  return is_signed_sum(step) || (step && (step->code == OP_SDIV || step->code == OP_ASHR));
}

// A negative shift is poison, so either view will do.
static Expr power_of_two(const Meaning *m, uint32_t operand) {
  Expr exponent = view(m, operand, is_signed_sum(step_of(m->analysis, m->op->operands[operand])));
  if (expr_is_const(exponent)) // beyond the width a shift is poison
    exponent = expr_min(m->pool, exponent, expr_int(m->pool, m->width));
  return expr_binary(m->pool, EXPR_POW, expr_int(m->pool, 2), exponent);
}

static Expr arithmetic(const Meaning *m, OpCode code, Expr x, Expr y) {
  return code == OP_MUL   ? expr_mul(m->pool, x, y)
         : code == OP_SHL ? expr_mul(m->pool, x, power_of_two(m, 1))
         : code == OP_SUB ? expr_sub(m->pool, x, y)
                          : expr_add(m->pool, x, y);
}

static void mean_arithmetic(const Meaning *m) {
  OpCode code = m->op->code;
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    if (cannot_wrap(m, s))
      set_exact(m, s, arithmetic(m, code, view(m, 0, s), view(m, 1, s)));
  if (!cannot_wrap(m, UNSIGNED) && !cannot_wrap(m, SIGNED))
    m->result->bits = expr_residue(m->pool, arithmetic(m, code, bits(m, 0), bits(m, 1)),
                                   int_pow2(m->pool->arena, m->width));
}

static void mean_pointer_offset(const Meaning *m) {
  bool is_signed = m->op->flags & (FLAG_NSW | FLAG_INBOUNDS), is_unsigned = m->op->flags & FLAG_NUW;
  if (!is_signed && !is_unsigned) {
    m->result->bits = expr_add(m->pool, bits(m, 0), bits(m, 1));
    return;
  }
  Expr offset = is_signed && is_unsigned ? either_view(m, 1, UNSIGNED) : view(m, 1, is_signed);
  set_exact(m, UNSIGNED, expr_add(m->pool, view(m, 0, UNSIGNED), offset));
}

static Expr magnitude(ExprPool *pool, Expr x) {
  return expr_max(pool, x, expr_neg(pool, x));
}

static Expr signed_remainder(ExprPool *pool, Expr x, Expr y) {
  Expr modulus = magnitude(pool, y);
  return expr_select(pool, expr_le(pool, pool->zero, x), expr_mod(pool, x, modulus),
                     expr_neg(pool, expr_mod(pool, expr_neg(pool, x), modulus)));
}

// An operation that reads both operands one way, and whose result reads that way too.
static void mean_binary(const Meaning *m, Signedness s, Expr build(ExprPool *, Expr, Expr)) {
  m->result->view[s] = build(m->pool, view(m, 0, s), view(m, 1, s));
}

static void mean_quotient(const Meaning *m, Signedness s, Expr build(ExprPool *, Expr, Expr)) {
  // The least integer divided by -1 is undefined, like an overflow under a flag.
  set_exact(m, s, build(m->pool, view(m, 0, s), view(m, 1, s)));
}

static void mean_logic(const Meaning *m) {
  ExprPool *pool = m->pool;
  Expr x = truth(m, 0), y = truth(m, 1);
  set_truth(m, m->op->code == OP_AND  ? expr_and(pool, x, y)
               : m->op->code == OP_OR ? expr_or(pool, x, y)
                                      : expr_select(pool, x, expr_not(pool, y), y));
}

static void mean_bitwise(const Meaning *m) {
  ExprPool *pool = m->pool;
  OpCode code = m->op->code;
  ExprKind kind = code == OP_AND ? EXPR_BITAND : code == OP_OR ? EXPR_BITOR : EXPR_BITXOR;
  uint32_t other = expr_is_const(bits(m, 0));
  for (uint32_t i = 0; code == OP_AND && i < 2; i++) {
    Expr size = expr_plus(pool, bits(m, i), 1);
    if (size->kind == EXPR_POW && expr_is(size->args[0], 2)) { // a mask of low bits
      m->result->view[UNSIGNED] = expr_mod(pool, view(m, !i, UNSIGNED), size);
      return;
    }
  }
  if (!expr_is_const(bits(m, !other))) {
    m->result->view[UNSIGNED] = expr_binary(pool, kind, view(m, 0, UNSIGNED), view(m, 1, UNSIGNED));
    return;
  }
  // Taken as signed, a mask leaves the bits above the width as it leaves the sign bit.
  Expr mask = view(m, !other, SIGNED);
  bool is_negative = int_sign(mask->value) < 0;
  if (kind == EXPR_BITXOR && is_negative && int_bit_length(mask->value) == m->width &&
      m->width > 1) {
    m->result->bits = expr_add(pool, bits(m, other), mask);
  } else if (kind == EXPR_BITAND && !is_negative) {
    m->result->view[UNSIGNED] = m->result->view[SIGNED] =
        expr_binary(pool, kind, view(m, other, UNSIGNED), mask);
  } else {
    Expr e = expr_binary(pool, kind, view(m, other, UNSIGNED), mask);
    if (is_negative && kind != EXPR_BITAND)
      e = expr_linear(pool, INT_ONE, e, int_pow2(pool->arena, m->width));
    m->result->view[UNSIGNED] = e;
    m->result->view[SIGNED] = expr_binary(pool, kind, view(m, other, SIGNED), mask);
  }
}

static Expr equality(const Meaning *m) {
  Analysis *a = m->analysis;
  const Value *x = m->op->operands[0], *y = m->op->operands[1];
  // Whether a remainder is 0 does not depend on how the quotient is rounded.
  const Op *remainder = bits(m, 1) == m->pool->zero ? value_def_if(x, OP_SREM) : NULL;
  if (remainder && !is_bound(a, x))
    return expr_sign_test(m->pool, EXPR_ZERO,
                          expr_mod(m->pool, value_view(a, remainder->operands[0], SIGNED),
                                   value_view(a, remainder->operands[1], SIGNED)));
  if (is_signed_variable(m->analysis, x) || is_signed_variable(m->analysis, y))
    return expr_eq(m->pool, view(m, 0, SIGNED), view(m, 1, SIGNED));
  return values_equal(a, x, y);
}

static void mean_comparison(const Meaning *m) {
  Predicate predicate = m->op->data.predicate;
  if (predicate == CMP_EQ || predicate == CMP_NE) {
    Expr equal = equality(m);
    set_truth(m, predicate == CMP_EQ ? equal : expr_not(m->pool, equal));
    return;
  }
  Signedness s = predicate_signedness(predicate);
  if (m->op->flags & FLAG_NNEG &&
      view(m, 0, !s)->size + view(m, 1, !s)->size < view(m, 0, s)->size + view(m, 1, s)->size)
    s = !s;
  uint32_t relation = (predicate - CMP_SLT) % 4; // <, <=, >, >=
  Expr x = view(m, relation >= 2, s), y = view(m, relation < 2, s);
  set_truth(m, (relation % 2 ? expr_le : expr_lt)(m->pool, x, y));
}

static void mean_copy(const Meaning *m, uint32_t operand) {
  const ValueState *source = translate(m->analysis, m->op->operands[operand]);
  m->result->bits = source->bits;
  memcpy(m->result->view, source->view, sizeof source->view);
}

// No branch may depend on an undefined value, so it is as good as the other arm.
static void mean_select(const Meaning *m) {
  for (uint32_t arm = 1; arm <= 2; arm++)
    if (value_def_if(m->op->operands[arm], OP_UNDEF) ||
        value_def_if(m->op->operands[arm], OP_POISON)) {
      mean_copy(m, 3 - arm);
      return;
    }
  Expr condition = truth(m, 0);
  if (m->width == 1) {
    set_truth(m, expr_select(m->pool, condition, truth(m, 1), truth(m, 2)));
    return;
  }
  Expr views[2];
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    views[s] = expr_select(m->pool, condition, view(m, 1, s), view(m, 2, s));
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    if (views[s]->kind != EXPR_SELECT || views[!s]->kind == EXPR_SELECT)
      m->result->view[s] = views[s];
}

static void mean_checked(const Meaning *m) {
  ExprPool *pool = m->pool;
  Signedness s = m->op->data.checked.signedness;
  Expr exact = arithmetic(m, m->op->data.checked.code, view(m, 0, s), view(m, 1, s));
  Interval type = interval_of_type(pool->arena, m->op->operands[0]->width, s);
  if (m->op->code == OP_OVERFLOWS)
    set_truth(m, expr_not(pool, expr_within(pool, exact, type)));
  else
    m->result->view[s] = expr_max(pool, expr_const(pool, type.low),
                                  expr_min(pool, exact, expr_const(pool, type.high)));
}

static void mean_bit_count(const Meaning *m) {
  ExprPool *pool = m->pool;
  Expr x = view(m, 0, UNSIGNED), width = expr_int(pool, m->width), two = expr_int(pool, 2), count;
  bool is_nonzero = m->op->flags & FLAG_EXACT;
  if (m->op->code == OP_CTPOP)
    count = expr_unary(pool, EXPR_POPCOUNT, x);
  else if (m->op->code == OP_CTTZ)
    count = expr_unary(pool, EXPR_CTTZ, x);
  else
    count = expr_sub(pool, expr_plus(pool, width, -1), expr_binary(pool, EXPR_ILOG, x, two));
  if (m->op->code != OP_CTPOP && !is_nonzero)
    count = expr_select(pool, expr_eq(pool, x, pool->zero), width, count);
  m->result->view[UNSIGNED] = count;
  if (m->width > 2)
    m->result->view[SIGNED] = count;
}

static void mean_cast(const Meaning *m) {
  ValueState *result = m->result;
  if (m->op->code == OP_ZEXT) {
    result->view[UNSIGNED] = result->view[SIGNED] =
        m->op->flags & FLAG_NNEG ? either_view(m, 0, SIGNED) : view(m, 0, UNSIGNED);
  } else if (m->op->code == OP_SEXT) {
    result->view[SIGNED] = view(m, 0, SIGNED);
  } else if (m->op->code == OP_TRUNC) {
    for (Signedness s = UNSIGNED; s <= SIGNED; s++)
      if (cannot_wrap(m, s))
        set_exact(m, s, view(m, 0, s));
    result->bits = bits(m, 0);
  } else {
    mean_copy(m, 0);
  }
}

static Expr operand_for_symbol(Rewriter *rewriter, Expr e) {
  return expr_is_lifted_symbol(e) ? view(rewriter->context, e->leaf - 1, e->kind == EXPR_SEXT)
                                  : NULL;
}

static void mean_formula(const Meaning *m) {
  Rewriter rewriter = {m->pool, operand_for_symbol, (void *)m, .copies = true};
  Signedness s = m->op->data.formula.signedness;
  Expr value = rewrite(&rewriter, m->op->data.formula.value);
  m->result->view[s] = expr_is_const(value) ? expr_wrap(m->pool, value, m->width, s) : value;
}

bool has_meaning(const Op *op) {
  if (op->result_count != 1 || !op_result(op)->width)
    return false;
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (!op->operands[i]->width)
      return false;
  if (op->code == OP_FORMULA)
    return op->data.formula.value;
  if (op->code == OP_CONST)
    return value_constant(op_result(op)) != NULL;
  if (op->code == OP_FREEZE) // of a value that is never poison
    return value_constant(op->operands[0]) ||
           (op->operands[0]->attributes && op->operands[0]->attributes->is_defined);
  if (op->code == OP_COPY || op->code == OP_BITCAST)
    return op->operands[0]->width == op_result(op)->width;
  if (op->code == OP_PTR_ADD)
    return op->operands[1]->width == op_result(op)->width;
  return op->code >= OP_ADD && op->code <= OP_SEXT;
}

void give_meaning(Analysis *a, const Op *op, ValueState *result) {
  const Meaning meaning = {a, a->pool, op, op_result(op)->width, result}, *m = &meaning;
  switch (op->code) {
  case OP_CONST:
    result->view[UNSIGNED] = expr_const(a->pool, op->data.constant);
    break;
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_SHL:
    mean_arithmetic(m);
    break;
  case OP_PTR_ADD:
    mean_pointer_offset(m);
    break;
  case OP_UDIV:
    mean_binary(m, UNSIGNED, expr_floordiv);
    break;
  case OP_CEIL_UDIV:
    mean_binary(m, UNSIGNED, expr_ceildiv);
    break;
  case OP_UREM:
    mean_binary(m, UNSIGNED, expr_mod);
    break;
  case OP_SDIV:
    mean_quotient(m, SIGNED, op->flags & FLAG_EXACT ? expr_floordiv : expr_truncdiv);
    break;
  case OP_CEIL_SDIV:
    mean_quotient(m, SIGNED, expr_ceildiv);
    break;
  case OP_FLOOR_SDIV:
    mean_quotient(m, SIGNED, expr_floordiv);
    break;
  case OP_SREM:
    mean_binary(m, SIGNED, signed_remainder);
    break;
  case OP_FLOOR_SMOD:
    mean_binary(m, SIGNED, expr_mod);
    break;
  case OP_UMIN:
  case OP_SMIN:
    mean_binary(m, op->code == OP_SMIN, expr_min);
    break;
  case OP_UMAX:
  case OP_SMAX:
    mean_binary(m, op->code == OP_SMAX, expr_max);
    break;
  case OP_LSHR:
  case OP_ASHR: {
    Signedness s = op->code == OP_ASHR;
    result->view[s] = expr_floordiv(a->pool, view(m, 0, s), power_of_two(m, 1));
    if (expr_is_const(bits(m, 1)) && view(m, 1, UNSIGNED) != a->pool->zero && s == UNSIGNED)
      result->view[SIGNED] = result->view[UNSIGNED];
    break;
  }
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    (m->width == 1 ? mean_logic : op->flags & FLAG_DISJOINT ? mean_arithmetic : mean_bitwise)(m);
    break;
  case OP_ABS:
    result->view[UNSIGNED] = magnitude(a->pool, view(m, 0, SIGNED));
    if (cannot_wrap(m, SIGNED))
      set_exact(m, SIGNED, result->view[UNSIGNED]);
    break;
  case OP_CTPOP:
  case OP_CTLZ:
  case OP_CTTZ:
    mean_bit_count(m);
    break;
  case OP_OVERFLOWS:
  case OP_SATURATED:
    mean_checked(m);
    break;
  case OP_FORMULA:
    mean_formula(m);
    break;
  case OP_ICMP:
    mean_comparison(m);
    break;
  case OP_SELECT:
    mean_select(m);
    break;
  default:
    mean_cast(m);
  }
}
