// The size of an allocation.
// lacks: .dim
func.func @f(%a: i2, %b: i2) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = arith.index_castui %a : i2 to index
  %y = arith.index_castui %b : i2 to index
  %m = memref.alloca(%x, %y) : memref<?x5x?xi8>
  %0 = memref.dim %m, %c0 : memref<?x5x?xi8>
  %1 = memref.dim %m, %c1 : memref<?x5x?xi8>
  %2 = memref.dim %m, %c2 : memref<?x5x?xi8>
  return %0, %1, %2 : index, index, index
}
// -----
// Of slices, in either form, and of what is filled or cast.
// not run
// lacks: .dim tensor.cast linalg.fill
// has: t.first(%arg3) t.second(%arg2) t.third(%arg3) t.fourth(%c4)
func.func @f(%m: memref<?x?xf32>, %t: tensor<?x4xf32>, %a: index, %b: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = memref.subview %m[%a, 0] [1, %b] [1, %a] : memref<?x?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %0 = memref.dim %v, %c0 : memref<?xf32, strided<[?], offset: ?>>
  t.first(%0)
  %s = "tensor.extract_slice"(%t, %b, %a) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> : (tensor<?x4xf32>, index, index) -> tensor<?x2xf32>
  %1 = tensor.dim %s, %c0 : tensor<?x2xf32>
  t.second(%1)
  %e = tensor.empty(%a, %b) : tensor<?x?xf32>
  %full = linalg.fill ins(%x : f32) outs(%e : tensor<?x?xf32>) -> tensor<?x?xf32>
  %2 = tensor.dim %full, %c1 : tensor<?x?xf32>
  t.third(%2)
  %u = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %3 = tensor.dim %u, %c1 : tensor<*xf32>
  t.fourth(%3)
  return
}
// -----
// A dimension that is not there.
// not run
// has: memref.dim
func.func @f(%m: memref<4xf32>) -> index {
  %c1 = arith.constant 1 : index
  %d = memref.dim %m, %c1 : memref<4xf32>
  return %d : index
}
// -----
// linalg on tensors is pure, unless its body is not.
// not run
// lacks: linalg.add negf
// has: (%0,%0) linalg.fill memref.store
func.func @f(%t: tensor<4xf32>, %m: memref<f32>, %x: f32) {
  %dead = linalg.add ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %a = linalg.mul ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.mul ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  t.use(%a,%b)
  %pure = linalg.generic {indexing_maps = [], iterator_types = []} outs(%t : tensor<4xf32>) {
  ^bb0(%o: f32):
    %n = arith.negf %o : f32
    linalg.yield %n : f32
  } -> tensor<4xf32>
  %stores = linalg.generic {indexing_maps = [], iterator_types = []} outs(%t : tensor<4xf32>) {
  ^bb0(%o: f32):
    memref.store %o, %m[] : memref<f32>
    linalg.yield %o : f32
  } -> tensor<4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<f32>)
  return
}
// -----
// The same where a short form names the body, and where the body may not end.
// not run
// lacks: negf math.exp
// has: linalg.map linalg.reduce scf.while
func.func @f(%t: tensor<4xf32>, %s: tensor<f32>, %c: i1) {
  %0 = linalg.map { arith.negf } ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>)
  %1 = linalg.map {math.exp} ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>)
  %2 = linalg.map { func.call {callee = @g} } ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>)
  %3 = linalg.reduce { t.effect } ins(%t : tensor<4xf32>) outs(%s : tensor<f32>) dimensions = [0]
  %4 = linalg.generic {indexing_maps = [], iterator_types = []} outs(%t : tensor<4xf32>) {
  ^bb0(%o: f32):
    scf.while : () -> () {
      scf.condition(%c)
    } do {
      scf.yield
    }
    linalg.yield %o : f32
  } -> tensor<4xf32>
  return
}
// -----
// Of what is packed or reinterpreted.
// not run
// lacks: .dim
// has: t.first(%arg2) t.second(%arg3)
func.func @f(%m: memref<?xf32>, %t: tensor<?xf32>, %a: index, %b: index) {
  %c0 = arith.constant 0 : index
  %e = tensor.empty(%a, %b) : tensor<?x?xf32>
  %p = linalg.pack %t inner_dims_pos = [0] inner_tiles = [%b] into %e : tensor<?xf32> -> tensor<?x?xf32>
  %0 = tensor.dim %p, %c0 : tensor<?x?xf32>
  t.first(%0)
  %v = memref.reinterpret_cast %m to offset: [%a], sizes: [%b], strides: [%a] : memref<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %1 = memref.dim %v, %c0 : memref<?xf32, strided<[?], offset: ?>>
  t.second(%1)
  return
}
// -----
// Ids lie below the sizes of their launch, and no further.
// not run
// lacks: remsi block_id
// has: remui t.size(%c64_0) t.flat(%c0)
func.func @f(%n: index) {
  %c1 = arith.constant 1 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %t = gpu.thread_id x
    %y = gpu.block_id y
    %0 = arith.remsi %tx, %c64 : index
    %1 = arith.remsi %t, %c64 : index
    %2 = arith.remui %t, %c63 : index
    t.use %0, %1, %2
    t.size(%sx)
    t.flat(%y)
    gpu.terminator
  }
  return
}
// -----
// not run
// lacks: floordiv d2
// has: ceildiv
gpu.func @f() kernel attributes {known_block_size = array<i32: 32, 4, 1>} {
  %x = gpu.thread_id x
  %y = "gpu.thread_id"() <{dimension = #gpu<dim y>}> : () -> index
  %lane = gpu.lane_id upper_bound 8
  %a = affine.apply affine_map<(x, y, l) -> (x ceildiv 31 + y floordiv 4 + l mod 8)>(%x, %y, %lane)
  t.use %a
  gpu.return
}
