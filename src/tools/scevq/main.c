// scevq: says how often the loops of a program run.
#include "tools/scevq/project.h"

#include <stdlib.h>
#include <string.h>

static bool print(const char *text) {
  return cli_write(NULL, text, strlen(text));
}

static Status refuse_value(const scev_context *context, const char *option, const char *value) {
  const scev_error *error = scev_context_error(context);
  if (error->column)
    return cli_usage_error("%s '%s': at column %u: %s", option, value, error->column,
                           error->message);
  return cli_usage_error("%s '%s': %s", option, value, error->message);
}

static char *without_blanks(char *name) {
  char *end = name;
  for (const char *at = name; *at; at++)
    if (*at != ' ' || strchr(name, '"'))
      *end++ = *at;
  *end = '\0';
  return name;
}

static Status state_what_is_known(scev_context *context, const Options *options) {
  for (size_t i = 0; i < options->settings.count; i++) {
    char *name = options->settings.at[i], *value = strchr(name, '=');
    *value++ = '\0';
    if (!(options->expression ? scev_define : scev_bind)(context, without_blanks(name),
                                                         scev_expr_parse(context, value)))
      return refuse_value(context, "--set with the value", value);
  }
  for (size_t i = 0; i < options->assumptions.count; i++)
    if (!scev_assume(context, scev_expr_parse(context, options->assumptions.at[i])))
      return refuse_value(context, "--assume", options->assumptions.at[i]);
  // Simplifying anything finds out whether they contradict each other.
  if (options->assumptions.count && !scev_expr_simplify(context, scev_expr_int(context, 0)))
    return cli_usage_error("%s", scev_context_error(context)->message);
  return STATUS_DONE;
}

static Status calculate(scev_context *context, const Options *options) {
  bool is_plain = options->format == SCEV_REPORT_TREE;
  const char *text;
  if (is_plain) {
    text = scev_calculate(context, options->expression);
  } else {
    const scev_expr *e = scev_expr_simplify(context, scev_expr_parse(context, options->expression));
    text = (options->format == SCEV_REPORT_DOT ? scev_expr_dot : scev_expr_smt)(context, e);
  }
  if (!text || !scev_check_bindings(context))
    return cli_library_error(context);
  return print(text) && (!is_plain || print("\n")) ? STATUS_DONE : STATUS_FAILED;
}

static Status set_baseline(scev_context *context, scev_report *report, const char *path) {
  Bytes text = {0};
  if (!cli_read_file(path, &text))
    return STATUS_FAILED;
  bool is_read =
      scev_report_set_baseline(report, strcmp(path, "-") ? path : "<stdin>", text.at, text.length);
  free(text.at);
  return is_read ? STATUS_DONE : cli_library_error(context);
}

static Status set_up_report(scev_context *context, const Options *options, scev_report *report) {
  bool is_ready = report;
  for (size_t i = 0; i < options->functions.count; i++)
    is_ready &= scev_report_select_function(report, options->functions.at[i]);
  for (size_t i = 0; i < options->entries.count; i++)
    is_ready &= scev_report_add_entry(report, options->entries.at[i]);
  for (size_t i = 0; i < options->waivers.count; i++)
    is_ready &= scev_report_waive(report, options->waivers.at[i]);
  for (size_t i = 0; i < options->loops.count; i++) {
    char *file = options->loops.at[i], *line = strrchr(file, ':');
    *line++ = '\0';
    is_ready &= scev_report_select_loop(report, file, positive_number(line));
  }
  if (options->limit) {
    const scev_expr *limit = scev_expr_parse(context, options->limit);
    if (!limit || !scev_report_require_bound(report, limit))
      return refuse_value(context, "--require-bound", options->limit);
  } else if (options->requires_bound) {
    is_ready &= scev_report_require_bound(report, NULL);
  }
  if (!is_ready)
    return cli_library_error(context);
  return options->baseline ? set_baseline(context, report, options->baseline) : STATUS_DONE;
}

