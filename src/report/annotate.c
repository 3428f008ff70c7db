// The source files of a module, with the trips of each loop in the margin.
#include "report/format.h"

#include "base/digest.h"
#include "base/escape.h"

// A longer remark gets a line to itself.
enum { WIDEST_MARGIN = 36 };

typedef struct {
  Str path, shown_path;
  bool is_input;
  Map remarks; // of Text, by line
  StrMap seen; // copies of a loop that agree are marked once
  size_t margin;
  Str checksum;
  uint32_t last_line; // that has a remark
} Listing;

static void mark_loop(Page *page, Place place, LoopView view) {
  vec_push(page->subject->arena, &page->section.marks,
           (Mark){place.path, place.file, place.line, summarize_briefly(view.subject, view.loop),
                  place.is_in_input, place.checksum});
}

static void write_page(Page *page) {
  vec_each (loop, &page->loops)
    if (!page->views.is_runtime_loop[(*loop)->index])
      mark_loop(page, place_to_show(page->subject, *loop), page->views.own[(*loop)->index]);
  vec_each (loop, &page->views.library)
    mark_loop(page, loop->place, loop->view);
}

static void add_mark(Arena *arena, Listing *listing, const Mark *mark) {
  listing->checksum = mark->checksum.length ? mark->checksum : listing->checksum;
  listing->last_line = mark->line > listing->last_line ? mark->line : listing->last_line;
  Text key = {.arena = arena};
  text_format(&key, "%u %s", mark->line, mark->text.at);
  void **seen = strmap_slot(arena, &listing->seen, text_str(&key));
  if (*seen)
    return;
  *seen = listing;
  void **slot = map_slot(arena, &listing->remarks, mark->line);
  if (!*slot)
    *slot = arena_copy(arena, &(Text){.arena = arena}, sizeof(Text));
  Text *remark = *slot;
  text_format(remark, "%s%s", remark->length ? "; " : "", mark->text.at);
  size_t width = display_width(text_str(remark));
  if (width > listing->margin && width <= WIDEST_MARGIN)
    listing->margin = width;
}

static _Noreturn void refuse_changed(Arena *arena, const Listing *listing, const char *evidence) {
  fail(arena->failure, FAILURE_INPUT, NO_POSITION,
       "%s has changed since it was compiled (%s); compile it again", listing->path.at, evidence);
}

// The module's own text may have come through a pipe, so it is not read again.
static Str text_of(Unit *unit, const Listing *listing) {
  Str path = listing->path;
  if (listing->is_input)
    return unit->source.text;
  file_close(&unit->listed_file);
  int error = file_open(&unit->listed_file, path.at);
  if (error)
    file_fail(unit->arena->failure, error, path.at);
  if (digest_differs(unit->listed_file.text, listing->checksum))
    refuse_changed(unit->arena, listing, "its checksum differs");
  return unit->listed_file.text;
}

static void put_source_line(Text *out, unsigned flags, const Listing *listing, uint32_t number,
                            Str line) {
  Text *remark = map_get(&listing->remarks, number);
  Str shown = remark ? text_str(remark) : (Str){0};
  size_t width = display_width(shown);
  put_spaces(out, width > listing->margin ? 0 : listing->margin - width);
  put_styled(out, flags, STYLE_BOLD, shown);
  if (width > listing->margin) {
    text_char(out, '\n');
    put_spaces(out, listing->margin);
  }
  text_put(out, line.length ? " | " : " |");
  text_visible(out, line);
  text_char(out, '\n');
}

static void put_listing(Text *out, const Document *document, const Listing *listing) {
  Str rest = str_without_byte_order_mark(text_of(document->unit, listing));
  put_styled(out, document->flags, STYLE_BOLD, str_visible(out->arena, listing->shown_path));
  text_char(out, '\n');
  uint32_t number = 1;
  for (; rest.length; number++) {
    const char *end = memchr(rest.at, '\n', rest.length);
    Str line = {rest.at, end ? (size_t)(end - rest.at) : rest.length};
    size_t taken = line.length + (end != NULL);
    rest = (Str){rest.at + taken, rest.length - taken};
    line.length -= line.length && line.at[line.length - 1] == '\r';
    put_source_line(out, document->flags, listing, number, line);
  }
  // In a file that is known to be current, only `#line` puts a loop there.
  bool is_current = listing->checksum.length || document->unit->source.generated_name.length;
  if (listing->last_line >= number && !is_current)
    refuse_changed(out->arena, listing, "a loop lies beyond its last line");
}

static void join(Text *out, const Document *document) {
  Arena *arena = out->arena;
  Vec(Listing *) listings = {0};
  StrMap by_path = {0};
  vec_each (section, &document->sections) {
    vec_each (mark, &(*section)->marks) {
      void **slot = strmap_slot(arena, &by_path, mark->is_in_input ? STR("") : mark->path);
      if (!*slot) {
        *slot = arena_copy(arena,
                           &(Listing){mark->path, mark->shown_path, mark->is_in_input, .margin = 0},
                           sizeof(Listing));
        vec_push(arena, &listings, *slot);
      }
      add_mark(arena, *slot, mark);
    }
  }
  vec_each (listing, &listings)
    put_listing(out, document, *listing);
  if (!listings.count)
    put_no_loops(out, document);
}

const Format annotate_format = {write_page, join, .hides_system = true, .has_views = true,
                                .has_library_loops = true};
