// Operations in a custom form that we do not know. Their text is kept verbatim, with holes where it
// names values, blocks and regions. Without the grammar, such an operation ends where, outside of
// all brackets, something follows that can only start another one.
#include "ir/edit.h"
#include "ir/mlir/reader.h"
#include "ir/mlir/writer.h"

// A value that the text names: a use, unless a region follows that it turns out to belong to.
typedef struct {
  Str spelling;
  size_t hole; // in the text
  bool is_assigned;
} Mention;

typedef struct {
  Text text;
  Vec(Mention) mentions;  // since the last region
  uint32_t first_unbound; // no earlier one of those can be a parameter
  Vec(char) closers;      // of the brackets that are open
  size_t indent;          // of the line that it starts on, plus one; 0 until that is needed
  bool needs_more;        // the last token cannot end an operation
} VerbatimText;

// ---- Looking ahead ----

static char char_after(const Reader *r, size_t end) {
  return mlir_char(r, mlir_after_blanks(r, end));
}

static bool starts_line(const Reader *r) {
  return memchr(r->text.at + r->end, '\n', r->at - r->end) ||
         memchr(r->text.at + r->end, '\r', r->at - r->end);
}

static bool is_operation_word(const Reader *r, size_t position) {
  char first = mlir_char(r, position);
  Str word = {r->text.at + position, mlir_after_word(r, position) - position};
  return mlir_is_letter(first) &&
         (memchr(word.at, '.', word.length) ||
          mlir_is_among(word, "return call call_indirect module yield unrealized_conversion_cast"));
}

// `"name"(%x` or `"name"()`
static bool is_generic_start(Reader *r, size_t position) {
  if (mlir_char(r, position) != '"')
    return false;
  size_t open = mlir_after_blanks(r, mlir_after_string(r, position));
  char inside = char_after(r, open + 1);
  return mlir_char(r, open) == '(' && (inside == '%' || inside == ')');
}

// `%a, %b:2 = name`
static bool sees_results(const Reader *r) {
  size_t i = r->at;
  while (mlir_char(r, i) == '%') {
    i = mlir_after_blanks(r, mlir_after_name(r, i));
    if (mlir_char(r, i) == ':' && mlir_is_digit(char_after(r, i + 1)))
      i = mlir_after_blanks(r, mlir_after_word(r, mlir_after_blanks(r, i + 1)));
    char separator = mlir_char(r, i);
    i = mlir_after_blanks(r, i + 1);
    if (separator == '=')
      return mlir_char(r, i) == '"' || is_operation_word(r, i) ||
             (starts_line(r) && mlir_is_letter(mlir_char(r, i)));
    if (separator != ',')
      break;
  }
  return false;
}

static bool sees_label(Reader *r) {
  size_t i = mlir_after_blanks(r, mlir_after_name(r, r->at));
  if (mlir_char(r, i) == '(')
    i = mlir_after_blanks(r, mlir_after_group(r, i));
  // A successor may have the operation's type after it.
  char next = char_after(r, i + 1);
  return mlir_char(r, i) == ':' && (starts_line(r) || next == '%' || next == '"' ||
                                    is_operation_word(r, mlir_after_blanks(r, i + 1)));
}

static size_t indent_of_line(const Reader *r, size_t position) {
  while (position && r->text.at[position - 1] != '\n')
    position--;
  return strspn(r->text.at + position, " \t");
}

// Within a verbatim operation, names may leave out a dialect that we do not know. A word that
// starts a line is such a name, unless the line is indented as one that goes on is.
static bool sees_short_name(const Reader *r, VerbatimText *c) {
  if (r->scope->region->parent->code != OP_OTHER || !mlir_is_letter(mlir_peek(r)) ||
      !starts_line(r))
    return false;
  if (!c->indent)
    c->indent = indent_of_line(r, r->state->op->position) + 1;
  Str name = mlir_op_name(r->state->op);
  return !memchr(name.at, '.', name.length) || indent_of_line(r, r->at) < c->indent;
}

