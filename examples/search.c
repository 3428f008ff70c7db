// The core of a small search engine. Try: scevq examples/search.c --cost
#include <string.h>

unsigned hash(const char *word) {
  unsigned sum = 0;
  size_t length = strlen(word);
  for (size_t i = 0; i < length; i++)
    sum = 31 * sum + word[i];
  return sum;
}

static void sort(unsigned *keys, int n) {
  for (int i = 1; i < n; i++)
    for (int j = i; j > 0 && keys[j - 1] > keys[j]; j--) {
      unsigned larger = keys[j - 1];
      keys[j - 1] = keys[j];
      keys[j] = larger;
    }
}

static int find(const unsigned *keys, int n, unsigned key) {
  int low = 0, high = n;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (keys[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low < n && keys[low] == key;
}

int contains(const unsigned *keys, int n, const char *word) {
  return find(keys, n, hash(word));
}

int count_shared(const unsigned *keys, int n, const unsigned *others, int m) {
  int count = 0;
  for (int i = 0; i < m; i++)
    count += find(keys, n, others[i]);
  return count;
}

int compare(unsigned *keys, int n, const unsigned *others, int m) {
  sort(keys, n);
  return count_shared(keys, n, others, m);
}
