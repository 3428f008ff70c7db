#include "report/report.h"

#include "base/escape.h"

#include <unistd.h>

// How much text of functions with loops a thread needs. Each studies the callees anew, which for
// less than the second amount saves only hundredths of a second.
enum { BYTES_FOR_A_THREAD = 1 << 17, BYTES_FOR_A_THREAD_UNASKED = 1 << 22 };

// All that comes of one function.
typedef struct {
  uint32_t definition;
  Section *section; // NULL if there is nothing to show
  Str violations;
  Findings *findings; // or NULL
  uint32_t hidden_loops;
  double read_seconds, analyze_seconds;
} Outcome;

typedef struct {
  Report *report;
  Unit *unit;
  Vec(Outcome) outcomes;
  bool has_selected_function;
} Run;

// ---- The bound that is required ----

static void put_violation(Text *out, Place place, const char *what) {
  place_print(out, place);
  text_format(out, ":%u: error: %s", place.column ? place.column : 1, what);
}

static void check_bound(const Report *report, Subject *subject, const Loop *loop, Text *out) {
  Int most;
  if (subject_is_bounded(subject, loop, &most) && int_at_most(most, report->limit))
    return;
  Place place = place_to_show(subject, loop);
  if (int_is_finite(most)) {
    put_violation(out, place, "the bound on this loop is ");
    int_print(out, most);
    text_put(out, " trips, which is more than ");
    int_print(out, report->limit);
  } else {
    Summary summary = summarize(subject, loop);
    put_violation(out, place, "this loop has no proven bound (");
    text_format(out, "%s)",
                summary.verdict == VERDICT_WARNING ? "it never ends" : summary.lines.at[0].at);
  }
  text_char(out, '\n');
}

static Str find_violations(const Report *report, const Page *page, Arena *arena) {
  Subject *subject = page->subject;
  Text text = {.arena = arena};
  vec_each (loop, &page->loops)
    check_bound(report, subject, *loop, &text);
  for (uint32_t i = 0; !report->selection.loops.count && i < subject->cfg->irreducible.count; i++)
    put_violation(&text, place_of_block(subject, subject->cfg->irreducible.at[i]),
                  "this cycle has several entries, and so no proven bound\n");
  return text_str(&text);
}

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

static void report_function(void *context, Worker *worker, uint32_t index) {
  const Run *run = context;
  const Report *report = run->report;
  Outcome *outcome = &run->outcomes.at[index];
  Arena *arena = &worker->arena;
  if (!worker->state)
    worker->state = arena_copy(arena, &(Loader){run->unit, .arena = arena}, sizeof(Loader));
  if (has_names_to_find(report))
    outcome->findings = arena_new(arena, Findings);

  double clock = 0;
  lap(report, &clock);
  Subject *subject = subject_load(worker->state, &worker->scratch, outcome->definition);
  outcome->read_seconds = lap(report, &clock);
  subject_prepare(subject);
  outcome->analyze_seconds = lap(report, &clock);
  Page page = {.subject = subject, .flags = report->flags, .text.arena = subject->arena};
  choose_loops(report, &page, outcome, arena);
  if (!page.loops.count && (!subject->cfg->irreducible.count || report->selection.loops.count))
    return;
  outcome->read_seconds += lap(report, &clock);
  subject_analyze(subject, report->given);
  outcome->analyze_seconds += lap(report, &clock);

  find_parents(&page);
  report->format->write_page(&page);
  outcome->section = kept_section(&page, arena);
  if (outcome->findings)
    findings_add_values(outcome->findings, arena, subject);
  if (report->requires_bound)
    outcome->violations = find_violations(report, &page, arena);
}

// ---- One unit ----

static const char *join_outcomes(const Run *run) {
  Report *report = run->report;
  Document document = {.unit = run->unit,
                       .flags = report->flags,
                       .is_limited =
                           report->selection.functions.count || report->selection.loops.count,
                       .has_selected_function = run->has_selected_function,
                       .read_seconds = run->unit->read_seconds};
  Text text = {.arena = run->unit->arena}, violations = {.arena = report->arena};
  vec_each (outcome, &run->outcomes) {
    if (outcome->section)
      vec_push(text.arena, &document.sections, outcome->section);
    if (outcome->findings)
      findings_merge(&report->findings, report->arena, outcome->findings);
    text_add(&violations, outcome->violations);
    document.hidden_loops += outcome->hidden_loops;
    document.read_seconds += outcome->read_seconds;
    document.analyze_seconds += outcome->analyze_seconds;
  }
  report->format->join(&text, &document);
  report->violations = text_str(&violations).at;
  return text_str(&text).at;
}

static uint32_t thread_count(const Report *report, size_t bytes, uint32_t functions) {
  size_t shares = bytes / (report->jobs ? BYTES_FOR_A_THREAD : BYTES_FOR_A_THREAD_UNASKED);
  size_t useful = shares < functions ? shares : functions;
  if (useful < 2)
    return 1;
  long allowed = report->jobs ? (long)report->jobs : sysconf(_SC_NPROCESSORS_ONLN);
  return allowed < 1 ? 1 : (uint32_t)((size_t)allowed < useful ? (size_t)allowed : useful);
}

const char *report_write(Report *report, Unit *unit, Pool *pool) {
  Run run = {.report = report, .unit = unit};
  const DefinitionVec *definitions = unit_definitions(unit);
  size_t bytes = 0;
  for (uint32_t i = 0; i < definitions->count; i++) {
    const Definition *definition = &definitions->at[i];
    bool is_selected = selection_has_function(&report->selection, definition->name, report->arena,
                                              &report->findings);
    run.has_selected_function |= is_selected && !report->selection.loops.count;
    if (is_selected && definition->may_loop) {
      vec_push(unit->arena, &run.outcomes, (Outcome){.definition = i});
      bytes += definition->bytes;
    }
  }
  Jobs jobs = {&run, run.outcomes.count, report_function};
  pool_run(pool, unit->arena, &jobs, thread_count(report, bytes, jobs.count));
  return join_outcomes(&run);
}
