// Worst-case steps for each call stack, in the lines `f;g;h 42` that flame graph tools read.
#include "report/cost_reports.h"

#include "report/linked.h"

#include <ctype.h>

// A semicolon would end the frame, a number after a space would be read as a count, and `#` may
// start a comment. The name is fit for a terminal.
static void put_frame(Text *stack, Str name) {
  for (size_t i = 0; i < name.length; i++) {
    char c = name.at[i];
    bool is_inner = i && i + 1 < name.length && !isdigit((unsigned char)name.at[i + 1]);
    if (c == ';' || c == '\t' || (c == ' ' && !is_inner) || (c == '#' && !i))
      text_format(stack, "\\x%02X", c);
    else
      text_char(stack, c);
  }
}

// No stack takes more steps than the whole.
static void put_stacks(Text *out, Text *path, const CostStack *stack, Int whole) {
  if (int_sign(stack->value) > 0) {
    text_add(out, text_str(path));
    text_char(out, ' ');
    int_print(out, int_min(stack->value, whole));
    text_char(out, '\n');
  }
  size_t length = path->length;
  vec_each (child, &stack->children) {
    text_char(path, ';');
    put_frame(path, (*child)->name);
    put_stacks(out, path, *child, whole);
    path->length = length;
  }
}

// Marks the functions whose steps are part of this one's.
static void mark_callees(Arena *arena, StrMap *marked, const CostRecord *root) {
  RecordVec pending = {0};
  vec_push(arena, &pending, root);
  while (pending.count) {
    const CostRecord *caller = vec_pop(&pending);
    vec_each (part, &caller->parts) {
      if (!part->callee || part->kind != PART_CALL || part->callee == root)
        continue;
      void **slot = strmap_slot(arena, marked, cost_record_key(arena, part->callee));
      if (!*slot && part->callee->steps.text.at)
        vec_push(arena, &pending, part->callee);
      *slot = marked;
    }
  }
}

static Str why_not_folded(Arena *arena, const CostRecord *record) {
  Text why = {.arena = arena};
  text_format(&why, "no stack starts at %s", record->name.at);
  if (record->steps.text.at)
    text_format(&why, " until --set gives a value to each name in %s", record->steps.text.at);
  else
    text_format(&why, ", since %s", record->why.at);
  if (record->steps.text.at && record->condition.at)
    text_format(&why, ", such that %s", record->condition.at);
  return text_str(&why);
}

static void put_notes(Text *notes, const RecordVec *lacking) {
  enum { MOST_NOTES = 5 };
  for (uint32_t i = 0; i < lacking->count && i < MOST_NOTES; i++)
    text_format(notes, "note: %s\n", why_not_folded(notes->arena, lacking->at[i]).at);
  if (lacking->count > MOST_NOTES)
    text_format(notes, "note: nor at %u more\n", lacking->count - MOST_NOTES);
}

// Stacks start at the selected functions, or else at each that has a number and is part of no
// other's. It is an error if one of the first has no number, or if that leaves nothing to show.
static void finish(Text *out, const Ending *ending) {
  Arena *arena = out->arena;
  bool are_named = ending->report->selection.functions.count;
  RecordVec shown = shown_costs(ending->report, ending->linked->costs, arena), lacking = {0};
  StrMap marked = {0};
  vec_each (record, &shown)
    if (!are_named && (*record)->steps.has_value &&
        !strmap_get(&marked, cost_record_key(arena, *record)))
      mark_callees(arena, &marked, *record);
  vec_each (record, &shown) {
    if (strmap_get(&marked, cost_record_key(arena, *record)) ||
        !(are_named || (*record)->is_reached))
      continue;
    if (!(*record)->steps.has_value) {
      vec_push(arena, &lacking, *record);
      continue;
    }
    Text path = {.arena = arena};
    put_frame(&path, gate_function_name(arena, (*record)->linked_name));
    put_stacks(out, &path, (*record)->stacks, (*record)->steps.value);
  }
  if (lacking.count && (are_named || !out->length))
    fail(arena->failure, FAILURE_INPUT, NO_POSITION, "%s", why_not_folded(arena, lacking.at[0]).at);
  put_notes(ending->notes, &lacking);
}

const Format folded_format = {
    .finish = finish, .hides_system = true, .needs_costs = true, .needs_stacks = true};
