// Reads the structure of a file: operations in either form, blocks and regions.
#include "ir/mlir/reader.h"
#include "ir/verify.h"

// A verbatim operation has as many results as its text names.
enum { MAX_NAMED_RESULTS = 1 << 16 };

OpSyntax *mlir_op_syntax(Reader *r) {
  Op *op = r->state->op;
  if (!op->syntax) {
    op->syntax = arena_new(r->arena, OpSyntax);
    op->syntax->code = op->code;
  }
  return op->syntax;
}

OpStateLists *mlir_lists(Reader *r) {
  if (!r->state->lists)
    r->state->lists = arena_new(r->arena, OpStateLists);
  return r->state->lists;
}

// ---- The generic form ----

// Moves the next `count` operands, from `*next` on, to an edge.
static void move_to_edge(Reader *r, Op *op, Edge *edge, uint32_t *next, int64_t count) {
  if (count < 0 || count > r->uses.count - *next)
    mlir_refuse(r, op->position, "the operand segment sizes do not fit the operands");
  while (count--)
    edge_add_argument(r->ir, op, edge, r->uses.at[(*next)++].value);
}

// The generic form of a branch lists the arguments of its edges among its operands.
static void split_edge_arguments(Reader *r, Op *op) {
  const OpState *state = r->state;
  uint32_t kept = op->code != OP_JUMP && mlir_operand_count(r), next = state->first_use + kept;
  if (op->code != OP_JUMP && mlir_lists(r)->segments.count != 3)
    mlir_refuse(r, op->position, "'%s' needs three operandSegmentSizes", op_code_name(op->code));
  for (uint32_t i = 0; i < op->edge_count; i++) {
    int64_t count = op->code == OP_JUMP     ? r->uses.count - next
                    : !i                    ? mlir_lists(r)->segments.at[1]
                    : op->code == OP_BRANCH ? mlir_lists(r)->segments.at[2]
                    : i <= mlir_lists(r)->case_segments.count
                        ? mlir_lists(r)->case_segments.at[i - 1]
                        : -1;
    move_to_edge(r, op, &op->edges[i], &next, count);
  }
  if (next != r->uses.count)
    mlir_refuse(r, op->position, "the operand segment sizes do not fit the operands");
  r->uses.count = state->first_use + kept;
}

static void read_generic(Reader *r, Op *op) {
  mlir_read_operand_list(r, "()", NULL);
  if (mlir_peek(r) == '[')
    mlir_each_item (r, "[]")
      op_add_edge(r->ir, op, mlir_read_block_name(r));
  r->state->has_old_properties = mlir_peek(r) != '<';
  mlir_read_properties(r);
  if (mlir_peek(r) == '(')
    mlir_each_item (r, "()")
      mlir_read_region(r, op, NULL);
  mlir_read_attributes(r);
  mlir_require_properties(r, op);
  mlir_read_operation_type(r, op);
  if (op->code == OP_JUMP || op->code == OP_BRANCH || op->code == OP_SWITCH)
    split_edge_arguments(r, op);
}

// ---- Operations ----

// Returns how many results they name.
static uint32_t read_result_names(Reader *r) {
  uint32_t total = 0;
  if (mlir_peek(r) != '%')
    return total;
  do {
    Str name = mlir_read_value_name(r);
    int64_t count = mlir_accept(r, ":") ? mlir_read_int64(r) : 1;
    if (count < 1 || count > MAX_NAMED_RESULTS - total)
      mlir_refuse(r, mlir_position(r, name), "an operation may name 1 to %d results",
                  MAX_NAMED_RESULTS);
    vec_push(r->arena, &r->result_groups, (ResultGroup){name, (uint32_t)count});
    total += (uint32_t)count;
  } while (mlir_accept(r, ","));
  mlir_expect(r, "=");
  return total;
}

