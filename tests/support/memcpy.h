// The interpreter has no memcpy.
#pragma once

#include "interpreter/interpret.h"

// Turns each one in the function into a load and a store first.
Interpreter *interpreter_without_memcpy(Function *function, Arena *scratch, Host host);
