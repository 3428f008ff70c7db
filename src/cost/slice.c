// A backward slice from the branches in loops. A load or a call is arbitrary, so the slice ends
// there.
#include "cost/slice.h"

#include "cost/estimate.h"
#include "cost/measures.h"
#include "expr/rewrite.h"
#include "scev/plain.h"

static ExprPool *pool_of(const SystemSlice *slice) {
  return analysis_pool(slice->basis->analysis);
}

typedef struct {
  Arena *arena;
  ExprVec atoms;
} Atoms;

static bool collect_atom(void *context, Expr e) {
  Atoms *found = context;
  if (is_variable(e) && !e->width)
    vec_push(found->arena, &found->atoms, e);
  return false;
}

static ExprVec atoms_of(const SystemSlice *slice, Expr e) {
  Atoms found = {.arena = pool_of(slice)->arena};
  expr_find(pool_of(slice), e, 1, collect_atom, &found);
  return found.atoms;
}

static void track(SystemSlice *slice, Expr e, const Block *block) {
  Arena *arena = pool_of(slice)->arena;
  ExprVec atoms = atoms_of(slice, e);
  vec_each (atom, &atoms) {
    Tracked *tracked = map_get(&slice->by_atom, (*atom)->id);
    if (!tracked) {
      tracked = arena_copy(arena, &(Tracked){*atom, .home = basis_home(slice->basis, *atom)},
                           sizeof *tracked);
      *map_slot(arena, &slice->by_atom, (*atom)->id) = tracked;
      if (leaf_is_fixed(slice->basis, *atom, slice->scope))
        vec_push(arena, &slice->fixed, *atom);
      else if (tracked->home)
        vec_push(arena, &slice->tracked, tracked);
    }
    // A use in a loop that the definition lies outside of keeps it alive all through that loop.
    const Cfg *cfg = slice->basis->cfg;
    uint32_t order = block_order(cfg, block);
    const Loop *loop = cfg_info(cfg, block)->loop;
    if (loop && tracked->home && !loop_contains(cfg, loop, tracked->home))
      order = UINT32_MAX;
    tracked->last_use = order > tracked->last_use ? order : tracked->last_use;
  }
}

static void follow(SystemSlice *slice, const Tracked *tracked) {
  Arena *arena = pool_of(slice)->arena;
  if (tracked->atom->kind != EXPR_ITERATION && basis_value(slice->basis, tracked->atom)->def)
    return;
  vec_each (edge, &cfg_info(slice->basis->cfg, tracked->home)->predecessors) {
    Expr value = basis_incoming(slice->basis, *edge, tracked->atom);
    track(slice, value, (*edge)->from);
    void **update = map_slot(arena, &slice->updates, (uintptr_t)*edge);
    *update = *update ? *update : arena_new(arena, Update);
    vec_push(arena, (Update *)*update, (Assignment){tracked->atom, value});
  }
}

// ---- Branches ----

static bool is_data_of_loop(void *context, Expr e) {
  const SystemSlice *slice = context;
  const Value *value =
      e->kind == EXPR_SYMBOL && !basis_datum(slice->basis, e) ? basis_value(slice->basis, e) : NULL;
  return value && value->def && value->def->block &&
         cfg_info(slice->basis->cfg, value->def->block)->loop;
}

static bool is_exit(const Cfg *cfg, const Block *block) {
  const Loop *loop = cfg_info(cfg, block)->loop;
  block_each_edge (edge, block)
    if (loop && !loop_contains(cfg, loop, edge->to))
      return true;
  return false;
}

static bool is_tracked(void *context, Expr e) {
  const SystemSlice *slice = context;
  return is_variable(e) && map_get(&slice->by_atom, e->id);
}

static void find_signed_values(SystemSlice *slice) {
  vec_each (block, &slice->blocks)
    block_each_op (op, *block) {
      bool is_signed = op->code == OP_ICMP ? predicate_signedness(op->data.predicate) == SIGNED
                                           : op_is(op, TRAIT_BINARY) &&
                                                 (op->flags & (FLAG_NSW | FLAG_NUW)) == FLAG_NSW;
      for (uint32_t i = 0; is_signed && i < op->operand_count; i++)
        if (!value_constant(op->operands[i]))
          *map_slot(pool_of(slice)->arena, &slice->signed_values, op->operands[i]->id) = op;
    }
}

static bool is_read_as_signed(const SystemSlice *slice, Expr atom) {
  return map_get(&slice->signed_values, basis_value(slice->basis, atom)->id);
}

// x == y holds under either reading. Under the one that the arithmetic on them uses, nothing wraps.
static Expr equality_rule(Rewriter *rewriter, Expr e) {
  const SystemSlice *slice = rewriter->context;
  ExprPool *pool = rewriter->pool;
  if (e->kind != EXPR_ZERO && e->kind != EXPR_NONZERO)
    return e->width ? NULL : e;
  // A number divides itself, which ends a search for a divisor.
  if (e->kind == EXPR_NONZERO && e->args[0]->kind == EXPR_MOD &&
      !expr_is_const(e->args[0]->args[1]))
    return expr_and(pool, e, expr_ne(pool, e->args[0]->args[0], e->args[0]->args[1]));
  Expr x = expr_term(e->args[0], expr_term_count(e->args[0]) - 1).atom,
       y = expr_sub(pool, x, e->args[0]);
  if (x->kind != EXPR_ZEXT)
    return e;
  uint32_t width = x->args[0]->width;
  bool is_alike =
      y->kind == EXPR_ZEXT
          ? y->args[0]->width == width
          : expr_is_const(y) &&
                interval_contains(interval_of_type(pool->arena, width, UNSIGNED), y->value);
  if (!is_alike ||
      !(is_read_as_signed(slice, x) || (!expr_is_const(y) && is_read_as_signed(slice, y))))
    return e;
  return expr_sign_test(
      pool, e->kind,
      expr_sub(pool, expr_wrap(pool, x, width, SIGNED), expr_wrap(pool, y, width, SIGNED)));
}

