// Blocks are laid out in the order of the text, and each operation is visited once.
#include "prepare/unnest.h"

static Block *new_block(Builder *b) {
  Block *block = block_new(b->ir);
  block->position = b->position;
  return block;
}

Block *unnest_block(Unnester *u, Value *const *originals, uint32_t count) {
  Block *block = new_block(&u->b);
  for (uint32_t i = 0; i < count; i++)
    block_add_parameter(u->b.ir, block, u->type(u, originals[i]->type));
  return block;
}

static void bind_all(Unnester *u, Value *const *originals, Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    u->bind(u, originals[i], values[i]);
}

void unnest_enter(Unnester *u, Block *block, Value *const *originals) {
  block_insert(block, u->b.block->region, u->b.block->next);
  builder_at_end(&u->b, block);
  if (originals)
    bind_all(u, originals, block->parameters.at, block->parameters.count);
}

// Emits a block of the structured operation, and returns what its terminator passes on.
static Value *const *emit_body(Unnester *u, Block *block) {
  uint32_t position = u->b.position;
  u->body(u, block);
  u->b.position = position;
  return terminator_of(block) ? u->operands(u, block->last) : NULL;
}

// Gives `choice` an edge to each region of `op`, and joins them again.
static Op *unnest_arms(Unnester *u, const Op *op, Op *choice) {
  Block *join = unnest_block(u, op->results, op->result_count);
  for (uint32_t i = 0; i < op->region_count; i++) {
    Block *arm = op_body(op, i) ? new_block(&u->b) : join;
    build_edge(&u->b, choice, arm, NULL);
    if (arm != join) {
      unnest_enter(u, arm, NULL);
      build_jump(&u->b, join, emit_body(u, op_body(op, i)));
    }
  }
  unnest_enter(u, join, op->results);
  return choice;
}

static Op *unnest_if(Unnester *u, const Op *op) {
  Value *const *operands = u->operands(u, op);
  Value *condition =
      op->code == OP_AFFINE_IF ? unfold_set(&u->b, &op->data.affine->map, operands) : operands[0];
  return unnest_arms(u, op, build_op(&u->b, OP_BRANCH, &condition, 1));
}

static Op *unnest_switch(Unnester *u, const Op *op) {
  const Type *integer = ir_integer_type(u->b.ir, op->operands[0]->width);
  Value *selector = build_resize(&u->b, u->operands(u, op)[0], integer, SIGNED);
  Op *choice = build_op(&u->b, OP_SWITCH, &selector, 1);
  choice->data.cases = op->data.cases;
  return unnest_arms(u, op, choice);
}

static Op *unnest_while(Unnester *u, const Op *op) {
  Builder *b = &u->b;
  Block *before = op_body(op, 0), *after = op_body(op, 1);
  Block *header = unnest_block(u, op->operands, op->operand_count);
  Block *body = new_block(b), *exit = new_block(b);
  build_jump(b, header, u->operands(u, op));
  unnest_enter(u, header, before->parameters.at);
  Value *const *passed = emit_body(u, before);
  build_branch(b, passed[0], body, NULL, exit, NULL);
  unnest_enter(u, body, NULL);
  bind_all(u, after->parameters.at, passed + 1, op->result_count);
  Op *backedge = build_jump(b, header, emit_body(u, after));
  unnest_enter(u, exit, NULL);
  bind_all(u, op->results, passed + 1, op->result_count);
  return backedge;
}

LoopControl upward_loop_control(const Op *loop, Dimension dimension) {
  bool is_signed = loop_signedness(loop) == SIGNED;
  return (LoopControl){.start = dimension.lower,
                       .step = dimension.step,
                       .step_flags = is_signed ? FLAG_NSW : FLAG_NUW,
                       .predicate = is_signed ? CMP_SLT : CMP_ULT,
                       .limit = dimension.upper};
}

// The counted loop being built. What goes round one of its levels, its state, is the induction
// variable, then the carried values, then the countdown if there is one.
typedef struct {
  Unnester *u;
  const Op *op;
  uint32_t carried; // how many values
  uint32_t shown;   // the part of the state that is needed afterwards starts here: 0 or 1
} Nest;

typedef struct {
  LoopControl control;
  Block *header, *exit;
} Level;

static Value **new_state(const Nest *nest, Value *variable, Value *const *carried, Value *count) {
  Value **state = arena_array(nest->u->b.ir->arena, Value *, nest->carried + 2);
  state[0] = variable;
  for (uint32_t i = 0; i < nest->carried; i++)
    state[i + 1] = carried[i];
  state[nest->carried + 1] = count;
  return state;
}

static Block *block_for(Builder *b, Value *const *values, uint32_t count) {
  Block *block = new_block(b);
  for (uint32_t i = 0; i < count; i++)
    block_add_parameter(b->ir, block, values[i]->type);
  return block;
}

// A fir.iterate_while also stops when the first value that it carries is false. `condition` and
// the result are NULL for true.
static Value *and_not_stopped(const Nest *nest, Value *condition, Value *const *state) {
  if (nest->op->code != OP_FIR_ITERATE_WHILE)
    return condition;
  return condition ? build_binary(&nest->u->b, OP_AND, state[1], condition, 0) : state[1];
}

static Value *goes_on(const Nest *nest, const Level *level, Value *const *state) {
  const LoopControl *control = &level->control;
  Value *tested = control->countdown ? vec_last(&level->header->parameters) : state[0];
  Value *in_range = build_compare(&nest->u->b, control->predicate, tested, control->limit);
  return and_not_stopped(nest, in_range, state);
}

