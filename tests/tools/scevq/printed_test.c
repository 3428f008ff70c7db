// Holds the tree, as it is printed, against native runs of random nests in C.
#include "expr/rewrite.h"
#include "expr/text/parse.h"
#include "support/command.h"
#include "tools/scevq/runs.h"

#include <stdlib.h>

enum { NESTS = 90, MOST_DEPTH = 3, MOST_LINES = NESTS * MOST_DEPTH + 1, SET_N = 7, SET_M = 3 };

// In the order of a row of data/counters.h. Those before k1 are of type int.
static const char *const names[] = {"n", "m", "ok", "i", "j", "k1", "k2"};
enum { INT_NAMES = 5 };

// ---- Random nests ----

typedef struct {
  Random random;
  Text text;
  int line; // each loop starts one of its own
} Writer;

#define pick(w, array) (array)[random_between(&(w)->random, 0, countof(array) - 1)]

static bool one_in(Writer *w, int64_t n) {
  return random_between(&w->random, 1, n) == 1;
}

static const char *operand(Writer *w, int depth) {
  static const char *const all[] = {"0",     "1",     "5", "n", "n",     "m",     "n - m", "n / 2",
                                    "m + 2", "2 * m", "i", "i", "i + m", "n - i", "j",     "i + j"};
  static const int64_t visible[MOST_DEPTH] = {10, 14, 16};
  return all[random_between(&w->random, 0, visible[depth] - 1)];
}

static void put_condition(Writer *w, int depth, bool rises) {
  static const char *const up[] = {"<", "<", "<", "<=", "<=", "!="}, *const down[] = {">", ">="};
  static const char *const calls[][2] = {
      {"", ""}, {"", ""}, {"", ""}, {"", ""}, {"ok(), ", ""}, {"ok() && ", ""}, {"", " && ok()"}};
  const char *const *call = pick(w, calls);
  const char *relation = rises ? pick(w, up) : pick(w, down);
  text_format(&w->text, "%s%c %s %s%s", call[0], "ijl"[depth], relation, operand(w, depth),
              call[1]);
}

static void put_break(Writer *w, int depth, bool rises) {
  const char *relation = one_in(w, 3) ? "==" : rises ? ">=" : "<";
  text_format(&w->text, "if (%c %s %s) break; ", "ijl"[depth], relation, operand(w, depth));
}

// WORK is the first work of the body, so it runs once in each trip.
static void put_loop(Writer *w, int depth) {
  static const int steps[] = {1, 1, 1, 1, 2, 3, -1, -2};
  enum { FOR, WHILE, DO, FOREVER } kind = random_between(&w->random, FOR, FOREVER);
  Text *out = &w->text;
  int line = ++w->line, step = pick(w, steps);
  char counter = "ijl"[depth];
  text_format(out, "{ int %c = %s; ", counter, operand(w, depth));
  text_put(out, kind == DO ? "do" : kind == WHILE ? "while (" : "for (;");
  if (kind == FOR || kind == WHILE)
    put_condition(w, depth, step > 0);
  if (kind == FOR || kind == FOREVER)
    text_format(out, "; %c += %d", counter, step);
  text_put(out, kind == DO ? " { " : ") { ");
  int64_t place_of_break = random_between(&w->random, 0, kind == FOREVER ? 2 : 7);
  if (place_of_break == 0)
    put_break(w, depth, step > 0);
  text_format(out, "WORK(%d, %d, %c); ", depth, line, counter);
  if (place_of_break == 1)
    put_break(w, depth, step > 0);
  if (depth + 1 < MOST_DEPTH && !one_in(w, 3)) {
    text_char(out, '\n');
    put_loop(w, depth + 1);
  }
  if (place_of_break == 2)
    put_break(w, depth, step > 0);
  if (kind == WHILE || kind == DO)
    text_format(out, "%c += %d; ", counter, step);
  text_put(out, kind == DO ? "} while (" : "}");
  if (kind == DO)
    put_condition(w, depth, step > 0);
  text_format(out, "%s LEAVE(%d, %d, %d); } ", kind == DO ? ");" : "", depth, line, w->line);
}

static const char *random_program(Arena *arena, uint64_t seed) {
  Writer w = {{seed}, {.arena = arena}, 0};
  for (int i = 0; i < NESTS; i++) {
    text_format(&w.text, "void f%d(int n, int m) { int local = 0; ", i);
    put_loop(&w, 0);
    text_put(&w.text, "}\n");
  }
  text_put(&w.text, "#ifdef NATIVE\nint main(void) { void (*nests[])(int, int) = {");
  for (int i = 0; i < NESTS; i++)
    text_format(&w.text, "f%d, ", i);
  text_format(&w.text, "}; for (int i = 0; i < %d; i++) { run(nests[i], %d, %d, 1);", NESTS, SET_N,
              SET_M);
  for (int i = 0; i < 16; i++) {
    int n = (int)random_between(&w.random, -3, 12), m = (int)random_between(&w.random, -3, 8);
    text_format(&w.text, "run(nests[i], %d, %d, %d);", n, m, i > 0);
  }
  text_put(&w.text, "} }\n#endif\n");
  return text_str(&w.text).at;
}

