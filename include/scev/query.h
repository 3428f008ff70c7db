// Questions about the loops and the values of a function.
//
// The first query analyzes the function, under the context's assumptions and bindings of that
// moment. Answers hold for every execution that is free of undefined behaviour. They are
// expressions of the context, whose symbols have the names of the function's values.
#ifndef SCEV_QUERY_H
#define SCEV_QUERY_H

#include <scev/build.h>

#ifdef __cplusplus
extern "C" {
#endif

// False if the function is malformed. The other queries call this themselves.
SCEV_API bool scev_function_analyze(scev_function *function);

// By the name that the input spells: "%n", "%for.cond".
SCEV_API scev_value *scev_function_value(scev_function *function, const char *name);
SCEV_API scev_block *scev_function_block(scev_function *function, const char *name);

// Each natural loop in turn, a parent before its children; NULL after the last.
SCEV_API scev_loop *scev_function_loop(scev_function *function, size_t index);
SCEV_API scev_block *scev_loop_header(scev_loop *loop);
// NULL for an outermost loop.
SCEV_API scev_loop *scev_loop_parent(scev_loop *loop);

typedef enum {
  SCEV_TRIPS,          // runs of the body in one run of the loop, as a programmer counts them
  SCEV_MAX_TRIPS,      // an upper bound on those,
  SCEV_CONSTANT_TRIPS, // and a constant one
  SCEV_TOTAL_TRIPS,    // their sum over one run of the outermost loop around this one
  SCEV_BACKEDGES,      // returns to the header in one run of the loop
} scev_count;

// A count; NULL, with no error, if it is not known. If `condition` is NULL, only a count that
// always holds is given. Otherwise the count holds when `*condition` does on entry to the loop.
// A count that holds only while some memory is unchanged is in `scev_loop_summary` alone.
SCEV_API const scev_expr *scev_loop_count(scev_loop *loop, scev_count count,
                                          const scev_expr **condition);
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

#ifdef __cplusplus
}
#endif

#endif
