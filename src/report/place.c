#include "report/place.h"

#include "base/escape.h"
#include "ir/mlir/mlir.h"

static Str full_path(Arena *arena, const SourcePlace *source) {
  Text path = {.arena = arena};
  if (source->directory.length && !str_starts_with(source->file, "/")) {
    text_add(&path, source->directory);
    text_put(&path, source->directory.at[source->directory.length - 1] == '/' ? "" : "/");
  }
  text_add(&path, source->file);
  return text_str(&path);
}

// Clang cuts from a full path whatever it shares with the working directory, even if that leaves a
// path that is relative to some other one.
static Str shown_path(const Unit *unit, const SourcePlace *source, Str path) {
  Str here = unit->working_directory;
  if (here.length && str_starts_with(path, here.at) && path.at[here.length] == '/')
    return (Str){path.at + here.length + 1, path.length - here.length - 1};
  bool was_named_in_full = str_starts_with(llvm_source_filename(unit->llvm), "/") ||
                           str_starts_with(unit->source.generated_name, "/");
  return was_named_in_full ? path : source->file;
}

void place_print(Text *out, Place place) {
  text_visible(out, place.file);
  text_char(out, ':');
  text_number(out, place.line);
}

static bool is_system_path(const Unit *unit, Str path) {
  static const char *const system_folders[] = {
      "/usr/include/", "/usr/lib/",           "/usr/lib64/",     "/usr/bin/../",
      "/rustc/",       "/usr/local/include/", "/usr/local/lib/", "/rust/deps/"};
  bool is_system = strstr(path.at, "/lib/rustlib/");
  for (size_t i = 0; i < countof(system_folders); i++)
    is_system |= str_starts_with(path, system_folders[i]);
  vec_each (folder, &unit->system_folders)
    is_system |= str_starts_with(path, folder->at);
  return is_system && !str_equal(path, llvm_source_filename(unit->llvm));
}

bool source_is_system(const Unit *unit, Arena *arena, const SourcePlace *source) {
  return is_system_path(unit, full_path(arena, source));
}

static Place from_debug(Subject *subject, const SourcePlace *source) {
  const Unit *unit = subject->loader->unit;
  Str path = full_path(subject->arena, source);
  return (Place){shown_path(unit, source, path),
                 path,
                 source->line,
                 source->column,
                 is_system_path(unit, path),
                 .checksum = source->checksum};
}

// Code of the system's that was inlined into the user's has the place of that call.
static Place users_place(Subject *subject, const SourcePlace *source) {
  Str inlined = {0};
  for (const SourcePlace *at = source; at; inlined = at->function, at = at->inlined_at) {
    Place place = from_debug(subject, at);
    place.inlined = inlined;
    if (!place.is_system)
      return place;
  }
  return source ? from_debug(subject, source) : (Place){0};
}

static Place place_in_input(Subject *subject, uint32_t position) {
  if (!subject->loader)
    return (Place){0};
  LineColumn at = loader_locate(subject->loader, position);
  Str name = source_position_name(&subject->loader->unit->source);
  return (Place){name, name, .line = at.line, .column = at.column, .is_in_input = true};
}

// For code that has no line of source.
static Place nearest_place(Subject *subject, uint32_t position) {
  const SourcePlace *function =
      subject->debug && subject->loader && subject->loader->unit->source.generated_name.length
          ? llvm_debug_function(subject->debug)
          : NULL;
  return function ? from_debug(subject, function) : place_in_input(subject, position);
}

Place place_of_op(Subject *subject, const Op *op) {
  if (subject->debug)
    return users_place(subject, llvm_debug_op(subject->debug, op));
  return op->position ? place_in_input(subject, op->position) : (Place){0};
}

Place place_of_loop(Subject *subject, const Loop *loop) {
  if (subject->debug)
    return users_place(subject, llvm_debug_loop(subject->debug, loop));
  const Op *op = subject->flat ? flat_original_loop(subject->flat, loop->header) : NULL;
  MlirLocation at;
  if (op && mlir_op_location(subject->loader->unit->ir, op, &at))
    return (Place){at.file, at.file, .line = at.line, .column = at.column};
  return place_in_input(subject, loop->header->position);
}

Place place_to_show(Subject *subject, const Loop *loop) {
  Place place = place_of_loop(subject, loop);
  return place.line ? place : nearest_place(subject, loop->header->position);
}

Place place_of_block(Subject *subject, const Block *block) {
  block_each_op (op, block) {
    Place place = place_of_op(subject, op);
    if (place.line)
      return place;
  }
  return nearest_place(subject, block->position);
}

Place place_of_function(Subject *subject) {
  const SourcePlace *source = subject->debug ? llvm_debug_function(subject->debug) : NULL;
  return source ? from_debug(subject, source)
                : place_of_block(subject, subject->function->body->first);
}

LoopHistory loop_history(Subject *subject, const Loop *loop) {
  return subject->debug ? llvm_debug_history(subject->debug, loop) : (LoopHistory){0};
}

Str loop_keyword(Subject *subject, const Loop *loop) {
  // Clang names a block after the statement that it belongs to.
  static const char *const prefixes[] = {"%for.", "%while.", "%do."};
  const Op *op = subject->flat ? flat_original_loop(subject->flat, loop->header) : NULL;
  if (op)
    return mlir_op_name(op);
  for (size_t i = 0; i < countof(prefixes); i++)
    if (str_starts_with(loop->header->name, prefixes[i]))
      return (Str){prefixes[i] + 1, strlen(prefixes[i]) - 2};
  return STR("loop");
}

Str loop_id(Subject *subject, const Loop *loop) {
  Text id = {.arena = subject->arena};
  text_add(&id, subject->function->name);
  text_char(&id, '.');
  text_number(&id, loop->index + 1);
  return text_str(&id);
}
