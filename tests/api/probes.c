#include "api/probes.h"

#include "api/code.h"
#include "api/function.h"
#include "interpreter/interpret.h"

enum { BITS = 128, RUNS = 24, FUEL = 120 };

// Which value of the subject a probe's code must give.
typedef enum {
  NOW,
  FIRST,    // in this run of the loop
  PREVIOUS, // in the iteration before
  NEXT,     // on a backedge, once that is taken
  IN_RANGE, // these two have no code
  UNWRAPPED,
  ON_BACKEDGE,
  BACKEDGES,  // on entry: how many this run of the loop will take
  EXIT_TAKEN, // 0, unless control leaves the loop
} Expected;

typedef struct {
  ProbeKind kind;
  Expected expected;
  scev_block *block;
  scev_loop *loop;
  const Value *subject;
  Signedness signedness;
  const scev_expr *expr, *condition; // if that is given, nothing is claimed unless it holds
  const scev_claim *claim;           // likewise, unless its reads are unchanged
  unsigned width;
  Code code, guard;
  Code *reads;   // for each unchanged read of the claim, its value and its address
  Int *on_entry; // and that value in this run of the loop
  Interval range;
  Int multiple;
  Int first, previous; // POISON if not known
} Probe;

// The function is read twice. One copy is analyzed, and the other is run; their ids agree.
typedef struct {
  Arena *arena, *scratch;
  scev_context *context;
  scev_function *function;
  Vec(Probe) probes;
  Interpreter *interpreter;
  const Value **originals; // by id
  Int *parameters;         // by id: their values before the edge that is being taken
  int64_t *iterations;     // by the index of a loop
  const Edge *edge;
  uint64_t seed, checked[PROBE_KINDS];
  const Probe *fault;
} Prober;

// ---- Asking ----

static bool expand(Prober *p, const Probe *probe, const scev_expr *expr, unsigned width,
                   Code *code) {
  *code = (Code){p->arena, .width = p->probes.count % 2 ? 64 : 32};
  scev_emitter emitter = code_emitter(code);
  return scev_expand(probe->block, expr, width, &emitter);
}

static void add_probe(Prober *p, Probe probe, ProbeKind kind, Expected expected,
                      const scev_expr *expr) {
  probe.kind = kind;
  probe.expected = expected;
  probe.expr = expr;
  probe.width = probe.width ? probe.width : BITS;
  if (expr && expand(p, &probe, expr, probe.width, &probe.code) &&
      (!probe.condition || expand(p, &probe, probe.condition, 1, &probe.guard)))
    vec_push(p->arena, &p->probes, probe);
}

static const scev_expr *joined(const Prober *p, scev_operator op, const scev_expr *x,
                               const scev_expr *y) {
  return scev_expr_binary(p->context, op, x, y);
}

static const scev_expr *number(const Prober *p, Int value) {
  return expr_to_public(expr_const(p->context->pool, value));
}

static void check_text(const Prober *p, const scev_expr *e) {
  const char *text = scev_function_text(p->function, e);
  const scev_expr *back = scev_function_parse(p->function, text);
  require(back == e, "%s reads back as %s", text,
          back ? scev_function_text(p->function, back) : scev_context_error(p->context)->message);
}

static Int end_of(const scev_expr *end, Int open) {
  return end ? expr_from_public(end)->value : open;
}

static void probe_facts(Prober *p, Probe probe, scev_value *value, const scev_expr *e) {
  const scev_expr *low, *high;
  cr_assert(scev_range(probe.block, e, &low, &high));
  probe.range = (Interval){end_of(low, INT_MINUS_INFINITY), end_of(high, INT_INFINITY)};
  probe.multiple = expr_from_public(scev_multiple(probe.block, e))->value;
  add_probe(p, probe, PROBE_RANGE, IN_RANGE, number(p, INT_ZERO));
  if (scev_value_no_wrap(value) & (probe.signedness == SIGNED ? SCEV_NSW : SCEV_NUW))
    add_probe(p, probe, PROBE_NO_WRAP, UNWRAPPED, number(p, INT_ZERO));
}

