// Links small modules, and looks at their symbols and their call graph.
#include "program/call_graph.h"

#include "support/support.h"

#define BODY(code) "() {\n" code "\n ret void\n}\n"

typedef struct {
  Arena *arena, scratch;
  Source blamed;
  Unit *units[3];
  Link *link;
  CallGraph *graph;
} Built;

// The units are called a, b and c. `entry` may be NULL.
static Built *build(Arena *arena, const char *entry, const char *a, const char *b, const char *c) {
  static const char *const names[] = {"a", "b", "c"};
  Built *built = arena_new(arena, Built);
  *built = (Built){arena, .scratch = {.failure = arena->failure}};
  const char *texts[] = {a, b, c};
  uint32_t count = c ? 3 : b ? 2 : 1;
  for (uint32_t i = 0; i < count; i++) {
    Str text = str_from(texts[i]);
    Unit unit = {arena, {str_from(names[i]), .text = text}, .llvm = llvm_module_open(arena, text)};
    built->units[i] = arena_copy(arena, &unit, sizeof unit);
  }
  built->link = link_new(arena, &built->scratch, &built->blamed, built->units, count);
  SymbolVec entries = {0};
  if (entry)
    vec_push(arena, &entries, link_external(built->link, str_from(entry)));
  built->graph = call_graph_new(built->link, &built->scratch, &entries);
  arena_free(&built->scratch);
  return built;
}

static LinkedSymbol *symbol(const Built *built, const char *name) {
  return link_name(built->link->units.at[0], str_from(name));
}

static const SymbolUses *uses(const Built *built, const char *name) {
  return call_graph_uses(built->graph, symbol(built, name));
}

Test(link, resolves_names_as_a_linker_does) {
  static const struct {
    const char *a, *b, *c;
    char home; // of what `x` is in the first unit; '?' if that is undefined
  } cases[] = {
      {"@x = external global i8", "@x = global i8 1", "@x = internal global i8 2", 'b'},
      {"@x = internal global i8 0", "@x = global i8 1", NULL, 'a'},
      {"@x = external global i8", "@x = private global i8 1", NULL, '?'},
      {"@x = external global i8", "@x = global i8 1", "@x = global i8 2", '?'},
      {"@x = global i8 0", "@x = global i8 1", NULL, 'a'},
      {"@x = weak global i8 0", "@x = weak global i8 1", "@x = global i8 2", 'c'},
      {"@x = weak global i8 0", "@x = weak global i8 1", NULL, '?'},
      {"@x = extern_weak global i8", "@x = weak global i8 1", NULL, 'b'},
      {"@x = common global i8 0", "@x = common global i64 0", "@x = weak global i8 2", 'b'},
      {"@x = common global i64 0", "@x = global i8 1", NULL, 'b'},
      {"declare void @x()", "define linkonce_odr void @x" BODY(""),
       "define weak_odr void @x" BODY(""), 'b'},
      {"define available_externally void @x" BODY(""), "define void @x" BODY(""), NULL, 'b'},
      {"define available_externally void @x" BODY(""), "declare void @x()", NULL, 'a'},
      {"declare void @x()", "@x = alias void (), ptr @y\ndefine weak void @y" BODY(""),
       "define void @y" BODY(""), 'b'},
      {"@x = weak alias void (), ptr @y\ndefine void @y" BODY(""), "define void @x" BODY(""), NULL,
       'b'},
  };
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(cases); i++) {
    const LinkedSymbol *x = symbol(build(arena, NULL, cases[i].a, cases[i].b, cases[i].c), "x");
    cr_expect_eq(symbol_is_defined(x) ? x->home->unit->source.name.at[0] : '?', cases[i].home,
                 "case %zu", i);
    cr_expect_neq(x->declared.kind, SYMBOL_ALIAS);
  }
}

