// See listing.h.
#include "ir/llvm/listing.h"

#include <stdio.h>
#include <stdlib.h>

Str exact_copy(Str text) {
  static char *block;
  free(block);
  block = malloc(text.length + 1);
  memcpy(block + 1, text.at, text.length);
  return (Str){block + 1, text.length};
}

const LlvmModule *open_exactly(Arena *arena, Str text) {
  return llvm_module_open(arena, exact_copy(text));
}

Str read_llvm_data(Arena *arena, const char *name) {
  enum { LARGEST = 1 << 17 };
  Text path = {.arena = arena};
  text_format(&path, "%s/tests/ir/llvm/data/%s", SOURCE_DIR, name);
  FILE *file = fopen(text_str(&path).at, "rb");
  cr_assert(file, "cannot open %s", path.at);
  char *bytes = arena_zeroed(arena, LARGEST);
  size_t length = fread(bytes, 1, LARGEST - 1, file);
  cr_assert(feof(file));
  fclose(file);
  return (Str){bytes, length};
}

static void list_op(Text *text, const Op *op);

static void list_value(Text *text, const Value *value) {
  if (value->name.length) {
    text_add(text, value->name);
  } else if (value_constant(value)) {
    int_print(text, *value_constant(value));
  } else {
    text_char(text, '(');
    list_op(text, value->def);
    text_char(text, ')');
  }
}

static void list_values(Text *text, Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    text_put(text, i ? ", " : "");
    list_value(text, values[i]);
  }
}

static void list_flags(Text *text, uint32_t flags) {
  static const char *const names[] = {"nsw",      "nuw",     "exact",   "disjoint", "nneg",
                                      "inbounds", "ordered", "noread",  "nowrite",  "arguments",
                                      "returns",  "twice",   "progress"};
  if ((flags & FLAGS_PURE) == FLAGS_PURE) {
    text_put(text, " pure");
    flags &= ~(uint32_t)(FLAGS_PURE | FLAG_ONLY_ARGUMENTS);
  }
  for (size_t i = 0; i < countof(names); i++)
    if (flags >> i & 1)
      text_format(text, " %s", names[i]);
}

static void list_data(Text *text, const Op *op, const char *const *code_names) {
  if (op->code == OP_CALL && op->data.callee.length)
    text_format(text, " <%.*s>", STR_ARG(op->data.callee));
  if (op->code == OP_ICMP || op->code == OP_FCMP)
    text_format(text, " <%d>", op->data.predicate);
  if (op->code == OP_INSERT_FIELD || op->code == OP_EXTRACT_FIELD)
    text_format(text, " <%u>", op->data.field);
  if (op->code == OP_SLOT)
    text_format(text, " <%llu>", (unsigned long long)op->data.bytes);
  if (op->code == OP_LOAD || op->code == OP_STORE)
    text_format(text, " <%u>", op->data.access.bytes);
  if (op->code == OP_OVERFLOWS || op->code == OP_SATURATED)
    text_format(text, " <%c%s>", "US"[op->data.checked.signedness],
                code_names[op->data.checked.code]);
  for (uint32_t i = 0; op->code == OP_SWITCH && i < op->data.cases.count; i++)
    text_format(text, " <%s>", int_text(text->arena, op->data.cases.at[i]));
}

static void list_op(Text *text, const Op *op) {
  static const char *const code_names[] = {
#define OP(code, name, traits) #code,
#include "ir/ops.def"
#undef OP
  };
  text_put(text, code_names[op->code]);
  list_flags(text, op->flags);
  list_data(text, op, code_names);
  text_put(text, op->operand_count ? " " : "");
  list_values(text, op->operands, op->operand_count);
  for (const Edge *edge = op->edges; edge && edge < op->edges + op->edge_count; edge++) {
    text_format(text, " ->%.*s%s", STR_ARG(edge->to->name), edge->arguments.count ? "(" : "");
    list_values(text, edge->arguments.at, edge->arguments.count);
    text_put(text, edge->arguments.count ? ")" : "");
  }
}

static void list_attributes(Text *text, const ValueAttributes *attributes) {
  if (attributes->has_range)
    text_format(text, " [%s, %s]", int_text(text->arena, attributes->first),
                int_text(text->arena, attributes->last));
  if (attributes->alignment)
    text_format(text, " align %llu", (unsigned long long)attributes->alignment);
  text_put(text, attributes->is_defined ? " defined" : "");
  text_put(text, attributes->is_noalias ? " noalias" : "");
}

static void list_definition(Text *text, const Value *value) {
  text_add(text, value->name);
  if (value->attributes && !value_def_if(value, OP_SLOT))
    list_attributes(text, value->attributes);
}

const char *function_listing(const Function *function) {
  Text text = {.arena = function->ir->arena};
  region_each_block (block, function->body) {
    text_format(&text, "%.*s:", STR_ARG(block->name));
    vec_each (parameter, &block->parameters) {
      text_char(&text, ' ');
      list_definition(&text, *parameter);
    }
    text_char(&text, '\n');
    block_each_op (op, block) {
      if (op->result_count && !op_result(op)->name.length)
        continue;
      if (op->result_count) {
        list_definition(&text, op_result(op));
        text_put(&text, " = ");
      }
      list_op(&text, op);
      text_char(&text, '\n');
    }
  }
  return text_str(&text).at;
}
