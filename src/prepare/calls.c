// Sees through the calls that loops depend on.
//
// A copied load has no name that an answer could use, so it must not outlive promotion. But whether
// a slot can be promoted shows only once every call that takes its address is gone. So calls are
// inlined on trial; if a slot that they touch stays, all is undone and tried again without it.
#include "base/limits.h"
#include "memory/callee.h"
#include "prepare/inline.h"
#include "prepare/relevance.h"

typedef struct {
  Op *op;
  Op before;
} Change;

typedef struct {
  Preparation *preparation;
  Arena *arena;
  OpVec made;
  Vec(Change) changes;
  bool *is_stuck;   // by the value id of a slot
  ValueVec touched; // slots
  bool is_last;     // and so may touch no slot
  bool has_choice;  // a call was found to return one of several addresses
} Trial;

static Inliner inliner_before(Trial *trial, Op *op) {
  return (Inliner){
      .ir = trial->preparation->ir, .block = op->block, .before = op, .made = &trial->made};
}

static void remember(Trial *trial, Op *op) {
  vec_push(trial->arena, &trial->changes, (Change){op, *op});
}

static void turn_into_copy(Trial *trial, Op *op, Value *value) {
  remember(trial, op);
  op->code = OP_COPY;
  op->flags = 0;
  op->operands = arena_copy(trial->arena, &value, sizeof(Value *));
  op->operand_count = 1;
}

static void undo(Trial *trial, uint32_t made_count, uint32_t change_count) {
  while (trial->changes.count > change_count) {
    const Change *change = &vec_pop(&trial->changes);
    Op *op = change->op;
    op->code = change->before.code;
    op->flags = change->before.flags;
    op->operands = change->before.operands;
    op->operand_count = change->before.operand_count;
  }
  while (trial->made.count > made_count)
    op_unlink(vec_pop(&trial->made));
}

static bool may_touch(Trial *trial, Value **address) {
  if (trial->preparation->is_callee)
    return true;
  Value *slot = slot_behind(address);
  if (!slot || trial->is_last || trial->is_stuck[slot->id])
    return false;
  vec_push(trial->arena, &trial->touched, slot);
  return true;
}

// The SELECT that an address is a copy of, or NULL.
static Op *choice_behind(Value **address) {
  Value *value = use_update(address);
  for (int depth = 0; depth < 2 * MAX_MERGE_DEPTH && value_def_if(value, OP_COPY); depth++)
    value = use_update(&value->def->operands[0]);
  return value_def_if(value, OP_SELECT);
}

// What `load` would read at `address`, with a choice of addresses made a choice of loads; or NULL.
static Value *load_each(Trial *trial, Op *load, Value **address, int depth) {
  Inliner inliner = inliner_before(trial, load);
  Op *choice = depth < MAX_MERGE_DEPTH ? choice_behind(address) : NULL;
  if (!choice && !may_touch(trial, address))
    return NULL;
  if (!choice)
    return op_result(inline_add(&inliner, load, address, 1, op_result(load)->type));
  Value *then = load_each(trial, load, &choice->operands[1], depth + 1);
  Value *otherwise = then ? load_each(trial, load, &choice->operands[2], depth + 1) : NULL;
  return otherwise ? inline_select(&inliner, load, choice->operands[0], then, otherwise) : NULL;
}

static bool split_load(Trial *trial, Op *load) {
  uint32_t made_count = trial->made.count;
  Value *value = load_each(trial, load, &load->operands[0], 0);
  if (value)
    turn_into_copy(trial, load, value);
  else
    undo(trial, made_count, trial->changes.count);
  return value != NULL;
}

static bool is_load_of_choice(Op *op) {
  return op->code == OP_LOAD && !(op->flags & FLAG_ORDERED) && choice_behind(&op->operands[0]);
}

static bool settle_accesses(Trial *trial, uint32_t first) {
  for (uint32_t i = first, end = trial->made.count; i < end; i++) {
    Op *op = trial->made.at[i];
    if (op_copies_memory(op) &&
        !(may_touch(trial, &op->operands[0]) && may_touch(trial, &op->operands[1])))
      return false;
    if ((op->code == OP_LOAD || op->code == OP_STORE) &&
        !(is_load_of_choice(op) ? split_load(trial, op) : may_touch(trial, access_address(op))))
      return false;
  }
  return true;
}

