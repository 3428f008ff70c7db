#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>

void fail(Failure *failure, FailureKind kind, size_t position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(failure->message, sizeof failure->message, format, arguments);
  va_end(arguments);
  failure->kind = kind;
  failure->position = position;
  longjmp(failure->resume, 1);
}
