// scev-opt: reads MLIR, runs passes on it, and writes it back.
#include "tools/scev-opt/pipeline.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char help[] =
    "Usage: scev-opt [PASS...] [OPTION...] [FILE]\n"
    "Reads MLIR or FIR from FILE or standard input, runs the passes in the order\n"
    "given, and writes the result. Flags take one dash or two.\n"
    "\n"
    "Passes:\n"
    "  --canonicalize                fold, simplify, and remove what is dead\n"
    "  --cse                         compute equal expressions once\n"
    "  --affine-simplify-structures  simplify affine maps and sets\n"
    "  --lower-affine                lower affine to arith, scf and memref\n"
    "  --convert-scf-to-cf           lower scf to cf\n"
    "  --cfg-conversion[=OPTIONS]    lower the loops and branches of FIR to cf;\n"
    "                                always-execute-loop-body=true, set-nsw=false\n"
    "  -p, --pass-pipeline=PIPELINE  passes in MLIR's nested notation\n"
    "\n"
    "Options:\n"
    "  -o FILE                       write to FILE, whole or not at all\n"
    "  --mlir-print-op-generic       write every operation in generic form\n"
    "  --split-input-file[=MARKER]   treat the parts between '// -----' lines apart\n"
    "  --verify-each                 check the result of each pass\n"
    "  --allow-unregistered-dialect  always on: unknown operations are carried along\n"
    "  --help, --version\n"
    "\n"
    "Debugging, on standard error:\n"
    "  --mlir-print-ir-before-all, --mlir-print-ir-before=PASS,...\n"
    "  --mlir-print-ir-after-all, --mlir-print-ir-after=PASS,...\n"
    "                                show the module at these passes\n"
    "  --mlir-print-ir-after-change  show it only after a pass that has changed it\n"
    "  --mlir-timing                 show the CPU time of each pass\n"
    "\n"
    "Examples:\n"
    "  scev-opt --canonicalize --cse kernel.mlir\n"
    "  scev-opt --lower-affine --convert-scf-to-cf kernel.mlir -o lowered.mlir\n"
    "  scev-opt -p 'builtin.module(func.func(canonicalize, cse))' kernel.mlir\n"
    "  flang -fc1 -emit-fir solver.f90 -o - | scev-opt --cfg-conversion\n"
    "\n"
    "Exit status: 0 done, 1 bad input or output that cannot be written, 2 bad usage.\n";

typedef struct {
  const char *input, *output;
  const char *marker; // NULL unless the input is split
  bool is_answered;   // by --help or --version
  Pipeline pipeline;
} Command;

// ---- The command line ----

enum {
  OPTION_VERSION = 256,
  OPTION_GENERIC,
  OPTION_SPLIT,
  OPTION_VERIFY,
  OPTION_BEFORE_ALL,
  OPTION_AFTER_ALL,
  OPTION_BEFORE,
  OPTION_AFTER,
  OPTION_AFTER_CHANGE,
  OPTION_TIMING,
  OPTION_ALWAYS_ON,
  OPTION_PASS
};

static const struct option fixed_options[] = {
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"o", required_argument, NULL, 'o'},
    {"p", required_argument, NULL, 'p'},
    {"pass-pipeline", required_argument, NULL, 'p'},
    {"mlir-print-op-generic", no_argument, NULL, OPTION_GENERIC},
    {"split-input-file", optional_argument, NULL, OPTION_SPLIT},
    {"allow-unregistered-dialect", no_argument, NULL, OPTION_ALWAYS_ON},
    {"mlir-print-debuginfo", no_argument, NULL, OPTION_ALWAYS_ON},
    {"mlir-disable-threading", no_argument, NULL, OPTION_ALWAYS_ON},
    {"mlir-print-ir-module-scope", no_argument, NULL, OPTION_ALWAYS_ON},
    {"verify-each", optional_argument, NULL, OPTION_VERIFY},
    {"mlir-print-ir-before-all", no_argument, NULL, OPTION_BEFORE_ALL},
    {"mlir-print-ir-after-all", no_argument, NULL, OPTION_AFTER_ALL},
    {"mlir-print-ir-before", required_argument, NULL, OPTION_BEFORE},
    {"mlir-print-ir-after", required_argument, NULL, OPTION_AFTER},
    {"mlir-print-ir-after-change", no_argument, NULL, OPTION_AFTER_CHANGE},
    {"mlir-timing", no_argument, NULL, OPTION_TIMING},
};

