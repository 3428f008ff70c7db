// Writes the structure of a file: operations in either form, blocks and regions.
#include "ir/mlir/writer.h"
#include "apint/machine.h"
#include "ir/mlir/reader.h"

#include <stdarg.h>

// ---- Pieces ----

void mlir_write_separator(Writer *w, uint32_t index) {
  if (index)
    text_add(w->out, STR(", "));
}

void mlir_new_line(Writer *w) {
  static const char spaces[] = "                                ";
  text_char(w->out, '\n');
  for (size_t left = 2 * (size_t)w->indent, piece; left; left -= piece) {
    piece = left < strlen(spaces) ? left : strlen(spaces);
    text_add(w->out, (Str){spaces, piece});
  }
}

static void write_value(Writer *w, const Value *value) {
  text_add(w->out, w->names.values[value->id]);
}

static void write_values(Writer *w, Values values) {
  for (uint32_t i = 0; i < values.count; i++) {
    mlir_write_separator(w, i);
    write_value(w, values.at[i]);
  }
}

static void write_types(Writer *w, Values values) {
  for (uint32_t i = 0; i < values.count; i++) {
    mlir_write_separator(w, i);
    text_add(w->out, values.at[i]->type->text);
  }
}

void mlir_write_result_type(Writer *w, const Type *type) {
  mlir_emit(w, str_starts_with(type->text, "(") ? "($t)" : "$t", type);
}

static void write_result_types(Writer *w, Values values) {
  if (values.count == 1)
    mlir_write_result_type(w, values.at[0]->type);
  else
    mlir_emit(w, "($T)", values);
}

static void write_digits(Writer *w, uint64_t number) {
  if (number >= 10)
    write_digits(w, number / 10);
  text_char(w->out, (char)('0' + number % 10));
}

