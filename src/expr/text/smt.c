#include "expr/text/smt.h"

#include "base/escape.h"

// A larger part gets a name, so that the text grows as the DAG does.
enum { LARGEST_INLINE_SIZE = 12 };

#define RECURSIVE_BITS(name, base, bit)                                                            \
  "(define-fun-rec " name " ((x Int) (y Int)) Int\n  (ite (<= (- 1) x 0) " base "\n    (+ (ite "   \
  "(" bit " (= (mod x 2) 1) (= (mod y 2) 1)) 1 0) (* 2 (" name " (div x 2) (div y 2))))))\n"

// An operation with more than two operands is nested to the left unless it is variadic.
static const struct {
  const char *name;
  bool is_variadic;
  const char *definition;
} operations[] = {
    [EXPR_PRODUCT] = {"*", true, NULL},
    [EXPR_SELECT] = {"ite", true, NULL},
    [EXPR_ALL] = {"and", true, NULL},
    [EXPR_ANY] = {"or", true, NULL},
    [EXPR_NONNEGATIVE] = {"<= 0", true, NULL},
    [EXPR_ZERO] = {"= 0", true, NULL},
    [EXPR_NONZERO] = {"distinct 0", true, NULL},
    [EXPR_FLOORDIV] = {"scev.floordiv", false,
                       "(define-fun scev.floordiv ((x Int) (y Int)) Int\n"
                       "  (ite (= y 0) 0 (ite (> y 0) (div x y) (div (- x) (- y)))))\n"},
    [EXPR_MOD] = {"scev.mod", false,
                  "(define-fun scev.mod ((x Int) (y Int)) Int\n"
                  "  (ite (= y 0) x (ite (> y 0) (mod x y) (- (mod (- x) (- y))))))\n"},
    [EXPR_TRUNCDIV] = {"scev.truncdiv", false,
                       "(define-fun scev.truncdiv ((x Int) (y Int)) Int\n"
                       "  (ite (= y 0) 0 (ite (>= x 0) (div x y) (- (div (- x) y)))))\n"},
    [EXPR_MIN] = {"scev.min", false,
                  "(define-fun scev.min ((x Int) (y Int)) Int (ite (< x y) x y))\n"},
    [EXPR_MAX] = {"scev.max", false,
                  "(define-fun scev.max ((x Int) (y Int)) Int (ite (< x y) y x))\n"},
    [EXPR_POW] = {"scev.pow", false,
                  "(define-fun-rec scev.pow ((x Int) (y Int)) Int\n"
                  "  (ite (<= y 0) 1 (* x (scev.pow x (- y 1)))))\n"},
    [EXPR_ILOG] = {"scev.ilog", false,
                   "(define-fun-rec scev.ilog ((x Int) (b Int)) Int\n"
                   "  (ite (or (< b 2) (< x b)) 0 (+ 1 (scev.ilog (div x b) b))))\n"},
    [EXPR_GCD] = {"scev.gcd", false,
                  "(define-fun-rec scev.gcd ((x Int) (y Int)) Int\n"
                  "  (ite (= y 0) (abs x) (scev.gcd y (mod x y))))\n"},
    [EXPR_ISQRT] = {"scev.isqrt", false,
                    "(define-fun-rec scev.isqrt ((x Int)) Int\n"
                    "  (ite (< x 1) 0 (let ((r (+ 1 (* 2 (scev.isqrt (div x 4))))))\n"
                    "    (ite (<= (* r r) x) r (- r 1)))))\n"},
    [EXPR_POPCOUNT] = {"scev.popcount", false,
                       "(define-fun-rec scev.popcount ((x Int)) Int\n"
                       "  (ite (< x 1) 0 (+ (mod x 2) (scev.popcount (div x 2)))))\n"},
    [EXPR_CTTZ] = {"scev.cttz", false,
                   "(define-fun-rec scev.cttz ((x Int)) Int\n"
                   "  (ite (or (= x 0) (= (mod x 2) 1)) 0 (+ 1 (scev.cttz (div x 2)))))\n"},
    [EXPR_BITAND] = {"scev.and", false, RECURSIVE_BITS("scev.and", "(ite (= x 0) 0 y)", "and")},
    [EXPR_BITOR] = {"scev.or", false, RECURSIVE_BITS("scev.or", "(ite (= x 0) y x)", "or")},
    [EXPR_BITXOR] = {"scev.xor", false,
                     RECURSIVE_BITS("scev.xor", "(ite (= x 0) y (- x y))", "xor")},
};

