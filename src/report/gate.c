// The rules of the gate. gate_text.c keeps and words what they find.
#include "report/gate.h"

#include "base/escape.h"
#include "ir/llvm/origin.h"
#include "ir/mlir/globals.h"
#include "ir/mlir/mlir.h"
#include "report/callers.h"
#include "report/names.h"
#include "report/ranked.h"
#include "report/summary.h"

#include <fnmatch.h>

typedef struct {
  const Gate *gate;
  const GateTask *task;
  const FunctionCoverage *covered;
  Subject *subject;
  Arena *arena;
  bool is_waived;
  bool *is_selected; // by the index of a loop
  GateFindings findings;
} Check;

static Str name_of(const CallNode *node) {
  return node->symbol->declared.name;
}

static void put_function(Text *out, const CallNode *node) {
  text_add(out, gate_function_name(out->arena, name_of(node)));
}

static Text message_of(const Check *check, const char *start) {
  Text message = {.arena = check->subject->arena};
  text_put(&message, start);
  return message;
}

// The place of a library's loop alone would not tell the user whose it is, or what to waive.
static void add_violation(Check *check, Rule rule, Place place, Text *message) {
  if (check->is_waived) {
    check->findings.waived++;
    return;
  }
  const CallNode *origin = check->covered->origin;
  if (origin && (place.is_system || !check->covered->is_selected)) {
    text_put(message, "; it is in ");
    put_function(message, check->task->node);
    text_put(message, ", reached from ");
    put_function(message, origin);
  }
  Arena *arena = check->arena;
  vec_push(arena, &check->findings.violations,
           (Violation){rule, str_copy(arena, place.file), str_copy(arena, place.path), place.line,
                       place.column ? place.column : 1, name_of(check->task->node),
                       str_copy(arena, text_str(message))});
}

static void add_plain_violation(Check *check, Rule rule, Place place, const char *text) {
  Text message = message_of(check, text);
  add_violation(check, rule, place, &message);
}

static bool covers_block(const Check *check, const Block *block) {
  const Loop *loop = block ? cfg_info(check->subject->cfg, block)->loop : NULL;
  return check->covered->is_whole || (loop && check->is_selected[loop->index]);
}

// ---- Loops ----

// A loop that an optimizer has inlined belongs to the function that it was written in.
static bool is_loop_waived(const Check *check, const Loop *loop) {
  Subject *subject = check->subject;
  const StrVec *waivers = &check->gate->waivers;
  Str origin = subject->debug && waivers->count ? llvm_loop_origin(subject->debug, loop) : (Str){0};
  return origin.length ? waivers_match(waivers, subject->arena, origin) : check->is_waived;
}

static bool is_from_outside(const Subject *subject, const Value *value) {
  enum { MOST_STEPS = 8 };
  for (int i = 0; i < MOST_STEPS && value->def; i++) {
    OpCode code = value->def->code;
    if (code != OP_LOAD && code != OP_PTR_ADD && code != OP_COPY)
      return code == OP_GLOBAL;
    if (value->def->flags & FLAG_ORDERED)
      return false;
    value = value->def->operands[0];
  }
  return value->owner == subject->function->body->first;
}

static bool depends_on_callers(Subject *subject, const Loop *loop) {
  const LoopAnswer *answer = analysis_answer(subject->bound, loop);
  ValueVec values = exit_inputs(subject, subject->bound, loop);
  vec_each (read, &answer->trips.stable)
    vec_push(subject->arena, &values, *read);
  vec_each (value, &values)
    if (is_from_outside(subject, *value))
      return true;
  return answer->culprit && is_from_outside(subject, answer->culprit);
}

static void fail_loop(Check *check, const Loop *loop, Int most, const Annotation *annotation) {
  Subject *subject = check->subject;
  Text message = {.arena = subject->arena};
  if (int_is_finite(most)) {
    text_put(&message, "the bound on this loop is ");
    int_print(&message, most);
    text_put(&message, " trips, which is more than ");
    int_print(&message, check->gate->limit);
  } else {
    LoopView view = check->task->views->own[loop->index];
    Summary summary = summarize(view.subject, view.loop);
    text_format(&message, "this loop has no proven bound (%s)",
                summary.verdict == VERDICT_WARNING ? "it never ends" : summary.lines.at[0].at);
  }
  Text loss = {.arena = subject->arena};
  put_lost_bound(subject, loop, &loss);
  if (loss.length)
    text_format(&message, "; %s", text_str(&loss).at);
  if (annotation)
    text_format(&message, "; %s", annotation_text(subject, loop, annotation).at);
  add_violation(check, int_is_finite(most) ? RULE_BOUND_TOO_LARGE : RULE_UNBOUNDED_LOOP,
                place_to_show(subject, loop), &message);
  check->findings.wants_entry |= subject->debug && !check->task->coverage->graph->has_entries &&
                                 depends_on_callers(subject, loop);
}

