"builtin.module"() ({
  "func.func"() <{sym_name = "f", function_type = (index, i1, !fir.ref<i32>, i32) -> ()}> ({
  ^bb0(%arg0: index, %arg1: i1, %arg2: !fir.ref<i32>, %arg3: i32):
    %0:2 = "fir.do_loop"(%arg0, %arg0, %arg0, %arg2, %arg2, %arg3) <{operandSegmentSizes = array<i32: 1, 1, 1, 2, 1>, finalValue, reduceAttrs = [#fir.reduce_attr<add>, #fir.reduce_attr<max>], loopAnnotation = #llvm.loop_annotation<vectorize = <disable = false>>}> ({
    ^bb0(%arg4: index, %arg5: i32):
      "fir.result"(%arg4, %arg5) {tag} : (index, i32) -> ()
    }) {tag} : (index, index, index, !fir.ref<i32>, !fir.ref<i32>, i32) -> (index, i32)
    %1 = "fir.if"(%arg1) <{region_weights = array<i32: 1, 2>}> ({
      "fir.result"(%arg3) : (i32) -> ()
    }, {
      "fir.result"(%arg3) : (i32) -> ()
    }) {tag} : (i1) -> i32
    %2 = "fir.iterate_while"(%arg0, %arg0, %arg0, %arg1) ({
    ^bb0(%arg4: index, %arg5: i1):
      "fir.result"(%arg5) : (i1) -> ()
    }) {tag} : (index, index, index, i1) -> i1
    %3 = "fir.convert"(%arg3) {tag} : (i32) -> i64
    %4 = "fir.load"(%arg2) {tag} : (!fir.ref<i32>) -> i32
    "fir.store"(%4, %arg2) {tag} : (i32, !fir.ref<i32>) -> ()
    "fir.do_concurrent"() ({
      "fir.do_concurrent.loop"(%arg0, %arg0, %arg0, %arg2, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1>, reduce_attrs = [#fir.reduce_attr<add>], reduce_syms = [@red], local_syms = [@mine], reduce_byref = array<i1: true>}> ({
      ^bb0(%arg4: index, %arg5: !fir.ref<i32>, %arg6: !fir.ref<i32>):
      }) {tag} : (index, index, index, !fir.ref<i32>, !fir.ref<i32>) -> ()
    }) {tag} : () -> ()
    %5 = "fir.do_loop"(%arg0, %arg0, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, finalValue}> ({
    ^bb0(%arg4: index):
      "fir.result"(%arg4) : (index) -> ()
    }) : (index, index, index) -> index
    "fir.do_loop"(%arg0, %arg0, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, unordered}> ({
    ^bb0(%arg4: index):
      "fir.result"() : () -> ()
    }) : (index, index, index) -> ()
    %6:3 = "fir.iterate_while"(%arg0, %arg0, %arg0, %arg1, %arg3) <{finalValue}> ({
    ^bb0(%arg4: index, %arg5: i1, %arg6: i32):
      "fir.result"(%arg4, %arg5, %arg6) : (index, i1, i32) -> ()
    }) : (index, index, index, i1, i32) -> (index, i1, i32)
    %7:2 = "fir.iterate_while"(%arg0, %arg0, %arg0, %arg1, %arg3) ({
    ^bb0(%arg4: index, %arg5: i1, %arg6: i32):
      "fir.result"(%arg5, %arg6) : (i1, i32) -> ()
    }) : (index, index, index, i1, i32) -> (i1, i32)
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
