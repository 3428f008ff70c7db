// Dividends of any size and sign.
// lacks: affine.
func.func @f(%x: index, %y: i3) -> (index, index, index, index, index, index, index, index, index) {
  %s = arith.index_cast %y : i3 to index
  %0 = affine.apply affine_map<(d) -> (d floordiv 3)>(%x)
  %1 = affine.apply affine_map<(d) -> (d ceildiv 3)>(%x)
  %2 = affine.apply affine_map<(d) -> (d mod 3)>(%x)
  %3 = affine.apply affine_map<(d) -> (d floordiv 8)>(%x)
  %4 = affine.apply affine_map<(d) -> (d ceildiv 8)>(%x)
  %5 = affine.apply affine_map<(d) -> (-d mod 8)>(%x)
  %6 = affine.apply affine_map<(d)[s] -> (d floordiv s)>(%x)[%s]
  %7 = affine.apply affine_map<(d)[s] -> (d ceildiv s)>(%x)[%s]
  %8 = affine.apply affine_map<(d)[s] -> (d mod s)>(%x)[%s]
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : index, index, index, index, index, index, index, index, index
}
// -----
// A dividend that is not negative needs no correction.
// has: divui remui
// lacks: affine. divsi remsi select
func.func @f(%a: i4, %b: i3) {
  %n = arith.index_cast %a : i4 to index
  %s = arith.index_cast %b : i3 to index
  affine.for %i = 0 to %n {
    %0 = affine.apply affine_map<(d) -> (d floordiv 3 + (d * 5 + 1) mod 7 + d ceildiv 4)>(%i)
    %1 = affine.apply affine_map<(d)[n, s] -> ((n - d) ceildiv s)>(%i)[%n, %s]
    func.call @at(%0) : (index) -> ()
    func.call @at(%1) : (index) -> ()
  }
  return
}
// -----
// has: floordivsi remsi
func.func @f() {
  affine.for %i = 0 to 5 {
    %0 = affine.apply affine_map<(d) -> ((d - 1) floordiv 3 + (d - 1) mod 5)>(%i)
    func.call @at(%0) : (index) -> ()
  }
  return
}
// -----
// lacks: affine.
func.func @f(%a: i4, %b: i4, %m: memref<16x4xi8>, %x: i8) -> (i8, index, index) {
  %n = arith.index_cast %a : i4 to index
  %k = arith.index_cast %b : i4 to index
  %r = affine.for %i = max affine_map<()[s] -> (0, s)>()[%k]
      to min affine_map<()[s] -> (s * 2, 15)>()[%n] step 2 iter_args(%carried = %x) -> i8 {
    %next = affine.if affine_set<(d)[s] : (s - d >= 0, d mod 3 == 0)>(%i)[%n] -> i8 {
      affine.store %carried, %m[%i + 1, %i mod 4] : memref<16x4xi8>
      affine.yield %x : i8
    } else {
      %read = affine.load %m[15 - %i, 2] : memref<16x4xi8>
      affine.yield %read : i8
    }
    affine.yield %next : i8
  }
  %least = affine.min affine_map<(d)[s] -> (d, s - 1, 3)>(%n)[%k]
  %most = affine.max affine_map<(d)[s] -> (-d, s)>(%n)[%k]
  return %r, %least, %most : i8, index, index
}
// -----
// has: scf.parallel scf.reduce
// lacks: affine.
func.func @f(%a: i4, %b: i4) -> (i8, i8, f32) {
  %n = arith.index_cast %a : i4 to index
  %k = arith.index_cast %b : i4 to index
  %r:3 = affine.parallel (%i, %j) = (max(0, symbol(%k)), -1) to (4, min(symbol(%n), 3)) step (1, 2)
      reduce ("muli", "mins", "addf") -> (i8, i8, f32) {
    %x = arith.index_cast %i : index to i8
    %y = arith.index_cast %j : index to i8
    %z = arith.sitofp %y : i8 to f32
    affine.yield %y, %x, %z : i8, i8, f32
  }
  return %r#0, %r#1, %r#2 : i8, i8, f32
}
// -----
// lacks: affine.
func.func @f(%a: i6, %b: i3) -> (index, index, index, index, index) {
  %x = arith.index_cast %a : i6 to index
  %s = arith.index_cast %b : i3 to index
  %d:3 = affine.delinearize_index %x into (%s, 3, %s) : index, index, index
  %e:2 = affine.delinearize_index %x into (4) : index, index
  %back = affine.linearize_index [%d#0, %d#1, %d#2] by (3, %s) : index
  %mixed = affine.linearize_index disjoint [%d#2, %e#1] by (%s, 4) : index
  return %d#0, %d#1, %e#0, %back, %mixed : index, index, index, index, index
}
