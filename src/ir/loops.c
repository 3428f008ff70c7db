// Natural loops. An edge to a block that dominates its source is a backedge, and the loop of that
// header is all that reaches one of its backedges without passing through it.
#include "ir/loops.h"

// Some work on a nest is quadratic in its depth.
enum { MAX_LOOP_DEPTH = 1000 };

typedef struct {
  Cfg *cfg;
  Arena *arena;
  LoopVec found;     // inner loops first; a loop's `index` is its place here until all are found
  LoopVec shortcuts; // for each of them, itself or a loop around it
  BlockVec pending;
} Finder;

static Loop *outermost_so_far(Finder *finder, Loop *loop) {
  Loop **shortcuts = finder->shortcuts.at;
  while (shortcuts[loop->index] != loop)
    loop = shortcuts[loop->index] = shortcuts[shortcuts[loop->index]->index];
  return loop;
}

static void push_sources(Finder *finder, const EdgeVec *edges) {
  vec_each (edge, edges)
    vec_push(finder->arena, &finder->pending, (*edge)->from);
}

// Walks back from the latches, and jumps from an inner loop's block to its header. For now,
// `last_inner` is the number of inner loops.
static void claim_blocks(Finder *finder, Loop *loop) {
  cfg_info(finder->cfg, loop->header)->loop = loop;
  push_sources(finder, &loop->backedges);
  while (finder->pending.count) {
    BlockInfo *info = cfg_info(finder->cfg, vec_pop(&finder->pending));
    Loop *inner = info->loop ? outermost_so_far(finder, info->loop) : NULL;
    if (!inner) {
      info->loop = loop;
      push_sources(finder, &info->predecessors);
    } else if (inner != loop) {
      finder->shortcuts.at[inner->index] = inner->parent = loop;
      loop->last_inner += inner->last_inner + 1;
      push_sources(finder, &inner->entries);
    }
  }
}

static bool is_header(const Cfg *cfg, const Block *block) {
  vec_each (edge, &cfg_info(cfg, block)->predecessors)
    if (cfg_dominates(cfg, block, (*edge)->from))
      return true;
  return false;
}

static void add_loop(Finder *finder, Block *header) {
  Loop *loop = arena_new(finder->arena, Loop);
  loop->header = header;
  loop->index = finder->found.count;
  vec_push(finder->arena, &finder->found, loop);
  vec_push(finder->arena, &finder->shortcuts, loop);
  vec_each (edge, &cfg_info(finder->cfg, header)->predecessors) {
    bool is_back = cfg_dominates(finder->cfg, header, (*edge)->from);
    vec_push(finder->arena, is_back ? &loop->backedges : &loop->entries, *edge);
  }
  claim_blocks(finder, loop);
}

static void number_loops(Finder *finder) {
  uint32_t count = finder->found.count, next_outermost = 0;
  finder->cfg->loops = (LoopVec){arena_array(finder->arena, Loop *, count), count, count};
  while (finder->found.count) {
    Loop *loop = vec_pop(&finder->found), *parent = loop->parent;
    loop->index = parent ? parent->last_inner + 1 : next_outermost;
    if (parent)
      parent->last_inner = loop->index + loop->last_inner;
    else
      next_outermost += loop->last_inner + 1;
    loop->last_inner = loop->index;
    loop->depth = parent ? parent->depth + 1 : 1;
    if (loop->depth > MAX_LOOP_DEPTH)
      fail(finder->arena->failure, FAILURE_LIMIT, loop->header->position,
           "loops may nest at most %d deep", MAX_LOOP_DEPTH);
    finder->cfg->loops.at[loop->index] = loop;
  }
}

static void list_blocks_and_exits(Cfg *cfg) {
  vec_each (block, &cfg->blocks) {
    Loop *innermost = cfg_info(cfg, *block)->loop;
    if (!innermost)
      continue;
    vec_push(cfg->ir->arena, &innermost->blocks, *block);
    block_each_edge (edge, *block)
      for (Loop *loop = innermost; loop && !loop_contains(cfg, loop, edge->to); loop = loop->parent)
        vec_push(cfg->ir->arena, &loop->exits, edge);
  }
}

// A retreating edge that is no backedge closes an irreducible cycle, which lies within every loop
// that holds both ends of the edge.
static void find_irreducible(Cfg *cfg, Block *block) {
  const BlockInfo *info = cfg_info(cfg, block);
  bool is_entry = false;
  vec_each (edge, &info->predecessors) {
    const Block *from = (*edge)->from;
    if (cfg_info(cfg, from)->order < info->order || cfg_dominates(cfg, block, from))
      continue;
    is_entry = true;
    for (Loop *loop = info->loop; loop && !loop->has_irreducible; loop = loop->parent)
      loop->has_irreducible = loop_contains(cfg, loop, from);
  }
  if (is_entry)
    vec_push(cfg->ir->arena, &cfg->irreducible, block);
}

void loops_find(Cfg *cfg, BlockVec targets) {
  Finder finder = {.cfg = cfg, .arena = cfg->ir->arena};
  for (uint32_t i = targets.count; i-- > 0;)
    if (is_header(cfg, targets.at[i]))
      add_loop(&finder, targets.at[i]);
  number_loops(&finder);
  list_blocks_and_exits(cfg);
  vec_each (block, &targets)
    find_irreducible(cfg, *block);
}
