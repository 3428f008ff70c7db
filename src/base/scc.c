// Tarjan's algorithm, with a stack of its own.
#include "base/scc.h"

typedef struct {
  uint32_t order, lowest; // from 1 once it is visited; `lowest` is CLOSED once it has a component
  uint32_t cursor[2];
} Vertex;

#define CLOSED UINT32_MAX

typedef struct {
  const Digraph *graph;
  Arena *scratch;
  Vertex *vertices;
  Vec(uint32_t) path, open;
  uint32_t visited;
} Search;

static void enter(Search *search, uint32_t index) {
  search->vertices[index].order = search->vertices[index].lowest = ++search->visited;
  vec_push(search->scratch, &search->path, index);
  vec_push(search->scratch, &search->open, index);
}

static void close_component(Search *search, uint32_t root) {
  uint32_t end = search->open.count;
  for (uint32_t index = NO_VERTEX; index != root;) {
    index = vec_pop(&search->open);
    search->vertices[index].lowest = CLOSED;
  }
  search->graph->take(search->graph->context, search->open.at + search->open.count,
                      end - search->open.count);
}

static void lower(Vertex *vertex, const Vertex *successor) {
  if (successor->lowest < vertex->lowest)
    vertex->lowest = successor->lowest;
}

static void search_from(Search *search, uint32_t start) {
  const Digraph *graph = search->graph;
  for (enter(search, start); search->path.count;) {
    uint32_t index = vec_last(&search->path);
    Vertex *vertex = &search->vertices[index];
    uint32_t next = graph->next_successor(graph->context, index, vertex->cursor);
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

void digraph_components(const Digraph *graph, Arena *scratch) {
  Search search = {graph, scratch, .vertices = arena_array(scratch, Vertex, graph->vertex_count)};
  for (uint32_t i = 0; i < graph->vertex_count; i++)
    if (!search.vertices[i].order)
      search_from(&search, i);
}
