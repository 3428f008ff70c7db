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

static const char fill[] =
    "target triple = \"thumbv7m-none-eabi\"\n"
    "define void @fill(i32 %n) {\nentry:\n br label %head\n"
    "head:\n %i = phi i32 [0, %entry], [%next, %body]\n %more = icmp ult i32 %i, %n\n"
    " br i1 %more, label %body, label %done\n"
    "body:\n %next = add i32 %i, 1\n br label %head\ndone:\n ret void\n}\n";
static const char start[] = "declare void @fill(i32)\ndefine void @start() {\n"
                            " call void @fill(i32 16)\n call void @fill(i32 64)\n ret void\n}\n";

// The text for `fill`, under a gate of 64 trips. `entry` may be NULL.
static const char *written_with(scev_context *context, scev_report **report, const char *entry,
                                const char *other) {
  *report =
      scev_report_new(context, SCEV_REPORT_TREE, SCEV_REPORT_PROGRAM | SCEV_REPORT_EXPLAIN, 1);
  scev_module *modules[] = {module_of(context, "a", fill), module_of(context, "b", other)};
  cr_assert(scev_report_require_bound(*report, scev_expr_int(context, 64)));
  cr_assert(!entry || scev_report_add_entry(*report, entry));
  return scev_report_link(*report, modules, 2) ? scev_report_write(*report, modules[0]) : NULL;
}

Test(report, a_whole_program_is_bounded_from_its_entry) {
  scev_context *context = scev_context_new();
  scev_report *report;
  const char *text = written_with(context, &report, "start", start);
  cr_expect(strstr(text, "n trips, at most 64\n") && strstr(text, "start > fill\n"), "%s", text);
  cr_expect(!scev_report_violation(report, 0));
  cr_assert(written_with(context, &report, NULL, start));
  cr_expect(strstr(scev_report_violation(report, 0)->message, "outside code may give to fill"));
  scev_context_free(context);
}

Test(report, a_program_needs_its_entry_and_one_target) {
  scev_context *context = scev_context_new();
  scev_report *report;
  cr_expect(!written_with(context, &report, "main", start));
  cr_expect(strstr(scev_context_error(context)->message, "no function is called 'main'"));
  cr_expect(!written_with(context, &report, "fill", "target triple = \"x86_64-linux-gnu\"\n"));
  cr_expect(strstr(scev_context_error(context)->message, "different targets"));
  scev_context_free(context);
}
