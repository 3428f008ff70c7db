// How a run of the interpreter ends, as text.
#pragma once

#include "interpreter/interpret.h"

// "undefined", "out of fuel", "aborted" or "unsupported".
const char *outcome_name(Outcome outcome);
// Runs with a little fuel, and gives that name or else the results: signed numbers or "poison".
const char *outcome_text(Arena *arena, Interpreter *it, const Int *arguments);
