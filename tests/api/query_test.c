// Building functions and asking about them, through the public interface alone.
#include <scev/scev.h>

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static scev_context *context;

static void open_context(void) {
  context = scev_context_new();
}

static void close_context(void) {
  scev_context_free(context);
}

TestSuite(query, .init = open_context, .fini = close_context);

#define expect_text(expr, text) cr_expect_str_eq(scev_expr_text(context, expr), text)

#define expect_refusal(call, words)                                                                \
  cr_expect(!(call) && strstr(scev_context_error(context)->message, words), "%s", words)

// for (i = 0; i PREDICATE n; i++)
typedef struct {
  scev_function *function;
  scev_block *entry, *test, *body, *done;
  scev_value *n, *i, *next;
} Counted;

static Counted counted(scev_context *in, scev_predicate predicate, unsigned flags) {
  Counted c = {.function = scev_function_new(in, "f")};
  c.entry = scev_block_new(c.function, "entry");
  c.test = scev_block_new(c.function, "test");
  c.body = scev_block_new(c.function, NULL);
  c.done = scev_block_new(c.function, NULL);
  c.n = scev_block_parameter(c.entry, 8, "n");
  c.i = scev_block_parameter(c.test, 8, "i");
  scev_value *zero = scev_build_constant(c.entry, 8, 0);
  scev_build_jump(c.entry, c.test, &zero);
  scev_value *more = scev_build_compare(c.test, predicate, c.i, c.n);
  scev_build_branch(c.test, more, c.body, NULL, c.done, NULL);
  c.next = scev_build_binary(c.body, SCEV_OP_ADD, flags, c.i, scev_build_constant(c.body, 8, 1));
  scev_build_jump(c.body, c.test, &c.next);
  scev_build_return(c.done);
  return c;
}

Test(query, a_built_loop_has_counts_recurrences_and_predicates) {
  Counted c = counted(context, SCEV_CMP_SLT, SCEV_NSW);
  scev_loop *loop = scev_function_loop(c.function, 0);
  cr_assert(loop && !scev_function_loop(c.function, 1) && !scev_loop_parent(loop));
  cr_expect_eq(scev_loop_header(loop), c.test);
  expect_text(scev_loop_count(loop, SCEV_TRIPS, NULL), "max(0, n)");
  expect_text(scev_loop_count(loop, SCEV_BACKEDGES, NULL), "max(0, n)");
  expect_text(scev_loop_count(loop, SCEV_MAX_TRIPS, NULL), "max(0, n)");
  expect_text(scev_loop_count(loop, SCEV_CONSTANT_TRIPS, NULL), "127");
  cr_expect_str_eq(scev_loop_summary(loop), "max(0, n) trips, at most 127");
  expect_text(scev_value_at(c.body, c.next, SCEV_SIGNED), "{1,+,1}<test>");
  expect_text(scev_value_at(c.done, c.i, SCEV_SIGNED), "max(0, n)");
  cr_expect(scev_prove(c.body, SCEV_CMP_SLE, c.next, c.n));
  cr_expect(scev_prove(c.body, SCEV_CMP_NE, c.i, c.n));
  cr_expect(scev_prove(c.done, SCEV_CMP_SGE, c.i, c.n));
  cr_expect(!scev_prove(c.body, SCEV_CMP_SLT, c.next, c.n));
  cr_expect(!scev_context_error(context));
}

Test(query, a_conditional_count_is_given_only_with_its_condition) {
  scev_loop *loop = scev_function_loop(counted(context, SCEV_CMP_ULE, 0).function, 0);
  const scev_expr *condition, *trips = scev_loop_count(loop, SCEV_TRIPS, &condition);
  cr_expect(!scev_loop_count(loop, SCEV_TRIPS, NULL) && !scev_loop_is_endless(loop));
  for (int64_t n = 0, value = -1; n < 256; n++) {
    const scev_expr *given = scev_expr_int(context, n);
    cr_assert(scev_expr_to_int64(scev_expr_substitute(context, condition, "n", given), &value));
    cr_assert_eq(value, n != 255);
    cr_assert(scev_expr_to_int64(scev_expr_substitute(context, trips, "n", given), &value));
    cr_assert(n == 255 || value == n + 1);
  }
  scev_bind(context, "n", scev_expr_int(context, 255));
  cr_expect(
      scev_loop_is_endless(scev_function_loop(counted(context, SCEV_CMP_ULE, 0).function, 0)));
}

Test(query, assumptions_apply_to_later_analyses) {
  scev_assume(context, scev_expr_parse(context, "n > 0 && n < 20 && other == 1"));
  scev_loop *loop = scev_function_loop(counted(context, SCEV_CMP_SLT, SCEV_NSW).function, 0);
  cr_expect_str_eq(scev_loop_summary(loop), "n trips, at most 19");
}

Test(query, casts_and_selections_are_followed) {
  scev_function *function = scev_function_new(context, NULL);
  scev_block *entry = scev_block_new(function, NULL);
  scev_value *x = scev_block_parameter(entry, 8, "x"), *zero = scev_build_constant(entry, 32, 0);
  scev_value *wide = scev_build_cast(entry, x, 32, SCEV_SIGNED);
  scev_value *is_less = scev_build_compare(entry, SCEV_CMP_SLT, wide, zero);
  scev_value *clamped = scev_build_select(entry, is_less, zero, wide);
  scev_build_return(entry);
  expect_text(scev_value_at(entry, clamped, SCEV_SIGNED), "max(0, x)");
}

