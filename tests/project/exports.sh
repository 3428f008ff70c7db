#!/bin/sh
# The shared library exports just the functions that the headers declare, and no layer of it keeps
# anything in a variable that outlives a call.
set -eu

declared=$(grep -h '^SCEV_API' "${srcdir:-.}"/include/scev/*.h | grep -o 'scev_[a-z0-9_]*(' | tr -d '(' | sort)
exported=$(nm -D --defined-only .libs/libscev.so | awk '{ print $3 }' | sort)
if [ -z "$declared" ] || [ "$declared" != "$exported" ]; then
  echo "declared or exported, but not both:"
  printf '%s\n' "$declared" "$exported" | sort | uniq -u
  exit 1
fi

! grep -rnE '^ *static [^(]*[;=]' --include='*.[ch]' --exclude-dir=tools "${srcdir:-.}/src" |
  grep -v const
