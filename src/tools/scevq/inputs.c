#include "tools/scevq/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Output that waits for its turn holds two descriptors.
enum { FURTHEST_AHEAD = 128 };

typedef struct {
  const char *path, *directory;
  Words flags;
  const Language *language;
  Bytes text; // of standard input, or of a file whose name tells no language
  Words command;
  pid_t process; // while it runs
  int status;
  FILE *output, *errors;
  const char *problem; // why it could not be started; empty if that has been said
} Input;

struct Inputs {
  const Options *options;
  Input *at;
  size_t count, started, running;
  Words strings;
  char *scratch; // a directory, made when a compiler first needs it
};

Inputs *inputs_new(const Options *options) {
  Inputs *inputs = cli_checked(calloc(1, sizeof *inputs));
  inputs->options = options;
  return inputs;
}

void inputs_add(Inputs *inputs, const char *path, const char *directory, const Words *flags) {
  inputs->at = cli_checked(realloc(inputs->at, (inputs->count + 1) * sizeof *inputs->at));
  Input *input = &inputs->at[inputs->count++];
  const Language *given = inputs->options->language;
  *input = (Input){.path = words_add(&inputs->strings, "%s", path),
                   .directory = directory ? words_add(&inputs->strings, "%s", directory) : NULL,
                   .language = given ? given : language_of_path(path)};
  words_add_all(&input->flags, flags);
}

size_t inputs_count(const Inputs *inputs) {
  return inputs->count;
}

static const char *name_of(const Input *input) {
  return strcmp(input->path, "-") ? input->path : "<stdin>";
}

// ---- Starting a compiler ----

static bool set_problem(Inputs *inputs, Input *input, const char *what, int error) {
  input->problem = words_add(&inputs->strings, "%s: %s", what, strerror(error));
  return false;
}

static bool add_scratch(Inputs *inputs, Input *input) {
  const char *folder = getenv("TMPDIR");
  if (!inputs->scratch)
    inputs->scratch = mkdtemp(
        words_add(&inputs->strings, "%s/scevq.XXXXXX", folder && *folder == '/' ? folder : "/tmp"));
  if (!inputs->scratch)
    return set_problem(inputs, input, "cannot make a temporary directory", errno);
  words_add(&input->command, "%s", input->language->scratch_flag);
  words_add(&input->command, "%s", inputs->scratch);
  return true;
}

// A long option may not be given twice, so the user's takes the place of ours.
static bool is_overridden(const char *flag, const Words *given) {
  for (size_t i = 0; i < given->count; i++)
    if (!strncmp(flag, "--", 2) && !strncmp(flag, given->at[i], strcspn(flag, "=")))
      return true;
  return false;
}

static bool make_command(Inputs *inputs, Input *input) {
  const Options *options = inputs->options;
  const Language *language = input->language;
  Words *command = &input->command;
  if (options->compiler) {
    words_add(command, "%s", options->compiler);
  } else if (!find_compiler(language->compiler, command)) {
    input->problem = words_add(&inputs->strings,
                               "this needs %s, which is not on PATH; install it (on Debian: apt "
                               "install %s), or name it with --compiler",
                               language->compiler, language->package);
    return false;
  }
  for (const char *const *flag = language->flags; *flag; flag++)
    if (!is_overridden(*flag, &options->compiler_flags))
      words_add(command, "%s", *flag);
  if (language->scratch_flag && !add_scratch(inputs, input))
    return false;
  words_add_all(command, &input->flags);
  words_add_all(command, &options->compiler_flags);
  // A name must not be taken for an option, or for a file of options.
  if (input->text.at)
    words_add(command, "-");
  else
    words_add(command, "%s%s", strchr("-@", *input->path) ? "./" : "", input->path);
  return true;
}

static _Noreturn void become_compiler(const Input *input, FILE *source) {
  signal(SIGPIPE, SIG_DFL);
  dup2(fileno(source), STDIN_FILENO);
  dup2(fileno(input->output), STDOUT_FILENO);
  dup2(fileno(input->errors), STDERR_FILENO);
  const char *culprit = input->directory;
  if (!input->directory || !chdir(input->directory))
    execvp(culprit = input->command.at[0], input->command.at);
  dprintf(STDERR_FILENO, "%s: %s\n", culprit, strerror(errno));
  _exit(127);
}

static bool spawn(Inputs *inputs, Input *input) {
  FILE *source = tmpfile();
  input->output = tmpfile();
  input->errors = tmpfile();
  bool is_ready = source && input->output && input->errors &&
                  (!input->text.length || fwrite(input->text.at, input->text.length, 1, source)) &&
                  !fseek(source, 0, SEEK_SET);
  pid_t process = is_ready ? fork() : -1;
  if (!process)
    become_compiler(input, source);
  if (process > 0) {
    input->process = process;
    inputs->running++;
  } else {
    set_problem(inputs, input, "cannot start the compiler", errno);
  }
  if (source)
    fclose(source);
  return process > 0;
}

