#include "board.h"

// The processor finds its handlers here, so each may run at any time.
__attribute__((section(".vectors"))) void (*const vectors[])(void) = {on_adc};

static struct filter smoothing;

int main(void) {
  static const uint8_t greeting[] = {'n', 'o', 'd', 'e', '\r', '\n'};
  uart_send(greeting, sizeof greeting);
  filter_configure(&smoothing, RATE_SWITCHES);
  for (;;) { // scevq: endless
    uint16_t batch[BATCH];
    int count = samples_take(batch, BATCH);
    for (int i = 0; i < count; i++) {
      int level = filter_step(&smoothing, batch[i]);
      uart_send((uint8_t[]){level >> 8, level & 0xff}, 2);
    }
  }
}
