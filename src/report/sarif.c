// One SARIF 2.1.0 log for all inputs, with the members that GitHub's code scanning requires.
#include "report/report.h"

#include "base/escape.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// ---- Loops that never end ----

// A loop that overflows a counter when its condition fails, as `while (n--)` does, is common and
// mostly meant for other inputs. It counts only if it can never end after it has begun.
static bool is_endless(LoopView view) {
  const LoopAnswer *answer = analysis_answer(view.subject->bound, view.loop);
  Int trips;
  if (subject_trips(view.subject, view.loop, &trips))
    return !int_is_finite(trips);
  return answer->otherwise_endless && answer->trips.count &&
         !claim_is_unconditional(&answer->trips) &&
         (!answer->overflowing || expr_is(answer->trips.count, 0));
}

static void write_page(Page *page) {
  Subject *subject = page->subject;
  vec_each (loop, &page->loops) {
    LoopView view = page->views.own[(*loop)->index];
    const Annotation *annotation = page->annotations[(*loop)->index];
    if ((annotation && annotation->kind == ANNOTATION_ENDLESS) || !is_endless(view))
      continue;
    const char *said = summarize(view.subject, view.loop).lines.at[0].at;
    const char *verb = str_starts_with(str_from(said), "warning: it ") ? "warning: it " : "";
    Text message = {.arena = subject->arena};
    text_format(&message, "this loop %s%s", *verb ? "" : "makes ", said + strlen(verb));
    Place place = place_to_show(subject, *loop);
    vec_push(subject->arena, &page->section.warnings,
             (Violation){RULE_ENDLESS_LOOP, place.file, place.path, place.line,
                         place.column ? place.column : 1, subject->function->name,
                         text_str(&message)});
  }
}

// ---- Places ----

typedef struct {
  Str uri;
  bool is_relative;
  StrVec lines; // none if the file cannot be read
} Artifact;

typedef struct {
  Arena *arena;
  Text *out;
  Str root; // the working directory, with a slash at its end; empty if it is not known
  StrMap artifacts, written, occurrences;
  uint32_t results;
} Log;

static Str uri_of(Arena *arena, Str path) {
  Text uri = {.arena = arena};
  text_put(&uri, str_starts_with(path, "/") ? "file://" : "");
  text_uri_escaped(&uri, path);
  return text_str(&uri);
}

static StrVec lines_of(Arena *arena, Str text) {
  StrVec lines = {0};
  for (const char *at = text.at, *end = at + text.length; at < end;) {
    const char *stop = memchr(at, '\n', (size_t)(end - at));
    stop = stop ? stop : end;
    vec_push(arena, &lines, (Str){at, (size_t)(stop - at) - (stop > at && stop[-1] == '\r')});
    at = stop + 1;
  }
  return lines;
}

// Code scanning finds no file behind a symbolic link or a `..`, so those are resolved.
static const Artifact *artifact_at(Log *log, Str path) {
  Artifact *artifact = strmap_get(&log->artifacts, path);
  if (artifact)
    return artifact;
  char resolved[PATH_MAX];
  Str full = realpath(path.at, resolved) ? str_from(resolved) : path;
  size_t cut = str_starts_with(full, log->root.at) ? log->root.length : 0;
  Str rest = full.length > cut ? (Str){full.at + cut, full.length - cut} : STR(".");
  artifact = arena_new(log->arena, Artifact);
  *artifact = (Artifact){uri_of(log->arena, rest), !str_starts_with(rest, "/"),
                         lines_of(log->arena, file_read_regular(log->arena, path.at))};
  return *strmap_slot(log->arena, &log->artifacts, path) = artifact;
}

// From the place to the end of its line. Compilers count columns in bytes, and SARIF in characters.
static void put_region(Text *out, const Artifact *artifact, const Violation *v) {
  uint32_t line = v->line ? v->line : 1;
  size_t start = v->column, end = start + 1;
  if (line <= artifact->lines.count && v->column <= artifact->lines.at[line - 1].length) {
    Str text = artifact->lines.at[line - 1], before = {text.at, v->column - 1};
    start = display_width(str_without_byte_order_mark(before)) + 1;
    end = start + display_width((Str){text.at + before.length, text.length - before.length});
  }
  text_format(out, "{\"startLine\":%u,\"startColumn\":%zu,\"endLine\":%u,\"endColumn\":%zu}", line,
              start, line, end);
}

static void put_location(Text *out, const Artifact *artifact, const Violation *v) {
  text_format(out, "{\"physicalLocation\":{\"artifactLocation\":{\"uri\":\"%s\"%s},\"region\":",
              artifact->uri.at, artifact->is_relative ? ",\"uriBaseId\":\"%SRCROOT%\"" : "");
  put_region(out, artifact, v);
  text_char(out, '}');
  if (v->function.length) {
    text_put(out, ",\"logicalLocations\":[{\"kind\":\"function\",\"decoratedName\":");
    text_json_string(out, v->function);
    text_put(out, "}]");
  }
  text_char(out, '}');
}

// ---- Results ----

