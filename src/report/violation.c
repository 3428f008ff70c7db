#include "report/violation.h"

#include "base/escape.h"

const RuleText *rule_text(Rule rule) {
  static const RuleText texts[RULE_COUNT] = {
      [RULE_UNBOUNDED_LOOP] =
          {"unbounded-loop", "A loop has no proven bound",
           "No bound on the trips of this loop holds for every input.",
           "Test a counter in the loop, state its bound in a comment 'scevq: max N', or give "
           "scevq the whole program and its --entry."},
      [RULE_BOUND_TOO_LARGE] = {"bound-too-large", "A loop's bound is above the limit",
                                "The least bound that is proved is above that of --require-bound.",
                                "Limit the values that the loop depends on, or state them with "
                                "--assume or --entry."},
      [RULE_REFUTED_ANNOTATION] = {"refuted-annotation", "A loop's annotation is wrong",
                                   "The loop is proved not to run as its annotation says.",
                                   "Correct the annotation or the loop."},
      [RULE_IRREDUCIBLE_CYCLE] = {"irreducible-cycle", "A cycle has several entries",
                                  "A cycle that can be entered at several places gets no bound.",
                                  "Remove the jump into the cycle, or --waive the function."},
      [RULE_RECURSION] = {"recursion", "Recursion has no proven bound",
                          "No bound within the limit is proved for the depth of these calls.",
                          "Limit the depth by a parameter, use a loop, or --waive the functions."},
      [RULE_NONLOCAL_JUMP] = {"nonlocal-jump", "A nonlocal jump may close a cycle",
                              "After longjmp and its kin, code may run again any number of times.",
                              "Return in place of the jump, or --waive the function."},
      [RULE_COROUTINE] = {"coroutine", "A coroutine has no proven bound",
                          "A coroutine may be resumed any number of times.",
                          "Check its cycles by other means, and --waive the function."},
      [RULE_UNKNOWN_REGION] = {"unknown-region", "An operation may repeat its region",
                               "It is not known how often this MLIR operation runs its region.",
                               "Lower the operation to loops first, or --waive the function."},
      [RULE_EMPTY_INPUT] = {"empty-input", "An input has nothing to check",
                            "The input defines no function, so a pass would prove nothing.",
                            "Check the flags that it is compiled with, or --waive the file."},
      [RULE_COST_GREW] = {"cost-grew", "A function's order of growth has risen",
                          "The bound on its steps may grow faster than the one in the baseline.",
                          "Look at the loops and calls that the message names. If the change is "
                          "meant, save a new baseline with --cost --json."},
      [RULE_COST_UNKNOWN] = {"cost-unknown", "A function's cost is no longer known",
                             "The baseline has a bound on its steps, and now none is found.",
                             "Look at the loop or call that the message names. If the change is "
                             "meant, save a new baseline with --cost --json."},
      [RULE_ENDLESS_LOOP] = {"endless-loop", "A loop never ends",
                             "The loop is proved never to take an exit, for every input or for "
                             "those that the message describes.",
                             "Check its test and its step. If it is meant never to end, say so in "
                             "a comment 'scevq: endless'."},
  };
  return &texts[rule];
}

void violations_add(Arena *arena, ViolationVec *all, const ViolationVec *more) {
  vec_each (v, more) {
    vec_push(arena, all,
             (Violation){v->rule, str_copy(arena, v->file), str_copy(arena, v->path), v->line,
                         v->column, str_copy(arena, v->function), str_copy(arena, v->message)});
  }
}

Str violations_text(Arena *arena, const ViolationVec *all, uint32_t first) {
  Text text = {.arena = arena};
  for (uint32_t i = first; i < all->count; i++) {
    const Violation *violation = &all->at[i];
    text_visible(&text, violation->file);
    text_format(&text, ":%u:%u: error: %s\n", violation->line, violation->column,
                violation->message.at);
  }
  return text_str(&text);
}
