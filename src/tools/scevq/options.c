#include "tools/scevq/options.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: scevq [options] FILE... [-- COMPILER-FLAGS]\n"
    "       scevq [options] -p DIR [FILE...] [-- COMPILER-FLAGS]\n"
    "       scevq [options] -e EXPRESSION\n"
    "\n"
    "Says how often each loop runs. A FILE is C, C++, Fortran, Rust, LLVM IR, bitcode or MLIR;\n"
    "'-' is standard input.\n"
    "\n"
    "Input:\n"
    "  -p DIR               the files of DIR/compile_commands.json, or the crates of "
    "DIR/Cargo.toml\n"
    "  -x LANGUAGE          c, c++, fortran, rust, llvm, bitcode or mlir, whatever the suffix\n"
    "  --compiler PROGRAM   in place of the newest clang, flang, rustc or llvm-dis on PATH\n"
    "  -e EXPRESSION        simplify a formula, a recurrence or an affine map\n"
    "What is known:\n"
    "  --set NAME=VALUE     give a value to a parameter, or to a read such as s->len\n"
    "  --assume CONDITION   take a condition on such names to hold\n"
    "  --program            the inputs are one program, which other code may still call\n"
    "  --entry NAME         likewise, but control enters only at this function\n"
    "Costs:\n"
    "  --cost               the steps of each function, worst first; implies --program\n"
    "  --baseline FILE      list what differs from this --cost --json; fail if an order grew\n"
    "The gate:\n"
    "  --require-bound[=N]  fail if a cycle has no proven bound, or one above N trips\n"
    "  --waive PATTERN      exempt the functions that a glob matches, such as 'std::*'\n"
    "Which loops:\n"
    "  --function NAME      those of one function\n"
    "  --loop FILE:LINE     one loop, and those inside it\n"
    "  --system             those of system headers too\n"
    "Output:\n"
    "  --explain            show how each count was derived\n"
    "  --values             list each value's recurrence, range and exit value\n"
    "  --annotate           print the source, with trips in the margin\n"
    "  --json, --dot, --smt print JSON, a graph for Graphviz, or SMT-LIB\n"
    "  --format FORMAT      tree, annotate, json, dot, smt; llvm for the lines of LLVM's opt;\n"
    "                       sarif for code review; with --cost, folded for a flame graph\n"
    "  --color WHEN         auto, always or never\n"
    "  --time               add the time taken to read and to analyze\n"
    "  -j, --jobs N         threads, and compilers at once (default: one for each processor)\n"
    "  -h, --help, --version\n"
    "\n"
    "Examples:\n"
    "  scevq sort.c                          the trips of every loop, as formulas\n"
    "  scevq sort.c --set n=1000             as numbers\n"
    "  scevq sort.c --loop sort.c:12 --explain\n"
    "  scevq sort.c -- -O2 -Iinclude         the loops that the optimizer leaves\n"
    "  scevq -p build --require-bound=4096   check a whole project\n"
    "  scevq -p build --cost                 find its slowest functions\n"
    "  scevq -e '(4*i + 3) / 4' --assume 'i >= 0'\n";

// An option that only picks a format or sets a flag carries that in its low bits.
enum { PICKS_FORMAT = 1 << 10, SETS_FLAG = 1 << 11 };
enum {
  COMPILER = 256,
  SET,
  ASSUME,
  FUNCTION,
  LOOP,
  FORMAT,
  REQUIRE_BOUND,
  WAIVE,
  BASELINE,
  ENTRY,
  COLOR,
  VERSION
};