// Builds a level up to its body, and returns the carried values as they are there.
static Value *const *open_level(const Nest *nest, Level *level, uint32_t index,
                                Value *const *carried) {
  Unnester *u = nest->u;
  const LoopControl *control = &level->control;
  Value **first = new_state(nest, control->start, carried, control->countdown);
  Value *guard = control->tests_last ? and_not_stopped(nest, control->guard, first) : NULL;
  level->header = block_for(&u->b, first, nest->carried + 1 + (control->countdown != NULL));
  level->exit = block_for(&u->b, first + nest->shown, guard ? nest->carried + 1 - nest->shown : 0);
  if (guard)
    build_branch(&u->b, guard, level->header, first, level->exit, first + nest->shown);
  else
    build_jump(&u->b, level->header, first);

  unnest_enter(u, level->header, NULL);
  Value *const *state = level->header->parameters.at;
  Value *const *originals = op_body(nest->op, 0)->parameters.at;
  u->bind(u, originals[index], state[0]);
  if (nest->op->code != OP_PARALLEL)
    bind_all(u, originals + 1, state + 1, nest->carried);
  if (!control->tests_last) {
    Block *body = new_block(&u->b);
    build_branch(&u->b, goes_on(nest, level, state), body, NULL, level->exit, NULL);
    unnest_enter(u, body, NULL);
  }
  return state + 1;
}

// Builds the latch, and leaves in `*carried` the values that the level ends with, which follow
// the variable's.
static Op *close_level(const Nest *nest, const Level *level, Value *const **carried) {
  Builder *b = &nest->u->b;
  const LoopControl *control = &level->control;
  Value *const *state = level->header->parameters.at;
  Value *variable = build_binary(b, OP_ADD, state[0], control->step, control->step_flags);
  Value *count = NULL;
  if (control->countdown) {
    count = state[nest->carried + 1];
    count = build_binary(b, OP_SUB, count, build_integer(b, count->type, 1),
                         control->tests_last ? 0 : FLAG_NSW);
  }
  Value **next = new_state(nest, variable, *carried, count);
  Op *backedge = control->tests_last ? build_branch(b, goes_on(nest, level, next), level->header,
                                                    next, level->exit, next + nest->shown)
                                     : build_jump(b, level->header, next);
  unnest_enter(nest->u, level->exit, NULL);
  for (uint32_t i = 0; i < level->exit->parameters.count; i++)
    next[nest->shown + i] = level->exit->parameters.at[i];
  *carried = (control->tests_last ? next : state) + 1;
  return backedge;
}

// Combines what an iteration of an scf.parallel yields with the totals so far.
static Value *const *reduce(Unnester *u, const Op *reduction, Value *const *totals,
                            Value *const *terms) {
  Value **combined = arena_array(u->b.ir->arena, Value *, reduction->region_count);
  for (uint32_t i = 0; i < reduction->region_count; i++) {
    Block *combiner = op_body(reduction, i);
    bind_all(u, combiner->parameters.at, (Value *[]){totals[i], terms[i]}, 2);
    combined[i] = emit_body(u, combiner)[0];
  }
  return combined;
}

static Value *const *emit_iteration(const Nest *nest, Value *const *carried) {
  Block *body = op_body(nest->op, 0);
  Value *const *yielded = emit_body(nest->u, body);
  if (nest->op->code == OP_PARALLEL)
    return reduce(nest->u, body->last, carried, yielded);
  // What FIR yields for the final value is ignored.
  return nest->carried ? yielded + body->last->operand_count - nest->carried : NULL;
}

static Op *unnest_counted(Unnester *u, const Op *op) {
  Bounds bounds = unfold_bounds(&u->b, op, u->operands(u, op));
  bool carries = op->code != OP_FORALL && op->code != OP_FIR_DO_CONCURRENT_LOOP;
  bool has_final = op->flags & FLAG_FINAL_VALUE;
  Nest nest = {u, op, carries ? bounds.rest.count : 0, !has_final};
  uint32_t rank = bounds.dimensions.count;
  Level *levels = arena_array(u->b.ir->arena, Level, rank);
  for (uint32_t i = 0; i < rank; i++)
    levels[i].control = u->loop_control(u, op, i, bounds.dimensions.at[i]);

  Value *const *carried = bounds.rest.at;
  for (uint32_t i = 0; i < rank; i++)
    carried = open_level(&nest, &levels[i], i, carried);
  carried = emit_iteration(&nest, carried);
  Op *backedge = NULL;
  while (rank--)
    backedge = close_level(&nest, &levels[rank], &carried);
  if (nest.carried + has_final)
    bind_all(u, op->results, carried - has_final, nest.carried + has_final);
  return backedge;
}

// Its region holds the slots of the variables, and ends in the loop.
static Op *unnest_concurrent(Unnester *u, const Op *op) {
  u->body(u, op_body(op, 0));
  return unnest(u, op_body(op, 0)->last);
}

static Op *(*const unnesters[OP_CODE_COUNT])(Unnester *, const Op *) = {
    [OP_IF] = unnest_if,       [OP_AFFINE_IF] = unnest_if,
    [OP_FIR_IF] = unnest_if,   [OP_INDEX_SWITCH] = unnest_switch,
    [OP_WHILE] = unnest_while, [OP_FIR_DO_CONCURRENT] = unnest_concurrent,
};

bool op_can_be_unnested(const Op *op) {
  return unnesters[op->code] || op_is_counted_loop(op);
}

Op *unnest(Unnester *u, const Op *op) {
  u->b.position = op->position;
  return unnesters[op->code] ? unnesters[op->code](u, op) : unnest_counted(u, op);
}
