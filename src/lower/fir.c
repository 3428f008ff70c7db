// The loops and branches of FIR to cf.
//
// A loop over the whole range of its type has one trip more than the type can count. So it is
// backedges that are counted down: once the loop is known to run there are |ub - lb| / |step| of
// them, which is exact in unsigned arithmetic for any bounds.
#include "ir/mlir/locals.h"
#include "lower/control.h"
#include "lower/lower.h"

typedef struct {
  ControlLowering control; // first, so that its callbacks find the rest
  FirOptions options;
  StrMap locals;
} FirLowering;

static bool takes(const ControlLowering *l, const Op *op) {
  if (op->code == OP_FIR_DO_CONCURRENT)
    op = op_body(op, 0)->last;
  LocalRecipe recipe;
  for (uint32_t i = 0; op->code == OP_FIR_DO_CONCURRENT_LOOP && i < mlir_local_count(op); i++)
    if (!mlir_local_recipe(&((const FirLowering *)l)->locals, op, i, &recipe))
      return false;
  return op->code == OP_FIR_IF || op_is_fortran_loop(op);
}

// Copies a block of a recipe to the insertion point, and returns the local variable after it.
static Value *follow(Builder *b, const Block *block, Value *outer, Value *local) {
  if (!block)
    return local;
  CloneMap map = {0};
  clone_map_set(b->ir, &map, block->parameters.at[0], outer);
  clone_map_set(b->ir, &map, vec_last(&block->parameters), local);
  for (const Op *op = block->first; op->next; op = op->next)
    op_clone(b, op, &map);
  return block->last->operand_count ? clone_map_get(&map, block->last->operands[0]) : local;
}

// Each iteration makes its local variables anew. They run in turn, so a reduction needs no copy.
static void make_variables(Unnester *u, Op *loop) {
  if (loop->code != OP_FIR_DO_CONCURRENT_LOOP)
    return;
  Block *body = op_body(loop, 0);
  uint32_t rank = loop_dimensions(loop);
  Builder start = u->b, end = u->b;
  builder_at_start(&start, body);
  builder_at_end(&end, body);
  for (uint32_t i = 0; rank + i < body->parameters.count; i++) {
    Value *outer = loop->operands[3 * rank + i], *variable = outer;
    LocalRecipe recipe;
    if (i < mlir_local_count(loop) &&
        mlir_local_recipe(&((FirLowering *)u)->locals, loop, i, &recipe)) {
      if (outer->type->element)
        variable = build_value(&start, OP_FIR_ALLOCA, outer->type, NULL, 0);
      variable = follow(&start, recipe.init, outer, variable);
      variable = follow(&start, recipe.copy, outer, variable);
      follow(&end, recipe.dealloc, outer, variable);
    }
    value_replace(&u->b, body->parameters.at[rank + i], variable);
  }
}

// 0 if it is not known.
static int sign_of(Interval range) {
  return int_sign(range.low) > 0 ? 1 : int_sign(range.high) < 0 ? -1 : 0;
}

static bool is_known_to_run(DimensionRanges ranges) {
  int sign = sign_of(ranges.step);
  return sign > 0 ? int_sign(ranges.span.low) >= 0 : sign < 0 && int_sign(ranges.span.high) <= 0;
}

// The same values from the least to the greatest; the step is to be read as unsigned.
static Dimension ascending(Builder *b, Dimension d, Interval step) {
  int sign = sign_of(step);
  if (sign > 0)
    return d;
  if (sign < 0 && interval_is_point(step))
    return (Dimension){d.upper, d.lower,
                       build_constant(b, d.step->type, int_neg(b->ir->arena, step.low))};
  Value *zero = build_integer(b, d.step->type, 0);
  Dimension reversed = {d.upper, d.lower, build_binary(b, OP_SUB, zero, d.step, 0)};
  if (sign < 0)
    return reversed;
  Value *falls = build_compare(b, CMP_SLT, d.step, zero);
  d.lower = build_select(b, falls, reversed.lower, reversed.upper);
  d.upper = build_select(b, falls, reversed.upper, reversed.lower);
  d.step = build_select(b, falls, reversed.step, d.step);
  return d;
}

