// Dominators and loops against their definitions, on random graphs and on very large ones.
#include "ir/cfg.h"

#include "support/check.h"

enum { MAX_BLOCKS = 14 };

typedef uint32_t BlockSet;

typedef struct {
  Ir *ir;
  Region region;
  BlockVec blocks;
} Graph;

static Graph *graph_new(Arena *arena, uint32_t count) {
  Graph *graph = arena_new(arena, Graph);
  graph->ir = ir_new(arena);
  for (uint32_t i = 0; i < count; i++) {
    Block *block = block_new(graph->ir);
    block_insert(block, &graph->region, NULL);
    op_insert(op_new(graph->ir, OP_FORK, NULL, 0), block, NULL);
    vec_push(arena, &graph->blocks, block);
  }
  return graph;
}

static void add_edge(Graph *graph, uint32_t from, uint32_t to) {
  op_add_edge(graph->ir, graph->blocks.at[from]->last, graph->blocks.at[to]);
}

static Graph *random_graph(Arena *arena, Random *random) {
  int64_t count = random_between(random, 2, MAX_BLOCKS);
  Graph *graph = graph_new(arena, count);
  for (int64_t from = 0; from < count; from++) {
    if (from + 1 < count && random_between(random, 0, 3))
      add_edge(graph, from, from + 1);
    for (int64_t more = random_between(random, -1, 2); more > 0; more--)
      add_edge(graph, from, random_between(random, 1, count - 1));
  }
  return graph;
}

static BlockSet only(const Block *block) {
  return 1U << block->id;
}

// What `from` reaches without entering `avoided`, by edges that are no backedges if `cfg` is given.
static BlockSet reach(const Graph *graph, BlockSet from, BlockSet avoided, const Cfg *cfg) {
  BlockSet reached = from & ~avoided;
  for (BlockSet before = 0; before != reached;) {
    before = reached;
    vec_each (block, &graph->blocks)
      block_each_edge (edge, *block)
        if (reached & only(*block) && !(cfg && cfg_dominates(cfg, edge->to, *block)))
          reached |= only(edge->to) & ~avoided;
  }
  return reached;
}

static void check_dominators(const Graph *graph, const Cfg *cfg) {
  BlockSet reachable = reach(graph, 1, 0, NULL);
  vec_each (a, &graph->blocks)
    check(cfg_is_reachable(cfg, *a) == !!(reachable & only(*a)));
  vec_each (a, &cfg->blocks) {
    const BlockInfo *info = cfg_info(cfg, *a);
    BlockSet without = reach(graph, 1, only(*a), NULL);
    uint32_t dominators = 0;
    vec_each (b, &cfg->blocks) {
      check(cfg_dominates(cfg, *a, *b) == !(without & only(*b)));
      dominators += cfg_dominates(cfg, *b, *a);
    }
    check(cfg->blocks.at[info->order] == *a && cfg->preorder.at[info->enter] == *a);
    check(info->depth + 1 == dominators);
    check(!info->depth || (cfg_dominates(cfg, info->dominator, *a) &&
                           cfg_info(cfg, info->dominator)->depth + 1 == info->depth));
  }
}

// Empty if `header` is none.
static BlockSet natural_loop(const Graph *graph, const Cfg *cfg, const Block *header) {
  BlockSet latches = 0;
  vec_each (block, &cfg->blocks)
    block_each_edge (edge, *block)
      if (edge->to == header && cfg_dominates(cfg, header, *block))
        latches |= only(*block);
  BlockSet body = latches ? only(header) : 0;
  vec_each (block, &cfg->blocks)
    if (reach(graph, only(*block), only(header), NULL) & latches)
      body |= only(*block);
  return body;
}

// Whether a cycle remains within `blocks` once backedges are taken away.
static bool has_irreducible(const Graph *graph, const Cfg *cfg, BlockSet blocks) {
  vec_each (block, &cfg->blocks)
    block_each_edge (edge, *block)
      if (!cfg_dominates(cfg, edge->to, *block) &&
          reach(graph, only(edge->to), ~blocks, cfg) & only(*block))
        return true;
  return false;
}

