// The parts that instructions share, for the direct reader: types, operands, flags, attributes and
// attachments. Matching one makes no operation, value or block, and reports no error.
#pragma once

#include "ir/llvm/body.h"
#include "ir/llvm/match.h"

enum { MAX_OTHER_ATTACHMENTS = 8 };

typedef struct {
  int kind;
  Node node;
} LineAttachment;

typedef struct {
  const char *at; // how far it has matched
  Body *body;
  LlvmReader *reader;
  const SourceBuffer *source;
  const char *lookahead_end;
  const Numbered *nodes;

  Token name; // of the result
  Node location, tag;
  uint32_t other_count;
  LineAttachment others[MAX_OTHER_ATTACHMENTS];
  const char *next; // once it has matched to its end, the first token after it
} Line;

typedef struct {
  Value *value; // if it exists already; or else the token says what to make
  LlvmType *type;
  Token token; // a name, an integer with a signed `number`, or TOKEN_WORD for any other constant
} Operand;

// The kind of the keyword that comes next, which is taken with the space after it; or TOKEN_END.
static inline int match_keyword(Line *line) {
  const char *end;
  const KeywordSlot *slot = keyword_at(line->source, line->at, &end);
  if (!slot || *end != ' ')
    return TOKEN_END;
  line->at = end + 1;
  return slot->kind;
}

static inline ShortType *short_type_at(const Line *line) {
  uint32_t hash = ((uint32_t)word_at(line->at) << 8) * 0x85EBCA6BU; // keeps the usual types apart
  return &line->reader->short_types[hash >> (32 - SHORT_TYPE_BITS)];
}

// NULL unless the text starts with a type in the cache, which is then taken.
ALWAYS_INLINE LlvmType *match_short_type(Line *line) {
  const ShortType *known = short_type_at(line);
  if ((word_at(line->at) & known->mask) != known->text || line->at[known->length] == '*')
    return NULL;
  line->at += known->length;
  return known->type;
}

NEVER_INLINE LlvmType *match_any_type(Line *line) {
  ShortType *cached = short_type_at(line);
  const char *start = line->at;
  Token name;
  bool is_word = match_word(&line->at);
  if (!is_word && !match_local(&line->at, &name) && !match_brackets(&line->at))
    return NULL;
  while (match(&line->at, "*"))
    is_word = false;
  Str text = text_between(start, line->at);
  LlvmType *type = strmap_get(&line->reader->value_types, text);
  if (type && is_word && text.length < WORD_SIZE) {
    uint64_t mask = (UINT64_C(1) << 8 * text.length) - 1;
    *cached = (ShortType){word_at(start) & mask, mask, text.length, type};
  }
  return type;
}

// A type of values, spelled as the general reader has met it before; or NULL.
ALWAYS_INLINE LlvmType *match_type(Line *line) {
  LlvmType *type = match_short_type(line);
  return type ? type : match_any_type(line);
}

// Takes any flags, and then the type after them.
static LlvmType *match_flagged_type(Line *line, uint32_t *flags) {
  for (;;) {
    LlvmType *type = match_short_type(line);
    if (type)
      return type;
    const char *start = line->at;
    uint32_t flag = is_lowercase(*start) ? llvm_flags_of(match_keyword(line)) : 0;
    if (!flag) {
      line->at = start;
      return match_any_type(line);
    }
    *flags |= flag;
  }
}

static uint32_t match_flags(Line *line) {
  uint32_t flags = 0;
  for (;;) {
    const char *start = line->at;
    uint32_t flag = llvm_flags_of(match_keyword(line));
    if (!flag) {
      line->at = start;
      return flags;
    }
    flags |= flag;
  }
}

NEVER_INLINE bool match_other_constant(Line *line, Operand *operand) {
  const Type *type = &operand->type->type;
  Token *token = &operand->token;
  *token = (Token){TOKEN_INTEGER, {line->at, 0}, 0};
  if (type->kind == TYPE_POINTER && match(&line->at, "null"))
    return true;
  if (type->kind == TYPE_INTEGER && type->width == 1) {
    token->number = match(&line->at, "true");
    if (token->number || match(&line->at, "false"))
      return true;
  }
  token->kind = TOKEN_WORD;
  if (is_digit(*line->at) || *line->at == '-')
    return match_word(&line->at) &&
           (line->at[-1] != 'e' || !match(&line->at, "+") || match_word(&line->at));
  if (*line->at == '@')
    return type->kind == TYPE_POINTER && match_global(&line->at, token);
  if (*line->at == '<' || match(&line->at, "splat "))
    return operand->type->form == FORM_VECTOR && match_brackets(&line->at);
  return match(&line->at, "poison") || match(&line->at, "undef") ||
         match(&line->at, "zeroinitializer");
}

