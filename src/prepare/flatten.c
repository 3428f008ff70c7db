// Structured operations are taken apart by prepare/unnest.h; here is what becomes of all the
// others.
#include "prepare/flatten.h"

#include "base/limits.h"
#include "ir/mlir/fortran_names.h"
#include "ir/mlir/globals.h"
#include "ir/mlir/nests.h"
#include "ir/mlir/shapes.h"
#include "prepare/unnest.h"

typedef struct {
  Unnester u; // first, so that its callbacks find the rest
  Flat *flat;
  Arena *arena;
  const Op *definition;
  const Locator *locator;
  const Focus *focus; // or NULL
  StrMap header_names;
  Map blocks;              // the copies of those that edges lead to
  uint32_t first_own_slot; // older operations are outside the unknown operation being copied
} Flattener;

static const Type pointer_type = {.kind = TYPE_POINTER, .width = 64, .text = {"ptr", 3}};

// What follows the name of a reference or memref type; empty for any other type.
static Str referent(const Type *type) {
  static const char *const prefixes[] = {"!fir.ref<", "!fir.heap<", "!fir.ptr<", "memref<"};
  for (size_t i = 0; type->kind == TYPE_OTHER && i < countof(prefixes); i++)
    if (str_starts_with(type->text, prefixes[i]))
      return (Str){type->text.at + strlen(prefixes[i]), type->text.length - strlen(prefixes[i])};
  return (Str){0};
}

// The size of the one integer that a reference or a memref holds; 0 if it holds anything else.
static uint32_t referent_bytes(const Type *type) {
  Str text = referent(type);
  if (str_is(text, "index>"))
    return (type->element->width + 7) / 8;
  uint32_t width = 0, end = 1;
  for (; end < text.length && end < 6 && text.at[end] >= '0' && text.at[end] <= '9'; end++)
    width = width * 10 + (uint32_t)(text.at[end] - '0');
  return end + 1 == text.length && text.at[0] == 'i' ? (width + 7) / 8 : 0;
}

static const Type *copy_type(Ir *ir, const Type *type) {
  if (type_is_integer_or_index(type))
    return ir_integer_type(ir, type->width);
  return referent(type).length ? &pointer_type : type;
}

static const Type *type_hook(Unnester *u, const Type *type) {
  return copy_type(u->b.ir, type);
}

static void link_values(Flat *flat, Value *original, Value *copy) {
  Arena *arena = flat->function.ir->arena;
  copy->name = original->name;
  copy->attributes = original->attributes;
  *map_slot(arena, &flat->values, original->id) = copy;
  if (copy->width)
    *map_slot(arena, &flat->value_origins, copy->id) = original;
}

Value *flat_value(const Flat *flat, const Value *original) {
  return map_get(&flat->values, original->id);
}

// Constants are copied when they are first needed, and into no block.
static Value *value_or_constant(Flat *flat, const Value *original) {
  Value *copy = flat_value(flat, original);
  if (copy || !value_constant(original))
    return copy;
  Ir *ir = flat->function.ir;
  copy = ir_constant(ir, copy_type(ir, original->type), *value_constant(original));
  *map_slot(ir->arena, &flat->values, original->id) = copy;
  return copy;
}

// Each original has a value of its own in the copy, which takes its name.
static void bind(Unnester *u, Value *original, Value *value) {
  Flat *flat = ((Flattener *)u)->flat;
  if (value->owner != u->b.block || value->name.length || flat_original_value(flat, value))
    value = build_cast(&u->b, OP_COPY, value, value->type);
  link_values(flat, original, value);
}

// An operation that may do anything to memory, and so gives a new result each time.
static Op *build_unknown(Builder *b, Value *const *operands, uint32_t count) {
  Op *op = build_op(b, OP_OTHER, operands, count);
  op->flags = FLAG_RETURNS;
  return op;
}

static void bind_unknown(Flattener *f, Value *const *originals, uint32_t count) {
  Op *op = count ? build_unknown(&f->u.b, NULL, 0) : NULL;
  for (uint32_t i = 0; i < count; i++)
    link_values(f->flat, originals[i],
                op_add_result(f->u.b.ir, op, type_hook(&f->u, originals[i]->type)));
}

