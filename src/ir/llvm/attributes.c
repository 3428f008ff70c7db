// Reads attributes. One that says nothing of use here is passed over, so new ones do no harm.
#include "ir/llvm/attributes.h"

static const uint16_t behaviours[TOKEN_KIND_COUNT] = {
    [K_readnone] = NO_ACCESS,
    [K_readonly] = NO_WRITE,
    [K_writeonly] = NO_READ,
    [K_argmemonly] = NO_INACCESSIBLE_ACCESS | NO_OTHER_ACCESS,
    [K_inaccessiblememonly] = NO_ARGUMENT_ACCESS | NO_OTHER_ACCESS,
    [K_inaccessiblemem_or_argmemonly] = NO_OTHER_ACCESS,
    [K_nounwind] = NO_UNWIND,
    [K_willreturn] = WILL_RETURN,
    [K_mustprogress] = MUST_PROGRESS,
    [K_returns_twice] = RETURNS_TWICE,
    [K_null_pointer_is_valid] = NULL_IS_VALID,
    [K_convergent] = CONVERGENT,
    [K_strictfp] = STRICT_FLOATS,
};

// Takes `word`, `word(...)`, `word=4`, `"key"` or `"key"="value"`.
static void skip_attribute(Lexer *in) {
  bool is_word = !sees(in, TOKEN_STRING), has_number = sees(in, K_align) || sees(in, K_cc);
  llvm_next(in);
  if (take(in, '=') || (is_word && sees(in, '(')) || has_number)
    llvm_skip(in);
}

// What `read`, `write`, `readwrite` or `none` rules out, of all kinds of memory.
static uint32_t read_access(Lexer *in) {
  if (take(in, K_readwrite))
    return 0;
  if (take(in, K_read))
    return NO_WRITE;
  if (take(in, K_write))
    return NO_READ;
  expect(in, K_none);
  return NO_ACCESS;
}

static uint32_t read_memory(Lexer *in) {
  uint32_t ruled_out = NO_ACCESS;
  expect(in, '(');
  do {
    Str place = in->token.text;
    if (!take(in, TOKEN_LABEL)) {
      ruled_out = read_access(in);
      continue;
    }
    uint32_t access = read_access(in);
    if (str_is(place, "argmem"))
      ruled_out = (ruled_out & ~NO_ARGUMENT_ACCESS) | (access & NO_ARGUMENT_ACCESS);
    else if (str_is(place, "inaccessiblemem") || str_starts_with(place, "target_mem"))
      ruled_out &= access | ~NO_INACCESSIBLE_ACCESS;
    else
      ruled_out &= access | ~NO_OTHER_ACCESS;
  } while (take(in, ','));
  expect(in, ')');
  return ruled_out;
}

static void read_vscale_range(Lexer *in, Attributes *attributes) {
  expect(in, '(');
  attributes->least_vscale = (uint32_t)llvm_take_number(in, UINT32_MAX);
  attributes->greatest_vscale =
      take(in, ',') ? (uint32_t)llvm_take_number(in, UINT32_MAX) : attributes->least_vscale;
  expect(in, ')');
}

// Takes `"key"` or `"key"="value"`.
static uint32_t read_string_attribute(Lexer *in) {
  Str key = expect(in, TOKEN_STRING).text, value = {0};
  if (take(in, '=')) {
    value = in->token.text;
    llvm_skip(in);
  }
  if (str_starts_with(key, "\"denormal-fp-math"))
    return str_is(value, "\"ieee\"") || str_is(value, "\"ieee,ieee\"") ? 0 : FLUSHES_SUBNORMALS;
  if (!str_is(key, "\"target-features\""))
    return 0;
  if (str_contains(value, "-sse2") || str_contains(value, "-sse,") || str_contains(value, "-sse\""))
    return LACKS_SSE2;
  return str_contains(value, "+sse2") ? HAS_SSE2 : 0;
}

static bool read_function_attribute(Lexer *in, Attributes *attributes) {
  uint32_t behaviour = behaviours[in->token.kind];
  attributes->behaviour |= behaviour;
  if (take(in, K_memory))
    attributes->behaviour |= read_memory(in);
  else if (take(in, K_vscale_range))
    read_vscale_range(in, attributes);
  else if (sees(in, TOKEN_STRING))
    attributes->behaviour |= read_string_attribute(in);
  else if (behaviour || sees(in, TOKEN_WORD) || sees(in, K_align) || sees(in, K_preallocated))
    skip_attribute(in);
  else
    return false;
  return true;
}

// As in LLVM, a group that is not defined is empty.
static const Attributes *group_of(LlvmReader *reader, uint64_t number) {
  Attributes *group = map_get(&reader->groups, number);
  if (group)
    return group;
  group = arena_new(reader->arena, Attributes);
  uint32_t position = numbered_get(&reader->module->groups, number);
  if (position) {
    Lexer in = reader_lexer(reader, position);
    while (!sees(&in, '}'))
      if (!read_function_attribute(&in, group))
        llvm_fail_expected(&in, "an attribute");
  }
  *map_slot(reader->arena, &reader->groups, number) = group;
  return group;
}

