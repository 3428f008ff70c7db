// The passes: a worklist that applies patterns, and the rounds in which it alternates with the
// steps that need a view of a whole function.
#include "canon/affine.h"
#include "canon/analyzed.h"
#include "canon/canon.h"
#include "canon/equivalence.h"
#include "canon/pass_state.h"
#include "ir/regions.h"

// Patterns run one way, so the work on a function ends by itself. Should it not, or should it need
// very many rounds, it stops after so many visits to operations.
enum { BASE_VISITS = 200000, VISITS_PER_OP = 100 };
// What a step over the whole function counts as, for each operation.
enum { VISITS_PER_STEP = 3 };

enum { ANALYSIS_ROUNDS = 3 };

// A visit takes time in proportion to an operation's operands, edges and regions. One that has more
// than this is not visited again for each of them that changes.
enum { WIDE = 16 };

typedef struct PatternIndex {
  Vec(const Pattern *) by_code[OP_CODE_COUNT];
} PatternIndex;

typedef struct {
  PassState state;
  const PatternIndex *patterns;
  OpVec changed, worklist;
  OpVec postponed;       // wide operations, which join the worklist when it runs empty
  IdSet waiting;         // the operations in either
  ScopedTable constants; // those that have been hoisted
  int64_t visits_left;
  uint32_t firings, merged_constants;
} Driver;

static Driver *driver_new(Ir *ir) {
  Arena *arena = ir->arena;
  Driver *d = arena_new(arena, Driver);
  d->state = (PassState){.builder = {.ir = ir},
                         .scratch = {.failure = arena->failure, .parent = arena},
                         .live_ops.arena = arena,
                         .live_values.arena = arena,
                         .passed_blocks.arena = arena,
                         .available.arena = arena,
                         .seen.arena = arena,
                         .known.arena = arena};
  d->waiting.arena = d->constants.arena = arena;
  id_set_reserve(&d->state.live_ops, ir->op_count);
  id_set_reserve(&d->state.live_values, ir->value_count);
  return d;
}

static PatternIndex *index_patterns(Arena *arena, const Pattern *const *tables) {
  PatternIndex *index = arena_new(arena, PatternIndex);
  for (; *tables; tables++) {
    for (const Pattern *pattern = *tables; pattern->name; pattern++) {
      for (uint32_t i = 0; pattern->codes && (!i || pattern->codes[i] != OP_OTHER); i++)
        vec_push(arena, &index->by_code[pattern->codes[i]], pattern);
      for (uint32_t code = 0; !pattern->codes && code < OP_CODE_COUNT; code++)
        if ((op_code_traits[code] & pattern->traits) == pattern->traits)
          vec_push(arena, &index->by_code[code], pattern);
    }
  }
  return index;
}

static void enqueue(Driver *d, Op *op) {
  if (!op->block || op_is_erased(op) || op == d->state.root || !id_set_add(&d->waiting, op->id))
    return;
  bool is_wide = op->operand_count + op->edge_count + op->region_count > WIDE;
  OpVec *list = is_wide ? &d->postponed : &d->worklist;
  vec_push(d->waiting.arena, list, op);
}

// The worklist is a stack, so what changed first is visited first.
static void enqueue_changed(Driver *d) {
  while (d->changed.count)
    enqueue(d, vec_pop(&d->changed));
  if (d->worklist.count)
    return;
  OpVec empty = d->worklist;
  d->worklist = d->postponed;
  d->postponed = empty;
}

static bool is_constant(const Op *op) {
  return op->code == OP_CONST || op->code == OP_POISON;
}

// The outermost entry block whose values `op` is sure to see, and that may take more operations.
static Block *constants_block(const Op *op) {
  while (!op_may_be_isolated(op_parent(op)) && !op_is_wrapped(op_parent(op)))
    op = op_parent(op);
  return op->block->region->first;
}

