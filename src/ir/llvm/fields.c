#include "ir/llvm/fields.h"

#include "ir/llvm/body.h"

bool llvm_field_offset(const Op *load, uint32_t field, uint64_t *offset) {
  const LlvmType *type = type_of(op_result(load));
  if (!load->data.access.bytes || !type->is_measured || field >= type->count)
    return false;
  *offset = type->form == FORM_STRUCT ? type->offsets[field] : field * type->element->size;
  return true;
}

bool llvm_is_big_endian(const Function *function) {
  const FunctionGroup *group = function->program->context;
  return group->reader->module->layout.is_big_endian;
}
