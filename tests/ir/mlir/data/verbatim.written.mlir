#map = affine_map<(i, j) -> (i, j)>
!t = tensor<8x16xf32>
module {
  memref.global "private" constant @g : memref<2xf32> = dense<[1.0, 2.0]>
  func.func @mm(%arg0: tensor<8x16xf32>, %arg1: tensor<16x8xf32>, %arg2: tensor<8x8xf32>, %arg3: f32, %arg4: index) -> (tensor<8x8xf32>, tensor<8xf32>, tensor<?xf32>, tensor<10x10xf32>) {
    %0 = linalg.matmul ins(%arg0, %arg1 : !t, tensor<16x8xf32>) outs(%arg2 : tensor<8x8xf32>) -> tensor<8x8xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%0 : tensor<8x8xf32>) outs(%arg2 : tensor<8x8xf32>) {
    ^bb0(%arg5: f32, %arg6: f32):
      %7 = linalg.index 0 : index
      %8 = math.exp %arg5 : f32
      linalg.yield %8 : f32
    } -> tensor<8x8xf32>
    %2 = tensor.empty() : tensor<8xf32>
    %3 = linalg.reduce { arith.addf } ins(%1 : tensor<8x8xf32>) outs(%2 : tensor<8xf32>) dimensions = [1]
    %4 = linalg.reduce ins(%1 : tensor<8x8xf32>) outs(%3 : tensor<8xf32>) dimensions = [0] (%arg5: f32, %arg6: f32) {
      %7 = arith.mulf %arg5, %arg6 : f32
      %8 = arith.addf %7, %arg3 : f32
      linalg.yield %8 : f32
    }
    %5 = tensor.generate %arg4 {
    ^bb0(%arg5: index):
      tensor.yield %arg3 : f32
    } : tensor<?xf32>
    %6 = tensor.pad %1 low[1, 1] high[1, 1] {
    ^bb0(%arg5: index, %arg6: index):
      tensor.yield %arg3 : f32
    } : tensor<8x8xf32> to tensor<10x10xf32>
    return %1, %4, %5, %6 : tensor<8x8xf32>, tensor<8xf32>, tensor<?xf32>, tensor<10x10xf32>
  }
  func.func @v(%arg0: memref<?x?xf32, strided<[?, 1], offset: ?>>, %arg1: index, %arg2: vector<[4]xi1>, %arg3: (i32) -> i32, %arg4: i32) -> ((i32) -> i32) {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0x7FC00000 : f32
    %cst_1 = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
    %cst_2 = arith.constant dense<1.500000e+00> : tensor<1x2xf16>
    %cst_3 = arith.constant 1.5 : f8E4M3FN
    %cst_4 = arith.constant dense_resource<blob> : tensor<2xi32>
    %cst_5 = arith.constant -170141183460469231731687303715884105728 : i128
    %0 = vector.transfer_read %arg0[%arg1, %arg1], %cst {in_bounds = [true]} : memref<?x?xf32, strided<[?, 1], offset: ?>>, vector<4xf32>
    %1 = vector.reduction <add>, %0 : vector<4xf32> into f32
    %2 = vector.broadcast %cst : f32 to vector<[4]xf32>
    %3 = vector.mask %arg2 {
      vector.reduction <add>, %2 : vector<[4]xf32> into f32
    } : vector<[4]xi1> -> f32
    vector.print %1 : f32
    vector.print str "a.b %x"
    vector.print punctuation <newline>
    %4 = func.constant @id : (i32) -> i32
    %5 = func.call_indirect %4(%arg4) : (i32) -> i32
    %6 = index.cmp slt(%arg1, %arg1)
    memref.alloca_scope {
      %10 = memref.alloca() : memref<f32>
      memref.store %cst, %10[] : memref<f32>
    }
    %7 = memref.generic_atomic_rmw %arg0[%arg1, %arg1] : memref<?x?xf32, strided<[?, 1], offset: ?>> {
    ^bb0(%arg5: f32):
      memref.atomic_yield %arg5 : f32
    }
    gpu.launch blocks(%arg5, %arg6, %arg7) in (%arg8 = %arg1, %arg9 = %arg1, %arg10 = %arg1) threads(%arg11, %arg12, %arg13) in (%arg14 = %arg1, %arg15 = %arg1, %arg16 = %arg1) {
      %10 = arith.addi %arg5, %arg16 : index
      memref.store %cst, %arg0[%10, %arg11] : memref<?x?xf32, strided<[?, 1], offset: ?>>
      gpu.terminator
    }
    %8:2 = async.execute -> !async.value<f32> {
      async.yield %cst : f32
    }
    %9 = async.execute [%8#0] (%8#1 as %arg5: !async.value<f32>) {
      %10 = arith.negf %arg5 : f32
      async.yield
    }
    return %4 : (i32) -> i32
  }
  func.func @id(%arg0: i32) -> i32 {
    return %arg0 : i32
  }
  emitc.func @e(%arg0: i32) -> i32 {
    %0 = add %arg0, %arg0 : (i32, i32) -> i32
    return %0 : i32
  }
}
{-# dialect_resources: { builtin: { blob: "0x040000000100000002000000" } } #-}
