// What the steps of `function_prepare` share.
//
// There are no lists of uses here. A value is replaced by making its definition an erased COPY of
// the new one, and operands follow such copies when they are next looked at. Erased operations stay
// in their blocks until the last step.
#pragma once

#include "base/invariant.h"
#include "base/limits.h"
#include "memory/pointers.h"

typedef struct {
  Function *function;
  Ir *ir;
  Arena *arena;
  Cfg *cfg;
  uint32_t first_made; // the first value id that was made since the last sweep
  uint32_t named;      // parameters so far
  uint32_t call_depth; // how deep callees are studied
  bool is_callee;
  bool lacks_progress;     // see promote.c
  bool follows_all_memory; // and not only what loops depend on
  bool follows_copies;     // of structures, with loads that the input has no name for
  bool needs_sweep;        // something was erased, or a parameter was added
  BlockVec *frontiers;     // by place in `Cfg.preorder`; NULL until they are needed
} Preparation;

// Brings a use up to date, and shortens the way for the next one.
static inline Value *use_update(Value **use) {
  Value *current = *use;
  while (value_def_if(current, OP_COPY) && op_is_erased(current->def))
    current = current->def->operands[0];
  for (Value *old; (old = *use) != current; use = &old->def->operands[0])
    *use = current;
  return current;
}

// An erased COPY would be taken for a promoted load, so the code goes too.
static inline void op_discard(Op *op) {
  op->code = OP_OTHER;
  op->flags = FLAG_ERASED;
}

// `op` has one result, and an operand.
static inline void op_forward(Op *op, Value *by) {
  op->code = OP_COPY;
  op->flags = FLAG_ERASED;
  op->operands[0] = by;
  op->operand_count = 1;
}

// prepare/parameters.c: the parameters that preparation adds.

// Each edge to `block` gets an argument that is NULL until the caller fills it in.
Value *parameters_add(Preparation *preparation, Block *block, const Type *type, Str name);
// Replaces those that only ever get one other value.
void parameters_drop_trivial(Preparation *preparation);
// Removes those that neither `used`, by value id, nor a remaining one needs, and names the rest.
void parameters_finish(Preparation *preparation, bool *used);

// prepare/ssa.c: puts one variable into SSA form, given its loads and stores in the order of
// `Cfg.preorder`. New parameters are named after `slot`, and stand for it if `is_whole`.
void ssa_rewrite(Preparation *preparation, Op *const *accesses, uint32_t count, const Value *slot,
                 uint64_t offset, bool is_whole);

// prepare/promote.c. Whether another round may promote more, as the address of a slot was set free.
bool promote_slots(Preparation *preparation);

// Marks, by value id, the slots that further rounds are not expected to promote.
void promote_find_stuck(Preparation *preparation, bool *is_stuck);

// prepare/calls.c: gives calls the flags that their callees justify, and inlines those that it can.
// Whether there may be more to promote.
bool calls_see_through(Preparation *preparation);

// prepare/forward.c. Operands must be up to date.
void loads_forward(Preparation *preparation);
// The same for all loads of pointers. Whether one is now more than a load, which may tell of
// others.
bool pointers_forward(Preparation *preparation);

// prepare/lanes.c.
void lanes_make_scalar(Preparation *preparation);

// prepare/prepare.c: prepares a function for the study of its effects. Every call that can be
// inlined is, whatever it loads, so the result is not fit to be run. NULL if it calls setjmp.
Cfg *callee_prepare(Function *function, uint32_t call_depth);
// The last step of prepare/expand.c: `function_prepare`, following copies.
Cfg *expansion_prepare(Function *function);

static inline const Type *access_type(const Op *access) {
  return (access->code == OP_STORE ? access->operands[0] : op_result(access))->type;
}