void smt_prelude(Text *out, uint32_t kinds) {
  for (size_t kind = 0; kind < countof(operations); kind++)
    if (kinds >> kind & 1 && operations[kind].definition)
      text_put(out, operations[kind].definition);
}

static bool is_reserved(Str name) {
  static const char *const words[] = {"abs", "and",    "as",     "distinct", "div", "exists",
                                      "ite", "false",  "forall", "let",      "mod", "match",
                                      "not", "is_int", "or",     "par",      "rem", "result",
                                      "xor", "true",   "to_int", "to_real",  "_"};
  for (size_t i = 0; i < countof(words); i++)
    if (str_is(name, words[i]))
      return true;
  return str_starts_with(name, "scev.");
}

// A quoted symbol that nothing else in the script has; primes are added until that is so.
static Str claim_name(SmtScript *script, Str prefix, Str name, bool is_taken) {
  Text text = {.arena = script->pool->arena};
  text_char(&text, '|');
  text_smt_escaped(&text, prefix);
  text_smt_escaped(&text, name);
  for (; is_taken || strmap_get(&script->taken, text_str(&text)); is_taken = false)
    text_char(&text, '\'');
  *strmap_slot(text.arena, &script->taken, text_str(&text)) = script;
  text_char(&text, '|');
  return text_str(&text);
}

static void put_int(Text *out, Int value) {
  bool is_negative = int_sign(value) < 0;
  text_put(out, is_negative ? "(- " : "");
  int_print(out, int_abs(out->arena, value));
  text_put(out, is_negative ? ")" : "");
}

static Signedness declared_signedness(SmtScript *script, Expr symbol) {
  Reading reading = script->name(script->context, symbol).reading;
  return symbol->width == 1 || reading == READING_UNSIGNED ? UNSIGNED : SIGNED;
}

static Str declare_leaf(SmtScript *script, Expr leaf) {
  Text *out = script->out;
  Str given = script->name(script->context, leaf).name;
  Str name =
      claim_name(script, script->prefix, given, !script->prefix.length && is_reserved(given));
  text_format(out, "(declare-const %.*s %s)\n", STR_ARG(name), leaf->width == 1 ? "Bool" : "Int");
  if (leaf->kind == EXPR_ITERATION)
    text_format(out, "(assert (<= 0 %.*s))\n", STR_ARG(name));
  if (leaf->width > 1) {
    Interval range = interval_of_type(out->arena, leaf->width, declared_signedness(script, leaf));
    text_put(out, "(assert (<= ");
    put_int(out, range.low);
    text_format(out, " %.*s ", STR_ARG(name));
    put_int(out, range.high);
    text_put(out, "))\n");
  }
  return name;
}

static Str term_of(SmtScript *script, Expr e);

// The term of a wider machine node is any integer with the right low bits, and only lifts wrap it.
static void put_lift(SmtScript *script, Text *out, Expr machine, Signedness signedness) {
  Str term = term_of(script, machine);
  if (machine->width == 1) {
    text_format(out, "(ite %.*s %s 0)", STR_ARG(term), signedness == SIGNED ? "(- 1)" : "1");
    return;
  }
  if (machine->kind == EXPR_SYMBOL && declared_signedness(script, machine) == signedness) {
    text_add(out, term);
    return;
  }
  Text half = {.arena = out->arena}, modulus = {.arena = out->arena};
  int_print(&half, int_pow2(out->arena, machine->width - 1));
  int_print(&modulus, int_pow2(out->arena, machine->width));
  if (signedness == UNSIGNED)
    text_format(out, "(mod %.*s %.*s)", STR_ARG(term), STR_ARG(modulus));
  else
    text_format(out, "(- (mod (+ %.*s %.*s) %.*s) %.*s)", STR_ARG(term), STR_ARG(half),
                STR_ARG(modulus), STR_ARG(half));
}

