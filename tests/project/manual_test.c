// Runs the examples of the README and the manual. The words after a fence say what its block is:
//
//   console   Lines that start with "$ " are commands, and the others are what those print.
//   c PATH    An excerpt of that file.
//   c frame   A program with the word LOOP in it. In each later row of a table whose two cells are
//             code, the first takes the place of that word, and scevq prints the second.
//   sh        Commands that build, install or measure the project, and so cannot run in its tests.
#include "support/command.h"
#include "support/files.h"
#include "support/support.h"

#include <glob.h>
#include <unistd.h>

typedef struct {
  Arena *arena;
  const char *path, *frame;
  uint32_t examples;
} Page;

static Str take_line(const char **at) {
  Str line = {*at, strcspn(*at, "\n")};
  *at += line.length + (line.at[line.length] == '\n');
  return line;
}

static void check_commands(Page *page, const char *block) {
  Text script = {.arena = page->arena}, expected = {.arena = page->arena};
  text_put(&script, "ln -s \"$SOURCE/examples\" .; exec 2>&1\n");
  for (bool is_continued = false; *block;) {
    Str line = take_line(&block);
    size_t prompt = str_starts_with(line, "$ ") ? 2 : 0;
    bool is_command = prompt || is_continued;
    text_format(is_command ? &script : &expected, "%.*s\n", (int)(line.length - prompt),
                line.at + prompt);
    is_continued = is_command && line.length && line.at[line.length - 1] == '\\';
  }
  const char *printed = run_command(page->arena, text_str(&script).at, NULL).out;
  cr_expect(str_is(text_str(&expected), printed), "in %s:\n%s\nprints:\n%s", page->path, script.at,
            printed);
  page->examples++;
}

static void check_block(Page *page, const char *kind, const char *block) {
  if (!strcmp(kind, "console")) {
    check_commands(page, block);
  } else if (!strcmp(kind, "c frame")) {
    page->frame = block;
  } else if (!strncmp(kind, "c ", 2)) {
    cr_expect(strstr(test_read_file(page->arena, kind + 2).at, block),
              "%s quotes what is not in %s:\n%s", page->path, kind + 2, block);
    page->examples++;
  } else {
    cr_expect(!strcmp(kind, "sh"), "%s has a block that nothing checks:\n%s", page->path, block);
  }
}

// The text up to the next backquote, which is passed. In a table, `|` has a backslash before it.
static const char *take_code(Arena *arena, const char **at) {
  Text code = {.arena = arena};
  for (; **at && **at != '`'; ++*at)
    if (**at != '\\')
      text_char(&code, **at);
  *at += **at == '`';
  return text_str(&code).at;
}

static void check_row(Page *page, const char *row) {
  const char *code = take_code(page->arena, &row);
  if (strncmp(row, " | `", 4) != 0)
    return;
  row += 4;
  const char *hole = strstr(page->frame, "LOOP");
  cr_assert(hole);
  Text source = {.arena = page->arena}, answer = {.arena = page->arena};
  text_format(&source, "%.*s%s%s", (int)(hole - page->frame), page->frame, code, hole + 4);
  text_format(&answer, "  %s\n", take_code(page->arena, &row));
  CommandResult result = run_command(page->arena, "scevq -x c -", text_str(&source).at);
  cr_expect(strstr(result.out, text_str(&answer).at), "in %s, %s\ngives:\n%s%s", page->path, code,
            result.out, result.err);
  page->examples++;
}

static void check_links(const Page *page, const char *line) {
  const char *slash = strrchr(page->path, '/');
  for (const char *link = line; (link = strstr(link, "]("));) {
    link += 2;
    Text target = {.arena = page->arena};
    text_format(&target, "%s/%.*s%.*s", SOURCE_DIR, slash ? (int)(slash + 1 - page->path) : 0,
                page->path, (int)strcspn(link, "#)"), link);
    cr_expect(!access(text_str(&target).at, F_OK), "%s links to %s", page->path, target.at);
  }
}

static uint32_t check_page(Arena *arena, const char *path) {
  Page page = {.arena = arena, .path = path};
  for (const char *at = test_read_file(arena, path).at; *at;) {
    Str line = str_copy(arena, take_line(&at));
    check_links(&page, line.at);
    if (page.frame && str_starts_with(line, "| `"))
      check_row(&page, line.at + 3);
    if (!str_starts_with(line, "```"))
      continue;
    const char *end = strstr(at, "\n```\n");
    cr_assert(end, "%s has a block without an end", path);
    check_block(&page, line.at + 3, str_copy(arena, (Str){at, (size_t)(end + 1 - at)}).at);
    at = end + strlen("\n```\n");
  }
  return page.examples;
}

Test(manual, the_examples_print_what_is_shown) {
  TEST_ARENA(arena);
  cr_expect(check_page(arena, "README.md"));
  cr_expect(check_page(arena, "CONTRIBUTING.md"));
  const char *readme = test_read_file(arena, "README.md").at;
  glob_t pages;
  cr_assert(!glob(SOURCE_DIR "/docs/*.md", 0, NULL, &pages));
  uint32_t examples = 0;
  for (size_t i = 0; i < pages.gl_pathc; i++) {
    const char *path = pages.gl_pathv[i] + sizeof SOURCE_DIR;
    cr_expect(strstr(readme, path), "the README does not list %s", path);
    examples += check_page(arena, path);
  }
  globfree(&pages);
  cr_expect(examples);
}
