; ModuleID = 'names.cpp'
source_filename = "names.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.List = type { %struct.Base, %union.anon, [2 x [3 x i32]], %struct.List* }
%struct.Base = type { i16, i32 }
%union.anon = type { i64 }

@limit = dso_local global i64 0, align 8, !dbg !0
@declared = external global i32, align 4

; Function Attrs: mustprogress noinline optnone uwtable
define dso_local void @loads(%struct.List* noundef %0, %struct.List* noundef nonnull align 8 dereferenceable(48) %1, i32* noundef %2, i32** noundef %3, i64 noundef %4) #0 !dbg !14 {
  %6 = alloca %struct.List*, align 8
  %7 = alloca %struct.List*, align 8
  %8 = alloca i32*, align 8
  %9 = alloca i32**, align 8
  %10 = alloca i64, align 8
  store %struct.List* %0, %struct.List** %6, align 8
  call void @llvm.dbg.declare(metadata %struct.List** %6, metadata !47, metadata !DIExpression()), !dbg !48
  store %struct.List* %1, %struct.List** %7, align 8
  call void @llvm.dbg.declare(metadata %struct.List** %7, metadata !49, metadata !DIExpression()), !dbg !50
  store i32* %2, i32** %8, align 8
  call void @llvm.dbg.declare(metadata i32** %8, metadata !51, metadata !DIExpression()), !dbg !52
  store i32** %3, i32*** %9, align 8
  call void @llvm.dbg.declare(metadata i32*** %9, metadata !53, metadata !DIExpression()), !dbg !54
  store i64 %4, i64* %10, align 8
  call void @llvm.dbg.declare(metadata i64* %10, metadata !55, metadata !DIExpression()), !dbg !56
  %11 = load %struct.List*, %struct.List** %6, align 8, !dbg !57
  %12 = bitcast %struct.List* %11 to %struct.Base*, !dbg !58
  %13 = getelementptr inbounds %struct.Base, %struct.Base* %12, i32 0, i32 1, !dbg !58
  %14 = load i32, i32* %13, align 4, !dbg !58
  %15 = zext i32 %14 to i64, !dbg !57
  call void @use(i64 noundef %15), !dbg !59
  %16 = load %struct.List*, %struct.List** %7, align 8, !dbg !60
  %17 = getelementptr inbounds %struct.List, %struct.List* %16, i32 0, i32 3, !dbg !61
  %18 = load %struct.List*, %struct.List** %17, align 8, !dbg !61
  %19 = getelementptr inbounds %struct.List, %struct.List* %18, i32 0, i32 1, !dbg !62
  %20 = bitcast %union.anon* %19 to i64*, !dbg !62
  %21 = load i64, i64* %20, align 8, !dbg !62
  call void @use(i64 noundef %21), !dbg !63
  %22 = load %struct.List*, %struct.List** %7, align 8, !dbg !64
  %23 = getelementptr inbounds %struct.List, %struct.List* %22, i32 0, i32 2, !dbg !65
  %24 = getelementptr inbounds [2 x [3 x i32]], [2 x [3 x i32]]* %23, i64 0, i64 1, !dbg !64
  %25 = load i64, i64* %10, align 8, !dbg !66
  %26 = getelementptr inbounds [3 x i32], [3 x i32]* %24, i64 0, i64 %25, !dbg !64
  %27 = load i32, i32* %26, align 4, !dbg !64
  %28 = sext i32 %27 to i64, !dbg !64
  call void @use(i64 noundef %28), !dbg !67
  %29 = load %struct.List*, %struct.List** %6, align 8, !dbg !68
  %30 = getelementptr inbounds %struct.List, %struct.List* %29, i64 2, !dbg !68
  %31 = getelementptr inbounds %struct.List, %struct.List* %30, i32 0, i32 1, !dbg !69
  %32 = bitcast %union.anon* %31 to i8*, !dbg !69
  %33 = load i8, i8* %32, align 8, !dbg !69
  %34 = sext i8 %33 to i64, !dbg !68
  call void @use(i64 noundef %34), !dbg !70
  %35 = load i32*, i32** %8, align 8, !dbg !71
  %36 = getelementptr inbounds i32, i32* %35, i64 3, !dbg !71
  %37 = load i32, i32* %36, align 4, !dbg !71
  %38 = sext i32 %37 to i64, !dbg !71
  call void @use(i64 noundef %38), !dbg !72
  %39 = load i32*, i32** %8, align 8, !dbg !73
  %40 = load i64, i64* %10, align 8, !dbg !74
  %41 = getelementptr inbounds i32, i32* %39, i64 %40, !dbg !73
  %42 = load i32, i32* %41, align 4, !dbg !73
  %43 = sext i32 %42 to i64, !dbg !73
  call void @use(i64 noundef %43), !dbg !75
  %44 = load i32**, i32*** %9, align 8, !dbg !76
  %45 = load i32*, i32** %44, align 8, !dbg !77
  %46 = load i32, i32* %45, align 4, !dbg !78
  %47 = sext i32 %46 to i64, !dbg !78
  call void @use(i64 noundef %47), !dbg !79
  %48 = load i64, i64* @limit, align 8, !dbg !80
  call void @use(i64 noundef %48), !dbg !81
  %49 = load i32, i32* @declared, align 4, !dbg !82
  %50 = sext i32 %49 to i64, !dbg !82
  call void @use(i64 noundef %50), !dbg !83
  %51 = load %struct.List*, %struct.List** %7, align 8, !dbg !84
  %52 = getelementptr inbounds %struct.List, %struct.List* %51, i32 0, i32 3, !dbg !85
  %53 = load %struct.List*, %struct.List** %52, align 8, !dbg !85
  %54 = bitcast %struct.List* %53 to %struct.Base*, !dbg !86
  %55 = call noundef i32 @_ZL6lengthRK4Base(%struct.Base* noundef nonnull align 4 dereferenceable(8) %54), !dbg !87
  %56 = zext i32 %55 to i64, !dbg !87
  call void @use(i64 noundef %56), !dbg !88
  ret void, !dbg !89
}

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.declare(metadata, metadata, metadata) #1

