// A claim in the names that the input has for its values, as programs need it.
//
// Preparation makes values that the input has no name for. Such a one goes by a load that read it:
// one before the loop, or one inside it that is listed as stable or invariant.
#pragma once

#include "program/subject.h"

typedef struct {
  Subject *subject;
  const Loop *loop; // on whose entry the claim is meant
  Expr condition;   // the claim's, and that each stable read gives the value that stands for it
  ValueVec stable, invariant;
} InputClaim;

InputClaim input_claim(Subject *subject, const Loop *loop, const Claim *claim);
// Of a symbol in the claim, or of one of its reads.
Str input_name(const InputClaim *claim, const Value *value);
