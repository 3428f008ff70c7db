// Brings the functions of a recursion into one pool, as a `Recursion`, and its answers back.
#include "cost/recursion.h"

#include "cost/call_tree.h"
#include "cost/calls.h"
#include "cost/estimate.h"
#include "cost/measures.h"
#include "cost/slice.h"
#include "expr/rewrite.h"

enum { STRIDE = 1 << 16, FIRST_ARBITRARY = STRIDE * (MAX_GROUP + 1) };

typedef struct {
  Frame **frames;
  uint32_t count;
  bool lacks_reads; // a call did not load a read of its callee. In new frames it will.
} Group;

// A recursive call, and one of its targets.
typedef struct {
  uint32_t caller, callee;
  const Op *call;
  ExprVec guard; // in the caller's pool
  Transition *transition;
} Descent;

// The steps of one part in one activation, and when it runs.
typedef struct {
  Expr steps, executions; // the second may be NULL
  ExprVec guard;
} Share;

typedef struct {
  Frame *frame;
  SystemSlice slice;
  Map arbitrary; // leaves of the shared pool, by the number of the frame's own
  Share *shares; // by part; zeroed for a recursive call
} Member;

typedef struct {
  Group *group;
  Member *members;
  Recursion recursion;
  Vec(Descent) descents;
  uint32_t arbitrary_count;
  uint32_t current; // the function whose expressions are being moved
} Builder;

static Expr new_arbitrary(Builder *b, uint32_t width) {
  return expr_symbol(b->recursion.pool, FIRST_ARBITRARY + b->arbitrary_count++, width);
}

// ---- From one pool to the other ----

static Expr shared_leaf(Builder *b, Expr leaf) {
  Member *member = &b->members[b->current];
  if (leaf_is_fixed(member->frame->basis, leaf, NULL))
    return expr_symbol(b->recursion.pool,
                       STRIDE * (b->current + 1) + frame_symbol(member->frame, leaf) + 1,
                       leaf->width);
  void **slot = map_slot(b->recursion.pool->arena, &member->arbitrary, leaf->leaf);
  return *slot = *slot ? *slot : (void *)new_arbitrary(b, leaf->width);
}

static Expr share_rule(Rewriter *rewriter, Expr e) {
  Builder *b = rewriter->context;
  if (!is_variable(e))
    return NULL;
  if (expr_is_leaf(e))
    return shared_leaf(b, e);
  Expr atom = expr_lift(rewriter->pool, shared_leaf(b, e->args[0]), e->kind == EXPR_SEXT);
  ExprVec *variables = &b->recursion.functions.at[b->current].variables;
  bool is_new = atom->leaf < FIRST_ARBITRARY;
  vec_each (known, variables)
    is_new &= *known != atom;
  if (is_new)
    vec_push(rewriter->pool->arena, variables, atom);
  return atom;
}

static Expr shared(Builder *b, uint32_t function, Expr e) {
  b->current = function;
  return e ? rewrite(&(Rewriter){b->recursion.pool, share_rule, b, .copies = true}, e) : NULL;
}

static ExprVec all_shared(Builder *b, uint32_t function, const ExprVec *conditions) {
  ExprVec all = {0};
  vec_each (condition, conditions)
    add_conjuncts(b->recursion.pool, &all, shared(b, function, *condition));
  return all;
}

static Expr return_rule(Rewriter *rewriter, Expr e) {
  const Frame *frame = rewriter->context;
  return expr_is_leaf(e) ? frame->leaves.at[e->leaf - 1] : NULL;
}

// `e` is over the values at the root.
static Expr returned(Frame *root, Expr e) {
  ExprPool *pool = frame_pool(root);
  return e ? facts_simplify(bare_facts(pool),
                            rewrite(&(Rewriter){pool, return_rule, root, .copies = true}, e))
           : NULL;
}

// ---- Calls ----

// What is left of a string that the guard has seen to go on.
static Expr rest_of_string(const Descent *descent, Basis *basis, const Value *pointer) {
  ExprPool *pool = analysis_pool(basis->analysis);
  const Value *start = string_start(basis, pointer);
  Expr length = string_length(basis, start, descent->call);
  if (!length)
    return NULL;
  Facts *facts = bare_facts(pool);
  vec_each (test, &descent->guard)
    facts_assume(facts, *test);
  Expr offset = facts_simplify(facts, expr_sub(pool, basis_plain(basis, pointer, UNSIGNED),
                                               basis_plain(basis, start, UNSIGNED)));
  return facts_prove(facts, expr_le(pool, pool->zero, offset)) &&
                 facts_prove(facts, expr_le(pool, offset, length))
             ? expr_sub(pool, length, offset)
             : NULL;
}

