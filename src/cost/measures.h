// Strings and lists, as numbers that a ranking argument can use. Each function returns NULL, or
// its condition unchanged, where the licence does not allow more.
#pragma once

#include "cost/basis.h"

// The function plainly leaves this string or list with another length.
void note_changed_measure(Basis *basis, Expr measure);

// The input that `pointer` is derived from by offsets, along the first way back.
const Value *string_start(Basis *basis, const Value *pointer);
// strlen(start), if `reader` sees that string's terminator where it was on entry.
Expr string_length(Basis *basis, const Value *start, const Op *reader);
// The same for a pointer that is the start of an input's string.
Expr string_length_at(Basis *basis, const Value *pointer, const Op *reader);
// What a call gives, if it is one of strlen on an input.
Expr result_of_strlen(Basis *basis, const Op *call);

// The offset of the link that `value` is loaded from; false if it is no such load.
bool is_link(const Value *value, const Value **node, int64_t *link);
// The length of the list that starts at `pointer`.
Expr list_length(Basis *basis, const Value *pointer, int64_t link);
// The same, if `reader` sees the links as they were on entry.
Expr list_length_at(Basis *basis, const Value *pointer, int64_t link, const Op *reader);
// An argument of a recursive call may show which member is a link, as a loop's variable does.
void note_recursive_argument(Basis *basis, const Value *argument);

// A condition over plain values, with what it says of measures: a byte that is not zero is not the
// terminator, a list that is not null has a node, and a callee's result is within its bounds.
Expr with_measures(Basis *basis, Expr condition);
