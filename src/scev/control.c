#include "scev/control.h"

#include "scev/translate.h"

static bool is_too_large(const Analysis *a, Expr condition) {
  return budget_exceeds(budget_of(a), condition->size, MAX_CONDITION_SIZE);
}

static Expr seen_through_merge(Analysis *a, const Value *parameter) {
  const BlockInfo *info = cfg_info(a->cfg, parameter->owner);
  if (!info->dominator || is_header(a, parameter->owner))
    return NULL;
  Expr result = NULL;
  for (uint32_t i = info->predecessors.count; i--;) {
    const Edge *edge = info->predecessors.at[i];
    if (cfg_info(a->cfg, edge->from)->order >= info->order)
      return NULL;
    Expr incoming = condition_of(a, edge->arguments.at[parameter->index]);
    Expr taken =
        result && incoming != result ? reaching_edge(a, info->dominator, edge) : a->pool->always;
    if (!taken)
      return NULL;
    result = result ? expr_select(a->pool, taken, incoming, result) : incoming;
  }
  return result;
}

static Expr seen_through(Analysis *a, const Value *value) {
  const Op *op = value->def;
  if (!op)
    return seen_through_merge(a, value);
  bool is_logic = op->code == OP_AND || op->code == OP_OR || op->code == OP_XOR;
  if (!is_logic && op->code != OP_SELECT)
    return NULL;
  Expr x = condition_of(a, op->operands[0]), y = condition_of(a, op->operands[1]);
  if (op->code == OP_SELECT)
    return expr_select(a->pool, x, y, condition_of(a, op->operands[2]));
  if (op->code == OP_XOR)
    return expr_select(a->pool, y, expr_not(a->pool, x), x);
  return expr_connect(a->pool, op->code == OP_AND ? EXPR_ALL : EXPR_ANY, x, y);
}

Expr condition_of(Analysis *a, const Value *value) {
  ValueState *state = value_state(a, value);
  if (state->condition)
    return state->condition;
  Expr condition = NULL;
  if (!state->is_bound && !budget_exceeds(budget_of(a), a->condition_depth, MAX_NESTING_DEPTH)) {
    a->condition_depth++;
    condition = seen_through(a, value);
    a->condition_depth--;
  }
  if (!condition || is_too_large(a, condition))
    condition = value_truth(a, value);
  return state->condition = condition;
}

static Signedness plainer_view(Analysis *a, const Value *value) {
  return is_signed_variable(a, value) ||
         value_view(a, value, SIGNED)->size < value_view(a, value, UNSIGNED)->size;
}

static Int case_number(Analysis *a, const Op *op, uint32_t index, Signedness s) {
  return int_wrap(a->arena, op->data.cases.at[index], op->operands[0]->width, s);
}

// Cases that are listed in a row, with numbers in a row, count as one range.
static Expr no_case(Analysis *a, const Op *op, Signedness s) {
  Expr selector = value_view(a, op->operands[0], s), none = a->pool->always;
  for (uint32_t i = 0; i < op->data.cases.count;) {
    Interval run = {case_number(a, op, i, s), case_number(a, op, i, s)};
    while (++i < op->data.cases.count &&
           int_equal(case_number(a, op, i, s), int_plus(a->arena, run.high, 1)))
      run.high = case_number(a, op, i, s);
    none = expr_and(a->pool, none, expr_not(a->pool, expr_within(a->pool, selector, run)));
    if (is_too_large(a, none))
      return NULL;
  }
  return none;
}

Expr edge_condition(Analysis *a, const Edge *edge) {
  const Op *op = edge->from->last;
  uint32_t index = (uint32_t)(edge - op->edges);
  if (op->edge_count == 1)
    return a->pool->always;
  if (op->code == OP_BRANCH)
    return index ? expr_not(a->pool, condition_of(a, op->operands[0]))
                 : condition_of(a, op->operands[0]);
  if (op->code != OP_SWITCH)
    return NULL;
  Signedness s = plainer_view(a, op->operands[0]);
  return index ? expr_eq(a->pool, value_view(a, op->operands[0], s),
                         expr_const(a->pool, case_number(a, op, index - 1, s)))
               : no_case(a, op, s);
}

bool edge_is_undefined(const Edge *edge) {
  return edge->to->first && edge->to->first->code == OP_UNREACHABLE;
}

typedef struct {
  Analysis *analysis;
  const Loop *within;
  uint32_t blocks; // that it has visited
} PathSearch;

static bool is_too_long(PathSearch *search) {
  return budget_exceeds(budget_of(search->analysis), ++search->blocks, MAX_PATH_BLOCKS);
}