// The value that the call gives to a variable of its callee, in the caller's pool; or NULL.
static Expr passed(Builder *b, const Descent *descent, Expr variable) {
  Frame *frame = b->members[descent->caller].frame;
  const CallNode *callee = b->members[descent->callee].frame->node;
  CostSymbol symbol =
      cost_summary_of(frame->costs, callee)->symbols.at[variable->leaf % STRIDE - 1];
  const Value *argument = frame_argument(frame, descent->call, callee, symbol.input);
  b->group->lacks_reads |= !argument && symbol.input != NO_INDEX;
  if (!argument || (symbol.kind != DATUM_READ && variable->kind == EXPR_SEXT))
    return NULL;
  if (symbol.kind == DATUM_READ)
    return basis_plain(frame->basis, argument, variable->kind == EXPR_SEXT);
  return symbol.kind == DATUM_STRLEN
             ? rest_of_string(descent, frame->basis, argument)
             : list_length_at(frame->basis, argument, symbol.link, descent->call);
}

typedef struct {
  Builder *builder;
  Descent *descent;
} Bounding;

// A value that a loop or a call has made, such as a pivot, may lie between values on entry.
static bool bound_made_value(void *context, Expr atom) {
  const Bounding *bounding = context;
  const Descent *descent = bounding->descent;
  Frame *frame = bounding->builder->members[descent->caller].frame;
  ExprPool *pool = frame_pool(frame);
  if (!frame->cost.totals || !expr_is_lifted_symbol(atom) ||
      leaf_is_fixed(frame->basis, atom, NULL) ||
      value_def_if(basis_value(frame->basis, atom), OP_LOAD))
    return false;
  for (int sign = -1; sign <= 1; sign += 2) {
    Expr term = expr_scale(pool, atom, int_of(sign));
    Expr most = upper_at(frame->cost.totals, term, descent->call->block);
    if (most)
      add_conjuncts(bounding->builder->recursion.pool, &descent->transition->guard,
                    shared(bounding->builder, descent->caller, expr_le(pool, term, most)));
  }
  return false;
}

static void assign(Builder *b, Descent *descent, Expr variable, bool is_followed) {
  ExprPool *pool = b->recursion.pool;
  Expr value = is_followed ? passed(b, descent, variable) : NULL;
  if (value)
    expr_find(frame_pool(b->members[descent->caller].frame), value, 1, bound_made_value,
              &(Bounding){b, descent});
  value = value ? shared(b, descent->caller, value)
                : expr_lift(pool, new_arbitrary(b, variable->args[0]->width),
                            variable->kind == EXPR_SEXT);
  vec_push(pool->arena, &descent->transition->update, (Assignment){variable, value});
}

// What is passed may have further variables, without end for `node->next->next`. So after some
// rounds they become arbitrary.
static void assign_all(Builder *b) {
  enum { ROUNDS = 3 };
  for (uint32_t round = 0; round < ROUNDS + b->group->count; round++)
    vec_each (descent, &b->descents) {
      const ExprVec *variables = &b->recursion.functions.at[descent->callee].variables;
      for (uint32_t i = descent->transition->update.count, end = variables->count; i < end; i++)
        assign(b, descent, variables->at[i], round + 1 < ROUNDS + b->group->count);
    }
}

static void find_descents(Builder *b, uint32_t caller) {
  Frame *frame = b->members[caller].frame;
  Arena *arena = b->recursion.pool->arena;
  vec_each (block, &frame->basis->cfg->blocks)
    block_each_op (op, *block) {
      const CallSite *site = op->code == OP_CALL ? frame_note(frame, op)->site : NULL;
      for (uint32_t i = 0; site && i < site->targets->nodes.count; i++) {
        uint32_t callee = group_index(frame->group, site->targets->nodes.at[i]);
        if (callee == NO_INDEX)
          continue;
        Transition transition = {.from = caller + 1, .to = callee + 1};
        vec_push(arena, &b->descents,
                 (Descent){caller, callee, op,
                           .transition = arena_copy(arena, &transition, sizeof transition)});
        for (uint32_t k = 0; k < op->operand_count; k++)
          note_recursive_argument(frame->basis, op->operands[k]);
      }
    }
}

static bool is_recursive(Frame *frame, const CostPart *part) {
  return part->call && frame_note(frame, part->call)->is_recursive;
}

