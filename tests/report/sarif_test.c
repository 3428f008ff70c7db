// The SARIF log has what code scanning requires, and names files so that it finds them.
#include "support/command.h"
#include "tools/scevq/runs.h"

#include <jansson.h>

static json_t *log_of(Arena *arena, const char *script, int status) {
  CommandResult result = run_command(arena, script, NULL);
  cr_expect_eq(result.status, status, "%s", result.err);
  json_error_t error;
  json_t *log = json_loads(result.out, JSON_REJECT_DUPLICATES, &error);
  cr_assert(log, "%s in\n%s%s", error.text, result.out, result.err);
  return log;
}

// `path` is as in "runs.0.tool".
static json_t *member(json_t *value, const char *path) {
  for (size_t length; *path; path += length + (path[length] == '.')) {
    length = strcspn(path, ".");
    value = json_is_array(value) ? json_array_get(value, (size_t)(*path - '0'))
                                 : json_object_getn(value, path, length);
  }
  return value;
}

static const char *text_at(json_t *value, const char *path) {
  const char *text = json_string_value(member(value, path));
  cr_assert(text && *text, "%s is missing or empty", path);
  return text;
}

#define PLACE "locations.0.physicalLocation."
#define SPIN "define void @spin() {\\n br label %%h\\nh:\\n br label %%h\\n}\\n"

static void expect_required_members(json_t *log) {
  text_at(log, "$schema");
  cr_expect_str_eq(text_at(log, "version"), "2.1.0");
  cr_expect_eq(json_array_size(member(log, "runs")), 1);
  text_at(log, "runs.0.tool.driver.name");
  json_t *rules = member(log, "runs.0.tool.driver.rules"), *each;
  size_t i;
  json_array_foreach(rules, i, each) {
    text_at(each, "id"), text_at(each, "help.text");
    cr_expect_leq(strlen(text_at(each, "shortDescription.text")), 1024);
    cr_expect_leq(strlen(text_at(each, "fullDescription.text")), 1024);
  }
  cr_assert(json_is_array(member(log, "runs.0.results")));
  json_array_foreach(member(log, "runs.0.results"), i, each) {
    json_t *rule = json_array_get(rules, (size_t)json_integer_value(member(each, "ruleIndex")));
    cr_expect_str_eq(text_at(each, "ruleId"), text_at(rule, "id"));
    text_at(each, "message.text"), text_at(each, PLACE "artifactLocation.uri");
    text_at(each, "partialFingerprints.primaryLocationLineHash");
    int line, column, end_line, end_column;
    cr_assert(!json_unpack(member(each, PLACE "region"), "{sisisisi}", "startLine", &line,
                           "startColumn", &column, "endLine", &end_line, "endColumn", &end_column));
    cr_expect(line >= 1 && column >= 1 && end_line == line && end_column > column);
  }
}

Test(sarif, one_log_has_the_findings_of_all_inputs) {
  TEST_ARENA(arena);
  json_t *log = log_of(arena,
                       "printf '" SPIN "' >a.ll; cp \"$SOURCE\"/examples/triangle.ll .;"
                       "scevq --format=sarif --require-bound=9 a.ll triangle.ll",
                       1);
  expect_required_members(log);
  cr_expect_eq(json_array_size(member(log, "runs.0.results")), 3);
  cr_expect_str_eq(text_at(log, "runs.0.results.0.ruleId"), "unbounded-loop");
  cr_expect_str_eq(text_at(log, "runs.0.results.2.ruleId"), "bound-too-large");
  cr_expect_str_eq(text_at(log, "runs.0.results.2.level"), "error");
  cr_expect_str_neq(text_at(log, "runs.0.results.1.partialFingerprints.primaryLocationLineHash"),
                    text_at(log, "runs.0.results.2.partialFingerprints.primaryLocationLineHash"));
  cr_expect(json_is_true(member(log, "runs.0.invocations.0.executionSuccessful")));
  json_decref(log);
}

