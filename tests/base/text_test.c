// Slices, growing text, and the messages of failures.
#include "support/support.h"

Test(str, slices_compare_by_their_bytes) {
  Str loop = {"loops", 4};
  cr_assert(str_is(loop, "loop") && !str_is(loop, "loops"));
  cr_assert(str_starts_with(loop, "lo") && !str_starts_with(loop, "loops"));
  cr_assert_eq(str_hash(loop), str_hash(STR("loop")));
  cr_assert(str_equal((Str){0}, STR("")));
  cr_assert(str_is(str_without_byte_order_mark(STR("\xEF\xBB\xBFx")), "x"));
}

Test(str, positions_become_lines_and_columns) {
  Str text = STR("ab\r\ncd");
  LineColumn inside = str_locate(text, 5), beyond = str_locate(text, 99);
  cr_assert(inside.line == 2 && inside.column == 2);
  cr_assert(beyond.line == 2 && beyond.column == 3);
}

Test(text, grows_to_hold_what_is_added) {
  TEST_ARENA(arena);
  Text text = {.arena = arena};
  cr_assert_str_eq(text_str(&text).at, "");
  text_number(&text, UINT64_MAX);
  text_format(&text, "%500d", 7);
  text_char(&text, '!');
  cr_assert(str_starts_with(text_str(&text), "18446744073709551615 "));
  cr_assert_str_eq(text_str(&text).at + 518, " 7!");
}

Test(failure, a_long_message_is_cut_short) {
  Arena *arena = test_arena_unarmed();
  Failure *failure = arena->failure;
  if (!setjmp(failure->resume))
    fail(failure, FAILURE_INPUT, 12, "%1000s", "x");
  cr_assert(failure->kind == FAILURE_INPUT && failure->position == 12);
  cr_assert_eq(strlen(failure->message), sizeof failure->message - 1);
}
