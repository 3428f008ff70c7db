#include "report/views.h"

#include "expr/rewrite.h"
#include "ir/llvm/description.h"
#include "ir/llvm/mentions.h"
#include "ir/llvm/origin.h"
#include "prepare/openmp.h"
#include "prepare/prepare.h"
#include "prepare/relevance.h"
#include "report/names.h"
#include "report/outlined.h"
#include "report/ranked.h"
#include "report/summary.h"

// ---- Which of two answers says more ----

typedef enum {
  KNOWS_NOTHING,
  KNOWS_BOUND,
  KNOWS_CONDITIONAL_COUNT,
  KNOWS_COUNT,
  KNOWS_NUMBER,
} Knowledge;

static Knowledge knowledge_of(LoopView view) {
  const LoopAnswer *answer = analysis_answer(view.subject->bound, view.loop);
  Int number;
  if (subject_trips(view.subject, view.loop, &number))
    return KNOWS_NUMBER;
  if (answer->trips.count)
    return claim_is_unconditional(&answer->trips) ? KNOWS_COUNT : KNOWS_CONDITIONAL_COUNT;
  bool has_bound = (answer->max_trips.count && !expr_is_const(answer->max_trips.count)) ||
                   int_less(answer->constant_max_trips, int_of(LARGEST_TELLING_BOUND)) ||
                   ranked_trips(view.subject, view.loop).count;
  return has_bound ? KNOWS_BOUND : KNOWS_NOTHING;
}

static const Claim *best_claim(LoopView view) {
  const LoopAnswer *answer = analysis_answer(view.subject->analysis, view.loop);
  return answer->trips.count ? &answer->trips : &answer->max_trips;
}

static ValueVec values_of(LoopView view) {
  Analysis *analysis = view.subject->analysis;
  const Claim *claim = best_claim(view);
  ExprVec leaves = {0};
  ValueVec values = {0};
  if (claim->count)
    expr_collect_leaves(analysis_pool(analysis), claim->count, &leaves);
  if (claim->condition)
    expr_collect_leaves(analysis_pool(analysis), claim->condition, &leaves);
  vec_each (leaf, &leaves)
    if (analysis_value_of(analysis, *leaf))
      vec_push(view.subject->arena, &values, (Value *)analysis_value_of(analysis, *leaf));
  vec_each (read, &claim->stable)
    vec_push(view.subject->arena, &values, *read);
  return values;
}

typedef bool ValueTest(Subject *subject, const Value *value);

static bool mentions(LoopView view, ValueTest *test) {
  ValueVec values = values_of(view);
  vec_each (value, &values)
    if (test(view.subject, *value))
      return true;
  return false;
}

static bool is_nameless(Subject *subject, const Value *value) {
  return str_contains(value_display_name(subject, value).name, "%#");
}

// Inlining may show what it is made of.
static bool is_left_by_call(Subject *subject, const Value *value) {
  value = prepared_original(value);
  const Op *part = value_def_if(value, OP_EXTRACT_FIELD);
  const Op *call = value_def_if(part ? part->operands[0] : value, OP_CALL);
  if (call)
    return llvm_definition_named(subject->loader->unit->llvm, call->data.callee) != NO_DEFINITION;
  const Op *load = value_def_if(value, OP_LOAD);
  return load && (slot_behind(&load->operands[0]) || value_def_if(load->operands[0], OP_CALL));
}

// What the user has said of such a value may be about the one that the helper replaces.
static bool is_given_and_written(Subject *subject, const Value *value) {
  return subject->matched.count && helper_that_writes(subject, value);
}

// Flang reads the descriptor of an allocatable array from a copy, which expansion sees through.
static bool is_in_temporary(Subject *subject, const Value *value) {
  const Op *load = value_def_if(prepared_original(value), OP_LOAD);
  return load && slot_behind(&load->operands[0]) &&
         value_display_name(subject, value).name.at[0] == '%';
}

static bool is_private(Subject *subject, const Value *value) {
  return name_has_reserved_member(value_display_name(subject, value).name);
}

