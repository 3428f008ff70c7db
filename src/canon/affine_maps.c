// Brings the maps of every affine operation to their simplest: composed with the operations that
// give their operands, simplified by what is known there, and without needless results or operands.
#include "affine/transform.h"
#include "canon/affine.h"
#include "canon/canon.h"
#include "ir/values.h"

enum { MAX_MERGED_RESULTS = 12, MAX_FOLLOWED_DEPTH = 3 };
// Composing takes time in the square of the inputs, and along a chain of sums they only grow.
enum { MAX_COMPOSED_INPUTS = 16 };
// The steps for all the maps of a function.
enum { BASE_STEPS = 4000000, STEPS_PER_OP = 300 };

void allow_affine_work(Ir *ir, uint32_t op_count) {
  if (!ir->pool)
    return;
  ir->pool->budget.task = UNLIMITED;
  BudgetLimit limit = {BASE_STEPS + (uint64_t)STEPS_PER_OP * op_count, "steps for affine maps"};
  budget_open_with(&ir->pool->budget, limit);
}

// A map with its operands, and what is made of its results.
typedef struct {
  const Op *user;
  AffineMap map;
  Value *const *operands;
  OpCode combination; // AFFINE_MIN or AFFINE_MAX of each group, AFFINE_IF, or else AFFINE_APPLY
  MixedVec groups;    // how many results each has; none for one group of all
} AffineValueMap;

// ---- Composition ----

// Each value once, as a symbol if it is used as one anywhere.
typedef struct {
  ValueVec values;
  Map symbols, forms;          // by value
  bool only_top_level_symbols; // only what is defined at the top of the function may be a symbol
} Inputs;

static bool is_top_level(const Value *value) {
  const Block *block = value_block(value);
  return block && block->region->parent && block->region->parent->code == OP_FUNC;
}

// Loops, guards and subscripts take valid dimensions and symbols only; the others take any index.
static bool needs_valid_operands(const Op *op) {
  return !op_is(op, TRAIT_PURE);
}

// Whether the operands of `inner` are sure to be valid wherever its result is. An operation that
// we do not know may open a new scope, in which all that it defines is a symbol.
static bool may_move_operands(const Op *inner, const Op *user) {
  const Op *parent = op_parent(inner);
  bool may_be_scope = needs_valid_operands(user) && parent && parent->code == OP_OTHER;
  for (uint32_t i = 0; may_be_scope && i < inner->operand_count; i++)
    if (value_block(inner->operands[i]) != inner->block && !is_top_level(inner->operands[i]))
      return false;
  return true;
}

// The constant that may stand in a form for `value`, or NULL.
static Form constant_form(ExprPool *pool, const Value *value) {
  int64_t number;
  return value_as_int64(value, &number) ? form_of(pool, expr_int(pool, number), 0) : NULL;
}

static void note_input(Ir *ir, Inputs *inputs, Value *value, bool is_symbol) {
  if (constant_form(ir->pool, value))
    return;
  void **seen = map_slot(ir->arena, &inputs->forms, value->id);
  if (!*seen)
    vec_push(ir->arena, &inputs->values, value);
  *seen = value;
  if (is_symbol && (!inputs->only_top_level_symbols || is_top_level(value)))
    *map_slot(ir->arena, &inputs->symbols, value->id) = value;
}

// The operands of a valid symbol are valid symbols, so they take its role if `user` demands one.
static void note_operands(Ir *ir, Inputs *inputs, const Op *inner, const Op *user, bool as_symbol) {
  for (uint32_t i = 0; i < inner->operand_count; i++)
    note_input(ir, inputs, inner->operands[i],
               i >= inner->data.affine->map.dimensions ||
                   (as_symbol && (needs_valid_operands(user) || is_top_level(inner->operands[i]))));
}

// Numbers the inputs, dimensions first, and gives `applied` them and no results.
static void number_inputs(Ir *ir, Inputs *inputs, AffineValueMap *applied) {
  ValueVec operands = {0};
  applied->map = (AffineMap){0};
  for (int symbols = 0; symbols < 2; symbols++)
    vec_each (value, &inputs->values) {
      if ((map_get(&inputs->symbols, (*value)->id) != NULL) != symbols)
        continue;
      Form form = form_input(ir->pool, operands.count);
      *map_slot(ir->arena, &inputs->forms, (*value)->id) = (void *)form;
      vec_push(ir->arena, &operands, *value);
      ++*(symbols ? &applied->map.symbols : &applied->map.dimensions);
    }
  applied->operands = operands.at;
}

