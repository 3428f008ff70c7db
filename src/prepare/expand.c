// Callees are expanded first, once each, and kept as templates for their callers to copy.
#include "prepare/expand.h"

#include "base/limits.h"
#include "ir/build.h"
#include "ir/llvm/origin.h"
#include "ir/llvm/references.h"
#include "ir/llvm/rust_bodies.h"
#include "prepare/clone.h"
#include "prepare/dead_ends.h"
#include "prepare/openmp.h"
#include "prepare/prepare.h"
#include "prepare/relevance.h"
#include "prepare/simplify.h"

typedef struct {
  BlockVec blocks; // in reverse postorder; none if it cannot be inlined
  uint32_t size;   // in operations
  uint32_t height; // of the tree of calls that was looked at
  bool may_unwind;
  bool has_unwanted_loop; // of its own, or in a callee; it then has no blocks
  FloatEnvironment float_environment;
} Template;

// A template that was cut short by its depth holds for that depth alone, so that no answer depends
// on which call was met first.
typedef struct {
  const Template *by_depth[MAX_INLINING_DEPTH + 1];
} Templates;

static const Template OPAQUE = {.height = 1}, LOOPING = {.height = 1, .has_unwanted_loop = true};

// ---- Inlining one call ----

static bool suits(const Template *callee, const Op *call) {
  const ValueVec *parameters = callee->blocks.count ? &callee->blocks.at[0]->parameters : NULL;
  if (!parameters || parameters->count != call->operand_count ||
      (call_has_edges(call) && (callee->may_unwind || !call_is_invoke(call))))
    return false;
  for (uint32_t i = 0; i < parameters->count; i++)
    if (parameters->at[i]->type != call->operands[i]->type)
      return false;
  vec_each (block, &callee->blocks) {
    const Op *last = (*block)->last;
    if (last->code == OP_RETURN &&
        (last->operand_count != call->result_count ||
         (last->operand_count && last->operands[0]->type != op_result(call)->type)))
      return false;
  }
  return true;
}

// The call's result lives on as the parameter of the block that follows it.
static Block *split_after(Ir *ir, Op *call) {
  if (call_has_edges(call))
    turn_into_jump(call->next, call->next->edges);
  Block *rest = block_split(&(Builder){.ir = ir}, call->next);
  if (call->result_count) {
    Value *result = op_result(call);
    result->def = NULL;
    result->owner = rest;
    result->name = (Str){0};
    result->attributes = NULL;
    vec_push(ir->arena, &rest->parameters, result);
  }
  return rest;
}

static void move_slots(Block *from, Block *entry) {
  for (Op *op = from->first, *next; op; op = next) {
    next = op->next;
    if (op->code == OP_SLOT) {
      op_unlink(op);
      op_insert(op, entry, entry->first);
    }
  }
}

static void turn_into_jump_to(Ir *ir, Op *op, Block *to) {
  Builder b = {.ir = ir};
  builder_before(&b, op);
  build_jump(&b, to, op->operands);
  op_unlink(op);
}

static void inline_call(Function *function, Op *call, const Template *callee) {
  Ir *ir = function->ir;
  Block *rest = split_after(ir, call);
  Cloner cloner = {ir, ir->arena, .is_foreign = true, .position = call->position};
  BlockVec copies = clone_blocks(&cloner, &callee->blocks, function->body, rest);
  turn_into_jump_to(ir, call, copies.at[0]);
  vec_each (block, &copies)
    if ((*block)->last->code == OP_RETURN)
      turn_into_jump_to(ir, (*block)->last, rest);
  vec_each (parameter, &copies.at[0]->parameters)
    (*parameter)->attributes = NULL; // noalias holds only during the call
  move_slots(copies.at[0], function->body->first);
  function->float_environment.may_flush |= callee->float_environment.may_flush;
  function->float_environment.may_round_otherwise |= callee->float_environment.may_round_otherwise;
}

// ---- Templates ----

// Checks the function, promotes its slots, and notes in it what the debug information says. NULL
// if it calls setjmp.
static Cfg *take_in(Function *function) {
  LlvmDebug *debug = llvm_debug_new(function);
  llvm_mark_rust_bodies(debug);
  llvm_assume_references(debug);
  BlockVec shared_loops =
      llvm_may_be_optimized(debug) ? (BlockVec){0} : openmp_serialize(function, debug);
  Cfg *cfg = callee_prepare(function, 0);
  if (!cfg)
    return NULL;
  vec_each (loop, &cfg->loops) {
    Block *body = (Block *)llvm_debug_loop_body(debug, cfg, *loop);
    if (body)
      body->starts_body = true;
  }
  openmp_separate_iterations(cfg, &shared_loops);
  return cfg;
}

