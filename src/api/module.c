// Reading and freeing modules.
#include "api/module.h"
#include "ir/llvm/reader.h"
#include "ir/mlir/mlir.h"

#include <stdlib.h>

static bool parse(scev_module *module, scev_language language, const char *name) {
  API_GUARD(module->context, false);
  module->source = (Source){str_copy(&module->arena, str_from(name)), module->file.text};
  module->context->source = module->source;
  if (language == SCEV_LLVM) {
    module->llvm = llvm_module_open(&module->arena, module->source.text);
  } else {
    module->ir = ir_new(&module->arena);
    module->root = mlir_read(module->ir, module->source.text);
  }
  return true;
}

scev_module *scev_module_read(scev_context *context, scev_language language, const char *name,
                              const char *text, size_t length) {
  if (!context || !name || !text)
    return NULL;
  API_GUARD(context, NULL);
  scev_module *module = calloc(1, sizeof *module);
  if (!module || file_copy_text(&module->file, (Str){text, length})) {
    free(module);
    fail(&context->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  }
  module->context = context;
  module->arena.failure = module->scratch.failure = &context->failure;
  module->next = context->modules;
  if (module->next)
    module->next->previous = module;
  context->modules = module;
  if (parse(module, language, name))
    return module;
  scev_module_free(module);
  return NULL;
}

void scev_module_free(scev_module *module) {
  if (!module)
    return;
  *(module->previous ? &module->previous->next : &module->context->modules) = module->next;
  if (module->next)
    module->next->previous = module->previous;
  arena_free(&module->arena);
  arena_free(&module->scratch);
  file_close(&module->file);
  free(module);
}
