#include "tools/cli.h"

#include <errno.h>
#include <gmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *program_name;

static void *allocate_number(size_t size) {
  return cli_checked(malloc(size));
}

static void *resize_number(void *number, size_t old_size, size_t size) {
  (void)old_size;
  return cli_checked(realloc(number, size));
}

void cli_start(const char *program) {
  program_name = program;
  mp_set_memory_functions(allocate_number, resize_number, NULL); // GMP's own would abort
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  signal(SIGCHLD, SIG_DFL); // if it was ignored, no compiler could be waited for
  setvbuf(stderr, NULL, _IOLBF, 0);
}

// Escapes the C0 controls, and the C1 controls as UTF-8 spells them.
static void put_visibly(const char *text, const char *allowed) {
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
    if (*c == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0)
      fprintf(stderr, "\\u%04X", *++c);
    else if ((*c < ' ' || *c == 0x7F) && !strchr(allowed, *c))
      fprintf(stderr, "\\x%02X", *c);
    else
      fputc(*c, stderr);
  }
}

static void put_error(const char *subject, unsigned line, unsigned column, const char *message) {
  put_visibly(subject ? subject : program_name, "");
  if (line)
    fprintf(stderr, ":%u:%u", line, column);
  fputs(": error: ", stderr);
  put_visibly(message, "");
  fputc('\n', stderr);
}

static void format_error(const char *subject, const char *format, va_list arguments) {
  char message[2048];
  vsnprintf(message, sizeof message, format, arguments);
  put_error(subject, 0, 0, message);
}

Status cli_error(const char *subject, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  format_error(subject, format, arguments);
  va_end(arguments);
  return STATUS_FAILED;
}

Status cli_usage_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  format_error(NULL, format, arguments);
  va_end(arguments);
  fprintf(stderr, "Try '%s --help'.\n", program_name);
  return STATUS_USAGE;
}

Status cli_library_error(const scev_context *context) {
  const scev_error *error = scev_context_error(context);
  if (!error)
    return cli_error(NULL, "out of memory");
  put_error(error->file, error->line, error->column, error->message);
  return STATUS_FAILED;
}

void cli_pass_on(const char *lines) {
  put_visibly(lines, "\n\t");
}

void *cli_checked(void *memory) {
  if (!memory)
    _exit(cli_error(NULL, "out of memory")); // other threads may be at work
  return memory;
}

bool cli_read_stream(FILE *stream, const char *name, Bytes *bytes) {
  *bytes = (Bytes){0};
  struct stat file;
  bool fits = fstat(fileno(stream), &file) || file.st_size <= SCEV_MAX_TEXT_SIZE;
  for (size_t capacity = 0; fits && bytes->length == capacity;) {
    capacity = capacity ? 2 * capacity : 1 << 16;
    bytes->at = cli_checked(realloc(bytes->at, capacity + 1));
    bytes->length += fread(bytes->at + bytes->length, 1, capacity - bytes->length, stream);
    bytes->at[bytes->length] = '\0';
    fits = bytes->length <= SCEV_MAX_TEXT_SIZE;
  }
  if (fits && !ferror(stream))
    return true;
  cli_error(name, "cannot read: %s",
            fits ? strerror(errno) : "it is larger than the limit of 2 GiB");
  free(bytes->at);
  *bytes = (Bytes){0};
  return false;
}

bool cli_read_file(const char *path, Bytes *bytes) {
  if (!strcmp(path, "-"))
    return cli_read_stream(stdin, "<stdin>", bytes);
  FILE *file = fopen(path, "rb");
  if (!file) {
    cli_error(path, "cannot read: %s", strerror(errno));
    return false;
  }
  bool is_read = cli_read_stream(file, path, bytes);
  fclose(file);
  return is_read;
}

const char *cli_skip_mark(const char *text) {
  return strncmp(text, "\xEF\xBB\xBF", 3) ? text : text + 3;
}

static bool write_and_close(FILE *file, const char *text, size_t length) {
  if (!file)
    return false;
  bool is_written = fwrite(text, 1, length, file) == length;
  return !fclose(file) && is_written;
}

// Writes a new file beside `path`, and gives it that name only once it is complete.
static bool replace_file(const char *path, mode_t mode, const char *text, size_t length) {
  size_t size = strlen(path) + sizeof ".XXXXXX";
  char *temporary = cli_checked(malloc(size));
  snprintf(temporary, size, "%s.XXXXXX", path);
  int descriptor = mkstemp(temporary);
  bool is_written = descriptor >= 0 && write_and_close(fdopen(descriptor, "wb"), text, length) &&
                    !chmod(temporary, mode) && !rename(temporary, path);
  int cause = errno;
  if (!is_written && descriptor >= 0)
    unlink(temporary);
  free(temporary);
  errno = cause;
  return is_written;
}

static bool write_file(const char *path, const char *text, size_t length) {
  struct stat old;
  if (stat(path, &old)) {
    mode_t mask = umask(0);
    umask(mask);
    return replace_file(path, 0666 & ~mask, text, length);
  }
  if (!S_ISREG(old.st_mode))
    return write_and_close(fopen(path, "wb"), text, length);
  // A symbolic link stays one, and the file keeps its permissions.
  char *target = access(path, W_OK) ? NULL : realpath(path, NULL);
  bool is_written = target && replace_file(target, old.st_mode & 0777, text, length);
  free(target);
  return is_written;
}

bool cli_write(const char *path, const char *text, size_t length) {
  // The last is a link to wherever output goes, perhaps a file that is being appended to.
  bool is_stdout = !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
  if (is_stdout ? fwrite(text, 1, length, stdout) == length && !fflush(stdout)
                : write_file(path, text, length))
    return true;
  cli_error(is_stdout ? "<stdout>" : path, "cannot write: %s", strerror(errno));
  return false;
}
