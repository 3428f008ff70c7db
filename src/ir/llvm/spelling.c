// Spells a value as the source would: a variable, or the members and elements that a load reads.
//
// An address is a base, a constant and some scaled indices. The type of what lies at the base says
// which member or element each of these selects.
#include "ir/llvm/variable.h"

enum { MAX_INDICES = 4, MAX_DEPTH = 24, MAX_STEPS = 2000 };

typedef struct {
  Str text; // empty if unknown
  const DebugNode *type;
  bool is_pointee; // the object is `*text`
} Object;

typedef struct {
  const Value *value;
  uint64_t scale;
} Index;

// What is left of an address, counted from an object, and how much is read there.
typedef struct {
  int64_t offset;
  Index indices[MAX_INDICES];
  uint32_t index_count;
  uint64_t bytes;
} Access;

typedef struct {
  LlvmDebug *debug;
  uint32_t depth, steps;
} Speller;

static const Object unknown;

static Object spell_value(Speller *speller, const Value *value);
static Object select_part(Speller *speller, Object object, Access access);

static bool descend(Speller *speller) {
  return ++speller->depth < MAX_DEPTH && ++speller->steps < MAX_STEPS;
}

static const DebugNode *node_of(const Speller *speller, Node node) {
  return llvm_debug_node(speller->debug->reader, node);
}

static bool is_reference(const DebugNode *type) {
  return str_is(type->tag, "DW_TAG_reference_type") ||
         str_is(type->tag, "DW_TAG_rvalue_reference_type");
}

static bool is_pointer(const DebugNode *type) {
  return str_is(type->tag, "DW_TAG_pointer_type") || is_reference(type);
}

// Looks through typedefs, qualifiers and enumerations.
static const DebugNode *type_named(const Speller *speller, Node node) {
  const DebugNode *type = node_of(speller, node);
  for (int i = 0;
       i < MAX_DEPTH && type->type && !is_pointer(type) && !str_is(type->tag, "DW_TAG_array_type");
       i++)
    type = node_of(speller, type->type);
  return type;
}

static uint64_t size_of(const DebugNode *type) {
  return type->size / 8;
}

static Str join(const Speller *speller, Str first, const char *middle, Str second,
                const char *end) {
  Text text = {.arena = speller->debug->arena};
  text_format(&text, "%.*s%s%.*s%s", STR_ARG(first), middle, STR_ARG(second), end);
  return text_str(&text);
}

// The text of an object, or of a pointer, in a form that `.`, `->` or `[]` may follow.
static Str prefix_of(const Speller *speller, Str text) {
  return str_starts_with(text, "*") ? join(speller, STR(""), "(", text, ")") : text;
}

static Str text_of(const Speller *speller, Object object) {
  return object.is_pointee ? join(speller, STR(""), "*", object.text, "") : object.text;
}

static Str spell_index(Speller *speller, const Value *value, bool is_enclosed);

// A sum needs brackets unless it `is_enclosed`.
static Str spell_arithmetic(Speller *speller, const Op *op, bool is_enclosed) {
  if (op->code == OP_SEXT || op->code == OP_ZEXT || op->code == OP_COPY)
    return spell_index(speller, op->operands[0], is_enclosed);
  if (op->code != OP_ADD && op->code != OP_SUB && op->code != OP_MUL)
    return (Str){0};
  Str x = spell_index(speller, op->operands[0], op->code != OP_MUL);
  Str y = spell_index(speller, op->operands[1], op->code == OP_ADD);
  if (!x.length || !y.length)
    return (Str){0};
  const char *sign = op->code == OP_MUL ? "*" : op->code == OP_SUB ? "-" : *y.at == '-' ? "" : "+";
  Str text = join(speller, x, sign, y, "");
  return is_enclosed || op->code == OP_MUL ? text : join(speller, STR(""), "(", text, ")");
}

// Empty if it cannot be spelled.
static Str spell_index(Speller *speller, const Value *value, bool is_enclosed) {
  if (value_constant(value)) {
    Text number = {.arena = speller->debug->arena};
    int_print(&number, int_wrap(number.arena, *value_constant(value), value->width, SIGNED));
    bool is_bare = is_enclosed || *number.at != '-';
    return join(speller, STR(""), is_bare ? "" : "(", text_str(&number), is_bare ? "" : ")");
  }
  Str text = spell_value(speller, value).text;
  if (descend(speller) && !text.length && value->def && value->width)
    text = spell_arithmetic(speller, value->def, is_enclosed);
  speller->depth--;
  return text;
}

