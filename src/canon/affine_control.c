// Affine loops and guards whose outcome is known.
#include "canon/affine.h"

// A simplified set that is decided has one constraint.
static bool inline_decided_if(Builder *b, Op *op) {
  ExprPool *pool = b->ir->pool;
  const ExprVec *set = &op->data.affine->map.results;
  return set->count == 1 && expr_is_const(set->at[0]) &&
         op_replace_by_block(b, op, op_body(op, set->at[0] == pool->never), NULL);
}

// Of an affine.for: the minimum of its upper bounds less the maximum of its lower bounds.
typedef struct {
  Facts *facts;
  Expr length;
} Span;

static Expr bound_of(AffineContext *s, const AffineMap *map, Value *const *operands,
                     ExprKind kind) {
  Expr bound = affine_context_apply(s, map->results.at[0], operands);
  for (uint32_t i = 1; i < map->results.count; i++)
    bound =
        expr_extremum(s->pool, kind, bound, affine_context_apply(s, map->results.at[i], operands));
  return bound;
}

static Span span_of(Ir *ir, const Op *loop) {
  const AffineData *data = loop->data.affine;
  AffineContext s = affine_context_at(ir, loop, NULL, 0);
  Expr lower = bound_of(&s, &data->map, loop->operands, EXPR_MAX);
  Expr upper = bound_of(&s, &data->upper, loop->operands + affine_map_inputs(&data->map), EXPR_MIN);
  return (Span){s.facts, expr_sub(ir->pool, upper, lower)};
}

static bool is_at_most(Span span, int64_t bound) {
  ExprPool *pool = facts_pool(span.facts);
  return facts_prove(span.facts, expr_le(pool, span.length, expr_int(pool, bound)));
}

static bool is_positive(Span span) {
  ExprPool *pool = facts_pool(span.facts);
  return facts_prove(span.facts, expr_lt(pool, pool->zero, span.length));
}

// The induction variable of a loop with one lower bound, `distance` past its start.
static Value *build_variable(Builder *b, const Op *loop, int64_t distance) {
  ExprPool *pool = b->ir->pool;
  const AffineMap *lower = &loop->data.affine->map;
  AffineMap map = {.dimensions = lower->dimensions, .symbols = lower->symbols};
  Form start = affine_map_form(pool, lower, 0);
  affine_map_add(pool, &map,
                 distance ? form_new(pool, FORM_ADD, start, form_constant(pool, distance)) : start);
  return build_map(b, OP_AFFINE_APPLY, map, loop->operands);
}

static bool inline_only_trip(Builder *b, Op *loop, Value *const *initial) {
  Value **arguments = arena_array(b->ir->arena, Value *, loop->result_count + 1);
  arguments[0] = build_variable(b, loop, 0);
  for (uint32_t i = 0; i < loop->result_count; i++)
    arguments[i + 1] = initial[i];
  return op_replace_by_block(b, loop, op_body(loop, 0), arguments);
}

// The results of a loop that is known to run, where the last trip yields an outside value or the
// induction variable.
static bool forward_last_yields(Builder *b, Op *loop, Span span) {
  const AffineData *data = loop->data.affine;
  const Block *body = op_body(loop, 0);
  bool knows_last = expr_is_const(span.length) && int_fits_int64(span.length->value) &&
                    data->map.results.count == 1;
  bool is_changed = false;
  for (uint32_t i = 0; i < loop->result_count; i++) {
    Value *last = body->last->operands[i];
    if (!loop->results[i]->use_count)
      continue;
    if (last == body->parameters.at[0] && knows_last)
      last =
          build_variable(b, loop, (int_to_int64(span.length->value) - 1) / data->step * data->step);
    if (value_is_inside(last, loop))
      continue;
    value_replace(b, loop->results[i], last);
    is_changed = true;
  }
  return is_changed;
}

static bool use_trip_count(Builder *b, Op *loop) {
  const AffineData *data = loop->data.affine;
  if (data->step <= 0)
    return false;
  Value *const *initial = loop->operands + loop->operand_count - loop->result_count;
  Span span = span_of(b->ir, loop);
  if (is_at_most(span, 0)) {
    op_replace(b, loop, initial);
    return true;
  }
  if (!is_positive(span))
    return false;
  if (data->map.results.count == 1 && is_at_most(span, data->step))
    return inline_only_trip(b, loop, initial);
  return forward_last_yields(b, loop, span);
}

// One without results, of which some dimension has an upper bound at or below a lower one.
static bool remove_zero_trip_parallel(Builder *b, Op *loop) {
  const AffineData *data = loop->data.affine;
  const AffineParallel *parallel = data->parallel;
  if (loop->result_count)
    return false;
  AffineContext s = affine_context_at(b->ir, loop, NULL, 0);
  AffineMap lower = data->map, upper = data->upper;
  for (uint32_t i = 0; i < parallel->steps.count; i++) {
    lower.results.count = (uint32_t)parallel->lower_groups.at[i];
    upper.results.count = (uint32_t)parallel->upper_groups.at[i];
    Expr start = bound_of(&s, &lower, loop->operands, EXPR_MAX);
    Expr end = bound_of(&s, &upper, loop->operands + affine_map_inputs(&lower), EXPR_MIN);
    if (facts_prove(s.facts, expr_le(s.pool, end, start))) {
      op_erase(b, loop);
      return true;
    }
    lower.results.at += lower.results.count, upper.results.at += upper.results.count;
  }
  return false;
}

const Pattern affine_control_patterns[] = {
    PATTERN(inline_decided_if, OP_AFFINE_IF),
    PATTERN(use_trip_count, OP_AFFINE_FOR),
    PATTERN(remove_zero_trip_parallel, OP_AFFINE_PARALLEL),
    {0},
};
