#include "report/report.h"

#include "report/linked.h"
#include "report/outlined.h"

#include <unistd.h>

// How much text of functions with loops a thread needs. Each studies the callees anew, which for
// less than the second amount saves only hundredths of a second.
enum { BYTES_FOR_A_THREAD = 1 << 17, BYTES_FOR_A_THREAD_UNASKED = 1 << 22 };

// All that comes of one function.
typedef struct {
  uint32_t definition;
  bool is_selected;
  bool calls_library_loop;
  const CallNode *gated;  // NULL unless the gate covers some of it
  const CostRecord *cost; // or NULL
  Section *section;       // NULL if there is nothing to show
  GateFindings *gate;     // or NULL
  Findings *findings;     // or NULL
  uint32_t hidden_loops;
  double read_seconds, analyze_seconds;
} Outcome;

typedef struct {
  Report *report;
  const Linked *linked; // or NULL
  Unit *unit;
  Vec(Outcome) outcomes;
  bool has_selected_function;
  const uint32_t *outlined_callers; // or NULL
} Run;

// What the functions of one thread share.
typedef struct {
  Loader loader;
  SourceNotes notes;
  ViewCache views;
} ThreadState;

// ---- One function ----

static void choose_loops(const Report *report, Page *page, Outcome *outcome, Arena *arena) {
  Subject *subject = page->subject;
  const Selection *selection = &report->selection;
  bool hides = report->format->hides_system && !(report->flags & SCEV_REPORT_SYSTEM) &&
               !selection->functions.count;
  const Loop *chosen = NULL; // the loops inside a selected one are shown with it
  vec_each (loop, &subject->cfg->loops) {
    if (selection->loops.count) {
      bool is_inside = chosen && loop_encloses(chosen, *loop);
      if (selection_has_loop(selection, place_to_show(subject, *loop), arena, outcome->findings))
        chosen = is_inside ? chosen : *loop;
      else if (!is_inside)
        continue;
    } else if (hides && place_of_loop(subject, *loop).is_system) {
      outcome->hidden_loops++;
      continue;
    }
    vec_push(subject->arena, &page->loops, *loop);
  }
}

static void find_parents(Page *page) {
  Arena *arena = page->subject->arena;
  page->parents = arena_array(arena, Loop *, page->loops.count);
  LoopVec around = {0};
  for (uint32_t i = 0; i < page->loops.count; i++) {
    while (around.count && !loop_encloses(vec_last(&around), page->loops.at[i]))
      around.count--;
    page->parents[i] = around.count ? vec_last(&around) : NULL;
    vec_push(arena, &around, page->loops.at[i]);
  }
}

static Section *kept_section(Page *page, Arena *arena) {
  Section *kept = arena_new(arena, Section);
  *kept = (Section){.text = str_copy(arena, text_str(&page->text)),
                    .expr_kinds = page->section.expr_kinds};
  vec_each (mark, &page->section.marks) {
    vec_push(arena, &kept->marks,
             (Mark){str_copy(arena, mark->path), str_copy(arena, mark->shown_path), mark->line,
                    str_copy(arena, mark->text), mark->is_in_input,
                    str_copy(arena, mark->checksum)});
  }
  violations_add(arena, &kept->warnings, &page->section.warnings);
  return kept;
}

// The seconds since the last lap, if the report is timed.
static double lap(const Report *report, double *clock) {
  double before = *clock;
  *clock = report->flags & SCEV_REPORT_TIME ? thread_seconds() : 0;
  return *clock - before;
}

static bool has_names_to_find(const Report *report) {
  const Given *given = report->given;
  return report->selection.loops.count || given->bindings.count || given->assumptions.count;
}

// Two kinds of function get the closer look only on request: the system's own, which are many, and
// those with no variable in a slot, in which an optimizer has inlined what was worth it.
static LoopVec loops_to_view(const Report *report, const Outcome *outcome, const Page *page) {
  Subject *subject = page->subject;
  if (outcome->gated)
    return subject->cfg->loops;
  bool is_optimized = !subject->function->promoted.count && !report->given->bindings.count &&
                      !report->given->assumptions.count;
  bool is_unasked = subject->cfg->depends_on_callees && page->loops.count &&
                    !(report->flags & SCEV_REPORT_SYSTEM) && !report->selection.functions.count &&
                    !report->selection.loops.count &&
                    (is_optimized || place_of_loop(subject, page->loops.at[0]).is_system);
  return report->format->has_views && !is_unasked ? page->loops : (LoopVec){0};
}

