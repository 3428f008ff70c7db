#include "support/claims.h"

#include "expr/rewrite.h"
#include "expr/text/print.h"
#include "interpreter/interpret.h"
#include "prepare/prepare.h"
#include "support/llvm_text.h"

enum { FUEL = 20000, SHORT_FUEL = 1500, WIDEST_ENUMERATED = 16, CALL_PERIOD = 3 };

Analyzed analyze_llvm(Arena *arena, const char *text) {
  Function *function = read_last_function(arena, text);
  Cfg *cfg = function_prepare(function);
  Analysis *analysis = analysis_new(function, cfg);
  analysis_run(analysis);
  return (Analyzed){text, text, function, cfg, analysis, false};
}

static LeafName leaf_name(void *context, Expr leaf) {
  const Analyzed *analyzed = context;
  Text name = {.arena = analyzed->function->ir->arena};
  const Value *value = analysis_value_of(analyzed->analysis, leaf);
  if (!value)
    text_format(&name, "k%u", analysis_loop_of(analyzed->analysis, leaf)->depth);
  else if (value->name.length)
    text_add(&name, (Str){value->name.at + 1, value->name.length - 1});
  return (LeafName){text_str(&name), READING_UNKNOWN};
}

const char *analyzed_formula(const Analyzed *analyzed, Expr e) {
  if (!e)
    return "nothing";
  Text text = {.arena = analyzed->function->ir->arena};
  expr_print(&text, analysis_pool(analyzed->analysis), e,
             &(PrintStyle){leaf_name, (void *)analyzed, NOTATION_PLAIN});
  return text_str(&text).at;
}

// A leaf of some claim, with its value on entry to the loop, or at its last reading inside it.
typedef struct {
  Expr leaf;
  const Value *value; // NULL for an iteration
  Int bits;
  bool is_inside, was_read, has_changed;
} Leaf;

// A pass that leaves before any side effect is no trip. If it merely went around one, it may be.
typedef struct {
  int64_t fewest, most;
} Trips;

typedef struct {
  const Loop *loop;
  const LoopAnswer *answer;
  Claim total_trips;
  ExitVec exits;
  Vec(Leaf) leaves;      // an outermost loop also has those of the totals inside it
  ValueVec state;        // what decides its future
  uint32_t first_effect; // the order of its first latch or block with a side effect
  bool shows_progress;

  int64_t backedges, summed_backedges;
  Trips summed_trips;
  bool had_effect;        // in this pass
  uint64_t earlier_state; // at the last iteration that was a power of two
} Watch;

typedef struct {
  const Analyzed *analyzed;
  const Cfg *cfg;
  Arena *arena, scratch;
  Interpreter *it, *running;
  Watch *watches;   // by loop
  bool *has_effect; // by the order of a block
  const Loop *innermost, *endless;
  uint64_t seed, calls, counted, uncounted;
  uint64_t fuel, kept;  // the second is an address
  uint64_t path, edges; // a hash of the blocks entered, and their number
  const char *fault;    // it counts only if the run turns out to be defined
  bool is_noisy;        // so the same arguments are worth running again
  jmp_buf stop;
} Checker;

// How a run of a loop ended: by this edge, or never, or else it was cut short from within.
typedef struct {
  const Edge *edge;
  bool is_endless;
} Ending;

static Watch *watch_of(const Checker *checker, const Loop *loop) {
  return &checker->watches[loop->index];
}

static Watch *outermost_watch(const Checker *checker, const Loop *loop) {
  return loop->parent ? outermost_watch(checker, loop->parent) : watch_of(checker, loop);
}

static Leaf *find_leaf(const Watch *watch, Expr e) {
  vec_each (leaf, &watch->leaves)
    if (leaf->leaf == e)
      return leaf;
  return NULL;
}