static void check_loop(const Graph *graph, const Cfg *cfg, const Loop *loop, BlockSet body) {
  uint32_t exits = 0, entries = 0, backedges = 0, own_blocks = 0;
  vec_each (block, &cfg->blocks) {
    bool is_inside = body & only(*block);
    check(loop_contains(cfg, loop, *block) == is_inside);
    if (cfg_info(cfg, *block)->loop == loop)
      check(loop->blocks.at[own_blocks++] == *block);
    block_each_edge (edge, *block)
      if (edge->to == loop->header)
        check((is_inside ? loop->backedges.at[backedges++] : loop->entries.at[entries++]) == edge);
      else if (is_inside && !(body & only(edge->to)))
        check(loop->exits.at[exits++] == edge);
  }
  check(exits == loop->exits.count && entries == loop->entries.count);
  check(backedges == loop->backedges.count && own_blocks == loop->blocks.count);
  check(loop->blocks.at[0] == loop->header && cfg->loops.at[loop->index] == loop);
  check(loop->depth == (loop->parent ? loop->parent->depth + 1 : 1));
  check(!loop->parent || (loop->parent != loop && loop_encloses(loop->parent, loop)));
  check(loop->has_irreducible == has_irreducible(graph, cfg, body));
}

Test(cfg, random_graphs_agree_with_the_definitions) {
  TEST_ARENA(arena);
  Random random = {1};
  uint32_t nested = 0, irreducible = 0;
  for (int trial = 0; trial < 4000; trial++) {
    arena_reset(arena);
    Graph *graph = random_graph(arena, &random);
    const Cfg *cfg = cfg_new(graph->ir, &graph->region);
    check_dominators(graph, cfg);
    uint32_t loops = 0;
    vec_each (block, &cfg->blocks) {
      BlockSet body = natural_loop(graph, cfg, *block);
      if (body)
        check_loop(graph, cfg, cfg_info(cfg, *block)->loop, body);
      loops += body != 0;
      nested += body && cfg_info(cfg, *block)->loop->depth > 2;
    }
    check(loops == cfg->loops.count);
    check((cfg->irreducible.count > 0) == has_irreducible(graph, cfg, ~0U));
    irreducible += cfg->irreducible.count > 0;
  }
  cr_assert(nested > 100 && irreducible > 100);
}

Test(cfg, a_long_row_of_loops_that_share_an_exit) {
  TEST_ARENA(arena);
  enum { COUNT = 100000 };
  Graph *graph = graph_new(arena, COUNT + 2);
  add_edge(graph, 0, 1);
  for (uint32_t i = 1; i <= COUNT; i++) {
    add_edge(graph, i, i);
    add_edge(graph, i, i + 1);
    add_edge(graph, i, COUNT + 1);
  }
  const Cfg *cfg = cfg_new(graph->ir, &graph->region);
  cr_assert_eq(cfg->loops.count, COUNT);
  cr_assert_eq(vec_last(&cfg->loops)->header, graph->blocks.at[COUNT]);
  cr_assert_eq(cfg_info(cfg, vec_last(&graph->blocks))->dominator, graph->blocks.at[1]);
}

Test(cfg, the_deepest_nest_that_is_allowed) {
  TEST_ARENA(arena);
  enum { DEPTH = 1000, LAST = 2 * DEPTH };
  Graph *graph = graph_new(arena, LAST + 2);
  for (uint32_t i = 0; i <= LAST; i++)
    add_edge(graph, i, i + 1);
  for (uint32_t i = 1; i <= DEPTH; i++)
    add_edge(graph, LAST + 1 - i, i);
  const Cfg *cfg = cfg_new(graph->ir, &graph->region);
  cr_assert_eq(cfg->loops.at[0]->last_inner, DEPTH - 1);
  cr_assert_eq(vec_last(&cfg->loops)->depth, DEPTH);
}

Test(cfg, a_region_without_blocks) {
  TEST_ARENA(arena);
  Graph *graph = graph_new(arena, 0);
  cr_assert_eq(cfg_new(graph->ir, &graph->region)->blocks.count, 0);
}
