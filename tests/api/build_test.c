// Functions with memory from the builder, and what a compiler learns of them.
#include "api/code.h"

static scev_context *context;

static void open_context(void) {
  context = scev_context_new();
}

static void close_context(void) {
  scev_context_free(context);
}

TestSuite(api_build, .init = open_context, .fini = close_context);

#define expect_refusal(call, words)                                                                \
  cr_expect(!(call) && strstr(scev_context_error(context)->message, words), "%s", words)

#define expect_text(frame, expr, text) cr_expect_str_eq(scev_function_text((frame).f, expr), text)

// f(p, q, n) { entry; for (i = 0; i < limit; i++) body; done }
typedef struct {
  scev_function *f;
  scev_block *entry, *test, *body, *done;
  scev_value *p, *q, *n, *i;
} Frame;

static Frame open_frame(bool has_names) {
  Frame x = {.f = scev_function_new(context, NULL)};
  x.entry = scev_block_new(x.f, NULL);
  x.test = scev_block_new(x.f, has_names ? "test" : NULL);
  x.body = scev_block_new(x.f, NULL);
  x.done = scev_block_new(x.f, NULL);
  x.p = scev_block_pointer_parameter(x.entry, 64, has_names ? "p" : NULL);
  x.q = scev_block_pointer_parameter(x.entry, 64, has_names ? "q" : NULL);
  x.n = scev_block_parameter(x.entry, 64, has_names ? "n" : NULL);
  x.i = scev_block_parameter(x.test, 64, has_names ? "i" : NULL);
  return x;
}

static scev_value *constant(Frame x, int64_t value) {
  return scev_build_constant(x.entry, 64, value);
}

static scev_loop *close_frame(Frame x, scev_value *limit) {
  scev_build_jump(x.entry, x.test, (scev_value *[]){constant(x, 0)});
  scev_build_branch(x.test, scev_build_compare(x.test, SCEV_CMP_SLT, x.i, limit), x.body, NULL,
                    x.done, NULL);
  scev_value *next = scev_build_binary(x.body, SCEV_OP_ADD, SCEV_NSW, x.i, constant(x, 1));
  scev_build_jump(x.body, x.test, &next);
  scev_build_return(x.done);
  scev_loop *loop = scev_function_loop(x.f, 0);
  cr_assert(loop, "%s", scev_context_error(context)->message);
  return loop;
}

static scev_value *element(Frame x, scev_value *array, int64_t size) {
  scev_value *bytes = scev_build_binary(x.body, SCEV_OP_MUL, SCEV_NSW, x.i, constant(x, size));
  return scev_build_offset(x.body, SCEV_INBOUNDS, array, bytes);
}

static const scev_expr *symbol_of(Frame x, scev_value *value) {
  return scev_value_at(x.entry, value, SCEV_SIGNED);
}

// The first instruction of that kind in the expansion; or NULL.
static const scev_instruction *emitted(Arena *arena, scev_block *block, const scev_expr *e,
                                       scev_instruction_kind kind) {
  Code code = {arena, .width = 64};
  scev_emitter emitter = code_emitter(&code);
  cr_assert(scev_expand(block, e, 64, &emitter), "%s", scev_context_error(context)->message);
  vec_each (line, &code.lines)
    if ((*line)->instruction.kind == kind)
      return &(*line)->instruction;
  return NULL;
}

Test(api_build, nothing_needs_a_name) {
  Frame x = open_frame(false);
  scev_build_opaque(x.body, 64, NULL);
  scev_value *limit = scev_build_opaque(x.entry, 64, NULL);
  scev_loop *loop = close_frame(x, scev_build_binary(x.entry, SCEV_OP_SUB, SCEV_NSW, limit, x.n));
  const scev_expr *trips = scev_loop_count(loop, SCEV_TRIPS, NULL);
  cr_assert(trips && scev_loop_summary(loop));
  cr_expect_eq(scev_function_parse(x.f, scev_function_text(x.f, trips)), trips);
  trips = scev_expr_replace(context, trips, symbol_of(x, limit), scev_expr_int(context, 9));
  trips = scev_expr_replace(context, trips, symbol_of(x, x.n), scev_expr_int(context, -2));
  cr_expect_eq(trips, scev_expr_int(context, 11));
}