static void watch_leaf(Checker *checker, Watch *watch, Expr leaf) {
  const Value *value = analysis_value_of(checker->analyzed->analysis, leaf);
  const Value *read = value ? prepared_original(value) : NULL;
  bool is_inside = read && loop_contains(checker->cfg, watch->loop, value_block(read));
  if (!find_leaf(watch, leaf))
    vec_push(checker->arena, &watch->leaves, (Leaf){leaf, read, .is_inside = is_inside});
}

static void watch_claim(Checker *checker, Watch *watch, const Claim *claim) {
  Analysis *analysis = checker->analyzed->analysis;
  const Block *header = watch->loop->header;
  ExprVec leaves = {0};
  if (claim->count)
    expr_collect_leaves(analysis_pool(analysis), claim->count, &leaves);
  if (claim->condition)
    expr_collect_leaves(analysis_pool(analysis), claim->condition, &leaves);
  vec_each (leaf, &leaves) {
    const Value *value = analysis_value_of(analysis, *leaf);
    const Block *block = value ? value_block(value) : analysis_loop_of(analysis, *leaf)->header;
    require(!block || (block != header && cfg_dominates(checker->cfg, block, header)),
            "%s\na claim of %.*s names %s, which is not known on entry", checker->analyzed->title,
            STR_ARG(header->name), analyzed_formula(checker->analyzed, *leaf));
    watch_leaf(checker, watch, *leaf);
  }
  vec_each (read, &claim->stable) {
    const Value *on_entry = prepared_hoisted(checker->cfg, watch->loop, *read)->on_entry;
    watch_leaf(checker, watch, analysis_symbol(analysis, *read));
    watch_leaf(checker, watch, analysis_symbol(analysis, on_entry));
  }
}

static void study_block(Checker *checker, const Block *block) {
  const BlockInfo *info = cfg_info(checker->cfg, block);
  uint32_t order = info->order; // from here on, blocks of the loop may come after this one
  for (const Loop *loop = info->loop; loop; loop = loop->parent) {
    Watch *watch = watch_of(checker, loop);
    block_each_op (op, block) {
      bool writes = op_traits(op) & TRAIT_WRITES && op->code != OP_ASSUME && op->code != OP_GUARD;
      checker->has_effect[info->order] |= writes;
      watch->shows_progress |= (writes && op->code == OP_CALL) || op->flags & FLAG_ORDERED;
      if (op->result_count && (op->code == OP_LOAD || op->code == OP_CALL))
        vec_push(checker->arena, &watch->state, op_result(op));
    }
    bool ends_quiet = checker->has_effect[info->order];
    block_each_edge (edge, block)
      ends_quiet |= edge->to == loop->header;
    if (ends_quiet && order < watch->first_effect)
      watch->first_effect = loop->has_irreducible ? 0 : order;
    order = cfg_info(checker->cfg, loop->header)->order;
  }
}

static void start_watch(Checker *checker, const Loop *loop) {
  Analysis *analysis = checker->analyzed->analysis;
  const LoopAnswer *answer = analysis_answer(analysis, loop);
  Watch *watch = watch_of(checker, loop);
  *watch = (Watch){loop, answer, analysis_total_trips(analysis, loop),
                   .exits = analysis_exits(analysis, loop), .first_effect = UINT32_MAX};
  require(answer->exact.count ? claim_is_unconditional(&answer->exact) && !answer->reason
                              : answer->reason != REASON_NONE,
          "%s\n%.*s must have an exact count or else a reason", checker->analyzed->title,
          STR_ARG(loop->header->name));
  const Claim *claims[] = {&answer->exact, &answer->predicated, &answer->symbolic_max,
                           &answer->trips, &answer->max_trips,  &answer->min_trips};
  for (size_t i = 0; i < countof(claims); i++)
    watch_claim(checker, watch, claims[i]);
  vec_each (exit, &watch->exits)
    watch_claim(checker, watch, &exit->taken);
  watch_claim(checker, outermost_watch(checker, loop), &answer->total);
  watch_claim(checker, outermost_watch(checker, loop), &watch->total_trips);
  vec_each (parameter, &loop->header->parameters)
    vec_push(checker->arena, &watch->state, *parameter);
}