static bool read_unnamed(Input *input) {
  input->problem = "";
  if (!cli_read_file(input->path, &input->text))
    return false;
  if (!input->language)
    input->language = language_of_text(input->text.at);
  input->problem = input->language ? NULL : "cannot tell the language; name it, as in '-x c'";
  return input->language;
}

// A compiler's own words for a missing file vary, and some compile a directory to nothing.
static bool is_readable(Inputs *inputs, Input *input) {
  struct stat status;
  if (input->text.at || input->directory)
    return true;
  if (access(input->path, R_OK) || stat(input->path, &status))
    return set_problem(inputs, input, "cannot read", errno);
  return !S_ISDIR(status.st_mode) || set_problem(inputs, input, "cannot read", EISDIR);
}

static void start(Inputs *inputs, Input *input) {
  if ((!input->language || !strcmp(input->path, "-")) && !read_unnamed(input))
    return;
  if (input->language->compiler && is_readable(inputs, input) && make_command(inputs, input))
    spawn(inputs, input);
}

// What has no compiler to start, or no name to tell it by, waits for its turn.
static bool may_start_early(const Inputs *inputs, const Input *input) {
  long jobs = inputs->options->jobs ? (long)inputs->options->jobs : sysconf(_SC_NPROCESSORS_ONLN);
  return (long)inputs->running < jobs && input->language && input->language->compiler &&
         !(input->language->needs_order && inputs->running);
}

static void start_from(Inputs *inputs, size_t index) {
  while (inputs->started < inputs->count && inputs->started < index + FURTHEST_AHEAD &&
         (inputs->started == index || may_start_early(inputs, &inputs->at[inputs->started])))
    start(inputs, &inputs->at[inputs->started++]);
}

// ---- Taking its output ----

static void wait_for(Inputs *inputs, size_t index) {
  for (start_from(inputs, index); inputs->at[index].process; start_from(inputs, index)) {
    int status = -1;
    pid_t ended = wait(&status);
    for (Input *input = &inputs->at[index]; input < &inputs->at[inputs->started]; input++) {
      if (input->process && (input->process == ended || ended < 0)) {
        input->process = 0;
        input->status = status;
        inputs->running--;
      }
    }
  }
}

static bool read_back(const Input *input, FILE *stream, Bytes *bytes) {
  free(bytes->at);
  rewind(stream);
  return cli_read_stream(stream, name_of(input), bytes);
}

static bool collect_output(Input *input) {
  if (!input->status)
    return read_back(input, input->output, &input->text);
  if (read_back(input, input->errors, &input->text))
    cli_pass_on(input->text.at);
  cli_error(name_of(input), "%s could not compile it", input->command.at[0]);
  return false;
}

// A position in a compiler's output is none in the source, which the message must not suggest.
static void report_failure(const Input *input, const scev_context *context) {
  const scev_error *error = scev_context_error(context);
  if (input->output && error->line)
    cli_error(name_of(input), "in line %u of the output of %s: %s", error->line,
              input->command.at[0], error->message);
  else
    cli_library_error(context);
}

static scev_module *read_module(Input *input, scev_context *context) {
  if (input->problem && *input->problem)
    cli_error(name_of(input), "%s", input->problem);
  if (input->problem || (input->output && !collect_output(input)))
    return NULL;
  scev_language language = input->language->output;
  scev_module *module = input->text.at ? scev_module_read(context, language, name_of(input),
                                                          input->text.at, input->text.length)
                                       : scev_module_open(context, language, input->path);
  if (!module)
    report_failure(input, context);
  else if (input->language->for_unused && !input->directory &&
           !scev_module_function_name(module, 0))
    fprintf(stderr,
            "scevq: note: a function that is static or inline, and unused, is compiled only with "
            "'-- %s'\n",
            input->language->for_unused);
  return module;
}

static void release(Input *input) {
  if (input->output)
    fclose(input->output);
  if (input->errors)
    fclose(input->errors);
  free(input->text.at);
  words_free(&input->command);
  words_free(&input->flags);
  *input = (Input){0};
}

static void show_progress(const Inputs *inputs, size_t index, bool is_waiting) {
  if (inputs->count < 2 || !inputs->at[index].language || !inputs->at[index].language->compiler ||
      !isatty(STDERR_FILENO))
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

static void remove_scratch(const char *folder) {
  DIR *listing = opendir(folder);
  for (const struct dirent *entry; listing && (entry = readdir(listing));)
    unlinkat(dirfd(listing), entry->d_name, 0);
  if (listing)
    closedir(listing);
  rmdir(folder);
}

void inputs_free(Inputs *inputs) {
  for (Input *input = inputs->at; input && input < inputs->at + inputs->count; input++) {
    if (input->process && !kill(input->process, SIGTERM))
      waitpid(input->process, NULL, 0);
    release(input);
  }
  if (inputs->scratch)
    remove_scratch(inputs->scratch);
  words_free(&inputs->strings);
  free(inputs->at);
  free(inputs);
}
