// Shares out a function's cost among the call stacks that start at it. A caller substitutes what it
// passes into the shares of its callee, as it does into the whole, so each is a bound of its own.
#include "report/cost_scribe.h"

#include "cost/calls.h"

typedef struct {
  Scribe *scribe;
  Arena *arena; // of the subject
  ExprPool *pool;
} Sharing;

static CostStack *child_called(Arena *arena, CostStack *parent, Str name, ExprPool *pool) {
  vec_each (child, &parent->children)
    if (str_equal((*child)->name, name))
      return *child;
  CostStack *child = arena_copy(arena, &(CostStack){name, .steps = pool->zero}, sizeof *child);
  vec_push(arena, &parent->children, child);
  return child;
}

static void merge(const Sharing *h, CostStack *into, const CostStack *more) {
  into->steps = expr_add(h->pool, into->steps, more->steps);
  vec_each (child, &more->children)
    merge(h, child_called(h->arena, into, (*child)->name, h->pool), *child);
}

static uint32_t count_stacks(const CostStack *stack, uint32_t depth) {
  uint32_t count = 1;
  for (uint32_t i = 0; depth && i < stack->children.count; i++)
    count += count_stacks(stack->children.at[i], depth - 1);
  return count;
}

// ---- The stacks of a callee ----

// NULL unless one function alone is called, and all of its cost is counted there.
static const CallNode *callee_to_split(const Scribe *s, const CostPart *part) {
  Frame *frame = s->frame;
  const CallSite *site = part->call && !frame->group ? frame_note(frame, part->call)->site : NULL;
  const CallNode *callee = site ? call_site_callee(site) : NULL;
  const CostStack *stacks = callee ? scribe_record(s, callee)->stacks : NULL;
  vec_each (call, &frame->cost.left_out)
    if (*call == part->call)
      return NULL;
  return stacks && stacks->children.count && part->executions ? callee : NULL;
}

// Adds the steps of the callee's stack, over all executions of the call. Those of the stacks more
// than `depth` below it go to the last that is kept.
static bool add_shares(const Sharing *h, const CostPart *part, const CallNode *callee,
                       const CostStack *stack, uint32_t depth, CostStack *into) {
  Expr share = frame_share_of_call(h->scribe->frame, part, callee, stack->steps);
  if (!share)
    return false;
  into->steps = expr_add(h->pool, into->steps, share);
  vec_each (child, &stack->children)
    if (!add_shares(h, part, callee, *child, depth - (depth > 0),
                    depth ? child_called(h->arena, into, (*child)->name, h->pool) : into))
      return false;
  return true;
}

// The number of stacks would otherwise grow with the paths of the call graph.
static uint32_t depth_to_keep(const Scribe *s) {
  Vec(const CostStack *) callees = {0};
  Map seen = {0};
  vec_each (part, &s->frame->cost.parts) {
    const CallNode *callee = callee_to_split(s, part);
    if (!callee || map_get(&seen, callee->index))
      continue;
    *map_slot(s->subject->arena, &seen, callee->index) = &seen;
    vec_push(s->subject->arena, &callees, scribe_record(s, callee)->stacks);
  }
  for (uint32_t depth = 0, before = 0;; depth++) {
    uint32_t count = 0;
    vec_each (stack, &callees)
      count += count_stacks(*stack, depth + 1);
    if (count > MAX_CALL_STACKS || count == before || depth == MAX_CALL_STACK_DEPTH)
      return depth;
    before = count;
  }
}

// ---- The stacks of a function ----

// With a depth of 0, no callee is split.
static CostStack stacks_of(const Sharing *h, uint32_t depth) {
  Scribe *s = h->scribe;
  const CostRecord *record = scribe_record(s, s->frame->node);
  CostStack root = {.steps = h->pool->zero};
  vec_each (part, &s->frame->cost.parts) {
    const CallNode *callee = depth ? callee_to_split(s, part) : NULL;
    CostStack own = {.steps = part->executions};
    if (!callee || !add_shares(h, part, callee, scribe_record(s, callee)->stacks, depth, &own))
      own = (CostStack){.steps = part->steps};
    Str name = record->parts.at[part - s->frame->cost.parts.at].label;
    merge(h, part->loop ? &root : child_called(h->arena, &root, name, h->pool), &own);
  }
  return root;
}

// Clears `*has_values` if a formula has a name that the bindings lack.
static CostStack *kept_stacks(Scribe *s, const CostStack *stack, bool *has_values) {
  CostStack *kept = arena_new(s->arena, CostStack);
  *kept = (CostStack){stack->name, .steps = frame_export(s->frame, stack->steps)};
  *has_values = *has_values && scribe_evaluate(s, scribe_as_assumed(s, stack->steps), &kept->value);
  kept->value = *has_values ? int_copy(s->arena, kept->value) : INT_ZERO;
  vec_each (child, &stack->children)
    vec_push(s->arena, &kept->children, kept_stacks(s, *child, has_values));
  return kept;
}

void scribe_share_out(Scribe *s, CostRecord *record) {
  Sharing h = {s, s->subject->arena, frame_pool(s->frame)};
  bool has_values = record->steps.has_value;
  CostStack stacks = stacks_of(&h, depth_to_keep(s));
  record->stacks = kept_stacks(s, &stacks, &has_values);
  if (has_values || !record->steps.has_value)
    return;
  // A share may keep a name that the whole has lost. Then the whole is shown as one.
  record->stacks = arena_copy(s->arena,
                              &(CostStack){.steps = frame_export(s->frame, s->frame->cost.steps),
                                           .value = record->steps.value},
                              sizeof stacks);
}