static bool is_enough(const Check *check, const Annotation *annotation) {
  return annotation->kind == ANNOTATION_ENDLESS ||
         (annotation->kind == ANNOTATION_BOUND &&
          int_at_most(annotation->most, check->gate->limit));
}

static bool is_bounded_in_some_view(const Check *check, const Loop *loop, Int *most) {
  Int limit = check->gate->limit;
  LoopView view = check->task->views->own[loop->index];
  bool is_bounded = loop_is_bounded(check->subject, loop, limit, most);
  if (view.subject == check->subject || (is_bounded && int_at_most(*most, limit)))
    return is_bounded;
  return loop_is_bounded(view.subject, view.loop, limit, most);
}

// Bounds the trips that the loop had before it was optimized. Nothing records how many of them one
// trip of a vectorized or unrolled loop stands for.
static bool is_source_bounded(const Check *check, const Loop *loop, Int *most) {
  Subject *subject = check->subject;
  LoopHistory history = loop_history(subject, loop);
  bool is_bounded = is_bounded_in_some_view(check, loop, most);
  if (int_is_finite(*most) && !analysis_answer(subject->bound, loop)->is_unreachable)
    *most = history.is_vectorized || history.is_unrolled
                ? INT_INFINITY
                : int_plus(subject->arena, *most, history.peeled);
  return is_bounded;
}

static void check_loop(Check *check, const Loop *loop) {
  Subject *subject = check->subject;
  const Annotation *annotation = check->task->annotations[loop->index];
  bool is_refuted = annotation && annotation_refutation(subject, loop, annotation).at;
  Int most;
  bool is_bounded = is_source_bounded(check, loop, &most);
  if (is_refuted && check->covered->is_selected) {
    Text message = message_of(check, "this loop is ");
    text_add(&message, annotation_text(subject, loop, annotation));
    add_violation(check, RULE_REFUTED_ANNOTATION, place_to_show(subject, loop), &message);
  } else if (is_bounded && int_at_most(most, check->gate->limit)) {
    check->findings.proved++;
  } else if (annotation && !is_refuted && is_enough(check, annotation)) {
    check->findings.trusted++;
  } else {
    fail_loop(check, loop, is_bounded ? most : INT_INFINITY, annotation);
  }
}

static void check_loops(Check *check) {
  const Cfg *cfg = check->subject->cfg;
  bool is_waived = check->is_waived;
  vec_each (loop, &cfg->loops) {
    // A chunk of a shared loop has a trip, so the bound on that loop bounds the chunks too.
    if (!covers_block(check, (*loop)->header) ||
        check->task->views->is_runtime_loop[(*loop)->index])
      continue;
    if (is_loop_waived(check, *loop)) {
      check->findings.waived++;
      continue;
    }
    check->is_waived = false;
    check_loop(check, *loop);
    check->is_waived = is_waived;
  }
  vec_each (block, &cfg->irreducible)
    if (covers_block(check, *block))
      add_plain_violation(check, RULE_IRREDUCIBLE_CYCLE, place_of_block(check->subject, *block),
                          "this cycle has several entries, and so no proven bound");
}

// ---- Cycles that are no loops ----

static Place place_at(Subject *subject, uint32_t position) {
  Op op = {.position = position};
  return place_of_block(subject, &(Block){.position = position, .first = &op});
}

static void check_recursion(Check *check) {
  enum { MOST_NAMED = 8 };
  const NodeVec *cycle = &check->covered->cycle;
  const CallSite *site = check->covered->recursive_call;
  const Depth *depths = check->task->depths;
  Depth depth = depths ? depths[check->task->node->component->index] : (Depth){0};
  if (depth.is_bounded && int_at_most(depth.most, check->gate->limit))
    return;
  Text message =
      message_of(check, check->covered->is_cycle_direct ? "this call is recursive ("
                                                        : "this call may be recursive (");
  put_function(&message, check->task->node);
  for (uint32_t i = 0; i < cycle->count; i++) {
    if (i >= MOST_NAMED && i + 1 < cycle->count)
      continue;
    text_put(&message, i > MOST_NAMED ? " -> ... -> " : " -> ");
    put_function(&message, cycle->at[i]);
  }
  if (depth.is_bounded && int_is_finite(depth.most)) {
    text_put(&message, "), and the bound on its depth is ");
    int_print(&message, depth.most);
    text_put(&message, ", which is more than ");
    int_print(&message, check->gate->limit);
  } else {
    text_put(&message, "), and the depth has no proven bound");
  }
  add_violation(check, RULE_RECURSION, place_at(check->subject, site->position), &message);
}

// Clang's `__builtin_longjmp` is an intrinsic. Each of these may be linked with underscores in
// front.
static bool is_nonlocal_jump(Str name) {
  static const char *const names[] = {"longjmp",    "siglongjmp",  "longjmp_chk",
                                      "setcontext", "swapcontext", "llvm.eh.sjlj.longjmp",
                                      "setjmp",     "sigsetjmp",   "llvm.eh.sjlj.setjmp"};
  while (str_starts_with(name, "_"))
    name = (Str){name.at + 1, name.length - 1};
  for (size_t i = 0; i < countof(names); i++)
    if (str_is(name, names[i]))
      return true;
  return false;
}

