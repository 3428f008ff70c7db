#include "base/digest.h"

#include <gmp.h>
#include <stdio.h>
#include <strings.h>

// libiberty has these, but distributions leave out their headers. It lacks SHA-256.
void *md5_buffer(const char *buffer, size_t length, void *digest);
void *sha1_buffer(const char *buffer, size_t length, void *digest);

enum { MD5_BYTES = 16, SHA1_BYTES = 20, SHA256_BYTES = 32, BLOCK_BYTES = 64, ROUNDS = 64 };

// The constants of SHA-256 (FIPS 180-4) are the first 32 bits of the fractions of roots of primes.
static void roots_of_primes(uint32_t *words, int count, unsigned degree) {
  mpz_t prime, root;
  mpz_inits(prime, root, NULL);
  for (int i = 0; i < count; i++) {
    mpz_nextprime(prime, prime);
    mpz_mul_2exp(root, prime, 32UL * degree);
    mpz_root(root, root, degree);
    words[i] = (uint32_t)mpz_get_ui(root);
  }
  mpz_clears(prime, root, NULL);
}

static uint32_t rotated(uint32_t x, int by) {
  return x >> by | x << (32 - by);
}

// The message is followed by a 1 bit, zeros, and its length in bits, to `padded` bytes in all.
static uint8_t padded_byte(Str text, size_t padded, size_t i) {
  if (i <= text.length)
    return i < text.length ? (uint8_t)text.at[i] : 0x80;
  return padded - i <= 8 ? (uint8_t)((uint64_t)text.length * 8 >> 8 * (padded - i - 1)) : 0;
}

// The first 16 of `w` are a block of the message.
static void compress(uint32_t state[8], uint32_t w[ROUNDS], const uint32_t constants[ROUNDS]) {
  for (int t = 16; t < ROUNDS; t++)
    w[t] = w[t - 16] + (rotated(w[t - 15], 7) ^ rotated(w[t - 15], 18) ^ w[t - 15] >> 3) +
           w[t - 7] + (rotated(w[t - 2], 17) ^ rotated(w[t - 2], 19) ^ w[t - 2] >> 10);
  uint32_t v[8];
  memcpy(v, state, sizeof v);
  for (int t = 0; t < ROUNDS; t++) {
    uint32_t a = v[0], e = v[4];
    uint32_t choice = (e & v[5]) ^ (~e & v[6]), majority = (a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]);
    uint32_t sum =
        v[7] + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + choice + constants[t] + w[t];
    memmove(v + 1, v, 7 * sizeof *v);
    v[4] += sum;
    v[0] = sum + (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + majority;
  }
  for (int i = 0; i < 8; i++)
    state[i] += v[i];
}

static void sha256(Str text, uint8_t *digest) {
  uint32_t state[8], constants[ROUNDS];
  roots_of_primes(state, 8, 2);
  roots_of_primes(constants, ROUNDS, 3);
  size_t padded = (text.length + 8) / BLOCK_BYTES * BLOCK_BYTES + BLOCK_BYTES;
  for (size_t start = 0; start < padded; start += BLOCK_BYTES) {
    uint32_t w[ROUNDS] = {0};
    for (size_t i = 0; i < BLOCK_BYTES; i++)
      w[i / 4] = w[i / 4] << 8 | padded_byte(text, padded, start + i);
    compress(state, w, constants);
  }
  for (int i = 0; i < SHA256_BYTES; i++)
    digest[i] = (uint8_t)(state[i / 4] >> (24 - 8 * (i % 4)));
}

bool digest_differs(Str text, Str hex) {
  _Alignas(uint32_t) uint8_t digest[SHA256_BYTES];
  size_t bytes = hex.length / 2;
  if (bytes == MD5_BYTES)
    md5_buffer(text.at, text.length, digest);
  else if (bytes == SHA1_BYTES)
    sha1_buffer(text.at, text.length, digest);
  else if (bytes == SHA256_BYTES)
    sha256(text, digest);
  else
    return false;
  char spelled[2 * SHA256_BYTES + 1];
  for (size_t i = 0; i < bytes; i++)
    snprintf(spelled + 2 * i, 3, "%02x", digest[i]);
  return strncasecmp(spelled, hex.at, 2 * bytes) != 0;
}
