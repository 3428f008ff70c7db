// Writes structured code over a few variables, straight into SSA form. Each function draws its own
// taste for flags and for exotic operations, so that some are plain enough to be counted exactly.
#include "scev/random_loops.h"

#include "base/text.h"
#include "base/vec.h"

enum { VARIABLES = 4, MAX_DEPTH = 3 };

typedef struct {
  const char *name;
  int width;
} Operand;

// A way into a block, with the values that the variables have on it.
typedef struct {
  int from;
  Operand variables[VARIABLES];
} Arrival;

typedef struct {
  int block;
  Vec(Arrival) arrivals;
} Label;

typedef struct {
  Label header, after;
  int counter;
} OpenLoop;

typedef struct {
  Random random;
  Arena *arena;
  Text text;
  int width, argument_count;
  int flag_percent, exotic_percent, outside_percent;
  bool is_signed; // the reading that most operations take
  Arrival now;
  int value_count, block_count, loops_left, depth;
  OpenLoop *loop;
  Label end;
} Generator;

#define emit(g, ...) text_format(&(g)->text, __VA_ARGS__)
#define one_of(g, array) (array)[below(g, countof(array))]

static int below(Generator *g, size_t limit) {
  return (int)(random_next(&g->random) % limit);
}

static bool chance(Generator *g, int percent) {
  return below(g, 100) < percent;
}

static bool draw_signed(Generator *g) {
  return g->is_signed != chance(g, 15);
}

static Operand numbered(Generator *g, const char *prefix, int number, int width) {
  Text name = {.arena = g->arena};
  text_format(&name, "%s%d", prefix, number);
  return (Operand){text_str(&name).at, width};
}

static Operand constant(Generator *g, int number, int width) {
  int half = 1 << (width - 1);
  return numbered(g, "", ((number + half) & (2 * half - 1)) - half, width);
}

// Starts the definition of a new value.
static Operand define(Generator *g, int width) {
  Operand value = numbered(g, "%v", g->value_count++, width);
  emit(g, "  %s = ", value.name);
  return value;
}

static const char *maybe(Generator *g, const char *flag) {
  return chance(g, g->flag_percent / 3) ? flag : "";
}

static const char *wrap_flags(Generator *g) {
  return !chance(g, g->flag_percent) ? ""
         : chance(g, 15)             ? " nuw nsw"
         : draw_signed(g)            ? " nsw"
                                     : " nuw";
}

static Operand cast(Generator *g, Operand x, int width) {
  if (x.width == width)
    return x;
  Operand result = define(g, width);
  if (x.width > width)
    emit(g, "trunc%s", chance(g, 30) ? wrap_flags(g) : "");
  else if (draw_signed(g))
    emit(g, "sext");
  else
    emit(g, "zext%s", maybe(g, " nneg"));
  emit(g, " i%d %s to i%d\n", x.width, x.name, width);
  return result;
}

static Operand binary(Generator *g, const char *name, const char *flags, Operand x, Operand y) {
  Operand result = define(g, x.width);
  emit(g, "%s%s i%d %s, %s\n", name, flags, x.width, x.name, y.name);
  return result;
}

static Operand intrinsic(Generator *g, const char *name, Operand x, Operand y) {
  Operand result = define(g, x.width);
  emit(g, "call i%d @llvm.%s.i%d(i%d %s, i%d %s)\n", x.width, name, x.width, x.width, x.name,
       y.width, y.name);
  return result;
}

static Operand selection(Generator *g, Operand test, Operand x, Operand y) {
  Operand result = define(g, x.width);
  emit(g, "select i1 %s, i%d %s, i%d %s\n", test.name, x.width, x.name, y.width, y.name);
  return result;
}

static Operand small_constant(Generator *g, int width) {
  static const int numbers[] = {0, 1, 1, 1, -1, -1, 2, 2, 3, 4, -2};
  return constant(g, chance(g, 80) ? one_of(g, numbers) : below(g, 1U << width), width);
}

static const char *any_address(Generator *g) {
  static const char *const addresses[] = {"@g", "@g", "@h", "getelementptr (i8, ptr @g, i64 1)"};
  return one_of(g, addresses);
}

// From memory, or from a call.
static Operand outside_value(Generator *g) {
  static const char *const calls[] = {"call i8 @next()", "call i8 @look()"};
  Operand result = define(g, 8);
  if (chance(g, 70))
    emit(g, "load i8, ptr %s\n", any_address(g));
  else
    emit(g, "%s\n", one_of(g, calls));
  return result;
}

