// The names that the writer gives to values and blocks. A region's numbers go on from those of the
// regions around it, so no name hides another.

#include "ir/edit.h"
#include "ir/mlir/writer.h"

typedef struct {
  uint32_t values, arguments, constants;
} Counters;

typedef struct Namer {
  Arena *arena;
  Names names;
  bool names_constants;
  Map constants;      // the function that last used the name of a constant
  const Op *function; // or the module
  uint32_t suffixes;
} Namer;

// A name is made from its end.
typedef struct {
  char *start;
  char text[56];
} Spelling;

static void prepend(Spelling *name, Str piece) {
  name->start = memcpy(name->start - piece.length, piece.at, piece.length);
}

static void prepend_number(Spelling *name, char before, uint64_t number) {
  do
    *--name->start = (char)('0' + number % 10);
  while (number /= 10);
  if (before)
    *--name->start = before;
}

static void start_name(Spelling *name) {
  name->start = name->text + sizeof name->text;
}

static void give_name(Namer *n, const Value *value, const Spelling *name) {
  size_t length = (size_t)(name->text + sizeof name->text - name->start);
  n->names.values[value->id] = (Str){arena_copy(n->arena, name->start, length), length};
}

// `%c-1_i8`, `%c0`, `%true` or `%cst`, with a suffix if the function has had that name.
static void name_constant(Namer *n, const Value *constant, Counters *next) {
  next->constants++;
  const Int *bits = constant->width && constant->width <= 64 ? value_constant(constant) : NULL;
  void **user = map_slot(n->arena, &n->constants,
                         bits ? hash_mix((uintptr_t)constant->type, bits->low) >> 1 : 0);
  Spelling name;
  start_name(&name);
  if (*user == n->function)
    prepend_number(&name, '_', n->suffixes++);
  *user = (void *)n->function;

  if (!bits || constant->width == 1) {
    prepend(&name, !bits ? STR("%cst") : bits->low ? STR("%true") : STR("%false"));
  } else {
    if (constant->type->kind == TYPE_INTEGER) {
      prepend_number(&name, 'i', constant->width);
      prepend(&name, STR("_"));
    }
    bool is_negative = bits->low >> (constant->width - 1);
    uint64_t magnitude =
        is_negative ? -bits->low & UINT64_MAX >> (64 - constant->width) : bits->low;
    prepend_number(&name, is_negative ? '-' : '\0', magnitude);
    prepend(&name, STR("%c"));
  }
  give_name(n, constant, &name);
}

static void name_results(Namer *n, const Op *op, Counters *next) {
  bool is_shared = op->result_count > 1 && !n->names.is_split[op->id];
  for (uint32_t i = 0; i < op->result_count; i++) {
    Spelling name;
    start_name(&name);
    if (is_shared)
      prepend_number(&name, '#', i);
    prepend_number(&name, '%', is_shared ? next->values : next->values++);
    give_name(n, op->results[i], &name);
  }
  next->values += is_shared;
}

static void name_block(Namer *n, const Block *block, Counters *next) {
  vec_each (parameter, &block->parameters) {
    Spelling name;
    start_name(&name);
    prepend_number(&name, '\0', block->previous ? next->values++ : next->arguments++);
    prepend(&name, block->previous ? STR("%") : STR("%arg"));
    give_name(n, *parameter, &name);
  }
  block_each_op (op, block) {
    if (op->code == OP_CONST && n->names_constants)
      name_constant(n, op_result(op), next);
    else
      name_results(n, op, next);
  }
}

static void name_regions(Namer *n, const Op *parent, Counters outer) {

  for (uint32_t i = 0; i < parent->region_count; i++) {
    Counters next = outer;
    uint32_t blocks = 0;
    region_each_block (block, parent->regions[i]) {
      n->names.blocks[block->id] = blocks++;
      name_block(n, block, &next);
    }
    region_each_block (block, parent->regions[i])
      block_each_op (op, block)
        if (op->code == OP_FUNC && !next.values && !next.arguments && !next.constants)
          n->names.is_pending[op->id] = true;
        else if (op->region_count)
          name_regions(n, op, next);
  }
}

// Within an affine expression, MLIR cannot tell `%r#0` from `%r#1`.
static void split_inline_operands(const Op *op, bool *is_split) {
  for (uint32_t i = 0; i < op->operand_count && mlir_has_inline_map(op); i++)
    if (op->operands[i]->def)
      is_split[op->operands[i]->def->id] = true;
}

Names mlir_choose_names(Ir *ir, const Op *module, MlirForm form) {
  Namer *n = arena_new(ir->arena, Namer);
  *n = (Namer){.arena = ir->arena, .names_constants = form == MLIR_CUSTOM, .function = module};
  n->names = (Names){.values = arena_take(ir->arena, ir->value_count * sizeof(Str)),
                     .blocks = arena_take(ir->arena, ir->block_count * sizeof(uint32_t)),
                     .is_split = arena_array(ir->arena, bool, ir->op_count),
                     .is_pending = arena_array(ir->arena, bool, ir->op_count),
                     .namer = n};
  for (const Op *op = module; op && mlir_file(ir)->has_affine; op = op_walk_next(op, module))
    split_inline_operands(op, n->names.is_split);
  name_regions(n, module, (Counters){0});
  return n->names;
}

void mlir_name_function(const Names *names, const Op *function) {
  Namer *n = names->namer;
  n->function = function;
  n->suffixes = 0;
  name_regions(n, function, (Counters){0});
}
