// Translates the notation to MLIR and back.
#include "canon/notation.h"

#include "apint/float.h"
#include "apint/machine.h"
#include "support/check.h"

#include <stdlib.h>

typedef struct {
  const char *name, *type;
} Typed;

typedef struct {
  Arena *arena;
  const char *at;
  Setting setting;
  Text parameters, body;
  StrMap known; // of Typed, by the text of the term
  int count;
} Translator;

#define formatted(t, ...)                                                                          \
  __extension__({                                                                                  \
    Text text = {.arena = (t)->arena};                                                             \
    text_format(&text, __VA_ARGS__);                                                               \
    text_str(&text).at;                                                                            \
  })

static bool accept(Translator *t, char c) {
  t->at += strspn(t->at, " ");
  bool is_there = *t->at == c;
  t->at += is_there;
  return is_there;
}

static const char *word(Translator *t, const char *ends) {
  t->at += strspn(t->at, " ");
  Str text = {t->at, strcspn(t->at, ends)};
  t->at += text.length;
  return str_copy(t->arena, text).at;
}

static const char *type_named(Translator *t, const char *name) {
  bool is_wide = !strcmp(name, "wide");
  if (is_wide || !strcmp(name, "main"))
    name = formatted(t, "i%u", t->setting.width << is_wide);
  return t->setting.as_vectors ? formatted(t, "vector<2x%s>", name) : name;
}

static const char *annotated_type(Translator *t, const char *otherwise) {
  return accept(t, ':') ? type_named(t, word(t, "(,); ")) : otherwise;
}

static Typed define(Translator *t, const char *type) {
  Typed value = {formatted(t, "%%%d", t->count), type};
  text_format(&t->body, "  %%%d = ", t->count++);
  return value;
}

static Typed variable(Translator *t, char letter) {
  static const char *const types[] = {
      ['x'] = "main", ['y'] = "main",  ['z'] = "main", ['p'] = "i1",  ['q'] = "i1",
      ['w'] = "wide", ['i'] = "index", ['f'] = "f16",  ['g'] = "f16", ['h'] = "f32"};
  Typed value = {formatted(t, "%%%c", letter), type_named(t, types[(int)letter])};
  void **known = strmap_slot(t->arena, &t->known, str_from(value.name));
  if (!*known)
    text_format(&t->parameters, "%s%s: %s", t->parameters.length ? ", " : "", value.name,
                value.type);
  *known = t;
  return value;
}

static Typed constant(Translator *t, const char *literal, const char *type) {
  Typed value = define(t, type);
  if (!strcmp(literal, "poison")) {
    text_format(&t->body, "ub.poison : %s\n", type);
    return value;
  }
  const char *element = t->setting.as_vectors ? type + strlen("vector<2x") : type;
  if (*element == 'i') {
    int64_t named[] = {t->setting.k, t->setting.l, t->setting.width};
    const char *names = "klw", *name = strchr(names, *literal);
    int64_t number = name ? named[name - names] : strtoll(literal, NULL, 10);
    uint32_t width = element[1] == 'n' ? 64 : (uint32_t)strtoul(element + 1, NULL, 10);
    literal = int_text(t->arena, int_wrap(t->arena, int_of(number), width, UNSIGNED));
  } else if (*literal == 'k') {
    literal = formatted(t, "0x%04X", (unsigned)t->setting.k);
  }
  text_format(&t->body,
              t->setting.as_vectors ? "arith.constant dense<%s> : %s\n"
                                    : "arith.constant %s : %s\n",
              literal, type);
  return value;
}

static const struct {
  const char *name, *group;
  uint32_t flag;
} flags[] = {{"nsw", "overflow", FLAG_NSW},     {"nuw", "overflow", FLAG_NUW},
             {"exact", NULL, FLAG_EXACT},       {"nnan", "fastmath", FASTMATH_NNAN},
             {"nsz", "fastmath", FASTMATH_NSZ}, {"contract", "fastmath", FASTMATH_CONTRACT}};

static const char *flags_text(Translator *t, const char *head) {
  Text text = {.arena = t->arena};
  const char *group = NULL;
  for (size_t i = 0; i < countof(flags); i++) {
    if (!strstr(head, flags[i].name))
      continue;
    if (group || !flags[i].group)
      text_format(&text, "%s %s", group ? "," : "", flags[i].name);
    else
      text_format(&text, " %s<%s", group = flags[i].group, flags[i].name);
  }
  text_put(&text, group ? ">" : "");
  return text_str(&text).at;
}

static Typed term(Translator *t, const char *type);

