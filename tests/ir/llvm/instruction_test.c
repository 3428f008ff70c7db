// What each instruction becomes.
#include "ir/llvm/listing.h"

typedef struct {
  const char *instructions, *listing;
} Case;

static const char prelude[] =
    "target datalayout = \"e-p1:32:32-p2:64:64:64:32-i64:64-f80:128-ni:3\"\n"
    "%pair = type { i8, i32 }\n"
    "%\"a b\" = type <{ i8, %pair, [3 x i16] }>\n"
    "%list = type { %list*, x86_fp80, i24 }\n"
    "@g = global [4 x i32] zeroinitializer\n"
    "declare void @unknown(...)\n"
    "declare range(i32 0, 9) i32 @reads(ptr) #0\n"
    "declare i32 @old(i8*) argmemonly readonly nounwind\n"
    "declare void @hidden() memory(inaccessiblemem: write) nounwind willreturn\n"
    "declare i32 @watches() memory(inaccessiblemem: read)\n"
    "declare i32 @errno() memory(errnomem: write)\n"
    "declare i32 @setjmp(ptr) returns_twice\n"
    "attributes #0 = { nounwind willreturn memory(argmem: read) \"a\"=\"}\" uwtable(sync) }\n"
    "!0 = !{i32 1, i32 3, i32 7, i32 10}\n"
    "define void @f(i32 %a, i64 %n, ptr %p, double %d, <2 x i32> %v) vscale_range(1,16) {\n";

static void check_cases(const Case *cases, size_t count) {
  TEST_ARENA(arena);
  for (const Case *c = cases; c < cases + count; c++) {
    Text input = {.arena = arena}, expected = {.arena = arena};
    text_format(&input, "%s%s\nret void\n}", prelude, c->instructions);
    text_format(&expected, "%%0: %%a %%n %%p %%d %%v\n%s%sRETURN\n", c->listing,
                *c->listing ? "\n" : "");
    const char *listing = function_listing(read_last_function(arena, text_str(&input).at));
    cr_expect(str_is(text_str(&expected), listing), "%s\ngave\n%s", c->instructions, listing);
  }
}

#define CASES(name, ...)                                                                           \
  Test(llvm_instruction, name) {                                                                   \
    static const Case cases[] = {__VA_ARGS__};                                                     \
    check_cases(cases, countof(cases));                                                            \
  }

// clang-format off
CASES(arithmetic,
  {"%r = add nuw nsw i32 %a, -1", "%r = ADD nsw nuw %a, 4294967295"},
  {"%r = or disjoint i32 u0xFF, %a", "%r = OR disjoint 255, %a"},
  {"%r = ashr exact i32 %a, 1", "%r = ASHR exact %a, 1"},
  {"%r = xor i1 true, false", "%r = XOR 1, 0"},
  {"%r = sub i130 -1, poison", "%r = SUB 1361129467683753853853498429727072845823, (POISON)"},
  {"%r = icmp samesign ult i32 %a, undef", "%r = ICMP nneg <6> %a, (UNDEF)"},
  {"%r = icmp eq ptr %p, null", "%r = ICMP <0> %p, 0"},
  {"%r = fcmp fast ult double %d, %d", "%r = FCMP <11> %d, %d"},
  {"%r = select i1 true, i32 %a, i32 2", "%r = SELECT 1, %a, 2"},
  {"%r = freeze i32 %a", "%r = FREEZE %a"},
  {"add i32 %a, 1 mul i32 %1, %1", "%1 = ADD %a, 1\n%2 = MUL %1, %1"},
  {"%900000 = add i32 %a, 1 mul i32 %900000, 2", "%900000 = ADD %a, 1\n%900001 = MUL %900000, 2"},
  {"%\"x y\" = add i32 %a, 1 %r = add i32 %\"x\\20y\", %\"a\"", "%\"x y\" = ADD %a, 1\n%r = ADD %\"x y\", %a"})