// A name without a dot is in the default dialect of the operation around it. That of a verbatim
// operation is not known, so there the name stays as it is.
static OpCode find_code(Reader *r, Str *name, bool is_generic) {
  const SyntaxRow *row = strmap_get(&r->file->codes, *name);
  if (!memchr(name->at, '.', name->length)) {
    const Op *parent = r->scope->region->parent;
    if (is_generic || parent->code == OP_OTHER)
      return OP_OTHER;
    if (str_is(*name, "unrealized_conversion_cast"))
      *name = STR("builtin.unrealized_conversion_cast");
    else if (mlir_is_among(*name, "constant call_indirect"))
      *name = str_is(*name, "constant") ? STR("func.constant") : STR("func.call_indirect");
    else if (!row)
      mlir_refuse(r, mlir_position(r, *name), "unknown operation '%.*s'%s", STR_ARG(*name),
                  mlir_is_among(*name, "define declare target source_filename")
                      ? "; this looks like LLVM IR, not MLIR"
                      : "");
  }
  return row ? (OpCode)(row - mlir_syntax) : OP_OTHER;
}

static void prepare_data(Reader *r, Op *op, Str name, bool is_generic) {
  if (op_is(op, TRAIT_HAS_MAP))
    op->data.affine = arena_new(r->arena, AffineData);
  if (op->code == OP_AFFINE_PARALLEL) {
    op->data.affine->parallel = arena_new(r->arena, AffineParallel);
  } else if (op->code == OP_FUNC) {
    mlir_op_syntax(r)->signature = arena_new(r->arena, Signature);
  } else if (op->code == OP_FIR_DO_LOOP || op->code == OP_FIR_DO_CONCURRENT_LOOP) {
    mlir_op_syntax(r)->clauses = arena_new(r->arena, Clauses);
  } else if (op->code == OP_OTHER) {
    mlir_op_syntax(r)->name = name;
    op->syntax->form = is_generic ? NULL : mlir_form_named(name);
  } else if (str_starts_with(name, "index.")) {
    mlir_op_syntax(r)->name = name;
    op->syntax->form = &mlir_index_dialect_form;
  }
}

static void take_operands(Reader *r, Op *op) {
  op->operand_count = mlir_operand_count(r);
  op->operands = arena_take(r->arena, op->operand_count * sizeof(Value *));
  for (uint32_t i = 0; i < op->operand_count; i++)
    op->operands[i] = r->uses.at[r->state->first_use + i].value;
}

static void check_segments(Reader *r, const Op *op) {
  const MixedVec *given = r->state->lists ? &r->state->lists->segments : NULL;
  if (!given || !given->count)
    return;
  MixedVec actual = mlir_segments(r->arena, op);
  if (given->count != actual.count || memcmp(given->at, actual.at, actual.count * sizeof(int64_t)))
    mlir_refuse(r, op->position, "the groups of operands do not fit this '%s'",
                op_code_name(op->code));
}

static void name_results(Reader *r, Op *op, uint32_t first_group) {
  uint32_t named = r->state->named_results;
  if (named && named != op->result_count)
    mlir_refuse(r, op->position, "%u results are named, but '%.*s' has %u", named,
                STR_ARG(mlir_op_name(op)), op->result_count);
  Value **next = op->results;
  for (uint32_t i = first_group; i < r->result_groups.count; i++) {
    ResultGroup group = r->result_groups.at[i];
    mlir_define(r, group.name, next, group.count);
    next += group.count;
  }
  r->result_groups.count = first_group;
}

static void read_after_name(Reader *r, Op *op, bool is_generic) {
  const CustomForm *form = mlir_syntax[op->code].form;
  if (is_generic)
    read_generic(r, op);
  else
    (op->syntax && op->syntax->form ? op->syntax->form : form)->read(r, op);
  if (mlir_sees(r, "loc")) {
    mlir_op_syntax(r)->location = mlir_read_location(r);
    *map_slot(r->file->arena, &r->file->locations, op->position) = &op->syntax->location;
  }
  take_operands(r, op);
  if (form->finish)
    form->finish(r, op);
  check_segments(r, op);
}

