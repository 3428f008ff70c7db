#include "report/callers.h"

#include "base/escape.h"
#include "report/names.h"

static void put_function(Text *out, Str linked) {
  text_visible(out, without_template_arguments(out->arena, demangled(out->arena, linked, false)));
}

void put_lost_bound(Subject *subject, const Loop *loop, Text *out) {
  static const char *const causes[] = {
      [LOST_OUTSIDE] = "that outside code may give to ",
      [LOST_ON_ENTRY] = "that is in memory when outside code calls ",
      [LOST_VOLATILE] = "that may change at any time, read",
      [LOST_IN_CALL] = "returned by a call",
      [LOST_BY_CALL] = "that may be written by a call",
      [LOST_BY_STORE] = "that may be written by a store",
      [LOST_BY_INTERRUPT] = "that ",
      [LOST_WHILE_WAITING] = "that an interrupt or a device may write before the volatile read",
      [LOST_AMONG_TARGETS] = "passed through a pointer with too many targets",
      [LOST_IN_LOAD] = "that is loaded",
      [LOST_OTHERWISE] = "that is computed",
  };
  const LoopOverCalls *calls = subject_over_calls(subject, loop);
  const LostBound *lost = calls ? &calls->lost : NULL;
  if (!lost || !lost->how ||
      int_less(analysis_answer(subject->bound, loop)->constant_max_trips, calls->most))
    return;
  text_format(out, "the program does not bound it: it depends on a value %s", causes[lost->how]);
  if (lost->callee.length) {
    bool interrupts = lost->how == LOST_BY_INTERRUPT;
    text_put(out, interrupts ? "" : " of ");
    put_function(out, lost->callee);
    text_put(out, interrupts ? " may write at any time, read" : "");
  }
  if (lost->line)
    text_format(out, " at line %u", lost->line);
  text_put(out, lost->how == LOST_OUTSIDE || lost->how == LOST_ON_ENTRY ? "" : " in ");
  put_function(out, lost->function);
}

void put_worst_calls(Subject *subject, const Loop *loop, Text *out) {
  enum { MOST_SHOWN = 16 };
  const LoopOverCalls *calls = subject_over_calls(subject, loop);
  const CallChain *links[MOST_SHOWN], *link = calls ? calls->worst : NULL;
  uint32_t count = 0;
  for (; link && count < MOST_SHOWN; link = link->caller)
    links[count++] = link;
  text_put(out, link ? "... " : "");
  while (count--) {
    put_function(out, links[count]->function);
    if (count && links[count - 1]->line)
      text_format(out, " (line %u)", links[count - 1]->line);
    text_put(out, count ? " > " : "");
  }
}