static void find_views(const Run *run, Outcome *outcome, ThreadState *state, Page *page,
                       Arena *arena) {
  const Report *report = run->report;
  LoopVec loops = loops_to_view(report, outcome, page);
  ViewTask task = {page->subject,         outcome->definition, &loops, outcome->calls_library_loop,
                   run->outlined_callers, report->given};
  page->views = views_find(&state->views, &task);
  uint32_t kept = 0;
  vec_each (loop, &page->views.library)
    if (!report->selection.loops.count ||
        selection_has_loop(&report->selection, loop->place, arena, outcome->findings))
      page->views.library.at[kept++] = *loop;
  page->views.library.count = kept;
}

static void report_function(void *context, Worker *worker, uint32_t index) {
  const Run *run = context;
  const Report *report = run->report;
  Outcome *outcome = &run->outcomes.at[index];
  Arena *arena = &worker->arena;
  if (!outcome->is_selected && !outcome->gated)
    return;
  if (!worker->state)
    worker->state =
        arena_copy(arena, &(ThreadState){{run->unit, .arena = arena}, .notes.arena = arena},
                   sizeof(ThreadState));
  ThreadState *state = worker->state;
  state->views.library.loader = &state->loader;
  if (has_names_to_find(report))
    outcome->findings = arena_new(arena, Findings);

  double clock = 0;
  lap(report, &clock);
  WholeProgram *program = run->linked ? run->linked->program : NULL;
  Subject *subject =
      program
          ? whole_program_load(program,
                               call_graph_node(run->linked->graph, run->unit, outcome->definition),
                               &state->loader, &worker->scratch)
          : subject_load(&state->loader, &worker->scratch, outcome->definition);
  outcome->read_seconds = lap(report, &clock);
  if (!program)
    subject_prepare(subject);
  outcome->analyze_seconds = lap(report, &clock);
  Page page = {.subject = subject,
               .flags = report->flags,
               .cost = outcome->cost,
               .text.arena = subject->arena};
  if (outcome->is_selected)
    choose_loops(report, &page, outcome, arena);
  bool is_shown = page.loops.count || (outcome->is_selected && subject->cfg->irreducible.count &&
                                       !report->selection.loops.count);
  if (is_shown || outcome->calls_library_loop ||
      (outcome->gated && gate_needs_analysis(run->linked->coverage, outcome->gated, subject))) {
    page.annotations = annotations_find(&state->notes, subject);
    outcome->read_seconds += lap(report, &clock);
    subject_analyze(subject, report->given);
    find_views(run, outcome, state, &page, arena);
    is_shown |= page.views.library.count != 0;
    outcome->analyze_seconds += lap(report, &clock);
  }
  if (is_shown && report->format->write_page) {
    find_parents(&page);
    report->format->write_page(&page);
    outcome->section = kept_section(&page, arena);
  }
  if (outcome->findings)
    findings_add_values(outcome->findings, arena, subject);
  if (outcome->findings && page.views.expanded)
    findings_add_values(outcome->findings, arena, page.views.expanded);
  if (outcome->gated) {
    GateTask task = {run->linked->coverage, outcome->gated,   subject,
                     &page.loops,           page.annotations, &page.views,
                     run->linked->depths};
    GateFindings findings = gate_check_function(&report->gate, &task, arena);
    outcome->gate = arena_copy(arena, &findings, sizeof findings);
  }
}

// ---- One unit ----

static void add_costs_without_loops(const Run *run) {
  Arena *arena = run->unit->arena;
  vec_each (outcome, &run->outcomes) {
    if (outcome->section || !outcome->cost)
      continue;
    Text text = {.arena = arena};
    run->report->format->write_cost(&text, outcome->cost);
    outcome->section = arena_copy(arena, &(Section){.text = text_str(&text)}, sizeof(Section));
  }
}

static const char *join_outcomes(const Run *run) {
  Report *report = run->report;
  Document document = {.unit = run->unit,
                       .flags = report->flags,
                       .is_limited =
                           report->selection.functions.count || report->selection.loops.count,
                       .has_selected_function = run->has_selected_function,
                       .read_seconds = run->unit->read_seconds + report->link_seconds,
                       .analyze_seconds = report->program_seconds};
  report->link_seconds = report->program_seconds = 0;
  Text text = {.arena = run->unit->arena};
  vec_each (outcome, &run->outcomes) {
    if (outcome->section) {
      vec_push(text.arena, &document.sections, outcome->section);
      violations_add(report->arena, &report->warnings, &outcome->section->warnings);
    }
    if (outcome->findings)
      findings_merge(&report->findings, report->arena, outcome->findings);
    document.hidden_loops += outcome->hidden_loops;
    document.read_seconds += outcome->read_seconds;
    document.analyze_seconds += outcome->analyze_seconds;
  }
  report->read_seconds += document.read_seconds;
  report->analyze_seconds += document.analyze_seconds;
  if (report->format->join)
    report->format->join(&text, &document);
  return text_str(&text).at;
}

