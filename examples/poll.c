// A driver with one loop that can be counted, and two that only its author can vouch for.
volatile unsigned status, data;
void idle(void);

static void send(unsigned byte) {
  while (!(status & 1)) { // scevq: max 200
  }
  data = byte;
}

int main(void) {
  // scevq: endless
  for (;;) {
    for (unsigned i = 0; i < 16; i++)
      send(i);
    idle();
  }
}
