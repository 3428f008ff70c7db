// A fir.local is an operation that we do not know, so this reads its properties or its text.
#include "ir/mlir/locals.h"

#include "ir/edit.h"
#include "ir/mlir/syntax.h"
#include "ir/regions.h"

// Without an `@` or quotes.
static Str bare_symbol(Str spelling) {
  size_t start = 0, end;
  while (start < spelling.length && strchr("@\"", spelling.at[start]))
    start++;
  for (end = start; end < spelling.length && !strchr("\" :", spelling.at[end]);)
    end++;
  return (Str){spelling.at + start, end - start};
}

static Str symbol_of(const OpSyntax *syntax) {
  vec_each (property, &syntax->properties)
    if (str_is(property->name, "sym_name"))
      return bare_symbol(property->value);
  const char *at = syntax->is_verbatim ? strchr(syntax->text.at, '@') : NULL;
  return at ? bare_symbol(str_from(at)) : (Str){0};
}

bool mlir_is_local(const Op *op) {
  return op->code == OP_OTHER && !op->result_count && str_is(mlir_op_name(op), "fir.local");
}

StrMap mlir_index_locals(Arena *arena, const Op *root) {
  StrMap locals = {0};
  for (Op *op = op_walk_next(root, root); op;
       op = op->code == OP_MODULE ? op_walk_next(op, root) : op_walk_past(op, root))
    if (mlir_is_local(op))
      *strmap_slot(arena, &locals, symbol_of(op->syntax)) = op;
  return locals;
}

uint32_t mlir_local_count(const Op *loop) {
  return mlir_clauses(loop)->local_symbols.count;
}

// The custom form has only the regions in use, each after its keyword.
static Block *block_named(const Op *local, uint32_t generic_index, const char *keyword) {
  if (!local->syntax->is_verbatim)
    return generic_index < local->region_count ? op_body(local, generic_index) : NULL;
  const char *at = local->syntax->text.at;
  for (uint32_t i = 0; i < local->region_count; i++, at += strlen(at) + 2) {
    const char *word = strrchr(at, ' ');
    if (word && !strcmp(word + 1, keyword))
      return op_body(local, i);
  }
  return NULL;
}

static bool is_usable(const Block *block, uint32_t parameters) {
  return !block || (!block->next && block->parameters.count == parameters && block->last &&
                    block->last->operand_count == parameters - 1);
}

bool mlir_local_recipe(const StrMap *locals, const Op *loop, uint32_t index, LocalRecipe *recipe) {
  const Op *local = strmap_get(locals, bare_symbol(mlir_clauses(loop)->local_symbols.at[index]));
  if (!local)
    return false;
  *recipe = (LocalRecipe){block_named(local, 0, "init"), block_named(local, 1, "copy"),
                          block_named(local, 2, "dealloc")};
  if (!is_usable(recipe->init, 2) || !is_usable(recipe->copy, 2) || !is_usable(recipe->dealloc, 1))
    return false;
  bool is_reference = loop->operands[3 * loop_dimensions(loop) + index]->type->element;
  return is_reference || (recipe->init && !recipe->init->parameters.at[1]->use_count);
}
