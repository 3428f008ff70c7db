// The custom forms of FIR's loops, and of what its scalars go through.
#include "ir/mlir/reader.h"
#include "ir/mlir/writer.h"

static void write_loop_body(Writer *w, const Op *op) {
  mlir_emit(w, "$K", op);
  mlir_write_region(w, op->regions[0], REGION_BOUND | REGION_IMPLICIT);
}

// fir.do_loop %i = %a to %b step %s unordered reduce(#kind -> %r : !fir.ref<i32>)
//     iter_args(%x = %y) -> (index, i32) attributes {...} {...}
static void read_do_loop(Reader *r, Op *op) {
  ParameterVec parameters = mlir_read_range(r, ir_index_type(r->ir));
  if (mlir_accept(r, "unordered"))
    op->flags |= FLAG_UNORDERED;
  if (mlir_accept(r, "reduce")) {
    mlir_each_item (r, "()") {
      vec_push(r->arena, &mlir_op_syntax(r)->clauses->reduction_kinds, mlir_read_attribute(r));
      mlir_expect(r, "->");
      mlir_read_operand(r, NULL);
      mlir_type_operand(r, 3 + items_read, mlir_read_colon_type(r));
    }
  }
  mlir_read_carried_values(r, op, "iter_args", &parameters);
  if (op->result_count == parameters.count)
    op->flags |= FLAG_FINAL_VALUE;
  mlir_read_keyword_attributes(r);
  mlir_read_body(r, op, &parameters, OP_FIR_RESULT);
}

static void write_do_loop(Writer *w, const Op *op) {
  text_char(w->out, ' ');
  mlir_write_range(w, op);
  if (op->flags & FLAG_UNORDERED)
    text_put(w->out, " unordered");
  uint32_t end = 3 + op->data.reductions;
  for (uint32_t i = 3; i < end; i++)
    mlir_emit(w, "$z$s -> $L$z", i > 3 ? ", " : " reduce(",
              mlir_clauses(op)->reduction_kinds.at[i - 3], operands_between(op, i, i + 1),
              i + 1 < end ? "" : ")");
  mlir_write_carried_values(w, op, "iter_args", end);
  if (op->result_count)
    mlir_emit(w, op->operand_count > end ? " -> ($T)" : " -> $T", results_of(op));
  write_loop_body(w, op);
}

static void count_reductions(Reader *r, Op *op) {
  op->data.reductions = mlir_op_syntax(r)->clauses->reduction_kinds.count;
}

const CustomForm mlir_do_loop_form = {read_do_loop, write_do_loop, count_reductions};

// fir.iterate_while (%i = %a to %b step %s) and (%ok = %c) iter_args(%x = %y) -> (i32) {...}
// The types start with `index, i1` if there is a final value; otherwise the i1 is left out.
static void read_iterate(Reader *r, Op *op) {
  const Type *boolean = ir_integer_type(r->ir, 1);
  mlir_expect(r, "(");
  ParameterVec parameters = mlir_read_range(r, ir_index_type(r->ir));
  mlir_expect(r, ")");
  mlir_expect(r, "and");
  mlir_expect(r, "(");
  mlir_read_parameter(r, &parameters, boolean);
  mlir_expect(r, "=");
  mlir_read_operand(r, boolean);
  mlir_expect(r, ")");
  uint32_t count = mlir_accept(r, "iter_args") ? mlir_read_assignments(r, &parameters) : 0;
  TypeVec types = mlir_read_arrow_types(r);
  mlir_type_assignments(r, &parameters, count, types);
  if (types.count == count + 2)
    op->flags |= FLAG_FINAL_VALUE;
  else
    op_add_result(r->ir, op, boolean);
  mlir_add_results(r, op, types);
  mlir_read_keyword_attributes(r);
  mlir_read_body(r, op, &parameters, OP_FIR_RESULT);
}

static void write_iterate(Writer *w, const Op *op) {
  text_put(w->out, " (");
  mlir_write_range(w, op);
  mlir_emit(w, ") and ($v = $v)", parameters_from(op, 1).at[0], op->operands[3]);
  mlir_write_carried_values(w, op, "iter_args", 4);
  Values listed = values_between(results_of(op), !(op->flags & FLAG_FINAL_VALUE), op->result_count);
  if (listed.count)
    mlir_emit(w, " -> ($T)", listed);
  write_loop_body(w, op);
}

const CustomForm mlir_iterate_form = {read_iterate, write_iterate, NULL};

// fir.result %a : i32
static void read_result(Reader *r, Op *op) {
  (void)op;
  mlir_read_typed_operands(r);
  mlir_read_attributes(r);
}

static void write_result(Writer *w, const Op *op) {
  if (op->operand_count)
    mlir_emit(w, " $L", operands_from(op, 0));
  mlir_emit(w, "$A", op);
}

const CustomForm mlir_fir_result_form = {read_result, write_result, NULL};

// fir.do_concurrent.loop (%i) = (%a) to (%b) step (%s) local(@symbol %x -> %y : !fir.ref<i32>)
//     reduce(byref @symbol #kind %r -> %p : !fir.ref<i32>) {...}
static void read_clause(Reader *r, ParameterVec *parameters, bool is_reduction) {
  Clauses *clauses = mlir_op_syntax(r)->clauses;
  uint32_t first = mlir_operand_count(r);
  mlir_expect(r, "(");
  do {
    if (is_reduction)
      vec_push(r->arena, &clauses->is_by_reference, mlir_accept(r, "byref"));
    StrVec *symbols = is_reduction ? &clauses->reduction_symbols : &clauses->local_symbols;
    vec_push(r->arena, symbols, mlir_read_attribute(r));
    if (is_reduction)
      vec_push(r->arena, &clauses->reduction_kinds, mlir_read_attribute(r));
    mlir_read_operand(r, NULL);
    mlir_expect(r, "->");
    mlir_read_parameter(r, parameters, NULL);
  } while (mlir_accept(r, ","));
  mlir_expect(r, ":");
  TypeVec types = mlir_read_types(r);
  mlir_match_operands(r, first, types.at, types.count);
  mlir_type_assignments(r, parameters, types.count, types);
  mlir_expect(r, ")");
}

