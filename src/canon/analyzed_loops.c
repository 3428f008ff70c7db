// What the analysis does to loops: those of no trip or one, closed forms, and counted scf.while.
#include "canon/affine.h"
#include "canon/pass_state.h"
#include "canon/round.h"
#include "ir/evaluate.h"
#include "ir/unfold.h"

// The backedges of a loop if they rest on nothing, else NULL.
static Expr exact_count(Round *r, const Op *loop) {
  const Claim *exact = &structured_answer(r->s, loop)->exact;
  return claim_is_unconditional(exact) ? exact->count : NULL;
}

// What a loop starts with or yields for the result with this index: the last operands of `op`.
static Value *passed_for(const Op *loop, const Op *op, uint32_t result) {
  return op->operands[op->operand_count - (loop->result_count - result)];
}

// ---- No trip or one ----

static bool has_constant_bounds(const Op *loop) {
  return value_constant(loop->operands[0]) &&
         value_constant(loop->operands[loop_dimensions(loop)]) &&
         value_constant(loop->operands[(size_t)2 * loop_dimensions(loop)]);
}

bool make_bounds_constant(Builder *b, Op *loop, bool runs) {
  if (has_constant_bounds(loop) || loop->operands[0]->width == 1)
    return false;
  uint32_t rank = loop_dimensions(loop);
  Value *lower = loop->operands[0], *step = loop->operands[(size_t)2 * rank];
  value_replace(b, op_body(loop, 0)->parameters.at[0], lower);
  if (loop->flags & FLAG_FINAL_VALUE)
    value_replace(b, op_result(loop), runs ? build_binary(b, OP_ADD, lower, step, 0) : lower);
  int64_t bounds[] = {0, runs - op_is_fortran_loop(loop), 1};
  for (uint32_t i = 0; i < countof(bounds); i++)
    op_set_operand(b, loop, i * rank, build_integer(b, lower->type, bounds[i]));
  return true;
}

bool simplify_short_loop(Round *r, Op *loop) {
  Expr count = exact_count(r, loop);
  if (!count)
    return false;
  Facts *facts = structured_facts(r->s, loop);
  Int most = structured_answer(r->s, loop)->max;
  bool runs = int_sign(most) > 0;
  if (int_less(INT_ONE, most) ||
      (runs && !facts_prove(facts, expr_eq(r->s->pool, count, r->s->pool->one))))
    return false;
  if (loop->code == OP_FOR || loop->code == OP_PARALLEL || loop->code == OP_FIR_DO_LOOP)
    return make_bounds_constant(r->b, loop, runs);
  if (runs || loop->code == OP_FIR_DO_CONCURRENT_LOOP ||
      (loop->code == OP_AFFINE_PARALLEL && loop->result_count))
    return false;
  for (uint32_t i = 0; i < loop->result_count; i++)
    value_replace(r->b, loop->results[i],
                  i + loop_carried_count(loop) < loop->result_count ? loop->operands[0]
                                                                    : passed_for(loop, loop, i));
  op_erase(r->b, loop);
  return true;
}

// ---- Closed forms ----

uint32_t removable_cost(const Op *loop) {
  uint32_t cost = OP_COST;
  op_each_nested(op, loop) {
    if (op_has_effect(op) || op->code == OP_WHILE || op->edge_count)
      return 0;
    cost += op->next ? op_cost(op) : 0;
  }
  return cost;
}

static Value *parameter_for(const Op *loop, uint32_t result) {
  const ValueVec *parameters = &op_body(loop, 0)->parameters;
  return parameters->at[parameters->count - (loop->result_count - result)];
}

// Whether poison that a carried value starts with stays in it for good.
static bool keeps_poison(const Op *loop, uint32_t result) {
  Sources sources = {.count = 0};
  sources_add(&sources, passed_for(loop, op_body(loop, 0)->last, result), false);
  return sources_hold(&sources, parameter_for(loop, result));
}

