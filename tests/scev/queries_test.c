// Values and conditions at a place, the counts of single exits, and the reasons for no count.
#include "scev/owed.h"

#define TO_N "for (i = 0; i <s n; i +nsw= 1) "

// The call of @see, which asks about its argument.
static const Op *find_question(const Function *function) {
  region_each_block (block, function->body)
    block_each_op (op, block)
      if (op->code == OP_CALL && str_is(op->data.callee, "see"))
        return op;
  cr_assert_fail("nothing is asked");
  return NULL;
}

static const char *value_text(const Analyzed *analyzed, const Value *value, const Block *block) {
  Analysis *analysis = analyzed->analysis;
  return analyzed_formula(analyzed, value->width == 1
                                        ? analysis_truth_at(analysis, value, block)
                                        : analysis_value_at(analysis, value, SIGNED, block));
}

typedef struct {
  const char *source, *answer;
} Question;

static void expect_answers(const Question *questions, size_t count) {
  TEST_ARENA(arena);
  for (const Question *question = questions; question < questions + count; question++) {
    Analyzed analyzed = analyze_notation(arena, question->source, 32);
    const Op *call = find_question(analyzed.function);
    const char *answer = value_text(&analyzed, call->operands[0], call->block);
    cr_expect(!strcmp(answer, question->answer), "%s\ngives %s", question->source, answer);
  }
}

static const Question values[] = {
    // Recurrences, from their initial values; after the increment; and one iteration back.
    {"for (i = a; i <s n; i +nsw= 3) see(i);", "a + 3*k1"},
    {"for (i = a; i <s n;) { i +nsw= 3; see(i); }", "a + 3*k1 + 3"},
    {"for (i = 0, last = -2; i <s n; last = i, i +nsw= 2) see(last);", "2*k1 - 2"},
    {"sum = 0; " TO_N "{ see(sum); sum +nsw= i; }", "k1*(k1-1)/2"},
    // A step that depends on the condition of the backedge, which holds whenever it is used.
    {"i = 0; do { see(i); go = next() != 0; i +nsw= go ? 2 : 7; } while (go);", "2*k1"},
    {"i = 0; do { see(i); go = next() != 0; i +nsw= zext32(go); } while (go);", "k1"},
    // Casts of pointers sink to the leaves, and cancel there.
    {"q = p; " TO_N "{ see(ptrtoint64(q) - ptrtoint64(p)); q +inbounds= sext64(4); }", "4*k1"},
    // Seen from an outer scope.
    {TO_N "; see(i);", "max(0, n)"},
    {TO_N "{ for (j = 0; j <s i; j +nsw= 1); see(j); }", "k1"},
    {"sum = 0; if (n >s 0) { " TO_N "sum +nsw= i; see(sum); }", "n*(n-1)/2"},
    // No wrap, by a guard or by the count alone.
    {"if (n <s 100) for (i = 0; i <=s n; i += 1) see(i + 5);", "k1 + 5"},
    {"for (i = 0, j = 0; i <s 100; i += 1, j += 1000) see(sext64(j));", "1000*k1"},
    {"for (i = 0, j = 0; i <s 100; i += 1, j += 3) see(trunc8(j));", "int8(3*k1)"},
};

Test(queries, values) {
  expect_answers(values, countof(values));
}

static const Question proofs[] = {
    {TO_N "see(i <s n);", "true"},
    {TO_N "see(i <s 0);", "false"},
    {TO_N "see(i + 1 <=u n);", "true"},
    {"if (n <s m) " TO_N "see(i + 1 <s m);", "true"},
    {TO_N "for (j = 0; j <s i; j +nsw= 1) see(j + 1 <s n);", "true"},
    {TO_N "; see(i >=s n);", "true"},
    // By induction: it holds on entry, and each backedge keeps it.
    {"rotated " TO_N "see(i <s n);", "true"},
    {"if (a <s b) for (; next() != 0; a +nsw= 1, b +nsw= 2) see(a <s b);", "true"},
    {"for (i = a; next() != 0; i +nsw= next() & 3) see(i >=s a);", "true"},
    // These hold only at times.
    {TO_N "see(i <s m);", "k1 < m"},
    {"i = 0; do { see(i <s n); i +nsw= 1; } while (i <s n);", "k1 < n"},
};

Test(queries, proofs) {
  expect_answers(proofs, countof(proofs));
}

static const LoopAnswer *first_answer(const Analyzed *analyzed) {
  return analysis_answer(analyzed->analysis, analyzed->cfg->loops.at[0]);
}

Test(queries, parameters_are_substituted) {
  TEST_ARENA(arena);
  Analyzed analyzed = analyze_notation(arena, "for (i = a; i <s b; i +nsw= 3);", 32);
  Value *const *parameters = analyzed.function->body->first->parameters.at;
  const char *expected[] = {"max(0, ceil(b / 3) + 2)", "9"};
  for (size_t bound = 1; bound <= 2; bound++) {
    analyzed.analysis = analysis_new(analyzed.function, analyzed.cfg);
    for (size_t i = 0; i < bound; i++)
      analysis_bind(analyzed.analysis, parameters[i], int_of(i ? 20 : -6));
    analysis_run(analyzed.analysis);
    cr_expect_str_eq(analyzed_formula(&analyzed, first_answer(&analyzed)->exact.count),
                     expected[bound - 1]);
  }
}

