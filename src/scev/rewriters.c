#include "scev/rewriters.h"

#include "expr/rewrite.h"

// A move of an expression to another iteration of a loop.
typedef struct {
  const Evolution *evolution;
  const Loop *loop;
  Expr iteration;       // that it is moved to
  const EdgeVec *edges; // that give the header's parameters their values there; or NULL
  bool has_failed;
} Move;

// What all the edges give a parameter of the header; or NULL.
static Expr argument_of(const Move *move, const Value *parameter, Signedness signedness) {
  const Edge *first = move->edges->at[0];
  const Value *argument = first->arguments.at[parameter->index];
  vec_each (edge, move->edges)
    if ((*edge)->arguments.at[parameter->index] != argument)
      return NULL;
  const Block *block = move->edges == &move->loop->entries ? move->loop->header
                       : move->edges->count == 1           ? first->from
                                                           : value_block(argument);
  if (!loop_contains(move->evolution->cfg, move->loop, block))
    block = move->loop->header;
  return analysis_value_at(move->evolution->analysis, argument, signedness, block);
}

static Expr move_leaf(Rewriter *rewriter, Expr e) {
  Move *move = rewriter->context;
  const Value *value = value_lifted_by(move->evolution, e);
  if (!value && !expr_is_leaf(e))
    return NULL;
  if (e == analysis_iteration(move->evolution->analysis, move->loop))
    return move->iteration;
  if (!varies_in(move->evolution, move->loop, e))
    return e;
  bool is_parameter = value && !value->def && value->owner == move->loop->header;
  Expr moved = is_parameter && move->edges
                   ? argument_of(move, value, e->kind == EXPR_SEXT ? SIGNED : UNSIGNED)
                   : NULL;
  move->has_failed |= !moved;
  return moved ? moved : e;
}

static Expr moved(Move move, Expr e) {
  Rewriter rewriter = {analysis_pool(move.evolution->analysis), move_leaf, &move, .first_leaf = 1};
  e = rewrite(&rewriter, without_invariant_reads(move.evolution, move.loop, e));
  return move.has_failed ? NULL : e;
}

Expr rewrite_on_entry(const Evolution *evolution, const Loop *loop, Expr e) {
  Expr first = analysis_pool(evolution->analysis)->zero;
  e = moved((Move){evolution, loop, first, .edges = &loop->entries}, e);
  return e && !varies_in(evolution, loop, e) ? e : NULL;
}

Expr rewrite_post_increment(const Evolution *evolution, const Loop *loop, Expr e) {
  Analysis *analysis = evolution->analysis;
  Expr next = expr_plus(analysis_pool(analysis), analysis_iteration(analysis, loop), 1);
  return moved((Move){evolution, loop, next, .edges = &loop->backedges}, e);
}

Expr rewrite_shifted(const Evolution *evolution, const Loop *loop, Expr e, Expr distance) {
  Analysis *analysis = evolution->analysis;
  Expr other = expr_add(analysis_pool(analysis), analysis_iteration(analysis, loop), distance);
  return moved((Move){evolution, loop, .iteration = other}, e);
}

typedef struct {
  const Evolution *evolution;
  const Block *block;
  bool has_failed;
} Scope;

static Expr last_iteration(Rewriter *rewriter, Expr e) {
  Scope *scope = rewriter->context;
  Analysis *analysis = scope->evolution->analysis;
  const Loop *loop = e->kind == EXPR_ITERATION ? analysis_loop_of(analysis, e) : NULL;
  if (!loop || loop_contains(scope->evolution->cfg, loop, scope->block))
    return NULL;
  Expr count = analysis_answer(analysis, loop)->exact.count;
  scope->has_failed |= !count;
  return count ? rewrite(rewriter, count) : e;
}

Expr rewrite_at_scope(const Evolution *evolution, const Block *block, Expr e) {
  if (!is_defined_in(evolution, block, e))
    return NULL;
  Scope scope = {evolution, .block = block};
  Facts *facts = analysis_facts_at(evolution->analysis, block);
  Rewriter rewriter = {facts_pool(facts), last_iteration, &scope, .first_leaf = 1};
  e = rewrite(&rewriter, facts_simplify(facts, e));
  return scope.has_failed ? NULL : facts_simplify(facts, e);
}

static Expr simplified_on_edge(Analysis *analysis, const Edge *edge, Expr e) {
  ExprPool *pool = analysis_pool(analysis);
  const Op *branch = edge->from->last;
  Expr taken = pool->always;
  if (branch->code == OP_BRANCH) {
    taken = analysis_truth_at(analysis, branch->operands[0], edge->from);
    taken = edge == branch->edges ? taken : expr_not(pool, taken);
  }
  return facts_simplify_assuming(analysis_facts_at(analysis, edge->from), taken, e);
}

