// What callers tell a function.
struct queue { int size, *items; };
volatile int port;
int open_limit = 3; // `install` can write it
static int taps;
static volatile int level = 3;
void install(void (*)(int));

static void scrub(unsigned long size) { for (unsigned long k = 0; k < size; k++) port = 0; }
void exported(int n) { for (int i = 0; i < n; i++) port = i; }
static void handed_out(int n) { for (int i = 0; i < n; i++) port = i; }
static void configure(int rate) { taps = rate / 1000; }
static void filter(void) { for (int i = 0; i < taps; i++) port = i; }
static void drain(const struct queue *q) { for (int i = 0; i < q->size; i++) port = q->items[i]; }
static int clamp(int x) { for (int k = 0; k < 2; k++) port = k; return x < 0 ? 0 : x > 12 ? 12 : x; }
static void by_result(void) { for (int i = clamp(port); i > 0; i--) port = i; }
static void in_table(int n) { for (int i = 0; i < n; i++) port = i; }
static void (*const handlers[])(int) = {in_table, 0};
static void descend(int n) { for (int i = 0; i < n; i++) port = i; if (n > 0) descend(n - 1); }
void unused(int n) { for (int i = 0; i < n; i++) port = i; }
void unused_too(void) { for (int i = 0; i < 9; i++) port = i; }
static void shared_limit(void) { for (int i = 0; i < open_limit; i++) port = i; }
static void from_hardware(void) { for (int i = level; i > 0; i--) port = i; }
__attribute__((destructor)) static void at_the_end(void) { for (int i = 0; i < 9; i++) port = i; }
void passes_on(int rows) { exported(2 * rows); }

int main(void) {
  int items[30] = {0};
  struct queue few = {4, items}, many = {30, items};
  scrub(32), scrub(64 - (unsigned)port % 64);
  exported(5), install(handed_out), handed_out(2);
  configure(48000), filter();
  drain(&few), drain(&many);
  by_result(), handlers[0](21), descend(6), shared_limit(), from_hardware();
}
