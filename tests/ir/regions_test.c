#include "ir/regions.h"

#include "ir/edit.h"
#include "ir/mlir/mlir.h"
#include "support/check.h"

// The first operation with regions in a function of this body.
static Op *structured(Arena *arena, const char *body) {
  Text text = {.arena = arena};
  text_format(&text,
              "func.func @f(%%c: i1, %%n: index) {\n%%true = arith.constant true\n"
              "%%false = arith.constant false\n%%0 = arith.constant 0 : index\n"
              "%%1 = arith.constant 1 : index\n%%5 = arith.constant 5 : index\n%s\nreturn\n}",
              body);
  Op *op = op_body(op_body(mlir_read(ir_new(arena), text_str(&text)), 0)->first, 0)->first;
  while (!op->region_count)
    op = op->next;
  return op;
}

// The successors of the start, and then for each region its invocations and successors.
static const char *described(Arena *arena, const Op *op) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; i <= op->region_count; i++) {
    const Region *from = i ? op->regions[i - 1] : NULL;
    if (from) {
      Invocations runs = region_invocations(arena, from);
      text_format(&text, "; %s..%s ", int_text(arena, runs.least),
                  int_is_finite(runs.most) ? int_text(arena, runs.most) : "");
    }
    RegionVec successors = region_successors(arena, op, from);
    vec_each (to, &successors)
      text_char(&text, (char)(*to ? 'A' + (*to)->index : '$'));
  }
  return text_str(&text).at;
}

Test(regions, successors_and_invocations) {
  static const char *const cases[][2] = {
      {"scf.if %c {} else {}", "AB; 0..1 $; 0..1 $"},
      {"scf.if %c {}", "A$; 0..1 $; 0..0 $"},
      {"scf.if %true {}", "A; 1..1 $; 0..0 $"},
      {"fir.if %false {}", "$; 0..0 $; 0..0 $"},
      {"scf.if %false {} else {}", "B; 0..0 $; 1..1 $"},
      {"affine.if affine_set<(d0) : (d0 >= 0)>(%n) {}", "A$; 0..1 $; 0..0 $"},
      {"scf.index_switch %n case 5 { scf.yield } default {}", "AB; 0..1 $; 0..1 $"},
      {"scf.index_switch %5 case 5 { scf.yield } default {}", "B; 0..0 $; 1..1 $"},
      {"scf.execute_region { scf.yield }", "A; 1..1 $"},
      {"scf.for %i = %0 to %n step %1 {}", "A$; 0.. A$"},
      {"scf.for %i = %0 to %5 step %n {}", "A; 1..5 A$"},
      {"scf.for %i = %0 to %5 step %5 {}", "A; 1..1 $"},
      {"scf.for %i = %5 to %1 step %n {}", "$; 0..0 $"},
      {"scf.forall (%i, %j) in (3, %5) {}", "A; 15..15 A$"},
      {"fir.do_loop %i = %0 to %5 step %1 {}", "A; 6..6 A$"},
      {"%r = fir.iterate_while (%i = %1 to %5 step %1) and (%ok = %true) { fir.result %c : i1 }",
       "A; 1..5 A$"},
      {"scf.while : () -> () { scf.condition(%c) } do { scf.yield }", "A; 1.. B$; 0.. A"},
      {"scf.while : () -> () { scf.condition(%true) } do { scf.yield }", "A; 1.. B; 0.. A"},
      {"scf.while : () -> () { scf.condition(%false) } do { scf.yield }", "A; 1..1 $; 0..0 A"},
      {"\"t.op\"() ({ \"t.a\"() : () -> () }, { \"t.b\"() : () -> () }) : () -> ()",
       "AB$; 0.. AB$; 0.. AB$"},
  };
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(cases); i++) {
    const char *found = described(arena, structured(arena, cases[i][0]));
    cr_expect_str_eq(found, cases[i][1], "%s: %s", cases[i][0], found);
  }
}

static int64_t counted_trips(OpCode code, int64_t lower, int64_t upper, int64_t step) {
  int64_t trips = 0, end = code == OP_FOR ? upper - 1 : upper;
  for (int64_t i = lower; step > 0 ? i <= end : i >= end; i += step)
    trips++;
  return trips;
}

Test(regions, trips_are_right_for_all_bounds_of_four_bits) {
  TEST_ARENA(arena);
  Ir *ir = ir_new(arena);
  for (int kind = 0; kind < 3; kind++) {
    for (int bits = 0; bits < 1 << 12; bits++) {
      int64_t numbers[BOUND_KINDS];
      Value *bounds[BOUND_KINDS];
      for (int i = 0; i < BOUND_KINDS; i++) {
        numbers[i] = (bits >> 4 * i & 15) - (kind == 1 ? 0 : 8);
        bounds[i] = ir_constant(ir, ir_integer_type(ir, 4), int_of(numbers[i]));
      }
      Op *loop = op_new(ir, kind == 2 ? OP_FIR_DO_LOOP : OP_FOR, bounds, BOUND_KINDS);
      loop->flags = kind == 1 ? FLAG_UNSIGNED_LOOP : 0;
      if (loop->code == OP_FOR ? numbers[BOUND_STEP] <= 0 : numbers[BOUND_STEP] == 0)
        continue;
      Invocations trips = loop_trips(arena, loop, 0);
      int64_t expected = counted_trips(loop->code, numbers[0], numbers[1], numbers[2]);
      check(int_is(trips.least, expected) && int_is(trips.most, expected));
    }
  }
}
