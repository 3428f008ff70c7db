// Reads a callee, prepares it, and keeps only what was learned.
#include "memory/callee.h"
#include "base/limits.h"

#include "prepare/inline.h"
#include "prepare/preparation.h"

// A study that is cut short by its depth holds for that depth alone, so that no answer depends on
// which call was met first.
typedef struct {
  bool is_unreadable;
  bool was_searched, cannot_unwind;
  const Callee *by_depth[MAX_CALL_DEPTH + 1];
} CalleeCache;

// The effects of `op` as a caller of its function sees them, to whom its slots are nothing.
static uint32_t visible_flags(const Pointers *pointers, const Op *op) {
  uint32_t flags = op_effect_flags(op, NULL);
  if (op->code == OP_GUARD) // it stands for what an inlined call does before it gives up
    return 0;
  if (flags & FLAG_NO_READ && flags & FLAG_NO_WRITE)
    return flags | FLAGS_ONLY_ARGUMENTS;
  bool is_local = flags & FLAG_ONLY_ARGUMENTS;
  for (uint32_t i = op->code == OP_STORE; i < op->operand_count; i++) {
    const Value *origin = pointers_origin(pointers, op->operands[i]);
    if (!value_may_be_address(op->operands[i]) || value_def_if(origin, OP_SLOT))
      continue;
    is_local = false;
    if (origin->def || origin->owner->previous || origin->type->kind != TYPE_POINTER)
      flags &= ~(uint32_t)FLAGS_ONLY_ARGUMENTS;
  }
  return is_local ? flags | FLAG_NO_READ | FLAG_NO_WRITE : flags;
}

static void keep_plain_accesses(Arena *arena, Callee *callee, const PlainAccessVec *accesses) {
  bool writes = !(callee->flags & FLAG_NO_WRITE);
  vec_each (access, accesses)
    if ((access->is_global || access->parameter != NO_PARAMETER) && access->is_write == writes &&
        callee->accesses.count < MAX_PLAIN_ACCESSES)
      vec_push(arena, &callee->accesses, *access);
}

static void summarize(Callee *callee, const Function *function, const Cfg *cfg, uint32_t depth) {
  Pointers *pointers = pointers_new(cfg);
  PlainAccessVec accesses = {0};
  callee->flags = cfg_has_cycle(cfg) ? NO_EFFECTS & ~FLAG_RETURNS : NO_EFFECTS;
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block) {
      if (op_code_traits[op->code] & TRAIT_PURE)
        continue;
      callee->flags &= op->code == OP_FORK ? ~(uint32_t)FLAG_RETURNS : visible_flags(pointers, op);
      plain_accesses_add(cfg->ir->arena, &accesses, pointers, op, callee_of(function, op, depth));
    }
  keep_plain_accesses(function->program->arena, callee, &accesses);
}

// NULL if it cannot be inlined.
static Function *straightened(Arena *arena, Arena *scratch, const Function *function) {
  Ir *ir = ir_new(arena);
  Inliner inliner = {.ir = ir, .block = block_new(ir)};
  vec_each (parameter, &function->body->first->parameters)
    block_add_parameter(ir, inliner.block, (*parameter)->type);
  const ValueVec *parameters = &inliner.block->parameters;
  if (!inline_function(&inliner, scratch, function, parameters->at, parameters->count))
    return NULL;
  inline_add(&inliner, &(Op){.code = OP_RETURN}, &inliner.result, inliner.result != NULL, NULL);
  Function *straight = arena_new(arena, Function);
  *straight = (Function){.ir = ir, .body = arena_new(arena, Region)};
  block_insert(inliner.block, straight->body, NULL);
  return straight;
}

static void remove_unused(Arena *scratch, const Function *straight) {
  bool *used = arena_array(scratch, bool, straight->ir->value_count);
  for (Op *op = straight->body->first->last, *previous; op; op = previous) {
    previous = op->previous;
    if (op->result_count && !used[op_result(op)->id]) {
      op_unlink(op);
      continue;
    }
    for (uint32_t i = 0; i < op->operand_count; i++)
      used[op->operands[i]->id] = true;
  }
}

// Also takes away the edges by which they cannot unwind. Returns the height of the tree of calls.
static uint32_t study_calls(const Function *function, uint32_t depth) {
  uint32_t height = 0;
  region_each_block (block, function->body)
    block_each_op (op, block) {
      if (op->code != OP_CALL)
        continue;
      const Callee *callee = callee_of(function, op, depth);
      uint32_t below = callee ? callee->height : 1;
      height = below > height ? below : height;
      if (callee && callee->flags & FLAG_RETURNS && call_is_invoke(op)) {
        op->next->code = OP_JUMP;
        op->next->edge_count = 1;
      }
    }
  return height + 1;
}