// A value may be out of focus, or in the region of an unknown operation be defined only later.
static Value **copy_values(Flattener *f, Value *const *originals, uint32_t count) {
  Builder *b = &f->u.b;
  Value **copies = arena_take(f->arena, count * sizeof(Value *));
  for (uint32_t i = 0; i < count; i++) {
    copies[i] = value_or_constant(f->flat, originals[i]);
    if (!copies[i])
      copies[i] =
          op_add_result(b->ir, build_unknown(b, NULL, 0), copy_type(b->ir, originals[i]->type));
  }
  return copies;
}

static Value *const *operands_hook(Unnester *u, const Op *op) {
  Flattener *f = (Flattener *)u;
  *map_slot(f->arena, &f->flat->places, op->id) = u->b.block;
  return copy_values(f, op->operands, op->operand_count);
}

// Fortran counts its trips beforehand, here in a type that holds the count for any bounds.
static LoopControl fortran_loop_control(Builder *b, const Op *loop, Dimension d,
                                        bool is_inclusive) {
  const Type *wide = ir_integer_type(b->ir, 2 * d.step->width);
  Value *lower = build_resize(b, d.lower, wide, SIGNED);
  Value *upper = build_resize(b, d.upper, wide, SIGNED);
  Value *step = build_resize(b, d.step, wide, SIGNED), *zero = build_integer(b, wide, 0);
  Value *span = build_binary(b, OP_SUB, upper, lower, FLAG_NSW);
  span = build_binary(b, OP_ADD, span, step, FLAG_NSW);
  if (!is_inclusive) {
    Value *sign = build_select(b, build_compare(b, CMP_SLT, step, zero), build_integer(b, wide, -1),
                               build_integer(b, wide, 1));
    span = build_binary(b, OP_SUB, span, sign, FLAG_NSW);
  }
  if (loop->code == OP_FIR_ITERATE_WHILE) { // which has no trips with a step of 0
    Value *stands = build_compare(b, CMP_EQ, step, zero);
    span = build_select(b, stands, zero, span);
    step = build_select(b, stands, build_integer(b, wide, 1), step);
  }
  return (LoopControl){.start = d.lower,
                       .step = d.step,
                       .step_flags = FLAG_NSW,
                       .countdown = build_binary(b, OP_FLOOR_SDIV, span, step, 0),
                       .predicate = CMP_SGT,
                       .limit = zero};
}

static LoopControl loop_control_hook(Unnester *u, const Op *loop, uint32_t index,
                                     Dimension dimension) {
  (void)index;
  Builder *b = &u->b;
  if (op_is_fortran_loop(loop))
    return fortran_loop_control(b, loop, dimension, true);
  if (!value_constant(dimension.step)) {
    Value *is_positive = build_compare(b, loop_signedness(loop) == SIGNED ? CMP_SGT : CMP_UGT,
                                       dimension.step, build_integer(b, dimension.step->type, 0));
    build_op(b, OP_ASSUME, &is_positive, 1);
  }
  return upward_loop_control(loop, dimension);
}

static void name_block(Flattener *f, Block *block, Str name) {
  if (!f->locator)
    return;
  Text text = {.arena = f->arena};
  text_add(&text, name);
  while (!text.length || strmap_get(&f->header_names, text_str(&text))) {
    LineColumn at = f->locator->locate(f->locator->context, block->position);
    text_format(&text, "%s%u:%u", text.length ? "@" : "", at.line, at.column);
  }
  block->name = text_str(&text);
  *strmap_slot(f->arena, &f->header_names, block->name) = block;
}

static void note_header(Flattener *f, Op *loop, Block *header, Str name) {
  void **outermost = map_slot(f->arena, &f->flat->headers, loop->id);
  if (!*outermost)
    *outermost = header;
  *map_slot(f->arena, &f->flat->loop_origins, header->id) = loop;
  name_block(f, header, name);
}

static void copy_structured(Flattener *f, Op *op) {
  Op *branch = unnest(&f->u, op);
  if (op->code == OP_FIR_DO_CONCURRENT)
    op = op_body(op, 0)->last;
  if (op->code == OP_WHILE)
    note_header(f, op, branch->edges[0].to, (Str){0});
  for (uint32_t i = 0; op_is_counted_loop(op) && i < loop_dimensions(op); i++) {
    Value *variable = flat_value(f->flat, op_body(op, 0)->parameters.at[i]);
    note_header(f, op, variable->owner, variable->name);
  }
  if (op->code == OP_AFFINE_PARALLEL || op->code == OP_FORALL)
    bind_unknown(f, op->results, op->result_count);
}

static void add_results(Flattener *f, const Op *op, Op *copy) {
  for (uint32_t i = 0; i < op->result_count; i++)
    link_values(f->flat, op->results[i],
                op_add_result(f->u.b.ir, copy, type_hook(&f->u, op->results[i]->type)));
}

