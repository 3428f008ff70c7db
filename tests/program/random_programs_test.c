// Random programs of two modules go through the C interface, and are then run in the interpreter.
// No loop may make more trips than its bound, or other trips than its number.
#include "interpreter/interpret.h"
#include "support/llvm_text.h"
#include "support/support.h"

#include <jansson.h>
#include <scev/scev.h>

enum { FUNCTIONS = 5, MODULES = 2, MOST_LOOPS = 256, FUEL = 4000 };

// The first two never have their address taken. Each of the others has two elements.
static const char *const VARIABLES[] = {"@g0", "@g1", "@pair0", "@pair1"};

// The text that is run has all functions, sets the initial values, and tells @see of each trip.
typedef struct {
  Arena *arena;
  Random random;
  Text modules[MODULES], run;
  int function; // that is being written; the last is main, and each calls those before it
  int name_count, loop_count;
  int initial[countof(VARIABLES)];
} Writer;

typedef enum { ANALYZED = 1, RUN = 2, BOTH = ANALYZED | RUN } Readers;

#define put_for(w, readers, ...)                                                                   \
  do {                                                                                             \
    if ((readers)&ANALYZED)                                                                        \
      text_format(&(w)->modules[(w)->function % MODULES], __VA_ARGS__);                            \
    if ((readers)&RUN)                                                                             \
      text_format(&(w)->run, __VA_ARGS__);                                                         \
  } while (0)
#define put(w, ...) put_for(w, BOTH, __VA_ARGS__)

static int below(Writer *w, int count) {
  return (int)random_between(&w->random, 0, count - 1);
}

static const char *spelled(Writer *w, const char *prefix, int number) {
  Text text = {.arena = w->arena};
  text_format(&text, "%s%d", prefix, number);
  return text_str(&text).at;
}

static const char *new_value(Writer *w) {
  return spelled(w, "%v", w->name_count++);
}

// To two integers.
static const char *pointer(Writer *w, bool may_be_local) {
  static const char *const plain[] = {"@pair0", "@pair1", "%p", "%p", "%row"};
  if (below(w, 6))
    return plain[below(w, may_be_local ? 5 : 2)];
  const char *value = new_value(w);
  put(w, "%s = load ptr, ptr @held\n", value);
  return value;
}

static const char *place(Writer *w) {
  if (below(w, 2))
    return below(w, 3) ? VARIABLES[below(w, 2)] : "%x";
  const char *base = pointer(w, true), *value = new_value(w), *index = spelled(w, "", below(w, 2));
  if (!below(w, 4)) {
    index = new_value(w);
    put(w, "%s = and i32 %%a, 1\n", index);
  }
  put(w, "%s = getelementptr inbounds i32, ptr %s, i32 %s\n", value, base, index);
  return value;
}

static const char *number(Writer *w, int depth) {
  static const char *const operators[] = {"add", "add", "sub", "and"};
  int kind = below(w, depth ? 8 : 6);
  if (kind < 3)
    return kind ? spelled(w, "", below(w, 8)) : "%a";
  const char *value = new_value(w);
  if (kind < 6) {
    const char *address = place(w);
    put(w, "%s = load i32, ptr %s\n", value, address);
  } else {
    const char *left = number(w, depth - 1), *right = number(w, depth - 1),
               *name = operators[below(w, countof(operators))];
    put(w, "%s = %s i32 %s, %s\n", value, name, left, right);
  }
  return value;
}

static const char *condition(Writer *w) {
  static const char *const predicates[] = {"slt", "ult", "eq", "sgt"};
  const char *left = number(w, 0), *right = number(w, 0), *value = new_value(w),
             *predicate = predicates[below(w, countof(predicates))];
  put(w, "%s = icmp %s i32 %s, %s\n", value, predicate, left, right);
  return value;
}

static void put_store(Writer *w, const char *value) {
  const char *address = place(w);
  put(w, "store i32 %s, ptr %s\n", value, address);
}

static void put_statements(Writer *w, int depth, bool is_in_loop);

// The bound is computed anew on each trip.
static void put_loop(Writer *w, int depth) {
  int n = w->loop_count++;
  require(n < MOST_LOOPS, "too many loops");
  put(w, "br label %%e%d\ne%d: br label %%h%d\n", n, n, n);
  put(w, "h%d: %%i%d = phi i32 [0, %%e%d], [%%j%d, %%l%d]\n", n, n, n, n, n);
  const char *bound = number(w, 1);
  put(w, "%%c%d = icmp slt i32 %%i%d, %s\n", n, n, bound);
  put(w, "br i1 %%c%d, label %%b%d, label %%x%d\n", n, n, n);
  put(w, "b%d: %%j%d = add nsw i32 %%i%d, 1\n", n, n, n);
  put_for(w, RUN, "call void @see(i32 %d, i32 %%j%d, i1 false)\n", n, n);
  put_statements(w, depth, true);
  put(w, "br label %%l%d\nl%d: br label %%h%d\nx%d:\n", n, n, n, n);
  put_for(w, RUN, "call void @see(i32 %d, i32 %%i%d, i1 true)\n", n, n);
}

