// How an error leaves the library's inner layers.
//
// All memory lives in arenas, so nothing needs cleaning up on the way out: `fail` jumps straight to
// the public function that called `setjmp(failure->resume)`, which hands the error to its caller.
#pragma once

#include <setjmp.h>
#include <stddef.h>

typedef enum { FAILURE_INPUT = 1, FAILURE_LIMIT, FAILURE_MEMORY } FailureKind;

#define NO_POSITION ((size_t)-1)

typedef struct {
  jmp_buf resume;
  FailureKind kind;
  size_t position; // a byte offset into the text being read, or NO_POSITION
  char message[320];
} Failure;

_Noreturn void fail(Failure *failure, FailureKind kind, size_t position, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
