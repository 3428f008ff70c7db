// The libFuzzer target for annotations. The input is the source file of a nest of two loops, which
// goes through the gate into a SARIF log.
#include <scev/scev.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The loops start at 2:1 and 4:3.
static const char nest[] =
    "define void @f(i1 %%more) !dbg !2 {\n"
    "entry:\n  br label %%outer\n"
    "outer:\n  br label %%inner\n"
    "inner:\n  %%i = phi i8 [0, %%outer], [%%next, %%inner]\n  %%next = add i8 %%i, 1\n"
    "  %%on = icmp ult i8 %%next, 9\n  br i1 %%on, label %%inner, label %%latch, !llvm.loop !5\n"
    "latch:\n  br i1 %%more, label %%outer, label %%done, !llvm.loop !3\n"
    "done:\n  ret void\n}\n"
    "!1 = !DIFile(filename: \"%s\", directory: \"/\")\n"
    "!2 = distinct !DISubprogram(name: \"f\", file: !1, line: 1)\n"
    "!3 = distinct !{!3, !4}\n!4 = !DILocation(line: 2, column: 1, scope: !2)\n"
    "!5 = distinct !{!5, !6}\n!6 = !DILocation(line: 4, column: 3, scope: !2)\n";

static void check(const char *text, size_t length, bool must_be_read) {
  scev_context *context = scev_context_new();
  scev_report *report = scev_report_new(context, SCEV_REPORT_SARIF, 0, 1);
  scev_report_require_bound(report, scev_expr_int(context, 5));
  scev_module *module = scev_module_read(context, SCEV_LLVM, "input", text, length);
  if (!(scev_report_write(report, module) && scev_report_finish(report, true)) && must_be_read)
    abort();
  scev_context_free(context);
}

// The suffix decides what a comment is.
static void check_as_source(const uint8_t *data, size_t size) {
  static const char *const suffixes[] = {".c", ".rs", ".f90", ".f"};
  char path[32], text[sizeof nest + sizeof path];
  snprintf(path, sizeof path, "/tmp/scev-fuzz-XXXXXX%s", suffixes[size % 4]);
  int file = mkstemps(path, (int)strlen(suffixes[size % 4]));
  if (file < 0 || write(file, data, size) != (ssize_t)size || close(file))
    abort();
  check(text, (size_t)snprintf(text, sizeof text, nest, path), true);
  unlink(path);
}

// IR without debug information has its annotations in its own comments.
static void check_as_comments(const uint8_t *data, size_t size) {
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  fputs("define void @f() {\n  br label %loop\n;", stream);
  for (size_t i = 0; i < size; i++)
    if (fputc(data[i], stream) == '\n')
      fputc(';', stream);
  fputs("\nloop:\n  br label %loop\n}\n", stream);
  fclose(stream);
  check(text, length, false);
  free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_as_source(data, size);
  check_as_comments(data, size);
  return 0;
}
