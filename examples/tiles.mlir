// A loop over n elements, in tiles of 32.
func.func @tiles(%n: index, %a: memref<?xf32>, %x: f32) {
  affine.for %tile = 0 to %n step 32 {
    affine.for %i = affine_map<(t) -> (t)>(%tile) to min affine_map<(t)[n] -> (t + 32, n)>(%tile)[%n] {
      affine.store %x, %a[%i] : memref<?xf32>
    }
  }
  return
}
