// The types of LLVM, with their layout. Each reader interns its own.
#pragma once

#include "ir/llvm/module.h"

typedef enum {
  FORM_SCALAR, // an integer, a pointer or a float
  FORM_VECTOR,
  FORM_ARRAY,
  FORM_STRUCT,
  FORM_FUNCTION,
  FORM_VOID,
  FORM_LABEL,
  FORM_METADATA,
  FORM_OPAQUE, // a token, a target's type, or a struct without a body
} TypeForm;

struct LlvmType {
  Type type;
  TypeForm form;
  LlvmType *element; // of a vector or an array; what a function returns
  LlvmType **members;
  uint64_t count; // of elements or members
  uint32_t space; // of a pointer
  bool is_packed, is_scalable;
  bool is_plain_pointer; // its address is an integer of its own width
  uint32_t unread_body;  // of a named struct: its position, until it is needed

  // The rest is set by `llvm_type_measure`.
  bool is_measured, has_size;
  uint64_t size; // with padding, as an element of an array
  uint64_t store_size;
  uint64_t alignment;
  uint64_t *offsets;
};

LlvmType *llvm_read_type(LlvmReader *reader, Lexer *in);
// Takes `addrspace(N)` if that comes next.
uint32_t llvm_read_address_space(Lexer *in, uint32_t otherwise);

LlvmType *llvm_intern_integer_type(LlvmReader *reader, uint32_t width);
LlvmType *llvm_pointer_type(LlvmReader *reader, uint32_t space);
// `scalar`, or a vector of it if `shape` is a vector.
LlvmType *llvm_type_shaped_as(LlvmReader *reader, const LlvmType *shape, LlvmType *scalar);
LlvmType *llvm_pair_type(LlvmReader *reader, LlvmType *first, LlvmType *second);
// The type that a keyword such as K_token names.
LlvmType *llvm_keyword_type(LlvmReader *reader, int keyword, Str text);

// Reads the body of a named struct and lays the type out. Gives whether it has a fixed size.
bool llvm_type_measure(LlvmReader *reader, Lexer *in, LlvmType *type);
// The type of an element or a member, or NULL if there is none at `index`.
LlvmType *llvm_type_part(LlvmReader *reader, Lexer *in, LlvmType *type, uint64_t index);

static inline LlvmType *llvm_integer_type(LlvmReader *reader, uint32_t width) {
  LlvmType *type = width < COMMON_WIDTHS ? reader->common_integers[width] : NULL;
  return type ? type : llvm_intern_integer_type(reader, width);
}

// The bytes that a load or a store touches; 0 if that is not fixed.
static inline uint64_t llvm_type_store_size(LlvmReader *reader, Lexer *in, LlvmType *type) {
  return type->is_measured || llvm_type_measure(reader, in, type) ? type->store_size : 0;
}

// Every value that the reader makes has one of its types.
static inline LlvmType *type_of(const Value *value) {
  return (LlvmType *)value->type;
}

static inline LlvmType *scalar_of(LlvmType *type) {
  return type->form == FORM_VECTOR ? type->element : type;
}