// Keeps one of each constant, at the start of its function, where it dominates every use.
static void hoist_constant(Driver *d, Op *op) {
  Builder *b = &d->state.builder;
  Block *home = constants_block(op);
  uint64_t key = hash_mix(op_hash(op), (uintptr_t)home);
  ScopedEntry *entry = scoped_find(&d->constants, key);
  Op *kept = entry ? entry->item : NULL;
  if (kept == op)
    return;
  if (kept && kept->block == home && ops_equivalent(b->ir, kept, op)) {
    op_replace_with(b, op, op_result(kept));
    op = kept;
    d->merged_constants++;
  } else if (entry) {
    entry->item = op;
  } else {
    scoped_add(&d->constants, key, op);
  }
  if (op->block != home)
    op_changed(b, op->next);
  op_unlink(op);
  op_insert(op, home, home->first);
}

static bool is_plainly_dead(const Op *op) {
  return op->result_count && op_is_unused(op) && !op->region_count && !op_has_effect(op) &&
         !(op_traits(op) & TRAIT_TERMINATOR);
}

static void revisit_with_users(Builder *b, Op *op) {
  op_changed(b, op);
  for (uint32_t i = 0; i < op->result_count; i++) {
    OpVec users = value_users(op->results[i]);
    vec_each (user, &users)
      op_changed(b, *user);
  }
}

static void visit(Driver *d, Op *op) {
  Builder *b = &d->state.builder;
  if (op_is_wrapped(op))
    return;
  if (is_plainly_dead(op)) {
    op_erase(b, op);
    return;
  }
  if (is_constant(op)) {
    hoist_constant(d, op);
    return;
  }
  // The patterns of a structured operation look at its terminators.
  if (!op->next)
    op_changed(b, op_parent(op));
  builder_before(b, op);
  vec_each (pattern, &d->patterns->by_code[op->code]) {
    if ((*pattern)->rewrite(b, op)) {
      d->firings++;
      if (!op_is_erased(op))
        revisit_with_users(b, op);
      return;
    }
  }
}

// Returns whether anything changed, and the budget allows another round.
static bool run_worklist(Driver *d) {
  uint32_t before = d->firings + d->merged_constants;
  for (enqueue_changed(d); d->worklist.count; enqueue_changed(d)) {
    Op *op = vec_pop(&d->worklist);
    id_set_remove(&d->waiting, op->id);
    if (!op_is_erased(op) && d->visits_left-- > 0)
      visit(d, op);
  }
  return d->firings + d->merged_constants != before && d->visits_left > 0;
}

// Uses are tracked function by function, while it is in the cache, and only for what `state.ops`
// still has.
static void track_uses(PassState *state) {
  Ir *ir = state->builder.ir;
  if (ir->tracks_uses)
    return;
  ir->tracks_uses = true;
  vec_each (op, &state->ops)
    op_track_uses(ir, *op);
}

// Fills the worklist from `state.ops`. Constants are merged at once, the last first, which keeps
// their order, and lets patterns compare them as pointers.
static void start_worklist(Driver *d) {
  OpVec *ops = &d->state.ops;
  track_uses(&d->state);
  id_set_reserve(&d->waiting, d->state.builder.ir->op_count);
  d->visits_left = BASE_VISITS + (int64_t)VISITS_PER_OP * ops->count;
  allow_affine_work(d->state.builder.ir, ops->count);
  scoped_truncate(&d->constants, 0);
  for (uint32_t i = ops->count; i--;) {
    if (is_constant(ops->at[i]))
      visit(d, ops->at[i]);
    else
      enqueue(d, ops->at[i]);
  }
  d->state.builder.changed = &d->changed;
}

// Simplifies the regions of several blocks that `state.ops` shows, the inner ones first, and
// returns whether that changed anything.
static bool simplify_graphs(Driver *d) {
  uint32_t before = d->changed.count;
  for (uint32_t i = d->state.ops.count; i--;) {
    const Op *op = d->state.ops.at[i];
    if (!op->next && !op_is_erased(op) && !op->block->previous && op->block->next)
      simplify_blocks(&d->state, op->block->region);
  }
  return d->changed.count != before;
}

