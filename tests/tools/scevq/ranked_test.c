// What ranking arguments and measures add to the reports and the gate.
#include "tools/scevq/runs.h"

// The last line that is printed, and the status of the gate.
#define LAST(arguments) "scevq ranked.c --function " arguments " | tail -n 1"
#define GATE(arguments) "scevq ranked.c --function " arguments " >/dev/null 2>&1"

Test(scevq_ranked, bounds_are_shown_with_their_orders) {
  skip_without("clang");
  expect_runs(
      {LAST("insertion"), 0, "~at most n*(n-1)/2 in total (0 if n < 2), O(n^2)\n"},
      {LAST("insertion --set n=100"), 0, "~at most 4950 in total\n"},
      {LAST("insertion --json"), 0, "~\"bound\":\"i\",\"total_bound\":\"~\",\"order\":\"n^2\"}~\n"},
      {LAST("odometer --set n=3"), 0, "~at most 4*max(0, m) + 3 trips\n"},
      {LAST("halves --assume 'lo >= 0' --json"), 0, "~\"max\":\"31\"~\n"},
      {LAST("least_divisor"), 0, "~at most v - 1 trips, and never more than 254\n"});
}

Test(scevq_ranked, walks_are_counted_by_their_data) {
  skip_without("clang");
  expect_runs({LAST("terminator"), 0, "~  strlen(text) trips\n"},
              {LAST("terminator --json"), 0,
               "~\"text\":\"strlen(text)\",\"value\":null,\"max\":null~\"exact\":null~\n"},
              {LAST("every_other"), 0, "~  unknown: ~\n"},
              {LAST("nodes"), 0, "~  length(list) trips\n"},
              {LAST("closes"), 0, "~  length(list) trips if length(list) does not change\n"});
}

Test(scevq_ranked, the_gate_takes_a_ranking_argument_but_no_measure) {
  skip_without("clang");
  expect_runs({GATE("odometer --require-bound"), 0, ""},
              {GATE("odometer --require-bound=1000"), 1, ""},
              {GATE("least_divisor --require-bound=254"), 0, ""},
              {GATE("terminator --require-bound"), 1, ""}, {GATE("nodes --require-bound"), 1, ""});
}

Test(scevq_ranked, the_reason_names_the_step_and_the_loops_own_test) {
  skip_without("clang");
  expect_runs({LAST("records"), 0, "~unknown: left may make no progress, if ~ == 0\n"},
              {LAST("bisects"), 0, "~unknown: lo may make no progress, if hi <= lo + 1\n"},
              {LAST("parses"), 0, "~unknown: the exit depends on a load~\n"});
}
