// Bounds and steps of any size and sign.
// lacks: fir.
func.func @f(%lb: index, %ub: index, %step: index) -> index {
  %r = fir.do_loop %i = %lb to %ub step %step iter_args(%last = %ub) -> (index) {
    func.call @at(%i) : (index) -> ()
    fir.result %i : index
  }
  return %r : index
}
// -----
// Multiples of 2^61, so that spans overflow and loops are short.
func.func @f(%a: i3, %b: i3, %c: i3) {
  %scale = arith.constant 2305843009213693952 : index
  %x = arith.index_cast %a : i3 to index
  %y = arith.index_cast %b : i3 to index
  %z = arith.index_cast %c : i3 to index
  %lb = arith.muli %x, %scale : index
  %ub = arith.muli %y, %scale : index
  %step = arith.muli %z, %scale : index
  fir.do_loop %i = %lb to %ub step %step {
    func.call @at(%i) : (index) -> ()
  }
  return
}
// -----
// The final value is the stepped variable, whatever is yielded for it.
// lacks: fir.
func.func @do(%a: i3, %b: i3, %c: i3) -> (index, index) {
  %lb = arith.index_cast %a : i3 to index
  %ub = arith.index_cast %b : i3 to index
  %step = arith.index_cast %c : i3 to index
  %r:2 = fir.do_loop %i = %lb to %ub step %step iter_args(%sum = %ub) -> (index, index) {
    %next = arith.addi %sum, %i : index
    fir.result %i, %next : index, index
  }
  return %r#0, %r#1 : index, index
}
func.func @iterate(%a: i3, %b: i3, %c: i3, %start: i1) -> (index, i1) {
  %one = arith.constant 1 : index
  %lb = arith.index_cast %a : i3 to index
  %ub = arith.index_cast %b : i3 to index
  %step = arith.index_cast %c : i3 to index
  %r:2 = fir.iterate_while (%i = %lb to %ub step %step) and (%ok = %start) -> (index, i1) {
    %more = arith.cmpi ne, %i, %one : index
    fir.if %more { func.call @at(%i) : (index) -> () }
    fir.result %i, %more : index, i1
  }
  return %r#0, %r#1 : index, i1
}
// -----
// Steps of known sign need no test of it.
// lacks: fir. select
func.func @f(%a: i3, %b: i3, %c: i2, %start: i1) -> (index, i1, i1) {
  %one = arith.constant 1 : index
  %minus = arith.constant -1 : index
  %lb = arith.index_cast %a : i3 to index
  %ub = arith.index_cast %b : i3 to index
  %size = arith.index_castui %c : i2 to index
  %up = arith.addi %size, %one : index
  %down = arith.subi %minus, %size : index
  fir.do_loop %i = %lb to %ub step %up { func.call @at(%i) : (index) -> () }
  fir.do_loop %i = %lb to %ub step %down { func.call @at(%i) : (index) -> () }
  %r:2 = fir.iterate_while (%i = %lb to %ub step %down) and (%ok = %start) -> (index, i1) {
    %more = arith.cmpi ne, %i, %one : index
    fir.result %i, %more : index, i1
  }
  %s = fir.iterate_while (%i = %minus to %size step %up) and (%ok = %start) {
    %more = arith.cmpi ne, %i, %ub : index
    fir.result %more : i1
  }
  return %r#0, %r#1, %s : index, i1, i1
}
// -----
// A constant count needs no division and no entry test, even with bounds that vary.
// lacks: fir.do_loop div sle
func.func @f(%a: i8) -> index {
  %ten = arith.constant 10 : index
  %minus = arith.constant -3 : i32
  %step = fir.convert %minus : (i32) -> index
  %ub = fir.convert %a : (i8) -> index
  %lb = arith.addi %ub, %ten : index
  %r = fir.do_loop %i = %lb to %ub step %step -> index {
    func.call @at(%i) : (index) -> ()
    fir.result %i : index
  }
  return %r : index
}
// -----
// No trips, though ub - lb + step wraps to a positive number.
func.func @f() -> index {
  %lb = arith.constant 7000000000000000000 : index
  %ub = arith.constant -7000000000000000000 : index
  %step = arith.constant 1000000000000000000 : index
  %r = fir.do_loop %i = %lb to %ub step %step -> index {
    func.call @at(%i) : (index) -> ()
    fir.result %i : index
  }
  return %r : index
}
// -----
// lacks: fir.do fir.if
func.func @f(%a: i3, %b: i3, %c: i1) {
  %one = arith.constant 1 : index
  %minus = arith.constant -2 : index
  %n = arith.index_cast %a : i3 to index
  %m = arith.index_cast %b : i3 to index
  fir.do_concurrent {
    %slot = fir.alloca index
    fir.do_concurrent.loop (%i, %j) = (%one, %m) to (%n, %minus) step (%one, %minus) {
      fir.store %j to %slot : !fir.ref<index>
      %read = fir.load %slot : !fir.ref<index>
      %r = fir.if %c -> index { fir.result %i : index } else { fir.result %read : index }
      func.call @at(%r) : (index) -> ()
    }
  }
  return
}
// -----
// not run
// has: fir.alloca
// lacks: fir.do
fir.local {type = local_init} @copied : i8 copy {
^bb0(%outer: !fir.ref<i8>, %local: !fir.ref<i8>):
  %value = fir.load %outer : !fir.ref<i8>
  fir.store %value to %local : !fir.ref<i8>
  fir.yield(%local : !fir.ref<i8>)
}
func.func @f(%n: index, %x: !fir.ref<i8>) {
  %one = arith.constant 1 : index
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%one) to (%n) step (%one) local(@copied %x -> %y : !fir.ref<i8>) {
      %value = fir.load %y : !fir.ref<i8>
      func.call @use(%value) : (i8) -> ()
    }
  }
  return
}
