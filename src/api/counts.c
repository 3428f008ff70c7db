// The counts of a loop and of its exits, and what they rest on.
#include "api/function.h"

#include "scev/accesses.h"

static Claim constant_claim(Subject *subject, Int value) {
  return (Claim){.count = int_is_finite(value) ? expr_const(analysis_pool(subject->bound), value)
                                               : NULL};
}

static Claim claim_of(const scev_loop *loop, scev_count count) {
  Subject *subject = loop->function->subject;
  const LoopAnswer *answer = analysis_answer(subject->bound, loop->loop);
  Int value;
  if (count == SCEV_BACKEDGES)
    return answer->exact.count ? answer->exact : answer->predicated;
  if (count == SCEV_TOTAL_TRIPS && loop->loop->parent)
    return subject_total_trips(subject, loop->loop, &value)
               ? constant_claim(subject, value)
               : analysis_total_trips(subject->bound, loop->loop);
  if (subject_trips(subject, loop->loop, &value))
    return constant_claim(subject, value);
  if (count == SCEV_TRIPS || count == SCEV_TOTAL_TRIPS ||
      (count == SCEV_MAX_TRIPS && claim_is_unconditional(&answer->trips)))
    return answer->trips;
  if (count == SCEV_MAX_TRIPS && claim_is_unconditional(&answer->max_trips))
    return answer->max_trips;
  return constant_claim(subject, answer->constant_max_trips);
}

// `scope` is the loop throughout which its reads are taken not to change.
static const scev_claim *publish_claim(scev_function *function, const Loop *scope, Claim claim) {
  Arena *arena = function->subject->arena;
  UnchangedVec reads = {0};
  if (!claim.count || !unchanged_reads(&function->evolution, scope, claim.stable, &reads))
    return NULL;
  const scev_read **unchanged = arena_array(arena, const scev_read *, reads.count);
  for (uint32_t i = 0; i < reads.count; i++) {
    scev_read *read = arena_new(arena, scev_read);
    read->read = value_handle(function, reads.at[i].read);
    read->value = function_publish(function, reads.at[i].value);
    read->address = function_publish(function, reads.at[i].address);
    unchanged[i] = read;
  }
  scev_claim made = {.unchanged = unchanged, .unchanged_count = reads.count};
  made.condition = claim.condition ? function_publish(function, claim.condition)
                                   : expr_to_public(function->context->pool->always);
  made.count = function_publish(function, claim.count);
  return arena_copy(arena, &made, sizeof made);
}

const scev_claim *scev_loop_claim(scev_loop *loop, scev_count count) {
  if (!loop)
    return NULL;
  FUNCTION_GUARD(loop->function, NULL);
  if ((unsigned)count > SCEV_BACKEDGES)
    context_refuse(loop->function->context, "there is no count %d", (int)count);
  if (!loop->claims[count].is_made) {
    const Loop *scope = count == SCEV_TOTAL_TRIPS ? outermost_around(loop->loop) : loop->loop;
    loop->claims[count].claim = publish_claim(loop->function, scope, claim_of(loop, count));
    loop->claims[count].is_made = true;
  }
  return loop->claims[count].claim;
}

const scev_expr *scev_loop_count(scev_loop *loop, scev_count count, const scev_expr **condition) {
  const scev_claim *claim = scev_loop_claim(loop, count);
  if (condition)
    *condition = NULL;
  if (!claim || claim->unchanged_count)
    return NULL;
  if (condition)
    *condition = claim->condition;
  return condition || expr_from_public(claim->condition) == loop->function->context->pool->always
             ? claim->count
             : NULL;
}

static void list_exits(scev_loop *loop) {
  scev_function *function = loop->function;
  Analysis *analysis = function->evolution.analysis;
  analysis_facts_at(analysis, loop->loop->header); // so that it matters not what was asked before
  ExitVec answers = analysis_exits(analysis, loop->loop);
  __typeof__(loop->exits) exits = {0};
  vec_each (answer, &answers) {
    scev_exit made = {.block = block_handle(function, (Block *)answer->block)};
    made.condition = function_publish(function, answer->leaves);
    made.backedges = publish_claim(function, loop->loop, answer->taken);
    vec_push(function->subject->arena, &exits, made);
  }
  loop->exits = exits;
}

const scev_exit *scev_loop_exit(scev_loop *loop, size_t index) {
  if (!loop)
    return NULL;
  FUNCTION_GUARD(loop->function, NULL);
  if (!loop->exits.count)
    list_exits(loop);
  return index < loop->exits.count ? &loop->exits.at[index] : NULL;
}
