// scevq -p on packages that cargo builds.
#include "tools/scevq/runs.h"

// A library with a module, a program, a program that needs a feature, and a dependency.
#define PACKAGE                                                                                    \
  "mkdir -p p/src/bin p/dep/src; cd p; export CARGO_NET_OFFLINE=true;"                             \
  "package() { printf '[package]\\nname = \"%s\"\\nversion = \"0.1.0\"\\nedition = \"2021\"\\n' "  \
  "$1; }; package dep >dep/Cargo.toml; package demo >Cargo.toml;"                                  \
  "printf '[dependencies]\\ndep = {path = \"dep\"}\\n[features]\\nbig = []\\n[[bin]]\\n"           \
  "name = \"extra\"\\nrequired-features = [\"big\"]\\n' >>Cargo.toml;"                             \
  "echo 'pub fn twice(f: impl Fn()) { let mut i = 0; while i < 2 { f(); i += 1 } }' "              \
  ">dep/src/lib.rs; echo 'pub mod rows;' >src/lib.rs;"                                             \
  "echo 'pub fn f() { let mut i = 0; while i < if cfg!(feature = \"big\") { 90 } else { 9 } "      \
  "{ i += 1 } dep::twice(|| ()) }' >src/rows.rs;"                                                  \
  "echo 'fn main() { let mut i = 0; while i < 7 { i += 1 } }' | tee src/main.rs "                  \
  ">src/bin/extra.rs;"

Test(scevq_cargo, each_crate_on_each_run_with_dependencies_hidden) {
  skip_without("cargo");
  expect_runs({PACKAGE
               "scevq -p . >first; grep -v 'not shown$' first; scevq -p . | cmp first; cd ..;"
               "scevq -p p p/src/lib.rs --system -- --features big | grep -o ' p/.*' | sort",
               0,
               "demo::rows::f\n  src/rows.rs:1  ~  9 trips\n  src/rows.rs:1  twice  2 trips\n"
               "demo::main\n  src/main.rs:1  ~  7 trips\n"
               " p/dep/src/lib.rs:1  ~  2 trips\n p/src/rows.rs:1  ~  90 trips\n"
               " p/src/rows.rs:1  twice  2 trips\n"});
}

Test(scevq_cargo, the_job_server_of_make_is_left_alone) {
  skip_without("cargo");
  expect_runs({PACKAGE "MAKEFLAGS='-j --jobserver-auth=3,4' scevq -p . src/main.rs 3<&- 4<&- 2>&1",
               0, "demo::main\n  src/main.rs:1  ~  7 trips\n"});
}

Test(scevq_cargo, failures_are_named) {
  skip_without("cargo");
  expect_runs(
      {PACKAGE "scevq -p . src/rows.rs", 1,
       "src/rows.rs: error: it is not the root of a library or a program of ./Cargo.toml\n"},
      {PACKAGE "echo 'fn (' >src/lib.rs; scevq -p . src/lib.rs 2>&1 | tail -1", 0,
       "~/src/lib.rs: error: cargo could not compile it\n"},
      {"echo [ >Cargo.toml; scevq -p Cargo.toml 2>&1 | tail -1", 0,
       "Cargo.toml: error: cargo could not read it\n"});
}
