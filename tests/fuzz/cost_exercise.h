// Takes a module on into its costs, which the targets for both languages share.
#pragma once

#include <scev/scev.h>

#include <string.h>

// NULL if that fails. `baseline` may be NULL.
static const char *costs_text(scev_context *context, scev_module *module, scev_report_format format,
                              const char *baseline, size_t *changes) {
  scev_report *report = scev_report_new(context, format, SCEV_REPORT_COST, 1);
  if (baseline && !scev_report_set_baseline(report, "baseline", baseline, strlen(baseline)))
    return NULL;
  const char *text =
      scev_report_link(report, &module, 1) ? scev_report_write(report, module) : NULL;
  while (text && baseline && scev_report_cost_change(report, *changes))
    ++*changes;
  return text && format != SCEV_REPORT_JSON ? scev_report_finish(report, true) : text;
}

// NULL unless the library is at fault: the costs of a module are a baseline that it meets. `choice`
// picks the format in which they are compared.
static const char *cost_fault(scev_context *context, scev_module *module, size_t choice) {
  static const scev_report_format formats[] = {SCEV_REPORT_TREE, SCEV_REPORT_DOT, SCEV_REPORT_SARIF,
                                               SCEV_REPORT_FOLDED};
  size_t changes = 0;
  const char *baseline = costs_text(context, module, SCEV_REPORT_JSON, NULL, &changes);
  if (!baseline)
    return NULL;
  scev_report_format format = formats[choice % 4];
  if (!costs_text(context, module, format, choice % 8 < 4 ? baseline : NULL, &changes) &&
      format != SCEV_REPORT_FOLDED && // which may lack numbers
      scev_context_error(context)->kind == SCEV_ERROR_INPUT)
    return scev_context_error(context)->message;
  return changes ? "its costs differ from themselves" : NULL;
}
