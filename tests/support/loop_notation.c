#include "support/loop_notation.h"

#include "base/map.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
  const char *type; // NULL for a literal, which takes that of its neighbour
  const char *text;
} Operand;

typedef struct {
  Arena *arena;
  const char *at, *integer, *floating;
  Text module, parameters, slots, body;
  StrMap types; // of variables
  uint32_t names, header, exit;
} Writer;

typedef struct {
  const char *spelling, *instruction;
  int precedence;
} Operator;

enum { COMPARISON = 6 };

// One that starts with another comes before it.
// clang-format off
static const Operator operators[] = {
    {"||", "select", 1}, {"&&", "select", 2}, {"|", "or", 3}, {"^", "xor", 4}, {"&", "and", 5},
    {"==", "icmp eq", 6}, {"!=", "icmp ne", 6}, {"<f", "fcmp olt", 6}, {">f", "fcmp ogt", 6},
    {"<s", "icmp slt", 6}, {"<=s", "icmp sle", 6}, {">s", "icmp sgt", 6}, {">=s", "icmp sge", 6},
    {"<u", "icmp ult", 6}, {"<=u", "icmp ule", 6}, {">u", "icmp ugt", 6}, {">=u", "icmp uge", 6},
    {"<<", "shl", 7}, {">>s", "ashr", 7}, {">>u", "lshr", 7},
    {"+f", "fadd", 8}, {"+", "add", 8}, {"-", "sub", 8}, {"*f", "fmul", 9}, {"*", "mul", 9},
    {"/s", "sdiv", 9}, {"/u", "udiv", 9}, {"%s", "srem", 9}, {"%u", "urem", 9},
};
// clang-format on

__attribute__((format(printf, 2, 3))) static const char *spell(Writer *w, const char *format, ...) {
  char line[400];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  return str_copy(w->arena, str_from(line)).at;
}

#define emit(w, ...) (text_format(&(w)->body, __VA_ARGS__), text_char(&(w)->body, '\n'))
#define compute(w, type, ...) define_value(w, type, spell(w, __VA_ARGS__))

static Operand define_value(Writer *w, const char *type, const char *instruction) {
  Operand result = {type, spell(w, "%%t%u", ++w->names)};
  emit(w, "  %s = %s", result.text, instruction);
  return result;
}

static void jump_and_start(Writer *w, uint32_t target, uint32_t block) {
  emit(w, "  br label %%b%u\nb%u:", target, block);
}

static bool is_among(const char *word, const char *const *words) {
  return *words && (!strcmp(word, *words) || is_among(word, words + 1));
}

#define is_one_of(word, ...) is_among(word, (const char *[]){__VA_ARGS__, NULL})

static bool accept(Writer *w, const char *token) {
  size_t length = strlen(token);
  w->at += strspn(w->at, " ");
  if (strncmp(w->at, token, length) || (isalpha(*token) && isalnum(w->at[length])))
    return false;
  w->at += length;
  return true;
}

static void expect(Writer *w, const char *token) {
  require(accept(w, token), "expected %s at: %s", token, w->at);
}

static const char *word(Writer *w) {
  w->at += strspn(w->at, " ");
  const char *start = w->at;
  for (w->at += *start == '-' || *start == '@'; isalnum(*w->at) || *w->at == '_' || *w->at == '.';)
    w->at++;
  require(w->at != start, "expected a word at: %s", start);
  return spell(w, "%.*s", (int)(w->at - start), start);
}

static const char *type_of(const Writer *w, Operand a, Operand b) {
  return a.type ? a.type : b.type ? b.type : w->integer;
}

static const char *typed(Writer *w, Operand a) {
  return spell(w, "%s %s", type_of(w, a, a), a.text);
}

static void add_variable(Writer *w, const char *name, const char *type) {
  *strmap_slot(w->arena, &w->types, str_from(name)) = (void *)type;
  text_format(&w->slots, "  %%%s.slot = alloca %s\n", name, type);
}

static Operand variable(Writer *w, const char *name) {
  const char *type = strmap_get(&w->types, str_from(name));
  if (!type) {
    type = is_one_of(name, "p", "q") ? "ptr" : w->integer;
    add_variable(w, name, type);
    int length = accept(w, "`") ? (int)strcspn(w->at, "`") : 0;
    text_format(&w->parameters, "%s%s %.*s %%%s", w->parameters.length ? ", " : "", type, length,
                w->at, name);
    w->at += length ? length + 1 : 0;
    text_format(&w->slots, "  store %s %%%s, ptr %%%s.slot\n", type, name, name);
  }
  return compute(w, type, "load %s, ptr %%%s.slot", type, name);
}

static Operand expression(Writer *w);