static void count_constant(Builder *b, LoopControl *control, DimensionRanges ranges) {
  Int backedges = int_floordiv(b->ir->arena, ranges.span.low, ranges.step.low);
  control->countdown = build_constant(b, control->step->type, int_max(backedges, INT_ZERO));
  control->guard = int_sign(backedges) < 0 ? build_bool(b, false) : NULL;
}

static void count_at_run_time(Builder *b, LoopControl *control, const Op *loop, Dimension d,
                              DimensionRanges ranges) {
  Dimension up = ascending(b, d, ranges.step);
  if (!is_known_to_run(ranges))
    control->guard = build_compare(b, CMP_SLE, up.lower, up.upper);
  if (loop->code == OP_FIR_ITERATE_WHILE) { // which has no trips with a step of 0
    Value *moves = build_compare(b, CMP_NE, d.step, control->limit);
    control->guard = build_binary(b, OP_AND, control->guard, moves, 0);
    up.step = build_binary(b, OP_UMAX, up.step, build_integer(b, d.step->type, 1), 0);
  }
  control->countdown = build_binary(b, OP_SUB, up.upper, up.lower, 0);
  if (!interval_is_point(ranges.step) || !int_is(int_abs(b->ir->arena, ranges.step.low), 1))
    control->countdown = build_binary(b, OP_UDIV, control->countdown, up.step, 0);
}

static LoopControl loop_control(Unnester *u, const Op *loop, uint32_t index, Dimension d) {
  Builder *b = &u->b;
  FirOptions options = ((FirLowering *)u)->options;
  DimensionRanges ranges = dimension_ranges(u, loop, index, d);
  LoopControl c = {
      .start = d.lower, .step = d.step, .step_flags = options.without_nsw ? 0 : FLAG_NSW};
  if (loop->code == OP_FIR_ITERATE_WHILE && sign_of(ranges.step)) {
    c.predicate = sign_of(ranges.step) > 0 ? CMP_SLE : CMP_SGE;
    c.limit = d.upper;
    c.tests_last = is_known_to_run(ranges);
    return c;
  }
  c.predicate = CMP_NE;
  c.limit = build_integer(b, d.step->type, 0);
  c.tests_last = true;
  if (interval_is_point(ranges.span) && interval_is_point(ranges.step) && sign_of(ranges.step))
    count_constant(b, &c, ranges);
  else
    count_at_run_time(b, &c, loop, d, ranges);
  if (options.always_execute_loop_body && loop->code == OP_FIR_DO_LOOP && c.guard) {
    c.countdown = build_select(b, c.guard, c.countdown, c.limit);
    c.guard = NULL;
  }
  return c;
}

// Their own regions are not lowered, since a recipe must stay one block for as long as it is used.
static void erase_unused_locals(Builder *b, const Op *root) {
  OpVec locals = {0};
  op_each_nested(op, root) {
    if (op->code == OP_FIR_DO_CONCURRENT_LOOP)
      return;
    if (mlir_is_local(op))
      vec_push(b->ir->arena, &locals, op);
  }
  vec_each (local, &locals)
    op_erase(b, *local);
}

// Either option changes what a loop means, so that the analysis does not apply.
void lower_fir(Ir *ir, Op *root, Arena *scratch, FirOptions options) {
  bool is_standard = !options.always_execute_loop_body && !options.without_nsw;
  FirLowering lowering = {.control = {.u = {.b.ir = ir, .loop_control = loop_control},
                                      .takes = takes,
                                      .starts_body = make_variables,
                                      .scratch = is_standard ? scratch : NULL},
                          .options = options,
                          .locals = mlir_index_locals(ir->arena, root)};
  lower_control(&lowering.control, root);
  if (lowering.locals.count)
    erase_unused_locals(&lowering.control.u.b, root);
}
