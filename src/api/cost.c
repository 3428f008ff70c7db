// The public interface to costs and baselines.
#include "api/report.h"
#include "report/cost_reports.h"

#include <errno.h>

static const char *kept(Arena *arena, Str text) {
  return text.at ? str_copy(arena, text).at : NULL;
}

static const char *const *kept_list(Arena *arena, const StrVec *texts) {
  const char **list = arena_array(arena, const char *, texts->count + 1);
  for (uint32_t i = 0; i < texts->count; i++)
    list[i] = kept(arena, texts->at[i]);
  return list;
}

static const scev_cost_bound *public_bound(Arena *arena, const Amount *amount) {
  Text value = {.arena = arena};
  if (amount->has_value)
    int_print(&value, amount->value);
  scev_cost_bound bound = {kept(arena, amount->text), kept(arena, amount->order),
                           amount->has_value ? text_str(&value).at : NULL};
  return arena_copy(arena, &bound, sizeof bound);
}

static const scev_cost *public_cost(Arena *arena, const CostRecord *record) {
  const scev_cost_part **parts =
      arena_array(arena, const scev_cost_part *, record->parts.count + 1);
  vec_each (part, &record->parts) {
    scev_cost_part made = {
        part->kind != PART_LOOP, kept(arena, part->label), str_copy(arena, part->place.path).at,
        part->place.line,        part->place.column,       public_bound(arena, &part->steps),
        part->is_leading};
    parts[part - record->parts.at] = arena_copy(arena, &made, sizeof made);
  }
  scev_cost cost = {kept(arena, record->linked_name),
                    kept(arena, record->name),
                    str_copy(arena, record->place.path).at,
                    record->place.line,
                    public_bound(arena, &record->steps),
                    kept(arena, record->condition),
                    kept(arena, record->why),
                    kept_list(arena, &record->stable),
                    kept_list(arena, &record->unseen),
                    parts,
                    record->is_reached};
  return arena_copy(arena, &cost, sizeof cost);
}

static void copy_costs(scev_report *report) {
  scev_context *context = report->context;
  RecordVec shown =
      shown_costs(&report->report, report_linked_costs(report)->costs, &context->scratch);
  __typeof__(report->costs) costs = {0};
  vec_each (record, &shown)
    vec_push(&context->arena, &costs, public_cost(&context->arena, *record));
  report->costs = costs;
}

const scev_cost *scev_report_cost(scev_report *report, size_t index) {
  if (!report)
    return NULL;
  API_GUARD(report->context, NULL);
  if (!report->costs.count)
    copy_costs(report);
  return index < report->costs.count ? report->costs.at[index] : NULL;
}

static bool try_to_read(scev_report *report, BaselineReader *reader, Source source) {
  scev_context *context = report->context;
  API_GUARD(context, false);
  report_check_not_linked(report);
  if (!(report->report.flags & SCEV_REPORT_COST))
    context_refuse(context, "only a report of costs has a baseline");
  context->source = source;
  if (source.text.length > SCEV_MAX_TEXT_SIZE)
    file_fail(&context->failure, EFBIG, NULL);
  report->report.baseline = baseline_read(reader, &context->arena, source.name, source.text);
  return true;
}

bool scev_report_set_baseline(scev_report *report, const char *name, const char *text,
                              size_t length) {
  if (!report || !name || !text)
    return false;
  BaselineReader reader = {0};
  bool is_read = try_to_read(report, &reader, (Source){str_from(name), .text = {text, length}});
  baseline_reader_free(&reader);
  return is_read;
}

static void copy_changes(scev_report *report) {
  Arena *arena = &report->context->arena;
  const CostChanges *all = report_linked_costs(report)->changes;
  if (!all)
    context_refuse(report->context, "this report has no baseline");
  __typeof__(report->changes) changes = {0};
  vec_each (change, &all->list) {
    scev_cost_change made = {change->kind, kept(arena, change->linked_name),
                             kept(arena, change->before),
                             change->record ? public_cost(arena, change->record) : NULL};
    vec_push(arena, &changes, arena_copy(arena, &made, sizeof made));
  }
  report->changes = changes;
}

const scev_cost_change *scev_report_cost_change(scev_report *report, size_t index) {
  if (!report)
    return NULL;
  API_GUARD(report->context, NULL);
  if (!report->changes.count)
    copy_changes(report);
  return index < report->changes.count ? report->changes.at[index] : NULL;
}
