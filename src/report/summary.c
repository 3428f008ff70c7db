#include "report/summary.h"

#include "base/escape.h"
#include "expr/rewrite.h"
#include "memory/memory.h"
#include "prepare/prepare.h"
#include "report/callers.h"
#include "report/place.h"
#include "report/ranked.h"
#include "report/readable.h"

// A longer one would hide the number that was asked for.
enum { LONGEST_FORMULA_BEFORE_NUMBER = 60 };

typedef struct {
  Subject *subject;
  const Loop *loop;
  const LoopAnswer *answer; // under the bindings
  Wording wording;
  bool is_cut; // a formula was too long, and gave way to a bound
  Text line;
  Summary summary;
} Writer;

static Writer writer_for(Subject *subject, const Loop *loop) {
  return (Writer){.subject = subject,
                  .loop = loop,
                  .answer = analysis_answer(subject->bound, loop),
                  .wording = {subject, subject->bound, .scope = loop},
                  .line.arena = subject->arena};
}

static bool is_reached(const Writer *w) {
  const LoopOverCalls *calls = subject_over_calls(w->subject, w->loop);
  return !w->answer->is_unreachable && (!calls || calls->is_reached);
}

static void make_readable(Writer *w) {
  const LoopAnswer *whole = w->answer;
  LoopAnswer shown = answer_made_readable(&w->wording, whole);
  w->answer = arena_copy(w->subject->arena, &shown, sizeof shown);
  w->is_cut = !shown.trips.count &&
              (whole->trips.count || (whole->max_trips.count && !shown.max_trips.count));
}

static void end_line(Writer *w) {
  if (w->line.length)
    vec_push(w->subject->arena, &w->summary.lines, text_str(&w->line));
  w->line = (Text){.arena = w->subject->arena};
}

void put_provisos(Wording *wording, Text *out, const Claim *claim) {
  Expr condition = claim_in_sizes(wording, *claim).condition;
  if (condition) {
    text_put(out, " if ");
    wording_formula(wording, out, condition);
  }
  if (claim->stable.count) {
    text_put(out, condition ? " and " : " if ");
    size_t start = out->length;
    wording_reads(wording, out, &claim->stable);
    text_put(out,
             strstr(text_str(out).at + start, " and ") ? " do not change" : " does not change");
  }
}

// Where an operation is, as in ` at line 14`; nothing if that is not known.
static void put_line(Subject *subject, Text *out, const Op *op) {
  Place place = op ? place_of_op(subject, op) : (Place){0};
  if (place.line)
    text_format(out, " at line %u", place.line);
}

// ---- Why a count is not known ----

static void put_callee(Writer *w, const Op *call) {
  if (!call || call->code != OP_CALL || !call->data.callee.length) {
    text_put(&w->line, "a call");
    return;
  }
  text_put(&w->line, "a call of ");
  Arena *arena = w->subject->arena;
  text_visible(&w->line,
               without_template_arguments(arena, demangled(arena, call->data.callee, false)));
}

// A value that has no name in the source is known by its line alone, if it has one.
static void put_culprit(Writer *w, const char *before, const char *nameless) {
  const Value *culprit = w->answer->culprit;
  Str name = culprit ? value_display_name(w->subject, culprit).name : (Str){0};
  bool has_line = culprit && culprit->def && place_of_op(w->subject, culprit->def).line;
  if (!culprit || (has_line && name.at[0] == '%') || str_starts_with(name, "%#")) {
    text_put(&w->line, nameless);
    return;
  }
  text_put(&w->line, before);
  text_visible(&w->line, name);
}

// The variable that a load is assigned to does not say what is read.
static void put_loaded(Writer *w, const Op *load) {
  LlvmDebug *debug = w->subject->debug;
  Str place =
      debug && load && load->code == OP_LOAD ? llvm_place_name(debug, NULL, load).text : (Str){0};
  if (place.length) {
    text_put(&w->line, " of ");
    text_visible(&w->line, place);
  } else if (!debug || !llvm_debug_has_variables(debug)) {
    put_culprit(w, " of ", "");
  }
}

