// Gathers what is known about the operands of one affine operation, by looking around it.
#include "canon/affine.h"
#include "expr/rewrite.h"
#include "ir/regions.h"

// Each operation looks only so far, which keeps the pass linear.
enum { MAX_DESCRIBED = 16, MAX_GUARDS = 8, MAX_GUARD_CONSTRAINTS = 16 };

static Expr value_meaning(AffineContext *s, Value *value) {
  const Int *bits = value_constant(value);
  if (bits)
    return expr_const(s->pool, int_wrap(s->pool->arena, *bits, value->width, SIGNED));
  uint32_t index = 0;
  while (index < s->values.count && s->values.at[index] != value)
    index++;
  if (index == s->values.count)
    vec_push(s->pool->arena, &s->values, value);
  return affine_input(s->pool, index);
}

typedef struct {
  AffineContext *affine;
  Value *const *operands;
} Application;

static Expr apply_to_input(Rewriter *rewriter, Expr e) {
  const Application *application = rewriter->context;
  if (e->kind != EXPR_SYMBOL)
    return NULL;
  return value_meaning(application->affine, application->operands[e->leaf - 1]);
}

static Expr applied(AffineContext *s, Expr e, Value *const *operands) {
  Application application = {s, operands};
  return rewrite(&(Rewriter){.pool = s->pool, .rule = apply_to_input, .context = &application}, e);
}

// Assumes that `x` is related to each of `count` results of `map` from `first` on.
static void relate(AffineContext *s, Expr x, Expr relation(ExprPool *, Expr, Expr),
                   const AffineMap *map, int64_t first, int64_t count, Value *const *operands) {
  for (int64_t i = first; i < first + count; i++)
    facts_assume(s->facts, relation(s->pool, x, applied(s, map->results.at[i], operands)));
}

static Expr at_least(ExprPool *pool, Expr x, Expr y) {
  return expr_le(pool, y, x);
}

static void assume_stride(AffineContext *s, Expr variable, Expr start, Expr step) {
  ExprPool *pool = s->pool;
  if (expr_is_const(step) && int_less(INT_ONE, step->value))
    facts_assume(s->facts,
                 expr_eq(pool, expr_mod(pool, expr_sub(pool, variable, start), step), pool->zero));
}

static void describe_affine_variable(AffineContext *s, Expr variable, const Op *loop,
                                     uint32_t dimension) {
  const AffineData *data = loop->data.affine;
  const AffineParallel *parallel = loop->code == OP_AFFINE_PARALLEL ? data->parallel : NULL;
  int64_t first_lower = 0, first_upper = 0;
  for (uint32_t i = 0; parallel && i < dimension; i++)
    first_lower += parallel->lower_groups.at[i], first_upper += parallel->upper_groups.at[i];
  int64_t lowers = parallel ? parallel->lower_groups.at[dimension] : data->map.results.count;
  int64_t uppers = parallel ? parallel->upper_groups.at[dimension] : data->upper.results.count;
  int64_t step = parallel ? parallel->steps.at[dimension] : data->step;
  if (step <= 0)
    return;
  relate(s, variable, at_least, &data->map, first_lower, lowers, loop->operands);
  relate(s, variable, expr_lt, &data->upper, first_upper, uppers,
         loop->operands + affine_map_inputs(&data->map));
  if (lowers == 1)
    assume_stride(s, variable, applied(s, data->map.results.at[first_lower], loop->operands),
                  expr_int(s->pool, step));
}

static Expr bound_meaning(AffineContext *s, const Op *loop, BoundKind kind, uint32_t dimension) {
  LoopBound bound = loop_bound(loop, kind, dimension);
  return bound.value ? value_meaning(s, bound.value) : expr_int(s->pool, bound.literal);
}

