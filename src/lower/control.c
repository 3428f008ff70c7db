// All queries about a function are made before it changes. Then each block is rebuilt from front
// to back, so that an operation moves twice at most, however many blocks its own is split into.
#include "lower/control.h"

#include "ir/mlir/mlir.h"
#include "ir/values.h"

// The bounds of an scf.forall are not all values yet, so nothing is asked about them beforehand.
static void ask_about_loop(ControlLowering *l, Op *op) {
  Arena *arena = l->u.b.ir->arena;
  if (!op_is_counted_loop(op) || !l->takes(l, op) || op->code == OP_FORALL)
    return;
  Bounds bounds = unfold_bounds(&l->u.b, op, op->operands);
  *map_slot(arena, &l->first_queries, op->id) = (void *)(uintptr_t)(l->queries.count + 1);
  vec_each (d, &bounds.dimensions) {
    vec_push(arena, &l->queries,
             (RangeQuery){op, d->upper, d->lower, loop_signedness(op), INTERVAL_ALL});
    if (op_is_fortran_loop(op))
      vec_push(arena, &l->queries, (RangeQuery){op, d->step, NULL, SIGNED, INTERVAL_ALL});
  }
}

// Leaves out the functions within `root`: each is queried just before it is lowered, so that it
// comes into the cache only once.
static void query_loops(ControlLowering *l, Op *root) {
  uint32_t first = l->queries.count;
  for (Op *op = op_walk_next(root, root); op;
       op = op->code == OP_FUNC ? op_walk_past(op, root) : op_walk_next(op, root)) {
    if (l->must_track_uses)
      op_track_uses(l->u.b.ir, op);
    ask_about_loop(l, op);
  }
  if (l->queries.count > first)
    answer_queries(l->u.b.ir->arena, l->scratch,
                   (RangeQueryVec){l->queries.at + first, l->queries.count - first, 0});
}

DimensionRanges dimension_ranges(Unnester *u, const Op *loop, uint32_t index, Dimension dimension) {
  const ControlLowering *l = (ControlLowering *)u;
  uintptr_t first = (uintptr_t)map_get(&l->first_queries, loop->id);
  const RangeQuery *known =
      first ? &l->queries.at[first - 1 + index * (1 + op_is_fortran_loop(loop))] : NULL;
  DimensionRanges ranges = {INTERVAL_ALL, INTERVAL_ALL};
  int64_t lower, upper;
  if (known) {
    ranges.span = known[0].answer;
    ranges.step = op_is_fortran_loop(loop) ? known[1].answer : ranges.step;
  } else if (loop->code == OP_FORALL && value_as_int64(dimension.lower, &lower) &&
             value_as_int64(dimension.upper, &upper)) {
    ranges.span.low = ranges.span.high = int_sub(u->b.ir->arena, int_of(upper), int_of(lower));
  }
  return ranges;
}

// Only a region of one block may do without a terminator.
static bool may_hold_many_blocks(const Region *region) {
  static const char *const prefixes[] = {"omp.",       "acc.",      "gpu.func",
                                         "gpu.launch", "llvm.func", "fir.declare_reduction"};
  const Op *op = region->parent;
  if (region->first != region->last)
    return true;
  if (op->code == OP_OTHER && (str_starts_with(mlir_op_name(op), "omp.atomic.") ||
                               str_starts_with(mlir_op_name(op), "acc.atomic.")))
    return false;
  for (size_t i = 0; op->code == OP_OTHER && i < countof(prefixes); i++)
    if (str_starts_with(mlir_op_name(op), prefixes[i]))
      return terminator_of(region->first) != NULL;
  return op->code == OP_FUNC || op->code == OP_EXECUTE_REGION;
}

static void lower_regions(ControlLowering *l, Op *op);
static void emit_until(ControlLowering *l, Block *block, const Op *end);

// The blocks of a region that has several are lowered where they are, and then move as they are.
static void lower_execute_region(ControlLowering *l, Op *op) {
  Builder *b = &l->u.b;
  Block *entry = op_body(op, 0);
  if (!entry->next && entry->last->code == OP_YIELD) {
    emit_until(l, entry, entry->last);
    op_replace(b, op, entry->last->operands);
    return;
  }
  lower_regions(l, op);
  Block *exit = unnest_block(&l->u, op->results, op->result_count);
  build_jump(b, entry, NULL);
  unnest_enter(&l->u, exit, op->results);
  replace_yields_by_jumps(b, op->regions[0], exit);
  region_move(op->regions[0], exit->region, exit);
  builder_at_end(b, exit);
  op_erase(b, op);
}

static void lower_op(ControlLowering *l, Op *op) {
  l->u.b.position = op->position;
  if (op->code == OP_EXECUTE_REGION) {
    lower_execute_region(l, op);
    return;
  }
  Op *branch = unnest(&l->u, op);
  const Op *source = op->code == OP_FIR_DO_CONCURRENT ? op_body(op, 0)->last : op;
  if (op->code == OP_IF || op->code == OP_FIR_IF)
    mlir_carry_branch_weights(l->u.b.ir, branch, source);
  else if (op->code != OP_INDEX_SWITCH)
    mlir_carry_loop_annotation(l->u.b.ir, branch, source);
  op_erase(&l->u.b, op);
}

// Moves the operations of `block` that come before `end` to the insertion point, or lowers them.
static void emit_until(ControlLowering *l, Block *block, const Op *end) {
  while (block->first != end) {
    Op *op = block->first;
    if (op->region_count && l->takes(l, op)) {
      lower_op(l, op);
    } else {
      op_move(&l->u.b, op);
      lower_regions(l, op);
    }
  }
}

static void lower_block(ControlLowering *l, Block *block) {
  Op *op = block->first;
  for (; op && !(op->region_count && l->takes(l, op) && may_hold_many_blocks(block->region));
       op = op->next)
    lower_regions(l, op);
  if (!op)
    return;
  Block *rest = block_split(&l->u.b, op);
  block_unlink(rest);
  builder_at_end(&l->u.b, block);
  emit_until(l, rest, NULL);
}

// Leaves the insertion point as it was.
static void lower_regions(ControlLowering *l, Op *op) {
  if (!op->region_count)
    return;
  Builder outer = l->u.b;
  uint32_t outer_queries = l->queries.count;
  if (op->code == OP_FUNC)
    query_loops(l, op);
  for (uint32_t i = 0; i < op->region_count; i++) {
    for (Block *block = op_body(op, i), *next; block; block = next) {
      next = block->next;
      lower_block(l, block);
    }
  }
  l->u.b = outer;
  l->queries.count = outer_queries;
}

static Value *const *own_operands(Unnester *u, const Op *op) {
  (void)u;
  return op->operands;
}

static const Type *own_type(Unnester *u, const Type *type) {
  (void)u;
  return type;
}

static void replace(Unnester *u, Value *original, Value *value) {
  value_replace(&u->b, original, value);
}

static void move_body(Unnester *u, Block *block) {
  ControlLowering *l = (ControlLowering *)u;
  if (l->starts_body && op_is_counted_loop(block->region->parent))
    l->starts_body(u, block->region->parent);
  emit_until(l, block, terminator_of(block));
}

void lower_control(ControlLowering *lowering, Op *root) {
  Unnester *u = &lowering->u;
  *u = (Unnester){u->b, own_operands, own_type, replace, move_body, u->loop_control};
  lowering->must_track_uses = !u->b.ir->tracks_uses;
  u->b.ir->tracks_uses = true;
  if (root->code != OP_FUNC)
    query_loops(lowering, root);
  lower_regions(lowering, root);
}
