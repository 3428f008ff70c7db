// Making operations at a builder's insertion point. Nothing is folded here.
#pragma once

#include "ir/edit.h"

void builder_before(Builder *b, Op *op);
void builder_after(Builder *b, Op *op);
void builder_at_start(Builder *b, Block *block);
void builder_at_end(Builder *b, Block *block);

// An operation without results, regions or edges as yet.
Op *build_op(Builder *b, OpCode code, Value *const *operands, uint32_t count);
// The result of an operation that has one.
Value *build_value(Builder *b, OpCode code, const Type *type, Value *const *operands,
                   uint32_t count);
// A new block in `region`, ahead of `before` or else at the end, with a parameter of the type of
// each of `like`. The insertion point stays where it is.
Block *build_block(Builder *b, Region *region, Block *before, Value *const *like, uint32_t count);

// `bits` is reduced to the width of the type; for a shaped type it is that of each lane.
Value *build_constant(Builder *b, const Type *type, Int bits);
Value *build_integer(Builder *b, const Type *type, int64_t value);
Value *build_index(Builder *b, int64_t value);
Value *build_bool(Builder *b, bool value);
Value *build_poison(Builder *b, const Type *type);

// The result has the type of `x`.
Value *build_binary(Builder *b, OpCode code, Value *x, Value *y, uint32_t flags);
// x xor all ones.
Value *build_not(Builder *b, Value *x);
// Any operation of one operand.
Value *build_cast(Builder *b, OpCode code, Value *x, const Type *type);
// The scalar integer or index `x` as another, by whichever cast that takes; `x` if it takes none.
Value *build_resize(Builder *b, Value *x, const Type *type, Signedness signedness);
// Of scalars. For shaped operands, give `build_value` the type of the result.
Value *build_compare(Builder *b, Predicate predicate, Value *x, Value *y);
Value *build_select(Builder *b, Value *condition, Value *if_true, Value *if_false);

// Adds an edge to the terminator `op`, with one of `arguments` for each parameter of `to`.
void build_edge(Builder *b, Op *op, Block *to, Value *const *arguments);
Op *build_jump(Builder *b, Block *to, Value *const *arguments);
Op *build_branch(Builder *b, Value *condition, Block *if_true, Value *const *true_arguments,
                 Block *if_false, Value *const *false_arguments);
void replace_yields_by_jumps(Builder *b, Region *region, Block *exit);

// Structured operations come with empty blocks (see `op_body`), which the caller fills and ends
// with `build_op(b, OP_YIELD, ...)` or the like. The insertion point stays after the operation.

// Without `has_else`, which results require, the second region has no block.
Op *build_if(Builder *b, Value *condition, const Type *const *results, uint32_t result_count,
             bool has_else);
// The parameters of the body are the induction variable and then the carried values.
Op *build_for(Builder *b, Value *lower, Value *upper, Value *step, Value *const *initial,
              uint32_t count);