static Operand call(Writer *w, const char *name, const char *result) {
  Text arguments = {.arena = w->arena}, types = {.arena = w->arena};
  const char *type = w->integer;
  for (const char *comma = ""; !accept(w, ")"); comma = ", ", accept(w, ",")) {
    Operand argument = expression(w);
    type = *comma ? type : type_of(w, argument, argument);
    argument.type = argument.type ? argument.type : type;
    text_format(&arguments, "%s%s", comma, typed(w, argument));
    text_format(&types, "%s%s", comma, argument.type);
  }
  int stem = (int)strcspn(name, "123456789");
  if (is_one_of(spell(w, "%.*s", stem, name), "zext", "sext", "trunc", "ptrtoint"))
    return compute(w, spell(w, "i%s", name + stem), "%.*s %s to i%s", stem, name,
                   text_str(&arguments).at, name + stem);
  if (is_one_of(name, "assume", "experimental.guard"))
    name = spell(w, "llvm.%s", name);
  if (is_one_of(name, "umin", "umax", "smin", "smax", "usub.sat", "uadd.sat", "abs", "ctpop",
                "ctlz", "cttz"))
    name = spell(w, "llvm.%s.%s", name, type);
  else
    type = result;
  if (!strstr(text_str(&w->module).at, spell(w, "@%s(", name)))
    text_format(&w->module, "declare %s @%s(%s)\n", type, name, text_str(&types).at);
  const char *instruction = spell(w, "call %s @%s(%s)", type, name, text_str(&arguments).at);
  if (strcmp(type, "void"))
    return define_value(w, type, instruction);
  emit(w, "  %s", instruction);
  return (Operand){0};
}

static Operand primary(Writer *w) {
  if (accept(w, "(")) {
    Operand inner = expression(w);
    expect(w, ")");
    return inner;
  }
  if (accept(w, "!"))
    return compute(w, "i1", "xor i1 %s, true", primary(w).text);
  if (accept(w, "*"))
    return compute(w, w->integer, "load %s, ptr %s", w->integer, primary(w).text);
  const char *name = word(w);
  if (is_one_of(name, "true", "false"))
    return (Operand){"i1", name};
  if (!isalpha(*name))
    return (Operand){*name == '@' ? "ptr" : strchr(name, '.') ? w->floating : NULL, name};
  return accept(w, "(") ? call(w, name, w->integer) : variable(w, name);
}

static const Operator *next_operator(Writer *w, int least_precedence, const char **flags) {
  const char *start = w->at;
  const Operator *op = operators;
  while (op < operators + countof(operators) && !accept(w, op->spelling))
    op++;
  if (op == operators + countof(operators) || op->precedence < least_precedence) {
    w->at = start;
    return NULL;
  }
  static const char *const known[] = {"inbounds", "nuw", "nsw", "exact", "disjoint"};
  *flags = "";
  for (size_t i = 0; i < countof(known); i++)
    if (accept(w, known[i]))
      *flags = spell(w, "%s %s", *flags, known[i]);
  return op;
}

static Operand apply(Writer *w, const Operator *op, const char *flags, Operand a, Operand b) {
  const char *type = type_of(w, a, b);
  if (!strcmp(op->spelling, "&&"))
    return compute(w, type, "select i1 %s, i1 %s, i1 false", a.text, b.text);
  if (!strcmp(op->spelling, "||"))
    return compute(w, type, "select i1 %s, i1 true, i1 %s", a.text, b.text);
  if (!strcmp(type, "ptr") && op->precedence != COMPARISON)
    return compute(w, type, "getelementptr%s i8, ptr %s, %s", flags, a.text, typed(w, b));
  return compute(w, op->precedence == COMPARISON ? "i1" : type, "%s%s %s %s, %s", op->instruction,
                 flags, type, a.text, b.text);
}

static Operand binary(Writer *w, int least_precedence) {
  Operand left = primary(w);
  const char *flags;
  for (const Operator *op; (op = next_operator(w, least_precedence, &flags));)
    left = apply(w, op, flags, left, binary(w, op->precedence + 1));
  return left;
}

static Operand expression(Writer *w) {
  Operand condition = binary(w, 0);
  if (!accept(w, "?"))
    return condition;
  Operand then = expression(w);
  expect(w, ":");
  Operand otherwise = expression(w);
  const char *type = type_of(w, then, otherwise);
  return compute(w, type, "select i1 %s, %s %s, %s %s", condition.text, type, then.text, type,
                 otherwise.text);
}

// An assignment, a store or a call.
static void action(Writer *w) {
  if (accept(w, "*")) {
    Operand address = primary(w);
    expect(w, "=");
    const char *stored = typed(w, expression(w));
    emit(w, "  store %s, ptr %s", stored, address.text);
    return;
  }
  const char *name = word(w), *flags;
  if (accept(w, "(")) {
    call(w, name, "void");
    return;
  }
  const Operator *op = next_operator(w, 0, &flags);
  expect(w, "=");
  Operand value = expression(w);
  if (op)
    value = apply(w, op, flags, variable(w, name), value);
  if (!strmap_get(&w->types, str_from(name)))
    add_variable(w, name, type_of(w, value, value));
  const char *type = strmap_get(&w->types, str_from(name));
  emit(w, "  store %s %s, ptr %%%s.slot", type, value.text, name);
}