// Takes the whole multiples of `stride` out of the access, and gives them as a subscript. That is
// empty if it cannot be spelled.
static Str take_subscript(Speller *speller, Access *access, uint64_t stride) {
  if (!stride || stride > INT64_MAX)
    return (Str){0};
  int64_t constant = access->offset / (int64_t)stride - (access->offset % (int64_t)stride < 0);
  access->offset = (int64_t)((uint64_t)access->offset - (uint64_t)constant * stride);
  Text text = {.arena = speller->debug->arena};
  for (uint32_t i = 0; i < access->index_count && !text.length; i++) {
    if (access->indices[i].scale != stride)
      continue;
    Str index = spell_index(speller, access->indices[i].value, true);
    text_add(&text, index.length ? index : STR("..."));
    access->indices[i] = access->indices[--access->index_count];
  }
  if (!text.length || constant)
    text_format(&text, text.length ? "%+lld" : "%lld", (long long)constant);
  return text_str(&text);
}

static Object select_element(Speller *speller, Object array, Access access) {
  Object element = {prefix_of(speller, text_of(speller, array)),
                    type_named(speller, array.type->type), false};
  if (!array.type->elements || speller->debug->is_fortran)
    return unknown;
  uint64_t counts[MAX_INDICES];
  uint32_t rank = 0;
  Lexer in = llvm_open_node(speller->debug->reader, array.type->elements, NULL);
  for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in)) {
    const DebugNode *range = node_of(speller, llvm_take_node(speller->debug->reader, &in));
    if (rank == MAX_INDICES)
      return unknown;
    counts[rank++] = range->count;
  }
  for (uint32_t i = 0; i < rank; i++) {
    uint64_t stride = size_of(element.type);
    for (uint32_t j = i + 1; j < rank; j++)
      stride *= counts[j];
    Str subscript = take_subscript(speller, &access, stride);
    if (!subscript.length)
      return unknown;
    element.text = join(speller, element.text, "[", subscript, "]");
  }
  return select_part(speller, element, access);
}

// A base class and a member without a name add nothing to the text.
static Object try_member(Speller *speller, Object whole, const DebugNode *member, Access access) {
  if ((!str_is(member->tag, "DW_TAG_member") && !str_is(member->tag, "DW_TAG_inheritance")) ||
      member->has_no_storage || access.offset < (int64_t)(member->offset / 8))
    return unknown;
  access.offset -= (int64_t)(member->offset / 8);
  Object part = {whole.text, type_named(speller, member->type), whole.is_pointee};
  if (size_of(part.type) && (uint64_t)access.offset >= size_of(part.type))
    return unknown;
  if (member->name.length) {
    part.text = join(speller, prefix_of(speller, whole.text), whole.is_pointee ? "->" : ".",
                     member->name, "");
    part.is_pointee = false;
  }
  return select_part(speller, part, access);
}

static Object select_member(Speller *speller, Object whole, Access access) {
  LlvmReader *reader = speller->debug->reader;
  Lexer in = llvm_open_node(reader, whole.type->elements, NULL);
  Object found = unknown;
  for (bool more = !sees(&in, '}'); more && !found.text.length; more = llvm_next_item(&in))
    found = try_member(speller, whole, node_of(speller, llvm_take_node(reader, &in)), access);
  return found;
}

// The scalar inside `object` that the access reads.
static Object select_part(Speller *speller, Object object, Access access) {
  const DebugNode *type = object.type;
  Object part = unknown;
  if (descend(speller)) {
    if (str_is(type->tag, "DW_TAG_array_type"))
      part = select_element(speller, object, access);
    else if (type->elements)
      part = select_member(speller, object, access);
    else if (!access.offset && !access.index_count &&
             (size_of(type) == access.bytes || (is_pointer(type) && !type->size)))
      part = (Object){text_of(speller, object), type, false};
  }
  speller->depth--;
  return part;
}

static Object select_in_variable(Speller *speller, const Binding *binding, Access access) {
  access.offset = (int64_t)((uint64_t)access.offset + binding->offset);
  Object variable = {binding->variable->name, type_named(speller, binding->variable->type), false};
  return select_part(speller, variable, access);
}

static Object select_through_pointer(Speller *speller, Object pointer, Access access) {
  if (!pointer.text.length || !is_pointer(pointer.type))
    return unknown;
  Object object = {pointer.text, type_named(speller, pointer.type->type),
                   !is_reference(pointer.type)};
  Access rest = access;
  Str subscript =
      object.is_pointee ? take_subscript(speller, &rest, size_of(object.type)) : (Str){0};
  if (!subscript.length || str_is(subscript, "0"))
    return select_part(speller, object, access);
  object.text = join(speller, prefix_of(speller, pointer.text), "[", subscript, "]");
  object.is_pointee = false;
  return select_part(speller, object, rest);
}

