#include "tools/scevq/language.h"

#include "tools/cli.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Unlike -w, -Wno-everything also lets old C through, which clang refuses by default.
#define CLANG_FLAGS                                                                                \
  "-S", "-emit-llvm", "-O0", "-g", "-fstandalone-debug", "-fno-discard-value-names",               \
      "-Wno-everything"

static const Language languages[] = {
    {"llvm", ".ll ", .output = SCEV_LLVM},
    {"mlir", ".mlir .fir ", .output = SCEV_MLIR},
    {"bitcode", ".bc ", SCEV_LLVM_GENERATED, "llvm-dis", "llvm", .flags = {"-o", "-"}},
    {"c", ".c .h .i ", SCEV_LLVM_GENERATED, "clang", "clang", .flags = {"-xc", CLANG_FLAGS},
     .is_clang = true, .for_unused = "-femit-all-decls"},
    {"c++", ".cpp .cc .cxx .c++ .cp .CPP .C .hpp .hh .hxx .ii ", SCEV_LLVM_GENERATED, "clang++",
     "clang", .flags = {"-xc++", CLANG_FLAGS}, .is_clang = true, .for_unused = "-femit-all-decls"},
    {"fortran",
     ".f90 .f95 .f03 .f08 .f18 .f .for .ftn .fpp .FOR .FTN .FPP .F90 .F95 .F03 .F08 .F18 .F ",
     SCEV_LLVM_GENERATED, "flang", "flang-22",
     .flags = {"-S", "-emit-llvm", "-O0", "-g", "-w", "-o", "-"}, .scratch_flag = "-module-dir",
     .needs_order = true},
    {"rust", ".rs ", SCEV_LLVM_GENERATED, "rustc", "rustc",
     .flags = {"--emit=llvm-ir=/dev/stdout", "--crate-type=lib", "--edition=2021", "-Cdebuginfo=2",
               "-Cdebug-assertions=off", "-Ccodegen-units=1", "-Clink-dead-code", "-Awarnings"},
     .scratch_flag = "--out-dir"},
};

static const Language *const languages_end = languages + sizeof languages / sizeof *languages;

const Language *language_named(const char *name) {
  for (const Language *language = languages; language < languages_end; language++)
    if (!strcmp(language->name, name))
      return language;
  return NULL;
}

const Language *language_of_path(const char *path) {
  const char *suffix = strrchr(path, '.');
  for (const Language *language = languages; suffix && language < languages_end; language++)
    for (const char *at = language->suffixes; *at; at = strchr(at, ' ') + 1)
      if (strcspn(at, " ") == strlen(suffix) && !strncmp(at, suffix, strlen(suffix)))
        return language;
  return NULL;
}

const Language *language_of_text(const char *text) {
  static const struct {
    const char *start, *language;
  } starts[] = {{"BC\xC0\xDE", "bitcode"},
                {";", "llvm"},
                {"define ", "llvm"},
                {"declare ", "llvm"},
                {"target ", "llvm"},
                {"source_filename", "llvm"},
                {"@", "llvm"},
                {"%", "llvm"},
                {"module", "mlir"},
                {"func.func", "mlir"},
                {"\"", "mlir"},
                {"#map", "mlir"},
                {"#set", "mlir"},
                {"#loc", "mlir"}};
  text = cli_skip_mark(text);
  while (text += strspn(text, " \t\r\n"), !strncmp(text, "//", 2))
    text += strcspn(text, "\n");
  for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
    if (!strncmp(text, starts[i].start, strlen(starts[i].start)))
      return language_named(starts[i].language);
  return *text ? NULL : language_named("llvm");
}

// A program without a version in its name is mostly a link to one that has. If not, it is taken to
// be the user's own, and the newest. A link to ccache only stands for one that is further on PATH.
static long version_behind(const char *path) {
  char target[PATH_MAX];
  const char *at = realpath(path, target);
  if (at && !strcmp(file_name(at), "ccache") && strcmp(file_name(path), "ccache"))
    return 0;
  while (at && (at = strchr(at, '-'))) {
    char *end;
    long version = strtol(++at, &end, 10);
    if (version > 0 && (!*end || !strncmp(end, "/bin/", strlen("/bin/"))))
      return version;
  }
  return LONG_MAX;
}

// 0 if `entry` is not the program.
static long version_of(const char *folder, const char *entry, const char *name, char *path) {
  size_t length = strlen(name);
  if (strncmp(entry, name, length) ||
      snprintf(path, PATH_MAX, "%s/%s", folder, entry) >= PATH_MAX || access(path, X_OK))
    return 0;
  if (!strncmp(entry + length, "-new", strlen("-new"))) // as flang was called before version 20
    length += strlen("-new");
  if (!entry[length])
    return version_behind(path);
  char *end = NULL;
  long version = entry[length] == '-' ? strtol(entry + length + 1, &end, 10) : 0;
  return end && !*end && version_behind(path) ? version : 0;
}

const char *find_program(const char *name, Words *strings) {
  const char *search = getenv("PATH");
  char *folders = cli_checked(strdup(search ? search : "/usr/bin")), *rest = folders;
  char best[PATH_MAX], path[PATH_MAX], folder[PATH_MAX];
  long newest = 0;
  for (const char *listed; (listed = strsep(&rest, ":"));) {
    DIR *listing = realpath(listed, folder) ? opendir(folder) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
      long version = version_of(folder, entry->d_name, name, path);
      if (version > newest) {
        newest = version;
        memcpy(best, path, strlen(path) + 1);
      }
    }
    if (listing)
      closedir(listing);
  }
  free(folders);
  return newest ? words_add(strings, "%s", best) : NULL;
}