static void try_inlining(Trial *trial, Op *call, const Function *callee) {
  uint32_t made_count = trial->made.count, change_count = trial->changes.count;
  Inliner inliner = inliner_before(trial, call);
  const Type *type = call->result_count ? op_result(call)->type : NULL;
  for (uint32_t i = 0; i < call->operand_count; i++)
    use_update(&call->operands[i]);
  if (!inline_function(&inliner, trial->arena, callee, call->operands, call->operand_count) ||
      (inliner.result ? inliner.result->type : NULL) != type ||
      !settle_accesses(trial, made_count)) {
    undo(trial, made_count, change_count);
  } else if (type) {
    turn_into_copy(trial, call, inliner.result);
    trial->has_choice |= type->kind == TYPE_POINTER && choice_behind(&call->operands[0]);
  } else {
    remember(trial, call);
    op_discard(call);
  }
}

// A choice of slots that is no longer loaded from would still keep them from being promoted.
static void discard_unused_choices(Trial *trial) {
  const BlockVec *blocks = &trial->preparation->cfg->preorder;
  bool *used = arena_array(trial->arena, bool, trial->preparation->ir->value_count);
  for (uint32_t b = blocks->count; b-- > 0;) {
    block_each_edge (edge, blocks->at[b])
      vec_each (argument, &edge->arguments)
        used[use_update(argument)->id] = true;
    for (Op *op = blocks->at[b]->last; op; op = op->previous) {
      if (op_is_erased(op))
        continue;
      if ((op->code == OP_SELECT || op->code == OP_COPY) && !used[op_result(op)->id] &&
          op_result(op)->type->kind == TYPE_POINTER) {
        remember(trial, op);
        op_discard(op);
        continue;
      }
      for (uint32_t i = 0; i < op->operand_count; i++)
        used[use_update(&op->operands[i])->id] = true;
    }
  }
}

static bool run_trial(Trial *trial, const OpVec *calls) {
  Preparation *preparation = trial->preparation;
  vec_each (call, calls)
    try_inlining(trial, *call,
                 callee_of(preparation->function, *call, preparation->call_depth)->straight);
  if (trial->has_choice) {
    vec_each (block, &preparation->cfg->preorder)
      block_each_op (op, *block)
        if (is_load_of_choice(op))
          split_load(trial, op);
    discard_unused_choices(trial);
  }
  if (trial->touched.count)
    promote_find_stuck(preparation, trial->is_stuck);
  vec_each (slot, &trial->touched)
    if (trial->is_stuck[(*slot)->id])
      return false;
  return true;
}

// The edge stays, since a loop may lie behind it.
static void rule_out_unwinding(Ir *ir, Op *fork) {
  Value *always = ir_constant(ir, ir_integer_type(ir, 1), INT_ONE);
  fork->code = OP_BRANCH;
  fork->operands = arena_copy(ir->arena, &always, sizeof(Value *));
  fork->operand_count = 1;
}

// Once one call may unwind out of the loop, it has no count whatever the others do.
static void rule_out_unwinding_exits(Preparation *preparation, const Loop *loop) {
  vec_each (exit, &loop->exits) {
    Op *fork = (*exit)->from->last, *call = fork->previous;
    if (!call || call->code != OP_CALL || !call_is_invoke(call) || *exit == fork->edges)
      continue;
    if (call_may_unwind(preparation->function, call))
      return;
    rule_out_unwinding(preparation->ir, fork);
  }
}

static bool exits_depend_on_callees(const Preparation *preparation) {
  OpVec calls = calls_behind_exits(preparation);
  vec_each (call, &calls)
    if (callee_of(preparation->function, *call, preparation->call_depth))
      return true;
  return false;
}

bool calls_see_through(Preparation *preparation) {
  Arena *arena = preparation->arena;
  if (!preparation->is_callee)
    vec_each (loop, &preparation->cfg->loops)
      rule_out_unwinding_exits(preparation, *loop);
  OpVec calls = relevant_calls(preparation), straight = {0};
  if (calls.count && !preparation->is_callee)
    preparation->cfg->depends_on_callees = exits_depend_on_callees(preparation);
  vec_each (call, &calls) {
    const Callee *callee = callee_of(preparation->function, *call, preparation->call_depth);
    if (!callee)
      continue;
    (*call)->flags |= callee->flags;
    if (callee->flags & FLAG_RETURNS && call_is_invoke(*call))
      rule_out_unwinding(preparation->ir, (*call)->next);
    if (callee->straight && !call_has_edges(*call))
      vec_push(arena, &straight, *call);
  }
  if (!straight.count)
    return false;
  bool *is_stuck = arena_array(arena, bool, preparation->ir->value_count);
  for (int count = 1;; count++) {
    Trial trial = {.preparation = preparation,
                   .arena = arena,
                   .is_stuck = is_stuck,
                   .is_last = count > MAX_INLINING_TRIALS};
    if (run_trial(&trial, &straight))
      return trial.changes.count;
    undo(&trial, 0, 0);
  }
}
