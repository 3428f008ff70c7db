// Gathers the findings of the gate, and puts them in words.
#include "report/gate.h"

#include "base/escape.h"
#include "report/names.h"

#include <stdlib.h>

static void add_copies(Arena *arena, StrVec *all, const StrVec *more) {
  vec_each (text, more)
    vec_push(arena, all, str_copy(arena, *text));
}

void gate_add_findings(Gate *gate, Arena *arena, const GateFindings *more) {
  GateFindings *all = &gate->findings;
  violations_add(arena, &all->violations, &more->violations);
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