static void put_call(Writer *w) {
  const char *a = number(w, 1), *p = pointer(w, true), *result = new_value(w);
  int callee = below(w, w->function), other = below(w, w->function), n = w->name_count++;
  if (below(w, 5)) {
    put(w, "%s = call i32 @f%d(i32 %s, ptr %s)\n", result, callee, a, p);
  } else { // through a pointer, which the interpreter does not follow
    const char *choice = condition(w);
    put_for(w, ANALYZED,
            "%%f%d = select i1 %s, ptr @f%d, ptr @f%d\n%s = call i32 %%f%d(i32 %s, ptr %s)\n", n,
            choice, callee, other, result, n, a, p);
    put_for(w, RUN, "br i1 %s, label %%t%d, label %%u%d\n", choice, n, n);
    for (const char *arm = "tu"; *arm; arm++)
      put_for(w, RUN, "%c%d: %%r%c%d = call i32 @f%d(i32 %s, ptr %s)\nbr label %%m%d\n", *arm, n,
              *arm, n, *arm == 't' ? callee : other, a, p, n);
    put_for(w, RUN, "m%d: %s = phi i32 [%%rt%d, %%t%d], [%%ru%d, %%u%d]\n", n, result, n, n, n, n);
  }
  if (below(w, 2))
    put_store(w, result);
}

static void put_recursion(Writer *w) {
  int n = w->name_count++;
  put(w, "%%less%d = sub i32 %%a, 1\n%%small%d = icmp ult i32 %%less%d, 3\n", n, n, n);
  put(w, "br i1 %%small%d, label %%t%d, label %%m%d\nt%d:\n", n, n, n, n);
  const char *p = pointer(w, true);
  put(w, "call i32 @f%d(i32 %%less%d, ptr %s)\nbr label %%m%d\nm%d:\n", w->function, n, p, n, n);
}

static void put_return(Writer *w) {
  const char *result = number(w, 1);
  put(w, "ret i32 %s\n", result);
}

static void put_choice(Writer *w, int depth, bool is_in_loop) {
  const char *choice = condition(w);
  int n = w->name_count++;
  put(w, "br i1 %s, label %%t%d, label %%m%d\nt%d:\n", choice, n, n, n);
  put_statements(w, depth, is_in_loop);
  if (is_in_loop || below(w, 3))
    put(w, "br label %%m%d\n", n);
  else
    put_return(w);
  put(w, "m%d:\n", n);
}

static void put_statements(Writer *w, int depth, bool is_in_loop) {
  for (int count = depth + below(w, 3); count > 0; count--) {
    int kind = below(w, 40);
    if (kind < 11 && depth) {
      put_loop(w, below(w, depth));
    } else if (kind < 15 && depth) {
      put_choice(w, depth - 1, is_in_loop);
    } else if (kind >= 15 && kind < 27 && w->function) {
      put_call(w);
    } else if (kind == 27 && w->function < FUNCTIONS - 1) {
      put_recursion(w);
    } else if (kind == 28) {
      const char *p = pointer(w, false);
      put(w, "store ptr %s, ptr @held\n", p);
    } else {
      put_store(w, number(w, 1));
    }
  }
}

static void put_start_of_main(Writer *w) {
  put(w, "define i32 @main(i32 %%a) {\n%%p = alloca [2 x i32]\n");
  put(w, "store i64 3, ptr %%p\n");
  put_for(w, RUN, "store ptr @pair0, ptr @held\n");
  for (size_t i = 0; i < countof(VARIABLES); i++)
    put_for(w, RUN, "store i32 %d, ptr %s\n", w->initial[i], VARIABLES[i]);
}

static void put_function(Writer *w) {
  bool is_main = w->function == FUNCTIONS - 1;
  if (is_main) {
    put_start_of_main(w);
  } else {
    text_format(&w->modules[(w->function + 1) % MODULES], "declare i32 @f%d(i32, ptr)\n",
                w->function);
    put(w, "define i32 @f%d(i32 %%a, ptr %%p) {\n", w->function);
  }
  put(w, "%%x = alloca i32\n%%row = alloca [2 x i32]\nstore i32 1, ptr %%x\n");
  put(w, "store i64 5, ptr %%row\n");
  put_statements(w, 2, false);
  for (int i = 0; is_main && i < 3; i++)
    put_call(w);
  put_return(w);
  put(w, "}\n");
}

