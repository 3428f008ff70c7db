// The strongly connected components of any directed graph.
#pragma once

#include "base/vec.h"

#define NO_VERTEX UINT32_MAX

typedef struct {
  void *context;
  uint32_t vertex_count;
  // The next successor of a vertex, or NO_VERTEX. `cursor` is two numbers of the client's own, for
  // that vertex, which start at 0.
  uint32_t (*next_successor)(void *context, uint32_t vertex, uint32_t *cursor);
  // Told of each component, after all those that it leads to.
  void (*take)(void *context, const uint32_t *members, uint32_t count);
} Digraph;

void digraph_components(const Digraph *graph, Arena *scratch);