void mlir_read_operation(Reader *r, Block *block) {
  uint32_t first_group = r->result_groups.count;
  OpState state = {.first_use = r->uses.count,
                   .first_block = r->ir->block_count,
                   .named_results = read_result_names(r)},
          *outer = r->state;
  size_t position = r->at;
  bool is_generic = mlir_peek(r) == '"';
  Str name = is_generic ? mlir_read_string(r) : mlir_read_word(r, "an operation");
  if (!name.length)
    mlir_refuse(r, position, "an operation needs a name");
  Op *op = state.op = op_new(r->ir, find_code(r, &name, is_generic), NULL, 0);
  // A verbatim operation such as vector.mask may use a result that has no name in its region.
  if (!state.named_results && !is_generic && block->region->parent->code == OP_OTHER &&
      op_traits(op) & TRAIT_PURE)
    op->code = OP_OTHER;
  r->file->has_affine |= str_starts_with(name, "affine.");
  op->position = (uint32_t)position;
  op_insert(op, block, NULL);

  r->state = &state;
  prepare_data(r, op, name, is_generic);
  read_after_name(r, op, is_generic);
  name_results(r, op, first_group);
  r->uses.count = state.first_use;
  r->state = outer;
}

// ---- Blocks and regions ----

static void add_parameters(Reader *r, Block *block, const ParameterVec *parameters) {
  vec_each (parameter, parameters)
    block_add_parameter(r->ir, block, parameter->type);
  for (uint32_t i = 0; i < parameters->count; i++) {
    const Parameter *parameter = &parameters->at[i];
    mlir_define(r, parameter->name, &block->parameters.at[i], 1);
    if (parameter->location.length)
      *map_slot(r->file->arena, &r->file->parameter_locations, (uintptr_t)parameter->name.at) =
          arena_copy(r->file->arena, &parameter->location, sizeof(Str));
  }
}

static void read_label(Reader *r, Region *region) {
  size_t position = r->at;
  Block *block = mlir_read_block_name(r);
  if (block->region)
    mlir_refuse(r, position, "the block '%.*s' is defined twice", STR_ARG(block->name));
  block->position = (uint32_t)position;
  block_insert(block, region, NULL);
  ParameterVec parameters = {0};
  if (mlir_peek(r) == '(') {
    mlir_each_item (r, "()") {
      mlir_read_parameter(r, &parameters, NULL);
      vec_last(&parameters).type = mlir_read_colon_type(r);
      vec_last(&parameters).location = mlir_read_location(r);
    }
  }
  mlir_expect(r, ":");
  add_parameters(r, block, &parameters);
}

Block *mlir_add_block(Reader *r, Region *region) {
  Block *block = block_new(r->ir);
  block->position = (uint32_t)r->at;
  block_insert(block, region, NULL);
  return block;
}

// Which of its operands a generic OTHER passes along an edge is not known, so the arguments are
// values that nothing is known of.
static void fill_edges(Reader *r, Op *op) {
  for (Edge *edge = op->edges; edge < op->edges + op->edge_count; edge++) {
    mlir_expand(r, sizeof(Op) * edge->to->parameters.count);
    vec_each (parameter, &edge->to->parameters) {
      Op *source = op_new(r->ir, OP_OTHER, NULL, 0);
      edge_add_argument(r->ir, op, edge, op_add_result(r->ir, source, (*parameter)->type));
    }
  }
}

// An unknown operation that ends a block is its terminator, unless the block needs none.
static void mark_terminators(Reader *r, const Region *region) {
  OpCode parent = region->parent->code;
  if (parent == OP_MODULE || parent == OP_IN_PARALLEL || parent == OP_FIR_DO_CONCURRENT_LOOP)
    return;
  region_each_block (block, region) {
    Op *last = block->last;
    if (!last || last->code != OP_OTHER || last->flags & FLAGS_PURE)
      continue;
    last->flags |= FLAG_TERMINATOR;
    if (!last->syntax->is_verbatim && last->edge_count)
      fill_edges(r, last);
  }
}

static Region *read_blocks(Reader *r, Op *op, const ParameterVec *parameters) {
  mlir_enter(r);
  mlir_expect(r, "{");
  Region *region = op_add_region(r->ir, op);
  Scope scope;
  mlir_open_scope(r, &scope, region);
  if (parameters && parameters->count) {
    if (mlir_peek(r) == '^')
      mlir_refuse(r, r->at, "the first block has no label when the operation names its arguments");
    add_parameters(r, mlir_add_block(r, region), parameters);
  }
  while (!mlir_accept(r, "}")) {
    if (mlir_peek(r) == '^')
      read_label(r, region);
    else if (r->at == r->text.length)
      mlir_expected(r, "'}'");
    else
      mlir_read_operation(r, region->last ? region->last : mlir_add_block(r, region));
  }
  mlir_close_scope(r);
  mlir_leave(r);
  return region;
}

