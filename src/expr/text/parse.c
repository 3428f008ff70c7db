// A precedence-climbing parser of formulas, which builds their normal form as it goes.
#include "expr/text/parse.h"

#include "base/limits.h"
#include "expr/addrec.h"
#include "expr/factor.h"

#include <ctype.h>

enum { MAX_FACTORS = 64, MAX_OPERANDS = 256 };

typedef struct {
  ExprPool *pool;
  const ParseScope *scope;
  Str text;
  size_t at; // of the next token
  uint32_t nesting;
  StrMap definitions;  // of the `where` clause, and of the sums around
  bool spaces_choices; // each choice has a colon with a space on each side
} Parser;

// A value, with as much of how it was written as the construct around it may need.
typedef struct {
  Expr value;
  Expr machine;           // of a name: what `value` is a lift of
  Expr dividend, divisor; // of a `/` or a `%`
  bool is_remainder;
} Operand;

#define refuse(parser, at, ...) fail((parser)->pool->arena->failure, FAILURE_INPUT, at, __VA_ARGS__)

// ---- Tokens ----

static int char_at(const Parser *parser, size_t at) {
  return at < parser->text.length ? (unsigned char)parser->text.at[at] : 0;
}

static bool is_one_of(int c, const char *characters) {
  return c && strchr(characters, c);
}

// Beyond ASCII, all but the first bytes of UTF-8's blanks, dashes, operators and byte-order mark.
static bool is_letter(int c) {
  return isalnum(c) || is_one_of(c, "_$") || (c >= 0x80 && !is_one_of(c, "\xC2\xE2\xEF"));
}

static Str take_until(Parser *parser, size_t end) {
  Str taken = {parser->text.at + parser->at, end - parser->at};
  for (parser->at = end; isspace(char_at(parser, parser->at));)
    parser->at++;
  return taken;
}

static bool stands_at(const Parser *parser, size_t at, const char *token) {
  return str_starts_with((Str){parser->text.at + at, parser->text.length - at}, token);
}

static bool looks_at(const Parser *parser, const char *token) {
  size_t length = strlen(token);
  return stands_at(parser, parser->at, token) &&
         !(is_letter(token[length - 1]) && is_letter(char_at(parser, parser->at + length)));
}

static bool accept(Parser *parser, const char *token) {
  bool found = looks_at(parser, token);
  if (found)
    take_until(parser, parser->at + strlen(token));
  return found;
}

static void expect(Parser *parser, const char *token) {
  if (!accept(parser, token))
    refuse(parser, parser->at, "expected '%s'", token);
}

// The place just after the quotation or the brackets that open at `start`.
static size_t after_enclosed(const Parser *parser, size_t start) {
  int open = char_at(parser, start), close = open == '"' ? '"' : open == '[' ? ']' : ')';
  size_t at = start + 1;
  for (size_t depth = 1; depth; at++) {
    if (at >= parser->text.length)
      refuse(parser, start, "the closing %c is missing", close);
    if (char_at(parser, at) == close)
      depth--;
    else if (char_at(parser, at) == open)
      depth++;
  }
  return at;
}

// Whether a name goes on with the bracket at `at`: `strlen(s)`, `length(list)` and `v.size()`.
static bool is_measure(const Parser *parser, size_t start, size_t at) {
  Str word = {parser->text.at + start, at - start};
  return str_is(word, "strlen") || str_is(word, "length") || str_is(word, "address") ||
         str_is(word, "size") || str_is(word, "len") || str_is(word, "lbound") ||
         (stands_at(parser, at, "()") && (str_contains(word, ".") || str_contains(word, "->")));
}

// As it is printed, with a space on each side.
static bool has_colon_for_each_choice(const Parser *parser) {
  int64_t lacking = 0;
  for (size_t at = 0; at < parser->text.length; at++)
    lacking += (char_at(parser, at) == '?') - stands_at(parser, at, " : ");
  return lacking <= 0;
}

// Whether the colon of `function:name` is at `at`. After a question mark it may be that of a
// choice.
static bool is_qualifier(const Parser *parser, size_t at) {
  int next = char_at(parser, at) == ':' ? char_at(parser, at + 1) : ' ';
  return ((is_letter(next) && !isdigit(next)) || is_one_of(next, "%@")) &&
         (!memchr(parser->text.at, '?', at) || parser->spaces_choices);
}