Test(api_build, values_with_one_name_are_different_symbols) {
  Frame x = open_frame(true), y = open_frame(true);
  scev_value *twin = scev_block_parameter(x.entry, 64, "n"),
             *odd = scev_block_parameter(x.entry, 64, "n + 1");
  scev_loop *loops[] = {close_frame(x, x.n), close_frame(y, y.n)};
  cr_expect(symbol_of(x, x.n) != symbol_of(x, twin) && symbol_of(x, x.n) != symbol_of(y, y.n));
  cr_expect_neq(scev_loop_iteration(loops[0]), scev_loop_iteration(loops[1]));
  scev_value *values[] = {x.n, twin, odd};
  for (size_t i = 0; i < countof(values); i++) {
    const scev_expr *symbol = symbol_of(x, values[i]);
    cr_expect_eq(scev_symbol_value(x.f, symbol), values[i]);
    cr_expect_eq(scev_function_parse(x.f, scev_function_text(x.f, symbol)), symbol);
  }
  expect_refusal(scev_symbol_value(y.f, symbol_of(x, x.n)), "no symbol of the function");
  expect_refusal(scev_holds(x.body, scev_expr_parse(context, "n > 0")),
                 "no symbol of the function");
  cr_expect(scev_holds(x.body, scev_function_parse(x.f, "n > {0,+,1}<test>")));
  cr_expect(!scev_holds(x.test, scev_function_parse(x.f, "n > {0,+,1}<test>")));
}

static const scev_expr *is_negative(const scev_expr *e) {
  return scev_expr_binary(context, SCEV_LT, e, scev_expr_int(context, 0));
}

Test(api_build, an_assumption_on_a_value_without_its_own_name_is_about_no_other) {
  for (int has_names = 0; has_names < 2; has_names++) {
    Frame x = open_frame(has_names), later = open_frame(has_names);
    scev_value *twin = scev_block_parameter(x.entry, 64, has_names ? "n" : NULL);
    scev_value *later_twin = scev_block_parameter(later.entry, 64, has_names ? "n" : NULL);
    close_frame(x, x.n);
    const scev_expr *claim = is_negative(symbol_of(x, twin));
    cr_assert(scev_assume(context, claim));
    expect_text(x, scev_expr_simplify(context, claim), "true");
    const scev_expr *trips = scev_loop_count(close_frame(later, later_twin), SCEV_TRIPS, NULL);
    cr_expect_eq(scev_expr_kind(scev_expr_simplify(context, trips)), SCEV_EXPR_MAX);
    const scev_expr *others[] = {is_negative(symbol_of(x, x.n)),
                                 is_negative(symbol_of(later, later.n))};
    for (size_t i = 0; i < countof(others); i++)
      cr_expect_eq(scev_expr_simplify(context, others[i]), others[i]);
    cr_expect_eq(scev_expr_kind(others[1]), SCEV_EXPR_NONNEGATIVE);
  }
}

Test(api_build, a_name_is_read_one_way_in_analyses_and_simplifications) {
  Frame x = open_frame(true);
  cr_assert(scev_assume(context, scev_expr_parse(context, "n < 10")));
  close_frame(x, x.n);
  const scev_expr *of_bits = scev_function_parse(x.f, "unsigned(n) < 10"); // not so for -1
  cr_expect(!scev_holds(x.entry, of_bits));
  cr_expect_neq(scev_expr_kind(scev_expr_simplify(context, of_bits)), SCEV_EXPR_CONSTANT);
  cr_assert(scev_assume(context, scev_expr_parse(context, "n >= 0")));
  expect_text(x, scev_expr_simplify(context, of_bits), "true");
}

Test(api_build, an_unknown_name_cannot_be_substituted) {
  Frame x = open_frame(true);
  const scev_expr *ten = scev_loop_count(close_frame(x, constant(x, 10)), SCEV_TRIPS, NULL);
  cr_expect_eq(scev_expr_substitute(context, ten, "n", ten), ten);
  cr_expect_eq(scev_expr_substitute(context, ten, "test", ten), ten);
  expect_refusal(scev_expr_substitute(context, ten, "nn", ten), "no symbol is called 'nn'");
}

