// A comparison decided by ranges.
// lacks: cmpi
func.func @f(%x: i8) -> i1 {
  %five = arith.constant 5 : i8
  %r = arith.remsi %x, %five : i8
  %c = arith.cmpi slt, %r, %five : i8
  return %c : i1
}
// -----
// The remainder may be negative, and so large as an unsigned number.
// has: cmpi
func.func @f(%x: i8) -> i1 {
  %five = arith.constant 5 : i8
  %r = arith.remsi %x, %five : i8
  %c = arith.cmpi ult, %r, %five : i8
  return %c : i1
}
// -----
// By guards: a < b and b < c.
// lacks: sge select
func.func @f(%a: i8, %b: i8, %c: i8) {
  %ab = arith.cmpi slt, %a, %b : i8
  %ac = arith.cmpi sge, %a, %c : i8
  scf.if %ab {
    func.call @use(%b) : (i8) -> ()
    %bc = arith.cmpi slt, %b, %c : i8
    scf.if %bc {
      %r = arith.select %ac, %a, %c : i8
      func.call @use(%r) : (i8) -> ()
    }
  }
  return
}
// -----
// By a recurrence: j runs beside i.
// lacks: cmpi scf.if
func.func @f(%n: i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r = scf.for %i = %zero to %n step %one iter_args(%j = %one) -> i8 : i8 {
    %c = arith.cmpi sle, %j, %n : i8
    scf.if %c { func.call @use(%i) : (i8) -> () }
    %next = arith.addi %j, %one : i8
    scf.yield %next : i8
  }
  return
}
// -----
// The successor may wrap.
// has: cmpi
func.func @f(%x: i8) -> i1 {
  %one = arith.constant 1 : i8
  %next = arith.addi %x, %one : i8
  %c = arith.cmpi sgt, %next, %x : i8
  return %c : i1
}
// -----
// Values that equal an operand or a constant.
// lacks: minsi remui divui
func.func @f(%n: i4) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %ten = arith.constant 10 : i8
  %ub = arith.extsi %n : i4 to i8
  scf.for %i = %zero to %ub step %one : i8 {
    %least = arith.minsi %i, %ub : i8
    %r = arith.remui %least, %ten : i8
    %q = arith.divui %i, %ten : i8
    func.call @use(%r) : (i8) -> ()
    func.call @use(%q) : (i8) -> ()
  }
  return
}
// -----
// Both arms mean the same, but only one of them may be poison.
func.func @f(%x: i8, %c: i1) -> i8 {
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  %flagged = arith.addi %x, %one overflow<nsw> : i8
  %far = arith.addi %x, %two : i8
  %plain = arith.subi %far, %one : i8
  %r = arith.select %c, %flagged, %plain : i8
  return %r : i8
}
// -----
// The digits of an index.
// lacks: arith.div arith.rem arith.mul
func.func @f(%n: i8) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %six = arith.constant 6 : index
  %ub = arith.index_cast %n : i8 to index
  scf.for %i = %zero to %ub step %one {
    scf.for %j = %zero to %six step %one {
      %row = arith.muli %i, %six : index
      %flat = arith.addi %row, %j : index
      %q = arith.divsi %flat, %six : index
      %r = arith.remsi %flat, %six : index
      func.call @at(%q) : (index) -> ()
      func.call @at(%r) : (index) -> ()
    }
  }
  return
}
// -----
// Here the product may wrap.
// has: arith.divsi
func.func @f(%x: i8) -> i8 {
  %six = arith.constant 6 : i8
  %product = arith.muli %x, %six : i8
  %q = arith.divsi %product, %six : i8
  return %q : i8
}
// -----
// No trip, and one.
// lacks: scf.for fir.do_loop
func.func @f(%a: i4, %x: i8) -> (i8, index) {
  %one = arith.constant 1 : i8
  %four = arith.constant 4 : i8
  %two = arith.constant 2 : index
  %lb = arith.extsi %a : i4 to i8
  %low = arith.minsi %lb, %x : i8
  scf.for %i = %lb to %low step %one : i8 { func.call @use(%i) : (i8) -> () }
  %ub = arith.addi %lb, %four : i8
  %r = scf.for %i = %lb to %ub step %four iter_args(%s = %x) -> i8 : i8 {
    func.call @use(%i) : (i8) -> ()
    %next = arith.xori %s, %i : i8
    scf.yield %next : i8
  }
  %first = arith.index_cast %a : i4 to index
  %bit = arith.index_castui %x : i8 to index
  %extra = arith.remui %bit, %two : index
  %last = arith.addi %first, %extra : index
  %final = fir.do_loop %i = %first to %last step %two -> index {
    func.call @at(%i) : (index) -> ()
    fir.result %i : index
  }
  return %r, %final : i8, index
}
// -----
// One trip, or none where the bound wraps.
// has: scf.for
func.func @f(%lb: i8) {
  %one = arith.constant 1 : i8
  %ub = arith.addi %lb, %one : i8
  scf.for %i = %lb to %ub step %one : i8 { func.call @use(%i) : (i8) -> () }
  return
}
// -----
// Closed forms, for any bounds.
// lacks: scf.for
func.func @sum(%lb: i8, %ub: i8, %x: i8) -> (i8, i8) {
  %one = arith.constant 1 : i8
  %three = arith.constant 3 : i8
  %r:2 = scf.for %i = %lb to %ub step %one iter_args(%s = %x, %t = %one) -> (i8, i8) : i8 {
    %s2 = arith.addi %s, %i : i8
    %t2 = arith.subi %t, %three : i8
    scf.yield %s2, %t2 : i8, i8
  }
  return %r#0, %r#1 : i8, i8
}
func.func @stride(%n: index, %x: index) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %r = scf.for %i = %zero to %n step %three iter_args(%s = %x) -> index {
    %next = arith.addi %s, %one : index
    scf.yield %next : index
  }
  return %r : index
}
func.func @nest(%n: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r = scf.for %i = %zero to %n step %one iter_args(%s = %zero) -> i8 : i8 {
    %inner = scf.for %j = %zero to %i step %one iter_args(%t = %s) -> i8 : i8 {
      %next = arith.addi %t, %one : i8
      scf.yield %next : i8
    }
    scf.yield %inner : i8
  }
  return %r : i8
}
// -----
// The addend may be poison where the loop does not run.
// has: select
// lacks: scf.for
func.func @f(%n: i8, %x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r = scf.for %i = %zero to %n step %one iter_args(%s = %one) -> i8 : i8 {
    %next = arith.addi %s, %x : i8
    scf.yield %next : i8
  }
  return %r : i8
}
// -----
// With one trip, %x does not reach the result.
func.func @f(%n: i8, %x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r:2 = scf.for %i = %zero to %n step %one iter_args(%s = %one, %t = %one) -> (i8, i8) : i8 {
    %s2 = arith.addi %s, %t : i8
    %t2 = arith.addi %t, %x : i8
    scf.yield %s2, %t2 : i8, i8
  }
  return %r#0 : i8
}
// -----
// A loop that must stay anyway keeps its result.
// has: iter_args
func.func @f(%n: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r = scf.for %i = %zero to %n step %one iter_args(%s = %zero) -> i8 : i8 {
    func.call @use(%i) : (i8) -> ()
    %next = arith.addi %s, %i : i8
    scf.yield %next : i8
  }
  return %r : i8
}
// -----
// So does a short one whose closed form is larger.
// has: scf.for
func.func @f(%a: i3, %x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %n = arith.extsi %a : i3 to i8
  %r = scf.for %i = %zero to %n step %one iter_args(%s = %x) -> i8 : i8 {
    %next = arith.addi %s, %i : i8
    scf.yield %next : i8
  }
  return %r : i8
}
// -----
// Counted up, and down.
// has: scf.for
// lacks: scf.while
func.func @up(%lb: i8, %ub: i8) -> i8 {
  %three = arith.constant 3 : i8
  %r = scf.while (%i = %lb) : (i8) -> i8 {
    %go = arith.cmpi slt, %i, %ub : i8
    scf.condition(%go) %i : i8
  } do {
  ^bb0(%j: i8):
    func.call @use(%j) : (i8) -> ()
    %next = arith.addi %j, %three overflow<nsw> : i8
    scf.yield %next : i8
  }
  return %r : i8
}
func.func @down(%n: i8, %x: i8) -> (i8, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r:3 = scf.while (%i = %n, %h = %x) : (i8, i8) -> (i8, i8, i8) {
    %go = arith.cmpi ne, %i, %zero : i8
    scf.condition(%go) %h, %x, %i : i8, i8, i8
  } do {
  ^bb0(%g: i8, %y: i8, %j: i8):
    %mixed = arith.muli %g, %y : i8
    func.call @use(%j) : (i8) -> ()
    %next = arith.subi %j, %one : i8
    scf.yield %next, %mixed : i8, i8
  }
  return %r#0, %r#2 : i8, i8
}
// -----
// This counter may wrap past its bound.
// has: scf.while
func.func @f(%lb: i8, %ub: i8) {
  %three = arith.constant 3 : i8
  %r = scf.while (%i = %lb) : (i8) -> i8 {
    %go = arith.cmpi slt, %i, %ub : i8
    scf.condition(%go) %i : i8
  } do {
  ^bb0(%j: i8):
    func.call @use(%j) : (i8) -> ()
    %next = arith.addi %j, %three : i8
    scf.yield %next : i8
  }
  return
}
// -----
// A float that a nest carries has no range and no closed form.
// has: addf
func.func @f(%from: i8, %to: i8, %stride: i8, %term: f64) -> f64 {
  %sum = scf.for %i = %from to %to step %stride iter_args(%so_far = %term) -> f64 : i8 {
    %row = scf.for %j = %from to %to step %stride iter_args(%x = %so_far) -> f64 : i8 {
      %next = arith.addf %x, %term : f64
      scf.yield %next : f64
    }
    scf.yield %row : f64
  }
  return %sum : f64
}
// -----
// Only the last iteration counts. It divides, and so must not run where the loop does not.
// lacks: scf.for
func.func @f(%from: i8, %to: i8, %stride: i8, %x: i8) -> (i8, i8) {
  %r = scf.for %i = %from to %to step %stride iter_args(%last = %x) -> i8 : i8 {
    %q = arith.divui %x, %i : i8
    scf.yield %q : i8
  }
  %u = scf.for unsigned %i = %from to %to step %stride iter_args(%last = %x) -> i8 : i8 {
    %q = arith.xori %x, %i : i8
    scf.yield %q : i8
  }
  return %r, %u : i8, i8
}
// -----
// lacks: affine.for
func.func @f(%a: i8, %b: i8) -> index {
  %from = arith.index_cast %a : i8 to index
  %to = arith.index_cast %b : i8 to index
  %r = affine.for %i = %from to min affine_map<()[n] -> (n, 99)>()[%to] step 3 iter_args(%last = %to) -> index {
    %q = arith.muli %i, %i : index
    affine.yield %q : index
  }
  return %r : index
}
// -----
// Every iteration has an effect.
// has: scf.for
func.func @f(%from: i8, %to: i8, %stride: i8) -> i8 {
  %r = scf.for %i = %from to %to step %stride iter_args(%last = %to) -> i8 : i8 {
    func.call @use(%i) : (i8) -> ()
    scf.yield %i : i8
  }
  return %r : i8
}
// -----
// Two tests of one counter.
// lacks: scf.while
// has: minsi
func.func @f(%from: i8, %n: i8, %m: i8) -> i8 {
  %one = arith.constant 1 : i8
  %r = scf.while (%i = %from) : (i8) -> i8 {
    %a = arith.cmpi slt, %i, %n : i8
    %b = arith.cmpi sgt, %m, %i : i8
    %go = arith.andi %a, %b : i1
    scf.condition(%go) %i : i8
  } do {
  ^bb0(%j: i8):
    func.call @use(%j) : (i8) -> ()
    %next = arith.addi %j, %one : i8
    scf.yield %next : i8
  }
  return %r : i8
}
