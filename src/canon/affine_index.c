// affine.linearize_index and affine.delinearize_index, which join and split mixed-radix digits.
//
// No rule relies on the outer bound of a delinearization, which its lowering ignores.
#include "canon/affine.h"
#include "ir/values.h"

// The radix is `size`, or `dynamic` if that is DYNAMIC, or NO_RADIX for a first digit without
// bound.
typedef struct {
  Value *value;
  int64_t size;
  Value *dynamic;
} Digit;

enum { NO_RADIX = 0 };

typedef Vec(Digit) Digits;

// The operands of a linearization, or the results of a delinearization. None if a radix is not
// positive, which leaves the operation undefined.
static Digits digits_of(Arena *arena, const Op *op) {
  const MixedVec *basis = &op->data.mixed;
  uint32_t dynamic = op->operand_count;
  for (uint32_t i = 0; i < basis->count; i++) {
    if (basis->at[i] <= 0 && basis->at[i] != DYNAMIC)
      return (Digits){0};
    dynamic -= basis->at[i] == DYNAMIC;
  }
  bool joins = op->code == OP_AFFINE_LINEARIZE;
  uint32_t count = joins ? dynamic : op->result_count, unbounded = count - basis->count;
  Digits digits = {0};
  for (uint32_t i = 0; i < count; i++) {
    int64_t size = i < unbounded ? NO_RADIX : basis->at[i - unbounded];
    Digit digit = {(joins ? op->operands : op->results)[i], size,
                   size == DYNAMIC ? op->operands[dynamic++] : NULL};
    vec_push(arena, &digits, digit);
  }
  return digits;
}

// A linearization of the digits, or with `whole` its delinearization, in the manner of `like`.
static Op *build_indexing(Builder *b, const Op *like, Value *whole, const Digit *digits,
                          uint32_t count) {
  Op *op = build_op(b, like->code, &whole, whole != NULL);
  op->flags = like->flags & FLAG_DISJOINT;
  op->syntax = like->syntax;
  for (uint32_t i = 0; !whole && i < count; i++)
    op_add_operand(b, op, digits[i].value);
  for (uint32_t i = 0; i < count; i++) {
    if (digits[i].size != NO_RADIX)
      vec_push(b->ir->arena, &op->data.mixed, digits[i].size);
    if (digits[i].dynamic)
      op_add_operand(b, op, digits[i].dynamic);
    if (whole || !i)
      op_add_result(b->ir, op, op_result(like)->type);
  }
  return op;
}

static Value *build_join(Builder *b, const Op *like, const Digit *digits, uint32_t count) {
  return op_result(build_indexing(b, like, NULL, digits, count));
}

// Replaces each digit's value by that digit of `whole`.
static void split_into(Builder *b, const Op *like, Value *whole, const Digit *digits,
                       uint32_t count) {
  const Op *op = build_indexing(b, like, whole, digits, count);
  for (uint32_t i = 0; i < count; i++)
    value_replace(b, digits[i].value, op->results[i]);
}

static bool replace_digits(Builder *b, Op *op, Digits digits) {
  if (op->code == OP_AFFINE_LINEARIZE)
    return op_replace_with(b, op, build_join(b, op, digits.at, digits.count));
  split_into(b, op, op->operands[0], digits.at, digits.count);
  op_erase(b, op);
  return true;
}

static void remove_digits(Digits *digits, uint32_t first, uint32_t count) {
  digits->count -= count;
  memmove(digits->at + first, digits->at + first + count, (digits->count - first) * sizeof(Digit));
}

static bool make_radices_literal(Builder *b, Op *op) {
  Digits digits = digits_of(b->ir->arena, op);
  bool is_changed = false;
  int64_t size;
  vec_each (digit, &digits)
    if (digit->dynamic && value_as_int64(digit->dynamic, &size) && size > 0) {
      *digit = (Digit){digit->value, size, NULL};
      is_changed = true;
    }
  return is_changed && replace_digits(b, op, digits);
}

static bool forward_only_digit(Builder *b, Op *op) {
  return digits_of(b->ir->arena, op).count == 1 && op_replace_with(b, op, op->operands[0]);
}

// A leading 0, and a digit of radix 1 that is 0.
static bool drop_zero_digits(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  Digits digits = digits_of(arena, op);
  uint32_t before = digits.count;
  bool joins = op->code == OP_AFFINE_LINEARIZE;
  for (uint32_t i = digits.count; i-- && digits.count > 1;) {
    Digit digit = digits.at[i];
    int64_t number;
    bool is_zero = joins && value_as_int64(digit.value, &number) && !number;
    bool is_below_radix = joins ? op->flags & FLAG_DISJOINT : i > 0;
    if (!(digit.size == 1 && (is_zero || is_below_radix)) && !(is_zero && !i))
      continue;
    if (!joins)
      value_replace(b, digit.value, build_integer(b, digit.value->type, 0));
    remove_digits(&digits, i, 1);
  }
  return digits.count < before && replace_digits(b, op, digits);
}

static bool has_literal_weights(Digits digits) {
  for (uint32_t i = 1; i < digits.count; i++)
    if (digits.at[i].dynamic)
      return false;
  return digits.count;
}

