// Any expression as code on machine words, for clients with an IR of their own.
//
// Unlike lower/expand.h, which gives up unless its code is short, this builds whatever has bounded
// operands. The facts only make the code shorter: it has no undefined case even where they fail.
#pragma once

#include "facts/facts.h"
#include "lower/limbs.h"

// A part that must be known in full, such as a dividend, may have this many bits.
enum { MAX_EXACT_BITS = 1024 };

typedef struct Machine Machine;
struct Machine {
  Words words;
  Facts *facts; // they bound each unbounded leaf
  // The bits of a leaf. Those of an unbounded symbol are read as signed, of an iteration as
  // unsigned. It may call `machine_word`.
  Word (*leaf)(Machine *machine, Expr leaf);
  void *context;
  Map built; // by node and number of limbs
};

// The low `width` bits of `e`. A condition is 1 or 0.
Word machine_word(Machine *machine, Expr e, uint32_t width);