static bool can_be_inlined(const Op *op) {
  if (op->code == OP_SLOT)
    return op->data.bytes && !op->block->previous;
  return op->code == OP_FORK ? op->flags & FLAG_INVOKE : !(op->flags & FLAG_TERMINATOR);
}

static bool may_unwind(const Op *op) {
  return op->code == OP_GUARD || ((op->code == OP_CALL || op->code == OP_OTHER) &&
                                  !(op->flags & (FLAG_NO_UNWIND | FLAG_RETURNS)));
}

static void keep_template(Template *template, const Function *function, const Cfg *cfg) {
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block) {
      if (!can_be_inlined(op))
        return;
      template->size++;
      template->may_unwind |= may_unwind(op);
    }
  Arena *arena = function->program->arena;
  Cloner cloner = {ir_new(arena), function->ir->arena, .is_foreign = true};
  template->blocks = clone_blocks(&cloner, &cfg->blocks, arena_new(arena, Region), NULL);
  template->float_environment = function->float_environment;
}

// `loop { work; if done { break } }` tests at the bottom, which shows once its latch is the test.
static void bypass_empty_latches(const Cfg *cfg) {
  vec_each (loop, &cfg->loops) {
    const Edge *back = (*loop)->backedges.at[0];
    const Block *latch = back->from;
    const EdgeVec *ways = &cfg_info(cfg, latch)->predecessors;
    if ((*loop)->backedges.count == 1 && latch->first->code == OP_JUMP && ways->count == 1 &&
        !latch->parameters.count && !latch->starts_body &&
        ways->at[0]->from->last->code == OP_BRANCH) {
      ways->at[0]->to = back->to;
      ways->at[0]->arguments = back->arguments;
    }
  }
}

static OpVec calls_in(const Cfg *cfg) {
  OpVec calls = {0};
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block)
      if (op->code == OP_CALL && op->data.callee.length)
        vec_push(cfg->ir->arena, &calls, op);
  return calls;
}

static Cfg *without_dead_ends(Function *function, const Cfg *cfg) {
  bool *returns = arena_array(cfg->ir->arena, bool, cfg->ir->block_count);
  vec_each (block, &cfg->blocks)
    returns[(*block)->id] = (*block)->last->code == OP_RETURN;
  dead_ends_cut(cfg, returns, true);
  cfg = function_simplify(function, false);
  bypass_empty_latches(cfg);
  return cfg->loops.count ? cfg_new(function->ir, function->body) : (Cfg *)cfg;
}

static const Template *template_of(TemplateCache *cache, const Function *caller, Str name,
                                   uint32_t depth);

static const Template *new_template(TemplateCache *cache, const Function *caller, Str name,
                                    uint32_t depth) {
  const Program *program = caller->program;
  uint32_t most_lines = openmp_is_outlined(name) ? UINT32_MAX : MAX_INLINED_LINES;
  Function *function =
      program->read_callee(program->context, ir_new(caller->ir->arena), name, most_lines);
  const Cfg *cfg = function ? take_in(function) : NULL;
  if (!cfg)
    return &OPAQUE;
  cfg = without_dead_ends(function, cfg);
  if (cfg_has_cycle(cfg) && !cache->takes_loops)
    return &LOOPING;
  Template *template = arena_copy(program->arena, &OPAQUE, sizeof OPAQUE);
  OpVec calls = calls_in(cfg);
  uint32_t added = 0;
  vec_each (call, &calls) {
    Str inner = (*call)->data.callee;
    const Template *callee = template_of(cache, function, inner, depth - 1);
    template->height = callee->height < template->height ? template->height : callee->height + 1;
    template->has_unwanted_loop = callee->has_unwanted_loop;
    if (template->has_unwanted_loop)
      return template;
    if (suits(callee, *call) &&
        (added + callee->size <= MAX_INLINED_SIZE || openmp_is_outlined(inner))) {
      inline_call(function, *call, callee);
      added += callee->size;
    }
  }
  keep_template(template, function, added ? function_simplify(function, false) : cfg);
  return template;
}

