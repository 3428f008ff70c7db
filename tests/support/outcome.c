#include "support/outcome.h"

const char *outcome_name(Outcome outcome) {
  static const char *const names[] = {"returned", "undefined", "out of fuel", "aborted",
                                      "unsupported"};
  return names[outcome];
}

const char *outcome_text(Arena *arena, Interpreter *it, const Int *arguments) {
  Outcome outcome = interpret(it, arguments, 1000);
  if (outcome != RUN_RETURNED)
    return outcome_name(outcome);
  Text text = {.arena = arena};
  IntVec results = interpreter_results(it);
  for (uint32_t i = 0; i < results.count; i++) {
    uint32_t width = interpreter_last_op(it)->operands[i]->width;
    text_put(&text, i ? " " : "");
    if (is_poison(results.at[i]))
      text_put(&text, "poison");
    else
      int_print(&text, int_wrap(arena, results.at[i], width, SIGNED));
  }
  return text_str(&text).at;
}