Test(api_build, a_loaded_bound_says_what_to_load_and_where) {
  TEST_ARENA(arena);
  Frame x = open_frame(true);
  scev_value_set_noalias(x.p);
  scev_value *call = scev_build_call(x.entry, 0, &x.p, 1, 0, NULL);
  scev_value *length =
      scev_build_load(x.test, 0, scev_build_offset(x.test, 0, x.p, constant(x, 8)), 64, "length");
  scev_build_store(x.body, 0, x.p, x.i);
  const scev_expr *trips = scev_loop_count(close_frame(x, length), SCEV_TRIPS, NULL);
  expect_text(x, trips, "max(0, length)");
  cr_expect_eq(scev_function_value(x.f, "length"), length);
  scev_value *made = scev_symbol_value(x.f, scev_expr_operand(context, trips, 1));
  const scev_origin *origin = scev_value_origin(made);
  cr_assert(origin->kind == SCEV_ORIGIN_MEMORY && origin->block == x.entry &&
            origin->after == call);
  expect_text(x, origin->address, "p + 8");
  const scev_instruction *load = emitted(arena, x.entry, trips, SCEV_EMIT_LOAD);
  cr_expect(load && load->value == made && !load->may_trap);
  cr_expect_eq(emitted(arena, x.done, trips, SCEV_EMIT_VALUE)->value, length);
}

Test(api_build, a_load_that_the_loop_may_skip_may_trap) {
  TEST_ARENA(arena);
  Frame x = open_frame(true);
  scev_value *load = scev_build_load(x.body, 0, x.p, 64, NULL);
  scev_loop *loop = close_frame(x, x.n);
  const scev_expr *e = scev_value_at(x.body, load, SCEV_SIGNED);
  cr_expect(scev_is_invariant(loop, e) && emitted(arena, x.entry, e, SCEV_EMIT_LOAD)->may_trap);
}

Test(api_build, a_bound_with_a_range_is_loaded_only_where_the_loop_would) {
  const char *text = "define void @f(ptr %p, i1 %c) {\n"
                     "entry:\n  br i1 %c, label %before, label %skip\n"
                     "before:\n  br label %test\n"
                     "test:\n  %i = phi i32 [0, %before], [%next, %test]\n"
                     "  %next = add nsw i32 %i, 1\n"
                     "  %length = load i32, ptr %p, !range !0\n"
                     "  %more = icmp slt i32 %i, %length\n"
                     "  br i1 %more, label %test, label %done\n"
                     "done:\n  ret void\n"
                     "skip:\n  ret void\n}\n"
                     "!0 = !{i32 0, i32 1000}\n";
  TEST_ARENA(arena);
  scev_function *f =
      scev_module_function(scev_module_read(context, SCEV_LLVM, "f.ll", text, strlen(text)), "f");
  scev_value *length = scev_function_value(f, "%length");
  const scev_expr *count = scev_loop_count(scev_function_loop(f, 0), SCEV_BACKEDGES, NULL);
  const scev_origin *origin = scev_value_origin(scev_symbol_value(f, count));
  cr_assert(origin && origin->kind == SCEV_ORIGIN_READ && origin->read == length);
  cr_expect(!emitted(arena, scev_function_block(f, "%before"), count, SCEV_EMIT_LOAD)->may_trap);
  cr_expect_eq(emitted(arena, scev_function_block(f, "%done"), count, SCEV_EMIT_VALUE)->value,
               length);
  scev_emitter emitter = code_emitter(&(Code){arena, .width = 64});
  expect_refusal(scev_expand(scev_function_block(f, "%entry"), count, 64, &emitter),
                 "not defined on every path");
}

Test(api_build, a_claim_lists_the_reads_to_version_on) {
  Frame x = open_frame(true);
  scev_value *inner = scev_build_load(x.test, SCEV_POINTER, x.p, 64, "v");
  scev_value *length = scev_build_load(x.test, 0, inner, 64, "length");
  scev_value *store = scev_build_store(x.body, 0, element(x, x.q, 8), x.i);
  scev_loop *loop = close_frame(x, length);
  const scev_claim *claim = scev_loop_claim(loop, SCEV_TRIPS);
  cr_assert(claim && claim->unchanged_count == 2 && !scev_loop_count(loop, SCEV_TRIPS, NULL));
  cr_expect(claim->unchanged[0]->read == length && claim->unchanged[1]->read == inner);
  cr_expect_eq(claim->unchanged[0]->address, claim->unchanged[1]->value);
  expect_text(x, claim->unchanged[1]->address, "p");
  const scev_access *access = scev_loop_access(loop, 2);
  cr_assert(access && !scev_loop_access(loop, 3));
  cr_expect(access->operation == store && access->is_store && access->bytes == 8 &&
            access->base == x.q);
  expect_text(x, access->start, "q");
  expect_text(x, access->stride, "8");
}

