// The public interface to reports.
#include "api/report.h"

#include "report/cost_reports.h"

static const Format *format_of_loops(scev_context *context, scev_report_format format) {
  static const Format *const formats[] = {
      [SCEV_REPORT_TREE] = &tree_format,  [SCEV_REPORT_JSON] = &json_format,
      [SCEV_REPORT_LLVM] = &llvm_format,  [SCEV_REPORT_DOT] = &dot_format,
      [SCEV_REPORT_SMT] = &smt_format,    [SCEV_REPORT_ANNOTATE] = &annotate_format,
      [SCEV_REPORT_SARIF] = &sarif_format};
  if ((size_t)format >= countof(formats))
    context_refuse(context, "loops have no format %d", (int)format);
  return formats[format];
}

static const Format *format_of_costs(scev_context *context, scev_report_format format) {
  static const Format *const formats[] = {[SCEV_REPORT_TREE] = &cost_listing_format,
                                          [SCEV_REPORT_JSON] = &json_format,
                                          [SCEV_REPORT_DOT] = &cost_graph_format,
                                          [SCEV_REPORT_SARIF] = &sarif_format,
                                          [SCEV_REPORT_FOLDED] = &folded_format};
  if ((size_t)format >= countof(formats) || !formats[format])
    context_refuse(context, "costs have no format %d", (int)format);
  return formats[format];
}

scev_report *scev_report_new(scev_context *context, scev_report_format format, unsigned flags,
                             unsigned jobs) {
  if (!context)
    return NULL;
  API_GUARD(context, NULL);
  const Format *chosen =
      (flags & SCEV_REPORT_COST ? format_of_costs : format_of_loops)(context, format);
  scev_report *report = arena_new(&context->arena, scev_report);
  *report = (scev_report){
      context, .report = {&context->arena, &context->given, chosen, flags, jobs, .violations = ""}};
  return report;
}

void report_check_not_linked(scev_report *report) {
  if (report->linked)
    context_refuse(report->context, "a report must be set up before its modules are linked");
}

static bool add_name(scev_report *report, StrVec *names, const char *name) {
  if (!name)
    return false;
  API_GUARD(report->context, false);
  report_check_not_linked(report);
  Arena *arena = &report->context->arena;
  vec_push(arena, names, str_copy(arena, str_from(name)));
  return true;
}

bool scev_report_select_function(scev_report *report, const char *name) {
  return report && add_name(report, &report->report.selection.functions, name);
}

bool scev_report_add_entry(scev_report *report, const char *name) {
  return report && add_name(report, &report->report.entries, name);
}

bool scev_report_waive(scev_report *report, const char *pattern) {
  return report && add_name(report, &report->report.gate.waivers, pattern);
}

bool scev_report_select_loop(scev_report *report, const char *file, unsigned line) {
  if (!report || !file)
    return false;
  API_GUARD(report->context, false);
  report_check_not_linked(report);
  Text text = {.arena = &report->context->arena};
  text_format(&text, "%s:%u", file, line);
  vec_push(text.arena, &report->report.selection.loops,
           (LoopChoice){text_str(&text), {text.at, strlen(file)}, line});
  return true;
}

bool scev_report_require_bound(scev_report *report, const scev_expr *limit) {
  if (!report)
    return false;
  API_GUARD(report->context, false);
  if (limit && !expr_is_const(expr_from_public(limit)))
    context_refuse(report->context, "the limit on trips must be a constant");
  report_check_not_linked(report);
  report->report.gate.is_required = true;
  report->report.gate.limit = limit ? expr_from_public(limit)->value : INT_INFINITY;
  return true;
}

const char *scev_report_violations(const scev_report *report) {
  return report ? report->report.violations : NULL;
}

const scev_violation *scev_report_violation(scev_report *report, size_t index) {
  if (!report || index >= report->report.errors.count)
    return NULL;
  API_GUARD(report->context, NULL);
  Arena *arena = &report->context->arena;
  while (report->violations.count <= index) {
    const Violation *v = &report->report.errors.at[report->violations.count];
    scev_violation made = {rule_text(v->rule)->name, v->path.at,   v->line, v->column,
                           v->function.at,           v->message.at};
    vec_push(arena, &report->violations, arena_copy(arena, &made, sizeof made));
  }
  return report->violations.at[index];
}

