// Takes any text as far as it will go as LLVM IR: through the reader, the debug information and the
// analysis. The fuzzer and the seeded test of mutations share this.
#pragma once

#include "ir/llvm/spelling.h"
#include "prepare/prepare.h"
#include "scev/analysis.h"

#include <stdlib.h>

static void ask_about_op(const Function *function, LlvmDebug *debug, const Op *op) {
  const Program *program = function->program;
  Arena *arena = function->ir->arena;
  llvm_debug_op(debug, op);
  if (op->result_count)
    llvm_value_name(debug, NULL, op_result(op));
  const Op *global = op->operand_count ? value_def_if(op->operands[0], OP_GLOBAL) : NULL;
  Int value;
  if (global)
    program->read_constant(program->context, arena, global->data.global, 1, 2, &value);
}

// Gives the number of loops.
static uint32_t exercise_function(LlvmReader *reader, Arena *arena, uint32_t index) {
  Function *function = llvm_read_function(reader, arena, index);
  Cfg *cfg = function_prepare(function);
  LlvmDebug *debug = llvm_debug_new(function);
  llvm_debug_function(debug);
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block)
      ask_about_op(function, debug, op);
  vec_each (loop, &cfg->loops) {
    llvm_debug_loop(debug, *loop);
    llvm_debug_history(debug, *loop);
  }
  if (cfg->loops.count)
    analysis_run(analysis_new(function, cfg));
  return cfg->loops.count;
}

// Gives false if the text is refused. The failure is then that of `arena`.
static bool exercise_llvm(Arena *arena, Str text) {
  if (setjmp(arena->failure->resume))
    return false;
  const LlvmModule *module = llvm_module_open(arena, text);
  LlvmReader *reader = llvm_reader_new(arena, module);
  for (uint32_t i = 0; i < llvm_definition_count(module); i++)
    if (exercise_function(reader, arena, i) && !llvm_definition(module, i)->may_loop)
      abort();
  return true;
}