static void expect(Checker *checker, const Watch *watch, bool holds, const char *what, Expr e) {
  if (holds || checker->fault)
    return;
  Text text = {.arena = &checker->scratch};
  text_format(&text, "%.*s takes %lld backedges (%lld in total), against `%s`",
              STR_ARG(watch->loop->header->name), (long long)watch->backedges,
              (long long)watch->summed_backedges, what);
  if (e)
    text_format(&text, ": %s", analyzed_formula(checker->analyzed, e));
  checker->fault = text_str(&text).at;
}

static bool leaf_bits(void *context, Expr e, Int *bits) {
  *bits = find_leaf(context, e)->bits;
  return !is_poison(*bits);
}

// False if the claim says nothing of this run, since it rests on poison or on a read that changed.
static bool evaluate(Checker *checker, Watch *watch, const Claim *claim, Expr e, Int *value) {
  Analysis *analysis = checker->analyzed->analysis;
  vec_each (read, &claim->stable) {
    const HoistedRead *hoisted = prepared_hoisted(checker->cfg, watch->loop, *read);
    const Leaf *leaf = find_leaf(watch, analysis_symbol(analysis, *read));
    Int on_entry = find_leaf(watch, analysis_symbol(analysis, hoisted->on_entry))->bits;
    bool agrees = !leaf->was_read || int_equal(leaf->bits, on_entry);
    expect(checker, watch, agrees || leaf->has_changed || !hoisted->comes_first, "comes_first",
           leaf->leaf);
    if (leaf->has_changed || !agrees)
      return false;
  }
  vec_each (leaf, &watch->leaves) {
    const HoistedRead *read =
        leaf->is_inside ? prepared_hoisted(checker->cfg, watch->loop, leaf->value) : NULL;
    expect(checker, watch, !read || read->stability != READ_INVARIANT || !leaf->has_changed,
           "invariant", leaf->leaf);
  }
  return e && expr_evaluate(&checker->scratch, e, leaf_bits, watch, value);
}

static bool applies(Checker *checker, Watch *watch, const Claim *claim, Int *count) {
  if (claim->condition &&
      (!evaluate(checker, watch, claim, claim->condition, count) || int_is(*count, 0)))
    return false;
  return evaluate(checker, watch, claim, claim->count, count);
}

// Where the claim applies, its count must be from `low` to `high`. `scope` has its leaves.
static bool expect_within(Checker *checker, const Watch *watch, Watch *scope, const char *what,
                          const Claim *claim, Int low, Int high) {
  Int count;
  if (!applies(checker, scope, claim, &count))
    return false;
  expect(checker, watch, int_at_most(low, count) && int_at_most(count, high), what, claim->count);
  return true;
}

static void check_backedges(Checker *checker, Watch *watch, Ending ending) {
  const LoopAnswer *answer = watch->answer;
  Int low = ending.is_endless ? INT_INFINITY : int_of(watch->backedges);
  Int high = ending.edge ? low : INT_INFINITY;
  bool is_counted = expect_within(checker, watch, watch, "exact", &answer->exact, low, high);
  is_counted |= expect_within(checker, watch, watch, "predicated", &answer->predicated, low, high);
  if (ending.edge && watch->loop == vec_last(&checker->cfg->loops))
    ++*(is_counted ? &checker->counted : &checker->uncounted);
  expect_within(checker, watch, watch, "symbolic_max", &answer->symbolic_max, low, INT_INFINITY);
  expect(checker, watch, int_at_most(low, answer->max), "max", NULL);
  // A block may have several tests. Each is a bound, and one of them is the one that held.
  bool is_tested = false, is_explained = false;
  vec_each (exit, &watch->exits) {
    Int count;
    bool is_known = applies(checker, watch, &exit->taken, &count);
    expect(checker, watch, !is_known || int_at_most(low, count), "exits", exit->taken.count);
    if (ending.edge && ending.edge->from == exit->block) {
      is_tested = true;
      is_explained |= !is_known || int_equal(low, count);
    }
  }
  expect(checker, watch, !is_tested || is_explained, "exits", NULL);
}