static bool add_offset(const Speller *speller, Access *access, const Value *offset) {
  const Int *constant = value_constant(offset);
  if (constant) {
    Int bytes = int_wrap(speller->debug->arena, *constant, offset->width, SIGNED);
    return int_fits_int64(bytes) &&
           !__builtin_add_overflow(access->offset, int_to_int64(bytes), &access->offset);
  }
  const Op *product = value_def_if(offset, OP_MUL);
  const Int *scale = product ? value_constant(product->operands[1]) : NULL;
  if (access->index_count == MAX_INDICES)
    return false;
  access->indices[access->index_count++] =
      scale ? (Index){product->operands[0], scale->low} : (Index){offset, 1};
  return true;
}

// A global of C that is only declared has no debug information, but its symbol is its name.
static Object spell_plain_global(Speller *speller, const Op *global, Access access) {
  const Symbol *symbol = (const Symbol *)global->data.global;
  bool is_whole = symbol->type && symbol->type->form == FORM_SCALAR && !access.offset &&
                  !access.index_count && symbol->type->type.width == access.bytes * 8;
  if (!is_whole || !speller->debug->body->symbol->debug || str_starts_with(symbol->name, "_"))
    return unknown;
  return (Object){symbol->name, node_of(speller, 0), false};
}

static Object spell_load(Speller *speller, const Op *load) {
  Access access = {.bytes = load->data.access.bytes};
  const Value *base = load->operands[load->code == OP_STORE];
  for (int i = 0; i < MAX_DEPTH; i++) {
    const Binding *resident = llvm_resident(speller->debug, base);
    if (resident)
      return select_in_variable(speller, resident, access);
    const Op *step = base->def;
    if (step && step->code == OP_GLOBAL)
      return spell_plain_global(speller, step, access);
    const Binding *holder = llvm_holder(speller->debug, base);
    if ((holder && !holder->is_second_choice) || !step ||
        (step->code != OP_PTR_ADD && step->code != OP_COPY))
      return select_through_pointer(speller, spell_value(speller, base), access);
    if (step->code == OP_PTR_ADD && !add_offset(speller, &access, step->operands[1]))
      break;
    base = step->operands[0];
  }
  return unknown;
}

static Object spell_held(Speller *speller, const Binding *holder, const Value *value) {
  const DebugNode *type = type_named(speller, holder->variable->type);
  if (!type->elements && !holder->offset)
    return (Object){holder->variable->name, type, false};
  return select_in_variable(speller, holder, (Access){.bytes = (value->type->width + 7) / 8});
}

// The function's own variables come first, and those of inlined functions last. Inside an address,
// a cast has the text of its operand.
static Object spell_value(Speller *speller, const Value *value) {
  const Binding *holder = llvm_holder(speller->debug, value);
  const Op *op = value->def;
  Object object = unknown;
  if (descend(speller)) {
    if (holder && !holder->is_second_choice)
      object = spell_held(speller, holder, value);
    if (!object.text.length && value->slot && value_def_if(value->slot, OP_LOAD))
      object = spell_load(speller, value->slot->def);
    if (!object.text.length && op && op->code == OP_LOAD)
      object = spell_load(speller, op);
    bool is_cast = op && (op->code == OP_SEXT || op->code == OP_ZEXT) && speller->depth > 1;
    if (!object.text.length && op && (op->code == OP_COPY || is_cast))
      object = spell_value(speller, op->operands[0]);
    if (!object.text.length && holder && holder->is_second_choice)
      object = spell_held(speller, holder, value);
  }
  speller->depth--;
  return object;
}

SourceName llvm_debug_name(LlvmDebug *debug, const Value *value) {
  if (!debug->body->symbol->debug)
    return (SourceName){0};
  Speller speller = {.debug = debug};
  const Binding *resident = llvm_resident(debug, value);
  bool is_storage = value_def_if(value, OP_SLOT) || value_def_if(value, OP_GLOBAL);
  Object object = resident && is_storage
                      ? (Object){resident->variable->name,
                                 type_named(&speller, resident->variable->type), false}
                      : spell_value(&speller, value);
  if (!object.text.length)
    return (SourceName){0};
  bool is_signed = str_starts_with(object.type->encoding, "DW_ATE_signed");
  const Binding *holder = llvm_holder(debug, value);
  return (SourceName){object.text, object.type->encoding.length || is_pointer(object.type),
                      is_signed ? SIGNED : UNSIGNED,
                      holder ? spell_held(&speller, holder, value).text : (Str){0},
                      holder && holder->is_second_choice};
}

Str llvm_debug_access(LlvmDebug *debug, const Op *access) {
  return debug->body->symbol->debug ? spell_load(&(Speller){.debug = debug}, access).text
                                    : (Str){0};
}