declare void @use(i64 noundef) #2

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define internal noundef i32 @_ZL6lengthRK4Base(%struct.Base* noundef nonnull align 4 dereferenceable(8) %0) #3 !dbg !90 {
  %2 = alloca %struct.Base*, align 8
  store %struct.Base* %0, %struct.Base** %2, align 8
  call void @llvm.dbg.declare(metadata %struct.Base** %2, metadata !95, metadata !DIExpression()), !dbg !96
  %3 = load %struct.Base*, %struct.Base** %2, align 8, !dbg !97
  %4 = getelementptr inbounds %struct.Base, %struct.Base* %3, i32 0, i32 1, !dbg !98
  %5 = load i32, i32* %4, align 4, !dbg !98
  ret i32 %5, !dbg !99
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define dso_local i32 @loops(i32* noundef %0, i32 noundef %1) #3 !dbg !100 {
  %3 = alloca i32*, align 8
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  store i32* %0, i32** %3, align 8
  call void @llvm.dbg.declare(metadata i32** %3, metadata !103, metadata !DIExpression()), !dbg !104
  store i32 %1, i32* %4, align 4
  call void @llvm.dbg.declare(metadata i32* %4, metadata !105, metadata !DIExpression()), !dbg !106
  call void @llvm.dbg.declare(metadata i32* %5, metadata !107, metadata !DIExpression()), !dbg !108
  store i32 1, i32* %5, align 4, !dbg !108
  call void @llvm.dbg.declare(metadata i32* %6, metadata !109, metadata !DIExpression()), !dbg !111
  store i32 0, i32* %6, align 4, !dbg !111
  br label %7, !dbg !112

7:                                                ; preds = %21, %2
  %8 = load i32, i32* %6, align 4, !dbg !113
  %9 = load i32, i32* %4, align 4, !dbg !115
  %10 = icmp ult i32 %8, %9, !dbg !116
  br i1 %10, label %11, label %24, !dbg !117

11:                                               ; preds = %7
  %12 = load i32, i32* %5, align 4, !dbg !118
  %13 = load i32, i32* %5, align 4, !dbg !119
  %14 = mul nsw i32 %12, %13, !dbg !120
  %15 = load i32*, i32** %3, align 8, !dbg !121
  %16 = load i32, i32* %6, align 4, !dbg !122
  %17 = zext i32 %16 to i64, !dbg !121
  %18 = getelementptr inbounds i32, i32* %15, i64 %17, !dbg !121
  %19 = load i32, i32* %18, align 4, !dbg !121
  %20 = add nsw i32 %14, %19, !dbg !123
  store i32 %20, i32* %5, align 4, !dbg !124
  br label %21, !dbg !125

21:                                               ; preds = %11
  %22 = load i32, i32* %6, align 4, !dbg !126
  %23 = add i32 %22, 1, !dbg !126
  store i32 %23, i32* %6, align 4, !dbg !126
  br label %7, !dbg !127, !llvm.loop !128

24:                                               ; preds = %7
  %25 = load i32, i32* %5, align 4, !dbg !131
  ret i32 %25, !dbg !132
}