// The end of the name that starts at `start`; `start` if none does.
static size_t name_end(const Parser *parser, size_t start) {
  size_t at = start + is_one_of(char_at(parser, start), "%@"), first = at;
  if (at == start && (!is_letter(char_at(parser, at)) || isdigit(char_at(parser, at))))
    return start;
  if (char_at(parser, at) == '"')
    at = after_enclosed(parser, at);
  for (;;) {
    int c = char_at(parser, at);
    if (is_letter(c) || is_one_of(c, ".#'"))
      at++;
    else if (c == '[' || (c == '(' && is_measure(parser, start, at)))
      at = after_enclosed(parser, at);
    else if (is_qualifier(parser, at) ||
             ((stands_at(parser, at, "->") || stands_at(parser, at, "::")) &&
              is_letter(char_at(parser, at + 2))))
      at += 2;
    else
      return at == first ? start : at;
  }
}

// The width in a word like i32 or uint8 that starts with `prefix`, or 0.
static uint32_t width_in(Parser *parser, Str word, const char *prefix) {
  size_t skipped = strlen(prefix);
  Int width;
  if (!str_starts_with(word, prefix) ||
      !int_parse(parser->pool->arena, (Str){word.at + skipped, word.length - skipped}, &width) ||
      !interval_contains((Interval){INT_ONE, int_of(MAX_INTEGER_WIDTH)}, width))
    return 0;
  return (uint32_t)int_to_int64(width);
}

// ---- Meanings ----

static Expr as_number(ExprPool *pool, Expr e) {
  return e->width ? expr_select(pool, e, pool->one, pool->zero) : e;
}

static Expr as_condition(ExprPool *pool, Operand operand) {
  Expr e = operand.is_remainder ? expr_mod(pool, operand.dividend, operand.divisor) : operand.value;
  return e->width ? e : expr_ne(pool, e, pool->zero);
}

#define DEFINE_OPERATION(name, meaning)                                                            \
  static Expr name(ExprPool *pool, Expr x, Expr y) {                                               \
    return meaning;                                                                                \
  }

DEFINE_OPERATION(greater, expr_lt(pool, y, x))
DEFINE_OPERATION(at_least, expr_le(pool, y, x))
DEFINE_OPERATION(power, expr_binary(pool, EXPR_POW, x, y))
DEFINE_OPERATION(logarithm, expr_binary(pool, EXPR_ILOG, x, y))
DEFINE_OPERATION(common_divisor, expr_binary(pool, EXPR_GCD, x, y))
DEFINE_OPERATION(bit_and, expr_binary(pool, EXPR_BITAND, x, y))
DEFINE_OPERATION(bit_or, expr_binary(pool, EXPR_BITOR, x, y))
DEFINE_OPERATION(bit_xor, expr_binary(pool, EXPR_BITXOR, x, y))
DEFINE_OPERATION(shift_left, expr_mul(pool, x, power(pool, expr_int(pool, 2), y)))
DEFINE_OPERATION(shift_right, expr_floordiv(pool, x, power(pool, expr_int(pool, 2), y)))
DEFINE_OPERATION(c_remainder, expr_sub(pool, x, expr_mul(pool, y, expr_truncdiv(pool, x, y))))

typedef Expr Operation(ExprPool *pool, Expr x, Expr y);

typedef enum {
  BINDS_OR = 1,
  BINDS_AND,
  BINDS_EQUALITY,
  BINDS_COMPARISON,
  BINDS_EXTREMUM,
  BINDS_BIT_OR,
  BINDS_BIT_AND,
  BINDS_SHIFT,
  BINDS_SUM,
  BINDS_PRODUCT,
  BINDS_POWER,
} Strength;

typedef struct {
  const char *token;
  Strength strength;
  Operation *operation;
} Operator;

