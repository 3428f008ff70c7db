// Writes code whose variables all live in memory, as a compiler does without optimization. Each
// function draws a few variables, so that its accesses often meet.
#include "scev/random_loops.h"

#include "base/text.h"
#include "base/vec.h"

enum { VARIABLES = 4, MAX_DEPTH = 3 };

// A byte at a constant offset from a pointer, which may itself be loaded at each use.
typedef struct {
  const char *base;
  bool is_indirect;
  int offset;
} Variable;

typedef Vec(const char *) NameVec;

typedef struct {
  Random random;
  Arena *arena;
  Text text;
  Variable variables[VARIABLES];
  NameVec bytes, pointers; // values that dominate the current block
  int exotic_percent;
  bool has_gotos; // then only the entry block dominates anything
  int value_count, block_count, loops_left, depth;
  int latch, after; // of the innermost loop, or 0
  const Variable *counter;
} Generator;

static const char PRELUDE[] =
    "@g = global [160 x i8] zeroinitializer\n@h = global [160 x i8] zeroinitializer\n"
    "@table = constant [8 x i8] c\"\\03\\01\\04\\01\\05\\09\\02\\06\"\n@cell = global ptr null\n"
    "!0 = !{i8 0, i8 8}\n"
    "declare void @see(i8) memory(none) nounwind willreturn\n"
    "declare void @keep(ptr)\ndeclare void @poke(i8)\n"
    "declare void @put(ptr, i8) memory(argmem: write) nounwind willreturn\n"
    "define i8 @get(ptr %p) memory(read) nounwind willreturn {\n"
    "  %x = load i8, ptr %p\n  ret i8 %x\n}\n"
    "define void @set(ptr %p, i8 %x) {\n  store i8 %x, ptr %p\n  ret void\n}\n"
    "define void @add(ptr %p, i8 %x) {\n  %old = load i8, ptr %p\n  %new = add i8 %old, %x\n"
    "  store i8 %new, ptr %p\n  ret void\n}\n"
    "define void @set_if(ptr %p, i8 %x) {\n  %c = icmp slt i8 %x, 2\n"
    "  br i1 %c, label %y, label %n\ny:\n  store i8 %x, ptr %p\n  br label %n\nn:\n  ret void\n}\n"
    "define void @set_g(ptr %p, i8 %x) {\n  store i8 %x, ptr @g\n  ret void\n}\n"
    "define void @publish(ptr %p, i8 %x) {\n  store ptr %p, ptr @cell\n  ret void\n}\n";

#define emit(g, ...) text_format(&(g)->text, __VA_ARGS__)
#define one_of(g, array) (array)[below(g, countof(array))]
// Emits an operation, and gives the name of its result.
#define define(g, ...)                                                                             \
  (emit(g, "  %%v%d = ", ++(g)->value_count), emit(g, __VA_ARGS__), emit(g, "\n"),                 \
   numbered(g, "%v", (g)->value_count))

static int below(Generator *g, size_t limit) {
  return (int)(random_next(&g->random) % limit);
}

static bool chance(Generator *g, int percent) {
  return below(g, 100) < percent;
}

static bool is_exotic(Generator *g) {
  return chance(g, g->exotic_percent);
}

static const char *numbered(Generator *g, const char *prefix, int number) {
  Text name = {.arena = g->arena};
  text_format(&name, "%s%d", prefix, number);
  return text_str(&name).at;
}

static const char *any_of(Generator *g, const NameVec *names) {
  return names->at[below(g, names->count)];
}

static const char *any_cell(Generator *g) {
  return chance(g, 50) ? "@cell" : "%cell";
}

static const Variable *any_variable(Generator *g) {
  return g->counter && chance(g, 25) ? g->counter : &one_of(g, g->variables);
}

static const char *moved(Generator *g, const char *pointer, int offset) {
  return offset ? define(g, "getelementptr inbounds i8, ptr %s, i64 %d", pointer, offset) : pointer;
}

static const char *address_of(Generator *g, const Variable *variable) {
  const char *base = variable->base;
  return moved(g, variable->is_indirect ? define(g, "load ptr, ptr %s", base) : base,
               variable->offset);
}

static const char *byte(Generator *g);

// A variable, or an element of an array that begins at one or just after it.
static const char *any_address(Generator *g) {
  const char *address = address_of(g, any_variable(g));
  if (!is_exotic(g))
    return address;
  const char *array = moved(g, address, below(g, 3)), *index = byte(g);
  index =
      chance(g, 25) ? define(g, "zext i8 %s to i64", index) : define(g, "sext i8 %s to i64", index);
  return define(g, "getelementptr inbounds i8, ptr %s, i64 %s", array, index);
}