static const Template *template_of(TemplateCache *cache, const Function *caller, Str name,
                                   uint32_t depth) {
  if (!depth)
    return &OPAQUE;
  Arena *arena = caller->program->arena, *scratch = caller->ir->arena, mark = *scratch;
  void **slot = map_slot(arena, &cache->by_callee, (uintptr_t)name.at);
  Templates *known = *slot = *slot ? *slot : arena_new(arena, Templates);
  if (known->by_depth[depth])
    return known->by_depth[depth];
  const Template *template = new_template(cache, caller, name, depth);
  if (scratch != arena)
    arena_rewind(scratch, &mark);
  for (uint32_t enough = template->height;
       template->height <= depth && enough <= MAX_INLINING_DEPTH; enough++)
    known->by_depth[enough] = template;
  return known->by_depth[depth] = template;
}

// ---- The function itself ----

static bool are_loops_wanted(const Expansion *expansion, Str callee) {
  return expansion->wants_loops && expansion->wants_loops(expansion->context, callee);
}

// Returns the inlined operations.
static uint32_t try_inlining(Function *function, Expansion *expansion, Op *call) {
  Str name = call->data.callee;
  if (!name.length || !call->block)
    return 0;
  bool takes_loops = are_loops_wanted(expansion, name);
  TemplateCache *cache = &expansion->expander->caches[takes_loops];
  cache->takes_loops = takes_loops;
  const Template *callee = template_of(cache, function, name, MAX_INLINING_DEPTH);
  if (!suits(callee, call))
    return 0;
  void **slot = map_slot(function->ir->arena, &expansion->inlined, call->position);
  *slot = *slot ? *slot : &call->data.callee;
  inline_call(function, call, callee);
  return callee->size;
}

static uint32_t inline_all(Function *function, Expansion *expansion, const OpVec *calls,
                           uint32_t added) {
  vec_each (call, calls)
    if (added < MAX_INLINED_OPS)
      added += try_inlining(function, expansion, *call);
  return added;
}

// By block id: whether control can get there without an exception.
static bool *find_usual_blocks(const Cfg *cfg) {
  bool *is_usual = arena_array(cfg->ir->arena, bool, cfg->ir->block_count);
  is_usual[cfg->blocks.at[0]->id] = true;
  vec_each (block, &cfg->blocks)
    block_each_edge (edge, *block)
      if (!((*block)->last->flags & FLAG_INVOKE) || edge == (*block)->last->edges)
        is_usual[edge->to->id] |= is_usual[(*block)->id];
  return is_usual;
}

static OpVec wanted_calls(const Cfg *cfg, const Expansion *expansion) {
  OpVec calls = calls_in(cfg), wanted = {0};
  const bool *is_usual = find_usual_blocks(cfg);
  vec_each (call, &calls)
    if (is_usual[(*call)->block->id] && are_loops_wanted(expansion, (*call)->data.callee))
      vec_push(cfg->ir->arena, &wanted, *call);
  return wanted;
}

static void cut_after_loops(const Cfg *cfg, const OpVec *wanted) {
  bool *is_goal = arena_array(cfg->ir->arena, bool, cfg->ir->block_count);
  vec_each (call, wanted)
    is_goal[(*call)->block->id] = true;
  vec_each (loop, &cfg->loops)
    is_goal[(*loop)->header->id] = true;
  dead_ends_cut(cfg, is_goal, false);
}

static Cfg *finish(Function *function) {
  function->must_progress = function->will_return = false; // the callees may promise neither
  Cfg *cfg = expansion_prepare(function);
  cfg->is_expanded = true;
  vec_each (loop, &cfg->loops)
    vec_each (block, &(*loop)->blocks)
      if ((*block)->starts_body && !(*loop)->body)
        (*loop)->body = *block;
  return cfg;
}

// An exit depends on what an iterator holds only by way of its branches, until those are threaded.
// Threading comes as late as it can, since it may keep a slot from being promoted.
static void inline_relevant(Function *function, Expansion *expansion, uint32_t added) {
  bool threads = false;
  for (int round = 1;; round++) {
    threads |= round == MAX_INLINING_ROUNDS;
    Cfg *cfg = function_simplify(function, threads);
    if (round == MAX_INLINING_ROUNDS)
      return;
    OpVec calls =
        relevant_calls(&(Preparation){function, function->ir, cfg->ir->arena, .cfg = cfg});
    uint32_t before = added;
    added = inline_all(function, expansion, &calls, added);
    if (added == before && threads)
      return;
    if (added == before)
      cut_after_loops(cfg, &(OpVec){0});
    threads = added == before;
  }
}

Cfg *function_expand(Function *function, Expansion *expansion) {
  Cfg *cfg = take_in(function);
  if (!cfg)
    return NULL;
  OpVec calls = wanted_calls(cfg, expansion);
  cut_after_loops(cfg, &calls);
  inline_relevant(function, expansion, inline_all(function, expansion, &calls, 0));
  return finish(function);
}
