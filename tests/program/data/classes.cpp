// Virtual calls, exceptions, and objects with static storage.
volatile int port;
static int limit = 2, unwound = 2, built = 2;

struct Shape {
  virtual int sides() const { return 2; }
  virtual void draw(int) {}
};
struct Polygon : Shape {
  int sides() const override { return 40; }
  void draw(int n) override {
    for (int i = 0; i < n; i++) port = i; // runs 40
  }
};
struct Failure {
  virtual void report(int n) const {
    for (int i = 0; i < n; i++) port = i; // runs 40
  }
};
struct Guard {
  ~Guard() { unwound = 40; }
};
static struct Early {
  Early() { built = 40; }
  ~Early() {
    for (int i = 0; i < limit; i++) port = i; // runs 40
  }
} early;

static void may_throw(int *n) {
  Guard guard;
  *n = 40;
  if (port >= 0)
    throw Failure();
  *n = 2;
}
static int once(int n) {
  static int first = n;
  return first;
}

// Its loop is counted once the iterator's calls are inlined, and `widen` is not.
static int width = 2;
__attribute__((noinline)) static void widen() {
  for (int i = 0; i < 1; i++) width = 40; // runs 1
}
struct Counter {
  int at;
  bool next(int end) {
    if (at >= end)
      return false;
    return at++, true;
  }
};
static void iterate() {
  width = 2, widen();
  for (Counter counter{0}; counter.next(width);) port = 0; // runs 40
}

int main() {
  iterate();
  Shape plain, *shape = port ? &plain : new Polygon;
  shape->draw(shape->sides());
  int n = 2;
  try {
    may_throw(&n);
  } catch (const Failure &failure) {
    failure.report(40);
  }
  for (int i = 0; i < n; i++) port = i;       // runs 40
  for (int i = 0; i < unwound; i++) port = i; // runs 40
  for (int i = 0; i < built; i++) port = i;   // runs 40
  once(40);
  for (int i = once(2); i > 0; i--) port = i; // runs 40
  [&] { limit = n; }();
}
