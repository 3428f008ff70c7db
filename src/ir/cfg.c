// Orders the blocks of a region, and finds their dominators as Lengauer and Tarjan do.
#include "ir/cfg.h"

#include "ir/loops.h"

// A reachable block during the search. Nodes are numbered in preorder from 1, and 0 is none.
typedef struct {
  Block *block;
  uint32_t parent;
  uint32_t edges_left;
  uint32_t semidominator, dominator;
  uint32_t ancestor, least;        // in the forest of finished nodes, whose paths are compressed
  uint32_t bucket, next_in_bucket; // the nodes that it semidominates
} Node;

typedef struct {
  Cfg *cfg;
  Node *nodes;
  uint32_t count, edge_count;
  uint32_t *numbers; // by block, as `Cfg.info` is
  uint32_t *path;
} Search;

static uint32_t *number_of(const Search *search, const Block *block) {
  return &search->numbers[block->id - search->cfg->first_id];
}

static uint32_t discover(Search *search, Block *block, uint32_t parent) {
  uint32_t number = ++search->count;
  search->nodes[number] = (Node){.block = block,
                                 .parent = parent,
                                 .edges_left = block_edge_count(block),
                                 .semidominator = number,
                                 .least = number};
  search->edge_count += block_edge_count(block);
  return *number_of(search, block) = number;
}

// Edges are followed last to first, so that a block's first successor comes first in the order.
static void order_blocks(Search *search, Block *entry, uint32_t block_count) {
  Cfg *cfg = search->cfg;
  Block **start = (Block **)arena_take(cfg->ir->arena, block_count * sizeof(Block *)) + block_count;
  for (uint32_t current = discover(search, entry, 0); current;) {
    Node *node = &search->nodes[current];
    if (!node->edges_left) {
      *--start = node->block;
      current = node->parent;
      continue;
    }
    Block *to = node->block->last->edges[--node->edges_left].to;
    cfg_info(cfg, to)->predecessors.capacity++;
    if (!*number_of(search, to))
      current = discover(search, to, current);
  }
  cfg->blocks = (BlockVec){start, search->count, search->count};
}

// Returns the targets of retreating edges, in reverse postorder.
static BlockVec list_predecessors(Cfg *cfg, uint32_t edge_count) {
  Arena *arena = cfg->ir->arena;
  Edge **room = arena_take(arena, edge_count * sizeof(Edge *));
  for (uint32_t i = 0; i < cfg->blocks.count; i++) {
    BlockInfo *info = cfg_info(cfg, cfg->blocks.at[i]);
    info->order = i;
    info->predecessors.at = room;
    room += info->predecessors.capacity;
  }
  BlockVec targets = {0};
  vec_each (block, &cfg->blocks) {
    // The edges from earlier blocks have been added, so any that are missing are retreating.
    const EdgeVec *own = &cfg_info(cfg, *block)->predecessors;
    if (own->count < own->capacity)
      vec_push(arena, &targets, *block);
    for (uint32_t i = 0, count = block_edge_count(*block); i < count; i++) {
      Edge *edge = &(*block)->last->edges[i];
      EdgeVec *edges = &cfg_info(cfg, edge->to)->predecessors;
      edges->at[edges->count++] = edge;
    }
  }
  return targets;
}

// The node of least semidominator on the path from `start` up to the root of its tree, exclusive.
static uint32_t least_above(Search *search, uint32_t start) {
  Node *nodes = search->nodes;
  uint32_t length = 0;
  for (uint32_t v = start; nodes[nodes[v].ancestor].ancestor; v = nodes[v].ancestor)
    search->path[length++] = v;
  while (length) {
    Node *node = &nodes[search->path[--length]];
    const Node *above = &nodes[node->ancestor];
    if (nodes[above->least].semidominator < nodes[node->least].semidominator)
      node->least = above->least;
    node->ancestor = above->ancestor;
  }
  return nodes[start].least;
}

