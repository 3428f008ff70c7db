// The blocks and values of a function, and the symbols that stand for its values.
//
// A symbol has an identity: two values are two symbols, whatever their names, and so are the values
// of two functions. All but the names, widths and data below analyze the function first.
#ifndef SCEV_FUNCTION_H
#define SCEV_FUNCTION_H

#include <scev/context.h>

#ifdef __cplusplus
extern "C" {
#endif

// By the name that the input spells: "%n", "%for.cond".
SCEV_API scev_value *scev_function_value(scev_function *function, const char *name);
SCEV_API scev_block *scev_function_block(scev_function *function, const char *name);
// Each block, and each parameter and result, in the order of the input; NULL after the last.
SCEV_API scev_block *scev_function_nth_block(scev_function *function, size_t index);
SCEV_API scev_value *scev_function_nth_value(scev_function *function, size_t index);

// "" if there is none.
SCEV_API const char *scev_value_name(scev_value *value);
SCEV_API const char *scev_block_name(scev_block *block);
// 0 unless it is an integer or a pointer.
SCEV_API unsigned scev_value_width(const scev_value *value);
// NULL for a constant or a global.
SCEV_API scev_block *scev_value_block(scev_value *value);
// The innermost loop around the block; NULL if there is none.
SCEV_API scev_loop *scev_block_loop(scev_block *block);

// A pointer of the client's own, such as to its instruction. It is NULL at first.
SCEV_API void scev_value_set_data(scev_value *value, void *data);
SCEV_API void *scev_value_data(const scev_value *value);
SCEV_API void scev_block_set_data(scev_block *block, void *data);
SCEV_API void *scev_block_data(const scev_block *block);

// The value that a symbol stands for.
SCEV_API scev_value *scev_symbol_value(scev_function *function, const scev_expr *symbol);

// The analysis follows memory through values of its own, which can be symbols too.
typedef enum {
  SCEV_ORIGIN_INPUT,    // the function has this value
  SCEV_ORIGIN_MEMORY,   // what a load from `address` would give in `block`, just after `after`
  SCEV_ORIGIN_READ,     // what `read`, a load or a call in a loop, gives while it does not change
  SCEV_ORIGIN_INTERNAL, // anything else, such as a part of a callee that was seen through
} scev_origin_kind;

// Made only by the library, which may add members at the end.
typedef struct {
  scev_origin_kind kind;
  // The function may load from there only later, or on some paths, so such a load may trap.
  const scev_expr *address;
  scev_block *block;
  scev_value *after; // NULL at the start of the block
  scev_value *read;
} scev_origin;

SCEV_API const scev_origin *scev_value_origin(scev_value *value);

// An expression over the function's symbols as text, and back to the same expression. No two
// symbols share a name here. A bare name is read as signed, unless it is a pointer or one bit.
SCEV_API const char *scev_function_text(scev_function *function, const scev_expr *expr);
SCEV_API const scev_expr *scev_function_parse(scev_function *function, const char *text);

#ifdef __cplusplus
}
#endif

#endif
