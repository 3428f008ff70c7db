// The reports that are about all functions of a program, and what they share.
#pragma once

#include "report/format.h"

typedef Vec(const CostRecord *) RecordVec;

// What `--cost` makes of the tree and of the graph; and the stacks for a flame graph.
extern const Format cost_listing_format, cost_graph_format, folded_format;

// Whether the report is about a function: it is selected, and no hidden one of the system.
bool report_shows_function(const struct Report *report, Arena *scratch, Str linked_name,
                           bool is_system);
// Equal for the copies that several inputs have of a header's function, if they cost the same.
Str cost_record_key(Arena *arena, const CostRecord *record);
// Those that the report is about, worst first, and each of such copies once.
RecordVec shown_costs(const struct Report *report, const CostRecords *records, Arena *arena);

static inline bool amount_grows(const Amount *amount) {
  return amount->text.at && !order_is_constant(amount->growth);
}

// The greatest sum of the exponents in a term of its order; infinite if it is exponential.
double amount_degree(const Amount *amount);

// The first part without a bound, or else the worst; NULL if there is no part.
const PartRecord *cost_chief_part(const CostRecord *record);
// As in `O(n^2)`; or `unknown`. `order` is that of an amount.
Str order_in_words(Arena *arena, Str order);
// The lines under a function's title in the listing: its bound or its fault, and its chief parts.
void put_cost_details(Text *out, const struct Report *report, const CostRecord *record);