// An operation of which nothing is kept but its effects.
static Op *build_opaque(Builder *b, const Op *op, Value *const *operands) {
  Op *copy = build_op(b, op->code == OP_CALL ? OP_CALL : OP_OTHER, operands, op->operand_count);
  if (op->code == OP_CALL)
    copy->data.callee = op->data.callee;
  if (op->code == OP_CALL || op->code == OP_OTHER)
    copy->flags = op->flags & FLAGS_PURE;
  else
    copy->flags = op_traits(op) & TRAIT_PURE ? FLAGS_PURE : op->region_count ? 0 : FLAG_RETURNS;
  copy->flags |= fir_description_flags(op);
  return copy;
}

// The operation of LLVM that a cast of MLIR amounts to, or OP_OTHER.
static OpCode cast_code(const Op *op, const Type *from, const Type *to) {
  bool is_convert = op->code == OP_FIR_CONVERT;
  if (from->kind != to->kind || (to->kind != TYPE_INTEGER && to->kind != TYPE_POINTER))
    return OP_OTHER;
  if (from->width == to->width)
    return OP_COPY;
  if (from->width > to->width)
    return is_convert && to->width == 1 ? OP_OTHER : OP_TRUNC;
  bool is_unsigned = is_convert ? from->width == 1 || op->operands[0]->type->text.at[0] == 'u'
                                : op->code == OP_INDEX_CAST_UNSIGNED;
  return is_unsigned ? OP_ZEXT : OP_SEXT;
}

// The slot of a scalar goes to the entry block, wherever it was allocated.
static Op *build_slot(Flattener *f, const Op *op) {
  Builder at = f->u.b;
  uint32_t bytes = op->operand_count ? 0 : referent_bytes(op_result(op)->type);
  if (bytes)
    builder_at_start(&at, f->flat->function.body->first);
  Op *slot = build_op(&at, OP_SLOT, NULL, 0);
  slot->data.bytes = bytes;
  return slot;
}

static const Value *without_copies(const Value *address) {
  while (value_def_if(address, OP_COPY))
    address = address->def->operands[0];
  return address;
}

// What the last few operations have stored at `address`, or NULL. A Fortran loop variable that is
// passed to some procedure cannot be promoted, but the bounds of an inner loop read it at once.
static Value *just_stored(const Block *block, const Value *address, const Type *type) {
  address = without_copies(address);
  const Op *op = block->last;
  for (int i = 0; op && i < MAX_LOOKBACK; i++, op = op->previous) {
    if (!(op_traits(op) & TRAIT_WRITES))
      continue;
    const Value *target =
        op->code == OP_STORE && !op->flags ? without_copies(op->operands[1]) : NULL;
    if (target == address)
      return op->operands[0]->type == type ? op->operands[0] : NULL;
    if (!target || !value_def_if(target, OP_SLOT) || !value_def_if(address, OP_SLOT))
      break;
  }
  return NULL;
}

// An unknown operation may run its regions at any time, so what they touch of outer slots escapes.
static void expose_outer_slot(Flattener *f, Value *address) {
  const Value *root = without_copies(address);
  if (value_def_if(root, OP_SLOT) && root->def->id < f->first_own_slot)
    build_unknown(&f->u.b, &address, 1);
}

// The address of an element is some function of the memref and the subscripts.
static Op *build_access(Flattener *f, const Op *op, Value *const *operands) {
  Builder *b = &f->u.b;
  bool is_store = op_traits(op) & TRAIT_WRITES;
  Value *address = operands[is_store];
  uint32_t bytes = ((is_store ? operands[0] : op_result(op))->width + 7) / 8;
  if (!referent_bytes(op->operands[is_store]->type) || op->operand_count > 1U + is_store) {
    address =
        build_value(b, OP_OTHER, &pointer_type, operands + is_store, op->operand_count - is_store);
    address->def->flags = FLAGS_PURE;
  }
  expose_outer_slot(f, address);
  uint32_t flags = op->flags & FLAG_ORDERED;
  Value *stored = is_store || flags
                      ? NULL
                      : just_stored(b->block, address, copy_type(b->ir, op_result(op)->type));
  if (stored)
    return build_op(b, OP_COPY, &stored, 1);
  Op *access = is_store ? build_op(b, OP_STORE, (Value *[]){operands[0], address}, 2)
                        : build_op(b, OP_LOAD, &address, 1);
  access->data.access.bytes = bytes;
  access->flags = flags;
  return access;
}

