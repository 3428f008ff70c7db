func.func @_QPf(%arg0: !fir.ref<i32>, %arg1: !fir.ref<!fir.array<9xi32>>, %arg2: !fir.box<!fir.array<?xf32>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %one = arith.constant 1 : i32
  %0 = fir.dummy_scope : !fir.dscope
  %1 = fir.shape %c9 : (index) -> !fir.shape<1>
  %2 = fir.declare %arg2 dummy_scope %0 {uniq_name = "_QFfEx"} : (!fir.box<!fir.array<?xf32>>, !fir.dscope) -> !fir.box<!fir.array<?xf32>>
  %3 = fir.declare %arg0 dummy_scope %0 {uniq_name = "_QFfEn"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  %4 = fir.declare %arg1(%1) dummy_scope %0 {uniq_name = "_QFfEp"} : (!fir.ref<!fir.array<9xi32>>, !fir.shape<1>, !fir.dscope) -> !fir.ref<!fir.array<9xi32>>
  %5 = fir.load %3 : !fir.ref<i32>
  %6 = arith.addi %5, %one overflow<nsw> : i32
  %7 = fir.array_coor %4(%1) %6 : (!fir.ref<!fir.array<9xi32>>, !fir.shape<1>, i32) -> !fir.ref<i32>
  %end = fir.load %7 : !fir.ref<i32>
  %8 = fir.convert %end : (i32) -> index
  fir.do_loop %i = %c1 to %8 step %c1 {
  }
  %9 = fir.load %3 : !fir.ref<i32>
  %10 = fir.array_coor %4(%1) %9 : (!fir.ref<!fir.array<9xi32>>, !fir.shape<1>, i32) -> !fir.ref<i32>
  %11 = fir.load %10 : !fir.ref<i32>
  fir.store %one to %10 : !fir.ref<i32>
  %12 = fir.convert %11 : (i32) -> index
  fir.do_loop %j = %c1 to %12 step %c1 {
  }
  %13:3 = fir.box_dims %2, %c0 : (!fir.box<!fir.array<?xf32>>, index) -> (index, index, index)
  fir.do_loop %k = %c1 to %13#1 step %c1 {
  }
  return
}