Expr rewrite_on_backedge(const Evolution *evolution, const Loop *loop, Expr e) {
  Expr common = NULL;
  vec_each (edge, &loop->backedges) {
    Expr simpler = simplified_on_edge(evolution->analysis, *edge, e);
    if (simpler && common && simpler != common)
      return e;
    common = simpler ? simpler : common;
  }
  return common ? common : e;
}

typedef struct {
  const Evolution *evolution;
  const Loop *loop;
  Facts *facts;   // on entry
  Expr last;      // no iteration is later than this one; NULL if none is known
  Expr condition; // what has been taken for granted
} Entry;

static Entry entry_of(const Evolution *evolution, const Loop *loop) {
  analysis_facts_at(evolution->analysis, loop->header); // so that all guards are known
  Facts *facts = analysis_entry_facts(evolution->analysis, loop);
  return (Entry){evolution, loop, facts, .condition = facts_pool(facts)->always};
}

// The facts take the loops inside for finished, so they see only the parts that do not vary.
static Expr simplify_invariant(Rewriter *rewriter, Expr e) {
  const Entry *entry = rewriter->context;
  if (expr_is_lifted_symbol(e) && varies_in(entry->evolution, entry->loop, e))
    return e;
  bool is_value = !e->width || e->kind >= EXPR_NONNEGATIVE;
  return is_value && !varies_in(entry->evolution, entry->loop, e) ? facts_simplify(entry->facts, e)
                                                                  : NULL;
}

Expr rewrite_under_guards(const Evolution *evolution, const Loop *loop, Expr e) {
  Entry entry = entry_of(evolution, loop);
  return rewrite(&(Rewriter){facts_pool(entry.facts), simplify_invariant, &entry, .first_leaf = 1},
                 e);
}

// `e` where nothing varies but the iteration; or NULL.
static Expr closed_form(const Evolution *evolution, const Loop *loop, Expr e) {
  return moved((Move){evolution, loop, .iteration = analysis_iteration(evolution->analysis, loop)},
               e);
}

bool recurrence_parts(const Evolution *evolution, const Loop *loop, Expr e, Line *parts) {
  ExprPool *pool = analysis_pool(evolution->analysis);
  Expr k = analysis_iteration(evolution->analysis, loop);
  ExprVec operands = {0};
  e = closed_form(evolution, loop, e);
  if (!e || !addrec_operands(pool, e, k, &operands))
    return false;
  *parts = (Line){operands.at[0], addrec_new(pool, k, operands.at + 1, operands.count - 1)};
  return true;
}

// A wrapped line is the line through its first value, with the step of least size, for as long as
// that stays in the range. It is monotone, so it does if it is in the range at the last iteration.
static Expr unwrap(Rewriter *rewriter, Expr e) {
  Entry *entry = rewriter->context;
  ExprPool *pool = rewriter->pool;
  Expr k = analysis_iteration(entry->evolution->analysis, entry->loop);
  if (!expr_mentions(pool, e, k))
    return e;
  Wrap wrap;
  Line line;
  if (!entry->last || !expr_as_wrap(pool, e, &wrap) ||
      !expr_as_line(pool, rewrite(rewriter, wrap.inner), k, &line))
    return NULL;
  Expr start = facts_simplify(entry->facts, addrec_initial(pool, e, k)), step = line.step;
  if (int_is_pow2(wrap.modulus))
    step = facts_simplify(entry->facts,
                          expr_wrap(pool, step, int_trailing_zeros(wrap.modulus), SIGNED));
  Expr end = expr_add(pool, start, expr_mul(pool, step, entry->last));
  entry->condition = expr_and(pool, entry->condition, expr_within(pool, end, wrap.range));
  return expr_add(pool, start, expr_mul(pool, step, k));
}

Expr rewrite_as_recurrence(const Evolution *evolution, const Loop *loop, Expr e, Expr *condition) {
  const LoopAnswer *answer = analysis_answer(evolution->analysis, loop);
  bool is_predicated = answer->predicated.count && !answer->predicated.stable.count;
  const Claim *last = is_predicated ? &answer->predicated : &answer->symbolic_max;
  if (!(e = closed_form(evolution, loop, e)))
    return NULL;
  Entry entry = entry_of(evolution, loop);
  ExprPool *pool = facts_pool(entry.facts);
  entry.last = last->stable.count ? NULL : last->count;
  Expr result = rewrite(&(Rewriter){pool, unwrap, &entry, .first_leaf = 1}, e);
  if (result != e && last->condition)
    entry.condition = expr_and(pool, entry.condition, last->condition);
  *condition = facts_simplify(entry.facts, entry.condition);
  Expr k = analysis_iteration(evolution->analysis, loop);
  return *condition != pool->never && addrec_operands(pool, result, k, &(ExprVec){0}) ? result
                                                                                      : NULL;
}
