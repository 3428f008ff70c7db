#include "tools/scevq/cargo.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  Inputs *inputs;
  const char *manifest, *directory;
  json_t *metadata;
  Words for_cargo, for_rustc; // the user's flags, before and after a `--` among them
  Words dependencies;         // their folders
  Words named, added;         // real paths of root files
  Words strings;
} Workspace;

static const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static bool contains(const json_t *list, const json_t *item) {
  for (size_t i = 0; i < json_array_size(list); i++)
    if (json_equal(json_array_get(list, i), item))
      return true;
  return false;
}

// cargo finds its configuration and its toolchain from where it runs.
static Command cargo_command(const Workspace *workspace, const char *arguments) {
  Command command = {.directory = workspace->directory};
  words_add(&command.words, "cargo");
  words_split(&command.words, arguments);
  return command;
}

static bool read_metadata(Workspace *workspace) {
  Command command = cargo_command(workspace, "metadata --quiet --format-version=1");
  for (char **flag = workspace->for_cargo.at; flag && *flag; flag++) {
    if (matches(*flag, "-F* --*features* --config* --offline --locked --frozen"))
      words_add(&command.words, "%s", *flag);
    if (matches(*flag, "-F --features --config") && flag[1])
      words_add(&command.words, "%s", *++flag);
  }
  Printed printed = process_run(&command);
  if (printed.has_succeeded)
    workspace->metadata = json_loads(printed.output.at, 0, NULL);
  if (!workspace->metadata) {
    cli_pass_on(printed.errors.at);
    cli_error(workspace->manifest, "cargo could not read it");
  }
  printed_free(&printed);
  command_free(&command);
  return workspace->metadata;
}

// The manifest's own package, or each member if it only describes a workspace.
static bool is_analyzed(const Workspace *workspace, const json_t *package) {
  const json_t *id = json_object_get(package, "id");
  const json_t *root = json_object_get(json_object_get(workspace->metadata, "resolve"), "root");
  return json_is_string(root)
             ? json_equal(root, id)
             : contains(json_object_get(workspace->metadata, "workspace_members"), id);
}

static bool is_of_kind(const json_t *target, const char *kinds) {
  const char *kind = json_string_value(json_array_get(json_object_get(target, "kind"), 0));
  return kind && matches(kind, kinds);
}

static const char libraries[] = "*lib proc-macro";

// The folder of the library, and not that of the package, in which other packages may lie.
static void add_dependency(Workspace *workspace, const json_t *package) {
  const json_t *targets = json_object_get(package, "targets");
  for (size_t i = 0; i < json_array_size(targets); i++) {
    const char *root = text_at(json_array_get(targets, i), "src_path");
    if (is_of_kind(json_array_get(targets, i), libraries))
      words_add(&workspace->dependencies, "%.*s", (int)(file_name(root) - root), root);
  }
}

// As `cargo build` does, this passes over a program that needs a feature which is off.
static bool has_its_features(const Workspace *workspace, const json_t *package,
                             const json_t *target) {
  const json_t *nodes = json_object_get(json_object_get(workspace->metadata, "resolve"), "nodes");
  const json_t *needed = json_object_get(target, "required-features"), *enabled = NULL;
  for (size_t i = 0; needed && i < json_array_size(nodes); i++)
    if (!strcmp(text_at(json_array_get(nodes, i), "id"), text_at(package, "id")))
      enabled = json_object_get(json_array_get(nodes, i), "features");
  for (size_t i = 0; i < json_array_size(needed); i++) {
    const char *feature = json_string_value(json_array_get(needed, i));
    if (feature && !strchr(feature, '/') && !contains(enabled, json_array_get(needed, i)))
      return false;
  }
  return true;
}

// The release profile gives the meaning, such as whether arithmetic wraps, but nothing is
// optimized. The user's own builds are not disturbed.
static void add_profile(const Workspace *workspace, Words *command) {
  if (!words_match(&workspace->for_cargo, "-r --release --profile --profile=*"))
    words_add(command, "--release");
  words_split(command, "--config=profile.release.opt-level=0 --config=profile.release.debug=2 "
                       "--config=profile.release.lto=false");
  if (!words_match(&workspace->for_cargo, "--target-dir --target-dir=*"))
    words_add(command, "--target-dir=%s/scevq", text_at(workspace->metadata, "target_directory"));
}