static void put_reason(Writer *w) {
  const LoopAnswer *answer = w->answer;
  const Op *cause = answer->culprit ? prepared_original(answer->culprit)->def : NULL;
  Text *out = &w->line;
  // As when an iterator of Rust gives its next item together with whether there is one.
  const Op *whole =
      cause && cause->code == OP_EXTRACT_FIELD ? value_def_if(cause->operands[0], OP_CALL) : NULL;
  cause = whole ? whole : cause;

  switch (whole && answer->reason == REASON_OPERATION ? REASON_CALL : answer->reason) {
  case REASON_LOAD:
    text_put(out, "the exit depends on a load");
    put_loaded(w, cause);
    break;
  case REASON_CALL:
    text_put(out, "the exit depends on ");
    put_callee(w, cause);
    break;
  case REASON_RECURRENCE:
    text_put(out, "the exit");
    put_line(w->subject, out, answer->culprit_exit);
    text_put(out, " depends on ");
    put_culprit(w, "", "a variable");
    text_put(out, ", which follows no known recurrence");
    return;
  case REASON_OPERATION:
    text_put(out, "the exit depends on ");
    if (cause && cause->code == OP_FCMP)
      text_put(out, "a comparison of floats");
    else
      put_culprit(w, "", "a value");
    put_line(w->subject, out, cause ? cause : answer->culprit_exit);
    text_put(out, ", which has no formula");
    return;
  case REASON_SKIPPED_EXIT:
    text_put(out, "some iterations skip the exit test");
    cause = NULL;
    break;
  case REASON_UNSOLVED:
    text_put(out, "no formula was found for the exit test");
    cause = NULL;
    break;
  case REASON_BUDGET:
    text_format(out, "the analysis ran out: it takes more than %llu %s",
                (unsigned long long)answer->limit.most, answer->limit.unit);
    return;
  default:
    text_put(out, "only undefined behaviour is known to end it");
    return;
  }
  put_line(w->subject, out, cause ? cause : answer->culprit_exit);
}

static bool is_read_or_call(void *analysis, Expr e) {
  const Value *value = e->kind == EXPR_SYMBOL ? analysis_value_of(analysis, e) : NULL;
  return value && (value_def_if(value, OP_LOAD) || value_def_if(value, OP_CALL));
}

// Only what is defined in a loop comes after its iteration in the order of leaves.
static bool exit_reads_memory(const Writer *w) {
  Analysis *analysis = w->subject->bound;
  uint32_t first = analysis_iteration(analysis, w->loop)->leaf;
  ExitVec exits = analysis_exits(analysis, w->loop);
  vec_each (exit, &exits) {
    if (exit->leaves &&
        expr_find(analysis_pool(analysis), exit->leaves, first, is_read_or_call, analysis))
      return true;
  }
  return false;
}

// A loop on integers alone can be counted by running it, once its inputs are numbers.
static void put_remedy(Writer *w) {
  Reason reason = w->answer->reason;
  if (reason != REASON_RECURRENCE && reason != REASON_UNSOLVED && reason != REASON_SKIPPED_EXIT)
    return;
  if (exit_reads_memory(w))
    return;
  ValueVec inputs = exit_inputs(w->subject, w->subject->bound, w->loop);
  vec_each (input, &inputs) {
    if ((*input)->type->kind == TYPE_POINTER)
      return;
  }
  if (!inputs.count)
    return;
  text_put(&w->line, "; setting ");
  wording_inputs(&w->wording, &w->line, &inputs);
  text_put(&w->line, " may settle it");
}

Str summarize_reason(Subject *subject, const Loop *loop) {
  Writer w = writer_for(subject, loop);
  if (!put_stall(subject, &w.line, loop))
    put_reason(&w);
  return text_str(&w.line);
}

// ---- The trips ----

static const char *trips_unit(Int count) {
  return int_is(count, 1) ? " trip" : " trips";
}

