// What passes and reports may ask of the text that an operation keeps.
#include "ir/mlir/reader.h"

#include <stdlib.h>

static const OpSyntax no_syntax;

MlirFile *mlir_file(Ir *ir) {
  if (!ir->mlir)
    ir->mlir = arena_copy(ir->arena, &(MlirFile){.arena = ir->arena}, sizeof(MlirFile));
  return ir->mlir;
}

static const OpSyntax *any_syntax(const Op *op) {
  return op->syntax ? op->syntax : &no_syntax;
}

const OpSyntax *mlir_own_syntax(const Op *op) {
  return op->syntax && op->syntax->code == op->code ? op->syntax : &no_syntax;
}

const Clauses *mlir_clauses(const Op *op) {
  static const Clauses none;
  const Clauses *clauses = mlir_own_syntax(op)->clauses;
  return clauses ? clauses : &none;
}

bool mlir_is_of_index_dialect(const Op *op) {
  return mlir_own_syntax(op)->form == &mlir_index_dialect_form && !op->flags &&
         (!op->operand_count || op_is(op, TRAIT_RESIZES) ||
          op->operands[0]->type->kind == TYPE_INDEX);
}

Str mlir_op_name(const Op *op) {
  const char *name = op_code_name(op->code);
  return name && !mlir_is_of_index_dialect(op) ? str_from(name) : mlir_own_syntax(op)->name;
}

const char *mlir_find_in_text(const Op *op, const char *from, const char *word) {
  Str text = mlir_own_syntax(op)->is_verbatim ? op->syntax->text : (Str){0};
  for (const char *at = from ? from : text.at; at && at < text.at + text.length;
       at += strlen(at) + 2)
    if (strstr(at, word))
      return strstr(at, word);
  return NULL;
}

uint32_t mlir_count_holes(const Op *op, Hole kind, const char *end) {
  uint32_t count = 0;
  for (const char *at = op->syntax->text.at; (at += strlen(at)) < end; at += 2)
    count += at[1] == (char)kind;
  return count;
}

Str mlir_attribute_text(const Op *op, const char *name) {
  const AttributeVec *lists[] = {&mlir_own_syntax(op)->properties, &any_syntax(op)->attributes};
  for (size_t i = 0; i < countof(lists); i++)
    vec_each (attribute, lists[i])
      if (str_is(attribute->name, name))
        return attribute->value;
  for (const char *at = NULL; (at = mlir_find_in_text(op, at, name)); at++) {
    size_t gap = strspn(at + strlen(name), " =");
    if (gap && at > op->syntax->text.at && strchr(" {,", at[-1]))
      return str_from(at + strlen(name) + gap);
  }
  return (Str){0};
}

int64_t mlir_attribute_number(const Op *op, const char *name, uint32_t index) {
  Str value = mlir_attribute_text(op, name);
  bool is_array = str_starts_with(value, "array<i32:");
  if (!value.length || (index && !is_array))
    return -1;
  const char *at = value.at + (is_array ? strlen("array<i32:") : 0);
  for (char *end;; at = end + 1) {
    at += strspn(at, " ");
    if (!mlir_is_digit(*at))
      return -1;
    int64_t number = strtoll(at, &end, at[1] == 'x' ? 16 : 10);
    if (!index--)
      return number;
    if (*end != ',')
      return -1;
  }
}

static bool same_attributes(const AttributeVec *a, const AttributeVec *b) {
  if (a->count != b->count)
    return false;
  for (uint32_t i = 0; i < a->count; i++)
    if (!str_equal(a->at[i].name, b->at[i].name) || !str_equal(a->at[i].value, b->at[i].value))
      return false;
  return true;
}

// A constant that was folded keeps no text, even if it shares the syntax of an opaque one.
static Str own_text(const Op *op) {
  return op->code == OP_CONST && !(op->flags & FLAG_OPAQUE_CONSTANT) ? (Str){0}
                                                                     : mlir_own_syntax(op)->text;
}

bool mlir_same_syntax(const Op *a, const Op *b) {
  const OpSyntax *x = mlir_own_syntax(a), *y = mlir_own_syntax(b);
  bool has_name = a->code == OP_OTHER || a->code == OP_MODULE;
  return x->is_verbatim == y->is_verbatim && (!has_name || str_equal(x->name, y->name)) &&
         str_equal(own_text(a), own_text(b)) && same_attributes(&x->properties, &y->properties) &&
         same_attributes(&any_syntax(a)->attributes, &any_syntax(b)->attributes);
}

