// All programs run in one process group, which can be killed as a whole. A keeper, outside that
// group and ours, waits for the end of a pipe whose other end only scevq holds. It then kills the
// group and removes the scratch directory, so this happens after SIGKILL or a crash too. On a
// signal that can be caught, scevq closes the pipe itself and waits for the keeper.
#include "tools/scevq/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2};

static struct {
  pid_t group, keeper; // 0 until the first program needs them
  int lifeline;
  char scratch[PATH_MAX];
  int scratch_error;
} shared;

void command_free(Command *command) {
  words_free(&command->words);
  words_free(&command->environment);
}

// ---- The keeper ----

static bool remove_tree(int parent, const char *name) {
  int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (folder < 0)
    return !unlinkat(parent, name, 0);
  DIR *listing = fdopendir(folder);
  for (const struct dirent *entry; listing && (entry = readdir(listing));)
    if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
      remove_tree(folder, entry->d_name);
  if (listing)
    closedir(listing);
  return !unlinkat(parent, name, AT_REMOVEDIR);
}

static void clean_up(void) {
  if (shared.group > 0)
    kill(-shared.group, SIGKILL);
  // A program that is being killed may still finish the call that makes a file.
  for (int tries = 0; !shared.scratch_error && tries < 3; tries++)
    if (remove_tree(AT_FDCWD, shared.scratch))
      break;
}

// A child that leads a group of its own, and lives until the pipe is closed.
static pid_t fork_watcher(const int pipe_ends[2], bool cleans_up) {
  pid_t child = fork();
  if (child > 0)
    setpgid(child, child);
  if (child)
    return child;
  close(pipe_ends[1]);
  char nothing;
  while (read(pipe_ends[0], &nothing, 1) > 0)
    continue;
  if (cleans_up)
    clean_up();
  _exit(0);
}

void process_end_all(void) {
  if (!shared.keeper)
    return;
  close(shared.lifeline);
  waitpid(shared.keeper, NULL, 0);
  while (waitpid(-shared.group, NULL, 0) > 0)
    continue;
  shared.keeper = shared.group = 0;
}

static void end_by_signal(int number) {
  process_end_all();
  signal(number, SIG_DFL);
  raise(number);
}

// A signal that was ignored, as under nohup, stays so.
static void handle_endings(void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler}, old;
  sigfillset(&action.sa_mask);
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
    if (!sigaction(endings[i], NULL, &old) && old.sa_handler != SIG_IGN)
      sigaction(endings[i], &action, NULL);
}

static sigset_t block_signals(void) {
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &old);
  return old;
}

static void make_scratch(void) {
  const char *folder = getenv("TMPDIR");
  snprintf(shared.scratch, sizeof shared.scratch, "%s/scevq.XXXXXX",
           folder && *folder == '/' ? folder : "/tmp");
  shared.scratch_error = mkdtemp(shared.scratch) ? 0 : errno;
}

static bool has_keeper(void) {
  int pipe_ends[2];
  if (shared.keeper || pipe(pipe_ends))
    return shared.keeper;
  sigset_t mask = block_signals(); // and the watchers never unblock them
  make_scratch();
  shared.group = fork_watcher(pipe_ends, false);
  pid_t keeper = shared.group > 0 ? fork_watcher(pipe_ends, true) : -1;
  int cause = errno;
  close(pipe_ends[0]);
  if (keeper > 0) {
    shared.keeper = keeper;
    shared.lifeline = pipe_ends[1];
    fcntl(shared.lifeline, F_SETFD, FD_CLOEXEC);
    handle_endings(end_by_signal);
  } else {
    close(pipe_ends[1]);
    clean_up();
  }
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  errno = cause;
  return shared.keeper;
}

const char *process_scratch(void) {
  if (!has_keeper())
    return NULL;
  errno = shared.scratch_error;
  return shared.scratch_error ? NULL : shared.scratch;
}

// ---- Programs ----

static void set_environment(const Words *variables) {
  if (!shared.scratch_error) // a program that is killed cannot remove its own temporary files
    setenv("TMPDIR", shared.scratch, true);
  // These name the descriptors of make's job server. make closes those for a command that is no
  // sub-make, so by now they may be our own files, which cargo and rustc would read tokens from.
  unsetenv("MAKEFLAGS");
  unsetenv("MFLAGS");
  unsetenv("CARGO_MAKEFLAGS");
  for (size_t i = 0; i < variables->count; i++)
    if (strchr(variables->at[i], '='))
      putenv(variables->at[i]);
    else
      unsetenv(variables->at[i]);
}

static _Noreturn void become(const Command *command, const Process *process, FILE *input,
                             const sigset_t *mask) {
  setpgid(0, shared.group);
  handle_endings(SIG_DFL);
  signal(SIGPIPE, SIG_DFL);
  pthread_sigmask(SIG_SETMASK, mask, NULL);
  dup2(fileno(input), STDIN_FILENO);
  dup2(fileno(process->output), STDOUT_FILENO);
  dup2(fileno(process->errors), STDERR_FILENO);
  set_environment(&command->environment);
  const char *culprit = command->directory;
  if (!command->directory || !chdir(command->directory))
    execvp(culprit = command->words.at[0], command->words.at);
  dprintf(STDERR_FILENO, "%s: %s\n", culprit, strerror(errno));
  _exit(127);
}

bool process_start(Process *process, const Command *command, Bytes input) {
  *process = (Process){0};
  if (!has_keeper())
    return false;
  FILE *source = tmpfile();
  process->output = tmpfile();
  process->errors = tmpfile();
  bool is_ready = source && process->output && process->errors &&
                  (!input.length || fwrite(input.at, input.length, 1, source)) &&
                  !fseek(source, 0, SEEK_SET);
  sigset_t mask = block_signals();
  pid_t child = is_ready ? fork() : -1;
  if (!child)
    become(command, process, source, &mask);
  int cause = errno;
  if (child > 0)
    setpgid(process->id = child, shared.group);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  if (source)
    fclose(source);
  errno = cause;
  return child > 0;
}

void process_close(Process *process) {
  if (process->output)
    fclose(process->output);
  if (process->errors)
    fclose(process->errors);
  *process = (Process){0};
}

static Bytes text_of(const char *text) {
  return (Bytes){cli_checked(strdup(text)), strlen(text)};
}

static Bytes read_back(FILE *stream, const char *name) {
  Bytes bytes;
  rewind(stream);
  return cli_read_stream(stream, name, &bytes) ? bytes : text_of("");
}

Printed process_run(const Command *command) {
  Process process;
  Printed printed;
  if (process_start(&process, command, (Bytes){0}) && waitpid(process.id, &process.status, 0) > 0)
    printed = (Printed){!process.status, read_back(process.output, command->words.at[0]),
                        read_back(process.errors, command->words.at[0])};
  else
    printed = (Printed){false, text_of(""), text_of(strerror(errno))};
  process_close(&process);
  return printed;
}

void printed_free(Printed *printed) {
  free(printed->output.at);
  free(printed->errors.at);
}
