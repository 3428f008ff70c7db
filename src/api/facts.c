// What is known of values and expressions at a place in a function.
#include "api/function.h"

#include "expr/addrec.h"
#include "scev/rewriters.h"

static Expr value_at(const scev_block *block, const Value *value, Signedness signedness) {
  const scev_function *function = block->function;
  const Cfg *cfg = function->subject->cfg;
  const Block *home = value_block(value);
  reachable_block(block);
  if (home && !(cfg_is_reachable(cfg, home) && cfg_dominates(cfg, home, block->block)))
    context_refuse(function->context, "the value is not defined on every path to '%.*s'",
                   STR_ARG(block->block->name));
  // A constant may be newer than the analysis.
  if (value_constant(value))
    return expr_const(
        analysis_pool(function->subject->bound),
        int_wrap(function->subject->arena, *value_constant(value), value->width, signedness));
  return analysis_value_at(function->subject->bound, value, signedness, block->block);
}

const scev_expr *scev_value_at(scev_block *block, scev_value *value, scev_signedness signedness) {
  if (!block || !value || !scev_function_analyze(block->function))
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  return function_publish(function, value_at(block, value_in(function, value),
                                             signedness == SCEV_SIGNED ? SIGNED : UNSIGNED));
}

static bool proves(const scev_block *block, Predicate predicate, Value *const pair[2],
                   Signedness signedness) {
  static const struct {
    Expr (*compare)(ExprPool *, Expr, Expr);
    bool is_swapped;
  } meanings[] = {
      [CMP_EQ] = {expr_eq, false},  [CMP_NE] = {expr_ne, false},  [CMP_SLT] = {expr_lt, false},
      [CMP_ULT] = {expr_lt, false}, [CMP_SLE] = {expr_le, false}, [CMP_ULE] = {expr_le, false},
      [CMP_SGT] = {expr_lt, true},  [CMP_UGT] = {expr_lt, true},  [CMP_SGE] = {expr_le, true},
      [CMP_UGE] = {expr_le, true}};
  Analysis *analysis = block->function->subject->bound;
  Expr x = value_at(block, pair[meanings[predicate].is_swapped], signedness);
  Expr y = value_at(block, pair[!meanings[predicate].is_swapped], signedness);
  Expr claim = meanings[predicate].compare(analysis_pool(analysis), x, y);
  return facts_prove_thoroughly(analysis_facts_at(analysis, block->block), claim);
}

bool scev_prove(scev_block *block, scev_predicate predicate, scev_value *left, scev_value *right) {
  if (!block || !left || !right || !scev_function_analyze(block->function))
    return false;
  FUNCTION_GUARD(block->function, false);
  Value *pair[2];
  values_in_pair(block->function, left, right, pair);
  Predicate asked = predicate_from_public(block->function, predicate);
  // Equality means the same in both readings, and either may be the one that is known.
  return proves(block, asked, pair, predicate_signedness(asked)) ||
         (asked <= CMP_NE && proves(block, asked, pair, SIGNED));
}

// The result of the operation in unbounded integers.
static Expr exact_result(const scev_block *block, const Op *op, Signedness signedness) {
  ExprPool *pool = analysis_pool(block->function->subject->bound);
  Expr x = value_at(block, op->operands[0], signedness);
  Expr y = value_at(block, op->operands[1], op->code == OP_SHL ? UNSIGNED : signedness);
  if (op->code != OP_SHL)
    return (op->code == OP_ADD ? expr_add : op->code == OP_SUB ? expr_sub : expr_mul)(pool, x, y);
  // A larger amount gives poison anyway.
  y = expr_min(pool, y, expr_int(pool, op_result(op)->width - 1));
  return expr_mul(pool, x, expr_binary(pool, EXPR_POW, expr_int(pool, 2), y));
}

static bool never_wraps(const scev_block *block, const Op *op, Signedness signedness) {
  if (op->flags & (signedness == SIGNED ? FLAG_NSW : FLAG_NUW))
    return true;
  Analysis *analysis = block->function->subject->bound;
  ExprPool *pool = analysis_pool(analysis);
  Expr fits = expr_within(pool, exact_result(block, op, signedness),
                          interval_of_type(pool->arena, op_result(op)->width, signedness));
  return facts_prove_thoroughly(analysis_facts_at(analysis, block->block), fits);
}