// In a message, braces enclose an argument, and `[text](target)` is a link.
static void put_message(Log *log, Str message) {
  const char *marked = str_contains(message, "](") ? "[]\\" : "";
  Text plain = {.arena = log->arena};
  for (size_t i = 0; i < message.length; i++) {
    char c = message.at[i];
    if (c == '{' || c == '}')
      text_char(&plain, c);
    else if (strchr(marked, c))
      text_char(&plain, '\\');
    text_char(&plain, c);
  }
  text_json_string(log->out, text_str(&plain));
}

// How often `key` has been counted, this time included.
static uint32_t count_in(Arena *arena, StrMap *counts, Str key) {
  void **slot = strmap_slot(arena, counts, key);
  *slot = *slot ? *slot : arena_new(arena, uint32_t);
  return ++*(uint32_t *)*slot;
}

// A header's loop is found once for each input that includes it. One that fails the gate needs no
// warning besides.
static bool is_new(Log *log, const Artifact *artifact, const Violation *v) {
  Text key = {.arena = log->arena};
  text_format(&key, "%s:%u:%u:%s:%s", artifact->uri.at, v->line, v->column,
              rule_text(v->rule == RULE_ENDLESS_LOOP ? RULE_UNBOUNDED_LOOP : v->rule)->name,
              v->function.at);
  bool is_place_new =
      count_in(log->arena, &log->written, str_copy(log->arena, text_str(&key))) == 1;
  text_format(&key, ":%s", v->message.at);
  bool is_text_new = count_in(log->arena, &log->written, text_str(&key)) == 1;
  return rule_is_warning(v->rule) ? is_place_new : is_text_new;
}

// The rule, the function and a count identify a result, so moving lines keeps its alert.
static void put_fingerprint(Log *log, const Artifact *artifact, const Violation *v) {
  Text key = {.arena = log->arena};
  text_format(&key, "%s:%s", rule_text(v->rule)->name, v->function.at);
  uint64_t hash = 0;
  for (size_t i = 0; i < key.length; i++)
    hash = hash_mix(hash, (unsigned char)key.at[i]);
  text_format(&key, ":%s", artifact->uri.at);
  text_format(log->out, "{\"primaryLocationLineHash\":\"%016llx:%u\"}", (unsigned long long)hash,
              count_in(log->arena, &log->occurrences, text_str(&key)));
}

static const char *level_of(Rule rule) {
  return rule_is_warning(rule) ? "warning" : "error";
}

static void put_results(Log *log, const ViolationVec *violations) {
  Text *out = log->out;
  vec_each (v, violations) {
    const Artifact *artifact = artifact_at(log, v->path);
    if (!is_new(log, artifact, v))
      continue;
    text_format(out, "%s\n{\"ruleId\":\"%s\",\"ruleIndex\":%u,\"level\":\"%s\",",
                log->results++ ? "," : "", rule_text(v->rule)->name, v->rule, level_of(v->rule));
    text_put(out, "\"message\":{\"text\":");
    put_message(log, v->message);
    text_put(out, "},\"locations\":[");
    put_location(out, artifact, v);
    text_put(out, "],\"partialFingerprints\":");
    put_fingerprint(log, artifact, v);
    text_char(out, '}');
  }
}

// ---- The log ----

static void put_tool(Text *out) {
  text_format(out, "\"tool\":{\"driver\":{\"name\":\"scevq\",\"version\":\"%s\",\"rules\":[",
              scev_version());
  for (Rule rule = 0; rule < RULE_COUNT; rule++) {
    const RuleText *text = rule_text(rule);
    text_format(out,
                "%s\n{\"id\":\"%s\",\"shortDescription\":{\"text\":\"%s\"},"
                "\"fullDescription\":{\"text\":\"%s\"},\"help\":{\"text\":\"%s\"},"
                "\"defaultConfiguration\":{\"level\":\"%s\"}}",
                rule ? "," : "", text->name, text->title, text->meaning, text->remedy,
                level_of(rule));
  }
  text_put(out, "]}}");
}

static Str working_directory(Arena *arena) {
  char directory[PATH_MAX];
  Text root = {.arena = arena};
  if (getcwd(directory, sizeof directory))
    text_format(&root, "%s%s", directory, directory[1] ? "/" : "");
  return text_str(&root);
}

static void finish(Text *out, const Ending *ending) {
  const Report *report = ending->report;
  Log log = {out->arena, out, .root = working_directory(out->arena)};
  text_put(out, "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\","
                "\"version\":\"2.1.0\",\"runs\":[{");
  put_tool(out);
  text_format(out, ",\n\"invocations\":[{\"executionSuccessful\":%s}],",
              ending->is_complete ? "true" : "false");
  if (log.root.length)
    text_format(out, "\"originalUriBaseIds\":{\"%%SRCROOT%%\":{\"uri\":\"%s\"}},",
                uri_of(log.arena, log.root).at);
  text_put(out, "\"columnKind\":\"unicodeCodePoints\",\"results\":[");
  put_results(&log, &report->errors);
  put_results(&log, &report->warnings);
  text_put(out, "]}]}\n");
}

const Format sarif_format = {write_page, .finish = finish, .hides_system = true, .has_views = true};
