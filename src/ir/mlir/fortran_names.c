#include "ir/mlir/fortran_names.h"

#include "ir/mlir/syntax.h"

#include <ctype.h>

enum { MAX_STEPS = 64 };

typedef struct {
  Arena *arena;
  const FirViewpoint *view;
  uint32_t steps;
  Text text;
} Speller;

static bool is_called(const Op *op, const char *names) {
  return op && op->operand_count && mlir_is_among(mlir_op_name(op), names);
}

uint32_t fir_description_flags(const Op *op) {
  if (op->code == OP_FIR_DECLARE)
    return FLAG_NO_WRITE | FLAG_RETURNS;
  Str name = op->code == OP_OTHER ? mlir_op_name(op) : (Str){0};
  if (!str_starts_with(name, "fir."))
    return 0;
  if (mlir_is_among(name, "fir.box_dims fir.dummy_scope fir.field_index fir.assumed_size_extent"))
    return FLAGS_PURE;
  return mlir_is_among(name, "fir.embox fir.rebox fir.box_addr fir.coordinate_of")
             ? FLAG_NO_WRITE | FLAG_RETURNS
             : 0;
}

static Str word_at(const char *at) {
  size_t length = 0;
  while (at && (islower((unsigned char)at[length]) || isdigit((unsigned char)at[length]) ||
                at[length] == '_'))
    length++;
  return (Str){at, length};
}

// The x of `uniq_name = "_QMmoduleFprocedureEx"`. Temporaries have names of other forms.
static Str declared_name(const Op *declare) {
  const char *opening = "uniq_name = \"_Q";
  const char *start = mlir_find_in_text(declare, NULL, opening);
  const char *end = start ? strchr(start + strlen(opening), '"') : NULL;
  const char *at = end;
  while (at && !isupper((unsigned char)at[-1]))
    at--;
  return at && at[-1] == 'E' && at + word_at(at).length == end ? word_at(at) : (Str){0};
}

// The n of an argument with `{fir.bindc_name = "n"}`.
static Str argument_name(const Value *value) {
  const Op *function = value->def || value->owner->previous ? NULL : value->owner->region->parent;
  const Signature *signature = function ? mlir_own_syntax(function)->signature : NULL;
  if (!signature || value->index >= signature->input_attributes.count)
    return (Str){0};
  const char *opening = "fir.bindc_name = \"";
  Str attributes = signature->input_attributes.at[value->index];
  for (size_t i = 0; i < attributes.length; i++)
    if (str_starts_with((Str){attributes.at + i, attributes.length - i}, opening))
      return word_at(attributes.at + i + strlen(opening));
  return (Str){0};
}

// The k of `fir.coordinate_of %c, k : ...`, which may select nothing further.
static Str component_name(const Op *op) {
  const char *comma = op->operand_count == 1 ? mlir_find_in_text(op, NULL, ", ") : NULL;
  Str name = word_at(comma ? comma + strlen(", ") : NULL);
  return name.length && name.at[name.length] == ' ' ? name : (Str){0};
}

static bool put_name(Speller *speller, Str name) {
  text_add(&speller->text, name);
  return name.length;
}

static bool put_value(Speller *speller, const Value *value);
static bool put_designator(Speller *speller, const Value *address, bool *is_argument);

static bool put_load(Speller *speller, const Op *load, bool *is_argument) {
  return put_designator(speller, load->operands[0], is_argument) &&
         (!speller->view || speller->view->is_current(speller->view->context, load, *is_argument));
}

// The subscripts follow the array and its shape. With a slice they are not those of the source.
static bool put_element(Speller *speller, const Op *op) {
  uint32_t first = op->operand_count > 1 && !op->operands[1]->width ? 2 : 1;
  if (first == op->operand_count || !mlir_own_syntax(op)->is_verbatim ||
      mlir_find_in_text(op, NULL, "[") || mlir_find_in_text(op, NULL, "typeparams") ||
      !put_designator(speller, op->operands[0], &(bool){false}))
    return false;
  for (uint32_t i = first; i < op->operand_count; i++) {
    text_char(&speller->text, i == first ? '(' : ',');
    if (!put_value(speller, op->operands[i]))
      return false;
  }
  text_char(&speller->text, ')');
  return true;
}