static Form *input_forms(Ir *ir, const Inputs *inputs, Value *const *values, uint32_t count) {
  Form *forms = arena_array(ir->arena, Form, count);
  for (uint32_t i = 0; i < count; i++) {
    forms[i] = map_get(&inputs->forms, values[i]->id);
    forms[i] = forms[i] ? forms[i] : constant_form(ir->pool, values[i]);
  }
  return forms;
}

// Folds constant operands in and merges equal ones. With `inner`, an affine.apply, min or max, its
// operands become operands too, and `*inner_map` is its map over them all. The result of an
// affine.apply is replaced by that. Changes nothing if the outcome would be no affine map.
static bool try_rebuild_operands(Ir *ir, Inputs inputs, AffineValueMap *applied, const Op *inner,
                                 AffineMap *inner_map) {
  const AffineValueMap old = *applied;
  uint32_t count = affine_map_inputs(&old.map);
  for (uint32_t i = 0; i < count; i++) {
    bool is_inner = inner && old.operands[i]->def == inner, is_symbol = i >= old.map.dimensions;
    if (is_inner)
      note_operands(ir, &inputs, inner, old.user, is_symbol);
    if (!is_inner || inner->code != OP_AFFINE_APPLY)
      note_input(ir, &inputs, old.operands[i], is_symbol);
  }
  AffineValueMap next = old;
  number_inputs(ir, &inputs, &next);
  uint32_t dimensions = next.map.dimensions, symbols = next.map.symbols;
  if (inner && !affine_map_compose(ir->pool, &inner->data.affine->map,
                                   input_forms(ir, &inputs, inner->operands, inner->operand_count),
                                   dimensions, symbols, inner_map))
    return false;
  if (inner && inner->code == OP_AFFINE_APPLY)
    *map_slot(ir->arena, &inputs.forms, op_result(inner)->id) = (void *)inner_map->forms.at[0];
  if (!affine_map_compose(ir->pool, &old.map, input_forms(ir, &inputs, old.operands, count),
                          dimensions, symbols, &next.map))
    return false;
  *applied = next;
  return true;
}

// MLIR rejects an affine.apply with a symbol that is computed from an induction variable. A later
// rewrite may replace an operand by such a value, so operands become dimensions where they can.
static bool rebuild_operands(Ir *ir, AffineValueMap *applied, const Op *inner,
                             AffineMap *inner_map) {
  return (!needs_valid_operands(applied->user) &&
          try_rebuild_operands(ir, (Inputs){.only_top_level_symbols = true}, applied, inner,
                               inner_map)) ||
         try_rebuild_operands(ir, (Inputs){0}, applied, inner, inner_map);
}

static void compose_applies(Ir *ir, AffineValueMap *applied) {
  const AffineValueMap old = *applied;
  for (uint32_t i = 0; i < affine_map_inputs(&old.map); i++) {
    const Op *inner = value_def_if(old.operands[i], OP_AFFINE_APPLY);
    if (inner && may_move_operands(inner, old.user) &&
        affine_map_inputs(&applied->map) - 1 + inner->operand_count <= MAX_COMPOSED_INPUTS)
      rebuild_operands(ir, applied, inner, &(AffineMap){0});
  }
}

// min(a, min(b, c)) is min(a, b, c).
static void merge_extrema(Ir *ir, AffineValueMap *applied) {
  bool is_extremum = applied->combination == OP_AFFINE_MIN || applied->combination == OP_AFFINE_MAX;
  for (uint32_t i = applied->map.results.count; is_extremum && !applied->groups.count && i--;) {
    Expr result = applied->map.results.at[i];
    const Op *inner = result->kind == EXPR_SYMBOL
                          ? value_def_if(applied->operands[result->leaf - 1], applied->combination)
                          : NULL;
    AffineMap inner_map;
    if (!inner || !may_move_operands(inner, applied->user) ||
        applied->map.results.count + inner->data.affine->map.results.count > MAX_MERGED_RESULTS ||
        !rebuild_operands(ir, applied, inner, &inner_map))
      continue;
    for (uint32_t j = 0; j < applied->map.results.count; j++)
      if (j != i)
        affine_map_add(ir->pool, &inner_map, applied->map.forms.at[j]);
    applied->map = inner_map;
    return;
  }
}

