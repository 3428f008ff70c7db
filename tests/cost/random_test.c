// Seeded programs whose loops share, refill and reset their counters.
#include "steps.h"

enum { VARIABLES = 5, MAX_DEPTH = 3 };

typedef struct {
  Random *random;
  Text text;
  bool is_unsigned;
} Writer;

static const char *pick(Writer *w, const char *const *choices, size_t count) {
  return choices[random_between(w->random, 0, (int64_t)count - 1)];
}

#define PICK(w, ...)                                                                               \
  pick(w, (const char *[]){__VA_ARGS__}, countof(((const char *[]){__VA_ARGS__})))

// In a pattern, A and B are variables, S is the signedness, and N the flag that goes with it.
static void put(Writer *w, const char *pattern, char a, char b) {
  for (; *pattern; pattern++) {
    if (*pattern == 'N')
      text_put(&w->text, w->is_unsigned ? "" : "nsw");
    else if (*pattern == 'S')
      text_put(&w->text, w->is_unsigned ? "u" : "s");
    else
      text_char(&w->text, (char)(*pattern == 'A' ? a : *pattern == 'B' ? b : *pattern));
  }
}

// Any variable but two.
static char variable(Writer *w, char first, char second) {
  char name = "nmxyz"[random_between(w->random, 0, VARIABLES - 1)];
  return name == first || name == second ? variable(w, first, second) : name;
}

static void put_change(Writer *w, char spared) {
  char a = variable(w, spared, 0);
  put(w,
      PICK(w, "A +N= 1;", "A +N= 1;", "A -N= 1;", "A = B;", "A = 0;", "A +N= B;", "A = B +N 3;",
           "A = B /S 2;", "A *N= 2;", "work(A);", "work(A); A = 0;", "A = g(); if (A >S B) A = B;"),
      a, variable(w, a, 0));
}

static void put_condition(Writer *w) {
  char a = variable(w, 0, 0);
  put(w,
      PICK(w, "if (g() != 0) ", "if (g() != 0) ", "if (A <S B) ", "if (A == B) ", "if (A >S 0) "),
      a, variable(w, a, 0));
}

static void put_block(Writer *w, uint32_t depth, char spared);

static void put_loop(Writer *w, uint32_t depth, char spared) {
  static const char *const loops[][4] = {
      {"A >S 0", "A -N= 1;", "A = A /S 2;", "A -N= B; B +N= 1;"},
      {"A >S 0", "A -N= 1;", "A -N= 3;", "t = A; A = B; B = t -N 1;"},
      {"A <S B", "A +N= 1;", "B -N= 1;", "A +N= 2; B +N= 1;"},
      {"A != B", "if (A <S B) A +N= 1; else B +N= 1;", "if (A <S B) B -N= 1; else A -N= 1;",
       "A = B;"},
      {"A >S 0 && B >S 0", "A -N= 1;", "B -N= 1;", "A -N= 1; B = n;"}};
  const char *const *loop = loops[random_between(w->random, 0, countof(loops) - 1)];
  char a = variable(w, spared, 0), b = variable(w, spared, a);
  text_put(&w->text, "while (");
  put(w, loop[0], a, b);
  text_put(&w->text, PICK(w, ") {", ") {", " && g() != 0) {"));
  put_condition(w);
  for (int arm = 0; arm < 2; arm++) {
    text_put(&w->text, arm ? "else {" : "{");
    put(w, pick(w, loop + 1, 3), a, b);
    text_put(&w->text, "}");
  }
  put_block(w, depth + 1, a);
  text_put(&w->text, "}");
}

static void put_block(Writer *w, uint32_t depth, char spared) {
  for (int64_t left = random_between(w->random, !depth, 2); left; left--) {
    if (random_between(w->random, 0, MAX_DEPTH) > depth) {
      put_loop(w, depth, spared);
      continue;
    }
    if (!random_between(w->random, 0, 2))
      put_condition(w);
    text_put(&w->text, "{");
    put_change(w, spared);
    text_put(&w->text, "}");
  }
}

Test(cost, random_programs) {
  Random random = {23};
  uint64_t rounds = test_rounds(120), bounded = 0;
  TEST_ARENA(arena);
  for (uint64_t round = 0; round < rounds; round++) {
    arena_reset(arena);
    Writer w = {&random, {.arena = arena}, round % 4 == 3};
    text_put(&w.text, PICK(&w, "x = 0; y = n; z = 0;", "x = m; y = 5; z = n;", ""));
    put_block(&w, 0, 0);
    Costed costed = cost_of_notation(arena, text_str(&w.text).at, 32);
    bounded += check_steps(&costed, 20) > 0;
  }
  cr_expect_gt(bounded, rounds / 4);
}