Test(call_graph, knows_the_ways_in) {
  TEST_ARENA(arena);
  const Built *built =
      build(arena, "main",
            "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 "
            "1, ptr "
            "@early, ptr null}]\n"
            "@vectors = constant [1 x ptr] [ptr @timer], section \".vectors\"\n"
            "@table = internal constant [1 x ptr] [ptr @listed]\n"
            "@fast = ifunc void (), ptr @resolver\n"
            "module asm \"jmp jumped\"\n"
            "declare void @atexit(ptr)\n"
            "define internal ptr @resolver() {\n ret ptr @picked\n}\n"
            "define void @main" BODY(
                "call void @atexit(ptr @handed)\n %p = load ptr, ptr @table\n call "
                "void %p()\n call void @fast()") "define void @dead" BODY("call "
                                                                          "void "
                                                                          "@atexit("
                                                                          "ptr "
                                                                          "@handed_"
                                                                          "by_dead)") "define "
                                                                                      "internal "
                                                                                      "void "
                                                                                      "@earl"
                                                                                      "y" BODY("") "define void @timer" BODY("") "define void @listed" BODY(
                                                                                          "") "defi"
                                                                                              "ne "
                                                                                              "void"
                                                                                              " "
                                                                                              "@han"
                                                                                              "de"
                                                                                              "d" BODY(
                                                                                                  "") "defi"
                                                                                                      "ne "
                                                                                                      "void"
                                                                                                      " @"
                                                                                                      "hand"
                                                                                                      "ed_"
                                                                                                      "by_"
                                                                                                      "dea"
                                                                                                      "d" BODY("") "define void @picked" BODY("") "define void @jumped" BODY(
                                                                                                          "") "define void @memcpy" BODY("") "define void @placed() section \".init\" {\n ret void\n}\n"
                                                                                                                                             "define void @handler() #0 {\n ret void\n}\nattributes #0 = { \"interrupt\"=\"IRQ\" }\n",
            NULL, NULL);
  static const struct {
    const char *name;
    unsigned ways;
    bool is_reached;
  } cases[] = {
      {"main", WAY_ENTRY, true},     {"early", WAY_ADDRESS, true},  {"timer", WAY_ADDRESS, true},
      {"handed", WAY_ADDRESS, true}, {"jumped", WAY_ADDRESS, true}, {"resolver", WAY_KEPT, true},
      {"placed", WAY_KEPT, true},    {"handler", WAY_KEPT, true},   {"memcpy", WAY_COMPILER, true},
      {"listed", 0, true},           {"picked", 0, true},           {"dead", 0, false},
      {"handed_by_dead", 0, false}};
  for (size_t i = 0; i < countof(cases); i++) {
    const CallNode *node = uses(built, cases[i].name)->node;
    cr_expect(node->ways_in == cases[i].ways && node->is_reached == cases[i].is_reached, "%s",
              cases[i].name);
  }
  const CallNode *start = uses(built, "main")->node;
  cr_expect(call_node_starts_once(start));
  cr_expect_eq(call_site_callee(start->calls.at[1]), uses(built, "listed")->node);
  cr_expect_eq(call_site_callee(start->calls.at[2]), uses(built, "picked")->node);
}

Test(call_graph, keeps_the_slots_of_a_vtable_apart) {
  TEST_ARENA(arena);
  const Built *built = build(
      arena, "main",
      "@a = constant [3 x ptr] [ptr null, ptr @a0, ptr @a1]\n@b = constant [3 x ptr] "
      "[ptr null, ptr @b0, ptr @b1]\n"
      "@object = global ptr getelementptr ([3 x ptr], ptr @a, i32 0, i32 1)\n"
      "define void @main" BODY(
          "store ptr getelementptr (i8, ptr @b, i64 8), ptr @object\n %v = load ptr, ptr "
          "@object\n"
          " %s = getelementptr ptr, ptr %v, i64 1\n %f = load ptr, ptr %s\n call void "
          "%f()") "define void @a0" BODY("") "define void @a1" BODY("") "define void "
                                                                        "@b0" BODY("") "d"
                                                                                       "e"
                                                                                       "f"
                                                                                       "i"
                                                                                       "n"
                                                                                       "e"
                                                                                       " "
                                                                                       "v"
                                                                                       "o"
                                                                                       "i"
                                                                                       "d"
                                                                                       " "
                                                                                       "@"
                                                                                       "b"
                                                                                       "1" BODY(""),
      NULL, NULL);
  const CallSite *site = uses(built, "main")->node->calls.at[0];
  const NodeVec *targets = &site->targets->nodes;
  cr_assert(!site->is_open && targets->count == 2);
  cr_expect(targets->at[0] == uses(built, "a1")->node && targets->at[1] == uses(built, "b1")->node);
}