static void check_trips(Checker *checker, Watch *watch, const Edge *exit) {
  const LoopAnswer *answer = watch->answer;
  bool is_latch = false;
  block_each_edge (edge, exit->from)
    is_latch |= edge->to == watch->loop->header;
  bool may_count = watch->first_effect <= cfg_info(checker->cfg, exit->from)->order;
  Trips trips = {watch->backedges + (is_latch || watch->had_effect),
                 watch->backedges + (may_count || watch->had_effect)};
  watch->summed_trips.fewest += trips.fewest;
  watch->summed_trips.most += trips.most;

  Int low = int_of(trips.fewest), high = int_of(trips.most), holds;
  expect_within(checker, watch, watch, "trips", &answer->trips, low, high);
  if (!answer->max_trips.assumes)
    expect_within(checker, watch, watch, "max_trips", &answer->max_trips, low, INT_INFINITY);
  expect_within(checker, watch, watch, "min_trips", &answer->min_trips, INT_MINUS_INFINITY, high);
  expect(checker, watch, int_at_most(low, answer->constant_max_trips), "constant_max_trips", NULL);
  expect(checker, watch,
         int_divides(&checker->scratch, answer->trip_multiple, int_of(watch->backedges + 1)),
         "trip_multiple", NULL);
  expect(checker, watch, !answer->never_exits, "never_exits", NULL);
  expect(checker, watch, int_at_most(low, answer->trips_within_array), "trips_within_array", NULL);
  if (answer->otherwise_endless &&
      evaluate(checker, watch, &answer->trips, answer->trips.condition, &holds))
    expect(checker, watch, !int_is(holds, 0), "otherwise_endless", answer->trips.condition);
}

// What people are told holds for a run that makes no progress, and up to undefined behaviour.
static void check_unfinished_trips(Checker *checker, Watch *watch, Int least) {
  const LoopAnswer *answer = watch->answer;
  if (answer_trips_assume(answer) & ASSUMES_POINTERS_MEET)
    return;
  expect_within(checker, watch, watch, "trips", &answer->trips, least, INT_INFINITY);
  expect_within(checker, watch, watch, "max_trips", &answer->max_trips, least, INT_INFINITY);
  expect(checker, watch, int_at_most(least, answer->constant_max_trips), "constant_max_trips",
         NULL);
}

static void check_totals(Checker *checker, Watch *outermost, Ending ending) {
  for (uint32_t i = outermost->loop->index + 1; i <= outermost->loop->last_inner; i++) {
    const Watch *inner = &checker->watches[i];
    if (checker->endless && inner->loop != checker->endless)
      continue;
    Int sum = checker->endless ? INT_INFINITY : int_of(inner->summed_backedges);
    expect_within(checker, inner, outermost, "total", &inner->answer->total, sum,
                  ending.edge ? sum : INT_INFINITY);
    if (ending.edge)
      expect_within(checker, inner, outermost, "total trips", &inner->total_trips,
                    int_of(inner->summed_trips.fewest), int_of(inner->summed_trips.most));
  }
}

static void leave_loop(Checker *checker, const Edge *edge) {
  const Loop *loop = checker->innermost;
  Watch *watch = watch_of(checker, loop);
  Ending ending = {edge, loop == checker->endless};
  if (ending.is_endless || !checker->endless) // nothing is claimed of the loops around such a run
    check_backedges(checker, watch, ending);
  if (edge)
    check_trips(checker, watch, edge);
  if (ending.is_endless)
    check_unfinished_trips(checker, watch, INT_INFINITY);
  if (!loop->parent)
    check_totals(checker, watch, ending);
  checker->innermost = loop->parent;
}

