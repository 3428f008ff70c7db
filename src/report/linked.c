#include "report/linked.h"

#include "report/names.h"
#include "report/ranked.h"

// An alias of a function serves too, and a weak definition stands for the one that overrides it.
static bool may_be_entry(const LinkedSymbol *symbol) {
  return symbol_is_defined(symbol) && (symbol->declared.definition != NO_DEFINITION ||
                                       symbol->resolved->declared.definition != NO_DEFINITION);
}

static void add_entry(const Link *link, LinkedSymbol *symbol, SymbolVec *entries) {
  vec_push(link->arena, entries, symbol_is_defined(symbol->resolved) ? symbol->resolved : symbol);
}

// A name is first taken as linked, so that `main` is not also `server::main`.
static void find_entry(const Link *link, Arena *scratch, Str name, SymbolVec *entries) {
  uint32_t before = entries->count;
  vec_each (unit, &link->units) {
    LinkedSymbol *symbol = strmap_get(&(*unit)->by_name, name);
    if (symbol && may_be_entry(symbol))
      add_entry(link, symbol, entries);
  }
  if (entries->count > before)
    return;
  Selection wanted = {.functions = {&name, 1, 1}};
  Findings findings = {0};
  vec_each (symbol, &link->symbols)
    if (may_be_entry(*symbol) &&
        selection_has_function(&wanted, (*symbol)->declared.name, scratch, &findings))
      add_entry(link, *symbol, entries);
  if (entries->count == before)
    fail(scratch->failure, FAILURE_INPUT, NO_POSITION, "%s",
         missing_name_message(scratch, "the entry is missing: no function is called", name,
                              &findings.offered[NAMES_OF_FUNCTIONS].list)
             .at);
}

// A name may be of a function without loops, which passes its value on.
static void analyze_as_given(void *context, Subject *subject) {
  Report *report = context;
  subject_analyze(subject, report->given);
  findings_add_values(&report->findings, report->arena, subject);
}

static Int most_trips(void *report, Subject *subject, const Loop *loop) {
  (void)report;
  Int most;
  return loop_is_bounded(subject, loop, int_of(1 << 24), &most) ? most : INT_INFINITY;
}

// A cost holds for any caller, so a report that tells of no loop can skip what callers pass.
static bool follows_callers(const Report *report) {
  return report->flags & SCEV_REPORT_PROGRAM || report->entries.count ||
         (report->flags & SCEV_REPORT_COST &&
          (report->gate.is_required || report->format->write_page));
}

Linked *report_link(Report *report, Arena *scratch, Source *blamed, Unit *const *units,
                    uint32_t count) {
  double start = thread_seconds();
  Link *link = link_new(units[0]->arena, scratch, blamed, units, count);
  if (report_is_of_program(report))
    link_check_targets(link);
  SymbolVec entries = {0};
  vec_each (name, &report->entries)
    find_entry(link, scratch, *name, &entries);
  Linked *linked = arena_new(link->arena, Linked);
  linked->graph = call_graph_new(link, scratch, &entries);
  if (report->gate.is_required) {
    CoverageRules rules = {&report->selection, &report->gate.waivers,
                           report->flags & SCEV_REPORT_SYSTEM};
    linked->coverage = coverage_new(linked->graph, &rules, scratch);
    gate_add_coverage(&report->gate, report->arena, linked->coverage);
  }
  report->link_seconds += thread_seconds() - start;
  start = thread_seconds();
  bool has_depths = linked->coverage && depths_are_wanted(linked->coverage);
  WholeProgram *program = NULL;
  if (follows_callers(report))
    program = linked->program = whole_program_new(
        linked->graph, scratch, (ProgramClient){report, analyze_as_given, most_trips});
  else if (has_depths || report->flags & SCEV_REPORT_COST)
    program = whole_program_new(linked->graph, scratch, (ProgramClient){0});
  if (has_depths)
    linked->depths = depths_new(linked->coverage, program, scratch, report->given,
                                &report->findings, report->arena);
  if (report->flags & SCEV_REPORT_COST)
    linked->costs = cost_records_new(
        linked->graph, program, scratch,
        &(CostRequest){report->given, &report->selection, &report->findings, report->arena,
                       .wants_parts = report->format != &json_format || report->baseline,
                       .wants_stacks = report->format->needs_stacks});
  if (report->baseline)
    linked->changes = cost_changes_new(report, linked->costs, link->arena);
  report->program_seconds += thread_seconds() - start;
  return linked;
}
