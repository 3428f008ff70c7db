// The public interface to reports: takes each function of a module through analysis to a format.
#include "api/report/format.h"
#include "api/report/jobs.h"
#include "api/report/selection.h"
#include "base/escape.h"

#include <unistd.h>

// How much text of functions with loops a thread needs. Each studies the callees anew, which for
// less than the second amount saves only hundredths of a second.
enum { BYTES_FOR_A_THREAD = 1 << 17, BYTES_FOR_A_THREAD_UNASKED = 1 << 22 };

struct scev_report {
  scev_context *context;
  const Format *format;
  unsigned flags, jobs;
  Selection selection;
  Findings findings;
  bool requires_bound;
  Int limit;
  const char *violations;
};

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
  scev_report *report;
  scev_module *module;
  Vec(Outcome) outcomes;
  bool has_selected_function;
} Run;

scev_report *scev_report_new(scev_context *context, scev_report_format format, unsigned flags,
                             unsigned jobs) {
  static const Format *const formats[] = {
      [SCEV_REPORT_TREE] = &tree_format, [SCEV_REPORT_JSON] = &json_format,
      [SCEV_REPORT_LLVM] = &llvm_format, [SCEV_REPORT_DOT] = &dot_format,
      [SCEV_REPORT_SMT] = &smt_format,   [SCEV_REPORT_ANNOTATE] = &annotate_format};
  if (!context)
    return NULL;
  API_GUARD(context, NULL);
  if ((size_t)format >= countof(formats))
    context_refuse(context, "there is no format %d", (int)format);
  scev_report *report = arena_new(&context->arena, scev_report);
  *report = (scev_report){context, formats[format], flags, jobs, .violations = ""};
  return report;
}

bool scev_report_select_function(scev_report *report, const char *name) {
  if (!report || !name)
    return false;
  API_GUARD(report->context, false);
  Arena *arena = &report->context->arena;
  vec_push(arena, &report->selection.functions, str_copy(arena, str_from(name)));
  return true;
}

bool scev_report_select_loop(scev_report *report, const char *file, unsigned line) {
  if (!report || !file)
    return false;
  API_GUARD(report->context, false);
  Text text = {.arena = &report->context->arena};
  text_format(&text, "%s:%u", file, line);
  vec_push(text.arena, &report->selection.loops,
           (LoopChoice){text_str(&text), {text.at, strlen(file)}, line});
  return true;
}

bool scev_report_require_bound(scev_report *report, const scev_expr *limit) {
  if (!report)
    return false;
  API_GUARD(report->context, false);
  if (limit && !expr_is_const(expr_from_public(limit)))
    context_refuse(report->context, "the limit on trips must be a constant");
  report->requires_bound = true;
  report->limit = limit ? expr_from_public(limit)->value : INT_INFINITY;
  return true;
}

const char *scev_report_violations(const scev_report *report) {
  return report ? report->violations : NULL;
}

bool scev_report_check_names(scev_report *report) {
  if (!report)
    return false;
  API_GUARD(report->context, false);
  Str complaint = findings_complaint(&report->findings, &report->selection, report->context);
  return !complaint.at || context_set_error(report->context, complaint);
}

// ---- The bound that is required ----

static void put_violation(Text *out, Place place, const char *what) {
  place_print(out, place);
  text_format(out, ":%u: error: %s", place.column ? place.column : 1, what);
}

static void check_bound(const scev_report *report, Subject *subject, const Loop *loop, Text *out) {
  const LoopAnswer *answer = analysis_answer(subject->bound, loop);
  Int most;
  if (!subject_trips(subject, loop, &most))
    most = answer->constant_max_trips;
  bool has_formula =
      claim_is_unconditional(&answer->trips) || claim_is_unconditional(&answer->max_trips);
  if (int_at_most(most, report->limit) && (int_is_finite(most) || has_formula))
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

static Str find_violations(const scev_report *report, const Page *page, Arena *arena) {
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

static void choose_loops(const scev_report *report, Page *page, Outcome *outcome, Arena *arena) {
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
                    str_copy(arena, mark->text), mark->is_in_input});
  }
  return kept;
}