// `formula = value` if the bindings or the callers turn a formula into that value. Of a choice,
// that is the arm that they pick.
static void put_number(Writer *w, const Claim *general, const Loop *scope, Int value) {
  Subject *subject = w->subject;
  Int evaluated, truth;
  bool is_evaluated = subject_evaluate(subject, general, &evaluated) && int_equal(evaluated, value);
  if (is_evaluated || (subject->over_calls && is_reached(w) && claim_is_unconditional(general))) {
    Wording wording = {subject, subject->analysis, .scope = scope};
    Claim plain = is_evaluated ? claim_without_wraps(&wording, *general) : *general;
    Expr formula = subject_evaluate(subject, &plain, &evaluated) ? plain.count : general->count;
    while (formula->kind == EXPR_SELECT &&
           subject_evaluate(subject, &(Claim){.count = formula->args[0]}, &truth))
      formula = formula->args[int_sign(truth) ? 1 : 2];
    Text text = {.arena = subject->arena};
    wording_operand(&wording, &text, formula);
    if (!expr_is_const(formula) && text.length <= LONGEST_FORMULA_BEFORE_NUMBER) {
      text_format(&w->line, "%s = ", text_str(&text).at);
      w->wording = wording;
    }
  }
  int_print(&w->line, value);
}

// What becomes of a loop that takes no exit, after "it".
static void put_ending(Writer *w, const LoopAnswer *answer, const char *joint) {
  const Value *variable = answer->overflowing;
  if (!variable) {
    text_put(&w->line, "never ends");
    return;
  }
  text_put(&w->line, joint ? joint : answer->may_not_overflow ? "never ends, or " : "");
  bool is_pointer = variable->type->kind == TYPE_POINTER;
  text_put(&w->line, is_pointer ? "moves " : "overflows ");
  text_visible(&w->line, value_display_name(w->subject, variable).name);
  text_put(&w->line, is_pointer ? " out of bounds" : "");
}

static void put_known_trips(Writer *w, Int trips) {
  Subject *subject = w->subject;
  const LoopAnswer *general = analysis_answer(subject->analysis, w->loop);
  bool never_runs = general->is_unreachable ||
                    (claim_is_unconditional(&general->trips) && expr_is(general->trips.count, 0));
  w->summary.verdict = never_runs || !int_is_finite(trips) ? VERDICT_WARNING : VERDICT_EXACT;
  if (never_runs) {
    text_put(&w->line, "warning: it never runs");
  } else if (!int_is_finite(trips)) {
    text_put(&w->line, "warning: it ");
    put_ending(w, w->answer, w->answer->may_not_overflow ? NULL : "never ends before it ");
    if (memory_effects(memory_new(subject->function, subject->cfg), w->loop).may_leave)
      text_put(&w->line, ", unless a call leaves it");
  } else {
    put_number(w, &general->trips, w->loop, trips);
    text_put(&w->line, trips_unit(trips));
    text_put(&w->line, is_reached(w) ? "" : ": it is not reached");
  }
}

static bool has_telling_bound(const LoopAnswer *answer) {
  return int_less(answer->constant_max_trips, int_of(LARGEST_TELLING_BOUND));
}

// The best upper bound that is a formula; or NULL.
static const Claim *upper_formula(const LoopAnswer *answer) {
  const Claim *most = &answer->max_trips;
  return most->count && !expr_is_const(most->count) ? most : NULL;
}

static void put_constant_bound(Writer *w, const char *before) {
  text_put(&w->line, before);
  int_print(&w->line, w->answer->constant_max_trips);
}

static bool has_array_bound(const LoopAnswer *answer) {
  return int_less(answer->trips_within_array, int_of(LARGEST_TELLING_BOUND));
}

static void put_array_bound(Writer *w, const char *before, bool has_unit) {
  Subject *subject = w->subject;
  const Op *access = w->answer->array_access;
  Str spelling = subject->debug ? llvm_place_name(subject->debug, NULL, access).text : (Str){0};
  text_put(&w->line, before);
  int_print(&w->line, w->answer->trips_within_array);
  text_put(&w->line, has_unit ? trips_unit(w->answer->trips_within_array) : "");
  text_put(&w->line, ", or ");
  if (spelling.length) {
    text_visible(&w->line, spelling);
  } else {
    text_put(&w->line, access->code == OP_STORE ? "a store" : "a load");
    put_line(subject, &w->line, access);
  }
  text_put(&w->line, " is out of bounds");
}