attributes #0 = { mustprogress noinline optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #2 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { mustprogress noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!6, !7, !8, !9, !10, !11, !12}
!llvm.ident = !{!13}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "limit", scope: !2, file: !3, line: 7, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, producer: "Debian clang version 14.0.6", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "names.cpp", directory: "/project", checksumkind: CSK_MD5, checksum: "d29d6d9d78c7e5931c7ea57aa2d4b810")
!4 = !{!0}
!5 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!6 = !{i32 7, !"Dwarf Version", i32 5}
!7 = !{i32 2, !"Debug Info Version", i32 3}
!8 = !{i32 1, !"wchar_size", i32 4}
!9 = !{i32 7, !"PIC Level", i32 2}
!10 = !{i32 7, !"PIE Level", i32 2}
!11 = !{i32 7, !"uwtable", i32 1}
!12 = !{i32 7, !"frame-pointer", i32 2}
!13 = !{!"Debian clang version 14.0.6"}
!14 = distinct !DISubprogram(name: "loads", scope: !3, file: !3, line: 12, type: !15, scopeLine: 12, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !46)
!15 = !DISubroutineType(types: !16)
!16 = !{null, !17, !43, !44, !45, !5}
!17 = !DIDerivedType(tag: DW_TAG_typedef, name: "Handle", file: !3, line: 5, baseType: !18)
!18 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !19, size: 64)
!19 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !20)
!20 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "List", file: !3, line: 4, size: 384, flags: DIFlagTypePassByValue, elements: !21, identifier: "_ZTS4List")
!21 = !{!22, !29, !35, !41}
!22 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !20, baseType: !23, extraData: i32 0)
!23 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Base", file: !3, line: 3, size: 64, flags: DIFlagTypePassByValue, elements: !24, identifier: "_ZTS4Base")
!24 = !{!25, !27}
!25 = !DIDerivedType(tag: DW_TAG_member, name: "tag", scope: !23, file: !3, line: 3, baseType: !26, size: 16)
!26 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!27 = !DIDerivedType(tag: DW_TAG_member, name: "len", scope: !23, file: !3, line: 3, baseType: !28, size: 32, offset: 32)
!28 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!29 = !DIDerivedType(tag: DW_TAG_member, scope: !20, file: !3, line: 4, baseType: !30, size: 64, offset: 64)
!30 = distinct !DICompositeType(tag: DW_TAG_union_type, scope: !20, file: !3, line: 4, size: 64, flags: DIFlagExportSymbols | DIFlagTypePassByValue, elements: !31, identifier: "_ZTSN4ListUt_E")
!31 = !{!32, !33}
!32 = !DIDerivedType(tag: DW_TAG_member, name: "key", scope: !30, file: !3, line: 4, baseType: !5, size: 64)
!33 = !DIDerivedType(tag: DW_TAG_member, name: "letter", scope: !30, file: !3, line: 4, baseType: !34, size: 8)
!34 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!35 = !DIDerivedType(tag: DW_TAG_member, name: "grid", scope: !20, file: !3, line: 4, baseType: !36, size: 192, offset: 128)
!36 = !DICompositeType(tag: DW_TAG_array_type, baseType: !37, size: 192, elements: !38)
!37 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!38 = !{!39, !40}
!39 = !DISubrange(count: 2)
!40 = !DISubrange(count: 3)
!41 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !20, file: !3, line: 4, baseType: !42, size: 64, offset: 320)
!42 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !20, size: 64)
!43 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !20, size: 64)
!44 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !37, size: 64)
!45 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !44, size: 64)
!46 = !{}
!47 = !DILocalVariable(name: "s", arg: 1, scope: !14, file: !3, line: 12, type: !17)
!48 = !DILocation(line: 12, column: 19, scope: !14)
!49 = !DILocalVariable(name: "r", arg: 2, scope: !14, file: !3, line: 12, type: !43)
!50 = !DILocation(line: 12, column: 28, scope: !14)
!51 = !DILocalVariable(name: "a", arg: 3, scope: !14, file: !3, line: 12, type: !44)
!52 = !DILocation(line: 12, column: 36, scope: !14)
!53 = !DILocalVariable(name: "pp", arg: 4, scope: !14, file: !3, line: 12, type: !45)
!54 = !DILocation(line: 12, column: 45, scope: !14)
!55 = !DILocalVariable(name: "i", arg: 5, scope: !14, file: !3, line: 12, type: !5)
!56 = !DILocation(line: 12, column: 54, scope: !14)
!57 = !DILocation(line: 13, column: 7, scope: !14)
!58 = !DILocation(line: 13, column: 10, scope: !14)
!59 = !DILocation(line: 13, column: 3, scope: !14)
!60 = !DILocation(line: 13, column: 20, scope: !14)
!61 = !DILocation(line: 13, column: 22, scope: !14)
!62 = !DILocation(line: 13, column: 28, scope: !14)
!63 = !DILocation(line: 13, column: 16, scope: !14)
!64 = !DILocation(line: 13, column: 38, scope: !14)
!65 = !DILocation(line: 13, column: 40, scope: !14)
!66 = !DILocation(line: 13, column: 48, scope: !14)
!67 = !DILocation(line: 13, column: 34, scope: !14)
!68 = !DILocation(line: 13, column: 57, scope: !14)
!69 = !DILocation(line: 13, column: 62, scope: !14)
!70 = !DILocation(line: 13, column: 53, scope: !14)
!71 = !DILocation(line: 14, column: 7, scope: !14)
!72 = !DILocation(line: 14, column: 3, scope: !14)
!73 = !DILocation(line: 14, column: 18, scope: !14)
!74 = !DILocation(line: 14, column: 20, scope: !14)
!75 = !DILocation(line: 14, column: 14, scope: !14)
!76 = !DILocation(line: 14, column: 31, scope: !14)
!77 = !DILocation(line: 14, column: 30, scope: !14)
!78 = !DILocation(line: 14, column: 29, scope: !14)
!79 = !DILocation(line: 14, column: 25, scope: !14)
!80 = !DILocation(line: 14, column: 40, scope: !14)
!81 = !DILocation(line: 14, column: 36, scope: !14)
!82 = !DILocation(line: 14, column: 52, scope: !14)
!83 = !DILocation(line: 14, column: 48, scope: !14)
!84 = !DILocation(line: 14, column: 75, scope: !14)
!85 = !DILocation(line: 14, column: 77, scope: !14)
!86 = !DILocation(line: 14, column: 74, scope: !14)
!87 = !DILocation(line: 14, column: 67, scope: !14)
!88 = !DILocation(line: 14, column: 63, scope: !14)
!89 = !DILocation(line: 15, column: 1, scope: !14)
!90 = distinct !DISubprogram(name: "length", linkageName: "_ZL6lengthRK4Base", scope: !3, file: !3, line: 9, type: !91, scopeLine: 9, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !46)
!91 = !DISubroutineType(types: !92)
!92 = !{!28, !93}
!93 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !94, size: 64)
!94 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !23)
!95 = !DILocalVariable(name: "base", arg: 1, scope: !90, file: !3, line: 9, type: !93)
!96 = !DILocation(line: 9, column: 43, scope: !90)
!97 = !DILocation(line: 9, column: 58, scope: !90)
!98 = !DILocation(line: 9, column: 63, scope: !90)
!99 = !DILocation(line: 9, column: 51, scope: !90)
!100 = distinct !DISubprogram(name: "loops", scope: !3, file: !3, line: 16, type: !101, scopeLine: 16, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !46)
!101 = !DISubroutineType(types: !102)
!102 = !{!37, !44, !28}
!103 = !DILocalVariable(name: "a", arg: 1, scope: !100, file: !3, line: 16, type: !44)
!104 = !DILocation(line: 16, column: 16, scope: !100)
!105 = !DILocalVariable(name: "n", arg: 2, scope: !100, file: !3, line: 16, type: !28)
!106 = !DILocation(line: 16, column: 28, scope: !100)
!107 = !DILocalVariable(name: "sum", scope: !100, file: !3, line: 17, type: !37)
!108 = !DILocation(line: 17, column: 7, scope: !100)
!109 = !DILocalVariable(name: "k", scope: !110, file: !3, line: 18, type: !28)
!110 = distinct !DILexicalBlock(scope: !100, file: !3, line: 18, column: 3)
!111 = !DILocation(line: 18, column: 17, scope: !110)
!112 = !DILocation(line: 18, column: 8, scope: !110)
!113 = !DILocation(line: 18, column: 24, scope: !114)
!114 = distinct !DILexicalBlock(scope: !110, file: !3, line: 18, column: 3)
!115 = !DILocation(line: 18, column: 28, scope: !114)
!116 = !DILocation(line: 18, column: 26, scope: !114)
!117 = !DILocation(line: 18, column: 3, scope: !110)
!118 = !DILocation(line: 19, column: 11, scope: !114)
!119 = !DILocation(line: 19, column: 17, scope: !114)
!120 = !DILocation(line: 19, column: 15, scope: !114)
!121 = !DILocation(line: 19, column: 23, scope: !114)
!122 = !DILocation(line: 19, column: 25, scope: !114)
!123 = !DILocation(line: 19, column: 21, scope: !114)
!124 = !DILocation(line: 19, column: 9, scope: !114)
!125 = !DILocation(line: 19, column: 5, scope: !114)
!126 = !DILocation(line: 18, column: 32, scope: !114)
!127 = !DILocation(line: 18, column: 3, scope: !114)
!128 = distinct !{!128, !117, !129, !130}
!129 = !DILocation(line: 19, column: 26, scope: !110)
!130 = !{!"llvm.loop.mustprogress"}
!131 = !DILocation(line: 20, column: 10, scope: !100)
!132 = !DILocation(line: 20, column: 3, scope: !100)
