// The vertices are the nodes, and after them the sets of callees, so that many calls of one large
// set cost no more than their sum.
#include "program/components.h"

#include "base/scc.h"

#include <stdlib.h>

// The cursor is a member of a set; or a call, and which of its sets.
static uint32_t next_successor(void *context, uint32_t index, uint32_t *cursor) {
  const CallGraph *graph = context;
  if (index >= graph->nodes.count) {
    const NodeVec *members = &graph->callees.at[index - graph->nodes.count]->nodes;
    return cursor[0] < members->count ? members->at[cursor[0]++]->index : NO_VERTEX;
  }
  for (const CallNode *node = graph->nodes.at[index]; cursor[0] < node->calls.count;) {
    const Callees *callees = call_site_callees(node->calls.at[cursor[0]], cursor[1]++);
    if (callees)
      return graph->nodes.count + callees->index;
    cursor[0]++;
    cursor[1] = 0;
  }
  return NO_VERTEX;
}

int call_nodes_compare(const void *left, const void *right) {
  uint32_t a = (*(CallNode *const *)left)->index, b = (*(CallNode *const *)right)->index;
  return (a > b) - (a < b);
}

static void add_component(void *context, const uint32_t *members, uint32_t count) {
  CallGraph *graph = context;
  Arena *arena = graph->link->arena;
  if (count == 1 && members[0] >= graph->nodes.count)
    return;
  Component *component = arena_new(arena, Component);
  *component = (Component){graph->components.count, .is_recursive = count > 1};
  vec_push(arena, &graph->components, component);
  for (uint32_t i = 0; i < count; i++) {
    if (members[i] >= graph->nodes.count) {
      graph->callees.at[members[i] - graph->nodes.count]->component = component;
    } else {
      graph->nodes.at[members[i]]->component = component;
      vec_push(arena, &component->members, graph->nodes.at[members[i]]);
    }
  }
  if (component->members.count > 1)
    qsort(component->members.at, component->members.count, sizeof(CallNode *), call_nodes_compare);
}

void components_find(CallGraph *graph, Arena *scratch) {
  digraph_components(
      &(Digraph){graph, graph->nodes.count + graph->callees.count, next_successor, add_component},
      scratch);
}
