// What the common functions of the C and C++ libraries do to memory. None of them keeps a pointer
// that it is given, or calls back into the program except by its hooks.
#pragma once

#include "base/str.h"

typedef enum {
  LIBRARY_RESULT_IS_DATA,
  LIBRARY_RESULT_IS_NEW,     // memory that nothing else points to
  LIBRARY_RESULT_IS_FIRST,   // it points into the object of the first argument
  LIBRARY_RESULT_IS_REALLOC, // either
} LibraryResult;

typedef struct {
  uint32_t writes; // bit i is set if it writes through argument i; the last bit stands for the rest
  LibraryResult result;
  bool has_state;   // such as errno, a stream or the heap, which it may change
  bool copies;      // what its second argument points to, into its first
  bool moves_bytes; // it reads or writes as data what may be pointers
  uint32_t printed; // the index of the first argument after a format of printf; else 0
} LibraryFunction;

// NULL for any other function. The name of an intrinsic is given without `llvm.` and its types.
const LibraryFunction *library_function(Str name);

// Whether a library calls the program's function of this name, if there is one: an allocator, or a
// system call that a C library for bare machines leaves to its user.
bool library_has_hook(Str name);

// Whether it gives the library a buffer or a callback, for functions with state to use later.
bool library_keeps_argument(Str name);

static inline bool library_writes(const LibraryFunction *function, uint32_t argument) {
  return function->writes >> (argument < 31 ? argument : 31) & 1;
}