Region *mlir_read_region(Reader *r, Op *op, const ParameterVec *parameters) {
  Region *region = read_blocks(r, op, parameters);
  mark_terminators(r, region);
  return region;
}

void mlir_read_body(Reader *r, Op *op, const ParameterVec *parameters, OpCode terminator) {
  Region *region = read_blocks(r, op, parameters);
  Block *block = region->last ? region->last : mlir_add_block(r, region);
  if (block->last && op_traits(block->last) & TRAIT_TERMINATOR)
    return;
  Op *end = op_new(r->ir, terminator, NULL, 0);
  end->position = op->position;
  op_insert(end, block, NULL);
  if (terminator == OP_IN_PARALLEL)
    mlir_add_block(r, op_add_region(r->ir, end));
}

// ---- Files ----

static void read_resources(Reader *r) {
  size_t start = r->at;
  mlir_take(r, mlir_after_group(r, start));
  vec_push(r->arena, &r->file->resources, mlir_text_since(r, start));
}

static void read_top_level(Reader *r, Block *body) {
  while (r->at < r->text.length) {
    // The module that the output puts around the operations counts as a level of nesting.
    r->depth = !mlir_sees(r, "module") && !mlir_sees(r, "builtin.module") &&
               !mlir_sees(r, "\"builtin.module\"");
    if (mlir_peek(r) == '#' || mlir_peek(r) == '!')
      mlir_read_alias_definition(r);
    else if (mlir_sees(r, "{-#"))
      read_resources(r);
    else
      mlir_read_operation(r, body);
  }
}

static void check_is_text(Reader *r, size_t start) {
  Str text = {r->text.at + start, r->text.length - start};
  if (r->text.length > INT32_MAX)
    fail(r->arena->failure, FAILURE_LIMIT, NO_POSITION, "the input may have at most 2 GiB");
  if (str_starts_with(text, "ML\xefR"))
    mlir_refuse(r, start, "this is MLIR bytecode; mlir-opt turns it into text");
  if (str_starts_with(text, "\xff\xfe") || str_starts_with(text, "\xfe\xff"))
    mlir_refuse(r, start, "this is UTF-16; save it as UTF-8");
  const char *nul = text.length ? memchr(text.at, '\0', text.length) : NULL;
  if (nul)
    mlir_refuse(r, (size_t)(nul - r->text.at), "a NUL byte: the input is not text");
}

void mlir_finish_reading(Reader *r, Op *module) {
  mlir_close_scope(r);
  mlir_share_types(r);
  ir_verify_around_functions(r->ir, module);
  mlir_check_waiting_calls(r);
  r->file->expansion = r->expansion;
}

Op *mlir_read_file(Reader *r) {
  Ir *ir = r->ir;
  r->end = r->text.length - str_without_byte_order_mark(r->text).length;
  r->at = mlir_after_blanks(r, r->end);
  check_is_text(r, r->end);
  if (!ir->pool)
    ir->pool = expr_pool_new(ir->arena);
  r->file->text = r->text;
  r->file->has_data_layout = strstr(r->text.at, "dl_spec");
  mlir_index_names(r->arena, &r->file->codes);
  Op *module = op_new(ir, OP_MODULE, NULL, 0);
  Block *body = mlir_add_block(r, op_add_region(ir, module));
  Scope scope;
  mlir_open_scope(r, &scope, body->region);
  read_top_level(r, body);
  if (body->first && body->first == body->last && body->first->code == OP_MODULE) {
    module = body->first;
    op_unlink(module);
  }
  mlir_finish_reading(r, module);
  // The generic form states the layout after the body, so a file that has one is read twice.
  uint32_t width = mlir_index_width(r, module, DEFAULT_INDEX_WIDTH);
  if (width == ir_index_type(ir)->width)
    return module;
  Type index = *ir->index_type;
  index.width = width;
  ir->index_type = arena_copy(r->arena, &index, sizeof index);
  ir->mlir = NULL;
  Reader again = mlir_reader(ir, r->text, 0);
  again.is_lazy = r->is_lazy;
  return mlir_read_file(&again);
}

Op *mlir_read(Ir *ir, Str text) {
  Reader r = mlir_reader(ir, text, 0);
  return mlir_read_file(&r);
}
