// Where in the source a function, an operation or a loop is, and what became of a loop.
#include "ir/llvm/description.h"

// Scopes and inlined calls form chains, which only bad input closes into a ring.
enum { MAX_CHAIN = 1024 };

LlvmDebug *llvm_debug_new(const Function *function) {
  const FunctionGroup *group = function->program->context;
  LlvmDebug *debug = arena_new(function->ir->arena, LlvmDebug);
  debug->reader = group->reader;
  debug->arena = function->ir->arena;
  debug->body = group->body;
  return debug;
}

// `node` is a location or a subprogram.
static SourcePlace *place_in_scope(LlvmDebug *debug, const DebugNode *node) {
  SourcePlace *place = arena_new(debug->arena, SourcePlace);
  place->line = (uint32_t)node->line;
  place->column = (uint32_t)node->column;
  Node file = node->file;
  for (int i = 0; i < MAX_CHAIN && node->scope && !str_is(node->kind, "!DISubprogram"); i++) {
    node = llvm_debug_node(debug->reader, node->scope);
    file = file ? file : node->file;
  }
  place->function = node->name;
  const DebugNode *source = llvm_debug_node(debug->reader, file);
  place->file = source->filename;
  place->directory = source->directory;
  place->checksum = source->checksum;
  return place;
}

// Line 0 is how a compiler says that code has no one place.
static const SourcePlace *place_of(LlvmDebug *debug, Node location) {
  const DebugNode *node = llvm_debug_node(debug->reader, location);
  if (!node->line)
    return NULL;
  SourcePlace *first = place_in_scope(debug, node), *last = first;
  for (int i = 0; i < MAX_CHAIN && node->inlined_at; i++) {
    node = llvm_debug_node(debug->reader, node->inlined_at);
    SourcePlace *caller = place_in_scope(debug, node);
    last->inlined_at = caller;
    last = caller;
  }
  return first;
}

const SourcePlace *llvm_debug_function(LlvmDebug *debug) {
  return place_of(debug, llvm_symbol_node(debug->reader, debug->body->symbol));
}

const SourcePlace *llvm_debug_op(LlvmDebug *debug, const Op *op) {
  return place_of(debug, llvm_attached(&debug->body->locations, op->position));
}

static const LoopProperties *properties_of(LlvmDebug *debug, const Loop *loop) {
  static const LoopProperties none;
  vec_each (edge, &loop->backedges) {
    Node node = llvm_attached(&debug->body->loops, (*edge)->from->last->position);
    if (node)
      return llvm_loop_properties(debug->reader, node);
  }
  return &none;
}

const SourcePlace *llvm_debug_loop(LlvmDebug *debug, const Loop *loop) {
  const SourcePlace *place = place_of(debug, properties_of(debug, loop)->start);
  if (!debug->body->locations.count)
    return place;
  // A test is a surer guide than the first operation, which may have been moved in from elsewhere.
  if (!place && loop->exits.count)
    place = llvm_debug_op(debug, loop->exits.at[0]->from->last);
  vec_each (block, &loop->blocks)
    for (const Op *op = (*block)->first; op && !place; op = op->next)
      place = llvm_debug_op(debug, op);
  return place;
}

// A discriminator, as -fdebug-info-for-profiling adds, is a scope of its own around the real one.
static Node scope_of(LlvmReader *reader, const DebugNode *location) {
  const DebugNode *scope = llvm_debug_node(reader, location->scope);
  return str_is(scope->kind, "!DILexicalBlockFile") ? scope->scope : location->scope;
}

static bool is_same_location(LlvmReader *reader, Node left, Node right) {
  if (left == right)
    return true;
  const DebugNode *a = llvm_debug_node(reader, left), *b = llvm_debug_node(reader, right);
  return a->line == b->line && a->column == b->column && a->inlined_at == b->inlined_at &&
         scope_of(reader, a) == scope_of(reader, b);
}

static Node location_of_branch(const LlvmDebug *debug, const Edge *edge) {
  return llvm_attached(&debug->body->locations, edge->from->last->position);
}

// Where the loop goes on after an exit test that is at `location`; NULL if it has no such test.
static const Block *after_test_at(LlvmDebug *debug, const Cfg *cfg, const Loop *loop,
                                  Node location) {
  vec_each (exit, &loop->exits) {
    const Op *branch = (*exit)->from->last;
    if (location && branch->code == OP_BRANCH && loop_contains(cfg, loop, branch->edges[0].to) &&
        is_same_location(debug->reader, location_of_branch(debug, *exit), location))
      return branch->edges[0].to;
  }
  return NULL;
}

