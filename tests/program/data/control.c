// Control that comes and goes by other ways than a call and its return.
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

volatile int port;
static int early = 2, late = 2, compared, signalled, stage, raised, depth;
static _Thread_local int own = 40;
static sem_t asked, answered;
static jmp_buf back;

__attribute__((constructor)) static void before(void) { early = 40; }
__attribute__((destructor)) static void after(void) {
  for (int i = 0; i < late; i++) port = i; // runs 40
}
static int compare(const void *a, const void *b) { return compared = 40, a < b; }
static void on_signal(int number) { signalled = 40; }
static void *worker(void *unused) {
  int first = stage;
  sem_post(&asked), sem_wait(&answered);
  for (int i = first; i < stage; i++) port = i; // runs 40
  for (int i = 0; i < own; i++) port = i;       // runs 40
  return unused;
}
static void threads(void) {
  pthread_t thread;
  own = 2;
  sem_init(&asked, 0, 0), sem_init(&answered, 0, 0);
  pthread_create(&thread, 0, worker, 0);
  sem_wait(&asked), stage = 40, sem_post(&answered);
  pthread_join(thread, 0);
}
__attribute__((noinline)) static void raise_limit(void) {
  for (int i = 0; i < 1; i++) port = i; // runs 1
  raised = 40;
}
__attribute__((noinline)) static void jumps(void) {
  if (setjmp(back))
    return;
  raised = 2;
  for (int i = 0; i < raised; i++) raise_limit(); // runs 40
  for (raised = 2; raised != 40;) raise_limit();  // runs 1
  longjmp(back, 1);
}
static int checked(int n) {
  for (int i = 0; i < 1; i++) port = i; // runs 1
  if (n > 10)
    exit(0);
  return n;
}
static void before_the_check(int n) {
  for (int i = 0; i < n; i++) port = i; // runs 40
  port = checked(n);
}
static void odd(int n);
static void even(int n) {
  for (int i = 0; i < n; i++) port = i; // runs 40
  if (n < 40)
    depth++, odd(n + 1);
}
static void odd(int n) { even(n + 1); }
static void leaf(int n) {
  for (int i = 0; i < n; i++) port = i; // runs 40
}
static void passes_on(int unused, int n) { leaf(n); }

int main(void) {
  int row[2] = {0};
  for (int i = 0; i < early; i++) port = i; // runs 40
  compared = 2, qsort(row, 2, sizeof *row, compare);
  for (int i = 0; i < compared; i++) port = i; // runs 40
  signal(SIGUSR1, on_signal), signalled = 2, raise(SIGUSR1);
  for (int i = 0; i < signalled; i++) port = i; // runs 40
  threads(), jumps(), depth = 0, even(0), passes_on(2, 40);
  for (int i = 0; i < depth; i++) port = i; // runs 20
  late = 40, port = 40;
  before_the_check(port);
}
