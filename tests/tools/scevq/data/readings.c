void f(void);
int get(void);
struct node {
  int n;
  struct node *next;
};
int G;
long count;

void moved(int *a, int k) {
  k += 2;
  for (int j = k; j < a[k]; j++)
    f();
}

void down(int *a, int n) {
  for (int i = n; i-- > 0;)
    for (int j = i; j < a[i]; j++)
      f();
}

void current(int n) {
  for (; n > 0; n--)
    for (int j = 0; j < n; j++)
      f();
}

void passed(int n) {
  int m = n, twice = 2 * n;
  for (; n > 0; n--) {
    for (int j = 0; j < m; j++)
      f();
    m = 0;
    for (int j = 0; j < twice; j++)
      f();
  }
}

void copied(int n) {
  int m = n;
  for (; n > 0; n--)
    for (int j = 0; j < m; j++)
      f();
}

void next(struct node *s) {
  s = s->next;
  for (int i = 0; i < s->n; i++)
    f();
}

void replaced(struct node *s, int c) {
  if (c)
    s = s->next;
  for (int i = 0; i < s->n; i++)
    count++;
}

void scaled(void) {
  G *= 100;
  for (int i = 0; i < G; i++)
    count++;
}

void overwritten(struct node *s) {
  int end = s->n + 1, kept = s->n;
  s->n = 0;
  for (int i = 0; i < end; i++)
    f();
  kept = 0;
  for (int i = kept; i < end; i++)
    f();
}

void stored(struct node *s) {
  s->n = get();
  get();
  int end = s->n;
  for (int i = 0; i < end; i++)
    f();
}

void shadowed(void) {
  int n = get(), end = n + 1;
  {
    int n = get();
    for (int i = n; i < end; i++)
      f();
  }
}

void escaped(int n) {
  void read(int *);
  read(&n);
  for (int i = n; i > 0; i--)
    count++;
}

void last_call(void) {
  int a = get() - 1;
  int b = get() - 1;
  for (int i = a; i < b; i++)
    f();
}

struct public {
  unsigned have;
  char *next;
};
struct private {
  struct public x;
  long a, b, c;
  char *out;
};
void cast(struct public *file) {
  struct private *state = (struct private *)file;
  for (char *from = state->out + state->x.have; from > state->out;)
    *--from = 0;
}

struct tree {
  union {
    int parent, length;
  } u;
  union {
    int left, right;
  };
  union {
    float weight;
    int size;
  } v;
};
void unions(struct tree *p) {
  for (int i = 0, end = p->u.length + p->right + p->v.size; i < end; i++)
    f();
}

void untyped(void *object) {
  struct node *t = object;
  for (int i = t->n; i > 0; i--)
    f();
}

void assigned(struct node **link) {
  struct node *cur;
  while ((cur = *link) && cur->n)
    link = &cur->next, f();
}

void elements(int *p, int *end, char *bytes) {
  for (int *q = p; q < end; q++)
    f();
  for (char *q = bytes; q < (char *)end; q++)
    f();
}

void wraps(unsigned x, unsigned y, unsigned char small) {
  for (unsigned i = 1; i != x; i++)
    f();
  for (unsigned i = 0; i < x * y; i++)
    f();
  for (unsigned char i = 1; i != small; i++)
    f();
}

void lengthy(int rows, int columns, int margin, int first_row, int first_column) {
  for (int i = 0; i < rows / 3 - first_row / 5 + margin / 7 &&
                  i < columns / 3 - first_column / 5 + margin / 9;
       i++)
    f();
}

void normalize(short x, short *out) {
  short e = x > 15 ? (x >> 3) - 1 : 0, m = x - (e << 3);
  if (m != 0)
    while (m <= 7)
      m = m << 1 | 1, e--;
  *out = e;
}
