// Costs, baselines and their formats through the public interface.
#include "support/support.h"

#include <scev/scev.h>

static const char linear[] = "func.func @row(%n: index) { affine.for %i = 0 to %n {} return }\n"
                             "func.func @old() { return }\n";
static const char quadratic[] = "func.func @row(%m: index) {\n"
                                "  affine.for %i = 0 to %m {\n"
                                "    affine.for %j = 0 to %m {}\n"
                                "  }\n"
                                "  return\n"
                                "}\n";

static scev_module *linked(scev_context *context, scev_report *report, const char *text) {
  scev_module *module = scev_module_read(context, SCEV_MLIR, "m.mlir", text, strlen(text));
  cr_assert(scev_report_link(report, &module, 1));
  return module;
}

static scev_report *cost_report(scev_context *context, scev_report_format format) {
  return scev_report_new(context, format, SCEV_REPORT_COST, 1);
}

static void expect_error(const scev_context *context, const char *part) {
  cr_expect(strstr(scev_context_error(context)->message, part), "%s",
            scev_context_error(context)->message);
}

Test(cost_interface, costs_are_data_that_outlives_the_module) {
  scev_context *context = scev_context_new();
  scev_bind(context, "m", scev_expr_int(context, 10));
  scev_report *report = cost_report(context, SCEV_REPORT_FOLDED);
  scev_module *module = linked(context, report, quadratic);
  cr_expect_str_eq(scev_report_write(report, module), "");
  cr_expect_str_eq(scev_report_finish(report, true), "row 110\n");
  cr_expect_str_eq(scev_report_notes(report), "");
  const scev_cost *cost = scev_report_cost(report, 0);
  cr_assert(cost && cost == scev_report_cost(report, 0) && !scev_report_cost(report, 1));
  cr_expect_null(scev_context_error(context));
  scev_module_free(module);

  cr_expect_str_eq(cost->function, "row");
  cr_expect_str_eq(cost->steps->order, "m^2");
  cr_expect_str_eq(cost->steps->value, "110");
  cr_expect(cost->is_reached && !cost->why && !cost->condition && !*cost->stable && !*cost->unseen);
  cr_assert(cost->parts[0] && cost->parts[1] && !cost->parts[2]);
  cr_expect(!cost->parts[0]->is_leading && cost->parts[1]->is_leading && !cost->parts[1]->is_call);
  cr_expect_str_eq(cost->parts[1]->file, "m.mlir");
  cr_expect_eq(cost->parts[1]->line, 3);
  cr_expect_str_eq(cost->parts[1]->steps->value, "100");
  cr_expect_null(scev_report_finish(report, true));
  expect_error(context, "has been freed");
  scev_context_free(context);
}

Test(cost_interface, a_baseline_gives_changes_and_violations) {
  scev_context *context = scev_context_new();
  scev_report *before = cost_report(context, SCEV_REPORT_JSON);
  const char *json = scev_report_write(before, linked(context, before, linear));
  scev_report *report = cost_report(context, SCEV_REPORT_SARIF);
  cr_assert(scev_report_set_baseline(report, "b.json", json, strlen(json)));
  cr_assert(scev_report_write(report, linked(context, report, quadratic)));

  const scev_cost_change *grown = scev_report_cost_change(report, 0);
  const scev_cost_change *gone = scev_report_cost_change(report, 1);
  cr_assert(grown && gone && !scev_report_cost_change(report, 2));
  cr_expect_eq(grown->kind, SCEV_COST_GREW);
  cr_expect_str_eq(grown->before, "n");
  cr_expect_str_eq(grown->cost->steps->order, "m^2");
  cr_expect(gone->kind == SCEV_COST_REMOVED && !gone->cost && !strcmp(gone->function, "old"));
  const scev_violation *violation = scev_report_violation(report, 0);
  cr_expect(violation && violation->line == 3 && !strcmp(violation->rule, "cost-grew"));
  cr_expect(strstr(scev_report_finish(report, true), "\"ruleId\":\"cost-grew\""));
  cr_expect(!scev_report_set_baseline(report, "b.json", json, strlen(json)));
  expect_error(context, "before its modules are linked");
  scev_context_free(context);
}

Test(cost_interface, misuse_is_an_error) {
  scev_context *context = scev_context_new();
  cr_expect_null(scev_report_new(context, SCEV_REPORT_FOLDED, 0, 1));
  cr_expect_null(cost_report(context, SCEV_REPORT_SMT));
  cr_expect(!scev_report_cost(NULL, 0) && !scev_report_cost_change(NULL, 0) &&
            !scev_report_finish(NULL, true) && !scev_report_notes(NULL) &&
            !scev_report_set_baseline(NULL, "b", "", 0));
  expect_error(context, "costs have no format");
  scev_report *plain = scev_report_new(context, SCEV_REPORT_TREE, 0, 1);
  cr_expect(!scev_report_set_baseline(plain, "b", "{}", 2) && !scev_report_cost(plain, 0));
  expect_error(context, "without SCEV_REPORT_COST");

  scev_report *report = cost_report(context, SCEV_REPORT_TREE);
  cr_expect(!scev_report_cost(report, 0) && !scev_report_finish(report, true));
  expect_error(context, "linked first");
  cr_expect(!scev_report_set_baseline(report, "b.json", "\n {]", 4));
  const scev_error *error = scev_context_error(context);
  cr_expect(!strcmp(error->file, "b.json") && error->line == 2 && error->column == 3);
  linked(context, report, linear);
  cr_expect_null(scev_report_cost_change(report, 0));
  expect_error(context, "no baseline");
  scev_context_free(context);
}
