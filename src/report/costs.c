#include "report/cost_scribe.h"

#include "base/escape.h"
#include "cost/program.h"
#include "cost/shorten.h"
#include "cost/wraps.h"
#include "report/gate.h"

#include <stdlib.h>

static Place kept_place(Arena *arena, Place place) {
  place.file = str_copy(arena, place.file);
  place.path = str_copy(arena, place.path);
  place.inlined = place.checksum = (Str){0};
  return place;
}

// ---- Formulas ----

Expr scribe_as_assumed(Scribe *s, Expr e) {
  e = wording_in_sizes(&s->wording, e);
  return s->assumed ? facts_simplify(s->assumed, e) : e;
}

static Str formula_text(Scribe *s, Expr e) {
  Text text = {.arena = s->subject->arena};
  wording_formula(&s->wording, &text, e);
  return str_copy(s->arena, text_str(&text));
}

static Order kept_order(Arena *arena, Order order) {
  order.monomials.at =
      arena_copy(arena, order.monomials.at, order.monomials.count * sizeof(Monomial));
  order.monomials.capacity = order.monomials.count;
  vec_each (monomial, &order.monomials) {
    monomial->at = arena_copy(arena, monomial->at, monomial->count * sizeof(GrowthFactor));
    monomial->capacity = monomial->count;
    vec_each (factor, monomial) {
      factor->text = str_copy(arena, factor->text);
      if (!factor->pair)
        continue;
      Order pair[] = {kept_order(arena, factor->pair[0]), kept_order(arena, factor->pair[1])};
      factor->pair = arena_copy(arena, pair, sizeof pair);
    }
  }
  return order;
}

// A bound has a value only where the condition of the cost is known to hold.
static Amount amount_of(Scribe *s, Expr e) {
  if (!e)
    return (Amount){0};
  ExprPool *pool = frame_pool(s->frame);
  e = scribe_as_assumed(
      s, shortened(pool, wording_in_sizes(&s->wording, without_pointer_wraps(s->frame->basis, e))));
  Amount amount = {formula_text(s, e), .order = STR("1")};
  if (!expr_is_const(e)) {
    Text order = {.arena = pool->arena};
    amount.growth = kept_order(s->arena, scribe_order(s, e));
    order_print(&order, amount.growth);
    amount.order = str_copy(s->arena, text_str(&order));
  }
  Int holds;
  amount.has_value = scribe_evaluate(s, scribe_as_assumed(s, s->frame->basis->condition), &holds) &&
                     int_sign(holds) && scribe_evaluate(s, e, &amount.value);
  amount.value = amount.has_value ? int_copy(s->arena, amount.value) : INT_ZERO;
  return amount;
}

static PartRecord part_record(Scribe *s, const CostPart *part) {
  const CallNode *callee = part->call ? frame_note(s->frame, part->call)->worst : NULL;
  return (PartRecord){part->loop           ? PART_LOOP
                      : part->is_recursion ? PART_RECURSION
                                           : PART_CALL,
                      kept_place(s->arena, scribe_place(s, part)),
                      str_copy(s->arena, part->loop ? loop_keyword(s->subject, part->loop)
                                                    : scribe_callee(s, part->call)),
                      callee ? scribe_record(s, callee) : NULL,
                      amount_of(s, part->steps),
                      amount_of(s, part->executions),
                      part->is_leading};
}

// ---- Lists of names ----

static const Str OTHERS = {"and others", sizeof "and others" - 1};

// Names that outlive the subject, each once.
typedef struct {
  Arena *scratch;
  StrVec names;
  StrMap seen;
  bool is_cut;
} NameList;

static void list_add(NameList *list, Str name) {
  if (strmap_get(&list->seen, name))
    return;
  list->is_cut |= name.at == OTHERS.at || list->names.count == MAX_LISTED_NAMES;
  if (name.at == OTHERS.at || list->names.count == MAX_LISTED_NAMES)
    return;
  *strmap_slot(list->scratch, &list->seen, name) = list;
  vec_push(list->scratch, &list->names, name);
}

static void list_add_copy(const Scribe *s, NameList *list, Str name) {
  if (!strmap_get(&list->seen, name))
    list_add(list, str_copy(s->arena, name));
}

static void list_add_all(NameList *list, const StrVec *names) {
  vec_each (name, names)
    list_add(list, *name);
}

static StrVec list_finish(const Scribe *s, NameList *list) {
  if (list->is_cut)
    vec_push(list->scratch, &list->names, OTHERS);
  uint32_t count = list->names.count;
  return (StrVec){arena_copy(s->arena, list->names.at, count * sizeof(Str)), count, count};
}

static void add_function(Scribe *s, NameList *list, const LinkedSymbol *symbol) {
  list_add_copy(s, list, gate_function_name(s->subject->arena, symbol->declared.name));
}

static void add_own_unseen(Scribe *s, NameList *list) {
  const Cost *cost = &s->frame->cost;
  vec_each (call, &cost->left_out)
    list_add_copy(s, list, scribe_callee(s, *call));
  vec_each (call, &cost->unseen) {
    const CallSite *site = frame_note(s->frame, *call)->site;
    if (!site || site->kind != CALL_INDIRECT || site->is_open || !site->targets->unseen.count)
      list_add_copy(s, list, scribe_callee(s, *call));
    for (uint32_t i = 0; site && site->kind == CALL_INDIRECT && i < site->targets->unseen.count;
         i++)
      add_function(s, list, site->targets->unseen.at[i]);
  }
  vec_each (callee, &s->frame->left_out)
    add_function(s, list, (*callee)->symbol);
}

