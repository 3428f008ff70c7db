// Finds the member or the element that an access reads, by the debug types, and spells it.
#pragma once

#include "ir/llvm/description.h"

enum { MAX_INDICES = 4 };

typedef struct {
  Str text; // empty if unknown
  const DebugNode *type;
  bool is_pointee;    // the object is `*text`
  bool is_vague;      // see SourceName
  bool is_anonymous;  // a member without a name, so `text` is that of what lies around it
  bool is_stretched;  // it lies beyond the structure that a pointer leads to, as after a cast
  bool is_array_data; // the address in the descriptor of a Fortran array, which has the same text
  const DebugNode *derived; // the class of `text`, if the object is one of its bases
  Str container;            // whose first element this pointer leads to
} Object;

typedef struct {
  const Value *value;
  uint64_t scale;
} Index;

// What is left of an address, counted from an object, and what is read there.
typedef struct {
  int64_t offset;
  Index indices[MAX_INDICES];
  uint32_t index_count;
  uint64_t bytes;
  TypeKind kind;
  Str class_name; // if given, an object of that class is wanted, with the `.` or `->` after it
} Access;

typedef struct Selector {
  LlvmDebug *debug;
  // Empty if the index cannot be spelled.
  Str (*spell_index)(struct Selector *selector, const Value *index);
  // If not 0, members are spelled as they are declared, and a union stands for that one of the
  // members that fit, counted from 1.
  uint32_t alternative;
  bool has_more_alternatives;
  uint32_t depth, steps;
} Selector;

// False if the spelling has taken too long. Each call is followed by `depth--`.
bool selector_descend(Selector *selector);
Str selector_join(const Selector *selector, Str first, const char *middle, Str second,
                  const char *end);
// `term+constant`. The term may be empty.
void put_subscript(Text *out, Str term, int64_t constant);

// Looks through typedefs, qualifiers and enumerations.
const DebugNode *llvm_type_named(LlvmDebug *debug, Node node);
bool debug_type_is_reference(const DebugNode *type);
bool debug_type_is_pointer(const DebugNode *type);
// See SourceName.
uint64_t llvm_stride_of(LlvmDebug *debug, const DebugNode *type);

// The scalar that the access reads: inside an object, or from where a pointer leads.
Object select_part(Selector *selector, Object object, Access access);
Object select_through_pointer(Selector *selector, Object pointer, Access access);
