#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <scev/scev.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Reads to the end, with room for `expected` bytes at first. A mapping would spare the copy, but
// raises SIGBUS if another process shortens the file.
static int read_all(File *file, int descriptor, size_t expected) {
  char *bytes = NULL;
  for (size_t length = 0, capacity = 0; length <= SCEV_MAX_TEXT_SIZE;) {
    if (length == capacity) {
      capacity += (capacity ? capacity / 2 : expected) + (1 << 16);
      if (!(bytes = realloc(bytes, capacity + TEXT_PADDING)))
        return ENOMEM;
    }
    ssize_t count = read(descriptor, bytes + length, capacity - length);
    length += count > 0 ? (size_t)count : 0;
    file->text = (Str){bytes, length};
    if (count <= 0) {
      memset(bytes + length, 0, TEXT_PADDING);
      return count ? errno : 0;
    }
  }
  return EFBIG;
}

static size_t size_of(int descriptor) {
  struct stat status;
  return !fstat(descriptor, &status) && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
}

int file_open(File *file, const char *path) {
  *file = (File){0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return errno;
  size_t size = size_of(descriptor);
  int error = size > SCEV_MAX_TEXT_SIZE ? EFBIG : read_all(file, descriptor, size);
  if (!error && file->text.length < size && size_of(descriptor) != size)
    error = FILE_WAS_CUT;
  close(descriptor);
  if (error)
    file_close(file);
  return error;
}

int file_copy_text(File *file, Str text) {
  *file = (File){0};
  if (text.length > SCEV_MAX_TEXT_SIZE)
    return EFBIG;
  char *bytes = calloc(1, text.length + TEXT_PADDING);
  if (!bytes)
    return ENOMEM;
  file->text = (Str){memcpy(bytes, text.at, text.length), text.length};
  return 0;
}

void file_close(File *file) {
  free((void *)file->text.at);
  *file = (File){0};
}

void file_fail(Failure *failure, int error, const char *path) {
  if (error == ENOMEM)
    fail(failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  char cause[128] = "it is larger than the limit of 2 GiB";
  if (error == FILE_WAS_CUT)
    strcpy(cause, "it was cut short while it was being read");
  else if (error != EFBIG)
    strerror_r(error, cause, sizeof cause);
  fail(failure, error == EFBIG ? FAILURE_LIMIT : FAILURE_INPUT, NO_POSITION, "cannot read%s%s: %s",
       path ? " " : "", path ? path : "", cause);
}

Str file_read_regular(Arena *arena, const char *path) {
  struct stat status;
  if (stat(path, &status) || !S_ISREG(status.st_mode) || status.st_size > SCEV_MAX_TEXT_SIZE)
    return STR("");
  char *text = arena_take(arena, (size_t)status.st_size + 1);
  FILE *file = fopen(path, "rb");
  size_t length = file ? fread(text, 1, (size_t)status.st_size, file) : 0;
  if (file)
    fclose(file);
  text[length] = '\0';
  return (Str){text, length};
}
