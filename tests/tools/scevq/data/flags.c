// Each function has one loop, whose count tells how the file was compiled.
#ifndef N
#define N 10
#endif
#ifndef MAGIC
#define MAGIC ""
#endif
#if defined _OPENMP
#define MODE 4
#elif defined __FAST_MATH__
#define MODE 5
#elif defined __OPTIMIZE_SIZE__
#define MODE 3
#elif defined __OPTIMIZE__ && !defined __NO_INLINE__
#define MODE 2
#else
#define MODE 1
#endif
#define LOOP(name, n) void name(void) { for (int i = 0; i < (int)(n); i++) f(); }
void f(void);
struct pair { char a; int b; };
enum small { ONLY };
int limit(void) { return 5; }
LOOP(macro, N)
LOOP(sign, (char)200)
LOOP(cxx, sizeof 'a')
LOOP(pack, sizeof(struct pair))
LOOP(enums, sizeof(enum small))
LOOP(mode, MODE)
LOOP(interposed, limit())
LOOP(string, sizeof MAGIC)
LOOP(file, sizeof __FILE__)
void width(void) { for (unsigned i = 1; i; i <<= 1) f(); }
void rounded(void) { for (float x = 0; x < 1; x += 0.1f) f(); }
