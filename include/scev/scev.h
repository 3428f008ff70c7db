// libscev: what loops compute and how often they run.
//
// A context owns everything that is made in it, returned strings included, and frees it all at
// once. There is no global state: one thread at a time may use a context and its objects, and
// separate contexts are independent.
//
// A function that fails returns NULL or false, and `scev_context_error` says why. Given a NULL
// object, a function fails in turn and keeps the earlier error, so a chain of calls needs only one
// check, at its end.
#ifndef SCEV_SCEV_H
#define SCEV_SCEV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define SCEV_API __attribute__((visibility("default")))
#else
#define SCEV_API
#endif

typedef struct scev_context scev_context;
typedef struct scev_expr scev_expr;
typedef struct scev_module scev_module;
typedef struct scev_function scev_function;
typedef struct scev_block scev_block;
typedef struct scev_value scev_value;
typedef struct scev_loop scev_loop;
typedef struct scev_report scev_report;

// ---- Contexts and errors ------------------------------------------------------------------------

// The library's version, such as "1.2.3".
SCEV_API const char *scev_version(void);

// NULL if memory has run out.
SCEV_API scev_context *scev_context_new(void);
SCEV_API void scev_context_free(scev_context *context);

typedef enum {
  SCEV_ERROR_INPUT = 1, // malformed text, or arguments that do not fit together
  SCEV_ERROR_LIMIT,     // input beyond a stated limit
  SCEV_ERROR_MEMORY,
} scev_error_kind;

// Made only by the library, which may add members at the end.
typedef struct {
  scev_error_kind kind;
  const char *file;      // the name that the input was given; NULL if the error is in none
  unsigned line, column; // from 1, in bytes; 0 if the error has no position
  const char *message;
} scev_error;

// The latest error, valid until the next one; NULL if there has been none.
SCEV_API const scev_error *scev_context_error(const scev_context *context);

// Takes a condition to hold, or a symbol to be a constant, in all later simplifications, analyses
// and reports. In a function, a symbol stands for the parameter or the unchanging read of that
// name: `n`, `%n`, `s->len`.
SCEV_API bool scev_assume(scev_context *context, const scev_expr *condition);
SCEV_API bool scev_bind(scev_context *context, const char *name, const scev_expr *constant);
// Fails if a name is bound that no expression of the context has had. The error lists those that
// there are.
SCEV_API bool scev_check_bindings(scev_context *context);

// ---- Expressions --------------------------------------------------------------------------------
//
// An expression is an integer of any size, or a condition. It is immutable and in normal form, so
// two that the normal form makes equal are the same pointer.

typedef enum {
  SCEV_ADD,
  SCEV_SUB,
  SCEV_MUL,
  SCEV_FLOORDIV, // x / 0 is 0
  SCEV_CEILDIV,
  SCEV_MOD, // x - y * floordiv(x, y)
  SCEV_MIN,
  SCEV_MAX,
  SCEV_EQ, // these four compare integers, and give a condition
  SCEV_NE,
  SCEV_LT,
  SCEV_LE,
  SCEV_AND, // these two join conditions
  SCEV_OR,
} scev_operator;

SCEV_API const scev_expr *scev_expr_int(scev_context *context, int64_t value);
SCEV_API const scev_expr *scev_expr_symbol(scev_context *context, const char *name);
SCEV_API const scev_expr *scev_expr_binary(scev_context *context, scev_operator op,
                                           const scev_expr *left, const scev_expr *right);
// Reads a formula such as "max(0, n - 1) % 4", "n > 0 && n < m" or "{0,+,4}".
SCEV_API const scev_expr *scev_expr_parse(scev_context *context, const char *text);

// An equal expression, as simple as the context's assumptions and bindings allow.
SCEV_API const scev_expr *scev_expr_simplify(scev_context *context, const scev_expr *expr);
// `expr` with `value` in place of the symbol called `name`.
SCEV_API const scev_expr *scev_expr_substitute(scev_context *context, const scev_expr *expr,
                                               const char *name, const scev_expr *value);
// Whether `expr` is a constant that fits in `*value`. A condition is 1 or 0. Sets no error.
SCEV_API bool scev_expr_to_int64(const scev_expr *expr, int64_t *value);

// The formula as a person writes it.
SCEV_API const char *scev_expr_text(scev_context *context, const scev_expr *expr);
// Its DAG for Graphviz, and an SMT-LIB script that defines it as `result`.
SCEV_API const char *scev_expr_dot(scev_context *context, const scev_expr *expr);
SCEV_API const char *scev_expr_smt(scev_context *context, const scev_expr *expr);

// Reads a formula, an `affine_map<...>` or an `affine_set<...>`, simplifies it, and writes it back
// in the same notation.
SCEV_API const char *scev_calculate(scev_context *context, const char *text);