static void gather_gate(const Run *run) {
  Report *report = run->report;
  Gate *gate = &report->gate;
  const CallGraph *graph = run->linked->graph;
  uint32_t first = gate->findings.violations.count;
  gate_check_not_empty(gate, report->arena, link_unit(graph->link, run->unit),
                       run->linked->is_of_all_inputs && !graph->nodes.count);
  vec_each (outcome, &run->outcomes)
    if (outcome->gate)
      gate_add_findings(gate, report->arena, outcome->gate);
  for (uint32_t i = first; i < gate->findings.violations.count; i++)
    vec_push(report->arena, &report->errors, gate->findings.violations.at[i]);
}

static void gather_regressions(const Run *run) {
  Arena *arena = run->unit->arena;
  ViolationVec found = {0};
  vec_each (change, &run->linked->changes->list)
    if (cost_change_fails(change) && change->record->node->unit == run->unit)
      vec_push(arena, &found, cost_change_violation(arena, change));
  violations_add(run->report->arena, &run->report->errors, &found);
}

static uint32_t thread_count(const Report *report, size_t bytes, uint32_t functions) {
  size_t shares = bytes / (report->jobs ? BYTES_FOR_A_THREAD : BYTES_FOR_A_THREAD_UNASKED);
  size_t useful = shares < functions ? shares : functions;
  if (useful < 2 || report_is_of_program(report))
    return 1;
  long allowed = report->jobs ? (long)report->jobs : sysconf(_SC_NPROCESSORS_ONLN);
  return allowed < 1 ? 1 : (uint32_t)((size_t)allowed < useful ? (size_t)allowed : useful);
}

// A parallel region goes with the function that the source has it in.
static bool is_function_selected(const Run *run, uint32_t definition) {
  Report *report = run->report;
  const Definition *all = run->unit->definitions.at;
  uint32_t owner = outlined_owner(run->outlined_callers, definition);
  return selection_has_function(&report->selection, all[definition].name, report->arena,
                                &report->findings) ||
         (owner != definition && selection_has_function(&report->selection, all[owner].name,
                                                        report->arena, &report->findings));
}

const char *report_write(Report *report, const Linked *linked, Unit *unit, ThreadPool *pool) {
  Run run = {.report = report, .linked = linked, .unit = unit};
  const Coverage *coverage = linked ? linked->coverage : NULL;
  const DefinitionVec *definitions = unit_definitions(unit);
  LibraryCalls library = {.loader = &(Loader){unit, .arena = unit->arena}};
  bool has_library_loops = report->format->has_library_loops && library_has_loops(&library);
  bool is_about_loops = report->format->write_page || coverage;
  run.outlined_callers = outlined_callers(unit);
  size_t bytes = 0;
  for (uint32_t i = 0; i < definitions->count; i++) {
    const Definition *definition = &definitions->at[i];
    bool is_selected = is_function_selected(&run, i);
    bool delegates = is_selected && has_library_loops && calls_library_loop(&library, i);
    run.has_selected_function |= is_selected && !report->selection.loops.count;
    const CallNode *node = coverage ? call_graph_node(linked->graph, unit, i) : NULL;
    Outcome outcome = {i, is_selected && is_about_loops && (definition->may_loop || delegates),
                       delegates, .gated = node && gate_covers(coverage, node) ? node : NULL};
    if (is_selected && linked && linked->costs && report->format->write_cost)
      outcome.cost = cost_record_of(linked->costs, call_graph_node(linked->graph, unit, i));
    if (outcome.is_selected || outcome.gated || outcome.cost) {
      vec_push(unit->arena, &run.outcomes, outcome);
      bytes += definition->bytes;
    }
  }
  Jobs jobs = {&run, run.outcomes.count, report_function};
  thread_pool_run(pool, unit->arena, &jobs, thread_count(report, bytes, jobs.count));
  add_costs_without_loops(&run);
  const char *text = join_outcomes(&run);
  uint32_t first = report->errors.count;
  if (coverage)
    gather_gate(&run);
  if (linked && linked->changes)
    gather_regressions(&run);
  if (report->errors.count > first)
    report->violations = violations_text(report->arena, &report->errors, first).at;
  return text;
}
