// The gate through the public interface.
#include "support/support.h"

#include <scev/scev.h>

static scev_module *module_of(scev_context *context, const char *name, const char *text) {
  return scev_module_read(context, SCEV_LLVM, name, text, strlen(text));
}

static const char ping[] = "declare void @g()\ndefine void @f() {\n call void @g()\n ret void\n}\n";
static const char pong[] = "declare void @f()\ndefine void @g() {\n call void @f()\n ret void\n}\n";
static const char spin[] = "define void @h() {\n br label %a\na:\n br label %a\n}\n";

static scev_report *new_gate(scev_context *context) {
  scev_report *report = scev_report_new(context, SCEV_REPORT_TREE, 0, 1);
  cr_assert(scev_report_require_bound(report, NULL));
  return report;
}

Test(report, a_module_without_a_link_stands_alone_and_may_be_freed) {
  scev_context *context = scev_context_new();
  scev_report *report = new_gate(context);
  const char *texts[] = {spin, ping, pong};
  for (size_t i = 0; i < countof(texts); i++) {
    scev_module *module = module_of(context, "m", texts[i]);
    cr_assert(scev_report_write(report, module));
    scev_module_free(module);
    cr_expect_str_eq(scev_report_violations(report),
                     i ? "" : "m:3:1: error: this loop has no proven bound (it never ends)\n");
  }
  cr_expect_str_eq(
      scev_report_gate_summary(report),
      "gate: 0 loops proved, 0 trusted, 0 waived, 1 failed; called and not seen: f, g\n");
  scev_context_free(context);
}

Test(report, linked_modules_give_their_violations_as_data) {
  scev_context *context = scev_context_new();
  scev_report *report = new_gate(context);
  scev_module *modules[] = {module_of(context, "b", pong), module_of(context, "a", ping)};
  cr_assert(scev_report_link(report, modules, 2));
  cr_assert(scev_report_write(report, modules[0]) && scev_report_write(report, modules[1]));
  const scev_violation *violation = scev_report_violation(report, 0);
  cr_assert(violation && !scev_report_violation(report, 1));
  cr_expect_str_eq(violation->rule, "recursion");
  cr_expect_str_eq(violation->file, "a");
  cr_expect_str_eq(violation->function, "f");

  cr_expect(!scev_report_waive(report, "f"));
  cr_expect(!scev_report_write(report, module_of(context, "c", spin)));
  scev_module_free(modules[0]);
  cr_expect(!scev_report_write(report, modules[1]));
  cr_expect_str_eq(scev_context_error(context)->message,
                   "a linked module has been freed or rewritten");
  scev_context_free(context);
}

Test(report, an_error_in_linking_names_its_module) {
  scev_context *context = scev_context_new();
  scev_module *modules[] = {module_of(context, "a", ping),
                            module_of(context, "b", "define void @g() {\n nonsense\n}\n")};
  cr_expect(!scev_report_link(new_gate(context), modules, 2));
  cr_expect_str_eq(scev_context_error(context)->file, "b");
  cr_expect_eq(scev_context_error(context)->line, 2);
  scev_context_free(context);
}