// ---- Modules ------------------------------------------------------------------------------------

typedef enum {
  SCEV_LLVM, // textual LLVM IR
  SCEV_MLIR, // textual MLIR, FIR included
  // The same, only to be rewritten, which is then faster and takes little memory: each function is
  // read, and goes through the passes, as the module is written. Its errors show only then.
  SCEV_MLIR_STREAMED,
  // LLVM IR that a compiler made from the file that names the module. A line of this text is then
  // shown as in `a.c(IR):59`, and only where debug information gives no line of the source.
  SCEV_LLVM_GENERATED,
} scev_language;

enum { SCEV_MAX_TEXT_SIZE = INT32_MAX }; // in bytes

// Reads a file, or a copy of `text`, whose `name` is used in errors and reports. An error in the
// body of an LLVM function shows only when that function is used.
SCEV_API scev_module *scev_module_open(scev_context *context, scev_language language,
                                       const char *path);
SCEV_API scev_module *scev_module_read(scev_context *context, scev_language language,
                                       const char *name, const char *text, size_t length);
// Frees a module ahead of its context, with its functions, their loops and the text made from it.
SCEV_API void scev_module_free(scev_module *module);

// Runs one pass on an MLIR module. It is named as in a pass pipeline, options included:
// "canonicalize", "cfg-conversion{always-execute-loop-body=true}". Functions taken from the module
// earlier must not be used afterwards.
SCEV_API bool scev_module_run_pass(scev_module *module, const char *pass);
// The name of each pass in turn; NULL after the last.
SCEV_API const char *scev_pass_name(size_t index);
// Checks an MLIR module again, as reading it did. Only a fault in a pass can make this fail.
SCEV_API bool scev_module_verify(scev_module *module);

enum { SCEV_WRITE_GENERIC = 1 << 0 }; // every operation in generic form

// The text of an MLIR module.
SCEV_API const char *scev_module_write(scev_module *module, unsigned flags);

// Reports will treat the code in this folder, given by its full path, as that of system headers.
SCEV_API bool scev_module_add_system_folder(scev_module *module, const char *path);

// The name of each function with a body in turn, as it is linked; NULL after the last.
SCEV_API const char *scev_module_function_name(scev_module *module, size_t index);
SCEV_API scev_function *scev_module_function(scev_module *module, const char *name);

// ---- Building functions -------------------------------------------------------------------------
//
// A function is a graph of blocks in SSA form, over integers of any width. A block has parameters
// in place of phis, and each edge to it carries their values. The first block is the entry, and its
// parameters are the function's. Names may be NULL. A function cannot change once it is queried.

SCEV_API scev_function *scev_function_new(scev_context *context, const char *name);
SCEV_API scev_block *scev_block_new(scev_function *function, const char *name);
SCEV_API scev_value *scev_block_parameter(scev_block *block, unsigned width, const char *name);

// These mean what LLVM's instructions of the same names do. A comparison gives one bit.
typedef enum {
  SCEV_OP_ADD,
  SCEV_OP_SUB,
  SCEV_OP_MUL,
  SCEV_OP_UDIV,
  SCEV_OP_SDIV,
  SCEV_OP_UREM,
  SCEV_OP_SREM,
  SCEV_OP_AND,
  SCEV_OP_OR,
  SCEV_OP_XOR,
  SCEV_OP_SHL,
  SCEV_OP_LSHR,
  SCEV_OP_ASHR,
  SCEV_OP_UMIN,
  SCEV_OP_UMAX,
  SCEV_OP_SMIN,
  SCEV_OP_SMAX,
} scev_opcode;

typedef enum {
  SCEV_CMP_EQ,
  SCEV_CMP_NE,
  SCEV_CMP_SLT,
  SCEV_CMP_SLE,
  SCEV_CMP_SGT,
  SCEV_CMP_SGE,
  SCEV_CMP_ULT,
  SCEV_CMP_ULE,
  SCEV_CMP_UGT,
  SCEV_CMP_UGE,
} scev_predicate;

typedef enum { SCEV_UNSIGNED, SCEV_SIGNED } scev_signedness;

// The result is poison if it overflows as a signed, or as an unsigned, integer.
enum { SCEV_NSW = 1 << 0, SCEV_NUW = 1 << 1 };

// Each of these adds an operation at the end of `block`.
SCEV_API scev_value *scev_build_constant(scev_block *block, unsigned width, int64_t value);
SCEV_API scev_value *scev_build_binary(scev_block *block, scev_opcode opcode, unsigned flags,
                                       scev_value *left, scev_value *right);
SCEV_API scev_value *scev_build_compare(scev_block *block, scev_predicate predicate,
                                        scev_value *left, scev_value *right);
