// Each function whose name starts with `pass_` or `fail_` is put through the gate by itself.
gpu.module @kernels {
  gpu.func @pass_kernel(%m: memref<?xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c7 = arith.constant 7 : index
    scf.for %i = %c0 to %c7 step %c1 { memref.store %i, %m[%i] : memref<?xindex> }
    gpu.return
  }
  gpu.func @fail_kernel(%n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %i = %c0 to %n step %c1 {}
    gpu.return
  }
}
func.func @fail_launch(%n: index) {
  gpu.launch_func @kernels::@fail_kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
  return
}
llvm.func @fail_branch() {
  llvm.br ^a
^a:
  llvm.br ^a
}
llvm.func @fail_recursion() {
  llvm.call @fail_recursion() : () -> ()
  llvm.return
}
"llvm.func"() <{sym_name = "generic"}> ({
  "llvm.call"() <{callee = @generic}> : () -> ()
  "llvm.return"() : () -> ()
}) : () -> ()
llvm.func @fail_generic() {
  llvm.call @generic() : () -> ()
  llvm.return
}
func.func @fail_pointer() {
  %f = func.constant @fail_pointer : () -> ()
  func.call_indirect %f() : () -> ()
  return
}
func.func @fail_openmp(%n: i32) {
  omp.wsloop {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}
func.func @fail_openacc(%n: i32) {
  acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  }
  return
}
func.func @fail_unknown_region() {
  "some.thing"() ({ "some.end"() : () -> () }) : () -> ()
  return
}
func.func @pass_runs_once() {
  omp.parallel {
    affine.for %i = 0 to 3 {}
    omp.terminator
  }
  return
}
func.func @pass_annotated(%n: index) {
  // scevq: max 8
  affine.for %i = 0 to %n {}
  return
}