static bool is_address(Subject *subject, const Value *value) {
  (void)subject;
  return value->type->kind == TYPE_POINTER;
}

// After `int n = length(x)`, n reads better than what it is made of.
static bool is_left_without_name(Subject *subject, const Value *value) {
  Str name = value_display_name(subject, value).name;
  bool is_variable = name.at[0] != '%' && name.at[0] != '_' && !str_contains(name, "(");
  bool has_source = llvm_debug_function(subject->debug);
  return is_left_by_call(subject, value) &&
         !(has_source && is_variable && value_def_if(prepared_original(value), OP_CALL));
}

static bool may_gain(LoopView view) {
  return !claim_is_unconditional(&analysis_answer(view.subject->analysis, view.loop)->trips) ||
         mentions(view, is_left_by_call) || mentions(view, is_address);
}

static uint32_t size_of(const Claim *claim) {
  return (claim->count ? claim->count->size : 0) + (claim->condition ? claim->condition->size : 0);
}

static bool can_be_told(LoopView view) {
  Knowledge knowledge = knowledge_of(view);
  return knowledge == KNOWS_NUMBER || (knowledge && !mentions(view, is_nameless));
}

// Where the loop around it has gained, so may its total.
static bool says_more(LoopView expanded, LoopView compiled, bool has_parent_gained) {
  Knowledge more = knowledge_of(expanded), less = knowledge_of(compiled);
  if (can_be_told(expanded) && mentions(compiled, is_given_and_written))
    return true;
  if (more < less || !can_be_told(expanded))
    return false;
  if (more == less && mentions(expanded, is_private) && !mentions(compiled, is_private))
    return false;
  return more > less || has_parent_gained || mentions(compiled, is_left_without_name) ||
         (best_claim(expanded)->count &&
          size_of(best_claim(expanded)) < size_of(best_claim(compiled)));
}

// As compiled, the variable of Rust's `for` is a choice between an item and nothing. Only with the
// iterator inlined is it the counter itself, and so a name for the iteration.
static bool needs_item_name(LoopView view) {
  Expr count = best_claim(view)->count;
  return count && expr_has_kind(count, EXPR_ITERATION) &&
         llvm_language_is(view.subject->debug, "DW_LANG_Rust");
}

// ---- Expanding ----

typedef struct {
  ViewCache *cache;
  const ViewTask *task;
  bool is_parallel; // the function has loops that threads share, or lies in a parallel region
  StrMap helpers;   // that write what a loop depends on and the user has given
  Expansion expansion;
  Views views;
} Viewer;

static bool wants_loops(void *context, Str callee) {
  const Viewer *viewer = context;
  const ViewTask *task = viewer->task;
  uint32_t definition = llvm_definition_named(task->subject->loader->unit->llvm, callee);
  if (definition == NO_DEFINITION)
    return false;
  if (strmap_get(&viewer->helpers, callee))
    return true;
  if (openmp_is_outlined(callee))
    return outlined_leads_to(task->outlined_callers, definition, task->definition);
  return task->wants_library_loops && is_library_loop(&viewer->cache->library, definition);
}

static void find_helpers(Viewer *viewer) {
  Subject *subject = viewer->task->subject;
  for (uint32_t i = 0; subject->matched.count && i < viewer->task->loops->count; i++) {
    ValueVec values = values_of((LoopView){subject, viewer->task->loops->at[i]});
    vec_each (value, &values) {
      const Op *call = helper_that_writes(subject, *value);
      if (call)
        *strmap_slot(subject->arena, &viewer->helpers, call->data.callee) = viewer;
    }
  }
}

static bool is_worth_expanding(const Viewer *viewer) {
  const ViewTask *task = viewer->task;
  if (viewer->helpers.count || task->wants_library_loops ||
      (viewer->is_parallel && task->loops->count))
    return true;
  vec_each (loop, task->loops) {
    LoopView view = {task->subject, *loop};
    if (task->subject->cfg->depends_on_callees ? may_gain(view) : mentions(view, is_in_temporary))
      return true;
    if (task->subject->cfg->depends_on_callees && needs_item_name(view))
      return true;
  }
  return false;
}

