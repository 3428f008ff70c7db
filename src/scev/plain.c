#include "scev/plain.h"

#include "scev/control.h"
#include "scev/guards.h"
#include "scev/translate.h"
#include "scev/trips.h"

Expr analysis_plain_value(Analysis *a, const Value *value, Signedness signedness) {
  return value_view(a, value, signedness);
}

Expr analysis_plain_edge(Analysis *a, const Edge *edge) {
  return edge_is_undefined(edge) ? a->pool->never : edge_condition(a, edge);
}

Expr analysis_plain_entry(Analysis *a, const Block *block) {
  return entry_condition(a, block);
}

ExprVec analysis_assumptions(const Analysis *a) {
  return a->assumptions;
}

bool analysis_exit_ends_a_trip(Analysis *a, const Loop *loop, const Block *block) {
  return ends_a_trip(a, loop_state(a, loop), block);
}
