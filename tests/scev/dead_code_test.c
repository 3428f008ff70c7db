// Answers depend on the program alone: not on dead code, or on the order of its functions.
#include "base/text.h"
#include "scev/random_loops.h"
#include "support/command.h"

// Enough dead values move the numbers of the live ones by anything up to 64.
static void add_with_dead_code(Text *out, const char *body, Random *random) {
  bool is_entry = true;
  for (const char *line = body, *end; (end = strchr(line, '\n')); line = end + 1) {
    bool ends_block = !strncmp(line, "  br ", 5);
    for (int64_t i = ends_block ? random_between(random, 0, 24) : 0; i; i--) {
      static const char *const dead[] = {"load i8, ptr @unused", "mul i8 3, 5", "alloca i32"};
      text_format(out, "  %%dead%llu = %s\n", (unsigned long long)random_next(random),
                  dead[random_between(random, 0, 1 + is_entry)]);
    }
    is_entry &= !ends_block;
    text_add(out, (Str){line, (size_t)(end + 1 - line)});
  }
}

static const char *report_on(Arena *arena, const char *generate(Arena *, uint64_t),
                             bool is_varied) {
  static const char HEAD[] = "define void @f(";
  uint64_t count = test_rounds(100);
  Text module = {.arena = arena};
  Random random = {1};
  if (is_varied)
    text_put(&module, "@unused = global i8 0\ndefine void @idle() {\n  ret void\n}\n");
  for (uint64_t i = 1; i <= count; i++) {
    uint64_t seed = is_varied ? count + 1 - i : i;
    const char *text = generate(arena, seed), *head = strstr(text, HEAD);
    text_add(&module, (Str){text, i == 1 ? (size_t)(head - text) : 0});
    text_format(&module, "define void @f%llu(", (unsigned long long)seed);
    if (is_varied)
      add_with_dead_code(&module, head + strlen(HEAD), &random);
    else
      text_put(&module, head + strlen(HEAD));
  }
  // Each line gets the name of its function, and loses its position.
  return run_command(arena,
                     "cat >a.ll; scevq --explain a.ll | sed 's/a\\.ll:[0-9]*//; s/line [0-9]*//' |"
                     "awk '/^f/ { name = $1 } NF { $1 = $1; print name, $0 }' | sort -s -k1,1",
                     text_str(&module).at)
      .out;
}

static void expect_one_report(const char *generate(Arena *, uint64_t)) {
  TEST_ARENA(arena);
  const char *plain = report_on(arena, generate, false), *varied = report_on(arena, generate, true);
  cr_assert(strstr(plain, " trips"), "there is no report");
  size_t line = 0, i = 0;
  for (; plain[i] && plain[i] == varied[i]; i++)
    line = plain[i] == '\n' ? i + 1 : line;
  cr_expect_eq(plain[i], varied[i], "%.400s\nbecomes\n%.400s", plain + line, varied + line);
}

Test(dead_code, changes_no_report_on_values) {
  expect_one_report(random_loops);
}

Test(dead_code, changes_no_report_on_memory) {
  expect_one_report(random_memory);
}