static const struct option long_options[] = {
    {"compiler", required_argument, NULL, COMPILER},
    {"set", required_argument, NULL, SET},
    {"assume", required_argument, NULL, ASSUME},
    {"function", required_argument, NULL, FUNCTION},
    {"loop", required_argument, NULL, LOOP},
    {"format", required_argument, NULL, FORMAT},
    {"require-bound", optional_argument, NULL, REQUIRE_BOUND},
    {"waive", required_argument, NULL, WAIVE},
    {"baseline", required_argument, NULL, BASELINE},
    {"entry", required_argument, NULL, ENTRY},
    {"program", no_argument, NULL, SETS_FLAG | SCEV_REPORT_PROGRAM},
    {"cost", no_argument, NULL, SETS_FLAG | SCEV_REPORT_COST},
    {"color", required_argument, NULL, COLOR},
    {"jobs", required_argument, NULL, 'j'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
    {"system", no_argument, NULL, SETS_FLAG | SCEV_REPORT_SYSTEM},
    {"explain", no_argument, NULL, SETS_FLAG | SCEV_REPORT_EXPLAIN},
    {"values", no_argument, NULL, SETS_FLAG | SCEV_REPORT_VALUES},
    {"time", no_argument, NULL, SETS_FLAG | SCEV_REPORT_TIME},
    {"annotate", no_argument, NULL, PICKS_FORMAT | SCEV_REPORT_ANNOTATE},
    {"json", no_argument, NULL, PICKS_FORMAT | SCEV_REPORT_JSON},
    {"dot", no_argument, NULL, PICKS_FORMAT | SCEV_REPORT_DOT},
    {"smt", no_argument, NULL, PICKS_FORMAT | SCEV_REPORT_SMT},
    {0},
};

static const char *const format_names[] = {
    [SCEV_REPORT_TREE] = "tree",   [SCEV_REPORT_JSON] = "json",
    [SCEV_REPORT_LLVM] = "llvm",   [SCEV_REPORT_DOT] = "dot",
    [SCEV_REPORT_SMT] = "smt",     [SCEV_REPORT_ANNOTATE] = "annotate",
    [SCEV_REPORT_SARIF] = "sarif", [SCEV_REPORT_FOLDED] = "folded"};

unsigned positive_number(const char *text) {
  char *end;
  unsigned long number = strtoul(text, &end, 10);
  return isdigit((unsigned char)*text) && !*end && number <= UINT_MAX ? (unsigned)number : 0;
}

static Status pick_format(Options *options, scev_report_format format) {
  if (options->format != SCEV_REPORT_TREE && options->format != format)
    return cli_usage_error("choose one format, not both %s and %s", format_names[options->format],
                           format_names[format]);
  options->format = format;
  return STATUS_DONE;
}

static Status pick_format_by_name(Options *options, const char *name) {
  for (size_t i = 0; i < sizeof format_names / sizeof *format_names; i++)
    if (!strcmp(name, format_names[i]))
      return pick_format(options, (scev_report_format)i);
  return cli_usage_error(
      "unknown format '%s'; there are tree, annotate, json, dot, smt, sarif, folded and llvm",
      name);
}

static Status pick_color(Options *options, const char *when) {
  const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
  bool is_on = !strcmp(when, "always");
  if (!strcmp(when, "auto"))
    is_on =
        !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb")) && isatty(STDOUT_FILENO);
  else if (!is_on && strcmp(when, "never"))
    return cli_usage_error("--color takes auto, always or never, not '%s'", when);
  options->flags = is_on ? options->flags | SCEV_REPORT_COLOR : options->flags & ~SCEV_REPORT_COLOR;
  return STATUS_DONE;
}

static Status answer(Options *options, const char *text, const char *more) {
  options->is_answered = true;
  Words words = {0};
  const char *whole = words_add(&words, "%s%s%s", text, more, *more ? "\n" : "");
  bool is_written = cli_write(NULL, whole, strlen(whole));
  words_free(&words);
  return is_written ? STATUS_DONE : STATUS_FAILED;
}

static Status add(Words *words, const char *word) {
  words_add(words, "%s", word);
  return STATUS_DONE;
}

static Status set_once(const char **member, const char *option, const char *value) {
  if (*member)
    return cli_usage_error("%s may be given only once", option);
  *member = value;
  return STATUS_DONE;
}

static Status take_option(Options *options, int option, const char *value) {
  switch (option) {
  case 1:
    return add(&options->files, value);
  case 'p':
    return set_once(&options->project, "-p", value);
  case 'e':
    return set_once(&options->expression, "-e", value);
  case COMPILER:
    return set_once(&options->compiler, "--compiler", value);
  case BASELINE:
    return set_once(&options->baseline, "--baseline", value);
  case 'x':
    options->language = language_named(value);
    return options->language ? STATUS_DONE : cli_usage_error("unknown language '%s'", value);
  case 'j':
    options->jobs = positive_number(value);
    return options->jobs ? STATUS_DONE
                         : cli_usage_error("--jobs takes a number from 1 up, not '%s'", value);
  case SET:
    return strchr(value, '=') && *value != '='
               ? add(&options->settings, value)
               : cli_usage_error("--set takes NAME=VALUE, not '%s'", value);
  case LOOP:
    return strchr(value, ':') && positive_number(strrchr(value, ':') + 1)
               ? add(&options->loops, value)
               : cli_usage_error("--loop takes FILE:LINE, not '%s'", value);
  case ASSUME:
    return add(&options->assumptions, value);
  case FUNCTION:
    return add(&options->functions, value);
  case WAIVE:
    return add(&options->waivers, value);
  case ENTRY:
    options->flags |= SCEV_REPORT_PROGRAM;
    return add(&options->entries, value);
  case FORMAT:
    return pick_format_by_name(options, value);
  case COLOR:
    return pick_color(options, value);
  case REQUIRE_BOUND:
    options->requires_bound = true;
    options->limit = value;
    return STATUS_DONE;
  case 'h':
    return answer(options, help, "");
  case VERSION:
    return answer(options, "scevq ", scev_version());
  default:
    if (option & PICKS_FORMAT)
      return pick_format(options, (scev_report_format)(option & ~PICKS_FORMAT));
    options->flags |= (unsigned)option & ~(unsigned)SETS_FLAG;
    return STATUS_DONE;
  }
}

static Status check_costs(const Options *options) {
  scev_report_format format = options->format;
  if (!(options->flags & SCEV_REPORT_COST) && format == SCEV_REPORT_FOLDED)
    return cli_usage_error("--format=folded shows the costs of --cost, which is not given");
  if (!(options->flags & SCEV_REPORT_COST))
    return options->baseline
               ? cli_usage_error("--baseline compares the costs of --cost, which is not given")
               : STATUS_DONE;
  if (options->flags & (SCEV_REPORT_EXPLAIN | SCEV_REPORT_VALUES))
    return cli_usage_error(
        "--explain and --values add to the tree of loops, which --cost replaces; "
        "--function shows all parts of a cost");
  if (format == SCEV_REPORT_LLVM || format == SCEV_REPORT_SMT || format == SCEV_REPORT_ANNOTATE)
    return cli_usage_error("--cost has no format '%s'; there are tree, json, dot, folded and sarif",
                           format_names[format]);
  if (options->loops.count)
    return cli_usage_error(
        "--cost is about whole functions; select them with --function, not --loop");
  bool reads_input =
      words_contain(&options->files, "-") || (!options->files.count && !options->project);
  if (options->baseline && !strcmp(options->baseline, "-") && reads_input)
    return cli_usage_error("standard input cannot be both the baseline and an input");
  return STATUS_DONE;
}

static Status check_together(Options *options) {
  scev_report_format format = options->format;
  Status status = check_costs(options);
  if (status)
    return status;
  if (options->flags & (SCEV_REPORT_EXPLAIN | SCEV_REPORT_VALUES) &&
      (format != SCEV_REPORT_TREE || options->expression))
    return cli_usage_error("--explain and --values add to the tree of loops, and to nothing else");
  if (options->waivers.count && !options->requires_bound)
    return cli_usage_error("--waive exempts functions from --require-bound, which is not given");
  if (options->expression) {
    if (options->files.count || options->project || options->functions.count ||
        options->loops.count || options->requires_bound || is_one_program(options))
      return cli_usage_error("-e takes no files, and no options about loops");
    bool is_known =
        format == SCEV_REPORT_TREE || format == SCEV_REPORT_DOT || format == SCEV_REPORT_SMT;
    return is_known ? STATUS_DONE : cli_usage_error("-e has no format '%s'", format_names[format]);
  }
  if (options->files.count || options->project)
    return STATUS_DONE;
  return isatty(STDIN_FILENO) ? cli_usage_error("no input file") : add(&options->files, "-");
}

static Status refuse_option(const char *word) {
  bool is_for_compiler = word[0] == '-' && word[1] && strchr("DIOUWfgms", word[1]);
  return cli_usage_error("unknown option '%s'%s", word,
                         is_for_compiler ? "; flags for the compiler go after '--'" : "");
}

Status options_read(Options *options, int argc, char **argv) {
  *options = (Options){0};
  Status status = pick_color(options, "auto");
  // With the leading '-', files come in their turn, and what follows "--" is left over.
  while (!status && !options->is_answered) {
    const char *word = optind < argc ? argv[optind] : "";
    int option = getopt_long(argc, argv, "-:p:e:x:j:h", long_options, NULL);
    if (option == -1)
      break;
    if (option == '?' || option == ':')
      return option == '?' ? refuse_option(word) : cli_usage_error("'%s' needs a value", word);
    // getopt takes an optional value only after '='.
    if (option == REQUIRE_BOUND && !optarg && optind < argc && positive_number(argv[optind]))
      optarg = argv[optind++];
    status = take_option(options, option, optarg);
  }
  for (int i = optind; i < argc; i++)
    add(&options->compiler_flags, argv[i]);
  return status || options->is_answered ? status : check_together(options);
}

void options_free(Options *options) {
  Words *lists[] = {&options->settings, &options->assumptions, &options->functions,
                    &options->loops,    &options->files,       &options->compiler_flags,
                    &options->entries,  &options->waivers};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    words_free(lists[i]);
}