static Writer random_program(Arena *arena, uint64_t seed) {
  Writer w = {arena, {seed}, {{.arena = arena}, {.arena = arena}}, .run.arena = arena};
  put_for(&w, RUN, "declare void @see(i32, i32, i1)\n");
  put(&w, "@held = global ptr @pair0\n");
  text_put(&w.modules[1], "@held = external global ptr\n");
  for (size_t i = 0; i < countof(VARIABLES); i++) {
    w.initial[i] = below(&w, 8);
    put(&w, "%s = global [2 x i32] [i32 %d, i32 0]\n", VARIABLES[i], w.initial[i]);
    text_format(&w.modules[1], "%s = external global [2 x i32]\n", VARIABLES[i]);
  }
  for (; w.function < FUNCTIONS; w.function++)
    put_function(&w);
  return w;
}

// What the report says of each loop; -1 for nothing.
typedef struct {
  int64_t value[MOST_LOOPS], most[MOST_LOOPS];
  bool has_run[MOST_LOOPS];
  int refuted; // the first loop, or -1
} Claims;

static int64_t small_number(const json_t *text) {
  const char *digits = json_string_value(text);
  return digits && strspn(digits, "0123456789") && strlen(digits) < 8 ? strtol(digits, NULL, 10)
                                                                      : -1;
}

static void read_claims(Claims *claims, const char *text) {
  json_t *report = json_loads(text, 0, NULL), *function, *loop;
  size_t i, k;
  json_array_foreach(json_object_get(report, "functions"), i, function) {
    json_array_foreach(json_object_get(function, "loops"), k, loop) {
      long n = strtol(json_string_value(json_object_get(loop, "header")) + strlen("%h"), NULL, 10);
      claims->value[n] = small_number(json_object_get(json_object_get(loop, "trips"), "value"));
      claims->most[n] = small_number(json_object_get(json_object_get(loop, "trips"), "max"));
    }
  }
  json_decref(report);
}

static Claims analyze(Writer *w) {
  Claims claims = {.refuted = -1};
  scev_context *context = scev_context_new();
  scev_report *report = scev_report_new(context, SCEV_REPORT_JSON, 0, 1);
  scev_module *modules[MODULES];
  for (int i = 0; i < MODULES; i++) {
    Str text = text_str(&w->modules[i]);
    modules[i] = scev_module_read(context, SCEV_LLVM, spelled(w, "m", i), text.at, text.length);
  }
  require(scev_report_add_entry(report, "main") && scev_report_link(report, modules, MODULES), "%s",
          scev_context_error(context)->message);
  for (int i = 0; i < MODULES; i++)
    read_claims(&claims, scev_report_write(report, modules[i]));
  scev_context_free(context);
  return claims;
}

static Outcome see(void *context, const Op *op, const Int *operands, Int *results) {
  (void)op, (void)results;
  Claims *claims = context;
  int64_t n = int_to_int64(operands[0]), trips = int_to_int64(operands[1]);
  bool has_ended = int_is(operands[2], 1);
  claims->has_run[n] = true;
  if ((claims->most[n] >= 0 && trips > claims->most[n]) ||
      (claims->value[n] >= 0 && (has_ended ? trips != claims->value[n] : trips > claims->value[n])))
    claims->refuted = (int)n;
  return claims->refuted < 0 ? RUN_RETURNED : RUN_ABORTED;
}

Test(whole_program, bounds_hold_in_runs_of_random_programs) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  uint64_t ran = 0, bounded = 0;
  for (uint64_t seed = 0; seed < test_rounds(60); seed++) {
    arena_reset(arena);
    Writer w = random_program(arena, seed);
    Claims claims = analyze(&w);
    Interpreter *it = interpreter_for_function(read_last_function(arena, text_str(&w.run).at),
                                               scratch, (Host){&claims, .call = see});
    for (int a = -1; a < 7; a++) {
      Outcome outcome = interpret(it, (Int[]){int_of(a)}, FUEL);
      require(outcome == RUN_RETURNED || outcome == RUN_OUT_OF_FUEL,
              "seed %d, main(%d): outcome %d, at loop h%d\n%s\n; ----\n%s", (int)seed, a, outcome,
              claims.refuted, text_str(&w.modules[0]).at, text_str(&w.modules[1]).at);
    }
    for (int n = 0; n < w.loop_count; n++) {
      ran += claims.has_run[n];
      bounded += claims.has_run[n] && claims.most[n] >= 0;
    }
  }
  cr_expect(ran > test_rounds(200) && 2 * bounded > ran, "%d of %d are bounded", (int)bounded,
            (int)ran);
}
