module {
  func.func private @d(i32 {a.b}, f32) -> (i32 {a.c}) attributes {no_inline, foo.x = 1}
  func.func @f(%arg0: i32, %arg1: f32, %arg2: index, %arg3: i1, %arg4: memref<?x4xf32>, %arg5: tensor<4xf32>, %arg6: vector<4xi1>, %arg7: vector<4xi32>, %arg8: index) {
    %0 = arith.addi %arg0, %arg0 overflow<nsw, nuw> {tag} : i32
    %1 = arith.divsi %arg0, %arg0 exact {tag} : i32
    %2 = arith.trunci %arg0 overflow<nsw> {tag} : i32 to i8
    %3 = arith.truncf %arg1 to_nearest_even fastmath<fast> {tag} : f32 to f16
    %4 = arith.extf %arg1 fastmath<nnan> : f32 to f64
    %5:2 = arith.addui_extended %arg0, %arg0 {tag} : i32, i1
    %6:2 = arith.mulsi_extended %arg0, %arg0 {tag} : i32
    %7 = arith.select %arg6, %arg7, %arg7 {tag} : vector<4xi1>, vector<4xi32>
    %cst = arith.constant {tag} dense<1> : vector<4xi32>
    %8 = ub.poison {tag} : i32
    %9 = arith.cmpf oeq, %arg1, %arg1 fastmath<nnan> {tag} : f32
    %10 = arith.negf %arg1 fastmath<nnan> {tag} : f32
    %11:2 = call @d2(%arg0) {no_inline, tag} : (i32) -> (i32, i32)
    cf.assert %arg3, "hi" {tag}
    %12 = scf.for unsigned %arg9 = %arg0 to %arg0 step %arg0 iter_args(%arg10 = %arg0) -> (i32) : i32 {
      scf.yield {tag} %arg10 : i32
    } {tag}
    scf.if %arg3 {
    } else {
    } {tag}
    %13 = scf.while (%arg9 = %arg0) : (i32) -> i32 {
      scf.condition(%arg3) {tag} %arg9 : i32
    } do {
    ^bb0(%arg9: i32):
      scf.yield %arg9 : i32
    } attributes {tag}
    %14 = scf.index_switch %arg2 {tag} -> i32
    case 2 {
      scf.yield %arg0 : i32
    }
    case -1 {
      scf.yield %arg0 : i32
    }
    default {
      scf.yield %arg0 : i32
    }
    %15 = scf.execute_region -> i32 no_inline {
      scf.yield %arg0 : i32
    } {tag}
    %16 = scf.parallel (%arg9) = (%arg2) to (%arg2) step (%arg2) init (%arg0) -> i32 {
      scf.reduce(%arg0 : i32) {
      ^bb0(%arg10: i32, %arg11: i32):
        scf.reduce.return %arg10 {tag} : i32
      } {tag}
    } {tag}
    %17 = scf.forall (%arg9, %arg10) = (0, %arg2) to (%arg2, 4) step (1, 2) shared_outs(%arg11 = %arg5) -> (tensor<4xf32>) {
      scf.forall.in_parallel {
      } {tag}
    } {mapping = [#gpu.thread<x>, #gpu.thread<y>], tag}
    %18 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%arg2)[%arg2] {tag}
    %19 = affine.min affine_map<(d0)[s0] -> (d0, s0)>(%arg2)[%arg2] {tag}
    %20 = affine.for %arg9 = max affine_map<(d0) -> (d0, 1)>(%arg2) to %arg2 step 2 iter_args(%arg10 = %arg0) -> (i32) {
      %31 = affine.load %arg4[%arg9 + symbol(%arg2), 2] {tag} : memref<?x4xf32>
      affine.store %31, %arg4[%arg9, 2] {tag} : memref<?x4xf32>
      affine.yield {tag} %arg10 : i32
    } {tag}
    affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%arg2)[%arg2] {
    } {tag}
    %21 = affine.parallel (%arg9, %arg10) = (max(0, %arg2), 0) to (min(symbol(%arg2), 10), %arg8 + 1) step (1, 2) reduce ("addi") -> (i32) {
      affine.yield %arg0 : i32
    } {tag}
    %22 = affine.linearize_index disjoint [%arg2, %arg2] by (%arg2, 4) {tag} : index
    %23:2 = affine.delinearize_index %arg2 into (%arg2, 4) {tag} : index, index
    %24 = memref.alloc(%arg2) {alignment = 8, tag} : memref<?xf32>
    %25 = memref.load %arg4[%arg2, %arg2] {nontemporal = true, tag} : memref<?x4xf32>
    memref.store %25, %arg4[%arg2, %arg2] {alignment = 8, tag} : memref<?x4xf32>
    %26 = memref.dim {tag} %arg4, %arg2 : memref<?x4xf32>
    memref.dealloc %24 {tag} : memref<?xf32>
    %27 = builtin.unrealized_conversion_cast %arg0 : i32 to f32
    %28 = func.constant {tag} @d2 : (i32) -> (i32, i32)
    %29:2 = func.call_indirect %28(%arg0) {tag} : (i32) -> (i32, i32)
    cf.cond_br %arg3 weights([1, 2]), ^bb1(%arg0 : i32), ^bb2 {tag}
  ^bb1(%30: i32):
    cf.switch %arg0 : i32, [
      default: ^bb1(%arg0 : i32),
      -1: ^bb2,
      4: ^bb1(%30 : i32)
    ] {tag}
  ^bb2:
    cf.switch %arg0 : i32, [
      default: ^bb3
    ]
  ^bb3:
    cf.br ^bb4 {tag}
  ^bb4:
    return {tag}
  }
  func.func private @d2(i32) -> (i32, i32)
  module @x attributes {sym_visibility = "private", a.b} {
  }
}
