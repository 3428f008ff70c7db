#include "board.h"

void filter_configure(struct filter *filter, unsigned rate) {
  filter->taps = 4 + 4 * (rate % 4);
}

int filter_step(struct filter *filter, int sample) {
  int sum = sample;
  for (int i = filter->taps - 1; i > 0; i--)
    sum += filter->history[i] = filter->history[i - 1];
  filter->history[0] = sample;
  return sum / filter->taps;
}
