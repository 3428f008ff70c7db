// Whole programs in C and C++, through scevq.
#include "support/command.h"
#include "support/files.h"
#include "tools/scevq/runs.h"

#include <jansson.h>

// The N of `// runs N` on that line, or -1.
static long runs_at(const char *source, json_int_t line) {
  while (--line)
    source = strchr(source, '\n') + 1;
  const char *mark = strstr(source, "// runs ");
  return mark && mark < strchr(source, '\n') ? strtol(mark + strlen("// runs "), NULL, 10) : -1;
}

// Gives whether the loop's line has such a comment.
static bool expect_loop(const json_t *loop, const char *source, const char *command) {
  const json_t *trips = json_object_get(loop, "trips");
  json_int_t line = json_integer_value(json_object_get(json_object_get(loop, "source"), "line"));
  const char *value = json_string_value(json_object_get(trips, "value")),
             *most = json_string_value(json_object_get(trips, "max"));
  long runs = line ? runs_at(source, line) : -1;
  cr_expect(runs < 0 || ((!value || strtod(value, NULL) == (double)runs) &&
                         (!most || strtod(most, NULL) >= (double)runs)),
            "%s: line %d runs %ld times, not %s", command, (int)line, runs, value ? value : most);
  return runs >= 0;
}

static void expect_sound(const char *file, const char *flags) {
  TEST_ARENA(arena);
  Text path = {.arena = arena}, command = {.arena = arena};
  text_format(&path, "tests/program/data/%s", file);
  text_format(&command, "scevq --json \"$SOURCE\"/%s %s", text_str(&path).at, flags);
  const char *source = test_read_file(arena, path.at).at;
  CommandResult result = run_command(arena, text_str(&command).at, NULL);
  json_t *report = json_loads(result.out, 0, NULL), *function, *loop;
  size_t i, k, checked = 0;
  json_array_foreach(json_object_get(report, "functions"), i, function) {
    json_array_foreach(json_object_get(function, "loops"), k, loop) {
      checked += expect_loop(loop, source, command.at);
    }
  }
  json_decref(report);
  cr_expect(checked >= 4, "%s: %s", command.at, result.err);
}

Test(whole_program, says_no_less_than_runs_make) {
  skip_without("clang");
  static const char *const files[] = {"aliases.c", "control.c", "classes.cpp", "board.c"};
  for (size_t i = 0; i < countof(files); i++) {
    expect_sound(files[i], "--entry main");
    expect_sound(files[i], "--program");
    expect_sound(files[i], "--entry main -- -O1 -fno-unroll-loops");
  }
}

Test(whole_program, sees_what_handlers_and_devices_write_and_no_more) {
  skip_without("clang");
  expect_sound("devices.c", "--entry main");
  expect_sound("devices.c", "--program");
  expect_sound("interrupts.c", "--entry main");
  expect_runs({"scevq \"$SOURCE\"/tests/program/data/interrupts.c --entry main --function send", 0,
               "send\n~ = 7 trips\n"});
}

Test(whole_program, gates_the_firmware) {
  skip_without("clang");
  expect_runs({"scevq firmware/*.c --entry main --require-bound=64 >/dev/null", 0,
               "scevq: gate: 5 loops proved, 2 trusted, 0 waived\n"},
              {"scevq firmware/*.c --require-bound=64 2>&1 | grep note", 0, "~'--entry main'~\n"});
}

#define LOST(source)                                                                               \
  "printf 'volatile int port; int n, m; void unseen(void);\\n" source "' >a.c;"                    \
  "scevq a.c --entry main --require-bound=9 2>&1 >/dev/null | grep -o 'a value.*'"
#define USE "void use(void) { for (int i = 0; i < n; i++) port = i; }"

Test(whole_program, names_what_lost_the_bound) {
  skip_without("clang");
  expect_runs({LOST(USE "int main(void) { unseen();\\nm = 1; use(); }"), 0,
               "a value that may be written by a call of unseen at line 2 in main\n"},
              {LOST("int main(void) { for (int i = 0; i < n; i++)\\nunseen(); }"), 0,
               "a value that may be written by a call of unseen at line 3 in main\n"},
              {LOST(USE "__attribute__((used)) void isr(void) { n = port; } int main() { use(); }"),
               0, "a value that isr may write at any time, read at line 2 in use\n"});
}

#define CALLERS "cp \"$SOURCE\"/tests/program/data/callers.c .; scevq callers.c "

Test(whole_program, takes_facts_from_callers) {
  skip_without("clang");
  expect_runs({CALLERS "--entry main | sed -n 's/^  callers.c:\\(.*\\)  for /\\1/p' | sort -n", 0,
               "9 size trips, at most 64\n"
               "10 max(0, n) = 5 trips\n"
               "11 max(0, n) trips\n"
               "13 max(0, taps) = 48 trips\n"
               "14 max(0, q->size) trips, at most 30\n"
               "15 2 trips\n"
               "16 ~ trips, at most 12\n"
               "17 max(0, n) = 21 trips\n"
               "19 max(0, n) trips, at most 6\n"
               "20 0 trips: it is not reached\n"
               "21 0 trips: it is not reached\n"
               "22 max(0, open_limit) trips\n"
               "23 max(0, ~) trips\n"
               "24 9 trips\n"},
              {CALLERS "--function scrub", 0, "scrub\n~  size trips\n"},
              {CALLERS "--function scrub --program --require-bound=64", 0,
               "scrub\n~  size trips, at most 64\nscevq: gate: 1 loop proved~\n"},
              {CALLERS "--function exported --program", 0,
               "exported\n~  max(0, n) trips\n~outside code may give to ~\n"},
              {CALLERS "--function scrub --entry main --explain | grep -o 'main.*'", 0,
               "main (line 30) > scrub\n"},
              {CALLERS "--entry mian", 1, "scevq: error: the entry is missing~'mian'~\n"});
}

