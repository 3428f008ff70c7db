#include "report/input_names.h"

#include "expr/rewrite.h"
#include "prepare/prepare.h"
#include "report/names.h"

static bool is_inside(const InputClaim *claim, const Value *value) {
  return loop_contains(claim->subject->cfg, claim->loop, value_block(value));
}

static bool is_stand_in(const Value *value) {
  return value_def_if(value, OP_LOAD) && value->def->flags & FLAG_STAND_IN;
}

static const Value *stable_read_for(const InputClaim *claim, const Value *value) {
  vec_each (read, &claim->stable) {
    const HoistedRead *hoisted = prepared_hoisted(claim->subject->cfg, claim->loop, *read);
    if (hoisted && hoisted->on_entry == value && (hoisted->comes_first || is_stand_in(value)))
      return *read;
  }
  return NULL;
}

// The value of the input that `value` goes by; NULL if there is none.
static const Value *namesake(const InputClaim *claim, const Value *value) {
  const Cfg *cfg = claim->subject->cfg;
  const Block *header = claim->loop->header;
  if (value_def_if(value, OP_HOISTED)) {
    const Value *read = prepared_original(value);
    bool is_known = is_inside(claim, read) || cfg_dominates(cfg, value_block(read), header);
    return is_known ? namesake(claim, read) : NULL;
  }
  if (!prepared_is_made(cfg, value) || !value_block(value))
    return value;
  const Value *found = is_inside(claim, value) ? NULL : prepared_reading(cfg, value, header);
  found = found ? found : prepared_reading_within(cfg, value, claim->loop);
  found = found ? found : stable_read_for(claim, value);
  return found && found->def && prepared_is_made(cfg, found) ? namesake(claim, found) : found;
}

Str input_name(const InputClaim *claim, const Value *value) {
  const Value *known = namesake(claim, value);
  return known || !value->def ? value_spelling(claim->subject, known ? known : value)
                              : value_made_up_name(claim->subject, value);
}

static bool lists(const InputClaim *claim, const ValueVec *reads, const Value *value) {
  vec_each (read, reads)
    if (*read == value ||
        (namesake(claim, *read) && namesake(claim, *read) == namesake(claim, value)))
      return true;
  return false;
}

// A read that does not change may still differ from what was there on entry.
static void require_agreement(InputClaim *claim, const Value *read) {
  Analysis *analysis = claim->subject->analysis;
  ExprPool *pool = analysis_pool(analysis);
  const HoistedRead *hoisted = prepared_hoisted(claim->subject->cfg, claim->loop, read);
  const Value *on_entry = hoisted ? hoisted->on_entry : NULL;
  if (!on_entry || hoisted->comes_first || namesake(claim, on_entry) == namesake(claim, read))
    return;
  Expr expected = value_constant(on_entry)
                      ? expr_const(pool, *value_constant(on_entry))
                      : expr_lift(pool, analysis_symbol(analysis, on_entry), UNSIGNED);
  Expr agree = expr_eq(pool, expr_lift(pool, analysis_symbol(analysis, read), UNSIGNED), expected);
  claim->condition = claim->condition ? expr_and(pool, claim->condition, agree) : agree;
}

static void list_invariant_reads(InputClaim *claim, Expr e) {
  Analysis *analysis = claim->subject->analysis;
  ExprVec leaves = {0};
  if (e && expr_has_kind(e, EXPR_SYMBOL))
    expr_collect_leaves(analysis_pool(analysis), e, &leaves);
  vec_each (leaf, &leaves) {
    const Value *value = analysis_value_of(analysis, *leaf);
    const Value *known = value ? namesake(claim, value) : NULL;
    if (known && is_inside(claim, known) && !lists(claim, &claim->stable, value) &&
        !lists(claim, &claim->invariant, value))
      vec_push(claim->subject->arena, &claim->invariant, (Value *)value);
  }
}

InputClaim input_claim(Subject *subject, const Loop *loop, const Claim *claim) {
  InputClaim result = {subject, loop, .condition = claim->condition};
  vec_each (read, &claim->stable) {
    const Value *original = prepared_original(*read);
    if (!is_stand_in(original) && !lists(&result, &result.stable, original))
      vec_push(subject->arena, &result.stable, (Value *)original);
  }
  vec_each (read, &result.stable)
    require_agreement(&result, *read);
  list_invariant_reads(&result, claim->count);
  list_invariant_reads(&result, result.condition);
  return result;
}
