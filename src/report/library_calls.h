// Which functions of a module are the system's, and which of those hold a loop that may do the work
// of a user's function. This looks at names in the text alone, which costs far less than parsing.
#pragma once

#include "program/subject.h"

// For one thread. `(LibraryCalls){.loader = loader}` is ready.
typedef struct {
  Loader *loader;
  struct KnownFunction *functions; // by definition, once one is asked about
} LibraryCalls;

bool is_system_definition(LibraryCalls *library, uint32_t definition);
// Whether any function of the system's may have a loop.
bool library_has_loops(LibraryCalls *library);
// Whether this function of the system's comes to a loop, and to few functions in all. So
// `std::accumulate` does, and `std::sort` does not.
bool is_library_loop(LibraryCalls *library, uint32_t definition);
// Whether a function of the user's names such a one.
bool calls_library_loop(LibraryCalls *library, uint32_t definition);