static bool is_at_end(Reader *r, VerbatimText *c) {
  char next = mlir_peek(r);
  if (!next || (!c->closers.count && (next == '}' || mlir_sees(r, "{-#"))))
    return true;
  if (c->closers.count || c->needs_more)
    return false;
  bool may_start = c->text.length || starts_line(r);
  switch (next) {
  case '%':
    return sees_results(r);
  case '^':
    return sees_label(r);
  case '#':
  case '!':
    return !r->scope->outer && starts_line(r) && char_after(r, mlir_after_name(r, r->at)) == '=';
  case '"':
    return may_start && is_generic_start(r, r->at);
  default:
    return (mlir_sees(r, "loc") && char_after(r, r->at + 3) == '(') ||
           (may_start && is_operation_word(r, r->at)) || sees_short_name(r, c);
  }
}

// No name may hide another, so one in scope is a use even ahead of `=`, as in `linear(%i = %step)`.
static bool is_unbound(Reader *r, const Mention *mention) {
  return !memchr(mention->spelling.at, '#', mention->spelling.length) &&
         !mlir_is_visible(r, mention->spelling);
}

static bool awaits_region(Reader *r, VerbatimText *c) {
  while (c->first_unbound < c->mentions.count && !is_unbound(r, &c->mentions.at[c->first_unbound]))
    c->first_unbound++;
  return c->first_unbound < c->mentions.count;
}

// Braces with at most one word after them on their line may be a region or a dictionary. They can
// be kept as text either way, unless there are names that need a region to belong to.
// Within brackets they are a dictionary, unless they span lines, as an emptied region does when
// written.
static bool sees_region(Reader *r, VerbatimText *c) {
  size_t first = mlir_after_blanks(r, r->at + 1);
  char next = mlir_char(r, first), after_word = char_after(r, mlir_after_word(r, first));
  if (next == '%' || next == '^' || next == '"')
    return next != '"' || is_generic_start(r, first);
  bool is_on_new_line = memchr(r->text.at + r->at, '\n', first - r->at);
  if (after_word == '}' && !(is_on_new_line && mlir_is_letter(next)))
    return (next == '}' || first > r->at + 1) && (!c->closers.count || is_on_new_line) &&
           awaits_region(r, c);
  return (is_operation_word(r, first) || (is_on_new_line && mlir_is_letter(next))) &&
         !strchr(is_on_new_line ? "=," : "=,{", after_word);
}

// ---- Reading ----

static void add_hole(VerbatimText *c, Hole hole) {
  text_add(&c->text, (Str){(char[]){'\0', (char)hole}, 2});
}

static void read_mention(Reader *r, VerbatimText *c) {
  Mention mention = {.spelling = mlir_read_value_spelling(r), .hole = c->text.length + 1};
  mention.is_assigned = mlir_peek(r) == '=' && !mlir_sees(r, "==");
  vec_push(r->arena, &c->mentions, mention);
  add_hole(c, HOLE_OPERAND);
}

static _Noreturn void refuse_mention(Reader *r, Str name) {
  mlir_refuse(r, mlir_position(r, name), "cannot tell what defines '%.*s'" TRY_GENERIC,
              STR_ARG(name));
}

// The label of a region may repeat, in order, the names that are assigned to ahead of it.
static void match_label(Reader *r, const Region *region, const ParameterVec *assigned) {
  const ValueVec *labeled = &region->first->parameters;
  for (uint32_t i = 0; i < assigned->count; i++)
    if (i >= labeled->count || !str_equal(labeled->at[i]->name, assigned->at[i].name))
      refuse_mention(r, assigned->at[i].name);
}

// A name ahead of a region that is not yet defined is a parameter of it. If the region has a label,
// that is so only for a name that is assigned to.
static void read_region(Reader *r, Op *op, VerbatimText *c) {
  bool has_label = char_after(r, r->at + 1) == '^';
  ParameterVec parameters = {0};
  StrVec guesses = {0};
  vec_each (mention, &c->mentions) {
    Str name = mention->spelling;
    if (!is_unbound(r, mention) || (has_label && !mention->is_assigned)) {
      mlir_add_operand(r, name, NULL);
      continue;
    }
    c->text.at[mention->hole] = HOLE_PARAMETER;
    vec_push(r->arena, &parameters, (Parameter){.name = name, .type = mlir_unknown_type(r)});
    if (mention->is_assigned)
      continue;
    if (r->state->named_results && str_equal(vec_last(&r->result_groups).name, name))
      refuse_mention(r, name);
    vec_push(r->arena, &guesses, name);
  }
  c->mentions.count = c->first_unbound = 0;
  const Region *region = mlir_read_region(r, op, has_label ? NULL : &parameters);
  if (has_label)
    match_label(r, region, &parameters);
  vec_each (name, &guesses)
    mlir_note_guess(r, *name);
  add_hole(c, has_label && parameters.count ? HOLE_LABELED_REGION : HOLE_REGION);
}

