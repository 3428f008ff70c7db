// A variable that takes, on each backedge, a value that does not depend on its own: the previous
// index, or a flag that is set from a comparison. It is that value one iteration back.
#include "scev/kind.h"

static Expr recognize(const Cycle *cycle) {
  if (!is_closed(cycle->next, cycle->k))
    return NULL;
  return cycle_after_start(cycle, addrec_shifted(cycle->pool, cycle->next, cycle->k, -1));
}

const RecurrenceKind trailing_kind = {"trailing", .recognize = recognize};
