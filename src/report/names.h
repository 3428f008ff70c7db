// What people call a function's values.
#pragma once

#include "expr/text/print.h"
#include "report/viewpoint.h"

// A function of C++, Rust or Fortran as its source calls it; any other name as it is.
Str demangled(Arena *arena, Str linked_name, bool with_parameters);
Str without_template_arguments(Arena *arena, Str name);
Str function_display_name(Subject *subject);

typedef struct {
  LeafName name;
  uint64_t stride; // see SourceName
  bool is_vague, is_reference;
} ValueName;

// A name that stands for just this value at the viewpoint; empty if there is none.
ValueName value_name_at(const Viewpoint *view, const Value *value);
// What a load or a call reads, whatever it would give there; empty if it cannot be spelled.
ValueName read_name(const Viewpoint *view, const Value *read);

// The name that a value has where it is defined: the source's if there is one, else the input's.
// Other values may have the same. Never empty.
LeafName value_display_name(Subject *subject, const Value *value);
uint64_t value_stride(Subject *subject, const Value *value);
bool value_is_reference(Subject *subject, const Value *value);
// Further names that the source has for it. Some may be empty.
StrVec value_aliases(Subject *subject, const Value *value);
// Whether it goes into a member that only the C++ library may name, as `q._M_impl._M_map` does.
bool name_has_reserved_member(Str name);
// The input's name for a value, or else one that it does not have; and such a name in any case.
Str value_spelling(Subject *subject, const Value *value);
Str value_made_up_name(Subject *subject, const Value *value);

// The load that preparation has put in the place of the one that the input calls `%7`; or NULL.
const Value *load_in_place_of(Subject *subject, Str name);

// The loop that `value` is a variable of, or NULL.
const Loop *loop_of_variable(const Subject *subject, const Value *value);
// Adds the values in `e`, which may be NULL, that are defined before `loop` and are no variable of
// any loop: those that a user can give a value to. A variable stands for those of its first value.
void collect_inputs(Subject *subject, Analysis *analysis, const Loop *loop, Expr e,
                    ValueVec *values);
// Those of a loop's exit tests.
ValueVec exit_inputs(Subject *subject, Analysis *analysis, const Loop *loop);
