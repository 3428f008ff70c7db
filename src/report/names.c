#include "report/names.h"

#include "expr/rewrite.h"
#include "prepare/prepare.h"

#include <ctype.h>
#include <libiberty/demangle.h>

static void add_demangled(const char *piece, size_t length, void *text) {
  text_add(text, (Str){piece, length});
}

// Flang writes `_QMmoduleFhostPname`: a capital letter opens each part, and names are lowercase.
static Str demangled_fortran(Arena *arena, Str name) {
  Text text = {.arena = arena};
  for (size_t i = strlen("_Q"); i < name.length; i++) {
    if (!isupper((unsigned char)name.at[i]))
      text_char(&text, name.at[i]);
    else if (text.length && text.at[text.length - 1] != ':')
      text_put(&text, "::");
  }
  return text_str(&text);
}

Str demangled(Arena *arena, Str linked_name, bool with_parameters) {
  if (str_starts_with(linked_name, "_Q"))
    return demangled_fortran(arena, linked_name);
  const char *name = str_copy(arena, linked_name).at;
  int options = with_parameters ? DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP : DMGL_NO_OPTS;
  Text rust = {.arena = arena}, cxx = {.arena = arena};
  if (rust_demangle_callback(name, DMGL_NO_OPTS, add_demangled, &rust))
    return text_str(&rust);
  return cplus_demangle_v3_callback(name, options, add_demangled, &cxx) ? text_str(&cxx)
                                                                        : linked_name;
}

Str without_template_arguments(Arena *arena, Str name) {
  Text plain = {.arena = arena};
  size_t depth = 0;
  for (size_t i = 0; i < name.length; i++) {
    depth += name.at[i] == '<';
    if (!depth)
      text_char(&plain, name.at[i]);
    depth -= depth && name.at[i] == '>';
  }
  return depth ? name : text_str(&plain);
}

// Without its scopes and the arguments of its templates.
static Str short_function_name(Arena *arena, Str name) {
  name = without_template_arguments(arena, name);
  size_t start = name.length;
  while (start && name.at[start - 1] != ':')
    start--;
  return start < name.length ? (Str){name.at + start, name.length - start} : name;
}

// A name that is not mangled may still be decorated, as Fortran's external procedures are.
Str function_display_name(Subject *subject) {
  Str linked = subject->function->name, name = demangled(subject->arena, linked, true);
  const SourcePlace *place = subject->debug ? llvm_debug_function(subject->debug) : NULL;
  bool is_decorated =
      place && place->function.length + 1 == linked.length && str_equal(name, linked);
  return is_decorated ? place->function : name;
}

Str value_made_up_name(Subject *subject, const Value *value) {
  Text text = {.arena = subject->arena};
  text_format(&text, "%%#%u", value->id);
  return text_str(&text);
}

Str value_spelling(Subject *subject, const Value *value) {
  const Op *global = value_def_if(value, OP_GLOBAL);
  return global               ? global->data.global->name
         : value->name.length ? value->name
                              : value_made_up_name(subject, value);
}

// `%n`, `@n` and a value of the slot `%n.addr` are all `n`. A number keeps its sigil.
static Str without_decoration(Str name) {
  if (name.length < 2 || !strchr("%@", name.at[0]) ||
      !(isalpha((unsigned char)name.at[1]) || name.at[1] == '_'))
    return name;
  const char *mark = memchr(name.at, '#', name.length);
  Str bare = {name.at + 1, (mark ? (size_t)(mark - name.at) : name.length) - 1};
  Str suffix = STR(".addr");
  if (bare.length > suffix.length &&
      str_equal((Str){bare.at + bare.length - suffix.length, suffix.length}, suffix))
    bare.length -= suffix.length;
  return bare;
}

static SourceName source_name(Subject *subject, const Value *value) {
  return subject->debug ? llvm_debug_name(subject->debug, value) : (SourceName){0};
}

static void put_argument(Subject *subject, Text *out, const Value *argument) {
  Str name = source_name(subject, argument).text;
  if (value_constant(argument) && argument->width)
    int_print(out, int_wrap(subject->arena, *value_constant(argument), argument->width, SIGNED));
  else
    text_add(out, name.length ? name : STR("..."));
}

// As in `strlen(s)`, for a result that no variable holds.
static Str call_name(Subject *subject, const Op *call) {
  Text text = {.arena = subject->arena};
  text_add(&text, short_function_name(text.arena, demangled(text.arena, call->data.callee, false)));
  text_char(&text, '(');
  for (uint32_t i = 0; i < call->operand_count; i++) {
    text_put(&text, i ? ", " : "");
    put_argument(subject, &text, call->operands[i]);
  }
  text_char(&text, ')');
  return text_str(&text);
}

LeafName value_display_name(Subject *subject, const Value *value) {
  value = prepared_original(value);
  SourceName source = source_name(subject, value);
  LeafName name = {source.text, READING_UNKNOWN};
  if (source.knows_signedness)
    name.reading = source.signedness == SIGNED ? READING_SIGNED : READING_UNSIGNED;
  const Op *call = value_def_if(value, OP_CALL);
  // The compiler's own variables, such as `__end1`, and a counter say less than `strlen(s)` does.
  bool says_little = !name.name.length || str_starts_with(name.name, "__") ||
                     (source.is_borrowed && call && call->operand_count);
  if (says_little && call && call->data.callee.length && subject->debug &&
      llvm_debug_function(subject->debug))
    name.name = call_name(subject, call);
  if (!name.name.length)
    name.name = without_decoration(value_spelling(subject, value));
  return name;
}

// The loop that `value` is a variable of, or NULL.
static const Loop *loop_of_variable(const Subject *subject, const Value *value) {
  const Loop *loop = value->def ? NULL : cfg_info(subject->cfg, value->owner)->loop;
  return loop && loop->header == value->owner ? loop : NULL;
}

static ValueVec values_in(Analysis *analysis, Expr e) {
  ExprPool *pool = analysis_pool(analysis);
  ExprVec leaves = {0};
  ValueVec values = {0};
  if (e)
    expr_collect_leaves(pool, e, &leaves);
  vec_each (leaf, &leaves) {
    const Value *value = (*leaf)->kind == EXPR_SYMBOL ? analysis_value_of(analysis, *leaf) : NULL;
    if (value)
      vec_push(pool->arena, &values, (Value *)value);
  }
  return values;
}

void collect_inputs(Subject *subject, Analysis *analysis, const Loop *loop, Expr e,
                    ValueVec *values) {
  ValueVec found = values_in(analysis, e);
  vec_each (value, &found) {
    const Loop *own = loop_of_variable(subject, *value);
    if (own && own->entries.count == 1 && loop_encloses(own, loop)) {
      const Edge *entry = own->entries.at[0];
      collect_inputs(
          subject, analysis, own,
          analysis_value_at(analysis, entry->arguments.at[(*value)->index], SIGNED, entry->from),
          values);
    }
    bool is_new = !loop_contains(subject->cfg, loop, value_block(*value)) && !own;
    vec_each (known, values)
      is_new &= *known != *value;
    if (is_new)
      vec_push(subject->arena, values, *value);
  }
}

ValueVec exit_inputs(Subject *subject, Analysis *analysis, const Loop *loop) {
  ValueVec inputs = {0};
  ExitVec exits = analysis_exits(analysis, loop);
  vec_each (exit, &exits)
    collect_inputs(subject, analysis, loop, exit->leaves, &inputs);
  return inputs;
}
