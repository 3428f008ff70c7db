#include "cost/basis.h"

#include "base/limits.h"
#include "cost/changes.h"
#include "cost/measures.h"
#include "expr/rewrite.h"
#include "prepare/prepare.h"
#include "scev/plain.h"

// The analysis numbers its leaves from 1, and has fewer than this.
enum { FIRST_DATUM = 1 << 30 };
// No object has 2^62 bytes, and a sum of a measure and an offset then fits any pointer.
enum { MEASURE_WIDTH = 62 };

Basis *basis_new(Analysis *analysis, const Function *function, const Cfg *cfg, const Loop *scope) {
  Basis basis = {analysis, function, cfg, scope, .condition = analysis_pool(analysis)->always};
  return arena_copy(function->ir->arena, &basis, sizeof basis);
}

bool basis_allows(Basis *basis, Licence needed) {
  basis->was_refused |= basis->licence < needed;
  return basis->licence >= needed;
}

const Datum *basis_datum(const Basis *basis, Expr leaf) {
  return leaf->leaf >= FIRST_DATUM && leaf->leaf - FIRST_DATUM < basis->data.count
             ? basis->data.at[leaf->leaf - FIRST_DATUM]
             : NULL;
}

const Value *basis_value(const Basis *basis, Expr leaf) {
  const Datum *datum = basis_datum(basis, leaf);
  return datum ? datum->value
               : analysis_value_of(basis->analysis,
                                   expr_is_lifted_symbol(leaf) ? leaf->args[0] : leaf);
}

Expr datum_base(const Basis *basis, const Datum *datum, int64_t *offset) {
  Expr address = datum->address;
  Term term = expr_term_count(address) == 1 ? expr_term(address, 0) : (Term){0};
  if (!term.atom || !expr_is_lifted_symbol(term.atom) || !int_is(term.coefficient, 1))
    return NULL;
  Int bytes =
      int_wrap(basis->function->ir->arena, address->value, term.atom->args[0]->width, SIGNED);
  if (!int_fits_int64(bytes) || basis_value(basis, term.atom)->type->kind != TYPE_POINTER)
    return NULL;
  *offset = int_to_int64(bytes);
  return term.atom;
}

const Block *basis_home(const Basis *basis, Expr leaf) {
  if (leaf->kind == EXPR_ITERATION)
    return analysis_loop_of(basis->analysis, leaf)->header;
  const Datum *datum = basis_datum(basis, leaf);
  if (datum && (datum->kind != DATUM_LENGTH || is_fixed_in(basis, datum->address, basis->scope)))
    return NULL;
  const Value *value = basis_value(basis, leaf);
  return value->def || value->owner != basis->cfg->blocks.at[0] ? value_block(value) : NULL;
}

bool leaf_is_fixed(const Basis *basis, Expr leaf, const Loop *loop) {
  const Block *home = basis_home(basis, leaf);
  if (home)
    return loop && !loop_contains(basis->cfg, loop, home);
  const Value *value = basis_value(basis, leaf);
  return !value_def_if(value, OP_UNDEF) && !value_def_if(value, OP_POISON);
}

typedef struct {
  const Basis *basis;
  const Loop *loop;
} Within;

static bool is_varying_leaf(void *context, Expr e) {
  const Within *within = context;
  return expr_is_leaf(e) && !leaf_is_fixed(within->basis, e, within->loop);
}

bool is_fixed_in(const Basis *basis, Expr e, const Loop *loop) {
  return !expr_find(analysis_pool(basis->analysis), e, 1, is_varying_leaf, &(Within){basis, loop});
}

// ---- Data ----

static Expr symbol_for(Basis *basis, Datum datum) {
  ExprPool *pool = analysis_pool(basis->analysis);
  uint32_t width = datum.kind == DATUM_READ ? datum.value->width : MEASURE_WIDTH;
  // Flags decide whether an address is written with a wrap.
  Int modulus = int_pow2(
      pool->arena, (datum.kind == DATUM_READ ? datum.value->def->operands[0] : datum.value)->width);
  datum.address = expr_residue(pool, datum.address, modulus);
  vec_each (known, &basis->data)
    if ((*known)->kind == datum.kind && (*known)->address == datum.address &&
        (*known)->link == datum.link && (*known)->symbol->width == width)
      return (*known)->symbol;
  datum.symbol = expr_symbol(pool, FIRST_DATUM + basis->data.count, width);
  vec_push(pool->arena, &basis->data, arena_copy(pool->arena, &datum, sizeof datum));
  return datum.symbol;
}

