#include "tools/scevq/toolchain.h"

#include "tools/scevq/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// ---- Asking a compiler ----

// What `-E -dM -v` tells.
typedef struct {
  bool has_succeeded;
  json_t *macros;            // from a name, with any parameters, to its text
  const char *target;        // or NULL
  bool lists_folders;        // then these are where it looks for <headers>:
  Words early, late;         // before and after
  const char *own_folder;    // the folder of its own <stddef.h> and intrinsics, or NULL
  const char *error, *doubt; // its first error, and its first warning that a flag has no effect
  Words strings;
} Answer;

static void read_macros(Answer *answer, char *text) {
  for (char *line; (line = strsep(&text, "\n"));) {
    if (strncmp(line, "#define ", strlen("#define ")))
      continue;
    char *body = line + strlen("#define ");
    const char *name = strsep(&body, " ");
    json_object_set_new_nocheck(answer->macros, name, json_string_nocheck(body ? body : ""));
  }
}

static void add_folder(Answer *answer, const char *directory, const char *listed) {
  char real[PATH_MAX];
  if (!realpath(words_add_path(&answer->strings, directory, listed), real))
    return;
  if (!answer->own_folder && matches(real, "*/lib*/gcc*/*/include */clang/*/include"))
    answer->own_folder = words_add(&answer->strings, "%s", real);
  else
    words_add(answer->own_folder ? &answer->late : &answer->early, "%s", real);
}

static bool tells_of_an_ignored_flag(const char *warning) {
  return strstr(warning, "'-") && !matches(warning, "*overriding* *deprecated*");
}

static void read_messages(Answer *answer, const char *directory, char *text) {
  bool is_in_list = false;
  for (char *line; (line = strsep(&text, "\n"));) {
    const char *error = strstr(line, "error: "), *warning = strstr(line, "warning: ");
    if (is_in_list && *line == ' ') {
      add_folder(answer, directory, line + 1);
      continue;
    }
    is_in_list = !strncmp(line, "#include <...>", strlen("#include <...>"));
    answer->lists_folders |= is_in_list;
    if (!strncmp(line, "Target: ", strlen("Target: ")))
      answer->target = words_add(&answer->strings, "%s", line + strlen("Target: "));
    else if (error && !answer->error)
      answer->error = words_add(&answer->strings, "%s", error + strlen("error: "));
    else if (warning && !answer->doubt && tells_of_an_ignored_flag(warning))
      answer->doubt = words_add(&answer->strings, "%s", warning + strlen("warning: "));
  }
}

static Answer ask(const char *compiler, const Entry *entry, const Words *flags,
                  const Language *language) {
  Command command = {.directory = entry->directory};
  words_add_all(&command.environment, &entry->environment);
  // The folders of these variables are the user's, and our compiler finds them by itself.
  words_split(&command.environment, "LC_ALL=C CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH");
  words_add(&command.words, "%s", compiler);
  words_add_all(&command.words, flags);
  words_split(&command.words, language->is_clang ? "-E -dM -v -x" : "-### -c -x");
  words_add(&command.words, "%s", language->is_clang ? language->name : "f95");
  words_add(&command.words, "/dev/null");
  Printed printed = process_run(&command);
  Answer answer = {printed.has_succeeded, .macros = cli_checked(json_object())};
  if (printed.has_succeeded)
    read_macros(&answer, printed.output.at);
  read_messages(&answer, entry->directory, printed.errors.at);
  printed_free(&printed);
  command_free(&command);
  return answer;
}

static void answer_free(Answer *answer) {
  json_decref(answer->macros);
  words_free(&answer->early);
  words_free(&answer->late);
  words_free(&answer->strings);
}

// NULL if it is not defined.
static const char *macro(const Answer *answer, const char *name) {
  return json_string_value(json_object_get(answer->macros, name));
}

static long number(const Answer *answer, const char *name) {
  return macro(answer, name) ? strtol(macro(answer, name), NULL, 10) : 0;
}

// ---- Imitating the build's compiler ----

// Only what is called like a compiler of gcc's kind is run.
static const char askable[] = "*cc *cc[-.]* *++ *++[-.]* *clang *clang[-.][!c]* *cxx *CC icx icpx "
                              "c89 c99";
// These need no asking: they compile for this machine, or for the one in their name.
static const char familiar[] = "cc c++ c89 c99 gcc* g++* clang clang++* clang[-.][!c]* c[89]9-gcc";

static void add_standard(Words *flags, const Answer *build) {
  static const struct {
    const char *macro, *name;
    long from;
  } standards[] = {{"__cplusplus", "++2b", 202003},
                   {"__cplusplus", "++20", 201704},
                   {"__cplusplus", "++17", 201703},
                   {"__cplusplus", "++14", 201402},
                   {"__cplusplus", "++11", 201103},
                   {"__cplusplus", "++98", 1},
                   {"__STDC_VERSION__", "2x", 201711},
                   {"__STDC_VERSION__", "17", 201710},
                   {"__STDC_VERSION__", "11", 201112},
                   {"__STDC_VERSION__", "99", 199901},
                   {"__STDC__", "89", 1}};
  for (size_t i = 0; i < sizeof standards / sizeof *standards; i++)
    if (number(build, standards[i].macro) >= standards[i].from) {
      words_add(flags, "-std=gnu%s", standards[i].name);
      return;
    }
}

