#include "report/ranked.h"

#include "base/escape.h"
#include "base/limits.h"
#include "cost/estimate.h"
#include "cost/shorten.h"
#include "cost/totals.h"
#include "cost/walks.h"
#include "cost/wraps.h"
#include "expr/rewrite.h"

// What is kept of a loop.
typedef struct {
  Totals *totals; // with the loop for their scope
  RankedBound trips;
  bool has_trips;
} Ranked;

static Totals *totals_for(Subject *subject, const Loop *scope) {
  return totals_new(basis_new(subject->bound, subject->function, subject->cfg, scope));
}

static Ranked *ranked_of(Subject *subject, const Loop *loop) {
  void **slot = map_slot(subject->arena, &subject->ranked, loop->index);
  if (!*slot)
    *slot =
        arena_copy(subject->arena, &(Ranked){.totals = totals_for(subject, loop)}, sizeof(Ranked));
  return *slot;
}

static bool has_source(Subject *subject) {
  return subject->debug && llvm_debug_function(subject->debug);
}

typedef struct {
  Subject *subject;
  const Basis *basis;
} Naming;

// Where the source is known, a measure of something that it has no name for tells a reader nothing.
static bool is_nameless_datum(void *context, Expr e) {
  const Naming *naming = context;
  const Datum *datum = expr_is_leaf(e) ? basis_datum(naming->basis, e) : NULL;
  return datum && has_source(naming->subject) &&
         value_display_name(naming->subject, datum->value).name.at[0] == '%';
}

static RankedBound finished(Subject *subject, const Basis *basis, RankedBound bound) {
  ExprPool *pool = analysis_pool(basis->analysis);
  if (!bound.count || has_bare_address(basis, bound.count) ||
      expr_find(pool, bound.count, 1, is_nameless_datum, &(Naming){subject, basis}))
    return (RankedBound){0};
  if (!bound.is_exact)
    bound.count = facts_simplify(analysis_entry_facts(basis->analysis, basis->scope),
                                 shortened(pool, bound.count));
  // Other questions to the same basis may assume more.
  Basis *own = arena_copy(subject->arena, basis, sizeof *basis);
  if (own->licence == LICENCE_VALUES) {
    own->stable.count = 0;
    own->condition = pool->always;
  }
  bound.basis = own;
  return bound;
}

// Every loop of every report may ask, so the allowance is small.
static RankedBound glance(Subject *subject, Totals *totals, const Loop *loop) {
  Basis *basis = totals_basis(totals);
  Budget *budget = &analysis_pool(basis->analysis)->budget;
  Allowance outer = has_source(subject) ? budget_open(budget, MAX_QUICK_RANKING_STEPS)
                                        : budget_open(budget, MAX_NO_DEBUG_RANKING_STEPS);
  totals_limit(totals, EFFORT_SMALL_NESTS);
  basis->licence = LICENCE_VALUES;
  RankedBound bound = {.count = total_trips(totals, loop)};
  if (!bound.count && basis->was_refused) {
    basis->licence = LICENCE_ASSUMPTIONS;
    bound.count = loop == basis->scope ? trips_of_walk(basis) : NULL;
    bound.is_exact = bound.count;
    bound.count = bound.count ? bound.count : total_trips(totals, loop);
  }
  budget_close(budget, outer);
  return finished(subject, basis, bound);
}

static bool needs_ranking(const LoopAnswer *answer) {
  bool has_formula =
      answer->trips.count || (answer->max_trips.count && !expr_is_const(answer->max_trips.count));
  return !has_formula && !is_telling(answer->constant_max_trips) && !answer->never_exits;
}

RankedBound ranked_trips(Subject *subject, const Loop *loop) {
  if (!needs_ranking(analysis_answer(subject->bound, loop)))
    return (RankedBound){0};
  Ranked *ranked = ranked_of(subject, loop);
  if (!ranked->has_trips)
    ranked->trips = glance(subject, ranked->totals, loop);
  ranked->has_trips = true;
  return ranked->trips;
}

// The outermost loop is asked about first, so that its own bound takes on no assumption of this
// one.
RankedBound ranked_total(Subject *subject, const Loop *loop) {
  const Loop *outermost = outermost_around(loop);
  if (needs_ranking(analysis_answer(subject->bound, outermost)) &&
      !ranked_trips(subject, outermost).count)
    return (RankedBound){0};
  return glance(subject, ranked_of(subject, outermost)->totals, loop);
}

static Int greatest_value(const Basis *basis, Expr count) {
  return int_max(INT_ZERO,
                 facts_upper_bound(analysis_entry_facts(basis->analysis, basis->scope), count));
}

Int ranked_most_trips(Subject *subject, const Loop *loop) {
  RankedBound bound = ranked_trips(subject, loop);
  return bound.count && bound.basis->licence == LICENCE_VALUES
             ? greatest_value(bound.basis, bound.count)
             : INT_INFINITY;
}

// What holds in the loops around it may be needed, and a total bounds each run too.
bool loop_is_bounded(Subject *subject, const Loop *loop, Int limit, Int *most) {
  bool is_bounded = subject_is_bounded(subject, loop, most);
  for (const Loop *scope = loop; scope && !(is_bounded && int_at_most(*most, limit));
       scope = scope->parent ? outermost_around(scope) : NULL) {
    Totals *totals = totals_for(subject, scope);
    Expr count = total_trips(totals, loop);
    is_bounded |= count != NULL;
    *most = count ? int_min(*most, greatest_value(totals_basis(totals), count)) : *most;
  }
  return is_bounded;
}

static Wording wording_for(Subject *subject, const Basis *basis) {
  return (Wording){subject, basis->analysis, basis->scope, .basis = basis};
}

void put_ranked(Subject *subject, Text *out, RankedBound bound, const char *unit) {
  Wording wording = wording_for(subject, bound.basis);
  if (*unit)
    wording_amount(&wording, out, bound.count, unit);
  else
    wording_formula(&wording, out, bound.count);
  wording_assumptions(&wording, out);
  wording_where(&wording, out);
}

void put_ranked_order(Subject *subject, Text *out, RankedBound bound) {
  Wording wording = wording_for(subject, bound.basis);
  wording_growth(&wording, out, with_falling_names(analysis_pool(wording.analysis), bound.count));
}

bool put_stall(Subject *subject, Text *out, const Loop *loop) {
  if (!needs_ranking(analysis_answer(subject->bound, loop)) || ranked_trips(subject, loop).count)
    return false;
  Totals *totals = ranked_of(subject, loop)->totals;
  Stall stall = totals_stall(totals);
  if (!stall.variable)
    return false;
  text_visible(out, value_display_name(subject, stall.variable).name);
  text_put(out, " may make no progress");
  if (stall.condition) {
    Wording wording = wording_for(subject, totals_basis(totals));
    text_put(out, ", if ");
    wording_formula(&wording, out, stall.condition);
    wording_where(&wording, out);
  }
  return true;
}