static Subject *expand(Viewer *viewer) {
  const ViewTask *task = viewer->task;
  uint32_t definition = viewer->is_parallel
                            ? outlined_owner(task->outlined_callers, task->definition)
                            : task->definition;
  Subject *expanded = subject_load(task->subject->loader, task->subject->arena, definition);
  viewer->views.owner = viewer->is_parallel ? expanded : task->subject;
  viewer->expansion = (Expansion){&viewer->cache->expander, wants_loops, .context = viewer};
  expanded->cfg = function_expand(expanded->function, &viewer->expansion);
  if (!expanded->cfg || !expanded->cfg->loops.count)
    return NULL;
  expanded->inlined = viewer->expansion.inlined;
  expanded->over_calls = viewer->is_parallel ? NULL : task->subject->over_calls;
  subject_analyze(expanded, task->given);
  return expanded;
}

// ---- Telling the loops apart ----

// By the index of an expanded loop, the loop as compiled that it is; or NULL. A function that was
// inlined into itself has copies of its own loops, and so none that counts.
static const Loop **match_loops(const Cfg *compiled, const Cfg *expanded) {
  Arena *arena = compiled->ir->arena;
  Map by_position = {0}, matched = {0};
  vec_each (loop, &compiled->loops)
    *map_slot(arena, &by_position, (*loop)->header->position) = *loop;
  const Loop **originals = arena_array(arena, const Loop *, expanded->loops.count);
  vec_each (loop, &expanded->loops) {
    uint32_t position = (*loop)->header->position;
    void **twin = map_slot(arena, &matched, position);
    if (*twin)
      originals[((Loop *)*twin)->index] = NULL;
    else
      originals[(*loop)->index] = map_get(&by_position, position);
    *twin = *loop;
  }
  return originals;
}

static bool is_in_library(const Viewer *viewer, const Loop *loop) {
  const LlvmModule *module = viewer->task->subject->loader->unit->llvm;
  return is_system_definition(&viewer->cache->library,
                              llvm_definition_at(module, loop->header->position));
}

// Such as that of Rust's `filter`. Its trips are part of finding the next one of the loop around
// it.
static bool is_in_condition(const Cfg *cfg, const Loop *loop, const Loop **originals) {
  const Loop *parent = loop->parent;
  return parent && originals[parent->index] && parent->exits.count &&
         cfg_info(cfg, loop->header)->order <= cfg_info(cfg, parent->exits.at[0]->from)->order;
}

static Str label_of(const Viewer *viewer, Str callee) {
  Loader *loader = viewer->task->subject->loader;
  Arena *arena = viewer->task->subject->arena;
  const SourcePlace *place = llvm_definition_place(
      loader_reader(loader), arena, llvm_definition_named(loader->unit->llvm, callee));
  Str name = place ? without_template_arguments(arena, place->function) : (Str){0};
  return !name.length || str_starts_with(name, "operator") || str_contains(name, " ") ? STR("call")
                                                                                      : name;
}

// The position of the user's call that the loop came from; or 0 if it does no work of
// one.
static uint32_t library_call_of(const Viewer *viewer, const Loop *loop, const Loop **originals) {
  const Subject *expanded = viewer->views.expanded;
  uint32_t position = loop->header->last->position;
  if (originals[loop->index] || !map_get(&viewer->expansion.inlined, position) ||
      !is_in_library(viewer, loop) || is_in_condition(expanded->cfg, loop, originals))
    return 0;
  const LoopAnswer *general = analysis_answer(expanded->analysis, loop);
  bool is_idle = general->is_unreachable || general->never_exits ||
                 (general->trips.count && expr_is(general->trips.count, 0));
  return is_idle ? 0 : position;
}

