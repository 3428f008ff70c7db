// scevq: says how often the loops of a program run.
#include "tools/scevq/project.h"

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
    if (!scev_bind(context, without_blanks(name), scev_expr_parse(context, value)))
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

static Status set_up_report(scev_context *context, const Options *options, scev_report *report) {
  bool is_ready = report;
  for (size_t i = 0; i < options->functions.count; i++)
    is_ready &= scev_report_select_function(report, options->functions.at[i]);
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
  return is_ready ? STATUS_DONE : cli_library_error(context);
}

// One input that fails does not stop the rest, but output that fails does.
static Status report_on(Inputs *inputs, scev_context *context, scev_report *report) {
  Status status = STATUS_DONE;
  bool has_read_all = true;
  for (size_t i = 0, count = inputs_count(inputs); i < count; i++) {
    scev_module *module = inputs_take(inputs, i, context);
    const char *text = scev_report_write(report, module);
    if (text && i + 1 == count && has_read_all && !scev_report_check_names(report))
      return cli_library_error(context);
    if (module && !text)
      cli_library_error(context);
    if (text && !print(text))
      return STATUS_FAILED;
    if (text)
      fputs(scev_report_violations(report), stderr);
    if (!text || *scev_report_violations(report))
      status = STATUS_FAILED;
    has_read_all &= text != NULL;
    scev_module_free(module);
  }
  return status;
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
  status |= report_on(inputs, context, report);
  inputs_free(inputs);
  return status;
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