static void put_formula_of_trips(Writer *w) {
  const LoopAnswer *answer = w->answer;
  const Claim *trips = &answer->trips, *most = upper_formula(answer);
  bool is_exact = claim_is_unconditional(trips);
  w->summary.verdict = is_exact ? VERDICT_EXACT : VERDICT_PARTIAL;
  wording_amount(&w->wording, &w->line, trips->count,
                 expr_is(trips->count, 1) ? " trip" : " trips");
  put_provisos(&w->wording, &w->line, trips);
  if (!is_exact && answer->otherwise_endless) {
    text_put(&w->line, "; otherwise it ");
    put_ending(w, answer, NULL);
  } else if (has_telling_bound(answer)) {
    put_constant_bound(w, is_exact ? ", at most " : "; in any case at most ");
  } else if (!is_exact && most && claim_is_unconditional(most)) {
    text_put(&w->line, "; in any case at most ");
    wording_formula(&w->wording, &w->line, most->count);
  }
}

static void put_bounds(Writer *w) {
  const LoopAnswer *answer = w->answer;
  const Claim *least = &answer->min_trips, *most = upper_formula(answer);
  bool has_least =
      claim_is_unconditional(least) && !expr_is(least->count, 0) && !expr_is(least->count, 1);
  w->summary.verdict = VERDICT_PARTIAL;
  if (has_least) {
    text_put(&w->line, "between ");
    wording_operand(&w->wording, &w->line, least->count);
  }
  text_put(&w->line, has_least ? " and " : "at most ");
  if (!most) {
    put_constant_bound(w, "");
    text_put(&w->line, trips_unit(answer->constant_max_trips));
    return;
  }
  wording_operand(&w->wording, &w->line, most->count);
  text_put(&w->line, " trips");
  put_provisos(&w->wording, &w->line, most);
  if (has_telling_bound(answer))
    put_constant_bound(w, ", and never more than ");
}

static void put_ranked_trips(Writer *w, RankedBound bound) {
  w->summary.verdict =
      bound.is_exact && !bound.basis->stable.count ? VERDICT_EXACT : VERDICT_PARTIAL;
  text_put(&w->line, bound.is_exact ? "" : "at most ");
  put_ranked(w->subject, &w->line, bound, expr_is(bound.count, 1) ? " trip" : " trips");
  Int most = ranked_most_trips(w->subject, w->loop);
  if (!expr_is_const(bound.count) && int_less(most, int_of(LARGEST_TELLING_BOUND))) {
    text_put(&w->line, ", and never more than ");
    int_print(&w->line, most);
  }
}

// What the optimizer made of the loop explains trips that are not those of the source.
static void put_history(Writer *w) {
  Subject *subject = w->subject;
  LoopHistory history = loop_history(subject, w->loop);
  if (history.is_vectorized || history.is_unrolled)
    text_put(&w->line, history.is_vectorized ? " (vectorized)" : " (unrolled)");
  if (history.peeled)
    text_format(&w->line, " (%u more peeled)", history.peeled);
  Str inlined = place_of_loop(subject, w->loop).inlined;
  if (inlined.length) {
    text_put(&w->line, " (in ");
    text_visible(&w->line, without_template_arguments(subject->arena, inlined));
    text_char(&w->line, ')');
  }
}

