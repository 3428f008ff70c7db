// Each statement draws its operands from the values in scope, the latest most often.
#include "support/random_mlir.h"

#include "base/vec.h"

#include <stdio.h>

typedef enum { SORT_MAIN, SORT_BOOL, SORT_INDEX, SORT_WIDE, SORT_COUNT } Sort;

typedef struct {
  Random random;
  Text text;
  ProgramShape shape;
  char types[SORT_COUNT][16];
  Vec(int) scope[SORT_COUNT]; // numbers of values
  int value_count, depth, budget;
} Generator;

enum { MAX_DEPTH = 3, MAX_RESULTS = 3 };

#define emit(g, ...) text_format(&(g)->text, __VA_ARGS__)
#define one_of(g, array) (array)[below(g, countof(array))]

static int below(Generator *g, size_t limit) {
  return (int)(random_next(&g->random) % limit);
}

static Sort any_sort(Generator *g) {
  static const Sort sorts[] = {SORT_MAIN, SORT_MAIN, SORT_MAIN, SORT_BOOL, SORT_INDEX, SORT_WIDE};
  return one_of(g, sorts);
}

static void publish(Generator *g, Sort sort, int value) {
  vec_push(g->text.arena, &g->scope[sort], value);
}

// Starts the definition of a new value.
static int define(Generator *g) {
  emit(g, "%%v%d = ", g->value_count);
  return g->value_count++;
}

static int constant(Generator *g, Sort sort, int64_t number) {
  uint32_t widths[] = {g->shape.width, 1, 64, 2 * g->shape.width};
  int value = define(g);
  Arena *arena = g->text.arena;
  Int wrapped =
      int_wrap(arena, int_of(number), widths[sort], sort == SORT_BOOL ? UNSIGNED : SIGNED);
  emit(g, "arith.constant %s : %s\n", int_text(arena, wrapped), g->types[sort]);
  return value;
}

static int operand(Generator *g, Sort sort) {
  static const int64_t numbers[] = {0, 0, 1, 1, -1, -1, 2, 3, 4, -2, 5, 7, 8, 127, -128, 100};
  size_t count = g->scope[sort].count;
  if (!count || !below(g, sort == SORT_BOOL ? 10 : 4))
    return constant(g, sort, one_of(g, numbers));
  return g->scope[sort].at[count - 1 - (size_t)below(g, count > 3 && below(g, 3) ? 3 : count)];
}

static int binary(Generator *g, const char *name, Sort sort, int x, int y, const char *flags) {
  int value = define(g);
  emit(g, "arith.%s %%v%d, %%v%d%s : %s\n", name, x, y, flags, g->types[sort]);
  return value;
}

static void plain_arithmetic(Generator *g) {
  static const char *const names[] = {"addi", "addi", "subi",  "subi",  "muli",  "andi", "ori",
                                      "xori", "xori", "minsi", "maxsi", "minui", "maxui"};
  static const char *const flags[] = {" overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>"};
  Sort sort = any_sort(g);
  int x = operand(g, sort), y = operand(g, sort), name = below(g, countof(names));
  bool has_flags = name < 5 && !below(g, 6);
  publish(g, sort, binary(g, names[name], sort, x, y, has_flags ? one_of(g, flags) : ""));
}

static void division_or_shift(Generator *g) {
  static const char *const names[] = {"divsi", "divui",     "shrsi",     "shrui",      "shli",
                                      "remsi", "ceildivsi", "ceildivui", "floordivsi", "remui"};
  Sort sort = below(g, 3) ? SORT_MAIN : SORT_INDEX;
  int x = operand(g, sort), name = below(g, countof(names));
  int y = below(g, 8) ? constant(g, sort, 1 + below(g, 2) * below(g, 4)) : operand(g, sort);
  publish(g, sort, binary(g, names[name], sort, x, y, name < 4 && !below(g, 10) ? " exact" : ""));
}

static int compare(Generator *g, const char *predicate, Sort sort, int x, int y) {
  int value = define(g);
  emit(g, "arith.cmpi %s, %%v%d, %%v%d : %s\n", predicate, x, y, g->types[sort]);
  return value;
}

