// Some everyday loops. Try: scevq examples/loops.c --set n=1000

void sort(int *a, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < i; j++)
      if (a[j] > a[i]) {
        int larger = a[j];
        a[j] = a[i];
        a[i] = larger;
      }
}

int digits(unsigned value) {
  int count = 0;
  do
    count++;
  while (value /= 10);
  return count;
}

void visit(unsigned page);

void visit_all(unsigned last) {
  for (unsigned page = 0; page <= last; page++)
    visit(page);
}

int length(const char *text) {
  int count = 0;
  while (text[count])
    count++;
  return count;
}
