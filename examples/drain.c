struct queue {
  int head, tail;
  int items[64];
};

int drain(struct queue *q) {
  int sum = 0;
  for (; q->head < q->tail; q->head += 2)
    sum += q->items[q->head];
  return sum;
}