static const Callee *study(const Program *program, Arena *scratch, Str name, uint32_t depth) {
  Function *function =
      program->read_callee(program->context, ir_new(scratch), name, MAX_CALLEE_LINES);
  if (!function)
    return NULL;
  function->program = program;
  Callee *callee = arena_new(program->arena, Callee);
  callee->height = study_calls(function, depth - 1);
  const Cfg *cfg = callee_prepare(function, depth - 1);
  if (!cfg)
    return callee;
  summarize(callee, function, cfg, depth - 1);
  const Function *draft = cfg_has_cycle(cfg) ? NULL : straightened(scratch, scratch, function);
  if (draft) {
    remove_unused(scratch, draft);
    callee->straight = straightened(program->arena, scratch, draft);
  }
  return callee;
}

static void forget_scratch(const Function *caller, const Arena *mark) {
  if (caller->program && caller->program->arena != caller->ir->arena)
    arena_rewind(caller->ir->arena, mark);
}

// NULL unless `call` names its callee.
static CalleeCache *studies_of(const Program *program, const Op *call) {
  if (call->code != OP_CALL || !call->data.callee.length || !program || !program->callees)
    return NULL;
  void **slot = map_slot(program->arena, program->callees, (uintptr_t)call->data.callee.at);
  if (!*slot)
    *slot = arena_new(program->arena, CalleeCache);
  return *slot;
}

const Callee *callee_of(const Function *caller, const Op *call, uint32_t depth) {
  const Program *program = caller->program;
  CalleeCache *studies = depth ? studies_of(program, call) : NULL;
  if (!studies)
    return NULL;
  if (studies->is_unreadable || studies->by_depth[depth])
    return studies->by_depth[depth];
  Arena *scratch = caller->ir->arena, mark = *scratch;
  const Callee *callee = study(program, scratch, call->data.callee, depth);
  forget_scratch(caller, &mark);
  studies->is_unreadable = !callee;
  if (callee && callee->height <= depth)
    for (uint32_t enough = callee->height; enough <= MAX_CALL_DEPTH; enough++)
      studies->by_depth[enough] = callee;
  return studies->by_depth[depth] = callee;
}

// A function that is being searched, with the calls that are still to be looked at.
typedef struct {
  CalleeCache *studies;
  OpVec calls;
} Search;

// Calls, and the like of `resume` where control gets to it without an exception.
static OpVec sources_of_exceptions(const Function *function) {
  Arena *arena = function->ir->arena;
  bool *is_reached = arena_array(arena, bool, function->ir->block_count);
  BlockVec pending = {0};
  OpVec sources = {0};
  vec_push(arena, &pending, function->body->first);
  while (pending.count) {
    const Block *block = vec_pop(&pending);
    block_each_op (op, block)
      if (op->code == OP_CALL ? !(op->flags & FLAG_NO_UNWIND) : op->flags & FLAG_TERMINATOR)
        vec_push(arena, &sources, op);
    bool invokes = block->last->previous && call_is_invoke(block->last->previous);
    block_each_edge (edge, block)
      if (!is_reached[edge->to->id] && (!invokes || edge == block->last->edges)) {
        is_reached[edge->to->id] = true;
        vec_push(arena, &pending, edge->to);
      }
  }
  return sources;
}

// An exception starts at a call of an unknown function, so whatever reaches one may unwind. That is
// assumed of a recursion too.
static bool reaches_unknown_call(const Program *program, Arena *scratch, const Op *call) {
  Vec(Search) path = {0};
  while (!(call->flags & FLAG_NO_UNWIND)) {
    CalleeCache *studies = studies_of(program, call);
    if (!studies || (studies->was_searched && !studies->cannot_unwind))
      return true;
    if (!studies->was_searched) {
      studies->was_searched = true;
      const Function *function = program->read_callee(program->context, ir_new(scratch),
                                                      call->data.callee, MAX_SEARCHED_LINES);
      if (!function)
        return true;
      vec_push(scratch, &path, (Search){studies, sources_of_exceptions(function)});
    }
    while (path.count && !vec_last(&path).calls.count)
      vec_pop(&path).studies->cannot_unwind = true;
    if (!path.count)
      break;
    call = vec_pop(&vec_last(&path).calls);
  }
  return false;
}

bool call_may_unwind(const Function *caller, const Op *call) {
  Arena *scratch = caller->ir->arena, mark = *scratch;
  bool may_unwind = reaches_unknown_call(caller->program, scratch, call);
  forget_scratch(caller, &mark);
  return may_unwind;
}