static void write_clause(Writer *w, const Op *op, uint32_t loops, bool is_reduction) {
  const Clauses *clauses = mlir_clauses(op);
  const StrVec *symbols = is_reduction ? &clauses->reduction_symbols : &clauses->local_symbols;
  uint32_t skipped = is_reduction ? clauses->local_symbols.count : 0, first = 3 * loops + skipped;
  for (uint32_t i = 0; i < symbols->count; i++) {
    text_put(w->out, i ? ", " : is_reduction ? " reduce(" : " local(");
    if (is_reduction)
      mlir_emit(w, "$z$s $s", clauses->is_by_reference.at[i] ? "byref " : "", symbols->at[i],
                clauses->reduction_kinds.at[i]);
    else
      text_add(w->out, symbols->at[i]);
    mlir_emit(w, " $v -> $v", op->operands[first + i], parameters_from(op, loops + skipped).at[i]);
  }
  if (symbols->count)
    mlir_emit(w, " : $T)", operands_between(op, first, first + symbols->count));
}

static void read_concurrent_loop(Reader *r, Op *op) {
  ParameterVec parameters = mlir_read_ranges(r);
  if (mlir_accept(r, "local"))
    read_clause(r, &parameters, false);
  if (mlir_accept(r, "reduce"))
    read_clause(r, &parameters, true);
  mlir_read_region(r, op, &parameters);
  mlir_read_attributes(r);
}

static void write_concurrent_loop(Writer *w, const Op *op) {
  uint32_t loops = (op->operand_count - parameters_from(op, 0).count) / 2;
  mlir_write_ranges(w, op, loops);
  write_clause(w, op, loops, false);
  write_clause(w, op, loops, true);
  mlir_write_region(w, op->regions[0], REGION_BOUND);
  mlir_emit(w, "$A", op);
}

static void check_clauses(Reader *r, Op *op) {
  count_reductions(r, op);
  const Clauses *clauses = mlir_op_syntax(r)->clauses;
  uint32_t reductions = op->data.reductions, variables = reductions + clauses->local_symbols.count;
  const Block *body = op->region_count ? op->regions[0]->first : NULL;
  if (clauses->reduction_symbols.count != reductions ||
      clauses->is_by_reference.count != reductions || !body ||
      op->operand_count + 2 * variables != 3 * body->parameters.count)
    mlir_refuse(r, op->position, "the clauses of this loop do not fit its operands and arguments");
}

const CustomForm mlir_concurrent_loop_form = {read_concurrent_loop, write_concurrent_loop,
                                              check_clauses};

// fir.convert %a : (i32) -> index
static void read_convert(Reader *r, Op *op) {
  mlir_read_operand(r, NULL);
  mlir_read_attributes(r);
  mlir_read_operation_type(r, op);
}

static void write_convert(Writer *w, const Op *op) {
  mlir_emit(w, " $v$A$F", op->operands[0], op, op);
}

const CustomForm mlir_convert_form = {read_convert, write_convert, NULL};

// fir.load %r : !fir.ref<i32> and fir.store %x to %r : !fir.ref<i32>
static void read_access(Reader *r, Op *op) {
  if (op->code == OP_FIR_STORE) {
    mlir_read_operand(r, NULL);
    mlir_expect(r, "to");
  }
  mlir_read_operand(r, NULL);
  mlir_read_accessed_type(r, op, op->code == OP_FIR_STORE);
}

static void write_access(Writer *w, const Op *op) {
  const Value *reference = op->operands[op->operand_count - 1];
  if (op->code == OP_FIR_STORE)
    mlir_emit(w, " $v to", op->operands[0]);
  mlir_emit(w, " $v$A : $t", reference, op, reference->type);
}

static void mark_volatile(Reader *r, Op *op) {
  (void)r;
  if (op->operand_count && op->operands[op->operand_count - 1]->type->is_volatile)
    op->flags |= FLAG_ORDERED;
}

const CustomForm mlir_fir_access_form = {read_access, write_access, mark_volatile};

// The text of these two is kept verbatim, and only their types are read from it.

// fir.alloca i32 ...
static void read_alloca(Reader *r, Op *op) {
  Reader ahead = *r;
  Text reference = {.arena = r->arena};
  text_put(&reference, "!fir.ref<");
  text_add(&reference, mlir_read_type(&ahead)->text);
  text_put(&reference, reference.at[reference.length - 1] == '-' ? " >" : ">"); // not an arrow
  op_add_result(r->ir, op, mlir_type(r->ir, text_str(&reference)));
  mlir_verbatim_form.read(r, op);
}

const CustomForm mlir_alloca_form = {read_alloca, NULL, NULL};

// fir.declare %r ... : (!fir.ref<i32>) -> !fir.ref<i32>
static void read_declare(Reader *r, Op *op) {
  mlir_verbatim_form.read(r, op);
  Reader back = *r;
  back.at = r->state->last_colon ? r->state->last_colon : r->at;
  op->result_count = 0;
  mlir_read_operation_type(&back, op);
}

const CustomForm mlir_declare_form = {read_declare, NULL, NULL};
