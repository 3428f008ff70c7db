// The call graph for Graphviz, with the order of each function's cost.
#include "report/cost_reports.h"

#include "base/escape.h"
#include "report/linked.h"

enum {
  MOST_LEGIBLE_NODES = 40, // a larger graph leaves out the functions of constant cost
  MOST_TARGETS = 6,        // a call through a pointer with more is drawn to the worst alone
  LABEL_WIDTH = 36,
};

typedef struct {
  const Report *report;
  const CostRecords *records;
  Text *out;
  RecordVec nodes;
  StrMap numbers; // of the nodes, from 1, by `cost_record_key`
} Drawing;

typedef struct {
  const CostRecord *callee;
  bool is_direct;
} Arrow;

typedef Vec(Arrow) ArrowVec;

static uint32_t *number_of(Drawing *d, const CostRecord *record) {
  Arena *arena = d->out->arena;
  void **slot = strmap_slot(arena, &d->numbers, cost_record_key(arena, record));
  return *slot = *slot ? *slot : arena_new(arena, uint32_t);
}

// A callee may be there several times, and then first as a direct one if it is that at all.
static ArrowVec arrows_from(const Drawing *d, const CostRecord *record) {
  Arena *arena = d->out->arena;
  ArrowVec arrows = {0};
  for (int is_direct = 1; is_direct >= 0; is_direct--)
    vec_each (site, &record->node->calls)
      if (((*site)->kind == CALL_DIRECT) == is_direct &&
          (*site)->targets->nodes.count <= MOST_TARGETS)
        vec_each (node, &(*site)->targets->nodes)
          vec_push(arena, &arrows, (Arrow){cost_record_of(d->records, *node), is_direct});
  vec_each (part, &record->parts)
    if (part->callee)
      vec_push(arena, &arrows, (Arrow){part->callee, false});
  return arrows;
}

static void add_node(Drawing *d, const CostRecord *record) {
  uint32_t *number = number_of(d, record);
  if (*number)
    return;
  vec_push(d->out->arena, &d->nodes, record);
  *number = d->nodes.count;
}

// The functions that the report is about, and all that those call.
static void find_nodes(Drawing *d, const RecordVec *shown) {
  vec_each (record, shown)
    if ((*record)->is_reached)
      add_node(d, *record);
  for (uint32_t i = 0; i < d->nodes.count; i++) {
    ArrowVec arrows = arrows_from(d, d->nodes.at[i]);
    vec_each (arrow, &arrows)
      if (!arrow->callee->place.is_system || d->report->flags & SCEV_REPORT_SYSTEM)
        add_node(d, arrow->callee);
  }
}

// Gives how many were left out. Those that were asked for by name stay.
static uint32_t drop_constant_nodes(Drawing *d, uint32_t named) {
  uint32_t dropped = 0;
  for (uint32_t i = named; i < d->nodes.count; i++)
    if (d->nodes.at[i]->steps.text.at && !amount_grows(&d->nodes.at[i]->steps))
      *number_of(d, d->nodes.at[i]) = 0, dropped++;
  return dropped;
}

// A long order is broken between its terms.
static void put_order(Text *out, Str order) {
  for (size_t start = 0, i = 0; i <= order.length; i++) {
    bool is_break = i >= start + LABEL_WIDTH && !strncmp(order.at + i, " + ", 3);
    if (!is_break && i < order.length)
      continue;
    text_put(out, "\\n");
    text_dot_escaped(out, (Str){order.at + start, i - start});
    start = i;
  }
}

static void put_node(Drawing *d, const CostRecord *record, uint32_t number) {
  Text *out = d->out, place = {.arena = out->arena};
  const Amount *steps = &record->steps;
  text_format(out, "  f%u [label=\"", number);
  text_dot_escaped(out, gate_function_name(out->arena, record->linked_name));
  put_order(out, order_in_words(out->arena, steps->order));
  text_put(out, "\", tooltip=\"");
  place_print(&place, record->place);
  text_dot_escaped(out, text_str(&place));
  text_format(out, "\", fillcolor=\"%s\"];\n",
              !steps->text.at            ? "#dddddd"
              : amount_degree(steps) > 1 ? "#fdae91"
              : amount_grows(steps)      ? "#fff2b3"
                                         : "#ffffff");
}

// The calls that make up the leading term, or leave the caller without a cost, stand out.
static void put_arrows(Drawing *d, const CostRecord *record, uint32_t number) {
  Arena *arena = d->out->arena;
  Map chief = {0}, drawn = {0};
  vec_each (part, &record->parts)
    if (part->callee && (record->steps.text.at ? part->is_leading && amount_grows(&part->steps)
                                               : !part->steps.text.at))
      *map_slot(arena, &chief, *number_of(d, part->callee)) = d;
  ArrowVec arrows = arrows_from(d, record);
  vec_each (arrow, &arrows) {
    uint32_t target = *number_of(d, arrow->callee);
    if (!target || map_get(&drawn, target))
      continue;
    *map_slot(arena, &drawn, target) = d;
    text_format(d->out, "  f%u -> f%u%s%s;\n", number, target,
                map_get(&chief, target) ? " [color=black, penwidth=2]" : "",
                arrow->is_direct ? "" : " [style=dashed]");
  }
}

static void finish(Text *out, const Ending *ending) {
  const Report *report = ending->report;
  Drawing d = {report, ending->linked->costs, .out = out};
  RecordVec shown = shown_costs(report, d.records, out->arena);
  find_nodes(&d, &shown);
  uint32_t dropped =
      d.nodes.count > MOST_LEGIBLE_NODES
          ? drop_constant_nodes(&d, report->selection.functions.count ? shown.count : 0)
          : 0;
  text_put(out, "digraph costs {\n  rankdir=LR;\n  node [shape=box, style=\"filled,rounded\"];\n"
                "  edge [color=gray60];\n");
  if (dropped)
    text_format(out, "  label=\"not drawn: %u of constant cost\";\n", dropped);
  vec_each (record, &d.nodes) {
    uint32_t number = *number_of(&d, *record);
    if (number) {
      put_node(&d, *record, number);
      put_arrows(&d, *record, number);
    }
  }
  text_put(out, "}\n");
}

const Format cost_graph_format = {.finish = finish, .hides_system = true, .needs_costs = true};