Expr slice_read_alike(SystemSlice *slice, Expr condition) {
  return rewrite(&(Rewriter){pool_of(slice), equality_rule, slice, .first_leaf = 1}, condition);
}

// Nothing is assumed for the sake of a branch that leaves no loop.
static Expr condition_of(SystemSlice *slice, const Edge *edge) {
  Basis *basis = slice->basis;
  Expr condition = analysis_plain_edge(basis->analysis, edge);
  Licence licence = basis->licence;
  if (!condition)
    return NULL;
  condition = with_measures(basis, slice_read_alike(slice, condition));
  if (licence == LICENCE_ASSUMPTIONS && !is_exit(basis->cfg, edge->from))
    basis->licence = LICENCE_MEASURES;
  condition = basis_resolve(basis, condition);
  basis->licence = licence;
  return condition;
}

// The branches that steer a loop add to the slice. Any other only tells of values that are in it.
static void add_branch(SystemSlice *slice, const Block *block, bool adds_values) {
  const Cfg *cfg = slice->basis->cfg;
  ExprPool *pool = pool_of(slice);
  if (block_edge_count(block) < 2 || (adds_values && !cfg_info(cfg, block)->loop))
    return;
  block_each_edge (edge, block) {
    Expr condition =
        map_get(&slice->conditions, (uintptr_t)edge) ? NULL : condition_of(slice, edge);
    if (!condition)
      continue;
    bool is_wanted =
        adds_values ? is_exit(cfg, block) || !expr_find(pool, condition, 1, is_data_of_loop, slice)
                    : expr_is_const(condition) || expr_find(pool, condition, 1, is_tracked, slice);
    if (!is_wanted)
      continue;
    *map_slot(pool->arena, &slice->conditions, (uintptr_t)edge) = (void *)condition;
    track(slice, condition, block);
  }
}

static void find_blocks(SystemSlice *slice, const UseVec *uses) {
  const Cfg *cfg = slice->basis->cfg;
  uint32_t first = slice->scope ? block_order(cfg, slice->scope->header) : 0, last = first;
  vec_each (loop, &cfg->loops) {
    uint32_t end = block_order(cfg, vec_last(&(*loop)->blocks));
    if (end > last && (!slice->scope || loop_encloses(slice->scope, *loop)))
      last = end;
  }
  vec_each (use, uses)
    if (!slice->scope && block_order(cfg, use->block) > last)
      last = block_order(cfg, use->block);
  for (uint32_t i = first; i <= last; i++)
    if (!slice->scope || loop_contains(cfg, slice->scope, cfg->blocks.at[i]))
      vec_push(pool_of(slice)->arena, &slice->blocks, cfg->blocks.at[i]);
}

void slice_find(SystemSlice *slice, const UseVec *uses) {
  find_blocks(slice, uses);
  find_signed_values(slice);
  vec_each (use, uses)
    if (!slice->scope || loop_contains(slice->basis->cfg, slice->scope, use->block))
      track(slice, use->term, use->block);
  uint32_t followed = 0;
  for (int adds_values = 1; adds_values >= 0; adds_values--) {
    vec_each (block, &slice->blocks)
      add_branch(slice, *block, adds_values);
    while (followed < slice->tracked.count)
      follow(slice, slice->tracked.at[followed++]);
  }
}

SystemSlice slice_of_function(Basis *basis) {
  SystemSlice slice = {basis, .blocks = basis->cfg->blocks};
  find_signed_values(&slice);
  return slice;
}

ExprVec slice_guards(SystemSlice *slice, const Block *block) {
  Basis *basis = slice->basis;
  ExprVec guard = {0};
  for (uint32_t steps = 0; block && steps < MAX_GUARD_DISTANCE;
       steps++, block = cfg_info(basis->cfg, block)->dominator) {
    Expr test = analysis_plain_entry(basis->analysis, block);
    if (test && test->size <= MAX_SPLIT_SIZE)
      add_conjuncts(analysis_pool(basis->analysis), &guard,
                    basis_resolve(basis, with_measures(basis, slice_read_alike(slice, test))));
  }
  return guard;
}

static uint32_t last_use_of(const SystemSlice *slice, Expr atom) {
  const Tracked *tracked = map_get(&slice->by_atom, atom->id);
  return tracked ? tracked->last_use : 0;
}

bool slice_covers(const SystemSlice *slice, Use use) {
  uint32_t order = block_order(slice->basis->cfg, use.block);
  ExprVec atoms = atoms_of(slice, use.term);
  vec_each (atom, &atoms)
    if (!leaf_is_fixed(slice->basis, *atom, slice->scope) && last_use_of(slice, *atom) < order)
      return false;
  return order <= block_order(slice->basis->cfg, vec_last(&slice->blocks));
}