// The sources of a result however often the loop runs; or, with `runs`, if it does at all.
static AvailableVec available_for_result(Round *r, const Op *loop, uint32_t result, bool runs) {
  Sources sources = {.count = 0};
  uint32_t first = loop->result_count - loop_carried_count(loop);
  if (runs && result >= first)
    sources_add(&sources, passed_for(loop, op_body(loop, 0)->last, result), false);
  for (uint32_t i = first; i < loop->result_count; i++)
    if ((i == result || sources_hold(&sources, parameter_for(loop, i))) && keeps_poison(loop, i))
      sources_add(&sources, passed_for(loop, loop, i), false);
  for (uint32_t i = 0; i + loop_carried_count(loop) < loop->operand_count; i++)
    sources_add(&sources, loop->operands[i], false);
  // The loop may be all that keeps a division from trapping.
  memset(sources.is_divisor, 0, sizeof sources.is_divisor);
  if (loop->code == OP_FOR && loop_signedness(loop) == SIGNED)
    sources_add(&sources, loop->operands[BOUND_STEP], true);
  return available_sources(r, &sources, loop);
}

// What the body reads may be poison where the loop does not run, so a closed form that needs it is
// selected only if it does.
static Value *closed_form(Round *r, const Op *loop, uint32_t index, Expr count) {
  ExprPool *pool = r->s->pool;
  const Value *result = loop->results[index];
  Expr meaning = value_is_signless(result) ? structured_value(r->s, result, SIGNED, loop) : NULL;
  if (!meaning)
    return NULL;
  AvailableVec always = available_for_result(r, loop, index, false),
               run = available_for_result(r, loop, index, true);
  Expr step = loop->code == OP_FOR
                  ? structured_value(r->s, loop->operands[BOUND_STEP], loop_signedness(loop), loop)
                  : NULL;
  Facts *facts = structured_facts(r->s, loop);
  uint32_t mark = facts_mark(facts);
  if (step)
    facts_assume(facts, expr_lt(pool, pool->zero, step));
  Expr runs = facts_simplify(facts, expr_lt(pool, pool->zero, count));
  Value *value = expand(r->b, facts, runs == pool->always ? run : always,
                        facts_simplify(facts, meaning), result->type);
  if (!value && runs != pool->always && index + loop_carried_count(loop) >= loop->result_count) {
    Value *condition = expand(r->b, facts, always, runs, op_body(loop, 0)->parameters.at[0]->type);
    facts_assume(facts, runs);
    if (condition)
      value = expand(r->b, facts, run, facts_simplify(facts, meaning), result->type);
    if (value)
      value = build_select(r->b, condition, value, passed_for(loop, loop, index));
  }
  facts_release(facts, mark);
  return value;
}

static bool is_long(Round *r, const Op *loop) {
  return int_less(int_of(LONG_LOOP_TRIPS), structured_answer(r->s, loop)->max);
}

bool replace_by_exit_values(Round *r, Op *loop) {
  bool is_sequential =
      loop->code == OP_FOR || loop->code == OP_AFFINE_FOR || loop->code == OP_FIR_DO_LOOP;
  Expr count = is_sequential && !op_is_unused(loop) ? exact_count(r, loop) : NULL;
  uint32_t allowed = count ? removable_cost(loop) : 0;
  if (!allowed)
    return false;
  if (is_long(r, loop))
    allowed += LONG_LOOP_ALLOWANCE * OP_COST;
  const Op *mark = expansion_mark(r->b);
  Value **values = arena_array(r->scratch, Value *, loop->result_count);
  for (uint32_t i = 0; i < loop->result_count; i++) {
    if (!loop->results[i]->use_count)
      continue;
    values[i] = closed_form(r, loop, i, count);
    if (!values[i] || expansion_cost(r->b, mark) / OP_COST > allowed / OP_COST) {
      expansion_undo(r->b, mark);
      return false;
    }
  }
  op_replace(r->b, loop, values);
  return true;
}

// ---- The last iteration alone ----

