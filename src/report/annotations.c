#include "report/annotations.h"

#include "base/digest.h"
#include "ir/llvm/origin.h"

// ---- Source files ----

static CommentSyntax syntax_of_file(Str path) {
  const char *suffix = strrchr(path.at, '.');
  if (!suffix || (suffix[1] != 'f' && suffix[1] != 'F') || !strcmp(suffix, ".fir"))
    return SYNTAX_C;
  return suffix[2] == '9' || suffix[2] == '0' || suffix[2] == '1' ? SYNTAX_FORTRAN
                                                                  : SYNTAX_FIXED_FORTRAN;
}

static AnnotationVec read_annotations(SourceNotes *notes, Subject *subject, Place place) {
  const Unit *unit = subject->loader->unit;
  if (place.is_in_input)
    return directives_read(notes->arena, unit->source.text, unit->llvm ? SYNTAX_LLVM : SYNTAX_C);
  Str path = str_copy(subject->arena, place.path),
      text = file_read_regular(subject->arena, path.at);
  AnnotationVec found = directives_read(notes->arena, text, syntax_of_file(path));
  return found.count && digest_differs(text, place.checksum) ? (AnnotationVec){0} : found;
}

static const AnnotationVec *annotations_of_file(SourceNotes *notes, Subject *subject, Place place) {
  Str key = place.is_in_input ? STR("") : place.path;
  AnnotationVec *known = strmap_get(&notes->files, key);
  if (!known) {
    AnnotationVec found = read_annotations(notes, subject, place);
    known = arena_copy(notes->arena, &found, sizeof found);
    *strmap_slot(notes->arena, &notes->files, str_copy(notes->arena, key)) = known;
  }
  return known;
}

// ---- Loops ----

