// The libFuzzer target for baselines, which are read and then compared with one small program.
#include <scev/scev.h>

#include <stdlib.h>
#include <string.h>

static const char program[] = "func.func @line(%n: index) { affine.for %i = 0 to %n {} return }\n"
                              "func.func @wait(%n: index, %m: index) {\n"
                              "  affine.for %i = 0 to %n { affine.for %j = 0 to %m {} }\n"
                              "  return\n"
                              "}\n"
                              "func.func @nothing() { cf.br ^a ^a: cf.br ^a }\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  scev_context *context = scev_context_new();
  scev_report *report = scev_report_new(context, size % 2 ? SCEV_REPORT_TREE : SCEV_REPORT_SARIF,
                                        SCEV_REPORT_COST, 1);
  if (scev_report_set_baseline(report, "baseline", size ? (const char *)data : "", size)) {
    scev_module *module = scev_module_read(context, SCEV_MLIR, "input", program, strlen(program));
    if (!scev_report_link(report, &module, 1) || !scev_report_write(report, module) ||
        !scev_report_finish(report, true))
      abort();
  } else if (!scev_context_error(context)->line) {
    abort();
  }
  scev_context_free(context);
  return 0;
}
