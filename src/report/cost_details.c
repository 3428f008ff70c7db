// What the listing says under a function's name: its bound or its fault, and its chief parts.
#include "report/cost_reports.h"

#include "report/report.h"

#include <stdlib.h>

enum {
  MOST_PARTS = 3,    // for a function that was not asked for by name
  MOST_NAMES = 4,    // in a list of reads or of unseen callees, likewise
  WIDEST_LABEL = 48, // amounts are not lined up behind wider ones
};

static bool is_brief(const Report *report) {
  return !report->selection.functions.count;
}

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

// A list that the record has cut short ends in "and others".
static void put_names(Text *out, const Report *report, const StrVec *names) {
  bool is_cut = str_is(vec_last(names), "and others");
  uint32_t count = names->count - is_cut;
  uint32_t shown = is_brief(report) && count > MOST_NAMES ? MOST_NAMES - 1 : count;
  for (uint32_t i = 0; i < shown; i++)
    text_format(out, "%s%s", !i ? "" : i + 1 == names->count ? " and " : ", ", names->at[i].at);
  if (shown < names->count)
    text_format(out, is_cut ? " and others" : " and %u more", count - shown);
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
  put_spaces(out, column > display_width(label) ? column - display_width(label) : 0);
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
  const PartRecord *fault = record->steps.text.at ? NULL : cost_chief_part(record); // `why` has it
  vec_each (part, &record->parts)
    if (part->steps.text.at ? !is_brief(report) || (part->is_leading && record->steps.text.at)
                            : part != fault)
      vec_push(out->arena, &parts, part);
  if (parts.count)
    qsort(parts.at, parts.count, sizeof *parts.at, by_weight);
  uint32_t shown = is_brief(report) && parts.count > MOST_PARTS + 1 ? MOST_PARTS : parts.count;
  size_t column = 0;
  for (uint32_t i = 0; i < shown; i++) {
    size_t width = display_width(label_of(out->arena, parts.at[i]));
    column = width > column && width <= WIDEST_LABEL ? width : column;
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
