// The data layout of a module: sizes and alignments of its scalar and vector types.
#pragma once

#include "base/vec.h"
#include "ir/llvm/lexer.h"

typedef struct {
  char kind;          // 'i', 'f', 'v', 'a' or 'p', as the layout string has it
  uint32_t key;       // a width, or a pointer's address space
  uint32_t alignment; // in bytes
  uint32_t width, index_width;
} LayoutRule;

typedef struct {
  Vec(LayoutRule) rules; // a later one overrides an earlier one
  Vec(uint32_t) non_integral_spaces;
  uint32_t program_space;
  bool is_big_endian;
} Layout;

void llvm_layout_init(Layout *layout, Arena *arena);
// Takes the string after `target datalayout =`.
void llvm_layout_read(Layout *layout, Lexer *in);

// `kind` is 'i', 'f' or 'v'; or 'a' with a width of 0 for the least alignment of a struct.
uint64_t llvm_layout_alignment(const Layout *layout, char kind, uint64_t width);
const LayoutRule *llvm_layout_pointer(const Layout *layout, uint32_t space);
// Whether the address of a pointer is a stable integer.
bool llvm_layout_is_integral(const Layout *layout, uint32_t space);