// ---- Simplification ----

static void prune_groups(Ir *ir, Facts *facts, AffineValueMap *applied) {
  ExprKind kind = applied->combination == OP_AFFINE_MIN ? EXPR_MIN : EXPR_MAX;
  const AffineMap map = applied->map;
  const MixedVec groups = applied->groups;
  applied->map = (AffineMap){.dimensions = map.dimensions, .symbols = map.symbols};
  applied->groups = (MixedVec){0};
  if (!groups.count)
    affine_map_prune(facts, &map, 0, map.results.count, kind, &applied->map);
  for (uint32_t i = 0, first = 0; i < groups.count; first += (uint32_t)groups.at[i++]) {
    uint32_t before = applied->map.results.count;
    affine_map_prune(facts, &map, first, (uint32_t)groups.at[i], kind, &applied->map);
    vec_push(ir->arena, &applied->groups, applied->map.results.count - before);
  }
}

static void simplify(Ir *ir, AffineValueMap *applied) {
  AffineMap *map = &applied->map;
  bool is_set = applied->combination == OP_AFFINE_IF;
  bool has_rivals = !is_set && applied->combination != OP_AFFINE_APPLY &&
                    map->results.count > (applied->groups.count ? applied->groups.count : 1);
  if (!is_set && !has_rivals && affine_map_cost(ir->pool, map) < DIVISION_COST) {
    affine_map_simplify(ir->pool, NULL, map);
    return;
  }
  Facts *facts =
      affine_context_at(ir, applied->user, applied->operands, affine_map_inputs(map)).facts;
  affine_map_assume_defined(facts, map);
  if (is_set)
    affine_set_simplify(facts, map);
  else
    affine_map_simplify(ir->pool, facts, map);
  if (has_rivals)
    prune_groups(ir, facts, applied);
}

// Appends the operands that are left to `operands`. Returns false if the map means the same on the
// same operands, and is no cheaper.
static bool improve(Ir *ir, AffineValueMap *applied, ValueVec *operands) {
  const AffineValueMap old = *applied;
  rebuild_operands(ir, applied, NULL, NULL);
  // An equal map may have larger intermediate values, for which only 64 bits leave room.
  if (ir_index_type(ir)->width == 64 && !budget_is_spent(&ir->pool->budget)) {
    compose_applies(ir, applied);
    merge_extrema(ir, applied);
    simplify(ir, applied);
  }
  uint32_t count = affine_map_inputs(&applied->map), kept = 0;
  const bool *is_kept = affine_map_drop_unused(ir->pool, &applied->map);
  bool is_same = affine_map_equal(&old.map, &applied->map);
  for (uint32_t i = 0; i < count; i++)
    if (is_kept[i]) {
      vec_push(ir->arena, operands, applied->operands[i]);
      is_same = is_same && old.operands[kept++] == applied->operands[i];
    }
  return !is_same || affine_map_cost(ir->pool, &applied->map) < affine_map_cost(ir->pool, &old.map);
}

