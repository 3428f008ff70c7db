// What is called fixed, against what the machine computes in each of its ways.
#include "ir/float_environment.h"

#include "support/llvm_text.h"
#include "support/support.h"

#include <fenv.h>
#include <math.h>

static const int MODES[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};

static const char OPERATIONS[] =
    "define void @f(float %a, float %b, double %d, i32 %i) {\n"
    " %r0 = fadd float %a, %b\n %r1 = fsub float %a, %b\n %r2 = fmul contract float %a, %b\n"
    " %r3 = fdiv float %a, %b\n %r4 = fptrunc double %d to float\n"
    " %r5 = sitofp i32 %i to float\n %r6 = uitofp i32 %i to float\n ret void\n}\n";

typedef struct {
  volatile float a, b;
  volatile double d;
  volatile int32_t i;
} Inputs;

static float run_natively(uint32_t operation, const Inputs *in) {
  volatile float results[] = {in->a + in->b, in->a - in->b, in->a * in->b,         in->a / in->b,
                              (float)in->d,  (float)in->i,  (float)(uint32_t)in->i};
  return results[operation];
}

// Few bits, so that many results are exact; and often near the subnormals.
static float random_float(Random *random) {
  int exponent = (int)(random_next(random) % 2 ? random_between(random, -149, -115)
                                               : random_between(random, -20, 20));
  return ldexpf((float)random_between(random, -4200, 4200), exponent);
}

static Int bits_of_float(float number) {
  uint32_t bits;
  memcpy(&bits, &number, sizeof bits);
  return int_of(bits);
}

static Int bits_of_double(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return int_of_unsigned(bits);
}

static bool depends_on_mode(uint32_t operation, const Inputs *in) {
  float results[countof(MODES)];
  for (size_t i = 0; i < countof(MODES); i++) {
    fesetround(MODES[i]);
    results[i] = run_natively(operation, in);
  }
  return results[0] != results[1];
}

static bool involves_subnormal(uint32_t operation, const Inputs *in) {
  return fpclassify(run_natively(operation, in)) == FP_SUBNORMAL ||
         (operation < 4 &&
          (fpclassify(in->a) == FP_SUBNORMAL || fpclassify(in->b) == FP_SUBNORMAL));
}

Test(float_environment, a_result_is_fixed_just_if_no_mode_changes_it) {
  TEST_ARENA(arena);
  const Function *function = read_last_function(arena, OPERATIONS);
  Random random = {20};
  uint32_t fixed = 0, open = 0;
  for (uint64_t round = 0; round < test_rounds(2000); round++) {
    Inputs in = {random_float(&random), random_float(&random), 0, 0};
    in.d = (double)in.a * in.b;
    in.i = (int32_t)int_to_int64(random_bits(&random, arena, 32));
    uint32_t n = 0;
    for (const Op *op = function->body->first->first; op->result_count && in.b != 0;
         op = op->next, n++) {
      Int operands[] = {n < 4    ? bits_of_float(in.a)
                        : n == 4 ? bits_of_double(in.d)
                                 : int_of((uint32_t)in.i),
                        bits_of_float(in.b)};
      bool varies = depends_on_mode(n, &in);
      FloatResult plain = op_float_result(arena, (FloatEnvironment){0}, op, operands);
      FloatResult rounding = op_float_result(arena, (FloatEnvironment){true, false}, op, operands);
      FloatResult flushing = op_float_result(arena, (FloatEnvironment){false, true}, op, operands);
      require(plain == (varies && op->code == OP_FMUL ? RESULT_CONTRACTIBLE : RESULT_FIXED) &&
                  rounding == (varies ? RESULT_OPEN : RESULT_FIXED) &&
                  (flushing == RESULT_OPEN || !involves_subnormal(n, &in)),
              "operation %u on %a, %a, %d", n, in.a, in.b, in.i);
      *(varies ? &open : &fixed) += 1;
    }
  }
  cr_expect(fixed > 1000 && open > 1000);
}
