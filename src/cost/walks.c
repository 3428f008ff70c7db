#include "cost/walks.h"

#include "cost/measures.h"
#include "expr/rewrite.h"
#include "scev/plain.h"

// The value whose being zero is the one way out of the loop; or NULL.
static const Value *terminator_of(Basis *basis, const Loop *loop) {
  if (loop->exits.count != 1 || loop->entries.count != 1 || loop->has_irreducible)
    return NULL;
  const Edge *exit = loop->exits.at[0];
  Expr leaves = analysis_plain_edge(basis->analysis, exit);
  if (!leaves || leaves->kind != EXPR_ZERO || !expr_is_lifted_symbol(leaves->args[0]) ||
      cfg_info(basis->cfg, exit->from)->loop != loop ||
      !cfg_dominates_latches(basis->cfg, exit->from, loop))
    return NULL;
  return basis_value(basis, leaves->args[0]);
}

typedef struct {
  Basis *basis;
  const Edge *edge;
  bool is_lost; // something else varies
} PhiTranslation;

static Expr translation_rule(Rewriter *rewriter, Expr e) {
  PhiTranslation *translation = rewriter->context;
  Basis *basis = translation->basis;
  if (!expr_is_lifted_symbol(e) || leaf_is_fixed(basis, e, basis->scope))
    return expr_is_lifted_symbol(e) ? e : NULL;
  const Value *value = basis_value(basis, e);
  translation->is_lost |= value->def || value->owner != translation->edge->to;
  return translation->is_lost ? e : basis_incoming(basis, translation->edge, e);
}

// `e`, a term in the parameters of the header, once the edge is taken; or NULL.
static Expr across(Basis *basis, const Edge *edge, Expr e) {
  PhiTranslation translation = {basis, edge, false};
  e = rewrite(
      &(Rewriter){analysis_pool(basis->analysis), translation_rule, &translation, .first_leaf = 1},
      e);
  return translation.is_lost ? NULL : e;
}

// What `left` is on entry, if each backedge lowers it by one; else NULL. Addresses are compared
// modulo 2^width, since no string is that long.
static Expr counted_down(Basis *basis, Expr left, uint32_t width) {
  ExprPool *pool = analysis_pool(basis->analysis);
  Int modulus = int_pow2(pool->arena, width);
  vec_each (edge, &basis->scope->backedges) {
    Expr next = across(basis, *edge, left);
    if (!next ||
        expr_residue(pool, expr_plus(pool, expr_sub(pool, next, left), 1), modulus) != pool->zero)
      return NULL;
  }
  Expr first = across(basis, basis->scope->entries.at[0], left);
  return first ? expr_residue(pool, first, modulus) : NULL;
}

static Expr of_string(Basis *basis, const Op *load) {
  ExprPool *pool = analysis_pool(basis->analysis);
  const Value *address = load->operands[0], *start = string_start(basis, address);
  if (!start)
    return NULL;
  Expr behind =
      expr_sub(pool, basis_plain(basis, start, UNSIGNED), basis_plain(basis, address, UNSIGNED));
  return counted_down(basis, behind, address->width) == pool->zero
             ? string_length(basis, start, load)
             : NULL;
}

static Expr of_list(Basis *basis, const Value *pointer) {
  const Value *node, *next = pointer;
  int64_t link;
  if (!pointer->def && pointer->owner == basis->scope->header)
    next = basis->scope->backedges.at[0]->arguments.at[pointer->index];
  Expr left = is_link(next, &node, &link) ? list_length(basis, pointer, link) : NULL;
  return left ? counted_down(basis, left, pointer->width) : NULL;
}

Expr trips_of_walk(Basis *basis) {
  const Loop *loop = basis->scope;
  const Value *end = terminator_of(basis, loop);
  if (!end || !loop_contains(basis->cfg, loop, value_block(end)))
    return NULL;
  Expr backedges = end->type->kind == TYPE_POINTER                 ? of_list(basis, end)
                   : end->width == 8 && value_def_if(end, OP_LOAD) ? of_string(basis, end->def)
                                                                   : NULL;
  bool has_last_trip =
      backedges && analysis_exit_ends_a_trip(basis->analysis, loop, loop->exits.at[0]->from);
  return backedges ? expr_plus(analysis_pool(basis->analysis), backedges, has_last_trip) : NULL;
}
