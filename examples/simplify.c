// Simplifies the index arithmetic that tiling a loop by 8 leaves behind.
#include <scev/scev.h>

#include <stdio.h>

int main(void) {
  scev_context *context = scev_context_new();
  scev_assume(context, scev_expr_parse(context, "0 <= j && j < 8"));
  const scev_expr *index = scev_expr_parse(context, "8*i + j");
  const scev_expr *row =
      scev_expr_binary(context, SCEV_FLOORDIV, index, scev_expr_int(context, 32));
  const char *before = scev_expr_text(context, row);
  const char *after = scev_expr_text(context, scev_expr_simplify(context, row));

  bool is_done = before && after;
  if (is_done)
    printf("%s is %s\n", before, after);
  else if (scev_context_error(context))
    fprintf(stderr, "error: %s\n", scev_context_error(context)->message);
  scev_context_free(context);
  return !is_done;
}