static void put_sum(SmtScript *script, Text *out, Expr e) {
  bool has_constant = int_sign(e->value), is_single = e->count == 1 && !has_constant;
  text_put(out, is_single ? "" : "(+ ");
  for (uint32_t i = 0; i < e->count; i++) {
    bool is_scaled = !int_is(e->coefficients[i], 1);
    text_put(out, i ? " " : "");
    if (is_scaled) {
      text_put(out, "(* ");
      put_int(out, e->coefficients[i]);
      text_char(out, ' ');
    }
    text_add(out, term_of(script, e->args[i]));
    text_put(out, is_scaled ? ")" : "");
  }
  if (has_constant) {
    text_char(out, ' ');
    put_int(out, e->value);
  }
  text_put(out, is_single ? "" : ")");
}

// As a polynomial, which solvers reason about better than a recursive definition.
static void put_binomial(SmtScript *script, Text *out, Expr e) {
  Str x = term_of(script, e->args[0]);
  Int factorial = INT_ONE;
  text_format(out, "(div (* %.*s", STR_ARG(x));
  for (int i = 1; i < int_to_int64(e->args[1]->value); i++) {
    text_format(out, " (- %.*s %d)", STR_ARG(x), i);
    factorial = int_mul(out->arena, factorial, int_of(i + 1));
  }
  text_put(out, ") ");
  int_print(out, factorial);
  text_char(out, ')');
}

static void put_operation(SmtScript *script, Text *out, Expr e) {
  bool is_nested = !operations[e->kind].is_variadic && e->count > 2;
  for (uint32_t i = 0; i < (is_nested ? e->count - 1 : 1); i++)
    text_format(out, i ? " (%s" : "(%s", operations[e->kind].name);
  for (uint32_t i = 0; i < e->count; i++) {
    text_char(out, ' ');
    text_add(out, term_of(script, e->args[i]));
    if (is_nested ? i > 0 : i + 1 == e->count)
      text_char(out, ')');
  }
}

static Str spelled(SmtScript *script, Expr e) {
  Text text = {.arena = script->pool->arena};
  if (e->kind == EXPR_CONST && e->width == 1)
    text_put(&text, int_sign(e->value) ? "true" : "false");
  else if (e->kind == EXPR_CONST)
    put_int(&text, e->value);
  else if (e->kind == EXPR_TRUNC)
    text_format(&text, e->width == 1 ? "(= (mod %s 2) 1)" : "%s", term_of(script, e->args[0]).at);
  else if (e->kind == EXPR_ZEXT || e->kind == EXPR_SEXT)
    put_lift(script, &text, e->args[0], e->kind == EXPR_SEXT ? SIGNED : UNSIGNED);
  else if (e->kind == EXPR_SUM)
    put_sum(script, &text, e);
  else if (e->kind == EXPR_BINOMIAL)
    put_binomial(script, &text, e);
  else
    put_operation(script, &text, e);
  return text_str(&text);
}

static Str define(SmtScript *script, Str name, Expr e, Str term) {
  text_format(script->out, "(define-fun %.*s () %s %.*s)\n", STR_ARG(name),
              e->width == 1 ? "Bool" : "Int", STR_ARG(term));
  return name;
}

static Str new_term(SmtScript *script, Expr e) {
  if (expr_is_leaf(e))
    return declare_leaf(script, e);
  Str term = spelled(script, e);
  if (e->size <= LARGEST_INLINE_SIZE)
    return term;
  Text part = {.arena = script->pool->arena};
  text_format(&part, "part%u", script->taken.count);
  return define(script, claim_name(script, script->prefix, text_str(&part), false), e, term);
}

static Str term_of(SmtScript *script, Expr e) {
  Arena *arena = script->pool->arena;
  Str *term = map_get(&script->terms, e->id);
  if (!term) {
    term = arena_new(arena, Str);
    *term = new_term(script, e);
    *map_slot(arena, &script->terms, e->id) = term;
  }
  return *term;
}

void smt_define(SmtScript *script, Str name, Expr e) {
  script->kinds |= e->kinds;
  Str claimed = claim_name(script, (Str){0}, name, false);
  define(script, claimed, e, term_of(script, e));
}
