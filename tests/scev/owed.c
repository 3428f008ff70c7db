#include "scev/owed.h"

#include "support/loop_notation.h"

#include <stdlib.h>

Analyzed analyze_notation(Arena *arena, const char *source, uint32_t width) {
  Analyzed analyzed = analyze_llvm(arena, llvm_of_notation(arena, source, width));
  Text title = {.arena = arena};
  text_format(&title, "i%u: %s", width, source);
  analyzed.title = text_str(&title).at;
  return analyzed;
}

static const char *claim_text(const Analyzed *analyzed, Claim claim, bool otherwise_endless) {
  Text text = {.arena = analyzed->cfg->ir->arena};
  text_put(&text, analyzed_formula(analyzed, claim.count));
  if (claim.condition)
    text_format(&text, " if %s%s", analyzed_formula(analyzed, claim.condition),
                otherwise_endless ? ", else endless" : "");
  return text_str(&text).at;
}

static const char *trips_text(const Analyzed *analyzed, const LoopAnswer *answer) {
  if (answer->trips.count)
    return claim_text(analyzed, answer->trips, answer->otherwise_endless);
  Text text = {.arena = analyzed->cfg->ir->arena};
  if (answer->min_trips.count)
    text_format(&text, "from %s ", analyzed_formula(analyzed, answer->min_trips.count));
  text_format(&text, "to %s", analyzed_formula(analyzed, answer->max_trips.count));
  return text_str(&text).at;
}

static bool has_strength(const LoopAnswer *answer, Strength strength, Tally tally) {
  switch (strength) {
  case EXACT:
    return answer->exact.count;
  case COMPLETE:
    return !tally.uncounted && (answer->trips.count || answer->never_exits);
  case CONDITIONAL:
    return answer->never_exits || (answer->trips.count && (tally.counted || !tally.uncounted));
  case STABLE:
    return answer->predicated.stable.count && tally.counted;
  case BOUNDED:
    return answer->symbolic_max.count;
  case UNCOUNTED:
    return !answer->exact.count && !answer->predicated.count;
  case ENDLESS:
    return answer->never_exits;
  case NOT_REACHED:
    return answer->is_unreachable;
  }
  return false;
}

static bool follows_kind(const Analyzed *analyzed, const Loop *loop, const char *kind) {
  vec_each (parameter, &loop->header->parameters) {
    const char *found = analysis_recurrence_kind(analyzed->analysis, *parameter);
    if (found && !strcmp(found, kind))
      return true;
  }
  return false;
}

typedef struct {
  const Owed *owed;
  uint32_t width;
  uint64_t most_runs;
  uint64_t checked_runs;
  Arena *arena; // of one function
} Row;

// Unlike cr_expect, it costs nothing when it holds.
#define expect_that(condition, format, ...)                                                        \
  do {                                                                                             \
    if (!(condition))                                                                              \
      cr_expect_fail("%s\n" format, analyzed.title, __VA_ARGS__);                                  \
  } while (0)

static void check_function(Row *row, const char *source) {
  const Owed *owed = row->owed;
  arena_reset(row->arena);
  Analyzed analyzed = analyze_notation(row->arena, source, row->width);
  require(analyzed.cfg->loops.count, "%s\nhas no loop", analyzed.title);
  const Loop *loop = vec_last(&analyzed.cfg->loops);
  const LoopAnswer *answer = analysis_answer(analyzed.analysis, loop);
  Tally tally = check_claims(&analyzed, row->most_runs);
  row->checked_runs += tally.ended + tally.endless;
  expect_that(!tally.out_of_fuel, "runs out of fuel %d times", (int)tally.out_of_fuel);
  expect_that(has_strength(answer, owed->is, tally), "is owed another answer than: %s",
              trips_text(&analyzed, answer));
  expect_that(!owed->trips || !strcmp(owed->trips, trips_text(&analyzed, answer)), "has trips: %s",
              trips_text(&analyzed, answer));
  expect_that(!owed->most_trips ||
                  int_at_most(int_min(answer->constant_max_trips, answer->trips_within_array),
                              int_of(owed->most_trips)),
              "has at most %s trips", int_text(row->arena, answer->constant_max_trips));
  expect_that(!owed->most_backedges || int_at_most(answer->max, int_of(owed->most_backedges)),
              "has at most %s backedges", int_text(row->arena, answer->max));
  expect_that(!owed->trip_multiple || int_is(answer->trip_multiple, owed->trip_multiple),
              "has the trip multiple %s", int_text(row->arena, answer->trip_multiple));
  expect_that(!owed->kind || follows_kind(&analyzed, loop, owed->kind), "has no %s variable",
              owed->kind);
  if (owed->total) {
    Claim total = analysis_total_trips(analyzed.analysis, loop);
    const char *text = claim_text(&analyzed, total, false);
    expect_that(*owed->total ? !strcmp(owed->total, text) : total.count != NULL, "has in total: %s",
                text);
  }
}

// `chosen` holds the source up to `rest`, with a choice made from each list.
static void check_choices(Row *row, Text *chosen, const char *rest) {
  size_t plain = strcspn(rest, "[");
  text_add(chosen, (Str){rest, plain});
  if (!rest[plain]) {
    check_function(row, text_str(chosen).at);
    return;
  }
  size_t length = chosen->length;
  const char *end = strchr(rest, ']');
  for (const char *item = rest + plain + 1; item < end; item += strcspn(item, " ]") + 1) {
    char *dots;
    long first = strtol(item, &dots, 10);
    bool is_range = !strncmp(dots, "..", 2);
    for (long n = first, last = is_range ? strtol(dots + 2, NULL, 10) : first; n <= last; n++) {
      chosen->length = length;
      if (is_range)
        text_format(chosen, "%ld", n);
      else if (*item != '_')
        text_add(chosen, (Str){item, strcspn(item, " ]")});
      check_choices(row, chosen, end + 1);
    }
  }
}

void expect_each_owed(const Owed *rows, size_t count, uint32_t width, uint64_t most_runs) {
  TEST_ARENA(arena);
  TEST_ARENA(function_arena);
  for (const Owed *owed = rows; owed < rows + count; owed++) {
    Row row = {owed, width, test_rounds(most_runs), 0, function_arena};
    const char *line_break = strrchr(owed->source, '\n');
    const char *notation = line_break ? line_break + 1 : owed->source;
    Text chosen = {.arena = arena};
    text_add(&chosen, (Str){owed->source, (size_t)(notation - owed->source)});
    check_choices(&row, &chosen, notation);
    cr_expect(row.checked_runs, "%s\nhas no defined run", owed->source);
  }
}
