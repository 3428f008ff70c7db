// The bounds of cost/, in the names that people know.
#pragma once

#include "cost/basis.h"
#include "report/wording.h"

// One sentence about bounds with this basis.
typedef struct {
  Wording wording;
  const Basis *basis;
} BoundWording;

// A LeafNamer whose context is a BoundWording. It also names data, as in `s->n` and `strlen(s)`.
LeafName bound_name(void *context, Expr leaf);
void bound_formula(BoundWording *wording, Text *out, Expr e);
// As in `n^2`, without the `O()`.
void bound_order(BoundWording *wording, Text *out, Expr e);
// What the basis has assumed, as in ` if n >= 0 and strlen(s) does not change`.
void bound_provisos(BoundWording *wording, Text *out);