static unsigned no_wrap_flags(scev_function *function, const Op *op) {
  if (!op || !op->block ||
      (op->code != OP_ADD && op->code != OP_SUB && op->code != OP_MUL && op->code != OP_SHL))
    return 0;
  const scev_block *block = block_handle(function, op->block);
  return (never_wraps(block, op, SIGNED) ? SCEV_NSW : 0) |
         (never_wraps(block, op, UNSIGNED) ? SCEV_NUW : 0);
}

unsigned scev_value_no_wrap(scev_value *value) {
  if (!value || !scev_function_analyze(value->function))
    return 0;
  FUNCTION_GUARD(value->function, 0);
  return no_wrap_flags(value->function, value_in(value->function, value)->def);
}

static Facts *facts_in(const scev_block *block) {
  return analysis_facts_at(block->function->subject->bound, reachable_block(block));
}

bool scev_holds(scev_block *block, const scev_expr *condition) {
  if (!block || !condition || !scev_function_analyze(block->function))
    return false;
  FUNCTION_GUARD(block->function, false);
  if (!expr_from_public(condition)->width)
    context_refuse(block->function->context, "only a condition can hold, and not an integer");
  Expr claim = function_import(block->function, condition);
  Facts *facts = facts_in(block);
  return facts_prove_thoroughly(facts, facts_simplify_operands(facts, claim));
}

static const scev_expr *public_number(scev_context *context, Int value) {
  return int_is_finite(value) ? expr_to_public(expr_const(context->pool, value)) : NULL;
}

bool scev_range(scev_block *block, const scev_expr *expr, const scev_expr **low,
                const scev_expr **high) {
  if (!block || !expr || !low || !high || !scev_function_analyze(block->function))
    return false;
  FUNCTION_GUARD(block->function, false);
  Facts *facts = facts_in(block);
  Expr e = facts_simplify(facts, function_import_integer(block->function, expr));
  *low = public_number(block->function->context, facts_lower_bound(facts, e));
  *high = public_number(block->function->context, facts_upper_bound(facts, e));
  return true;
}

const scev_expr *scev_multiple(scev_block *block, const scev_expr *expr) {
  if (!block || !expr || !scev_function_analyze(block->function))
    return NULL;
  FUNCTION_GUARD(block->function, NULL);
  Facts *facts = facts_in(block);
  Expr e = facts_simplify(facts, function_import_integer(block->function, expr));
  return public_number(block->function->context, facts_divisor(facts, e));
}

bool scev_is_invariant(scev_loop *loop, const scev_expr *expr) {
  if (!loop || !expr)
    return false;
  FUNCTION_GUARD(loop->function, false);
  const Evolution *evolution = &loop->function->evolution;
  Expr e = without_invariant_reads(evolution, loop->loop, function_import(loop->function, expr));
  return !varies_in(evolution, loop->loop, e);
}

const scev_expr *scev_loop_iteration(scev_loop *loop) {
  if (!loop)
    return NULL;
  FUNCTION_GUARD(loop->function, NULL);
  return function_publish(loop->function,
                          analysis_iteration(loop->function->subject->bound, loop->loop));
}

scev_loop *scev_expr_loop(scev_function *function, const scev_expr *expr) {
  if (!expr || !scev_function_analyze(function))
    return NULL;
  FUNCTION_GUARD(function, NULL);
  Expr e = function_import(function->same, expr);
  return loop_handle(function->same, innermost_loop_of(&function->same->evolution, e));
}

bool scev_recurrence(scev_loop *loop, const scev_expr *expr, const scev_expr **start,
                     const scev_expr **step) {
  if (!loop || !expr || !start || !step)
    return false;
  scev_function *function = loop->function;
  FUNCTION_GUARD(function, false);
  *start = *step = NULL;
  Line line;
  if (!recurrence_parts(&function->evolution, loop->loop, function_import_integer(function, expr),
                        &line))
    return false;
  *start = function_publish(function, line.start);
  *step = function_publish(function, line.step);
  return true;
}