bool needs_only_last_iteration(const Op *loop) {
  if ((loop->code != OP_FOR && loop->code != OP_AFFINE_FOR) || op_is_unused(loop))
    return false;
  for (uint32_t i = 0; i < loop->result_count; i++)
    if (parameter_for(loop, i)->use_count)
      return false;
  // The last value of the variable is no valid dimension for affine loops and subscripts.
  if (loop->code == OP_AFFINE_FOR)
    op_each_nested(op, loop) if (op_is(op, TRAIT_HAS_MAP) && !op_is(op, TRAIT_PURE)) return false;
  return removable_cost(loop);
}

static Dimension bounds_as_values(Builder *b, const Op *loop) {
  if (loop->code == OP_FOR)
    return (Dimension){loop->operands[0], loop->operands[1], loop->operands[2]};
  const AffineData *data = loop->data.affine;
  Value *lower = build_map(b, OP_AFFINE_MAX, data->map, loop->operands);
  Value *upper =
      build_map(b, OP_AFFINE_MIN, data->upper, loop->operands + affine_map_inputs(&data->map));
  return (Dimension){lower, upper, build_index(b, data->step)};
}

// With top = upper - 1 >= lower, the last value is top - (top - lower) mod step. The difference is
// exact as an unsigned number.
static Value *last_value(Builder *b, Dimension d) {
  Value *top = build_binary(b, OP_ADD, d.upper, build_integer(b, d.upper->type, -1), 0);
  Value *excess = build_binary(b, OP_UREM, build_binary(b, OP_SUB, top, d.lower, 0), d.step, 0);
  return build_binary(b, OP_SUB, top, excess, 0);
}

bool keep_last_iteration(Round *r, Op *loop) {
  Builder *b = r->b;
  Expr count = exact_count(r, loop);
  bool is_constant = count && expr_is_const(count);
  if (!needs_only_last_iteration(loop) || !(is_constant || is_long(r, loop)))
    return false;
  Dimension d = bounds_as_values(b, loop);
  Value *runs = is_constant ? build_bool(b, !expr_is(count, 0))
                            : build_compare(b, loop_signedness(loop) == SIGNED ? CMP_SLT : CMP_ULT,
                                            d.lower, d.upper);
  Op *choice = build_if(b, runs, NULL, 0, true);
  for (uint32_t i = 0; i < loop->result_count; i++)
    op_add_result(b->ir, choice, loop->results[i]->type);
  builder_at_end(b, op_body(choice, 1));
  build_op(b, OP_YIELD, loop->operands + loop->operand_count - loop->result_count,
           loop->result_count);
  builder_at_end(b, op_body(choice, 0));
  Block *body = op_body(loop, 0);
  value_replace(b, body->parameters.at[0], last_value(b, d));
  build_op(b, OP_YIELD, block_inline(b, body, body->parameters.at)->operands, loop->result_count);
  op_replace(b, loop, choice->results);
  return true;
}

// ---- scf.while to scf.for ----

// The cost of a first region that only tests, and passes on what it was given; 0 for any other.
static uint32_t test_cost(const Block *before) {
  uint32_t cost = OP_COST;
  for (const Op *op = before->first; op->next; op = op->next) {
    if (!(op_traits(op) & TRAIT_PURE) || op->region_count)
      return 0;
    cost += op_cost(op);
  }
  for (uint32_t i = 1; i < before->last->operand_count; i++)
    if (before->last->operands[i]->def && value_block(before->last->operands[i]) == before)
      return 0;
  return cost;
}

// Comparisons that are all joined by `andi`, or all by `ori`.
enum { MAX_TESTS = 8 };

typedef struct {
  OpCode connective;
  const Op *at[MAX_TESTS];
  uint32_t count;
} Tests;

static bool add_tests(Tests *tests, const Value *condition, uint32_t depth) {
  const Op *op = condition->def;
  if (op && op->code == tests->connective)
    return depth < MAX_TESTS && add_tests(tests, op->operands[0], depth + 1) &&
           add_tests(tests, op->operands[1], depth + 1);
  if (!op || op->code != OP_ICMP || op->operands[0]->width <= 1 || tests->count == MAX_TESTS)
    return false;
  tests->at[tests->count++] = op;
  return true;
}

