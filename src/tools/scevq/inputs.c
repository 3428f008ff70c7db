#include "tools/scevq/inputs.h"

#include "tools/scevq/inline_bodies.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Output that waits for its turn holds two descriptors.
enum { FURTHEST_AHEAD = 128 };

typedef struct {
  Recipe recipe;
  bool is_named;  // on the command line, not by a project
  Bytes text;     // of standard input, or of a file whose name tells no language
  Bytes first_ir; // if it may be compiled a second time: see inline_bodies.h
  const char *compiler;
  Process process;
  const char *cached;  // the file that ccache is to write, if that runs the compiler
  const char *problem; // why it could not be started; empty if that has been said
} Input;

struct Inputs {
  const Options *options;
  Input *at;
  size_t count, started, running;
  Words strings;
  Words sought, found; // programs, and their paths or ""
};

Inputs *inputs_new(const Options *options) {
  Inputs *inputs = cli_checked(calloc(1, sizeof *inputs));
  inputs->options = options;
  return inputs;
}

const Options *inputs_options(const Inputs *inputs) {
  return inputs->options;
}

void recipe_free(Recipe *recipe) {
  command_free(&recipe->command);
  words_free(&recipe->system_folders);
}

static const char *kept(Inputs *inputs, const char *text) {
  return text ? words_add(&inputs->strings, "%s", text) : NULL;
}

void inputs_add_recipe(Inputs *inputs, const Recipe *recipe) {
  inputs->at = cli_checked(realloc(inputs->at, (inputs->count + 1) * sizeof *inputs->at));
  Input *input = &inputs->at[inputs->count++];
  *input = (Input){.recipe = {kept(inputs, recipe->path), recipe->language,
                              .command.directory = kept(inputs, recipe->command.directory),
                              .is_whole = recipe->is_whole},
                   .problem = kept(inputs, recipe->refusal)};
  words_add_all(&input->recipe.command.words, &recipe->command.words);
  words_add_all(&input->recipe.command.environment, &recipe->command.environment);
  words_add_all(&input->recipe.system_folders, &recipe->system_folders);
}

void inputs_add(Inputs *inputs, const char *path) {
  const Language *given = inputs->options->language;
  inputs_add_recipe(inputs, &(Recipe){path, .language = given ? given : language_of_path(path)});
  inputs->at[inputs->count - 1].is_named = true;
}

size_t inputs_count(const Inputs *inputs) {
  return inputs->count;
}

static const char *name_of(const Input *input) {
  return strcmp(input->recipe.path, "-") ? input->recipe.path : "<stdin>";
}

// ---- Starting a compiler ----

// A search reads every folder of PATH, which takes as long as ccache does for a file.
static const char *program_called(Inputs *inputs, const char *name) {
  size_t i = 0;
  while (i < inputs->sought.count && strcmp(inputs->sought.at[i], name))
    i++;
  if (i == inputs->sought.count) {
    words_add(&inputs->sought, "%s", name);
    if (!find_program(name, &inputs->found))
      words_add(&inputs->found, "%s", "");
  }
  return *inputs->found.at[i] ? inputs->found.at[i] : NULL;
}

const char *inputs_compiler(Inputs *inputs, const Language *language) {
  const char *given = inputs->options->compiler;
  return given ? given : program_called(inputs, language->compiler);
}

static bool set_problem(Inputs *inputs, Input *input, const char *what, int error) {
  input->problem = words_add(&inputs->strings, "%s: %s", what, strerror(error));
  return false;
}

// A long option may not be given twice, so the user's or the project's takes the place of ours.
static bool is_overridden(const char *flag, const Words *given) {
  for (size_t i = 0; i < given->count; i++)
    if (!strncmp(flag, "--", 2) && !strncmp(flag, given->at[i], strcspn(flag, "=")))
      return true;
  return false;
}

static bool add_compiler(Inputs *inputs, Input *input, Words *command) {
  const Language *language = input->recipe.language;
  const Words *projects = &input->recipe.command.words, *users = &inputs->options->compiler_flags;
  words_add(command, "%s", input->compiler);
  for (const char *const *flag = language->flags; *flag; flag++)
    if (!is_overridden(*flag, projects) && !is_overridden(*flag, users))
      words_add(command, "%s", *flag);
  if (language->scratch_flag) {
    if (!process_scratch())
      return set_problem(inputs, input, "cannot make a temporary directory", errno);
    words_add(command, "%s", language->scratch_flag);
    words_add(command, "%s", process_scratch());
  }
  if (input->cached) {
    words_split(command, "-MD -MT ir -MF");
    words_add(command, "%s.d", input->cached);
  }
  if (language->is_clang) {
    words_add(command, "-o");
    words_add(command, "%s", input->cached ? input->cached : "-");
  }
  if (input->first_ir.at) {
    add_inline_flags(command, projects, users);
  } else {
    words_add_all(command, projects);
    words_add_all(command, users);
  }
  // A name must not be taken for an option, or for a file of options.
  const char *path = input->recipe.path;
  if (input->text.at)
    words_add(command, "-");
  else
    words_add(command, "%s%s", strchr("-@", *path) ? "./" : "", path);
  return true;
}

