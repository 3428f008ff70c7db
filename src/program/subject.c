// Takes a function out of its module, and puts numbers to its loops.
#include "program/subject.h"

#include "expr/rewrite.h"
#include "ir/llvm/rust_bodies.h"
#include "prepare/prepare.h"

LlvmReader *loader_reader(Loader *loader) {
  if (!loader->reader)
    loader->reader = llvm_reader_new(loader->arena, loader->unit->llvm);
  return loader->reader;
}

LineColumn loader_locate(Loader *loader, size_t position) {
  const char *text = loader->unit->source.text.at;
  while (position < loader->line_start) {
    do
      loader->line_start--;
    while (loader->line_start && text[loader->line_start - 1] != '\n');
    loader->lines_before--;
  }
  for (const char *end;
       (end = memchr(text + loader->line_start, '\n', position - loader->line_start));) {
    loader->line_start = (size_t)(end - text) + 1;
    loader->lines_before++;
  }
  return (LineColumn){loader->lines_before + 1, (uint32_t)(position - loader->line_start) + 1};
}

static LineColumn locate_for_flatten(void *loader, size_t position) {
  return loader_locate(loader, position);
}

Subject *subject_load(Loader *loader, Arena *arena, uint32_t index) {
  const Unit *unit = loader->unit;
  Subject *subject = arena_new(arena, Subject);
  *subject = (Subject){.arena = arena, .loader = loader};
  if (unit->llvm) {
    subject->function = llvm_read_function(loader_reader(loader), arena, index);
    subject->debug = llvm_debug_new(subject->function);
  } else {
    subject->flat =
        flatten(arena, unit->definitions.at[index].func, &(Locator){loader, locate_for_flatten});
    subject->function = &subject->flat->function;
  }
  return subject;
}

void subject_prepare(Subject *subject) {
  if (subject->debug)
    llvm_mark_rust_bodies(subject->debug);
  subject->cfg = function_prepare(subject->function);
  if (subject->debug)
    vec_each (loop, &subject->cfg->loops)
      (*loop)->body = llvm_debug_loop_body(subject->debug, subject->cfg, *loop);
}

Analysis *subject_new_analysis(Subject *subject) {
  Analysis *analysis = analysis_new(subject->function, subject->cfg);
  if (subject->constraints.add)
    subject->constraints.add(subject->constraints.context, analysis);
  return analysis;
}

const LoopOverCalls *subject_over_calls(const Subject *subject, const Loop *loop) {
  static const LoopOverCalls NOT_REACHED;
  const OverCalls *calls = subject->over_calls;
  return !calls              ? NULL
         : calls->is_reached ? map_get(&calls->loops, loop->header->position)
                             : &NOT_REACHED;
}

static const Op *access_at(const Loop *loop, uint32_t position) {
  vec_each (block, &loop->blocks)
    block_each_op (op, *block)
      if (op->position == position && (op->code == OP_LOAD || op->code == OP_STORE))
        return op;
  return loop->header->last;
}

void subject_apply_calls(Subject *subject) {
  vec_each (loop, &subject->cfg->loops) {
    const LoopOverCalls *calls = subject_over_calls(subject, *loop);
    if (!calls)
      continue;
    LoopAnswer *answer = (LoopAnswer *)analysis_answer(subject->bound, *loop);
    answer->constant_max_trips = int_min(answer->constant_max_trips, calls->most);
    answer->max_trips.assumes |= calls->assumes_pointers_meet ? ASSUMES_POINTERS_MEET : 0;
    if (calls->array_access && int_less(calls->most_within_arrays, answer->trips_within_array)) {
      answer->trips_within_array = calls->most_within_arrays;
      answer->array_access = access_at(*loop, calls->array_access);
    }
    if (int_at_most(answer->constant_max_trips, answer->trips_within_array))
      answer->trips_within_array = INT_INFINITY;
  }
}

