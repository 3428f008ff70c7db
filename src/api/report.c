// The public interface to reports.
#include "report/report.h"

#include "api/module.h"

struct scev_report {
  scev_context *context;
  Report report;
};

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
  *report = (scev_report){
      context, {&context->arena, &context->given, formats[format], flags, jobs, .violations = ""}};
  return report;
}

bool scev_report_select_function(scev_report *report, const char *name) {
  if (!report || !name)
    return false;
  API_GUARD(report->context, false);
  Arena *arena = &report->context->arena;
  vec_push(arena, &report->report.selection.functions, str_copy(arena, str_from(name)));
  return true;
}

bool scev_report_select_loop(scev_report *report, const char *file, unsigned line) {
  if (!report || !file)
    return false;
  API_GUARD(report->context, false);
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
  report->report.requires_bound = true;
  report->report.limit = limit ? expr_from_public(limit)->value : INT_INFINITY;
  return true;
}

const char *scev_report_violations(const scev_report *report) {
  return report ? report->report.violations : NULL;
}

bool scev_report_check_names(scev_report *report) {
  if (!report)
    return false;
  API_GUARD(report->context, false);
  Str complaint = findings_complaint(&report->report.findings, &report->report.selection,
                                     &report->context->given, report->context->pool);
  return !complaint.at || context_set_error(report->context, complaint);
}

static const char *try_to_write(scev_report *report, scev_module *module, Pool *pool) {
  MODULE_GUARD(module, NULL);
  if (report->context != module->context)
    context_refuse(module->context, "the report and the module belong to different contexts");
  return report_write(&report->report, module_to_analyze(module), pool);
}

const char *scev_report_write(scev_report *report, scev_module *module) {
  if (!report || !module)
    return NULL;
  report->report.violations = "";
  Pool pool = {0};
  const char *text = try_to_write(report, module, &pool);
  pool_free(&pool);
  return text;
}
