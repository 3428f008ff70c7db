// The table of instructions, and their flags.
#include "ir/llvm/call.h"

// clang-format off
static InstructionReader *const readers[TOKEN_KIND_COUNT] = {
    [K_add] = llvm_read_binary, [K_sub] = llvm_read_binary, [K_mul] = llvm_read_binary,
    [K_udiv] = llvm_read_binary, [K_sdiv] = llvm_read_binary, [K_urem] = llvm_read_binary,
    [K_srem] = llvm_read_binary, [K_and] = llvm_read_binary, [K_or] = llvm_read_binary,
    [K_xor] = llvm_read_binary, [K_shl] = llvm_read_binary, [K_lshr] = llvm_read_binary,
    [K_ashr] = llvm_read_binary, [K_fadd] = llvm_read_binary, [K_fsub] = llvm_read_binary,
    [K_fmul] = llvm_read_binary, [K_fdiv] = llvm_read_binary, [K_frem] = llvm_read_binary,
    [K_fneg] = llvm_read_unary, [K_freeze] = llvm_read_unary, [K_select] = llvm_read_select,
    [K_icmp] = llvm_read_comparison, [K_fcmp] = llvm_read_comparison,

    [K_trunc] = llvm_read_cast, [K_zext] = llvm_read_cast, [K_sext] = llvm_read_cast,
    [K_fptrunc] = llvm_read_cast, [K_fpext] = llvm_read_cast, [K_fptoui] = llvm_read_cast,
    [K_fptosi] = llvm_read_cast, [K_uitofp] = llvm_read_cast, [K_sitofp] = llvm_read_cast,
    [K_ptrtoint] = llvm_read_cast, [K_ptrtoaddr] = llvm_read_cast, [K_inttoptr] = llvm_read_cast,
    [K_bitcast] = llvm_read_cast, [K_addrspacecast] = llvm_read_cast,

    [K_getelementptr] = llvm_read_getelementptr, [K_alloca] = llvm_read_alloca,
    [K_load] = llvm_read_load, [K_store] = llvm_read_store, [K_va_arg] = llvm_read_va_arg,
    [K_fence] = llvm_read_atomic, [K_cmpxchg] = llvm_read_atomic, [K_atomicrmw] = llvm_read_atomic,

    [K_extractelement] = llvm_read_lane_operation, [K_insertelement] = llvm_read_lane_operation,
    [K_shufflevector] = llvm_read_lane_operation,
    [K_extractvalue] = llvm_read_extractvalue, [K_insertvalue] = llvm_read_insertvalue,

    [K_call] = llvm_read_call, [K_tail] = llvm_read_call, [K_musttail] = llvm_read_call,
    [K_notail] = llvm_read_call, [K_invoke] = llvm_read_call, [K_callbr] = llvm_read_call,

    [K_ret] = llvm_read_ret, [K_br] = llvm_read_br, [K_switch] = llvm_read_switch,
    [K_indirectbr] = llvm_read_indirectbr, [K_unreachable] = llvm_read_unreachable,
    [K_landingpad] = llvm_read_landingpad, [K_catchpad] = llvm_read_pad,
    [K_cleanuppad] = llvm_read_pad, [K_catchswitch] = llvm_read_unwinding,
    [K_catchret] = llvm_read_unwinding, [K_cleanupret] = llvm_read_unwinding,
    [K_resume] = llvm_read_unwinding,
};

static const uint32_t flags_of[TOKEN_KIND_COUNT] = {
    [K_nsw] = FLAG_NSW, [K_nusw] = FLAG_NSW, [K_nuw] = FLAG_NUW, [K_exact] = FLAG_EXACT,
    [K_disjoint] = FLAG_DISJOINT, [K_nneg] = FLAG_NNEG, [K_samesign] = FLAG_NNEG,
    [K_inbounds] = FLAG_INBOUNDS | FLAG_NSW, [K_volatile] = FLAG_ORDERED, [K_atomic] = FLAG_ORDERED | FLAG_ATOMIC,
    [K_fast] = FASTMATH_ALL, [K_reassoc] = FASTMATH_REASSOC, [K_nnan] = FASTMATH_NNAN,
    [K_ninf] = FASTMATH_NINF, [K_nsz] = FASTMATH_NSZ, [K_arcp] = FASTMATH_ARCP,
    [K_contract] = FASTMATH_CONTRACT, [K_afn] = FASTMATH_AFN,
};
// clang-format on

uint32_t llvm_flags_of(int kind) {
  return flags_of[kind];
}

bool llvm_starts_instruction(int kind) {
  return readers[kind];
}

uint32_t llvm_read_flags(Lexer *in) {
  uint32_t flags = 0;
  for (; flags_of[in->token.kind]; llvm_next(in))
    flags |= flags_of[in->token.kind];
  return flags;
}

bool llvm_sees_constant_expression(const Lexer *in) {
  int kind = in->token.kind;
  return (kind >= K_add && kind <= K_select) || (kind >= K_trunc && kind <= K_getelementptr) ||
         (kind >= K_extractelement && kind <= K_insertvalue);
}

Op *llvm_read_operation(Body *body) {
  int keyword = body->in.token.kind;
  if (!readers[keyword])
    llvm_fail_expected(&body->in, "an instruction");
  llvm_next(&body->in);
  return readers[keyword](body, keyword);
}
