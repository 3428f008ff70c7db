#include "cost/measures.h"

#include "base/limits.h"
#include "cost/changes.h"
#include "expr/rewrite.h"
#include "memory/environment.h"
#include "memory/pointers.h"
#include "scev/plain.h"

static ExprPool *pool_of(const Basis *basis) {
  return analysis_pool(basis->analysis);
}

void note_changed_measure(Basis *basis, Expr measure) {
  Datum *datum = expr_is_lifted_symbol(measure) ? (Datum *)basis_datum(basis, measure) : NULL;
  if (datum && datum->kind == DATUM_STRLEN)
    datum->is_changed = true;
  else if (!expr_is_const(measure))
    basis->changes_links = true;
}

// ---- Strings ----

// What the first edge that is no backedge gives a parameter; or NULL.
static const Value *first_argument(const Cfg *cfg, const Value *parameter) {
  const BlockInfo *info = cfg_info(cfg, parameter->owner);
  vec_each (edge, &info->predecessors)
    if (cfg_info(cfg, (*edge)->from)->order < info->order)
      return (*edge)->arguments.at[parameter->index];
  return NULL;
}

const Value *string_start(Basis *basis, const Value *pointer) {
  for (uint32_t step = 0; pointer && pointer->width && step < MAX_LOOKBACK; step++) {
    bool is_before = basis->scope && !loop_contains(basis->cfg, basis->scope, value_block(pointer));
    if (!is_before && pointer->def && op_moves_address(pointer->def))
      pointer = pointer->def->operands[0];
    else if (is_fixed_in(basis, basis_plain(basis, pointer, UNSIGNED), basis->scope))
      return pointer;
    else
      pointer = pointer->def ? NULL : first_argument(basis->cfg, pointer);
  }
  return NULL;
}

// Of a literal, or another constant; or NULL.
static Expr constant_length(Basis *basis, const Value *start) {
  const Op *op = start ? value_def_if(start, OP_GLOBAL) : NULL;
  const Global *global = op && op->data.global->is_constant ? op->data.global : NULL;
  Int byte;
  for (uint64_t i = 0; global && i < global->bytes && i < MAX_LITERAL_BYTES; i++) {
    if (!function_read_constant(basis->function, pool_of(basis)->arena, global, i, 1, &byte))
      break;
    if (!int_sign(byte))
      return expr_int(pool_of(basis), (int64_t)i);
  }
  return NULL;
}

Expr string_length(Basis *basis, const Value *start, const Op *reader) {
  bool is_assumed;
  Expr constant = basis->scope ? NULL : constant_length(basis, start);
  if (constant)
    return constant;
  if (!start || value_constant(start) || !basis_allows(basis, LICENCE_MEASURES) ||
      !basis_sees_entry(basis, reader, start, &is_assumed))
    return NULL;
  Expr length = basis_add(
      basis, (Datum){DATUM_STRLEN, start, .address = basis_plain(basis, start, UNSIGNED)});
  if (is_assumed)
    basis_assume_stable(basis, length);
  if (!basis->scope && changes_measure_ever(basis->changes, reader, start))
    note_changed_measure(basis, length);
  return length;
}

Expr string_length_at(Basis *basis, const Value *pointer, const Op *reader) {
  const Value *start = string_start(basis, pointer);
  if (!start || basis_plain(basis, start, UNSIGNED) != basis_plain(basis, pointer, UNSIGNED))
    return NULL;
  return string_length(basis, start, reader);
}

Expr result_of_strlen(Basis *basis, const Op *call) {
  bool is_strlen = str_equal(call->data.callee, STR("strlen")) && call->operand_count == 1 &&
                   call->operands[0]->type->kind == TYPE_POINTER;
  return is_strlen ? string_length_at(basis, call->operands[0], call) : NULL;
}

static Expr is_not_terminator(Basis *basis, const Op *load) {
  ExprPool *pool = pool_of(basis);
  const Value *start = string_start(basis, load->operands[0]);
  Expr length = string_length(basis, start, load);
  if (!length)
    return pool->always;
  return expr_ne(pool, analysis_plain_value(basis->analysis, load->operands[0], UNSIGNED),
                 expr_add(pool, analysis_plain_value(basis->analysis, start, UNSIGNED), length));
}

// ---- Lists ----

bool is_link(const Value *value, const Value **node, int64_t *link) {
  const Op *load = value_def_if(value, OP_LOAD);
  if (!load || value->type->kind != TYPE_POINTER || !load->operands[0]->width)
    return false;
  *link = 0;
  *node = load->operands[0];
  for (int64_t offset = 0; (*node)->def && op_moves_address((*node)->def); offset = 0) {
    if ((*node)->def->code == OP_PTR_ADD && !op_constant_offset((*node)->def, &offset))
      return false;
    *link += offset;
    *node = (*node)->def->operands[0];
  }
  return true;
}