// Calls outside loops count along the path that has most of them.
static Expr branching_of(Frame *frame, bool *calls_in_loop) {
  const Cfg *cfg = frame->basis->cfg;
  ExprPool *pool = frame_pool(frame);
  uint32_t *calls = arena_array(pool->arena, uint32_t, cfg->blocks.count);
  Expr in_loops = pool->zero;
  vec_each (part, &frame->cost.parts) {
    const BlockInfo *info = cfg_info(cfg, part_block(part));
    if (!is_recursive(frame, part))
      continue;
    *calls_in_loop |= info->loop != NULL;
    calls[info->order] += !info->loop;
    if (info->loop)
      in_loops = in_loops && part->executions ? expr_add(pool, in_loops, part->executions) : NULL;
  }
  for (uint32_t i = cfg->blocks.count; i--;) {
    uint32_t most = 0;
    block_each_edge (edge, cfg->blocks.at[i]) {
      uint32_t next = cfg_info(cfg, edge->to)->order;
      most = next > i && calls[next] > most ? calls[next] : most;
    }
    calls[i] += most;
  }
  return in_loops ? expr_plus(pool, in_loops, calls[0]) : NULL;
}

// ---- The whole ----

static Builder builder_new(Group *group, Licence licence) {
  Arena *arena = frame_pool(group->frames[0])->arena;
  Builder b = {group, arena_array(arena, Member, group->count),
               .recursion = {expr_pool_new(arena), .stride = STRIDE}};
  for (uint32_t i = 0; i < group->count; i++) {
    Basis *basis = group->frames[i]->basis;
    basis->licence = licence;
    b.members[i] = (Member){group->frames[i], .slice = slice_of_function(basis)};
    vec_push(arena, &b.recursion.functions, (Recursor){0});
    find_descents(&b, i);
  }
  vec_each (descent, &b.descents) {
    descent->guard = slice_guards(&b.members[descent->caller].slice, descent->call->block);
    descent->transition->guard = all_shared(&b, descent->caller, &descent->guard);
    vec_push(arena, &b.recursion.calls, descent->transition);
  }
  return b;
}

static CallTree *trees_of(Builder *b) {
  if (budget_exceeds(&b->recursion.pool->budget, b->descents.count, MAX_RECURSIVE_CALLS))
    return NULL;
  assign_all(b);
  for (uint32_t i = 0; i < b->group->count; i++) {
    ExprVec conditions = {0};
    Frame *frame = b->members[i].frame;
    add_conjuncts(frame_pool(frame), &conditions, frame->basis->condition);
    b->recursion.functions.at[i].required = all_shared(b, i, &conditions);
  }
  assign_all(b);
  return call_trees_new(&b->recursion);
}

// Starts an attempt, of which there is a second if the first has lacked reads.
static bool renew(Group *group, ProgramCosts *costs, const NodeVec *members, int attempt) {
  if (attempt > 1 || (attempt && !group->lacks_reads))
    return false;
  arena_reset(costs->program->scratch);
  for (uint32_t i = 0; i < group->count; i++)
    group->frames[i] = frame_new(costs, members->at[i], members);
  group->lacks_reads = false;
  return true;
}

// An inlined callee has lost the calls on its way to an abort.
static bool hides_calls(const Group *group) {
  for (uint32_t i = 0; i < group->count; i++) {
    if (group->frames[i]->has_hidden_work)
      return true;
    vec_each (call, &group->frames[i]->instance->inlined) {
      const CallSite *site = frame_note(group->frames[i], *call)->site;
      if (site && site->targets->component == group->frames[i]->node->component)
        return true;
    }
  }
  return false;
}

Expr *group_depths(ProgramCosts *costs, const NodeVec *members, Frame **frames) {
  Group group = {frames, .count = members->count};
  for (int attempt = 0; renew(&group, costs, members, attempt) && !hides_calls(&group); attempt++) {
    Builder b = builder_new(&group, LICENCE_VALUES);
    const CallTree *trees = trees_of(&b);
    if (!trees)
      continue;
    Expr *depths = arena_array(b.recursion.pool->arena, Expr, group.count);
    for (uint32_t i = 0; i < group.count; i++) {
      depths[i] = returned(frames[i], trees[i].depth);
      frames[i]->basis->condition = returned(frames[i], trees[i].condition);
    }
    return depths;
  }
  return NULL;
}

