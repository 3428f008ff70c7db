// The last step of building a call graph.
#pragma once

#include "program/call_graph.h"

// Fills in `components`, and the component of each node and of each set of callees.
void components_find(CallGraph *graph, Arena *scratch);
