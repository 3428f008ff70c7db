// Changing the IR while keeping track of who uses what.
//
// `Value.use_count` is exact. `Value.users` has an entry for each use, and may keep entries for
// uses that are gone, so that removing one takes constant time: read it through `value_users`.
// The arguments of an edge count as uses by its terminator.
#pragma once

#include "ir/ir.h"

// Every change is made through a builder. `(Builder){.ir = ir}` can do all but create operations.
typedef struct {
  Ir *ir;
  Block *block;      // new operations go here,
  Op *before;        // ahead of this one, or at the end if it is NULL,
  uint32_t position; // and take this position in the input
  OpVec *changed;    // if not NULL, gathers the operations that deserve another look
} Builder;

// Starts to track the uses within `root`, unless that has been done. All that looks for uses needs
// it.
void ir_track_uses(Ir *ir, Op *root);
// Records the uses that one operation makes, but not those of the operations nested in it.
void op_track_uses(Ir *ir, Op *op);
// The operations that use `value`, some maybe more than once. Valid until a use is added.
OpVec value_users(Value *value);

// The operation whose region holds `op`, or NULL.
static inline Op *op_parent(const Op *op) {
  return op->block && op->block->region ? op->block->region->parent : NULL;
}

// The entry block of a region of `op`; NULL if the region is empty.
static inline Block *op_body(const Op *op, uint32_t region) {
  return op->regions[region]->first;
}

bool op_is_unused(const Op *op);
// The region of `ancestor` that holds `block` at any depth, or NULL. `block` may be NULL.
Region *region_holding(const Op *ancestor, const Block *block);

static inline bool value_is_inside(const Value *value, const Op *op) {
  return region_holding(op, value_block(value)) != NULL;
}

// Walks in the order of the text, an operation before those in its regions, without recursion.
// Both give NULL at the end of `root`; the second steps over what is inside `op`.
Op *op_walk_next(const Op *op, const Op *root);
Op *op_walk_past(const Op *op, const Op *root);
// Leaves out `root` itself. The current operation must stay where it is.
#define op_each_nested(op, root)                                                                   \
  for (Op *op = op_walk_next(root, root); op; op = op_walk_next(op, root))
// The same operations as a list, for a walk that changes them. Skip those erased meanwhile.
OpVec ops_within(Arena *arena, const Op *root);

// Reports a change that was made directly, to flags or data.
static inline void op_changed(Builder *b, Op *op) {
  if (b->changed && op)
    vec_push(b->ir->arena, b->changed, op);
}

// `slot` is one of the operands of `op`, or an argument of one of its edges.
void op_set_use(Builder *b, Op *op, Value **slot, Value *value);
void op_set_operand(Builder *b, Op *op, uint32_t index, Value *value);
void op_set_operands(Builder *b, Op *op, Value *const *operands, uint32_t count);
void op_add_operand(Builder *b, Op *op, Value *value);
void op_replace_uses(Builder *b, Op *user, Value *old, Value *value);
void value_replace(Builder *b, Value *old, Value *value);
// Points an edge of `op` elsewhere.
void edge_redirect(Builder *b, Op *op, Edge *edge, Block *to, Value *const *arguments,
                   uint32_t count);

// Erasing takes along all that is nested. Whatever still uses an erased value must go too. An
// insertion point ahead of `op` moves on to the next operation.
void op_erase(Builder *b, Op *op);
void block_erase(Builder *b, Block *block);
// Replaces each result, and erases `op`. A value may be NULL where the result is unused.
void op_replace(Builder *b, Op *op, Value *const *values);
// The same for a single result. It returns true, so that a pattern can end in it.
bool op_replace_with(Builder *b, Op *op, Value *value);

// Each removes those items i, counted from `first`, for which `drop[i]` holds, i < `count`.
void op_drop_operands(Builder *b, Op *op, uint32_t first, const bool *drop, uint32_t count);
void op_drop_results(Op *op, uint32_t first, const bool *drop, uint32_t count);
void block_drop_parameters(Block *block, uint32_t first, const bool *drop, uint32_t count);
// These have a flag for every argument, edge or region.
void edge_drop_arguments(Builder *b, Edge *edge, const bool *drop);
void op_drop_edges(Builder *b, Op *op, const bool *drop);
void op_drop_regions(Builder *b, Op *op, const bool *drop);

// Moves `op` to the insertion point.
void op_move(Builder *b, Op *op);
// Moves `first` and all after it to a new block, which follows theirs.
Block *block_split(Builder *b, Op *first);
// Moves all but the terminator of `block` to the insertion point, with `arguments` in place of its
// parameters. Returns the terminator, which stays behind.
Op *block_inline(Builder *b, Block *block, Value *const *arguments);
// Puts the operations of `block`, or none if it is NULL, in place of `op`, and what its terminator
// passes on in place of the results. Returns true, so that a pattern can end in it.
bool op_replace_by_block(Builder *b, Op *op, Block *block, Value *const *arguments);
// Moves every block of `from` into `to`, ahead of `before`, or to the end if that is NULL.
void region_move(Region *from, Region *to, Block *before);

// What stands for each value in a copy. A value that is not in it stands for itself.
typedef struct {
  Map values, blocks;
} CloneMap;

void clone_map_set(Ir *ir, CloneMap *map, const Value *old, Value *value);
Value *clone_map_get(const CloneMap *map, Value *value);
// Copies `op` and all that it holds to the insertion point, and adds their values to `map`.
Op *op_clone(Builder *b, const Op *op, CloneMap *map);