// ccache takes only a file, and gives only a file. In its depend mode it compares the texts of the
// source and the headers, where otherwise it might give the columns and the checksum of a text that
// preprocesses alike. The other settings undo any of the user's that allow a near match.
static const char ccache_settings[] =
    "CCACHE_DEPEND=1 CCACHE_NODEPEND CCACHE_DIRECT=1 CCACHE_NODIRECT CCACHE_HASHDIR=1 "
    "CCACHE_NOHASHDIR CCACHE_BASEDIR= CCACHE_SLOPPINESS= CCACHE_IGNOREOPTIONS= "
    "CCACHE_IGNOREHEADERS= CCACHE_COMPILER= CCACHE_CC CCACHE_PREFIX=";

static bool may_cache(Inputs *inputs, const Input *input) {
  struct stat kind;
  return input->recipe.language->is_clang && !input->text.at && !stat(input->recipe.path, &kind) &&
         S_ISREG(kind.st_mode) && program_called(inputs, "ccache") && process_scratch();
}

static void add_ccache(Inputs *inputs, Input *input, Command *command) {
  input->cached = words_add(&inputs->strings, "%s/%td.ll", process_scratch(), input - inputs->at);
  words_split(&command->environment, ccache_settings);
  words_add(&command->words, "%s", program_called(inputs, "ccache"));
}

static void spawn(Inputs *inputs, Input *input, bool caches) {
  const Recipe *recipe = &input->recipe;
  Command command = {.directory = recipe->command.directory};
  words_add_all(&command.environment, &recipe->command.environment);
  input->cached = NULL;
  if (caches)
    add_ccache(inputs, input, &command);
  if (recipe->is_whole)
    words_add_all(&command.words, &recipe->command.words);
  if (recipe->is_whole || add_compiler(inputs, input, &command.words)) {
    if (process_start(&input->process, &command, input->text))
      inputs->running++;
    else
      set_problem(inputs, input, "cannot start the compiler", errno);
  }
  command_free(&command);
}

static bool find_compiler(Inputs *inputs, Input *input) {
  const Recipe *recipe = &input->recipe;
  input->compiler =
      recipe->is_whole ? recipe->command.words.at[0] : inputs_compiler(inputs, recipe->language);
  if (!input->compiler)
    input->problem = words_add(&inputs->strings,
                               "this needs %s, which is not on PATH; install it (on Debian: apt "
                               "install %s), or name it with --compiler",
                               recipe->language->compiler, recipe->language->package);
  return input->compiler;
}

static bool read_unnamed(Input *input) {
  Recipe *recipe = &input->recipe;
  input->problem = "";
  if (!cli_read_file(recipe->path, &input->text))
    return false;
  if (!recipe->language)
    recipe->language = language_of_text(input->text.at);
  input->problem = recipe->language ? NULL : "cannot tell the language; name it, as in '-x c'";
  return recipe->language;
}

// A compiler's own words for a missing file vary, and some compile a directory to nothing.
static bool is_readable(Inputs *inputs, Input *input) {
  struct stat status;
  if (input->text.at)
    return true;
  if (access(input->recipe.path, R_OK) || stat(input->recipe.path, &status))
    return set_problem(inputs, input, "cannot read", errno);
  return !S_ISDIR(status.st_mode) || set_problem(inputs, input, "cannot read", EISDIR);
}

static void start(Inputs *inputs, Input *input) {
  const Recipe *recipe = &input->recipe;
  if (input->problem || ((!recipe->language || !strcmp(recipe->path, "-")) && !read_unnamed(input)))
    return;
  if (recipe->language->compiler && is_readable(inputs, input) && find_compiler(inputs, input))
    spawn(inputs, input, may_cache(inputs, input));
}

static bool is_compiled(const Input *input) {
  return input->recipe.language && input->recipe.language->compiler;
}

// What has no compiler to start, or no name to tell it by, waits for its turn.
static bool may_start_early(const Inputs *inputs, const Input *input) {
  long jobs = inputs->options->jobs ? (long)inputs->options->jobs : sysconf(_SC_NPROCESSORS_ONLN);
  return (long)inputs->running < jobs && is_compiled(input) &&
         !(input->recipe.language->needs_order && inputs->running);
}

static void start_from(Inputs *inputs, size_t index) {
  while (inputs->started < inputs->count && inputs->started < index + FURTHEST_AHEAD &&
         (inputs->started == index || may_start_early(inputs, &inputs->at[inputs->started])))
    start(inputs, &inputs->at[inputs->started++]);
}

