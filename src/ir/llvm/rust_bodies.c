// A test is located at the start of its expression or pattern. So the calls and stores that it is
// made of lie after it in the text, and those of an earlier statement lie before it. The body
// starts after the last test that no work precedes.
#include "ir/llvm/rust_bodies.h"

#include "ir/build.h"
#include "ir/llvm/description.h"

typedef uint64_t Spot; // a line and a column, in the order of the text; 0 if there is none

#define NO_WORK UINT64_MAX

typedef struct {
  LlvmDebug *debug;
  const Cfg *cfg;
  const Loop *loop;
  Spot keyword;
  bool is_for;        // which has only one test for a condition
  bool has_test;      // so far
  uint32_t last_line; // on which a test may be the statement's own condition; 0 if it has none
  Spot work;          // the first call or store that is no part of a test
  Spot latest;        // of all that was seen
  Spot head_end;      // of the condition. What a pattern binds lies before that.
  Edge *into_body;
} Head;

static uint32_t line_of(Spot spot) {
  return (uint32_t)(spot >> 32);
}

static Spot spot_of(LlvmDebug *debug, const Op *op) {
  const SourcePlace *place = llvm_debug_op(debug, op);
  while (place && place->inlined_at)
    place = place->inlined_at;
  return place ? (Spot)place->line << 32 | place->column : 0;
}

// The jump into a loop or back to its start has the place of the keyword, unless it only ends a
// call. NULL if none has.
static const Op *jump_at_keyword(LlvmDebug *debug, const EdgeVec *edges) {
  vec_each (edge, edges) {
    const Op *jump = (*edge)->from->last;
    if (jump->code == OP_JUMP && spot_of(debug, jump) &&
        !(jump->previous && spot_of(debug, jump->previous) == spot_of(debug, jump)))
      return jump;
  }
  return NULL;
}

// A `for` opens a scope for its iterator, at the keyword.
static bool opens_scope(LlvmDebug *debug, const Op *jump) {
  const DebugNode *location =
      llvm_debug_node(debug->reader, llvm_attached(&debug->body->locations, jump->position));
  const DebugNode *scope = llvm_debug_node(debug->reader, location->scope);
  return scope->line == location->line && scope->column == location->column;
}

// All of a macro from another crate has the place of its use.
static bool is_at_one_spot(LlvmDebug *debug, const Loop *loop, Spot spot) {
  vec_each (block, &loop->blocks)
    block_each_op (op, *block) {
      Spot next = spot_of(debug, op);
      if (next && spot && next != spot)
        return false;
      spot = spot ? spot : next;
    }
  return true;
}

static bool panics(const Block *block) {
  const Op *last = block->last;
  return (last->flags & FLAG_INVOKE ? last->edges[0].to->last : last)->code == OP_UNREACHABLE;
}

static void note_work(Head *head, const Block *block) {
  block_each_op (op, block) {
    Spot spot = spot_of(head->debug, op);
    bool is_work = op->code == OP_CALL ? str_starts_with(op->data.callee, "llvm.mem") ||
                                             !str_starts_with(op->data.callee, "llvm.")
                                       : op->code == OP_STORE;
    if (is_work && spot > head->head_end && spot < head->work)
      head->work = spot;
    if (op != block->last && spot > head->latest)
      head->latest = spot;
  }
}

// The one edge by which the loop goes on, if the others leave it; else NULL.
static Edge *way_on(const Head *head, const Block *block, bool *only_panics) {
  Edge *on = NULL;
  *only_panics = true;
  block_each_edge (edge, block) {
    if (!loop_contains(head->cfg, head->loop, edge->to))
      *only_panics &= panics(edge->to);
    else if (on)
      return NULL;
    else
      on = edge;
  }
  return on;
}

// A pattern stands before the value that it is matched with, whose discriminant is read there.
static bool matches_pattern(const Head *head, const Op *test) {
  Spot spot = spot_of(head->debug, test);
  const Op *read = test->operands[0]->def;
  if (read && test->code == OP_BRANCH) { // on a comparison of the discriminant
    if (read->code == OP_CALL || !read->operand_count || spot_of(head->debug, read) != spot)
      return false;
    read = read->operands[0]->def;
  }
  return read && read->code != OP_CALL && op_result(read)->width > 8 &&
         spot_of(head->debug, read) > spot;
}

