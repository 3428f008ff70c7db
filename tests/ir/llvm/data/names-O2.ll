; ModuleID = 'names.cpp'
source_filename = "names.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@limit = dso_local local_unnamed_addr global i64 0, align 8, !dbg !0
@declared = external local_unnamed_addr global i32, align 4

; Function Attrs: mustprogress uwtable
define dso_local void @loads(ptr noundef readonly captures(none) %0, ptr noundef nonnull readonly align 8 captures(none) dereferenceable(48) %1, ptr noundef readonly captures(none) %2, ptr noundef readonly captures(none) %3, i64 noundef %4) local_unnamed_addr #0 !dbg !18 {
    #dbg_value(ptr %0, !51, !DIExpression(), !56)
    #dbg_value(ptr %1, !52, !DIExpression(), !56)
    #dbg_value(ptr %2, !53, !DIExpression(), !56)
    #dbg_value(ptr %3, !54, !DIExpression(), !56)
    #dbg_value(i64 %4, !55, !DIExpression(), !56)
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 4, !dbg !57
  %7 = load i32, ptr %6, align 4, !dbg !57, !tbaa !58
  %8 = zext i32 %7 to i64, !dbg !61
  tail call void @use(i64 noundef %8), !dbg !62
  %9 = getelementptr inbounds nuw i8, ptr %1, i64 40, !dbg !63
  %10 = load ptr, ptr %9, align 8, !dbg !63, !tbaa !64
  %11 = getelementptr inbounds nuw i8, ptr %10, i64 8, !dbg !68
  %12 = load i64, ptr %11, align 8, !dbg !68, !tbaa !69
  tail call void @use(i64 noundef %12), !dbg !70
  %13 = getelementptr inbounds nuw i8, ptr %1, i64 28, !dbg !71
  %14 = getelementptr inbounds i32, ptr %13, i64 %4, !dbg !71
  %15 = load i32, ptr %14, align 4, !dbg !71, !tbaa !14
  %16 = sext i32 %15 to i64, !dbg !71
  tail call void @use(i64 noundef %16), !dbg !72
  %17 = getelementptr inbounds nuw i8, ptr %0, i64 104, !dbg !73
  %18 = load i8, ptr %17, align 8, !dbg !73, !tbaa !69
  %19 = sext i8 %18 to i64, !dbg !74
  tail call void @use(i64 noundef %19), !dbg !75
  %20 = getelementptr inbounds nuw i8, ptr %2, i64 12, !dbg !76
  %21 = load i32, ptr %20, align 4, !dbg !76, !tbaa !14
  %22 = sext i32 %21 to i64, !dbg !76
  tail call void @use(i64 noundef %22), !dbg !77
  %23 = getelementptr inbounds i32, ptr %2, i64 %4, !dbg !78
  %24 = load i32, ptr %23, align 4, !dbg !78, !tbaa !14
  %25 = sext i32 %24 to i64, !dbg !78
  tail call void @use(i64 noundef %25), !dbg !79
  %26 = load ptr, ptr %3, align 8, !dbg !80, !tbaa !81
  %27 = load i32, ptr %26, align 4, !dbg !83, !tbaa !14
  %28 = sext i32 %27 to i64, !dbg !83
  tail call void @use(i64 noundef %28), !dbg !84
  %29 = load i64, ptr @limit, align 8, !dbg !85, !tbaa !86
  tail call void @use(i64 noundef %29), !dbg !88
  %30 = load i32, ptr @declared, align 4, !dbg !89, !tbaa !14
  %31 = sext i32 %30 to i64, !dbg !89
  tail call void @use(i64 noundef %31), !dbg !90
  %32 = load ptr, ptr %9, align 8, !dbg !91, !tbaa !64
    #dbg_value(ptr %32, !92, !DIExpression(), !99)
  %33 = getelementptr inbounds nuw i8, ptr %32, i64 4, !dbg !101
  %34 = load i32, ptr %33, align 4, !dbg !102, !tbaa !58
  %35 = zext i32 %34 to i64, !dbg !103
  tail call void @use(i64 noundef %35), !dbg !104
  ret void, !dbg !105
}

