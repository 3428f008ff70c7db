// The table of intrinsics. It has their effects too, which a declaration need not spell out.
#include "ir/llvm/intrinsic.h"

#include "ir/llvm/attributes.h"

enum {
  ENDS = NO_UNWIND | WILL_RETURN,
  PURE = ENDS | NO_ACCESS,
  ON_ARGUMENTS = ENDS | NO_INACCESSIBLE_ACCESS | NO_OTHER_ACCESS,
  INACCESSIBLE = ENDS | NO_ARGUMENT_ACCESS | NO_OTHER_ACCESS,
};

#define CALL(name, behaviour)                                                                      \
  { name, INTRINSIC_CALL, behaviour, OP_CALL, UNSIGNED, 0 }
#define SPECIAL(name, kind, behaviour, code)                                                       \
  { name, INTRINSIC_##kind, behaviour, code, UNSIGNED, 0 }
#define UNARY(name, code, flag)                                                                    \
  { name, INTRINSIC_UNARY, PURE, code, UNSIGNED, flag }
#define BINARY(name, code) SPECIAL(name, BINARY, PURE, code)
#define ARITHMETIC(name, kind, code, sign)                                                         \
  { name, INTRINSIC_##kind, PURE, code, sign, 0 }

// clang-format off
static const Intrinsic intrinsics[] = {
    SPECIAL("dbg", DEBUG, PURE, OP_CALL),
    SPECIAL("lifetime", LIFETIME, ON_ARGUMENTS, OP_LIFETIME),
    SPECIAL("assume", CONDITION, INACCESSIBLE, OP_ASSUME),
    SPECIAL("experimental.guard", CONDITION, 0, OP_GUARD),
    SPECIAL("experimental.noalias.scope.decl", NOTHING, INACCESSIBLE, OP_CALL),
    SPECIAL("donothing", NOTHING, PURE, OP_CALL),
    SPECIAL("pseudoprobe", NOTHING, INACCESSIBLE, OP_CALL),
    SPECIAL("memcpy", TRANSFER, ON_ARGUMENTS, OP_CALL),
    SPECIAL("memmove", TRANSFER, ON_ARGUMENTS, OP_CALL),
    SPECIAL("memset", TRANSFER, ON_ARGUMENTS | NO_READ, OP_CALL),
    SPECIAL("vscale", VSCALE, PURE, OP_CALL),

    UNARY("abs", OP_ABS, FLAG_NSW), UNARY("ctpop", OP_CTPOP, 0),
    UNARY("ctlz", OP_CTLZ, FLAG_EXACT), UNARY("cttz", OP_CTTZ, FLAG_EXACT),
    UNARY("expect", OP_COPY, 0), UNARY("ssa.copy", OP_COPY, 0),
    UNARY("annotation", OP_COPY, 0), UNARY("ptr.annotation", OP_COPY, 0),
    UNARY("launder.invariant.group", OP_COPY, 0), UNARY("strip.invariant.group", OP_COPY, 0),
    UNARY("threadlocal.address", OP_COPY, 0),

    BINARY("smin", OP_SMIN), BINARY("smax", OP_SMAX),
    BINARY("umin", OP_UMIN), BINARY("umax", OP_UMAX),
    BINARY("minnum", OP_FMINNUM), BINARY("maxnum", OP_FMAXNUM),
    BINARY("minimum", OP_FMINIMUM), BINARY("maximum", OP_FMAXIMUM),

    ARITHMETIC("sadd.sat", SATURATING, OP_ADD, SIGNED),
    ARITHMETIC("uadd.sat", SATURATING, OP_ADD, UNSIGNED),
    ARITHMETIC("ssub.sat", SATURATING, OP_SUB, SIGNED),
    ARITHMETIC("usub.sat", SATURATING, OP_SUB, UNSIGNED),
    ARITHMETIC("sadd.with.overflow", CHECKED, OP_ADD, SIGNED),
    ARITHMETIC("uadd.with.overflow", CHECKED, OP_ADD, UNSIGNED),
    ARITHMETIC("ssub.with.overflow", CHECKED, OP_SUB, SIGNED),
    ARITHMETIC("usub.with.overflow", CHECKED, OP_SUB, UNSIGNED),
    ARITHMETIC("smul.with.overflow", CHECKED, OP_MUL, SIGNED),
    ARITHMETIC("umul.with.overflow", CHECKED, OP_MUL, UNSIGNED),
    ARITHMETIC("loop.decrement.reg", BINARY, OP_SUB, UNSIGNED),

    CALL("bswap", PURE), CALL("bitreverse", PURE), CALL("fshl", PURE), CALL("fshr", PURE),
    CALL("sshl.sat", PURE), CALL("ushl.sat", PURE), CALL("scmp", PURE), CALL("ucmp", PURE),
    CALL("fabs", PURE), CALL("copysign", PURE), CALL("sqrt", PURE), CALL("fma", PURE),
    CALL("fmuladd", PURE), CALL("floor", PURE), CALL("ceil", PURE), CALL("trunc", PURE),
    CALL("round", PURE), CALL("rint", PURE), CALL("nearbyint", PURE), CALL("sin", PURE),
    CALL("cos", PURE), CALL("exp", PURE), CALL("exp2", PURE), CALL("log", PURE),
    CALL("log2", PURE), CALL("log10", PURE), CALL("pow", PURE), CALL("powi", PURE),
    CALL("fptosi.sat", PURE), CALL("fptoui.sat", PURE), CALL("is.fpclass", PURE),
    CALL("ptrmask", PURE), CALL("objectsize", PURE), CALL("is.constant", PURE),
    CALL("vector.reduce", PURE), CALL("stepvector", PURE), CALL("get.active.lane.mask", PURE),
    CALL("experimental.get.vector.length", PURE),
    CALL("masked.load", ON_ARGUMENTS | NO_WRITE), CALL("masked.store", ON_ARGUMENTS | NO_READ),
    CALL("vp.load", ON_ARGUMENTS | NO_WRITE), CALL("vp.store", ON_ARGUMENTS | NO_READ),
    CALL("masked.gather", ENDS | NO_WRITE), CALL("masked.scatter", ENDS | NO_READ),
    CALL("prefetch", ENDS | NO_OTHER_ACCESS | NO_ARGUMENT_WRITE),
    CALL("stacksave", INACCESSIBLE), CALL("stackrestore", ENDS), CALL("sideeffect", INACCESSIBLE),
    CALL("experimental.widenable.condition", INACCESSIBLE),

    // After a fault in the scope that one of the last two opens, it goes on by its unwind edge.
    CALL("eh.sjlj.setjmp", RETURNS_TWICE),
    CALL("seh.try.begin", RETURNS_TWICE), CALL("seh.scope.begin", RETURNS_TWICE),
};
// clang-format on

const Intrinsic *llvm_intrinsic_named(Str name) {
  if (!str_starts_with(name, "llvm."))
    return NULL;
  Str rest = {name.at + strlen("llvm."), name.length - strlen("llvm.")};
  for (const Intrinsic *intrinsic = intrinsics; intrinsic < intrinsics + countof(intrinsics);
       intrinsic++) {
    size_t length = strlen(intrinsic->name);
    if (str_starts_with(rest, intrinsic->name) && (rest.length == length || rest.at[length] == '.'))
      return intrinsic;
  }
  return NULL;
}
