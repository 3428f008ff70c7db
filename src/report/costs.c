#include "report/costs.h"

#include "base/escape.h"
#include "cost/library.h"
#include "cost/shorten.h"
#include "report/gate.h"
#include "report/summary.h"
#include "sums/growth.h"

#include <stdlib.h>

typedef struct {
  CostRecords *records;
  Arena *arena; // of the records
  const CallNode *node;
  Subject *subject;
  Wording wording;
} Scribe;

static Place kept_place(Arena *arena, Place place) {
  place.file = str_copy(arena, place.file);
  place.path = str_copy(arena, place.path);
  place.inlined = place.checksum = (Str){0};
  return place;
}

static Amount amount_of(Scribe *s, Expr e) {
  if (!e)
    return (Amount){0};
  ExprPool *pool = analysis_pool(s->subject->analysis);
  Text text = {.arena = s->arena}, order = {.arena = s->arena};
  wording_formula(&s->wording, &text, e);
  Order growth = growth_of(s->arena, pool, with_falling_names(pool, e),
                           &(PrintStyle){wording_name, &s->wording, NOTATION_PLAIN});
  order_print(&order, growth);
  return (Amount){text_str(&text), text_str(&order), growth, expr_is_const(e),
                  int_copy(s->arena, e->value)};
}

static const CallNode *callee_of_call(const Scribe *s, const Op *call) {
  const CallSite *site = call_graph_site(s->records->graph, s->node->unit, call);
  return site && site->targets->nodes.count ? site->targets->nodes.at[0] : NULL;
}

static CallCost cost_of_call(void *context, Totals *totals, const Op *call) {
  return callee_of_call(context, call) ? (CallCost){0} : library_cost(NULL, totals, call);
}

static PartRecord part_record(Scribe *s, const CostPart *part) {
  Subject *subject = s->subject;
  const CallNode *callee = part->call ? callee_of_call(s, part->call) : NULL;
  return (PartRecord){
      part->loop ? PART_LOOP : PART_CALL,
      kept_place(s->arena, part->loop ? place_to_show(subject, part->loop)
                                      : place_of_op(subject, part->call)),
      str_copy(s->arena, part->loop ? loop_keyword(subject, part->loop)
                                    : gate_function_name(s->arena, part->call->data.callee)),
      callee ? s->records->by_node[callee->index] : NULL,
      amount_of(s, part->steps),
      .is_leading = part->is_leading};
}

static void fill(Scribe *s, CostRecord *record) {
  Subject *subject = s->subject;
  subject->bound = subject->analysis = subject_new_analysis(subject);
  analysis_run(subject->analysis);
  Cost cost = cost_of_function(subject->analysis, subject->function, subject->cfg,
                               (CallCosts){cost_of_call, s});
  s->wording = (Wording){subject, subject->analysis, .basis = cost.basis};
  record->place = kept_place(s->arena, place_of_block(subject, subject->function->body->first));
  vec_each (parameter, &subject->function->body->first->parameters)
    vec_push(s->arena, &record->parameters,
             str_visible(s->arena, value_display_name(subject, *parameter).name));
  record->steps = amount_of(s, cost.steps);
  vec_each (part, &cost.parts)
    vec_push(s->arena, &record->parts, part_record(s, part));
  vec_each (call, &cost.unseen)
    vec_push(s->arena, &record->unseen, gate_function_name(s->arena, (*call)->data.callee));
  if (!cost.steps) {
    record->why = STR("a loop or a call has no bound");
    return;
  }
  if (!expr_is_const(cost.basis->condition))
    record->condition = amount_of(s, cost.basis->condition).text;
  vec_each (read, &cost.basis->stable)
    vec_push(s->arena, &record->stable, str_copy(s->arena, wording_name(&s->wording, *read).name));
}

bool amount_exceeds(Arena *arena, const Amount *a, const Amount *b) {
  return b->text.at && (!a->text.at || !order_at_most(arena, a->growth, b->growth));
}

int compare_amounts(const Amount *a, const Amount *b) {
  if (!a->text.at || !b->text.at)
    return !a->text.at - !b->text.at;
  int order = order_compare(b->growth, a->growth);
  if (order || a->has_value != b->has_value)
    return order ? order : a->has_value - b->has_value;
  return a->has_value ? int_less(a->value, b->value) - int_less(b->value, a->value) : 0;
}

int cost_records_compare(const CostRecord *a, const CostRecord *b) {
  int order = compare_amounts(&a->steps, &b->steps);
  order = order ? order : compare_amounts(&a->known, &b->known);
  order = order ? order : strcmp(a->name.at, b->name.at);
  return order ? order : (a->node->index > b->node->index) - (a->node->index < b->node->index);
}

static int compare_entries(const void *a, const void *b) {
  return cost_records_compare(*(const CostRecord *const *)a, *(const CostRecord *const *)b);
}

const CostRecord *cost_record_of(const CostRecords *records, const CallNode *node) {
  const CallNode *kept = call_graph_uses(records->graph, node->symbol->resolved)->node;
  return records->by_node[(kept ? kept : node)->index];
}

CostRecords *cost_records_new(const CallGraph *graph, WholeProgram *program, Arena *scratch,
                              const CostRequest *request) {
  (void)request;
  Arena *arena = graph->link->arena;
  CostRecords *records = arena_new(arena, CostRecords);
  *records = (CostRecords){graph, .by_node = arena_array(arena, CostRecord *, graph->nodes.count)};
  vec_each (node, &graph->nodes) {
    Str name = (*node)->symbol->declared.name;
    CostRecord record = {*node, str_copy(arena, name),
                         str_copy(arena, str_visible(scratch, demangled(scratch, name, true))),
                         .is_reached = (*node)->is_reached};
    records->by_node[(*node)->index] = arena_copy(arena, &record, sizeof record);
  }
  vec_each (node, &graph->nodes) {
    CostRecord *record = records->by_node[(*node)->index];
    if (cost_record_of(records, *node) == record)
      vec_push(arena, &records->worst_first, record);
    if (!record->is_reached) {
      record->why = STR("no entry leads to it");
      continue;
    }
    arena_reset(scratch);
    fill(&(Scribe){records, arena, *node,
                   .subject = whole_program_load(program, *node, NULL, scratch)},
         record);
  }
  arena_reset(scratch);
  if (records->worst_first.count)
    qsort(records->worst_first.at, records->worst_first.count, sizeof(CostRecord *),
          compare_entries);
  return records;
}