// Without its dep-info, cargo never takes the crate to be up to date, which would print no IR. The
// linker is a program that does nothing.
static const char rustc_flags[] =
    "-- --emit=llvm-ir=/dev/stdout,dep-info=/dev/null -Clinker=true -Copt-level=0 -Cdebuginfo=2 "
    "-Ccodegen-units=1 -Clink-dead-code --cap-lints=allow";

static void add_crate(Workspace *workspace, const json_t *package, const json_t *target,
                      const char *root) {
  Recipe recipe = {root, language_named("rust"), cargo_command(workspace, "rustc --quiet"),
                   .is_whole = true};
  Words *command = &recipe.command.words;
  words_add(command, "--manifest-path=%s", text_at(package, "manifest_path"));
  if (is_of_kind(target, libraries))
    words_add(command, "--lib");
  else
    words_add(command, "--bin=%s", text_at(target, "name"));
  add_profile(workspace, command);
  words_add_all(command, &workspace->for_cargo);
  words_split(command, rustc_flags);
  words_add_all(command, &workspace->for_rustc);
  if (inputs_options(workspace->inputs)->compiler)
    words_add(&recipe.command.environment, "RUSTC=%s", inputs_options(workspace->inputs)->compiler);
  for (char **folder = workspace->dependencies.at; folder && *folder; folder++)
    if (strncmp(root, *folder, strlen(*folder)))
      words_add(&recipe.system_folders, "%s", *folder);
  inputs_add_recipe(workspace->inputs, &recipe);
  recipe_free(&recipe);
}

static void add_package(Workspace *workspace, const json_t *package) {
  const json_t *targets = json_object_get(package, "targets");
  for (size_t i = 0; i < json_array_size(targets); i++) {
    const json_t *target = json_array_get(targets, i);
    const char *root = words_add_real_path(&workspace->strings, ".", text_at(target, "src_path"));
    bool is_wanted = workspace->named.count ? words_contain(&workspace->named, root)
                                            : has_its_features(workspace, package, target);
    if (is_wanted && (is_of_kind(target, libraries) || is_of_kind(target, "bin")))
      add_crate(workspace, package, target, words_add(&workspace->added, "%s", root));
  }
}

static Status add_packages(Workspace *workspace, const Words *files) {
  const json_t *packages = json_object_get(workspace->metadata, "packages");
  for (size_t i = 0; i < files->count; i++)
    words_add_real_path(&workspace->named, ".", files->at[i]);
  for (size_t i = 0; i < json_array_size(packages); i++)
    if (!is_analyzed(workspace, json_array_get(packages, i)))
      add_dependency(workspace, json_array_get(packages, i));
  for (size_t i = 0; i < json_array_size(packages); i++)
    if (is_analyzed(workspace, json_array_get(packages, i)))
      add_package(workspace, json_array_get(packages, i));
  Status status = STATUS_DONE;
  for (size_t i = 0; i < files->count; i++)
    if (!words_contain(&workspace->added, workspace->named.at[i]))
      status = cli_error(files->at[i], "it is not the root of a library or a program of %s",
                         workspace->manifest);
  if (!status && !workspace->added.count)
    return cli_error(workspace->manifest, "it has no library and no program");
  return status;
}

static void divide_flags(Workspace *workspace, const Words *flags) {
  Words *part = &workspace->for_cargo;
  for (size_t i = 0; i < flags->count; i++)
    if (strcmp(flags->at[i], "--"))
      words_add(part, "%s", flags->at[i]);
    else
      part = &workspace->for_rustc;
}

Status cargo_add(Inputs *inputs, const char *manifest, const Words *files) {
  Workspace workspace = {inputs, .manifest = manifest};
  workspace.directory = words_add_folder(&workspace.strings, manifest);
  divide_flags(&workspace, &inputs_options(inputs)->compiler_flags);
  Status status = STATUS_FAILED;
  if (access(manifest, R_OK)) // cargo would look for another, further up
    cli_error(manifest, "cannot read: %s", strerror(errno));
  else if (!find_program("cargo", &workspace.strings))
    cli_error(manifest, "this needs cargo, which is not on PATH; install it (on Debian: apt "
                        "install cargo)");
  else if (read_metadata(&workspace))
    status = add_packages(&workspace, files);
  json_decref(workspace.metadata);
  Words *lists[] = {&workspace.for_cargo, &workspace.for_rustc, &workspace.dependencies,
                    &workspace.named,     &workspace.added,     &workspace.strings};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    words_free(lists[i]);
  return status;
}