declare !dbg !106 void @use(i64 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local i32 @loops(ptr noundef readonly captures(none) %0, i32 noundef %1) local_unnamed_addr #2 !dbg !109 {
    #dbg_value(ptr %0, !113, !DIExpression(), !118)
    #dbg_value(i32 %1, !114, !DIExpression(), !118)
    #dbg_value(i32 1, !115, !DIExpression(), !118)
    #dbg_value(i32 0, !116, !DIExpression(), !119)
  %3 = icmp eq i32 %1, 0, !dbg !120
  br i1 %3, label %27, label %4, !dbg !122

4:                                                ; preds = %2
  %5 = zext i32 %1 to i64, !dbg !123
  %6 = and i64 %5, 3, !dbg !124
  %7 = icmp ult i32 %1, 4, !dbg !124
  br i1 %7, label %12, label %8, !dbg !124

8:                                                ; preds = %4
  %9 = and i64 %5, 4294967292, !dbg !124
  br label %29, !dbg !124

10:                                               ; preds = %29
  %11 = icmp eq i64 %6, 0, !dbg !124
  br i1 %11, label %27, label %12, !dbg !124

12:                                               ; preds = %10, %4
  %13 = phi i64 [ 0, %4 ], [ %52, %10 ]
  %14 = phi i32 [ 1, %4 ], [ %51, %10 ]
  %15 = icmp ne i64 %6, 0, !dbg !125
  tail call void @llvm.assume(i1 %15), !dbg !125
  br label %16, !dbg !125

16:                                               ; preds = %16, %12
  %17 = phi i64 [ %13, %12 ], [ %24, %16 ]
  %18 = phi i32 [ %14, %12 ], [ %23, %16 ]
  %19 = phi i64 [ 0, %12 ], [ %25, %16 ]
    #dbg_value(i64 %17, !116, !DIExpression(), !119)
    #dbg_value(i32 %18, !115, !DIExpression(), !118)
  %20 = mul nsw i32 %18, %18, !dbg !126
  %21 = getelementptr inbounds nuw i32, ptr %0, i64 %17, !dbg !127
  %22 = load i32, ptr %21, align 4, !dbg !127, !tbaa !14
  %23 = add nsw i32 %22, %20, !dbg !128
    #dbg_value(i32 %23, !115, !DIExpression(), !118)
  %24 = add nuw nsw i64 %17, 1, !dbg !129
    #dbg_value(i64 %24, !116, !DIExpression(), !119)
  %25 = add i64 %19, 1, !dbg !130
  %26 = icmp eq i64 %25, %6, !dbg !130
  br i1 %26, label %27, label %16, !dbg !130, !llvm.loop !131

27:                                               ; preds = %10, %16, %2
  %28 = phi i32 [ 1, %2 ], [ %51, %10 ], [ %23, %16 ], !dbg !118
  ret i32 %28, !dbg !133

29:                                               ; preds = %29, %8
  %30 = phi i64 [ 0, %8 ], [ %52, %29 ]
  %31 = phi i32 [ 1, %8 ], [ %51, %29 ]
  %32 = phi i64 [ 0, %8 ], [ %53, %29 ]
    #dbg_value(i64 %30, !116, !DIExpression(), !119)
    #dbg_value(i32 %31, !115, !DIExpression(), !118)
  %33 = mul nsw i32 %31, %31, !dbg !126
  %34 = getelementptr inbounds nuw i32, ptr %0, i64 %30, !dbg !127
  %35 = load i32, ptr %34, align 4, !dbg !127, !tbaa !14
  %36 = add nsw i32 %35, %33, !dbg !134
    #dbg_value(i32 %36, !115, !DIExpression(), !118)
    #dbg_value(i64 %30, !116, !DIExpression(DW_OP_constu, 1, DW_OP_or, DW_OP_stack_value), !119)
  %37 = mul nsw i32 %36, %36, !dbg !126
  %38 = getelementptr inbounds nuw i32, ptr %0, i64 %30, !dbg !127
  %39 = getelementptr inbounds nuw i8, ptr %38, i64 4, !dbg !127
  %40 = load i32, ptr %39, align 4, !dbg !127, !tbaa !14
  %41 = add nsw i32 %40, %37, !dbg !135
    #dbg_value(i32 %41, !115, !DIExpression(), !118)
    #dbg_value(i64 %30, !116, !DIExpression(DW_OP_constu, 2, DW_OP_or, DW_OP_stack_value), !119)
  %42 = mul nsw i32 %41, %41, !dbg !126
  %43 = getelementptr inbounds nuw i32, ptr %0, i64 %30, !dbg !127
  %44 = getelementptr inbounds nuw i8, ptr %43, i64 8, !dbg !127
  %45 = load i32, ptr %44, align 4, !dbg !127, !tbaa !14
  %46 = add nsw i32 %45, %42, !dbg !136
    #dbg_value(i32 %46, !115, !DIExpression(), !118)
    #dbg_value(i64 %30, !116, !DIExpression(DW_OP_constu, 3, DW_OP_or, DW_OP_stack_value), !119)
  %47 = mul nsw i32 %46, %46, !dbg !126
  %48 = getelementptr inbounds nuw i32, ptr %0, i64 %30, !dbg !127
  %49 = getelementptr inbounds nuw i8, ptr %48, i64 12, !dbg !127
  %50 = load i32, ptr %49, align 4, !dbg !127, !tbaa !14
  %51 = add nsw i32 %50, %47, !dbg !137
    #dbg_value(i32 %51, !115, !DIExpression(), !118)
  %52 = add nuw nsw i64 %30, 4, !dbg !138
    #dbg_value(i64 %52, !116, !DIExpression(), !119)
  %53 = add i64 %32, 4, !dbg !139
  %54 = icmp eq i64 %53, %9, !dbg !139
  br i1 %54, label %10, label %29, !dbg !139, !llvm.loop !140
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #3

attributes #0 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!6, !7, !8, !9, !10, !11, !12}
!llvm.ident = !{!13}
!llvm.errno.tbaa = !{!14}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "limit", scope: !2, file: !3, line: 7, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "names.cpp", directory: "/project", checksumkind: CSK_MD5, checksum: "d29d6d9d78c7e5931c7ea57aa2d4b810")
!4 = !{!0}
!5 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!6 = !{i32 7, !"Dwarf Version", i32 5}
!7 = !{i32 2, !"Debug Info Version", i32 3}
!8 = !{i32 1, !"wchar_size", i32 4}
!9 = !{i32 8, !"PIC Level", i32 2}
!10 = !{i32 7, !"PIE Level", i32 2}
!11 = !{i32 7, !"uwtable", i32 2}
!12 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!13 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!14 = !{!15, !15, i64 0}
!15 = !{!"int", !16, i64 0}
!16 = !{!"omnipotent char", !17, i64 0}
!17 = !{!"Simple C++ TBAA"}
!18 = distinct !DISubprogram(name: "loads", scope: !3, file: !3, line: 12, type: !19, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !50, keyInstructions: true)
!19 = !DISubroutineType(types: !20)
!20 = !{null, !21, !47, !48, !49, !5}
!21 = !DIDerivedType(tag: DW_TAG_typedef, name: "Handle", file: !3, line: 5, baseType: !22)
!22 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !23, size: 64)
!23 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !24)
!24 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "List", file: !3, line: 4, size: 384, flags: DIFlagTypePassByValue, elements: !25, identifier: "_ZTS4List")
!25 = !{!26, !33, !39, !45}
!26 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !24, baseType: !27, extraData: i32 0)
!27 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Base", file: !3, line: 3, size: 64, flags: DIFlagTypePassByValue, elements: !28, identifier: "_ZTS4Base")
!28 = !{!29, !31}
!29 = !DIDerivedType(tag: DW_TAG_member, name: "tag", scope: !27, file: !3, line: 3, baseType: !30, size: 16)
!30 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!31 = !DIDerivedType(tag: DW_TAG_member, name: "len", scope: !27, file: !3, line: 3, baseType: !32, size: 32, offset: 32)
!32 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!33 = !DIDerivedType(tag: DW_TAG_member, scope: !24, file: !3, line: 4, baseType: !34, size: 64, offset: 64)
!34 = distinct !DICompositeType(tag: DW_TAG_union_type, scope: !24, file: !3, line: 4, size: 64, flags: DIFlagExportSymbols | DIFlagTypePassByValue, elements: !35, identifier: "_ZTSN4ListUt_E")
!35 = !{!36, !37}
!36 = !DIDerivedType(tag: DW_TAG_member, name: "key", scope: !34, file: !3, line: 4, baseType: !5, size: 64)
!37 = !DIDerivedType(tag: DW_TAG_member, name: "letter", scope: !34, file: !3, line: 4, baseType: !38, size: 8)
!38 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!39 = !DIDerivedType(tag: DW_TAG_member, name: "grid", scope: !24, file: !3, line: 4, baseType: !40, size: 192, offset: 128)
!40 = !DICompositeType(tag: DW_TAG_array_type, baseType: !41, size: 192, elements: !42)
!41 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!42 = !{!43, !44}
!43 = !DISubrange(count: 2)
!44 = !DISubrange(count: 3)
!45 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !24, file: !3, line: 4, baseType: !46, size: 64, offset: 320)
!46 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !24, size: 64)
!47 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !24, size: 64)
!48 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !41, size: 64)
!49 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !48, size: 64)
!50 = !{!51, !52, !53, !54, !55}
!51 = !DILocalVariable(name: "s", arg: 1, scope: !18, file: !3, line: 12, type: !21)
!52 = !DILocalVariable(name: "r", arg: 2, scope: !18, file: !3, line: 12, type: !47)
!53 = !DILocalVariable(name: "a", arg: 3, scope: !18, file: !3, line: 12, type: !48)
!54 = !DILocalVariable(name: "pp", arg: 4, scope: !18, file: !3, line: 12, type: !49)
!55 = !DILocalVariable(name: "i", arg: 5, scope: !18, file: !3, line: 12, type: !5)
!56 = !DILocation(line: 0, scope: !18)
!57 = !DILocation(line: 13, column: 10, scope: !18)
!58 = !{!59, !15, i64 4}
!59 = !{!"_ZTS4Base", !60, i64 0, !15, i64 4}
!60 = !{!"short", !16, i64 0}
!61 = !DILocation(line: 13, column: 7, scope: !18)
!62 = !DILocation(line: 13, column: 3, scope: !18)
!63 = !DILocation(line: 13, column: 22, scope: !18)
!64 = !{!65, !66, i64 40}
!65 = !{!"_ZTS4List", !59, i64 0, !16, i64 8, !16, i64 16, !66, i64 40}
!66 = !{!"p1 _ZTS4List", !67, i64 0}
!67 = !{!"any pointer", !16, i64 0}
!68 = !DILocation(line: 13, column: 28, scope: !18)
!69 = !{!16, !16, i64 0}
!70 = !DILocation(line: 13, column: 16, scope: !18)
!71 = !DILocation(line: 13, column: 38, scope: !18)
!72 = !DILocation(line: 13, column: 34, scope: !18)
!73 = !DILocation(line: 13, column: 62, scope: !18)
!74 = !DILocation(line: 13, column: 57, scope: !18)
!75 = !DILocation(line: 13, column: 53, scope: !18)
!76 = !DILocation(line: 14, column: 7, scope: !18)
!77 = !DILocation(line: 14, column: 3, scope: !18)
!78 = !DILocation(line: 14, column: 18, scope: !18)
!79 = !DILocation(line: 14, column: 14, scope: !18)
!80 = !DILocation(line: 14, column: 30, scope: !18)
!81 = !{!82, !82, i64 0}
!82 = !{!"p1 int", !67, i64 0}
!83 = !DILocation(line: 14, column: 29, scope: !18)
!84 = !DILocation(line: 14, column: 25, scope: !18)
!85 = !DILocation(line: 14, column: 40, scope: !18)
!86 = !{!87, !87, i64 0}
!87 = !{!"long", !16, i64 0}
!88 = !DILocation(line: 14, column: 36, scope: !18)
!89 = !DILocation(line: 14, column: 52, scope: !18)
!90 = !DILocation(line: 14, column: 48, scope: !18)
!91 = !DILocation(line: 14, column: 77, scope: !18)
!92 = !DILocalVariable(name: "base", arg: 1, scope: !93, file: !3, line: 9, type: !96)
!93 = distinct !DISubprogram(name: "length", linkageName: "_ZL6lengthRK4Base", scope: !3, file: !3, line: 9, type: !94, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !98, keyInstructions: true)
!94 = !DISubroutineType(types: !95)
!95 = !{!32, !96}
!96 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !97, size: 64)
!97 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !27)
!98 = !{!92}
!99 = !DILocation(line: 0, scope: !93, inlinedAt: !100)
!100 = distinct !DILocation(line: 14, column: 67, scope: !18)
!101 = !DILocation(line: 9, column: 63, scope: !93, inlinedAt: !100)
!102 = !DILocation(line: 9, column: 63, scope: !93, inlinedAt: !100, atomGroup: 1, atomRank: 2)
!103 = !DILocation(line: 14, column: 67, scope: !18)
!104 = !DILocation(line: 14, column: 63, scope: !18)
!105 = !DILocation(line: 15, column: 1, scope: !18, atomGroup: 1, atomRank: 1)
!106 = !DISubprogram(name: "use", scope: !3, file: !3, line: 11, type: !107, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!107 = !DISubroutineType(types: !108)
!108 = !{null, !5}
!109 = distinct !DISubprogram(name: "loops", scope: !3, file: !3, line: 16, type: !110, scopeLine: 16, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !112, keyInstructions: true)
!110 = !DISubroutineType(types: !111)
!111 = !{!41, !48, !32}
!112 = !{!113, !114, !115, !116}
!113 = !DILocalVariable(name: "a", arg: 1, scope: !109, file: !3, line: 16, type: !48)
!114 = !DILocalVariable(name: "n", arg: 2, scope: !109, file: !3, line: 16, type: !32)
!115 = !DILocalVariable(name: "sum", scope: !109, file: !3, line: 17, type: !41)
!116 = !DILocalVariable(name: "k", scope: !117, file: !3, line: 18, type: !32)
!117 = distinct !DILexicalBlock(scope: !109, file: !3, line: 18, column: 3)
!118 = !DILocation(line: 0, scope: !109)
!119 = !DILocation(line: 0, scope: !117)
!120 = !DILocation(line: 18, column: 26, scope: !121, atomGroup: 10, atomRank: 1)
!121 = distinct !DILexicalBlock(scope: !117, file: !3, line: 18, column: 3)
!122 = !DILocation(line: 18, column: 3, scope: !117, atomGroup: 11, atomRank: 1)
!123 = !DILocation(line: 18, column: 26, scope: !121, atomGroup: 3, atomRank: 1)
!124 = !DILocation(line: 18, column: 3, scope: !117)
!125 = !DILocation(line: 18, column: 3, scope: !117, atomGroup: 4, atomRank: 1)
!126 = !DILocation(line: 19, column: 15, scope: !121)
!127 = !DILocation(line: 19, column: 23, scope: !121)
!128 = !DILocation(line: 19, column: 21, scope: !121, atomGroup: 12, atomRank: 2)
!129 = !DILocation(line: 18, column: 32, scope: !121, atomGroup: 13, atomRank: 2)
!130 = !DILocation(line: 18, column: 3, scope: !117, atomGroup: 15, atomRank: 1)
!131 = distinct !{!131, !132}
!132 = !{!"llvm.loop.unroll.disable"}
!133 = !DILocation(line: 20, column: 3, scope: !109, atomGroup: 9, atomRank: 1)
!134 = !DILocation(line: 19, column: 21, scope: !121, atomGroup: 5, atomRank: 2)
!135 = !DILocation(line: 19, column: 21, scope: !121, atomGroup: 16, atomRank: 2)
!136 = !DILocation(line: 19, column: 21, scope: !121, atomGroup: 20, atomRank: 2)
!137 = !DILocation(line: 19, column: 21, scope: !121, atomGroup: 24, atomRank: 2)
!138 = !DILocation(line: 18, column: 32, scope: !121, atomGroup: 25, atomRank: 2)
!139 = !DILocation(line: 18, column: 3, scope: !117, atomGroup: 27, atomRank: 1)
!140 = distinct !{!140, !124, !141, !142}
!141 = !DILocation(line: 19, column: 26, scope: !117)
!142 = !{!"llvm.loop.mustprogress"}
