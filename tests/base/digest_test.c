// Digests against those of coreutils.
#include "base/digest.h"

#include "support/command.h"
#include "support/support.h"

Test(digest, agrees_with_coreutils_around_the_ends_of_blocks) {
  TEST_ARENA(arena);
  static const size_t lengths[] = {0, 1, 55, 56, 63, 64, 119, 120, 1000};
  Random random = {4};
  for (size_t i = 0; i < countof(lengths); i++) {
    char *text = arena_array(arena, char, lengths[i] + 2);
    for (size_t j = 0; j < lengths[i]; j++)
      text[j] = (char)random_between(&random, 1, 255);
    const char *line = run_command(arena, "cat >f; md5sum f; sha1sum f; sha256sum f", text).out;
    for (int kind = 0; kind < 3; kind++, line = strchr(line, '\n') + 1) {
      Str hex = {line, strcspn(line, " ")};
      cr_expect_not(digest_differs((Str){text, lengths[i]}, hex), "%.*s", STR_ARG(hex));
      cr_expect(digest_differs((Str){text, lengths[i] + 1}, hex), "%.*s", STR_ARG(hex));
    }
  }
  cr_expect_not(digest_differs(STR("no checksum"), (Str){0}));
}