// Angle brackets hold types and attributes, and are taken whole.
static void read_angles(Reader *r, VerbatimText *c) {
  size_t start = r->at, end = mlir_after_group(r, start);
  for (size_t i = start; i < end;) {
    if (r->text.at[i] == '%')
      mlir_refuse(r, i, "cannot follow a value between angle brackets" TRY_GENERIC);
    i = mlir_after_blanks(r, r->text.at[i] == '"' ? mlir_after_string(r, i) : i + 1);
  }
  mlir_take(r, end);
  text_add(&c->text, mlir_text_since(r, start));
}

static void read_punctuation(Reader *r, VerbatimText *c) {
  char next = mlir_peek(r);
  bool closes = strchr(")]}", next);
  if (next < '!' || next > '~' || (closes && !c->closers.count))
    mlir_expected(r, "an operation");
  if (closes && vec_pop(&c->closers) != next)
    mlir_refuse(r, r->at, "expected '%c', found '%c'", c->closers.at[c->closers.count], next);
  if (strchr("([{", next))
    vec_push(r->arena, &c->closers, next == '(' ? ')' : next == '[' ? ']' : '}');
  if (next == ':' && !c->closers.count)
    r->state->last_colon = r->at;
  bool is_pair = mlir_sees(r, "->") || mlir_sees(r, "<=");
  c->needs_more = is_pair || strchr(",:=", next);
  text_add(&c->text, mlir_take(r, r->at + 1 + is_pair));
}

static void read_token(Reader *r, Op *op, VerbatimText *c) {
  char next = mlir_peek(r);
  c->needs_more = false;
  if (next == '{' && sees_region(r, c)) {
    read_region(r, op, c);
    return;
  }
  if (r->at > r->end)
    text_char(&c->text, ' ');
  if (next == '%') {
    read_mention(r, c);
  } else if (next == '^') {
    mlir_read_edge(r, op);
    add_hole(c, HOLE_EDGE);
  } else if (next == '"') {
    text_add(&c->text, mlir_take(r, mlir_after_string(r, r->at)));
  } else if (next == '<' && !mlir_sees(r, "<=")) {
    read_angles(r, c);
  } else if (mlir_sees(r, "memref") && mlir_char(r, r->at + strlen("memref")) == '<') {
    text_add(&c->text, mlir_read_type(r)->text); // in the spelling of today
  } else if (strchr("#!", next)) {
    text_add(&c->text, mlir_take(r, mlir_after_name(r, r->at)));
  } else if (mlir_is_word_char(next) || next == '@') {
    text_add(&c->text, mlir_take(r, mlir_after_word(r, r->at + 1)));
  } else {
    read_punctuation(r, c);
  }
  // A number ends before a letter, but the name that is written in its place would not.
  if (strchr("%^", next) && r->at == r->end && mlir_is_word_char(mlir_peek(r)))
    mlir_expected(r, "a blank after the name");
}

static void read_verbatim(Reader *r, Op *op) {
  VerbatimText c = {.text = {.arena = r->arena}};
  if (mlir_peek(r) == ',' || mlir_peek(r) == '=') // as only in a dictionary
    mlir_expected(r, "the rest of the operation");
  while (!is_at_end(r, &c))
    read_token(r, op, &c);
  if (c.closers.count || c.needs_more)
    mlir_expected(r, "the rest of the operation");
  vec_each (mention, &c.mentions)
    mlir_add_operand(r, mention->spelling, NULL);
  while (op->result_count < r->state->named_results)
    op_add_result(r->ir, op, mlir_unknown_type(r));
  mlir_op_syntax(r)->is_verbatim = true;
  mlir_op_syntax(r)->text = text_str(&c.text);
}

static bool takes_memref(const Op *op) {
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (op->operands[i]->type->shape && op->operands[i]->type->shape->kind == SHAPE_MEMREF)
      return true;
  return mlir_find_in_text(op, NULL, "memref<");
}

