// The expression DAG. Nodes are immutable and hash-consed, so equal forms are equal pointers.
//
// There are two sorts. A node of width w > 0 is a w-bit machine integer; a node of width 0 is an
// unbounded integer. `zext` and `sext` lift the first into the second, and `trunc` goes back. All
// arithmetic is on unbounded integers, and machine arithmetic is its truncation. A condition is a
// 1-bit node.
//
// Constructors bring their result to a normal form, and never start a proof. Every operation is
// total: see the kinds for what division by zero and the like give.
#pragma once

#include "apint/interval.h"
#include "base/budget.h"
#include "base/map.h"
#include "base/vec.h"

typedef enum {
  EXPR_CONST,     // `value`; unsigned if it has a width
  EXPR_SYMBOL,    // an unknown of either sort, numbered `leaf`
  EXPR_ITERATION, // {0,+,1}: the iteration that the loop numbered `leaf` has reached

  EXPR_TRUNC, // the low `width` bits of an unbounded integer
  EXPR_ZEXT,  // of a symbol; that of a truncation is a MOD, and that of a condition a SELECT
  EXPR_SEXT,  // of a symbol or a truncation

  EXPR_SUM,     // value + sum of coefficients[i] * args[i]; no argument is a sum or a constant
  EXPR_PRODUCT, // of two or more factors, none constant

  EXPR_FLOORDIV, // x / 0 is 0. A ceiling is written as a floor.
  EXPR_MOD,      // x - y * floordiv(x, y)
  EXPR_TRUNCDIV, // rounds towards zero; x / 0 is 0
  EXPR_MIN,
  EXPR_MAX,
  EXPR_SELECT, // a condition and two unbounded integers

  EXPR_BINOMIAL, // C(x, d) for a constant d >= 2
  EXPR_POW,      // x^max(y, 0)
  EXPR_ILOG,     // the largest e with y^e <= x; 0 if x < 1 or y < 2
  EXPR_GCD,      // never negative; gcd(x, 0) is the magnitude of x
  EXPR_ISQRT,    // 0 for a negative number
  EXPR_POPCOUNT, // 0 for a negative number
  EXPR_CTTZ,     // the exponent of 2 in x; 0 for 0
  EXPR_BITAND,   // on two's complement without end
  EXPR_BITOR,
  EXPR_BITXOR,

  EXPR_NONNEGATIVE, // the conditions x >= 0,
  EXPR_ZERO,        // x == 0,
  EXPR_NONZERO,     // x != 0,
  EXPR_ALL,         // and the conjunction
  EXPR_ANY,         // and disjunction of conditions
} ExprKind;

typedef const struct ExprNode *Expr;
typedef Vec(Expr) ExprVec;

struct ExprNode {
  ExprKind kind;
  uint32_t width;
  uint32_t id;           // dense within the pool, for side tables
  uint32_t leaf;         // a leaf's number; for any other node, the highest in it, or 0
  uint32_t size;         // nodes when written as a tree, saturating
  uint32_t count;        // of `args`
  uint32_t kinds;        // bit k is set if the node or one below it has kind k
  uint16_t depth;        // at most MAX_EXPR_DEPTH
  bool repeats : 1;      // it may have one leaf in two places
  bool lifts_symbol : 1; // kept here, as it is often asked and the operand may be out of the cache
  uint8_t leaf_bit;      // the bit of `leaves` that the highest leaf sets
  uint64_t leaves;       // a Bloom filter: the nth leaf that the pool has made sets bit n % 64
  uint64_t hash;         // of the structure alone
  Int value;
  const Int *coefficients;

  // These four are no part of what the node means, and may change.
  Expr next_in_bucket;
  Expr users;  // a bucket of its own, for the nodes that are a kind applied to it and nothing else
  Expr mirror; // once it is made: a condition's negation, a symbol's zext, its other lift
  struct NodeNotes *notes; // what the sets of facts over its pool remember of it

  Expr args[];
};

// Building a deeper node fails with FAILURE_LIMIT, so a walk over a node may recurse.
enum { MAX_EXPR_DEPTH = 400, SMALL_NUMBERS = 16 };

typedef struct {
  Arena *arena;
  Arena scratch;    // of the printer
  Budget budget;    // of all work on its nodes
  uint64_t ceiling; // building a node fails once the budget has spent more
  Expr *buckets;
  uint32_t count, capacity;
  uint32_t leaf_count;
  Expr zero, one, never, always;
  Expr small_numbers[2 * SMALL_NUMBERS]; // from -SMALL_NUMBERS up, once they are made
} ExprPool;