// The function by which a call may jump out of its frame, or come back twice; or no text.
static Str jump_of(const CallSite *site) {
  if (site->returns_twice && !str_is(site->name, "vfork"))
    return site->name.length ? site->name : STR("this call");
  vec_each (callee, &site->targets->unseen)
    if (is_nonlocal_jump((*callee)->declared.name))
      return (*callee)->declared.name;
  return site->kind != CALL_ASSEMBLY && is_nonlocal_jump(site->name) ? site->name : (Str){0};
}

static void note_place(Check *check, StrVec *places, const CallSite *site) {
  Place place = place_at(check->subject, site->position);
  Text text = {.arena = check->subject->arena};
  place_print(&text, place);
  text_format(&text, ":%u", place.column ? place.column : 1);
  vec_push(check->arena, places, str_copy(check->arena, text_str(&text)));
}

static void check_call(Check *check, const CallSite *site) {
  if (site->is_open)
    note_place(check, &check->findings.unknown_calls, site);
  if (site->kind == CALL_ASSEMBLY && site->name.length)
    note_place(check, &check->findings.assembly, site);
  Str jump = jump_of(site);
  if (!jump.length)
    return;
  Text message = {.arena = check->subject->arena};
  text_visible(&message, jump);
  text_put(&message, " may close a cycle, which has no proven bound");
  add_violation(check, RULE_NONLOCAL_JUMP, place_at(check->subject, site->position), &message);
}

// The compiler has turned the loops around its suspensions into states, and each run ends at one.
static bool is_coroutine(const Check *check) {
  LlvmDebug *debug = check->subject->debug;
  const SourcePlace *place = debug ? llvm_debug_function(debug) : NULL;
  Str name = place ? place->function : (Str){0};
  return is_resumed_part(name_of(check->task->node)) || str_starts_with(name, "{async_") ||
         str_starts_with(name, "{coroutine#") || str_starts_with(name, "{generator#");
}

static void check_region(void *context, const Op *op) {
  Check *check = context;
  Subject *subject = check->subject;
  if (!mlir_may_hide_loop(op) || !covers_block(check, flat_place(subject->flat, op)))
    return;
  Text message = {.arena = subject->arena};
  text_visible(&message, mlir_op_name(op));
  text_put(&message, " may repeat its region, and how often is not known");
  MlirLocation at;
  add_violation(check, RULE_UNKNOWN_REGION,
                mlir_op_location(subject->loader->unit->ir, op, &at)
                    ? (Place){at.file, at.file, .line = at.line, .column = at.column}
                    : place_at(subject, op->position),
                &message);
}

// ---- A function ----

bool gate_covers(const Coverage *coverage, const CallNode *node) {
  const FunctionCoverage *covered = &coverage->functions[node->index];
  return covered->is_whole || covered->is_selected;
}

bool gate_needs_analysis(const Coverage *coverage, const CallNode *node, const Subject *subject) {
  return coverage->functions[node->index].is_whole && subject->cfg->loops.count;
}

GateFindings gate_check_function(const Gate *gate, const GateTask *task, Arena *arena) {
  Subject *subject = task->subject;
  const CallNode *node = task->node;
  Check check = {gate,
                 task,
                 &task->coverage->functions[node->index],
                 subject,
                 arena,
                 waivers_match(&gate->waivers, subject->arena, name_of(node)),
                 .is_selected = arena_array(subject->arena, bool, subject->cfg->loops.count)};
  vec_each (loop, task->selected_loops)
    check.is_selected[(*loop)->index] = true;
  check_loops(&check);
  if (check.covered->recursive_call)
    check_recursion(&check);
  vec_each (site, &check.covered->calls)
    check_call(&check, *site);
  if (check.covered->is_whole && is_coroutine(&check))
    add_plain_violation(
        &check, RULE_COROUTINE, place_of_block(subject, subject->function->body->first),
        "this coroutine may be resumed without end, so its cycles have no proven bound");
  if (subject->flat)
    mlir_each_op(node->unit->definitions.at[node->definition].func, check_region, &check);
  return check.findings;
}

void gate_check_not_empty(Gate *gate, Arena *arena, const LinkedUnit *unit, bool needs_function) {
  vec_each (symbol, &unit->symbols)
    if (needs_function ? (*symbol)->declared.definition != NO_DEFINITION
                       : symbol_is_defined(*symbol))
      return;
  Str name = str_copy(arena, unit->unit->source.name);
  vec_each (pattern, &gate->waivers)
    if (!fnmatch(pattern->at, name.at, 0))
      return;
  vec_push(arena, &gate->findings.violations,
           (Violation){RULE_EMPTY_INPUT, name, name, 1, 1, STR(""),
                       STR("this input defines no function, so there is nothing to check")});
}
