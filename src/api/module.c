// Reading and freeing modules, and listing their functions.
#include "api/module.h"

#include "base/jobs.h"
#include "ir/llvm/reader.h"
#include "ir/mlir/mlir.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// The text is that of the file called `name` if `text.at` is NULL.
static bool load(scev_module *module, scev_language language, const char *name, Str text) {
  scev_context *context = module->context;
  API_GUARD(context, false);
  context->source.name = str_copy(&module->arena, str_from(name));
  char directory[PATH_MAX];
  if (getcwd(directory, sizeof directory))
    module->unit.working_directory = str_copy(&module->arena, str_from(directory));
  double start = thread_seconds();
  int error = text.at ? file_copy_text(&module->file, text) : file_open(&module->file, name);
  if (error)
    file_fail(&context->failure, error, NULL);
  context->source.text = module->file.text;
  if (language == SCEV_LLVM_GENERATED) {
    Text generated = {.arena = &module->arena};
    text_format(&generated, "%s(IR)", name);
    context->source.generated_name = text_str(&generated);
  }
  module->unit.source = context->source;
  if (language == SCEV_LLVM || language == SCEV_LLVM_GENERATED) {
    module->unit.llvm = llvm_module_open(&module->arena, module->unit.source.text);
  } else {
    module->unit.ir = ir_new(&module->arena);
    module->is_streamed = language == SCEV_MLIR_STREAMED;
    module->unit.root = (module->is_streamed ? mlir_read_lazily : mlir_read)(
        module->unit.ir, module->unit.source.text);
  }
  module->unit.read_seconds = thread_seconds() - start;
  return true;
}

static scev_module *empty_module(scev_context *context) {
  API_GUARD(context, NULL);
  scev_module *module = calloc(1, sizeof *module);
  if (!module)
    file_fail(&context->failure, ENOMEM, NULL);
  module->context = context;
  module->unit.arena = &module->arena;
  module->arena.failure = module->scratch.failure = module->function_arena.failure =
      &context->failure;
  module->next = context->modules;
  if (module->next)
    module->next->previous = module;
  return context->modules = module;
}

static scev_module *new_module(scev_context *context, scev_language language, const char *name,
                               Str text) {
  scev_module *module = context && name ? empty_module(context) : NULL;
  if (module && load(module, language, name, text))
    return module;
  scev_module_free(module);
  return NULL;
}

scev_module *scev_module_open(scev_context *context, scev_language language, const char *path) {
  return new_module(context, language, path, (Str){0});
}

scev_module *scev_module_read(scev_context *context, scev_language language, const char *name,
                              const char *text, size_t length) {
  return text ? new_module(context, language, name, (Str){text, length}) : NULL;
}

void scev_module_free(scev_module *module) {
  if (!module)
    return;
  *(module->previous ? &module->previous->next : &module->context->modules) = module->next;
  if (module->next)
    module->next->previous = module->previous;
  module->context->broken_links += module->is_linked;
  arena_free(&module->arena);
  arena_free(&module->scratch);
  arena_free(&module->function_arena);
  file_close(&module->file);
  file_close(&module->unit.listed_file);
  free(module);
}

Unit *module_to_analyze(scev_module *module) {
  if (module->is_streamed)
    context_refuse(module->context, "a streamed module can only be rewritten");
  if (!module->unit.root && !module->unit.llvm)
    context_refuse(module->context, "a pass has failed on this module");
  return &module->unit;
}

bool scev_module_add_system_folder(scev_module *module, const char *path) {
  if (!module || !path)
    return false;
  MODULE_GUARD(module, false);
  if (*path != '/')
    context_refuse(module->context, "a system folder is given by its full path");
  Text folder = {.arena = &module->arena};
  text_format(&folder, "%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/");
  vec_push(&module->arena, &module->unit.system_folders, text_str(&folder));
  return true;
}

const char *scev_module_function_name(scev_module *module, size_t index) {
  if (!module)
    return NULL;
  MODULE_GUARD(module, NULL);
  const DefinitionVec *all = unit_definitions(module_to_analyze(module));
  if (index >= all->count)
    return NULL;
  void **name = strmap_slot(&module->arena, &module->names, all->at[index].name);
  if (!*name)
    *name = (void *)str_copy(&module->arena, all->at[index].name).at;
  return *name;
}
