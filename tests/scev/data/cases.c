// Loops that other tools have counted wrongly or not at all. Each comment gives the trips.
void tick(void);

// (-pos) mod 16; at most 15.
void align_up(unsigned pos) {
  for (; pos & 15u; pos++)
    tick();
}

// max(0, n), for n <= 24 (more is undefined), so at most 24.
int slots[24];
void bound_from_array_size(int n) {
  for (int k = 0; k < n; k++) {
    slots[k] = k;
    tick();
  }
}

// max(0, n), provided tick() does not write limit.
int limit;
void bound_in_memory(int n) {
  limit = n;
  for (int k = 0; k < limit; k++)
    tick();
}

// popcount(m); at most 32.
void clear_lowest_bit(unsigned m) {
  for (; m; m &= m - 1u)
    tick();
}

// hi >= lo ? hi-lo+1 : 0, all inputs (can be 2^32).
void closed_range_flag(unsigned lo, unsigned hi) {
  int spent = 0;
  while (!spent && lo <= hi) {
    if (lo < hi)
      lo++;
    else
      spent = 1;
    tick();
  }
}

// max(0, n).
typedef int pair __attribute__((vector_size(8)));
int other;
void counter_in_vector_lane(int n) {
  for (int k = 0; k < n;) {
    tick();
    pair p = (pair){k, k} + (pair){1, 5};
    k = p[0];
    other = p[1];
  }
}

// v == 0 ? 0 : floor(log10 v)+1; at most 10.
void decimal_digits(unsigned v) {
  for (; v; v /= 10u)
    tick();
}

// 3 (k = 2100000000, 700000000, -700000000; stops at -2100000000, no overflow).
void down_huge_stride(void) {
  for (int k = 2100000000; k > -2000000000; k -= 1400000000)
    tick();
}

// 20 (exact arithmetic would give 26: above 2^24 each +3 rounds to +4).
void float_loses_precision(void) {
  for (float x = 16777216.0f; x < 16777294.0f; x += 3.0f)
    tick();
}

// 1200.
void float_quarter_step(void) {
  for (float t = 0.0f; t < 300.0f; t += 0.25f)
    tick();
}

// step > 0 ? max(0, ceil(min(n, cap+1)/step)) : 0, if no signed overflow.
void guarded_stride_two_exits(int n, int cap, int step) {
  if (step < 1)
    return;
  for (int k = 0; k < n; k += step) {
    if (k > cap)
      return;
    tick();
  }
}

// depends on pattern: between ceil(n/4) and n, both reached.
void hop_one_or_four(unsigned short n, unsigned pattern) {
  for (int k = 0; k < n;) {
    tick();
    if (pattern >> (k & 31) & 1u)
      k += 4;
    else
      k += 1;
  }
}

// max(0, ceil((hi-lo)/2)), all inputs.
void meet_in_middle(int lo, int hi) {
  for (; lo < hi; lo++, hi--)
    tick();
}

// len, for len <= 4096.
char pool[4096];
void pointer_walk(unsigned long len) {
  for (const char *p = pool, *stop = pool + len; p < stop; p++)
    tick();
}

// v & 1.
void shift_into_sign_bit(unsigned char v) {
  for (int guard = 0; guard < 6; guard++, v--) {
    if ((unsigned char)(v << 7) == 0)
      break;
    tick();
  }
}

// gap == 0: 0 whatever step is; step&1: gap; else never ends.
void step_may_be_zero(unsigned gap, unsigned step) {
  for (unsigned k = 0; k != gap; k += step & 1u)
    tick();
}

// ceil(3/step), for 1 <= step (step == 0 never ends).
void stride_exceeds_bound(int step) {
  for (int k = 0; k < 3; k += step)
    tick();
}

// inner loop: row per entry; in total n*(n-1)/2 for n > 0, else 0.
void triangle_total(int n) {
  for (int row = 0; row < n; row++)
    for (int col = 0; col < row; col++)
      tick();
}

// last+1 if last != UINT_MAX, else never ends.
void ule_maybe_forever(unsigned last) {
  for (unsigned k = 0; k <= last; k++)
    tick();
}

// n <= 0: 0; step > 0: ceil(n/step) if no signed overflow; step == 0: never ends.
void unknown_stride(int n, int step) {
  int k = 0;
  for (;;) {
    if (k >= n)
      break;
    tick();
    k += step;
  }
}

// max(1, ceil(bitlength(v)/7)); at most 5.
void varint_groups(unsigned v) {
  do {
    tick();
    v >>= 7;
  } while (v);
}

// top >= 0 ? top+1 : 0.
void wide_countdown(int top) {
  for (__int128 w = top; w > -1; w -= 1)
    tick();
}

// max(0, hi-lo+1) if hi != INT_MAX, else never ends.
void wrapping_signed_le(int lo, int hi) {
  for (int k = lo; k <= hi; k = (int)((unsigned)k + 1u))
    tick();
}
