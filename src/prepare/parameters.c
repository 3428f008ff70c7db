// Adds block parameters, and takes back those that turn out trivial or dead.
#include "prepare/preparation.h"

static EdgeVec *edges_to(const Preparation *preparation, const Block *block) {
  return &cfg_info(preparation->cfg, block)->predecessors;
}

static bool is_made(const Preparation *preparation, const Value *value) {
  return !value->def && value->id >= preparation->cfg->first_made;
}

Value *parameters_add(Preparation *preparation, Block *block, const Type *type, Str name) {
  Value *parameter = block_add_parameter(preparation->ir, block, type);
  parameter->name = name;
  preparation->needs_sweep = true;
  vec_each (edge, edges_to(preparation, block))
    vec_push(preparation->arena, &(*edge)->arguments, NULL);
  return parameter;
}

// Makes a parameter the result of an erased operation, for those who still hold it.
static void retire(Preparation *preparation, Value *parameter, Value *replacement) {
  Op *op = op_new(preparation->ir, OP_OTHER, &replacement, !!replacement);
  op->block = parameter->owner;
  op->results = arena_copy(preparation->arena, &parameter, sizeof(Value *));
  op->result_count = 1;
  parameter->def = op;
  parameter->name = (Str){0};
  if (replacement)
    op_forward(op, replacement);
  else
    op_discard(op);
}

static void drop_retired(Preparation *preparation, Block *block) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < block->parameters.count; i++) {
    Value *parameter = block->parameters.at[i];
    parameter->index = parameter->def ? 0 : kept;
    if (parameter->def)
      continue;
    if (kept != i)
      vec_each (edge, edges_to(preparation, block))
        (*edge)->arguments.at[kept] = (*edge)->arguments.at[i];
    block->parameters.at[kept++] = parameter;
  }
  if (kept != block->parameters.count)
    vec_each (edge, edges_to(preparation, block))
      (*edge)->arguments.count = kept;
  block->parameters.count = kept;
}

// Equal constants need not be one value. Only those in no block may stand in for each other.
static bool is_same(const Value *a, const Value *b) {
  const Int *x = value_constant(a), *y = value_constant(b);
  return a == b || (x && y && !a->def->block && !b->def->block && int_equal(*x, *y));
}

static Value *sole_argument(Preparation *preparation, Value *parameter) {
  Value *sole = NULL;
  vec_each (edge, edges_to(preparation, parameter->owner)) {
    Value *argument = use_update(&(*edge)->arguments.at[parameter->index]);
    if (argument == parameter)
      continue;
    if (sole && !is_same(sole, argument))
      return NULL;
    sole = argument;
  }
  return sole;
}

// One pass in reverse postorder settles all but what comes in by a backedge.
void parameters_drop_trivial(Preparation *preparation) {
  for (bool changed = true; changed;) {
    changed = false;
    vec_each (block, &preparation->cfg->blocks) {
      vec_each (parameter, &(*block)->parameters) {
        Value *sole =
            is_made(preparation, *parameter) ? sole_argument(preparation, *parameter) : NULL;
        if (sole)
          retire(preparation, *parameter, sole);
        changed |= sole != NULL;
      }
      drop_retired(preparation, *block);
    }
  }
}

static void mark_arguments(Preparation *preparation, bool *used) {
  ValueVec pending = {0};
  vec_each (block, &preparation->cfg->blocks)
    vec_each (parameter, &(*block)->parameters) {
      used[(*parameter)->id] |= !is_made(preparation, *parameter);
      if (used[(*parameter)->id])
        vec_push(preparation->arena, &pending, *parameter);
    }
  while (pending.count) {
    const Value *parameter = vec_pop(&pending);
    vec_each (edge, edges_to(preparation, parameter->owner)) {
      Value *argument = use_update(&(*edge)->arguments.at[parameter->index]);
      if (!used[argument->id] && is_made(preparation, argument))
        vec_push(preparation->arena, &pending, argument);
      used[argument->id] = true;
    }
  }
}

// No name in LLVM has a bare `#`, and in MLIR one follows only the name of several results.
static Str numbered(Arena *arena, Str name, uint32_t number) {
  Text text = {.arena = arena};
  text_add(&text, name.length ? name : STR("%"));
  text_char(&text, '#');
  text_number(&text, number);
  return text_str(&text);
}

void parameters_finish(Preparation *preparation, bool *used) {
  mark_arguments(preparation, used);
  vec_each (block, &preparation->cfg->blocks) {
    vec_each (parameter, &(*block)->parameters)
      if (!used[(*parameter)->id])
        retire(preparation, *parameter, NULL);
      else if ((*parameter)->id >= preparation->first_made)
        (*parameter)->name = numbered(preparation->arena, (*parameter)->name, ++preparation->named);
    drop_retired(preparation, *block);
  }
}
