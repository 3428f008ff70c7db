// Contexts, their errors, and what they are told to assume.
//
// A context owns everything that is made in it, returned strings included, and frees it all at
// once. There is no global state: one thread at a time may use a context and its objects, and
// separate contexts are independent.
//
// A function that fails returns NULL or false, and `scev_context_error` says why. Given a NULL
// object, a function fails in turn and keeps the earlier error, so a chain of calls needs only one
// check, at its end.
#ifndef SCEV_CONTEXT_H
#define SCEV_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define SCEV_API __attribute__((visibility("default")))
#else
#define SCEV_API
#endif

typedef struct scev_context scev_context;
typedef struct scev_expr scev_expr;
typedef struct scev_module scev_module;
typedef struct scev_function scev_function;
typedef struct scev_block scev_block;
typedef struct scev_value scev_value;
typedef struct scev_loop scev_loop;
typedef struct scev_report scev_report;

// The library's version, such as "1.2.3".
SCEV_API const char *scev_version(void);

// NULL if memory has run out.
SCEV_API scev_context *scev_context_new(void);
SCEV_API void scev_context_free(scev_context *context);

typedef enum {
  SCEV_ERROR_INPUT = 1, // malformed text, or arguments that do not fit together
  SCEV_ERROR_LIMIT,     // input beyond a stated limit
  SCEV_ERROR_MEMORY,
} scev_error_kind;

// Made only by the library, which may add members at the end.
typedef struct {
  scev_error_kind kind;
  const char *file;      // the name that the input was given; NULL if the error is in none
  unsigned line, column; // from 1, in bytes; 0 if the error has no position
  const char *message;
} scev_error;

// The latest error, valid until the next one; NULL if there has been none.
SCEV_API const scev_error *scev_context_error(const scev_context *context);

// Takes a condition to hold, or a symbol to be a constant, in all later simplifications, analyses
// and reports. In a function, a symbol stands for the parameter or the unchanging read of that
// name: `n`, `%n`, `s->len`. A condition reads its bits as signed, unless they are one bit or debug
// information says otherwise. A condition on a built value that has no name, or the name of an
// earlier one, is about that value alone, and serves only `scev_expr_simplify`.
SCEV_API bool scev_assume(scev_context *context, const scev_expr *condition);
SCEV_API bool scev_bind(scev_context *context, const char *name, const scev_expr *constant);
// Lets a name stand for any expression in later simplifications and calculations, in place of what
// it is bound to. Constants are put into that expression, and other definitions are not. Analyses
// and reports do not use it.
SCEV_API bool scev_define(scev_context *context, const char *name, const scev_expr *value);
// Fails if a name is bound or defined that no expression of the context has had. The error lists
// those that there are.
SCEV_API bool scev_check_bindings(scev_context *context);

#ifdef __cplusplus
}
#endif

#endif
