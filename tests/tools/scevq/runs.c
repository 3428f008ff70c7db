#include "tools/scevq/runs.h"

#include "support/command.h"

static bool matches(const char *pattern, const char *text) {
  for (; *pattern && *pattern != '~'; pattern++, text++)
    if (*pattern != *text)
      return false;
  if (!*pattern)
    return !*text;
  return matches(pattern + 1, text) || (*text && *text != '\n' && matches(pattern, text + 1));
}

void expect_each_run(const Run *runs, size_t count) {
  TEST_ARENA(arena);
  for (size_t i = 0; i < count; i++) {
    Text script = {.arena = arena};
    text_format(
        &script,
        "cp -R \"$SOURCE\"/examples/* \"$SOURCE\"/tests/tools/scevq/data/* .; exec 2>&1\n%s",
        runs[i].script);
    CommandResult result = run_command(arena, text_str(&script).at, NULL);
    cr_expect(result.status == runs[i].status && matches(runs[i].printed, result.out),
              "%s\nends with status %d and prints:\n%s", runs[i].script, result.status, result.out);
  }
}

void skip_without(const char *program) {
  TEST_ARENA(arena);
  Text script = {.arena = arena};
  text_format(&script, "IFS=:; ls $PATH | grep -qE '^%s(-[0-9]+)?$'", program);
  if (run_command(arena, text_str(&script).at, NULL).status)
    cr_skip_test("%s is not installed", program);
}
