// What firmware does and a host cannot run: the numbers are what the hardware may bring about.
volatile int port;
static void (*in_rom)(int *) = (void (*)(int *))0x1fff0000;
static const struct { int version; void (*read)(int *); } rom_table = {1, (void (*)(int *))0x1fff0100};
static union { unsigned long number; void (*call)(int *); } by_number = {0x1fff0200};
static union entry { unsigned long number; void (*call)(int *); } by_index[] = {{0}, {0x1fff0300}};
static int *mailbox = (int *)0x20000000, *same_mailbox = (int *)0x20000000;
__attribute__((section(".noinit"))) static int resets;
__attribute__((section("table"))) int in_table;
extern int __start_table[], __stop_table[];
static int bytes_sent;
int puts(const char *);

int _write(int file, const char *text, int size) {
  for (int i = 0; i < size; i++) port = text[i]; // runs 40
  return bytes_sent = size;
}
void *malloc(unsigned long size) {
  for (; size; size--) port = 0; // runs 40
  return 0;
}
static void call(void (*const *function)(int *), int *n) { (*function)(n); }

int main(void) {
  for (int i = 0; i < resets; i++) port = i; // runs 40
  int n = 2, m = 2;
  in_rom(&n);
  for (int i = 0; i < n; i++) port = i; // runs 40
  call(&rom_table.read, &m);
  for (int i = 0; i < m; i++) port = i; // runs 40
  int k = 2;
  by_number.call(&k);
  for (int i = 0; i < k; i++) port = i; // runs 40
  int j = 2;
  const union entry *entry = &by_index[port];
  entry->call(&j);
  for (int i = 0; i < j; i++) port = i; // runs 40
  *mailbox = 2, *same_mailbox = 40;
  for (int i = 0; i < *mailbox; i++) port = i; // runs 40
#ifndef __OPTIMIZE__ // which takes different names for different objects
  in_table = 2, __start_table[0] = 40;
  for (int i = 0; i < in_table; i++) port = i; // runs 40
  __start_table[0] = 2, __stop_table[-1] = 40;
  for (int i = 0; i < __start_table[0]; i++) port = i; // runs 40
#endif
  bytes_sent = 2;
  puts("The C library ends up in _write, and may allocate.");
  for (int i = 0; i < bytes_sent; i++) port = i; // runs 40
}
