// Loops whose exits depend on constants alone are run: float counters, walks through constant
// tables, and any recurrence that no other kind knows. Only what the branches need is computed.
// A sequence that outgrows every limit, as the Fibonacci numbers do, is bounded by running it too.
#include "ir/evaluate.h"
#include "ir/float_environment.h"
#include "memory/environment.h"
#include "scev/bounds.h"
#include "scev/guards.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

enum { TERNARY = 3 }; // no operation that can be evaluated has more operands

typedef struct {
  bool is_known;
  Int bits;
  const Global *base; // if set, `bits` is an offset from its address
  bool is_poison;     // and so not known
  int overflow; // of poison that is a signed sum or product: 1 if that is too large, -1 too small
  bool is_contractible; // a rounded float, which a fused operation would take unrounded
} Datum;

typedef struct {
  Datum datum;
  uint64_t iteration; // in which it was computed, from 1; 0 if it does not vary
  bool is_set;
} Cell;

typedef struct {
  Analysis *analysis;
  const Loop *loop;
  Map cells;       // by value id
  Map entered;     // by block id: the edge by which it was entered in this iteration, if known
  ValueVec needed; // the header's parameters that have been read
  uint64_t iteration;
  uint32_t steps, depth;
  bool passed_unknown_exit;
  bool follows_to_limits; // an exit compares a known variable with an unknown limit
  bool is_undefined;      // it has branched on poison
} Run;

static const Datum UNKNOWN = {0}, POISONED = {.is_poison = true};

static Cell *cell_of(Run *run, const Value *value) {
  void **slot = map_slot(run->analysis->arena, &run->cells, value->id);
  if (!*slot)
    *slot = arena_new(run->analysis->arena, Cell);
  return *slot;
}

static Datum datum_of(Run *run, const Value *value);

static Datum loaded(Run *run, const Op *op) {
  Analysis *a = run->analysis;
  const Type *type = op_result(op)->type;
  if (op->flags & FLAG_ORDERED || (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT))
    return UNKNOWN;
  Datum address = datum_of(run, op->operands[0]), result = {0};
  result.is_known = address.is_known && address.base && address.base->is_constant &&
                    int_fits_int64(address.bits) && type->width == 8 * op->data.access.bytes &&
                    function_read_constant(a->function, a->arena, address.base, address.bits.low,
                                           op->data.access.bytes, &result.bits);
  return result;
}

// The operand of an inequality that is fixed but unknown, if the other varies; else -1.
static int limit_of(Run *run, const Op *op) {
  if (op->code != OP_ICMP || op->data.predicate <= CMP_NE ||
      op->operands[0]->type->kind != TYPE_INTEGER)
    return -1;
  for (int i = 0; i < 2; i++)
    if (!loop_contains(run->analysis->cfg, run->loop, value_block(op->operands[i])) &&
        !datum_of(run, op->operands[i]).is_known)
      return i;
  return -1;
}

// It is decided if both ends of the limit's range give the same.
static Datum compared_with_limit(Run *run, const Op *op, int limit) {
  Analysis *a = run->analysis;
  const Value *value = op->operands[limit];
  Datum other = datum_of(run, op->operands[!limit]);
  Signedness s = predicate_signedness(op->data.predicate);
  if (other.overflow && s == SIGNED) { // in unbounded integers it has passed every limit
    bool is_less = op->data.predicate <= CMP_SLE;
    return (Datum){true, .bits = int_of((other.overflow > 0) == (is_less == !limit))};
  }
  if (!other.is_known || other.base)
    return other.is_poison ? POISONED : UNKNOWN;
  Interval range = interval_meet(interval_of_type(a->arena, value->width, s),
                                 facts_range(a->facts, value_view(a, value, s)));
  Int operands[2] = {other.bits, other.bits}, results[2];
  for (uint32_t end = 0; end < 2; end++) {
    operands[limit] = int_wrap(a->arena, end ? range.high : range.low, value->width, UNSIGNED);
    if (op_evaluate(a->arena, op, operands, &results[end]) != EVALUATED_VALUE)
      return UNKNOWN;
  }
  return (Datum){.is_known = int_equal(results[0], results[1]), .bits = results[0]};
}