// ---- Reading the tree ----

// What one line says. A part that it lacks is NULL.
typedef struct {
  const char *text;
  Expr least, most, condition; // the bounds hold under the condition
  Expr most_in_any_case, evaluated;
  bool otherwise_endless;
} Statement;

typedef struct {
  Statement of[MOST_LINES][2]; // by line: the trips, and the total
} Tree;

static Expr leaf_named(void *pool, Str name, size_t position, Reading *reading) {
  (void)position;
  *reading = READING_SIGNED;
  for (uint32_t i = 0; i < countof(names); i++)
    if (str_is(name, names[i]))
      return expr_symbol(pool, i + 1, i < INT_NAMES ? 32 : 0);
  return NULL;
}

static Expr parse(ExprPool *pool, char *text) {
  for (char *call = text; call && (call = strstr(call, "ok()"));)
    call[2] = call[3] = ' ';
  // The brackets that set a choice off from the words also hold its abbreviations.
  const char *abbreviations = text ? strstr(text, " where ") : NULL;
  int depth = 0;
  for (const char *at = text; abbreviations && at < abbreviations; at++)
    depth += (*at == '(') - (*at == ')');
  if (depth)
    *text = *strrchr(text, ')') = ' ';
  return text ? expr_parse(pool, str_from(text), &(ParseScope){pool, leaf_named, NULL, NULL})
              : NULL;
}

// Ends `text` before `separator`, and gives what follows that; NULL if it is not there.
static char *cut(char *text, const char *separator) {
  char *found = text ? strstr(text, separator) : NULL;
  if (!found)
    return NULL;
  *found = 0;
  return found + strlen(separator);
}

static char *cut_any(char *text, const char *const *separators) {
  char *rest = NULL;
  while (!rest && *separators)
    rest = cut(text, *separators++);
  return rest;
}
#define CUT_ANY(text, ...) cut_any(text, (const char *const[]){__VA_ARGS__, NULL})

// Reads the ` (0 if n <= 0)` that `*rest` may start with.
static Expr with_exception(ExprPool *pool, Expr count, char **rest) {
  if (strncmp(*rest, " (", 2) != 0)
    return count;
  char *constant = *rest + 2, *end = constant;
  for (int depth = 1; depth && *end; end++)
    depth += (*end == '(') - (*end == ')');
  end[-1] = 0;
  *rest = end;
  Expr condition = parse(pool, cut(constant, " if "));
  return expr_select(pool, condition, parse(pool, constant), count);
}

static Statement read_statement(ExprPool *pool, char *text) {
  Statement said = {.text = str_copy(pool->arena, str_from(text)).at};
  if (cut(text, "warning: it never")) {
    said.otherwise_endless = !strstr(said.text, "never runs");
    said.condition = said.otherwise_endless ? pool->never : NULL;
    said.most = pool->zero;
    return said;
  }
  CUT_ANY(text, ": it is not reached", ", O(");
  said.otherwise_endless = cut(text, "; otherwise it ");
  said.most_in_any_case =
      parse(pool, CUT_ANY(text, ", at most ", "; in any case at most ", ", and never more than "));
  // In each run, ok() is constant.
  CUT_ANY(text, " and ok() does not change", " if ok() does not change");
  char *rest = CUT_ANY(text, " trips", " trip", " in total");
  cr_assert(rest, "cannot read: %s", said.text);
  char *bound = CUT_ANY(text, "at most ", " and ");
  char *last = strrchr(text, '=');
  if (last && last[-1] == ' ' && !last[1 + strspn(last + 1, " 0123456789")])
    said.evaluated = parse(pool, cut(last - 1, " = "));
  said.most = with_exception(pool, parse(pool, bound ? bound : text), &rest);
  said.least = bound ? parse(pool, cut(text, "between ")) : said.most;
  said.condition = parse(pool, cut(rest, " if "));
  cr_assert(!*rest, "cannot read: %s", said.text);
  return said;
}

static Tree *read_tree(ExprPool *pool, const char *printed) {
  Tree *tree = arena_new(pool->arena, Tree);
  long line = 0;
  char *next = (char *)str_copy(pool->arena, str_from(printed)).at;
  for (char *row = next; (next = cut(row, "\n")); row = next) {
    char *place = cut(row, "a.c:");
    if (place) {
      line = strtol(place, &row, 10);
      row = strchr(row + strspn(row, " "), ' '); // past the keyword
    }
    row += strspn(row, " ");
    bool says_nothing = str_starts_with(str_from(row), "unknown") || strstr(row, "too long");
    if (place ? !says_nothing : strstr(row, " in total") != NULL)
      tree->of[line][!place] = read_statement(pool, row);
  }
  return tree;
}

// ---- Comparing ----

typedef struct {
  long is_total, line, count, values[countof(names)];
} Row;

