// Every pair of bounds and every step, signed and unsigned.
// lacks: scf.
func.func @signed(%lb: i3, %ub: i3, %step: i3) -> i3 {
  %r = scf.for %i = %lb to %ub step %step iter_args(%a = %ub) -> i3 : i3 {
    %twice = arith.addi %a, %a : i3
    %next = arith.xori %twice, %i : i3
    scf.yield %next : i3
  }
  return %r : i3
}
func.func @unsigned(%lb: i3, %ub: i3, %step: i3) {
  scf.for unsigned %i = %lb to %ub step %step : i3 {
    %wide = arith.extui %i : i3 to i8
    func.call @use(%wide) : (i8) -> ()
  }
  return
}
// -----
// A loop that is known to run has one branch, after its body.
// lacks: scf. ^bb3
func.func @f(%x: i4) -> i8 {
  %one = arith.constant 1 : i8
  %lb = arith.extsi %x : i4 to i8
  %ub = arith.addi %lb, %one : i8
  %far = arith.addi %ub, %one : i8
  %r = scf.for %i = %lb to %far step %one iter_args(%a = %one) -> i8 : i8 {
    %next = arith.muli %a, %i : i8
    scf.yield %next : i8
  }
  return %r : i8
}
// -----
// Here the bound may wrap, so the loop is tested first.
// has: ^bb3
func.func @f(%lb: i8) {
  %one = arith.constant 1 : i8
  %ub = arith.addi %lb, %one : i8
  scf.for %i = %lb to %ub step %one : i8 {
    func.call @use(%i) : (i8) -> ()
  }
  return
}
// -----
// The span does not fit the type.
func.func @f() {
  %lb = arith.constant -1500000000 : i32
  %ub = arith.constant 1500000000 : i32
  %step = arith.constant 500000000 : i32
  scf.for %i = %lb to %ub step %step : i32 {
    %index = arith.index_cast %i : i32 to index
    func.call @at(%index) : (index) -> ()
  }
  return
}
// -----
// Carried values trade places.
// lacks: scf.
func.func @f(%n: i3, %x: i3, %y: i3) -> (i3, i3) {
  %zero = arith.constant 0 : i3
  %one = arith.constant 1 : i3
  %r:2 = scf.for %i = %zero to %n step %one iter_args(%a = %x, %b = %y) -> (i3, i3) : i3 {
    scf.yield %b, %a : i3, i3
  }
  return %r#0, %r#1 : i3, i3
}
// -----
// Cases are compared in all 64 bits.
// lacks: scf. i32
func.func @f(%low: i4, %is_wide: i1) -> index {
  %zero = arith.constant 0 : index
  %high = arith.constant 4294967296 : index
  %offset = arith.select %is_wide, %high, %zero : index
  %index = arith.index_cast %low : i4 to index
  %x = arith.addi %index, %offset : index
  %r = scf.index_switch %x -> index
  case 7 { scf.yield %zero : index }
  case -1 { scf.yield %high : index }
  case 4294967298 { scf.yield %index : index }
  default { scf.yield %x : index }
  return %r : index
}
// -----
// One result of an scf.if is passed on twice.
// lacks: scf.
func.func @f(%seed: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %three = arith.constant 3 : i8
  %limit = arith.constant 20 : i8
  %w:3 = scf.while (%v = %seed, %sum = %zero) : (i8, i8) -> (i8, i8, i8) {
    %go = arith.cmpi ult, %v, %limit : i8
    %t = scf.if %go -> (i8) {
      %p = arith.muli %v, %three : i8
      scf.yield %p : i8
    } else {
      scf.yield %limit : i8
    }
    scf.condition(%go) %t, %t, %sum : i8, i8, i8
  } do {
  ^bb0(%next: i8, %term: i8, %old: i8):
    %new = arith.addi %old, %term : i8
    scf.yield %next, %new : i8, i8
  }
  return %w#2 : i8
}
// -----
// A region of several blocks, with a conditional in one, inside a loop.
// lacks: scf.
func.func @f(%c: i1, %d: i1, %x: i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  scf.for %i = %zero to %two step %one : i8 {
    %r = scf.execute_region -> i8 {
      cf.cond_br %c, ^left, ^right(%x : i8)
    ^left:
      scf.if %d { func.call @use(%i) : (i8) -> () }
      scf.yield %i : i8
    ^right(%y: i8):
      %z = scf.execute_region -> i8 { scf.yield %y : i8 }
      scf.yield %z : i8
    }
    func.call @use(%r) : (i8) -> ()
  }
  return
}
// -----
// The reductions are not commutative, so their order shows.
// lacks: scf.
func.func @f(%a: i3, %b: i3, %x: i3) -> (index, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %n = arith.index_cast %a : i3 to index
  %m = arith.index_cast %b : i3 to index
  %start = arith.index_cast %x : i3 to index
  %r:2 = scf.parallel (%i, %j, %k) = (%zero, %m, %zero) to (%n, %two, %two) step (%one, %two, %one)
      init (%start, %one) -> (index, index) {
    %sum = arith.addi %i, %k : index
    scf.reduce(%sum, %j : index, index) {
    ^bb0(%total: index, %term: index):
      %twice = arith.muli %total, %two : index
      %next = arith.addi %twice, %term : index
      scf.reduce.return %next : index
    }, {
    ^bb0(%total: index, %term: index):
      %less = arith.cmpi slt, %term, %total : index
      %least = scf.if %less -> index { scf.yield %term : index } else { scf.yield %total : index }
      scf.reduce.return %least : index
    }
  }
  scf.forall (%i, %j) = (%m, 1) to (3, %n) step (2, %one) {
    func.call @at(%i) : (index) -> ()
    func.call @at(%j) : (index) -> ()
  }
  return %r#0, %r#1 : index, index
}
// -----
// The body of an affine.for may have only one block.
// has: scf.if
func.func @f(%c: i1) {
  affine.for %i = 0 to 2 {
    scf.if %c { func.call @at(%i) : (index) -> () }
  }
  return
}
// -----
// not run
// has: scf.index_switch
// lacks: scf.if
func.func @f(%c: i1, %n: index) {
  "omp.parallel"() ({
    scf.if %c { func.call @at(%n) : (index) -> () }
    "omp.terminator"() : () -> ()
  }) : () -> ()
  "other.region"() ({
    scf.index_switch %n default { scf.yield }
    "other.end"() : () -> ()
  }) : () -> ()
  return
}
// -----
// not run
// has: scf.if
// lacks: cf.cond_br
func.func @f(%c: i1, %n: index) {
  "omp.wrapper"() ({
    scf.if %c { func.call @at(%n) : (index) -> () }
  }) : () -> ()
  "omp.wrapper"() ({
    scf.if %c { func.call @at(%n) : (index) -> () }
    %m = arith.addi %n, %n : index
  }) : () -> ()
  return
}