Test(sarif, a_log_says_that_an_input_is_missing) {
  TEST_ARENA(arena);
  json_t *log = log_of(arena, "scevq --format=sarif no.ll \"$SOURCE\"/examples/triangle.ll", 1);
  expect_required_members(log);
  cr_expect_eq(json_array_size(member(log, "runs.0.results")), 0);
  cr_expect(json_is_false(member(log, "runs.0.invocations.0.executionSuccessful")));
  json_decref(log);
}

Test(sarif, a_uri_is_encoded_and_relative_where_it_can_be) {
  TEST_ARENA(arena);
  json_t *log = log_of(arena,
                       "mkdir -p in/d; printf '" SPIN "' | tee out.ll >'in/a:b #\"é%.ll'; cd in;"
                       "scevq --format=sarif \"$PWD\"/d/../a* ../out.ll",
                       0);
  expect_required_members(log);
  cr_expect_str_eq(text_at(log, "runs.0.results.0." PLACE "artifactLocation.uri"),
                   "a%3Ab%20%23%22%C3%A9%25.ll");
  cr_expect_str_eq(text_at(log, "runs.0.results.0." PLACE "artifactLocation.uriBaseId"),
                   "%SRCROOT%");
  cr_expect(strstr(text_at(log, "runs.0.originalUriBaseIds.%SRCROOT%.uri"), "/in/"));
  cr_expect(
      !strncmp(text_at(log, "runs.0.results.1." PLACE "artifactLocation.uri"), "file:///", 8));
  cr_expect_null(member(log, "runs.0.results.1." PLACE "artifactLocation.uriBaseId"));
  json_decref(log);
}

Test(sarif, a_name_is_no_link_and_no_placeholder) {
  TEST_ARENA(arena);
  json_t *log =
      log_of(arena,
             "f='@\"[a](b){0}\\22\\1B\\FF\"'; printf %s \"define void $f() { call void $f()"
             " ret void }\" | scevq --format=sarif --require-bound",
             1);
  cr_expect(strstr(text_at(log, "runs.0.results.0.message.text"),
                   "(\\[a\\](b){{0}}\"\\\\x1B\\\\xFF -> "));
  json_decref(log);
}

Test(sarif, warns_of_loops_that_never_end) {
  skip_without("clang");
  TEST_ARENA(arena);
  json_t *log = log_of(arena,
                       "echo '/* é */ static inline void spin(void) { for (;;); }' >a.h;"
                       "echo '#include \"a.h\"\nvoid f(void) { spin(); }' | tee a.c >b.c;"
                       "echo 'void stuck(int *a, int n) { int i = 0; while (i < n) a[i] = 0; }\n"
                       "void meant(void) { for (;;); } // scevq: endless\n"
                       "void down(int n) { while (n--); }' >>b.c; scevq --format=sarif a.c b.c",
                       0);
  expect_required_members(log);
  cr_expect_eq(json_array_size(member(log, "runs.0.results")), 2);
  cr_expect_str_eq(text_at(log, "runs.0.results.0.message.text"), "this loop never ends");
  cr_expect_str_eq(text_at(log, "runs.0.results.0.level"), "warning");
  cr_expect_str_eq(text_at(log, "runs.0.results.0." PLACE "artifactLocation.uri"), "a.h");
  cr_expect_eq(json_integer_value(member(log, "runs.0.results.0." PLACE "region.startColumn")), 41);
  cr_expect_str_eq(text_at(log, "runs.0.results.1.message.text"),
                   "this loop makes 0 trips if n <= 0; otherwise it never ends");
  json_decref(log);
}

Test(sarif, a_fingerprint_outlasts_moved_lines) {
  expect_runs({"printf '" SPIN
               "' >a.ll; mark() { scevq --format=sarif a.ll | grep -o 'Hash[^}]*'; };"
               "mark >1; sed -i '1i ;' a.ll; mark | cmp - 1 && wc -l <1",
               0, "1\n"});
}
