// Reports and the gate.
//
// A report turns any number of modules into the text that `scevq` prints.
#ifndef SCEV_REPORT_H
#define SCEV_REPORT_H

#include <scev/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  SCEV_REPORT_TREE,     // the loops of each function, with their trips
  SCEV_REPORT_JSON,     // one line
  SCEV_REPORT_LLVM,     // the lines of LLVM's print<scalar-evolution>
  SCEV_REPORT_DOT,      // the loop nests, for Graphviz
  SCEV_REPORT_SMT,      // the counts, in SMT-LIB
  SCEV_REPORT_ANNOTATE, // the source files, with trips in the margin
  SCEV_REPORT_SARIF,    // what the checks find, and loops that never end, for code review
  SCEV_REPORT_FOLDED,   // of costs alone: the steps of each call stack, for a flame graph
} scev_report_format;

enum {
  SCEV_REPORT_EXPLAIN = 1 << 0, // the tree shows how each count was derived
  SCEV_REPORT_VALUES = 1 << 1,  // and each value's recurrence, range and exit value
  SCEV_REPORT_COLOR = 1 << 2,   // for a terminal
  SCEV_REPORT_SYSTEM = 1 << 3,  // loops of system headers are shown too
  SCEV_REPORT_TIME = 1 << 4,    // the seconds spent reading and analyzing are added
  // The linked modules are one program, which outside code may still call into.
  SCEV_REPORT_PROGRAM = 1 << 5,
  // The steps that one call of each function takes, callees included. It implies the one above.
  // The tree is then a listing of costs, and the graph that of calls: each is one text for all the
  // linked modules. JSON and SARIF serve too. See also cost.h.
  SCEV_REPORT_COST = 1 << 6,
};

// It uses up to `jobs` threads, or one for each processor if that is 0. The text is the same.
SCEV_API scev_report *scev_report_new(scev_context *context, scev_report_format format,
                                      unsigned flags, unsigned jobs);

// Each call adds to the functions, or to the loops, that the report is limited to. A function is
// named as it is linked or as in the source; `file` may leave out leading directories.
SCEV_API bool scev_report_select_function(scev_report *report, const char *name);
SCEV_API bool scev_report_select_loop(scev_report *report, const char *file, unsigned line);
// Names a function where control enters, as above. It implies SCEV_REPORT_PROGRAM, and that other
// external functions are not called from outside.
SCEV_API bool scev_report_add_entry(scev_report *report, const char *name);
// The gate: requires a bound of every cycle that the selected code can run, of at most `limit`
// trips unless that is NULL. Functions that match a waived glob, such as "std::*", are exempt.
SCEV_API bool scev_report_require_bound(scev_report *report, const scev_expr *limit);
SCEV_API bool scev_report_waive(scev_report *report, const char *pattern);

// Takes the modules together, so that the gate and a program follow calls from one to another.
// Without it, each module stands alone. It comes after the calls above. Then write each module,
// and free or rewrite none before the last is written.
SCEV_API bool scev_report_link(scev_report *report, scev_module *const *modules, size_t count);

// The text for one module. It lives as long as the module does. It is "" if the format has one text
// for all modules.
SCEV_API const char *scev_report_write(scev_report *report, scev_module *module);
// That text, for the modules written so far; "" if the format has none. `is_complete` says that no
// input is missing, which a SARIF log records.
SCEV_API const char *scev_report_finish(scev_report *report, bool is_complete);
// Lines that say what that text leaves out, such as functions that a flame graph has no number for.
SCEV_API const char *scev_report_notes(const scev_report *report);
// For the module written last, a `file:line:column: error: ...` line for each cycle that fails the
// gate, and each cost that is worse than the baseline's; "" if there is none.
SCEV_API const char *scev_report_violations(const scev_report *report);

// Made only by the library, which may add members at the end.
typedef struct {
  const char *rule; // such as "unbounded-loop" or "recursion"
  const char *file;
  unsigned line, column; // from 1
  const char *function;  // as it is linked; "" if this is about a whole module
  const char *message;
} scev_violation;

// Each violation in the modules written so far, in turn; NULL after the last.
SCEV_API const scev_violation *scev_report_violation(scev_report *report, size_t index);
// Any advice, and a last line that counts the loops that were proved, trusted and waived so far,
// and names the code that was called and not seen. "" without the gate.
SCEV_API const char *scev_report_gate_summary(scev_report *report);
// Fails if a selection, or a name that is bound or assumed, has matched nothing in the modules
// written so far. The error lists what there is.
SCEV_API bool scev_report_check_names(scev_report *report);

#ifdef __cplusplus
}
#endif

#endif