// As in `s->n in clear`.
static void add_borrowed(Scribe *s, NameList *list, const CallNode *owner, Str name) {
  Text text = {.arena = s->subject->arena};
  text_format(&text, "%s in %s", name.at,
              gate_function_name(text.arena, owner->symbol->declared.name).at);
  list_add_copy(s, list, text_str(&text));
}

// The functions of a recursion all run each other, so they leave out and assume the same.
static void list_names(Scribe *scribes, uint32_t count, uint32_t own) {
  Scribe *s = &scribes[own];
  CostRecord *record = scribe_record(s, s->frame->node);
  NameList unseen = {.scratch = s->subject->arena}, borrowed = unseen, stable = unseen;
  for (uint32_t i = 0; i < count; i++)
    add_own_unseen(&scribes[(own + i) % count], &unseen);
  for (uint32_t i = 0; i < count; i++) {
    const Frame *frame = scribes[i].frame;
    vec_each (leaf, &frame->basis->stable) {
      Str name = wording_name(&scribes[i].wording, *leaf).name;
      if (i == own)
        list_add_copy(s, &stable, name);
      else
        add_borrowed(s, &borrowed, frame->node, name);
    }
    vec_each (symbol, &frame->borrowed)
      add_borrowed(s, &borrowed, symbol->callee,
                   scribe_record(s, symbol->callee)->symbols.at[symbol->symbol]);
    vec_each (callee, &frame->counted) {
      list_add_all(&unseen, &scribe_record(s, *callee)->unseen);
      list_add_all(&borrowed, &scribe_record(s, *callee)->borrowed);
    }
  }
  record->unseen = list_finish(s, &unseen);
  record->borrowed = list_finish(s, &borrowed);
  list_add_all(&stable, &record->borrowed);
  record->stable = list_finish(s, &stable);
}

// ---- Records ----

// Callers use these names where they have none of their own.
static void name_symbols(Scribe *s, CostRecord *record) {
  CostSummary *summary = cost_summary_of(s->frame->costs, s->frame->node);
  for (uint32_t i = 0; i < s->frame->leaves.count; i++) {
    LeafName name = wording_name(&s->wording, s->frame->leaves.at[i]);
    Str text = str_copy(s->arena, name.name);
    vec_push(s->arena, &record->symbols, text);
    if (summary->symbols.at[i].kind == DATUM_READ)
      summary->symbols.at[i].member = member_in((LeafName){text, name.reading});
  }
}

static void take_given(Scribe *s) {
  const Cost *cost = &s->frame->cost;
  ExprVec formulas = {0};
  vec_push(s->subject->arena, &formulas, cost->basis->condition);
  vec_each (part, &cost->parts)
    if (part->steps)
      vec_push(s->subject->arena, &formulas,
               wording_in_sizes(&s->wording, without_pointer_wraps(cost->basis, part->steps)));
  scribe_take_given(s, &formulas);
}

static void fill(Scribe *s) {
  Subject *subject = s->subject;
  const Cost *cost = &s->frame->cost;
  CostRecord *record = scribe_record(s, s->frame->node);
  take_given(s);
  record->steps = amount_of(s, cost->steps);
  name_symbols(s, record);
  Expr condition = scribe_as_assumed(s, cost->basis->condition);
  if (condition != frame_pool(s->frame)->always)
    record->condition = formula_text(s, condition);
  if (!cost->steps)
    scribe_explain(s, record);
  record->place = kept_place(s->arena, place_of_function(subject));
  vec_each (parameter, &subject->function->body->first->parameters)
    vec_push(s->arena, &record->parameters,
             str_copy(s->arena,
                      str_visible(subject->arena, value_display_name(subject, *parameter).name)));
  if (!s->request->wants_parts)
    return;
  record->known = cost->steps ? (Amount){0} : amount_of(s, cost->known);
  vec_each (part, &cost->parts)
    vec_push(s->arena, &record->parts, part_record(s, part));
  if (s->request->wants_stacks && cost->steps)
    scribe_share_out(s, record);
}

// `context` is a Scribe that has no function yet.
static void take_frames(void *context, Frame *const *frames, uint32_t count) {
  Scribe *scribes = arena_array(frame_pool(frames[0])->arena, Scribe, count);
  for (uint32_t i = 0; i < count; i++) {
    Scribe *s = &scribes[i];
    *s = *(const Scribe *)context;
    s->frame = frames[i];
    s->subject = frames[i]->instance->subject;
    s->wording = (Wording){s->subject, s->subject->analysis, .basis = frames[i]->basis};
    fill(s);
  }
  for (uint32_t i = 0; i < count; i++)
    list_names(scribes, count, i);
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
  Arena *arena = graph->link->arena;
  CostRecords *records = arena_new(arena, CostRecords);
  *records = (CostRecords){graph, .by_node = arena_array(arena, CostRecord *, graph->nodes.count)};
  vec_each (node, &graph->nodes) {
    Str name = unit_definitions((*node)->unit)->at[(*node)->definition].name;
    CostRecord record = {*node, str_copy(arena, name),
                         str_copy(arena, str_visible(scratch, demangled(scratch, name, true))),
                         .is_reached = (*node)->is_reached};
    record.why = record.is_reached ? (Str){0} : STR("no entry leads to it");
    records->by_node[(*node)->index] = arena_copy(arena, &record, sizeof record);
  }
  program_costs_new(
      program, scratch,
      (CostClient){&(Scribe){records, request, .arena = arena}, take_frames, request->wants_parts});
  vec_each (node, &graph->nodes)
    if (cost_record_of(records, *node) == records->by_node[(*node)->index])
      vec_push(arena, &records->worst_first, records->by_node[(*node)->index]);
  if (records->worst_first.count)
    qsort(records->worst_first.at, records->worst_first.count, sizeof(CostRecord *),
          compare_entries);
  return records;
}
