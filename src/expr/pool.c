// Hash-consing, the leaves, and the order of operands.
#include "base/invariant.h"
#include "base/limits.h"
#include "expr/node.h"

enum { FIRST_CAPACITY = 512, LARGE_CAPACITY = 1 << 15 };

static void link_node(Expr *bucket, struct ExprNode *node) {
  node->next_in_bucket = *bucket;
  *bucket = node;
}

static Expr *bucket_of(const ExprPool *pool, uint64_t hash) {
  return &pool->buckets[hash & (pool->capacity - 1)];
}

// There are more buckets than nodes.
static void resize_table(ExprPool *pool, uint32_t capacity) {
  if (!capacity)
    fail(pool->arena->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  Expr *old = pool->buckets;
  uint32_t old_capacity = pool->capacity;
  pool->buckets = arena_array(pool->arena, Expr, capacity);
  pool->capacity = capacity;
  for (uint32_t i = 0; i < old_capacity; i++)
    for (Expr e = old[i], next; e; e = next) {
      next = e->next_in_bucket;
      link_node(bucket_of(pool, e->hash), expr_mutable(e));
    }
}

static Expr machine_bit(ExprPool *pool, int64_t value) {
  return node_intern(pool, &(NodeKey){.kind = EXPR_CONST, .width = 1, .value = int_of(value)});
}

ExprPool *expr_pool_new(Arena *arena) {
  ExprPool *pool = arena_new(arena, ExprPool);
  pool->arena = arena;
  pool->scratch.parent = arena;
  pool->budget.task = UNLIMITED;
  pool->ceiling = UINT64_MAX;
  resize_table(pool, FIRST_CAPACITY);
  pool->zero = node_intern(pool, &(NodeKey){.kind = EXPR_CONST});
  pool->one = expr_int(pool, 1);
  pool->never = machine_bit(pool, 0);
  pool->always = machine_bit(pool, 1);
  return pool;
}

void expr_pool_limit(ExprPool *pool, size_t input) {
  pool->ceiling = pool->budget.spent + MAX_CALL_STEPS;
  expr_pool_allow_input(pool, input);
}

void expr_pool_allow_input(ExprPool *pool, size_t input) {
  pool->ceiling += pool->ceiling == UINT64_MAX ? 0 : STEPS_PER_INPUT * (uint64_t)input;
}

// What follows is compiled anew for each way to a node, which fixes some members of the key.
#define SPECIALIZED static inline __attribute__((always_inline))

SPECIALIZED uint64_t mix_int(uint64_t hash, Int value) {
  return hash_mix(hash, int_may_be_indirect(value) ? int_hash(value)
                                                   : value.low + 3 * (uint64_t)value.high);
}

SPECIALIZED uint64_t key_hash(const NodeKey *key) {
  uint64_t hash = hash_mix(key->kind, (uint64_t)key->width << 37 | (uint64_t)key->leaf << 5);
  hash = mix_int(hash, key->value);
  for (uint32_t i = 0; i < key->count; i++) {
    hash = hash_mix(hash, key->args[i]->hash);
    if (key->coefficients)
      hash = mix_int(hash, key->coefficients[i]);
  }
  return hash;
}

SPECIALIZED bool has_key(Expr e, const NodeKey *key) {
  if (e->kind != key->kind || e->width != key->width || e->count != key->count ||
      !int_equal(key->value, e->value) || (!key->count && e->leaf != key->leaf))
    return false;
  for (uint32_t i = 0; i < key->count; i++)
    if (e->args[i] != key->args[i] ||
        (key->coefficients && !int_equal(key->coefficients[i], e->coefficients[i])))
      return false;
  return true;
}

SPECIALIZED Int own_copy(Arena *arena, Int value) {
  return int_may_be_indirect(value) ? int_copy(arena, value) : value;
}

static bool has_operand_of_right_sort(Expr e, uint32_t i) {
  uint32_t width = e->args[i]->width;
  if (e->kind == EXPR_ZEXT || e->kind == EXPR_SEXT)
    return width > 0;
  return width == (e->kind == EXPR_ALL || e->kind == EXPR_ANY || (e->kind == EXPR_SELECT && !i));
}

// The operands of an associative node are flat and sorted. Only a product may repeat one, and the
// constants of sums and products are kept apart from them.
static bool is_in_normal_form(Expr e) {
  bool is_polynomial = e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT;
  bool is_list = is_polynomial || expr_is_extremum(e) || e->kind == EXPR_ALL || e->kind == EXPR_ANY;
  for (uint32_t i = 0; i < e->count; i++) {
    Expr arg = e->args[i];
    if (!has_operand_of_right_sort(e, i) || (is_list && arg->kind == e->kind) ||
        (is_list && i && expr_compare(e->args[i - 1], arg) >= (e->kind == EXPR_PRODUCT)) ||
        (is_polynomial && expr_is_const(arg)) || (e->coefficients && int_is(e->coefficients[i], 0)))
      return false;
  }
  return !is_list || e->count > (e->kind != EXPR_SUM);
}

SPECIALIZED Expr add_node(ExprPool *pool, const NodeKey *key, uint64_t hash, Expr *bucket) {
  Arena *arena = pool->arena;
  uint32_t count = key->count, leaf = key->leaf, depth = 0, kinds = 1U << key->kind;
  // Numbers have gaps that depend on dead code, so neither the bit nor `expr_compare` may see
  // those.
  uint8_t leaf_bit = leaf ? pool->leaf_count++ % 64 : 0;
  uint64_t size = 1, leaves = leaf ? UINT64_C(1) << leaf_bit : 0, repeats = 0;
  size_t operand_bytes = sizeof(Expr) + (key->coefficients ? sizeof(Int) : 0);
  struct ExprNode *node = arena_take(arena, sizeof *node + count * operand_bytes);
  Int *coefficients = key->coefficients ? (Int *)&node->args[count] : NULL;
  for (uint32_t i = 0; i < count; i++) {
    Expr arg = node->args[i] = key->args[i];
    leaf_bit = arg->leaf > leaf ? arg->leaf_bit : leaf_bit;
    leaf = arg->leaf > leaf ? arg->leaf : leaf;
    depth = arg->depth > depth ? arg->depth : depth;
    size += arg->size;
    kinds |= arg->kinds;
    repeats |= arg->repeats | (leaves & arg->leaves);
    leaves |= arg->leaves;
    if (key->coefficients)
      coefficients[i] = own_copy(arena, key->coefficients[i]);
  }
  if (depth == MAX_EXPR_DEPTH)
    fail(arena->failure, FAILURE_LIMIT, NO_POSITION, "an expression is nested more than %d deep",
         MAX_EXPR_DEPTH);
  node->kind = key->kind;
  node->width = key->width;
  node->id = pool->count;
  node->leaf = leaf;
  node->size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
  node->count = count;
  node->kinds = kinds;
  node->depth = (uint16_t)(depth + 1);
  node->repeats = repeats;
  node->lifts_symbol =
      (key->kind == EXPR_ZEXT || key->kind == EXPR_SEXT) && key->args[0]->kind == EXPR_SYMBOL;
  node->leaves = leaves;
  node->leaf_bit = leaf_bit;
  node->hash = hash;
  node->value = own_copy(arena, key->value);
  node->coefficients = coefficients;
  node->users = node->mirror = NULL;
  node->notes = NULL;
  INVARIANT(is_in_normal_form(node));
  link_node(bucket, node);
  if (++pool->count >= pool->capacity)
    resize_table(pool, (pool->capacity < LARGE_CAPACITY ? 4 : 2) * pool->capacity);
  return node;
}

// A node is charged whether or not it is new, so that earlier work does not change the charge.
SPECIALIZED Expr intern(ExprPool *pool, const NodeKey *key) {
  budget_spend(&pool->budget, 1 + key->count);
  if (pool->budget.spent > pool->ceiling)
    fail(pool->arena->failure, FAILURE_LIMIT, NO_POSITION, "the expression takes more than %d %s",
         MAX_CALL_STEPS, MAX_CALL_STEPS_UNIT);
  uint64_t hash = key_hash(key);
  Expr *bucket = bucket_of(pool, hash);
  for (Expr e = *bucket; e; e = e->next_in_bucket)
    if (e->hash == hash && has_key(e, key))
      return e;
  return add_node(pool, key, hash, bucket);
}

Expr node_intern(ExprPool *pool, const NodeKey *key) {
  return intern(pool, &(NodeKey){key->kind, key->width, key->leaf, key->count, key->args,
                                 .value = key->value});
}

// Such nodes hang off their operand, which is in the processor's cache when the table may not be.
Expr node_unary(ExprPool *pool, ExprKind kind, Expr x) {
  for (Expr e = x->users; e; e = e->next_in_bucket)
    if (e->kind == kind)
      return e;
  NodeKey key = {kind, kind >= EXPR_NONNEGATIVE, .count = 1, .args = &x};
  return add_node(pool, &key, key_hash(&key), &expr_mutable(x)->users);
}

Expr node_new(ExprPool *pool, ExprKind kind, const Expr *args, uint32_t count) {
  uint32_t width = kind >= EXPR_NONNEGATIVE;
  return intern(pool, &(NodeKey){kind, width, .count = count, .args = args});
}

__attribute__((nonnull)) Expr node_sum(ExprPool *pool, Int constant, const Int *coefficients,
                                       const Expr *atoms, uint32_t count) {
  return intern(pool, &(NodeKey){EXPR_SUM, .count = count, atoms, coefficients, constant});
}

Expr expr_const(ExprPool *pool, Int value) {
  bool is_small = int_fits_int64(value) && value.low + SMALL_NUMBERS < countof(pool->small_numbers);
  if (is_small && pool->small_numbers[value.low + SMALL_NUMBERS])
    return pool->small_numbers[value.low + SMALL_NUMBERS];
  Expr e = intern(pool, &(NodeKey){.kind = EXPR_CONST, .value = value});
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

static int compare_structure(Expr a, Expr b) {
  int order = order_of((uint64_t)a->kind << 32 | a->width, (uint64_t)b->kind << 32 | b->width);
  order = order ? order : order_of(a->count, b->count);
  order = order ? order : int_compare(a->value, b->value);
  for (uint32_t i = 0; !order && i < a->count; i++) {
    order = expr_compare(a->args[i], b->args[i]);
    if (!order && a->coefficients)
      order = int_compare(b->coefficients[i], a->coefficients[i]);
  }
  return order;
}

int expr_compare(Expr a, Expr b) {
  if (a == b)
    return 0;
  if (a->leaf != b->leaf)
    return order_of(a->leaf, b->leaf);
  return a->size != b->size ? order_of(a->size, b->size) : compare_structure(a, b);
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
