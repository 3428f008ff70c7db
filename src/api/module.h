// What stands behind a public module: a text in either language, and what was read from it.
#pragma once

#include "api/context.h"
#include "program/unit.h"

struct scev_module {
  scev_context *context;
  scev_module *previous, *next;
  Arena arena;
  File file;
  Unit unit;
  Arena scratch;  // for the passes
  bool is_linked; // by some report
  bool is_streamed;
  Arena function_arena;   // of a streamed module: for the function that is being written,
  Vec(struct Step) steps; // and what is to be done to it

  StrMap definitions_by_name; // to be emptied when the root changes
  StrMap names;               // of functions, each with a NUL after it
  struct Loader *loader;      // of the functions that the caller asks for
};

// Like API_GUARD, with positions that refer to the module's text.
#define MODULE_GUARD(module, failed)                                                               \
  API_GUARD((module)->context, failed);                                                            \
  (module)->context->source = (module)->unit.source

// Fails unless the functions of the module can be analyzed.
Unit *module_to_analyze(scev_module *module);