// Where gcc's defaults, or the way that it was configured, may differ from clang's.
static void add_defaults(Words *flags, const Answer *build) {
  add_standard(flags, build);
  words_add(flags, macro(build, "__CHAR_UNSIGNED__") ? "-funsigned-char" : "-fsigned-char");
  if (number(build, "__ARM_SIZEOF_MINIMAL_ENUM") == 1)
    words_add(flags, "-fshort-enums");
  // gcc fuses a product and a sum even across statements.
  if (macro(build, "__FP_FAST_FMAF") && !macro(build, "__STRICT_ANSI__"))
    words_add(flags, "-ffp-contract=fast");
}

static void check_data_model(Toolchain *toolchain, const Entry *entry, const Answer *build,
                             const Answer *ours) {
  static const char *const names[] = {
      "__SIZEOF_SHORT__",   "__SIZEOF_INT__",   "__SIZEOF_LONG__",   "__SIZEOF_LONG_LONG__",
      "__SIZEOF_POINTER__", "__SIZEOF_FLOAT__", "__SIZEOF_DOUBLE__", "__SIZEOF_LONG_DOUBLE__",
      "__SIZEOF_WCHAR_T__", "__BYTE_ORDER__",   "__CHAR_BIT__",      "__ARM_SIZEOF_MINIMAL_ENUM"};
  for (size_t i = 0; i < sizeof names / sizeof *names && !toolchain->refusal; i++) {
    const char *wanted = macro(build, names[i]), *got = macro(ours, names[i]);
    if (wanted && got && strcmp(wanted, got))
      toolchain->refusal =
          words_add(&toolchain->strings, "%s is %s for %s but %s for clang, so the programs differ",
                    names[i], wanted, entry->compiler, got);
  }
}

// Headers use these to learn what syntax, types and built-in functions the compiler itself has.
static const char macros_of_the_compiler[] =
    "__GNU* __GXX_* __GCC_* __clang* __VERSION__ __STDC* _STDC_* __cplusplus __cpp_* __has_* "
    "__FLT* __DBL* __LDBL* __DEC* __BFLT* __*ACCUM_* __*FRACT_* __*_[IF]BIT__ __BITINT_* "
    "__SIZEOF_* __SIZE_TYPE__ __PTRDIFF_TYPE__ __WCHAR_TYPE__ __ATOMIC_* __BUILTIN_* "
    "__HAVE_SPECULATION_* __ARM_FEATURE_COPROC __FLASH* __MEMX";

// The others describe the target, and choose such types as that of int_fast8_t.
static void add_macros(Words *flags, const Answer *build, const Answer *ours) {
  const char *name;
  json_t *body;
  json_object_foreach(build->macros, name,
                      body) if (!matches(name, macros_of_the_compiler) &&
                                !json_equal(body, json_object_get(ours->macros, name)))
      words_add(flags, "-D%s=%s", name, json_string_value(body));
}

static void add_folders(Toolchain *toolchain, Words *flags, const char *flag,
                        const Words *folders) {
  for (size_t i = 0; i < folders->count; i++) {
    words_add(flags, "%s", flag);
    words_add(flags, "%s", folders->at[i]);
  }
  words_add_all(&toolchain->system_folders, folders);
}

static bool has_header(Toolchain *toolchain, const Answer *compiler, const char *name) {
  return !access(words_add_path(&toolchain->strings, compiler->own_folder, name), R_OK);
}

static void replace_header(Toolchain *toolchain, const Answer *ours, const char *name,
                           const Answer *build, const char *replacement) {
  words_split(&toolchain->after, "-Xclang -remap-file -Xclang");
  words_add(&toolchain->after, "%s/%s;%s/%s", ours->own_folder, name, build->own_folder,
            replacement);
}

// gcc's own headers need gcc, so clang's take their place, with two exceptions. Where <stdint.h>
// is not the C library's, gcc's has other "fast" types; and clang may come without <omp.h>.
static void borrow_headers(Toolchain *toolchain, const Answer *build, const Answer *ours) {
  bool wraps_stdint = has_header(toolchain, build, "stdint-gcc.h");
  if (wraps_stdint ? !number(build, "__STDC_HOSTED__") : has_header(toolchain, build, "stdint.h"))
    replace_header(toolchain, ours, "stdint.h", build, wraps_stdint ? "stdint-gcc.h" : "stdint.h");
  if (macro(build, "_OPENMP") && !has_header(toolchain, ours, "omp.h") &&
      has_header(toolchain, build, "omp.h"))
    replace_header(toolchain, ours, "omp.h", build, "omp.h");
}

