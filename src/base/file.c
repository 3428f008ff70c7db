#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <scev/scev.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// The file is laid over zeroed pages, which supply the padding when it ends with a page.
static int map_file(File *file, int descriptor, size_t size) {
  if (size > SCEV_MAX_TEXT_SIZE)
    return EFBIG;
  char *pages = mmap(NULL, size + TEXT_PADDING, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return errno;
  *file = (File){.text = {pages, size}, .is_mapped = true};
  bool is_laid = mmap(pages, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == pages;
  return is_laid ? 0 : errno;
}

static int read_stream(File *file, int descriptor) {
  char *bytes = NULL;
  for (size_t length = 0, capacity = 0; length <= SCEV_MAX_TEXT_SIZE;) {
    if (length == capacity) {
      capacity += capacity / 2 + (1 << 16);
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

int file_open(File *file, const char *path) {
  *file = (File){0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return errno;
  struct stat status;
  bool is_mappable = !fstat(descriptor, &status) && S_ISREG(status.st_mode) && status.st_size;
  int error = is_mappable ? map_file(file, descriptor, (size_t)status.st_size)
                          : read_stream(file, descriptor);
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
  if (file->is_mapped)
    munmap((void *)file->text.at, file->text.length + TEXT_PADDING);
  else
    free((void *)file->text.at);
  *file = (File){0};
}

void file_fail(Failure *failure, int error, const char *path) {
  if (error == ENOMEM)
    fail(failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  char cause[128] = "it is larger than the limit of 2 GiB";
  if (error != EFBIG)
    strerror_r(error, cause, sizeof cause);
  fail(failure, error == EFBIG ? FAILURE_LIMIT : FAILURE_INPUT, NO_POSITION, "cannot read%s%s: %s",
       path ? " " : "", path ? path : "", cause);
}