static Op *build_dim(Flattener *f, const Op *op, Value *const *operands) {
  Builder *b = &f->u.b;
  DimSize known = mlir_dim_size(op);
  Value *size = known.value ? value_or_constant(f->flat, known.value) : NULL;
  if (known.literal != DYNAMIC)
    size = build_index(b, known.literal);
  return size && size->width == op_result(op)->width ? build_op(b, OP_COPY, &size, 1)
                                                     : build_opaque(b, op, operands);
}

static Op *build_counterpart(Flattener *f, const Op *op, Value *const *operands) {
  Builder *b = &f->u.b;
  switch (op->code) {
  case OP_INDEX_CAST:
  case OP_INDEX_CAST_UNSIGNED:
  case OP_FIR_CONVERT:
  case OP_FIR_DECLARE: {
    OpCode code = cast_code(op, operands[0]->type, copy_type(b->ir, op_result(op)->type));
    return code == OP_OTHER ? build_opaque(b, op, operands) : build_op(b, code, operands, 1);
  }
  case OP_FIR_ALLOCA:
  case OP_MEMREF_ALLOCA:
    return referent(op_result(op)->type).length ? build_slot(f, op) : build_opaque(b, op, operands);
  case OP_FIR_LOAD:
  case OP_FIR_STORE:
  case OP_MEMREF_LOAD:
  case OP_MEMREF_STORE:
  case OP_AFFINE_LOAD:
  case OP_AFFINE_STORE:
    return build_access(f, op, operands);
  case OP_MEMREF_DIM:
  case OP_TENSOR_DIM:
    return build_dim(f, op, operands);
  case OP_ASSERT:
    return build_op(b, OP_GUARD, operands, 1);
  default:
    break;
  }
  if (op->code < OP_POISON || op->code > OP_FPTOUI || op->result_count != 1 ||
      !op_result(op)->width)
    return build_opaque(b, op, operands);
  Op *copy = build_op(b, op->code, operands, op->operand_count);
  copy->flags = op->flags;
  copy->data = op->data;
  return copy;
}

static void copy_region(Flattener *f, const Region *region, Block *exit);

// Nothing flows out of a region but through memory, so one run that may or may not happen, with
// arguments of which nothing is known, stands for any number. Loops inside get no total from it.
static void copy_unknown_regions(Flattener *f, const Op *op) {
  Builder *b = &f->u.b;
  uint32_t first_own_slot = f->first_own_slot;
  for (uint32_t i = 0; i < op->region_count; i++) {
    if (!op_body(op, i))
      continue;
    Block *entry = unnest_block(&f->u, NULL, 0), *exit = unnest_block(&f->u, NULL, 0);
    Op *fork = build_op(b, OP_FORK, NULL, 0);
    build_edge(b, fork, entry, NULL);
    build_edge(b, fork, exit, NULL);
    unnest_enter(&f->u, entry, NULL);
    f->first_own_slot = b->ir->op_count;
    bind_unknown(f, op_body(op, i)->parameters.at, op_body(op, i)->parameters.count);
    copy_region(f, op->regions[i], exit);
    unnest_enter(&f->u, exit, NULL);
    b->position = op->position;
  }
  f->first_own_slot = first_own_slot;
}

// The loops of `op` from `dimension` inwards, with the iterations of all threads. Any thread may
// run the next iteration, so as in an unknown region nothing that one leaves in memory is kept.
static void copy_shared_nest(Flattener *f, Op *op, Value *const *operands, uint32_t dimension) {
  Builder *b = &f->u.b;
  SharedNest nest = mlir_shared_nest(op);
  if (dimension == nest.rank) {
    uint32_t first_own_slot = f->first_own_slot;
    Block *exit = unnest_block(&f->u, NULL, 0);
    f->first_own_slot = build_unknown(b, NULL, 0)->id;
    copy_region(f, op->regions[0], exit);
    f->first_own_slot = first_own_slot;
    unnest_enter(&f->u, exit, NULL);
    b->position = op->position;
    return;
  }
  Value *const *bounds = operands + nest.first_bound + dimension;
  Dimension range = {bounds[0], bounds[nest.rank], bounds[2 * (size_t)nest.rank]};
  LoopControl control =
      fortran_loop_control(b, op, range, mlir_includes_upper_bound(op, dimension));
  Block *header = unnest_block(&f->u, NULL, 0);
  Block *body = unnest_block(&f->u, NULL, 0), *exit = unnest_block(&f->u, NULL, 0);
  Value *variable = block_add_parameter(b->ir, header, control.start->type);
  Value *left = block_add_parameter(b->ir, header, control.countdown->type);
  build_jump(b, header, (Value *[]){control.start, control.countdown});
  unnest_enter(&f->u, header, NULL);
  Value *original = op_body(op, 0)->parameters.at[dimension];
  link_values(f->flat, original, variable);
  note_header(f, op, header, original->name);
  build_branch(b, build_compare(b, control.predicate, left, control.limit), body, NULL, exit, NULL);
  unnest_enter(&f->u, body, NULL);
  copy_shared_nest(f, op, operands, dimension + 1);
  build_jump(b, header,
             (Value *[]){build_binary(b, OP_ADD, variable, control.step, control.step_flags),
                         build_binary(b, OP_SUB, left, build_integer(b, left->type, 1), FLAG_NSW)});
  unnest_enter(&f->u, exit, NULL);
}

