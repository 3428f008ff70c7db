// An address is a base, a constant and some scaled indices. The type of what lies at the base says
// which member or element each of these selects.
#include "ir/llvm/part.h"

#include "ir/llvm/container.h"
#include "ir/llvm/fortran_arrays.h"

enum { MAX_DEPTH = 24, MAX_STEPS = 2000 };

static const Object unknown;

bool selector_descend(Selector *selector) {
  return ++selector->depth < MAX_DEPTH && ++selector->steps < MAX_STEPS;
}

Str selector_join(const Selector *selector, Str first, const char *middle, Str second,
                  const char *end) {
  Text text = {.arena = selector->debug->arena};
  text_add(&text, first);
  text_put(&text, middle);
  text_add(&text, second);
  text_put(&text, end);
  return text_str(&text);
}

// ---- Types ----

bool debug_type_is_reference(const DebugNode *type) {
  return str_is(type->tag, "DW_TAG_reference_type") ||
         str_is(type->tag, "DW_TAG_rvalue_reference_type");
}

bool debug_type_is_pointer(const DebugNode *type) {
  return str_is(type->tag, "DW_TAG_pointer_type") || debug_type_is_reference(type);
}

static bool is_array(const DebugNode *type) {
  return str_is(type->tag, "DW_TAG_array_type");
}

const DebugNode *llvm_type_named(LlvmDebug *debug, Node node) {
  const DebugNode *type = llvm_debug_node(debug->reader, node);
  for (int i = 0; i < MAX_DEPTH && type->type && !debug_type_is_pointer(type) && !is_array(type);
       i++)
    type = llvm_debug_node(debug->reader, type->type);
  return type;
}

static uint64_t size_of(const DebugNode *type) {
  return type->size / 8;
}

// A `void *` moves by bytes.
uint64_t llvm_stride_of(LlvmDebug *debug, const DebugNode *type) {
  if (!debug_type_is_pointer(type) && !is_array(type))
    return !type->elements;
  const DebugNode *element = llvm_type_named(debug, type->type);
  if (debug_type_is_reference(type) || (is_array(type) && size_of(element) > 1))
    return 0;
  return str_is(element->kind, "!DICompositeType") || element->size ? size_of(element) : 1;
}

static bool is_of_kind(const DebugNode *type, TypeKind kind) {
  return kind == (debug_type_is_pointer(type)              ? TYPE_POINTER
                  : str_is(type->encoding, "DW_ATE_float") ? TYPE_FLOAT
                                                           : TYPE_INTEGER);
}

// ---- Elements ----

// The text of an object, or of a pointer, in a form that `.`, `->` or `[]` may follow.
static Str prefix_of(const Selector *selector, Str text) {
  return str_starts_with(text, "*") ? selector_join(selector, STR(""), "(", text, ")") : text;
}

static Str text_of(const Selector *selector, Object object) {
  return object.is_pointee ? selector_join(selector, STR(""), "*", object.text, "") : object.text;
}

void put_subscript(Text *out, Str term, int64_t constant) {
  bool binds_loosely =
      constant && (str_contains(term, "<<") || str_contains(term, ">>") || str_contains(term, "&"));
  text_format(out, binds_loosely ? "(%.*s)" : "%.*s", STR_ARG(term));
  if (!term.length || constant)
    text_format(out, term.length ? "%+lld" : "%lld", (long long)constant);
}

// Takes the whole multiples of `stride` out of the access, and gives them as a subscript. That is
// empty if there is no such stride.
static Str take_subscript(Selector *selector, Access *access, uint64_t stride, bool *is_vague) {
  if (!stride || stride > INT64_MAX)
    return (Str){0};
  int64_t constant = access->offset / (int64_t)stride - (access->offset % (int64_t)stride < 0);
  access->offset = (int64_t)((uint64_t)access->offset - (uint64_t)constant * stride);
  Str term = {0};
  for (uint32_t i = 0; i < access->index_count && !term.length; i++) {
    if (access->indices[i].scale != stride)
      continue;
    Str index = selector->spell_index(selector, access->indices[i].value);
    term = index.length ? index : STR("...");
    *is_vague |= !index.length;
    access->indices[i] = access->indices[--access->index_count];
  }
  Text text = {.arena = selector->debug->arena};
  put_subscript(&text, term, constant);
  return text_str(&text);
}

