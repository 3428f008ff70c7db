// Leaves the bodies of functions unread, and reads each into memory of its own later on.
#include "ir/edit.h"
#include "ir/mlir/locals.h"
#include "ir/mlir/reader.h"

// What the reader knew at a function that it passed over.
struct Unread {
  StrMap *functions;
  uint32_t depth, bytes;
};

enum { USUAL_BYTES_PER_NAME = 32 };

// Where the body that starts at `r->at` ends; 0 if it does not.
static size_t after_body(Reader *r) {
  size_t at = r->at + 1;
  for (size_t depth = 1; depth;) {
    at += strcspn(r->text.at + at, "{}\"/");
    char c = r->text.at[at];
    if (!c)
      return 0;
    depth = depth + (c == '{') - (c == '}');
    size_t next = c == '"' ? mlir_after_string(r, at) : c == '/' ? mlir_after_blanks(r, at) : at;
    at = next > at ? next : at + 1;
  }
  return at;
}

static bool lies_in_modules_alone(const Op *op) {
  do
    op = op_parent(op);
  while (op && op->code == OP_MODULE);
  return !op;
}

bool mlir_skip_body(Reader *r, Op *function) {
  size_t end = r->is_lazy && lies_in_modules_alone(function) ? after_body(r) : 0;
  if (!end)
    return false;
  struct Unread unread = {r->scope->functions, r->depth, (uint32_t)(end - r->at)};
  mlir_op_syntax(r)->unread = arena_copy(r->arena, &unread, sizeof unread);
  op_add_region(r->ir, function);
  mlir_take(r, end);
  return true;
}

// The names in a function must avoid those of the values around it, which lowering may add to, and
// its loops may need a fir.local.
static bool has_independent_functions(const Op *module) {
  region_each_block (block, module->regions[0])
    block_each_op (op, block) {
      bool is_inert = op->code == OP_OTHER && !op->result_count && !mlir_is_local(op) &&
                      !str_starts_with(mlir_op_name(op), "affine.");
      if (op->code == OP_MODULE ? !has_independent_functions(op) : op->code != OP_FUNC && !is_inert)
        return false;
    }
  return true;
}

Op *mlir_read_lazily(Ir *ir, Str text) {
  Reader r = mlir_reader(ir, text, 0);
  r.is_lazy = true;
  Op *module = mlir_read_file(&r);
  if (has_independent_functions(module))
    return module;
  *ir = (Ir){.arena = ir->arena};
  return mlir_read(ir, text);
}

Op *mlir_read_unread(Ir *ir, const Op *function) {
  MlirFile *file = ir->mlir = ir->outer->mlir;
  const struct Unread *unread = function->syntax->unread;
  ir->pool = expr_pool_new(ir->arena);
  Reader r = mlir_reader(ir, file->text, function->position);
  r.depth = unread->depth;
  r.expansion = file->expansion;
  map_reserve(r.arena, &r.bindings.short_names, unread->bytes / USUAL_BYTES_PER_NAME);
  Op *module = op_new(ir, OP_MODULE, NULL, 0);
  Block *body = mlir_add_block(&r, op_add_region(ir, module));
  Scope scope;
  mlir_open_scope(&r, &scope, body->region);
  scope.functions = unread->functions;
  mlir_read_operation(&r, body);
  mlir_finish_reading(&r, module);
  mlir_index_width(&r, module, ir_index_type(ir)->width);
  return module;
}