Test(whole_program, passes_on_what_the_user_gives) {
  skip_without("clang");
  expect_runs({CALLERS "--entry passes_on --function exported --assume 'rows >= 0 && rows < 10'", 0,
               "exported\n~  max(0, n) trips, at most 18\n"},
              {CALLERS "--entry passes_on --function exported --set rows=7", 0,
               "exported\n~  max(0, n) = 14 trips\n"},
              {CALLERS "--entry main --function unused --set n=7", 0,
               "unused\n~  0 trips: it is not reached\n"});
}

#define COUNTS(name) "volatile int port; void " name "(int n) { while (n-- > 0) port = n; }"
#define BACK COUNTS("back")
#define LEAF COUNTS("f0")
#define FILES                                                                                      \
  "echo 'void fill(int); int size(void); int main(void) { fill(16); fill(size()); }' >main.c;"     \
  "echo '" COUNTS("fill") " int size(void) { return 3; }' >fill.c;"

Test(whole_program, follows_calls_across_files) {
  skip_without("clang");
  expect_runs({FILES "scevq main.c fill.c --entry main | grep trips", 0, "~ trips, at most 16\n"},
              {FILES "scevq main.c fill.c | grep trips", 0, "~  max(0, n) trips\n"},
              {FILES "echo 'int size(void) { return 99; }' >twin.c;"
                     "scevq main.c fill.c twin.c --entry main | grep -o 'value.*'",
               0, "value returned by a call of size at line 1 in main\n"},
              {"echo 'static int n = 1; volatile int port; void on_timer(void) {"
               "for (int i = 0; i < n; i++) port = i; if (n < 500) n++; }' >a.c;"
               "scevq a.c --entry on_timer | grep trips",
               0, "~ trips, at most 500\n"},
              {"echo '" BACK " void run(void (*)(int)); int main(void) { run(back); }' >a.c;"
               "echo 'llvm.func @run(%f: !llvm.ptr) { %n = llvm.mlir.constant(40 : i32) : i32\n"
               "llvm.call %f(%n) : !llvm.ptr, (i32) -> () llvm.return }' >b.mlir;"
               "scevq a.c b.mlir --entry main | grep trips",
               0, "~  max(0, n) trips\n"});
}

Test(whole_program, is_the_same_for_any_order_and_jobs) {
  skip_without("clang");
  expect_runs({"cd firmware; clang -g -S -emit-llvm *.c;"
               "scevq --json --entry main --jobs 1 *.ll | sort >a;"
               "scevq --json --entry main --jobs 3 $(ls -r *.ll) | sort | cmp - a && wc -l <a",
               0, "4\n"});
}

// `each N TEXT` prints TEXT N times, with its number for `#` and the one before for `^`.
#define GENERATED(program)                                                                         \
  "each() { seq $1 | awk -v text=\"$2\" '{ s = text; gsub(/#/, $1, s); gsub(/\\^/, $1 - 1, s);"    \
  "print s }'; }; { echo '" LEAF "';" program "; } >a.c;"                                          \
  "scevq a.c --entry main | grep trips"

// Both are past a limit, where the answer is wider and still holds.
Test(whole_program, follows_wide_tables_and_many_globals) {
  skip_without("clang");
  expect_runs({GENERATED("each 20 'void h#(int n) { f0(n + #); }';"
                         "echo 'void (*const t[])(int) = {'; each 20 'h#,';"
                         "echo '}; int main(void) { f0(1); t[port](5); }'"),
               0, "~  max(0, n) trips\n"},
              {GENERATED("each 300 'static int g#;'; echo 'static void set(void) {';"
                         "each 300 'g# = #;'; echo '} int main(void) { g300 = 1;';"
                         "each 300 'set(); f0(g#);'; echo '}'"),
               0, "~ trips, at most 300\n"});
}

// The second has 2^60 paths.
Test(whole_program, follows_long_chains_and_many_paths) {
  skip_without("clang");
  expect_runs(
      {GENERATED("each 500 'void f#(int n) { f^(n + 1); }';"
                 "echo 'int main(void) { f500(7); }'"),
       0, "~ = 507 trips\n"},
      {GENERATED("each 60 'void f#(int n) { f^(n + 1); f^(n + 2); }';"
                 "echo 'int main(void) { f60(7); }'"),
       0, "~ trips, at most 127\n"},
      {GENERATED("each 500 'int g#; void set#(void) { g# = #; } void use#(void) { f0(g#); }';"
                 "echo 'int main(void) {'; each 500 'set#();'; each 500 'use#();'; echo '}'"),
       0, "~ trips, at most 500\n"});
}
