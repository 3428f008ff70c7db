// Linear inequalities that hold whenever a run is at a location.
#pragma once

#include "cost/system.h"

// Sets the `invariants` of every location. Those that it has already are taken as guesses.
void find_invariants(System *system);