static Row read_row(char **text) {
  Row row;
  row.is_total = strtol(*text, text, 10);
  row.line = strtol(*text, text, 10);
  row.count = strtol(*text, text, 10);
  for (size_t i = 0; i < countof(names); i++)
    row.values[i] = strtol(*text, text, 10);
  ++*text;
  return row;
}

static bool value_in_row(void *row, Expr leaf, Int *value) {
  long number = ((const Row *)row)->values[leaf->leaf - 1];
  *value = int_of(leaf->width ? (uint32_t)number : number);
  return true;
}

static Int value_of(Arena *arena, Expr e, Row *row) {
  Int value;
  require(expr_evaluate(arena, e, value_in_row, row, &value), "line %ld has no value", row->line);
  return value;
}

static bool holds(Arena *arena, const Statement *said, Row *row) {
  Int count = int_of(row->count);
  if (said->most_in_any_case && int_less(value_of(arena, said->most_in_any_case, row), count))
    return false;
  if (said->condition && int_is(value_of(arena, said->condition, row), 0))
    return !said->otherwise_endless;
  return int_at_most(count, value_of(arena, said->most, row)) &&
         (!said->least || int_at_most(value_of(arena, said->least, row), count)) &&
         (!said->evaluated || int_equal(value_of(arena, said->evaluated, row), count));
}

typedef struct {
  int rows, compared;
  Text faults;
} Comparison;

static Comparison compare(Arena *arena, const char *printed, char *rows, bool is_set) {
  const Tree *tree = read_tree(expr_pool_new(arena), printed);
  Comparison result = {.faults.arena = arena};
  while (*rows && !result.faults.length) {
    Row row = read_row(&rows);
    const Statement *said = &tree->of[row.line][row.is_total];
    if (is_set && (row.values[0] != SET_N || row.values[1] != SET_M))
      continue;
    result.rows++;
    result.compared += said->text != NULL;
    if (said->text && !holds(arena, said, &row))
      text_format(&result.faults, "line %ld says '%s', but it is %ld with n = %ld and m = %ld",
                  row.line, said->text, row.count, row.values[0], row.values[1]);
  }
  return result;
}

static void expect_true_tree(Arena *arena, const char *printed, char *rows, bool is_set,
                             const char *program) {
  Comparison result = compare(arena, printed, rows, is_set);
  cr_expect(!result.faults.length, "%s, in\n%s", text_str(&result.faults).at, program);
  cr_expect(result.rows > NESTS && 4 * result.compared > 3 * result.rows,
            "only %d of %d runs have an answer", result.compared, result.rows);
}

Test(scevq_printed, the_tree_is_true_of_native_runs) {
  static const char *const works[] = {"local++", "global = 1", "ok()"};
  skip_without("clang");
  for (uint64_t seed = 0; seed < test_rounds(2 * countof(works)); seed++) {
    TEST_ARENA(arena);
    Text script = {.arena = arena};
    text_format(&script,
                "set -e; cat >a.c; echo 'int ok(void), global;' >quiet.h;"
                "cc -w -DNATIVE -include \"$SOURCE\"/tests/tools/scevq/data/counters.h a.c;"
                "./a.out; for given in '' '--set n=%d --set m=%d'; do echo ---;"
                "scevq a.c $given -- -w -include quiet.h '-DWORK(...)=%s' '-DLEAVE(...)='; done",
                SET_N, SET_M, works[seed % countof(works)]);
    const char *program = random_program(arena, seed);
    CommandResult result = run_command(arena, text_str(&script).at, program);
    cr_assert(!result.status, "%s", result.err);
    char *rows = (char *)result.out, *plain = cut(rows, "---\n"), *set = cut(plain, "---\n");
    expect_true_tree(arena, plain, rows, false, program);
    expect_true_tree(arena, set, rows, true, program);
  }
}

Test(scevq_printed, a_false_line_is_found) {
  static const struct {
    const char *said;
    bool is_true;
  } cases[] = {{"n - m trips, at most 4", true},
               {"n - m + 1 trips", false},
               {"n - m trips, at most 3", false},
               {"n - m = 5 trips", false},
               {"n trips (4 if m < n)", true},
               {"4 trips (0 if m < n)", false},
               {"n trips if m == 0", true},
               {"n trips if m == 0; otherwise it never ends", false},
               {"n trips if ok() does not change", false},
               {"between m and n trips", true},
               {"between 5 and n trips", false},
               {"at most m trips", false},
               {"warning: it never runs", false},
               {"warning: it never ends", false},
               {"4 trips\n  n*m in total, O(m*n)", true},
               {"4 trips\n  n*n in total, O(n^2)", false}};
  TEST_ARENA(arena);
  char rows[] = "0 2 4 7 3 1 0 0 0 0\n1 2 21 7 3 1 0 0 0 0\n";
  for (size_t i = 0; i < countof(cases); i++) {
    Text tree = {.arena = arena};
    text_format(&tree, "f\n  a.c:2  for  %s\n", cases[i].said);
    Comparison result = compare(arena, text_str(&tree).at, rows, false);
    cr_expect(!result.faults.length == cases[i].is_true, "%s", cases[i].said);
  }
}