Test(queries, each_exit_has_its_own_count) {
  TEST_ARENA(arena);
  Analyzed analyzed = analyze_notation(
      arena, "for (i = 0; i <u n; i += 1) { if (next() == 1) break; if (i == 100) break; }", 8);
  const LoopAnswer *answer = first_answer(&analyzed);
  const char *expected[] = {"n", "nothing", "100"};
  ExitVec exits = analysis_exits(analyzed.analysis, analyzed.cfg->loops.at[0]);
  cr_assert_eq(exits.count, countof(expected));
  for (size_t i = 0; i < countof(expected); i++)
    cr_expect_str_eq(analyzed_formula(&analyzed, exits.at[i].taken.count), expected[i]);
  cr_expect_str_eq(analyzed_formula(&analyzed, answer->symbolic_max.count), "n");
  cr_expect(!answer->exact.count && int_is(answer->max, 100));
  check_claims(&analyzed, 256);
}

Test(queries, reasons) {
  TEST_ARENA(arena);
  static const struct {
    const char *source;
    Reason reason;
  } rows[] = {
      {TO_N ";", REASON_NONE},
      {"for (i = 0; i <=u n; i += 1);", REASON_CONDITIONAL},
      {"while (true);", REASON_NEVER_EXITS},
      {"while (*p != 0) p += sext64(4);", REASON_LOAD},
      {"while (next() != 0);", REASON_CALL},
      {"while (x != 1) x = x * x ^ 5;", REASON_RECURRENCE},
      {"for (i = 0; (i * i * i ^ i) != n; i += 1);", REASON_UNSOLVED},
  };
  for (size_t i = 0; i < countof(rows); i++) {
    Analyzed analyzed = analyze_notation(arena, rows[i].source, 32);
    Reason reason = first_answer(&analyzed)->reason;
    cr_expect_eq(reason, rows[i].reason, "%s\nhas reason %d", rows[i].source, reason);
  }
}

// About a value at the start of a block, or else about the loop that the block heads.
typedef struct {
  const Value *value;
  const Block *block;
  const char *answer;
} Query;

typedef Vec(Query) QueryVec;

static QueryVec all_queries(Arena *arena, const Cfg *cfg) {
  QueryVec queries = {0};
  vec_each (loop, &cfg->loops)
    vec_push(arena, &queries, (Query){.block = (*loop)->header});
  vec_each (home, &cfg->blocks)
    vec_each (block, &cfg->blocks) {
      if (!cfg_dominates(cfg, *home, *block))
        continue;
      vec_each (parameter, &(*home)->parameters)
        vec_push(arena, &queries, (Query){*parameter, .block = *block});
      block_each_op (op, *home)
        if (op->result_count)
          vec_push(arena, &queries, (Query){op_result(op), .block = *block});
    }
  return queries;
}

static const char *ask(const Analyzed *analyzed, const Query *query) {
  if (query->value)
    return value_text(analyzed, query->value, query->block);
  const Loop *loop = cfg_info(analyzed->cfg, query->block)->loop;
  Text text = {.arena = analyzed->cfg->ir->arena};
  text_put(&text, analyzed_formula(analyzed, analysis_total_trips(analyzed->analysis, loop).count));
  text_put(&text,
           analyzed_formula(analyzed, analysis_answer(analyzed->analysis, loop)->trips.count));
  ExprVec guards = analysis_guards(analyzed->analysis, loop);
  vec_each (guard, &guards)
    text_put(&text, analyzed_formula(analyzed, *guard));
  return text_str(&text).at;
}

static void check_any_order(Arena *arena, const char *source) {
  Analyzed analyzed = analyze_notation(arena, source, 32);
  QueryVec queries = all_queries(arena, analyzed.cfg);
  vec_each (query, &queries)
    query->answer = ask(&analyzed, query);
  for (uint64_t seed = 1; seed <= test_rounds(10); seed++) {
    analyzed.analysis = analysis_new(analyzed.function, analyzed.cfg);
    analysis_run(analyzed.analysis);
    Random random = {seed};
    for (uint32_t i = 0; i < 2 * queries.count; i++) {
      const Query *query = &queries.at[random_between(&random, 0, queries.count - 1)];
      const char *answer = ask(&analyzed, query);
      require(!strcmp(answer, query->answer), "%s\nin %.*s gives both %s and %s", source,
              STR_ARG(query->block->name), answer, query->answer);
    }
  }
}

Test(queries, their_order_does_not_matter) {
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(values); i++)
    check_any_order(arena, values[i].source);
  for (size_t i = 0; i < countof(proofs); i++)
    check_any_order(arena, proofs[i].source);
  check_any_order(
      arena,
      "x = a + b; if (m >s 0) { y = a +nsw b; if (y <s n) for (; y <s n; y +nsw= m) x += 2; }"
      "if (n %u 4 == 0) for (t = 0; t <s n; t +nsw= 4) for (j = t; j <s smin(t + 4, x); j += 1) x "
      "-= *p;"
      "for (; x != 0; x >>u= 1) if (x <u t) t -= 1; else t += x;");
}
