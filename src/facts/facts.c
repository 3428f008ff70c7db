// The stack of facts, and how a condition is broken up and indexed by the atoms that it mentions.
#include "facts/relations.h"

Facts *facts_new(ExprPool *pool, LeafOracle oracle) {
  Facts *facts = arena_new(pool->arena, Facts);
  *facts = (Facts){pool, pool->arena, .oracle = oracle, .time = 1};
  return facts;
}

ExprPool *facts_pool(const Facts *facts) {
  return facts->pool;
}

uint64_t facts_work(const Facts *facts) {
  return facts->pool->budget.spent / INFERENCE_COST;
}

NodeNotes *facts_find_notes(Facts *facts, Expr e) {
  NodeNotes **link = &expr_mutable(e)->notes;
  while (*link && (*link)->owner != facts)
    link = &(*link)->others;
  NodeNotes *notes = *link;
  if (notes)
    *link = notes->others;
  else
    notes = arena_new(facts->arena, NodeNotes);
  notes->owner = facts;
  notes->others = e->notes;
  return expr_mutable(e)->notes = notes;
}

uint32_t facts_mark(const Facts *facts) {
  return facts->stack.count;
}

static FactsVersion *version_for(Facts *facts, Expr subject) {
  return &facts->versions[subject->leaf_bit];
}

void facts_release(Facts *facts, uint32_t mark) {
  INVARIANT(mark <= facts->stack.count);
  while (facts->stack.count > mark) {
    const Known *known = &vec_pop(&facts->stack);
    facts_notes(facts, known->subject)->known = known->hidden;
    version_for(facts, known->subject)->newest = known->newest;
    facts->top = known->below;
    facts->time++;
  }
  facts->links.count = facts->top.link_count;
  if (facts->contradiction > mark)
    facts->contradiction = 0;
}

void facts_refresh(Facts *facts, uint64_t leaves) {
  facts->refreshes++;
  for (; leaves; leaves &= leaves - 1)
    facts->versions[__builtin_ctzll(leaves)].refreshes++;
}

void facts_refresh_range(Facts *facts, Expr leaf) {
  facts_refresh(facts, leaf->leaves);
  facts->time++;
}

bool facts_are_contradictory(const Facts *facts) {
  return facts->contradiction != 0;
}

// A new record of `subject`, for the caller to fill in. This kind must change no range.
static Known *record_relation(Facts *facts, Expr subject) {
  NodeNotes *notes = facts_notes(facts, subject);
  vec_make_room(facts->arena, &facts->stack);
  Known *known = &facts->stack.at[facts->stack.count++];
  if (notes->known) {
    *known = facts->stack.at[notes->known - 1];
  } else {
    known->subject = subject;
    known->relation = NULL;
    known->range = INTERVAL_ALL;
    known->divisor = INT_ONE;
    known->has_residues = false;
  }
  known->hidden = notes->known;
  known->below = facts->top;
  known->newest = version_for(facts, subject)->newest;
  notes->known = facts->stack.count;
  charge_inference(facts);

  version_for(facts, subject)->newest = facts->top.number = ++facts->records;
  return known;
}

static Known *record(Facts *facts, Expr subject) {
  Known *known = record_relation(facts, subject);
  facts->time++;
  return known;
}

static void record_truth(Facts *facts, Expr condition) {
  record(facts, condition)->range = (Interval){INT_ONE, INT_ONE};
  if (condition->kind != EXPR_NONZERO)
    return;
  facts->top.excluding |= condition->leaves;
  facts->top.wrapped |= expr_is_plain(condition->args[0]) ? 0 : condition->leaves;
}

static void contradict(Facts *facts) {
  if (facts->contradiction)
    return;
  record_relation(facts, facts->pool->never);
  facts->contradiction = facts->stack.count;
}

Expr wrap_key(Facts *facts, Expr e, const Wrap *wrap) {
  ExprPool *pool = facts->pool;
  if (expr_is_lifted_symbol(e))
    return e->args[0];
  Expr key = facts_notes(facts, e)->partner;
  if (!key) {
    bool is_own = e->kind == EXPR_MOD && int_is(wrap->inner->value, 0);
    key = is_own ? e
                 : expr_mod(pool, expr_without_constant(pool, wrap->inner),
                            expr_const(pool, wrap->modulus));
    facts_notes(facts, e)->partner = key;
  }
  bool is_whole_symbol = key->kind == EXPR_ZEXT && int_is_pow2(wrap->modulus) &&
                         int_bit_length(wrap->modulus) == key->args[0]->width + 1;
  if (is_whole_symbol)
    return key->args[0];
  return key->kind == EXPR_MOD && int_equal(key->args[1]->value, wrap->modulus) ? key : NULL;
}

