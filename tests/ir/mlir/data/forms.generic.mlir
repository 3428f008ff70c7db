"builtin.module"() ({
  "func.func"() <{sym_name = "d", sym_visibility = "private", function_type = (i32, f32) -> i32, arg_attrs = [{a.b}, {}], res_attrs = [{a.c}], no_inline}> ({
  }) {foo.x = 1} : () -> ()
  "func.func"() <{sym_name = "f", function_type = (i32, f32, index, i1, memref<?x4xf32>, tensor<4xf32>, vector<4xi1>, vector<4xi32>, index) -> ()}> ({
  ^bb0(%arg0: i32, %arg1: f32, %arg2: index, %arg3: i1, %arg4: memref<?x4xf32>, %arg5: tensor<4xf32>, %arg6: vector<4xi1>, %arg7: vector<4xi32>, %arg8: index):
    %0 = "arith.addi"(%arg0, %arg0) <{overflowFlags = #arith.overflow<nsw, nuw>}> {tag} : (i32, i32) -> i32
    %1 = "arith.divsi"(%arg0, %arg0) <{isExact}> {tag} : (i32, i32) -> i32
    %2 = "arith.trunci"(%arg0) <{overflowFlags = #arith.overflow<nsw>}> {tag} : (i32) -> i8
    %3 = "arith.truncf"(%arg1) <{fastmath = #arith.fastmath<fast>, roundingmode = 0 : i32}> {tag} : (f32) -> f16
    %4 = "arith.extf"(%arg1) <{fastmath = #arith.fastmath<nnan>}> : (f32) -> f64
    %5:2 = "arith.addui_extended"(%arg0, %arg0) {tag} : (i32, i32) -> (i32, i1)
    %6:2 = "arith.mulsi_extended"(%arg0, %arg0) {tag} : (i32, i32) -> (i32, i32)
    %7 = "arith.select"(%arg6, %arg7, %arg7) {tag} : (vector<4xi1>, vector<4xi32>, vector<4xi32>) -> vector<4xi32>
    %8 = "arith.constant"() <{value = dense<1> : vector<4xi32>}> {tag} : () -> vector<4xi32>
    %9 = "ub.poison"() {tag} : () -> i32
    %10 = "arith.cmpf"(%arg1, %arg1) <{fastmath = #arith.fastmath<nnan>, predicate = 1 : i64}> {tag} : (f32, f32) -> i1
    %11 = "arith.negf"(%arg1) <{fastmath = #arith.fastmath<nnan>}> {tag} : (f32) -> f32
    %12:2 = "func.call"(%arg0) <{callee = @d2, no_inline}> {tag} : (i32) -> (i32, i32)
    "cf.assert"(%arg3) <{msg = "hi"}> {tag} : (i1) -> ()
    %13 = "scf.for"(%arg0, %arg0, %arg0, %arg0) <{unsignedCmp}> ({
    ^bb0(%arg9: i32, %arg10: i32):
      "scf.yield"(%arg10) {tag} : (i32) -> ()
    }) {tag} : (i32, i32, i32, i32) -> i32
    "scf.if"(%arg3) ({
      "scf.yield"() : () -> ()
    }, {
      "scf.yield"() : () -> ()
    }) {tag} : (i1) -> ()
    %14 = "scf.while"(%arg0) ({
    ^bb0(%arg9: i32):
      "scf.condition"(%arg3, %arg9) {tag} : (i1, i32) -> ()
    }, {
    ^bb0(%arg9: i32):
      "scf.yield"(%arg9) : (i32) -> ()
    }) {tag} : (i32) -> i32
    %15 = "scf.index_switch"(%arg2) <{cases = array<i64: 2, -1>}> ({
      "scf.yield"(%arg0) : (i32) -> ()
    }, {
      "scf.yield"(%arg0) : (i32) -> ()
    }, {
      "scf.yield"(%arg0) : (i32) -> ()
    }) {tag} : (index) -> i32
    %16 = "scf.execute_region"() <{no_inline}> ({
      "scf.yield"(%arg0) : (i32) -> ()
    }) {tag} : () -> i32
    %17 = "scf.parallel"(%arg2, %arg2, %arg2, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
    ^bb0(%arg9: index):
      "scf.reduce"(%arg0) ({
      ^bb0(%arg10: i32, %arg11: i32):
        "scf.reduce.return"(%arg10) {tag} : (i32) -> ()
      }) {tag} : (i32) -> ()
    }) {tag} : (index, index, index, i32) -> i32
    %18 = "scf.forall"(%arg2, %arg2, %arg5) <{operandSegmentSizes = array<i32: 1, 1, 0, 1>, staticLowerBound = array<i64: 0, -9223372036854775808>, staticUpperBound = array<i64: -9223372036854775808, 4>, staticStep = array<i64: 1, 2>, mapping = [#gpu.thread<x>, #gpu.thread<y>]}> ({
    ^bb0(%arg9: index, %arg10: index, %arg11: tensor<4xf32>):
      "scf.forall.in_parallel"() ({
      ^bb0:
      }) {tag} : () -> ()
    }) {tag} : (index, index, tensor<4xf32>) -> tensor<4xf32>
    %19 = "affine.apply"(%arg2, %arg2) <{map = affine_map<(d0)[s0] -> (d0 + s0)>}> {tag} : (index, index) -> index
    %20 = "affine.min"(%arg2, %arg2) <{map = affine_map<(d0)[s0] -> (d0, s0)>}> {tag} : (index, index) -> index
    %21 = "affine.for"(%arg2, %arg2, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 1>, lowerBoundMap = affine_map<(d0) -> (d0, 1)>, upperBoundMap = affine_map<()[s0] -> (s0)>, step = 2 : index}> ({
    ^bb0(%arg9: index, %arg10: i32):
      %32 = "affine.load"(%arg4, %arg9, %arg2) <{map = affine_map<(d0)[s0] -> (d0 + s0, 2)>}> {tag} : (memref<?x4xf32>, index, index) -> f32
      "affine.store"(%32, %arg4, %arg9) <{map = affine_map<(d0) -> (d0, 2)>}> {tag} : (f32, memref<?x4xf32>, index) -> ()
      "affine.yield"(%arg10) {tag} : (i32) -> ()
    }) {tag} : (index, index, i32) -> i32
    "affine.if"(%arg2, %arg2) <{condition = affine_set<(d0)[s0] : (d0 - s0 >= 0)>}> ({
      "affine.yield"() : () -> ()
    }, {
    }) {tag} : (index, index) -> ()
    %22 = "affine.parallel"(%arg2, %arg8, %arg2) <{lowerBoundsMap = affine_map<(d0) -> (0, d0, 0)>, upperBoundsMap = affine_map<(d0)[s0] -> (s0, 10, d0 + 1)>, lowerBoundsGroups = dense<[2, 1]> : tensor<2xi32>, upperBoundsGroups = dense<[2, 1]> : tensor<2xi32>, steps = [1, 2], reductions = [1]}> ({
    ^bb0(%arg9: index, %arg10: index):
      "affine.yield"(%arg0) : (i32) -> ()
    }) {tag} : (index, index, index) -> i32
    %23 = "affine.linearize_index"(%arg2, %arg2, %arg2) <{operandSegmentSizes = array<i32: 2, 1>, static_basis = array<i64: -9223372036854775808, 4>, disjoint}> {tag} : (index, index, index) -> index
    %24:2 = "affine.delinearize_index"(%arg2, %arg2) <{static_basis = array<i64: -9223372036854775808, 4>}> {tag} : (index, index) -> (index, index)
    %25 = "memref.alloc"(%arg2) <{operandSegmentSizes = array<i32: 1, 0>, alignment = 8}> {tag} : (index) -> memref<?xf32>
    %26 = "memref.load"(%arg4, %arg2, %arg2) <{nontemporal = true}> {tag} : (memref<?x4xf32>, index, index) -> f32
    "memref.store"(%26, %arg4, %arg2, %arg2) <{alignment = 8}> {tag} : (f32, memref<?x4xf32>, index, index) -> ()
    %27 = "memref.dim"(%arg4, %arg2) {tag} : (memref<?x4xf32>, index) -> index
    "memref.dealloc"(%25) {tag} : (memref<?xf32>) -> ()
    %28 = "builtin.unrealized_conversion_cast"(%arg0) : (i32) -> f32
    %29 = "func.constant"() <{value = @d2}> {tag} : () -> ((i32) -> (i32, i32))
    %30:2 = "func.call_indirect"(%29, %arg0) {tag} : ((i32) -> (i32, i32), i32) -> (i32, i32)
    "cf.cond_br"(%arg3, %arg0)[^bb1, ^bb2] <{branch_weights = array<i32: 1, 2>, operandSegmentSizes = array<i32: 1, 1, 0>}> {tag} : (i1, i32) -> ()
  ^bb1(%31: i32):
    "cf.switch"(%arg0, %arg0, %31)[^bb1, ^bb2, ^bb1] <{case_values = dense<[-1, 4]> : vector<2xi32>, case_operand_segments = array<i32: 0, 1>, operandSegmentSizes = array<i32: 1, 1, 1>}> {tag} : (i32, i32, i32) -> ()
  ^bb2:
    "cf.switch"(%arg0)[^bb3] <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
  ^bb3:
    "cf.br"()[^bb4] {tag} : () -> ()
  ^bb4:
    "func.return"() {tag} : () -> ()
  }) : () -> ()
  "func.func"() <{sym_name = "d2", sym_visibility = "private", function_type = (i32) -> (i32, i32)}> ({
  }) : () -> ()
  "builtin.module"() <{sym_name = "x", sym_visibility = "private"}> ({
  ^bb0:
  }) {a.b} : () -> ()
}) : () -> ()