static const char *load(Generator *g, const char *address) {
  switch (is_exotic(g) ? below(g, 6) : -1) {
  case 0:
    return define(g, "load volatile i8, ptr %s", address);
  case 1:
    return define(g, "load i8, ptr %s, !range !0%s", address,
                  chance(g, 50) ? ", !noundef !{}" : "");
  case 2: {
    const char *wide = define(g, "load i16, ptr %s", address);
    wide = chance(g, 50) ? define(g, "lshr i16 %s, 8", wide) : wide;
    return define(g, "trunc i16 %s to i8", wide);
  }
  case 3:
  case 4:
    return define(g, "call i8 @get(ptr %s)", address);
  default:
    return define(g, "load i8, ptr %s", address);
  }
}

static const char *byte(Generator *g) {
  int kind = below(g, 10);
  return kind < 3   ? numbered(g, "", below(g, 8) - 1)
         : kind < 5 ? any_of(g, &g->bytes)
                    : load(g, any_address(g));
}

static void store(Generator *g, const char *value, const char *address) {
  static const char *const setters[] = {"set", "add", "set_if", "set_g", "publish", "put"};
  switch (is_exotic(g) ? below(g, 5) : -1) {
  case 0:
    emit(g, "  store volatile i8 %s, ptr %s\n", value, address);
    break;
  case 1:
    value = define(g, "sext i8 %s to i16", value);
    emit(g, "  store i16 %s, ptr %s\n", value, address);
    break;
  case 2:
  case 3:
    emit(g, "  call void @%s(ptr %s, i8 %s)\n", one_of(g, setters), address, value);
    break;
  default:
    emit(g, "  store i8 %s, ptr %s\n", value, address);
  }
}

static void step(Generator *g, const Variable *variable) {
  const char *old = load(g, address_of(g, variable));
  const char *by = chance(g, 80) ? numbered(g, "", 1 + below(g, 5) / 4) : byte(g);
  const char *next = define(g, "add%s i8 %s, %s", chance(g, 70) ? " nsw" : "", old, by);
  store(g, next, address_of(g, variable));
}

static void fill_or_copy(Generator *g) {
  const char *to = any_address(g), *length = numbered(g, "", below(g, 5));
  if (chance(g, 15)) {
    const char *few = define(g, "and i8 %s, 3", any_of(g, &g->bytes));
    length = define(g, "zext i8 %s to i64", few);
  }
  if (chance(g, 40)) {
    const char *value = byte(g);
    emit(g, "  call void @llvm.memset.p0.i64(ptr %s, i8 %s, i64 %s, i1 false)\n", to, value,
         length);
    return;
  }
  const char *from = chance(g, 20) ? moved(g, "@table", below(g, 4)) : any_address(g);
  emit(g, "  call void @llvm.memmove.p0.p0.i64(ptr %s, ptr %s, i64 %s, i1 false)\n", to, from,
       length);
}

// Both sides are shown to the host, which tells more than the way that the branch goes.
static const char *comparison(Generator *g, const char *x, bool is_limit) {
  static const char *const predicates[] = {"slt", "slt", "slt", "sle", "ult", "ne", "sgt", "eq"};
  const char *y = byte(g);
  emit(g, "  call void @see(i8 %s)\n  call void @see(i8 %s)\n", x, y);
  return define(g, "icmp %s i8 %s, %s", predicates[below(g, is_limit ? 6 : 8)], x, y);
}

static void enter(Generator *g, int block) {
  emit(g, "b%d:\n", block);
}

static void jump(Generator *g, int block) {
  emit(g, "  br label %%b%d\n", block);
}

static void go_on_if(Generator *g, const char *test, int otherwise) {
  emit(g, "  br i1 %s, label %%b%d, label %%b%d\n", test, ++g->block_count, otherwise);
  enter(g, g->block_count);
}

static void statements(Generator *g, int most);

static void choice(Generator *g) {
  int other = ++g->block_count, join = ++g->block_count;
  go_on_if(g, comparison(g, byte(g), false), other);
  statements(g, 2);
  jump(g, join);
  enter(g, other);
  statements(g, 1);
  jump(g, join);
  enter(g, join);
}

static void test_counter(Generator *g) {
  go_on_if(g, comparison(g, load(g, address_of(g, g->counter)), true), g->after);
}

static void loop(Generator *g) {
  int outer_latch = g->latch, outer_after = g->after, header = ++g->block_count;
  const Variable *outer_counter = g->counter;
  bool is_rotated = chance(g, 30);
  g->loops_left--;
  g->latch = ++g->block_count;
  g->after = ++g->block_count;
  g->counter = &one_of(g, g->variables);
  if (chance(g, 70)) {
    const char *start = chance(g, 60) ? "0" : byte(g);
    store(g, start, address_of(g, g->counter));
  }
  jump(g, header);
  enter(g, header);
  if (!is_rotated)
    test_counter(g);
  statements(g, 3);
  jump(g, g->latch);
  enter(g, g->latch);
  step(g, g->counter);
  if (is_rotated)
    test_counter(g);
  jump(g, header);
  enter(g, g->after);
  g->latch = outer_latch;
  g->after = outer_after;
  g->counter = outer_counter;
}

