// Writes that reach a bound by another name. `runs N` is the most trips that a run makes.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

volatile int port;
struct big { long n, rest[7]; };
struct big one = {3}, two = {40};
static const struct big fixed = {3};
int a, b, c, d, e, f, g, h, k, m;

static void by_argument(int *p) {
  a = 2, *p = 40;
  for (int i = 0; i < a; i++) port = i; // runs 40
}
static void twice(int *p, int *q) {
  *p = 2, *q = 40;
  for (int i = 0; i < *p; i++) port = i; // runs 40
}
static void same(const int *p, const int *q) {
  for (int i = p == q ? 40 : 2; i > 0; i--) port = i; // runs 40
}
static void span(const int *p, const int *end) {
  for (; p != end; p++) port = *p; // runs 40
}
static void copy_is_written(struct big copy) {
  copy.n = 2;
  for (long i = 0; i < two.n; i++) port = 0; // runs 40
}
static void original_is_written(struct big copy) {
  two.n = 2;
  for (long i = 0; i < copy.n; i++) port = 0; // runs 40
}
static void copy_of_constant(struct big copy) {
  copy.rest[port & 0] = 1, copy.n = 40;
  for (long i = 0; i < copy.n; i++) port = 0; // runs 40
}
static void clear_copy(struct big copy) {
  for (copy.n = 5; copy.n > 0; copy.n--) port = 0; // runs 5
}
static void set_all(int count, ...) {
  va_list list;
  va_start(list, count);
  *va_arg(list, int *) = 40;
  va_end(list);
}
static void copy_bytes(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i]; // runs 8
}
static uintptr_t as_number;
static union { int *pointer; uintptr_t number; } pun;
static int *held, *copied, *bytewise, *inner;
static void poke(void) {
  for (int i = 0; i < 1; i++) *(int *)as_number = *pun.pointer = *copied = *bytewise = 40; // runs 1
}
struct pair { int *first, *second; };
static struct pair pair_of(int *p) {
  for (int i = 0; i < 1; i++) port = i; // runs 1
  return (struct pair){0, p};
}
static void hidden(void) {
  as_number = (uintptr_t)&b, pun.number = (uintptr_t)&c;
  held = &d, memcpy(&copied, &held, sizeof held);
  inner = &e, copy_bytes(&bytewise, &inner, sizeof inner);
  b = c = d = e = f = g = 2;
  poke();
  for (int i = 0; i < b; i++) port = i; // runs 40
  for (int i = 0; i < c; i++) port = i; // runs 40
  for (int i = 0; i < d; i++) port = i; // runs 40
  for (int i = 0; i < e; i++) port = i; // runs 40
  f = 2, set_all(1, &f);
  for (int i = 0; i < f; i++) port = i; // runs 40
  g = 2, *pair_of(&g).second = 40;
  for (int i = 0; i < g; i++) port = i; // runs 40
}
static void library(void) {
  char text[8] = "a\2", *grown = malloc(1);
  h = 2, snprintf(text + 4, 4, "%40d%n", 1, &h);
  for (int i = 0; i < h; i++) port = i; // runs 40
  strchr(text, 'a')[1] = 40;
  for (int i = 0; i < text[1]; i++) port = i; // runs 40
  *grown = 40, grown = realloc(grown, 2);
  for (int i = 0; i < *grown; i++) port = i; // runs 40
  k = 2, sscanf("40", "%d", &k);
  for (int i = 0; i < k; i++) port = i; // runs 40
}
static void stream(void) {
  char bytes[8];
  FILE *file = fmemopen(bytes, sizeof bytes, "w");
  bytes[0] = 2, fputc(40, file), fflush(file);
  for (int i = 0; i < bytes[0]; i++) port = i; // runs 40
  fclose(file);
}
static union { int whole; char bytes[4]; } parts = {2};
static void set_part(void) { parts.bytes[0] = parts.bytes[3] = 0, parts.bytes[port & 0] = 40; }
static void by_part(void) {
  for (int i = 0; i < (parts.whole & 63); i++) port = i; // runs 40
}
static int target = 2;
extern int other_name __attribute__((alias("target")));
static void by_alias(void) {
  target = 2, other_name = 40;
  for (int i = 0; i < target; i++) port = i; // runs 40
}
extern int absent __attribute__((weak));
static void if_absent(const int *p) {
  for (int i = p ? 2 : 40; i > 0; i--) port = i; // runs 40
}
static void through_text(void) {
  int n, *p;
  char text[32];
  sprintf(text, "%-20p", (void *)&n), sscanf(text, "%p", (void **)&p);
  n = 2, *p = 40;
  for (int i = 0; i < n; i++) port = i; // runs 40
}

int main(void) {
  int local, row[40] = {0};
  by_argument(&a), twice(&local, &local), same(row, row), span(row, row + 40);
  clear_copy(two), copy_is_written(two), original_is_written(two), copy_of_constant(fixed);
  hidden(), library(), stream(), set_part(), by_part(), by_alias(), if_absent(&absent);
  through_text();
}
