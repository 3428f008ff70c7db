#include "expr/rewrite.h"

#include "base/invariant.h"
#include "expr/node.h"

// A tree this small is cheaper to walk again than to remember.
enum { SMALL_TREE = 12 };

static Expr rebuild_list(ExprPool *pool, Expr e, const Expr *args) {
  Expr result = args[0];
  for (uint32_t i = 1; i < e->count; i++)
    result = e->kind == EXPR_PRODUCT ? expr_mul(pool, result, args[i])
             : e->width              ? expr_connect(pool, e->kind, result, args[i])
                                     : expr_extremum(pool, e->kind, result, args[i]);
  return result;
}

static Expr rebuild_sum(ExprPool *pool, Expr e, const Expr *args) {
  SumBuilder sum;
  sum_start(&sum, pool, e->value);
  for (uint32_t i = 0; i < e->count; i++)
    sum_add(&sum, e->coefficients[i], args[i]);
  return sum_finish(&sum);
}

Expr expr_rebuild(ExprPool *pool, Expr e, const Expr *args) {
  switch (e->kind) {
  case EXPR_CONST:
  case EXPR_SYMBOL:
  case EXPR_ITERATION:
    return node_intern(pool, &(NodeKey){e->kind, e->width, e->leaf, .value = e->value});
  case EXPR_TRUNC:
    return expr_trunc(pool, args[0], e->width);
  case EXPR_ZEXT:
  case EXPR_SEXT:
    return expr_lift(pool, args[0], e->kind == EXPR_SEXT ? SIGNED : UNSIGNED);
  case EXPR_SUM:
    return rebuild_sum(pool, e, args);
  case EXPR_PRODUCT:
  case EXPR_MIN:
  case EXPR_MAX:
  case EXPR_ALL:
  case EXPR_ANY:
    return rebuild_list(pool, e, args);
  case EXPR_FLOORDIV:
    return expr_floordiv(pool, args[0], args[1]);
  case EXPR_MOD:
    return expr_mod(pool, args[0], args[1]);
  case EXPR_TRUNCDIV:
    return expr_truncdiv(pool, args[0], args[1]);
  case EXPR_SELECT:
    return expr_select(pool, args[0], args[1], args[2]);
  case EXPR_BINOMIAL:
    return expr_binomial(pool, args[0], (uint32_t)int_to_int64(args[1]->value));
  case EXPR_ISQRT:
  case EXPR_POPCOUNT:
  case EXPR_CTTZ:
    return expr_unary(pool, e->kind, args[0]);
  case EXPR_NONNEGATIVE:
  case EXPR_ZERO:
  case EXPR_NONZERO:
    return expr_sign_test(pool, e->kind, args[0]);
  default:
    return expr_binary(pool, e->kind, args[0], args[1]);
  }
}

Expr rewrite_operands(Rewriter *rewriter, Expr e) {
  Expr few[6];
  Expr *args = e->count <= countof(few) ? few : arena_array(rewriter->pool->arena, Expr, e->count);
  bool is_same = !rewriter->copies;
  for (uint32_t i = 0; i < e->count; i++) {
    args[i] = e->args[i]->leaf < rewriter->first_leaf ? e->args[i] : rewrite(rewriter, e->args[i]);
    is_same &= args[i] == e->args[i];
  }
  return is_same ? e : expr_rebuild(rewriter->pool, e, args);
}

Expr rewrite(Rewriter *rewriter, Expr e) {
  if (e->leaf < rewriter->first_leaf)
    return e;
  bool remembers = e->size > SMALL_TREE;
  Expr result = remembers ? map_get(&rewriter->memo, e->id) : NULL;
  if (result)
    return result;
  result = rewriter->rule(rewriter, e);
  if (!result)
    result = rewrite_operands(rewriter, e);
  if (remembers)
    *map_slot(rewriter->pool->arena, &rewriter->memo, e->id) = (void *)result;
  return result;
}

static Expr replace_rule(Rewriter *rewriter, Expr e) {
  const Expr *pair = rewriter->context;
  if ((e->leaves & pair[0]->leaves) != pair[0]->leaves)
    return e;
  return e == pair[0] ? pair[1] : NULL;
}

Expr expr_replace(ExprPool *pool, Expr e, Expr from, Expr to) {
  INVARIANT(from->leaf && from->width == to->width);
  if (e == from || (e->leaves & from->leaves) != from->leaves)
    return e == from ? to : e;
  Rewriter rewriter = {pool, replace_rule, (Expr[]){from, to}, .first_leaf = from->leaf};
  return rewrite(&rewriter, e);
}

typedef struct {
  Arena *arena;
  uint32_t first_leaf;
  ExprTest *test;
  void *context;
  Map seen;
} Search;

static bool was_seen(Search *search, Expr e) {
  void **seen = map_slot(search->arena, &search->seen, e->id);
  bool was = *seen;
  *seen = search;
  return was;
}

static Expr find(Search *search, Expr e) {
  for (;; e = e->args[e->count - 1]) {
    if (e->leaf < search->first_leaf || (e->size > 4 * SMALL_TREE && was_seen(search, e)))
      return NULL;
    if (search->test(search->context, e))
      return e;
    if (!e->count)
      return NULL;
    for (uint32_t i = 0; i + 1 < e->count; i++) {
      Expr found = e->args[i]->leaf < search->first_leaf ? NULL : find(search, e->args[i]);
      if (found)
        return found;
    }
  }
}

Expr expr_find(ExprPool *pool, Expr e, uint32_t first_leaf, ExprTest *test, void *context) {
  if (e->leaf < first_leaf)
    return NULL;
  return find(&(Search){pool->arena, first_leaf, test, .context = context}, e);
}

static bool is_same_node(void *context, Expr e) {
  return e == context;
}

bool expr_mentions(ExprPool *pool, Expr e, Expr part) {
  if (e->leaf == part->leaf && expr_is_leaf(part))
    return true;
  return (e->leaves & part->leaves) == part->leaves &&
         expr_find(pool, e, part->leaf, is_same_node, (void *)part);
}

typedef struct {
  Arena *arena;
  ExprVec *leaves;
} Collector;

static bool collect(void *context, Expr e) {
  Collector *collector = context;
  if (!expr_is_leaf(e))
    return false;
  vec_each (leaf, collector->leaves) {
    if (*leaf == e)
      return false;
  }
  vec_push(collector->arena, collector->leaves, e);
  return false;
}

void expr_collect_leaves(ExprPool *pool, Expr e, ExprVec *leaves) {
  expr_find(pool, e, 1, collect, &(Collector){pool->arena, leaves});
}
