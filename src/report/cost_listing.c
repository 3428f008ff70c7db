// The listing of costs for people: functions that grow, worst first; then the faults that leave the
// most functions without a cost; then the constant ones. With a baseline, only what has changed.
#include "report/cost_reports.h"

#include "base/escape.h"
#include "report/linked.h"

#include <stdlib.h>

enum {
  MOST_IN_FULL = 30, // in a longer listing, a function that has nothing of its own gets one line
  LINE_WIDTH = 100,
};

typedef struct {
  Text *out;
  const Report *report;
  bool is_long;
} Listing;

// ---- One function ----

static void put_title(const Listing *l, const CostRecord *record, Style style, Str verdict) {
  Text *out = l->out, place = {.arena = out->arena};
  put_styled(out, l->report->flags, STYLE_BOLD, record->name);
  text_put(out, "  ");
  put_styled(out, l->report->flags, style, verdict);
  if (record->place.line) {
    text_put(out, "  ");
    place_print(&place, record->place);
  }
  put_styled(out, l->report->flags, STYLE_FAINT, text_str(&place));
}

static const CostRecord *callee_at_fault(const CostRecord *record) {
  const PartRecord *part = cost_chief_part(record);
  bool is_inherited = part && !part->steps.text.at && part->kind == PART_CALL && part->callee &&
                      !part->callee->steps.text.at &&
                      part->callee->node->component != record->node->component;
  return is_inherited ? part->callee : NULL;
}

// Whether its order, or its lack of one, is only that of what it calls outside any loop.
static bool passes_on(const CostRecord *record) {
  if (!record->steps.text.at)
    return callee_at_fault(record);
  vec_each (part, &record->parts)
    if (part->is_leading && (part->kind != PART_CALL || !str_is(part->executions.text, "1") ||
                             (!part->callee && amount_grows(&part->steps))))
      return false;
  return record->parts.count;
}

static void put_function(const Listing *l, const CostRecord *record) {
  Text *out = l->out;
  put_title(l, record, record->steps.text.at ? STYLE_GOOD : STYLE_DOUBTFUL,
            order_in_words(out->arena, record->steps.order));
  if (!l->is_long || !passes_on(record)) {
    text_char(out, '\n');
    put_cost_details(out, l->report, record);
    return;
  }
  text_format(out, "  through %s()", cost_chief_part(record)->label.at);
  if (record->steps.text.at && !amount_grows(&record->steps))
    text_format(out, ", at most %s step%s", record->steps.text.at,
                str_is(record->steps.text, "1") ? "" : "s");
  bool is_conditional = record->steps.text.at && (record->condition.at || record->stable.count);
  text_put(out, is_conditional ? ", under conditions\n" : "\n");
}

// Among functions of one degree, those that are the cause of it come first.
static void put_known(const Listing *l, const RecordVec *records) {
  for (uint32_t start = 0, end = 0; start < records->count; start = end) {
    double degree = amount_degree(&records->at[start]->steps);
    for (end++;
         degree > 0 && end < records->count && amount_degree(&records->at[end]->steps) == degree;)
      end++;
    for (int passing = 0; passing < 2; passing++)
      for (uint32_t i = start; i < end; i++)
        if (passes_on(records->at[i]) == passing)
          put_function(l, records->at[i]);
  }
}

// ---- Functions without a cost ----

typedef struct {
  const CostRecord *record;
  const CostRecord *source; // whose own loop or call is at fault
  uint32_t dependents;      // of that source
} Unknown;

static int by_source(const void *left, const void *right) {
  const Unknown *a = left, *b = right;
  if (a->source != b->source)
    return a->dependents != b->dependents ? (a->dependents < b->dependents ? 1 : -1)
                                          : cost_records_compare(a->source, b->source);
  int order = (a->record != a->source) - (b->record != b->source);
  return order ? order : cost_records_compare(a->record, b->record);
}

// Each stands after the function whose fault it inherits, and the fault with most heirs is first.
static void put_unknown(const Listing *l, const CallGraph *graph, const RecordVec *records) {
  Text *out = l->out;
  Arena *arena = out->arena;
  const CostRecord **sources = arena_array(arena, const CostRecord *, graph->nodes.count);
  uint32_t *heirs = arena_array(arena, uint32_t, graph->nodes.count);
  Unknown *all = arena_array(arena, Unknown, records->count);
  for (uint32_t i = 0; i < records->count; i++) {
    const CostRecord *source = records->at[i];
    while (!sources[source->node->index] && callee_at_fault(source))
      source = callee_at_fault(source);
    source = sources[source->node->index] ? sources[source->node->index] : source;
    for (const CostRecord *r = records->at[i]; r && !sources[r->node->index];
         r = callee_at_fault(r))
      sources[r->node->index] = source;
    all[i] = (Unknown){records->at[i], .source = source};
    heirs[source->node->index] += source != records->at[i];
  }
  for (uint32_t i = 0; i < records->count; i++)
    all[i].dependents = heirs[all[i].source->node->index];
  qsort(all, records->count, sizeof *all, by_source);
  for (uint32_t i = 0; i < records->count; i++) {
    put_function(l, all[i].record);
    uint32_t count = all[i].record == all[i].source ? all[i].dependents : 0;
    if (count)
      text_format(out,
                  count > 1 ? "  this leaves the next %u without a cost too\n"
                            : "  this leaves the next one without a cost too\n",
                  count);
  }
}

// ---- The listing ----

typedef enum {
  GROUP_GROWING,
  GROUP_UNKNOWN,
  GROUP_CONSTANT,
  GROUP_FREE,
  GROUP_UNREACHED,
  GROUPS
} Group;