static Datum poison_of(Arena *arena, const Op *op, const Int *operands) {
  Datum datum = POISONED;
  if ((op->code == OP_ADD || op->code == OP_MUL) &&
      (op->flags & (FLAG_NSW | FLAG_NUW)) == FLAG_NSW) {
    Int x = int_wrap(arena, operands[0], op_result(op)->width, SIGNED),
        y = int_wrap(arena, operands[1], op_result(op)->width, SIGNED);
    datum.overflow = int_sign((op->code == OP_ADD ? int_add : int_mul)(arena, x, y));
  }
  return datum;
}

static Datum computed(Run *run, const Op *op) {
  Arena *arena = run->analysis->arena;
  if (op->code == OP_GLOBAL)
    return (Datum){true, .base = op->data.global};
  if (op->code == OP_LOAD)
    return loaded(run, op);
  if (!(op_traits(op) & TRAIT_PURE) || op->result_count != 1 || op->operand_count > TERNARY)
    return UNKNOWN;
  int limit = run->follows_to_limits ? limit_of(run, op) : -1;
  if (limit >= 0)
    return compared_with_limit(run, op, limit);
  Int operands[TERNARY];
  const Global *bases[TERNARY] = {0};
  Datum result = {.is_known = true};
  for (uint32_t i = 0; i < op->operand_count; i++) {
    Datum operand = datum_of(run, op->operands[i]);
    if (!operand.is_known)
      return operand.is_poison && op->code >= OP_ADD && op->code <= OP_SEXT ? POISONED : UNKNOWN;
    if (op->code == OP_SELECT && op->operands[0]->width)
      return datum_of(run, op->operands[int_is(operand.bits, 0) ? 2 : 1]);
    operands[i] = operand.bits;
    bases[i] = operand.base;
    result.is_contractible |= operand.is_contractible && op_result(op)->type->format;
  }
  if (bases[0] && (op->code == OP_COPY || (op->code == OP_PTR_ADD && !bases[1]))) {
    Int offset = op->code == OP_COPY ? operands[0] : int_add(arena, operands[0], operands[1]);
    return (Datum){true, int_wrap(arena, offset, op_result(op)->width, UNSIGNED), .base = bases[0]};
  }
  bool is_equality = op->code == OP_ICMP && op->data.predicate <= CMP_NE && bases[0] == bases[1];
  if ((bases[0] || bases[1] || bases[2]) && !is_equality)
    return UNKNOWN;
  FloatResult certainty =
      op_float_result(arena, run->analysis->function->float_environment, op, operands);
  if (certainty == RESULT_OPEN || (result.is_contractible && op_may_contract(op)))
    return UNKNOWN;
  result.is_contractible |= certainty == RESULT_CONTRACTIBLE;
  Evaluation outcome = op_evaluate(arena, op, operands, &result.bits);
  return outcome == EVALUATED_VALUE    ? result
         : outcome == EVALUATED_POISON ? poison_of(arena, op, operands)
                                       : UNKNOWN;
}

// A value from before the loop may be a constant by the guards.
static Datum invariant_datum(Run *run, const Value *value) {
  Analysis *a = run->analysis;
  if (value->type->kind == TYPE_INTEGER || value->type->kind == TYPE_INDEX) {
    Expr e = facts_simplify(a->facts, value_view(a, value, UNSIGNED));
    if (expr_is_const(e))
      return (Datum){true, .bits = int_wrap(a->arena, e->value, value->width, UNSIGNED)};
  }
  return value->def ? computed(run, value->def) : UNKNOWN;
}

