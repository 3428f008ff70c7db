// A device fills buffers whose addresses it is told, and a scheduler calls tasks without arguments.
#include <stdint.h>

#define TARGET (*(volatile uintptr_t *)0x4000)
#define STATUS (*(volatile int *)0x4004)
volatile int port;
static uint8_t frame[64];
#pragma clang section bss = ".noinit"
static int boots;
#pragma clang section bss = ""

static void transfer(uintptr_t to) {
  for (TARGET = to; !STATUS;) port = 0;
}
static void blink(void *unused) {
  (void)unused;
  for (int i = 0; i < 40; i++) port = i; // runs 40
}
static void idle(void) {}
static void (*const tasks[])(void) = {idle, (void (*)(void))blink};

int main(void) {
  for (int i = 0; i < boots; i++) port = i; // runs 40
  transfer((uintptr_t)frame);
  for (int i = 0; i < frame[0]; i++) port = i; // runs 40
  int size = 2;
  transfer((uintptr_t)&size);
  for (int i = 0; i < size; i++) port = i; // runs 40
  tasks[port & 1]();
}
