#include "support/llvm_text.h"

#include "ir/llvm/reader.h"
#include "support/support.h"

Function *read_last_function(Arena *arena, const char *text) {
  const LlvmModule *module = llvm_module_open(arena, str_from(text));
  return llvm_read_function(llvm_reader_new(arena, module), arena,
                            llvm_definition_count(module) - 1);
}

Value *value_named(const Function *function, const char *name) {
  region_each_block (block, function->body) {
    vec_each (parameter, &block->parameters)
      if (str_is((*parameter)->name, name))
        return *parameter;
    block_each_op (op, block)
      if (op->result_count && op->code != OP_HOISTED && !(op->flags & FLAG_SPECULATIVE) &&
          str_is(op_result(op)->name, name))
        return op_result(op);
  }
  cr_assert_fail("no value is named %s", name);
  return NULL;
}
