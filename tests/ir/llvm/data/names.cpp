// The source of names-*.ll: clang++ -g -S -emit-llvm -fdebug-compilation-dir=/project, at -O0 by
// clang 14 and at -O2 by clang 22.
struct Base { short tag; unsigned len; };
struct List : Base { union { long key; char letter; }; int grid[2][3]; List *next; };
typedef const List *Handle;
extern int declared;
long limit;

static inline unsigned length(const Base &base) { return base.len; }
extern "C" {
void use(long);
void loads(Handle s, List &r, int *a, int **pp, long i) {
  use(s->len), use(r.next->key), use(r.grid[1][i]), use(s[2].letter);
  use(a[3]), use(a[i]), use(**pp), use(limit), use(declared), use(length(*r.next));
}
int loops(int *a, unsigned n) {
  int sum = 1;
  for (unsigned k = 0; k < n; k++)
    sum = sum * sum + a[k];
  return sum;
}
}
