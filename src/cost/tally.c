// Counts of sets of transitions, from the tallies found so far.
#include "cost/tally.h"

// Of the tallies that have the first of the set, one of the least degree that has most of the set.
static const Tally *best_tally(const Ranking *r, TransitionSet set) {
  const Tally *best = NULL;
  vec_each (tally, &r->tallies) {
    if (!(tally->members & set & -set) || (best && tally->degree > best->degree))
      continue;
    uint32_t covered = set_size(tally->members & set);
    if (!best || tally->degree < best->degree || covered > set_size(best->members & set) ||
        (covered == set_size(best->members & set) && tally->most->size < best->most->size))
      best = tally;
  }
  return best;
}

Expr ranking_count(Ranking *r, TransitionSet set) {
  if (set & ~r->bounded)
    return NULL;
  Expr count = r->pool->zero;
  while (set) {
    const Tally *tally = best_tally(r, set);
    count = expr_add(r->pool, count, tally->most);
    set &= ~tally->members;
  }
  return count;
}

void charges_add(Ranking *r, Charges *charges, uint32_t transition, Expr amount) {
  if (amount == r->pool->zero)
    return;
  vec_each (charge, charges)
    if (charge->amount == amount) {
      charge->set |= set_of(transition);
      return;
    }
  vec_push(r->pool->arena, charges, (Charge){set_of(transition), amount});
}

static bool is_initial(const Ranking *r, TransitionSet set) {
  set_each(i, set) if (transition_at(r, i)->from) return false;
  return true;
}

// A run takes only one transition from the start, so the greatest of those amounts is enough.
Expr charges_total(Ranking *r, const Charges *charges) {
  ExprPool *pool = r->pool;
  Expr total = pool->zero, initial = pool->zero;
  vec_each (charge, charges) {
    Expr count = ranking_count(r, charge->set);
    if (!count)
      return NULL;
    if (is_initial(r, charge->set))
      initial = initial == pool->zero ? charge->amount : expr_max(pool, initial, charge->amount);
    else
      total = expr_add(pool, total, expr_mul(pool, count, charge->amount));
  }
  return expr_add(pool, total, initial);
}