static void enter_loop(Checker *checker, const Loop *loop) {
  Analysis *analysis = checker->analyzed->analysis;
  Watch *watch = watch_of(checker, loop);
  checker->innermost = loop;
  watch->backedges = 0;
  expect(checker, watch, !watch->answer->is_unreachable, "is_unreachable", NULL);
  for (uint32_t i = loop->index; !loop->parent && i <= loop->last_inner; i++) {
    checker->watches[i].summed_backedges = 0;
    checker->watches[i].summed_trips = (Trips){0};
  }
  vec_each (leaf, &watch->leaves) {
    leaf->was_read = leaf->has_changed = false;
    if (!leaf->value)
      leaf->bits = int_of(watch_of(checker, analysis_loop_of(analysis, leaf->leaf))->backedges);
    else // a read that is never made cannot matter
      leaf->bits = leaf->is_inside ? INT_ZERO : interpreter_value(checker->it, leaf->value);
  }
}

static uint64_t hash_with(uint64_t hash, Int bits) {
  return random_next(&(Random){hash}) + (is_poison(bits) ? UINT32_MAX : int_hash(bits));
}

// Brent's search for a cycle.
static void take_backedge(Checker *checker, Watch *watch) {
  uint64_t state = hash_mix(checker->calls + checker->kept, interpreter_memory_digest(checker->it));
  vec_each (value, &watch->state)
    state = hash_with(state, interpreter_value(checker->it, *value));
  watch->summed_backedges++;
  if (watch->backedges++ && state == watch->earlier_state) {
    checker->endless = watch->loop;
    longjmp(checker->stop, 1);
  }
  if (!(watch->backedges & (watch->backedges - 1)))
    watch->earlier_state = state;
}

static void note_reads(Checker *checker, Watch *watch, const Block *block) {
  vec_each (leaf, &watch->leaves) {
    if (!leaf->is_inside || value_block(leaf->value) != block)
      continue;
    Int bits = interpreter_value(checker->it, leaf->value);
    leaf->has_changed |= leaf->was_read && !int_equal(bits, leaf->bits);
    leaf->was_read = true;
    leaf->bits = bits;
  }
}

static void note_path(void *context, Interpreter *it, const Edge *edge) {
  (void)it;
  Checker *checker = context;
  checker->path = hash_mix(checker->path, edge->to->position);
  checker->edges++;
}

static void follow_edge(void *context, Interpreter *it, const Edge *edge) {
  Checker *checker = context;
  note_path(checker, it, edge);
  for (const Loop *loop = checker->innermost; loop; loop = loop->parent) {
    Watch *watch = watch_of(checker, loop);
    watch->had_effect |= checker->has_effect[cfg_info(checker->cfg, edge->from)->order];
    note_reads(checker, watch, edge->from);
  }
  const Loop *target = cfg_info(checker->cfg, edge->to)->loop;
  while (checker->innermost && !loop_encloses(checker->innermost, target))
    leave_loop(checker, edge);
  if (!target || target->header != edge->to)
    return;
  watch_of(checker, target)->had_effect = false;
  if (target == checker->innermost)
    take_backedge(checker, watch_of(checker, target));
  else
    enter_loop(checker, target);
}

static Int noise(void *context, uint64_t place) {
  Checker *checker = context;
  checker->is_noisy = true;
  uint64_t byte = random_next(&(Random){hash_mix(checker->seed, place)}) >> 56;
  return int_of_unsigned(checker->analyzed->is_about_memory ? (uint8_t)(byte % 9 - 2) : byte);
}

// It must not depend on where the interpreter puts an object, which is at the start of a page.
static Int memory(void *context, uint64_t address) {
  return noise(context, address % 4096);
}

