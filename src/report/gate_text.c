// Gathers the findings of the gate, and puts them in words.
#include "report/gate.h"

#include "base/escape.h"
#include "report/names.h"

#include <stdlib.h>

const char *gate_rule_name(GateRule rule) {
  static const char *const names[] = {[RULE_UNBOUNDED_LOOP] = "unbounded-loop",
                                      [RULE_BOUND_TOO_LARGE] = "bound-too-large",
                                      [RULE_REFUTED_ANNOTATION] = "refuted-annotation",
                                      [RULE_IRREDUCIBLE_CYCLE] = "irreducible-cycle",
                                      [RULE_RECURSION] = "recursion",
                                      [RULE_NONLOCAL_JUMP] = "nonlocal-jump",
                                      [RULE_COROUTINE] = "coroutine",
                                      [RULE_UNKNOWN_REGION] = "unknown-region",
                                      [RULE_EMPTY_INPUT] = "empty-input"};
  return names[rule];
}

static void add_copies(Arena *arena, StrVec *all, const StrVec *more) {
  vec_each (text, more)
    vec_push(arena, all, str_copy(arena, *text));
}

void gate_add_findings(Gate *gate, Arena *arena, const GateFindings *more) {
  GateFindings *all = &gate->findings;
  vec_each (v, &more->violations) {
    vec_push(arena, &all->violations,
             (Violation){v->rule, str_copy(arena, v->file), str_copy(arena, v->path), v->line,
                         v->column, str_copy(arena, v->function), str_copy(arena, v->message)});
  }
  all->proved += more->proved;
  all->trusted += more->trusted;
  all->waived += more->waived;
  add_copies(arena, &all->unknown_calls, &more->unknown_calls);
  add_copies(arena, &all->assembly, &more->assembly);
  all->wants_entry |= more->wants_entry;
}

// In Rust's `<T as Trait>::method`, the brackets hold no arguments.
Str gate_function_name(Arena *arena, Str linked_name) {
  Str name = demangled(arena, linked_name, false);
  return str_visible(arena,
                     str_starts_with(name, "<") ? name : without_template_arguments(arena, name));
}

void gate_add_coverage(Gate *gate, Arena *arena, const Coverage *coverage) {
  Arena *scratch = coverage->graph->link->arena;
  vec_each (name, &coverage->unseen)
    vec_push(arena, &gate->unseen, str_copy(arena, gate_function_name(scratch, *name)));
}

Str gate_violations_text(const Gate *gate, Arena *arena, uint32_t first) {
  Text text = {.arena = arena};
  for (uint32_t i = first; i < gate->findings.violations.count; i++) {
    const Violation *violation = &gate->findings.violations.at[i];
    text_visible(&text, violation->file);
    text_format(&text, ":%u:%u: error: %s\n", violation->line, violation->column,
                violation->message.at);
  }
  return text_str(&text);
}

static int by_text(const void *left, const void *right) {
  return strcmp(((const Str *)left)->at, ((const Str *)right)->at);
}

static void put_list(Text *out, const char *heading, const StrVec *items) {
  if (!items->count)
    return;
  Str *sorted = arena_copy(out->arena, items->at, items->count * sizeof(Str));
  qsort(sorted, items->count, sizeof(Str), by_text);
  for (uint32_t i = 0; i < items->count; i++)
    if (!i || !str_equal(sorted[i], sorted[i - 1]))
      text_format(out, "%s%s", i ? ", " : heading, sorted[i].at);
}

Str gate_summary(const Gate *gate, Arena *arena) {
  const GateFindings *findings = &gate->findings;
  Text text = {.arena = arena};
  if (findings->wants_entry)
    text_put(&text, "note: a bound depends on parameters or globals; if the inputs are a whole "
                    "program, '--entry main' takes those from it\n");
  text_put(&text, "gate: ");
  text_number(&text, findings->proved);
  text_put(&text, findings->proved == 1 ? " loop proved, " : " loops proved, ");
  text_number(&text, findings->trusted);
  text_put(&text, " trusted, ");
  text_number(&text, findings->waived);
  text_put(&text, " waived");
  if (findings->violations.count)
    text_format(&text, ", %u failed", findings->violations.count);
  put_list(&text, "; called and not seen: ", &gate->unseen);
  put_list(&text, "; calls through unknown pointers: ", &findings->unknown_calls);
  put_list(&text, "; inline assembly: ", &findings->assembly);
  text_char(&text, '\n');
  return text_str(&text);
}