NEVER_INLINE bool match_constant(Line *line, Operand *operand) {
  operand->value = NULL;
  bool is_negative = *line->at == '-';
  const char *end = line->at + is_negative;
  uint64_t magnitude;
  if (operand->type->type.kind != TYPE_INTEGER || !match_number(&end, &magnitude))
    return match_other_constant(line, operand);
  line->at = end;
  operand->token.kind = TOKEN_INTEGER;
  operand->token.number = is_negative ? -magnitude : magnitude;
  return true;
}

NEVER_INLINE bool match_local_operand(Line *line, Operand *operand) {
  const char *at = line->at;
  if (!match_local(&at, &operand->token))
    return false;
  line->at = at;
  const Local *local = llvm_local(line->body, &operand->token);
  operand->value = local->value;
  return !local->value || type_of(local->value) == operand->type;
}

ALWAYS_INLINE bool match_operand(Line *line, LlvmType *type, Operand *operand) {
  operand->type = type;
  return *line->at == '%' ? match_local_operand(line, operand) : match_constant(line, operand);
}

// `type` is what has just matched, or NULL.
ALWAYS_INLINE bool match_operand_after(Line *line, LlvmType *type, Operand *operand) {
  return type && match(&line->at, " ") && match_operand(line, type, operand);
}

ALWAYS_INLINE bool match_typed_operand(Line *line, Operand *operand) {
  return match_operand_after(line, match_type(line), operand);
}

// Each is taken with the space after it. Whatever comes next must be a type or an operand.
static bool match_parameter_attributes(Line *line, ParameterAttributes *attributes) {
  while (is_lowercase(*line->at)) {
    const char *end;
    const KeywordSlot *slot = keyword_at(line->source, line->at, &end);
    int kind = slot ? slot->kind : TOKEN_WORD;
    if (!slot) {
      end = line->at;
      match_word(&end);
      kind = llvm_kind_of_word(&line->body->in, text_between(line->at, end));
    }
    if (kind == K_align) {
      uint64_t *alignment = &attributes->value.alignment;
      if (!match(&end, " ") || !match_number(&end, alignment) || !is_alignment(*alignment))
        return false;
    } else if (!llvm_add_parameter_attribute(kind, attributes)) {
      return true;
    } else if (*end == '(' && (is_bare_attribute(kind) || !match_brackets(&end))) {
      return false;
    }
    if (!match(&end, " "))
      return false;
    line->at = end;
  }
  return true;
}

// 0 unless a node of this number is defined.
ALWAYS_INLINE Node match_node_number(Line *line) {
  uint64_t number;
  return match_number(&line->at, &number) ? numbered_get(line->nodes, number) : 0;
}

NEVER_INLINE bool match_attachments(Line *line) {
  if (match(&line->at, ", !dbg !") && !(line->location = match_node_number(line)))
    return false;
  if (match(&line->at, ", !tbaa !") && !(line->tag = match_node_number(line)))
    return false;
  while (match(&line->at, ", !")) {
    const char *start = line->at;
    if (line->other_count == MAX_OTHER_ATTACHMENTS || !is_lowercase(*start | 0x20))
      return false;
    match_word(&line->at);
    int kind = llvm_keyword_of(&line->body->in, text_between(start, line->at));
    Node node = match(&line->at, " !") ? match_node_number(line) : 0;
    if (!node)
      return false;
    line->others[line->other_count++] = (LineAttachment){kind, node};
  }
  return true;
}

static inline bool is_line_break(const Line *line, const char *at) {
  return *at == '\n' && at < line->lookahead_end;
}

NEVER_INLINE bool match_odd_line_break(Line *line) {
  const char *at = line->at + 1;
  if (is_line_break(line, at))
    at++;
  line->next = at = after_spaces(at);
  if (*at == '}' || starts_with(at, "#dbg_"))
    return true;
  match(&at, "%");
  return *at != '$' && (match_word(&at) || match_string(&at));
}

// To the general reader a line break is only a space, and it looks one token ahead. So a line has
// only ended if the next token is sound, and is neither a comma nor an attachment.
ALWAYS_INLINE bool match_line_break(Line *line) {
  const char *at = line->at;
  if (at >= line->lookahead_end)
    return false;
  char first = at[3 + (at[3] == '%')];
  if (!starts_with(at, "\n  ") || !(is_lowercase(first) || is_digit(first)))
    return *at == '\n' && match_odd_line_break(line);
  line->next = at + 3;
  return true;
}

// The attachments of an instruction, and the end of its line.
ALWAYS_INLINE bool match_end(Line *line) {
  line->location = line->tag = line->other_count = 0;
  return (*line->at != ',' || match_attachments(line)) && match_line_break(line);
}

// The same after a type or attributes, which a word on the next line could continue.
static bool match_open_end(Line *line) {
  if (!match_end(line))
    return false;
  const char *at = line->next, *end;
  if (*at == '%' || *at == '#' || *at == '}')
    return true;
  const KeywordSlot *slot = keyword_at(line->source, at, &end);
  Token label;
  return slot ? llvm_starts_instruction(slot->kind) : match_label(&at, &label);
}
