// The entry points and their arguments are those of the runtime's kmp.h.
#include "prepare/openmp.h"

#include "ir/build.h"
#include "ir/llvm/description.h"
#include "ir/llvm/globals.h"
#include "prepare/simplify.h"

// Of __kmpc_fork_call, and of the function that it runs.
enum { FORK_FUNCTION = 2, FORK_SHARED = 3, THREAD_NUMBERS = 2 };
// Of __kmpc_for_static_init, __kmpc_dispatch_init and __kmpc_dispatch_next.
enum { SCHEDULE = 2, STATIC_COUNT = 9, STATIC_IS_LAST = 3, STATIC_STRIDE = 6 };
enum { INIT_COUNT = 7, INIT_LOWER = 3, INIT_UPPER = 4 };
enum { NEXT_COUNT = 6, NEXT_LOWER = 3 };
// The high bits of a schedule are modifiers.
enum { SCHEDULE_MASK = 0xFFFF, STATIC_CHUNKS = 33, STATIC_BLOCKS = 34 };

typedef struct {
  Ir *ir;
  const Cfg *cfg;
  LlvmDebug *debug;
  BlockVec headers;
  LoopVec chunk_loops; // that fetch the next part of a shared loop
} Serializer;

bool openmp_is_outlined(Str name) {
  return str_contains(name, ".omp_outlined") || str_contains(name, "..omp_par");
}

static bool calls(const Op *op, const char *prefix, uint32_t least_operands) {
  return op->code == OP_CALL && str_starts_with(op->data.callee, prefix) &&
         op->operand_count >= least_operands;
}

// The function that a fork runs; or an empty name.
static Str region_of(const Op *fork) {
  const Value *function = fork->operands[FORK_FUNCTION];
  while (value_def_if(function, OP_COPY) && !function->def->block)
    function = function->def->operands[0];
  return value_def_if(function, OP_GLOBAL) ? llvm_global_name(function->def->data.global)
                                           : (Str){0};
}

// Other threads have the shared variables too, and the fork stays to stand for what they write.
// Without a data race, that shows within the region only after a call of the runtime.
static void call_before_fork(Ir *ir, Op *fork, Str region) {
  Builder b = {.ir = ir};
  builder_before(&b, fork);
  // One that has a condition takes it ahead of the shared variables.
  uint32_t first = FORK_SHARED + calls(fork, "__kmpc_fork_call_if", FORK_SHARED + 1);
  Value **shared = fork->operands + first;
  uint32_t count = fork->operand_count - first;
  build_op(&b, OP_OTHER, shared, count)->flags = FLAG_NO_READ | FLAG_NO_WRITE;
  Op *call = build_op(&b, OP_CALL, shared - THREAD_NUMBERS, count + THREAD_NUMBERS);
  call->data.callee = region;
  call->flags = FLAG_NO_UNWIND;
  for (uint32_t i = 0; i < THREAD_NUMBERS; i++) {
    builder_before(&b, call);
    call->operands[i] = build_value(&b, OP_OTHER, fork->operands[0]->type, NULL, 0);
    call->operands[i]->def->flags = NO_EFFECTS;
  }
}

// The first loop that lies directly in `parent` and that `block` dominates; or NULL.
static Loop *loop_after(const Cfg *cfg, const Block *block, const Loop *parent) {
  vec_each (loop, &cfg->loops)
    if ((*loop)->parent == parent && (*loop)->header != block &&
        cfg_dominates(cfg, block, (*loop)->header))
      return *loop;
  return NULL;
}

static uint64_t schedule_of(const Op *init) {
  const Int *schedule = value_constant(init->operands[SCHEDULE]);
  return schedule ? schedule->low & SCHEDULE_MASK : 0;
}

bool openmp_hands_out_chunks(const Cfg *cfg, const Loop *loop) {
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block) {
      const Loop *around = cfg_info(cfg, *block)->loop;
      if ((calls(op, "__kmpc_dispatch_next_", NEXT_COUNT) && around == loop) ||
          (calls(op, "__kmpc_for_static_init_", STATIC_COUNT) && schedule_of(op) == STATIC_CHUNKS &&
           loop_after(cfg, *block, around) == loop))
        return true;
    }
  return false;
}

// ---- The test of a shared loop ----

// The branch that stays in the loop while its condition holds; or NULL.
static Op *test_of(const Loop *shared) {
  Op *test = shared->exits.count ? shared->exits.at[0]->from->last : NULL;
  return test && test->code == OP_BRANCH && shared->exits.at[0] == &test->edges[1] ? test : NULL;
}

