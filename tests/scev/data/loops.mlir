// In each function, the innermost body calls @tick. Parameters are small, so that every run ends.
func.func private @tick()

func.func @signed(%lb: i4, %ub: i4, %step: i4) {
  scf.for %i = %lb to %ub step %step : i4 { func.call @tick() : () -> () }
  return
}

func.func @unsigned(%lb: i4, %ub: i4, %step: i4) {
  scf.for unsigned %i = %lb to %ub step %step : i4 { func.call @tick() : () -> () }
  return
}

func.func @triangle(%n: i4) {
  %zero = arith.constant 0 : i4
  %one = arith.constant 1 : i4
  scf.for %i = %zero to %n step %one : i4 {
    scf.for %j = %i to %n step %one : i4 { func.call @tick() : () -> () }
  }
  return
}

func.func @while(%start: i4, %n: i4) {
  %one = arith.constant 1 : i4
  %r = scf.while (%i = %start) : (i4) -> i4 {
    %go = arith.cmpi sgt, %i, %n : i4
    scf.condition(%go) %i : i4
  } do {
  ^bb0(%j: i4):
    func.call @tick() : () -> ()
    %next = arith.subi %j, %one : i4
    scf.yield %next : i4
  }
  return
}

func.func @parallel(%a: i4, %b: i4) {
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %n = arith.index_cast %a : i4 to index
  %m = arith.index_castui %b : i4 to index
  scf.parallel (%i, %j) = (%n, %one) to (%three, %m) step (%one, %three) {
    func.call @tick() : () -> ()
  }
  return
}

func.func @forall(%a: i4, %b: i4) {
  %n = arith.index_cast %a : i4 to index
  %m = arith.index_cast %b : i4 to index
  scf.forall (%i, %j) = (-2, %m) to (%n, 5) step (2, 1) { func.call @tick() : () -> () }
  return
}

func.func @affine_bounds(%a: i4, %b: i4) {
  %n = arith.index_cast %a : i4 to index
  %m = arith.index_cast %b : i4 to index
  affine.for %i = max affine_map<()[s] -> (s floordiv 3, -1)>()[%n]
      to min affine_map<()[s, t] -> (s + t, 9)>()[%n, %m] step 2 {
    func.call @tick() : () -> ()
  }
  return
}

func.func @affine_nest(%a: i4) {
  %n = arith.index_cast %a : i4 to index
  affine.for %i = 0 to %n {
    affine.parallel (%j, %k) = (0, %i) to (%i, symbol(%n)) { func.call @tick() : () -> () }
  }
  return
}

func.func @do_loop(%a: i4, %b: i4, %c: i4) {
  %lb = fir.convert %a : (i4) -> index
  %ub = fir.convert %b : (i4) -> index
  %step = fir.convert %c : (i4) -> index
  fir.do_loop %i = %lb to %ub step %step { func.call @tick() : () -> () }
  return
}

// As flang writes it, with the variable in memory.
func.func @do_loop_nest(%n: i8) {
  %one = arith.constant 1 : index
  %minus = arith.constant -1 : index
  %unit = arith.constant 1 : i32
  %slot = fir.alloca i32
  %variable = fir.declare %slot {uniq_name = "i"} : (!fir.ref<i32>) -> !fir.ref<i32>
  %ub = fir.convert %n : (i8) -> index
  %r = fir.do_loop %i = %one to %ub step %one iter_args(%v = %unit) -> (i32) {
    fir.store %v to %variable : !fir.ref<i32>
    %read = fir.load %variable : !fir.ref<i32>
    %lb = fir.convert %read : (i32) -> index
    fir.do_loop %j = %lb to %one step %minus { func.call @tick() : () -> () }
    %again = fir.load %variable : !fir.ref<i32>
    %next = arith.addi %again, %unit overflow<nsw> : i32
    fir.result %next : i32
  }
  return
}

func.func @iterate_while(%a: i4, %b: i4) {
  %true = arith.constant true
  %step = arith.constant -2 : index
  %lb = fir.convert %a : (i4) -> index
  %ub = fir.convert %b : (i4) -> index
  %r = fir.iterate_while (%i = %lb to %ub step %step) and (%ok = %true) {
    func.call @tick() : () -> ()
    fir.result %true : i1
  }
  return
}

func.func @do_concurrent(%a: i4, %b: i4) {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %n = fir.convert %a : (i4) -> index
  %m = fir.convert %b : (i4) -> index
  fir.do_concurrent {
    fir.do_concurrent.loop (%i, %j) = (%one, %m) to (%n, %two) step (%two, %one) {
      func.call @tick() : () -> ()
    }
  }
  return
}
