// Analyzing a function, and the shape of its loops.
#include "api/function.h"

#include "prepare/prepare.h"
#include "report/place.h"
#include "report/summary.h"
#include "scev/accesses.h"

static void check_complete(const scev_function *function) {
  const Region *body = function->subject->function->body;
  if (!body->first)
    context_refuse(function->context, "the function has no blocks");
  region_each_block (block, body) {
    if (!block->last || !(op_traits(block->last) & TRAIT_TERMINATOR))
      context_refuse(function->context, "the block '%.*s' needs a jump, a branch or a return",
                     STR_ARG(block->name));
  }
}

// A client may substitute for any of these, whether or not a count turns out to have it.
static void make_names_known(scev_function *function) {
  Subject *subject = function->subject;
  vec_each (parameter, &subject->function->body->first->parameters)
    context_symbol(function->context, value_display_name(subject, *parameter).name, 0);
  vec_each (loop, &subject->cfg->loops)
    context_iteration(function->context, (*loop)->header->name);
}

static void analyze(scev_function *function) {
  Subject *subject = function->subject;
  if (!subject->loader)
    check_complete(function);
  function->state = FUNCTION_FAILED; // for as long as it may be half prepared
  Inventory input = inventory_of(subject->function);
  if (!subject->loader && input.accesses.count)
    subject->cfg = function_prepare_fully(subject->function);
  else
    subject_prepare(subject);
  subject_analyze(subject, &function->context->given);
  function->evolution = (Evolution){subject->bound, subject->cfg, input};
  function->symbols.wording = (Wording){.subject = subject, .analysis = subject->bound};
  make_names_known(function);
  function->loops = arena_array(subject->arena, scev_loop, subject->cfg->loops.count);
  vec_each (loop, &subject->cfg->loops) {
    function->loops[(*loop)->index] = (scev_loop){function, .loop = *loop};
  }
  function->same = function;
  function->state = FUNCTION_ANALYZED;
}

bool scev_function_analyze(scev_function *function) {
  if (!function)
    return false;
  FUNCTION_GUARD(function, false);
  if (!function->same)
    function->same = function->origin ? function_shared(function) : function;
  if (function->same->state == FUNCTION_OPEN)
    analyze(function->same);
  return function->same->state == FUNCTION_ANALYZED;
}

scev_loop *scev_function_loop(scev_function *function, size_t index) {
  bool exists =
      scev_function_analyze(function) && index < function->same->subject->cfg->loops.count;
  return exists ? &function->same->loops[index] : NULL;
}

scev_block *scev_loop_header(scev_loop *loop) {
  if (!loop)
    return NULL;
  FUNCTION_GUARD(loop->function, NULL);
  return block_handle(loop->function, loop->loop->header);
}

scev_loop *scev_loop_parent(scev_loop *loop) {
  return loop ? loop_handle(loop->function, loop->loop->parent) : NULL;
}

bool scev_loop_is_endless(scev_loop *loop) {
  if (!loop)
    return false;
  FUNCTION_GUARD(loop->function, false);
  Int trips;
  return subject_trips(loop->function->subject, loop->loop, &trips) && !int_is_finite(trips);
}

static const char *summary_text(Subject *subject, const Loop *loop) {
  Summary summary = summarize(subject, loop);
  Text text = {.arena = subject->arena};
  vec_each (line, &summary.lines)
    text_format(&text, "%s%s", text.length ? "\n" : "", line->at);
  return text_str(&text).at;
}

const char *scev_loop_summary(scev_loop *loop) {
  if (!loop)
    return NULL;
  FUNCTION_GUARD(loop->function, NULL);
  if (!loop->summary)
    loop->summary = summary_text(loop->function->subject, loop->loop);
  return loop->summary;
}

scev_block *scev_loop_block(scev_loop *loop, size_t index) {
  if (!loop)
    return NULL;
  FUNCTION_GUARD(loop->function, NULL);
  const Subject *subject = loop->function->subject;
  BlockVec blocks = loop->blocks;
  for (uint32_t i = loop->loop->index; !loop->blocks.count && i <= loop->loop->last_inner; i++)
    vec_each (block, &subject->cfg->loops.at[i]->blocks)
      vec_push(subject->arena, &blocks, *block);
  loop->blocks = blocks;
  return index < blocks.count ? block_handle(loop->function, blocks.at[index]) : NULL;
}

static const scev_position *position_of(scev_function *function, const Loop *loop) {
  Subject *subject = function->subject;
  if (!subject->loader)
    return &block_handle(function, loop->header)->position;
  Place place = place_to_show(subject, loop);
  scev_position position = {str_copy(subject->arena, place.file).at, place.line, place.column};
  return arena_copy(subject->arena, &position, sizeof position);
}

const scev_position *scev_loop_position(scev_loop *loop) {
  if (!loop)
    return NULL;
  FUNCTION_GUARD(loop->function, NULL);
  if (!loop->position)
    loop->position = position_of(loop->function, loop->loop);
  return loop->position->line ? loop->position : NULL;
}

static void list_accesses(scev_loop *loop) {
  scev_function *function = loop->function;
  const Evolution *evolution = &function->evolution;
  __typeof__(loop->accesses) accesses = {0};
  vec_each (access, &evolution->input.accesses) {
    if (!loop_contains(evolution->cfg, loop->loop, access->op->block) || access_is_promoted(access))
      continue;
    Stream stream = access_stream(evolution, access, loop->loop);
    scev_access made = {operation_handle(function, access->op), access->is_store,
                        .bytes = access->op->data.access.bytes};
    made.address = function_publish(function, stream.address);
    made.base = stream.base ? value_handle(function, (Value *)stream.base) : NULL;
    made.start = function_publish(function, stream.line.start);
    made.stride = function_publish(function, stream.line.step);
    vec_push(function->subject->arena, &accesses, made);
  }
  loop->accesses = accesses;
}

const scev_access *scev_loop_access(scev_loop *loop, size_t index) {
  if (!loop)
    return NULL;
  FUNCTION_GUARD(loop->function, NULL);
  if (!loop->accesses.count)
    list_accesses(loop);
  return index < loop->accesses.count ? &loop->accesses.at[index] : NULL;
}
