#include "scev/exits.h"

#include "scev/control.h"
#include "scev/defined.h"
#include "scev/guards.h"
#include "scev/reads.h"
#include "scev/recurrence.h"
#include "scev/relevance.h"
#include "scev/trips.h"

static Expr restate_rule(Rewriter *rewriter, Expr e) {
  const LoopContext *within = rewriter->context;
  if (!expr_is_comparison(e))
    return e->width ? NULL : e;
  for (const RecurrenceKind *const *kind = recurrence_kinds; *kind; kind++) {
    Expr restated = (*kind)->restate ? (*kind)->restate(within->analysis, within->state, e) : NULL;
    if (restated)
      return restated;
  }
  return e;
}

static void add_test(Analysis *a, LoopState *state, const Block *block, Expr leaves) {
  ExitTest test = {.block = block};
  Rewriter restater = {a->pool, restate_rule, &(LoopContext){a, state},
                       .first_leaf = state->iteration->leaf + 1};
  test.leaves = with_invariant_reads(a, state, rewrite(&restater, leaves));
  test.leaves = test.leaves == leaves ? leaves : facts_simplify(a->facts, test.leaves);
  admit_status_or_limit(a, state, test.leaves);
  test.modelled = with_stable_reads(a, state, test.leaves, &test.stable);
  vec_push(a->arena, &state->tests, test);
}

// When control leaves by one of these edges of one block; NULL if no value decides that.
static Expr leaving(Analysis *a, Edge *const *edges, uint32_t count) {
  Expr any = a->pool->never;
  for (uint32_t i = 0; i < count; i++) {
    Expr taken = edge_is_undefined(edges[i]) ? a->pool->never : edge_condition(a, edges[i]);
    if (!taken || is_over_budget(a) || budget_exceeds(budget_of(a), any->size, MAX_COUNT_SIZE))
      return NULL;
    any = expr_or(a->pool, any, taken);
  }
  return any;
}

static bool is_wrap(void *context, Expr e) {
  (void)context;
  return e->kind == EXPR_MOD || e->kind == EXPR_TRUNC;
}

// `leaves` simplified at the terminator of its block.
static Expr simplified_exit(Analysis *a, LoopState *state, const Edge *edge, Expr leaves) {
  const Op *terminator = edge->from->last;
  ExprVec defined = {0};
  uint32_t unconditional = 0;
  move_to_end(a, edge->from);
  if (facts_are_contradictory(a->facts))
    return a->pool->never;
  // The solver decides a sole exit as well as a proof would.
  leaves =
      (state->loop->exits.count == 1 ? facts_simplify_operands : facts_simplify)(a->facts, leaves);
  bool is_certain = cfg_dominates_latches(a->cfg, edge->from, state->loop);
  // An equality is solved exactly, wraps and all.
  bool has_wrap = leaves->kind != EXPR_ZERO &&
                  (expr_has_kind(leaves, EXPR_MOD) || expr_has_kind(leaves, EXPR_TRUNC)) &&
                  expr_find(a->pool, leaves, state->iteration->leaf, is_wrap, NULL);
  if ((is_certain || has_wrap) && terminator->operand_count && terminator->operands[0]->width &&
      terminator->edge_count > 1)
    unconditional =
        add_definedness(a, terminator->operands[0], edge != terminator->edges, &defined);
  if (terminator->code != OP_BRANCH)
    defined.count = unconditional;
  for (uint32_t i = 0; is_certain && i < defined.count && state->tests.count < MAX_ASSUMED_EXITS;
       i++)
    vec_push(a->arena, &state->defined, defined.at[i]);
  if (is_certain && edge == state->loop->exits.at[0])
    state->always_defined = unconditional;
  if (!has_wrap)
    return leaves;
  for (uint32_t i = 0; i < unconditional; i++)
    facts_learn(a->facts, defined.at[i]);
  return facts_are_contradictory(a->facts) ? leaves : facts_simplify(a->facts, leaves);
}

// The condition of an exit that some iterations go around includes that of getting to it.
static Expr with_path_condition(Analysis *a, const LoopState *state, const Block *block,
                                Expr leaves) {
  const Block *above = block;
  while (!cfg_dominates_latches(a->cfg, above, state->loop))
    above = cfg_info(a->cfg, above)->dominator;
  if (above == block)
    return leaves;
  if (loop_of(a, block) != state->loop || loop_of(a, above) != state->loop)
    return NULL;
  Expr reached = reaching_block(a, above, block, state->loop);
  if (!reached)
    return NULL;
  move_to_end(a, above);
  return expr_and(a->pool, facts_simplify(a->facts, reached), leaves);
}

