; Loops over many kinds of instruction: a seed for mutation.
target datalayout = "e-p:64:64-i64:64"
%pair = type { i8, [2 x i16] }
@table = constant %pair { i8 1, [2 x i16] [i16 2, i16 0] }, align 2
@text = constant [3 x i8] c"a\0A\00"
declare void @use(...) nounwind willreturn memory(argmem: read)

define internal i32 @twice(i32 range(i32 0, 9) %x) {
  %y = shl nsw i32 %x, 1
  ret i32 %y
}

define i32 @slots(i32 noundef %n, ptr nonnull %p) mustprogress {
  %i = alloca i32, align 4
  store i32 0, ptr %i, !tbaa !0
  br label %1
1:
  %2 = load i32, ptr %i
  %3 = call i32 @twice(i32 %n)
  %4 = icmp slt i32 %2, %3
  br i1 %4, label %5, label %exit, !llvm.loop !3
5:
  %6 = getelementptr inbounds %pair, ptr %p, i32 %2, i32 1, i64 1
  %7 = load i16, ptr @table, !range !{i16 0, i16 5}
  store i16 %7, ptr %6, !tbaa !0
  %8 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %2, i32 3)
  %9 = extractvalue { i32, i1 } %8, 0
  store i32 %9, ptr %i
  switch i32 %9, label %1 [ i32 7, label %exit ]
exit:
  ret i32 %2
}

define void @lanes(i8 %n) personality ptr @use {
entry:
  br label %"a b"
"a b":
  %v = phi <2 x i8> [ <i8 0, i8 1>, %entry ], [ %w, %next ]
  %q = phi ptr [ @text, %entry ], [ %r, %next ]
  %d = phi double [ 0.000000e+00, %entry ], [ %e, %next ]
  %w = add nuw <2 x i8> %v, splat (i8 2)
  %r = getelementptr i8, ptr %q, i64 sub (i64 3, i64 2)
  %e = fadd double %d, 0x3FF0000000000000
  invoke void (...) @use(ptr @text) to label %next unwind label %pad
next:
  %k = extractelement <2 x i8> %w, i32 1
  %m = call i8 @llvm.umin.i8(i8 %n, i8 99)
  %c = icmp ult i8 %k, %m
  %f = fcmp olt double %e, 1.0e1
  %both = select i1 %c, i1 %f, i1 false
  br i1 %both, label %"a b", label %done
pad:
  %x = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %x
done:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = distinct !{!3, !{!"llvm.loop.mustprogress"}}