// The wrap `atom` has one of these values.
static void restrict_residues(Facts *facts, Expr atom, const Wrap *wrap, WrappedRange values) {
  Expr key = wrap_key(facts, atom, wrap);
  if (!key)
    return;
  values.first = int_sub(facts->arena, values.first, wrap->inner->value);
  const Known *old = facts_known(facts, key);
  if (old && old->has_residues &&
      !wrapped_meet(facts->arena, old->residues, values, wrap->modulus, &values)) {
    contradict(facts);
    return;
  }
  Known *known = record(facts, key);
  known->has_residues = true;
  facts->top.wrapped |= key->width ? 0 : key->leaves;
  known->residues = values;
  // What is wrapped learns from it too, in case a later fact does away with the wrap.
  Interval inner =
      key->width || atom->kind != EXPR_SEXT ? INTERVAL_ALL : facts_range(facts, key->args[0]);
  if (interval_is_finite(inner) && int_less(wrapped_of(facts->arena, inner).span, wrap->modulus))
    facts_assume(facts, expr_within(facts->pool, key->args[0],
                                    wrapped_clip(facts->arena, values, wrap->modulus, inner)));
}

static void narrow_terms(Facts *facts, Expr e);

// With n > m known, a new bound m > 0 gives n > 1. Only one such step is taken, so a cycle of
// relations cannot keep narrowing ranges.
static void pass_on(Facts *facts, Expr relation) {
  bool is_its_source =
      facts->assuming->kind == EXPR_NONNEGATIVE && facts->assuming->args[0] == relation;
  if (!relation || relation->count != 2 || is_its_source || facts->is_passing_on)
    return;
  facts->is_passing_on = true;
  narrow_terms(facts, relation);
  facts->is_passing_on = false;
}

// For a range that is narrower than the atom's.
static void narrow(Facts *facts, Expr atom, const Interval *range) {
  if (interval_is_empty(*range)) {
    contradict(facts);
    return;
  }
  INVARIANT(!atom->width && atom->kind != EXPR_SUM && !expr_is_const(atom));
  record(facts, atom)->range = *range;
  Wrap wrap;
  if (expr_as_wrap(facts->pool, atom, &wrap))
    restrict_residues(facts, atom, &wrap, wrapped_of(facts->arena, *range));
  pass_on(facts, facts_known(facts, atom)->relation);
}

static void restrict_range(Facts *facts, Expr atom, Interval range) {
  const Interval *old = range_of(facts, atom);
  if (!interval_within(*old, range)) {
    range = interval_meet(*old, range);
    narrow(facts, atom, &range);
  }
}

// From term + others >= 0. False if that is nothing new.
static inline bool narrow_term(Facts *facts, Term term, Int others) {
  Arena *arena = facts->arena;
  const Interval *old = range_of(facts, term.atom);
  bool is_upper = int_is_negative(term.coefficient);
  Int bound = int_floordiv(arena, others, int_abs(arena, term.coefficient));
  Interval range = {is_upper ? old->low : int_neg(arena, bound), is_upper ? bound : old->high};
  if (is_upper ? int_at_most(old->high, bound) : int_at_most(range.low, old->low))
    return false;
  narrow(facts, term.atom, &range);
  return true;
}

// From a sum e >= 0: each term is at least minus the most that the others can be.
static void narrow_terms(Facts *facts, Expr e) {
  Int most[MAX_RELATED_TERMS];
  for (uint32_t i = 0; i < e->count; i++) {
    Int end =
        interval_end_of_most(range_of(facts, e->args[i]), int_is_negative(e->coefficients[i]));
    most[i] = int_add_product(facts->arena, INT_ZERO, e->coefficients[i], end);
  }
  for (uint32_t i = 0; i < e->count; i++) {
    Int others = e->value;
    for (uint32_t j = 0; j < e->count; j++)
      others = j == i ? others : int_add(facts->arena, others, most[j]);
    if (int_is_finite(others))
      narrow_term(facts, expr_term(e, i), others);
  }
}