static void simplify_to_fixed_point(Driver *d) {
  PassState *state = &d->state;
  run_worklist(d);
  for (bool goes_on = true; goes_on;) {
    do {
      merge_and_propagate(state);
      d->visits_left -= (int64_t)VISITS_PER_STEP * state->ops.count;
    } while (run_worklist(d));
    remove_dead_code(state);
    d->visits_left -= (int64_t)VISITS_PER_STEP * 2 * state->ops.count;
    bool has_new_graph = simplify_graphs(d);
    goes_on = run_worklist(d) || (has_new_graph && d->visits_left > 0);
  }
}

static bool is_in_loop(const Op *op) {
  do
    op = op_parent(op);
  while (op && !op_is_counted_loop(op) && op->code != OP_WHILE);
  return op;
}

// Counts inner loops and scf.while. If one goes, another analysis may find more: a nest gets closed
// forms from the inside out, and an scf.while only once it is an scf.for.
static uint32_t count_inner_and_while_loops(const PassState *state) {
  uint32_t count = 0;
  vec_each (op, &state->ops)
    if ((*op)->region_count)
      count += (*op)->code == OP_WHILE || (op_is_counted_loop(*op) && is_in_loop(*op));
  return count;
}

static void canonicalize_one(Driver *d) {
  PassState *state = &d->state;
  remove_dead_code(state);
  start_worklist(d);
  // Before any pattern, since in a block that cannot be reached a value may depend on itself.
  simplify_graphs(d);
  simplify_to_fixed_point(d);
  for (int i = 0; i < ANALYSIS_ROUNDS && state->root->code == OP_FUNC && d->visits_left > 0; i++) {
    uint32_t loops = count_inner_and_while_loops(state);
    if (!rewrite_by_analysis(&state->builder, state->root, &state->scratch))
      break;
    simplify_to_fixed_point(d);
    if (count_inner_and_while_loops(state) >= loops)
      break;
  }
}

static void apply_to_one(Driver *d) {
  list_ops(&d->state);
  start_worklist(d);
  run_worklist(d);
}

static void eliminate_in_one(Driver *d) {
  list_ops(&d->state);
  track_uses(&d->state);
  merge_equal_ops(&d->state);
  remove_dead_code(&d->state);
}

static void for_each_isolated(Driver *d, Op *root, void (*pass)(Driver *)) {
  Ir *ir = d->state.builder.ir;
  bool was_tracking = ir->tracks_uses;
  OpVec roots = {0};
  vec_push(d->waiting.arena, &roots, root);
  for (uint32_t i = 0; i < roots.count; i++) {
    d->state.root = roots.at[i];
    d->state.builder = (Builder){.ir = ir};
    ir->tracks_uses = was_tracking;
    pass(d);
    vec_each (op, &d->state.ops)
      if (op_is_isolated(*op) && !op_is_erased(*op))
        vec_push(d->waiting.arena, &roots, *op);
  }
  if (ir->pool)
    ir->pool->budget.task = UNLIMITED;
}

void canonicalize(Ir *ir, Op *root) {
  Driver *d = driver_new(ir);
  Ir *file = ir_outermost(ir);
  if (!file->patterns)
    file->patterns = index_patterns(file->arena, pattern_tables);
  d->patterns = file->patterns;
  for_each_isolated(d, root, canonicalize_one);
}

void eliminate_common_subexpressions(Ir *ir, Op *root) {
  for_each_isolated(driver_new(ir), root, eliminate_in_one);
}

uint32_t apply_patterns(Ir *ir, Op *root, const Pattern *const *tables) {
  Driver *d = driver_new(ir);
  d->patterns = index_patterns(ir->arena, tables);
  for_each_isolated(d, root, apply_to_one);
  return d->firings;
}
