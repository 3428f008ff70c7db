#!/bin/sh
# Runs the given scevq, built with ThreadSanitizer, on a module that is large enough for threads.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for copy in $(seq 60); do
  sed -E "s/^(void|int) [a-z]+/&$copy/" "$(dirname "$0")/../../examples/loops.c"
done >"$work/many.c"
clang -w -S -emit-llvm -g "$work/many.c" -o "$work/many.ll"

for options in --json '--explain --values' '--cost --json' \
  '--smt --set n=9 --assume last<7 --require-bound'; do
  for jobs in 1 4; do
    "$1" $options --jobs $jobs "$work/many.ll" >"$work/$jobs" 2>&1 || [ $? = 1 ] ||
      { cat "$work/$jobs"; exit 1; }
  done
  grep -q sort60 "$work/4"
  cmp "$work/1" "$work/4"
done
