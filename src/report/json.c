// The report for programs, which docs/json.md describes.
#include "report/format.h"

#include "base/escape.h"
#include "expr/text/json.h"
#include "report/baseline.h"
#include "report/input_names.h"
#include "report/ranked.h"

enum { USUAL_LOOP_BYTES = 640 };

typedef struct {
  Subject *subject;
  Text *out;
  InputClaim claim; // that is being written
  JsonNodes nodes;
  const Annotation **annotations;
  const LoopView *views;
} Writer;

static LeafName name_in_input(void *context, Expr leaf) {
  Writer *w = context;
  const Analysis *analysis = w->subject->analysis;
  if (leaf->kind == EXPR_ITERATION)
    return (LeafName){.name = analysis_loop_of(analysis, leaf)->header->name};
  return (LeafName){.name = input_name(&w->claim, analysis_value_of(analysis, leaf))};
}

static void enter_scope(Writer *w, const Loop *scope) {
  w->claim.loop = scope;
  w->nodes.first_valid = w->nodes.count;
}

static inline void put_string(Text *out, const char *member, Str value) {
  text_put(out, member);
  if (value.at)
    text_json_string(out, value);
  else
    text_put(out, "null");
}

static inline void put_count(Text *out, const char *member, uint32_t value) {
  text_put(out, member);
  text_number(out, value);
}

// A number is a string, since it may be of any size.
static inline void put_number(Text *out, const char *member, bool is_known, Int value) {
  text_put(out, member);
  if (!is_known || !int_is_finite(value)) {
    text_put(out, is_known ? "\"infinite\"" : "null");
    return;
  }
  text_char(out, '"');
  int_print(out, value);
  text_char(out, '"');
}

static inline void put_reads(Writer *w, const char *member, const ValueVec *reads) {
  for (uint32_t i = 0; i < reads->count; i++)
    put_string(w->out, i ? "," : member, input_name(&w->claim, reads->at[i]));
  if (reads->count)
    text_char(w->out, ']');
}

static void put_known_claim(Writer *w, const Claim *claim) {
  Text *out = w->out;
  const Loop *scope = w->claim.loop;
  if (claim->stable.count || w->claim.stable.count) // a value may then go by another name
    enter_scope(w, scope);
  w->claim = input_claim(w->subject, scope, claim);
  put_count(out, "{\"node\":", json_nodes_add(&w->nodes, claim->count));
  if (w->claim.condition)
    put_count(out, ",\"if\":", json_nodes_add(&w->nodes, w->claim.condition));
  put_reads(w, ",\"stable\":[", &w->claim.stable);
  put_reads(w, ",\"invariant\":[", &w->claim.invariant);
  text_char(out, '}');
}

static inline void put_claim(Writer *w, const char *member, const Claim *claim) {
  text_put(w->out, member);
  if (claim && claim->count)
    put_known_claim(w, claim);
  else
    text_put(w->out, "null");
}

static void put_backedges(Writer *w, const Loop *loop, const LoopAnswer *answer) {
  enter_scope(w, loop);
  put_claim(w, ",\"backedges\":{\"exact\":", &answer->exact);
  put_claim(w, ",\"symbolic_max\":",
            claim_is_unconditional(&answer->symbolic_max) ? &answer->symbolic_max : NULL);
  put_number(w->out, ",\"max\":", int_is_finite(answer->max), answer->max);
  put_claim(w, ",\"predicated\":", &answer->predicated);
  if (answer->total.count)
    enter_scope(w, outermost_around(loop));
  put_claim(w, ",\"total\":", loop->parent ? &answer->total : NULL);
  text_char(w->out, '}');
}

static Str formula_of_trips(Subject *subject, Analysis *analysis, const Loop *loop,
                            const Claim *trips) {
  if (!trips->count)
    return (Str){0};
  Wording wording = {subject, analysis, .scope = loop};
  Text text = {.arena = subject->arena};
  wording_formula(&wording, &text, trips->count);
  put_provisos(&wording, &text, trips);
  wording_where(&wording, &text);
  return text_str(&text);
}

static void put_assumptions(Text *out, uint32_t assumes) {
  text_put(out, ",\"assumes\":[");
  text_put(out, assumes & ASSUMES_ARRAY_SIZE ? "\"array_size\"" : "");
  if (assumes & ASSUMES_POINTERS_MEET)
    text_put(out, assumes & ASSUMES_ARRAY_SIZE ? ",\"pointers_meet\"" : "\"pointers_meet\"");
  text_char(out, ']');
}

static Str text_of_ranked(Subject *subject, RankedBound bound) {
  Text text = {.arena = subject->arena};
  if (bound.count)
    put_ranked(subject, &text, bound, "");
  return bound.count ? text_str(&text) : (Str){0};
}