// Clang gives the branch on a statement's own condition the very location that the loop starts at.
// That of a range-based `for` is at the colon, in the statement's scope, and so is its backedge.
static const Block *body_of_statement(LlvmDebug *debug, const Cfg *cfg, const Loop *loop,
                                      Node start) {
  LlvmReader *reader = debug->reader;
  const Block *body = after_test_at(debug, cfg, loop, start);
  Node colon = location_of_branch(debug, loop->backedges.at[0]);
  if (!body && scope_of(reader, llvm_debug_node(reader, colon)) ==
                   scope_of(reader, llvm_debug_node(reader, start)))
    body = after_test_at(debug, cfg, loop, colon);
  return body ? body : loop->header;
}

const Block *llvm_debug_loop_body(LlvmDebug *debug, const Cfg *cfg, const Loop *loop) {
  LlvmReader *reader = debug->reader;
  const LoopProperties *properties = properties_of(debug, loop);
  const DebugNode *function =
      llvm_debug_node(reader, llvm_symbol_node(reader, debug->body->symbol));
  const DebugNode *unit = llvm_debug_node(reader, function->unit);
  if (!str_is(unit->is_optimized, "false"))
    return NULL;
  if (str_is(unit->language, "DW_LANG_Rust"))
    vec_each (block, &loop->blocks)
      if ((*block)->starts_body) // see rust_bodies.h
        return *block;
  // Flang marks no loops, but enters one at the location of its statement, which its test has too.
  if (str_starts_with(unit->language, "DW_LANG_Fortran"))
    return loop->entries.count
               ? after_test_at(debug, cfg, loop, location_of_branch(debug, loop->entries.at[0]))
               : NULL;
  // Clang marks every statement, so a loop without a mark is made of gotos, and is all body.
  if (!properties->start)
    return str_starts_with(unit->language, "DW_LANG_C") ? loop->header : NULL;
  // All of a macro has one line and column, and line tables have no scopes to tell its tests apart.
  bool is_ambiguous = !str_is(unit->emission, "FullDebug") &&
                      is_same_location(reader, properties->start, properties->end);
  return is_ambiguous ? NULL : body_of_statement(debug, cfg, loop, properties->start);
}

// The unroller forbids further unrolling of a remainder, and says nothing else of it. A compiler
// that was told not to unroll forbids it for every loop.
static bool is_remainder(const LlvmDebug *debug, const LoopProperties *properties) {
  return properties->forbids_unrolling && !properties->must_progress && !properties->start &&
         debug->body->allows_unrolling;
}

// `n & -step`, or `n - (n & (step - 1))`.
static bool is_rounded_down(const Value *bound, uint32_t step_bits) {
  const Op *difference = value_def_if(bound, OP_SUB);
  const Op *masking = value_def_if(difference ? difference->operands[1] : bound, OP_AND);
  const Int *mask = masking ? value_constant(masking->operands[1]) : NULL;
  return mask && (difference ? int_bit_length(*mask) : int_trailing_zeros(*mask)) == step_bits;
}

// The unrolled loop itself has no mark. It is known by the counter that the unroller gives it,
// which steps by a power of two until it equals a bound that is rounded down to a multiple of that.
static bool has_unroller_counter(const Loop *loop) {
  const Op *branch = loop->backedges.at[0]->from->last;
  const Op *test = branch->code == OP_BRANCH ? value_def_if(branch->operands[0], OP_ICMP) : NULL;
  const Op *next =
      test && test->data.predicate <= CMP_NE ? value_def_if(test->operands[0], OP_ADD) : NULL;
  const Int *step = next ? value_constant(next->operands[1]) : NULL;
  return step && int_is_pow2(*step) && !int_is(*step, 1) &&
         next->operands[0]->owner == loop->header &&
         is_rounded_down(test->operands[1], int_trailing_zeros(*step));
}

LoopHistory llvm_debug_history(LlvmDebug *debug, const Loop *loop) {
  const LoopProperties *properties = properties_of(debug, loop);
  return (LoopHistory){properties->is_vectorized,
                       is_remainder(debug, properties) ||
                           (!properties->is_vectorized && !properties->forbids_unrolling &&
                            has_unroller_counter(loop)),
                       properties->peeled, properties->wants_vectors};
}

const Value *llvm_numbered_value(const LlvmDebug *debug, uint64_t number) {
  const Body *body = debug->body;
  const Local *local =
      number < body->number_limit ? &body->numbered[number] : map_get(&body->far_numbered, number);
  return local ? local->value : NULL;
}