// None if the condition of the scf.while is of another form.
static Tests tests_of(const Op *loop) {
  const Value *condition = op_body(loop, 0)->last->operands[0];
  Tests tests = {.connective = value_def_if(condition, OP_OR) ? OP_OR : OP_AND};
  return add_tests(&tests, condition, 0) ? tests : (Tests){0};
}

bool while_may_be_counted(const Op *loop) {
  return tests_of(loop).count && test_cost(op_body(loop, 0));
}

typedef struct {
  Dimension bounds;
  Signedness signedness;
  const Value *counter; // the parameter that the induction variable replaces, or NULL
} ForBounds;

// The addition of a constant by which `counter` goes round, or NULL.
static const Op *increment_of(const Op *loop, const Value *counter) {
  const Block *after = op_body(loop, 1);
  const Op *add = value_def_if(after->last->operands[counter->index], OP_ADD);
  if (!add || add->operands[0]->owner != after || !value_constant(add->operands[1]))
    return NULL;
  return op_body(loop, 0)->last->operands[add->operands[0]->index + 1] == counter ? add : NULL;
}

// What `test` compares `counter` with; NULL unless it does so with a value from outside of the
// loop.
static Value *limit_of(const Op *loop, const Op *test, const Value *counter) {
  Value *limit = test->operands[test->operands[0] == counter];
  bool has_counter = test->operands[0] == counter || test->operands[1] == counter;
  return has_counter && !value_is_inside(limit, loop) ? limit : NULL;
}

// Whether each test is `counter < limit`.
static bool are_upper_limits(const Op *loop, const Tests *tests, const ForBounds *c) {
  for (uint32_t i = 0; i < tests->count; i++) {
    const Op *test = tests->at[i];
    Predicate predicate = test->data.predicate;
    predicate = test->operands[0] == c->counter ? predicate : predicate_swapped(predicate);
    if (!limit_of(loop, test, c->counter) ||
        predicate != (c->signedness == SIGNED ? CMP_SLT : CMP_ULT))
      return false;
  }
  return true;
}

// The least of the limits, or with `ori` the greatest.
static Value *build_joint_limit(Builder *b, const Op *loop, const Tests *tests,
                                const ForBounds *c) {
  OpCode code = tests->connective == OP_AND ? (c->signedness == SIGNED ? OP_SMIN : OP_UMIN)
                                            : (c->signedness == SIGNED ? OP_SMAX : OP_UMAX);
  Value *joint = limit_of(loop, tests->at[0], c->counter);
  for (uint32_t i = 1; i < tests->count; i++)
    joint = build_binary(b, code, joint, limit_of(loop, tests->at[i], c->counter), 0);
  return joint;
}

// Whether an scf.for from the start of `counter` up to the limit runs as the loop does, with no
// overflow. A step of 1 below a limit cannot overflow. `count` may be NULL.
static bool counts_up(Round *r, const Op *loop, Expr count, ForBounds *c, const Tests *tests) {
  ExprPool *pool = r->s->pool;
  const Op *add = c->counter->owner == op_body(loop, 0) ? increment_of(loop, c->counter) : NULL;
  Value *limit = limit_of(loop, tests->at[0], c->counter);
  if (!add || !limit || value_is_inside(add->operands[1], loop))
    return false;
  c->bounds = (Dimension){loop->operands[c->counter->index], limit, add->operands[1]};
  Int step = int_wrap(r->scratch, *value_constant(c->bounds.step), limit->width, c->signedness);
  bool never_wraps = add->flags & (c->signedness == SIGNED ? FLAG_NSW : FLAG_NUW);
  if (int_sign(step) <= 0)
    return false;
  if ((never_wraps || int_is(step, 1)) && are_upper_limits(loop, tests, c))
    return true;
  Expr lower = structured_value(r->s, c->bounds.lower, c->signedness, loop);
  Expr upper = structured_value(r->s, limit, c->signedness, loop);
  if (!count || tests->count > 1 || !lower || !upper)
    return false;
  Facts *facts = structured_facts(r->s, loop);
  Expr trips = expr_ceildiv(pool, expr_sub(pool, upper, lower), expr_const(pool, step));
  trips = facts_simplify(facts, expr_max(pool, pool->zero, trips));
  Interval room = interval_of_type(r->scratch, limit->width, c->signedness);
  return facts_prove(facts, expr_eq(pool, trips, facts_simplify(facts, count))) &&
         (never_wraps ||
          facts_prove(facts, expr_within(pool, expr_add_scaled(pool, lower, step, trips), room)));
}

