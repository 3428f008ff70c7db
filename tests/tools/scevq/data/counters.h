// Runs the nests of printed_test.c, and prints a row for each run of a loop that ends:
// whether it is a total, the line, the count, and then n, m, ok(), i, j, k1 and k2.
#include <setjmp.h>
#include <stdio.h>

enum { MOST_LINES = 1000, MOST_TRIPS = 40 };

static jmp_buf endless;
static int arguments[3], counters[3], trips[3], totals[MOST_LINES];

static int ok(void) {
  return arguments[2];
}

static void print_row(int is_total, int line, int count) {
  printf("%d %d %d %d %d %d %d %d %d %d\n", is_total, line, count, arguments[0], arguments[1], ok(),
         counters[0], counters[1], trips[0] - 1, trips[1] - 1);
}

static void work(int depth, int line, int counter) {
  counters[depth] = counter;
  totals[line]++;
  if (++trips[depth] > MOST_TRIPS)
    longjmp(endless, 1);
}

static void leave(int depth, int line, int last_line) {
  print_row(0, line, trips[depth]);
  for (int inner = line + 1; !depth && inner <= last_line; inner++)
    print_row(1, inner, totals[inner]);
  trips[depth] = 0;
}

static void run(void (*nest)(int, int), int n, int m, int is_ok) {
  arguments[0] = n, arguments[1] = m, arguments[2] = is_ok;
  trips[0] = trips[1] = trips[2] = 0;
  for (int line = 0; line < MOST_LINES; line++)
    totals[line] = 0;
  if (!setjmp(endless))
    nest(n, m);
}

#define WORK(depth, line, counter) work(depth, line, counter)
#define LEAVE(depth, line, last_line) leave(depth, line, last_line)
