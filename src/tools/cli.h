// What both commands do alike: their messages, their input and their output.
#pragma once

#include <scev/scev.h>

#include <stdio.h>

typedef enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE } Status;

// To be called first. A closed pipe and a file that outgrows its limit then fail a write, and do
// not kill the process, and GMP's running out of memory ends it as `cli_checked` does.
void cli_start(const char *program);

// Each writes one line to standard error, with control characters escaped. `subject` is a file, or
// NULL for the program itself.
Status cli_error(const char *subject, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
Status cli_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The context's error, as `file:line:column: error: cause`. No context means no memory.
Status cli_library_error(const scev_context *context);
// The messages of another program, escaped likewise.
void cli_pass_on(const char *lines);

// `memory`, unless that is NULL: then the process ends with a message.
void *cli_checked(void *memory);

typedef struct {
  char *at; // from malloc, with a NUL after the last byte
  size_t length;
} Bytes;

// All that is left of a stream, or of the file at `path`, "-" being standard input. Each reports
// its failure.
bool cli_read_stream(FILE *stream, const char *name, Bytes *bytes);
bool cli_read_file(const char *path, Bytes *bytes);
// Passes the UTF-8 byte-order mark, if `text` starts with one.
const char *cli_skip_mark(const char *text);

// Writes to standard output and flushes it, or to the file at `path` unless that is NULL or "-". A
// file is replaced whole or not at all. Reports its failure.
bool cli_write(const char *path, const char *text, size_t length);
