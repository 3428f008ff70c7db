#include "ir/llvm/container.h"

#include "ir/llvm/part.h"

#include <ctype.h>

enum { MAX_FIELDS = 3, MAX_LEVELS = 8 };

bool is_reserved_name(Str name) {
  return name.length > 1 && name.at[0] == '_' &&
         (name.at[1] == '_' || isupper((unsigned char)name.at[1]));
}

static const DebugNode *take_member(LlvmDebug *debug, Lexer *in) {
  return llvm_debug_node(debug->reader, llvm_take_node(debug->reader, in));
}

static bool is_method(const DebugNode *member) {
  return str_is(member->kind, "!DISubprogram");
}

// ---- C++ ----

bool llvm_declares_size(LlvmDebug *debug, const DebugNode *type) {
  if (!type->elements)
    return false;
  Lexer in = llvm_open_node(debug->reader, type->elements, NULL);
  for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in)) {
    const DebugNode *member = take_member(debug, &in);
    if (is_method(member) && str_is(member->name, "size"))
      return true;
  }
  return false;
}

typedef struct {
  Accessor pointers[MAX_FIELDS], integer;
  uint32_t pointer_count, integer_count;
  uint32_t classes; // that were looked into
} Fields;

static bool add_scalar(Fields *fields, const DebugNode *type, uint64_t offset) {
  Accessor field = {.offset = offset, .type = type};
  if (!debug_type_is_pointer(type)) {
    fields->integer = field;
    return str_is(type->encoding, "DW_ATE_unsigned") && !fields->integer_count++;
  }
  if (fields->pointer_count == MAX_FIELDS)
    return false;
  fields->pointers[fields->pointer_count++] = field;
  return true;
}

// False unless all are the library's own, and none belongs to a container within this one. A union
// holds the elements of a short string.
static bool add_fields(LlvmDebug *debug, Fields *fields, const DebugNode *whole, uint64_t offset) {
  if (++fields->classes > MAX_LEVELS * MAX_FIELDS)
    return false;
  Lexer in = llvm_open_node(debug->reader, whole->elements, NULL);
  for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in)) {
    const DebugNode *member = take_member(debug, &in);
    if (is_method(member))
      break;
    if (member->flags & DEBUG_NO_STORAGE)
      continue;
    if (member->name.length && !is_reserved_name(member->name))
      return false;
    const DebugNode *type = llvm_type_named(debug, member->type);
    if (str_is(type->tag, "DW_TAG_union_type"))
      continue;
    uint64_t own = offset + member->offset / 8;
    bool is_class = type->elements && !str_is(type->tag, "DW_TAG_array_type");
    if (is_class ? !add_fields(debug, fields, type, own) || llvm_declares_size(debug, type)
                 : !add_scalar(fields, type, own))
      return false;
  }
  return true;
}

static Container named(Accessor data, const char *first, Accessor other, const char *second) {
  data.method = first;
  data.is_data = true;
  other.method = second;
  return (Container){{data, other}, 2};
}

// A class with `size()` that consists of a pointer and a number, or of three like pointers: to the
// first element, past the last one, and past the room for more.
static Container of_cxx(LlvmDebug *debug, const DebugNode *type) {
  Fields fields = {0};
  if (!add_fields(debug, &fields, type, 0))
    return (Container){0};
  const Accessor *pointers = fields.pointers;
  bool is_counted = fields.pointer_count == 1 && fields.integer_count == 1;
  bool is_delimited = fields.pointer_count == MAX_FIELDS && !fields.integer_count &&
                      pointers[0].type == pointers[1].type && pointers[1].type == pointers[2].type;
  if ((!is_counted && !is_delimited) || !llvm_declares_size(debug, type))
    return (Container){0};
  return is_counted ? named(pointers[0], "data()", fields.integer, "size()")
                    : named(pointers[0], "begin()", pointers[1], "end()");
}

// ---- Rust ----

static bool is_of_crate(LlvmDebug *debug, const DebugNode *type, const char *crate) {
  for (int i = 0; i < MAX_LEVELS && type->scope; i++)
    type = llvm_debug_node(debug->reader, type->scope);
  return str_is(type->kind, "!DINamespace") && str_is(type->name, crate);
}

