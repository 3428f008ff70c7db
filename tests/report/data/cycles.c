// Each function whose name starts with `pass_` or `fail_` is put through the gate by itself.
#include <setjmp.h>
#include <stdlib.h>

int more(void);
void elsewhere(void (*)(void));
volatile int port;
typedef void Action(void);

static void three(void) { for (int i = 0; i < 3; i++) port = i; }
static void spin(void) { while (more()) {} }

void pass_calls_bounded(void) { three(); three(); }
void fail_calls_unbounded(void) { three(); spin(); }
void fail_hands_over(void) { elsewhere(spin); }
void fail_irreducible(int n) { if (n) goto b; a: port = 1; b: if (more()) goto a; }

// ---- Recursion ----
void fail_itself(void) { if (more()) fail_itself(); }
static void pong(void);
void fail_mutual(void) { if (more()) pong(); }
static void pong(void) { fail_mutual(); }
void fail_reaches_recursion(void) { pong(); }
static void aliased(void);
void other_name(void) __attribute__((alias("aliased")));
static void aliased(void) { other_name(); }
void fail_alias(void) { aliased(); }
static int compare(const void *a, const void *b) { qsort((void *)a, 2, 1, compare); return 0; }
void fail_callback(char *p) { qsort(p, 2, 1, compare); }

// ---- Pointers ----
void fail_variable(void);
static Action *variable = fail_variable;
void fail_variable(void) { variable(); }
static void apply(void (*f)()) { f(f); }
void fail_argument(void) { apply(apply); }
static Action *choose(void);
static void chosen(void) { choose()(); }
static Action *choose(void) { return chosen; }
void fail_result(void) { chosen(); }
struct node { struct node *next; void (*visit)(struct node *, double); };
static void walk(struct node *n, double d) { n->next->visit(n->next, d); }
void set_up(struct node *n) { n->visit = walk; }
void fail_unknown_object(struct node *n) { n->visit(n, 0); }
static void through_integer(short s) { unsigned long n = (unsigned long)through_integer; ((void (*)(short))n)(s); }
void fail_integer(void) { through_integer(0); }
static void by_bytes(char c) {
  void (*from)(char) = by_bytes, (*to)(char);
  for (unsigned i = 0; i < sizeof to; i++) ((char *)&to)[i] = ((char *)&from)[i];
  to(c);
}
void fail_bytes(void) { by_bytes(0); }
static void on_heap(void) { Action **p = malloc(sizeof *p); *p = on_heap; (*p)(); }
void fail_heap(void) { on_heap(); }

static void one(void) {}
static void two(void) { for (int i = 0; i < 2; i++) port = i; }
static void slow(void) { while (more()) {} }
static const struct { Action *quick, *slow; } table[] = {{one, slow}, {two, slow}};
void pass_column(int i) { table[i].quick(); }
void fail_column(int i) { table[i].slow(); }
struct driver { void (*open)(struct driver *), (*reset)(struct driver *); };
static void reset(struct driver *d) {}
static void open_driver(struct driver *d) { d->reset(d); }
void pass_fields(void) { struct driver d = {open_driver, reset}; d.open(&d); }
static void nothing(struct driver *d) {}
static void open_other(struct driver *d) { d->reset(d); }
static struct driver drivers[] = {{nothing, nothing}, {open_other, nothing}};
void pass_shared_function(int i) { drivers[i].open(&drivers[i]); }
void pass_unknown_pointer(Action *f) { f(); }

// ---- Jumps ----
jmp_buf back;
void fail_longjmp(void) { longjmp(back, 1); }
void fail_setjmp(void) { setjmp(back); more(); }
void fail_longjmp_by_pointer(void) { void (*jump)(jmp_buf, int) = longjmp; jump(back, 1); }
void fail_builtin(void **buffer) { __builtin_longjmp(buffer, 1); }

// ---- Annotations ----
void pass_pragma(void) {
  _Pragma("loopbound min 0 max 10")
  while (!port) {}
#pragma loopbound min 1 max 9 // a remark
#pragma nounroll
  while (!port) {}
}
void pass_comments(void) {
  while (!port) {} // scevq: max 10
  /* scevq: max 10, says the data sheet */
  while (!port) {}
  do {
    more();
  } while (!port); // scevq: max 3
again:
  // scevq: max 4
  if (!port) goto again;
}
void pass_endless(void) { for (;;) three(); } // scevq: endless
void pass_tighter(int n) { for (int i = 0; i < n; i++) port = i; } // scevq: max 10
void fail_body_of_endless(void) { for (;;) spin(); } // scevq: endless
void fail_too_large(void) { while (!port) {} } // scevq: max 11
void fail_formula(void) { while (!port) {} } // scevq: max 2 * 500
void fail_refuted(void) { for (int i = 0; i < 5; i++) port = i; } // scevq: max 4
void fail_refuted_endless(void) { for (int i = 0; i < 50; i++) port = i; } // scevq: endless
void fail_never_ends(void) { for (;;) {} } // scevq: max 4
void fail_refuted_least(void) { _Pragma("loopbound min 6 max 9") for (int i = 0; i < 5; i++) port = i; }
void fail_inner(void) { _Pragma("loopbound min 0 max 3") while (more()) while (!port) {} }
void fail_next_line(void) {
  while (more()) {} // scevq: max 3
  while (!port) {}
}
void fail_commented_out(void) {
  // _Pragma("loopbound min 0 max 3")
  while (!port) {}
}
void fail_disabled(void) {
#if 0
#pragma loopbound min 0 max 3
#endif
  while (!port) {}
}
void fail_macro(void) {
#define UNUSED _Pragma("loopbound min 0 max 3")
  while (!port) {}
}
void fail_string(const char **s) { while (!port) *s = "// scevq: max 3"; }
