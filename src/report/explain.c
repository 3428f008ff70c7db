#include "report/explain.h"

#include "base/escape.h"
#include "report/callers.h"
#include "report/place.h"
#include "report/summary.h"
#include "report/values.h"

typedef struct {
  Subject *subject;
  const Loop *loop;
  Wording wording;
  StrVec *lines;
} Explanation;

static Text open_line(const Explanation *x, const char *topic) {
  Text line = {.arena = x->subject->arena};
  text_format(&line, "%-10s", topic);
  return line;
}

static void add_line(const Explanation *x, Text *line) {
  vec_push(x->subject->arena, x->lines, text_str(line));
}

static void put_claim(Explanation *x, Text *out, const Claim *claim) {
  wording_with_iterations(&x->wording, out, claim->count);
  put_provisos(&x->wording, out, claim);
}

static void explain_variable(Explanation *x, const Value *variable) {
  Analysis *analysis = x->wording.analysis;
  const char *kind = analysis_recurrence_kind(analysis, variable);
  LeafName name = value_display_name(x->subject, variable);
  Text line = open_line(x, "variable");
  text_visible(&line, name.name);
  if (variable->width) {
    Expr value = analysis_value_at(analysis, variable, shown_signedness(variable, name.reading),
                                   x->loop->header);
    if (!is_only_itself(analysis, variable, value)) {
      text_put(&line, " = ");
      wording_with_iterations(&x->wording, &line, value);
    }
  }
  text_format(&line, " (%s)", kind ? kind : "no known recurrence");
  add_line(x, &line);
}

static void explain_exit(Explanation *x, const ExitAnswer *exit) {
  Text line = open_line(x, "exit");
  Place place = place_of_op(x->subject, exit->block->last);
  if (place.line)
    text_format(&line, "line %u", place.line);
  else
    text_visible(&line, exit->block->name);
  if (exit->leaves) {
    text_put(&line, ", when ");
    wording_with_iterations(&x->wording, &line, exit->leaves);
  }
  text_put(&line, exit->taken.count ? ": first in iteration " : ": not solved");
  if (exit->taken.count)
    put_claim(x, &line, &exit->taken);
  add_line(x, &line);
}

static void explain_backedges(Explanation *x, const LoopAnswer *answer) {
  const Claim *best = answer->exact.count ? &answer->exact : &answer->predicated;
  Text line = open_line(x, "backedges");
  if (best->count)
    put_claim(x, &line, best);
  else
    text_put(&line, "not known");
  if (int_is_finite(answer->max) && !(best->count && expr_is_const(best->count))) {
    text_put(&line, "; at most ");
    int_print(&line, answer->max);
  }
  add_line(x, &line);
}

static void explain_assumptions(const Explanation *x, const char *claim, uint32_t assumes) {
  static const char *const meanings[] = {"the loop must make progress", "no variable overflows",
                                         "no array is indexed out of bounds",
                                         "the pointers that it compares meet"};
  Text line = open_line(x, "assumes");
  const char *joint = ": ";
  text_format(&line, "for %s", claim);
  for (size_t bit = 0; bit < countof(meanings); bit++)
    if (assumes >> bit & 1) {
      text_format(&line, "%s%s", joint, meanings[bit]);
      joint = "; ";
    }
  if (assumes)
    add_line(x, &line);
}

void explain_loop(Subject *subject, const Loop *loop, StrVec *lines) {
  Explanation x = {subject, loop, {subject, subject->analysis, .scope = loop}, lines};
  Text line = open_line(&x, "loop");
  text_visible(&line, loop_id(subject, loop));
  text_put(&line, ", with header ");
  text_visible(&line, loop->header->name);
  add_line(&x, &line);
  vec_each (variable, &loop->header->parameters) {
    if ((*variable)->width || analysis_recurrence_kind(subject->analysis, *variable))
      explain_variable(&x, *variable);
  }
  ExprVec guards = analysis_guards(subject->analysis, loop);
  vec_each (guard, &guards) {
    line = open_line(&x, "guard");
    wording_with_iterations(&x.wording, &line, *guard);
    add_line(&x, &line);
  }
  ExitVec exits = analysis_exits(subject->analysis, loop);
  vec_each (exit, &exits)
    explain_exit(&x, exit);
  const LoopAnswer *answer = analysis_answer(subject->analysis, loop);
  explain_backedges(&x, answer);
  explain_assumptions(&x, "the backedges", answer->exact.assumes | answer->predicated.assumes);
  explain_assumptions(&x, "their bound", answer->max_assumes);
  explain_assumptions(&x, "the trips", answer_trips_assume(answer));
  const LoopOverCalls *calls = subject_over_calls(subject, loop);
  if (calls && calls->worst) {
    line = open_line(&x, "worst");
    put_worst_calls(subject, loop, &line);
    add_line(&x, &line);
  }
  StrVec legend = {0};
  wording_legend(&x.wording, &legend);
  vec_each (entry, &legend) {
    line = open_line(&x, "where");
    text_add(&line, *entry);
    add_line(&x, &line);
  }
}