// The members that are there only where no more than an upper bound is known.
static void put_upper_bounds(Writer *w, Subject *subject, const Loop *loop, RankedBound trips) {
  const LoopAnswer *answer = analysis_answer(subject->bound, loop);
  const Claim *most = &answer->max_trips;
  if (trips.count && !trips.is_exact)
    put_string(w->out, ",\"bound\":", text_of_ranked(subject, trips));
  else if (!answer->trips.count && most->count && !expr_is_const(most->count))
    put_string(w->out, ",\"bound\":", formula_of_trips(subject, subject->bound, loop, most));
  RankedBound total = loop->parent && !answer->total.count && !answer->is_unreachable
                          ? ranked_total(subject, loop)
                          : (RankedBound){0};
  if (!total.count)
    return;
  Text order = {.arena = subject->arena};
  put_ranked_order(subject, &order, total);
  put_string(w->out, ",\"total_bound\":", text_of_ranked(subject, total));
  put_string(w->out, ",\"order\":", (Str){order.at + strlen("O("), order.length - strlen("O()")});
}

static void put_trips(Writer *w, LoopView view, const Annotation *annotation) {
  Subject *subject = view.subject;
  const Loop *loop = view.loop;
  const LoopAnswer *answer = analysis_answer(subject->analysis, loop);
  const LoopAnswer *bound = analysis_answer(subject->bound, loop);
  Int value = INT_ZERO, most = int_min(bound->constant_max_trips, bound->trips_within_array);
  RankedBound ranked = ranked_trips(subject, loop);
  most = int_min(most, ranked_most_trips(subject, loop));
  put_string(w->out, ",\"trips\":{\"text\":",
             ranked.is_exact ? text_of_ranked(subject, ranked)
                             : formula_of_trips(subject, subject->analysis, loop, &answer->trips));
  bool is_known = subject_trips(subject, loop, &value);
  put_number(w->out, ",\"value\":", is_known, value);
  most = is_known ? value : most;
  put_number(w->out, ",\"max\":", int_is_finite(most), most);
  // Summing trips is work that only a number repays, and a number needs one for the backedges.
  bool may_have_total = subject->bound != subject->analysis ||
                        (answer->total.count && expr_is_const(answer->total.count));
  bool has_total = loop->parent && may_have_total && subject_total_trips(subject, loop, &value);
  put_number(w->out, ",\"total\":", has_total, value);
  put_assumptions(w->out, is_known ? bound->trips.assumes : answer_trips_assume(bound));
  put_string(w->out, ",\"why\":",
             is_known || bound->trips.count || ranked.is_exact ? (Str){0}
                                                               : summarize_reason(subject, loop));
  put_upper_bounds(w, subject, loop, ranked);
  if (annotation && annotation->kind != ANNOTATION_MALFORMED)
    put_number(w->out, ",\"annotated\":", true,
               annotation->kind == ANNOTATION_ENDLESS ? INT_INFINITY : annotation->most);
  text_char(w->out, '}');
}

static void put_history(Text *out, LoopHistory history) {
  if (history.is_vectorized || history.is_unrolled || history.peeled)
    text_format(out, ",\"transformed\":{\"vectorized\":%s,\"unrolled\":%s,\"peeled\":%u}",
                history.is_vectorized ? "true" : "false", history.is_unrolled ? "true" : "false",
                history.peeled);
}

static void put_source(Text *out, Place place) {
  if (!place.line) {
    text_put(out, ",\"source\":null");
    return;
  }
  put_string(out, ",\"source\":{\"file\":", place.path);
  put_count(out, ",\"line\":", place.line);
  put_count(out, ",\"column\":", place.column);
  text_put(out, place.is_system ? ",\"system\":true}" : ",\"system\":false}");
}

static void put_library_loops(Writer *w, const Views *views) {
  vec_each (loop, &views->library) {
    text_put(w->out, loop == views->library.at ? ",\"library_loops\":[" : ",");
    put_string(w->out, "{\"callee\":", loop->callee);
    put_string(w->out, ",\"parent\":", loop->around ? loop->around->header->name : (Str){0});
    put_count(w->out, ",\"depth\":", loop->depth + (loop->around ? loop->around->depth : 0));
    put_source(w->out, loop->place);
    put_trips(w, loop->view, NULL);
    text_put(w->out, loop == &vec_last(&views->library) ? "}]" : "}");
  }
}