static Operand leaf(Generator *g, int width) {
  if (chance(g, g->outside_percent))
    return cast(g, outside_value(g), width);
  if (chance(g, 30))
    return small_constant(g, width);
  return cast(g,
              chance(g, 60) ? numbered(g, "%a", below(g, (size_t)g->argument_count), g->width)
                            : one_of(g, g->now.variables),
              width);
}

static Operand comparison(Generator *g, Operand x, Operand y) {
  static const char *const predicates[][8] = {
      {"ult", "ult", "ule", "ugt", "uge", "ne", "ne", "eq"},
      {"slt", "slt", "sle", "sgt", "sge", "ne", "ne", "eq"}};
  const char *const *family = predicates[draw_signed(g)];
  Operand result = define(g, 1);
  emit(g, "icmp%s", chance(g, 30) ? maybe(g, " samesign") : "");
  emit(g, " %s i%d %s, %s\n", family[below(g, countof(*predicates))], x.width, x.name, y.name);
  return result;
}

static Operand sum(Generator *g, Operand x, Operand y) {
  const char *name = chance(g, 70) ? "add" : "sub";
  return binary(g, name, wrap_flags(g), x, y);
}

static Operand extremum(Generator *g, Operand x, Operand y) {
  static const char *const names[] = {"umin", "umax", "smin", "smax"};
  int family = 2 * draw_signed(g);
  return intrinsic(g, names[family + below(g, 2)], x, y);
}

static Operand exotic(Generator *g, Operand x) {
  static const char *const bitwise[] = {"and", "and", "or", "xor"};
  static const char *const saturating[] = {"uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"};
  static const char *const unary[] = {"abs", "ctlz", "cttz"};
  bool is_signed = draw_signed(g);
  Operand y = leaf(g, x.width);
  Operand factor = chance(g, 75) ? constant(g, 2 + below(g, 3), x.width) : y;
  Operand shift = chance(g, 80) ? constant(g, 1 + below(g, 2), x.width) : y;
  switch (below(g, 14)) {
  case 0:
    return binary(g, "mul", wrap_flags(g), x, chance(g, 20) ? x : factor);
  case 1:
    return chance(g, 80) ? binary(g, "shl", wrap_flags(g), x, shift)
                         : binary(g, "shl", wrap_flags(g), y, x);
  case 2:
    return binary(g, is_signed ? "ashr" : "lshr", maybe(g, " exact"), x, shift);
  case 3:
    return binary(g, is_signed ? "sdiv" : "udiv", maybe(g, " exact"), x, factor);
  case 4:
    return binary(g, is_signed ? "srem" : "urem", "", chance(g, 50) ? sum(g, x, shift) : x,
                  chance(g, 50) ? y : factor);
  case 5:
    return binary(g, one_of(g, bitwise), "", x, y);
  case 6:
    return binary(g, "and", "", x, binary(g, "add", wrap_flags(g), x, constant(g, -1, x.width)));
  case 7: {
    Operand negated = binary(g, "sub", wrap_flags(g), constant(g, 0, x.width), x);
    return sum(g, x, binary(g, "and", "", x, negated));
  }
  case 8:
    return extremum(g, chance(g, 50) ? sum(g, x, shift) : x, y);
  case 9:
    return sum(g, x, extremum(g, x, y));
  case 10: {
    Operand test = comparison(g, x, leaf(g, x.width)), stepped = sum(g, x, shift);
    return selection(g, test, stepped, chance(g, 50) ? x : y);
  }
  case 11:
    return cast(g, sum(g, cast(g, x, x.width - 1), constant(g, 1, x.width - 1)), x.width);
  case 12:
    return chance(g, 30) ? binary(g, "or", " disjoint", x, y)
                         : intrinsic(g, one_of(g, saturating), x, y);
  default: {
    Operand flag = {chance(g, 50) ? "true" : "false", 1};
    return intrinsic(g, one_of(g, unary), x, flag);
  }
  }
}

// Steps and tests that some kind of recurrence looks for, and their neighbours.
static Operand idiom(Generator *g, Operand x) {
  static const char *const bitwise[] = {"and", "or", "xor"};
  Operand one = constant(g, 1, x.width), y = leaf(g, x.width);
  bool is_signed = draw_signed(g);
  switch (below(g, 7)) {
  case 0: {
    Operand stepped = sum(g, x, one), test = comparison(g, chance(g, 50) ? stepped : x, y);
    Operand reset = small_constant(g, x.width);
    return chance(g, 50) ? selection(g, test, reset, stepped) : selection(g, test, stepped, reset);
  }
  case 1:
    return binary(g, is_signed ? "srem" : "urem", "", sum(g, x, one), y);
  case 2:
    return binary(g, one_of(g, bitwise), "", x, sum(g, x, one));
  case 3:
    return binary(g, "and", "", binary(g, is_signed ? "ashr" : "lshr", "", y, x), one);
  case 4:
    return binary(g, "and", "", y, binary(g, "shl", wrap_flags(g), one, x));
  case 5: {
    Operand half =
        binary(g, is_signed ? "sdiv" : "udiv", "", sum(g, y, x), constant(g, 2, x.width));
    return sum(g, x, half);
  }
  default:
    return chance(g, 50) ? binary(g, is_signed ? "sdiv" : "udiv", "", y, x)
                         : binary(g, "mul", wrap_flags(g), x, y);
  }
}

