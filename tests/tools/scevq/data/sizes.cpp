#include <numeric>
#include <string_view>
#include <vector>

using Ints = std::vector<int>;

struct Box {
  int id;
  std::vector<long> items;
  long sum() const;
};

long Box::sum() const {
  long s = 0;
  for (long x : items)
    s ^= x;
  return s;
}

void pairs(const Ints &v, int s) {
  for (size_t i = 0; i < v.size(); i++)
    for (size_t j = i + 1; j < v.size(); j++)
      s ^= v[j];
}

void text(std::string_view t, int s) {
  for (char c : t)
    s ^= c;
}

void rows(const std::vector<Ints> &m, int s) {
  for (size_t i = 0; i < m.size(); i++)
    for (int x : m[i])
      s ^= x;
}

void first(const Ints &v) {
  for (int i = 0; i < v[0]; i++)
    ;
}

// Its size is not that of the vector.
struct Ring : Ints {
  size_t size() const;
};

void ring(const Ring &r, int s) {
  for (int x : r)
    s ^= x;
}

int total(const Ints &v) {
  return std::accumulate(v.begin(), v.end(), 0);
}