static uint32_t first_on_line(const AnnotationVec *all, uint32_t line) {
  uint32_t low = 0, high = all->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (all->at[middle].line < line)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// All loops of a macro have the place of its use, and only the outermost is just after a comment.
static bool applies(const Annotation *annotation, Place place, Place parent) {
  bool shares_line = parent.line == place.line && str_equal(parent.path, place.path);
  // Rust gives a loop the place of its test, and not that of its keyword.
  bool is_rust = place.path.length > 3 && !memcmp(place.path.at + place.path.length - 3, ".rs", 3);
  if (annotation->target == TARGET_STATEMENT && place.column && !is_rust)
    return annotation->column == place.column && !(shares_line && parent.column == place.column);
  return annotation->target == TARGET_LINE || !shares_line;
}

// Of two that apply, the one that claims less is taken.
static const Annotation *weaker(const Annotation *a, const Annotation *b) {
  if (!a || a->kind != b->kind)
    return a && a->kind > b->kind ? a : b;
  bool is_wider =
      int_equal(a->most, b->most) ? int_less(a->least, b->least) : int_less(b->most, a->most);
  return is_wider ? a : b;
}

// The line of the `while` of a `do` statement; 0 for any other loop.
static uint32_t line_of_last_test(Subject *subject, const Loop *loop) {
  const Op *branch = loop->backedges.at[0]->from->last;
  bool is_do = branch->code == OP_BRANCH && branch->operands[0]->def &&
               str_is(loop_keyword(subject, loop), "do");
  return is_do ? place_of_op(subject, branch->operands[0]->def).line : 0;
}

static const Annotation *annotation_of(Subject *subject, const Loop *loop, const AnnotationVec *all,
                                       Place place) {
  Place parent = loop->parent ? place_to_show(subject, loop->parent) : (Place){0};
  const Annotation *found = NULL, *end = all->at + all->count;
  for (const Annotation *a = all->at + first_on_line(all, place.line);
       a < end && a->line == place.line; a++)
    found = applies(a, place, parent) ? weaker(found, a) : found;
  uint32_t last = found ? 0 : line_of_last_test(subject, loop);
  for (const Annotation *a = all->at + first_on_line(all, last); a < end && a->line == last; a++)
    found = a->target == TARGET_LINE ? weaker(found, a) : found;
  return found;
}

static bool may_be_optimized(Subject *subject) {
  return subject->debug && llvm_may_be_optimized(subject->debug);
}

// An optimizer may give two nested loops one header, and then joins their backedges in an empty
// block, if at all. The annotation of one would stand for the trips of both.
static bool may_be_merged(Subject *subject, const Loop *loop) {
  const Block *latch = loop->backedges.at[0]->from;
  bool is_join = latch->first->code == OP_JUMP && latch != loop->header &&
                 cfg_info(subject->cfg, latch)->predecessors.count > 1;
  return (is_join || loop->backedges.count > 1) && may_be_optimized(subject);
}

const Annotation **annotations_find(SourceNotes *notes, Subject *subject) {
  const Annotation **found =
      arena_array(subject->arena, const Annotation *, subject->cfg->loops.count);
  vec_each (loop, &subject->cfg->loops) {
    Place place = place_of_loop(subject, *loop);
    if (!place.line && !subject->loader->unit->source.generated_name.length)
      place = place_to_show(subject, *loop);
    if (!place.line || place.is_system)
      continue;
    const AnnotationVec *all = annotations_of_file(notes, subject, place);
    if (all->count && (place.is_in_input || !may_be_merged(subject, *loop)))
      found[(*loop)->index] = annotation_of(subject, *loop, all, place);
  }
  return found;
}

// ---- Checking ----

static Str with_trips(Arena *arena, const char *before, Int trips) {
  Text text = {.arena = arena};
  text_put(&text, before);
  int_print(&text, trips);
  text_put(&text, int_is(trips, 1) ? " trip" : " trips");
  return text_str(&text);
}

Str annotation_refutation(Subject *subject, const Loop *loop, const Annotation *annotation) {
  const LoopAnswer *answer = analysis_answer(subject->bound, loop);
  Int trips, most;
  bool is_exact = subject_trips(subject, loop, &trips);
  bool is_bounded = subject_is_bounded(subject, loop, &most);
  // A loop that is never entered has no run that could differ from the annotation.
  if (annotation->kind == ANNOTATION_MALFORMED || answer->is_unreachable || int_is(most, 0))
    return (Str){0};
  if (annotation->kind == ANNOTATION_ENDLESS)
    return is_bounded ? STR("the loop always ends") : (Str){0};
  if (is_exact && int_less(annotation->most, trips))
    return int_is_finite(trips) ? with_trips(subject->arena, "the loop makes ", trips)
                                : STR("the loop never ends");
  const Claim *least = &answer->min_trips;
  if (claim_is_unconditional(least) && expr_is_const(least->count) &&
      int_less(annotation->most, least->count->value))
    return with_trips(subject->arena, "the loop makes at least ", least->count->value);
  // An optimizer may have left the loop with fewer trips than the source has.
  if (is_bounded && int_less(most, annotation->least) && !may_be_optimized(subject))
    return with_trips(subject->arena, "the loop makes at most ", most);
  return (Str){0};
}

Str annotation_text(Subject *subject, const Loop *loop, const Annotation *annotation) {
  if (annotation->kind == ANNOTATION_MALFORMED)
    return STR("its annotation is ignored, as it is not 'loopbound min M max N', 'scevq: max N' or "
               "'scevq: endless'");
  Text text = {.arena = subject->arena};
  text_put(&text, "annotated as ");
  if (annotation->kind == ANNOTATION_ENDLESS) {
    text_put(&text, "endless");
  } else if (int_sign(annotation->least)) {
    int_print(&text, annotation->least);
    text_add(&text, with_trips(subject->arena, " to ", annotation->most));
  } else {
    text_add(&text, with_trips(subject->arena, "at most ", annotation->most));
  }
  Str refutation = annotation_refutation(subject, loop, annotation);
  if (refutation.at)
    text_format(&text, ", but %s", refutation.at);
  return text_str(&text);
}