static void probe_variable(Prober *p, Probe probe, const scev_expr *e) {
  scev_loop *loop = probe.loop;
  const scev_expr *start, *step;
  add_probe(p, probe, PROBE_ON_ENTRY, FIRST, scev_rewrite_on_entry(loop, e));
  add_probe(p, probe, PROBE_SHIFTED, PREVIOUS,
            scev_rewrite_shifted(loop, e, number(p, int_of(-1))));
  add_probe(p, probe, PROBE_UNDER_GUARDS, NOW, scev_rewrite_under_guards(loop, e));
  if (scev_recurrence(loop, e, &start, &step))
    add_probe(p, probe, PROBE_RECURRENCE, FIRST, start);
  vec_each (edge, &loop->loop->backedges) {
    Probe latch = probe;
    latch.block = block_handle(p->function, (*edge)->from);
    add_probe(p, latch, PROBE_POST_INCREMENT, NEXT, scev_rewrite_post_increment(loop, e));
    add_probe(p, latch, PROBE_ON_BACKEDGE, ON_BACKEDGE, scev_rewrite_on_backedge(loop, e));
    add_probe(p, latch, PROBE_RECURRENCE, NEXT, joined(p, SCEV_ADD, e, step));
  }
  vec_each (edge, &loop->loop->exits) {
    Probe after = probe;
    after.block = block_handle(p->function, (*edge)->to);
    if (cfg_dominates(p->function->subject->cfg, loop->loop->header, (*edge)->to))
      add_probe(p, after, PROBE_AT_SCOPE, NOW, scev_rewrite_at_scope(after.block, e));
  }
}

static void probe_value(Prober *p, scev_value *value, Signedness signedness) {
  scev_block *block = scev_value_block(value);
  if (!scev_value_width(value) || !cfg_is_reachable(p->function->subject->cfg, block->block))
    return;
  Probe probe = {.block = block,
                 .loop = scev_block_loop(block),
                 .subject = value->value,
                 .signedness = signedness};
  const scev_expr *e =
      scev_value_at(block, value, signedness == SIGNED ? SCEV_SIGNED : SCEV_UNSIGNED);
  check_text(p, e);
  add_probe(p, probe, PROBE_VALUE, NOW, e);
  probe_facts(p, probe, value, e);
  if (!probe.loop)
    return;
  if (scev_is_invariant(probe.loop, e))
    add_probe(p, probe, PROBE_INVARIANT, FIRST, e);
  if (!value->value->def && block == scev_loop_header(probe.loop))
    probe_variable(p, probe, e);
  const scev_expr *line = scev_rewrite_as_recurrence(probe.loop, e, &probe.condition);
  add_probe(p, probe, PROBE_AS_RECURRENCE, NOW, line == e ? NULL : line);
}

static void probe_claim(Prober *p, scev_loop *loop, const scev_claim *claim) {
  if (!claim || loop->loop->entries.count != 1)
    return;
  check_text(p, claim->count);
  check_text(p, claim->condition);
  scev_block *before = block_handle(p->function, loop->loop->entries.at[0]->from);
  Probe probe = {.block = before, .loop = loop, .condition = claim->condition, .claim = claim};
  probe.reads = arena_array(p->arena, Code, 2 * claim->unchanged_count);
  probe.on_entry = arena_array(p->arena, Int, claim->unchanged_count);
  for (size_t i = 0; i < claim->unchanged_count; i++) {
    const scev_read *read = claim->unchanged[i];
    if (!expand(p, &probe, read->value, scev_value_width(read->read), &probe.reads[2 * i]))
      return;
    expand(p, &probe, read->address, 64, &probe.reads[2 * i + 1]);
  }
  add_probe(p, probe, PROBE_COUNT, BACKEDGES, claim->count);
}