static void add_headers(Toolchain *toolchain, const Answer *build, const Answer *ours) {
  // The entry's own -isystem is searched before these, and its -idirafter after them.
  words_add(&toolchain->before, "-nostdlibinc");
  add_folders(toolchain, &toolchain->after, "-isystem", &build->early);
  add_folders(toolchain, &toolchain->before, "-idirafter", &build->late);
  if (build->own_folder && ours->own_folder && !macro(build, "__clang__"))
    borrow_headers(toolchain, build, ours);
}

// A flag that clang ignores has no effect in a build by clang either.
static void check_flags(Toolchain *toolchain, const char *compiler, const Answer *ours,
                        bool is_same_kind) {
  const char *objection = !ours->has_succeeded ? ours->error : is_same_kind ? NULL : ours->doubt;
  if (objection)
    toolchain->refusal = words_add(
        &toolchain->strings,
        "%s cannot follow its command, and to leave a flag out could change the program: %s",
        file_name(compiler), objection);
}

// These choose among newlib's libraries. Any other file of specs may add any flag.
static bool needs_the_builds_compiler(const Flags *flags) {
  for (size_t i = 0; i < flags->for_build.count; i++)
    if (!matches(flags->for_build.at[i],
                 "-specs --specs -B* *nano.specs *nosys.specs *rdimon.specs"))
      return true;
  return false;
}

// For a compiler that is not installed, or does not answer.
static void go_by_name(Toolchain *toolchain, Entry *entry, const Flags *flags) {
  const char *name = file_name(entry->compiler);
  if ((!entry_named_target(entry) && !matches(name, familiar)) || needs_the_builds_compiler(flags))
    toolchain->refusal = words_add(
        &toolchain->strings,
        "cannot tell what '%s' compiles for: it is not installed, or not of gcc's or clang's kind",
        entry->compiler);
  if (matches(name, "arm*-eabi*") && !matches(name, "*linux* *clang*"))
    words_add(&toolchain->before, "-fshort-enums");
}

static Answer ask_the_build(const Entry *entry, const Flags *flags, const Language *language) {
  if (!matches(file_name(entry->compiler), askable))
    return (Answer){0};
  Words all = {0};
  words_add_all(&all, &flags->common);
  words_add_all(&all, &flags->for_build);
  Answer answer = ask(entry->compiler, entry, &all, language);
  words_free(&all);
  return answer;
}

static void add_target(Toolchain *toolchain, Entry *entry, const char *told) {
  const char *target = told && !matches(told, "riscv-*") ? told : entry_named_target(entry);
  if (target)
    words_add(&toolchain->before, "--target=%s", target);
}

static void imitate_c(Toolchain *toolchain, Entry *entry, const Flags *flags,
                      const Language *language, const char *compiler) {
  Answer build = ask_the_build(entry, flags, language);
  add_target(toolchain, entry, build.has_succeeded ? build.target : NULL);
  if (macro(&build, "__GNUC__"))
    add_defaults(&toolchain->before, &build);
  else
    go_by_name(toolchain, entry, flags);
  words_add_all(&toolchain->before, &flags->common);
  Answer ours = ask(compiler, entry, &toolchain->before, language);
  if (!toolchain->refusal)
    check_flags(toolchain, compiler, &ours,
                macro(&build, "__clang__") || matches(file_name(entry->compiler), "*clang*"));
  check_data_model(toolchain, entry, &build, &ours);
  add_macros(&toolchain->before, &build, &ours);
  if (build.has_succeeded && build.lists_folders)
    add_headers(toolchain, &build, &ours);
  answer_free(&build);
  answer_free(&ours);
}

static void imitate_fortran(Toolchain *toolchain, Entry *entry, const Flags *flags,
                            const Language *language, const char *compiler) {
  const char *name = file_name(entry->compiler);
  add_target(toolchain, entry, NULL);
  words_add_all(&toolchain->before, &flags->common);
  Answer ours = ask(compiler, entry, &toolchain->before, language);
  check_flags(toolchain, compiler, &ours, matches(name, "*flang*"));
  answer_free(&ours);
  if (matches(name, "*gfortran* *gcc* f95"))
    words_add(&toolchain->before, "-D__GFORTRAN__");
  words_add(&toolchain->after, "-I%s", entry->directory);
}

Toolchain toolchain_of(Entry *entry, const Flags *flags, const Language *language,
                       const char *compiler) {
  Toolchain toolchain = {0};
  if (language->is_clang)
    imitate_c(&toolchain, entry, flags, language, compiler);
  else if (language == language_named("fortran"))
    imitate_fortran(&toolchain, entry, flags, language, compiler);
  else
    words_add_all(&toolchain.before, &flags->common);
  return toolchain;
}

void toolchain_free(Toolchain *toolchain) {
  words_free(&toolchain->before);
  words_free(&toolchain->after);
  words_free(&toolchain->system_folders);
  words_free(&toolchain->strings);
}