static struct option *all_options(void) {
  size_t fixed = sizeof fixed_options / sizeof *fixed_options, passes = 0;
  while (scev_pass_name(passes))
    passes++;
  struct option *options = cli_checked(calloc(fixed + passes + 1, sizeof *options));
  memcpy(options, fixed_options, sizeof fixed_options);
  for (size_t i = 0; i < passes; i++)
    options[fixed + i] =
        (struct option){scev_pass_name(i), optional_argument, NULL, OPTION_PASS + (int)i};
  return options;
}

static Status answer(Command *command, const char *text) {
  command->is_answered = true;
  return cli_write(NULL, text, strlen(text)) ? STATUS_DONE : STATUS_FAILED;
}

static Status take_option(Command *command, int option, const char *spelling) {
  char version[64];
  switch (option) {
  case 'h':
    return answer(command, help);
  case OPTION_VERSION:
    snprintf(version, sizeof version, "scev-opt %s\n", scev_version());
    return answer(command, version);
  case 'p':
    return pipeline_add_text(&command->pipeline, optarg);
  case ':':
    return cli_usage_error("'%s' needs an argument", spelling);
  case '?':
    return cli_usage_error("unknown option '%s'", spelling);
  case 'o':
    command->output = optarg;
    break;
  case OPTION_GENERIC:
    command->pipeline.write_flags |= SCEV_WRITE_GENERIC;
    break;
  case OPTION_SPLIT:
    command->marker = optarg && *optarg ? optarg : "// -----";
    break;
  case OPTION_VERIFY:
    command->pipeline.verifies_each =
        !optarg || (strcmp(optarg, "false") != 0 && strcmp(optarg, "0") != 0);
    break;
  case OPTION_BEFORE_ALL:
    command->pipeline.before.all = true;
    break;
  case OPTION_AFTER_ALL:
    command->pipeline.after.all = true;
    break;
  case OPTION_BEFORE:
    return dumps_add(&command->pipeline.before, optarg);
  case OPTION_AFTER:
    return dumps_add(&command->pipeline.after, optarg);
  case OPTION_AFTER_CHANGE:
    command->pipeline.dumps_only_changes = true;
    break;
  case OPTION_TIMING:
    command->pipeline.is_timed = true;
    break;
  case OPTION_ALWAYS_ON:
    break;
  default:
    pipeline_add_pass(&command->pipeline, scev_pass_name((size_t)option - OPTION_PASS), optarg);
  }
  return STATUS_DONE;
}

static Status read_command(Command *command, int count, char **words) {
  struct option *options = all_options();
  Status status = STATUS_DONE;
  for (int option; !status && !command->is_answered &&
                   (option = getopt_long_only(count, words, ":", options, NULL)) != -1;)
    status = take_option(command, option, words[optind - 1]);
  free(options);
  if (status || command->is_answered)
    return status;
  if (count - optind > 1)
    return cli_usage_error("expected one input, but '%s' follows '%s'", words[optind + 1],
                           words[optind]);
  if (optind == count && isatty(STDIN_FILENO))
    return cli_usage_error("no input: name a file, or '-' for what you type");
  command->input = optind < count ? words[optind] : "-";
  return STATUS_DONE;
}

// A wrong pass or option shows on an empty module, before any input is read.
static Status try_pipeline(scev_context *context, const Pipeline *pipeline) {
  scev_module *module = scev_module_read(context, SCEV_MLIR, "", "", 0);
  bool is_valid =
      pipeline_run(&(Pipeline){.passes = pipeline->passes, .count = pipeline->count}, module);
  scev_module_free(module);
  if (is_valid)
    return STATUS_DONE;
  const scev_error *error = scev_context_error(context);
  return error->kind == SCEV_ERROR_INPUT ? cli_usage_error("%s", error->message)
                                         : cli_library_error(context);
}

// ---- The work ----

// The result, which lives as long as the module; NULL after an error.
static const char *transform(const Command *command, scev_module *module) {
  return pipeline_run(&command->pipeline, module)
             ? scev_module_write(module, command->pipeline.write_flags)
             : NULL;
}

static Status finish(const Command *command, const char *text) {
  return cli_write(command->output, text, strlen(text)) ? STATUS_DONE : STATUS_FAILED;
}

static const char *input_name(const Command *command) {
  return strcmp(command->input, "-") ? command->input : "<stdin>";
}

// A streamed module puts off its passes until it is written, so they could not be timed.
static scev_language language_for(const Command *command) {
  return command->pipeline.is_timed ? SCEV_MLIR : SCEV_MLIR_STREAMED;
}

static scev_module *read_part(scev_context *context, const Command *command, Bytes part) {
  return scev_module_read(context, language_for(command), input_name(command), part.at,
                          part.length);
}