static bool fold_linearize(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  Digits digits = digits_of(arena, op);
  Int sum = INT_ZERO;
  int64_t number;
  if (!has_literal_weights(digits))
    return false;
  vec_each (digit, &digits) {
    if (!value_as_int64(digit->value, &number))
      return false;
    sum = int_add(arena, int_mul(arena, sum, int_of(digit->size)), int_of(number));
  }
  return op_replace_with(b, op, build_constant(b, op_result(op)->type, sum));
}

static bool fold_delinearize(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  Digits digits = digits_of(arena, op);
  int64_t whole;
  if (!has_literal_weights(digits) || !value_as_int64(op->operands[0], &whole))
    return false;
  Int rest = int_of(whole);
  for (uint32_t i = digits.count; i--;) {
    Int radix = i ? int_of(digits.at[i].size) : INT_ZERO;
    Value *digit = digits.at[i].value;
    value_replace(b, digit, build_constant(b, digit->type, int_mod(arena, rest, radix)));
    rest = int_floordiv(arena, rest, radix);
  }
  op_erase(b, op);
  return true;
}

static bool same_radix(Digit a, Digit b) {
  return a.size == b.size && a.dynamic == b.dynamic;
}

// Whether the product of the radices is a literal that fits; it is NO_RADIX if the first is.
static bool literal_product(const Digit *digits, uint32_t count, int64_t *product) {
  *product = 1;
  for (uint32_t i = 0; i < count; i++)
    if (digits[i].dynamic || __builtin_mul_overflow(*product, digits[i].size, product))
      return false;
  return true;
}

// Makes one digit of `count` from `first` on. The first of all needs no bound.
static void merge_digits(Builder *b, Digits *digits, uint32_t first, uint32_t count, Value *value) {
  Digit merged = {.value = value};
  if (!literal_product(digits->at + first, count, &merged.size))
    merged.size = first ? DYNAMIC : NO_RADIX;
  for (uint32_t i = first; merged.size == DYNAMIC && i < first + count; i++) {
    Value *radix =
        digits->at[i].dynamic ? digits->at[i].dynamic : build_index(b, digits->at[i].size);
    merged.dynamic = merged.dynamic ? build_binary(b, OP_MUL, merged.dynamic, radix, 0) : radix;
  }
  digits->at[first] = merged;
  remove_digits(digits, first + 1, count - 1);
}

// Neighbouring digits that were split from one number are joined as they were. If they are not all
// of its digits, and nothing else uses them, they need not be split.
static bool join_split_digits(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  Digits digits = digits_of(arena, op);
  for (uint32_t i = 0; i + 1 < digits.count; i++) {
    Op *split = value_def_if(digits.at[i].value, OP_AFFINE_DELINEARIZE);
    Digits parts = split ? digits_of(arena, split) : (Digits){0};
    uint32_t first = digits.at[i].value->index, run = 1;
    bool is_private = digits.at[i].value->use_count == 1;
    for (; i + run < digits.count && first + run < parts.count; run++) {
      Digit digit = digits.at[i + run], part = parts.at[first + run];
      if (digit.value != part.value || !same_radix(digit, part))
        break;
      is_private &= digit.value->use_count == 1;
    }
    int64_t product;
    if (run == 1 ||
        (run < parts.count && !(is_private && literal_product(parts.at + first, run, &product))))
      continue;
    merge_digits(b, &digits, i, run, run == parts.count ? split->operands[0] : digits.at[i].value);
    replace_digits(b, op, digits);
    if (run == parts.count)
      return true;
    merge_digits(b, &parts, first, run, parts.at[first].value);
    builder_before(b, split);
    return replace_digits(b, split, parts);
  }
  return false;
}

// delinearize(linearize disjoint [..., x] by (..., n)): trailing results whose radices multiply to
// n are the digits of x alone.
static bool split_joined_digits(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  const Op *join = value_def_if(op->operands[0], OP_AFFINE_LINEARIZE);
  if (!join || !(join->flags & FLAG_DISJOINT))
    return false;
  Digits digits = digits_of(arena, op), joined = digits_of(arena, join);
  if (digits.count < 2 || joined.count < 2)
    return false;
  Digit last = vec_pop(&joined);
  uint32_t first = digits.count - 1;
  int64_t product;
  while (
      first && !same_radix(vec_last(&digits), last) &&
      !(literal_product(digits.at + first, digits.count - first, &product) && product == last.size))
    first--;
  if (!first)
    return false;
  split_into(b, op, last.value, digits.at + first, digits.count - first);
  split_into(b, op, build_join(b, join, joined.at, joined.count), digits.at, first);
  op_erase(b, op);
  return true;
}

const Pattern affine_index_patterns[] = {
    PATTERN(forward_only_digit, OP_AFFINE_LINEARIZE, OP_AFFINE_DELINEARIZE),
    PATTERN(make_radices_literal, OP_AFFINE_LINEARIZE, OP_AFFINE_DELINEARIZE),
    PATTERN(fold_linearize, OP_AFFINE_LINEARIZE),
    PATTERN(fold_delinearize, OP_AFFINE_DELINEARIZE),
    PATTERN(drop_zero_digits, OP_AFFINE_LINEARIZE, OP_AFFINE_DELINEARIZE),
    PATTERN(join_split_digits, OP_AFFINE_LINEARIZE),
    PATTERN(split_joined_digits, OP_AFFINE_DELINEARIZE),
    {0},
};
