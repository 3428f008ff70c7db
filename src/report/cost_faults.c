// Says which loop or call leaves a function without a cost.
#include "report/cost_scribe.h"

#include "base/escape.h"
#include "report/gate.h"
#include "report/summary.h"

Str scribe_callee(Scribe *s, const Op *call) {
  Arena *arena = s->subject->arena;
  const CallSite *site = frame_note(s->frame, call)->site;
  if (site && site->kind == CALL_ASSEMBLY)
    return STR("inline assembly");
  Str name = site && site->kind != CALL_INDIRECT ? site->name : call->data.callee;
  if (name.length)
    return gate_function_name(arena, str_starts_with(name, "llvm.") ? intrinsic_stem(name) : name);
  Str pointer = call->operand_count
                    ? value_display_name(s->subject, call->operands[call->operand_count - 1]).name
                    : (Str){0};
  bool is_read =
      call->operand_count && !value_def_if(call->operands[call->operand_count - 1], OP_CALL);
  Text text = {.arena = arena};
  text_put(&text, "(*");
  text_visible(&text, is_read && pointer.at[0] != '%' ? pointer : STR("pointer"));
  text_char(&text, ')');
  return text_str(&text);
}

static Place place_of_call(Subject *subject, const Op *call) {
  Op op = {.position = call->position};
  return place_of_block(subject, &(Block){.position = call->position, .first = &op});
}

Place scribe_place(Scribe *s, const CostPart *part) {
  return part->loop ? place_to_show(s->subject, part->loop) : place_of_call(s->subject, part->call);
}

static Str short_name(const Scribe *s, const CallNode *node) {
  return gate_function_name(s->subject->arena, node->symbol->declared.name);
}

// As in `the loop at a.c:3`.
static void put_part(Scribe *s, Text *out, const CostPart *part) {
  if (part->loop)
    text_put(out, "the loop at ");
  else
    text_format(out, "the %scall of %s at ", part->is_recursion ? "recursive " : "",
                scribe_callee(s, part->call).at);
  place_print(out, scribe_place(s, part));
}

static void explain_loop(Scribe *s, Text *out, const Loop *loop) {
  const LoopAnswer *answer = analysis_answer(s->subject->analysis, loop);
  if (answer->never_exits)
    text_put(out, " never ends");
  else if (answer->trips.count)
    text_put(out, " has a count, but no bound in the values on entry");
  else
    text_format(out, " has no bound: %s", summarize_reason(s->subject, loop).at);
}

static void explain_recursion(Scribe *s, Text *out) {
  uint32_t count = s->frame->group->count;
  if (count > MAX_GROUP)
    text_format(out, " has no bound: it is part of a recursion of %u functions, more than %d",
                count, MAX_GROUP);
  else
    text_put(out, " has no bound on its depth, or on the work at each depth");
}

static void explain_call(Scribe *s, Text *out, const CallNote *note) {
  const CostRecord *callee = note->worst ? scribe_record(s, note->worst) : NULL;
  if (note->lacking < (callee ? callee->symbols.count : 0))
    text_format(out, " takes O(%s), and its %s has no bound there", callee->steps.order.at,
                callee->symbols.at[note->lacking].at);
  else if (note->fails_condition && callee->condition.at)
    text_format(out, " has a bound only if %s, which may not hold there", callee->condition.at);
  else if (callee && callee->steps.order.at)
    text_format(out, " takes O(%s), which has no bound in the values on entry",
                callee->steps.order.at);
  else
    text_put(out, " goes through a number of bytes that has no bound in the values on entry");
}

// A callee that has no cost itself passes the blame on.
static bool blame_callee(Scribe *s, Text *out, CostRecord *record, const CostPart *fault) {
  const CallNode *callee =
      fault->call && !fault->is_recursion ? frame_note(s->frame, fault->call)->worst : NULL;
  Str cause = callee ? scribe_record(s, callee)->cause : (Str){0};
  if (cause.at) {
    text_format(out, " has no bound, because of %s", cause.at);
    record->cause = cause;
  }
  return cause.at;
}

void scribe_explain(Scribe *s, CostRecord *record) {
  const Cost *cost = &s->frame->cost;
  const CostPart *fault = cost->fault;
  Text why = {.arena = s->subject->arena}, cause = {.arena = s->arena};
  if (s->frame->has_hidden_work) {
    text_put(&why, "an operation of another dialect");
  } else if (cost->cycle) {
    bool is_jump = !s->subject->cfg->irreducible.count;
    text_put(&why, is_jump ? "the setjmp near " : "the cycle with several entries at ");
    place_print(&why, place_of_block(s->subject, cost->cycle));
  } else if (fault) {
    put_part(s, &why, fault);
  } else {
    text_put(&why, "the length of the formula");
  }
  size_t subject_length = why.length;
  if (cost->cycle)
    text_put(&why, s->frame->has_hidden_work ? " may loop or call, and is not followed"
                                             : " may repeat without a bound");
  else if (!fault)
    text_format(&why, " is more than %d %s", MAX_BOUND_SIZE, MAX_BOUND_SIZE_UNIT);
  else if (fault->loop)
    explain_loop(s, &why, fault->loop);
  else if (fault->is_recursion)
    explain_recursion(s, &why);
  else if (!blame_callee(s, &why, record, fault))
    explain_call(s, &why, frame_note(s->frame, fault->call));
  record->why = str_copy(s->arena, text_str(&why));
  if (record->cause.at)
    return;
  text_format(&cause, "%.*s in %s", (int)subject_length, why.at, short_name(s, s->frame->node).at);
  record->cause = text_str(&cause);
}
