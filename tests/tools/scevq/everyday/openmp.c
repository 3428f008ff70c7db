// Each loop calls `tick` once in each trip.
#include <stdio.h>
#include <stdlib.h>
static int ticks;
static void tick(void) {
#pragma omp atomic
  ticks++;
}
void plain(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    tick();
}
void down(int n) {
#pragma omp parallel for schedule(static, 2)
  for (int i = n; i >= 0; i -= 3)
    tick();
}
void dynamic(int n) {
#pragma omp parallel for schedule(dynamic)
  for (size_t i = 0; i < n; i += 2)
    tick();
}
void guided(int n) {
  int s = 0;
#pragma omp parallel for schedule(guided) reduction(+ : s) num_threads(3)
  for (int i = 1; i <= n; i++)
    s += i, tick();
}
void region(int n) {
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++)
      tick();
  }
}
void collapsed(int n) {
#pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++)
      tick();
}
void conditional(int n) {
#pragma omp parallel for if (n > 5)
  for (int i = 0; i < n; i++)
    tick();
}
void orphan(int n) {
#pragma omp for
  for (int i = 0; i < n; i++)
    tick();
}
#define RUN(f) ticks = 0, f(n), printf(#f " %d\n", ticks)
int main(int count, char **arguments) {
  int n = count > 1 ? (int)strtol(arguments[1], NULL, 10) : 0;
  RUN(plain), RUN(down), RUN(dynamic), RUN(guided), RUN(region), RUN(collapsed);
  RUN(conditional), RUN(orphan);
}
