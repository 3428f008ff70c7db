// Hash-consing, the leaves, and the order of operands.
#include "expr/node.h"

enum { FIRST_CAPACITY = 512, LARGE_CAPACITY = 1 << 15 };

struct NodeSlot {
  uint32_t hash;
  uint32_t number; // the id and one; 0 in a free slot
};

// The table is at most half full.
static void resize_table(ExprPool *pool, uint32_t capacity) {
  if (!capacity)
    fail(pool->arena->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  struct NodeSlot *table = arena_array(pool->arena, struct NodeSlot, capacity);
  struct NodeEntry *entries = arena_take(pool->arena, sizeof *entries * (capacity / 2));
  for (uint32_t i = 0; i < pool->capacity; i++) {
    uint32_t slot = pool->table[i].hash;
    while (pool->table[i].number && table[slot & (capacity - 1)].number)
      slot++;
    if (pool->table[i].number)
      table[slot & (capacity - 1)] = pool->table[i];
  }
  if (pool->count)
    memcpy(entries, pool->entries, sizeof *entries * pool->count);
  pool->table = table;
  pool->entries = entries;
  pool->capacity = capacity;
}

static Expr machine_bit(ExprPool *pool, int64_t value) {
  return node_intern(pool, &(NodeKey){.kind = EXPR_CONST, .width = 1, .value = int_of(value)});
}

ExprPool *expr_pool_new(Arena *arena) {
  ExprPool *pool = arena_new(arena, ExprPool);
  pool->arena = arena;
  pool->scratch.parent = arena;
  resize_table(pool, FIRST_CAPACITY);
  pool->zero = node_intern(pool, &(NodeKey){.kind = EXPR_CONST});
  pool->one = expr_int(pool, 1);
  pool->never = machine_bit(pool, 0);
  pool->always = machine_bit(pool, 1);
  return pool;
}

static uint64_t mix_int(uint64_t hash, Int value) {
  return hash_mix(hash, value.high == INT_INDIRECT ? int_hash(value)
                                                   : value.low + 3 * (uint64_t)value.high);
}

static uint64_t key_hash(const NodeKey *key) {
  uint64_t hash = hash_mix(key->kind, (uint64_t)key->width << 37 | (uint64_t)key->leaf << 5);
  hash = mix_int(hash, key->value);
  for (uint32_t i = 0; i < key->count; i++) {
    hash = hash_mix(hash, key->args[i]->hash);
    if (key->coefficients)
      hash = mix_int(hash, key->coefficients[i]);
  }
  return hash;
}

static bool has_key(Expr e, const NodeKey *key) {
  if (e->kind != key->kind || e->width != key->width || e->count != key->count ||
      !int_equal(e->value, key->value) || (!e->count && e->leaf != key->leaf))
    return false;
  for (uint32_t i = 0; i < e->count; i++)
    if (e->args[i] != key->args[i] ||
        (key->coefficients && !int_equal(e->coefficients[i], key->coefficients[i])))
      return false;
  return true;
}

static Int own_copy(Arena *arena, Int value) {
  return value.high == INT_INDIRECT ? int_copy(arena, value) : value;
}

static __attribute__((noinline)) Expr add_node(ExprPool *pool, const NodeKey *key, uint64_t hash,
                                               struct NodeSlot *slot) {
  Arena *arena = pool->arena;
  uint32_t count = key->count, leaf = key->leaf, depth = 0, kinds = 1U << key->kind;
  uint64_t size = 1, leaves = leaf ? (uint64_t)1 << leaf % 64 : 0, repeats = 0;
  size_t operand_bytes = sizeof(Expr) + (key->coefficients ? sizeof(Int) : 0);
  struct ExprNode *node = arena_take(arena, sizeof *node + count * operand_bytes);
  Int *coefficients = key->coefficients ? (Int *)&node->args[count] : NULL;
  for (uint32_t i = 0; i < count; i++) {
    Expr arg = node->args[i] = key->args[i];
    leaf = arg->leaf > leaf ? arg->leaf : leaf;
    depth = arg->depth > depth ? arg->depth : depth;
    size += arg->size;
    kinds |= arg->kinds;
    repeats |= arg->repeats | (leaves & arg->leaves);
    leaves |= arg->leaves;
    if (coefficients)
      coefficients[i] = own_copy(arena, key->coefficients[i]);
  }
  if (depth == MAX_EXPR_DEPTH)
    fail(arena->failure, FAILURE_LIMIT, NO_POSITION, "an expression is nested more than %d deep",
         MAX_EXPR_DEPTH);
  Int value = own_copy(arena, key->value);
  *node = (struct ExprNode){.kind = key->kind,
                            .width = key->width,
                            .id = pool->count,
                            .leaf = leaf,
                            .size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX,
                            .depth = (uint16_t)(depth + 1),
                            .count = count,
                            .kinds = kinds,
                            .repeats = repeats,
                            .leaves = leaves,
                            .hash = hash,
                            .value = value,
                            .coefficients = coefficients};
  pool->entries[pool->count++] = (struct NodeEntry){node, NULL};
  *slot = (struct NodeSlot){(uint32_t)hash, pool->count};
  if (2 * pool->count == pool->capacity)
    resize_table(pool, (pool->capacity < LARGE_CAPACITY ? 4 : 2) * pool->capacity);
  return node;
}

Expr node_intern(ExprPool *pool, const NodeKey *key) {
  uint64_t hash = key_hash(key);
  for (uint32_t i = (uint32_t)hash;; i++) {
    struct NodeSlot *slot = &pool->table[i & (pool->capacity - 1)];
    if (!slot->number)
      return add_node(pool, key, hash, slot);
    if (slot->hash == (uint32_t)hash && has_key(pool->entries[slot->number - 1].node, key))
      return pool->entries[slot->number - 1].node;
  }
}

Expr expr_const(ExprPool *pool, Int value) {
  bool is_small = int_fits_int64(value) && value.low + SMALL_NUMBERS < countof(pool->small_numbers);
  if (is_small && pool->small_numbers[value.low + SMALL_NUMBERS])
    return pool->small_numbers[value.low + SMALL_NUMBERS];
  Expr e = node_intern(pool, &(NodeKey){.kind = EXPR_CONST, .value = value});
  if (is_small)
    pool->small_numbers[value.low + SMALL_NUMBERS] = e;
  return e;
}

Expr expr_int(ExprPool *pool, int64_t value) {
  return expr_const(pool, int_of(value));
}

Expr expr_symbol(ExprPool *pool, uint32_t number, uint32_t width) {
  return node_intern(pool, &(NodeKey){.kind = EXPR_SYMBOL, .width = width, .leaf = number});
}

Expr expr_iteration(ExprPool *pool, uint32_t loop) {
  return node_intern(pool, &(NodeKey){.kind = EXPR_ITERATION, .leaf = loop});
}

static int order_of(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

// For two nodes whose hashes collide.
static int compare_structure(Expr a, Expr b) {
  int order = order_of((uint64_t)a->kind << 32 | a->width, (uint64_t)b->kind << 32 | b->width);
  order = order ? order : order_of(a->count, b->count);
  order = order ? order : int_compare(a->value, b->value);
  for (uint32_t i = 0; !order && i < a->count; i++) {
    order = expr_compare(a->args[i], b->args[i]);
    if (!order && a->coefficients)
      order = int_compare(a->coefficients[i], b->coefficients[i]);
  }
  return order;
}

int expr_compare(Expr a, Expr b) {
  if (a == b)
    return 0;
  if (a->leaf != b->leaf)
    return order_of(a->leaf, b->leaf);
  if (a->size != b->size)
    return order_of(a->size, b->size);
  return a->hash != b->hash ? order_of(a->hash, b->hash) : compare_structure(a, b);
}

void operands_insert(ExprPool *pool, Operands *operands, Expr e) {
  ExprVec *list = &operands->list;
  vec_push(pool->arena, list, e);
  uint32_t i = list->count - 1;
  for (; i && expr_compare(list->at[i - 1], e) > 0; i--)
    list->at[i] = list->at[i - 1];
  list->at[i] = e;
}

void operands_remove(Operands *operands, uint32_t index) {
  ExprVec *list = &operands->list;
  list->count--;
  memmove(&list->at[index], &list->at[index + 1], (list->count - index) * sizeof(Expr));
}