CASES(floats,
  {"%r = fneg double 1.000000e+00", "%r = FNEG 4607182418800017408"},
  {"%r = fneg double -1.000000e-01", "%r = FNEG 13815242216921733530"},
  {"%r = fneg double 0.1", "%r = FNEG 4591870180066957722"},
  {"%r = fneg float 0x3FB99999A0000000", "%r = FNEG 1036831949"},
  {"%r = fneg float -0.000000e+00", "%r = FNEG 2147483648"},
  {"%r = fneg half 0xH3C00", "%r = FNEG 15360"},
  {"%r = fneg x86_fp80 0xK3FFF8000000000000000", "%r = FNEG 302222231531620438900736"},
  {"%r = fneg fp128 0xL00000000000000010000000000000002", "%r = FNEG 36893488147419103233"},
  {"%r = fneg ppc_fp128 0xM00000000000000010000000000000002", "%r = FNEG (OTHER pure)"})

CASES(casts,
  {"%r = trunc nuw i64 %n to i8", "%r = TRUNC nuw %n"},
  {"%r = zext nneg i32 %a to i64", "%r = ZEXT nneg %a"},
  {"%r = ptrtoint ptr %p to i64", "%r = COPY %p"},
  {"%r = ptrtoint ptr %p to i32", "%r = TRUNC %p"},
  {"%r = inttoptr i32 %a to ptr", "%r = ZEXT %a"},
  {"%r = inttoptr i32 %a to i8 addrspace(1)*", "%r = COPY %a"},
  {"%r = inttoptr i64 %n to ptr addrspace(3)", "%r = OTHER pure %n"},
  {"%r = bitcast i8* %p to void (i32, ...)**", "%r = COPY %p"},
  {"%r = bitcast double %d to i64", "%r = BITCAST %d"},
  {"%r = bitcast <2 x i32> %v to i64", "%r = OTHER pure %v"},
  {"%r = addrspacecast ptr %p to ptr addrspace(1)", "%r = OTHER pure %p"})

CASES(addresses,
  {"%r = getelementptr i8, ptr %p, i64 %n", "%r = PTR_ADD %p, %n"},
  {"%r = getelementptr inbounds i32, ptr %p, i32 %a", "%r = PTR_ADD nsw inbounds %p, (MUL nsw (SEXT %a), 4)"},
  {"%r = getelementptr nuw i16, ptr addrspace(1) null, i64 %n", "%r = PTR_ADD nuw 0, (MUL nuw (TRUNC nuw %n), 2)"},
  {"%r = getelementptr %pair, ptr %p, i64 0, i32 0", "%r = COPY %p"},
  {"%r = getelementptr nusw %pair, ptr %p, i8 -1, i32 1", "%r = PTR_ADD nsw %p, 18446744073709551612"},
  {"%r = getelementptr %\"a b\", ptr %p, i64 1, i32 2, i64 %n", "%r = PTR_ADD (PTR_ADD %p, 24), (MUL %n, 2)"},
  {"%r = getelementptr %list, ptr %p, i64 %n, i32 2", "%r = PTR_ADD (PTR_ADD %p, (MUL %n, 48)), 32"},
  {"%r = getelementptr inbounds nuw [2 x i8], ptr %p, i64 4611686018427387903, i64 2", "%r = PTR_ADD nuw %p, 9223372036854775808"},
  {"%r = getelementptr <vscale x 4 x i32>, ptr %p, i64 1", "%r = OTHER pure %p, 1"},
  {"%r = getelementptr i32, ptr %p, <2 x i32> %v", "%r = OTHER pure %p, %v"},
  {"%r = getelementptr i32, ptr addrspace(2) null, i32 %a", "%r = OTHER pure 0, %a"})

CASES(constant_expressions,
  {"%r = load i32, i32* getelementptr inbounds ([4 x i32], [4 x i32]* @g, i64 0, i64 2)", "%r = LOAD <4> (PTR_ADD nsw inbounds @g, 8)"},
  {"%r = freeze i64 sub nsw (i64 ptrtoint (ptr @g to i64), i64 1)", "%r = FREEZE (SUB nsw (COPY @g), 1)"},
  {"%r = freeze i32 select (i1 icmp eq (ptr @g, ptr null), i32 1, i32 2)", "%r = FREEZE (SELECT (ICMP <0> @g, 0), 1, 2)"},
  {"%r = freeze ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @g, i32 8)", "%r = FREEZE (PTR_ADD nsw inbounds @g, 8)"},
  {"%r = freeze ptr blockaddress(@f, %0)", "%r = FREEZE (OTHER pure)"},
  {"%r = freeze %pair { i8 1, i32 2 }", "%r = FREEZE (OTHER pure)"})