static void comparison(Generator *g) {
  static const char *const predicates[] = {"eq",  "ne",  "slt", "sle", "sgt",
                                           "sge", "ult", "ule", "ugt", "uge"};
  Sort sort = any_sort(g);
  int x = operand(g, sort), y = operand(g, sort);
  publish(g, SORT_BOOL, compare(g, one_of(g, predicates), sort, x, y));
}

static void selection(Generator *g) {
  Sort sort = any_sort(g);
  int condition = operand(g, SORT_BOOL), x = operand(g, sort), y = operand(g, sort);
  publish(g, sort, define(g));
  emit(g, "arith.select %%v%d, %%v%d, %%v%d : %s\n", condition, x, y, g->types[sort]);
}

static void conversion(Generator *g) {
  static const struct {
    const char *names[2];
    Sort from, to;
  } casts[] = {
      {{"extsi", "extui"}, SORT_BOOL, SORT_MAIN},
      {{"extsi", "extui"}, SORT_MAIN, SORT_WIDE},
      {{"trunci", "trunci"}, SORT_WIDE, SORT_MAIN},
      {{"trunci", "trunci"}, SORT_MAIN, SORT_BOOL},
      {{"index_cast", "index_castui"}, SORT_MAIN, SORT_INDEX},
      {{"index_cast", "index_castui"}, SORT_INDEX, SORT_MAIN},
      {{"index_cast", "index_castui"}, SORT_INDEX, SORT_WIDE},
  };
  int cast = below(g, countof(casts)), x = operand(g, casts[cast].from);
  publish(g, casts[cast].to, define(g));
  emit(g, "arith.%s %%v%d : %s to %s\n", one_of(g, casts[cast].names), x,
       g->types[casts[cast].from], g->types[casts[cast].to]);
}

static void report(Generator *g) {
  Sort sort = any_sort(g);
  int x = operand(g, sort);
  emit(g, "func.call @use_%d(%%v%d) : (%s) -> ()\n", (int)sort, x, g->types[sort]);
}

// Values that are passed along together: results, block parameters or what is yielded.
typedef struct {
  int count, values[MAX_RESULTS];
  Sort sorts[MAX_RESULTS];
} Bundle;

static Bundle any_bundle(Generator *g, int least) {
  Bundle bundle = {.count = least + below(g, (size_t)(MAX_RESULTS + 1 - least))};
  for (int i = 0; i < bundle.count; i++)
    bundle.sorts[i] = any_sort(g);
  return bundle;
}

static Bundle existing_like(Generator *g, Bundle bundle) {
  for (int i = 0; i < bundle.count; i++)
    bundle.values[i] = operand(g, bundle.sorts[i]);
  return bundle;
}

static Bundle fresh_like(Generator *g, Bundle bundle) {
  for (int i = 0; i < bundle.count; i++)
    bundle.values[i] = g->value_count++;
  return bundle;
}

static void publish_all(Generator *g, Bundle bundle) {
  for (int i = 0; i < bundle.count; i++)
    publish(g, bundle.sorts[i], bundle.values[i]);
}

// These write nothing at all for an empty bundle.
static void emit_values(Generator *g, Bundle bundle, const char *suffix) {
  for (int i = 0; i < bundle.count; i++)
    emit(g, "%%v%d%s", bundle.values[i], i + 1 < bundle.count ? ", " : suffix);
}

static void emit_types(Generator *g, const char *prefix, Bundle bundle, const char *suffix) {
  for (int i = 0; i < bundle.count; i++)
    emit(g, "%s%s%s", i ? "" : prefix, g->types[bundle.sorts[i]],
         i + 1 < bundle.count ? ", " : suffix);
}

static void emit_bindings(Generator *g, const char *prefix, Bundle names, Bundle values) {
  for (int i = 0; i < names.count; i++)
    emit(g, "%s%%v%d = %%v%d%s", i ? "" : prefix, names.values[i], values.values[i],
         i + 1 < names.count ? ", " : ")");
}

static void terminate(Generator *g, const char *name, Bundle values) {
  emit(g, "%s ", name);
  emit_values(g, values, " : ");
  emit_types(g, "", values, "");
  emit(g, "\n}");
}

static void statement(Generator *g);

