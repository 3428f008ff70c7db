// Each question about the original is put to the analysis of its flattened copy.
#include "scev/structured.h"

#include "prepare/prepare.h"
#include "scev/focus.h"

static Structured *analyze(Arena *arena, Flat *flat) {
  Structured *s = arena_new(arena, Structured);
  s->flat = flat;
  s->cfg = function_prepare(&s->flat->function);
  s->analysis = analysis_new(&s->flat->function, s->cfg);
  s->pool = analysis_pool(s->analysis);
  analysis_run(s->analysis);
  return s;
}

Structured *structured_analyze(Arena *arena, const Op *func) {
  return analyze(arena, flatten(arena, func, NULL));
}

Structured *structured_analyze_for(Arena *arena, const Op *func, OpVec asked) {
  return analyze(arena, flatten_part(arena, func, focus_on(arena, func, asked)));
}

static const Block *if_reachable(const Structured *s, const Block *block) {
  return block && cfg_info(s->cfg, block)->order != UNREACHABLE ? block : NULL;
}

// The block from which `at` sees `value`. Results are there only once the operation has ended.
static const Block *viewpoint(Structured *s, const Value *value, const Op *at) {
  const Value *copy = value->width ? flat_value(s->flat, value) : NULL;
  if (!copy)
    return NULL;
  return if_reachable(s, value->def == at ? value_block(copy) : flat_place(s->flat, at));
}

Expr structured_value(Structured *s, const Value *value, Signedness signedness, const Op *at) {
  if (value->width && value_constant(value) && if_reachable(s, flat_place(s->flat, at)))
    return expr_const(s->pool,
                      int_wrap(s->pool->arena, *value_constant(value), value->width, signedness));
  const Block *block = viewpoint(s, value, at);
  return block ? analysis_value_at(s->analysis, flat_value(s->flat, value), signedness, block)
               : NULL;
}

Expr structured_truth(Structured *s, const Value *value, const Op *at) {
  const Block *block = viewpoint(s, value, at);
  return block ? analysis_truth_at(s->analysis, flat_value(s->flat, value), block) : NULL;
}

Facts *structured_facts(Structured *s, const Op *at) {
  const Block *block = if_reachable(s, flat_place(s->flat, at));
  return block ? analysis_facts_at(s->analysis, block) : NULL;
}

const LoopAnswer *structured_answer(Structured *s, const Op *loop) {
  const Block *header = if_reachable(s, flat_header(s->flat, loop));
  const Loop *natural = header ? cfg_info(s->cfg, header)->loop : NULL;
  return natural && natural->header == header ? analysis_answer(s->analysis, natural) : NULL;
}

Value *structured_value_of(const Structured *s, Expr symbol) {
  const Value *copy = analysis_value_of(s->analysis, symbol);
  return copy ? flat_original_value(s->flat, copy) : NULL;
}

Op *structured_loop_of(const Structured *s, Expr iteration) {
  const Loop *loop = analysis_loop_of(s->analysis, iteration);
  return loop ? flat_original_loop(s->flat, loop->header) : NULL;
}
