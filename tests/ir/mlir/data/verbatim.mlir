#map = affine_map<(i, j) -> (i, j)>
!t = tensor<8x16xf32>
memref.global "private" constant @g : memref<2xf32> = dense<[1.0, 2.0]>
func.func @mm(%a: !t, %b: tensor<16x8xf32>, %c: tensor<8x8xf32>, %f: f32, %n: index) -> (tensor<8x8xf32>, tensor<8xf32>, tensor<?xf32>, tensor<10x10xf32>) {
  %0 = linalg.matmul ins(%a, %b : !t, tensor<16x8xf32>) outs(%c : tensor<8x8xf32>) -> tensor<8x8xf32>
  %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<8x8xf32>) outs(%c : tensor<8x8xf32>) {
    ^bb0(%x: f32, %y: f32):
      %i = linalg.index 0 : index
      %e = math.exp %x : f32
      linalg.yield %e : f32
  } -> tensor<8x8xf32>
  %e = tensor.empty() : tensor<8xf32>
  %2 = linalg.reduce { arith.addf } ins(%1 : tensor<8x8xf32>) outs(%e : tensor<8xf32>) dimensions = [1]
  %3 = linalg.reduce ins(%1 : tensor<8x8xf32>) outs(%2 : tensor<8xf32>) dimensions = [0]
    (%in: f32, %out: f32) {
      %s = arith.mulf %in, %out : f32
      %t = arith.addf %s, %f : f32
      linalg.yield %t : f32
    }
  %4 = tensor.generate %n { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<?xf32>
  %5 = tensor.pad %1 low[1, 1] high[1, 1] { ^bb0(%i: index, %j: index): tensor.yield %f : f32 } : tensor<8x8xf32> to tensor<10x10xf32>
  return %1, %3, %4, %5 : tensor<8x8xf32>, tensor<8xf32>, tensor<?xf32>, tensor<10x10xf32>
}
func.func @v(%m: memref<?x?xf32, strided<[?, 1], offset: ?>>, %n: index, %k: vector<[4]xi1>, %g: (i32) -> i32, %i: i32) -> ((i32) -> i32) {
  %z = arith.constant 0.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %d = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
  %e = arith.constant dense<[[1.5, 1.5]]> : tensor<1x2xf16>
  %f8 = arith.constant 1.5 : f8E4M3FN
  %r = arith.constant dense_resource<blob> : tensor<2xi32>
  %big = arith.constant -170141183460469231731687303715884105728 : i128
  %v = vector.transfer_read %m[%n, %n], %z {in_bounds = [true]} : memref<?x?xf32, strided<[?, 1], offset: ?>>, vector<4xf32>
  %s = vector.reduction <add>, %v : vector<4xf32> into f32
  %b = vector.broadcast %z : f32 to vector<[4]xf32>
  %w = vector.mask %k { vector.reduction <add>, %b : vector<[4]xf32> into f32 } : vector<[4]xi1> -> f32
  vector.print %s : f32 vector.print str "a.b %x"
  vector.print punctuation <newline>
  %c = constant @id : (i32) -> i32
  %x = call_indirect %c(%i) : (i32) -> i32
  %y = index.cmp slt(%n, %n)
  memref.alloca_scope { %q = memref.alloca() : memref<f32>
     memref.store %z, %q[] : memref<f32> }
  %u = memref.generic_atomic_rmw %m[%n, %n] : memref<?x?xf32, strided<[?, 1], offset: ?>> { ^bb0(%cur: f32): memref.atomic_yield %cur : f32 }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %a = arith.addi %bx, %sz : index
    memref.store %z, %m[%a, %tx] : memref<?x?xf32, strided<[?, 1], offset: ?>>
    gpu.terminator
  }
  %tok, %val = async.execute -> !async.value<f32> { async.yield %z : f32 }
  %t2 = async.execute [%tok] (%val as %un: !async.value<f32>) { %p = arith.negf %un : f32
     async.yield }
  return %c : (i32) -> i32
}
func.func @id(%a: i32) -> i32 { return %a : i32 }
emitc.func @e(%a: i32) -> i32 { %0 = add %a, %a : (i32, i32) -> i32
  return %0 : i32 }
{-# dialect_resources: { builtin: { blob: "0x040000000100000002000000" } } #-}
