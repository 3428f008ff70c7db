// Tarjan's algorithm, with a stack of its own. The vertices are the nodes, and after them the sets
// of callees, so that many calls of one large set cost no more than their sum.
#include "program/components.h"

#include <stdlib.h>

typedef struct {
  uint32_t order, lowest; // from 1 once it is visited; `lowest` is CLOSED once it has a component
  uint32_t next, part;    // the successor to try: a member; or a call, and which of its sets
} Vertex;

#define CLOSED UINT32_MAX
#define NO_VERTEX UINT32_MAX

typedef struct {
  CallGraph *graph;
  Arena *scratch;
  Vertex *vertices;
  Vec(uint32_t) path, open;
  uint32_t visited;
} Search;

static uint32_t next_successor(Search *search, uint32_t index) {
  const CallGraph *graph = search->graph;
  Vertex *vertex = &search->vertices[index];
  if (index >= graph->nodes.count) {
    const NodeVec *members = &graph->callees.at[index - graph->nodes.count]->nodes;
    return vertex->next < members->count ? members->at[vertex->next++]->index : NO_VERTEX;
  }
  for (const CallNode *node = graph->nodes.at[index]; vertex->next < node->calls.count;) {
    const Callees *callees = call_site_callees(node->calls.at[vertex->next], vertex->part++);
    if (callees)
      return graph->nodes.count + callees->index;
    vertex->next++;
    vertex->part = 0;
  }
  return NO_VERTEX;
}

static void enter(Search *search, uint32_t index) {
  search->vertices[index].order = search->vertices[index].lowest = ++search->visited;
  vec_push(search->scratch, &search->path, index);
  vec_push(search->scratch, &search->open, index);
}

static int by_index(const void *left, const void *right) {
  uint32_t a = (*(CallNode *const *)left)->index, b = (*(CallNode *const *)right)->index;
  return (a > b) - (a < b);
}

static void close_component(Search *search, uint32_t root) {
  CallGraph *graph = search->graph;
  Arena *arena = graph->link->arena;
  bool is_cycle = vec_last(&search->open) != root;
  Component *component = NULL;
  if (is_cycle || root < graph->nodes.count) {
    component = arena_new(arena, Component);
    *component = (Component){graph->components.count, .is_recursive = is_cycle};
    vec_push(arena, &graph->components, component);
  }
  for (uint32_t index = NO_VERTEX; index != root;) {
    index = vec_pop(&search->open);
    search->vertices[index].lowest = CLOSED;
    if (index >= graph->nodes.count) {
      graph->callees.at[index - graph->nodes.count]->component = component;
    } else {
      graph->nodes.at[index]->component = component;
      vec_push(arena, &component->members, graph->nodes.at[index]);
    }
  }
  if (is_cycle)
    qsort(component->members.at, component->members.count, sizeof(CallNode *), by_index);
}

static void lower(Vertex *vertex, const Vertex *successor) {
  if (successor->lowest < vertex->lowest)
    vertex->lowest = successor->lowest;
}

static void search_from(Search *search, uint32_t start) {
  for (enter(search, start); search->path.count;) {
    uint32_t index = vec_last(&search->path), next = next_successor(search, index);
    Vertex *vertex = &search->vertices[index];
    if (next != NO_VERTEX && !search->vertices[next].order) {
      enter(search, next);
    } else if (next != NO_VERTEX) {
      lower(vertex, &search->vertices[next]);
    } else {
      search->path.count--;
      if (vertex->lowest == vertex->order)
        close_component(search, index);
      else
        lower(&search->vertices[vec_last(&search->path)], vertex);
    }
  }
}

void components_find(CallGraph *graph, Arena *scratch) {
  Search search = {graph, scratch,
                   .vertices =
                       arena_array(scratch, Vertex, graph->nodes.count + graph->callees.count)};
  for (uint32_t i = 0; i < graph->nodes.count; i++)
    if (!search.vertices[i].order)
      search_from(&search, i);
}