static bool bound_value(void *context, Expr leaf, Int *value) {
  Subject *subject = context;
  const Value *input =
      leaf->kind == EXPR_SYMBOL ? analysis_value_of(subject->analysis, leaf) : NULL;
  const Int *bits = input ? map_get(&subject->bound_values, input->id) : NULL;
  if (bits)
    *value = *bits;
  return bits;
}

static bool evaluate(Subject *subject, Expr e, Int *value) {
  Analysis *analysis = subject->analysis;
  ExprPool *pool = analysis_pool(analysis);
  vec_each (distance, &subject->bound_distances) {
    Expr begin = expr_lift(pool, analysis_symbol(analysis, distance->begin), UNSIGNED);
    Expr end = expr_lift(pool, analysis_symbol(analysis, distance->end), UNSIGNED);
    e = expr_replace(pool, e, end, expr_add(pool, begin, expr_const(pool, distance->bytes)));
  }
  return expr_evaluate(subject->arena, e, bound_value, subject, value);
}

static bool is_fixed(const Subject *subject, const Value *read) {
  vec_each (distance, &subject->bound_distances)
    if (read == distance->begin || read == distance->end)
      return true;
  return map_get(&subject->bound_values, read->id);
}

// Whether the bindings fix the claim's reads and decide its condition.
static bool decide(Subject *subject, const Claim *claim, bool *holds) {
  vec_each (read, &claim->stable) {
    if (!is_fixed(subject, *read))
      return false;
  }
  Int truth = INT_ONE;
  if (claim->condition && !evaluate(subject, claim->condition, &truth))
    return false;
  *holds = int_sign(truth);
  return claim->count;
}

// A formula may be negative for values that never reach its loop.
bool subject_evaluate(Subject *subject, const Claim *claim, Int *value) {
  bool holds = false;
  return decide(subject, claim, &holds) && holds && evaluate(subject, claim->count, value) &&
         int_sign(*value) >= 0;
}

static bool is_constant(const Claim *claim, Int *value) {
  if (!claim_is_unconditional(claim) || !expr_is_const(claim->count))
    return false;
  *value = claim->count->value;
  return true;
}

bool subject_trips(Subject *subject, const Loop *loop, Int *value) {
  const LoopAnswer *bound = analysis_answer(subject->bound, loop);
  const LoopOverCalls *calls = subject_over_calls(subject, loop);
  bool is_unreached = bound->is_unreachable || (calls && !calls->is_reached);
  *value = is_unreached ? INT_ZERO : INT_INFINITY;
  if (is_unreached || bound->never_exits || is_constant(&bound->trips, value))
    return true;
  if (calls && calls->has_value) {
    *value = calls->most;
    return true;
  }
  if (subject->bound == subject->analysis)
    return false;
  const LoopAnswer *general = analysis_answer(subject->analysis, loop);
  bool holds = true;
  if (general->otherwise_endless && decide(subject, &general->trips, &holds) && !holds)
    return true;
  return subject_evaluate(subject, &general->trips, value);
}

bool subject_is_bounded(Subject *subject, const Loop *loop, Int *most) {
  const LoopAnswer *answer = analysis_answer(subject->bound, loop);
  if (!subject_trips(subject, loop, most))
    *most = answer->constant_max_trips;
  return int_is_finite(*most) || claim_is_unconditional(&answer->trips) ||
         claim_is_unconditional(&answer->max_trips);
}

bool subject_total_trips(Subject *subject, const Loop *loop, Int *value) {
  *value = INT_ZERO;
  if (analysis_answer(subject->bound, loop)->is_unreachable)
    return true;
  Claim total = analysis_total_trips(subject->bound, loop);
  if (is_constant(&total, value))
    return true;
  if (subject->bound == subject->analysis)
    return false;
  total = analysis_total_trips(subject->analysis, loop);
  return subject_evaluate(subject, &total, value);
}
