#!/bin/sh
# A folder of src/ includes only itself and the layers before it, and the tools only the public
# interface.
set -eu
cd "${srcdir:-.}/src"

grep -r '^#include "' . | awk -F '[/:"]' '
  BEGIN {
    count = split("base apint expr facts affine sums ir memory prepare scev program cost " \
      "lower canon report api", layers, " ")
    for (i = 1; i <= count; i++) rank[layers[i]] = i
  }
  {
    from = $2
    split($0, quoted, "\"")
    split(quoted[2], path, "/")
    to = path[1]
    is_text = to == "ir" && path[2] ~ /^(llvm|mlir)$/
    if (from == "tools") allowed = to == "tools"
    else allowed = from in rank && to in rank && rank[to] <= rank[from]
    # The readers and writers stand on the IR, and not on each other.
    if (from == "ir" && is_text && $3 != path[2]) allowed = 0
    if (!allowed) { print "against the layers: " $0; failed = 1 }
  }
  END { exit failed || NR == 0 }'