Test(call_graph, knows_what_is_done_with_variables) {
  TEST_ARENA(arena);
  const Built *built = build(
      arena, "main",
      "@plain = external global [2 x i16]\n@taken = internal global i8 0\n@leaves = internal "
      "global i8 0\n"
      "@hidden = internal global i8 0\n@behind = internal global i8 0\n@holder = global ptr "
      "@behind\n"
      "declare void @out(ptr)\ndefine void @in(ptr %p) {\n store i8 1, ptr %p\n ret void\n}\n"
      "define void @main" BODY(
          "store i16 1, ptr getelementptr (i8, ptr @plain, i64 2)\n call void @in(ptr @taken)\n"
          "call void @out(ptr @leaves)\n %s = alloca {ptr}\n store {ptr} {ptr @hidden}, ptr %s"),
      "@plain = global [2 x i16] [i16 5, i16 7]", NULL);
  const SymbolUses *plain = uses(built, "plain");
  cr_expect(!plain->is_address_taken && !plain->address_leaves && plain->is_shared);
  cr_expect(plain->writers.count == 1 && plain->writers.at[0] == uses(built, "main")->node);
  cr_expect(uses(built, "taken")->is_address_taken && !uses(built, "taken")->address_leaves);
  cr_expect(uses(built, "leaves")->address_leaves && uses(built, "hidden")->address_leaves &&
            uses(built, "behind")->address_leaves);
  Int value;
  LinkedSymbol *variable = symbol(built, "plain");
  cr_expect(link_initial_value(&variable->home->loader, arena, variable, 2, 2, &value) &&
            int_is(value, 7));
}

Test(call_graph, components_are_those_of_the_transitive_closure) {
  enum { SIZE = 9 };
  TEST_ARENA(arena);
  Random random = {1};
  for (uint64_t round = 0; round < test_rounds(200); round++) {
    bool reaches[SIZE][SIZE] = {0};
    Text text = {.arena = arena};
    for (int from = 0; from < SIZE; from++) {
      text_format(&text, "define void @f%d() {\n", from);
      for (int to = 0; to < SIZE; to++) {
        reaches[from][to] = !random_between(&random, 0, 6);
        if (reaches[from][to])
          text_format(&text, " call void @f%d()\n", to);
      }
      text_put(&text, " ret void\n}\n");
    }
    for (int i = 0; i < SIZE * SIZE * SIZE; i++) {
      int via = i / (SIZE * SIZE), from = i / SIZE % SIZE, to = i % SIZE;
      reaches[from][to] |= reaches[from][via] && reaches[via][to];
    }
    CallNode **nodes = build(arena, "f0", text_str(&text).at, NULL, NULL)->graph->nodes.at;
    for (int i = 0; i < SIZE * SIZE; i++) {
      int from = i / SIZE, to = i % SIZE;
      const Component *a = nodes[from]->component, *b = nodes[to]->component;
      require(nodes[from]->is_reached == (!from || reaches[0][from]), "%s", text.at);
      require(!nodes[from]->is_reached ||
                  ((a == b && a->is_recursive) == (reaches[from][to] && reaches[to][from]) &&
                   (!reaches[from][to] || b->index <= a->index)),
              "%s", text.at);
    }
  }
}