Test(query, a_module_has_functions_with_loops) {
  scev_module *module = scev_module_open(context, SCEV_LLVM, SOURCE_DIR "/examples/triangle.ll");
  cr_expect_str_eq(scev_module_function_name(module, 0), "triangle");
  cr_expect(!scev_module_function_name(module, 1));
  scev_function *function = scev_module_function(module, "triangle");
  scev_loop *inner = scev_function_loop(function, 1);
  cr_expect_eq(scev_loop_parent(inner), scev_function_loop(function, 0));
  cr_expect_eq(scev_loop_header(inner), scev_function_block(function, "%columns"));
  const scev_expr *total = scev_loop_count(inner, SCEV_TOTAL_TRIPS, NULL);
  const scev_expr *trips = scev_loop_count(inner, SCEV_TRIPS, NULL);
  cr_expect(scev_prove(scev_function_block(function, "%body"), SCEV_CMP_SLT,
                       scev_function_value(function, "%j"), scev_function_value(function, "%n")));
  expect_refusal(scev_module_function(module, "visit"), "no function called 'visit'");
  expect_refusal(scev_function_value(function, "%k"), "no value called '%k'");
  expect_refusal(scev_block_new(function, NULL), "cannot change");
  scev_module_free(module);
  expect_text(trips, "{0,+,1}<%rows>");
  expect_text(scev_expr_substitute(context, total, "n", scev_expr_int(context, 100)), "4950");
}

Test(query, an_error_has_its_position_and_outlives_its_module) {
  const char *text = "define void @f() {\n  br label %gone\n}\n";
  scev_module *module = scev_module_read(context, SCEV_LLVM, "in.ll", text, strlen(text));
  cr_expect(!scev_loop_summary(scev_function_loop(scev_module_function(module, "f"), 0)));
  scev_module_free(module);
  const scev_error *error = scev_context_error(context);
  cr_expect(error->kind == SCEV_ERROR_INPUT && error->line == 2 && error->column == 12);
  cr_expect_str_eq(error->file, "in.ll");
}

Test(query, what_does_not_fit_together_is_refused) {
  Counted other = counted(context, SCEV_CMP_SLT, 0);
  scev_function *function = scev_function_new(context, "g");
  expect_refusal(scev_function_analyze(function), "no blocks");
  scev_block *entry = scev_block_new(function, "b"), *next = scev_block_new(function, "b");
  scev_value *x = scev_block_parameter(entry, 8, "x"), *y = scev_block_parameter(next, 16, "y");
  expect_refusal(scev_block_parameter(entry, 0, NULL), "width");
  expect_refusal(scev_build_binary(entry, SCEV_OP_ADD, 0, x, y), "different widths");
  expect_refusal(scev_build_binary(entry, SCEV_OP_XOR, SCEV_NSW, x, x), "flags");
  expect_refusal(scev_build_binary(entry, SCEV_OP_ADD, 0, x, other.n), "another function");
  expect_refusal(scev_build_select(entry, x, x, x), "1 bit");
  expect_refusal(scev_build_jump(entry, entry, &x), "entry");
  expect_refusal(scev_build_jump(entry, next, NULL), "arguments");
  expect_refusal(scev_build_jump(entry, next, &x), "8 bits, not 16");
  cr_expect(scev_build_jump(entry, next, &y));
  expect_refusal(scev_build_return(entry), "already ended");
  expect_refusal(scev_block_parameter(next, 8, NULL), "before an edge");
  expect_refusal(scev_function_analyze(function), "needs a jump");
  cr_expect(scev_build_return(next));
  expect_refusal(scev_function_analyze(function), "does not dominate");
  expect_refusal(scev_value_at(other.entry, other.next, SCEV_SIGNED), "not defined on every path");
}

static void *count_in_own_context(void *is_right) {
  scev_context *own = scev_context_new();
  scev_loop *loop = scev_function_loop(counted(own, SCEV_CMP_SLT, SCEV_NSW).function, 0);
  *(bool *)is_right = !strcmp(scev_loop_summary(loop), "max(0, n) trips, at most 127");
  scev_context_free(own);
  return NULL;
}

Test(query, contexts_on_separate_threads_are_independent) {
  pthread_t threads[4];
  bool is_right[4] = {0};
  for (int i = 0; i < 4; i++)
    cr_assert(!pthread_create(&threads[i], NULL, count_in_own_context, &is_right[i]));
  for (int i = 0; i < 4; i++)
    cr_expect(!pthread_join(threads[i], NULL) && is_right[i]);
}

static scev_function *triangle(scev_module *module) {
  return scev_module_function(module, "triangle");
}

Test(query, a_function_is_analyzed_once_for_each_state_of_the_bindings) {
  scev_module *module = scev_module_open(context, SCEV_LLVM, SOURCE_DIR "/examples/triangle.ll");
  scev_loop *loop = scev_function_loop(triangle(module), 0);
  cr_assert(loop);
  cr_expect_eq(scev_function_loop(triangle(module), 0), loop);
  cr_expect_eq(scev_loop_summary(loop), scev_loop_summary(loop));
  for (int n = 1; n < 4; n++) {
    scev_function *function = triangle(module);
    scev_bind(context, "n", scev_expr_int(context, n));
    cr_expect_eq(scev_loop_count(scev_function_loop(function, 0), SCEV_TRIPS, NULL),
                 scev_expr_int(context, n));
  }
  expect_text(scev_loop_count(loop, SCEV_TRIPS, NULL), "max(0, n)");
}

Test(query, a_module_outlives_a_change_of_its_file) {
  char path[] = BUILD_DIR "/module-XXXXXX";
  int descriptor = mkstemp(path);
  dprintf(descriptor, "%s", "define void @f() {\n  ret void\n}\n");
  scev_module *module = scev_module_open(context, SCEV_LLVM, path);
  cr_assert_eq(ftruncate(descriptor, 0) | close(descriptor) | unlink(path), 0);
  cr_expect(scev_function_analyze(scev_module_function(module, "f")));
}