Test(api_build, effects_decide_whether_a_bound_changes) {
  static const struct {
    unsigned call, load;
    bool passes_it, is_exact;
  } cases[] = {{0, 0, false, false},
               {SCEV_NO_WRITE | SCEV_RETURNS, 0, true, true},
               {SCEV_ONLY_ARGUMENTS | SCEV_RETURNS, 0, false, true},
               {SCEV_ONLY_ARGUMENTS | SCEV_RETURNS, 0, true, false},
               {SCEV_PURE, SCEV_VOLATILE, false, false}};
  for (size_t i = 0; i < countof(cases); i++) {
    Frame x = open_frame(true);
    scev_build_call(x.body, cases[i].call, cases[i].passes_it ? &x.p : &x.n, 1, 0, NULL);
    scev_loop *loop = close_frame(x, scev_build_load(x.test, cases[i].load, x.p, 64, NULL));
    cr_expect_eq(scev_loop_count(loop, SCEV_TRIPS, NULL) != NULL, cases[i].is_exact, "case %zu", i);
  }
}

Test(api_build, promises_are_used_and_constants_come_late) {
  Frame x = open_frame(true);
  cr_assert(scev_value_set_range(x.n, -4, 100));
  scev_value *low_bits = scev_build_binary(x.entry, SCEV_OP_AND, 0, x.n, constant(x, 3));
  scev_build_assume(x.entry, scev_build_compare(x.entry, SCEV_CMP_EQ, low_bits, constant(x, 0)));
  scev_value *twice = scev_build_binary(x.body, SCEV_OP_ADD, 0, x.i, x.i);
  scev_value *before = scev_build_binary(x.body, SCEV_OP_SUB, 0, x.i, constant(x, 1));
  scev_block_set_position(x.test, "a.toy", 3, 5);
  scev_loop *loop = close_frame(x, x.n);
  const scev_expr *low, *high;
  cr_assert(scev_range(x.body, scev_value_at(x.body, twice, SCEV_SIGNED), &low, &high));
  expect_text(x, low, "0");
  expect_text(x, high, "198");
  expect_text(x, scev_multiple(x.body, symbol_of(x, x.n)), "4");
  cr_expect_eq(scev_value_no_wrap(twice), SCEV_NSW | SCEV_NUW);
  cr_expect_eq(scev_value_no_wrap(before), SCEV_NSW);
  cr_expect(scev_prove(x.body, SCEV_CMP_SLT, x.i, constant(x, 100)));
  cr_expect(!scev_prove(x.body, SCEV_CMP_SLT, x.i, constant(x, 99)));
  cr_expect(scev_loop_block(loop, 0) == x.test && scev_loop_block(loop, 1) == x.body &&
            !scev_loop_block(loop, 2));
  cr_expect(scev_block_loop(x.body) == loop && !scev_block_loop(x.done));
  cr_expect(scev_loop_position(loop)->line == 3 &&
            !strcmp(scev_loop_position(loop)->file, "a.toy"));
  cr_expect(scev_function_nth_value(x.f, 2) == x.n && scev_function_nth_block(x.f, 3) == x.done);
  expect_refusal(scev_build_binary(x.body, SCEV_OP_ADD, 0, x.i, x.i), "cannot change");
}