static void add_to_test(const Serializer *s, const Loop *shared, Value *condition) {
  Op *test = test_of(shared);
  Builder b = {.ir = s->ir};
  builder_before(&b, test);
  test->operands[0] =
      build_value(&b, OP_AND, condition->type, (Value *[]){test->operands[0], condition}, 2);
}

// The source reaches the loop even if its range is empty. Where the compiler goes around it then,
// the count would be one that holds only for other ranges: `n` for `max(0, n)`.
static void absorb_guard(const Serializer *s, const Loop *shared, Op *guard) {
  if (guard->code != OP_BRANCH || !test_of(shared) ||
      !cfg_dominates(s->cfg, guard->block, shared->header) ||
      !cfg_dominates(s->cfg, guard->edges[0].to, shared->header))
    return;
  add_to_test(s, shared, guard->operands[0]);
  Builder b = {.ir = s->ir};
  builder_before(&b, guard);
  guard->operands[0] = build_bool(&b, true);
}

// Clang gives the branches that it makes for a directive the directive's place.
static bool is_of_directive(const Serializer *s, const Loop *shared, const Op *branch) {
  const AttachmentVec *locations = &s->debug->body->locations;
  Node place = llvm_attached(locations, branch->position);
  return branch->code == OP_BRANCH && place && !llvm_language_is(s->debug, "DW_LANG_Fortran") &&
         place == llvm_attached(locations, shared->header->last->position);
}

// Of `collapse` on a nest such as `j < i`, clang runs through a rectangle and skips the body where
// it lies outside of the nest. The rectangle is then only a bound.
static void bound_by_rectangle(const Serializer *s, const Loop *shared) {
  Op *test = test_of(shared);
  if (!test || !is_of_directive(s, shared, test->edges[0].to->last))
    return;
  Builder b = {.ir = s->ir};
  builder_before(&b, test);
  Value *unknown = build_value(&b, OP_OTHER, test->operands[0]->type, NULL, 0);
  unknown->def->flags = FLAG_NO_WRITE | FLAG_RETURNS;
  add_to_test(s, shared, unknown);
}

static void note_shared(Serializer *s, const Loop *shared, const Op *init) {
  vec_push(s->ir->arena, &s->headers, shared->header);
  const Block *above = cfg_info(s->cfg, init->block)->dominator;
  const Block *end =
      above && is_of_directive(s, shared, above->last) ? above->last->edges[1].to : NULL;
  // With `collapse` there is a guard for each loop of the nest.
  for (; above && above->last->code == OP_BRANCH && above->last->edges[1].to == end;
       above = cfg_info(s->cfg, above)->dominator)
    absorb_guard(s, shared, above->last);
  bound_by_rectangle(s, shared);
}

// ---- The calls of the runtime ----

// The one chunk is all of the range, so the loop over chunks has nothing to come back for.
static bool note_chunks(Serializer *s, Loop *chunks, const Op *init) {
  const Loop *shared = chunks ? loop_after(s->cfg, chunks->header, chunks) : NULL;
  if (!shared || chunks->exits.count != 1 || chunks->exits.at[0]->arguments.count)
    return false;
  vec_each (edge, &chunks->backedges)
    if (!cfg_dominates(s->cfg, chunks->exits.at[0]->from, (*edge)->from))
      return false;
  vec_push(s->ir->arena, &s->chunk_loops, chunks);
  note_shared(s, shared, init);
  absorb_guard(s, shared, chunks->exits.at[0]->from->last);
  return true;
}

static void forget_call(Op *call) {
  call->code = OP_OTHER;
  call->flags = NO_EFFECTS;
  call->operand_count = 0;
}

// The call would narrow the bounds, which the program has stored, to the part of one thread. What
// else it sets stays unknown.
static void keep_static_bounds(Serializer *s, Op *init) {
  Loop *loop = loop_after(s->cfg, init->block, cfg_info(s->cfg, init->block)->loop);
  uint64_t kind = loop ? schedule_of(init) : 0;
  if (kind == STATIC_BLOCKS)
    note_shared(s, loop, init);
  else if (kind != STATIC_CHUNKS || !note_chunks(s, loop, init))
    return;
  init->code = OP_OTHER;
  init->flags = FLAGS_ONLY_ARGUMENTS | FLAG_RETURNS;
  init->operands[0] = init->operands[STATIC_IS_LAST];
  init->operands[1] = init->operands[STATIC_STRIDE];
  init->operand_count = 2;
}

