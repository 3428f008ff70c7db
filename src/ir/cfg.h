// The control-flow graph of a region: order, dominators and natural loops. It is dropped whole
// when an edge changes.
#pragma once

#include "base/limits.h"
#include "ir/ir.h"

typedef struct Loop Loop;
typedef Vec(Edge *) EdgeVec;
typedef Vec(Loop *) LoopVec;

struct Loop {
  uint32_t index; // in `Cfg.loops`; the loops inside it are those after it, up to `last_inner`
  uint32_t last_inner;
  uint32_t depth; // 1 for an outermost loop
  Block *header;
  Loop *parent;
  EdgeVec entries, backedges;
  EdgeVec exits;        // every edge out of it, in the order of their source blocks
  BlockVec blocks;      // in order, the header first, those of inner loops left out
  bool has_irreducible; // a cycle that is no natural loop lies within it
  // Where the body of the source's statement starts, after its own condition; NULL if the input
  // does not show that.
  const Block *body;
};

typedef struct {
  EdgeVec predecessors;  // from reachable blocks
  Block *dominator;      // the immediate one
  uint32_t order;        // in `Cfg.blocks`, or UNREACHABLE
  uint32_t depth;        // in the dominator tree
  uint32_t enter, leave; // the first and last places in `Cfg.preorder` that it dominates
  Loop *loop;            // the innermost
} BlockInfo;

#define UNREACHABLE UINT32_MAX

typedef struct {
  Ir *ir;
  BlockVec blocks;      // the reachable ones, in reverse postorder
  BlockVec preorder;    // the same, as a walk down the dominator tree enters them
  LoopVec loops;        // a parent before its children, siblings in the order of their headers
  BlockVec irreducible; // one entry block of each cycle that has several
  BlockInfo *info;      // by block id, counted from `first_id`
  uint32_t first_id;

  // What preparation leaves for the analysis; see prepare/prepare.h.
  uint32_t first_made; // the first value id that is not the input's
  bool is_expanded;    // blocks were split, joined and copied after slots were promoted
  Map readings, hoisted;
  bool depends_on_callees; // some count may depend on a call of a small function
} Cfg;

Cfg *cfg_new(Ir *ir, Region *region);

static inline BlockInfo *cfg_info(const Cfg *cfg, const Block *block) {
  return &cfg->info[block->id - cfg->first_id];
}

static inline bool cfg_has_cycle(const Cfg *cfg) {
  return cfg->loops.count || cfg->irreducible.count;
}

static inline bool cfg_is_reachable(const Cfg *cfg, const Block *block) {
  return cfg_info(cfg, block)->order != UNREACHABLE;
}

// A block dominates itself. Both must be reachable.
static inline bool cfg_dominates(const Cfg *cfg, const Block *a, const Block *b) {
  const BlockInfo *above = cfg_info(cfg, a), *below = cfg_info(cfg, b);
  return above->enter <= below->enter && below->leave <= above->leave;
}

static inline bool cfg_dominates_latches(const Cfg *cfg, const Block *block, const Loop *loop) {
  vec_each (edge, &loop->backedges) {
    if (!cfg_dominates(cfg, block, (*edge)->from))
      return false;
  }
  return true;
}

// A loop encloses itself. `inner` may be NULL.
static inline bool loop_encloses(const Loop *outer, const Loop *inner) {
  return inner && outer->index <= inner->index && inner->index <= outer->last_inner;
}

// `block` may be NULL, as that of a constant is.
static inline bool loop_contains(const Cfg *cfg, const Loop *loop, const Block *block) {
  return block && loop_encloses(loop, cfg_info(cfg, block)->loop);
}

static inline const Loop *outermost_around(const Loop *loop) {
  while (loop->parent)
    loop = loop->parent;
  return loop;
}

// In a loop as small as `while (a || b)`, even exits that some iterations go around may be solved.
static inline bool loop_is_small(const Loop *loop) {
  return loop->blocks.count <= MAX_SMALL_LOOP;
}

static inline uint32_t block_edge_count(const Block *block) {
  return block->last ? block->last->edge_count : 0;
}

#define block_each_edge(edge, block)                                                               \
  for (Edge *edge = block_edge_count(block) ? (block)->last->edges : NULL,                         \
            *edge##_end = edge ? edge + (block)->last->edge_count : NULL;                          \
       edge != edge##_end; edge++)