static void write_trips(Writer *w) {
  bool has_count = w->answer->trips.count;
  make_readable(w);
  const LoopAnswer *answer = w->answer;
  Int trips;
  bool has_only_bounds = false, is_array_said = false;
  if (subject_trips(w->subject, w->loop, &trips)) {
    is_array_said = true;
    put_known_trips(w, trips);
  } else if (claim_is_unreadable(&w->wording, &answer->trips)) {
    w->summary.verdict = VERDICT_PARTIAL;
    text_put(&w->line, "a count that is too long to show here; --json has it");
    if (answer->otherwise_endless) {
      text_put(&w->line, "; for some values it ");
      put_ending(w, answer, NULL);
    }
  } else if (answer->trips.count) {
    put_formula_of_trips(w);
  } else if (upper_formula(answer) || has_telling_bound(answer) || w->is_cut) {
    put_bounds(w);
    has_only_bounds = true;
  } else if (ranked_trips(w->subject, w->loop).count) {
    put_ranked_trips(w, ranked_trips(w->subject, w->loop));
  } else if (has_array_bound(answer)) {
    w->summary.verdict = VERDICT_PARTIAL;
    put_array_bound(w, "at most ", true);
    has_only_bounds = true;
    is_array_said = true;
  } else {
    w->summary.verdict = VERDICT_UNKNOWN;
    text_put(&w->line, "unknown: ");
    if (!put_stall(w->subject, &w->line, w->loop)) {
      put_reason(w);
      put_remedy(w);
    }
  }
  if (has_array_bound(answer) && !is_array_said)
    put_array_bound(w, "; at most ", false);
  put_history(w);
  end_line(w);
  if (has_only_bounds && has_count) {
    text_put(&w->line, "the count is too long to show here; --json has it");
  } else if (has_only_bounds) {
    put_reason(w);
    put_remedy(w);
  }
  end_line(w);
  wording_legend(&w->wording, &w->summary.lines);
  put_lost_bound(w->subject, w->loop, &w->line);
  end_line(w);
}

static void put_ranked_total(Writer *w) {
  RankedBound total = ranked_total(w->subject, w->loop);
  if (!total.count)
    return;
  text_put(&w->line, "at most ");
  put_ranked(w->subject, &w->line, total, " in total");
  if (!expr_is_const(total.count)) {
    text_put(&w->line, ", ");
    put_ranked_order(w->subject, &w->line, total);
  }
}

static void write_total(Writer *w) {
  Subject *subject = w->subject;
  w->wording = (Wording){subject, subject->bound, .scope = outermost_around(w->loop)};
  Int value;
  if (subject_total_trips(subject, w->loop, &value)) {
    Claim general = analysis_total_trips(subject->analysis, w->loop);
    put_number(w, &general, outermost_around(w->loop), value);
    text_put(&w->line, " in total");
    return;
  }
  Claim total = analysis_total_trips(subject->bound, w->loop);
  total = claim_without_wraps(&w->wording, total);
  Claim bound = claim_as_short_bound(&w->wording, total);
  if (!bound.count) {
    put_ranked_total(w);
    return;
  }
  text_put(&w->line, bound.count == total.count ? "" : "at most ");
  total = bound;
  wording_amount(&w->wording, &w->line, total.count, " in total");
  put_provisos(&w->wording, &w->line, &total);
  if (!expr_is_const(total.count)) {
    text_put(&w->line, ", ");
    wording_growth(&w->wording, &w->line, total.count);
  }
}

Summary summarize(Subject *subject, const Loop *loop) {
  Writer w = writer_for(subject, loop);
  write_trips(&w);
  if (loop->parent && w.summary.verdict != VERDICT_WARNING && is_reached(&w)) {
    write_total(&w);
    end_line(&w);
    wording_legend(&w.wording, &w.summary.lines);
  }
  return w.summary;
}

Str summarize_briefly(Subject *subject, const Loop *loop) {
  Writer w = writer_for(subject, loop);
  make_readable(&w);
  const Claim *trips = &w.answer->trips, *most = upper_formula(w.answer);
  Int number;
  if (subject_trips(subject, loop, &number)) {
    if (!int_is_finite(number))
      return STR("endless");
    int_print(&w.line, number);
  } else if (trips->count || most) {
    const Claim *shown = trips->count ? trips : most;
    text_put(&w.line, trips->count ? "" : "at most ");
    wording_formula(&w.wording, &w.line, shown->count);
    put_provisos(&w.wording, &w.line, shown);
    wording_where(&w.wording, &w.line);
  } else if (has_telling_bound(w.answer) || w.is_cut) {
    put_constant_bound(&w, "at most ");
  } else if (ranked_trips(subject, loop).count) {
    text_put(&w.line, ranked_trips(subject, loop).is_exact ? "" : "at most ");
    put_ranked(subject, &w.line, ranked_trips(subject, loop), "");
  } else if (has_array_bound(w.answer)) {
    put_array_bound(&w, "at most ", false);
  } else {
    return STR("unknown");
  }
  return text_str(&w.line);
}