static void put_loop(Writer *w, const Loop *loop) {
  static const char *const reasons[] = {[REASON_CONDITIONAL] = "conditional",
                                        [REASON_NEVER_EXITS] = "never_exits",
                                        [REASON_LOAD] = "load",
                                        [REASON_CALL] = "call",
                                        [REASON_RECURRENCE] = "recurrence",
                                        [REASON_OPERATION] = "operation",
                                        [REASON_UNSOLVED] = "unsolved",
                                        [REASON_SKIPPED_EXIT] = "skipped_exit",
                                        [REASON_BUDGET] = "budget"};
  const LoopAnswer *answer = analysis_answer(w->subject->analysis, loop);
  Text *out = w->out;
  put_string(out, "{\"header\":", loop->header->name);
  put_string(out, ",\"parent\":", loop->parent ? loop->parent->header->name : (Str){0});
  put_count(out, ",\"depth\":", loop->depth);
  put_count(out, ",\"number\":", loop->index + 1);
  put_source(out, place_of_loop(w->subject, loop));
  put_history(out, loop_history(w->subject, loop));
  put_trips(w, w->views[loop->index], w->annotations[loop->index]);
  put_backedges(w, loop, answer);
  put_string(out, ",\"reason\":", answer->reason ? str_from(reasons[answer->reason]) : (Str){0});
  text_char(out, '}');
}

static void put_strings(Text *out, const char *member, const StrVec *strings) {
  text_put(out, member);
  for (uint32_t i = 0; i < strings->count; i++)
    put_string(out, i ? "," : "", strings->at[i]);
  text_char(out, ']');
}

static void put_cost(Text *out, const CostRecord *cost) {
  put_source(out, cost->place);
  put_strings(out, ",\"parameters\":[", &cost->parameters);
  put_string(out, ",\"cost\":{\"text\":", cost->steps.text);
  put_string(out, ",\"order\":", cost->steps.order);
  put_string(out, ",\"if\":", cost->steps.text.at ? cost->condition : (Str){0});
  put_strings(out, ",\"stable\":[", cost->steps.text.at ? &cost->stable : &(StrVec){0});
  put_number(out, ",\"value\":", cost->steps.has_value, cost->steps.value);
  put_strings(out, ",\"unseen\":[", cost->steps.text.at ? &cost->unseen : &(StrVec){0});
  put_string(out, ",\"why\":", cost->why);
  text_char(out, '}');
}

static void write_cost(Text *out, const CostRecord *cost) {
  put_string(out, "{\"name\":", cost->linked_name);
  text_put(out, ",\"loops\":[],\"irreducible\":[],\"nodes\":[]");
  put_cost(out, cost);
  text_char(out, '}');
}

static void write_page(Page *page) {
  Subject *subject = page->subject;
  Text *out = &page->text;
  Writer w = {
      .subject = subject, .out = out, .annotations = page->annotations, .views = page->views.own};
  w.nodes = (JsonNodes){analysis_pool(subject->analysis), name_in_input, &w,
                        .text.arena = subject->arena};
  text_reserve(out, (size_t)page->loops.count * USUAL_LOOP_BYTES);
  text_reserve(&w.nodes.text, (size_t)page->loops.count * USUAL_LOOP_BYTES / 2);
  put_string(out, "{\"name\":", subject->function->name);
  text_put(out, ",\"loops\":[");
  for (uint32_t i = 0; i < page->loops.count; i++) {
    text_put(out, i ? "," : "");
    put_loop(&w, page->loops.at[i]);
  }
  text_char(out, ']');
  put_library_loops(&w, &page->views);
  text_put(out, ",\"irreducible\":[");
  for (uint32_t i = 0; i < subject->cfg->irreducible.count; i++)
    put_string(out, i ? "," : "", subject->cfg->irreducible.at[i]->name);
  text_put(out, "],\"nodes\":[");
  text_add(out, text_str(&w.nodes.text));
  text_char(out, ']');
  if (page->cost)
    put_cost(out, page->cost);
  text_char(out, '}');
}

// In whole numbers, which no locale writes differently.
static void put_seconds(Text *out, const char *member, double seconds) {
  unsigned long long microseconds = (unsigned long long)(seconds * 1e6);
  text_format(out, "%s%llu.%06llu", member, microseconds / 1000000, microseconds % 1000000);
}

static void join(Text *out, const Document *document) {
  put_string(out, "{\"file\":", document->unit->source.name);
  if (document->flags & SCEV_REPORT_COST)
    put_count(out, ",\"cost_version\":", BASELINE_VERSION);
  text_put(out, ",\"functions\":[");
  document_join(out, document, ",");
  text_char(out, ']');
  if (document->flags & SCEV_REPORT_TIME) {
    put_seconds(out, ",\"seconds\":{\"read\":", document->read_seconds);
    put_seconds(out, ",\"analyze\":", document->analyze_seconds);
    text_char(out, '}');
  }
  text_put(out, "}\n");
}

const Format json_format = {write_page, join, .has_views = true, .has_library_loops = true,
                            .write_cost = write_cost};