static Object select_element(Selector *selector, Object array, Access access) {
  LlvmDebug *debug = selector->debug;
  Object element = {prefix_of(selector, text_of(selector, array)),
                    llvm_type_named(debug, array.type->type), .is_vague = array.is_vague};
  if (!array.type->elements)
    return unknown;
  if (llvm_language_is(debug, "DW_LANG_Fortran"))
    return fortran_select_in_array(selector, array, access);
  uint64_t counts[MAX_INDICES];
  uint32_t rank = 0;
  Lexer in = llvm_open_node(debug->reader, array.type->elements, NULL);
  for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in)) {
    const DebugNode *range = llvm_debug_node(debug->reader, llvm_take_node(debug->reader, &in));
    if (rank == MAX_INDICES)
      return unknown;
    counts[rank++] = range->count;
  }
  for (uint32_t i = 0; i < rank; i++) {
    uint64_t stride = size_of(element.type);
    for (uint32_t j = i + 1; j < rank; j++)
      stride *= counts[j];
    Str subscript = take_subscript(selector, &access, stride, &element.is_vague);
    if (!subscript.length)
      return unknown;
    element.text = selector_join(selector, element.text, "[", subscript, "]");
  }
  return select_part(selector, element, access);
}

// ---- Members ----

// Rust reaches through a reference with a dot.
static Str member_of(const Selector *selector, Object whole, Str name) {
  bool is_own = !selector->alternative;
  const char *joint = whole.is_pointee ? "->" : ".";
  if (is_own && llvm_language_is(selector->debug, "DW_LANG_Rust"))
    joint = ".";
  if (is_own && llvm_language_is(selector->debug, "DW_LANG_Fortran"))
    joint = "%";
  return selector_join(selector, prefix_of(selector, whole.text), joint, name, "");
}

// A class of the C++ library that is just a pointer or an array, as an iterator may be.
static bool is_wrapper(const Selector *selector, const DebugNode *whole, const DebugNode *member,
                       const DebugNode *type) {
  return !selector->alternative && (debug_type_is_pointer(type) || is_array(type)) &&
         whole->size == member->size && is_reserved_name(member->name) &&
         llvm_language_is(selector->debug, "DW_LANG_C_plus_plus");
}

static Object select_accessor(Selector *selector, Object whole, Access access) {
  Container container = llvm_container(selector->debug, whole.type);
  // Rust subscripts through a reference.
  Str text =
      llvm_language_is(selector->debug, "DW_LANG_Rust") ? whole.text : text_of(selector, whole);
  for (uint32_t i = 0; i < container.count; i++) {
    const Accessor *accessor = &container.accessors[i];
    uint64_t bytes = size_of(accessor->type);
    if (access.offset == (int64_t)accessor->offset && (!bytes || bytes == access.bytes))
      return (Object){member_of(selector, whole, str_from(accessor->method)), accessor->type,
                      .is_vague = whole.is_vague, .container = accessor->is_data ? text : (Str){0}};
  }
  return unknown;
}

// Then `size()` does not mean that of the base class.
static bool hides_container(LlvmDebug *debug, const DebugNode *derived, const DebugNode *base) {
  return base->elements && llvm_container(debug, base).count && llvm_declares_size(debug, derived);
}

// How many members of a class and of its bases have that name.
static uint32_t count_namesakes(Selector *selector, const DebugNode *type, Str name) {
  LlvmReader *reader = selector->debug->reader;
  uint32_t count = 0;
  if (selector_descend(selector) && type->elements) {
    Lexer in = llvm_open_node(reader, type->elements, NULL);
    for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in)) {
      const DebugNode *member = llvm_debug_node(reader, llvm_take_node(reader, &in));
      count += str_is(member->tag, "DW_TAG_inheritance")
                   ? count_namesakes(selector, llvm_type_named(selector->debug, member->type), name)
                   : str_equal(member->name, name);
    }
  }
  selector->depth--;
  return count;
}

// `Base::n`, where `n` would be taken for another member of the derived class.
static Str qualified(Selector *selector, Object whole, Str name) {
  if (!whole.derived || count_namesakes(selector, whole.derived, name) < 2)
    return name;
  Str base = whole.type->name;
  const char *arguments = base.length ? memchr(base.at, '<', base.length) : NULL;
  base.length = arguments ? (size_t)(arguments - base.at) : base.length;
  return selector_join(selector, base, "::", name, "");
}

// A base class and a member without a name add nothing to the text.
static Object try_member(Selector *selector, Object whole, const DebugNode *member, Access access) {
  if ((!str_is(member->tag, "DW_TAG_member") && !str_is(member->tag, "DW_TAG_inheritance")) ||
      member->flags & DEBUG_NO_STORAGE || access.offset < (int64_t)(member->offset / 8))
    return unknown;
  access.offset -= (int64_t)(member->offset / 8);
  Object part = whole;
  part.type = llvm_type_named(selector->debug, member->type);
  part.is_anonymous = !member->name.length;
  if (member->name.length)
    part.derived = NULL;
  else if (!whole.derived && str_is(member->tag, "DW_TAG_inheritance"))
    part.derived = whole.type;
  if (size_of(part.type) && (uint64_t)access.offset >= size_of(part.type))
    return unknown;
  if (part.is_anonymous && !selector->alternative &&
      hides_container(selector->debug, whole.type, part.type))
    return unknown;
  if (member->name.length && !is_wrapper(selector, whole.type, member, part.type)) {
    part.text = member_of(selector, whole, qualified(selector, whole, member->name));
    part.is_pointee = false;
  }
  return select_part(selector, part, access);
}