ExprPool *expr_pool_new(Arena *arena);
// From now on building fails with FAILURE_LIMIT, once it takes far more steps than an input of this
// many nodes should. The second allows for more input, in nodes or characters.
void expr_pool_limit(ExprPool *pool, size_t input);
void expr_pool_allow_input(ExprPool *pool, size_t input);

// Leaves. Their numbers start at 1, and a symbol and a loop never share one. Operands are ordered
// by the highest leaf in them, so leaves are best numbered in the order of their definition.
Expr expr_const(ExprPool *pool, Int value);
Expr expr_int(ExprPool *pool, int64_t value);
Expr expr_symbol(ExprPool *pool, uint32_t number, uint32_t width);
Expr expr_iteration(ExprPool *pool, uint32_t loop);

// Between the sorts.
Expr expr_trunc(ExprPool *pool, Expr x, uint32_t width);
Expr expr_lift(ExprPool *pool, Expr machine, Signedness signedness);
// The number that the low `width` bits of the unbounded `x` stand for: trunc, then lift.
Expr expr_wrap(ExprPool *pool, Expr x, uint32_t width, Signedness signedness);

// Arithmetic on unbounded integers.
Expr expr_add(ExprPool *pool, Expr x, Expr y);
Expr expr_sub(ExprPool *pool, Expr x, Expr y);
Expr expr_neg(ExprPool *pool, Expr x);
Expr expr_plus(ExprPool *pool, Expr x, int64_t addend);
Expr expr_scale(ExprPool *pool, Expr x, Int factor);
// factor * x + addend, and x + factor * y.
Expr expr_linear(ExprPool *pool, Int factor, Expr x, Int addend);
Expr expr_add_scaled(ExprPool *pool, Expr x, Int factor, Expr y);
Expr expr_mul(ExprPool *pool, Expr x, Expr y);
Expr expr_floordiv(ExprPool *pool, Expr x, Expr y);
Expr expr_ceildiv(ExprPool *pool, Expr x, Expr y);
Expr expr_truncdiv(ExprPool *pool, Expr x, Expr y);
Expr expr_mod(ExprPool *pool, Expr x, Expr y);
Expr expr_min(ExprPool *pool, Expr x, Expr y);
Expr expr_max(ExprPool *pool, Expr x, Expr y);
// MIN or MAX.
Expr expr_extremum(ExprPool *pool, ExprKind kind, Expr x, Expr y);
Expr expr_binomial(ExprPool *pool, Expr x, uint32_t degree);
// ISQRT, POPCOUNT or CTTZ.
Expr expr_unary(ExprPool *pool, ExprKind kind, Expr x);
// POW, ILOG, GCD, BITAND, BITOR or BITXOR.
Expr expr_binary(ExprPool *pool, ExprKind kind, Expr x, Expr y);
// What a kind from PRODUCT to BITXOR, SELECT aside, makes of numbers. False for a huge power.
bool expr_apply(Arena *arena, ExprKind kind, Int x, Int y, Int *result);

// Conditions on unbounded integers. A sign test is NONNEGATIVE, ZERO or NONZERO.
Expr expr_sign_test(ExprPool *pool, ExprKind kind, Expr e);
Expr expr_le(ExprPool *pool, Expr x, Expr y);
Expr expr_lt(ExprPool *pool, Expr x, Expr y);
Expr expr_eq(ExprPool *pool, Expr x, Expr y);
Expr expr_ne(ExprPool *pool, Expr x, Expr y);
Expr expr_within(ExprPool *pool, Expr x, Interval range);
Expr expr_not(ExprPool *pool, Expr condition);
Expr expr_and(ExprPool *pool, Expr a, Expr b);
Expr expr_or(ExprPool *pool, Expr a, Expr b);
// ALL or ANY.
Expr expr_connect(ExprPool *pool, ExprKind kind, Expr a, Expr b);
// The arms are both unbounded integers, or both conditions.
Expr expr_select(ExprPool *pool, Expr condition, Expr then, Expr otherwise);

static inline bool expr_is_const(Expr e) {
  return e->kind == EXPR_CONST;
}

static inline bool expr_is(Expr e, int64_t value) {
  return e->kind == EXPR_CONST && int_is(e->value, value);
}

static inline bool expr_is_leaf(Expr e) {
  return e->kind == EXPR_SYMBOL || e->kind == EXPR_ITERATION;
}

static inline bool expr_is_lifted_symbol(Expr e) {
  return e->lifts_symbol;
}

