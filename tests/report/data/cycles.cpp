// Each function whose name starts with `pass_` or `fail_` is put through the gate by itself.
int more();

struct Shape {
  virtual int area();
  virtual int width();
  virtual int depth();
  Shape *next;
};
int Shape::area() { return width() * width(); }
int Shape::width() { return 2; }
int Shape::depth() { return next ? 1 + next->depth() : 0; }
int pass_other_slot(Shape *s) { return s->area(); }
int fail_same_slot(Shape *s) { return s->depth(); }
int fail_any_slot(Shape *s, int (Shape::*method)()) { return (s->*method)(); }

struct Spinner {
  void spin(double) { while (more()) {} }
  ~Spinner() { spin(0); }
};
void fail_member_pointer(Spinner *s) { void (Spinner::*method)(double) = &Spinner::spin; (s->*method)(0); }
void fail_destructor() { Spinner s; }
void fail_thrown() { throw Spinner(); }