static void add_relation(Facts *facts, Expr e) {
  for (uint32_t i = 0; i < e->count; i++) {
    Known *known = record_relation(facts, e->args[i]);
    known->older_relation = known->hidden;
    known->relation = e;
  }
  vec_push(facts->arena, &facts->links, e->leaves);
  facts->top.link_count = facts->links.count;
  facts->top.related |= e->leaves;
}

// Assumes a conjunction, or the one alternative of a disjunction that ranges leave possible.
static void assume_if_settled(Facts *facts, Expr condition) {
  Expr remaining = condition->kind == EXPR_ANY ? facts->pool->never : condition;
  for (uint32_t i = 0; condition->kind == EXPR_ANY && i < condition->count; i++) {
    if (int_is(facts_range(facts, condition->args[i]).high, 0))
      continue;
    if (remaining != facts->pool->never)
      return;
    remaining = condition->args[i];
  }
  facts_assume(facts, remaining);
}

static void assume_split(Facts *facts, Expr condition) {
  Expr e = condition->args[0];
  for (uint32_t i = expr_is_plain(e) ? 0 : expr_term_count(e); i--;) {
    Term term = expr_term(e, i);
    if (expr_is_extremum(term.atom) || term.atom->kind == EXPR_SELECT) {
      if (expr_term_count(e) <= (expr_is_extremum(term.atom) ? MAX_RELATED_TERMS : 1))
        assume_if_settled(facts, expr_split_choice(facts->pool, condition, term));
      break;
    }
  }
}

// A bound of one atom needs no record of its own, since the atom's range decides it.
static void assume_bound(Facts *facts, Expr condition) {
  Expr e = condition->args[0];
  if (narrow_term(facts, expr_term(e, 0), e->value) &&
      !budget_exceeds(budget_of(facts), condition->size, MAX_SPLIT_SIZE))
    assume_split(facts, condition);
}

static void assume_relation(Facts *facts, Expr condition) {
  Expr e = condition->args[0];
  add_relation(facts, e);
  if (e->count <= MAX_RELATED_TERMS)
    narrow_terms(facts, e);
  assume_split(facts, condition);
}

static void add_divisor(Facts *facts, Expr e, Int divisor) {
  Arena *arena = facts->arena;
  Known *known = record(facts, e);
  Int common = int_gcd(arena, known->divisor, divisor);
  known->divisor = int_mul(arena, known->divisor, int_truncdiv(arena, divisor, common));
}

static void assume_multiple(Facts *facts, Expr x, Int divisor) {
  add_divisor(facts, x, divisor);
  if (x->kind == EXPR_SUM)
    add_divisor(facts, expr_neg(facts->pool, x), divisor);
  if (expr_is_lifted_symbol(x))
    add_divisor(facts, facts_twin(facts, x),
                int_gcd(facts->arena, divisor, int_pow2(facts->arena, x->args[0]->width)));
}

static void assume_zero(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  if (expr_term_count(e) == 1 && expr_is_lifted_symbol(expr_term(e, 0).atom)) {
    Int value = int_neg(facts->arena, e->value);
    restrict_range(facts, expr_term(e, 0).atom, (Interval){value, value});
    return;
  }
  facts_assume(facts, expr_le(pool, pool->zero, e));
  facts_assume(facts, expr_le(pool, e, pool->zero));
  if (e->kind == EXPR_MOD && expr_is_const(e->args[1]))
    assume_multiple(facts, e->args[0], e->args[1]->value);
}

// y - x, for the same lift of two symbols of one width.
static bool is_symbol_difference(Expr e) {
  return e->kind == EXPR_SUM && e->count == 2 && int_is(e->value, 0) &&
         int_is(e->coefficients[0], -1) && int_is(e->coefficients[1], 1) &&
         expr_is_lifted_symbol(e->args[0]) && expr_is_lifted_symbol(e->args[1]) &&
         e->args[0]->kind == e->args[1]->kind &&
         e->args[0]->args[0]->width == e->args[1]->args[0]->width;
}

