#include "report/cost_reports.h"

#include "report/report.h"

#include <math.h>

bool report_shows_function(const Report *report, Arena *scratch, Str linked_name, bool is_system) {
  vec_each (wanted, &report->selection.functions)
    if (function_is_called(scratch, linked_name, *wanted))
      return true;
  return !report->selection.functions.count && (!is_system || report->flags & SCEV_REPORT_SYSTEM);
}

Str cost_record_key(Arena *arena, const CostRecord *record) {
  Text key = {.arena = arena};
  text_format(&key, "%.*s:%u:%s:%.*s", STR_ARG(record->place.path), record->place.line,
              record->linked_name.at, STR_ARG(record->steps.text));
  return text_str(&key);
}

RecordVec shown_costs(const Report *report, const CostRecords *records, Arena *arena) {
  RecordVec shown = {0};
  StrMap seen = {0};
  vec_each (record, &records->worst_first) {
    if (!report_shows_function(report, arena, (*record)->linked_name, (*record)->place.is_system))
      continue;
    void **slot = strmap_slot(arena, &seen, cost_record_key(arena, *record));
    if (!*slot)
      vec_push(arena, &shown, *record);
    *slot = &seen;
  }
  return shown;
}

double amount_degree(const Amount *amount) {
  const double logarithm = 1.0 / 64; // less than any power
  double most = 0;
  vec_each (monomial, &amount->growth.monomials) {
    double sum = 0;
    vec_each (x, monomial)
      sum += x->ratio > 1 ? INFINITY : fmax(0, x->degree) + logarithm * x->logs;
    most = fmax(most, sum);
  }
  return most;
}

const PartRecord *cost_chief_part(const CostRecord *record) {
  const PartRecord *chief = NULL;
  vec_each (part, &record->parts) {
    if (!part->steps.text.at)
      return part;
    if (!chief || compare_amounts(&part->steps, &chief->steps) < 0)
      chief = part;
  }
  return chief;
}

Str order_in_words(Arena *arena, Str order) {
  Text text = {.arena = arena};
  text_format(&text, order.at ? "O(%.*s)" : "unknown%.*s", STR_ARG(order));
  return text_str(&text);
}