CASES(vectors_and_aggregates,
  {"%r = add <2 x i32> splat (i32 3), <i32 4, i32 4>", "%r = ADD 3, 4"},
  {"%r = add <2 x i32> zeroinitializer, <i32 4, i32 poison>", "%r = ADD 0, (VECTOR 4, (POISON))"},
  {"%r = extractelement <2 x i32> %v, i64 1", "%r = EXTRACT_LANE %v, 1"},
  {"%r = insertelement <2 x i32> %v, i32 %a, i8 0", "%r = INSERT_LANE %v, %a, 0"},
  {"%s = shufflevector <2 x i32> %v, <2 x i32> %v, <3 x i32> zeroinitializer %r = freeze <3 x i32> %s", "%s = SHUFFLE %v, %v, 0\n%r = FREEZE %s"},
  {"%s = insertvalue %pair undef, i32 %a, 1 %t = insertvalue %pair %s, i8 5, 0 %r = extractvalue %pair %t, 1",
   "%s = INSERT_FIELD <1> (UNDEF), %a\n%t = INSERT_FIELD <0> %s, 5\n%r = COPY %a"},
  {"%s = insertvalue [1 x %pair] undef, i32 %a, 0, 1 %r = extractvalue [1 x %pair] %s, 0",
   "%s = OTHER pure (UNDEF), %a\n%r = EXTRACT_FIELD <0> %s"})

CASES(memory,
  {"%r = alloca %pair, i32 3, align 4", "%r = SLOT <24>"},
  {"%r = alloca i8, i64 %n", "%r = SLOT <0> %n"},
  {"%r = load i24, ptr %p, align 1", "%r = LOAD <3> %p"},
  {"%r = load atomic i32, ptr %p syncscope(\"x\") acquire, align 4", "%r = LOAD ordered <4> %p"},
  {"%r = load i32, ptr %p, !range !0, !noundef !{}", "%r [1, 9] defined = LOAD <4> %p"},
  {"%r = load ptr, ptr %p, !nonnull !{}, !align !{i64 8}", "%r [1, 18446744073709551615] align 8 = LOAD <8> %p"},
  {"store volatile <2 x i32> %v, ptr @g", "STORE ordered <8> %v, @g"},
  {"fence seq_cst", "OTHER ordered returns"},
  {"%r = atomicrmw volatile add ptr %p, i32 1 monotonic, align 4", "%r = OTHER ordered returns %p, 1"},
  {"%s = cmpxchg weak ptr %p, i32 0, i32 %a acq_rel monotonic %r = extractvalue { i32, i1 } %s, 1",
   "%s = OTHER ordered returns %p, 0, %a\n%r = EXTRACT_FIELD <1> %s"},
  {"%r = va_arg ptr %p, i32", "%r = OTHER returns %p"})

CASES(calls,
  {"tail call fastcc void (...) @unknown(i32 noundef signext %a, ptr align 4 byval(i8) %p)", "CALL <unknown> %a, %p"},
  {"call void @unknown() readnone nounwind willreturn", "CALL pure <unknown>"},
  {"call void @unknown(ptr byval(i8) %p) memory(none)", "CALL nowrite arguments <unknown> %p"},
  {"call void @unknown() memory(none) [ \"deopt\"(i32 %a) ]", "CALL <unknown> %a"},
  {"call void @unknown() memory(readwrite, argmem: none)", "CALL <unknown>"},
  {"%r = call noundef i32 @reads(ptr %p)", "%r [0, 8] defined = CALL nowrite arguments returns <reads> %p"},
  {"%r = call i32 @old(i8* %p)", "%r = CALL nowrite arguments <old> %p"},
  {"call void @hidden()", "CALL noread returns <hidden>"},
  {"%r = call i32 @watches()", "%r = CALL nowrite <watches>"},
  {"%r = call i32 @errno()", "%r = CALL noread <errno>"},
  {"%r = call i32 @setjmp(ptr %p)", "%r = CALL twice <setjmp> %p"},
  {"%r = call noalias ptr %p(i32 %a)", "%r noalias = CALL %a, %p"},
  {"call void asm sideeffect \"; }\", \"r\"(i32 %a) memory(none)", "CALL %a"})

