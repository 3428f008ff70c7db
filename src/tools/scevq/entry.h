// One entry of a compilation database: its command, taken apart.
#pragma once

#include "tools/scevq/language.h"

#include <jansson.h>

typedef struct {
  const char *directory;
  const char *file;     // as the command spells it
  const char *compiler; // the build's, without launchers such as ccache
  Words environment;    // what the command sets
  Words arguments;      // those after the compiler, with response files read
  const char *refusal;  // why the command cannot be followed, or NULL
  Words strings;
} Entry;

// `entry` has its directory and file already.
void entry_read_command(Entry *entry, const json_t *object);
void entry_free(Entry *entry);

// By `-x`, or else by the file's suffix and the compiler's name. NULL for any but ours.
const Language *entry_language(const Entry *entry);

// The target that the compiler's name starts with, as in arm-none-eabi-gcc, or NULL.
const char *entry_named_target(Entry *entry);