// A recursive call through a pointer may have other targets, whose steps are the caller's own.
static void find_shares(Builder *b, uint32_t function) {
  Member *member = &b->members[function];
  Frame *frame = member->frame;
  Recursor *recursor = &b->recursion.functions.at[function];
  recursor->branching = shared(b, function, branching_of(frame, &recursor->calls_in_loop));
  member->shares = arena_array(b->recursion.pool->arena, Share, frame->cost.parts.count);
  for (uint32_t i = 0; i < frame->cost.parts.count; i++) {
    const CostPart *part = &frame->cost.parts.at[i];
    if (is_recursive(frame, part) && call_site_callee(frame_note(frame, part->call)->site))
      continue;
    ExprVec guard = slice_guards(&member->slice, part_block(part));
    member->shares[i] =
        (Share){shared(b, function, part->steps), shared(b, function, part->executions),
                all_shared(b, function, &guard)};
  }
}

static CostPart recursion_part(Frame *frame) {
  vec_each (part, &frame->cost.parts)
    if (is_recursive(frame, part))
      return (CostPart){.call = part->call, .is_recursion = true};
  return (CostPart){.is_recursion = true};
}

// The steps of the other functions go with the recursive calls. False if something has no bound.
static bool sum_parts(Builder *b, uint32_t root, CallTree *tree, CostParts *parts) {
  Frame *frame = b->members[root].frame;
  ExprPool *pool = b->recursion.pool;
  Expr below = tree->calls;
  for (uint32_t f = 0; below && f < b->group->count; f++)
    for (uint32_t i = 0; i < b->members[f].frame->cost.parts.count; i++) {
      const Share *share = &b->members[f].shares[i];
      CostPart part = b->members[f].frame->cost.parts.at[i];
      Expr steps = share->steps ? call_tree_sum(tree, f, &share->guard, share->steps) : pool->zero;
      if (!steps)
        return false;
      if (f != root || is_recursive(frame, &part)) {
        below = expr_add(pool, below, steps);
        continue;
      }
      part.steps = returned(frame, steps);
      part.executions =
          share->executions
              ? returned(frame, call_tree_sum(tree, f, &share->guard, share->executions))
              : NULL;
      vec_push(pool->arena, parts, part);
    }
  CostPart part = recursion_part(frame);
  part.steps = returned(frame, below);
  part.executions = returned(frame, tree->calls);
  if (part.call)
    vec_push(pool->arena, parts, part);
  return below;
}

static bool add_up_under(Group *group, Licence licence) {
  Builder b = builder_new(group, licence);
  for (uint32_t i = 0; i < group->count; i++)
    find_shares(&b, i);
  CallTree *trees = trees_of(&b);
  CostParts *parts = arena_array(b.recursion.pool->arena, CostParts, group->count);
  for (uint32_t i = 0; i < group->count; i++)
    if (!trees || !sum_parts(&b, i, &trees[i], &parts[i]))
      return false;
  for (uint32_t i = 0; i < group->count; i++) {
    Frame *frame = group->frames[i];
    frame->cost.parts = parts[i];
    frame->basis->condition = returned(frame, trees[i].condition);
    cost_add_up(&frame->cost);
  }
  return true;
}

static bool add_up(Group *group) {
  bool was_refused = false;
  for (uint32_t i = 0; i < group->count; i++) {
    if (!group->frames[i]->cost.steps)
      return false;
    group->frames[i]->basis->was_refused = false;
  }
  if (add_up_under(group, LICENCE_MEASURES))
    return true;
  for (uint32_t i = 0; i < group->count; i++)
    was_refused |= group->frames[i]->basis->was_refused;
  return was_refused && add_up_under(group, LICENCE_ASSUMPTIONS);
}

void group_add_up(ProgramCosts *costs, const NodeVec *members, Frame **frames) {
  Group group = {frames, .count = members->count};
  for (int attempt = 0; renew(&group, costs, members, attempt); attempt++) {
    for (uint32_t i = 0; i < group.count; i++)
      frame_add_up(frames[i]);
    if (add_up(&group))
      return;
  }
  for (uint32_t i = 0; i < group.count; i++)
    frame_give_up(frames[i]);
}

// A call through a pointer stays as it is if another of its targets has no bound.
void frame_give_up(Frame *frame) {
  CostParts *parts = &frame->cost.parts;
  uint32_t kept = 0;
  bool has_recursion = false;
  vec_each (part, parts) {
    const CallNote *note = is_recursive(frame, part) ? frame_note(frame, part->call) : NULL;
    if (!note || (!part->steps && group_index(frame->group, note->worst) == NO_INDEX)) {
      parts->at[kept++] = *part;
    } else if (!has_recursion) {
      parts->at[kept++] = (CostPart){.call = part->call, .is_recursion = true};
      has_recursion = true;
    }
  }
  parts->count = kept;
  if (!frame->cost.cycle)
    cost_add_up(&frame->cost);
}