// The calls whose loops would mislead, by position: one is not known, so that the others seem to be
// all the work, or the library picks among them by tests that the reader does not see.
static Map find_intricate_calls(const Viewer *viewer, const Loop **originals) {
  Subject *expanded = viewer->views.expanded;
  Map firsts = {0}, intricate = {0};
  vec_each (loop, &expanded->cfg->loops) {
    uint32_t call = library_call_of(viewer, *loop, originals);
    if (!call)
      continue;
    void **slot = map_slot(expanded->arena, &firsts, call);
    const Loop *first = *slot = *slot ? *slot : *loop;
    if (!can_be_told((LoopView){expanded, *loop}) ||
        !cfg_dominates(expanded->cfg, first->header, (*loop)->header))
      *map_slot(expanded->arena, &intricate, call) = *loop;
  }
  return intricate;
}

static void add_library_loop(Viewer *viewer, const Loop *loop, const Loop **originals,
                             uint32_t *depths) {
  LibraryLoop found = {.view = {viewer->views.expanded, loop}};
  const Str *callee = map_get(&viewer->expansion.inlined, loop->header->last->position);
  found.callee = *callee;
  found.label = label_of(viewer, *callee);
  found.place = place_of_op(found.view.subject, loop->header->last);
  found.depth = ++depths[loop->index];
  for (const Loop *outer = loop->parent; outer && !found.around; outer = outer->parent)
    found.around = originals[outer->index];
  for (uint32_t i = loop->index; i < found.view.subject->cfg->loops.count && !found.next; i++)
    found.next = originals[i];
  vec_push(found.view.subject->arena, &viewer->views.library, found);
}

static void choose_views(Viewer *viewer) {
  Views *views = &viewer->views;
  const Cfg *cfg = views->expanded->cfg;
  const Loop **originals = match_loops(viewer->task->subject->cfg, cfg);
  uint32_t *depths = arena_array(cfg->ir->arena, uint32_t, cfg->loops.count);
  bool lists_calls = viewer->task->wants_library_loops;
  Map intricate = lists_calls ? find_intricate_calls(viewer, originals) : (Map){0};
  vec_each (loop, &cfg->loops) {
    const Loop *original = originals[(*loop)->index];
    LoopView view = {views->expanded, *loop};
    depths[(*loop)->index] = (*loop)->parent ? depths[(*loop)->parent->index] : 0;
    uint32_t call = lists_calls ? library_call_of(viewer, *loop, originals) : 0;
    if (call && !map_get(&intricate, call))
      add_library_loop(viewer, *loop, originals, depths);
    if (!original)
      continue;
    bool has_parent_gained =
        original->parent && (views->own[original->parent->index].subject == views->expanded ||
                             needs_item_name(views->own[original->index]));
    if (viewer->is_parallel ? can_be_told(view) || !knowledge_of(views->own[original->index])
                            : says_more(view, views->own[original->index], has_parent_gained))
      views->own[original->index] = view;
    const Loop *outer = (*loop)->parent ? originals[(*loop)->parent->index] : NULL;
    if (viewer->is_parallel && original->parent && original->parent != outer &&
        openmp_hands_out_chunks(viewer->task->subject->cfg, original->parent))
      views->is_runtime_loop[original->parent->index] = true;
  }
}

static bool is_parallel(const ViewTask *task) {
  const Subject *subject = task->subject;
  bool is_region = outlined_owner(task->outlined_callers, task->definition) != task->definition;
  return (is_region || openmp_calls_runtime(subject->function)) &&
         !llvm_may_be_optimized(subject->debug);
}

Views views_find(ViewCache *cache, const ViewTask *task) {
  Subject *subject = task->subject;
  const LoopVec *loops = &subject->cfg->loops;
  Viewer viewer = {cache, task, .is_parallel = subject->debug && is_parallel(task)};
  viewer.views.own = arena_array(subject->arena, LoopView, loops->count);
  viewer.views.is_runtime_loop = arena_array(subject->arena, bool, loops->count);
  vec_each (loop, loops)
    viewer.views.own[(*loop)->index] = (LoopView){subject, *loop};
  viewer.views.owner = subject;
  find_helpers(&viewer);
  if (subject->debug && is_worth_expanding(&viewer) && (viewer.views.expanded = expand(&viewer)))
    choose_views(&viewer);
  return viewer.views;
}
