#include "board.h"

void uart_send(const uint8_t *bytes, unsigned count) {
  for (const uint8_t *end = bytes + count; bytes < end; bytes++) {
    while (!(UART_STATUS & 0x80)) { // scevq: max 60
    }
    UART_DATA = *bytes;
  }
}