// `while !f()` and `loop { if f() { break }` compile to the same code. Only a test that is too near
// the keyword for the second is surely a condition. `while let` means the same either way.
static bool starts_condition(const Head *head, const Op *test) {
  if (!head->keyword || head->is_for)
    return true;
  Spot spot = spot_of(head->debug, test);
  return line_of(spot) == line_of(head->keyword) &&
         (spot < head->keyword + strlen("loop{if ") || matches_pattern(head, test));
}

// False once the body has begun.
static bool pass_test(Head *head, const Block *block) {
  const Loop *loop = head->loop;
  bool only_panics;
  Edge *on = way_on(head, block, &only_panics);
  Spot spot = spot_of(head->debug, block->last);
  if (!on || !only_panics) {
    if (!head->has_test && starts_condition(head, block->last))
      head->last_line = line_of(head->keyword ? head->keyword : spot);
    head->has_test = true;
    bool is_own = line_of(spot) <= head->last_line && !(head->is_for && head->head_end);
    if (head->work != NO_WORK && (!is_own || head->work < spot))
      return false;
    head->work = NO_WORK;
    head->head_end = on && is_own ? (head->latest > spot ? head->latest : spot) : head->head_end;
  }
  if (on && head->work == NO_WORK &&
      (on->to == loop->header ? loop->backedges.count == 1
                              : cfg_dominates_latches(head->cfg, on->to, loop)))
    head->into_body = on;
  return true;
}

static bool enters_inner_loop(const Head *head, const Block *block) {
  block_each_edge (edge, block) {
    const Loop *loop = cfg_info(head->cfg, edge->to)->loop;
    if (loop != head->loop && loop_encloses(head->loop, loop))
      return true;
  }
  return false;
}

static Block *split_edge(Ir *ir, Edge *edge) {
  Builder b = {.ir = ir, .position = edge->from->last->position};
  Block *block = build_block(&b, edge->from->region, edge->from->next, NULL, 0);
  block->name = edge->from->name;
  builder_at_end(&b, block);
  build_jump(&b, edge->to, edge->arguments.at);
  edge->to = block;
  edge->arguments = (ValueVec){0};
  return block;
}

static Edge *edge_into_body(LlvmDebug *debug, const Cfg *cfg, const Loop *loop, const Op *keyword) {
  Head head = {debug,
               cfg,
               loop,
               keyword ? spot_of(debug, keyword) : 0,
               keyword && opens_scope(debug, keyword),
               .work = NO_WORK};
  vec_each (block, &loop->blocks) {
    note_work(&head, *block);
    OpCode code = (*block)->last->code;
    if (((code == OP_BRANCH || code == OP_SWITCH) && !pass_test(&head, *block)) ||
        enters_inner_loop(&head, *block))
      break;
  }
  return head.into_body;
}

void llvm_mark_rust_bodies(LlvmDebug *debug) {
  LlvmReader *reader = debug->reader;
  const DebugNode *unit = llvm_debug_node(
      reader, llvm_debug_node(reader, llvm_symbol_node(reader, debug->body->symbol))->unit);
  if (!str_is(unit->language, "DW_LANG_Rust") || !str_is(unit->is_optimized, "false"))
    return;
  const Function *function = debug->body->function;
  const Cfg *cfg = cfg_new(function->ir, function->body);
  EdgeVec to_split = {0};
  vec_each (loop, &cfg->loops) {
    const Op *keyword = jump_at_keyword(debug, &(*loop)->entries);
    keyword = keyword ? keyword : jump_at_keyword(debug, &(*loop)->backedges);
    if (is_at_one_spot(debug, *loop, keyword ? spot_of(debug, keyword) : 0))
      continue;
    Edge *edge = edge_into_body(debug, cfg, *loop, keyword);
    if (edge && edge->to == cfg_info(cfg, edge->to)->loop->header)
      vec_push(debug->arena, &to_split, edge);
    else
      (edge ? edge->to : (*loop)->header)->starts_body = true;
  }
  vec_each (edge, &to_split)
    split_edge(function->ir, *edge)->starts_body = true;
}