// A token stands before those that it starts with.
static const Operator OPERATORS[] = {
    {"||", BINDS_OR, expr_or},
    {"&&", BINDS_AND, expr_and},
    {"<<", BINDS_SHIFT, shift_left},
    {">>", BINDS_SHIFT, shift_right},
    {"==", BINDS_EQUALITY, expr_eq},
    {"!=", BINDS_EQUALITY, expr_ne},
    {"<=", BINDS_COMPARISON, expr_le},
    {">=", BINDS_COMPARISON, at_least},
    {"<", BINDS_COMPARISON, expr_lt},
    {">", BINDS_COMPARISON, greater},
    {"smax", BINDS_EXTREMUM, expr_max},
    {"umax", BINDS_EXTREMUM, expr_max},
    {"smin", BINDS_EXTREMUM, expr_min},
    {"umin", BINDS_EXTREMUM, expr_min},
    {"umin_seq", BINDS_EXTREMUM, expr_min},
    {"|", BINDS_BIT_OR, bit_or},
    {"&", BINDS_BIT_AND, bit_and},
    {"+", BINDS_SUM, expr_add},
    {"-", BINDS_SUM, expr_sub},
    {"**", BINDS_POWER, power},
    {"//", BINDS_PRODUCT, expr_floordiv},
    {"*", BINDS_PRODUCT, expr_mul},
    {"/u", BINDS_PRODUCT, expr_floordiv},
    {"/", BINDS_PRODUCT, expr_truncdiv},
    {"%", BINDS_PRODUCT, c_remainder},
    {"floordiv", BINDS_PRODUCT, expr_floordiv},
    {"ceildiv", BINDS_PRODUCT, expr_ceildiv},
    {"mod", BINDS_PRODUCT, expr_mod},
    {"^", BINDS_POWER, power},
};

static const Operator *next_operator(const Parser *parser) {
  // LLVM's `/u` has an operand after it; in `n /u + 1` the u is a name.
  int after = char_at(parser, parser->at + 3);
  bool may_be_llvm = char_at(parser, parser->at + 2) == ' ' &&
                     (isdigit(after) || is_one_of(after, "({") ||
                      (is_one_of(after, "%@") && char_at(parser, parser->at + 4) != ' ') ||
                      (is_letter(after) && isspace(char_at(parser, parser->at - 1))));
  for (const Operator *op = OPERATORS; op < OPERATORS + countof(OPERATORS); op++)
    if (looks_at(parser, op->token) && (may_be_llvm || strcmp(op->token, "/u") != 0))
      return op;
  return NULL;
}

// x % d == r in terms of the remainder that facts reason about; NULL if it is not of that shape.
static Expr remainder_equals(ExprPool *pool, Operand left, Expr r) {
  if (!left.is_remainder || !expr_is_const(r))
    return NULL;
  Expr is_congruent = expr_eq(pool, expr_mod(pool, left.dividend, left.divisor), r);
  if (r == pool->zero)
    return is_congruent;
  if (int_sign(r->value) < 0 || !expr_is_const(left.divisor) || int_sign(left.divisor->value) <= 0)
    return NULL;
  return expr_and(pool, expr_le(pool, pool->zero, left.dividend), is_congruent);
}

static Operand apply(ExprPool *pool, const Operator *op, Operand left, Operand right) {
  if (op->strength <= BINDS_AND)
    return (Operand){.value =
                         op->operation(pool, as_condition(pool, left), as_condition(pool, right))};
  Expr x = as_number(pool, left.value), y = as_number(pool, right.value);
  Expr equal = op->strength == BINDS_EQUALITY ? remainder_equals(pool, left, y) : NULL;
  if (equal)
    return (Operand){.value = op->operation == expr_eq ? equal : expr_not(pool, equal)};
  Operand result = {.value = op->operation(pool, x, y), .is_remainder = *op->token == '%'};
  if (result.is_remainder || op->operation == expr_truncdiv)
    result.dividend = x, result.divisor = y;
  Expr exact = op->operation == expr_truncdiv ? expr_binomial_quotient(pool, x, y) : NULL;
  result.value = exact ? exact : result.value;
  return result;
}

// ---- Grammar ----

static Operand parse_expression(Parser *parser);
static Operand parse_binary(Parser *parser, Strength least);
static Operand parse_operand(Parser *parser);