static void probe_loop(Prober *p, scev_loop *loop) {
  probe_claim(p, loop, scev_loop_claim(loop, SCEV_BACKEDGES));
  const scev_exit *exit;
  for (size_t i = 0; (exit = scev_loop_exit(loop, i)); i++) {
    if (scev_block_loop(exit->block) == loop)
      add_probe(p, (Probe){.block = exit->block, .loop = loop}, PROBE_EXIT, EXIT_TAKEN,
                exit->condition);
    if (!i && !scev_loop_exit(loop, 1))
      probe_claim(p, loop, exit->backedges);
  }
  const scev_access *access;
  for (size_t i = 0; (access = scev_loop_access(loop, i)); i++) {
    const Op *op = access->operation->value ? access->operation->value->def : access->operation->op;
    Probe probe = {.block = scev_value_block(access->operation), .loop = loop};
    vec_each (listed, &p->function->evolution.input.accesses)
      probe.subject = listed->op == op ? listed->address : probe.subject;
    probe.width = probe.subject->width;
    const scev_expr *moved = joined(p, SCEV_MUL, access->stride, scev_loop_iteration(loop));
    add_probe(p, probe, PROBE_STRIDE, NOW, joined(p, SCEV_ADD, access->start, moved));
  }
}

// ---- Running ----

static Int current_bits(Prober *p, const Value *value) {
  if (!value_block(value))
    return interpreter_value(p->interpreter, value);
  const Value *original = p->originals[value->id];
  return original->def ? interpreter_value(p->interpreter, original) : p->parameters[value->id];
}

static Int loaded_bits(Prober *p, Int address, unsigned width) {
  Int bits = INT_ZERO;
  for (unsigned i = width / 8; i--;) {
    Int byte = interpreter_peek_byte(p->interpreter, address.low + i);
    if (is_poison(byte))
      return byte;
    bits = int_plus(p->scratch, int_mul(p->scratch, bits, int_of(256)), (uint8_t)byte.low);
  }
  return bits;
}

static Int input_bits(void *context, const scev_instruction *in, Int address) {
  Prober *p = context;
  if (in->kind == SCEV_EMIT_ITERATION)
    return int_of(p->iterations[in->loop->loop->index]);
  if (in->kind == SCEV_EMIT_LOAD) {
    p->checked[PROBE_LOAD]++;
    return loaded_bits(p, address, in->width);
  }
  return scev_value_origin(in->value)->kind == SCEV_ORIGIN_INPUT ? current_bits(p, in->value->value)
                                                                 : POISON;
}

static Int result_of(Prober *p, const Probe *probe) {
  if (probe->condition && !int_is(code_run(&probe->guard, p->scratch, input_bits, p), 1))
    return POISON;
  return code_run(&probe->code, p->scratch, input_bits, p);
}

static Int reading(Prober *p, const Probe *probe, Int bits) {
  return is_poison(bits) ? bits
                         : int_wrap(p->scratch, bits, probe->subject->width, probe->signedness);
}

static void judge(Prober *p, const Probe *probe, ProbeKind kind, bool holds) {
  p->checked[kind]++;
  p->fault = p->fault || holds ? p->fault : probe;
}

static void compare(Prober *p, const Probe *probe, Int expected) {
  Int found = is_poison(expected) ? expected : result_of(p, probe);
  if (!is_poison(found))
    judge(p, probe, probe->kind,
          int_equal(int_wrap(p->scratch, expected, probe->width, UNSIGNED), found));
}

// Whether the subject's operation gives what it would in unbounded integers.
static bool is_unwrapped(Prober *p, const Probe *probe, Int result) {
  const Op *op = p->originals[probe->subject->id]->def;
  Int x = reading(p, probe, current_bits(p, op->operands[0])),
      bits = current_bits(p, op->operands[1]);
  Int y = op->code == OP_SHL ? int_pow2(p->scratch, (uint32_t)bits.low) : reading(p, probe, bits);
  return int_equal(result, (op->code == OP_ADD   ? int_add
                            : op->code == OP_SUB ? int_sub
                                                 : int_mul)(p->scratch, x, y));
}

static bool is_inside(const Prober *p, const Probe *probe, const Block *block) {
  return loop_contains(p->function->subject->cfg, probe->loop->loop, block);
}