// Fills a block with statements, and returns values like `wanted` from within it.
static Bundle body(Generator *g, Bundle variables, Bundle carried, Bundle wanted) {
  uint32_t outer_counts[SORT_COUNT];
  for (Sort sort = 0; sort < SORT_COUNT; sort++)
    outer_counts[sort] = g->scope[sort].count;
  publish_all(g, variables);
  publish_all(g, carried);
  g->depth++;
  for (int count = below(g, 5); count && g->budget > 0; count--)
    statement(g);
  g->depth--;
  wanted = existing_like(g, wanted);
  for (Sort sort = 0; sort < SORT_COUNT; sort++)
    g->scope[sort].count = outer_counts[sort];
  return wanted;
}

static const Bundle NOTHING = {0};

static void arm(Generator *g, const char *keyword, Bundle results) {
  emit(g, " %s {\n", keyword);
  terminate(g, "scf.yield", body(g, NOTHING, NOTHING, results));
}

// Starts an operation with regions, and `finish` ends it.
static Bundle start(Generator *g, Bundle like) {
  Bundle results = fresh_like(g, like);
  emit_values(g, results, " = ");
  return results;
}

static void finish(Generator *g, Bundle results) {
  emit(g, "\n");
  publish_all(g, results);
}

static void conditional(Generator *g) {
  int condition = operand(g, SORT_BOOL);
  Bundle results = start(g, any_bundle(g, 0));
  emit(g, "scf.if %%v%d", condition);
  emit_types(g, " -> (", results, ")");
  arm(g, "", results);
  if (results.count || below(g, 2))
    arm(g, "else", results);
  finish(g, results);
}

static void index_switch(Generator *g) {
  static const char *const cases[] = {"case 0", "case 1", "case -1", "case 4"};
  int selector = operand(g, SORT_INDEX);
  Bundle results = start(g, any_bundle(g, 0));
  emit(g, "scf.index_switch %%v%d", selector);
  emit_types(g, " -> ", results, "");
  for (size_t i = 0; i < countof(cases); i++)
    if (below(g, 2))
      arm(g, cases[i], results);
  arm(g, "default", results);
  finish(g, results);
}

static void execute_region(Generator *g) {
  Bundle results = start(g, any_bundle(g, 0));
  emit(g, "scf.execute_region");
  emit_types(g, " -> (", results, ")");
  arm(g, "", results);
  finish(g, results);
}

typedef struct {
  int lower, upper, step;
} Bounds;

static Bounds short_bounds(Generator *g, Sort sort) {
  int lower = below(g, 3) ? constant(g, sort, below(g, 3)) : operand(g, sort);
  int span = constant(g, sort, below(g, 4));
  if (below(g, 2))
    span = binary(g, "andi", sort, operand(g, sort), span, "");
  int upper = below(g, 6) ? binary(g, "addi", sort, lower, span, "") : span;
  return (Bounds){lower, upper, constant(g, sort, 1 + below(g, 2) * below(g, 3))};
}

static void for_loop(Generator *g) {
  Sort sort = below(g, 2) ? SORT_MAIN : SORT_INDEX;
  Bounds bounds = short_bounds(g, sort);
  Bundle initial = existing_like(g, any_bundle(g, 0)), carried = fresh_like(g, initial);
  Bundle variable = fresh_like(g, (Bundle){.count = 1, .sorts = {sort}});
  Bundle results = start(g, initial);
  emit(g, "scf.for %s%%v%d = %%v%d to %%v%d step %%v%d", below(g, 5) ? "" : "unsigned ",
       variable.values[0], bounds.lower, bounds.upper, bounds.step);
  emit_bindings(g, " iter_args(", carried, initial);
  emit_types(g, " -> (", results, ")");
  emit(g, "%s%s {\n", sort == SORT_MAIN ? " : " : "", sort == SORT_MAIN ? g->types[sort] : "");
  terminate(g, "scf.yield", body(g, variable, carried, results));
  finish(g, results);
}