static Expr parse_number(Parser *parser) {
  return as_number(parser->pool, parse_expression(parser).value);
}

static Expr parse_next_argument(Parser *parser) {
  expect(parser, ",");
  return parse_number(parser);
}

// Any operation but a sum takes its operands one at a time, which is quadratic in their number.
static void check_operands(Parser *parser, Expr result) {
  if (result->kind != EXPR_SUM && result->count > MAX_OPERANDS)
    fail(parser->pool->arena->failure, FAILURE_LIMIT, parser->at,
         "only a sum may have more than %d operands", MAX_OPERANDS);
}

static Expr finish_rounding(Parser *parser, Str name, Operand argument) {
  if (!argument.divisor || argument.is_remainder)
    refuse(parser, parser->at, "%.*s takes one quotient, as in %.*s((a + b) / 2)", STR_ARG(name),
           STR_ARG(name));
  Operation *divide = *name.at == 'f'   ? expr_floordiv
                      : *name.at == 'c' ? expr_ceildiv
                                        : expr_truncdiv;
  return divide(parser->pool, argument.dividend, argument.divisor);
}

static Expr finish_binomial(Parser *parser, Expr x) {
  size_t position = parser->at;
  Expr degree = parse_next_argument(parser);
  if (!expr_is_const(degree) ||
      !interval_contains((Interval){INT_ZERO, int_of(MAX_ADDREC_DEGREE)}, degree->value))
    refuse(parser, position, "expected a constant from 0 to %d", MAX_ADDREC_DEGREE);
  return expr_binomial(parser->pool, x, (uint32_t)int_to_int64(degree->value));
}

// A call of the function `name` after its first argument; NULL if there is no such function.
static Expr finish_call(Parser *parser, Str name, Operand first) {
  static const struct {
    const char *name;
    Operation *operation; // of two arguments; NULL for `kind`, which has one
    bool takes_more;
    ExprKind kind;
  } functions[] = {
      {"min", expr_min, true, 0},
      {"max", expr_max, true, 0},
      {"xor", bit_xor, true, 0},
      {"gcd", common_divisor, true, 0},
      {"log", logarithm, false, 0},
      {"pow", power, false, 0},
      {"floordiv", expr_floordiv, false, 0},
      {"ceildiv", expr_ceildiv, false, 0},
      {"mod", expr_mod, false, 0},
      {"isqrt", NULL, false, EXPR_ISQRT},
      {"sqrt", NULL, false, EXPR_ISQRT},
      {"popcount", NULL, false, EXPR_POPCOUNT},
      {"cttz", NULL, false, EXPR_CTTZ},
  };
  ExprPool *pool = parser->pool;
  Expr x = as_number(pool, first.value);
  if (str_is(name, "log2") || (str_is(name, "log") && !looks_at(parser, ",")))
    return logarithm(pool, x, expr_int(pool, 2));
  for (size_t i = 0; i < countof(functions); i++) {
    if (!str_is(name, functions[i].name))
      continue;
    if (!functions[i].operation)
      return expr_unary(pool, functions[i].kind, x);
    do {
      x = functions[i].operation(pool, x, parse_next_argument(parser));
      check_operands(parser, x);
    } while (functions[i].takes_more && looks_at(parser, ","));
    return x;
  }
  Signedness signedness = *name.at == 'u' ? UNSIGNED : SIGNED;
  uint32_t width = width_in(parser, name, signedness == SIGNED ? "int" : "uint");
  if (width)
    return expr_wrap(pool, x, width, signedness);
  if (str_is(name, "signed") || str_is(name, "unsigned")) {
    if (!first.machine)
      refuse(parser, parser->at,
             "%.*s takes a name that has a width; int32 and uint32 take any value", STR_ARG(name));
    return expr_lift(pool, first.machine, signedness);
  }
  if (str_is(name, "floor") || str_is(name, "ceil") || str_is(name, "trunc"))
    return finish_rounding(parser, name, first);
  if (str_is(name, "abs"))
    return expr_max(pool, x, expr_neg(pool, x));
  return str_is(name, "binomial") ? finish_binomial(parser, x) : NULL;
}

static Str take_name(Parser *parser) {
  return take_until(parser, name_end(parser, parser->at));
}