static Outcome call(void *context, const Op *op, const Int *operands, Int *results) {
  Checker *checker = context;
  if (op->code != OP_CALL)
    return RUN_UNSUPPORTED;
  if (str_is(op->data.callee, "exit_if") && !int_is(operands[0], 0))
    return RUN_ABORTED;
  if (str_is(op->data.callee, "see"))
    checker->path = hash_with(checker->path, operands[0]);
  if (str_is(op->data.callee, "keep"))
    checker->kept = operands[0].low;
  if (str_is(op->data.callee, "poke") && checker->kept)
    interpreter_store_byte(checker->running, checker->kept, operands[0]);
  if (str_is(op->data.callee, "put"))
    interpreter_store_byte(checker->running, operands[0].low, operands[1]);
  if (!op->result_count)
    return RUN_RETURNED;
  uint64_t place = 0;
  if (op_traits(op) & TRAIT_WRITES && checker->seed % 2)
    place = checker->calls = (checker->calls + 1) % CALL_PERIOD;
  for (uint32_t i = 0; i < op->operand_count; i++)
    place = hash_with(place, operands[i]);
  results[0] = noise(checker, place);
  return RUN_RETURNED;
}

static bool may_be_endless(const Checker *checker) {
  const Function *function = checker->analyzed->function;
  bool must_progress = function->must_progress;
  for (const Loop *loop = checker->endless; loop; loop = loop->parent) {
    bool is_marked = true;
    vec_each (edge, &loop->backedges)
      is_marked &= ((*edge)->from->last->flags & FLAG_MUST_PROGRESS) != 0;
    must_progress |= is_marked;
  }
  return !function->will_return &&
         (!must_progress || watch_of(checker, checker->endless)->shows_progress);
}

static Outcome run_in(Checker *checker, Interpreter *it, const Int *arguments) {
  checker->calls = checker->kept = checker->path = checker->edges = 0;
  checker->running = it;
  return interpret(it, arguments, checker->fuel);
}

// An endless run that is defined counts as aborted.
static Outcome run(Checker *checker, const Int *arguments) {
  checker->innermost = checker->endless = NULL;
  checker->fault = NULL;
  checker->counted = checker->uncounted = 0;
  if (setjmp(checker->stop))
    return may_be_endless(checker) ? RUN_ABORTED : RUN_UNDEFINED_BEHAVIOUR;
  return run_in(checker, checker->it, arguments);
}

// The claims are checked on the prepared function, which has to go the way of the one as written.
static bool runs_as_written(Checker *checker, Outcome outcome, Interpreter *as_written,
                            const Int *arguments) {
  uint64_t path = checker->path, edges = checker->edges;
  return outcome == RUN_OUT_OF_FUEL || run_in(checker, as_written, arguments) != RUN_RETURNED ||
         (outcome == RUN_RETURNED && path == checker->path && edges == checker->edges);
}

static uint32_t bits_of_choice(const Value *parameter) {
  if (parameter->width <= WIDEST_ENUMERATED)
    return parameter->width;
  return parameter->type->kind == TYPE_POINTER ? 1 : 4;
}

static Int chosen_argument(const Value *parameter, int64_t choice) {
  if (parameter->width <= WIDEST_ENUMERATED)
    return int_of(choice);
  if (parameter->type->kind != TYPE_POINTER)
    return int_of(choice - 4);
  bool is_apart = parameter->attributes && parameter->attributes->is_noalias;
  return int_of(0x100000 * (is_apart ? parameter->index + 2 : 1) + choice);
}

static const char *report(const Checker *checker, const Int *arguments) {
  const ValueVec *parameters = &checker->analyzed->function->body->first->parameters;
  Text text = {.arena = checker->arena};
  for (uint32_t i = 0; i < parameters->count; i++)
    text_format(&text, " %.*s=%s", STR_ARG(parameters->at[i]->name),
                int_text(checker->arena, arguments[i]));
  text_format(&text, "%s: %s", checker->endless ? " (endless)" : "", checker->fault);
  return text_str(&text).at;
}

