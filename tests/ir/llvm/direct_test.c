// The direct reader gives just what the general one does, which reads alone where lines end in
// `\r`.
#include "fuzz/word_mutation.h"
#include "ir/llvm/body.h"
#include "ir/llvm/listing.h"

static const char *const samples[] = {"plain.ll", "assorted.ll", "names-O0.ll", "names-O2.ll"};

static Str with_replaced(Arena *arena, Str text, char from, char to) {
  char *bytes = (char *)str_copy(arena, text).at;
  for (size_t i = 0; i < text.length; i++)
    if (bytes[i] == from)
      bytes[i] = to;
  return (Str){bytes, text.length};
}

// What a listing leaves out.
static void describe_op(Text *out, const Op *op) {
  text_format(out, "op %u at %u, flags %x, uses", op->id, op->position, op->flags);
  for (uint32_t i = 0; i < op->operand_count; i++)
    text_format(out, " %u", op->operands[i]->id);
  for (uint32_t i = 0; i < op->edge_count; i++)
    text_format(out, " ->%u", op->edges[i].to->id);
  if (op->code == OP_LOAD || op->code == OP_STORE)
    text_format(out, ", tag %u", op->data.access.tag);
  text_char(out, '\n');
}

static void describe_function(Text *out, const Function *function) {
  text_put(out, function_listing(function));
  region_each_block (block, function->body) {
    block_each_op (op, block)
      describe_op(out, op);
  }
  const Body *body = ((const FunctionGroup *)function->program->context)->body;
  vec_each (record, &body->records)
    text_format(out, "%.*s at %u\n", STR_ARG(record->kind), record->position);
  vec_each (location, &body->locations)
    text_format(out, "location %u at %u\n", location->node, location->position);
  vec_each (loop, &body->loops)
    text_format(out, "loop %u at %u\n", loop->node, loop->position);
}

static void describe_outcome(Text *out, LlvmReader *reader, uint32_t index) {
  Failure *failure = out->arena->failure;
  if (setjmp(failure->resume))
    text_format(out, "error at %zu: %s\n", failure->position, failure->message);
  else
    describe_function(out, llvm_read_function(reader, out->arena, index));
}

// Each function is read twice, since the direct reader only takes types that have been met.
static Str outcomes(Arena *arena, Str text) {
  if (setjmp(arena->failure->resume))
    return (Str){0};
  const LlvmModule *module = open_exactly(arena, text);
  LlvmReader *reader = llvm_reader_new(arena, module);
  Text out = {.arena = arena};
  for (uint32_t i = 0; i < 2 * llvm_definition_count(module); i++)
    describe_outcome(&out, reader, i / 2);
  return with_replaced(arena, text_str(&out), '\r', '\n');
}

// Gives false if there is nothing to compare, because the module cannot be opened.
static bool expect_agreement(Arena *arena, Str text) {
  Str direct = outcomes(arena, text);
  Str general = outcomes(arena, with_replaced(arena, text, '\n', '\r'));
  if (!direct.at || !general.at)
    return false;
  require(str_equal(direct, general), "%.*s\ngives\n%s\nand not\n%s", STR_ARG(text), direct.at,
          general.at);
  return true;
}

// Puts something between two tokens, or in place of a space.
static Str with_insertion(Arena *arena, uint64_t *seed, Str sample) {
  static const char *const insertions[] = {
      "\n",     "\n  ",  ",",         "*",         "(",      "\"",           "%",
      "$",      "\x01",  "0",         " nsw",      " align", " word",        " ;",
      " /*)*/", " (i8)", ", align 3", ", !dbg !0", " #0",    " addrspace(1)"};
  size_t place = random_below(seed, sample.length);
  while (place < sample.length && !strchr(" ,\n", sample.at[place]))
    place++;
  size_t rest = place + (place < sample.length && !random_below(seed, 4));
  Text text = {.arena = arena};
  text_add(&text, (Str){sample.at, place});
  text_put(&text, insertions[random_below(seed, countof(insertions))]);
  text_add(&text, (Str){sample.at + rest, sample.length - rest});
  return text_str(&text);
}

Test(llvm_direct, agrees_with_the_general_reader) {
  TEST_ARENA(arena);
  uint64_t seed = 1;
  for (size_t i = 0; i < countof(samples); i++) {
    Failure failure;
    Arena scratch = {.failure = &failure};
    Str sample = read_llvm_data(arena, samples[i]);
    cr_assert(expect_agreement(&scratch, sample), "%s: %s", samples[i], failure.message);
    uint64_t rounds = test_rounds(i ? 200 : 4000), compared = 0;
    for (uint64_t round = 0; round < rounds; round++) {
      arena_reset(&scratch);
      Str text = (round % 2 ? with_insertion : with_word_changed)(&scratch, &seed, sample);
      compared += expect_agreement(&scratch, text);
    }
    cr_expect(compared > rounds / 4);
    arena_free(&scratch);
  }
}
