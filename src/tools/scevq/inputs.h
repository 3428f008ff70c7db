// The files to report on. Their compilers run ahead, several at a time, while the modules are
// taken in order.
#pragma once

#include "tools/scevq/options.h"

typedef struct Inputs Inputs;

Inputs *inputs_new(const Options *options);
void inputs_free(Inputs *inputs);

// The compiler runs in `directory` if that is not NULL, and gets `flags` ahead of the user's.
void inputs_add(Inputs *inputs, const char *path, const char *directory, const Words *flags);
size_t inputs_count(const Inputs *inputs);

// Each is to be taken once, in order. NULL after a message about what went wrong.
scev_module *inputs_take(Inputs *inputs, size_t index, scev_context *context);
