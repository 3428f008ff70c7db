// The user's bindings and assumptions, for a cost. They speak of values on entry, so the formula is
// found without them, and serves any caller.
#include "report/cost_scribe.h"

#include "expr/rewrite.h"

typedef struct {
  Scribe *scribe;
  ExprVec leaves;
  bool lacks_name;
} Names;

// `name` may begin with `FUNCTION:`. NULL if no leaf has it.
static Expr leaf_called(Names *names, Str name) {
  Scribe *s = names->scribe;
  Subject *subject = s->subject;
  vec_each (leaf, &names->leaves) {
    Str own = wording_name(&s->wording, *leaf).name;
    size_t skipped = name.length > own.length ? name.length - own.length : 0;
    if (!str_equal((Str){name.at + skipped, name.length - skipped}, own))
      continue;
    if (!skipped ||
        (name.at[skipped - 1] == ':' && function_is_called(subject->arena, subject->function->name,
                                                           (Str){name.at, skipped - 1}))) {
      vec_push(subject->arena, &subject->matched, name);
      return *leaf;
    }
  }
  return NULL;
}

static void bind(Scribe *s, Expr leaf, const Binding *binding) {
  Arena *arena = s->subject->arena;
  Reading reading = wording_name(&s->wording, leaf).reading;
  Interval range = interval_hull(interval_of_type(arena, leaf->width, reading != READING_UNSIGNED),
                                 interval_of_type(arena, leaf->width, reading == READING_SIGNED));
  if (!interval_contains(range, binding->value))
    fail(arena->failure, FAILURE_INPUT, NO_POSITION,
         "the value given to '%.*s' does not fit the type that it has in '%.*s'",
         STR_ARG(binding->name), STR_ARG(function_display_name(s->subject)));
  Int bits = int_wrap(arena, binding->value, leaf->width, UNSIGNED);
  *map_slot(arena, &s->bindings, leaf->leaf) = arena_copy(arena, &bits, sizeof bits);
}

// A name that is limited to this function prevails, so it comes last.
static void bind_all(Names *names) {
  Scribe *s = names->scribe;
  for (int are_limited = 0; are_limited < 2; are_limited++)
    vec_each (binding, &s->request->given->bindings) {
      Expr leaf = leaf_called(names, binding->name);
      if (leaf &&
          (wording_name(&s->wording, leaf).name.length < binding->name.length) == are_limited)
        bind(s, leaf, binding);
    }
}

static Expr translate_leaf(Rewriter *rewriter, Expr e) {
  Names *names = rewriter->context;
  Scribe *s = names->scribe;
  if (!expr_is_leaf(e))
    return NULL;
  Expr leaf = leaf_called(names, given_leaf_name(s->request->given, e));
  names->lacks_name |= !leaf;
  Expr number = rewriter->pool->zero;
  if (leaf)
    number =
        expr_lift(rewriter->pool, leaf,
                  leaf->width > 1 && wording_name(&s->wording, leaf).reading != READING_UNSIGNED);
  return e->width ? expr_trunc(rewriter->pool, number, e->width) : number;
}

// Each part of a conjunction applies by itself, to the functions that have all of its names.
static void assume(Names *names, Expr condition) {
  Scribe *s = names->scribe;
  ExprPool *pool = frame_pool(s->frame);
  for (uint32_t i = 0; condition->kind == EXPR_ALL && i < condition->count; i++)
    assume(names, condition->args[i]);
  if (condition->kind == EXPR_ALL)
    return;
  names->lacks_name = false;
  condition = rewrite(&(Rewriter){pool, translate_leaf, names, .copies = true}, condition);
  if (names->lacks_name)
    return;
  s->assumed = s->assumed ? s->assumed : bare_facts(pool);
  facts_learn(s->assumed, condition);
  if (facts_are_contradictory(s->assumed))
    fail(pool->arena->failure, FAILURE_INPUT, NO_POSITION,
         "no values of the types that the names have in '%.*s' meet the assumptions",
         STR_ARG(function_display_name(s->subject)));
}

void scribe_take_given(Scribe *s, const ExprVec *formulas) {
  const CostRequest *request = s->request;
  Subject *subject = s->subject;
  if (!request->given->bindings.count && !request->given->assumptions.count)
    return;
  Names names = {.scribe = s};
  vec_each (parameter, &subject->function->body->first->parameters)
    if ((*parameter)->type->kind == TYPE_INTEGER)
      vec_push(subject->arena, &names.leaves, analysis_symbol(subject->analysis, *parameter));
  vec_each (formula, formulas)
    expr_collect_leaves(frame_pool(s->frame), wording_in_sizes(&s->wording, *formula),
                        &names.leaves);
  vec_each (leaf, &names.leaves)
    vec_push(subject->arena, &subject->inputs, wording_name(&s->wording, *leaf).name);
  bind_all(&names);
  vec_each (condition, &request->given->assumptions)
    assume(&names, *condition);
  if (selection_has_function(request->selection, subject->function->name, subject->arena,
                             &(Findings){0}))
    findings_add_values(request->findings, request->lasting, subject);
}

static bool bound_value(void *context, Expr leaf, Int *value) {
  const Scribe *s = context;
  const Int *bits = map_get(&s->bindings, leaf->leaf);
  *value = bits ? *bits : INT_ZERO;
  return bits;
}

bool scribe_evaluate(Scribe *s, Expr e, Int *value) {
  return expr_evaluate(s->subject->arena, e, bound_value, s, value);
}
