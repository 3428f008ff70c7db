#include "scev/accesses.h"

#include "expr/rewrite.h"
#include "prepare/prepare.h"

bool access_is_promoted(const Access *access) {
  const Op *source = access->address->def;
  return op_is_erased(access->op) &&
         (access->is_store || (source && (source->code == OP_SLOT ||
                                          (op_is_erased(source) && source->code != OP_COPY))));
}

static Expr modulo_pointer(const Evolution *evolution, Expr address, uint32_t width) {
  ExprPool *pool = analysis_pool(evolution->analysis);
  return expr_residue(pool, address, int_pow2(pool->arena, width));
}

static const Value *base_of(const Evolution *evolution, Expr address) {
  const Value *base = NULL;
  for (uint32_t i = 0; i < expr_term_count(address); i++) {
    Term term = expr_term(address, i);
    const Value *value = value_lifted_by(evolution, term.atom);
    if (!value || value->type->kind != TYPE_POINTER)
      continue;
    if (base || !int_is(term.coefficient, 1))
      return NULL;
    base = value;
  }
  return base;
}

typedef struct {
  const Evolution *evolution;
  const Loop *loop;
  const Block *block;
} Use;

// A symbol of the loop, or the iteration of an inner loop that is over.
static bool is_irregular(void *context, Expr e) {
  const Use *use = context;
  const Evolution *evolution = use->evolution;
  if (!expr_is_leaf(e) || !loop_contains(evolution->cfg, use->loop, leaf_home(evolution, e)))
    return false;
  return e->kind == EXPR_SYMBOL ||
         !loop_contains(evolution->cfg, analysis_loop_of(evolution->analysis, e), use->block);
}

Stream access_stream(const Evolution *evolution, const Access *access, const Loop *loop) {
  Analysis *analysis = evolution->analysis;
  ExprPool *pool = analysis_pool(analysis);
  const Block *block = access->op->block;
  if (!access->address->width) // a vector of addresses
    return (Stream){0};
  Expr address = analysis_value_at(analysis, access->address, UNSIGNED, block);
  Expr plain = without_invariant_reads(evolution, loop, address);
  Expr reduced = modulo_pointer(evolution, plain, access->address->width);
  Stream stream = {address, .base = base_of(evolution, reduced)};
  Expr iteration = analysis_iteration(analysis, loop);
  // Reducing reads every symbol as unsigned, so it comes second.
  bool is_regular = !expr_find(pool, reduced, 1, is_irregular, &(Use){evolution, loop, block});
  if (is_regular &&
      (plain->kind == EXPR_MOD || !expr_as_line(pool, plain, iteration, &stream.line) ||
       varies_in(evolution, loop, stream.line.start)) &&
      !expr_as_line(pool, reduced, iteration, &stream.line))
    stream.line = (Line){0};
  return stream;
}

static bool is_listed(const UnchangedVec *reads, const Value *read) {
  vec_each (listed, reads)
    if (listed->read == read)
      return true;
  return false;
}

bool unchanged_reads(const Evolution *evolution, const Loop *loop, ValueVec stable,
                     UnchangedVec *reads) {
  Analysis *analysis = evolution->analysis;
  Arena *arena = analysis_pool(analysis)->arena;
  stable.capacity = stable.count; // it is the claim's, so a push must move it
  for (uint32_t i = 0; i < stable.count; i++) {
    const HoistedRead *hoisted = prepared_hoisted(evolution->cfg, loop, stable.at[i]);
    Unchanged made = {.read = prepared_original(stable.at[i])};
    if (!hoisted || !hoisted->on_entry)
      return false;
    if (is_listed(reads, made.read))
      continue;
    Signedness signedness = made.read->type->kind == TYPE_POINTER ? UNSIGNED : SIGNED;
    made.value = analysis_value_at(analysis, hoisted->on_entry, signedness, loop->header);
    const Op *load = value_def_if(made.read, OP_LOAD);
    if (load) {
      Expr address = analysis_value_at(analysis, load->operands[0], UNSIGNED, load->block);
      address = without_reads(evolution, loop, address, &stable);
      made.address = varies_in(evolution, loop, address) ? NULL : address;
    }
    vec_push(arena, reads, made);
  }
  return true;
}