Test(api_build, rewriters_give_the_plain_forms) {
  Frame x = open_frame(true);
  scev_build_assume(x.entry, scev_build_compare(x.entry, SCEV_CMP_SGT, x.n, constant(x, 0)));
  scev_loop *loop = close_frame(x, x.n);
  const scev_expr *e = scev_function_parse(x.f, "{n,+,2,+,1}<test>"), *condition;
  cr_expect_eq(scev_expr_loop(x.f, e), loop);
  expect_text(x, scev_rewrite_on_entry(loop, e), "n");
  expect_text(x, scev_rewrite_post_increment(loop, e), "{n + 2,+,3,+,1}<test>");
  expect_text(x, scev_rewrite_shifted(loop, e, scev_expr_int(context, -1)),
              "{n - 1,+,1,+,1}<test>");
  expect_text(x, scev_rewrite_at_scope(x.done, scev_loop_iteration(loop)), "n");
  expect_text(x, scev_rewrite_under_guards(loop, scev_function_parse(x.f, "max(0, n)")), "n");
  expect_text(x, scev_rewrite_on_backedge(loop, scev_function_parse(x.f, "min(n, {1,+,1}<test>)")),
              "{1,+,1}<test>");
  expect_text(
      x,
      scev_rewrite_as_recurrence(loop, scev_function_parse(x.f, "int8({5,+,1}<test>)"), &condition),
      "{5,+,1}<test>");
  expect_text(x, condition, "n <= 122");
  cr_expect(!scev_rewrite_at_scope(x.entry, e) && !scev_context_error(context));
  expect_refusal(
      scev_expand(x.entry, e, 64, &(scev_emitter){code_emitter(&(Code){0}).emit, NULL, 64}),
      "not defined on every path");
}

Test(api_build, each_case_of_a_switch_is_an_exit) {
  Frame x = open_frame(true);
  scev_build_jump(x.entry, x.test, (scev_value *[]){constant(x, 0)});
  scev_case twice[] = {{7, x.done, NULL}, {7, x.done, NULL}},
            cases[] = {{7, x.done, NULL}, {-1, x.body, NULL}};
  expect_refusal(scev_build_switch(x.test, x.i, twice, 2, x.body, NULL), "two cases for 7");
  cr_assert(scev_build_switch(x.test, x.i, cases, 2, x.body, NULL));
  scev_value *next = scev_build_binary(x.body, SCEV_OP_ADD, 0, x.i, constant(x, 1));
  scev_build_jump(x.body, x.test, &next);
  scev_build_return(x.done);
  scev_loop *loop = scev_function_loop(x.f, 0);
  const scev_exit *exit = scev_loop_exit(loop, 0);
  cr_assert(exit && exit->block == x.test && !scev_loop_exit(loop, 1));
  expect_text(x, exit->backedges->count, "7");
}

Test(api_build, pointers_and_integers_are_not_confused) {
  Frame x = open_frame(true);
  expect_refusal(scev_build_load(x.entry, 0, x.n, 8, NULL), "used as a pointer");
  expect_refusal(scev_build_load(x.entry, 0, x.p, 12, NULL), "whole bytes");
  expect_refusal(scev_build_load(x.entry, SCEV_NSW, x.p, 8, NULL), "flags");
  expect_refusal(scev_build_binary(x.entry, SCEV_OP_ADD, 0, x.p, x.n), "used as an integer");
  expect_refusal(scev_build_jump(x.entry, x.test, &x.p), "used as an integer");
  expect_refusal(scev_build_cast(x.entry, scev_build_store(x.entry, 0, x.p, x.n), 8, SCEV_SIGNED),
                 "without a result");
  expect_refusal(scev_value_set_noalias(x.n), "used as a pointer");
  expect_refusal(scev_value_set_range(x.i, 0, 1), "only a parameter of the entry");
  expect_refusal(scev_value_set_range(scev_block_parameter(x.entry, 8, NULL), -1, 200), "no range");
  scev_value *back = scev_build_pointer(x.entry, scev_build_cast(x.entry, x.p, 64, SCEV_UNSIGNED));
  close_frame(x, x.n);
  cr_expect(scev_prove(x.body, SCEV_CMP_EQ, back, x.p));
}

Test(api_build, a_loop_that_was_read_has_a_position) {
  scev_module *module = scev_module_open(context, SCEV_MLIR, SOURCE_DIR "/examples/sum.mlir");
  scev_function *function = scev_module_function(module, scev_module_function_name(module, 0));
  const scev_position *position = scev_loop_position(scev_function_loop(function, 0));
  cr_expect(position && position->line > 1 && strstr(position->file, "sum.mlir"));
}