static inline bool expr_is_comparison(Expr e) {
  return e->kind == EXPR_NONNEGATIVE || e->kind == EXPR_ZERO || e->kind == EXPR_NONZERO;
}

static inline bool expr_is_extremum(Expr e) {
  return e->kind == EXPR_MIN || e->kind == EXPR_MAX;
}

// A floordiv by a positive constant.
bool expr_is_constant_quotient(Expr e);

static inline bool expr_has_kind(Expr e, ExprKind kind) {
  return e->kinds >> kind & 1;
}

// Whether `e` is linear in leaves and their lifts, as most nodes are.
static inline bool expr_is_plain(Expr e) {
  return !(e->kinds & ~(1U << EXPR_CONST | 1U << EXPR_SYMBOL | 1U << EXPR_ITERATION |
                        1U << EXPR_ZEXT | 1U << EXPR_SEXT | 1U << EXPR_SUM));
}

// For the members that may change.
static inline struct ExprNode *expr_mutable(Expr e) {
  return (struct ExprNode *)e;
}

// The total order of operands. It depends on structure alone, not on what was built first.
int expr_compare(Expr a, Expr b);

static inline bool expr_follows(Expr a, Expr b) {
  return a->leaf != b->leaf ? a->leaf > b->leaf : a != b && expr_compare(a, b) > 0;
}

// Any unbounded node, read as constant + sum of coefficient * atom, in the order of operands.
typedef struct {
  Int coefficient;
  Expr atom;
} Term;

static inline uint32_t expr_term_count(Expr e) {
  return e->kind == EXPR_SUM ? e->count : e->kind != EXPR_CONST;
}

static inline Term expr_term(Expr e, uint32_t i) {
  return e->kind == EXPR_SUM ? (Term){e->coefficients[i], e->args[i]} : (Term){INT_ONE, e};
}

static inline Int expr_constant_term(Expr e) {
  return e->value;
}

Int expr_coefficient(Expr e, Expr atom);
// Whether x = sign * y + offset for some constant offset.
bool differ_by_constant(ExprPool *pool, Expr x, int sign, Expr y);
// The greatest common divisor of the coefficients, the constant term aside.
Int expr_content(ExprPool *pool, Expr e);
// Divides each coefficient, which `divisor` must divide, and rounds the constant term down.
Expr expr_divide_terms(ExprPool *pool, Expr e, Int divisor);

static inline Expr expr_without(ExprPool *pool, Expr e, Term term) {
  return expr_add_scaled(pool, e, int_neg(pool->arena, term.coefficient), term.atom);
}

static inline Expr expr_without_constant(ExprPool *pool, Expr e) {
  return expr_linear(pool, INT_ONE, e, int_neg(pool->arena, e->value));
}

// A comparison as a combination of comparisons without `choice`, one of its terms: a selection,
// or in an inequality a minimum or a maximum.
Expr expr_split_choice(ExprPool *pool, Expr comparison, Term choice);

enum { FEW_TERMS = 8 };

// Collects a sum without making a node of each step. It points into itself, so is never copied.
typedef struct {
  ExprPool *pool;
  Int constant;
  uint32_t count, capacity;
  Expr *atoms;
  Int *coefficients; // none is 0
  Expr first_atoms[FEW_TERMS];
  Int first_coefficients[FEW_TERMS];
} SumBuilder;

static inline void sum_start(SumBuilder *sum, ExprPool *pool, Int constant) {
  sum->pool = pool;
  sum->constant = constant;
  sum->count = 0;
  sum->capacity = FEW_TERMS;
  sum->atoms = sum->first_atoms;
  sum->coefficients = sum->first_coefficients;
}

void sum_add(SumBuilder *sum, Int factor, Expr e);
Expr sum_finish(SumBuilder *sum);

// A node that is `inner` brought into an interval by adding a multiple of `modulus`, its length:
// a remainder by a positive constant, or either lift of a machine integer.
typedef struct {
  Expr inner;
  Int modulus;
  Interval range;
} Wrap;

void expr_describe_wrap(ExprPool *pool, Expr e, Wrap *wrap);

static inline bool expr_as_wrap(ExprPool *pool, Expr e, Wrap *wrap) {
  bool is_wrap =
      e->kind == EXPR_ZEXT || e->kind == EXPR_SEXT ||
      (e->kind == EXPR_MOD && expr_is_const(e->args[1]) && int_sign(e->args[1]->value) > 0);
  if (is_wrap)
    expr_describe_wrap(pool, e, wrap);
  return is_wrap;
}

// The simplest expression that is congruent to `x` modulo a positive constant.
Expr expr_residue(ExprPool *pool, Expr x, Int modulus);
