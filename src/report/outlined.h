// A compiler moves each parallel region of OpenMP into a function of its own. This finds the
// function that the source has it in.
#pragma once

#include "program/unit.h"

// By definition: the one that runs it if it is such a region, and else itself. NULL if the unit has
// no regions.
const uint32_t *outlined_callers(Unit *unit);

// The outermost function that `definition` was outlined from, or itself. `callers` may be NULL.
uint32_t outlined_owner(const uint32_t *callers, uint32_t definition);
// Whether `region` is `definition`, or lies on the way to it from its owner.
bool outlined_leads_to(const uint32_t *callers, uint32_t region, uint32_t definition);
