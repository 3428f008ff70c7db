#include <algorithm>
#include <vector>

void work(int);

namespace geometry {
struct Grid {
  int rows, columns;
  int area() const;
};

int Grid::area() const {
  int cells = 0;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++)
      cells++;
  return cells;
}
} // namespace geometry

template <int N> void repeat() {
  for (int i = 0; i < N; i++)
    work(i);
}
template void repeat<3>();
template void repeat<5>();

void clear(std::vector<int> &v) {
  for (unsigned long i = 0; i < v.size(); i++)
    work(v[i]);
  for (int x : v)
    work(x);
  std::fill(v.begin(), v.end(), 7);
}