static bool improve_maps(Builder *b, Op *op) {
  Ir *ir = b->ir;
  bool is_parallel = op->code == OP_AFFINE_PARALLEL,
       is_loop = is_parallel || op->code == OP_AFFINE_FOR;
  bool is_access = op->code == OP_AFFINE_LOAD || op->code == OP_AFFINE_STORE;
  AffineData *data = arena_copy(ir->arena, op->data.affine, sizeof *data);
  if (is_parallel)
    data->parallel = arena_copy(ir->arena, data->parallel, sizeof *data->parallel);
  ValueVec operands = {0};
  uint32_t next = 0;
  for (; is_access && next < (op->code == OP_AFFINE_LOAD ? 1U : 2U); next++)
    vec_push(ir->arena, &operands, op->operands[next]);
  bool is_changed = false;
  for (int upper = 0; upper <= is_loop; upper++) {
    AffineMap *map = upper ? &data->upper : &data->map;
    MixedVec none = {0}, *groups = &none;
    if (is_parallel)
      groups = upper ? &data->parallel->upper_groups : &data->parallel->lower_groups;
    OpCode bound = upper ? OP_AFFINE_MIN : OP_AFFINE_MAX;
    AffineValueMap applied = {op, *map, op->operands + next,
                              is_loop     ? bound
                              : is_access ? OP_AFFINE_APPLY
                                          : op->code,
                              *groups};
    next += affine_map_inputs(map);
    is_changed |= improve(ir, &applied, &operands);
    *map = applied.map, *groups = applied.groups;
  }
  op->data.affine = data;
  if (!is_changed)
    return false;
  for (; next < op->operand_count; next++)
    vec_push(ir->arena, &operands, op->operands[next]);
  op_set_operands(b, op, operands.at, operands.count);
  op_changed(b, op);
  return true;
}

// ---- Operations with one result ----

Value *build_map(Builder *b, OpCode code, AffineMap map, Value *const *operands) {
  Value *result = build_value(b, code, ir_index_type(b->ir), operands, affine_map_inputs(&map));
  result->def->data.affine =
      arena_copy(b->ir->arena, &(AffineData){.map = map}, sizeof(AffineData));
  return result;
}

static bool fold_trivial_map(Builder *b, Op *op) {
  const AffineMap *map = &op->data.affine->map;
  if (map->results.count != 1)
    return false;
  Expr result = map->results.at[0];
  if (result->kind == EXPR_SYMBOL)
    return op_replace_with(b, op, op->operands[result->leaf - 1]);
  if (expr_is_const(result) && int_fits_int64(result->value))
    return op_replace_with(b, op, build_index(b, int_to_int64(result->value)));
  if (op->code == OP_AFFINE_APPLY)
    return false;
  // Unlike an affine.min, an affine.apply may not have a loop's variable among its symbols.
  for (uint32_t i = map->dimensions; i < op->operand_count; i++)
    if (!is_top_level(op->operands[i]))
      return false;
  Value *apply = build_map(b, OP_AFFINE_APPLY, *map, op->operands);
  apply->def->syntax = op->syntax;
  return op_replace_with(b, op, apply);
}

// Whether `value` is the variable of an affine loop, or is affine in one within `depth` operations.
static bool follows_affine_loop(const Value *value, int depth) {
  const Op *def = value->def;
  if (!def) {
    const Op *loop = value->owner->region->parent;
    return loop->code == OP_AFFINE_PARALLEL || (loop->code == OP_AFFINE_FOR && !value->index);
  }
  bool is_affine = def->code == OP_AFFINE_APPLY || def->code == OP_AFFINE_LINEARIZE ||
                   def->code == OP_AFFINE_DELINEARIZE;
  for (uint32_t i = 0; is_affine && depth && i < def->operand_count; i++)
    if (follows_affine_loop(def->operands[i], depth - 1))
      return true;
  return false;
}

// A factor or a divisor cannot become a dimension. If one follows an induction variable, the
// affine.apply is invalid, but an affine.min of the same one result is valid.
static bool rescue_invalid_symbol(Builder *b, Op *op) {
  const AffineMap *map = &op->data.affine->map;
  for (uint32_t i = map->dimensions; i < op->operand_count; i++)
    if (op_parent(op)->code != OP_OTHER && follows_affine_loop(op->operands[i], MAX_FOLLOWED_DEPTH))
      return op_replace_with(b, op, build_map(b, OP_AFFINE_MIN, *map, op->operands));
  return false;
}

const Pattern affine_map_patterns[] = {
    PATTERN_FOR(improve_maps, TRAIT_HAS_MAP),
    PATTERN_FOR(fold_trivial_map, TRAIT_HAS_MAP | TRAIT_PURE),
    PATTERN(rescue_invalid_symbol, OP_AFFINE_APPLY),
    {0},
};

void simplify_affine_structures(Ir *ir, Op *root) {
  static const Pattern *const tables[] = {affine_map_patterns, affine_control_patterns,
                                          affine_index_patterns, NULL};
  apply_patterns(ir, root, tables);
}