static void find_dominators(Search *search) {
  Node *nodes = search->nodes;
  for (uint32_t w = search->count; w > 1; w--) {
    Node *node = &nodes[w], *parent = &nodes[node->parent];
    const EdgeVec *edges = &cfg_info(search->cfg, node->block)->predecessors;
    if (edges->count == 1 && !parent->bucket) { // the commonest case, which needs no search
      node->dominator = node->semidominator = node->ancestor = node->parent;
      continue;
    }
    vec_each (edge, edges) {
      const Node *least = &nodes[least_above(search, *number_of(search, (*edge)->from))];
      if (least->semidominator < node->semidominator)
        node->semidominator = least->semidominator;
    }
    node->next_in_bucket = nodes[node->semidominator].bucket;
    nodes[node->semidominator].bucket = w;
    node->ancestor = node->parent;
    for (uint32_t v = parent->bucket; v; v = nodes[v].next_in_bucket) {
      uint32_t least = least_above(search, v);
      nodes[v].dominator = nodes[least].semidominator < node->parent ? least : node->parent;
    }
    parent->bucket = 0;
  }
  for (Node *node = nodes + 2; node <= nodes + search->count; node++) {
    if (node->dominator != node->semidominator)
      node->dominator = nodes[node->dominator].dominator;
    cfg_info(search->cfg, node->block)->dominator = nodes[node->dominator].block;
  }
}

// Numbers the tree in preorder. In the first pass, `leave` counts a block's descendants. In the
// second, it is the highest number given to any of them so far.
static void number_dominator_tree(Cfg *cfg) {
  for (uint32_t i = cfg->blocks.count - 1; i > 0; i--) {
    const BlockInfo *info = cfg_info(cfg, cfg->blocks.at[i]);
    cfg_info(cfg, info->dominator)->leave += info->leave + 1;
  }
  cfg->preorder = cfg->blocks;
  cfg->preorder.at =
      arena_copy(cfg->ir->arena, cfg->blocks.at, cfg->blocks.count * sizeof(Block *));
  cfg_info(cfg, cfg->blocks.at[0])->leave = 0;
  for (uint32_t i = 1; i < cfg->blocks.count; i++) {
    BlockInfo *info = cfg_info(cfg, cfg->blocks.at[i]), *above = cfg_info(cfg, info->dominator);
    info->depth = above->depth + 1;
    info->enter = above->leave + 1;
    above->leave = info->enter + info->leave;
    info->leave = info->enter;
    cfg->preorder.at[info->enter] = cfg->blocks.at[i];
  }
}

Cfg *cfg_new(Ir *ir, Region *region) {
  Cfg *cfg = arena_new(ir->arena, Cfg);
  cfg->ir = ir;
  if (!region->first)
    return cfg;
  uint32_t block_count = 0, last_id = cfg->first_id = region->first->id;
  region_each_block (block, region) {
    block_count++;
    cfg->first_id = block->id < cfg->first_id ? block->id : cfg->first_id;
    last_id = block->id > last_id ? block->id : last_id;
  }
  uint32_t id_count = last_id - cfg->first_id + 1;
  cfg->info = arena_take(ir->arena, id_count * sizeof(BlockInfo));
  for (uint32_t i = 0; i < id_count; i++)
    cfg->info[i] = (BlockInfo){.order = UNREACHABLE};

  Search search = {.cfg = cfg,
                   .nodes = arena_take(ir->arena, (block_count + 1) * sizeof(Node)),
                   .numbers = arena_array(ir->arena, uint32_t, id_count),
                   .path = arena_take(ir->arena, block_count * sizeof(uint32_t))};
  search.nodes[0] = (Node){0};
  order_blocks(&search, region->first, block_count);
  BlockVec targets = list_predecessors(cfg, search.edge_count);
  find_dominators(&search);
  number_dominator_tree(cfg);
  if (targets.count)
    loops_find(cfg, targets);
  return cfg;
}