static void assume_nonzero(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  Wrap wrap;
  Expr atom = expr_term(e, 0).atom;
  Int excluded = int_neg(facts->arena, e->value);
  if (expr_term_count(e) == 1 && expr_as_wrap(pool, atom, &wrap) &&
      interval_contains(wrap.range, excluded))
    restrict_residues(facts, atom, &wrap,
                      (WrappedRange){int_plus(facts->arena, excluded, 1),
                                     int_plus(facts->arena, wrap.modulus, -2)});
  Interval range = facts_range(facts, e);
  if (expr_is_lifted_symbol(atom) && expr_term_count(e) == 1 && !may_have_relations(facts, atom) &&
      !interval_contains(range, INT_ZERO))
    return;
  bool tries_proof = e->size <= 2 * MAX_RELATED_TERMS;
  if (int_sign(range.low) >= 0 || (tries_proof && facts_prove_at_least(facts, e, INT_ZERO)))
    facts_assume(facts, expr_lt(pool, pool->zero, e));
  else if (int_sign(range.high) <= 0 || (tries_proof && facts_prove_at_most(facts, e, INT_ZERO)))
    facts_assume(facts, expr_lt(pool, e, pool->zero));
}

// x == y, or x != y, of two symbols of one width says the same under their other lifts.
static Expr with_other_lifts(Facts *facts, Expr condition) {
  ExprPool *pool = facts->pool;
  Expr e = condition->args[0];
  if (!is_symbol_difference(e))
    return pool->always;
  return expr_sign_test(
      pool, condition->kind,
      expr_sub(pool, facts_twin(facts, e->args[1]), facts_twin(facts, e->args[0])));
}

// Where every alternative bounds the same atom, as the cases of a switch do, it is in their hull.
static void assume_alternatives(Facts *facts, Expr any) {
  for (uint32_t i = 0; i < any->count; i++)
    if (any->args[i]->leaf != any->leaf)
      return;
  Expr first = any->args[0]->kind == EXPR_ALL ? any->args[0]->args[0] : any->args[0];
  if (!expr_is_comparison(first) || expr_term_count(first->args[0]) != 1)
    return;
  Expr atom = expr_term(first->args[0], 0).atom;
  Interval hull = {INT_INFINITY, INT_MINUS_INFINITY};
  for (uint32_t i = 0; i < any->count; i++) {
    uint32_t mark = facts_mark(facts);
    facts_assume(facts, any->args[i]);
    if (!facts->contradiction)
      hull = interval_hull(hull, facts_range(facts, atom));
    facts_release(facts, mark);
  }
  restrict_range(facts, atom, hull);
}

static void assume(Facts *facts, Expr condition) {
  ExprPool *pool = facts->pool;
  if (condition->kind == EXPR_SYMBOL || condition->kind == EXPR_TRUNC)
    condition = expr_and(pool, condition, condition);
  if (condition->kind == EXPR_NONNEGATIVE && expr_term_count(condition->args[0]) == 1) {
    assume_bound(facts, condition);
    return;
  }
  const Interval *truth = range_of(facts, condition);
  if (interval_is_point(*truth)) {
    if (int_is(truth->high, 0))
      contradict(facts);
    return;
  }
  record_truth(facts, condition);
  if (condition->kind == EXPR_ALL) {
    for (uint32_t i = 0; i < condition->count; i++)
      facts_assume(facts, condition->args[i]);
  } else if (budget_exceeds(budget_of(facts), condition->size, MAX_SPLIT_SIZE)) {
    return;
  } else if (condition->kind == EXPR_NONNEGATIVE) {
    assume_relation(facts, condition);
  } else if (condition->kind == EXPR_ANY) {
    assume_alternatives(facts, condition);
  } else {
    (condition->kind == EXPR_ZERO ? assume_zero : assume_nonzero)(facts, condition->args[0]);
    Expr twin = with_other_lifts(facts, condition);
    if (twin != pool->always)
      record_truth(facts, twin);
  }
}

void facts_assume(Facts *facts, Expr condition) {
  INVARIANT(condition->width == 1 && condition->id < facts->pool->count);
  Expr outer = facts->assuming;
  facts->assuming = condition;
  if (!facts->contradiction && condition != facts->pool->always)
    assume(facts, condition);
  facts->assuming = outer;
}

void facts_learn(Facts *facts, Expr condition) {
  if (condition->kind != EXPR_ALL) {
    facts_assume(facts, facts_simplify_operands(facts, condition));
    return;
  }
  for (uint32_t i = 0; i < condition->count; i++)
    facts_learn(facts, condition->args[i]);
}