static bool is_ignored(const PathSearch *search, const Edge *edge) {
  return edge_is_undefined(edge) ||
         (search->within && !loop_contains(search->analysis->cfg, search->within, edge->to));
}

// Whether every way on from the block's immediate dominator leads to the block.
static bool is_unavoidable(PathSearch *search, const Block *block) {
  Analysis *a = search->analysis;
  const Block *top = cfg_info(a->cfg, block)->dominator;
  BlockVec pending = {0};
  uint32_t visit = ++a->last_visit;
  for (const Block *from = top; from; from = pending.count ? vec_pop(&pending) : NULL)
    block_each_edge (edge, from) {
      if (edge->to == block || is_ignored(search, edge) || block_state(a, edge->to)->visit == visit)
        continue;
      if (edge->to == top || !cfg_dominates(a->cfg, top, edge->to) || !block_edge_count(edge->to) ||
          is_too_long(search))
        return false;
      block_state(a, edge->to)->visit = visit;
      vec_push(a->arena, &pending, edge->to);
    }
  return true;
}

static Expr reach_block(PathSearch *search, const Block *dominator, const Block *block);

// The outermost loop that `edge` is the only way out of, and that lies below `dominator`; or NULL.
static const Loop *loop_passed(const PathSearch *search, const Block *dominator, const Edge *edge) {
  const Cfg *cfg = search->analysis->cfg;
  const Loop *passed = NULL;
  for (const Loop *loop = loop_of(search->analysis, edge->from);
       loop && !loop_contains(cfg, loop, edge->to) && !loop_contains(cfg, loop, dominator);
       loop = loop->parent) {
    vec_each (exit, &loop->exits) {
      if (*exit != edge && !is_ignored(search, *exit))
        return passed;
    }
    passed = loop;
  }
  return passed;
}

// When control takes `edge`, given that it got to the block that this sets `from` to.
static Expr taking(PathSearch *search, const Block *dominator, const Edge *edge,
                   const Block **from) {
  const Loop *passed = loop_passed(search, dominator, edge);
  *from = passed ? passed->header : edge->from;
  if (!passed)
    block_each_edge (other, edge->from) {
      if (other != edge && !is_ignored(search, other))
        return edge_condition(search->analysis, edge);
    }
  return search->analysis->pool->always;
}

static Expr reach_edge(PathSearch *search, const Block *dominator, const Edge *edge) {
  const Block *from;
  Expr taken = taking(search, dominator, edge, &from);
  Expr before = taken ? reach_block(search, dominator, from) : NULL;
  return before ? expr_and(search->analysis->pool, before, taken) : NULL;
}

static Expr reach_merge(PathSearch *search, const Block *block) {
  Analysis *a = search->analysis;
  const BlockInfo *info = cfg_info(a->cfg, block);
  if (is_unavoidable(search, block))
    return a->pool->always;
  Expr any = a->pool->never;
  vec_each (edge, &info->predecessors) {
    if (cfg_dominates(a->cfg, block, (*edge)->from))
      continue;
    bool is_forward = cfg_info(a->cfg, (*edge)->from)->order < info->order;
    Expr way =
        is_forward && !is_too_long(search) ? reach_edge(search, info->dominator, *edge) : NULL;
    if (!way || is_too_large(a, any))
      return NULL;
    any = expr_or(a->pool, any, way);
  }
  return any;
}

const Edge *sole_entry(const Analysis *a, const Block *block) {
  const EdgeVec *edges =
      is_header(a, block) ? &loop_of(a, block)->entries : &cfg_info(a->cfg, block)->predecessors;
  return edges->count == 1 ? edges->at[0] : NULL;
}

static Expr reach_block(PathSearch *search, const Block *dominator, const Block *block) {
  Analysis *a = search->analysis;
  Expr all = a->pool->always;
  while (block != dominator) {
    const Edge *entry = sole_entry(a, block);
    Expr step = entry ? taking(search, dominator, entry, &block) : reach_merge(search, block);
    if (!step || is_too_long(search) || is_too_large(a, all))
      return NULL;
    block = entry ? block : cfg_info(a->cfg, block)->dominator;
    all = expr_and(a->pool, all, step);
  }
  return all;
}

Expr reaching_block(Analysis *a, const Block *dominator, const Block *block, const Loop *within) {
  return reach_block(&(PathSearch){a, within, 0}, dominator, block);
}

Expr reaching_edge(Analysis *a, const Block *dominator, const Edge *edge) {
  return reach_edge(&(PathSearch){a, NULL, 0}, dominator, edge);
}