static const char *any_pointer(Generator *g) {
  if (chance(g, 25))
    return any_of(g, &g->pointers);
  const char *one = address_of(g, any_variable(g));
  if (chance(g, 80))
    return one;
  const char *test = comparison(g, byte(g), false);
  return define(g, "select i1 %s, ptr %s, ptr %s", test, one, any_of(g, &g->pointers));
}

static void exotic_statement(Generator *g) {
  int kind = below(g, 8);
  const char *operand = kind < 4 ? any_pointer(g) : kind < 6 ? byte(g) : NULL;
  if (kind < 2) {
    emit(g, "  store ptr %s, ptr %s\n", operand, any_cell(g));
  } else if (kind == 2) {
    emit(g, "  call void @keep(ptr %s)\n", operand);
  } else if (kind == 3) {
    store(g, "1", operand);
    if (!g->has_gotos)
      vec_push(g->arena, &g->pointers, operand);
  } else if (kind == 4) {
    emit(g, "  call void @poke(i8 %s)\n", operand);
  } else if (kind == 5) {
    emit(g, "  invoke void @poke(i8 %s) to label %%b%d unwind label %%pad\n", operand,
         ++g->block_count);
    enter(g, g->block_count);
  } else {
    fill_or_copy(g);
  }
}

static void statement(Generator *g) {
  int kind = below(g, 20);
  bool may_nest = g->depth++ < MAX_DEPTH;
  if (kind < 4 && may_nest && g->loops_left) {
    loop(g);
  } else if (kind < 7 && may_nest) {
    choice(g);
  } else if (kind < 9 && g->latch) {
    int target = g->has_gotos    ? 1 + below(g, (size_t)g->block_count)
                 : chance(g, 60) ? g->after
                                 : g->latch;
    go_on_if(g, comparison(g, byte(g), false), target);
  } else if (chance(g, 2 * g->exotic_percent)) {
    exotic_statement(g);
  } else if (kind < 12 && !g->has_gotos) {
    const char *kept = byte(g);
    vec_push(g->arena, &g->bytes, kept);
  } else if (kind < 14) {
    step(g, any_variable(g));
  } else {
    const char *value = byte(g);
    store(g, value, any_address(g));
  }
  g->depth--;
}

static void statements(Generator *g, int most) {
  uint32_t bytes = g->bytes.count, pointers = g->pointers.count;
  for (int count = below(g, (size_t)most + 1); count; count--)
    statement(g);
  g->bytes.count = g->depth ? bytes : g->bytes.count;
  g->pointers.count = g->depth ? pointers : g->pointers.count;
}

static void draw_variables(Generator *g) {
  static const char *const objects[] = {"@g", "@h", "%p", "%p", "%q", "%record", "%scalar"};
  for (Variable *v = g->variables; v < g->variables + VARIABLES; v++) {
    *v = (Variable){.base = one_of(g, objects)};
    if (v > g->variables && chance(g, 35))
      *v = v[-1];
    else if (chance(g, 15))
      *v = (Variable){any_cell(g), .is_indirect = true};
    v->offset = strcmp(v->base, "%scalar") ? below(g, 3) : 0;
    if (!v->is_indirect)
      vec_push(g->arena, &g->pointers, v->base);
  }
  vec_push(g->arena, &g->pointers, "%q");
}

const char *random_memory(Arena *arena, uint64_t seed) {
  static const int percents[] = {0, 6, 15, 30};
  Generator generator = {.random = {seed}, .arena = arena, .text = {.arena = arena}},
            *g = &generator;
  g->exotic_percent = one_of(g, percents);
  g->has_gotos = chance(g, 8);
  g->loops_left = 1 + below(g, 3);
  draw_variables(g);
  emit(g, "%sdefine void @f(ptr %%p, ptr%s %%q, i4 %%a) personality ptr null {\nb0:\n", PRELUDE,
       chance(g, 30) ? " noalias" : "");
  emit(g, "  %%record = alloca [160 x i8]\n  %%scalar = alloca i8\n  %%cell = alloca ptr\n"
          "  call void @llvm.memset.p0.i64(ptr %%record, i8 2, i64 8, i1 false)\n"
          "  %%n = sext i4 %%a to i8\n  store i8 %%n, ptr %%scalar\n");
  emit(g, "  store ptr %s, ptr %%cell\n", any_of(g, &g->pointers));
  if (chance(g, 70))
    emit(g, "  store ptr %s, ptr @cell\n", any_of(g, &g->pointers));
  vec_push(arena, &g->bytes, "%n");
  while (g->loops_left > 0) {
    statements(g, 3);
    g->depth++;
    if (g->loops_left)
      loop(g);
    g->depth--;
  }
  emit(g, "  ret void\npad:\n  %%thrown = landingpad { ptr, i32 } cleanup\n"
          "  resume { ptr, i32 } %%thrown\n}\n");
  return text_str(&g->text).at;
}
