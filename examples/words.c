// A cost that hides behind calls. Try: scevq --cost examples/words.c
#include <string.h>

static int contains(const int *seen, int count, int word) {
  for (int i = 0; i < count; i++)
    if (seen[i] == word)
      return 1;
  return 0;
}

int count_repeats(const int *words, int n) {
  int repeats = 0;
  for (int i = 0; i < n; i++)
    repeats += contains(words, i, words[i]);
  return repeats;
}

void clear(int *words, int n) {
  memset(words, 0, n > 0 ? n * sizeof *words : 0);
}

int flush(int *words, int n) {
  int repeats = count_repeats(words, n);
  clear(words, n);
  return repeats;
}

void wait_for(const volatile int *ready) {
  while (!*ready)
    continue;
}

int serve(volatile int *ready, int *words, int n) {
  wait_for(ready);
  return flush(words, n);
}
