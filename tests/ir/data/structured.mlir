// Functions for the interpreter. Each `expect` line gives arguments and the outcome of the next one.

// expect 2 9 3: 15
// expect 9 2 3: 0
// expect -100 100 25: -100
// expect 120 127 10: undefined
// expect 0 5 0: undefined
// expect 5 0 -1: undefined
func.func @for(%lower: i8, %upper: i8, %step: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %sum = scf.for %i = %lower to %upper step %step iter_args(%a = %zero) -> (i8) : i8 {
    %b = arith.addi %a, %i : i8
    scf.yield %b : i8
  }
  return %sum : i8
}

// expect 100 200 50: 2 1 -106
// expect 1 2 200: 1 2 1
// expect 200 100 1: 2 1 1
// expect 100 250 100: undefined
func.func @unsigned_for(%lower: i8, %upper: i8, %step: i8) -> (i8, i8, i8) {
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  %r:3 = scf.for unsigned %i = %lower to %upper step %step
      iter_args(%a = %two, %b = %one, %last = %one) -> (i8, i8, i8) : i8 {
    scf.yield %b, %a, %i : i8, i8, i8
  }
  return %r#0, %r#1, %r#2 : i8, i8, i8
}

// expect 3: 192
// expect 200: 200
// expect 0: out of fuel
func.func @while(%x: i32) -> i64 {
  %limit = arith.constant 100 : i32
  %r = scf.while (%a = %x) : (i32) -> i64 {
    %small = arith.cmpi ult, %a, %limit : i32
    %wide = arith.extui %a : i32 to i64
    scf.condition(%small) %wide : i64
  } do {
  ^bb0(%b: i64):
    %narrow = arith.trunci %b : i64 to i32
    %twice = arith.addi %narrow, %narrow : i32
    scf.yield %twice : i32
  }
  return %r : i64
}

// expect 0: 10
// expect 4294967296: 20
// expect -1: 30
// expect 1: 40
// expect 2: aborted
func.func @switch(%x: index) -> i32 {
  %r = scf.index_switch %x -> i32
  case 0 {
    %k = arith.constant 10 : i32
    scf.yield %k : i32
  }
  case 4294967296 {
    %k = arith.constant 20 : i32
    scf.yield %k : i32
  }
  default {
    %inner = scf.execute_region -> i32 {
      %two = arith.constant 2 : index
      %negative = arith.cmpi ugt, %x, %two : index
      cf.cond_br %negative, ^first, ^second
    ^first:
      %k = arith.constant 30 : i32
      scf.yield %k : i32
    ^second:
      %other = arith.cmpi ne, %x, %two : index
      cf.assert %other, "two"
      %l = arith.constant 40 : i32
      scf.yield %l : i32
    }
    scf.yield %inner : i32
  }
  return %r : i32
}

// expect 0: undefined
func.func @branch_on_poison(%x: index) {
  %p = ub.poison : i1
  scf.if %p {
  }
  return
}

// The digits show the order of the iterations.
// expect 2 4: 91324
// expect 0 4: 9
// expect 5 0: 9
// expect 1000000 0: out of fuel
func.func @parallel(%rows: index, %columns: index) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %nine = arith.constant 9 : index
  %r = scf.parallel (%i, %j) = (%zero, %one) to (%rows, %columns) step (%one, %two)
      init (%nine) -> index {
    %digit = arith.addi %i, %j : index
    scf.reduce(%digit : index) {
    ^bb0(%digits: index, %next: index):
      %more = affine.apply affine_map<(a, b) -> (a * 10 + b)>(%digits, %next)
      scf.reduce.return %more : index
    }
  }
  return %r : index
}

// expect 3 2: 2 3
// expect 3 0: 0 3
// expect 3 3: undefined
// expect -1 0: undefined
func.func @forall_and_memref(%n: index, %row: index) -> (index, index) {
  %m = memref.alloc(%n) : memref<?x4xindex>
  scf.forall (%i, %j) = (0, 1) to (%n, 4) step (1, 2) {
    memref.store %i, %m[%i, %j] : memref<?x4xindex>
  }
  %zero = arith.constant 0 : index
  %r = affine.load %m[symbol(%row), 3] : memref<?x4xindex>
  %size = memref.dim %m, %zero : memref<?x4xindex>
  memref.dealloc %m : memref<?x4xindex>
  return %r, %size : index, index
}

// expect 1: undefined
func.func @freed(%n: index) -> i8 {
  %m = memref.alloc() : memref<i8>
  memref.dealloc %m : memref<i8>
  %r = memref.load %m[] : memref<i8>
  return %r : i8
}

