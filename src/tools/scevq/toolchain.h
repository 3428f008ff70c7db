// Makes our compiler stand in for the build's: with its target, its defaults, its macros and its
// system headers.
#pragma once

#include "tools/scevq/flags.h"

typedef struct {
  Words before, after; // flags to go around the entry's own; its common ones are in the first
  Words system_folders;
  const char *refusal; // why `compiler` cannot stand in, or NULL
  Words strings;
} Toolchain;

// Runs both compilers on an empty file. The answer does not depend on the entry's file or on
// `flags->own`, so it serves many entries.
Toolchain toolchain_of(Entry *entry, const Flags *flags, const Language *language,
                       const char *compiler);
void toolchain_free(Toolchain *toolchain);
