// A toy compiler translates `for (i = a; i < b; i += 3) work();`, and asks how often it runs.
#include <scev/scev.h>

#include <stdio.h>

static scev_function *translate(scev_context *context) {
  scev_function *function = scev_function_new(context, "toy");
  scev_block *entry = scev_block_new(function, "entry");
  scev_block *test = scev_block_new(function, "test");
  scev_block *body = scev_block_new(function, "body");
  scev_block *done = scev_block_new(function, "done");
  scev_value *a = scev_block_parameter(entry, 32, "a");
  scev_value *b = scev_block_parameter(entry, 32, "b");
  scev_value *i = scev_block_parameter(test, 32, "i");

  scev_build_jump(entry, test, &a);
  scev_build_branch(test, scev_build_compare(test, SCEV_CMP_SLT, i, b), body, NULL, done, NULL);
  scev_build_opaque(body, 32, "work");
  scev_value *three = scev_build_constant(body, 32, 3);
  scev_value *next = scev_build_binary(body, SCEV_OP_ADD, SCEV_NSW, i, three);
  scev_build_jump(body, test, &next);
  scev_build_return(done);
  return function;
}

int main(void) {
  scev_context *context = scev_context_new();
  scev_loop *loop = scev_function_loop(translate(context), 0);
  const scev_expr *trips = scev_loop_count(loop, SCEV_TRIPS, NULL);
  const char *formula = scev_expr_text(context, trips);
  trips = scev_expr_substitute(context, trips, "a", scev_expr_int(context, 10));
  trips = scev_expr_substitute(context, trips, "b", scev_expr_int(context, 100));

  // A failure is passed along as NULL, so one check is enough.
  int64_t number;
  bool is_known = formula && scev_expr_to_int64(trips, &number);
  if (is_known)
    printf("%s trips; %lld from 10 to 100\n", formula, (long long)number);
  else if (scev_context_error(context))
    fprintf(stderr, "error: %s\n", scev_context_error(context)->message);
  scev_context_free(context);
  return !is_known;
}
