// Finds what each parameter of a header becomes on a backedge, and asks the kinds what that makes
// it.
#include "scev/recurrence.h"

#include "scev/guards.h"
#include "scev/relevance.h"
#include "scev/translate.h"

Expr cycle_accumulated(const Cycle *cycle, Expr start, Expr step) {
  ExprPool *pool = cycle->pool;
  if (is_invariant(step, cycle->k))
    return expr_add(pool, start, expr_mul(pool, step, cycle->k));
  ExprVec operands = {0};
  if (!is_closed(step, cycle->k) || !addrec_operands(pool, step, cycle->k, &operands))
    return NULL;
  for (uint32_t d = 0; d < operands.count; d++)
    start =
        expr_add(pool, start, expr_mul(pool, operands.at[d], expr_binomial(pool, cycle->k, d + 1)));
  return start;
}

Expr cycle_after_start(const Cycle *cycle, Expr later) {
  ExprPool *pool = cycle->pool;
  Expr initial = facts_simplify(cycle->facts, addrec_initial(pool, later, cycle->k));
  if (facts_prove(cycle->facts, expr_eq(pool, initial, cycle->start)))
    return later;
  return expr_select(pool, expr_eq(pool, cycle->k, pool->zero), cycle->start, later);
}

const RecurrenceKind *recognize_cycle(Analysis *a, const LoopState *state, const Value *parameter,
                                      const Expr next[2], Expr form[2]) {
  const SymbolState *value = symbol_state(a, parameter);
  Cycle cycles[2];
  for (Signedness s = UNSIGNED; s <= SIGNED; s++) {
    bool is_known = value->start[s] && next[s];
    cycles[s] = (Cycle){a->pool,          a->facts,
                        parameter->width, s,
                        state->iteration, is_known ? lifted_symbol(a, parameter, s) : NULL,
                        value->start[s],  next[s]};
  }
  for (const RecurrenceKind *const *kind = recurrence_kinds; *kind; kind++) {
    if (!(*kind)->recognize)
      continue;
    for (Signedness s = UNSIGNED; s <= SIGNED; s++)
      form[s] = cycles[s].self ? (*kind)->recognize(&cycles[s]) : NULL;
    if (!form[UNSIGNED] && !form[SIGNED])
      continue;
    for (Signedness s = UNSIGNED; s <= SIGNED; s++)
      form[s] = form[s] ? form[s] : expr_wrap(a->pool, form[!s], parameter->width, s);
    return *kind;
  }
  return NULL;
}

const Value *unsolved_parameter(const Analysis *a, const LoopState *state, Expr e) {
  const Value *value = lifted_value(a, e);
  bool is_parameter = value && !value->def && value->owner == state->loop->header;
  return is_parameter && !symbol_state_if_made(a, value)->form[UNSIGNED] ? value : NULL;
}

static bool is_open(Analysis *a, const Value *parameter) {
  return parameter->width && is_relevant(a, parameter) && translate(a, parameter)->is_symbol &&
         !symbol_state(a, parameter)->form[UNSIGNED];
}

// What the edge gives the parameter, simplified at the current point.
static Expr incoming(Analysis *a, const Edge *edge, const Value *parameter, Signedness s) {
  if (s == SIGNED && parameter->type->kind == TYPE_POINTER)
    return NULL;
  Expr e = value_view(a, edge->arguments.at[parameter->index], s);
  Expr self = lifted_symbol(a, parameter, s);
  if (e->kind == EXPR_SUM && e->count == 1 && e->args[0] == self)
    return e;
  e = facts_simplify(a->facts, e);
  if (e->leaf < self->leaf)
    return e;
  Expr twin = lifted_symbol(a, parameter, !s);
  bool lifts_agree = expr_mentions(a->pool, e, twin) &&
                     int_sign(facts_range(a->facts, s == SIGNED ? self : twin).low) >= 0;
  return lifts_agree ? expr_replace(a->pool, e, twin, self) : e;
}

// Keeps in `common` what every edge so far has given.
static void gather(Analysis *a, const Edge *edge, const Value *parameter, bool is_first,
                   Expr common[2]) {
  for (Signedness s = UNSIGNED; s <= SIGNED; s++) {
    Expr e = is_first || common[s] ? incoming(a, edge, parameter, s) : NULL;
    common[s] = is_first || e == common[s] ? e : NULL;
  }
}

static bool is_varying_select(void *context, Expr e) {
  (void)context;
  return e->kind == EXPR_SELECT && e->args[0]->leaf == e->leaf;
}

// A step may depend on a flag that is set only in the first iteration. `e` may be NULL.
static Expr with_piecewise_forms(Analysis *a, const LoopState *state, Expr e) {
  if (!e || !expr_has_kind(e, EXPR_SELECT))
    return e;
  vec_each (parameter, &state->loop->header->parameters) {
    const SymbolState *value = symbol_state_if_made(a, *parameter);
    for (Signedness s = UNSIGNED; value && value->is_piecewise && s <= SIGNED; s++)
      e = expr_replace(a->pool, e, lifted_symbol(a, *parameter, s), value->form[s]);
  }
  return e;
}

