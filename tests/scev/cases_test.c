// The loops of data/cases.c, through clang and scevq.
#include "support/command.h"
#include "tools/scevq/runs.h"

#include <jansson.h>

#define CASES "\"$SOURCE\"/tests/scev/data/cases.c"

static const struct {
  const char *function, *words;
} formulas[] = {
    {"align_up", "(-pos) mod 16 trips, at most 15"},
    {"bound_from_array_size", "max(0, n) trips; at most 24, or slots[k] is out of bounds"},
    {"bound_in_memory", "max(0, n) trips if limit does not change"},
    {"clear_lowest_bit", "popcount(m) trips, at most 32"},
    {"closed_range_flag", "max(0, hi - lo + 1) trips"},
    {"counter_in_vector_lane", "max(0, n) trips"},
    {"decimal_digits", "log(v, 10) + 1 trips (0 if v == 0), at most 10"},
    {"guarded_stride_two_exits", "max(0, min(ceil(n / step), ceil((cap + 1) / step))) trips"},
    {"hop_one_or_four", "between ceil(n / 4) and n trips"},
    {"meet_in_middle", "max(0, ceil((hi - lo) / 2)) trips"},
    {"shift_into_sign_bit", "v mod 2 trips"},
    {"stride_exceeds_bound", "ceil(3 / step) trips if step > 0; otherwise it never ends"},
    {"triangle_total", "n*(n-1)/2 in total (0 if n <= 0), O(n^2)"},
    {"ule_maybe_forever", "last + 1 trips if last != 4294967295; otherwise it never ends"},
    {"unknown_stride", "ceil(n / step) trips (0 if n <= 0) if n <= 0 || step > 0"},
    {"varint_groups", "log(v, 128) + 1 trips, at most 5"},
    {"wide_countdown", "max(0, top + 1) trips"},
    {"wrapping_signed_le",
     "max(0, hi - lo + 1) trips if hi != 2147483647; otherwise it never ends"},
};

Test(cases, formulas) {
  skip_without("clang");
  TEST_ARENA(arena);
  CommandResult result = run_command(arena, "cp " CASES " . && echo && scevq cases.c", NULL);
  cr_assert_eq(result.status, 0, "%s", result.err);
  for (size_t i = 0; i < countof(formulas); i++) {
    Text heading = {.arena = arena};
    text_format(&heading, "\n%s\n", formulas[i].function);
    const char *start = strstr(result.out, text_str(&heading).at);
    cr_assert(start, "%s is not listed", formulas[i].function);
    const char *end = start + heading.length;
    while (*end == ' ')
      end = strchr(end, '\n') + 1;
    const char *found = strstr(start, formulas[i].words);
    cr_expect(found && found < end, "%.*s", (int)(end - start), start);
  }
}

static const struct {
  const char *function, *options, *trips;
} values[] = {
    {"align_up", "--set pos=1460", "12"},
    {"align_up", "--set pos=2379043600", "0"},
    {"bound_from_array_size", "--set n=-5", "0"},
    {"bound_from_array_size", "--set n=8", "8"},
    {"bound_in_memory", "--set limit=9", "9"},
    {"clear_lowest_bit", "--set m=0", "0"},
    {"clear_lowest_bit", "--set m=1833181341", "13"},
    {"closed_range_flag", "--set lo=4294967278 --set hi=19", "0"},
    {"closed_range_flag", "--set lo=4294967286 --set hi=4294967288", "3"},
    {"counter_in_vector_lane", "--set n=-7", "0"},
    {"counter_in_vector_lane", "--set n=226", "226"},
    {"decimal_digits", "--set v=0", "0"},
    {"decimal_digits", "--set v=1120", "4"},
    {"down_huge_stride", "", "3"},
    {"float_loses_precision", "", "20"},
    {"float_quarter_step", "", "1200"},
    {"guarded_stride_two_exits", "--set n=25 --set cap=26 --set step=7", "4"},
    {"guarded_stride_two_exits", "--set n=27 --set cap=15 --set step=-2", "0"},
    {"hop_one_or_four", "--set n=12 --set pattern=0", "12"},
    {"hop_one_or_four", "--set n=12 --set pattern=4294967295", "3"},
    {"meet_in_middle", "--set lo=-2 --set hi=-2", "0"},
    {"meet_in_middle", "--set lo=-3 --set hi=17", "10"},
    {"pointer_walk", "--set len=0", "0"},
    {"pointer_walk", "--set len=155", "155"},
    {"shift_into_sign_bit", "--set v=244", "0"},
    {"shift_into_sign_bit", "--set v=87", "1"},
    {"step_may_be_zero", "--set gap=0 --set step=0", "0"},
    {"step_may_be_zero", "--set gap=56 --set step=0", "infinite"},
    {"step_may_be_zero", "--set gap=8 --set step=3", "8"},
    {"stride_exceeds_bound", "--set step=0", "infinite"},
    {"stride_exceeds_bound", "--set step=1", "3"},
    {"triangle_total", "--set n=10", "10"},
    {"ule_maybe_forever", "--set last=4294967295", "infinite"},
    {"ule_maybe_forever", "--set last=784", "785"},
    {"unknown_stride", "--set n=-3 --set step=13", "0"},
    {"unknown_stride", "--set n=102 --set step=39", "3"},
    {"unknown_stride", "--set n=31 --set step=0", "infinite"},
    {"varint_groups", "--set v=372", "2"},
    {"wide_countdown", "--set top=-9", "0"},
    {"wide_countdown", "--set top=276", "277"},
    {"wrapping_signed_le", "--set lo=-18 --set hi=17", "36"},
    {"wrapping_signed_le", "--set lo=-3 --set hi=2147483647", "infinite"},
    {"wrapping_signed_le", "--set lo=6 --set hi=-5", "0"},
};

// `left_out` names the functions whose loops do not survive the optimizer.
static void check_values(const char *flags, const char *left_out) {
  skip_without("clang");
  TEST_ARENA(arena);
  Text script = {.arena = arena};
  text_format(&script, "clang %s -g -S -emit-llvm " CASES " -o -", flags);
  CommandResult compiled = run_command(arena, text_str(&script).at, NULL);
  cr_assert_eq(compiled.status, 0, "%s", compiled.err);
  for (size_t i = 0; i < countof(values); i++) {
    if (strstr(left_out, values[i].function))
      continue;
    script.length = 0;
    text_format(&script, "scevq - --json --function %s %s", values[i].function, values[i].options);
    CommandResult result = run_command(arena, text_str(&script).at, compiled.out);
    json_t *report = json_loads(result.out, 0, NULL);
    const char *trips = "no value";
    json_unpack(report, "{s:[{s:[{s:{s:s}}]}]}", "functions", "loops", "trips", "value", &trips);
    cr_expect(!strcmp(trips, values[i].trips), "%s gives %s\n%s", script.at, trips, result.err);
    json_decref(report);
  }
}

Test(cases, values) {
  check_values("-O0", "");
}

// Clang 14 turns the float counter into an integer that does not round, and so changes the count.
Test(cases, values_after_optimization) {
  check_values("-O1 -fno-unroll-loops", "float_loses_precision shift_into_sign_bit");
}