Expr basis_add(Basis *basis, Datum datum) {
  return expr_lift(analysis_pool(basis->analysis), symbol_for(basis, datum), UNSIGNED);
}

void basis_assume_stable(Basis *basis, Expr lifted) {
  expr_collect_leaves(analysis_pool(basis->analysis), lifted, &basis->stable);
}

bool basis_sees_entry(Basis *basis, const Op *reader, const Value *address, bool *is_assumed) {
  if (!basis->changes)
    basis->changes = changes_new(analysis_memory(basis->analysis), basis->scope);
  ReadStability stability = changes_before(basis->changes, reader, address);
  *is_assumed = stability != READ_INVARIANT;
  return stability == READ_INVARIANT ||
         (stability == READ_UNSURE && basis_allows(basis, LICENCE_ASSUMPTIONS));
}

// The symbol of the datum that a load gives; or NULL.
static Expr resolved_load(Basis *basis, const Op *load) {
  // Of a loop, preparation has found out which reads matter and may be stable.
  const HoistedRead *hoisted =
      basis->scope ? prepared_hoisted(basis->cfg, basis->scope, op_result(load)) : NULL;
  if (basis->scope && (!hoisted || hoisted->stability > READ_UNSURE))
    return NULL;
  Expr address = load->operands[0]->width ? basis_plain(basis, load->operands[0], UNSIGNED) : NULL;
  bool is_assumed;
  if (!address || !is_fixed_in(basis, address, basis->scope) ||
      !basis_sees_entry(basis, load, NULL, &is_assumed))
    return NULL;
  Expr symbol = symbol_for(basis, (Datum){DATUM_READ, op_result(load), .address = address});
  if (is_assumed)
    basis_assume_stable(basis, symbol);
  return symbol;
}

static Expr resolve_rule(Rewriter *rewriter, Expr e) {
  Basis *basis = rewriter->context;
  if (e->kind != EXPR_SYMBOL || basis_datum(basis, e))
    return NULL;
  const Op *op = prepared_original(basis_value(basis, e))->def;
  if (!op || (op->code != OP_LOAD && op->code != OP_CALL) || basis->depth == MAX_INPUT_LOADS ||
      leaf_is_fixed(basis, e, basis->scope))
    return e;
  basis->depth++;
  Expr found = op->code == OP_LOAD ? resolved_load(basis, op) : result_of_strlen(basis, op);
  basis->depth--;
  return !found ? e : found->width ? found : expr_trunc(rewriter->pool, found, e->width);
}

// A measure is narrower than the result of strlen, so neither lift of that is a wrap.
static Expr resolve_lifted_rule(Rewriter *rewriter, Expr e) {
  if (!expr_is_lifted_symbol(e))
    return resolve_rule(rewriter, e);
  Expr found = resolve_rule(rewriter, e->args[0]);
  if (!found || found == e->args[0])
    return e;
  return found->kind == EXPR_TRUNC && found->width > MEASURE_WIDTH
             ? found->args[0]
             : expr_lift(rewriter->pool, found, e->kind == EXPR_SEXT);
}

Expr basis_resolve(Basis *basis, Expr e) {
  return rewrite(
      &(Rewriter){analysis_pool(basis->analysis), resolve_lifted_rule, basis, .first_leaf = 1}, e);
}

Expr basis_plain(Basis *basis, const Value *value, Signedness signedness) {
  return basis_resolve(basis, analysis_plain_value(basis->analysis, value, signedness));
}

Expr basis_without_result(Basis *basis, Expr e) {
  ExprPool *pool = analysis_pool(basis->analysis);
  for (uint32_t i = 0; basis->most_result && i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    const Op *call = expr_is_lifted_symbol(term.atom) && !basis_datum(basis, term.atom)
                         ? value_def_if(prepared_original(basis_value(basis, term.atom)), OP_CALL)
                         : NULL;
    Expr most = call ? basis->most_result(basis->results, call, term) : NULL;
    if (most)
      return expr_add_scaled(pool, expr_without(pool, e, term),
                             int_abs(pool->arena, term.coefficient), most);
  }
  return NULL;
}

Expr basis_incoming(Basis *basis, const Edge *edge, Expr atom) {
  ExprPool *pool = analysis_pool(basis->analysis);
  if (atom->kind == EXPR_ITERATION)
    return cfg_dominates(basis->cfg, edge->to, edge->from) ? expr_plus(pool, atom, 1) : pool->zero;
  const Value *argument = edge->arguments.at[basis_value(basis, atom)->index];
  const Datum *datum = basis_datum(basis, atom);
  return datum ? list_length(basis, argument, datum->link)
               : basis_plain(basis, argument, atom->kind == EXPR_SEXT);
}
