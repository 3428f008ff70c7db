// Modules: texts of LLVM IR or MLIR, their functions, and the passes.
#ifndef SCEV_MODULE_H
#define SCEV_MODULE_H

#include <scev/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  SCEV_LLVM, // textual LLVM IR
  SCEV_MLIR, // textual MLIR, FIR included
  // The same, only to be rewritten, which is then faster and takes little memory: each function is
  // read, and goes through the passes, as the module is written. Its errors show only then.
  SCEV_MLIR_STREAMED,
  // LLVM IR that a compiler made from the file that names the module. A line of this text is then
  // shown as in `a.c(IR):59`, and only where debug information gives no line of the source.
  SCEV_LLVM_GENERATED,
} scev_language;

enum { SCEV_MAX_TEXT_SIZE = INT32_MAX }; // in bytes

// Reads a file, or a copy of `text`, whose `name` is used in errors and reports. An error in the
// body of an LLVM function shows only when that function is used.
SCEV_API scev_module *scev_module_open(scev_context *context, scev_language language,
                                       const char *path);
SCEV_API scev_module *scev_module_read(scev_context *context, scev_language language,
                                       const char *name, const char *text, size_t length);
// Frees a module ahead of its context, with its functions, their loops and the text made from it.
SCEV_API void scev_module_free(scev_module *module);

// Runs one pass on an MLIR module. It is named as in a pass pipeline, options included:
// "canonicalize", "cfg-conversion{always-execute-loop-body=true}". Functions taken from the module
// earlier must not be used afterwards.
SCEV_API bool scev_module_run_pass(scev_module *module, const char *pass);
// The name of each pass in turn; NULL after the last.
SCEV_API const char *scev_pass_name(size_t index);
// Checks an MLIR module again, as reading it did. Only a fault in a pass can make this fail.
SCEV_API bool scev_module_verify(scev_module *module);

enum { SCEV_WRITE_GENERIC = 1 << 0 }; // every operation in generic form

// The text of an MLIR module.
SCEV_API const char *scev_module_write(scev_module *module, unsigned flags);

// Reports will treat the code in this folder, given by its full path, as that of system headers.
SCEV_API bool scev_module_add_system_folder(scev_module *module, const char *path);

// The name of each function with a body in turn, as it is linked; NULL after the last.
SCEV_API const char *scev_module_function_name(scev_module *module, size_t index);
SCEV_API scev_function *scev_module_function(scev_module *module, const char *name);

#ifdef __cplusplus
}
#endif

#endif
