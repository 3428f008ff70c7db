// Matching trees by backtracking. The recursion is as deep as a rule is large.
#include "canon/rule.h"

enum { VARIABLE_COUNT = 4 };

typedef struct {
  Builder *b;
  Value *variables[VARIABLE_COUNT];
} Match;

// What is still to be matched.
typedef struct Goal {
  const Tree *tree;
  Value *value;
  const struct Goal *next;
} Goal;

static bool reach(Match *match, const Goal *goal);

static bool reach_operands(Match *match, const Goal *goal, uint32_t swap) {
  const Op *op = goal->value->def;
  Goal operands[countof(goal->tree->operands)];
  const Goal *rest = goal->next;
  for (uint32_t i = op->operand_count; i--; rest = &operands[i])
    operands[i] = (Goal){goal->tree->operands[i], op->operands[i ^ swap], rest};
  return reach(match, rest);
}

static bool is_instance(const Tree *tree, const Op *op) {
  return op && op_is(op, TRAIT_ELEMENTWISE) && tree->codes >> op->code & 1 &&
         (op->flags & tree->flags) == tree->flags;
}

static bool reach(Match *match, const Goal *goal) {
  if (!goal)
    return true;
  const Tree *tree = goal->tree;
  if (tree->kind == TREE_NUMBER)
    return is_number(match->b, goal->value, tree->number) && reach(match, goal->next);
  if (tree->kind == TREE_OPERATION)
    return is_instance(tree, goal->value->def) &&
           (reach_operands(match, goal, 0) ||
            (op_traits(goal->value->def) & TRAIT_COMMUTATIVE && reach_operands(match, goal, 1)));
  Value **variable = &match->variables[tree->number];
  if (*variable)
    return *variable == goal->value && reach(match, goal->next);
  *variable = goal->value;
  if (reach(match, goal->next))
    return true;
  *variable = NULL;
  return false;
}

static Value *leaf_value(const Match *match, const Tree *leaf, const Op *op) {
  return leaf->kind == TREE_VARIABLE ? match->variables[leaf->number]
                                     : build_integer(match->b, op_result(op)->type, leaf->number);
}

static bool replace(const Match *match, const Tree *to, Op *op) {
  bool has_number = to->kind == TREE_NUMBER;
  for (size_t i = 0; i < countof(to->operands) && to->operands[i]; i++)
    has_number |= to->operands[i]->kind == TREE_NUMBER;
  if (has_number && !has_constants(op_result(op)->type))
    return false;
  if (to->kind != TREE_OPERATION)
    return op_replace_with(match->b, op, leaf_value(match, to, op));
  Value *operands[countof(to->operands)];
  uint32_t count = 0;
  for (; count < countof(operands) && to->operands[count]; count++)
    operands[count] = leaf_value(match, to->operands[count], op);
  return op_become(match->b, op, (OpCode)__builtin_ctzll(to->codes), op->flags & FASTMATH_ALL,
                   operands, count);
}

bool apply_rules(Builder *b, Op *op, const Rule *rules) {
  if (has_only_constants(op))
    return false;
  Match match = {.b = b};
  for (const Rule *rule = rules; rule->from; rule++)
    if (is_instance(rule->from, op) && reach(&match, &(Goal){rule->from, op_result(op), NULL}))
      return replace(&match, rule->to, op);
  return false;
}
