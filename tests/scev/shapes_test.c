// Long and deep functions, in which every loop must still be counted.
#include "scev/owed.h"

#define LAST_LOOP "for (k = 0; k <u n; k += 1) tick();"

// In `piece`, # stands for its number and $ for that of the piece before it.
static void check_shape(const char *start, const char *piece, uint32_t pieces, const char *end,
                        uint32_t loops) {
  TEST_ARENA(arena);
  Text source = {.arena = arena};
  text_put(&source, start);
  for (uint32_t i = 1; i <= pieces; i++)
    for (const char *c = piece; *c; c++)
      if (*c == '#' || *c == '$')
        text_number(&source, i - (*c == '$'));
      else
        text_char(&source, *c);
  text_put(&source, end);
  Analyzed analyzed = analyze_notation(arena, text_str(&source).at, 32);
  analyzed.title = piece;
  uint32_t exact = 0;
  vec_each (loop, &analyzed.cfg->loops)
    exact += analysis_answer(analyzed.analysis, *loop)->exact.count != NULL;
  cr_expect_eq(exact, loops, "%s\nhas %u exact counts", piece, exact);
  cr_expect(check_claims(&analyzed, 32).counted, "%s\nnever runs its last loop", piece);
}

Test(shapes, loops_in_a_row) {
  check_shape("", "for (k = 0; k <s n; k +nsw= 1) tick();", 300, "", 300);
}

Test(shapes, loops_behind_many_guards) {
  check_shape("", "a# = next() >>u 7; if (a# >=u n) return; for (k = a#; k <u n; k += 1) tick();",
              200, "", 200);
}

Test(shapes, a_relay) {
  check_shape("", "for (; k <s n +nsw 3 * #; k +nsw= 2) tick();", 200, "", 200);
}

Test(shapes, a_loop_with_many_exits) {
  check_shape("for (k = 0; k <u n; k += 1) {", "if (k == m + #) break;", 20, "}", 1);
}

Test(shapes, long_chains) {
  check_shape("", "if (n <u d) n ^= #; else n += 1;", 1000, LAST_LOOP, 1);
  check_shape("", "n = n /u d + #;", 2000, LAST_LOOP, 1);
  check_shape("", "n = n /u 3 + n /u 5;", 300, LAST_LOOP, 1);
}

Test(shapes, deep_nests) {
  check_shape("k0 = d;", "for (k# = k$; k# <s n; k# +nsw= 1)", 20, "tick();", 20);
  check_shape("", "for (k# = 0; k# <s n; k# +nsw= 1)", 60, "tick();", 60);
}