// Of a reference or a box.
static bool put_designator(Speller *speller, const Value *address, bool *is_argument) {
  const Op *op = address->def;
  if (++speller->steps > MAX_STEPS)
    return false;
  if (!op)
    return *is_argument = put_name(speller, argument_name(address));
  if (op->code == OP_FIR_DECLARE) {
    *is_argument = mlir_find_in_text(op, NULL, "dummy_scope");
    return put_name(speller, declared_name(op));
  }
  if (op->code == OP_FIR_LOAD)
    return put_load(speller, op, is_argument);
  if (is_called(op, "fir.box_addr fir.rebox fir.embox"))
    return mlir_own_syntax(op)->is_verbatim && !mlir_find_in_text(op, NULL, "[") &&
           (op->operand_count == 1 || value_def_if(op->operands[0], OP_FIR_DECLARE)) &&
           put_designator(speller, op->operands[0], is_argument);
  if (is_called(op, "fir.array_coor"))
    return put_element(speller, op);
  if (!is_called(op, "fir.coordinate_of") ||
      !put_designator(speller, op->operands[0], &(bool){false}))
    return false;
  text_char(&speller->text, '%');
  return put_name(speller, component_name(op));
}

// The `?x?` of `!fir.array<?x?xf32>` has more than one extent.
static bool has_several_dimensions(const Op *dims) {
  const char *array = mlir_find_in_text(dims, NULL, "!fir.array<");
  const char *second = array ? strchr(array, 'x') : NULL;
  return !second || second[1] == '?' || isdigit((unsigned char)second[1]);
}

// `fir.box_dims` gives the lower bound, the extent and the stride. Only the box of an allocatable
// or a pointer, which is loaded, has the lower bound that the source has.
static bool put_inquiry(Speller *speller, const Value *value) {
  const Op *dims = value->def;
  const Int *dimension = dims->operand_count == 2 ? value_constant(dims->operands[1]) : NULL;
  bool is_size = value->index == 1;
  if (!dimension || !int_fits_int64(*dimension) || value->index > 1 ||
      (!is_size && !value_def_if(dims->operands[0], OP_FIR_LOAD)))
    return false;
  text_put(&speller->text, is_size ? "size(" : "lbound(");
  if (!put_designator(speller, dims->operands[0], &(bool){false}))
    return false;
  if (!is_size || has_several_dimensions(dims)) {
    text_char(&speller->text, ',');
    int_print(&speller->text, int_plus(speller->arena, *dimension, 1));
  }
  text_char(&speller->text, ')');
  return true;
}

static bool put_named(Speller *speller, const Value *value) {
  const Op *op = value->def;
  if (!op)
    return put_name(speller, argument_name(value));
  if (op->code == OP_FIR_LOAD)
    return put_load(speller, op, &(bool){false});
  if (is_called(op, "fir.box_dims"))
    return put_inquiry(speller, value);
  if (!is_called(op, "fir.unboxchar") || value->index != 1 || op->operands[0]->def)
    return false;
  text_put(&speller->text, "len(");
  bool is_named = put_name(speller, argument_name(op->operands[0]));
  text_char(&speller->text, ')');
  return is_named;
}

// A subscript: a name, a number, or a name plus or minus one of these.
static bool put_value(Speller *speller, const Value *value) {
  const Op *op = value->def;
  if (++speller->steps > MAX_STEPS || !value->width)
    return false;
  if (value_constant(value)) {
    int_print(&speller->text,
              int_wrap(speller->arena, *value_constant(value), value->width, SIGNED));
    return true;
  }
  if (op && op->code == OP_FIR_CONVERT && op->operands[0]->width <= value->width)
    return put_value(speller, op->operands[0]);
  if (!op || (op->code != OP_ADD && op->code != OP_SUB))
    return put_named(speller, value);
  if (!put_value(speller, op->operands[0]))
    return false;
  text_char(&speller->text, op->code == OP_ADD ? '+' : '-');
  return (value_constant(op->operands[1]) ? put_value : put_named)(speller, op->operands[1]);
}

FirName fir_value_name(Arena *arena, const FirViewpoint *view, const Value *value) {
  Speller speller = {arena, view, .text.arena = arena};
  if (!put_named(&speller, value))
    return (FirName){0};
  return (FirName){text_str(&speller.text), .is_extent = value->def && value->index == 1};
}

FirName fir_place_name(Arena *arena, const FirViewpoint *view, const Value *address) {
  Speller speller = {arena, view, .text.arena = arena};
  FirName name = {0};
  if (put_designator(&speller, address, &name.is_argument))
    name.text = text_str(&speller.text);
  return name;
}
