// How fast the public interface builds and simplifies expressions. Prints a task and its rate on
// each line.
#include <scev/scev.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCH = 2000, NODES_IN_FORMULA = 8 };

typedef struct {
  scev_context *context;
  const scev_expr *i, *j;
} Scope;

// (i * a + j mod b) floordiv c + i: tiled index arithmetic, different for each serial number.
static const scev_expr *formula(const Scope *scope, int serial) {
  scev_context *c = scope->context;
  const scev_expr *row = scev_expr_binary(c, SCEV_MUL, scope->i, scev_expr_int(c, 4 + serial));
  const scev_expr *column =
      scev_expr_binary(c, SCEV_MOD, scope->j, scev_expr_int(c, 2 + serial % 13));
  const scev_expr *index = scev_expr_binary(c, SCEV_ADD, row, column);
  const scev_expr *tile =
      scev_expr_binary(c, SCEV_FLOORDIV, index, scev_expr_int(c, 2 + serial % 7));
  return scev_expr_binary(c, SCEV_ADD, tile, scope->i);
}

static const scev_expr *simplified_formula(const Scope *scope, int serial) {
  return scev_expr_simplify(scope->context, formula(scope, serial));
}

// Each batch has a new context, so that no result is found ready-made.
static void run_batch(const scev_expr *(*task)(const Scope *, int)) {
  scev_context *context = scev_context_new();
  Scope scope = {context, scev_expr_symbol(context, "i"), scev_expr_symbol(context, "j")};
  bool is_good = scev_assume(context, scev_expr_parse(context, "0 <= i && i < 64 && 0 <= j"));
  for (int serial = 0; is_good && serial < BATCH; serial++)
    is_good = task(&scope, serial) != NULL;
  if (!is_good) {
    fprintf(stderr, "rates: %s\n",
            context ? scev_context_error(context)->message : "out of memory");
    exit(EXIT_FAILURE);
  }
  scev_context_free(context);
}

static double runs_a_second(const scev_expr *(*task)(const Scope *, int)) {
  clock_t start = clock();
  double runs = 0;
  do {
    run_batch(task);
    runs += BATCH;
  } while (clock() - start < CLOCKS_PER_SEC);
  return runs * CLOCKS_PER_SEC / (double)(clock() - start);
}

int main(void) {
  printf("nodes built\t%.0f\n", runs_a_second(formula) * NODES_IN_FORMULA);
  printf("formulas built and simplified\t%.0f\n", runs_a_second(simplified_formula));
  return EXIT_SUCCESS;
}