static bool counts_by_own_variable(Round *r, const Op *loop, Expr count, ForBounds *c,
                                   const Tests *tests) {
  c->signedness = predicate_is_unsigned(tests->at[0]->data.predicate) ? UNSIGNED : SIGNED;
  for (uint32_t side = 0; side < 2; side++) {
    c->counter = tests->at[0]->operands[side];
    if (counts_up(r, loop, count, c, tests)) {
      c->bounds.upper = build_joint_limit(r->b, loop, tests, c);
      return true;
    }
  }
  return false;
}

// The first test always runs, so neither it nor the initial values that it reads are poison.
static bool counts_from_zero(Round *r, const Op *loop, Expr count, ForBounds *c, const Type *type) {
  const Block *before = op_body(loop, 0);
  Sources sources = {.count = 0};
  sources_add(&sources, before->last->operands[0], false);
  for (uint32_t i = 0; i < loop->operand_count; i++)
    if (sources_hold(&sources, before->parameters.at[i]))
      sources_add(&sources, loop->operands[i], false);
  AvailableVec available = available_sources(r, &sources, loop);
  Facts *facts = structured_facts(r->s, loop);
  uint32_t bits = int_bit_length(structured_answer(r->s, loop)->max);
  if (bits > type->width)
    return false;
  const Op *mark = expansion_mark(r->b);
  Value *upper = expand(r->b, facts, available, count, type);
  if (!upper || expansion_cost(r->b, mark) / OP_COST > test_cost(before) / OP_COST) {
    expansion_undo(r->b, mark);
    return false;
  }
  *c = (ForBounds){.signedness = bits < type->width ? SIGNED : UNSIGNED};
  c->bounds = (Dimension){build_integer(r->b, type, 0), upper, build_integer(r->b, type, 1)};
  return true;
}

// The new loop carries all that the old one did, and the patterns drop what is then unused.
static void replace_by_for(Builder *b, Op *loop, ForBounds c) {
  Op *counted = build_for(b, c.bounds.lower, c.bounds.upper, c.bounds.step, loop->operands,
                          loop->operand_count);
  counted->flags = c.signedness == UNSIGNED ? FLAG_UNSIGNED_LOOP : 0;
  counted->syntax = loop->syntax;
  Block *before = op_body(loop, 0), *after = op_body(loop, 1), *body = op_body(counted, 0);
  for (uint32_t i = 0; i < loop->result_count; i++) {
    Value *passed = before->last->operands[i + 1], *inside = passed, *outside = passed;
    if (passed->owner == before) {
      inside = body->parameters.at[passed == c.counter ? 0 : passed->index + 1];
      outside = counted->results[passed->index];
    }
    value_replace(b, after->parameters.at[i], inside);
    value_replace(b, loop->results[i], outside);
  }
  builder_at_end(b, body);
  while (after->first)
    op_move(b, after->first);
  op_erase(b, loop);
}

bool uplift_while(Round *r, Op *loop) {
  Tests tests = tests_of(loop);
  if (!tests.count || !test_cost(op_body(loop, 0)))
    return false;
  Expr count = int_is_finite(structured_answer(r->s, loop)->max) ? exact_count(r, loop) : NULL;
  ForBounds counting;
  if (!counts_by_own_variable(r, loop, count, &counting, &tests) &&
      !(count && counts_from_zero(r, loop, count, &counting, tests.at[0]->operands[0]->type)))
    return false;
  replace_by_for(r->b, loop, counting);
  return true;
}