// The first of the carried values counts.
static void while_loop(Generator *g) {
  static const char *const predicates[] = {"slt", "slt", "ult", "sle", "ne"};
  Bundle initial = existing_like(g, any_bundle(g, 1));
  Sort sort = initial.sorts[0] = below(g, 2) ? SORT_MAIN : SORT_INDEX;
  Bounds bounds = short_bounds(g, sort);
  initial.values[0] = bounds.lower;
  Bundle before = fresh_like(g, initial), after = fresh_like(g, initial);
  Bundle results = start(g, initial);
  emit_bindings(g, "scf.while (", before, initial);
  emit_types(g, " : (", initial, ")");
  emit_types(g, " -> (", results, ") {\n");
  Bundle passed = below(g, 2) ? body(g, NOTHING, before, results) : before;
  passed.values[0] = before.values[0];
  int goes_on = compare(g, one_of(g, predicates), sort, before.values[0], bounds.upper);
  emit(g, "scf.condition(%%v%d)", goes_on);
  terminate(g, "", passed);
  for (int i = 0; i < after.count; i++)
    emit(g, "%s%%v%d: %s", i ? ", " : " do {\n^body(", after.values[i], g->types[after.sorts[i]]);
  emit(g, "):\n");
  Bundle next = body(g, NOTHING, after, results);
  next.values[0] = binary(g, "addi", sort, after.values[0], bounds.step, "");
  terminate(g, "scf.yield", next);
  finish(g, results);
}

static void parallel_loop(Generator *g) {
  Bounds outer = short_bounds(g, SORT_INDEX), inner = short_bounds(g, SORT_INDEX);
  Bundle initial = existing_like(g, (Bundle){.count = 1, .sorts = {SORT_MAIN}});
  Bundle variables = fresh_like(g, (Bundle){.count = 2, .sorts = {SORT_INDEX, SORT_INDEX}});
  Bundle results = start(g, initial);
  const char *type = g->types[SORT_MAIN];
  emit(g, "scf.parallel (");
  emit_values(g, variables, ")");
  emit(g, " = (%%v%d, %%v%d) to (%%v%d, %%v%d) step (%%v%d, %%v%d) init (%%v%d) -> %s {\n",
       outer.lower, inner.lower, outer.upper, inner.upper, outer.step, inner.step,
       initial.values[0], type);
  int term = body(g, variables, NOTHING, results).values[0];
  emit(g, "scf.reduce(%%v%d : %s) {\n^sum(%%a: %s, %%b: %s):\n", term, type, type, type);
  emit(g, "%%c = arith.addi %%a, %%b : %s\nscf.reduce.return %%c : %s\n}\n}", type, type);
  finish(g, results);
}

static void statement(Generator *g) {
  static void (*const flat[])(Generator *) = {plain_arithmetic,  plain_arithmetic, plain_arithmetic,
                                              division_or_shift, comparison,       selection,
                                              conversion};
  static void (*const nested[])(Generator *) = {
      conditional, conditional, conditional,  conditional,    for_loop,
      for_loop,    while_loop,  index_switch, execute_region, parallel_loop};
  int kind = g->shape.is_flat ? 9 : below(g, 10);
  g->budget--;
  if (kind == 0)
    report(g);
  else if (kind < 4 && g->depth < MAX_DEPTH)
    one_of(g, nested)(g);
  else
    one_of(g, flat)(g);
}

const char *random_mlir(Arena *arena, ProgramShape shape) {
  static const Sort parameters[] = {SORT_MAIN, SORT_MAIN, SORT_MAIN, SORT_INDEX, SORT_BOOL};
  shape.width = shape.width ? shape.width : 8;
  Generator generator = {.random = {shape.seed},
                         .text = {.arena = arena},
                         .shape = shape,
                         .types = {[SORT_BOOL] = "i1", [SORT_INDEX] = "index"},
                         .budget = shape.statements ? (int)shape.statements : 20};
  Generator *g = &generator;
  snprintf(g->types[SORT_MAIN], sizeof g->types[0], "i%u", shape.width);
  snprintf(g->types[SORT_WIDE], sizeof g->types[0], "i%u", 2 * shape.width);
  for (Sort sort = 0; sort < SORT_COUNT; sort++)
    emit(g, "func.func private @use_%d(%s)\n", (int)sort, g->types[sort]);
  for (size_t i = 0; i < countof(parameters); i++) {
    emit(g, "%s%%v%d: %s", i ? ", " : "func.func @f(", g->value_count, g->types[parameters[i]]);
    publish(g, parameters[i], g->value_count++);
  }
  Bundle results = any_bundle(g, MAX_RESULTS);
  emit_types(g, ") -> (", results, ") {\n");
  while (g->budget > 0)
    statement(g);
  terminate(g, "func.return", existing_like(g, results));
  emit(g, "\n");
  return text_str(&g->text).at;
}
