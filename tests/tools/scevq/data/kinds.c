void work(int);
int next(void);
int limit;
struct list { int len; struct list *next; };

void field(struct list *s) {
  for (int i = 0; i < s->len; i++)
    work(i);
}

void global(void) {
  for (int i = 0; i < limit; i++)
    work(i);
}

void local(void) {
  int count = next();
  while (count-- > 0)
    work(count);
}

void chase(struct list *s) {
  for (; s; s = s->next)
    work(0);
}

void poll(void) {
  while (next())
    work(0);
}

void collatz(unsigned n) {
  while (n != 1)
    n = n % 2 ? 3 * n + 1 : n / 2;
}

void serve(void) {
  for (;;)
    work(0);
}

void never(int n) {
  if (n < 0)
    for (int i = 0; i < n; i++)
      work(i);
}

void strided(int n) {
  for (int i = n; i > 0; i -= 4)
    for (int j = 0; j < i; j++)
      work(j);
}

void doubling(int n) {
  for (long size = 1; size < n; size *= 2)
    for (long j = 0; j < size; j++)
      work(0);
}

void search(int *a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] == 7)
      break;
}

void tangle(int n) {
  if (n)
    goto inside;
again:
  work(0);
inside:
  if (next())
    goto again;
}
