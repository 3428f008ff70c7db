// scf to cf. A loop is tested in its header, or only after its body if it is known to run.
#include "lower/control.h"
#include "lower/lower.h"

// An scf.forall with results shares tensors, which blocks and branches cannot express.
static bool takes(const ControlLowering *l, const Op *op) {
  (void)l;
  return op->code == OP_FOR || op->code == OP_IF || op->code == OP_WHILE ||
         op->code == OP_INDEX_SWITCH || op->code == OP_EXECUTE_REGION || op->code == OP_PARALLEL ||
         (op->code == OP_FORALL && !op->result_count);
}

static LoopControl loop_control(Unnester *u, const Op *loop, uint32_t index, Dimension dimension) {
  LoopControl upwards = upward_loop_control(loop, dimension);
  upwards.tests_last = int_sign(dimension_ranges(u, loop, index, dimension).span.low) > 0;
  return upwards;
}

void lower_scf(Ir *ir, Op *root, Arena *scratch) {
  ControlLowering lowering = {
      .u = {.b.ir = ir, .loop_control = loop_control}, .takes = takes, .scratch = scratch};
  lower_control(&lowering, root);
}