static Outcome check_run(Checker *checker, const Int *arguments, Tally *tally) {
  Outcome outcome = run(checker, arguments);
  require(outcome != RUN_UNSUPPORTED, "%s\ncannot be run", checker->analyzed->title);
  tally->undefined += outcome == RUN_UNDEFINED_BEHAVIOUR;
  tally->out_of_fuel += outcome == RUN_OUT_OF_FUEL;
  if (outcome == RUN_UNDEFINED_BEHAVIOUR && checker->endless && !checker->fault) {
    check_unfinished_trips(checker, watch_of(checker, checker->endless), INT_INFINITY);
    tally->fault = checker->fault ? report(checker, arguments) : NULL;
  }
  if (outcome != RUN_RETURNED && outcome != RUN_ABORTED)
    return outcome;
  while (checker->innermost) {
    if (!checker->endless)
      note_reads(checker, watch_of(checker, checker->innermost),
                 interpreter_last_op(checker->it)->block);
    leave_loop(checker, NULL);
  }
  ++*(checker->endless ? &tally->endless : &tally->ended);
  tally->counted += checker->counted;
  tally->uncounted += checker->uncounted;
  if (checker->fault)
    tally->fault = report(checker, arguments);
  return outcome;
}

Tally try_claims(const Analyzed *analyzed, uint64_t most_runs) {
  const Cfg *cfg = analyzed->cfg;
  Arena *arena = cfg->ir->arena;
  Checker checker = {analyzed,
                     cfg,
                     arena,
                     {.failure = arena->failure},
                     .fuel = analyzed->is_about_memory ? SHORT_FUEL : FUEL,
                     .watches = arena_array(arena, Watch, cfg->loops.count),
                     .has_effect = arena_array(arena, bool, cfg->blocks.count)};
  vec_each (loop, &cfg->loops)
    start_watch(&checker, *loop);
  vec_each (block, &cfg->blocks)
    study_block(&checker, *block);
  Host host = {&checker, call, follow_edge, .memory = memory};
  checker.it = interpreter_for_function(analyzed->function, &checker.scratch, host);
  host.edge = note_path;
  Interpreter *as_written =
      interpreter_for_function(read_last_function(arena, analyzed->text), &checker.scratch, host);

  const ValueVec *parameters = &analyzed->function->body->first->parameters;
  Int *arguments = arena_array(arena, Int, parameters->count);
  uint32_t bits = 0;
  vec_each (parameter, parameters)
    bits += bits_of_choice(*parameter);
  bool is_exhaustive = bits < 64 && 1ULL << bits <= most_runs;
  Random random = {str_hash(str_from(analyzed->text))};
  Tally tally = {0};
  for (uint64_t i = 0;
       i < (is_exhaustive && !checker.is_noisy ? 1ULL << bits : most_runs) && !tally.fault; i++) {
    uint64_t rest = i;
    for (uint32_t p = 0; p < parameters->count; p++) {
      uint32_t width = bits_of_choice(parameters->at[p]);
      uint64_t choice =
          is_exhaustive ? rest % (1U << width) : random_bits(&random, arena, width).low;
      arguments[p] = chosen_argument(parameters->at[p], (int64_t)choice);
      rest >>= width;
    }
    checker.seed = random_next(&random);
    Outcome outcome = check_run(&checker, arguments, &tally);
    // Memory is slow to interpret, so mostly one run in 16 is repeated with its slots.
    if (!tally.fault && (analyzed->is_about_memory || checker.seed % 32 < 2) &&
        !runs_as_written(&checker, outcome, as_written, arguments)) {
      checker.fault = "preparation has changed the run";
      tally.fault = report(&checker, arguments);
    }
  }
  arena_free(&checker.scratch);
  return tally;
}

Tally check_claims(const Analyzed *analyzed, uint64_t most_runs) {
  Tally tally = try_claims(analyzed, most_runs);
  if (tally.fault)
    cr_expect_fail("%s\nwith%s", analyzed->title, tally.fault);
  return tally;
}
