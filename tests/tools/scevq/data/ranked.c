// Loops that take a ranking argument or a measure, and some that have none.
struct node {
  struct node *next;
};
void tick(void), *allocate(void);
int pick(int);

void odometer(int n, int m) {
  for (int i = 0, j = 0; i < n;)
    if (j < m)
      j++;
    else
      j = 0, i++;
}

void insertion(int *p, int n) {
  for (int i = 1; i < n; i++)
    for (int j = i; j > 0 && p[j - 1] > p[j]; j--) {
    }
}

void terminator(const char *text) {
  for (unsigned long size = 0; text[size]; size++) {
  }
}

void every_other(const char *text) {
  for (; *text; text += 2) {
  }
}

void nodes(struct node *list) {
  while (list)
    list = list->next;
}

void closes(struct node *list) {
  for (struct node *p = list; p; p = p->next)
    if (!p->next)
      p->next = list;
}

void records(const unsigned char *area, int left) {
  while (left > 0) {
    int size = area[1];
    area += size, left -= size;
  }
}

void bisects(const long *starts, int hi, long key) {
  for (int lo = 0; lo < hi;) {
    int mid = lo + (hi - lo) / 2;
    if (starts[mid] > key)
      hi = mid;
    else
      lo = mid;
  }
}

void parses(const char *s) {
  do
    if (!allocate())
      return;
  while (*s++ != ',');
}

void halves(const char *a, int lo, int hi) {
  while (lo < hi) {
    int mid = (lo + hi) / 2;
    if (a[mid])
      lo = mid + 1;
    else
      hi = mid;
  }
}

void least_divisor(unsigned char v) {
  unsigned d = 1;
  if (v >= 2)
    do
      tick(), d++;
    while (v % (unsigned char)d);
}
