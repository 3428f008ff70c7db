// How fast the public interface builds and simplifies expressions, and counts loops. Prints a task
// and its rate on each line.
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

// for (i = a; i < b; i += 3) work();
static scev_function *small_loop(scev_context *context, scev_block **start) {
  scev_function *f = scev_function_new(context, "f");
  scev_block *entry = *start = scev_block_new(f, "entry"), *test = scev_block_new(f, "test");
  scev_block *body = scev_block_new(f, "body"), *done = scev_block_new(f, "done");
  scev_value *a = scev_block_parameter(entry, 64, "a"), *b = scev_block_parameter(entry, 64, "b");
  scev_value *i = scev_block_parameter(test, 64, "i");
  scev_build_jump(entry, test, &a);
  scev_build_branch(test, scev_build_compare(test, SCEV_CMP_SLT, i, b), body, NULL, done, NULL);
  scev_build_opaque(body, 64, "work");
  scev_value *next =
      scev_build_binary(body, SCEV_OP_ADD, SCEV_NSW, i, scev_build_constant(body, 64, 3));
  scev_build_jump(body, test, &next);
  scev_build_return(done);
  return f;
}

static void *discard(void *user, const scev_instruction *instruction) {
  (void)instruction;
  return user;
}

static void check(bool is_good, const scev_context *context) {
  if (is_good)
    return;
  const scev_error *error = scev_context_error(context);
  fprintf(stderr, "rates: %s\n", error ? error->message : context ? "no answer" : "out of memory");
  exit(EXIT_FAILURE);
}

// Each function has a context of its own, as in a compiler.
static void count_batch(bool expands) {
  for (int serial = 0; serial < BATCH; serial++) {
    scev_context *context = scev_context_new();
    scev_block *entry;
    scev_loop *loop = scev_function_loop(small_loop(context, &entry), 0);
    const scev_expr *trips = scev_loop_count(loop, SCEV_TRIPS, NULL);
    check(trips && (!expands || scev_expand(entry, trips, 64, &(scev_emitter){discard, loop, 64})),
          context);
    scev_context_free(context);
  }
}

// Each batch has a new context, so that no result is found ready-made.
static void formula_batch(bool simplifies) {
  scev_context *context = scev_context_new();
  Scope scope = {context, scev_expr_symbol(context, "i"), scev_expr_symbol(context, "j")};
  check(scev_assume(context, scev_expr_parse(context, "0 <= i && i < 64 && 0 <= j")), context);
  for (int serial = 0; serial < BATCH; serial++) {
    const scev_expr *built = formula(&scope, serial);
    check(simplifies ? scev_expr_simplify(context, built) : built, context);
  }
  scev_context_free(context);
}

static double runs_a_second(void (*batch)(bool), bool goes_on) {
  clock_t start = clock();
  double runs = 0;
  do {
    batch(goes_on);
    runs += BATCH;
  } while (clock() - start < CLOCKS_PER_SEC);
  return runs * CLOCKS_PER_SEC / (double)(clock() - start);
}

int main(void) {
  printf("nodes built\t%.0f\n", runs_a_second(formula_batch, false) * NODES_IN_FORMULA);
  printf("formulas built and simplified\t%.0f\n", runs_a_second(formula_batch, true));
  printf("loops built and counted\t%.0f\n", runs_a_second(count_batch, false));
  printf("loops built, counted and expanded\t%.0f\n", runs_a_second(count_batch, true));
  return EXIT_SUCCESS;
}
