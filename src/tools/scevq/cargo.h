// The crates of a Cargo package or workspace, each compiled by cargo.
#pragma once

#include "tools/scevq/inputs.h"

// Takes the libraries and programs whose root files are among `files`, or all if there are none.
Status cargo_add(Inputs *inputs, const char *manifest, const Words *files);
