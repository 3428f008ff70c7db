// The files to report on. Their compilers run ahead, several at a time, while the modules are
// taken in order.
#pragma once

#include "tools/scevq/options.h"
#include "tools/scevq/process.h"

typedef struct Inputs Inputs;

Inputs *inputs_new(const Options *options);
void inputs_free(Inputs *inputs);
const Options *inputs_options(const Inputs *inputs);

// How a project has one of its files compiled.
typedef struct {
  const char *path;
  const Language *language;
  Command command; // its words are flags, which come after the language's and before the user's
  bool is_whole;   // the words are instead all of a command that prints the IR
  Words system_folders; // code in these is hidden, as that of system headers is
  const char *refusal;  // why it cannot be compiled as the project means it, or NULL
} Recipe;

void recipe_free(Recipe *recipe);

// A file that the user named, or "-".
void inputs_add(Inputs *inputs, const char *path);
// Keeps a copy.
void inputs_add_recipe(Inputs *inputs, const Recipe *recipe);
size_t inputs_count(const Inputs *inputs);

// The program that compiles a language: the user's choice, or the newest. NULL if there is none.
const char *inputs_compiler(Inputs *inputs, const Language *language);

// Each is to be taken once, in order. NULL after a message about what went wrong.
scev_module *inputs_take(Inputs *inputs, size_t index, scev_context *context);
