#include "program/losses.h"

#include "expr/rewrite.h"
#include "memory/alias.h"
#include "prepare/prepare.h"
#include "program/variables.h"

uint32_t instance_line(const Instance *instance, const Op *op) {
  const Subject *subject = instance->subject;
  const SourcePlace *place = subject->debug ? llvm_debug_op(subject->debug, op) : NULL;
  return place ? place->line : 0;
}

static bool may_write(Memory *memory, const Op *op, const Location *read) {
  if (op_is_surely_inert(op) || op->code == OP_LIFETIME || !memory_list_writes(memory, op))
    return false;
  vec_each (write, &memory->locations) {
    bool may_meet = write->origin != read->origin
                        ? origins_may_alias(write->kind, read->kind)
                        : write->base != read->base || ranges_overlap(write->offset, write->bytes,
                                                                      read->offset, read->bytes);
    if (may_meet && memory_tags_may_alias(memory, write, read))
      return true;
  }
  return false;
}

// The nearest operation before a load that may write what it reads, in `loop` unless that is NULL.
static const Op *writer_before(Memory *memory, const Op *load, const Loop *loop) {
  enum { MOST_PASSED = 512 }; // operations; this is asked at each call of a function
  Location read =
      memory_location(memory, load->operands[0], load->data.access.bytes, load->data.access.tag);
  read.region = load->data.access.region;
  Vec(const Op *) starts = {0};
  Map is_queued = {0};
  vec_push(memory->arena, &starts, load);
  for (uint32_t i = 0, passed = 0; i < starts.count && passed < MOST_PASSED; i++) {
    for (const Op *op = starts.at[i]; op && passed++ < MOST_PASSED; op = op->previous)
      if (op != load && may_write(memory, op, &read))
        return op;
    vec_each (edge, &cfg_info(memory->cfg, starts.at[i]->block)->predecessors) {
      Block *from = (*edge)->from;
      void **slot = map_slot(memory->arena, &is_queued, from->last->id);
      if (!*slot && (!loop || loop_contains(memory->cfg, loop, from)))
        vec_push(memory->arena, &starts, from->last);
      *slot = from;
    }
  }
  return NULL;
}

// A function that stores to the variable and may run at any time; empty if there is none.
static Str interrupting_writer(const WholeProgram *program, const Variable *variable) {
  vec_each (writer, &call_graph_uses(program->graph, variable->symbol)->writers)
    if (summary_of(program, *writer)->runs_beside_main)
      return (*writer)->symbol->declared.name;
  return (Str){0};
}

static LostBound loss_at_load(const Instance *instance, Memory *memory, const Op *load,
                              const Loop *loop) {
  LostBound loss = {LOST_IN_LOAD, instance->node->symbol->declared.name,
                    .line = instance_line(instance, load)};
  if (load->flags & FLAG_ORDERED) {
    if (map_get(&instance->unsettled, load->id))
      loss.callee = interrupting_writer(instance->program, variable_accessed(load, &(Cells){0}));
    loss.how = loss.callee.length ? LOST_BY_INTERRUPT : LOST_VOLATILE;
    return loss;
  }
  const Op *writer = writer_before(memory, load, loop);
  if (writer) {
    loss.how = writer->code == OP_CALL   ? LOST_BY_CALL
               : writer->code == OP_LOAD ? LOST_WHILE_WAITING
                                         : LOST_BY_STORE;
    loss.callee = writer->code == OP_CALL ? writer->data.callee : (Str){0};
    if (str_starts_with(loss.callee, "llvm."))
      loss.callee = intrinsic_stem(loss.callee);
    loss.line = instance_line(instance, writer);
  }
  return loss;
}

static LostBound loss_of_value(const Instance *instance, Memory *memory, const Value *value) {
  const FunctionSummary *summary = summary_of(instance->program, instance->node);
  for (uint32_t i = 0; i < summary->quantities.count; i++)
    if (kept_value(&instance->inputs, summary->quantities.at[i].input) == value &&
        instance->context->losses[i].how)
      return instance->context->losses[i];
  const Op *op = value->def;
  if (op && op->code == OP_LOAD)
    return loss_at_load(instance, memory, op, NULL);
  LostBound loss = {LOST_OTHERWISE, instance->node->symbol->declared.name,
                    .line = op ? instance_line(instance, op) : 0};
  if (op && op->code == OP_CALL) {
    loss.how = LOST_IN_CALL;
    loss.callee = op->data.callee;
  }
  return loss;
}

LostBound loss_in_formula(const Instance *instance, Memory *memory, Facts *facts, Expr e) {
  Analysis *analysis = instance->subject->bound;
  ExprPool *pool = analysis_pool(analysis);
  ExprVec leaves = {0};
  expr_collect_leaves(pool, e, &leaves);
  vec_each (leaf, &leaves) {
    const Value *value = analysis_value_of(analysis, *leaf);
    if (value && !range_is_telling(facts_range(facts, expr_lift(pool, *leaf, SIGNED))))
      return loss_of_value(instance, memory, value);
  }
  return (LostBound){0};
}

// That a volatile read varies is plain from the loop's own reason.
LostBound loss_in_loop(const Instance *instance, Memory *memory, const Loop *loop) {
  const LoopAnswer *answer = analysis_answer(instance->subject->bound, loop);
  const Value *read = answer->trips.stable.count ? answer->trips.stable.at[0] : answer->culprit;
  const Op *load = read ? value_def_if(read, OP_LOAD) : NULL;
  if (!load || !load->block || op_is_erased(load) || !loop_contains(memory->cfg, loop, load->block))
    return (LostBound){0};
  LostBound loss = loss_at_load(instance, memory, load, loop);
  return loss.how == LOST_IN_LOAD || loss.how == LOST_VOLATILE ? (LostBound){0} : loss;
}