const char *scev_report_gate_summary(scev_report *report) {
  if (!report)
    return NULL;
  API_GUARD(report->context, NULL);
  const Gate *gate = &report->report.gate;
  return gate->is_required ? gate_summary(gate, &report->context->arena).at : "";
}

bool scev_report_check_names(scev_report *report) {
  if (!report)
    return false;
  API_GUARD(report->context, false);
  Str complaint = findings_complaint(&report->report.findings, &report->report.selection,
                                     &report->context->given, report->context->pool);
  return !complaint.at || context_set_error(report->context, complaint);
}

// It fails through `context`, which is that of the call under way.
static Unit *unit_for(const scev_report *report, scev_context *context, scev_module *module) {
  context->source = module->unit.source;
  if (report->context != module->context)
    context_refuse(context, "the report and the module belong to different contexts");
  return module_to_analyze(module);
}

bool scev_report_link(scev_report *report, scev_module *const *modules, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!modules || !modules[i])
      return false;
  if (!report)
    return false;
  scev_context *context = report->context;
  API_GUARD(context, false);
  if (!count || count > UINT32_MAX)
    context_refuse(context, "there is no input to link");
  Unit **units = arena_array(&context->arena, Unit *, count);
  for (size_t i = 0; i < count; i++) {
    units[i] = unit_for(report, context, modules[i]);
    modules[i]->is_linked = true;
  }
  Linked *linked =
      report_link(&report->report, &context->scratch, &context->source, units, (uint32_t)count);
  linked->is_of_all_inputs = true;
  report->linked = linked;
  report->broken_links = context->broken_links;
  report->costs.count = report->changes.count = 0;
  return true;
}

static void check_link_holds(const scev_report *report) {
  if (report->linked && report->broken_links != report->context->broken_links)
    context_refuse(report->context, "a linked module has been freed or rewritten");
}

const Linked *report_linked_costs(scev_report *report) {
  if (!(report->report.flags & SCEV_REPORT_COST))
    context_refuse(report->context, "this report was made without SCEV_REPORT_COST");
  if (!report->linked)
    context_refuse(report->context, "a report of costs needs its modules to be linked first");
  check_link_holds(report);
  return report->linked;
}

// A module that is written without a link stands alone.
static const Linked *link_around(scev_report *report, Unit *unit) {
  scev_context *context = report->context;
  const Linked *linked = report->linked;
  check_link_holds(report);
  if (linked && !link_unit(linked->graph->link, unit))
    context_refuse(context, "this module is not one of those that the report has linked");
  if (!linked && (report->report.gate.is_required || report_is_of_program(&report->report)))
    linked = report_link(&report->report, &context->scratch, &context->source, &unit, 1);
  context->source = unit->source;
  return linked;
}

static const char *try_to_write(scev_report *report, scev_module *module, ThreadPool *pool) {
  MODULE_GUARD(module, NULL);
  Unit *unit = unit_for(report, module->context, module);
  return report_write(&report->report, link_around(report, unit), unit, pool);
}

const char *scev_report_write(scev_report *report, scev_module *module) {
  if (!report || !module)
    return NULL;
  report->report.violations = "";
  ThreadPool pool = {0};
  const char *text = try_to_write(report, module, &pool);
  thread_pool_free(&pool);
  return text;
}

const char *scev_report_finish(scev_report *report, bool is_complete) {
  if (!report)
    return NULL;
  scev_context *context = report->context;
  API_GUARD(context, NULL);
  Text text = {.arena = &context->scratch}, notes = text;
  const Format *format = report->report.format;
  const Linked *linked = format->needs_costs ? report_linked_costs(report) : NULL;
  if (format->finish)
    format->finish(&text, &(Ending){&report->report, linked, &notes, is_complete});
  report->notes = str_copy(&context->arena, text_str(&notes)).at;
  return str_copy(&context->arena, text_str(&text)).at;
}

const char *scev_report_notes(const scev_report *report) {
  return !report ? NULL : report->notes ? report->notes : "";
}