static bool goes_to_header(const Prober *p, const Probe *probe) {
  return probe->loop && p->edge->to->id == probe->loop->loop->header->id;
}

static void start_count(Prober *p, Probe *probe) {
  probe->first = result_of(p, probe);
  for (size_t i = 0; i < probe->claim->unchanged_count; i++) {
    probe->on_entry[i] = code_run(&probe->reads[2 * i], p->scratch, input_bits, p);
    Int address = code_run(&probe->reads[2 * i + 1], p->scratch, input_bits, p);
    Int held = is_poison(address)
                   ? address
                   : loaded_bits(p, address, scev_value_width(probe->claim->unchanged[i]->read));
    if (!is_poison(held) && !is_poison(probe->on_entry[i]))
      judge(p, probe, PROBE_UNCHANGED, int_equal(held, probe->on_entry[i]));
  }
}

static void follow_count(Prober *p, Probe *probe) {
  if (!is_inside(p, probe, p->edge->from)) {
    if (goes_to_header(p, probe))
      start_count(p, probe);
    return;
  }
  for (size_t i = 0; i < probe->claim->unchanged_count; i++) {
    const Value *read = probe->claim->unchanged[i]->read->value;
    if (read->def->block->id == p->edge->from->id &&
        !int_equal(current_bits(p, read), probe->on_entry[i]))
      probe->first = POISON;
  }
  if (!is_inside(p, probe, p->edge->to) && !is_poison(probe->first))
    judge(p, probe, PROBE_COUNT, int_is(probe->first, p->iterations[probe->loop->loop->index]));
}

static void check_subject(Prober *p, Probe *probe) {
  Int now = reading(p, probe, current_bits(p, probe->subject));
  bool is_first = probe->kind == PROBE_INVARIANT
                      ? is_poison(probe->first)
                      : probe->loop && !p->iterations[probe->loop->loop->index];
  probe->first = is_first ? now : probe->first;
  if (is_poison(now))
    probe->first = probe->previous = POISON;
  else if (probe->expected == IN_RANGE)
    judge(p, probe, probe->kind,
          interval_contains(probe->range, now) && int_divides(p->scratch, probe->multiple, now));
  else if (probe->expected == UNWRAPPED)
    judge(p, probe, probe->kind, is_unwrapped(p, probe, now));
  else if (probe->expected == NEXT && goes_to_header(p, probe))
    compare(p, probe,
            reading(p, probe, interpreter_value(p->interpreter, p->originals[probe->subject->id])));
  else if (probe->expected == NOW || (probe->expected == ON_BACKEDGE && goes_to_header(p, probe)))
    compare(p, probe, now);
  else if (probe->expected == FIRST || probe->expected == PREVIOUS)
    compare(p, probe, probe->expected == FIRST ? probe->first : probe->previous);
  probe->previous = now;
}

static void take_parameters(Prober *p, const Block *block) {
  vec_each (parameter, &block->parameters)
    p->parameters[(*parameter)->id] = interpreter_value(p->interpreter, *parameter);
}

static void on_edge(void *context, Interpreter *it, const Edge *edge) {
  Prober *p = context;
  (void)it;
  p->edge = edge;
  if (!edge->from->previous)
    take_parameters(p, edge->from);
  vec_each (probe, &p->probes) {
    bool is_here = probe->block->block->id == edge->from->id;
    if (probe->expected == BACKEDGES)
      follow_count(p, probe);
    else if (is_here && probe->subject)
      check_subject(p, probe);
    else if (is_here && is_inside(p, probe, edge->to))
      compare(p, probe, INT_ZERO);
    if (probe->subject && goes_to_header(p, probe) && !is_inside(p, probe, edge->from))
      probe->first = probe->previous = POISON;
  }
  take_parameters(p, edge->to);
  const Cfg *cfg = p->function->subject->cfg;
  const Loop *loop = cfg_info(cfg, edge->to)->loop;
  if (loop && loop->header->id == edge->to->id)
    p->iterations[loop->index] =
        loop_contains(cfg, loop, edge->from) ? p->iterations[loop->index] + 1 : 0;
}