// Any number of them, up to `end`.
static void actions(Writer *w, const char *end) {
  for (; !accept(w, end); accept(w, ","))
    action(w);
}

static void branch(Writer *w, uint32_t then, uint32_t otherwise, const char *metadata) {
  Operand condition = expression(w);
  if (!accept(w, "in")) {
    emit(w, "  br i1 %s, label %%b%u, label %%b%u%s", condition.text, then, otherwise, metadata);
    return;
  }
  emit(w, "  switch %s, label %%b%u [", typed(w, condition), otherwise);
  do
    emit(w, "    %s %s, label %%b%u", condition.type, word(w), then);
  while (accept(w, ","));
  emit(w, "  ]%s", metadata);
}

static void statement(Writer *w);

static void conditional(Writer *w) {
  uint32_t then = ++w->names, otherwise = ++w->names, join = ++w->names;
  expect(w, "(");
  branch(w, then, otherwise, "");
  expect(w, ")");
  emit(w, "b%u:", then);
  statement(w);
  jump_and_start(w, join, otherwise);
  if (accept(w, "else"))
    statement(w);
  jump_and_start(w, join, join);
}

// The test and the step are read again where their code belongs.
static void tested_loop(Writer *w, bool is_rotated, const char *metadata) {
  bool is_for = accept(w, "for");
  expect(w, is_for ? "" : "while");
  expect(w, "(");
  if (is_for)
    actions(w, ";");
  const char *test = w->at;
  uint32_t body = is_rotated ? w->header : ++w->names;
  if (!is_rotated)
    jump_and_start(w, w->header, w->header);
  branch(w, body, w->exit, "");
  emit(w, "b%u:", body);
  expect(w, is_for ? ";" : "");
  const char *step = w->at;
  for (int depth = 1; depth; w->at++)
    depth += (*w->at == '(') - (*w->at == ')');
  statement(w);
  const char *end = w->at;
  w->at = step;
  actions(w, ")");
  w->at = test;
  if (is_rotated)
    branch(w, w->header, w->exit, metadata);
  else
    emit(w, "  br label %%b%u%s", w->header, metadata);
  w->at = end;
}

static void loop(Writer *w) {
  uint32_t outer_header = w->header, outer_exit = w->exit;
  w->header = ++w->names;
  w->exit = ++w->names;
  const char *metadata = accept(w, "finite") ? ", !llvm.loop !100" : "";
  if (accept(w, "do")) {
    jump_and_start(w, w->header, w->header);
    statement(w);
    expect(w, "while");
    branch(w, w->header, w->exit, metadata);
    expect(w, ";");
  } else {
    tested_loop(w, accept(w, "rotated"), metadata);
  }
  emit(w, "b%u:", w->exit);
  w->header = outer_header;
  w->exit = outer_exit;
}

static void statement(Writer *w) {
  if (accept(w, "{")) {
    while (!accept(w, "}"))
      statement(w);
    return;
  }
  const char *start = w->at, *first = isalpha(*w->at) ? word(w) : "";
  if (is_one_of(first, "break", "continue", "return")) {
    jump_and_start(w, *first == 'b' ? w->exit : *first == 'c' ? w->header : 0, ++w->names);
    expect(w, ";");
  } else if (is_one_of(first, "if")) {
    conditional(w);
  } else {
    w->at = start;
    if (is_one_of(first, "finite", "rotated", "do", "for", "while"))
      loop(w);
    else
      actions(w, ";");
  }
}

const char *llvm_of_notation(Arena *arena, const char *source, uint32_t width) {
  const Text empty = {.arena = arena};
  const char *line_break = strrchr(source, '\n');
  Writer w = {arena, line_break ? line_break + 1 : source, .module = empty, empty, empty, empty};
  if (!*w.at)
    return source;
  w.integer = spell(&w, "i%u", width);
  w.floating = width == 64 ? "double" : width == 16 ? "half" : "float";
  text_add(&w.module, (Str){source, (size_t)(w.at - source)});
  while (*w.at)
    statement(&w);
  text_format(&w.module,
              "define void @f(%s) {\nentry:\n%s%s  br label %%b0\nb0:\n  ret void\n}\n"
              "!100 = distinct !{!100, !101}\n!101 = !{!\"llvm.loop.mustprogress\"}\n",
              text_str(&w.parameters).at, text_str(&w.slots).at, text_str(&w.body).at);
  return text_str(&w.module).at;
}
