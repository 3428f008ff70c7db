// Questions about the loops and the values of a function.
//
// The first query analyzes the function, under the context's assumptions and bindings of that
// moment. Answers hold for every execution that is free of undefined behaviour. They are
// expressions of the context, whose symbols have the names of the function's values.
#ifndef SCEV_QUERY_H
#define SCEV_QUERY_H

#include <scev/build.h>
#include <scev/function.h>

#ifdef __cplusplus
extern "C" {
#endif

// False if the function is malformed. The other queries call this themselves.
SCEV_API bool scev_function_analyze(scev_function *function);

// Each natural loop in turn, a parent before its children; NULL after the last.
SCEV_API scev_loop *scev_function_loop(scev_function *function, size_t index);
SCEV_API scev_block *scev_loop_header(scev_loop *loop);
// NULL for an outermost loop.
SCEV_API scev_loop *scev_loop_parent(scev_loop *loop);
// Each block in turn, the header first and those of inner loops last; NULL after the last.
SCEV_API scev_block *scev_loop_block(scev_loop *loop, size_t index);

typedef struct {
  const char *file;
  unsigned line, column; // from 1; the column is 0 if it is not known
} scev_position;

// In the source, or else in the input; NULL, with no error, if it is not known.
SCEV_API const scev_position *scev_loop_position(scev_loop *loop);

typedef enum {
  SCEV_TRIPS,          // runs of the body in one run of the loop, as a programmer counts them
  SCEV_MAX_TRIPS,      // an upper bound on those,
  SCEV_CONSTANT_TRIPS, // and a constant one
  SCEV_TOTAL_TRIPS,    // their sum over one run of the outermost loop around this one
  SCEV_BACKEDGES,      // returns to the header in one run of the loop
} scev_count;

// A count; NULL, with no error, if it is not known. If `condition` is NULL, only a count that
// always holds is given. Otherwise the count holds when `*condition` does on entry to the loop.
// A count that holds only while some memory is unchanged is given by `scev_loop_claim`.
// Counts are of a run that leaves by an edge: a call that does not return may cut it short.
SCEV_API const scev_expr *scev_loop_count(scev_loop *loop, scev_count count,
                                          const scev_expr **condition);

// The structures below are made only by the library, which may add members at the end.

// A load or a call in a loop that is taken to give `value` each time. In a nest it may be a load
// that the analysis has put ahead of an inner loop; see `scev_value_origin`.
typedef struct {
  scev_value *read;
  const scev_expr *value;   // defined on entry to the loop
  const scev_expr *address; // of a load, on entry; NULL if it is not known
} scev_read;

// A count with all that it rests on, so that a loop can be versioned.
typedef struct {
  const scev_expr *count;
  const scev_expr *condition; // on entry to the loop; the constant 1 if there is none
  const scev_read *const *unchanged;
  size_t unchanged_count;
} scev_claim;

// NULL, with no error, if the count is not known.
SCEV_API const scev_claim *scev_loop_claim(scev_loop *loop, scev_count count);

// One reason to leave a loop. A branch on `a || b` has two.
typedef struct {
  scev_block *block;
  const scev_expr *condition;  // under which control leaves from the block; NULL if not known
  const scev_claim *backedges; // before that first holds, if no other exit comes first; or NULL
} scev_exit;

// Each exit in turn; NULL after the last.
SCEV_API const scev_exit *scev_loop_exit(scev_loop *loop, size_t index);

// A load or a store. Addresses are meant modulo 2^w, for pointers of w bits.
typedef struct {
  scev_value *operation;
  bool is_store;
  unsigned bytes;           // 0 if the size is not known
  const scev_expr *address; // in its block
  scev_value *base;         // the one pointer that the address adds to; NULL if there is none
  // The address is start + k*stride in iteration k of the loop; both are NULL if it is not. Of
  // what varies in the loop, they have only the iterations of inner loops.
  const scev_expr *start, *stride;
} scev_access;

// Each access in the loop and its inner loops in turn; NULL after the last.
SCEV_API const scev_access *scev_loop_access(scev_loop *loop, size_t index);

// Whether the loop, once entered, is proved never to end.
SCEV_API bool scev_loop_is_endless(scev_loop *loop);
// What is known of the trips and why no more is, in the words of `scevq`.
SCEV_API const char *scev_loop_summary(scev_loop *loop);

// `value` as seen in `block`: a recurrence inside its loop, and its final value after the loop.
SCEV_API const scev_expr *scev_value_at(scev_block *block, scev_value *value,
                                        scev_signedness signedness);
// Whether the comparison is proved to hold whenever control is in `block`.
SCEV_API bool scev_prove(scev_block *block, scev_predicate predicate, scev_value *left,
                         scev_value *right);

// SCEV_NSW and SCEV_NUW, as far as an add, sub, mul or shl has them or is proved to deserve them.
SCEV_API unsigned scev_value_no_wrap(scev_value *value);

// The rest take expressions over the function's symbols, and refuse any other symbol.

// Whether the condition is proved to hold whenever control is in `block`.
SCEV_API bool scev_holds(scev_block *block, const scev_expr *condition);
// Constants between which an integer lies in `block`, both included. An open end is NULL.
SCEV_API bool scev_range(scev_block *block, const scev_expr *expr, const scev_expr **low,
                         const scev_expr **high);
// The largest constant that is known to divide an integer in `block`; 0 if the integer is 0.
SCEV_API const scev_expr *scev_multiple(scev_block *block, const scev_expr *expr);
// Whether `expr` is proved to have one value throughout a run of the loop.
SCEV_API bool scev_is_invariant(scev_loop *loop, const scev_expr *expr);

// {0,+,1} of the loop.
SCEV_API const scev_expr *scev_loop_iteration(scev_loop *loop);
// The innermost loop whose iteration `expr` has; NULL, with no error, if it has none.
SCEV_API scev_loop *scev_expr_loop(scev_function *function, const scev_expr *expr);
// Whether an integer is {start,+,step} in the loop, and nothing else in it varies there. The step
// is 0 for an invariant, and may be a recurrence itself. Nothing wraps in such an expression.
SCEV_API bool scev_recurrence(scev_loop *loop, const scev_expr *expr, const scev_expr **start,
                              const scev_expr **step);

#ifdef __cplusplus
}
#endif

#endif