static void describe_scf_variable(AffineContext *s, Expr variable, const Op *loop,
                                  uint32_t dimension) {
  Expr start = bound_meaning(s, loop, BOUND_LOWER, dimension);
  facts_assume(s->facts, expr_le(s->pool, start, variable));
  facts_assume(s->facts,
               expr_lt(s->pool, variable, bound_meaning(s, loop, BOUND_UPPER, dimension)));
  assume_stride(s, variable, start, bound_meaning(s, loop, BOUND_STEP, dimension));
}

// The loop whose induction variable `value` is, or NULL.
static Op *induction_loop(const Value *value) {
  Op *loop = value->def || !value->owner->region ? NULL : value->owner->region->parent;
  switch (loop ? loop->code : OP_OTHER) {
  case OP_AFFINE_FOR:
  case OP_AFFINE_PARALLEL:
  case OP_FOR:
  case OP_PARALLEL:
  case OP_FORALL:
    return value->index < loop_dimensions(loop) ? loop : NULL;
  default:
    return NULL;
  }
}

static void describe(AffineContext *s, Expr symbol, const Value *value) {
  const Op *def = value->def, *loop = induction_loop(value);
  if (value->attributes)
    facts_assume(s->facts,
                 expr_within(s->pool, symbol,
                             (Interval){value->attributes->first, value->attributes->last}));
  if (loop && (loop->code == OP_AFFINE_FOR || loop->code == OP_AFFINE_PARALLEL)) {
    describe_affine_variable(s, symbol, loop, value->index);
  } else if (loop && !(loop->flags & FLAG_UNSIGNED_LOOP)) {
    describe_scf_variable(s, symbol, loop, value->index);
  } else if (def && op_is(def, TRAIT_HAS_MAP | TRAIT_PURE)) {
    const AffineMap *map = &def->data.affine->map;
    relate(s, symbol,
           def->code == OP_AFFINE_APPLY ? expr_eq
           : def->code == OP_AFFINE_MIN ? expr_le
                                        : at_least,
           map, 0, map->results.count, def->operands);
  } else if (def && def->code == OP_AFFINE_DELINEARIZE && value->index) {
    int64_t radix = def->data.mixed.at[def->data.mixed.count - (def->result_count - value->index)];
    Int last = radix > 0 ? int_of(radix - 1) : INT_INFINITY;
    facts_assume(s->facts, expr_within(s->pool, symbol, (Interval){INT_ZERO, last}));
  }
}

static void describe_new_values(AffineContext *s) {
  for (; s->described < s->values.count && s->described < MAX_DESCRIBED; s->described++)
    describe(s, affine_input(s->pool, s->described), s->values.at[s->described]);
}

static void assume_guards(AffineContext *s, const Op *op) {
  uint32_t guards = 0;
  for (const Op *parent; (parent = op_parent(op)) && guards < MAX_GUARDS; op = parent) {
    const ExprVec *set = parent->code == OP_AFFINE_IF ? &parent->data.affine->map.results : NULL;
    if (!set || set->count > MAX_GUARD_CONSTRAINTS)
      continue;
    Expr all = s->pool->always;
    for (uint32_t i = 0; i < set->count; i++)
      all = expr_and(s->pool, all, applied(s, set->at[i], parent->operands));
    facts_assume(s->facts, op->block->region == parent->regions[0] ? all : expr_not(s->pool, all));
    guards++;
  }
}

AffineContext affine_context_at(Ir *ir, const Op *op, Value *const *inputs, uint32_t count) {
  if (!ir->facts)
    ir->facts = facts_new(ir->pool, (LeafOracle){0});
  facts_release(ir->facts, 0);
  AffineContext s = {.pool = ir->pool, .facts = ir->facts};
  for (uint32_t i = 0; i < count; i++)
    vec_push(ir->arena, &s.values, inputs[i]);
  if (budget_is_spent(&ir->pool->budget))
    s.described = MAX_DESCRIBED;
  else
    assume_guards(&s, op);
  describe_new_values(&s);
  return s;
}

Expr affine_context_apply(AffineContext *s, Expr e, Value *const *operands) {
  e = applied(s, e, operands);
  describe_new_values(s);
  return e;
}
