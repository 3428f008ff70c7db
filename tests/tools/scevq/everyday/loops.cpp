// The last loop of each function calls `tick` once in each trip.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>
#if __clang_major__ >= 16 // an older one cannot compile the views of libstdc++
#define HAS_VIEWS
#include <ranges>
#include <span>
#endif

using Vector = std::vector<int>;
struct Grid { Vector cells; };
static int ticks;
static int tick() { return ++ticks; }

void each(const Vector &v) { for (int x : v) tick(); }
void each_changed(Vector &v) { for (int &x : v) x = tick(); }
void indices(const Vector &v) { for (size_t i = 0; i < v.size(); i++) tick(); }
void pairs(const Vector &v) { for (size_t i = 0; i + 1 < v.size(); i += 2) tick(); }
void down(const Vector &v) { for (size_t i = v.size(); i-- > 0;) tick(); }
void iterators(const Vector &v) { for (auto i = v.begin(); i != v.end(); ++i) tick(); }
void backwards(const Vector &v) { for (auto i = v.rbegin(); i != v.rend(); ++i) tick(); }
void field(const Grid &g) { for (int x : g.cells) tick(); }
void made(int n) { Vector w(n); for (int x : w) tick(); }
void array() { std::array<int, 5> a{}; for (int x : a) tick(); }
void array_backwards() { std::array<int, 5> a{}; for (auto i = a.rbegin(); i != a.rend(); ++i) tick(); }
void listed() { for (int x : {2, 3, 5}) tick(); }
void characters(const std::string &s) { for (char c : s) tick(); }
void string_indices(const std::string &s) { for (size_t i = 0; i < s.length(); i++) tick(); }
void view(std::string_view s) { for (char c : s) tick(); }
void prefixes(std::string_view s) { for (; !s.empty(); s.remove_prefix(1)) tick(); }
void for_each(const Vector &v) { std::for_each(v.begin(), v.end(), [](int) { tick(); }); }
void accumulate(const Vector &v) { std::accumulate(v.begin(), v.end(), 0, [](int, int) { return tick(); }); }
void transform(Vector &v) { std::transform(v.begin(), v.end(), v.begin(), [](int) { return tick(); }); }
void count_if(const Vector &v) { std::count_if(v.begin(), v.end(), [](int) { return tick(); }); }
void generate(Vector &v) { std::generate(v.rbegin(), v.rend(), tick); }
void generate_n(int n) { int a[64]; std::generate_n(a, n, tick); }
#ifdef HAS_VIEWS
void span(std::span<int> v) { for (int x : v) tick(); }
void subspan(std::span<int> v) { for (int x : v.first(v.size() / 2)) tick(); }
void iota(int n) { for (int i : std::views::iota(0, n)) tick(); }
void iota_reversed(int n) { for (int i : std::views::iota(0, n) | std::views::reverse) tick(); }
void reversed(const Vector &v) { for (int x : v | std::views::reverse) tick(); }
void transformed(const Vector &v) { for (int x : v | std::views::transform([](int a) { return a / 2; })) tick(); }
void taken(const Vector &v) { for (int x : v | std::views::take(4)) tick(); }
void ranges_for_each(const Vector &v) { std::ranges::for_each(v, [](int) { tick(); }); }
#endif

#define RUN(f, ...) ticks = 0, f(__VA_ARGS__), printf(#f " %d\n", ticks)

int main(int, char **arguments) {
  int n = atoi(arguments[1]);
  Vector v(n);
  std::string s(n, 'x');
  RUN(each, v), RUN(each_changed, v), RUN(indices, v), RUN(pairs, v), RUN(down, v);
  RUN(iterators, v), RUN(backwards, v), RUN(field, {v}), RUN(made, n);
  RUN(array), RUN(array_backwards), RUN(listed), RUN(characters, s), RUN(string_indices, s);
  RUN(view, s), RUN(prefixes, s), RUN(for_each, v), RUN(accumulate, v), RUN(transform, v);
  RUN(count_if, v), RUN(generate, v), RUN(generate_n, n);
#ifdef HAS_VIEWS
  RUN(span, v), RUN(subspan, v), RUN(iota, n), RUN(iota_reversed, n), RUN(reversed, v);
  RUN(transformed, v), RUN(taken, v), RUN(ranges_for_each, v);
#endif
}