// LLVM's `zext i8 x to i32` after its first word; NULL if no type follows that.
static Expr finish_cast(Parser *parser, Str name) {
  size_t start = parser->at;
  uint32_t from = width_in(parser, take_name(parser), "i");
  if (!from) {
    parser->at = start;
    return NULL;
  }
  Expr x = as_number(parser->pool, parse_binary(parser, BINDS_POWER).value);
  expect(parser, "to");
  start = parser->at;
  uint32_t to = width_in(parser, take_name(parser), "i");
  if (!to)
    refuse(parser, start, "expected a type such as i64");
  return expr_wrap(parser->pool, x, *name.at == 't' ? to : from,
                   *name.at == 'z' ? UNSIGNED : SIGNED);
}

static Operand look_up(Parser *parser, Str name, size_t position) {
  Reading reading = READING_UNKNOWN;
  Expr e = strmap_get(&parser->definitions, name);
  if (!e && (str_is(name, "true") || str_is(name, "false")))
    e = *name.at == 't' ? parser->pool->always : parser->pool->never;
  if (!e)
    e = parser->scope->value(parser->scope->context, name, position, &reading);
  if (!e)
    refuse(parser, position, "unknown name '%.*s'", STR_ARG(name));
  if (e->width <= 1)
    return (Operand){.value = e, .machine = e->width ? e : NULL};
  Signedness signedness = reading == READING_UNSIGNED ? UNSIGNED : SIGNED;
  return (Operand){.value = expr_lift(parser->pool, e, signedness), .machine = e};
}

// The place of the comma that ends the argument under way.
static size_t argument_end(const Parser *parser) {
  size_t at = parser->at;
  for (size_t depth = 0; depth || char_at(parser, at) != ',';) {
    int c = char_at(parser, at);
    if (!c || (!depth && is_one_of(c, ")}")))
      refuse(parser, at, "sum takes a term, a name and two bounds, as in sum(i^2, i, 1, n)");
    depth += is_one_of(c, "({");
    depth -= is_one_of(c, ")}");
    at = is_one_of(c, "[\"") ? after_enclosed(parser, at) : at + 1;
  }
  return at;
}

// sum(f, i, a, b) after its bracket. The term is read last, with i standing for a + k.
static Expr finish_summation(Parser *parser, size_t start) {
  ExprPool *pool = parser->pool;
  size_t term = parser->at, comma = parser->at = argument_end(parser);
  expect(parser, ",");
  Str name = take_name(parser);
  if (!name.length)
    refuse(parser, parser->at, "expected the name that the sum runs over");
  Expr first = parse_next_argument(parser), last = parse_next_argument(parser);
  size_t end = parser->at;
  Expr k = expr_iteration(pool, FIRST_BOUND_LEAF + parser->nesting);
  void *hidden = strmap_get(&parser->definitions, name);
  *strmap_slot(pool->arena, &parser->definitions, name) = (void *)expr_add(pool, first, k);
  parser->at = term;
  Expr f = parse_number(parser);
  if (parser->at != comma)
    refuse(parser, parser->at, "expected ','");
  *strmap_slot(pool->arena, &parser->definitions, name) = hidden;
  parser->at = end;
  Expr count = expr_max(pool, pool->zero, expr_plus(pool, expr_sub(pool, last, first), 1));
  Expr sum = parser->scope->sum(parser->scope->context, f, k, count);
  if (!sum)
    refuse(parser, start, "no closed form is known for this sum");
  return sum;
}

static Operand parse_named(Parser *parser) {
  size_t start = parser->at;
  Str name = take_name(parser);
  if (!name.length)
    refuse(parser, start, "expected a number, a name or '('");
  bool may_cast = str_is(name, "zext") || str_is(name, "sext") || str_is(name, "trunc");
  Expr e = may_cast ? finish_cast(parser, name) : NULL;
  if (e)
    return (Operand){.value = e};
  if (!accept(parser, "("))
    return look_up(parser, name, start);
  e = str_is(name, "sum") && parser->scope->sum
          ? finish_summation(parser, start)
          : finish_call(parser, name, parse_expression(parser));
  if (!e)
    refuse(parser, start, "unknown function '%.*s'", STR_ARG(name));
  expect(parser, ")");
  return (Operand){.value = e};
}