// `head` is the name with what follows it after dots. `.high` picks the second of two results.
static Typed operation(Translator *t, const char *head, const char *cast_type) {
  Str name = {head, strcspn(head, ".")};
  bool is_select = str_is(name, "select"), is_comparison = str_starts_with(name, "cmp");
  bool is_extended = strstr(head, "_extended"), has_carry = str_is(name, "addui_extended");
  Text operands = {.arena = t->arena};
  if (is_comparison)
    text_format(&operands, "%.*s, ", (int)strcspn(head + 5, "."), head + 5);
  if (is_select) {
    text_format(&operands, "%s, ", term(t, type_named(t, "i1")).name);
    check(accept(t, ','));
  }
  Typed last = term(t, type_named(t, "main"));
  for (text_put(&operands, last.name); accept(t, ','); text_format(&operands, ", %s", last.name))
    last = term(t, last.type);
  check(accept(t, ')'));
  const char *bit = type_named(t, "i1");
  Text line = {.arena = t->arena};
  text_format(&line, "%s.%.*s %s%s : %s%s%s", str_is(name, "convert") ? "fir" : "arith",
              STR_ARG(name), text_str(&operands).at, flags_text(t, head), is_select ? bit : "",
              is_select ? ", " : "",
              str_is(name, "convert") ? formatted(t, "(%s)", last.type) : last.type);
  if (cast_type || has_carry)
    text_format(&line, "%s %s",
                has_carry                 ? ","
                : str_is(name, "convert") ? " ->"
                                          : " to",
                has_carry ? bit : cast_type);
  void **known = strmap_slot(t->arena, &t->known, text_str(&line));
  if (!*known) {
    *known = (void *)formatted(t, "%%%d", t->count++);
    text_format(&t->body, "  %s%s = %s\n", (char *)*known, is_extended ? ":2" : "", line.at);
  }
  bool is_high = strstr(head, ".high");
  return (Typed){formatted(t, "%s#%d", (char *)*known, is_high),
                 is_comparison || (has_carry && is_high) ? bit
                 : cast_type                             ? cast_type
                                                         : last.type};
}

static Typed term(Translator *t, const char *type) {
  const char *head = word(t, ":(,); ");
  const char *annotation = annotated_type(t, NULL);
  if (accept(t, '('))
    return operation(t, head, annotation);
  if (strlen(head) == 1 && strchr("xyzpqwifgh", *head))
    return variable(t, *head);
  type = annotation ? annotation : type;
  void **known = strmap_slot(t->arena, &t->known, str_from(formatted(t, "%s:%s", head, type)));
  if (!*known)
    *known = (void *)constant(t, head, type).name;
  return (Typed){*known, type};
}

const char *notation_to_mlir(Arena *arena, const char *terms, Setting setting) {
  Text empty = {.arena = arena}, names = empty, types = empty;
  Translator t = {arena, terms, setting, empty, empty, {0}, 0};
  do {
    Typed result = term(&t, type_named(&t, "main"));
    text_format(&names, "%s%s", names.length ? ", " : "", result.name);
    text_format(&types, "%s%s", types.length ? ", " : "", result.type);
  } while (accept(&t, ';'));
  check(!*t.at);
  return formatted(&t, "func.func @f(%s) -> (%s) {\n%s  return %s : %s\n}\n",
                   text_str(&t.parameters).at, text_str(&types).at, text_str(&t.body).at,
                   text_str(&names).at, types.at);
}

static void print_constant(Text *text, const Type *type, Int bits) {
  if (!type->format)
    int_print(text, machine_read(text->arena, bits, type->width, type->width > 1));
  else if (!float_print(text, type->format, bits))
    text_format(text, "0x%lX", (unsigned long)bits.low);
}

static void print_head(Text *text, const Value *value) {
  static const char *const predicates[] = {"eq",  "ne",  "slt", "sle", "sgt",
                                           "sge", "ult", "ule", "ugt", "uge"};
  static const char *const float_predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                                 "one",   "ord", "ueq", "ugt", "uge", "ult",
                                                 "ule",   "une", "uno", "true"};
  const Op *op = value->def;
  text_put(text, strchr(op_code_name(op->code), '.') + 1);
  if (op->code == OP_ICMP || op->code == OP_FCMP)
    text_format(text, ".%s",
                op->code == OP_ICMP ? predicates[op->data.predicate]
                                    : float_predicates[op->data.float_predicate]);
  for (size_t i = 0; i < countof(flags); i++)
    if (op->flags & flags[i].flag)
      text_format(text, ".%s", flags[i].name);
  text_put(text, value->index ? ".high" : "");
  if (op->operand_count == 1 && op->code != OP_FNEG)
    text_format(text, ":%.*s", STR_ARG(type_scalar(value->type)->text));
}

static void print_term(Text *text, const Value *value) {
  const Op *op = value->def;
  if (!op) {
    text_char(text, value->name.at[1]);
  } else if (value_constant(value)) {
    print_constant(text, type_scalar(value->type), *value_constant(value));
  } else {
    print_head(text, value);
    for (uint32_t i = 0; i < op->operand_count; i++) {
      text_put(text, i ? ", " : "(");
      print_term(text, op->operands[i]);
    }
    text_put(text, op->operand_count ? ")" : "");
  }
}

const char *notation_of_module(Ir *ir, const Op *module) {
  const Op *exit = module->regions[0]->first->first->regions[0]->first->last;
  Text text = {.arena = ir->arena};
  for (uint32_t i = 0; i < exit->operand_count; i++) {
    text_put(&text, i ? "; " : "");
    print_term(&text, exit->operands[i]);
  }
  return text_str(&text).at;
}
