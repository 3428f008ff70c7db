#include "scev/enumerate.h"

#include "expr/rewrite.h"
#include "memory/environment.h"
#include "scev/guards.h"
#include "scev/translate.h"

// A load from a constant.
typedef struct {
  const Op *load;
  const Global *table;
  Expr address;
} Entry;

typedef struct {
  Analysis *analysis;
  Expr iteration;
  Int value;         // of the iteration
  Map entries;       // by leaf
  const Entry *read; // whose address is being evaluated; or NULL
} Pass;

// Within an address, the table is taken to lie at 0, which leaves the offset.
static bool value_in_pass(void *context, Expr leaf, Int *value) {
  const Pass *pass = context;
  Analysis *a = pass->analysis;
  *value = leaf == pass->iteration ? pass->value : INT_ZERO;
  if (leaf == pass->iteration)
    return true;
  if (pass->read) {
    const Value *symbol = analysis_value_of(a, leaf);
    const Op *global = symbol ? value_def_if(symbol, OP_GLOBAL) : NULL;
    return global && global->data.global == pass->read->table;
  }
  Pass lookup = *pass;
  lookup.read = map_get(&pass->entries, leaf->leaf);
  Int offset;
  return lookup.read &&
         expr_evaluate(a->arena, lookup.read->address, value_in_pass, &lookup, &offset) &&
         int_sign(offset) >= 0 && int_fits_int64(offset) &&
         function_read_constant(a->function, a->arena, lookup.read->table, offset.low,
                                lookup.read->load->data.access.bytes, value);
}

// The address must be the table's own plus an offset that does not depend on where that lies.
static bool is_offset_from_table(Analysis *a, const Entry *entry) {
  uint32_t bases = 0;
  for (uint32_t i = 0; i < expr_term_count(entry->address); i++) {
    Term term = expr_term(entry->address, i);
    const Value *base = lifted_value(a, term.atom);
    ExprVec leaves = {0};
    if (base && value_def_if(base, OP_GLOBAL) && int_is(term.coefficient, 1))
      bases++;
    else
      expr_collect_leaves(a->pool, term.atom, &leaves);
    vec_each (leaf, &leaves)
      if ((*leaf)->kind != EXPR_ITERATION)
        return false;
  }
  return bases == 1;
}

static bool note_entry(Pass *pass, const Loop *loop, Expr leaf) {
  Analysis *a = pass->analysis;
  const Value *value = analysis_value_of(a, leaf);
  const Op *load = value ? value_def_if(value, OP_LOAD) : NULL;
  if (!load || load->flags & FLAG_ORDERED || value->type->kind != TYPE_INTEGER ||
      value->width != 8 * load->data.access.bytes || loop_of(a, load->block) != loop)
    return false;
  const Op *table = memory_object(a->memory, load->operands[0]);
  if (!table || table->code != OP_GLOBAL || !table->data.global->is_constant)
    return false;
  move_to_start(a, load->block);
  Entry entry = {load, table->data.global,
                 facts_simplify(a->facts, value_view(a, load->operands[0], UNSIGNED))};
  *map_slot(a->arena, &pass->entries, leaf->leaf) = arena_copy(a->arena, &entry, sizeof entry);
  return is_offset_from_table(a, &entry);
}

Expr sum_by_enumeration(Analysis *a, const LoopState *state, Expr term, Expr passes) {
  if (!expr_is_const(passes) || int_less(int_of(MAX_LOOP_STEPS / term->size), passes->value))
    return NULL;
  Pass pass = {a, state->iteration, .value = INT_ZERO};
  ExprVec leaves = {0};
  expr_collect_leaves(a->pool, term, &leaves);
  vec_each (leaf, &leaves)
    if (*leaf != pass.iteration && !note_entry(&pass, state->loop, *leaf))
      return NULL;
  // Without a table there is a count for each iteration, which only given values make worth adding.
  if (!pass.entries.count && !a->tracks_everything)
    return NULL;
  Int sum = INT_ZERO, value;
  for (; int_less(pass.value, passes->value); pass.value = int_plus(a->arena, pass.value, 1)) {
    if (!expr_evaluate(a->arena, term, value_in_pass, &pass, &value))
      return NULL;
    sum = int_add(a->arena, sum, value);
  }
  return expr_const(a->pool, sum);
}