static Group group_of(const CostRecord *record) {
  return !record->is_reached               ? GROUP_UNREACHED
         : !record->steps.text.at          ? GROUP_UNKNOWN
         : amount_grows(&record->steps)    ? GROUP_GROWING
         : str_is(record->steps.text, "0") ? GROUP_FREE
                                           : GROUP_CONSTANT;
}

static void put_wrapped(Text *out, const char *heading, const StrVec *names) {
  if (!names->count)
    return;
  text_format(out, "\n%s", heading);
  size_t column = strlen(heading);
  vec_each (name, names) {
    size_t width = display_width(*name) + 2;
    bool is_full = column + width > LINE_WIDTH;
    text_format(out, "%s%s%s", is_full ? "\n  " : " ", name->at,
                name == &vec_last(names) ? "\n" : ",");
    column = (is_full ? 1 : column) + width;
  }
}

static void put_names_of(Text *out, const char *heading, const RecordVec *records) {
  StrVec names = {0};
  vec_each (record, records)
    vec_push(out->arena, &names, (*record)->name);
  put_wrapped(out, heading, &names);
}

static void put_counts(Text *out, const RecordVec *groups, uint32_t all) {
  text_format(out, "%u %s: %u growing, %u unknown, %u constant", all,
              all == 1 ? "function" : "functions", groups[GROUP_GROWING].count,
              groups[GROUP_UNKNOWN].count, groups[GROUP_CONSTANT].count + groups[GROUP_FREE].count);
  if (groups[GROUP_UNREACHED].count)
    text_format(out, ", %u not reached", groups[GROUP_UNREACHED].count);
  text_put(out, all > MOST_IN_FULL ? "; --function NAME shows all of one\n" : "\n");
}

static void put_listing(Text *out, const Report *report, const CostRecords *records) {
  RecordVec shown = shown_costs(report, records, out->arena), groups[GROUPS] = {0};
  Listing l = {out, report, !report->selection.functions.count && shown.count > MOST_IN_FULL};
  if (report->selection.functions.count) {
    vec_each (record, &shown)
      put_function(&l, *record);
    return;
  }
  vec_each (record, &shown)
    vec_push(out->arena, &groups[group_of(*record)], *record);
  put_counts(out, groups, shown.count);
  for (Group group = 0; group < GROUP_FREE; group++) {
    text_put(out, groups[group].count ? "\n" : "");
    if (group == GROUP_UNKNOWN)
      put_unknown(&l, records->graph, &groups[group]);
    else
      put_known(&l, &groups[group]);
  }
  put_names_of(out, "no steps of their own:", &groups[GROUP_FREE]);
  put_names_of(out, "not reached from an entry:", &groups[GROUP_UNREACHED]);
  uint32_t hidden = 0;
  vec_each (record, &records->worst_first)
    hidden += (*record)->place.is_system && !(report->flags & SCEV_REPORT_SYSTEM);
  if (hidden)
    text_format(out, "\n%u %s of system headers not shown\n", hidden,
                hidden == 1 ? "function" : "functions");
}

// ---- What has changed ----

static void put_change(Text *out, const Report *report, const CostChange *change) {
  Text verdict = {.arena = out->arena};
  text_add(&verdict, order_in_words(out->arena, change->record->steps.order));
  if (change->kind == SCEV_COST_ADDED)
    text_put(&verdict, ", new");
  else if (change->kind == SCEV_COST_CONDITIONAL)
    text_put(&verdict, ", was unconditional");
  else
    text_format(&verdict, ", was %s", order_in_words(out->arena, change->before).at);
  put_title(&(Listing){out, .report = report}, change->record,
            cost_change_fails(change)                                           ? STYLE_BAD
            : change->kind == SCEV_COST_FELL || change->kind == SCEV_COST_FOUND ? STYLE_GOOD
                                                                                : STYLE_PLAIN,
            text_str(&verdict));
  text_char(out, '\n');
  put_cost_details(out, report, change->record);
}

static void put_changes(Text *out, const Report *report, const CostChanges *changes) {
  uint32_t counts[SCEV_COST_REMOVED + 1] = {0};
  StrVec constant = {0}, removed = {0};
  Text body = {.arena = out->arena};
  vec_each (change, &changes->list) {
    counts[change->kind]++;
    const CostRecord *record = change->record;
    if (!record)
      vec_push(out->arena, &removed, change->name);
    else if (change->kind == SCEV_COST_ADDED && group_of(record) >= GROUP_CONSTANT)
      vec_push(out->arena, &constant, change->name);
    else
      put_change(&body, report, change);
  }
  text_format(out, "%u %s compared with %s: %u worse, %u better; %u new, %u removed\n%s",
              changes->compared, changes->compared == 1 ? "function" : "functions",
              str_visible(out->arena, report->baseline->name).at,
              counts[SCEV_COST_GREW] + counts[SCEV_COST_LOST],
              counts[SCEV_COST_FELL] + counts[SCEV_COST_FOUND], counts[SCEV_COST_ADDED],
              counts[SCEV_COST_REMOVED], body.length ? "\n" : "");
  text_add(out, text_str(&body));
  put_wrapped(out, "new, and constant:", &constant);
  put_wrapped(out, "removed:", &removed);
}

static void finish(Text *out, const Ending *ending) {
  const Report *report = ending->report;
  if (report->baseline)
    put_changes(out, report, ending->linked->changes);
  else
    put_listing(out, report, ending->linked->costs);
  if (report->flags & SCEV_REPORT_TIME)
    text_format(out, "read in %.2f ms, analyzed in %.2f ms\n", 1e3 * report->read_seconds,
                1e3 * report->analyze_seconds);
}

const Format cost_listing_format = {.finish = finish, .hides_system = true, .needs_costs = true};
