#include "support/command.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *contents(Arena *arena, FILE *file) {
  Text text = {.arena = arena};
  char block[4096];
  rewind(file);
  for (size_t length; (length = fread(block, 1, sizeof block, file));)
    text_add(&text, (Str){block, length});
  fclose(file);
  return text_str(&text).at;
}

static const char runner[] = "export PATH=\"$1:$PATH\" SOURCE=\"$2\" CCACHE_DISABLE=1;"
                             "unset MAKEFLAGS MFLAGS;"
                             "folder=$(mktemp -d) || exit;"
                             "trap 'rm -rf \"$folder\"' EXIT; cd \"$folder\" && sh -c \"$3\"";

CommandResult run_command(Arena *arena, const char *script, const char *input) {
  FILE *streams[] = {tmpfile(), tmpfile(), tmpfile()};
  cr_assert(streams[0] && streams[1] && streams[2]);
  fputs(input ? input : "", streams[0]);
  rewind(streams[0]);
  pid_t child = fork();
  if (!child) {
    for (int i = 0; i < 3; i++)
      dup2(fileno(streams[i]), i);
    execl("/bin/sh", "sh", "-c", runner, "sh", BUILD_DIR, SOURCE_DIR, script, (char *)NULL);
    _exit(127);
  }
  int status = 0;
  cr_assert(child > 0 && waitpid(child, &status, 0) == child);
  fclose(streams[0]);
  return (CommandResult){WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents(arena, streams[1]),
                         contents(arena, streams[2])};
}
