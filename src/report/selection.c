#include "report/selection.h"

#include "expr/rewrite.h"
#include "report/names.h"

static void names_add(NameSet *set, Arena *arena, Str name) {
  if (strmap_get(&set->index, name))
    return;
  vec_push(arena, &set->list, str_copy(arena, name));
  *strmap_slot(arena, &set->index, vec_last(&set->list)) = set;
}

static void names_add_all(NameSet *set, Arena *arena, const StrVec *names) {
  vec_each (name, names)
    names_add(set, arena, *name);
}

// Whether `whole` is `tail`, or ends in it after a separator.
static bool ends_in_part(Str whole, Str tail, char separator) {
  if (whole.length <= tail.length)
    return str_equal(whole, tail);
  const char *start = whole.at + whole.length - tail.length;
  return start[-1] == separator && str_equal((Str){start, tail.length}, tail);
}

bool function_is_called(Arena *arena, Str linked_name, Str wanted) {
  Str scoped = demangled(arena, linked_name, false);
  // Fortran's external procedures are linked with an underscore at the end.
  Str external = {linked_name.at, linked_name.length - ends_in_part(linked_name, STR(""), '_')};
  return str_equal(wanted, linked_name) || str_equal(wanted, external) ||
         ends_in_part(demangled(arena, linked_name, true), wanted, ':') ||
         ends_in_part(scoped, wanted, ':') ||
         ends_in_part(without_template_arguments(arena, scoped), wanted, ':');
}

bool selection_has_function(const Selection *selection, Str linked_name, Arena *arena,
                            Findings *findings) {
  if (!selection->functions.count)
    return true;
  names_add(&findings->offered[NAMES_OF_FUNCTIONS], arena, demangled(arena, linked_name, false));
  bool is_selected = false;
  vec_each (wanted, &selection->functions) {
    if (function_is_called(arena, linked_name, *wanted)) {
      names_add(&findings->matched[NAMES_OF_FUNCTIONS], arena, *wanted);
      is_selected = true;
    }
  }
  return is_selected;
}

bool selection_has_loop(const Selection *selection, Place place, Arena *arena, Findings *findings) {
  Text shown = {.arena = arena};
  place_print(&shown, place);
  if (!place.is_system)
    names_add(&findings->offered[NAMES_OF_LOOPS], arena, text_str(&shown));
  bool is_selected = false;
  vec_each (wanted, &selection->loops) {
    if (wanted->line == place.line && (ends_in_part(place.path, wanted->file, '/') ||
                                       ends_in_part(wanted->file, place.file, '/'))) {
      names_add(&findings->matched[NAMES_OF_LOOPS], arena, wanted->text);
      is_selected = true;
    }
  }
  return is_selected;
}

void findings_add_values(Findings *findings, Arena *arena, const Subject *subject) {
  names_add_all(&findings->offered[NAMES_OF_VALUES], arena, &subject->inputs);
  names_add_all(&findings->matched[NAMES_OF_VALUES], arena, &subject->matched);
}

void findings_merge(Findings *findings, Arena *arena, const Findings *more) {
  for (NameKind kind = 0; kind < NAME_KINDS; kind++) {
    names_add_all(&findings->offered[kind], arena, &more->offered[kind].list);
    names_add_all(&findings->matched[kind], arena, &more->matched[kind].list);
  }
}

Str missing_name_message(Arena *arena, const char *opening, Str wanted, const StrVec *offered) {
  enum { MOST_LISTED = 40 };
  Text text = {.arena = arena};
  text_format(&text, "%s '%.*s'; there %s", opening, STR_ARG(wanted),
              offered->count == 1 ? "is only "
              : offered->count    ? "are "
                                  : "are none");
  for (uint32_t i = 0; i < offered->count && i < MOST_LISTED; i++)
    text_format(&text, "%s%.*s", i ? ", " : "", STR_ARG(offered->at[i]));
  if (offered->count > MOST_LISTED)
    text_format(&text, " and %u more", offered->count - MOST_LISTED);
  return text_str(&text);
}

Str findings_complaint(const Findings *findings, const Selection *selection, const Given *given,
                       ExprPool *pool) {
  static const char *const openings[] = {"no function is called", "no loop starts at",
                                         "no loop depends on a value called"};
  Arena *arena = pool->arena;
  StrVec wanted[NAME_KINDS] = {[NAMES_OF_FUNCTIONS] = selection->functions};
  vec_each (loop, &selection->loops)
    vec_push(arena, &wanted[NAMES_OF_LOOPS], loop->text);
  vec_each (binding, &given->bindings)
    vec_push(arena, &wanted[NAMES_OF_VALUES], binding->name);
  ExprVec leaves = {0};
  vec_each (condition, &given->assumptions)
    expr_collect_leaves(pool, *condition, &leaves);
  vec_each (leaf, &leaves)
    vec_push(arena, &wanted[NAMES_OF_VALUES], given_leaf_name(given, *leaf));

  for (NameKind kind = 0; kind < NAME_KINDS; kind++) {
    vec_each (name, &wanted[kind]) {
      if (!strmap_get(&findings->matched[kind].index, *name))
        return missing_name_message(arena, openings[kind], *name, &findings->offered[kind].list);
    }
  }
  return (Str){0};
}
