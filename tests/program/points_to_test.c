// Random programs on pointers are run, and each pointer must be in the class of its object.
#include "program/points_to.h"

#include "support/support.h"

enum { OBJECTS = 12, CELLS = 4, POINTERS = 24, STATEMENTS = 30, RUN_LENGTH = 400, WORD = 8 };

typedef struct {
  enum { TAKE, ADD, INDEX, LOAD, STORE } kind;
  int to, from, number;
} Statement;

// An object from 1, or 0 for null; and a cell of it.
typedef struct {
  int object, cell;
} Address;

static void constrain(PointsTo *points, Statement s, const Pointee *objects,
                      const Pointee *pointers) {
  Pointee from = pointers[s.from], to = pointers[s.to];
  if (s.kind == TAKE)
    points_to_unify(points, to, objects[s.from % OBJECTS]);
  else if (s.kind == ADD || s.kind == INDEX)
    points_to_unify(points, to,
                    points_to_add(points, from, s.kind == ADD ? (s.number - 1) * WORD : 0,
                                  s.kind == ADD ? 0 : 2 * WORD));
  else
    points_to_unify(points, to, points_to_field(points, from, WORD));
}

static void execute(Statement s, int index, Address *pointers, Address memory[][CELLS]) {
  Address from = pointers[s.from], *to = &pointers[s.to];
  bool is_valid = from.object && from.cell >= 0 && from.cell < CELLS;
  if (s.kind == TAKE)
    *to = (Address){s.from % OBJECTS + 1, 0};
  else if (s.kind == ADD || s.kind == INDEX)
    *to = (Address){from.object, from.cell + (s.kind == ADD ? s.number - 1 : 2 * index)};
  else if (is_valid && s.kind == LOAD)
    *to = memory[from.object - 1][from.cell];
  else if (is_valid)
    memory[from.object - 1][from.cell] = *to;
}

Test(points_to, holds_in_random_runs) {
  TEST_ARENA(arena);
  Random random = {1};
  uint64_t apart = 0;
  for (uint64_t round = 0; round < test_rounds(300); round++) {
    PointsTo points = {.arena = arena};
    Pointee objects[OBJECTS], pointers[POINTERS];
    for (int i = 0; i < OBJECTS + POINTERS; i++)
      *(i < OBJECTS ? &objects[i] : &pointers[i - OBJECTS]) = points_to_new_memory(&points);
    Statement program[STATEMENTS];
    for (int i = 0; i < STATEMENTS; i++) {
      program[i].kind = (unsigned)random_between(&random, TAKE, STORE);
      program[i].to = (int)random_between(&random, 0, POINTERS - 1);
      program[i].from = (int)random_between(&random, 0, POINTERS - 1);
      program[i].number = (int)random_between(&random, 0, 3);
      constrain(&points, program[i], objects, pointers);
    }
    Address values[POINTERS] = {0}, memory[OBJECTS][CELLS] = {0};
    for (int step = 0; step < RUN_LENGTH; step++) {
      Statement s = program[random_between(&random, 0, STATEMENTS - 1)];
      execute(s, (int)random_between(&random, -1, 1), values, memory);
      int object = values[s.to].object;
      require(!object || pointee_number(pointers[s.to]) == pointee_number(objects[object - 1]),
              "round %d, step %d", (int)round, step);
    }
    apart += pointee_number(objects[0]) != pointee_number(objects[1]);
    arena_reset(arena);
  }
  cr_expect_gt(apart, test_rounds(300) / 2);
}

Test(points_to, a_pointer_that_shares_bytes_with_data_is_untraced) {
  TEST_ARENA(arena);
  for (int offset = -WORD; offset <= 3 * WORD; offset++) {
    for (int stride = 0; stride <= 2 * WORD; stride += 2 * WORD) {
      PointsTo points = {.arena = arena};
      Pointee start = points_to_add(&points, points_to_new_memory(&points), 0, (uint64_t)stride);
      Pointee target = points_to_field(&points, start, WORD);
      points_to_access_data(&points, points_to_add(&points, start, offset, 0), 2);
      points_to_solve(&points);
      bool overlaps = (offset > -2 && offset < WORD) ||
                      (stride && offset > stride - 2 && offset < stride + WORD);
      cr_expect_eq(pointee_escape(target) == ESCAPE_UNTRACED, overlaps, "%d, %d", offset, stride);
    }
  }
}
