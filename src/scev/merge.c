// Parameters where paths join: a selection among the incoming values where that can be written
// with what is defined at the join, and otherwise their common range and divisor.
#include "affine/tidy.h"
#include "scev/control.h"
#include "scev/guards.h"
#include "scev/relevance.h"
#include "scev/translate.h"

typedef struct {
  const Value *parameter;
  Expr *incoming[2]; // by edge; NULL for an edge that is never taken
  Interval range[2];
  Int divisor;
} Merge;

static bool is_uncounted_iteration(void *context, Expr e) {
  const Analysis *a = context;
  const Value *value = analysis_value_of(a, e);
  const Block *home = value ? value_block(value) : NULL;
  const Loop *loop = home ? loop_of(a, home) : analysis_loop_of(a, e);
  return loop && !loop_state(a, loop)->is_counted && !loop_encloses(loop, a->scope);
}

// Nothing but a cast reads a pointer as signed.
static Signedness last_reading(const Merge *merge) {
  return merge->parameter->type->kind == TYPE_POINTER ? UNSIGNED : SIGNED;
}

// The facts are those of the edge.
static void add_incoming(Analysis *a, Merge *merge, const Edge *edge, uint32_t index) {
  const Value *argument = edge->arguments.at[merge->parameter->index];
  for (Signedness s = UNSIGNED; s <= last_reading(merge); s++) {
    Expr e = merge->incoming[s][index] = facts_simplify(a->facts, value_view(a, argument, s));
    Interval range = facts_range(a->facts, e);
    if (e->kind == EXPR_SUM && e->count > 1)
      range = (Interval){facts_lower_bound(a->facts, e), facts_upper_bound(a->facts, e)};
    merge->range[s] = interval_hull(merge->range[s], range);
  }
  Expr e = merge->incoming[UNSIGNED][index];
  merge->divisor = int_gcd(a->arena, merge->divisor, facts_divisor(a->facts, e));
  if (expr_find(a->pool, e, 1, is_uncounted_iteration, a))
    symbol_state(a, merge->parameter)->is_settled = false; // worth another look
}

static Expr selection(Analysis *a, const Merge *merge, Signedness signedness) {
  const Block *block = merge->parameter->owner;
  const BlockInfo *info = cfg_info(a->cfg, block);
  // A truth value, as C makes of `c ? i < n : i > n`, has room for its comparisons.
  bool is_truth = interval_within(merge->range[UNSIGNED], (Interval){INT_ZERO, INT_ONE});
  // So has a value of an inlined function, whose symbol would mean nothing to the user.
  Str name = merge->parameter->name;
  bool is_inlined = a->cfg->is_expanded && (!name.length || str_starts_with(name, "%#"));
  uint32_t most =
      (is_truth || is_inlined || (a->cfg->is_expanded && a->scope) ? 3 : 1) * MAX_EXPANSION_SIZE;
  Expr result = NULL;
  for (uint32_t i = info->predecessors.count; i--;) {
    Expr incoming = merge->incoming[signedness][i];
    if (!incoming || incoming == result)
      continue;
    if (incoming->size > most || !is_available(a, incoming, block))
      return NULL;
    Expr taken = result ? reaching_edge(a, info->dominator, info->predecessors.at[i]) : NULL;
    if (result && (!taken || result->size > most || taken->size > 2 * MAX_EXPANSION_SIZE))
      return NULL;
    result =
        result ? expr_select(a->pool, facts_simplify(a->facts, taken), incoming, result) : incoming;
  }
  if (!result || result->size > most || !is_available(a, result, block))
    return NULL;
  if (result->kind != EXPR_SELECT ||
      (a->scope && !is_invariant(result, loop_state(a, a->scope)->iteration)))
    return result;
  // For an invariant choice the symbol is better: it has a range, and the solver does not split it.
  bool compares_arms =
      (result->args[0]->leaves & ~(result->args[1]->leaves | result->args[2]->leaves)) == 0;
  result = compares_arms ? tidy(a->facts, result) : result;
  return result->kind == EXPR_SELECT && !is_inlined ? NULL : result;
}

