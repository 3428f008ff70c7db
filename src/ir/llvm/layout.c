// Reads the data layout string, and answers from it.
#include "ir/llvm/layout.h"

enum { MAX_FIELDS = 8, MAX_FIELD = 1 << 24, MAX_LAYOUT_LENGTH = 4096 };

static const LayoutRule defaults[] = {
    {'i', 1, 1, 0, 0},  {'i', 8, 1, 0, 0},    {'i', 16, 2, 0, 0}, {'i', 32, 4, 0, 0},
    {'i', 64, 4, 0, 0}, {'v', 128, 16, 0, 0}, {'a', 0, 1, 0, 0},  {'p', 0, 8, 64, 64},
};

void llvm_layout_init(Layout *layout, Arena *arena) {
  for (size_t i = 0; i < countof(defaults); i++)
    vec_push(arena, &layout->rules, defaults[i]);
}

// The numbers between the colons of one specification; 0 where there is none.
static bool read_fields(Str specification, uint32_t fields[MAX_FIELDS]) {
  uint32_t count = 0;
  for (size_t i = 0; i < specification.length; i++) {
    char c = specification.at[i];
    if (c == ':' && ++count == MAX_FIELDS)
      return false;
    if (c >= '0' && c <= '9')
      fields[count] = fields[count] * 10 + (uint32_t)(c - '0');
    if (fields[count] >= MAX_FIELD)
      return false;
  }
  return true;
}

static bool is_alignment(uint32_t bits) {
  return bits >= 8 && !(bits & (bits - 1));
}

static bool add_specification(Layout *layout, Arena *arena, Str specification) {
  char kind = specification.at[0];
  uint32_t field[MAX_FIELDS] = {0};
  if (!read_fields(specification, field))
    return kind == 'n' && !str_starts_with(specification, "ni");
  if (kind == 'e' || kind == 'E') {
    layout->is_big_endian = kind == 'E';
  } else if (kind == 'P') {
    layout->program_space = field[0];
  } else if (str_starts_with(specification, "ni")) {
    for (uint32_t i = 1; i < MAX_FIELDS && field[i]; i++)
      vec_push(arena, &layout->non_integral_spaces, field[i]);
  } else if (kind == 'p') {
    uint32_t index_width = field[4] ? field[4] : field[1];
    vec_push(arena, &layout->rules,
             (LayoutRule){kind, field[0], field[2] / 8, field[1], index_width});
    if (str_starts_with(specification, "pu") || str_starts_with(specification, "pe"))
      vec_push(arena, &layout->non_integral_spaces, field[0]);
    return field[1] && field[1] <= MAX_INTEGER_WIDTH && index_width <= field[1] &&
           is_alignment(field[2]);
  } else if (kind == 'i' || kind == 'f' || kind == 'v' || (kind == 'a' && field[1])) {
    vec_push(arena, &layout->rules, (LayoutRule){kind, field[0], field[1] / 8, 0, 0});
    return is_alignment(field[1]);
  }
  return true;
}

void llvm_layout_read(Layout *layout, Lexer *in) {
  uint32_t position = here(in);
  Token token = expect(in, TOKEN_STRING);
  Str rest = llvm_decoded(in->arena, &token);
  if (rest.length + layout->rules.count > MAX_LAYOUT_LENGTH)
    fail(in->arena->failure, FAILURE_LIMIT, position, "the data layout is too long");
  while (rest.length) {
    const char *dash = memchr(rest.at, '-', rest.length);
    Str specification = {rest.at, dash ? (size_t)(dash - rest.at) : rest.length};
    if (!specification.length || !add_specification(layout, in->arena, specification))
      reject(in, position, "'%.*s' is not valid in a data layout", STR_ARG(specification));
    size_t taken = specification.length + (dash != NULL);
    rest = (Str){rest.at + taken, rest.length - taken};
  }
}

static const LayoutRule *find_rule(const Layout *layout, char kind, uint64_t key) {
  for (uint32_t i = layout->rules.count; i--;)
    if (layout->rules.at[i].kind == kind && layout->rules.at[i].key == key)
      return &layout->rules.at[i];
  return NULL;
}

// An integer without a rule follows the next wider one that has a rule, or else the widest.
static uint64_t nearest_integer_width(const Layout *layout, uint64_t width) {
  uint64_t above = UINT64_MAX, widest = 0;
  vec_each (rule, &layout->rules) {
    if (rule->kind == 'i' && rule->key >= width && rule->key < above)
      above = rule->key;
    if (rule->kind == 'i' && rule->key > widest)
      widest = rule->key;
  }
  return above < widest ? above : widest;
}

uint64_t llvm_layout_alignment(const Layout *layout, char kind, uint64_t width) {
  const LayoutRule *rule =
      find_rule(layout, kind, kind == 'i' ? nearest_integer_width(layout, width) : width);
  if (rule)
    return rule->alignment;
  uint64_t natural = 1;
  while (natural * 8 < width)
    natural *= 2;
  return natural;
}

const LayoutRule *llvm_layout_pointer(const Layout *layout, uint32_t space) {
  const LayoutRule *rule = find_rule(layout, 'p', space);
  return rule ? rule : find_rule(layout, 'p', 0);
}

bool llvm_layout_is_integral(const Layout *layout, uint32_t space) {
  vec_each (other, &layout->non_integral_spaces)
    if (*other == space)
      return false;
  return true;
}
