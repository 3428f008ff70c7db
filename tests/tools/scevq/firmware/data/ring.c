#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#ifndef _NANO_FORMATTED_IO
#error "these are not the headers that nano.specs chooses"
#endif

enum state { FREE, TAKEN };
struct slot { enum state state; char data[2]; };
_Static_assert(sizeof(struct slot[SLOTS]) == 12, "enums are short");
_Static_assert(sizeof(uint_fast8_t) == 4, "fast types are words");
_Static_assert((char)200 == 200, "char is unsigned");
_Static_assert(sizeof BOARD == 6, "quotes survive");

void tick(void);

void clear(void) {
  for (size_t i = 0; i < sizeof(struct slot[SLOTS]); i++)
    tick();
}

void wrap(void) {
  for (uint_fast8_t bit = 1; bit; bit <<= 1)
    tick();
}

void drain(void) {
  for (int i = 0; i < (char)200; i++)
    tick();
}