bool mlir_has_properties(const Op *op) {
  const OpSyntax *syntax = mlir_own_syntax(op);
  return syntax->properties.count || syntax->weights.count || op->flags & FLAG_ROUNDING;
}

bool mlir_has_discardable_attributes(const Op *op) {
  return any_syntax(op)->attributes.count;
}

// A syntax that `branch` shares with no other operation.
static OpSyntax *private_syntax(Ir *ir, Op *branch) {
  OpSyntax *syntax = arena_copy(ir->arena, mlir_own_syntax(branch), sizeof(OpSyntax));
  syntax->code = branch->code;
  syntax->attributes = any_syntax(branch)->attributes;
  syntax->attributes.capacity = syntax->attributes.count;
  return branch->syntax = syntax;
}

// FIR has the annotation as a property; on a loop of scf, it is any attribute of the llvm dialect.
void mlir_carry_loop_annotation(Ir *ir, Op *branch, const Op *from) {
  if (!from->syntax)
    return;
  OpSyntax *syntax = private_syntax(ir, branch);
  vec_each (property, &mlir_own_syntax(from)->properties) {
    if (str_is(property->name, "loopAnnotation"))
      vec_push(ir->arena, &syntax->attributes,
               (Attribute){STR("loop_annotation"), property->value});
  }
  vec_each (attribute, &from->syntax->attributes) {
    const Alias *alias = strmap_get(&mlir_file(ir)->aliases, attribute->value);
    if (str_starts_with(alias ? alias->text : attribute->value, "#llvm."))
      vec_push(ir->arena, &syntax->attributes, *attribute);
  }
}

void mlir_carry_branch_weights(Ir *ir, Op *branch, const Op *from) {
  if (from->syntax)
    private_syntax(ir, branch)->weights = mlir_own_syntax(from)->weights;
}

static Str unescaped(Arena *arena, Str string) {
  Text text = {.arena = arena};
  for (size_t i = 0; i < string.length; i++) {
    char c = string.at[i];
    Int byte;
    if (c == '\\' && i + 2 < string.length &&
        int_parse(arena, (Str){(char[]){'0', 'x', string.at[i + 1], string.at[i + 2]}, 4}, &byte)) {
      c = (char)byte.low;
      i += 2;
    } else if (c == '\\') {
      c = string.at[++i];
      c = (char)(c == 'n' ? '\n' : c == 't' ? '\t' : c);
    }
    text_char(&text, c);
  }
  return text_str(&text);
}

// The digits after a colon, or 0.
static uint32_t read_coordinate(Reader *r) {
  uint32_t number = 0;
  if (mlir_accept(r, ":"))
    for (; mlir_is_digit(mlir_peek(r)); r->at++)
      number = 10 * number + (uint32_t)(mlir_peek(r) - '0');
  return number;
}

// `*budget` bounds the aliases that are followed, as locations may share them without end.
static bool find_location(Ir *ir, Str text, uint32_t *budget, MlirLocation *location) {
  Reader r = mlir_reader(ir, str_copy(ir->arena, text), 0);
  while (mlir_peek(&r)) {
    if (mlir_peek(&r) == '"') {
      Str file = mlir_read_string(&r);
      location->line = read_coordinate(&r);
      location->column = read_coordinate(&r);
      if (location->line) {
        location->file = unescaped(ir->arena, file);
        return true;
      }
    } else if (mlir_peek(&r) == '#') {
      const Alias *alias = strmap_get(&r.file->aliases, mlir_take(&r, mlir_after_name(&r, r.at)));
      if (!alias || !str_starts_with(alias->text, "loc") || !*budget)
        continue;
      --*budget;
      if (find_location(ir, alias->text, budget, location))
        return true;
    } else {
      mlir_take(&r, r.at + 1);
    }
  }
  return false;
}

bool mlir_op_location(Ir *ir, const Op *op, MlirLocation *location) {
  uint32_t budget = MLIR_MAX_NESTING;
  return find_location(ir, any_syntax(op)->location, &budget, location);
}
