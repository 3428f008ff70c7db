// The listing of costs for people: functions that grow, worst first; then the faults that leave the
// most functions without a cost; then the constant ones. With a baseline, only what has changed.
#include "report/cost_reports.h"

#include "base/escape.h"
#include "report/linked.h"

#include <stdlib.h>

enum {
  MOST_PARTS = 3, // for a function that was not asked for by name
  MOST_NAMES = 4, // in a list of reads or of unseen callees, likewise
  LINE_WIDTH = 100,
  WIDEST_LABEL = 48, // amounts are not lined up behind wider ones
};

static bool is_brief(const Report *report) {
  return !report->selection.functions.count;
}

// ---- One function ----

static bool is_choice(Str formula) {
  int depth = 0;
  for (size_t i = 0; i < formula.length; i++) {
    depth += (formula.at[i] == '(') - (formula.at[i] == ')');
    if (!depth && formula.at[i] == '?')
      return true;
  }
  return false;
}

// As in `n^2 + n = 110 steps`.
static void put_amount(Text *out, const Amount *amount, const char *unit) {
  Text number = {.arena = out->arena};
  if (amount->has_value)
    int_print(&number, amount->value);
  text_format(out, is_choice(amount->text) ? "(%s)" : "%s", amount->text.at);
  if (number.length && !str_equal(text_str(&number), amount->text))
    text_format(out, " = %s", number.at);
  text_format(out, " %s%s", unit, amount->has_value && int_is(amount->value, 1) ? "" : "s");
}

static void put_names(Text *out, const Report *report, const StrVec *names) {
  uint32_t shown = is_brief(report) && names->count > MOST_NAMES ? MOST_NAMES - 1 : names->count;
  for (uint32_t i = 0; i < shown; i++)
    text_format(out, "%s%s", !i ? "" : i + 1 == names->count ? " and " : ", ", names->at[i].at);
  if (shown < names->count)
    text_format(out, " and %u more", names->count - shown);
}

static void put_bound(Text *out, const Report *report, const CostRecord *record,
                      const Amount *bound) {
  text_put(out, "at most ");
  put_amount(out, bound, "step");
  if (record->condition.at)
    text_format(out, " if %s", record->condition.at);
  if (record->stable.count) {
    text_put(out, record->condition.at ? " and " : " if ");
    put_names(out, report, &record->stable);
    text_put(out, record->stable.count > 1 ? " do not change" : " does not change");
  }
  if (record->unseen.count) {
    text_put(out, ", not counting ");
    put_names(out, report, &record->unseen);
  }
  text_char(out, '\n');
}

static Str label_of(Arena *arena, const PartRecord *part) {
  Text label = {.arena = arena};
  if (part->place.line) {
    place_print(&label, part->place);
    text_put(&label, "  ");
  }
  text_format(&label, "%s%s  ", part->label.at, part->kind == PART_LOOP ? "" : "()");
  return text_str(&label);
}

static void put_part(Text *out, const PartRecord *part, size_t column) {
  Str label = label_of(out->arena, part);
  text_put(out, "    ");
  text_add(out, label);
  put_spaces(out, column <= WIDEST_LABEL ? column - display_width(label) : 0);
  const Amount *times = &part->executions;
  bool is_repeated = times->text.at && !str_is(times->text, "1");
  if (part->steps.text.at)
    put_amount(out, &part->steps,
               part->kind == PART_LOOP        ? "trip"
               : part->kind == PART_RECURSION ? "recursive call"
                                              : "step");
  else
    text_put(out, "unknown");
  if (is_repeated && part->kind != PART_RECURSION && !str_equal(times->text, part->steps.text)) {
    text_put(out, ", in ");
    put_amount(out, times, part->kind == PART_LOOP ? "run" : "call");
  }
  text_char(out, '\n');
}

// Those without a bound come first, and equal ones stay in their order.
static int by_weight(const void *left, const void *right) {
  const PartRecord *a = *(const PartRecord *const *)left, *b = *(const PartRecord *const *)right;
  int order = a->steps.text.at && b->steps.text.at ? compare_amounts(&a->steps, &b->steps)
                                                   : !b->steps.text.at - !a->steps.text.at;
  return order ? order : (a > b) - (a < b);
}

