#include "report/cost_changes.h"

#include "base/escape.h"
#include "report/cost_reports.h"
#include "report/counterparts.h"
#include "report/names.h"
#include "report/report.h"

#include <stdlib.h>

typedef struct {
  const Report *report;
  Arena *arena;
  CostChanges *changes;
  StrMap counted, listed; // by `cost_record_key`
} Comparing;

// Whether `key` is new to the set, which then has it.
static bool is_added(Arena *arena, StrMap *set, Str key) {
  void **slot = strmap_slot(arena, set, key);
  bool is_new = !*slot;
  *slot = set;
  return is_new;
}

// As a baseline would have it now.
static StoredCost stored_cost(Arena *arena, const CallNode *node, const CostRecord *record) {
  return (StoredCost){str_well_formed(arena, node->unit->source.name),
                      str_well_formed(arena, record->linked_name),
                      record->parameters,
                      record->steps.order,
                      record->condition.at || record->stable.count,
                      record->place.is_system};
}

// Gives 0 if nothing has changed.
static scev_cost_change_kind kind_of_change(Arena *arena, const StoredCost *before,
                                            const StoredCost *now) {
  if (!before->order.at || !now->order.at)
    return before->order.at ? SCEV_COST_LOST : now->order.at ? SCEV_COST_FOUND : 0;
  OrderChange change = counterparts_compare(arena, before, now);
  if (change != ORDER_SAME)
    return change == ORDER_GREW ? SCEV_COST_GREW : SCEV_COST_FELL;
  return now->is_conditional && !before->is_conditional ? SCEV_COST_CONDITIONAL : 0;
}

static void compare(Comparing *c, const CostRecord *record, const StoredCost *before,
                    const StoredCost *now) {
  Arena *arena = c->arena;
  if (!record->is_reached ||
      !report_shows_function(c->report, arena, record->linked_name, record->place.is_system))
    return;
  Str key = cost_record_key(arena, record);
  bool is_first_copy = is_added(arena, &c->counted, key);
  c->changes->compared += before && is_first_copy;
  scev_cost_change_kind kind = before          ? kind_of_change(arena, before, now)
                               : is_first_copy ? SCEV_COST_ADDED
                                               : 0;
  if (kind && is_added(arena, &c->listed, key))
    vec_push(arena, &c->changes->list,
             (CostChange){kind, record->linked_name, record->name,
                          before && before->order.at ? str_visible(arena, before->order) : (Str){0},
                          record});
}

// A function is removed when no input has one of its name.
static void add_removed(Comparing *c, const StoredCost *now, uint32_t count) {
  Arena *arena = c->arena;
  StrMap names = {0};
  for (uint32_t i = 0; i < count; i++)
    is_added(arena, &names, now[i].name);
  vec_each (old, &c->report->baseline->costs)
    if (is_added(arena, &names, old->name) &&
        report_shows_function(c->report, arena, old->name, old->is_system))
      vec_push(arena, &c->changes->list,
               (CostChange){SCEV_COST_REMOVED, old->name,
                            str_visible(arena, demangled(arena, old->name, true)),
                            .before = old->order.at ? str_visible(arena, old->order) : (Str){0}});
}

static int by_kind(const void *left, const void *right) {
  const CostChange *a = left, *b = right;
  if (a->kind != b->kind)
    return a->kind < b->kind ? -1 : 1;
  return a->record ? cost_records_compare(a->record, b->record)
                   : strcmp(a->linked_name.at, b->linked_name.at);
}

CostChanges *cost_changes_new(const Report *report, const CostRecords *records, Arena *arena) {
  Comparing c = {report, arena, .changes = arena_new(arena, CostChanges)};
  const NodeVec *nodes = &records->graph->nodes;
  StoredCost *now = arena_array(arena, StoredCost, nodes->count);
  for (uint32_t i = 0; i < nodes->count; i++)
    now[i] = stored_cost(arena, nodes->at[i], cost_record_of(records, nodes->at[i]));
  const StoredCost **before = counterparts_find(arena, report->baseline, now, nodes->count);
  // One more copy of a header's function is no new function, so those with a past go first.
  for (int has_past = 1; has_past >= 0; has_past--)
    for (uint32_t i = 0; i < nodes->count; i++)
      if ((before[i] != NULL) == has_past)
        compare(&c, cost_record_of(records, nodes->at[i]), before[i], &now[i]);
  add_removed(&c, now, nodes->count);
  if (c.changes->list.count)
    qsort(c.changes->list.at, c.changes->list.count, sizeof(CostChange), by_kind);
  return c.changes;
}

Violation cost_change_violation(Arena *arena, const CostChange *change) {
  const CostRecord *record = change->record;
  const PartRecord *part = cost_chief_part(record);
  Text message = {.arena = arena};
  text_format(&message, "the cost of %s was O(%s), and is now %s", record->name.at,
              change->before.at, order_in_words(arena, record->steps.order).at);
  if (change->kind == SCEV_COST_LOST)
    text_format(&message, ": %s", record->why.at);
  else if (part && part->kind == PART_LOOP)
    text_put(&message, ", from this loop");
  else if (part)
    text_format(&message, ", from this call of %s", part->label.at);
  Place place = part && part->place.line ? part->place : record->place;
  return (Violation){change->kind == SCEV_COST_LOST ? RULE_COST_UNKNOWN : RULE_COST_GREW,
                     place.file,
                     place.path,
                     place.line,
                     place.column ? place.column : 1,
                     record->linked_name,
                     text_str(&message)};
}
