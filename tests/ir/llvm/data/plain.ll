; Each form of line that the direct reader takes, spaced as compilers print it.
%pair = type { i32, [4 x i64] }
%"class.a b" = type { ptr, %pair }
%ring = type { %ring }

@table = global [8 x i32] zeroinitializer, align 4

declare noundef nonnull ptr @make(i64)
declare i32 @print(ptr, ...)
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare i32 @llvm.smax.i32(i32, i32)
declare double @llvm.maxnum.f64(double, double)

define i32 @memory(ptr %p, i32* %typed, i64 %"an index") {
entry:
  %slot = alloca %"class.a b", align 8
  %row = alloca [4 x i64], align 16, !dbg !0
  %0 = load i32, i32* %typed, align 4, !dbg !0, !tbaa !1
  %1 = load i8, ptr %p, align 1, !tbaa !1, !range !2, !noundef !3, !alias.scope !3
  %field = getelementptr inbounds nuw %"class.a b", ptr %slot, i32 0, i32 1, i32 1, i64 %"an index"
  %a.name.that.is.longer.than.two.chunks.i = getelementptr i8, ptr @table, i64 -4, !dbg !0
  store i64 4294967296, ptr %field, align 8
  store ptr null, ptr %a.name.that.is.longer.than.two.chunks.i, align 8
  store <2 x i32> <i32 1, i32 2>, ptr %row, align 16
  store double -1.500000e+00, ptr @table, align 8
    #dbg_value(i32 %0, !0, !DIExpression(DW_OP_plus_uconst, 4), !0)
  call void @llvm.dbg.value(metadata i32 %0, metadata !0, metadata !DIExpression()), !dbg !0
  ret i32 %0
}

define void @arithmetic(i32 %0, float %1, <2 x i32> %2) {
  br label %4

4:                                                ; preds = %4, %3
  %5 = phi i32 [ %7, %4 ], [ undef, %3 ]
  %6 = phi fast float [ 0x3FF0000000000000, %3 ], [ %8, %4 ], !dbg !0
  %7 = add nuw nsw i32 %5, 1
  %8 = fmul nnan float %6, %1
  %9 = icmp samesign ult i32 %7, %0
  %10 = fcmp fast oeq float %8, 0.000000e+00
  %11 = select i1 %9, i1 %10, i1 false
  %12 = zext nneg i32 %7 to i128
  %13 = inttoptr i128 %12 to ptr
  %14 = icmp eq ptr %13, null
  %15 = shl <2 x i32> %2, splat (i32 3)
  %16 = lshr exact <2 x i32> %15, zeroinitializer
  br i1 %11, label %4, label %"the end", !llvm.loop !4

"the end":                                        ; preds = %4
  ret void, !dbg !0
}

define ptr @calls(ptr %f, i32 %n, double %x) personality ptr @print {
entry:
  %made = tail call noalias align 16 dereferenceable(8) ptr @make(i64 noundef 8) #0
  %printed = call i32 (ptr, ...) @print(ptr noundef nonnull captures(none) @table, i1 true)
  %most = call i32 @llvm.smax.i32(i32 %n, i32 poison)
  %larger = call nnan double @llvm.maxnum.f64(double %x, double 1.000000e+00)
  call fastcc void %f(ptr byval(%pair) %made)
  call i32 %f()
  %got = invoke noundef i32 %f(i32 signext %most) #0
          to label %done unwind label %pad, !dbg !0

done:
  ret ptr %made

pad:
  %caught = landingpad { ptr, i32 }
          cleanup
  ret ptr null
}

define void @without_size(%ring %ring, ptr %p) {
  store %ring %ring, ptr %p, align 8
  ret void
}

attributes #0 = { nounwind willreturn memory(read) }

!0 = !DILocation(line: 1, column: 2)
!1 = !{!3, !3, i64 0}
!2 = !{i8 0, i8 2}
!3 = !{}
!4 = distinct !{!4, !0, !5}
!5 = !{!"llvm.loop.mustprogress"}