static void summarize(Flattener *f, const Op *op) {
  Builder *b = &f->u.b;
  const Op *last = b->block->last;
  if (!(op_traits(op) & TRAIT_PURE) && !(last && last->code == OP_OTHER && !last->flags))
    build_op(b, OP_OTHER, NULL, 0);
  for (uint32_t i = 0; i < op->result_count; i++) {
    const ValueAttributes *attributes = map_get(&f->focus->summaries, op->results[i]->id);
    if (attributes) {
      bind_unknown(f, &op->results[i], 1);
      op_result(b->block->last)->attributes = attributes;
    }
  }
}

static void copy_op(Flattener *f, Op *op) {
  Unnester *u = &f->u;
  u->b.position = op->position;
  if (op->code == OP_CONST && value_constant(op_result(op)))
    return;
  if (f->focus && !map_get(&f->focus->kept, op->id)) {
    summarize(f, op);
    return;
  }
  if (op_can_be_unnested(op)) {
    copy_structured(f, op);
    return;
  }
  Value *const *operands = operands_hook(u, op);
  Value **results = unfold_results(&u->b, op, operands);
  if (results) {
    for (uint32_t i = 0; i < op->result_count; i++)
      bind(u, op->results[i], results[i]);
  } else if (op->code == OP_EXECUTE_REGION) {
    Block *exit = unnest_block(u, op->results, op->result_count);
    copy_region(f, op->regions[0], exit);
    unnest_enter(u, exit, op->results);
  } else {
    add_results(f, op, build_counterpart(f, op, operands));
    if (mlir_shared_nest(op).rank && f->locator) // no pass asks about these
      copy_shared_nest(f, op, operands, 0);
    else
      copy_unknown_regions(f, op);
  }
}

// Shared outputs and local variables are unknown, and the variables that they come from escape.
static void bind_uncounted(Flattener *f, const Op *loop, const Block *body) {
  uint32_t rank = loop_dimensions(loop), count = body->parameters.count - rank;
  if (!count)
    return;
  build_unknown(&f->u.b, copy_values(f, loop->operands + loop->operand_count - count, count),
                count);
  bind_unknown(f, body->parameters.at + rank, count);
}

static void body_hook(Unnester *u, Block *block) {
  Flattener *f = (Flattener *)u;
  const Op *parent = block->region->parent, *end = terminator_of(block);
  if (parent->code == OP_FORALL || parent->code == OP_FIR_DO_CONCURRENT_LOOP)
    bind_uncounted(f, parent, block);
  bool has_members = parent == f->definition && mlir_is_symbol_table(parent);
  for (Op *op = block->first; op != end; op = op->next)
    if (!has_members || !mlir_is_member(op))
      copy_op(f, op);
}

// The copy of a block that an edge leads to. A new one joins `pending`.
static Block *target_of(Flattener *f, Block *original, BlockVec *pending) {
  void **slot = map_slot(f->arena, &f->blocks, original->id);
  if (!*slot) {
    Block *copy = *slot = unnest_block(&f->u, original->parameters.at, original->parameters.count);
    copy->position = original->position;
    name_block(f, copy, original->name);
    vec_push(f->arena, pending, original);
  }
  return *slot;
}

