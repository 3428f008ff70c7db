module {
  func.func @f(%arg0: index, %arg1: i1, %arg2: !fir.ref<i32>, %arg3: i32) {
    %0:2 = fir.do_loop %arg4 = %arg0 to %arg0 step %arg0 reduce(#fir.reduce_attr<add> -> %arg2 : !fir.ref<i32>, #fir.reduce_attr<max> -> %arg2 : !fir.ref<i32>) iter_args(%arg5 = %arg3) -> (index, i32) attributes {loopAnnotation = #llvm.loop_annotation<vectorize = <disable = false>>, tag} {
      fir.result %arg4, %arg5 : index, i32 {tag}
    }
    %1 = fir.if %arg1 weights([1, 2]) -> (i32) {
      fir.result %arg3 : i32
    } else {
      fir.result %arg3 : i32
    } {tag}
    %2 = fir.iterate_while (%arg4 = %arg0 to %arg0 step %arg0) and (%arg5 = %arg1) attributes {tag} {
      fir.result %arg5 : i1
    }
    %3 = fir.convert %arg3 {tag} : (i32) -> i64
    %4 = fir.load %arg2 {tag} : !fir.ref<i32>
    fir.store %4 to %arg2 {tag} : !fir.ref<i32>
    fir.do_concurrent {
      fir.do_concurrent.loop (%arg4) = (%arg0) to (%arg0) step (%arg0) local(@mine %arg2 -> %arg5 : !fir.ref<i32>) reduce(byref @red #fir.reduce_attr<add> %arg2 -> %arg6 : !fir.ref<i32>) {
      } {tag}
    } {tag}
    %5 = fir.do_loop %arg4 = %arg0 to %arg0 step %arg0 -> index {
      fir.result %arg4 : index
    }
    fir.do_loop %arg4 = %arg0 to %arg0 step %arg0 unordered {
    }
    %6:3 = fir.iterate_while (%arg4 = %arg0 to %arg0 step %arg0) and (%arg5 = %arg1) iter_args(%arg6 = %arg3) -> (index, i1, i32) {
      fir.result %arg4, %arg5, %arg6 : index, i1, i32
    }
    %7:2 = fir.iterate_while (%arg4 = %arg0 to %arg0 step %arg0) and (%arg5 = %arg1) iter_args(%arg6 = %arg3) -> (i32) {
      fir.result %arg5, %arg6 : i1, i32
    }
    return
  }
}
