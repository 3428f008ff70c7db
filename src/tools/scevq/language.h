// The languages that scevq takes, and the compilers that turn them into LLVM IR.
#pragma once

#include "tools/scevq/words.h"

#include <scev/scev.h>

typedef struct {
  const char *name;     // for -x
  const char *suffixes; // each with a space after it
  scev_language output;
  const char *compiler, *package; // NULL if the text is read as it is
  const char *flags[12];
  const char
      *for_unused; // a flag that keeps the functions that nothing uses, but breaks some headers
  const char *scratch_flag; // names a directory for the other files that the compiler writes
  bool needs_order;         // a file may use what compiling an earlier one leaves there
  bool is_clang;            // its flags name no output, so that ccache can be given a file
} Language;

// Each gives NULL if there is no such language.
const Language *language_named(const char *name);
const Language *language_of_path(const char *path);
// By the first words of IR, or the first bytes of bitcode.
const Language *language_of_text(const char *text);

// Adds the path of the newest program on PATH that is called `name` or `name-VERSION`. NULL if
// there is none.
const char *find_program(const char *name, Words *strings);
