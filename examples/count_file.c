// Prints the trips of each loop in one function of a file of LLVM IR.
#include <scev/scev.h>

#include <stdio.h>

static bool print_trips(const char *path, const char *name) {
  scev_context *context = scev_context_new();
  scev_function *function = scev_module_function(scev_module_open(context, SCEV_LLVM, path), name);
  scev_loop *loop;
  for (size_t i = 0; (loop = scev_function_loop(function, i)); i++) {
    const char *trips = scev_expr_text(context, scev_loop_count(loop, SCEV_TRIPS, NULL));
    printf("loop %zu: %s\n", i + 1, trips ? trips : "unknown");
  }
  const scev_error *error = scev_context_error(context);
  bool is_done = !error;
  if (error)
    fprintf(stderr, "%s:%u: error: %s\n", path, error->line, error->message);
  scev_context_free(context);
  return is_done;
}

int main(int count, char **arguments) {
  if (count == 3)
    return !print_trips(arguments[1], arguments[2]);
  fputs("usage: count_file FILE.ll FUNCTION\n", stderr);
  return 2;
}