// An unknown terminator may take any of its edges, with any arguments.
static void copy_branch(Flattener *f, const Op *op, BlockVec *pending) {
  Builder *b = &f->u.b;
  Value *const *operands = operands_hook(&f->u, op);
  bool is_known = op->code != OP_OTHER;
  Op *effects = is_known ? NULL : build_opaque(b, op, operands);
  if (effects)
    add_results(f, op, effects);
  Value ***arguments = arena_array(f->arena, Value **, op->edge_count);
  for (uint32_t i = 0; i < op->edge_count; i++) {
    const Edge *edge = &op->edges[i];
    arguments[i] = copy_values(f, edge->arguments.at, edge->arguments.count);
    if (is_known)
      continue;
    Op *source = build_unknown(b, arguments[i], edge->arguments.count);
    vec_each (parameter, &edge->to->parameters)
      op_add_result(b->ir, source, copy_type(b->ir, (*parameter)->type));
    arguments[i] = source->results;
  }
  Op *copy = build_op(b, is_known ? op->code : OP_FORK, operands, is_known ? op->operand_count : 0);
  copy->data = op->data;
  for (uint32_t i = 0; i < op->edge_count; i++)
    build_edge(b, copy, target_of(f, op->edges[i].to, pending), arguments[i]);
}

// Ends a block that leaves its region: for `exit`, or if that is NULL from the function.
static void copy_leaving(Flattener *f, Op *op, Block *exit) {
  Builder *b = &f->u.b;
  bool is_known = op && (op->code == OP_YIELD || op->code == OP_RETURN);
  Value *const *operands = is_known ? operands_hook(&f->u, op) : NULL;
  if (op && !is_known)
    copy_op(f, op);
  if (exit && (is_known || !exit->parameters.count))
    build_jump(b, exit, operands);
  else
    build_op(b, OP_RETURN, operands, is_known ? op->operand_count : 0);
}

// Goes on in the current block. Following the edges reaches each definition before its uses.
static void copy_region(Flattener *f, const Region *region, Block *exit) {
  BlockVec pending = {0};
  vec_push(f->arena, &pending, region->first);
  for (uint32_t i = 0; i < pending.count; i++) {
    Block *block = pending.at[i];
    if (i)
      unnest_enter(&f->u, map_get(&f->blocks, block->id), block->parameters.at);
    body_hook(&f->u, block);
    Op *last = terminator_of(block);
    if (last)
      f->u.b.position = last->position;
    if (last && last->edge_count)
      copy_branch(f, last, &pending);
    else
      copy_leaving(f, last, exit);
  }
}

static Flat *copy_function(Arena *arena, const Op *func, const Locator *locator,
                           const Focus *focus) {
  Ir *ir = ir_new(arena);
  ir->index_type = ir_integer_type(ir, index_width_within(func));
  Flat *flat = arena_new(arena, Flat);
  flat->function =
      (Function){.ir = ir, .name = mlir_definition_name(func), .body = arena_new(arena, Region)};
  Flattener f = {.u = {{.ir = ir, .position = func->position},
                       operands_hook,
                       type_hook,
                       bind,
                       body_hook,
                       loop_control_hook},
                 .flat = flat,
                 .arena = arena,
                 .definition = func,
                 .locator = locator,
                 .focus = focus};

  // What has several regions, as a recipe of OpenACC has, is no plain function.
  bool is_plain = func->region_count == 1;
  const ValueVec *parameters = is_plain ? &op_body(func, 0)->parameters : &(ValueVec){0};
  Block *entry = unnest_block(&f.u, parameters->at, parameters->count);
  block_insert(entry, flat->function.body, NULL);
  builder_at_end(&f.u.b, entry);
  for (uint32_t i = 0; i < parameters->count; i++)
    link_values(flat, parameters->at[i], entry->parameters.at[i]);
  if (is_plain) {
    copy_region(&f, func->regions[0], NULL);
  } else {
    copy_unknown_regions(&f, func);
    copy_leaving(&f, NULL, NULL);
  }
  return flat;
}

Flat *flatten(Arena *arena, const Op *func, const Locator *locator) {
  return copy_function(arena, func, locator, NULL);
}

Flat *flatten_part(Arena *arena, const Op *func, const Focus *focus) {
  return copy_function(arena, func, NULL, focus);
}

Block *flat_place(const Flat *flat, const Op *original) {
  return map_get(&flat->places, original->id);
}

Block *flat_header(const Flat *flat, const Op *loop) {
  return map_get(&flat->headers, loop->id);
}

Value *flat_original_value(const Flat *flat, const Value *copy) {
  return map_get(&flat->value_origins, copy->id);
}

Op *flat_original_loop(const Flat *flat, const Block *header) {
  return map_get(&flat->loop_origins, header->id);
}