static void hand_out_all(Serializer *s, Op *init, Op *next) {
  Ir *ir = s->ir;
  if (!cfg_dominates(s->cfg, init->block, next->block) || !next->result_count ||
      !op_result(next)->width || !note_chunks(s, cfg_info(s->cfg, next->block)->loop, init))
    return;
  Builder b = {.ir = ir};
  builder_before(&b, next);
  for (uint32_t i = 0; i < 2; i++) {
    Value *bound = init->operands[INIT_LOWER + i];
    Op *store = build_op(&b, OP_STORE, (Value *[]){bound, next->operands[NEXT_LOWER + i]}, 2);
    store->data.access.bytes = bound->width / 8;
  }
  // There is no chunk at all if the range is empty, which a loop over chunks may rely on.
  bool is_unsigned = next->data.callee.at[next->data.callee.length - 1] == 'u';
  Value *has_work = build_compare(&b, is_unsigned ? CMP_ULE : CMP_SLE, init->operands[INIT_LOWER],
                                  init->operands[INIT_UPPER]);
  next->code = OP_ZEXT;
  next->flags = 0;
  next->operands[0] = has_work;
  next->operand_count = 1;
  forget_call(init);
}

// Under an `if` clause one thread may run the region by itself. The trips of all threads together
// are the same either way, so only the fork is kept.
static void always_fork(Function *function) {
  region_each_block (block, function->body) {
    Op *last = block->last;
    if (last->code == OP_BRANCH && calls(last->edges[1].to->first, "__kmpc_serialized_parallel", 0))
      turn_into_jump(last, last->edges);
  }
}

static void serialize_block(Serializer *s, Block *block, Op **last_init) {
  block_each_op (op, block) {
    if (op->code != OP_CALL || call_has_edges(op))
      continue;
    if (calls(op, "__kmpc_fork_call", FORK_SHARED) && openmp_is_outlined(region_of(op)))
      call_before_fork(s->ir, op, region_of(op));
    else if (calls(op, "__kmpc_for_static_init_", STATIC_COUNT))
      keep_static_bounds(s, op);
    else if (calls(op, "__kmpc_dispatch_init_", INIT_COUNT))
      *last_init = op;
    else if (calls(op, "__kmpc_dispatch_next_", NEXT_COUNT) && *last_init &&
             (*last_init)->code == OP_CALL)
      hand_out_all(s, *last_init, op);
    else if (calls(op, "__kmpc_global_thread_num", 1) || calls(op, "__kmpc_push_", 1))
      forget_call(op);
  }
}

bool openmp_calls_runtime(const Function *function) {
  region_each_block (block, function->body)
    block_each_op (op, block)
      if (calls(op, "__kmpc_", 0))
        return true;
  return false;
}

BlockVec openmp_serialize(Function *function, LlvmDebug *debug) {
  if (!openmp_calls_runtime(function))
    return (BlockVec){0};
  always_fork(function);
  Serializer s = {function->ir, cfg_new(function->ir, function->body), .debug = debug};
  Op *last_init = NULL;
  vec_each (block, &s.cfg->preorder)
    serialize_block(&s, *block, &last_init);
  vec_each (loop, &s.chunk_loops)
    vec_each (edge, &(*loop)->backedges) {
      (*edge)->to = (*loop)->exits.at[0]->to;
      (*edge)->arguments.count = 0;
    }
  return s.headers;
}

static bool is_tested(const Loop *loop, const Value *parameter) {
  const Op *branch = test_of(loop), *test = branch ? branch->operands[0]->def : NULL;
  while (test && test->code == OP_AND)
    test = test->operands[0]->def;
  return test && test->code == OP_ICMP &&
         (test->operands[0] == parameter || test->operands[1] == parameter);
}

static void forget_iteration(const Cfg *cfg, const Loop *loop, Edge *back) {
  ValueVec slots = {0};
  block_each_op (op, cfg->blocks.at[0])
    if (op->code == OP_SLOT)
      vec_push(cfg->ir->arena, &slots, op_result(op));
  Builder b = {.ir = cfg->ir};
  builder_before(&b, block_end(back->from));
  build_op(&b, OP_OTHER, slots.at, slots.count)->flags = FLAG_RETURNS;
  vec_each (parameter, &loop->header->parameters)
    if (!is_tested(loop, *parameter)) {
      Value *unknown = build_value(&b, OP_OTHER, (*parameter)->type, NULL, 0);
      unknown->def->flags = FLAG_NO_WRITE | FLAG_RETURNS;
      back->arguments.at[(*parameter)->index] = unknown;
    }
}

void openmp_separate_iterations(const Cfg *cfg, const BlockVec *headers) {
  vec_each (header, headers) {
    const Loop *loop = cfg_info(cfg, *header)->loop;
    if (loop && loop->header == *header)
      vec_each (back, &loop->backedges)
        forget_iteration(cfg, loop, *back);
  }
}