// expect -7 2: -4 1
// expect 7 2: 1 4
// expect 7 0: undefined
func.func @affine_extremes(%x: index, %y: index) -> (index, index) {
  %least = affine.min affine_map<(d)[s] -> (d floordiv s, d ceildiv s, d mod s)>(%x)[%y]
  %greatest = affine.max affine_map<(d)[s] -> (d floordiv s, d ceildiv s, d mod s)>(%x)[%y]
  return %least, %greatest : index, index
}

// expect 4611686018427387904: poison
func.func @affine_overflow(%x: index) -> index {
  %r = affine.apply affine_map<(d) -> (d * 2)>(%x)
  return %r : index
}

// expect -5 100: 12
// expect 3 8: 3
func.func @affine_for_and_if(%lower: index, %upper: index) -> index {
  %zero = arith.constant 0 : index
  %r = affine.for %i = max affine_map<()[s] -> (s, 1)>()[%lower]
      to min affine_map<()[s] -> (s, 12)>()[%upper] step 2 iter_args(%sum = %zero) -> index {
    %next = affine.if affine_set<(d) : (d mod 3 == 0, d - 2 >= 0)>(%i) -> index {
      %more = arith.addi %sum, %i : index
      affine.yield %more : index
    } else {
      affine.yield %sum : index
    }
    affine.yield %next : index
  }
  return %r : index
}

// expect 3: 9 2
// expect 0: 0 -128
func.func @affine_parallel(%n: index) -> (i8, i8) {
  %r:2 = affine.parallel (%i, %j) = (0, 0) to (min(symbol(%n), 5), 6) step (1, 2)
      reduce ("addi", "maxs") -> (i8, i8) {
    %x = arith.index_cast %i : index to i8
    affine.yield %x, %x : i8, i8
  }
  return %r#0, %r#1 : i8, i8
}

// expect 59 5: 2 3 4 59
// expect -1 5: -1 3 4 poison
// expect 1 0: undefined
func.func @digits(%x: index, %radix: index) -> (index, index, index, index) {
  %d:3 = affine.delinearize_index %x into (4, %radix) : index, index, index
  %back = affine.linearize_index disjoint [%d#0, %d#1, %d#2] by (3, 4, %radix) : index
  return %d#0, %d#1, %d#2, %back : index, index, index, index
}

// expect 1 10 3: 13 22
// expect 5 1 -2: -1 9
// expect 5 4 1: 5 0
// expect 7000000000000000000 -7000000000000000000 1000000000000000000: 7000000000000000000 0
// expect 1 2 0: undefined
func.func @do_loop(%lower: index, %upper: index, %step: index) -> (index, index) {
  %zero = arith.constant 0 : index
  %r:2 = fir.do_loop %i = %lower to %upper step %step iter_args(%sum = %zero) -> (index, index) {
    %more = arith.addi %sum, %i : index
    fir.result %zero, %more : index, index
  }
  return %r#0, %r#1 : index, index
}

// expect 1 10 1: 5 0
// expect 1 3 1: 4 -1
// expect 9 1 -5: -1 0
// expect 1 3 0: 1 -1
func.func @iterate_while(%lower: index, %upper: index, %step: index) -> (index, i1) {
  %true = arith.constant true
  %four = arith.constant 4 : index
  %r:2 = fir.iterate_while (%i = %lower to %upper step %step) and (%ok = %true) -> (index, i1) {
    %goes_on = arith.cmpi ne, %i, %four : index
    fir.result %i, %goes_on : index, i1
  }
  return %r#0, %r#1 : index, i1
}

// expect 6: 5
// expect 0: -1
func.func @do_concurrent(%n: index) -> index {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %none = arith.constant -1 : index
  %last = fir.alloca index
  fir.store %none to %last : !fir.ref<index>
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%one) to (%n) step (%two) {
      %late = arith.cmpi sgt, %i, %two : index
      fir.if %late {
        fir.store %i to %last : !fir.ref<index>
      }
    }
  }
  %r = fir.load %last : !fir.ref<index>
  return %r : index
}

// expect 5: 120
func.func @factorial(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %is_last = arith.cmpi sle, %n, %one : i32
  %r = scf.if %is_last -> i32 {
    scf.yield %one : i32
  } else {
    %less = arith.subi %n, %one : i32
    %rest = func.call @factorial(%less) : (i32) -> i32
    %product = arith.muli %n, %rest : i32
    scf.yield %product : i32
  }
  return %r : i32
}
