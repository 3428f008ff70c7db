#include "canon/equivalence.h"

#include "ir/mlir/mlir.h"

static bool same_cases(IntVec a, IntVec b) {
  for (uint32_t i = 0; i < a.count; i++)
    if (!int_equal(a.at[i], b.at[i]))
      return false;
  return true;
}

static bool same_mixed(MixedVec a, MixedVec b) {
  return a.count == b.count && (!a.count || !memcmp(a.at, b.at, a.count * sizeof *a.at));
}

static bool same_affine(const AffineData *a, const AffineData *b) {
  return !a->parallel && a->step == b->step && affine_map_equal(&a->map, &b->map) &&
         affine_map_equal(&a->upper, &b->upper);
}

static bool same_data(const Op *a, const Op *b) {
  switch (a->code) {
  case OP_CONST:
    return a->flags & FLAG_OPAQUE_CONSTANT || int_equal(a->data.constant, b->data.constant);
  case OP_ICMP:
    return a->data.predicate == b->data.predicate;
  case OP_FCMP:
    return a->data.float_predicate == b->data.float_predicate;
  case OP_FUNC:
    return str_equal(a->data.callee, b->data.callee);
  case OP_SWITCH:
  case OP_INDEX_SWITCH:
    return same_cases(a->data.cases, b->data.cases);
  case OP_FORALL:
  case OP_AFFINE_LINEARIZE:
  case OP_AFFINE_DELINEARIZE:
    return same_mixed(a->data.mixed, b->data.mixed);
  case OP_FIR_DO_LOOP:
    return a->data.reductions == b->data.reductions;
  default:
    return !op_is(a, TRAIT_HAS_MAP) || same_affine(a->data.affine, b->data.affine);
  }
}

static bool same_types(Value *const *a, Value *const *b, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (a[i]->type != b[i]->type)
      return false;
  return true;
}

// What a convergent operation does depends on which threads reach it together, so two copies on
// different paths are not one. An unknown operation may be convergent, and a call may reach one.
static bool may_be_convergent(const Op *op) {
  return (op->code == OP_OTHER || op->code == OP_CALL) && !(op_traits(op) & TRAIT_PURE);
}

static bool same_kind(const Op *a, const Op *b) {
  return a->code == b->code && !may_be_convergent(a) && a->flags == b->flags &&
         a->operand_count == b->operand_count && a->result_count == b->result_count &&
         a->edge_count == b->edge_count && a->region_count == b->region_count && same_data(a, b) &&
         same_types(a->results, b->results, a->result_count) && mlir_same_syntax(a, b);
}

// Pairs each value defined so far on one side with its counterpart on the other.
typedef struct {
  Ir *ir;
  CloneMap twins;
} Pairing;

static void pair(Pairing *p, Value *const *a, Value *const *b, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    clone_map_set(p->ir, &p->twins, a[i], b[i]);
}

static bool values_match(const Pairing *p, Value *const *a, Value *const *b, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (clone_map_get(&p->twins, a[i]) != b[i])
      return false;
  return true;
}

static bool operands_match(const Pairing *p, const Op *a, const Op *b) {
  return values_match(p, a->operands, b->operands, a->operand_count) ||
         (op_traits(a) & TRAIT_COMMUTATIVE &&
          values_match(p, a->operands, (Value *[]){b->operands[1], b->operands[0]}, 2));
}

static bool edges_match(const Pairing *p, const Edge *a, const Edge *b) {
  return a->to == b->to && a->arguments.count == b->arguments.count &&
         values_match(p, a->arguments.at, b->arguments.at, a->arguments.count);
}

static bool blocks_match(Pairing *p, const Block *a, const Block *b);

static bool regions_match(Pairing *p, const Region *a, const Region *b) {
  if (!a->first || !b->first)
    return a->first == b->first;
  return a->first == a->last && b->first == b->last && blocks_match(p, a->first, b->first);
}

static bool ops_match(Pairing *p, const Op *a, const Op *b) {
  if (!same_kind(a, b) || !operands_match(p, a, b))
    return false;
  for (uint32_t i = 0; i < a->edge_count; i++)
    if (!edges_match(p, &a->edges[i], &b->edges[i]))
      return false;
  for (uint32_t i = 0; i < a->region_count; i++)
    if (!regions_match(p, a->regions[i], b->regions[i]))
      return false;
  return true;
}

static bool blocks_match(Pairing *p, const Block *a, const Block *b) {
  uint32_t count = a->parameters.count;
  if (count != b->parameters.count || !same_types(a->parameters.at, b->parameters.at, count))
    return false;
  pair(p, a->parameters.at, b->parameters.at, count);
  const Op *x = a->first, *y = b->first;
  for (; x && y && ops_match(p, x, y); x = x->next, y = y->next)
    pair(p, x->results, y->results, x->result_count);
  return !x && !y;
}

bool ops_equivalent(Ir *ir, const Op *a, const Op *b) {
  return ops_match(&(Pairing){.ir = ir}, a, b);
}

bool blocks_equivalent(Ir *ir, const Block *a, const Block *b) {
  return blocks_match(&(Pairing){.ir = ir}, a, b);
}

static uint64_t kind_hash(const Op *op) {
  uint64_t hash = hash_mix(op->code, op->result_count ? (uintptr_t)op_result(op)->type : 0);
  if (op->code == OP_CONST && !(op->flags & FLAG_OPAQUE_CONSTANT))
    return hash_mix(hash, int_hash(op->data.constant));
  if (op_is(op, TRAIT_HAS_MAP) && op->data.affine->map.results.count)
    return hash_mix(hash, (uintptr_t)op->data.affine->map.results.at[0]);
  return op->code == OP_ICMP ? hash_mix(hash, op->data.predicate) : hash;
}

// Operands are summed, so that their order does not matter.
uint64_t op_hash(const Op *op) {
  uint64_t operands = 0;
  for (uint32_t i = 0; i < op->operand_count; i++)
    operands += hash_mix(1, op->operands[i]->id);
  return hash_mix(kind_hash(op), operands);
}

static uint64_t outer_values_hash(const Block *block, Value *const *values, uint32_t count) {
  uint64_t sum = 0;
  for (uint32_t i = 0; i < count; i++)
    sum += value_block(values[i]) == block ? 0 : hash_mix(1, values[i]->id);
  return sum;
}

uint64_t block_hash(const Block *block) {
  uint64_t hash = 0;
  block_each_op (op, block) {
    hash =
        hash_mix(hash, kind_hash(op) + outer_values_hash(block, op->operands, op->operand_count));
    for (uint32_t i = 0; i < op->edge_count; i++) {
      const ValueVec *arguments = &op->edges[i].arguments;
      hash = hash_mix(hash, op->edges[i].to->id);
      hash = hash_mix(hash, outer_values_hash(block, arguments->at, arguments->count));
    }
  }
  return hash;
}

Value *negated_condition(const Value *value) {
  const Op *op = value_def_if(value, OP_XOR);
  const Int *mask = op ? value_constant(op->operands[1]) : NULL;
  return mask && int_is(*mask, 1) ? op->operands[0] : NULL;
}

bool conditions_opposite(const Value *a, const Value *b) {
  if (negated_condition(a) == b || negated_condition(b) == a)
    return true;
  const Op *x = value_def_if(a, OP_ICMP), *y = value_def_if(b, OP_ICMP);
  return x && y && x->data.predicate == predicate_negated(y->data.predicate) &&
         x->operands[0] == y->operands[0] && x->operands[1] == y->operands[1];
}