static bool try_kinds(Analysis *a, const LoopState *state, const Value *parameter) {
  SymbolState *value = symbol_state(a, parameter);
  Expr next[2], form[2];
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    next[s] = with_piecewise_forms(a, state, value->next[s]);
  if (!memcmp(next, value->refused, sizeof next))
    return false;
  const RecurrenceKind *kind = recognize_cycle(a, state, parameter, next, form);
  if (!kind) {
    memcpy(value->refused, next, sizeof next);
    return false;
  }
  INVARIANT(is_closed(form[UNSIGNED], state->iteration) &&
            is_closed(form[SIGNED], state->iteration));
  value->kind = kind;
  memcpy(value->form, form, sizeof form);
  value->is_piecewise =
      expr_has_kind(form[UNSIGNED], EXPR_SELECT) &&
      expr_find(a->pool, form[UNSIGNED], state->iteration->leaf, is_varying_select, NULL);
  for (Signedness s = UNSIGNED; value->is_piecewise && s <= SIGNED; s++)
    analysis_narrow(a, parameter, s, facts_range(a->facts, form[s]));
  facts_refresh(a->facts, lifted_symbol(a, parameter, UNSIGNED)->leaves);
  return true;
}

// Most parameters need no more than what holds on entry.
static bool find_at_entry(Analysis *a, const LoopState *state) {
  bool found = false;
  vec_each (parameter, &state->loop->header->parameters) {
    if (!is_open(a, *parameter))
      continue;
    for (uint32_t i = 0; i < state->loop->backedges.count; i++)
      gather(a, state->loop->backedges.at[i], *parameter, !i, symbol_state(a, *parameter)->next);
    found |= try_kinds(a, state, *parameter);
  }
  return found;
}

// Nothing more can be learned of a parameter that is given a new load or call each time.
static bool may_have_recurrence(Analysis *a, const Loop *loop, const Value *parameter) {
  const Value *argument = loop->backedges.at[0]->arguments.at[parameter->index];
  const Value *source =
      is_open(a, parameter) ? lifted_value(a, translate(a, argument)->bits) : NULL;
  return is_open(a, parameter) &&
         (!source || !source->def || !loop_contains(a->cfg, loop, source->def->block));
}

// The branches that a backedge has passed may decide selections and rule out wraps.
static bool find_at_latches(Analysis *a, const LoopState *state) {
  const Loop *loop = state->loop;
  ValueVec open = {0};
  vec_each (parameter, &loop->header->parameters) {
    if (may_have_recurrence(a, loop, *parameter))
      vec_push(a->arena, &open, *parameter);
  }
  if (!open.count)
    return false;
  bool is_first = true, found = false;
  vec_each (edge, &loop->backedges) {
    move_to_edge(a, *edge);
    if (facts_are_contradictory(a->facts))
      continue;
    vec_each (parameter, &open) {
      gather(a, *edge, *parameter, is_first, symbol_state(a, *parameter)->next);
    }
    is_first = false;
  }
  move_to_entry(a, loop);
  vec_each (parameter, &open) {
    found |= try_kinds(a, state, *parameter);
  }
  return found;
}

// The commonest case: a flag says that a constant step does not wrap, under one reading at least.
// The other reading is then only a wrap of that one, and needs no thought.
static bool find_plain_counter(Analysis *a, const LoopState *state, const Value *parameter) {
  const Loop *loop = state->loop;
  if (loop->entries.count != 1 || loop->backedges.count != 1)
    return false;
  SymbolState *value = symbol_state(a, parameter);
  const ValueState *next = translate(a, loop->backedges.at[0]->arguments.at[parameter->index]);
  bool is_plain = false;
  for (Signedness s = UNSIGNED; s <= SIGNED; s++) {
    Expr e = next->may_leave[s] ? next->view[s] : NULL;
    bool steps = e && e->kind == EXPR_SUM && e->count == 1 && int_is(e->coefficients[0], 1) &&
                 e->args[0] == lifted_symbol(a, parameter, s);
    value->next[s] = steps ? e : NULL;
    value->start[s] = steps ? incoming(a, loop->entries.at[0], parameter, s) : NULL;
    is_plain |= steps;
  }
  return is_plain && try_kinds(a, state, parameter);
}

bool find_recurrences(Analysis *a, LoopState *state) {
  const Loop *loop = state->loop;
  move_to_entry(a, loop);
  bool found = false;
  vec_each (parameter, &loop->header->parameters) {
    if (!is_open(a, *parameter))
      continue;
    SymbolState *value = symbol_state(a, *parameter);
    value->refused[UNSIGNED] = value->refused[SIGNED] = NULL; // more may be known on entry now
    found |= find_plain_counter(a, state, *parameter);
    for (uint32_t i = 0; is_open(a, *parameter) && i < loop->entries.count; i++)
      gather(a, loop->entries.at[i], *parameter, !i, value->start);
  }
  // One parameter may depend on another, and that on a third.
  while (!is_over_budget(a) && (find_at_entry(a, state) || find_at_latches(a, state)))
    found = true;
  state->waits_for_inner_loop = false;
  vec_each (parameter, &loop->header->parameters) {
    if (!is_open(a, *parameter))
      continue;
    state->waits_for_inner_loop |=
        loop->last_inner > loop->index && may_have_recurrence(a, loop, *parameter);
    for (const RecurrenceKind *const *kind = recurrence_kinds; *kind; kind++)
      if ((*kind)->describe)
        (*kind)->describe(a, state, *parameter);
  }
  return found;
}