// The IR does not say which member was written in the source, so none may stand for the others.
static Object one_of(Selector *selector, Object whole, const Object *fits, uint32_t count,
                     Access access) {
  Object result = fits[0];
  for (uint32_t i = 1; i < count; i++) {
    result.text = selector_join(selector, result.text, " or ", fits[i].text, "");
    bool are_alike =
        result.type == fits[i].type ||
        (result.type->encoding.length && str_equal(result.type->encoding, fits[i].type->encoding));
    result.type = are_alike ? result.type : llvm_debug_node(selector->debug->reader, 0);
    result.is_vague = true;
  }
  if (count > 1 && !whole.is_anonymous && size_of(whole.type) == access.bytes)
    return (Object){text_of(selector, whole), result.type, .is_vague = whole.is_vague};
  return result;
}

static Object select_in_union(Selector *selector, Object whole, Access access) {
  enum { MAX_FITS = 4 };
  LlvmReader *reader = selector->debug->reader;
  Lexer in = llvm_open_node(reader, whole.type->elements, NULL);
  Object fits[MAX_FITS], first = unknown;
  uint32_t count = 0, seen = 0;
  for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in)) {
    const DebugNode *member = llvm_debug_node(reader, llvm_take_node(reader, &in));
    Object part = try_member(selector, whole, member, access);
    if (!part.text.length)
      continue;
    if (!seen++ || seen == selector->alternative)
      first = part;
    if (count < MAX_FITS && is_of_kind(part.type, access.kind))
      fits[count++] = part;
  }
  selector->has_more_alternatives |= seen > selector->alternative;
  return selector->alternative || !count ? first : one_of(selector, whole, fits, count, access);
}

static Object select_member(Selector *selector, Object whole, Access access) {
  LlvmReader *reader = selector->debug->reader;
  Lexer in = llvm_open_node(reader, whole.type->elements, NULL);
  bool is_scalar = !access.index_count && !access.class_name.length;
  Object found =
      is_scalar && !selector->alternative ? select_accessor(selector, whole, access) : unknown;
  for (bool more = !sees(&in, '}'); more && !found.text.length; more = llvm_next_item(&in))
    found =
        try_member(selector, whole, llvm_debug_node(reader, llvm_take_node(reader, &in)), access);
  return found;
}

static bool is_wanted_class(const DebugNode *type, Access access) {
  Str wanted = access.class_name, name = type->name;
  return wanted.length && !access.offset && !access.index_count && name.length >= wanted.length &&
         str_equal((Str){name.at, wanted.length}, wanted) &&
         (name.length == wanted.length || name.at[wanted.length] == '<');
}

Object select_part(Selector *selector, Object object, Access access) {
  const DebugNode *type = object.type;
  Object part = unknown;
  if (selector_descend(selector)) {
    if (is_wanted_class(type, access))
      part = (Object){member_of(selector, object, STR("")), type, .is_vague = object.is_vague};
    else if (is_array(type))
      part = select_element(selector, object, access);
    else if (type->elements && str_is(type->tag, "DW_TAG_union_type"))
      part = select_in_union(selector, object, access);
    else if (type->elements)
      part = select_member(selector, object, access);
    else if (!access.offset && !access.index_count && access.bytes &&
             (size_of(type) == access.bytes || (debug_type_is_pointer(type) && !type->size)))
      part = (Object){text_of(selector, object), type, .is_vague = object.is_vague};
  }
  selector->depth--;
  return part;
}

Object select_through_pointer(Selector *selector, Object pointer, Access access) {
  if (pointer.is_array_data)
    return fortran_select_in_data(selector, pointer, access);
  if (!pointer.text.length || !debug_type_is_pointer(pointer.type) ||
      str_contains(pointer.text, " or "))
    return unknown;
  Object object = {pointer.text, llvm_type_named(selector->debug, pointer.type->type),
                   !debug_type_is_reference(pointer.type), .is_vague = pointer.is_vague};
  Access rest = access;
  Str subscript = object.is_pointee
                      ? take_subscript(selector, &rest, size_of(object.type), &object.is_vague)
                      : (Str){0};
  Str array = pointer.container.length ? pointer.container : pointer.text;
  if (!subscript.length || (str_is(subscript, "0") && !pointer.container.length))
    return select_part(selector, object, access);
  object.text = selector_join(selector, prefix_of(selector, array), "[", subscript, "]");
  object.is_pointee = false;
  Object part = select_part(selector, object, rest);
  part.is_stretched =
      object.type->elements && rest.index_count == access.index_count && !pointer.container.length;
  return part;
}
