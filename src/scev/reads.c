#include "scev/reads.h"

#include "prepare/prepare.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

typedef struct {
  Analysis *analysis;
  LoopState *state;
  ValueVec *stable; // NULL if nothing may be assumed
  bool is_in_step;  // of a recurrence
} Hoister;

static bool has_read(const ValueVec *reads, const Value *read) {
  vec_each (other, reads)
    if (*other == read)
      return true;
  return false;
}

ValueVec reads_union(Analysis *a, ValueVec x, ValueVec y) {
  if (!x.count || !y.count)
    return x.count ? x : y;
  ValueVec both = {0};
  vec_each (read, &x)
    vec_push(a->arena, &both, *read);
  vec_each (read, &y)
    if (!has_read(&x, *read))
      vec_push(a->arena, &both, *read);
  return both;
}

static Expr hoist_rule(Rewriter *rewriter, Expr e);

static Expr hoisted(Hoister *hoister, Expr e) {
  uint32_t first_leaf = hoister->state->iteration->leaf + 1;
  if (e->leaf < first_leaf)
    return e;
  return rewrite(
      &(Rewriter){hoister->analysis->pool, hoist_rule, hoister, .first_leaf = first_leaf}, e);
}

// The recurrence of a parameter whose step is read in the loop. It rests on that read, so it is not
// kept with the parameter.
static Expr hoisted_recurrence(Hoister *hoister, const Value *parameter, Signedness signedness) {
  Analysis *a = hoister->analysis;
  const SymbolState *value = symbol_state(a, parameter);
  ValueVec stable = {0};
  Hoister step = {a, hoister->state, hoister->stable ? &stable : NULL, true};
  Expr next[2], form[2];
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    next[s] = value->next[s] ? hoisted(&step, value->next[s]) : NULL;
  if (!memcmp(next, value->next, sizeof next) ||
      !recognize_cycle(a, hoister->state, parameter, next, form))
    return NULL;
  if (hoister->stable)
    *hoister->stable = reads_union(a, *hoister->stable, stable);
  return form[signedness];
}

// Whether the read may be taken for its value on entry. If that is an assumption, it is noted.
static bool may_hoist(Hoister *hoister, const HoistedRead *read) {
  if (!read || !read->on_entry || read->stability == READ_INVARIANT)
    return read && read->on_entry;
  if (!hoister->stable ||
      (read->stability == READ_ACTS && !has_read(&hoister->state->admitted, read->read)))
    return false;
  ValueVec one = {0};
  vec_push(hoister->analysis->arena, &one, read->read);
  *hoister->stable = reads_union(hoister->analysis, *hoister->stable, one);
  return true;
}

static Expr hoist_rule(Rewriter *rewriter, Expr e) {
  Hoister *hoister = rewriter->context;
  Analysis *a = hoister->analysis;
  if (!expr_is_lifted_symbol(e))
    return NULL;
  Signedness signedness = e->kind == EXPR_SEXT;
  if (!hoister->is_in_step && unsolved_parameter(a, hoister->state, e))
    return hoisted_recurrence(hoister, lifted_value(a, e), signedness);
  const SymbolState *symbol = a->origins[e->leaf];
  if (symbol->is_piecewise && symbol->value->owner == hoister->state->loop->header)
    return symbol->form[signedness];
  const HoistedRead *read = prepared_hoisted(a->cfg, hoister->state->loop, symbol->value);
  return may_hoist(hoister, read)
             ? facts_simplify(a->facts, value_view(a, read->on_entry, signedness))
             : e;
}

Expr with_invariant_reads(Analysis *a, LoopState *state, Expr e) {
  return with_stable_reads(a, state, e, NULL);
}

Expr with_stable_reads(Analysis *a, LoopState *state, Expr e, ValueVec *stable) {
  return hoisted(&(Hoister){a, state, stable, false}, e);
}

void admit_status_or_limit(Analysis *a, LoopState *state, Expr leaves) {
  if (is_closed(leaves, state->iteration))
    return;
  for (uint32_t i = 0; leaves->kind == EXPR_ALL && i < leaves->count; i++)
    admit_status_or_limit(a, state, leaves->args[i]);
  if (!expr_is_comparison(leaves))
    return;
  Expr e = leaves->args[0];
  uint32_t count = expr_term_count(e);
  const Value *call = lifted_value(a, expr_term(e, count - 1).atom);
  if (!call || !value_def_if(call, OP_CALL) || call->type->kind != TYPE_INTEGER)
    return;
  bool tests_sign =
      int_is(e->value, 0) || (leaves->kind == EXPR_NONNEGATIVE && int_is(e->value, -1));
  if (count == 1 ? tests_sign : expr_term(e, count - 2).atom->leaf == state->iteration->leaf)
    vec_push(a->arena, &state->admitted, (Value *)call);
}
