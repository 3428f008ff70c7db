// The public interface to the analysis. Its answers are copied into the context's expressions.
#include "api/function.h"

#include "expr/rewrite.h"
#include "report/summary.h"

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

static void analyze(scev_function *function) {
  Subject *subject = function->subject;
  if (!subject->loader)
    check_complete(function);
  function->state = FUNCTION_FAILED; // for as long as it may be half prepared
  subject_prepare(subject);
  subject_analyze(subject, &function->context->given);
  function->wording = (Wording){.subject = subject, .analysis = subject->bound};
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
  return loop && loop->loop->parent ? &loop->function->loops[loop->loop->parent->index] : NULL;
}

static Expr leaf_in_context(Rewriter *rewriter, Expr e) {
  scev_function *function = rewriter->context;
  if (e->kind == EXPR_SYMBOL)
    return context_symbol(function->context, wording_name(&function->wording, e).name, e->width);
  if (e->kind == EXPR_ITERATION)
    return context_iteration(function->context,
                             analysis_loop_of(function->subject->bound, e)->header->name);
  return NULL;
}

static const scev_expr *published(scev_function *function, Expr e) {
  Rewriter rewriter = {.pool = function->context->pool,
                       .rule = leaf_in_context,
                       .context = function,
                       .copies = true};
  return expr_to_public(rewrite(&rewriter, e));
}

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

static void publish_count(scev_loop *loop, scev_count count) {
  scev_function *function = loop->function;
  Claim claim = claim_of(loop, count);
  if (claim.count && !claim.stable.count) {
    loop->counts[count].condition = claim.condition
                                        ? published(function, claim.condition)
                                        : expr_to_public(function->context->pool->always);
    loop->counts[count].count = published(function, claim.count);
  }
  loop->counts[count].is_made = true;
}

const scev_expr *scev_loop_count(scev_loop *loop, scev_count count, const scev_expr **condition) {
  if (condition)
    *condition = NULL;
  if (!loop)
    return NULL;
  scev_function *function = loop->function;
  FUNCTION_GUARD(function, NULL);
  if ((unsigned)count > SCEV_BACKEDGES)
    context_refuse(function->context, "there is no count %d", (int)count);
  if (!loop->counts[count].is_made)
    publish_count(loop, count);
  const scev_expr *needed = loop->counts[count].condition;
  if (condition)
    *condition = needed;
  return condition || expr_from_public(needed) == function->context->pool->always
             ? loop->counts[count].count
             : NULL;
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

static Expr value_at(const scev_block *block, const Value *value, Signedness signedness) {
  const scev_function *function = block->function;
  const Cfg *cfg = function->subject->cfg;
  const Block *home = value_block(value);
  if (!cfg_is_reachable(cfg, block->block))
    context_refuse(function->context, "no path leads to '%.*s'", STR_ARG(block->block->name));
  if (home && !(cfg_is_reachable(cfg, home) && cfg_dominates(cfg, home, block->block)))
    context_refuse(function->context, "the value is not defined on every path to '%.*s'",
                   STR_ARG(block->block->name));
  return analysis_value_at(function->subject->bound, value, signedness, block->block);
}

const scev_expr *scev_value_at(scev_block *block, scev_value *value, scev_signedness signedness) {
  if (!block || !value || !scev_function_analyze(block->function))
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  return published(function, value_at(block, value_in(function, value),
                                      signedness == SCEV_SIGNED ? SIGNED : UNSIGNED));
}

static bool proves(const scev_block *block, Predicate predicate, Value *const pair[2],
                   Signedness signedness) {
  static const struct {
    Expr (*compare)(ExprPool *, Expr, Expr);
    bool is_swapped;
  } meanings[] = {
      [CMP_EQ] = {expr_eq, false},  [CMP_NE] = {expr_ne, false},  [CMP_SLT] = {expr_lt, false},
      [CMP_ULT] = {expr_lt, false}, [CMP_SLE] = {expr_le, false}, [CMP_ULE] = {expr_le, false},
      [CMP_SGT] = {expr_lt, true},  [CMP_UGT] = {expr_lt, true},  [CMP_SGE] = {expr_le, true},
      [CMP_UGE] = {expr_le, true}};
  Analysis *analysis = block->function->subject->bound;
  Expr x = value_at(block, pair[meanings[predicate].is_swapped], signedness);
  Expr y = value_at(block, pair[!meanings[predicate].is_swapped], signedness);
  Expr claim = meanings[predicate].compare(analysis_pool(analysis), x, y);
  return facts_prove_thoroughly(analysis_facts_at(analysis, block->block), claim);
}

bool scev_prove(scev_block *block, scev_predicate predicate, scev_value *left, scev_value *right) {
  if (!block || !left || !right || !scev_function_analyze(block->function))
    return false;
  FUNCTION_GUARD(block->function, false);
  Value *pair[2];
  values_in_pair(block->function, left, right, pair);
  Predicate asked = predicate_from_public(block->function, predicate);
  // Equality means the same in both readings, and either may be the one that is known.
  return proves(block, asked, pair, predicate_signedness(asked)) ||
         (asked <= CMP_NE && proves(block, asked, pair, SIGNED));
}