// The seconds since the last lap, if the report is timed.
static double lap(const scev_report *report, double *clock) {
  double before = *clock;
  *clock = report->flags & SCEV_REPORT_TIME ? thread_seconds() : 0;
  return *clock - before;
}

static bool has_names_to_find(const scev_report *report) {
  const scev_context *context = report->context;
  return report->selection.loops.count || context->bindings.count || context->assumptions.count;
}

static void report_function(void *context, Worker *worker, uint32_t index) {
  const Run *run = context;
  const scev_report *report = run->report;
  Outcome *outcome = &run->outcomes.at[index];
  Arena *arena = &worker->arena;
  if (!worker->state)
    worker->state = arena_copy(arena, &(Loader){run->module, .arena = arena}, sizeof(Loader));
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
  subject_analyze(subject, report->context);
  outcome->analyze_seconds += lap(report, &clock);

  find_parents(&page);
  report->format->write_page(&page);
  outcome->section = kept_section(&page, arena);
  if (outcome->findings)
    findings_add_values(outcome->findings, arena, subject);
  if (report->requires_bound)
    outcome->violations = find_violations(report, &page, arena);
}

// ---- One module ----

static const char *join_outcomes(const Run *run) {
  scev_report *report = run->report;
  Document document = {.module = run->module,
                       .flags = report->flags,
                       .is_limited =
                           report->selection.functions.count || report->selection.loops.count,
                       .has_selected_function = run->has_selected_function,
                       .read_seconds = run->module->read_seconds};
  Text text = {.arena = &run->module->arena}, violations = {.arena = &report->context->arena};
  vec_each (outcome, &run->outcomes) {
    if (outcome->section)
      vec_push(text.arena, &document.sections, outcome->section);
    if (outcome->findings)
      findings_merge(&report->findings, &report->context->arena, outcome->findings);
    text_add(&violations, outcome->violations);
    document.hidden_loops += outcome->hidden_loops;
    document.read_seconds += outcome->read_seconds;
    document.analyze_seconds += outcome->analyze_seconds;
  }
  report->format->join(&text, &document);
  report->violations = text_str(&violations).at;
  return text_str(&text).at;
}

static uint32_t thread_count(const scev_report *report, size_t bytes, uint32_t functions) {
  size_t shares = bytes / (report->jobs ? BYTES_FOR_A_THREAD : BYTES_FOR_A_THREAD_UNASKED);
  size_t useful = shares < functions ? shares : functions;
  if (useful < 2)
    return 1;
  long allowed = report->jobs ? (long)report->jobs : sysconf(_SC_NPROCESSORS_ONLN);
  return allowed < 1 ? 1 : (uint32_t)((size_t)allowed < useful ? (size_t)allowed : useful);
}

static const char *write_module(scev_report *report, scev_module *module, Pool *pool) {
  Run run = {.report = report, .module = module};
  const DefinitionVec *definitions = module_definitions(module);
  size_t bytes = 0;
  for (uint32_t i = 0; i < definitions->count; i++) {
    const Definition *definition = &definitions->at[i];
    bool is_selected = selection_has_function(&report->selection, definition->name,
                                              &report->context->arena, &report->findings);
    run.has_selected_function |= is_selected && !report->selection.loops.count;
    if (is_selected && definition->may_loop) {
      vec_push(&module->arena, &run.outcomes, (Outcome){.definition = i});
      bytes += definition->bytes;
    }
  }
  Jobs jobs = {&run, run.outcomes.count, report_function};
  pool_run(pool, &module->arena, &jobs, thread_count(report, bytes, jobs.count));
  return join_outcomes(&run);
}

static const char *try_to_write(scev_report *report, scev_module *module, Pool *pool) {
  MODULE_GUARD(module, NULL);
  if (report->context != module->context)
    context_refuse(module->context, "the report and the module belong to different contexts");
  return write_module(report, module, pool);
}

const char *scev_report_write(scev_report *report, scev_module *module) {
  if (!report || !module)
    return NULL;
  report->violations = "";
  Pool pool = {0};
  const char *text = try_to_write(report, module, &pool);
  pool_free(&pool);
  return text;
}
