#include <array>
#include <cstdint>
#include <cstdlib>
#include <type_traits>

constexpr int taps = std::is_same<std::int32_t, long>::value ? 16 : 1;
static_assert(taps == 16, "int32_t is long");

std::int32_t sum(const std::array<std::int32_t, taps> &samples) {
  std::int32_t total = 0;
  for (int i = 0; i < taps; i++)
    total += samples[i];
  return total;
}