// ---- Taking its output ----

// A cache that cannot be written, or a compiler that only prints its output, is no reason to fail.
static bool has_ccache_failed(const Input *input) {
  if (!input->process.status)
    return access(input->cached, R_OK);
  char start[sizeof "ccache: "] = "";
  rewind(input->process.errors);
  return fgets(start, sizeof start, input->process.errors) && !strcmp(start, "ccache: ");
}

static bool read_back(const Input *input, FILE *stream, Bytes *bytes) {
  rewind(stream);
  return cli_read_stream(stream, name_of(input), bytes);
}

static bool read_output(const Input *input, Bytes *bytes) {
  if (!input->cached)
    return read_back(input, input->process.output, bytes);
  bool is_read = cli_read_file(input->cached, bytes);
  unlink(input->cached);
  return is_read;
}

static bool needs_second_compilation(const Inputs *inputs, Input *input) {
  return inputs->options->requires_bound && input->recipe.language == language_named("c") &&
         !input->process.status && !input->first_ir.at && read_output(input, &input->first_ir) &&
         may_lack_inline_body(input->first_ir.at);
}

static void note_end(Inputs *inputs, Input *input, int status) {
  input->process.id = 0;
  input->process.status = status;
  inputs->running--;
  if (input->cached && has_ccache_failed(input)) {
    process_close(&input->process);
    spawn(inputs, input, false);
  } else if (needs_second_compilation(inputs, input)) {
    process_close(&input->process);
    spawn(inputs, input, input->cached);
  }
}

static void wait_for(Inputs *inputs, size_t index) {
  for (start_from(inputs, index); inputs->at[index].process.id; start_from(inputs, index)) {
    int status = -1;
    pid_t ended = wait(&status);
    for (Input *input = &inputs->at[index]; input < &inputs->at[inputs->started]; input++)
      if (input->process.id && (input->process.id == ended || ended < 0))
        note_end(inputs, input, status);
  }
}

static bool collect_output(Input *input) {
  free(input->text.at);
  input->text = (Bytes){0};
  bool has_output = !input->first_ir.at || may_lack_inline_body(input->first_ir.at);
  bool is_read = has_output && !input->process.status && read_output(input, &input->text);
  if (input->first_ir.at && !(is_read && adds_inline_body(input->first_ir.at, input->text.at))) {
    free(input->text.at);
    input->text = input->first_ir;
    input->first_ir = (Bytes){0};
    return true;
  }
  if (input->first_ir.at)
    mark_unoptimized(input->text.at);
  if (!input->process.status)
    return is_read;
  if (read_back(input, input->process.errors, &input->text))
    cli_pass_on(input->text.at);
  cli_error(name_of(input), "%s could not compile it", input->compiler);
  return false;
}

static scev_module *read_module(Input *input, scev_context *context) {
  if (input->problem && *input->problem)
    cli_error(name_of(input), "%s", input->problem);
  if (input->problem || (input->compiler && !collect_output(input)))
    return NULL;
  const Language *language = input->recipe.language;
  scev_module *module = input->text.at
                            ? scev_module_read(context, language->output, name_of(input),
                                               input->text.at, input->text.length)
                            : scev_module_open(context, language->output, input->recipe.path);
  for (char **folder = input->recipe.system_folders.at; module && folder && *folder; folder++)
    scev_module_add_system_folder(module, *folder); // if not, more loops are shown
  if (!module)
    cli_library_error(context);
  else if (language->for_unused && input->is_named && !scev_module_function_name(module, 0))
    fprintf(stderr,
            "scevq: note: a function that is static or inline, and unused, is compiled only with "
            "'-- %s'\n",
            language->for_unused);
  return module;
}

static void release(Input *input) {
  process_close(&input->process);
  free(input->text.at);
  free(input->first_ir.at);
  recipe_free(&input->recipe);
  *input = (Input){0};
}

static void show_progress(const Inputs *inputs, size_t index, bool is_waiting) {
  if (inputs->count < 2 || !is_compiled(&inputs->at[index]) || !isatty(STDERR_FILENO))
    return;
  fputs("\r\033[K", stderr);
  if (is_waiting)
    fprintf(stderr, "compiling %zu of %zu", index + 1, inputs->count);
  fflush(stderr);
}

scev_module *inputs_take(Inputs *inputs, size_t index, scev_context *context) {
  show_progress(inputs, index, true);
  wait_for(inputs, index);
  show_progress(inputs, index, false);
  scev_module *module = read_module(&inputs->at[index], context);
  release(&inputs->at[index]);
  return module;
}

void inputs_free(Inputs *inputs) {
  process_end_all();
  for (size_t i = 0; i < inputs->count; i++)
    release(&inputs->at[i]);
  words_free(&inputs->strings);
  words_free(&inputs->sought);
  words_free(&inputs->found);
  free(inputs->at);
  free(inputs);
}