static Datum parameter_datum(Run *run, const Value *parameter) {
  const Loop *loop = run->loop;
  if (parameter->owner != loop->header) {
    const Edge *edge = map_get(&run->entered, run->iteration << 32 | parameter->owner->id);
    return edge ? datum_of(run, edge->arguments.at[parameter->index]) : UNKNOWN;
  }
  // One that was not read in the first iteration has not been kept up since.
  if (run->iteration > 1 || loop->entries.count != 1)
    return UNKNOWN;
  vec_push(run->analysis->arena, &run->needed, (Value *)parameter);
  return datum_of(run, loop->entries.at[0]->arguments.at[parameter->index]);
}

static Datum datum_of(Run *run, const Value *value) {
  Analysis *a = run->analysis;
  bool varies = loop_contains(a->cfg, run->loop, value_block(value));
  Cell *cell = cell_of(run, value);
  if (cell->is_set && (!varies || cell->iteration == run->iteration))
    return cell->datum;
  if (budget_exceeds(budget_of(a), run->depth, MAX_NESTING_DEPTH) ||
      value->type->kind == TYPE_SHAPED || (varies && loop_of(a, value_block(value)) != run->loop))
    return UNKNOWN;
  run->depth++;
  run->steps += 1 + value->width / 128; // wide values take time and memory
  Datum datum = !varies || is_bound(a, value) ? invariant_datum(run, value)
                : value->def                  ? computed(run, value->def)
                                              : parameter_datum(run, value);
  run->depth--;
  *cell = (Cell){datum, run->iteration, true};
  return datum;
}

// The edge that the terminator takes, or NULL if that is not known.
static const Edge *taken_edge(Run *run, const Op *op) {
  if (op->edge_count == 1)
    return op->edges;
  Datum selector =
      op->code == OP_BRANCH || op->code == OP_SWITCH ? datum_of(run, op->operands[0]) : UNKNOWN;
  run->is_undefined |= selector.is_poison;
  if (!selector.is_known || selector.base)
    return NULL;
  if (op->code == OP_BRANCH)
    return &op->edges[int_is(selector.bits, 0)];
  for (uint32_t i = 0; i < op->data.cases.count; i++)
    if (int_equal(op->data.cases.at[i], selector.bits))
      return &op->edges[i + 1];
  return op->edges;
}

// Where the way is not known: the next block that every iteration passes, or NULL.
static const Block *next_certain_block(Run *run, const Block *block) {
  Analysis *a = run->analysis;
  const Loop *loop = run->loop;
  uint32_t order = cfg_info(a->cfg, block)->order;
  const Block *next = NULL;
  for (const Block *b = loop->backedges.at[0]->from; cfg_info(a->cfg, b)->order > order;
       b = cfg_info(a->cfg, b)->dominator, run->steps++)
    if (loop_of(a, b) == loop && cfg_dominates_latches(a->cfg, b, loop))
      next = b;
  // A block of an inner loop may run before `next`, and still come after it in reverse postorder.
  vec_each (exit, &loop->exits) {
    const Block *from = (*exit)->from;
    run->passed_unknown_exit |=
        cfg_info(a->cfg, from)->order >= order && !(next && cfg_dominates(a->cfg, next, from));
    run->steps++;
  }
  return next;
}

// Follows one iteration to the exit or the backedge that ends it; NULL if that is not known.
static const Edge *run_iteration(Run *run) {
  Analysis *a = run->analysis;
  const Loop *loop = run->loop;
  for (const Block *block = loop->header; run->steps++ <= MAX_EVALUATED_STEPS;) {
    const Edge *edge = loop_of(a, block) == loop ? taken_edge(run, block->last) : NULL;
    if (run->is_undefined)
      return NULL;
    if (edge && (edge->to == loop->header || !loop_contains(a->cfg, loop, edge->to)))
      return edge;
    if (edge && edge->to->parameters.count)
      *map_slot(a->arena, &run->entered, run->iteration << 32 | edge->to->id) = (void *)edge;
    block = edge ? edge->to : next_certain_block(run, block);
    if (!block)
      return loop->backedges.count == 1 ? loop->backedges.at[0] : NULL;
  }
  return NULL;
}

