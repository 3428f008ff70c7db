// The files of a compilation database, each with the flags that give it its meaning.
#pragma once

#include "tools/scevq/inputs.h"

// `path` is a compile_commands.json, or its directory. Takes the entries for `files`, or all those
// in a known language if there are none.
Status project_add(Inputs *inputs, const char *path, const Words *files);
