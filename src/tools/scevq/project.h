// The files of a project, each to be compiled as its build does.
#pragma once

#include "tools/scevq/inputs.h"

// `path` is a compile_commands.json or a Cargo.toml, or a directory with one. Takes `files`, or all
// in a known language if there are none. A file that is built in several ways is added for each.
Status project_add(Inputs *inputs, const char *path, const Words *files);
