#include "ir/mlir/globals.h"

#include "ir/mlir/nests.h"
#include "ir/mlir/reader.h"

// Without its dialect.
static Str short_name(const Op *op) {
  Str name = mlir_op_name(op);
  size_t start = name.length;
  while (start && name.at[start - 1] != '.')
    start--;
  return (Str){name.at + start, name.length - start};
}

// ---- Symbols in text ----

// Takes the string or the word at `*at`, and gives it without quotes.
static Str take_name(Str text, size_t *at) {
  bool is_quoted = *at < text.length && text.at[*at] == '"';
  size_t start = *at + is_quoted, end = start;
  while (end < text.length && (is_quoted ? text.at[end] != '"' : mlir_is_word_char(text.at[end])))
    end += is_quoted && text.at[end] == '\\' && end + 1 < text.length ? 2 : 1;
  *at = end + is_quoted;
  return (Str){text.at + start, end - start};
}

// Goes on to just after the next `@` outside of strings. `*depth` counts the open brackets.
static bool find_symbol(Str text, size_t *at, int *depth) {
  while (*at < text.length) {
    char next = text.at[*at];
    if (next == '"') {
      take_name(text, at);
      continue;
    }
    ++*at;
    if (next == '@')
      return true;
    *depth += (next == '(' || next == '{') - (next == ')' || next == '}');
  }
  return false;
}

static Str attribute_named(const OpSyntax *syntax, const char *name) {
  const AttributeVec *lists[] = {&syntax->properties, &syntax->attributes};
  for (size_t i = 0; i < countof(lists); i++)
    vec_each (attribute, lists[i])
      if (str_is(attribute->name, name))
        return attribute->value;
  return (Str){0};
}

// Empty if it defines none.
static Str symbol_name(const Op *op) {
  const OpSyntax *syntax = mlir_own_syntax(op);
  if (op->code != OP_OTHER)
    return op->code == OP_FUNC ? op->data.callee : op->code == OP_MODULE ? syntax->name : (Str){0};
  size_t at = 0;
  Str stated = attribute_named(syntax, "sym_name");
  if (stated.length)
    return take_name(stated, &at);
  if (!syntax->is_verbatim || op->result_count || mlir_is_call(op))
    return (Str){0};
  for (int depth = 0; find_symbol(syntax->text, &at, &depth);)
    if (!depth)
      return take_name(syntax->text, &at);
  return (Str){0};
}

static void add_references(Arena *arena, Str text, RelocationVec *references) {
  size_t at = 0;
  for (int depth = 0; find_symbol(text, &at, &depth);) {
    Text path = {.arena = arena};
    text_add(&path, take_name(text, &at));
    while (at < text.length && str_starts_with((Str){text.at + at, text.length - at}, "::@")) {
      at += strlen("::@");
      text_put(&path, "::");
      text_add(&path, take_name(text, &at));
    }
    vec_push(arena, references, (Relocation){.name = text_str(&path)});
  }
}

void mlir_add_references(Arena *arena, const Op *op, RelocationVec *references) {
  const OpSyntax *syntax = mlir_own_syntax(op);
  if (op->code == OP_CALL)
    vec_push(arena, references, (Relocation){.name = op->data.callee});
  if (op->code != OP_OTHER)
    return;
  if (syntax->is_verbatim)
    add_references(arena, syntax->text, references);
  vec_each (property, &syntax->properties)
    add_references(arena, property->value, references);
  vec_each (attribute, &syntax->attributes)
    add_references(arena, attribute->value, references);
}

// ---- Kinds of operations ----

bool mlir_is_call(const Op *op) {
  return op->code == OP_CALL ||
         (op->code == OP_OTHER &&
          mlir_is_among(short_name(op), "call call_indirect call_opaque invoke dispatch "
                                        "launch_func kernel_launch FunctionCall"));
}

bool mlir_takes_address(const Op *op) {
  return mlir_is_among(short_name(op), "constant address_of addressof");
}

// For each thread or task, these run each region at most once. A wrapper of OpenMP leaves the
// repetition to the omp.loop_nest inside it.
static const char runs_once[] =
    "omp.parallel omp.wsloop omp.simd omp.distribute omp.taskloop omp.loop omp.single omp.master "
    "omp.masked omp.critical omp.ordered.region omp.sections omp.section omp.task omp.taskgroup "
    "omp.target omp.target_data omp.teams omp.workshare omp.workshare.loop_wrapper "
    "omp.atomic.update omp.atomic.capture acc.parallel acc.kernels acc.serial acc.data "
    "acc.host_data acc.atomic.update acc.atomic.capture gpu.launch gpu.warp_execute_on_lane_0 "
    "async.execute memref.alloca_scope memref.generic_atomic_rmw vector.mask shape.assuming "
    "emitc.if emitc.switch emitc.expression spirv.mlir.selection spirv.mlir.loop tosa.cond_if";