// Gives the parameters their next values. False if none of those that are known has changed.
static bool take_backedge(Run *run, const Edge *edge, Datum *next, bool *knows_any) {
  bool changes = false;
  *knows_any = false;
  for (uint32_t i = 0; i < run->needed.count; i++) { // the list may grow meanwhile
    const Value *parameter = run->needed.at[i];
    next[i] = datum_of(run, edge->arguments.at[parameter->index]);
    Datum old = cell_of(run, parameter)->datum;
    changes |= old.is_known != next[i].is_known || old.is_poison != next[i].is_poison ||
               old.overflow != next[i].overflow || old.is_contractible != next[i].is_contractible ||
               old.base != next[i].base || !int_equal(old.bits, next[i].bits);
    *knows_any |= next[i].is_known || next[i].is_poison;
  }
  run->iteration++;
  for (uint32_t i = 0; i < run->needed.count; i++)
    *cell_of(run, run->needed.at[i]) = (Cell){next[i], run->iteration, true};
  return changes;
}

// Whether an exit that no formula covers can be evaluated at all.
static bool is_worth_running(Run *run, const LoopState *state) {
  vec_each (test, &state->tests) {
    const Op *terminator = test->block->last;
    if (!test->bound && test->leaves && loop_of(run->analysis, test->block) == run->loop &&
        (taken_edge(run, terminator) ||
         (terminator->operand_count && !terminator->operands[0]->def)))
      return true;
  }
  return false;
}

static bool has_unknown_limit(Run *run, const LoopState *state) {
  vec_each (test, &state->tests) {
    const Op *branch = test->block->last;
    const Op *op = branch->code == OP_BRANCH ? branch->operands[0]->def : NULL;
    int limit = op && test->leaves && !test->is_solved &&
                        cfg_dominates_latches(run->analysis->cfg, test->block, run->loop)
                    ? limit_of(run, op)
                    : -1;
    if (limit >= 0 && datum_of(run, op->operands[!limit]).is_known)
      return true;
  }
  return false;
}

static bool has_known_start(Run *run) {
  const Loop *loop = run->loop;
  if (loop->entries.count == 1)
    vec_each (argument, &loop->entries.at[0]->arguments) {
      if (datum_of(run, *argument).is_known)
        return true;
    }
  return false;
}

static void estimate(Analysis *a, LoopState *state) {
  Run run = {a, state->loop, .iteration = 1};
  if (state->loop->has_irreducible || state->answer.never_exits || has_exact_count(a, state))
    return;
  move_to_entry(a, state->loop);
  if (!has_known_start(&run))
    return;
  const Edge *edge = run_iteration(&run);
  run.follows_to_limits = run.passed_unknown_exit && has_unknown_limit(&run, state);
  if (run.passed_unknown_exit && !run.follows_to_limits && !is_worth_running(&run, state))
    return;
  run.is_undefined &= !edge; // those looks ahead may have been at blocks that are not reached
  Datum *next = arena_array(a->arena, Datum, state->loop->header->parameters.count);
  for (; edge && edge->to == state->loop->header; edge = run_iteration(&run)) {
    bool knows_any;
    if (!take_backedge(&run, edge, next, &knows_any)) {
      state->answer.never_exits = !run.passed_unknown_exit;
      return;
    }
    if (!knows_any || (run.passed_unknown_exit && run.steps > MAX_BOUNDING_STEPS))
      return;
  }
  if (budget_exceeds(budget_of(a), run.steps, MAX_EVALUATED_STEPS) && !edge)
    return;
  Expr count = expr_int(a->pool, (int64_t)run.iteration - 1);
  if (!edge && run.is_undefined)
    offer_bound_assuming(state, count->value, ASSUMES_NO_OVERFLOW);
  if (!edge)
    return;
  offer_bound(a, state, count, edge->from);
  if (!run.passed_unknown_exit)
    settle_count(a, state, count, edge->from);
}

const RecurrenceKind evaluated_kind = {"evaluated", .estimate = estimate};