// Small numbers, so that loops end and the bytes of a pointer spell a low address.
static Int memory_noise(void *context, uint64_t address) {
  return int_of_unsigned(hash_mix(((const Prober *)context)->seed, address) % 7);
}

static Outcome call_noise(void *context, const Op *op, const Int *operands, Int *results) {
  if (op->result_count)
    *results = memory_noise(context, op->operand_count ? operands[0].low : 0);
  return RUN_RETURNED;
}

// ---- Both ----

static void ask(Prober *p) {
  scev_value *value;
  for (size_t i = 0; (value = scev_function_nth_value(p->function, i)); i++)
    for (Signedness s = UNSIGNED; s <= SIGNED; s++)
      probe_value(p, value, s);
  scev_loop *loop;
  for (size_t i = 0; (loop = scev_function_loop(p->function, i)); i++)
    probe_loop(p, loop);
}

static scev_function *read_function(const Prober *p, const char *text) {
  scev_module *module = scev_module_read(p->context, SCEV_LLVM, "test.ll", text, strlen(text));
  scev_function *function = scev_module_function(module, "f");
  require(function, "%s\n%s", scev_context_error(p->context)->message, text);
  return function;
}

// Pointers may be equal, unless they are noalias.
static Int argument_for(Random *random, Arena *arena, const Value *parameter) {
  if (parameter->type->kind != TYPE_POINTER)
    return random_bits(random, arena, parameter->width < 8 ? parameter->width : 8);
  bool is_apart = parameter->attributes && parameter->attributes->is_noalias;
  return int_of(is_apart ? 0x4000 * (parameter->index + 1) : 0x1000 + random_between(random, 0, 1));
}

static void run_once(Prober *p, const Function *original, const char *text,
                     uint64_t checked[PROBE_KINDS]) {
  Random random = {p->seed};
  const ValueVec *parameters = &original->body->first->parameters;
  Int *arguments = arena_array(p->arena, Int, parameters->count);
  for (uint32_t i = 0; i < parameters->count; i++)
    arguments[i] = argument_for(&random, p->arena, parameters->at[i]);
  p->fault = NULL;
  memset(p->checked, 0, sizeof p->checked);
  if (interpret(p->interpreter, arguments, FUEL) != RUN_RETURNED)
    return;
  require(!p->fault, "probe %d of %.*s in %s, in run %d, is wrong: %s\n%s", p->fault->kind,
          STR_ARG(p->fault->subject ? p->fault->subject->name : STR("a loop")),
          scev_block_name(p->fault->block), (int)p->seed,
          scev_function_text(p->function, p->fault->expr), text);
  for (int kind = 0; kind < PROBE_KINDS; kind++)
    checked[kind] += p->checked[kind];
}

void probe_function(Arena *arena, const char *text, bool as_built, uint64_t checked[PROBE_KINDS]) {
  Arena mark = *arena, scratch = {.failure = arena->failure};
  Prober p = {arena, &scratch, .context = scev_context_new()};
  p.function = read_function(&p, text);
  if (as_built) {
    p.function->subject->loader = NULL;
    p.function->subject->debug = NULL;
    p.function = function_handle(p.context, p.function->subject);
  }
  cr_assert(scev_function_analyze(p.function));
  p.function = p.function->same;
  ask(&p);

  const Function *original = read_function(&p, text)->subject->function;
  Inventory inventory = inventory_of(original);
  p.originals = arena_array(arena, const Value *, original->ir->value_count);
  vec_each (value, &inventory.values)
    p.originals[(*value)->id] = *value;
  p.parameters = arena_array(arena, Int, original->ir->value_count);
  p.iterations = arena_array(arena, int64_t, p.function->subject->cfg->loops.count);
  Host host = {&p, call_noise, on_edge, .memory = memory_noise};
  p.interpreter = interpreter_for_function(original, &scratch, host);
  for (p.seed = 0; p.seed < RUNS; p.seed++)
    run_once(&p, original, text, checked);
  scev_context_free(p.context);
  arena_free(&scratch);
  arena_rewind(arena, &mark);
}