// Once one exit is beyond counting, the others matter only as bounds.
static bool may_bound(Analysis *a, const LoopState *state, const Block *block) {
  return block->last->operand_count &&
         a->relevance[block->last->operands[0]->id] & FOLLOWS_PARAMETER &&
         (cfg_dominates_latches(a->cfg, block, state->loop) || loop_is_small(state->loop));
}

// Alternatives that all can be solved are best solved together.
static bool are_solved_together(const LoopState *state, Expr any) {
  return any->size < MAX_VALUE_SIZE && is_closed(any, state->iteration) &&
         any->args[any->count - 1]->kind == EXPR_ALL;
}

static void add_exit(Analysis *a, LoopState *state, Edge *const *edges, uint32_t count) {
  const Block *block = edges[0]->from;
  if (state->lacks_count && !may_bound(a, state, block)) {
    vec_push(a->arena, &state->tests, (ExitTest){.block = block, .is_skipped = true});
    return;
  }
  Expr leaves = leaving(a, edges, count);
  if (leaves && leaves != a->pool->never)
    leaves = simplified_exit(a, state, edges[0], leaves);
  if (leaves == a->pool->never)
    return;
  Expr whole = leaves ? with_path_condition(a, state, block, leaves) : NULL;
  if (!whole)
    vec_push(a->arena, &state->tests, (ExitTest){.block = block, .is_skipped = leaves != NULL});
  else if (whole->kind == EXPR_ANY ? are_solved_together(state, whole) : whole != a->pool->never)
    add_test(a, state, block, whole);
  else
    for (uint32_t i = 0; i < whole->count; i++)
      add_test(a, state, block, whole->args[i]);
}

void find_exit_tests(Analysis *a, LoopState *state) {
  const EdgeVec *exits = &state->loop->exits;
  for (uint32_t first = 0, end = 0; first < exits->count; first = end) {
    while (end < exits->count && exits->at[end]->from == exits->at[first]->from)
      end++;
    uint32_t before = state->tests.count;
    add_exit(a, state, exits->at + first, end - first);
    for (uint32_t i = before; i < state->tests.count; i++)
      state->lacks_count |= !state->tests.at[i].modelled;
  }
  move_to_entry(a, state->loop);
  vec_each (fact, &state->defined)
    *fact = with_invariant_reads(a, state, *fact);
}

// Where the exit is `k == c` and c is a bound already, `k != c` adds nothing, so it is not assumed.
static bool is_informative(const LoopState *state, const ExitTest *test) {
  return test->leaves && test->leaves->leaves & state->iteration->leaves &&
         !(test->bound && test->leaves->kind == EXPR_ZERO);
}

void assume_no_overflow(Analysis *a, const LoopState *state) {
  vec_each (fact, &state->defined)
    facts_assume(a->facts, *fact);
}

void assume_loop_goes_on(Analysis *a, const LoopState *state) {
  vec_each (fact, &state->defined)
    if (is_invariant(*fact, state->iteration))
      facts_assume(a->facts, *fact);
  for (uint32_t i = 0; i < state->tests.count && i < MAX_ASSUMED_EXITS; i++)
    if (is_informative(state, &state->tests.at[i]))
      facts_assume(a->facts, expr_not(a->pool, state->tests.at[i].leaves));
}

// Whether an iteration that has begun is sure to get to the first exit.
static bool reaches_first_exit(Analysis *a, LoopState *state) {
  const Loop *loop = state->loop;
  const Block *block = loop->exits.at[0]->from;
  if (loop->has_irreducible ||
      (loop->last_inner > loop->index &&
       cfg_info(a->cfg, a->cfg->loops.at[loop->index + 1]->header)->order <=
           cfg_info(a->cfg, block)->order))
    return false;
  return !memory_effects(a->memory, loop).may_leave || has_no_effect_until(a, loop, block);
}

void assume_next_iteration_defined(Analysis *a, LoopState *state) {
  if (!state->always_defined || !reaches_first_exit(a, state))
    return;
  for (uint32_t i = 0; i < state->always_defined; i++)
    if (state->defined.at[i]->leaf == state->iteration->leaf)
      facts_assume(a->facts, addrec_shifted(a->pool, state->defined.at[i], state->iteration, 1));
}

