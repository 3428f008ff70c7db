#include "support/memcpy.h"

#include "memory/pointers.h"

Interpreter *interpreter_without_memcpy(Function *function, Arena *scratch, Host host) {
  Ir *ir = function->ir;
  region_each_block (block, function->body)
    block_each_op (op, block) {
      uint32_t bytes;
      if (!op_fills_memory(op, &bytes))
        continue;
      Op *load = op_new(ir, OP_LOAD, &op->operands[1], 1);
      op_insert(load, block, op);
      op->code = OP_STORE;
      op->operands[1] = op->operands[0];
      op->operands[0] = op_add_result(ir, load, ir_integer_type(ir, 8 * bytes));
      op->operand_count = 2;
      op->data.access.bytes = load->data.access.bytes = bytes;
    }
  return interpreter_for_function(function, scratch, host);
}