// Takes `close`, and LLVM's no-wrap flags after it, which say nothing of unbounded integers.
static void expect_with_flags(Parser *parser, const char *close) {
  expect(parser, close);
  while (accept(parser, "<nuw>") || accept(parser, "<nsw>") || accept(parser, "<nw>"))
    continue;
}

// The name in `<name>`, which has no blanks outside quotes; empty if none follows.
static Str take_loop_name(Parser *parser) {
  size_t end = parser->at + 1;
  if (char_at(parser, parser->at) != '<')
    return STR("");
  while (char_at(parser, end) && !is_one_of(char_at(parser, end), " \t\r\n<>="))
    end = char_at(parser, end) == '"' ? after_enclosed(parser, end) : end + 1;
  if (char_at(parser, end) != '>')
    return STR("");
  parser->at++;
  Str name = take_until(parser, end);
  expect(parser, ">");
  return name;
}

static Expr parse_recurrence(Parser *parser, size_t start) {
  ExprVec operands = {0};
  for (bool more = true; more;) {
    if (operands.count > MAX_ADDREC_DEGREE)
      refuse(parser, parser->at, "a recurrence has at most %d steps", MAX_ADDREC_DEGREE);
    Expr operand = parse_number(parser);
    vec_push(parser->pool->arena, &operands, operand);
    if ((more = accept(parser, ","))) {
      expect(parser, "+");
      expect(parser, ",");
    }
  }
  expect_with_flags(parser, "}");
  Str name = take_loop_name(parser);
  const ParseScope *scope = parser->scope;
  Expr iteration = scope->loop ? scope->loop(scope->context, name, start) : NULL;
  if (!iteration)
    refuse(parser, start, "the loop of this recurrence is not known");
  return addrec_new(parser->pool, iteration, operands.at, operands.count);
}

static Expr parse_literal(Parser *parser) {
  size_t start = parser->at, end = start;
  while (is_letter(char_at(parser, end)) || char_at(parser, end) == '.')
    end++;
  Str digits = take_until(parser, end);
  Int value;
  if (!int_parse(parser->pool->arena, digits, &value))
    refuse(parser, start, "'%.*s' is not an integer", STR_ARG(digits));
  return expr_const(parser->pool, value);
}

// A whole chain of + and - at once, since a node for each step would take quadratic time.
static Expr finish_sum(Parser *parser, Expr first) {
  SumBuilder *sum = arena_new(parser->pool->arena, SumBuilder);
  sum_start(sum, parser->pool, INT_ZERO);
  sum_add(sum, INT_ONE, as_number(parser->pool, first));
  for (bool adds; (adds = accept(parser, "+")) || accept(parser, "-");)
    sum_add(sum, int_of(adds ? 1 : -1),
            as_number(parser->pool, parse_binary(parser, BINDS_PRODUCT).value));
  return sum_finish(sum);
}

// Squaring again and again doubles the factors or the digits each time.
static bool is_huge(Expr e) {
  bool found = int_bit_length(e->value) > MAX_NUMBER_BITS;
  for (uint32_t i = 0; !e->width && i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    found |= int_bit_length(term.coefficient) > MAX_NUMBER_BITS ||
             (term.atom->kind == EXPR_PRODUCT && term.atom->count > MAX_FACTORS);
  }
  return found;
}

// Operands joined by operators that bind at least as tightly as `least`.
static Operand parse_binary(Parser *parser, Strength least) {
  if (++parser->nesting > MAX_PARSE_NESTING)
    refuse(parser, parser->at, "the formula is nested more than %d deep", MAX_PARSE_NESTING);
  Operand left = parse_operand(parser);
  uint32_t factors = 1;
  for (const Operator *op, *last = NULL; (op = next_operator(parser)) && op->strength >= least;
       last = op) {
    if (last && last->strength == op->strength &&
        (op->strength == BINDS_COMPARISON || op->strength == BINDS_EQUALITY))
      refuse(parser, parser->at, "comparisons do not chain; join them with &&");
    if (op->strength == BINDS_SUM) {
      left = (Operand){.value = finish_sum(parser, left.value)};
      continue;
    }
    size_t position = parser->at;
    expect(parser, op->token);
    left = apply(parser->pool, op, left,
                 parse_binary(parser, op->strength + (op->strength != BINDS_POWER)));
    check_operands(parser, left.value);
    factors += op->operation == expr_mul;
    if (factors > MAX_FACTORS || is_huge(left.value))
      fail(parser->pool->arena->failure, FAILURE_LIMIT, position,
           "the result has more than %d bits, or more than %d factors", MAX_NUMBER_BITS,
           MAX_FACTORS);
  }
  parser->nesting--;
  return left;
}