void assume_guard_defined(Analysis *a, const LoopState *state) {
  const Edge *entry = sole_entry(a, state->loop->header);
  if (entry && entry->from->last->edge_count == 1)
    entry = sole_entry(a, entry->from);
  if (!entry || entry->from->last->code != OP_BRANCH)
    return;
  ExprVec defined = {0};
  add_definedness(a, entry->from->last->operands[0], entry == entry->from->last->edges, &defined);
  vec_each (fact, &defined) {
    facts_assume(a->facts, *fact);
  }
}

// By induction: it holds at first, and an iteration that takes a backedge keeps it so.
static bool stays_in_range(Analysis *a, const LoopState *state, const Solution *solution) {
  Expr in_range = solution->in_range;
  uint32_t mark = facts_mark(a->facts);
  facts_assume(a->facts, in_range);
  facts_learn(a->facts, expr_not(a->pool, solution->model));
  assume_no_overflow(a, state);
  assume_loop_goes_on(a, state);
  Expr next = facts_simplify(a->facts, addrec_shifted(a->pool, in_range, state->iteration, 1));
  bool holds = facts_prove(a->facts, next);
  facts_release(a->facts, mark);
  return holds;
}

// The first exit is tested in every run, so what keeps it from branching on poison may be used.
static bool holds_if_defined(Analysis *a, const LoopState *state, Solution *solution,
                             Expr condition) {
  if (facts_prove(a->facts, condition))
    return true;
  uint32_t mark = facts_mark(a->facts);
  for (uint32_t i = 0; i < state->always_defined; i++)
    if (is_closed(state->defined.at[i], state->iteration))
      facts_learn(a->facts, addrec_initial(a->pool, state->defined.at[i], state->iteration));
  bool holds = facts_mark(a->facts) != mark && facts_prove(a->facts, condition);
  facts_release(a->facts, mark);
  // Unless a call ends the run before that. Then the count still has to be at least 0.
  if (holds && memory_effects(a->memory, state->loop).may_leave)
    solution->first = facts_simplify(a->facts, expr_max(a->pool, a->pool->zero, solution->first));
  return holds;
}

// Proves what it can of the conditions that the solver has left.
static void discharge(Analysis *a, const LoopState *state, Solver *solver, Solution *solution) {
  ExprPool *pool = a->pool;
  if (solution->in_range != pool->always && stays_in_range(a, state, solution))
    solution->in_range = pool->always;
  if (solution_is_certain(solver, solution))
    return;
  if (holds_if_defined(a, state, solution, solution->fires))
    solution->fires = pool->always;
  if (holds_if_defined(a, state, solution, solution->assumed))
    solution->assumed = pool->always;
  Expr fits = solver_at(solver, solution->in_range, solution->first);
  if (solution->fires != pool->always)
    return;
  if (holds_if_defined(a, state, solution, fits))
    fits = pool->always;
  if (solution->wraps_for_ever || fits == pool->always) {
    solution->fires = fits;
    solution->in_range = pool->always;
  }
}

Expr solve_outright(Analysis *a, const LoopState *state, Expr leaves) {
  Solver solver = solver_new(a->facts, state->iteration);
  Solution solution;
  if (!is_closed(leaves, state->iteration) || !solve(&solver, leaves, &solution))
    return NULL;
  discharge(a, state, &solver, &solution);
  return solution_is_certain(&solver, &solution) ? solution.first : NULL;
}

Expr solution_condition(Analysis *a, const LoopState *state, const Solution *solution) {
  Expr fits = expr_replace(a->pool, solution->in_range, state->iteration, solution->first);
  return expr_and(a->pool, solution->fires, expr_and(a->pool, solution->assumed, fits));
}

void solve_exit_tests(Analysis *a, LoopState *state) {
  move_to_entry(a, state->loop);
  vec_each (test, &state->tests) {
    if (!test->modelled || !is_closed(test->modelled, state->iteration) || is_over_budget(a))
      continue;
    Solver solver = solver_new(a->facts, state->iteration);
    test->is_solved = solve(&solver, test->modelled, &test->solution);
    if (test->is_solved)
      discharge(a, state, &solver, &test->solution);
    INVARIANT(!test->is_solved || !(solver_varies(&solver, test->solution.first) ||
                                    solver_varies(&solver, test->solution.fires) ||
                                    solver_varies(&solver, test->solution.assumed)));
    if (test->is_solved && solution_is_certain(&solver, &test->solution) && !test->stable.count)
      test->bound = test->solution.first;
  }
}