// An address that a loop reads from, as seen in a block before it. Each loop on the way down gives
// its reads their values on entry.
static Expr address_from(const Evolution *evolution, const Value *address, const Block *block) {
  const Cfg *cfg = evolution->cfg;
  Expr e = analysis_value_at(evolution->analysis, address, UNSIGNED, block);
  const Loop *loop = value_block(address) ? cfg_info(cfg, value_block(address))->loop : NULL;
  for (; loop && !loop_contains(cfg, loop, block); loop = loop->parent)
    if (!is_defined_in(evolution, block, e))
      e = without_reads(evolution, loop, e, &(ValueVec){0});
  return is_defined_in(evolution, block, e) ? modulo_pointer(evolution, e, address->width) : NULL;
}

Contents contents_of(const Evolution *evolution, const Value *made) {
  const Op *load =
      value_def_if(made->def || !made->slot ? prepared_original(made) : made->slot, OP_LOAD);
  const Value *address = load ? load->operands[0] : made->def ? NULL : made->slot;
  const Op *after = made->def ? made->def->previous : NULL;
  for (; after && after->id >= evolution->input.op_count; after = after->previous)
    if (op_traits(after) & TRAIT_WRITES) // the place is in the middle of an inlined call
      return (Contents){0};
  if (!address || !address->width || made->width % 8)
    return (Contents){0};
  return (Contents){address_from(evolution, address, value_block(made)), address->width, after};
}

static const Value *forwarded_value(const Op *load) {
  const Value *value = op_result(load);
  while (value_def_if(value, OP_COPY) && op_is_erased(value->def))
    value = value->def->operands[0];
  return value;
}

// The loop on whose entry the load is to give `value`; or NULL.
static const Loop *loop_started_with(const Cfg *cfg, const Op *load, const Value *value) {
  for (const Loop *loop = cfg_info(cfg, load->block)->loop; loop; loop = loop->parent) {
    const HoistedRead *hoisted = prepared_hoisted(cfg, loop, op_result(load));
    if (hoisted && hoisted->on_entry == value)
      return loop;
  }
  return NULL;
}

// Whether control goes from the end of `block` to the load by jumps, past nothing that may not
// return. A load that is still there may take its address from memory, so nothing may write either.
static bool surely_follows(const Cfg *cfg, const Block *block, const Op *load) {
  for (uint32_t steps = 0; steps < cfg->blocks.count && block->last->code == OP_JUMP; steps++) {
    block = block->last->edges[0].to;
    for (const Op *op = block->first; op != load && op != block->last; op = op->next) {
      bool returns = op->code == OP_STORE ? !(op->flags & FLAG_ORDERED) : op->flags & FLAG_RETURNS;
      if (!op_is_surely_inert(op) && !(returns && op_is_erased(load)))
        return false;
    }
    if (block == load->block)
      return true;
  }
  return false;
}

// If a load that `block` dominates was found to read the value from its address, no write on a path
// from the value to `block` can have changed it. That holds unless the value was stored again, so a
// load that got it from another address spoils the argument.
Reload reload_at(const Evolution *evolution, const Value *made, const Block *block) {
  const Cfg *cfg = evolution->cfg;
  Expr address = contents_of(evolution, made).address;
  Reload reload = {0};
  bool was_copied = false;
  vec_each (access, &evolution->input.accesses) {
    const Op *load = access->op;
    if (access->is_store || !cfg_is_reachable(cfg, load->block))
      continue;
    const Loop *loop = loop_started_with(cfg, load, made);
    bool is_reading =
        loop ? prepared_hoisted(cfg, loop, op_result(load))->stability == READ_INVARIANT
             : forwarded_value(load) == made;
    bool starts_below = loop && loop->header != block && cfg_dominates(cfg, block, loop->header);
    if (is_reading && cfg_dominates(cfg, load->block, block))
      return (Reload){.reading = op_result(load)};
    if (!address || !(is_reading || starts_below))
      continue;
    was_copied |= address_from(evolution, access->address, value_block(made)) != address;
    reload.is_in_memory |= cfg_dominates(cfg, block, load->block);
    reload.is_valid |= surely_follows(cfg, block, load);
  }
  // What is promised of a read, such as its range, need not hold of memory that it never reads.
  bool is_promised = value_def_if(made, OP_HOISTED);
  return was_copied || (is_promised && !reload.is_valid) ? (Reload){0} : reload;
}
