// A comparison of a quotient by something positive, as in `i <= n / i` or of a variable that is
// halved, is multiplied out. Other kinds solve what is left.
#include "scev/kind.h"

static Expr is_at_least(ExprPool *pool, Expr quotient, Expr n) {
  Expr x = quotient->args[0], d = quotient->args[1];
  Expr reaches = expr_le(pool, expr_mul(pool, n, d), x);
  if (quotient->kind == EXPR_FLOORDIV)
    return reaches;
  return expr_select(pool, expr_lt(pool, pool->zero, n), reaches,
                     expr_lt(pool, expr_mul(pool, expr_plus(pool, n, -1), d), x));
}

// c*q + rest >= 0 bounds the quotient q on one side, and c*q + rest == 0 on both.
static Expr multiplied_out(ExprPool *pool, Expr comparison, Term term) {
  Expr q = term.atom, rest = expr_without(pool, comparison->args[0], term);
  Expr c = expr_const(pool, int_abs(pool->arena, term.coefficient));
  Expr target = int_sign(term.coefficient) > 0 ? expr_neg(pool, rest) : rest;
  Expr at_least = is_at_least(pool, q, expr_ceildiv(pool, target, c));
  Expr at_most =
      expr_not(pool, is_at_least(pool, q, expr_plus(pool, expr_floordiv(pool, target, c), 1)));
  if (comparison->kind == EXPR_NONNEGATIVE)
    return int_sign(term.coefficient) > 0 ? at_least : at_most;
  Expr equals =
      q->kind == EXPR_TRUNCDIV && rest == pool->zero
          ? expr_lt(pool, expr_max(pool, q->args[0], expr_neg(pool, q->args[0])), q->args[1])
          : expr_and(pool, at_least, at_most);
  return comparison->kind == EXPR_ZERO ? equals : expr_not(pool, equals);
}

static bool solve_quotient(Solver *solver, Expr comparison, Solution *solution) {
  Expr e = comparison->args[0];
  for (uint32_t i = expr_term_count(e); i--;) {
    Term term = expr_term(e, i);
    if ((term.atom->kind != EXPR_FLOORDIV && term.atom->kind != EXPR_TRUNCDIV) ||
        !solver_varies(solver, term.atom) ||
        !facts_prove_at_least(solver->facts, term.atom->args[1], INT_ONE))
      continue;
    // Dividing a rest that varies would only trade one quotient for another.
    if (!int_is(int_abs(solver->pool->arena, term.coefficient), 1) &&
        solver_varies(solver, expr_without(solver->pool, e, term)))
      continue;
    Expr plain = facts_simplify(solver->facts, multiplied_out(solver->pool, comparison, term));
    return plain != comparison && solve(solver, plain, solution);
  }
  return false;
}

const RecurrenceKind quotient_kind = {"quotient", .solve = solve_quotient};