static void write_number(Writer *w, int64_t number) {
  if (number < 0)
    text_char(w->out, '-');
  write_digits(w, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void mlir_write_signed(Writer *w, Int bits, uint32_t width) {
  Int number = machine_read(w->ir->arena, bits, width, SIGNED);
  if (int_fits_int64(number))
    write_number(w, int_to_int64(number));
  else
    int_print(w->out, number);
}

static void write_numbers(Writer *w, MixedVec numbers) {
  for (uint32_t i = 0; i < numbers.count; i++) {
    mlir_write_separator(w, i);
    write_number(w, numbers.at[i]);
  }
}

static void write_symbol(Writer *w, Str name) {
  bool is_bare = name.length && mlir_is_letter(name.at[0]);
  for (size_t i = 0; i < name.length; i++)
    is_bare &= mlir_is_word_char(name.at[i]);
  mlir_emit(w, is_bare ? "@$s" : "@\"$s\"", name);
}

static void write_edge(Writer *w, const Edge *edge) {
  Values arguments = {edge->arguments.at, edge->arguments.count};
  mlir_emit(w, arguments.count ? "$b($L)" : "$b", edge->to, arguments);
}

static uint32_t write_entries(Writer *w, const AttributeVec *attributes, uint32_t written) {
  vec_each (attribute, attributes) {
    mlir_write_separator(w, written++);
    mlir_emit(w, attribute->value.length ? "$s = $s" : "$s", attribute->name, attribute->value);
  }
  return written;
}

static void write_dictionary(Writer *w, const Op *op, char directive) {
  if (!op->syntax)
    return;
  const AttributeVec *properties =
      directive == 'D' ? &(AttributeVec){0} : &mlir_own_syntax(op)->properties;
  if (!properties->count && !op->syntax->attributes.count)
    return;
  text_put(w->out, directive == 'K' ? " attributes {" : " {");
  write_entries(w, &op->syntax->attributes, write_entries(w, properties, 0));
  text_char(w->out, '}');
}

static void write_directive(Writer *w, char directive, va_list *arguments) {
  switch (directive) {
  case 'v':
    write_value(w, va_arg(*arguments, const Value *));
    break;
  case 't':
    text_add(w->out, va_arg(*arguments, const Type *)->text);
    break;
  case 's':
    text_add(w->out, va_arg(*arguments, Str));
    break;
  case 'z':
    text_put(w->out, va_arg(*arguments, const char *));
    break;
  case 'd':
    write_number(w, va_arg(*arguments, int64_t));
    break;
  case 'b':
    text_add(w->out, STR("^bb"));
    write_digits(w, w->names.blocks[va_arg(*arguments, const Block *)->id]);
    break;
  case 'e':
    write_edge(w, va_arg(*arguments, const Edge *));
    break;
  case 'V':
    write_values(w, va_arg(*arguments, Values));
    break;
  case 'T':
    write_types(w, va_arg(*arguments, Values));
    break;
  case 'R':
    write_result_types(w, va_arg(*arguments, Values));
    break;
  case 'L': {
    Values values = va_arg(*arguments, Values);
    write_values(w, values);
    text_add(w->out, STR(" : "));
    write_types(w, values);
    break;
  }
  case 'N':
    write_numbers(w, va_arg(*arguments, MixedVec));
    break;
  case '@':
    write_symbol(w, va_arg(*arguments, Str));
    break;
  case 'F': {
    const Op *op = va_arg(*arguments, const Op *);
    mlir_emit(w, " : ($T) -> $R", operands_from(op, 0), results_of(op));
    break;
  }
  default:
    write_dictionary(w, va_arg(*arguments, const Op *), directive);
  }
}

void mlir_emit(Writer *w, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (; *format; format++) {
    if (*format == '$')
      write_directive(w, *++format, &arguments);
    else
      text_char(w->out, *format);
  }
  va_end(arguments);
}

void mlir_write_assignments(Writer *w, Values parameters, Values operands) {
  text_char(w->out, '(');
  for (uint32_t i = 0; i < parameters.count; i++) {
    mlir_write_separator(w, i);
    mlir_emit(w, "$v = $v", parameters.at[i], operands.at[i]);
  }
  text_char(w->out, ')');
}

void mlir_write_mixed(Writer *w, const int64_t *items, uint32_t count, Value *const **operand) {
  text_char(w->out, '(');
  for (uint32_t i = 0; i < count; i++) {
    mlir_write_separator(w, i);
    if (items[i] == DYNAMIC)
      write_value(w, *(*operand)++);
    else
      write_number(w, items[i]);
  }
  text_char(w->out, ')');
}

// What a pass has made takes the location of the operation that it was made from.
static const Str *location_at(Writer *w, uint32_t position) {
  return map_get(&mlir_file(w->ir)->locations, position);
}

void mlir_write_parameter(Writer *w, const Value *parameter, Str attributes) {
  write_value(w, parameter);
  text_add(w->out, STR(": "));
  text_add(w->out, parameter->type->text);
  if (attributes.length)
    mlir_emit(w, " $s", attributes);
  const Str *location = parameter->name.length ? map_get(&mlir_file(w->ir)->parameter_locations,
                                                         (uintptr_t)parameter->name.at)
                                               : location_at(w, parameter->owner->position);
  if (location)
    mlir_emit(w, " $s", *location);
}

// ---- Operations ----

// The operands, and after them what a known branch passes along its edges.
static Values generic_operands(Writer *w, const Op *op) {
  if (!op->edge_count || op->code == OP_OTHER)
    return operands_from(op, 0);
  ValueVec all = {0};
  for (uint32_t i = 0; i < op->operand_count; i++)
    vec_push(w->ir->arena, &all, op->operands[i]);
  for (uint32_t i = 0; i < op->edge_count; i++)
    vec_each (argument, &op->edges[i].arguments)
      vec_push(w->ir->arena, &all, *argument);
  return (Values){all.at, all.count};
}

static void write_generic_properties(Writer *w, const Op *op) {
  size_t start = w->out->length;
  text_put(w->out, " <{");
  uint32_t count = mlir_write_properties(w, op);
  if (op->code == OP_FIR_ALLOCA && !mlir_own_syntax(op)->properties.count)
    mlir_emit(w, "in_type = $t, operandSegmentSizes = array<i32: 0, $d>",
              op_result(op)->type->element, (int64_t)op->operand_count);
  else if (!write_entries(w, &mlir_own_syntax(op)->properties, count))
    w->out->length = start;
  if (w->out->length > start)
    text_put(w->out, "}>");
}

static void write_block_list(Writer *w, const Region *region, unsigned style);

static void write_generic(Writer *w, const Op *op) {
  Values operands = generic_operands(w, op);
  mlir_emit(w, "\"$s\"($V)", mlir_op_name(op), operands);
  for (uint32_t i = 0; i < op->edge_count; i++)
    mlir_emit(w, "$z$b$z", i ? ", " : "[", op->edges[i].to, i + 1 == op->edge_count ? "]" : "");
  write_generic_properties(w, op);
  for (uint32_t i = 0; i < op->region_count; i++) {
    text_put(w->out, i ? ", " : " (");
    write_block_list(w, op->regions[i], REGION_WHOLE);
  }
  if (op->region_count)
    text_char(w->out, ')');
  mlir_emit(w, "$D : ($T) -> $R", op, operands, results_of(op));
}

// The default dialect is func directly within a function, and builtin within a module.
static Str custom_name(const Op *op) {
  OpCode parent = op->block ? op->block->region->parent->code : OP_MODULE;
  if (parent == OP_FUNC && (op->code == OP_RETURN || op->code == OP_CALL))
    return op->code == OP_RETURN ? STR("return") : STR("call");
  return parent == OP_MODULE && op->code == OP_MODULE ? STR("module") : mlir_op_name(op);
}

static void write_results(Writer *w, const Op *op) {
  if (op->result_count > 1 && !w->names.is_split[op->id]) {
    Str first = w->names.values[op_result(op)->id];
    mlir_emit(w, "$s:$d", (Str){first.at, first.length - strlen("#0")}, (int64_t)op->result_count);
  } else {
    write_values(w, results_of(op));
  }
  if (op->result_count)
    text_add(w->out, STR(" = "));
}

static void write_operation(Writer *w, const Op *op);

static void write_unread(const Writer *outer, const Op *function) {
  const MlirStream *stream = outer->stream;
  arena_reset(stream->arena);
  Writer w = *outer;
  w.ir = ir_new(stream->arena);
  w.ir->outer = outer->ir;
  Op *module = mlir_read_unread(w.ir, function);
  stream->rewrite(stream->context, w.ir, module);
  w.names = mlir_choose_names(w.ir, module, w.form);
  write_operation(&w, module->regions[0]->first->first);
}

static void write_operation(Writer *w, const Op *op) {
  if (op->code == OP_FUNC && mlir_own_syntax(op)->unread) {
    write_unread(w, op);
    return;
  }
  if (op->code == OP_FUNC && w->names.is_pending[op->id])
    mlir_name_function(&w->names, op);
  write_results(w, op);
  bool is_verbatim = mlir_own_syntax(op)->is_verbatim;
  const CustomForm *form = is_verbatim ? &mlir_verbatim_form
                           : op->code == OP_OTHER || mlir_is_of_index_dialect(op)
                               ? mlir_own_syntax(op)->form
                               : mlir_syntax[op->code].form;
  if (is_verbatim && w->form == MLIR_GENERIC)
    fail(w->ir->arena->failure, FAILURE_INPUT, op->position,
         "cannot write '%.*s' in generic form, as its custom form is only kept verbatim; give the "
         "input "
         "in generic form",
         STR_ARG(mlir_op_name(op)));
  if (is_verbatim || (w->form == MLIR_CUSTOM && form && form->write && mlir_can_inline_maps(op))) {
    text_add(w->out, custom_name(op));
    form->write(w, op);
  } else {
    write_generic(w, op);
  }
  // The module that is put around a file has no position of its own.
  const Str *location = op->syntax && op->syntax->location.length ? &op->syntax->location
                        : op->code != OP_MODULE                   ? location_at(w, op->position)
                                                                  : NULL;
  if (location)
    mlir_emit(w, " $s", *location);
}

// ---- Blocks and regions ----

static bool says_nothing(const Op *terminator) {
  return terminator->code != OP_OTHER && !terminator->operand_count && !terminator->syntax &&
         (!terminator->region_count || !terminator->regions[0]->first->first);
}

static void write_label(Writer *w, const Block *block) {
  mlir_new_line(w);
  mlir_emit(w, "$b", block);
  for (uint32_t i = 0; i < block->parameters.count; i++) {
    text_put(w->out, i ? ", " : "(");
    mlir_write_parameter(w, block->parameters.at[i], (Str){0});
  }
  text_put(w->out, block->parameters.count ? "):" : ":");
}

static void write_block_list(Writer *w, const Region *region, unsigned style) {
  text_char(w->out, '{');
  region_each_block (block, region) {
    if (block->previous || (!(style & REGION_BOUND) && (block->parameters.count || !block->first)))
      write_label(w, block);
    w->indent++;
    block_each_op (op, block) {
      if (!op->next && style & REGION_IMPLICIT && says_nothing(op))
        break;
      mlir_new_line(w);
      write_operation(w, op);
    }
    w->indent--;
  }
  mlir_new_line(w);
  text_char(w->out, '}');
}

void mlir_write_region(Writer *w, const Region *region, unsigned style) {
  text_char(w->out, ' ');
  write_block_list(w, region, style);
}

// ---- Files ----

static void mark_aliases(Ir *ir, Str text, bool *is_used) {
  Reader r = mlir_reader(ir, text, 0);
  for (size_t i = 0; i < text.length; i++) {
    if (text.at[i] != '#' && text.at[i] != '!')
      continue;
    const Alias *alias =
        strmap_get(&r.file->aliases, (Str){text.at + i, mlir_after_name(&r, i) - i});
    if (alias)
      is_used[alias->index] = true;
  }
}

// Writes the aliases that `body` needs. Each refers only to earlier ones.
static void write_aliases(Writer *w, Str body) {
  const MlirFile *file = mlir_file(w->ir);
  bool *is_used = arena_array(w->ir->arena, bool, file->alias_list.count);
  mark_aliases(w->ir, body, is_used);
  for (uint32_t i = file->alias_list.count; i--;)
    if (is_used[i])
      mark_aliases(w->ir, str_copy(w->ir->arena, file->alias_list.at[i]->text), is_used);
  vec_each (alias, &file->alias_list) {
    if (is_used[(*alias)->index])
      mlir_emit(w, "$s = $s\n", (*alias)->name, (*alias)->text);
  }
}

void mlir_write_lazily(Text *out, Ir *ir, const Op *module, MlirForm form,
                       const MlirStream *stream) {
  const MlirFile *file = mlir_file(ir);
  Text body = {.arena = out->arena};
  Writer w = {
      .ir = ir, .out = file->alias_list.count ? &body : out, .form = form, .stream = stream};
  w.names = mlir_choose_names(ir, module, form);
  // This spares the copies that growing would make. Memory that stays untouched costs nothing.
  text_reserve(w.out, 2 * file->text.length);
  write_operation(&w, module);
  text_char(w.out, '\n');
  vec_each (section, &file->resources)
    mlir_emit(&w, "$s\n", *section);
  if (w.out == out)
    return;
  w.out = out;
  write_aliases(&w, text_str(&body));
  text_add(out, text_str(&body));
}

void mlir_write(Text *out, Ir *ir, const Op *module, MlirForm form) {
  mlir_write_lazily(out, ir, module, form, NULL);
}