static Accessor member_called(LlvmDebug *debug, const DebugNode *type, const char *name,
                              uint32_t *member_count) {
  Accessor found = {0};
  *member_count = 0;
  Lexer in = llvm_open_node(debug->reader, type->elements, NULL);
  for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in)) {
    const DebugNode *member = take_member(debug, &in);
    ++*member_count;
    if (!name || str_is(member->name, name))
      found = (Accessor){"len()", member->offset / 8, .type = llvm_type_named(debug, member->type)};
  }
  return found;
}

// Adds the offset of the first pointer in a value of that type; false if it has none.
static bool find_pointer(LlvmDebug *debug, const DebugNode *type, uint64_t *offset,
                         uint32_t *classes) {
  if (!type->elements || ++*classes > MAX_LEVELS * MAX_FIELDS)
    return debug_type_is_pointer(type);
  Lexer in = llvm_open_node(debug->reader, type->elements, NULL);
  for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in)) {
    const DebugNode *member = take_member(debug, &in);
    if (find_pointer(debug, llvm_type_named(debug, member->type), offset, classes)) {
      *offset += member->offset / 8;
      return true;
    }
  }
  return false;
}

// A Vec declares its pointer as one to bytes. What it leads to is the first parameter of the type.
static Container of_vec(LlvmDebug *debug, const DebugNode *type, Accessor length) {
  Accessor data = {0};
  if (!type->parameters || !find_pointer(debug, type, &data.offset, &(uint32_t){0}))
    return (Container){{length}, 1};
  Lexer in = llvm_open_node(debug->reader, type->parameters, NULL);
  if (sees(&in, '}'))
    return (Container){{length}, 1};
  DebugNode pointer = {STR("!DIDerivedType"), STR("DW_TAG_pointer_type"),
                       .type = take_member(debug, &in)->type, .size = length.type->size};
  data.type = arena_copy(debug->arena, &pointer, sizeof pointer);
  return named(data, "as_ptr()", length, "len()");
}

// As in `&mut [u8]` or `Box<str, Global>`. A structure that ends in a slice, as a `CStr` does, may
// mean something else by `len()`.
static bool leads_to_slice(Str name) {
  static const char *const prefixes[] = {"&mut ", "&", "*const ", "*mut ", "alloc::boxed::Box<"};
  for (size_t i = 0; i < countof(prefixes); i++)
    if (str_starts_with(name, prefixes[i])) {
      Str target = {name.at + strlen(prefixes[i]), name.length - strlen(prefixes[i])};
      return str_starts_with(target, "[") || str_is(target, "str") ||
             str_starts_with(target, "str,");
    }
  return false;
}

// The compiler describes a reference to a slice as a structure that lies in no module. A collection
// has a field `len`, or wraps one that has, as a String does a Vec.
static Container of_rust(LlvmDebug *debug, const DebugNode *type) {
  uint32_t count;
  if (!type->scope) {
    Accessor data = member_called(debug, type, "data_ptr", &count);
    Accessor length = member_called(debug, type, "length", &count);
    return data.type && length.type && leads_to_slice(type->name)
               ? named(data, "as_ptr()", length, "len()")
               : (Container){0};
  }
  for (int i = 0; i < MAX_LEVELS && type->elements && is_of_crate(debug, type, "alloc"); i++) {
    Accessor length = member_called(debug, type, "len", &count);
    if (length.type)
      return str_starts_with(type->name, "Vec<") ? of_vec(debug, type, length)
                                                 : (Container){{length}, 1};
    if (count != 1)
      break;
    type = member_called(debug, type, NULL, &count).type;
  }
  return (Container){0};
}

Container llvm_container(LlvmDebug *debug, const DebugNode *type) {
  return llvm_language_is(debug, "DW_LANG_C_plus_plus") ? of_cxx(debug, type)
         : llvm_language_is(debug, "DW_LANG_Rust")      ? of_rust(debug, type)
                                                        : (Container){0};
}
