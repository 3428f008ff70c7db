// The names that the writer gives to values and blocks. A region's numbers go on from those of the
// regions around it, so no name hides another.
#include "ir/edit.h"
#include "ir/mlir/writer.h"

typedef struct {
  uint32_t values, arguments;
} Counters;

typedef struct {
  Ir *ir;
  Names names;
  Map constants; // the names of constants that the function has used
  uint32_t suffixes;
} Namer;

static bool is_argument(const Value *value) {
  return value->owner && !value->owner->previous;
}

// Such a constant is named for its value, and any other is `%cst`.
static bool shows_value(const Value *constant) {
  return constant->width && constant->width <= 64 && value_constant(constant);
}

// A constant's number is 0, or else a suffix that sets it apart from an earlier one.
static uint32_t constant_suffix(Namer *n, const Value *constant) {
  uint64_t key = 0;
  if (shows_value(constant))
    key = hash_mix((uintptr_t)constant->type, value_constant(constant)->low) >> 1;
  void **slot = map_slot(n->ir->arena, &n->constants, key);
  uint32_t suffix = *slot ? ++n->suffixes : 0;
  *slot = n;
  return suffix;
}

static void name_block(Namer *n, const Block *block, Counters *next) {
  uint32_t *values = n->names.values;
  vec_each (parameter, &block->parameters) {
    values[(*parameter)->id] = is_argument(*parameter) ? next->arguments++ : next->values++;
  }
  block_each_op (op, block) {
    if (op->code == OP_CONST && n->names.names_constants)
      values[op_result(op)->id] = constant_suffix(n, op_result(op));
    else
      for (uint32_t i = 0; i < op->result_count; i++)
        values[op->results[i]->id] =
            i && !n->names.is_split[op->id] ? next->values - 1 : next->values++;
  }
}

static void name_regions(Namer *n, const Op *parent, Counters outer) {
  Namer inner = {.ir = n->ir, .names = n->names};
  n = parent->code == OP_FUNC ? &inner : n;
  for (uint32_t i = 0; i < parent->region_count; i++) {
    Counters next = outer;
    uint32_t blocks = 0;
    region_each_block (block, parent->regions[i]) {
      n->names.blocks[block->id] = blocks++;
      name_block(n, block, &next);
    }
    region_each_block (block, parent->regions[i]) {
      block_each_op (op, block) {
        if (op->region_count)
          name_regions(n, op, next);
      }
    }
  }
}

// Within an affine expression, MLIR cannot tell `%r#0` from `%r#1`.
static void split_inline_operands(const Op *module, bool *is_split) {
  op_each_nested(op, module) for (uint32_t i = 0; i < op->operand_count && mlir_has_inline_map(op);
                                  i++) if (op->operands[i]->def)
      is_split[op->operands[i]->def->id] = true;
}

Names mlir_choose_names(Ir *ir, const Op *module, MlirForm form) {
  Namer n = {.ir = ir,
             .names = {.values = arena_array(ir->arena, uint32_t, ir->value_count),
                       .blocks = arena_array(ir->arena, uint32_t, ir->block_count),
                       .is_split = arena_array(ir->arena, bool, ir->op_count),
                       .names_constants = form == MLIR_CUSTOM}};
  split_inline_operands(module, n.names.is_split);
  name_regions(&n, module, (Counters){0});
  return n.names;
}

static void write_constant_name(Text *out, const Value *constant) {
  if (!shows_value(constant)) {
    text_put(out, "%cst");
    return;
  }
  Int bits = *value_constant(constant);
  if (constant->width == 1) {
    text_put(out, int_is(bits, 0) ? "%false" : "%true");
    return;
  }
  text_put(out, "%c");
  int_print(out, int_wrap(out->arena, bits, constant->width, SIGNED));
  if (constant->type->kind == TYPE_INTEGER) {
    text_char(out, '_');
    text_add(out, constant->type->text);
  }
}

void mlir_write_name(Text *out, const Names *names, const Value *value) {
  uint32_t number = names->values[value->id];
  if (names->names_constants && value_def_if(value, OP_CONST)) {
    write_constant_name(out, value);
    if (!number--)
      return;
    text_char(out, '_');
  } else {
    text_add(out, is_argument(value) ? STR("%arg") : STR("%"));
  }
  text_number(out, number);
}