bool mlir_may_hide_loop(const Op *op) {
  bool has_code = false;
  for (uint32_t i = 0; i < op->region_count; i++)
    has_code |= op->regions[i]->first != NULL;
  bool is_modelled = op->code != OP_OTHER && op->code != OP_FUNC && op->code != OP_MODULE;
  return has_code && !is_modelled && !mlir_is_among(mlir_op_name(op), runs_once) &&
         !mlir_shared_nest(op).rank;
}

static bool is_function(const Op *op) {
  return op->code == OP_FUNC || (op->code == OP_OTHER && str_is(short_name(op), "func"));
}

#define op_each_child(child, op)                                                                   \
  for (uint32_t region_ = 0; region_ < (op)->region_count; region_++)                              \
    region_each_block (block_, (op)->regions[region_])                                             \
      block_each_op (child, block_)

bool mlir_is_symbol_table(const Op *op) {
  return op->code == OP_MODULE ||
         (op->code == OP_OTHER && op->region_count && str_is(short_name(op), "module"));
}

bool mlir_is_member(const Op *op) {
  const Op *parent = op->block ? op->block->region->parent : NULL;
  return parent && mlir_is_symbol_table(parent) &&
         (is_function(op) || mlir_is_symbol_table(op) || symbol_name(op).length);
}

Str mlir_definition_name(const Op *op) {
  Str name = symbol_name(op);
  return name.length || op->code == OP_FUNC ? name : mlir_op_name(op);
}

void mlir_each_op(const Op *definition, void (*visit)(void *context, const Op *op), void *context) {
  bool may_have_members = mlir_is_symbol_table(definition);
  op_each_child(op, definition) {
    if (may_have_members && mlir_is_member(op))
      continue;
    visit(context, op);
    mlir_each_op(op, visit, context);
  }
}

// ---- Lists ----

static bool is_definition(const Op *op) {
  if (is_function(op))
    return op->region_count && op->regions[0]->first;
  op_each_child(child, op) {
    if ((child->region_count || child->edge_count || mlir_is_call(child)) && !mlir_is_member(child))
      return true;
  }
  return false;
}

static void list_definitions(Arena *arena, const Op *op, OpVec *found) {
  if (is_definition(op))
    vec_push(arena, found, (Op *)op);
  if (!mlir_is_symbol_table(op))
    return;
  op_each_child(child, op) {
    if (mlir_is_member(child))
      list_definitions(arena, child, found);
  }
}

OpVec mlir_definitions(Arena *arena, const Op *root) {
  OpVec found = {0};
  list_definitions(arena, root, &found);
  return found;
}

typedef struct {
  Arena *arena;
  DeclarationVec all;
  uint32_t definition_count;
  RelocationVec references;
} Lister;

static void note_references(void *context, const Op *op) {
  Lister *lister = context;
  mlir_add_references(lister->arena, op, &lister->references);
}

static bool is_private(const Op *op) {
  Str text = mlir_own_syntax(op)->text;
  return str_is(text, "private") || str_starts_with(text, " private ") ||
         str_starts_with(text, " internal ");
}

// Whatever is no function is taken as a variable that holds the addresses of all that it names.
static void declare(Lister *lister, const Op *op, Str path, bool is_nested) {
  Declaration declaration = {path, SYMBOL_FUNCTION, LINKAGE_UNDEFINED, .definition = NO_DEFINITION};
  if (is_definition(op)) {
    declaration.definition = lister->definition_count++;
    declaration.linkage =
        is_nested || !is_function(op) || is_private(op) ? LINKAGE_LOCAL : LINKAGE_STRONG;
    declaration.is_kept = !is_function(op) || (is_nested && !is_private(op));
  } else if (!is_function(op)) {
    lister->references = (RelocationVec){0};
    note_references(lister, op);
    mlir_each_op(op, note_references, lister);
    declaration.kind = SYMBOL_VARIABLE;
    declaration.linkage = LINKAGE_LOCAL;
    declaration.is_kept = true;
    declaration.relocations = lister->references;
  }
  if (op->code != OP_MODULE || declaration.kind == SYMBOL_FUNCTION)
    vec_push(lister->arena, &lister->all, declaration);
}

// `scope` is the path of the table, with `::` after it. One without a name goes by its position.
static void declare_members(Lister *lister, const Op *table, Str scope) {
  op_each_child(op, table) {
    if (!mlir_is_member(op))
      continue;
    Text path = {.arena = lister->arena};
    text_add(&path, scope);
    text_add(&path, symbol_name(op));
    if (path.length == scope.length)
      text_format(&path, "#%u", op->position);
    declare(lister, op, str_copy(lister->arena, text_str(&path)), scope.length);
    if (mlir_is_symbol_table(op)) {
      text_put(&path, "::");
      declare_members(lister, op, text_str(&path));
    }
  }
}

DeclarationVec mlir_declarations(Arena *arena, const Op *root) {
  Lister lister = {.arena = arena};
  declare(&lister, root, STR("#"), false);
  declare_members(&lister, root, (Str){0});
  return lister.all;
}