static void conclude(Analysis *a, const Merge *merge) {
  const Value *parameter = merge->parameter;
  SymbolState *state = symbol_state(a, parameter);
  bool are_alike = !memcmp(merge->incoming[UNSIGNED], merge->incoming[SIGNED],
                           cfg_info(a->cfg, parameter->owner)->predecessors.count * sizeof(Expr));
  Expr forms[2] = {selection(a, merge, UNSIGNED)};
  forms[SIGNED] = are_alike ? forms[UNSIGNED] : selection(a, merge, SIGNED);
  for (Signedness s = UNSIGNED; s <= SIGNED; s++) {
    bool other_is_plainer =
        forms[!s] &&
        (!forms[s] || (forms[s]->kind == EXPR_SELECT && forms[!s]->kind != EXPR_SELECT));
    state->form[s] =
        other_is_plainer ? expr_wrap(a->pool, forms[!s], parameter->width, s) : forms[s];
    if (s <= last_reading(merge))
      analysis_narrow(a, parameter, s, merge->range[s]);
  }
  state->divisor = int_gcd(a->arena, merge->divisor, int_pow2(a->arena, parameter->width));
  facts_refresh_range(a->facts, lifted_symbol(a, parameter, UNSIGNED));
}

static bool wants_settling(Analysis *a, const Value *parameter) {
  return parameter->width && is_relevant(a, parameter) && translate(a, parameter)->is_symbol &&
         !symbol_state(a, parameter)->is_settled;
}

static bool is_forward_join(const Analysis *a, const BlockInfo *info) {
  vec_each (edge, &info->predecessors) {
    if (cfg_info(a->cfg, (*edge)->from)->order >= info->order)
      return false;
  }
  return true;
}

// A variable of a loop or of another merge may stand for an expression in any leaves.
static bool is_computed_on_the_way(void *context, Expr e) {
  const Value *value = analysis_value_of(context, e);
  return value && !value->def;
}

void settle_merge(Analysis *a, const Block *block) {
  const BlockInfo *info = cfg_info(a->cfg, block);
  if (a->is_frozen || a->merge_depth == MAX_MERGE_DEPTH || !is_forward_join(a, info) ||
      facts_are_contradictory(a->facts))
    return;
  Vec(Merge *) merges = {0};
  vec_each (parameter, &block->parameters) {
    if (!wants_settling(a, *parameter))
      continue;
    Interval nothing = {INT_INFINITY, INT_MINUS_INFINITY};
    Merge *merge = arena_new(a->arena, Merge);
    *merge = (Merge){*parameter, .range = {nothing, nothing}};
    for (Signedness s = UNSIGNED; s <= SIGNED; s++)
      merge->incoming[s] = arena_array(a->arena, Expr, info->predecessors.count);
    symbol_state(a, *parameter)->is_settled = true;
    vec_push(a->arena, &merges, merge);
  }
  if (!merges.count)
    return;
  a->merge_depth++;
  uint32_t first_below = block_state(a, info->dominator)->last_leaf + 1;
  for (uint32_t i = 0; i < info->predecessors.count; i++) {
    uint32_t mark = facts_mark(a->facts);
    uint64_t leaves = a->tracks_everything ? ALL_LEAVES : 0;
    vec_each (merge, &merges) {
      Expr e =
          translate(a, info->predecessors.at[i]->arguments.at[(*merge)->parameter->index])->bits;
      leaves |=
          expr_find(a->pool, e, first_below, is_computed_on_the_way, a) ? ALL_LEAVES : e->leaves;
    }
    assume_path(a, info->dominator, info->predecessors.at[i], leaves);
    for (uint32_t j = 0; j < merges.count && !facts_are_contradictory(a->facts); j++)
      add_incoming(a, merges.at[j], info->predecessors.at[i], i);
    facts_release(a->facts, mark);
  }
  a->merge_depth--;
  vec_each (merge, &merges) {
    conclude(a, *merge);
  }
}
