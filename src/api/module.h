// What stands behind a public module: a text in either language, and what was read from it.
#pragma once

#include "api/context.h"
#include "api/file.h"
#include "ir/ir.h"

// A function with a body.
typedef struct {
  Str name;
  size_t bytes; // of its text, if that is known
  bool may_loop;
  const Op *func; // of MLIR
} Definition;

typedef Vec(Definition) DefinitionVec;

struct scev_module {
  scev_context *context;
  scev_module *previous, *next;
  Arena arena;
  Source source;
  Str working_directory; // when it was read; empty if that is not known
  File file;
  File listed_file; // the source file that a report read last
  double read_seconds;
  const struct LlvmModule *llvm; // NULL for MLIR, which has the rest
  Ir *ir;
  Op *root;      // NULL once a pass has failed
  Arena scratch; // for the passes
  bool is_streamed;
  Arena function_arena;   // of a streamed module: for the function that is being written,
  Vec(struct Step) steps; // and what is to be done to it

  DefinitionVec definitions;  // see `module_definitions`; to be emptied when `root` changes
  StrMap definitions_by_name; // likewise
  struct Loader *loader;      // of the functions that the caller asks for
};

// Like API_GUARD, with positions that refer to the module's text.
#define MODULE_GUARD(module, failed)                                                               \
  API_GUARD((module)->context, failed);                                                            \
  (module)->context->source = (module)->source

// In the order of the text.
const DefinitionVec *module_definitions(scev_module *module);
// The processor time that the calling thread has used.
double thread_seconds(void);