CASES(intrinsics,
  {"%r = call i32 @llvm.smax.i32(i32 %a, i32 0)", "%r = SMAX %a, 0"},
  {"%r = call i32 @llvm.abs.i32(i32 %a, i1 true)", "%r = ABS nsw %a"},
  {"%r = call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %a, i1 false)", "%r [0, 32] = CTLZ %a"},
  {"%r = call i32 @llvm.usub.sat.i32(i32 %a, i32 1)", "%r = SATURATED <USUB> %a, 1"},
  {"%r = call i64 @llvm.expect.i64(i64 %n, i64 0)", "%r = COPY %n"},
  {"call void @llvm.assume(i1 true) [ \"nonnull\"(ptr %p) ]", "ASSUME 1"},
  {"call void (i1, ...) @llvm.experimental.guard(i1 false) [ \"deopt\"() ]", "GUARD 0"},
  {"call void @llvm.lifetime.start.p0i8(i64 4, i8* %p) call void @llvm.lifetime.end.p0(ptr %p)", "LIFETIME %p\nLIFETIME %p"},
  {"call void @llvm.dbg.value(metadata i32 %a, metadata !0, metadata !DIExpression(DW_OP_deref))", ""},
  {"#dbg_value(!DIArgList(i32 %a, i32 1), !0, !DIExpression(), !0)", ""},
  {"call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 true)", "CALL ordered noread arguments returns <llvm.memset.p0.i64> %p, 0, %n, 1"},
  {"%r = call i64 @llvm.vscale.i64()", "%r [1, 16] = CALL pure <llvm.vscale.i64>"},
  {"%s = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %a, i32 3) %r = extractvalue { i32, i1 } %s, 0 %o = extractvalue { i32, i1 } %s, 1",
   "%s = CALL pure <llvm.smul.with.overflow.i32> %a, 3\n%r = MUL %a, 3\n%o = OVERFLOWS <SMUL> %a, 3"})

CASES(control,
  {"br label %h h: %i = phi i32 [ 0, %0 ], [ %j, %h ] %j = add i32 %i, 1 br i1 true, label %h, label %x, !llvm.loop !{!{}, !{!\"llvm.loop.mustprogress\"}} x:",
   "JUMP ->%h(0)\n%h: %i\n%j = ADD %i, 1\nBRANCH progress 1 ->%h(%j) ->%x\n%x:"},
  {"switch i32 %a, label %1 [ i32 -1, label %1 i32 2, label %1 ] phi i32 [ 7, %0 ], [ 7, %0 ], [ 7, %0 ]",
   "SWITCH <4294967295> <2> %a ->%1(7) ->%1(7) ->%1(7)\n%1: %2"},
  {"unreachable dead: %r = add i32 %r, 1 indirectbr ptr %p, [label %dead, label %x] x:",
   "UNREACHABLE\n%dead:\n%r = ADD %r, 1\nFORK ->%dead ->%x\n%x:"},
  {"%r = invoke i32 @old(ptr %p) willreturn to label %x unwind label %u u: %e = landingpad { ptr, i32 } cleanup catch ptr null resume { ptr, i32 } %e x:",
   "%r = CALL nowrite arguments returns <old> %p\nFORK ->%x ->%u\n%u:\n%e = OTHER arguments returns\nOTHER %e\nOTHER\n%x:"},
  {"callbr void asm \"\", \"!i\"() to label %x [label %x] x:", "CALL\nFORK ->%x ->%x\n%x:"},
  {"%s = catchswitch within none [label %c] unwind to caller c: %t = catchpad within %s [i32 1] catchret from %t to label %x "
   "u: %k = cleanuppad within none [] cleanupret from %k unwind to caller x:",
   "%s = OTHER (OTHER pure)\nFORK ->%c\n%c:\n%t = OTHER returns %s, 1\nOTHER %t\nFORK ->%x\n"
   "%u:\n%k = OTHER returns (OTHER pure)\nOTHER %k\nOTHER\n%x:"})
// clang-format on