typedef struct {
  scev_context *context;
  scev_report *report;
  bool has_read_all;
  Status status;
} Reporting;

// One input that fails does not stop the rest, but output that fails does: then this gives false.
static bool report_on(Reporting *r, scev_module *module, bool is_last) {
  const char *text = scev_report_write(r->report, module);
  bool lacks_name = text && is_last && r->has_read_all && !scev_report_check_names(r->report);
  if (lacks_name || (module && !text))
    cli_library_error(r->context);
  bool goes_on = !lacks_name && (!text || print(text));
  if (text && goes_on)
    fputs(scev_report_violations(r->report), stderr);
  if (!goes_on || !text || *scev_report_violations(r->report))
    r->status = STATUS_FAILED;
  r->has_read_all &= text != NULL;
  return goes_on;
}

static void tell(const char *lines) {
  for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
    fprintf(stderr, "scevq: %.*s\n", (int)(end - lines), lines);
}

static void finish(Reporting *r) {
  const char *text = scev_report_finish(r->report, r->has_read_all);
  if (!text)
    cli_library_error(r->context);
  if (!text || !print(text))
    r->status = STATUS_FAILED;
  else
    tell(scev_report_notes(r->report));
}

static void report_one_by_one(Reporting *r, Inputs *inputs) {
  bool goes_on = true;
  for (size_t i = 0, count = inputs_count(inputs); goes_on && i < count; i++) {
    scev_module *module = inputs_take(inputs, i, r->context);
    goes_on = report_on(r, module, i + 1 == count);
    scev_module_free(module);
  }
  if (goes_on)
    finish(r);
}

// What is said of a part of a program would be wrong, but the gate can still find faults in a part.
static void report_together(Reporting *r, Inputs *inputs, bool is_program) {
  size_t count = 0;
  scev_module **modules = cli_checked(calloc(inputs_count(inputs) + 1, sizeof *modules));
  for (size_t i = 0; i < inputs_count(inputs); i++)
    count += (modules[count] = inputs_take(inputs, i, r->context)) != NULL;
  r->has_read_all &= count == inputs_count(inputs);
  bool goes_on = r->has_read_all || (count && !is_program);
  if (goes_on && !scev_report_link(r->report, modules, count)) {
    cli_library_error(r->context);
    goes_on = false;
  }
  for (size_t i = 0; goes_on && i < count; i++)
    goes_on = report_on(r, modules[i], i + 1 == count);
  free(modules);
  if (goes_on)
    finish(r);
  const char *summary = goes_on && r->has_read_all ? scev_report_gate_summary(r->report) : NULL;
  if (summary)
    tell(summary);
  else
    r->status = STATUS_FAILED;
}

static Status count_loops(scev_context *context, const Options *options) {
  scev_report *report = scev_report_new(context, options->format, options->flags, options->jobs);
  Status status = set_up_report(context, options, report);
  if (status)
    return status;
  Inputs *inputs = inputs_new(options);
  if (options->project)
    status = project_add(inputs, options->project, &options->files);
  for (size_t i = 0; !options->project && i < options->files.count; i++)
    inputs_add(inputs, options->files.at[i]);
  Reporting reporting = {context, report, .has_read_all = !status, status};
  if (options->requires_bound || is_one_program(options))
    report_together(&reporting, inputs, is_one_program(options));
  else
    report_one_by_one(&reporting, inputs);
  inputs_free(inputs);
  return reporting.status;
}

static Status run(const Options *options) {
  scev_context *context = cli_checked(scev_context_new());
  Status status = state_what_is_known(context, options);
  if (!status)
    status = options->expression ? calculate(context, options) : count_loops(context, options);
  scev_context_free(context);
  return status;
}

int main(int argc, char **argv) {
  cli_start("scevq");
  Options options;
  Status status = options_read(&options, argc, argv);
  if (!status && !options.is_answered)
    status = run(&options);
  options_free(&options);
  return (int)status;
}