// Something made from `x`.
static Operand derived(Generator *g, Operand x) {
  if (!chance(g, g->exotic_percent))
    return sum(g, x, chance(g, 65) ? small_constant(g, x.width) : leaf(g, x.width));
  Operand result = chance(g, 30) ? idiom(g, x) : exotic(g, x);
  return chance(g, 20) ? derived(g, result) : result;
}

static Operand expression(Generator *g, int width) {
  Operand x = leaf(g, width);
  return chance(g, 30) ? derived(g, x) : x;
}

// Mostly about the counter of the loop, if there is one.
static Operand condition(Generator *g) {
  int width = chance(g, 15) ? g->width + 2 : g->width;
  Operand x = g->loop && chance(g, 80) ? g->now.variables[g->loop->counter] : leaf(g, width);
  x = chance(g, 10) ? cast(g, x, width) : x;
  x = chance(g, 20) ? derived(g, x) : x;
  Operand test = comparison(g, x, expression(g, x.width));
  if (!chance(g, 15))
    return test;
  Operand other = condition(g);
  switch (below(g, 5)) {
  case 0:
    return selection(g, test, other, (Operand){"false", 1});
  case 1:
    return selection(g, test, (Operand){"true", 1}, other);
  case 2:
    return binary(g, "xor", "", test, other);
  default:
    return binary(g, chance(g, 50) ? "and" : "or", "", test, other);
  }
}

static Label new_label(Generator *g) {
  return (Label){.block = ++g->block_count};
}

static int arrive(Generator *g, Label *label) {
  vec_push(g->arena, &label->arrivals, g->now);
  return label->block;
}

static void emit_phi(Generator *g, const Label *label, int variable) {
  emit(g, "phi i%d", g->now.variables[variable].width);
  vec_each (arrival, &label->arrivals)
    emit(g, "%s [ %s, %%b%d ]", arrival == label->arrivals.at ? "" : ",",
         arrival->variables[variable].name, arrival->from);
  emit(g, "\n");
}

static void enter(Generator *g, const Label *label) {
  emit(g, "b%d:\n", label->block);
  g->now = label->arrivals.at[0];
  g->now.from = label->block;
  for (int i = 0; i < VARIABLES; i++) {
    bool differs = false;
    vec_each (arrival, &label->arrivals)
      differs |= arrival->variables[i].name != g->now.variables[i].name;
    if (!differs)
      continue;
    g->now.variables[i] = define(g, g->now.variables[i].width);
    emit_phi(g, label, i);
  }
}

static void jump(Generator *g, Label *to) {
  emit(g, "  br label %%b%d\n", arrive(g, to));
}

static void branch(Generator *g, Label *one, Label *other) {
  if (chance(g, 8)) {
    Operand x = g->loop ? g->now.variables[g->loop->counter] : leaf(g, g->width);
    int first = below(g, 1U << x.width), to_one = arrive(g, one);
    arrive(g, one);
    emit(g, "  switch i%d %s, label %%b%d [\n", x.width, x.name, arrive(g, other));
    for (int i = 0; i < 2; i++)
      emit(g, "    i%d %s, label %%b%d\n", x.width, constant(g, first + 3 * i, x.width).name,
           to_one);
    emit(g, "  ]\n");
    return;
  }
  Operand test = condition(g);
  int targets[2] = {arrive(g, one), arrive(g, other)}, first = chance(g, 75);
  emit(g, "  br i1 %s, label %%b%d, label %%b%d\n", test.name, targets[first], targets[!first]);
}

static void maybe_go(Generator *g, Label *to) {
  Label on = new_label(g);
  branch(g, to, &on);
  enter(g, &on);
}

static void assign(Generator *g, int variable) {
  Operand *x = &g->now.variables[variable];
  *x = chance(g, 85) ? derived(g, *x) : expression(g, x->width);
}

static void store(Generator *g) {
  Operand value = cast(g, leaf(g, g->width), 8);
  emit(g, "  store i8 %s, ptr %s\n", value.name, any_address(g));
}

static void statements(Generator *g, int most);

