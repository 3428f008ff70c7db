#include "program/library.h"

#define FROM(argument) (UINT32_MAX << (argument))

// Names are separated by blanks. A format may write through any later argument, by `%n`.
static const struct {
  const char *names;
  LibraryFunction function;
} FUNCTIONS[] = {
    {"strlen strnlen strcmp strncmp strcasecmp strncasecmp memcmp bcmp strspn strcspn abs labs "
     "llabs "
     "isalnum isalpha isdigit islower isprint ispunct isspace isupper isxdigit tolower toupper "
     "fabs fabsf floor floorf ceil ceilf trunc truncf round roundf fmin fmax",
     {0}},
    {"strchr strrchr strstr strpbrk memchr", {.result = LIBRARY_RESULT_IS_FIRST}},
    {"strcpy strncpy stpcpy strcat strncat", {1, LIBRARY_RESULT_IS_FIRST, .moves_bytes = true}},
    {"memset", {1, .result = LIBRARY_RESULT_IS_FIRST}},
    {"memcpy memmove", {1, LIBRARY_RESULT_IS_FIRST, .copies = true}},
    {"malloc calloc aligned_alloc strdup strndup _Znwm _Znam _Znwj _Znaj",
     {0, LIBRARY_RESULT_IS_NEW, .has_state = true}},
    {"realloc", {1, LIBRARY_RESULT_IS_REALLOC, .has_state = true}},
    {"free _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm", {1, .has_state = true}},
    {"sqrt sqrtf pow powf exp expf log logf log2 log10 sin sinf cos cosf tan atan atan2 asin acos "
     "fmod "
     "atoi atol atoll atof rand srand clock putchar puts getchar perror",
     {.has_state = true}},
    {"printf", {FROM(1), .has_state = true, .moves_bytes = true, .printed = 1}},
    {"sprintf fprintf", {FROM(0), .has_state = true, .moves_bytes = true, .printed = 2}},
    {"snprintf", {FROM(0), .has_state = true, .moves_bytes = true, .printed = 3}},
    {"fputs fputc putc", {2, .has_state = true}},
    {"fgetc getc fflush feof ferror time", {1, .has_state = true}},
    {"fgets", {5, LIBRARY_RESULT_IS_FIRST, .has_state = true, .moves_bytes = true}},
};

static bool is_listed(const char *names, Str name) {
  for (const char *at = names; *at;) {
    size_t length = strcspn(at, " ");
    if (str_equal(name, (Str){at, length}))
      return true;
    at += length + (at[length] == ' ');
  }
  return false;
}

const LibraryFunction *library_function(Str name) {
  for (size_t i = 0; i < countof(FUNCTIONS); i++)
    if (is_listed(FUNCTIONS[i].names, name))
      return &FUNCTIONS[i].function;
  return NULL;
}

bool library_keeps_argument(Str name) {
  return is_listed("setbuf setbuffer setvbuf fmemopen open_memstream open_wmemstream fopencookie "
                   "funopen fdevopen register_printf_function register_printf_specifier initstate "
                   "setstate _ZSt15set_new_handlerPFvvE",
                   name);
}

// Newlib has each of these also as `_name` and `_name_r`.
bool library_has_hook(Str name) {
  static const char hooks[] =
      "malloc calloc realloc free aligned_alloc memalign posix_memalign sbrk read write open close "
      "lseek fstat stat isatty link unlink exit kill getpid gettimeofday times fork execve wait";
  if (str_starts_with(name, "_Z")) // the operators new and delete
    return name.length > 4 && is_listed("nw na dl da", (Str){name.at + 2, 2});
  if (!str_starts_with(name, "_"))
    return is_listed(hooks, name);
  bool is_reentrant = name.length > 3 && !memcmp(name.at + name.length - 2, "_r", 2);
  return is_listed(hooks, (Str){name.at + 1, name.length - (is_reentrant ? 3 : 1)});
}
