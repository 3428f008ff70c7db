#include "report/names.h"

#include "expr/rewrite.h"
#include "ir/llvm/container.h"
#include "ir/mlir/fortran_names.h"
#include "ir/timeline.h"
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
  // Rust's `<Type as Trait>::method` is `Type::method`.
  bool is_qualified = str_starts_with(name, "<");
  for (size_t i = is_qualified; i < name.length; i++) {
    if (is_qualified && !depth &&
        (name.at[i] == '>' || str_starts_with((Str){name.at + i, name.length - i}, " as "))) {
      is_qualified = false;
      depth++;
    }
    if (str_starts_with((Str){name.at + i, name.length - i}, "::<"))
      i += strlen("::");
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

bool name_has_reserved_member(Str name) {
  for (size_t i = 1; i < name.length; i++)
    if (strchr(".>", name.at[i - 1]) && is_reserved_name((Str){name.at + i, name.length - i}))
      return true;
  return false;
}

static bool has_source(Subject *subject) {
  return subject->debug && llvm_debug_function(subject->debug);
}

static SourceName source_name(Subject *subject, const Viewpoint *view, const Value *value) {
  return subject->debug ? llvm_value_name(subject->debug, view, value) : (SourceName){0};
}

static ValueName from_source(SourceName source) {
  Reading reading = !source.knows_signedness      ? READING_UNKNOWN
                    : source.signedness == SIGNED ? READING_SIGNED
                                                  : READING_UNSIGNED;
  return (ValueName){{source.text, reading}, source.stride, source.is_vague, source.is_reference};
}

// `view` may be NULL.
static ValueName fortran_name(Subject *subject, const Viewpoint *view, const Value *value) {
  if (!subject->flat)
    return (ValueName){0};
  const FirViewpoint *here = view ? &(FirViewpoint){view, original_load_is_current} : NULL;
  const Value *original = flat_original_value(subject->flat, value);
  const Op *made = original ? NULL : value_def_if(value, OP_LOAD);
  const Value *address = made ? flat_original_value(subject->flat, made->operands[0]) : NULL;
  FirName name = original  ? fir_value_name(subject->arena, here, original)
                 : address ? fir_place_name(subject->arena, here, address)
                           : (FirName){0};
  if (made && view && name.text.length && !load_is_current(view, made, name.is_argument))
    return (ValueName){0};
  return (ValueName){{name.text, name.is_extent ? READING_UNSIGNED : READING_SIGNED}, .stride = 1};
}

static void put_argument(Subject *subject, const Viewpoint *view, Text *out,
                         const Value *argument) {
  SourceName name = source_name(subject, view, argument);
  if (value_constant(argument) && argument->width)
    int_print(out, int_wrap(subject->arena, *value_constant(argument), argument->width, SIGNED));
  else
    text_add(out, name.text.length && !name.is_vague ? name.text : STR("..."));
}

// The `v.` of `v.size()`; empty unless the callee is surely a member function of C++. It is one if
// it is const, or if it has no parameters and yet an operand.
static Str receiver_of(Subject *subject, const Viewpoint *view, const Op *call, Str scoped) {
  Str linked = call->data.callee;
  Str name = short_function_name(subject->arena, scoped);
  bool has_this = str_starts_with(linked, "_ZNK") ||
                  (str_starts_with(linked, "_ZN") && call->operand_count == 1 &&
                   linked.at[linked.length - 1] == 'v');
  if (!has_this || !call->operand_count || scoped.length <= name.length + strlen("::"))
    return (Str){0};
  scoped.length -= name.length + strlen("::");
  return llvm_receiver_name(subject->debug, view, call->operands[0],
                            short_function_name(subject->arena, scoped));
}

// As in `strlen(s)`; empty if the value is no result of a direct call.
static Str spell_call(Subject *subject, const Viewpoint *view, const Value *value, bool as_member) {
  const Op *call = value_def_if(value, OP_CALL);
  if (!call || !call->data.callee.length || !has_source(subject))
    return (Str){0};
  Text text = {.arena = subject->arena};
  Str scoped =
      without_template_arguments(text.arena, demangled(text.arena, call->data.callee, false));
  text_add(&text, as_member ? receiver_of(subject, view, call, scoped) : (Str){0});
  uint32_t first = text.length != 0;
  text_add(&text, short_function_name(text.arena, scoped));
  text_char(&text, '(');
  for (uint32_t i = first; i < call->operand_count; i++) {
    text_put(&text, i > first ? ", " : "");
    put_argument(subject, view, &text, call->operands[i]);
  }
  text_char(&text, ')');
  return text_str(&text);
}

static Str call_name(Subject *subject, const Viewpoint *view, const Value *value) {
  return spell_call(subject, view, value, true);
}

// The compiler's own variables, such as `__end1`, and a counter say less than `strlen(s)` does.
static bool says_less_than_call(SourceName source, const Value *value) {
  const Op *call = value_def_if(value, OP_CALL);
  return call &&
         (!source.text.length || source.is_made_up || (source.is_borrowed && call->operand_count));
}

static ValueName name_where_defined(Subject *subject, const Value *value) {
  value = prepared_original(value);
  ValueName name = fortran_name(subject, NULL, value);
  if (name.name.name.length)
    return name;
  SourceName source = source_name(subject, NULL, value);
  name = from_source(source);
  Str call = says_less_than_call(source, value) ? call_name(subject, NULL, value) : (Str){0};
  if (call.length)
    name.name.name = call;
  else if (!source.text.length || str_contains(source.text, " or "))
    name.name.name = without_decoration(value_spelling(subject, value));
  return name;
}

LeafName value_display_name(Subject *subject, const Value *value) {
  return name_where_defined(subject, value).name;
}

uint64_t value_stride(Subject *subject, const Value *value) {
  return name_where_defined(subject, value).stride;
}

bool value_is_reference(Subject *subject, const Value *value) {
  return value->type->kind == TYPE_POINTER && name_where_defined(subject, value).is_reference;
}

StrVec value_aliases(Subject *subject, const Value *value) {
  value = prepared_original(value);
  StrVec names = subject->debug ? llvm_value_aliases(subject->debug, value) : (StrVec){0};
  vec_push(subject->arena, &names, spell_call(subject, NULL, value, false));
  if (subject->flat)
    vec_push(subject->arena, &names, without_decoration(value->name));
  return names;
}

ValueName read_name(const Viewpoint *view, const Value *read) {
  Subject *subject = viewpoint_subject(view);
  if (value_def_if(read, OP_LOAD) && subject->debug)
    return from_source(llvm_place_name(subject->debug, view, read->def));
  Str call = call_name(subject, view, read);
  ValueName name = call.length ? from_source(source_name(subject, NULL, read)) : (ValueName){0};
  name.name.name = call;
  name.is_vague |= call.length && !view->moment && call_takes_changed_parameter(view, read->def);
  return name;
}

static bool is_name_of_parameter(Subject *subject, Str name) {
  vec_each (parameter, &subject->function->body->first->parameters)
    if (str_equal(without_decoration((*parameter)->name), name))
      return true;
  return false;
}

// The input's own names stand for one value each. A merge that preparation made goes by its slot.
static Str name_in_input(const Viewpoint *view, const Value *value) {
  Subject *subject = viewpoint_subject(view);
  Str spelling = value_spelling(subject, value), name = without_decoration(spelling);
  bool is_parameter = !value->def && !value->owner->previous;
  if (name.at == spelling.at)
    return has_source(subject) && !is_parameter ? (Str){0} : name;
  if (value->def || !prepared_is_made(subject->cfg, value))
    return name;
  return merge_is_current(view, value) && !is_name_of_parameter(subject, name) ? name : (Str){0};
}

ValueName value_name_at(const Viewpoint *view, const Value *value) {
  Subject *subject = viewpoint_subject(view);
  const Value *original = prepared_original(value);
  if (original != value) {
    ValueName name =
        viewpoint_contains(view, original) ? read_name(view, original) : (ValueName){0};
    if (!has_source(subject))
      name = name_where_defined(subject, value);
    return name.is_vague ? (ValueName){0} : name;
  }
  if (viewpoint_contains(view, value))
    return name_where_defined(subject, value);
  ValueName in_fortran = fortran_name(subject, view, value);
  if (in_fortran.name.name.length)
    return in_fortran;
  SourceName source = source_name(subject, view, value);
  if (says_less_than_call(source, value) && has_source(subject) && value->def->data.callee.length &&
      call_is_current(view, value->def) && !call_takes_changed_parameter(view, value->def))
    return read_name(view, value);
  if (source.text.length || source_name(subject, NULL, value).text.length)
    return source.is_vague ? (ValueName){0} : from_source(source);
  if (value_def_if(value, OP_CALL) && has_source(subject))
    return (ValueName){0};
  return (ValueName){.name.name = name_in_input(view, value), .stride = !has_source(subject)};
}

const Value *load_in_place_of(Subject *subject, Str name) {
  Int number;
  if (!str_starts_with(name, "%"))
    return NULL;
  const Value *value = NULL;
  if (subject->debug && int_parse(subject->arena, (Str){name.at + 1, name.length - 1}, &number) &&
      int_sign(number) >= 0 && int_fits_int64(number))
    value = llvm_numbered_value(subject->debug, (uint64_t)int_to_int64(number));
  for (uint32_t i = 0; subject->flat && !value && i < subject->flat->values.capacity; i++) {
    const Value *copy = subject->flat->values.entries[i].value;
    value = copy && str_equal(copy->name, name) ? copy : NULL;
  }
  const Value *same = value ? value_without_copies(value) : NULL;
  return same && same != value && value_def_if(same, OP_LOAD) ? same : NULL;
}

const Loop *loop_of_variable(const Subject *subject, const Value *value) {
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