SCEV_API scev_value *scev_build_select(scev_block *block, scev_value *condition, scev_value *then,
                                       scev_value *otherwise);
// Truncates or extends.
SCEV_API scev_value *scev_build_cast(scev_block *block, scev_value *value, unsigned width,
                                     scev_signedness signedness);
// Stands for anything else: an operation with any effects and any result.
SCEV_API scev_value *scev_build_opaque(scev_block *block, unsigned width, const char *name);

// Every block ends in one of these. A list of arguments has a value for each parameter that its
// target has, and may be NULL if there are none.
SCEV_API bool scev_build_jump(scev_block *block, scev_block *target, scev_value *const *arguments);
SCEV_API bool scev_build_branch(scev_block *block, scev_value *condition, scev_block *then,
                                scev_value *const *then_arguments, scev_block *otherwise,
                                scev_value *const *otherwise_arguments);
SCEV_API bool scev_build_return(scev_block *block);

// ---- Queries ------------------------------------------------------------------------------------
//
// The first query analyzes the function, under the context's assumptions and bindings of that
// moment. Answers hold for every execution that is free of undefined behaviour. They are
// expressions of the context, whose symbols have the names of the function's values.

// False if the function is malformed. The other queries call this themselves.
SCEV_API bool scev_function_analyze(scev_function *function);

// By the name that the input spells: "%n", "%for.cond".
SCEV_API scev_value *scev_function_value(scev_function *function, const char *name);
SCEV_API scev_block *scev_function_block(scev_function *function, const char *name);

// Each natural loop in turn, a parent before its children; NULL after the last.
SCEV_API scev_loop *scev_function_loop(scev_function *function, size_t index);
SCEV_API scev_block *scev_loop_header(scev_loop *loop);
// NULL for an outermost loop.
SCEV_API scev_loop *scev_loop_parent(scev_loop *loop);

typedef enum {
  SCEV_TRIPS,          // runs of the body in one run of the loop, as a programmer counts them
  SCEV_MAX_TRIPS,      // an upper bound on those,
  SCEV_CONSTANT_TRIPS, // and a constant one
  SCEV_TOTAL_TRIPS,    // their sum over one run of the outermost loop around this one
  SCEV_BACKEDGES,      // returns to the header in one run of the loop
} scev_count;

// A count; NULL, with no error, if it is not known. If `condition` is NULL, only a count that
// always holds is given. Otherwise the count holds when `*condition` does on entry to the loop.
// A count that holds only while some memory is unchanged is in `scev_loop_summary` alone.
SCEV_API const scev_expr *scev_loop_count(scev_loop *loop, scev_count count,
                                          const scev_expr **condition);
// Whether the loop, once entered, is proved never to end.
SCEV_API bool scev_loop_is_endless(scev_loop *loop);
// What is known of the trips and why no more is, in the words of `scevq`.
SCEV_API const char *scev_loop_summary(scev_loop *loop);

// `value` as seen in `block`: a recurrence inside its loop, and its final value after the loop.
SCEV_API const scev_expr *scev_value_at(scev_block *block, scev_value *value,
                                        scev_signedness signedness);
// Whether the comparison is proved to hold whenever control is in `block`.
SCEV_API bool scev_prove(scev_block *block, scev_predicate predicate, scev_value *left,
                         scev_value *right);

// ---- Reports ------------------------------------------------------------------------------------
//
// A report turns any number of modules into the text that `scevq` prints.

typedef enum {
  SCEV_REPORT_TREE,     // the loops of each function, with their trips
  SCEV_REPORT_JSON,     // one line
  SCEV_REPORT_LLVM,     // the lines of LLVM's print<scalar-evolution>
  SCEV_REPORT_DOT,      // the loop nests, for Graphviz
  SCEV_REPORT_SMT,      // the counts, in SMT-LIB
  SCEV_REPORT_ANNOTATE, // the source files, with trips in the margin
} scev_report_format;

enum {
  SCEV_REPORT_EXPLAIN = 1 << 0, // the tree shows how each count was derived
  SCEV_REPORT_VALUES = 1 << 1,  // and each value's recurrence, range and exit value
  SCEV_REPORT_COLOR = 1 << 2,   // for a terminal
  SCEV_REPORT_SYSTEM = 1 << 3,  // loops of system headers are shown too
  SCEV_REPORT_TIME = 1 << 4,    // the seconds spent reading and analyzing are added
  // The linked modules are one program, which outside code may still call into.
  SCEV_REPORT_PROGRAM = 1 << 5,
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

// The text for one module. It lives as long as the module does.
SCEV_API const char *scev_report_write(scev_report *report, scev_module *module);
// For the module written last, a `file:line:column: error: ...` line for each cycle that fails the
// gate; "" if none does.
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
