// Goes back from the operations that are asked about, and from the guards and bounds around them.
// It stops at operations that relate their result to nothing, and keeps only a range of those.
#include "scev/focus.h"

#include "ir/edit.h"
#include "scev/glance.h"

typedef struct {
  Focus focus;
  Arena *arena;
  OpVec pending; // kept, but their operands not yet followed
  bool follows_digits;
} Search;

static void keep(Search *s, Op *op) {
  void **slot = map_slot(s->arena, &s->focus.kept, op->id);
  if (!*slot) {
    *slot = op;
    vec_push(s->arena, &s->pending, op);
  }
}

static bool is_summarized(const Search *s, const Value *value) {
  const Op *op = value->def;
  switch (op->code) {
  case OP_AND:
  case OP_UREM:
  case OP_SREM:
    return value->width > 1 && !s->follows_digits && value_constant(op->operands[1]);
  case OP_OR:
  case OP_XOR:
  case OP_SELECT:
    return value->width > 1;
  case OP_TRUNC: // a part of an argument is as good as an argument, and far cheaper to reason about
    return value->width > 1 && op->operands[0]->owner &&
           op->operands[0]->owner->region->parent->code == OP_FUNC;
  case OP_FOR:
    return !glance(&(Viewpoint){.count = 0}, value).is_deep;
  default:
    return op->code == OP_IF || op->code == OP_CALL || op->code == OP_OTHER || !value->width;
  }
}

static void summarize(Search *s, const Value *value) {
  void **slot = map_slot(s->arena, &s->focus.summaries, value->id);
  if (*slot)
    return;
  ValueAttributes *attributes = *slot = arena_new(s->arena, ValueAttributes);
  if (!value->width || value->width > 64)
    return;
  Glance g = glance(&(Viewpoint){.count = 0}, value);
  attributes->has_range = true;
  attributes->first = int_wrap(s->arena, int_of(g.low), value->width, UNSIGNED);
  attributes->last = int_wrap(s->arena, int_of(g.high), value->width, UNSIGNED);
}

static void need_operands(Search *s, const Op *op) {
  for (uint32_t i = 0; i < op->operand_count; i++) {
    const Value *value = op->operands[i];
    if (!value->def || value_constant(value))
      continue;
    if (is_summarized(s, value))
      summarize(s, value);
    else
      keep(s, value->def);
  }
}

// Returns false if `op` cannot be understood apart from the rest of the function.
static bool follow(Search *s, const Op *op) {
  need_operands(s, op);
  for (uint32_t i = 0; i < op->region_count; i++) {
    const Block *body = op_body(op, i);
    if (body && body->next)
      return false;
    if (body && body->last && op_traits(body->last) & TRAIT_TERMINATOR && op->code != OP_IF)
      keep(s, body->last);
  }
  return op->code != OP_FIR_LOAD && (op->code != OP_MEMREF_LOAD || op->operand_count > 1) &&
         (op->code != OP_AFFINE_LOAD || op->operand_count > 1);
}

static bool follow_pending(Search *s, const Op *func, bool with_parents) {
  for (uint32_t i = 0; i < s->pending.count; i++) {
    const Op *op = s->pending.at[i];
    if (!follow(s, op))
      return false;
    if (with_parents && op_parent(op) != func)
      keep(s, op_parent(op));
  }
  return true;
}

static bool is_within_reach(const Op *op, const Op *func) {
  for (uint32_t depth = 0; depth < MAX_FOCUS_DEPTH && op != func; depth++)
    op = op_parent(op);
  return op == func;
}

const Focus *focus_on(Arena *arena, const Op *func, OpVec asked) {
  if (op_body(func, 0)->next)
    return NULL;
  Search *s = arena_new(arena, Search);
  *s = (Search){.arena = arena, .follows_digits = true};
  vec_each (op, &asked)
    if (op_is(*op, TRAIT_BINARY) && !op_is(*op, TRAIT_EXTREMUM) && is_within_reach(*op, func))
      keep(s, *op);
  if (!follow_pending(s, func, false))
    return NULL;
  s->follows_digits = false;
  vec_each (op, &asked)
    if (is_within_reach(*op, func))
      keep(s, *op);
  return follow_pending(s, func, true) ? &s->focus : NULL;
}
