// A sensor node: an interrupt collects samples, and the main loop filters and sends them.
#pragma once

#include <stdint.h>

#define ADC_DATA (*(volatile uint32_t *)0x40012000)
#define RATE_SWITCHES (*(volatile uint32_t *)0x40020010)
#define UART_STATUS (*(volatile uint32_t *)0x40011000)
#define UART_DATA (*(volatile uint32_t *)0x40011004)

enum { BATCH = 32, MOST_TAPS = 16 };

struct filter {
  int taps;
  int history[MOST_TAPS];
};

void on_adc(void);
int samples_take(uint16_t *to, int room);
void filter_configure(struct filter *filter, unsigned rate);
int filter_step(struct filter *filter, int sample);
void uart_send(const uint8_t *bytes, unsigned count);