static Expr length_after(Basis *basis, const Value *pointer, int64_t link, uint32_t steps) {
  ExprPool *pool = pool_of(basis);
  const Value *node;
  int64_t offset;
  bool is_assumed;
  Expr plain = analysis_plain_value(basis->analysis, pointer, UNSIGNED);
  if (plain == pool->zero)
    return plain;
  pointer = expr_is_lifted_symbol(plain) ? basis_value(basis, plain) : pointer;
  bool is_inside = !basis->scope || loop_contains(basis->cfg, basis->scope, value_block(pointer));
  if (steps < MAX_LOOKBACK && is_inside && is_link(pointer, &node, &offset) && offset == link &&
      basis_sees_entry(basis, pointer->def, node, &is_assumed)) {
    basis->assumes_links |= is_assumed;
    basis->changes_links |=
        !basis->scope && changes_measure_ever(basis->changes, pointer->def, node);
    return expr_plus(pool, length_after(basis, node, link, steps + 1), -1);
  }
  return basis_add(basis,
                   (Datum){DATUM_LENGTH, pointer, basis_resolve(basis, plain), .link = link});
}

// Which list a link belongs to is not known, so once one is taken not to change, all lists are.
Expr list_length(Basis *basis, const Value *pointer, int64_t link) {
  if (!basis_allows(basis, LICENCE_MEASURES))
    return NULL;
  Expr length = length_after(basis, pointer, link, 0);
  for (uint32_t i = 0; basis->assumes_links && i < basis->data.count; i++)
    if (basis->data.at[i]->kind == DATUM_LENGTH && !basis_home(basis, basis->data.at[i]->symbol))
      basis_assume_stable(basis, basis->data.at[i]->symbol);
  return length;
}

Expr list_length_at(Basis *basis, const Value *pointer, int64_t link, const Op *reader) {
  bool is_assumed;
  if (!basis_allows(basis, LICENCE_MEASURES) ||
      !basis_sees_entry(basis, reader, pointer, &is_assumed))
    return NULL;
  ReadStability links = changes_of_links(basis->changes, reader, pointer, link);
  if (links == READ_CHANGES || (links == READ_UNSURE && !basis_allows(basis, LICENCE_ASSUMPTIONS)))
    return NULL;
  basis->assumes_links |= is_assumed || links == READ_UNSURE;
  return list_length(basis, pointer, link);
}

// A link is an offset from which a pointer is loaded out of what a variable points to, and given
// to a variable.
static void note_link(Basis *basis, const Value *argument, bool is_recursive) {
  const Value *node;
  int64_t link;
  if (!is_link(argument, &node, &link) || node->def || basis->links.count == MAX_LIST_LINKS ||
      (!is_recursive && !cfg_info(basis->cfg, node->owner)->loop))
    return;
  vec_each (known, &basis->links)
    if (*known == link)
      return;
  vec_push(pool_of(basis)->arena, &basis->links, link);
}

void note_recursive_argument(Basis *basis, const Value *argument) {
  note_link(basis, argument, true);
}

static void find_links(Basis *basis) {
  vec_each (loop, &basis->cfg->loops)
    if (!basis->scope || loop_encloses(basis->scope, *loop))
      vec_each (block, &(*loop)->blocks)
        block_each_edge (edge, *block)
          vec_each (argument, &edge->arguments)
            note_link(basis, *argument, false);
  basis->has_links = true;
}

static Expr has_a_node(Basis *basis, const Value *pointer) {
  ExprPool *pool = pool_of(basis);
  Expr all = pool->always;
  if (!basis->has_links)
    find_links(basis);
  vec_each (link, &basis->links) {
    const Value *node;
    int64_t offset;
    if ((!pointer->def || (is_link(pointer, &node, &offset) && offset == *link)) &&
        basis_allows(basis, LICENCE_MEASURES))
      all = expr_and(pool, all, expr_le(pool, pool->one, list_length(basis, pointer, *link)));
  }
  return all;
}

// ---- Conditions ----

static bool is_zero_at(void *symbol, Expr leaf, Int *value) {
  *value = INT_ZERO;
  return leaf == symbol;
}

// The value that a comparison is about, if it fails when that is zero; else NULL.
static const Value *nonzero_value(Basis *basis, Expr comparison) {
  ExprPool *pool = pool_of(basis);
  ExprVec leaves = {0};
  Int truth;
  if (comparison->leaves & (comparison->leaves - 1))
    return NULL;
  expr_collect_leaves(pool, comparison, &leaves);
  bool fails = leaves.count == 1 &&
               expr_evaluate(pool->arena, comparison, is_zero_at, (void *)leaves.at[0], &truth) &&
               !int_sign(truth);
  return fails ? basis_value(basis, leaves.at[0]) : NULL;
}

Expr with_measures(Basis *basis, Expr condition) {
  ExprPool *pool = pool_of(basis);

  if (condition->kind == EXPR_ALL || condition->kind == EXPR_ANY) {
    Expr result = with_measures(basis, condition->args[0]);
    for (uint32_t i = 1; i < condition->count; i++)
      result =
          expr_connect(pool, condition->kind, result, with_measures(basis, condition->args[i]));
    return result;
  }
  Expr weaker =
      condition->kind == EXPR_NONNEGATIVE ? basis_without_result(basis, condition->args[0]) : NULL;
  if (weaker)
    return expr_and(pool, condition, expr_le(pool, pool->zero, weaker));
  const Value *value = expr_is_comparison(condition) ? nonzero_value(basis, condition) : NULL;
  if (value && value->type->kind == TYPE_POINTER)
    return expr_and(pool, condition, has_a_node(basis, value));
  bool is_byte = value && value->width == 8 && value_def_if(value, OP_LOAD) &&
                 (!basis->scope || loop_contains(basis->cfg, basis->scope, value->def->block));
  return is_byte ? expr_and(pool, condition, is_not_terminator(basis, value->def)) : condition;
}