static bool is_element_yield(const Op *op) {
  return op->code == OP_OTHER && mlir_is_among(op->syntax->name, "linalg.yield tensor.yield");
}

static bool has_pure_regions(const Op *op) {
  op_each_nested(inner, op) if (op_traits(inner) & (TRAIT_READS | TRAIT_WRITES | TRAIT_ALLOCATES |
                                                    TRAIT_ISOLATED) &&
                                !is_element_yield(inner)) return false;
  return true;
}

// A short form such as `linalg.map { arith.addf }` has no region, and names its body's operation.
static bool has_pure_short_form(const Op *op) {
  if (op->region_count || !mlir_is_among(op->syntax->name, "linalg.map linalg.reduce"))
    return true;
  const char *brace = mlir_find_in_text(op, NULL, "{");
  const char *start = brace ? brace + 1 + strspn(brace + 1, " ") : "";
  Str name = {start, strcspn(start, " {}")};
  return str_starts_with(name, "arith.") || mlir_is_pure(name);
}

// `: from to to`, which a question about the result's shape needs.
static void type_shape_cast(Reader *r, Op *op) {
  Reader back = *r;
  back.at = r->state->last_colon;
  mlir_type_operand(&back, 0, mlir_read_colon_type(&back));
  mlir_expect(&back, "to");
  mlir_retype(op_result(op), mlir_read_type(&back));
}

static void finish_verbatim(Reader *r, Op *op) {
  Str name = mlir_op_syntax(r)->name;
  if (str_starts_with(name, "gpu."))
    mlir_note_ranges(r, op);
  if (op->edge_count || !op->result_count || !mlir_is_pure(name) ||
      (str_starts_with(name, "linalg.") && takes_memref(op)) || !has_pure_regions(op) ||
      !has_pure_short_form(op))
    return;
  op->flags |= FLAGS_PURE;
  for (uint32_t i = 0; i < op->region_count; i++)
    region_each_block (block, op->regions[i])
      if (block->last && is_element_yield(block->last))
        block->last->flags |= FLAGS_PURE;
  if (r->state->last_colon && op->operand_count && mlir_is_among(name, "memref.cast tensor.cast"))
    type_shape_cast(r, op);
  if (mlir_op_syntax(r)->is_verbatim)
    vec_push(r->arena, &r->pure_verbatim, op);
}

// The text alone decides the types of the results. The first pass gathers what their uses showed
// in the first operation with each text, and the second hands that out.
void mlir_share_types(Reader *r) {
  StrMap by_name = {0};
  for (int pass = 0; pass < 2; pass++) {
    vec_each (item, &r->pure_verbatim) {
      Op *op = *item;
      void **texts = strmap_slot(r->arena, &by_name, op->syntax->name);
      *texts = *texts ? *texts : arena_new(r->arena, StrMap);
      void **slot = strmap_slot(r->arena, *texts, op->syntax->text);
      const Op *first = *slot = *slot ? *slot : op;
      for (uint32_t i = 0; i < op->result_count && first->result_count == op->result_count; i++) {
        Value *to = (pass ? op : first)->results[i], *from = (pass ? first : op)->results[i];
        if (!to->type->text.length)
          mlir_retype(to, from->type);
      }
    }
  }
}

// ---- Writing ----

static void write_verbatim(Writer *w, const Op *op) {
  uint32_t operand = 0, edge = 0, region = 0, parameter = 0;
  for (const char *at = op->syntax->text.at, *end = at + op->syntax->text.length;; at += 2) {
    Str piece = str_from(at);
    text_add(w->out, piece);
    at += piece.length;
    if (at == end)
      return;
    if (at[1] == HOLE_OPERAND) {
      mlir_emit(w, "$v", op->operands[operand++]);
    } else if (at[1] == HOLE_EDGE) {
      mlir_emit(w, "$e", &op->edges[edge++]);
    } else if (at[1] == HOLE_PARAMETER) {
      mlir_emit(w, "$v", op->regions[region]->first->parameters.at[parameter++]);
    } else {
      mlir_write_region(w, op->regions[region++],
                        parameter && at[1] == HOLE_REGION ? REGION_BOUND : REGION_WHOLE);
      parameter = 0;
    }
  }
}

const CustomForm mlir_verbatim_form = {read_verbatim, write_verbatim, finish_verbatim};
