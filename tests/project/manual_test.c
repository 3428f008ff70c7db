// Runs the examples of the manual. In a fenced block, a line that starts with "$ " is a command,
// and the lines up to the next one are what it prints. The commands of one block share a folder.
#include "support/command.h"
#include "support/files.h"
#include "support/support.h"

#include <glob.h>

typedef struct {
  const char *page;
  Text script, expected;
  bool is_continued; // the last line of the command ended in a backslash
  uint32_t checked;
} Example;

static void add_line(Example *example, Str line) {
  bool starts_command = str_starts_with(line, "$ ");
  if (starts_command || example->is_continued) {
    size_t prompt = starts_command ? 2 : 0;
    text_format(&example->script, "%.*s\n", (int)(line.length - prompt), line.at + prompt);
    example->is_continued = line.length && line.at[line.length - 1] == '\\';
  } else if (example->script.length) {
    text_format(&example->expected, "%.*s\n", STR_ARG(line));
  }
}

static void check_block(Arena *arena, Example *example) {
  if (example->script.length) {
    Text script = {.arena = arena};
    text_put(&script, "ln -s \"$SOURCE/examples\" \"$SOURCE/tests\" .; exec 2>&1\n");
    text_add(&script, text_str(&example->script));
    const char *printed = run_command(arena, text_str(&script).at, NULL).out;
    cr_expect(str_is(text_str(&example->expected), printed), "in %s:\n%s\nprints:\n%s",
              example->page, example->script.at, printed);
    example->checked++;
  }
  example->script.length = example->expected.length = 0;
}

static uint32_t check_page(Arena *arena, const char *page) {
  Example example = {page, .script.arena = arena, .expected.arena = arena};
  bool is_in_block = false;
  for (const char *at = test_read_file(arena, page).at; *at; at += *at == '\n') {
    Str line = {at, strcspn(at, "\n")};
    at += line.length;
    if (str_starts_with(line, "```")) {
      check_block(arena, &example);
      is_in_block = !is_in_block;
    } else if (is_in_block) {
      add_line(&example, line);
    }
  }
  return example.checked;
}

Test(manual, the_examples_print_what_is_shown) {
  TEST_ARENA(arena);
  glob_t pages;
  cr_assert(!glob(SOURCE_DIR "/docs/*.md", 0, NULL, &pages));
  glob(SOURCE_DIR "/README.md", GLOB_APPEND, NULL, &pages);
  uint32_t checked = 0;
  for (size_t i = 0; i < pages.gl_pathc; i++)
    checked += check_page(arena, pages.gl_pathv[i] + sizeof SOURCE_DIR);
  globfree(&pages);
  cr_expect(checked > 0);
}