static Status run_whole(scev_context *context, const Command *command, scev_module *module) {
  const char *text = transform(command, module);
  return text ? finish(command, text) : cli_library_error(context);
}

static void append(Bytes *output, const char *text) {
  size_t length = strlen(text);
  output->at = cli_checked(realloc(output->at, output->length + length + 1));
  memcpy(output->at + output->length, text, length + 1);
  output->length += length;
}

// Lines are counted from the start of the whole input.
static Status report_in_part(const scev_context *context, const char *name, unsigned lines_before) {
  const scev_error *error = scev_context_error(context);
  if (!error->line)
    return cli_library_error(context);
  size_t size = strlen(name) + sizeof ":4294967295:4294967295";
  char *place = cli_checked(malloc(size));
  snprintf(place, size, "%s:%u:%u", name, lines_before + error->line, error->column);
  cli_error(place, "%s", error->message);
  free(place);
  return STATUS_FAILED;
}

static bool is_marker(const char *line, const char *marker) {
  line += strspn(line, " \t");
  size_t length = strlen(marker);
  return !strncmp(line, marker, length) &&
         strchr("\n", line[length + strspn(line + length, " \t\r")]);
}

// Takes the text up to a marker's line off `rest`, and that line too; `rest->at` is NULL if there
// was none. Counts the lines.
static Bytes take_part(Bytes *rest, const char *marker, unsigned *lines) {
  Bytes part = *rest;
  char *end = rest->at + rest->length;
  for (char *line = rest->at, *next; line < end; line = next) {
    next = memchr(line, '\n', (size_t)(end - line));
    next = next ? next + 1 : end;
    ++*lines;
    if (is_marker(line, marker)) {
      *rest = (Bytes){next, (size_t)(end - next)};
      return (Bytes){part.at, (size_t)(line - part.at)};
    }
  }
  rest->at = NULL;
  return part;
}

// A part that fails does not stop the others. They are shown, but no file is replaced by them.
static Status run_parts(scev_context *context, const Command *command, Bytes rest) {
  Status status = STATUS_DONE;
  Bytes output = {0};
  for (unsigned lines = 0; rest.at;) {
    unsigned lines_before = lines;
    scev_module *module = read_part(context, command, take_part(&rest, command->marker, &lines));
    const char *text = transform(command, module);
    if (!text)
      status = report_in_part(context, input_name(command), lines_before);
    append(&output, text ? text : "");
    append(&output, rest.at ? command->marker : "");
    append(&output, rest.at ? "\n" : "");
    scev_module_free(module);
  }
  if (!status || !command->output || !strcmp(command->output, "-"))
    status |= finish(command, output.at);
  free(output.at);
  return status;
}

static bool is_file_with_content(const char *path) {
  struct stat file;
  return path && strcmp(path, "-") != 0 && !stat(path, &file) && S_ISREG(file.st_mode) &&
         file.st_size;
}

// Whether it has nothing but blanks, comments and markers.
static bool is_blank(Bytes input, const char *marker) {
  const char *at = input.at + (strncmp(input.at, "\xEF\xBB\xBF", 3) ? 0 : 3);
  for (;; at += strcspn(at, "\r\n")) {
    at += strspn(at, " \t\r\n");
    if (!*at || (strncmp(at, "//", 2) != 0 && !(marker && is_marker(at, marker))))
      return at == input.at + input.length;
  }
}

// An empty input is a module to MLIR, but more often what a failed command has left.
static Status run_text(scev_context *context, const Command *command, Bytes input) {
  if (is_file_with_content(command->output) && is_blank(input, command->marker))
    return cli_error(command->output, "not replaced, as the input is empty");
  if (!input.length)
    fputs("scev-opt: warning: the input is empty\n", stderr);
  return command->marker ? run_parts(context, command, input)
                         : run_whole(context, command, read_part(context, command, input));
}

static Status run(scev_context *context, const Command *command) {
  Status status = context ? try_pipeline(context, &command->pipeline) : cli_library_error(NULL);
  if (status)
    return status;
  if (!command->marker && is_file_with_content(command->input) &&
      !is_file_with_content(command->output))
    return run_whole(context, command,
                     scev_module_open(context, language_for(command), command->input));
  Bytes input;
  if (!cli_read_file(command->input, &input))
    return STATUS_FAILED;
  status = run_text(context, command, input);
  free(input.at);
  return status;
}

int main(int count, char **words) {
  cli_start("scev-opt");
  Command command = {0};
  Status status = read_command(&command, count, words);
  if (!status && !command.is_answered) {
    scev_context *context = scev_context_new();
    status = run(context, &command);
    scev_context_free(context);
  }
  pipeline_free(&command.pipeline);
  return (int)status;
}