void llvm_add_attribute_group(LlvmReader *reader, uint64_t number, Attributes *attributes) {
  const Attributes *group = group_of(reader, number);
  uint32_t behaviour = attributes->behaviour | group->behaviour;
  if (group->least_vscale)
    *attributes = *group;
  attributes->behaviour = behaviour;
}

void llvm_read_function_attributes(LlvmReader *reader, Lexer *in, Attributes *attributes) {
  do {
    for (; sees(in, TOKEN_GROUP); llvm_next(in))
      llvm_add_attribute_group(reader, in->token.number, attributes);
  } while (read_function_attribute(in, attributes));
}

static void read_range(Lexer *in, ParameterAttributes *attributes) {
  expect(in, '(');
  if (!sees(in, TOKEN_INTEGER_TYPE) || in->token.number > MAX_INTEGER_WIDTH)
    llvm_fail_expected(in, "an integer type");
  attributes->range_width = (uint32_t)in->token.number;
  llvm_next(in);
  attributes->value.first = llvm_take_integer(in);
  expect(in, ',');
  attributes->value.last = int_plus(in->arena, llvm_take_integer(in), -1);
  expect(in, ')');
}

static uint64_t read_alignment(Lexer *in) {
  bool is_enclosed = take(in, '(');
  uint32_t position = here(in);
  uint64_t alignment = llvm_take_number(in, UINT64_MAX);
  if (!is_alignment(alignment))
    reject(in, position, "an alignment is a power of two");
  if (is_enclosed)
    expect(in, ')');
  return alignment;
}

bool llvm_add_parameter_attribute(int kind, ParameterAttributes *attributes) {
  switch (kind) {
  case K_dereferenceable:
    attributes->is_dereferenceable = attributes->value.is_defined = true;
    return true;
  case K_noundef:
    attributes->value.is_defined = true;
    return true;
  case K_nonnull:
    attributes->is_nonnull = true;
    return true;
  case K_noalias:
    attributes->value.is_noalias = true;
    return true;
  case K_byval:
  case K_inalloca:
  case K_preallocated:
    attributes->is_copied = true;
    return true;
  default:
    return kind == TOKEN_WORD || kind == K_returned || kind == K_readnone || kind == K_readonly ||
           kind == K_writeonly;
  }
}

void llvm_read_parameter_attributes(Lexer *in, ParameterAttributes *attributes) {
  for (;;) {
    int kind = in->token.kind;
    if (take(in, K_range))
      read_range(in, attributes);
    else if (take(in, K_align))
      attributes->value.alignment = read_alignment(in);
    else if (!llvm_add_parameter_attribute(kind, attributes) && kind != TOKEN_STRING &&
             kind != K_cc)
      return;
    else if (is_bare_attribute(kind))
      llvm_next(in);
    else
      skip_attribute(in);
  }
}

void llvm_set_attributes(Arena *arena, Value *value, const ParameterAttributes *attributes,
                         uint32_t behaviour) {
  ValueAttributes kept = attributes->value;
  if (value->type->kind == TYPE_POINTER) {
    bool null_is_valid = behaviour & NULL_IS_VALID || type_of(value)->space;
    kept.has_range = attributes->is_nonnull || (attributes->is_dereferenceable && !null_is_valid);
    kept.first = INT_ONE;
    kept.last = int_of(-1);
  } else {
    kept.has_range = value->width && value->width == attributes->range_width;
    kept.alignment = 0;
  }
  if (kept.has_range) {
    kept.first = int_copy(arena, int_wrap(arena, kept.first, value->width, UNSIGNED));
    kept.last = int_copy(arena, int_wrap(arena, kept.last, value->width, UNSIGNED));
  }
  if (kept.has_range || kept.is_defined || kept.is_noalias || kept.alignment)
    value->attributes = arena_copy(arena, &kept, sizeof kept);
}

uint32_t llvm_call_flags(uint32_t behaviour, bool has_unwind_edge) {
  uint32_t flags = behaviour & RETURNS_TWICE ? FLAG_RETURNS_TWICE : 0;
  // A convergent call depends on which threads run it together, and they change from one iteration
  // to the next. That is modelled as a write to inaccessible memory.
  if (behaviour & CONVERGENT)
    behaviour &= ~(uint32_t)NO_INACCESSIBLE_ACCESS;
  if ((behaviour & NO_READ) == NO_READ)
    flags |= FLAG_NO_READ;
  if ((behaviour & NO_WRITE) == NO_WRITE)
    flags |= FLAG_NO_WRITE;
  if ((behaviour & NO_OTHER_ACCESS) == NO_OTHER_ACCESS)
    flags |= (behaviour & NO_INACCESSIBLE_ACCESS) == NO_INACCESSIBLE_ACCESS
                 ? FLAGS_ONLY_ARGUMENTS
                 : FLAG_ARGUMENTS_OR_INACCESSIBLE;
  if (behaviour & NO_UNWIND)
    flags |= FLAG_NO_UNWIND;
  if (behaviour & WILL_RETURN && (behaviour & NO_UNWIND || has_unwind_edge))
    flags |= FLAG_RETURNS;
  return flags;
}
