#include "lower/words.h"

#include "ir/evaluate.h"

// A long division of the widest numbers takes some tens of thousands.
enum { MAX_WORDS = 1 << 18 };

_Static_assert(offsetof(struct WordNode, id) == 2 * sizeof(uint64_t) + 4 * sizeof(Word),
               "the members before the id are a key, without padding");

static Word intern(Words *words, struct WordNode node) {
  size_t length = offsetof(struct WordNode, id);
  Word known = strmap_get(&words->nodes, (Str){(const char *)&node, length});
  if (known)
    return known;
  if (words->nodes.count == MAX_WORDS)
    fail(words->arena->failure, FAILURE_LIMIT, NO_POSITION,
         "the expansion takes more than %d instructions", MAX_WORDS);
  node.id = words->nodes.count;
  void *made = arena_copy(words->arena, &node, sizeof node);
  return *strmap_slot(words->arena, &words->nodes, (Str){made, length}) = made;
}

static uint64_t ones(uint32_t width) {
  return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

// Wider types only pass through, as the types of inputs and of the result.
static bool is_foldable(Word x) {
  return x->code == OP_CONST && x->width <= 64;
}

static int64_t signed_value(Word x) {
  return (int64_t)(x->immediate << (64 - x->width)) >> (64 - x->width);
}

Word word_constant(Words *words, uint32_t width, uint64_t bits) {
  return intern(words, (struct WordNode){OP_CONST, width, .immediate = bits & ones(width)});
}

Word word_input(Words *words, uint32_t width, const void *source) {
  return intern(words, (struct WordNode){OP_OTHER, width, .source = source});
}

Word word_load(Words *words, uint32_t width, Word address, const void *source) {
  return intern(words, (struct WordNode){OP_LOAD, width, .source = source, .operands = {address}});
}

static uint64_t folded(OpCode code, Word left, uint64_t y) {
  uint64_t x = left->immediate;
  switch (code) {
  case OP_ADD:
    return x + y;
  case OP_SUB:
    return x - y;
  case OP_MUL:
    return x * y;
  case OP_UDIV:
    return x / y;
  case OP_AND:
    return x & y;
  case OP_OR:
    return x | y;
  case OP_XOR:
    return x ^ y;
  case OP_SHL:
    return x << y;
  case OP_LSHR:
    return x >> y;
  default:
    return (uint64_t)(signed_value(left) >> y);
  }
}

// The operand that is the result, given a constant `y`; or NULL.
static Word absorbed(OpCode code, Word x, Word y) {
  if (word_is(y, 0))
    return code == OP_MUL || code == OP_AND ? y : x;
  if (word_is(y, 1) && (code == OP_MUL || code == OP_UDIV))
    return x;
  if (is_foldable(y) && word_is(y, ones(y->width)))
    return code == OP_AND ? x : code == OP_OR ? y : NULL;
  return NULL;
}

Word word_binary(Words *words, OpCode code, Word x, Word y) {
  if (is_foldable(x) && is_foldable(y))
    return word_constant(words, x->width, folded(code, x, y->immediate));
  if (op_code_traits[code] & TRAIT_COMMUTATIVE && y->code != OP_CONST &&
      (x->code == OP_CONST || x->id > y->id))
    return word_binary(words, code, y, x);
  Word same = absorbed(code, x, y);
  return same ? same : intern(words, (struct WordNode){code, x->width, .operands = {x, y}});
}

Word word_with(Words *words, OpCode code, Word x, uint64_t y) {
  return word_binary(words, code, x, word_constant(words, x->width, y));
}

Word word_not(Words *words, Word x) {
  if (x->code == OP_ICMP)
    return word_compare(words, predicate_negated((Predicate)x->immediate), x->operands[0],
                        x->operands[1]);
  return word_with(words, OP_XOR, x, UINT64_MAX);
}

Word word_compare(Words *words, Predicate predicate, Word x, Word y) {
  bool is_decided = x == y || (is_foldable(x) && is_foldable(y)) ||
                    (word_is(y, 0) && (predicate == CMP_ULT || predicate == CMP_UGE));
  if (!is_decided)
    return intern(words, (struct WordNode){OP_ICMP, 1, predicate, .operands = {x, y}});
  Int right = int_of_unsigned(is_foldable(y) ? y->immediate : 0);
  Int left = is_foldable(x) ? int_of_unsigned(x->immediate) : right;
  return word_constant(words, 1, predicate_holds(words->arena, predicate, left, right, x->width));
}

Word word_select(Words *words, Word condition, Word then, Word otherwise) {
  if (condition->code == OP_CONST || then == otherwise)
    return word_is(condition, 0) ? otherwise : then;
  return intern(
      words, (struct WordNode){OP_SELECT, then->width, .operands = {condition, then, otherwise}});
}

Word word_resize(Words *words, Word x, uint32_t width, Signedness signedness) {
  if (x->width == width)
    return x;
  if (is_foldable(x) && width <= 64)
    return word_constant(words, width,
                         signedness == SIGNED ? (uint64_t)signed_value(x) : x->immediate);
  if ((x->code == OP_ZEXT || x->code == OP_SEXT) && width < x->width)
    return word_resize(words, x->operands[0], width, x->code == OP_SEXT ? SIGNED : UNSIGNED);
  OpCode code = width < x->width ? OP_TRUNC : signedness == SIGNED ? OP_SEXT : OP_ZEXT;
  return intern(words, (struct WordNode){code, width, .operands = {x}});
}

WordVec words_schedule(Words *words, Word result) {
  Word *needed = arena_array(words->arena, Word, result->id + 1);
  needed[result->id] = result;
  for (uint32_t id = result->id + 1; id--;)
    for (uint32_t i = 0; needed[id] && i < 3 && needed[id]->operands[i]; i++)
      needed[needed[id]->operands[i]->id] = needed[id]->operands[i];
  WordVec order = {needed, .capacity = result->id + 1};
  for (uint32_t id = 0; id <= result->id; id++)
    if (needed[id])
      order.at[order.count++] = needed[id];
  return order;
}
