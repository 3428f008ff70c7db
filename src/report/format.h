// What a format of reports is given, and what it must supply.
//
// Each function with a cycle becomes a section, on whichever thread is free. The format then joins
// the sections of a module into a document, or keeps them for one text about all modules.
#pragma once

#include "report/annotations.h"
#include "report/costs.h"
#include "report/summary.h"
#include "report/views.h"
#include "report/violation.h"

#include <scev/scev.h>

// A remark on a line of a file.
typedef struct {
  Str path, shown_path;
  uint32_t line;
  Str text;
  bool is_in_input;
  Str checksum; // of the file, if the compiler recorded one
} Mark;

typedef struct {
  Str text;
  Vec(Mark) marks;
  ViolationVec warnings;
  uint32_t expr_kinds; // that the text uses
} Section;

// A section in the making. All that it holds at the end is copied, so may be in the subject's
// arena.
typedef struct {
  Subject *subject;
  unsigned flags;
  LoopVec loops;                  // those to be shown, in the order of the graph,
  Loop **parents;                 // and for each the nearest of them around it, or NULL
  const Annotation **annotations; // by the index of a loop; NULL where it has none
  Views views;
  const CostRecord *cost; // or NULL
  Text text;
  Section section;
} Page;

typedef struct {
  Unit *unit;
  unsigned flags;
  Vec(const Section *) sections;
  uint32_t hidden_loops; // of system headers
  bool is_limited;       // by a selection
  bool has_selected_function;
  double read_seconds, analyze_seconds;
} Document;

// A report whose modules have all been written. Unless it `needs_costs`, they may have been freed.
typedef struct {
  const struct Report *report;
  const struct Linked *linked; // with `needs_costs`
  Text *notes;                 // for lines about what is left out
  bool is_complete;            // no input is missing
} Ending;

typedef struct {
  void (*write_page)(Page *page);                    // or NULL
  void (*join)(Text *out, const Document *document); // or NULL
  void (*finish)(Text *out, const Ending *ending);   // or NULL
  bool hides_system;                                 // unless told otherwise
  bool has_views;                                    // it tells of loops by `Page.views`
  bool has_library_loops;
  bool needs_costs, needs_stacks;
  // The section of a function that has a cost and no loop to show; or NULL.
  void (*write_cost)(Text *out, const CostRecord *cost);
} Format;

extern const Format tree_format, json_format, llvm_format, dot_format, smt_format, annotate_format,
    sarif_format;

// Adds the sections' texts, with `separator` between them.
void document_join(Text *out, const Document *document, const char *separator);
// Says that there is nothing to show, unless the selection is about other modules.
void put_no_loops(Text *out, const Document *document);

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_FAINT, STYLE_GOOD, STYLE_DOUBTFUL, STYLE_BAD } Style;

// Adds `s`, in colour if the flags ask for that.
void put_styled(Text *out, unsigned flags, Style style, Str s);
// The columns that `s` takes, counting one for each character.
size_t display_width(Str s);
void put_spaces(Text *out, size_t count);