static Operand parse_operand(Parser *parser) {
  ExprPool *pool = parser->pool;
  size_t start = parser->at;
  if (accept(parser, "!"))
    return (Operand){.value =
                         expr_not(pool, as_condition(pool, parse_binary(parser, BINDS_POWER)))};
  if (accept(parser, "-") || accept(parser, "~")) {
    Expr negated = expr_neg(pool, as_number(pool, parse_binary(parser, BINDS_POWER).value));
    return (Operand){.value = expr_plus(pool, negated, char_at(parser, start) == '~' ? -1 : 0)};
  }
  if (accept(parser, "{"))
    return (Operand){.value = parse_recurrence(parser, start)};
  if (isdigit(char_at(parser, start)))
    return (Operand){.value = parse_literal(parser)};
  if (!accept(parser, "("))
    return parse_named(parser);
  Operand inner = parse_expression(parser);
  expect_with_flags(parser, ")");
  return inner;
}

static Operand parse_expression(Parser *parser) {
  ExprPool *pool = parser->pool;
  Operand first = parse_binary(parser, BINDS_OR);
  if (!accept(parser, "?"))
    return first;
  parser->nesting++;
  Expr then = parse_expression(parser).value;
  expect(parser, ":");
  Expr otherwise = parse_expression(parser).value;
  parser->nesting--;
  if (then->width != otherwise->width)
    then = as_number(pool, then), otherwise = as_number(pool, otherwise);
  return (Operand){.value = expr_select(pool, as_condition(pool, first), then, otherwise)};
}

static bool sees_definition(Parser parser) {
  return take_name(&parser).length && looks_at(&parser, "=");
}

// Where the word `where` opens a list of definitions; the end of the text if it does not.
static size_t find_definitions(Parser *parser) {
  while (parser->at < parser->text.length) {
    size_t start = parser->at;
    Str name = take_name(parser);
    if (!name.length)
      take_until(parser, start + 1);
    else if (start && str_is(name, "where") && sees_definition(*parser))
      return start;
  }
  return parser->at;
}

static void expect_end(Parser *parser, size_t end) {
  if (parser->at != end)
    refuse(parser, parser->at,
           char_at(parser, parser->at) == '='   ? "equality is written =="
           : char_at(parser, parser->at) == ')' ? "this ')' closes nothing"
                                                : "expected an operator");
}

static void parse_definitions(Parser *parser) {
  do {
    size_t start = parser->at;
    Str name = take_name(parser);
    if (!name.length || strmap_get(&parser->definitions, name))
      refuse(parser, start, "expected a name that is not defined yet");
    expect(parser, "=");
    Expr value = parse_expression(parser).value;
    *strmap_slot(parser->pool->arena, &parser->definitions, name) = (void *)value;
  } while (accept(parser, ","));
  expect_end(parser, parser->text.length);
}

Expr expr_parse(ExprPool *pool, Str text, const ParseScope *scope) {
  Parser parser = {.pool = pool, .scope = scope, .text = text};
  parser.spaces_choices = has_colon_for_each_choice(&parser);
  expr_pool_allow_input(pool, text.length);
  size_t start = text.length - str_without_byte_order_mark(text).length;
  take_until(&parser, start);
  size_t end = find_definitions(&parser);
  parser.at = end;
  if (accept(&parser, "where"))
    parse_definitions(&parser);
  parser.at = start;
  take_until(&parser, start);
  Operand result = parse_expression(&parser);
  expect_end(&parser, end);
  return result.value;
}