static void choice(Generator *g) {
  Label arms[2] = {new_label(g)}, join = new_label(g);
  arms[1] = new_label(g);
  branch(g, &arms[0], &arms[1]);
  for (int i = 0; i < 2; i++) {
    enter(g, &arms[i]);
    if (g->loop && chance(g, 40))
      assign(g, g->loop->counter);
    statements(g, 1);
    jump(g, &join);
  }
  enter(g, &join);
}

static void loop_body(Generator *g, OpenLoop *loop) {
  bool is_rotated = chance(g, 45);
  if (!is_rotated)
    maybe_go(g, &loop->after);
  statements(g, 2);
  if (chance(g, 92))
    assign(g, loop->counter);
  if (is_rotated)
    branch(g, &loop->after, &loop->header);
  else
    jump(g, &loop->header);
}

// The phis of the header are written once the body has shown what they get.
static void loop(Generator *g) {
  OpenLoop open = {.counter = below(g, VARIABLES)}, *outer = g->loop;
  open.header = new_label(g);
  open.after = new_label(g);
  g->loops_left--;
  if (chance(g, 70))
    g->now.variables[open.counter] = expression(g, g->now.variables[open.counter].width);
  g->loop = &open;
  if (chance(g, 30))
    branch(g, &open.after, &open.header);
  else
    jump(g, &open.header);

  Text before = g->text;
  g->text = (Text){.arena = g->arena};
  g->now.from = open.header.block;
  for (int i = 0; i < VARIABLES; i++)
    g->now.variables[i] = numbered(g, "%v", g->value_count++, g->now.variables[i].width);
  Arrival top = g->now;
  loop_body(g, &open);
  Str body = text_str(&g->text);

  g->text = before;
  emit(g, "b%d:\n", open.header.block);
  for (int i = 0; i < VARIABLES; i++) {
    emit(g, "  %s = ", top.variables[i].name);
    emit_phi(g, &open.header, i);
  }
  text_add(&g->text, body);
  g->loop = outer;
  enter(g, &open.after);
}

static void statement(Generator *g) {
  int kind = below(g, 20);
  bool may_nest = g->depth++ < MAX_DEPTH;
  if (kind < 5 && may_nest && g->loops_left)
    loop(g);
  else if (kind < 8 && may_nest)
    choice(g);
  else if (kind < 11)
    maybe_go(g, g->loop && chance(g, 70) ? &g->loop->after : &g->end);
  else if (kind < 12 && g->loop)
    maybe_go(g, &g->loop->header);
  else if (kind < 13)
    emit(g, "  call void @llvm.assume(i1 %s)\n", condition(g).name);
  else if (kind < 14 && chance(g, 50))
    emit(g, "  call void @exit_if(i1 %s)\n", condition(g).name);
  else if (kind < 16 && g->outside_percent)
    store(g);
  else if (kind < 15)
    emit(g, "  call void @tick()\n");
  else
    assign(g, below(g, VARIABLES));
  g->depth--;
}

static void statements(Generator *g, int most) {
  for (int count = below(g, (size_t)most + 1); count; count--)
    statement(g);
}

const char *random_loops(Arena *arena, uint64_t seed) {
  static const int percents[] = {0, 15, 40, 90};
  Generator generator = {.random = {seed}, .arena = arena, .text = {.arena = arena}},
            *g = &generator;
  g->width = 3 + below(g, 3);
  g->argument_count = g->width == 3 ? 3 : 2;
  g->flag_percent = one_of(g, percents);
  g->exotic_percent = one_of(g, percents) * 2 / 3;
  g->outside_percent = chance(g, 25) ? 25 : 0;
  g->is_signed = chance(g, 50);
  g->loops_left = 1 + below(g, 3);
  g->end = new_label(g);
  emit(g, "@g = global [2 x i8] c\"\\03\\05\"\n@h = global i8 2\n"
          "declare void @tick()\ndeclare void @exit_if(i1)\n"
          "declare i8 @next()\ndeclare i8 @look() memory(read) nounwind willreturn\n"
          "define void @f(");
  for (int i = 0; i < g->argument_count; i++)
    emit(g, "%si%d %%a%d", i ? ", " : "", g->width, i);
  emit(g, ")%s {\nb0:\n", chance(g, 30) ? " mustprogress" : "");
  for (int i = 0; i < VARIABLES; i++)
    g->now.variables[i] = i < 2 ? numbered(g, "%a", i, g->width)
                                : small_constant(g, i == 2 ? g->width : g->width + 2);
  while (g->loops_left > 0) {
    statements(g, 2);
    if (g->loops_left)
      loop(g);
  }
  jump(g, &g->end);
  emit(g, "b%d:\n  ret void\n}\n", g->end.block);
  return text_str(&g->text).at;
}
