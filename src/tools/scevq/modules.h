// A Fortran file can be compiled only after those that define the modules it uses.
#pragma once

#include "tools/scevq/inputs.h"

// Adds the recipes in their order, except that a file comes after those whose modules it uses.
void add_in_order_of_modules(Inputs *inputs, const Recipe *recipes, size_t count);