static void put_parts(Text *out, const Report *report, const CostRecord *record) {
  Vec(const PartRecord *) parts = {0};
  vec_each (part, &record->parts)
    if (!is_brief(report) || !part->steps.text.at || (part->is_leading && record->steps.text.at))
      vec_push(out->arena, &parts, part);
  if (parts.count)
    qsort(parts.at, parts.count, sizeof *parts.at, by_weight);
  uint32_t shown = is_brief(report) && parts.count > MOST_PARTS + 1 ? MOST_PARTS : parts.count;
  size_t column = 0;
  for (uint32_t i = 0; i < shown; i++) {
    size_t width = display_width(label_of(out->arena, parts.at[i]));
    column = width > column ? width : column;
  }
  for (uint32_t i = 0; i < shown; i++)
    put_part(out, parts.at[i], column);
  if (shown < parts.count)
    text_format(out, "    and %u more\n", parts.count - shown);
}

void put_cost_details(Text *out, const Report *report, const CostRecord *record) {
  text_put(out, "  ");
  if (record->steps.text.at)
    put_bound(out, report, record, &record->steps);
  else
    text_format(out, "%s\n", record->why.at);
  put_parts(out, report, record);
  if (!record->steps.text.at && record->known.text.at && !str_is(record->known.text, "0")) {
    text_put(out, "  the rest takes ");
    put_bound(out, report, record, &record->known);
  }
}

static void put_title(Text *out, const Report *report, const CostRecord *record, Style style,
                      Str verdict) {
  put_styled(out, report->flags, STYLE_BOLD, record->name);
  text_put(out, "  ");
  put_styled(out, report->flags, style, verdict);
  Text place = {.arena = out->arena};
  if (record->place.line) {
    text_put(out, "  ");
    place_print(&place, record->place);
  }
  put_styled(out, report->flags, STYLE_FAINT, text_str(&place));
  text_char(out, '\n');
}

static void put_function(Text *out, const Report *report, const CostRecord *record) {
  put_title(out, report, record, record->steps.text.at ? STYLE_GOOD : STYLE_DOUBTFUL,
            order_in_words(out->arena, record->steps.order));
  put_cost_details(out, report, record);
}

// ---- Functions without a cost ----

typedef struct {
  const CostRecord *record;
  const CostRecord *source; // whose own loop or call is at fault
  uint32_t dependents;      // of that source
} Unknown;

static const CostRecord *callee_at_fault(const CostRecord *record) {
  const PartRecord *part = cost_chief_part(record);
  bool is_inherited = part && !part->steps.text.at && part->kind == PART_CALL && part->callee &&
                      !part->callee->steps.text.at &&
                      part->callee->node->component != record->node->component;
  return is_inherited ? part->callee : NULL;
}

static int by_source(const void *left, const void *right) {
  const Unknown *a = left, *b = right;
  if (a->source != b->source)
    return a->dependents != b->dependents ? (a->dependents < b->dependents ? 1 : -1)
                                          : cost_records_compare(a->source, b->source);
  int order = (a->record != a->source) - (b->record != b->source);
  return order ? order : cost_records_compare(a->record, b->record);
}

// Each stands after the function whose fault it inherits, and the fault with most heirs is first.
static void put_unknown(Text *out, const Report *report, const CallGraph *graph,
                        const RecordVec *records) {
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
    put_function(out, report, all[i].record);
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
  text_char(out, '\n');
}

static void put_listing(Text *out, const Report *report, const CostRecords *records) {
  RecordVec shown = shown_costs(report, records, out->arena), groups[GROUPS] = {0};
  if (!is_brief(report)) {
    vec_each (record, &shown)
      put_function(out, report, *record);
    return;
  }
  vec_each (record, &shown)
    vec_push(out->arena, &groups[group_of(*record)], *record);
  put_counts(out, groups, shown.count);
  for (Group group = 0; group < GROUP_FREE; group++) {
    text_put(out, groups[group].count ? "\n" : "");
    if (group == GROUP_UNKNOWN)
      put_unknown(out, report, records->graph, &groups[group]);
    else
      vec_each (record, &groups[group])
        put_function(out, report, *record);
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
  put_title(out, report, change->record,
            cost_change_fails(change)                                           ? STYLE_BAD
            : change->kind == SCEV_COST_FELL || change->kind == SCEV_COST_FOUND ? STYLE_GOOD
                                                                                : STYLE_PLAIN,
            text_str(&verdict));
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
