// A handler fills memory that the main program reaches by pointers, and then raises a flag.
struct message { int size; };
volatile int port, is_ready;
static struct message received;
static int *target;

__attribute__((used)) static void on_receive(void) {
  received.size = *target = 40;
  is_ready = 1;
}
static void wait(void) {
  for (is_ready = 0; !is_ready;) port = 0;
}
static int next_size(struct message *message) { return message->size = 0, wait(), message->size; }
static void receive(struct message *message) {
  message->size = 0, wait();
  for (int i = 0; i < message->size; i++) port = i; // runs 40
}
static void send(const struct message *message) {
  for (int i = 0; i < message->size; i++) *(volatile int *)0x4000 = i; // runs 7
}

int main(void) {
  int local = 0, size = next_size(&received);
  for (int i = 0; i < size; i++) port = i; // runs 40
  receive(&received);
  target = &local, wait();
  for (int i = 0; i < local; i++) port = i; // runs 40
  struct message own = {7};
  wait(), send(&own);
}
