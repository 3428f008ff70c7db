#include "board.h"

enum { RING = 64, OVERSAMPLING = 4 };

static volatile uint16_t ring[RING];
static volatile unsigned written;
static unsigned taken;

static unsigned average(unsigned count) {
  unsigned sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum += ADC_DATA;
  return sum / count;
}

void on_adc(void) {
  ring[written % RING] = average(OVERSAMPLING);
  written++;
}

int samples_take(uint16_t *to, int room) {
  int count = 0;
  while (count < room && taken != written)
    to[count++] = ring[taken++ % RING];
  return count;
}
