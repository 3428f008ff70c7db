#!/bin/sh
# What `make install` has put in place works away from the sources: the commands in the folder that
# is given, and the library through pkg-config, from C and from C++.
set -eu
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$examples/triangle.ll" "$examples/tiles.mlir" "$examples/count_loop.c" "$work"
cd "$work"

"$1/scevq" triangle.ll --set n=10 | grep -q '45 in total'
"$1/scev-opt" --lower-affine tiles.mlir | grep -q scf.for
[ "$("$1/scevq" --version)" = "scevq $(pkg-config --modversion scev)" ]
${CC:-cc} count_loop.c $(pkg-config --cflags --libs scev) -o count_loop
LD_LIBRARY_PATH=$(pkg-config --variable=libdir scev)
export LD_LIBRARY_PATH
./count_loop | grep -q '30 from 10 to 100'

cat >client.cpp <<'END'
#include <scev/scev.h>
#include <memory>
#include <string>
int main() {
  std::unique_ptr<scev_context, decltype(&scev_context_free)> context(scev_context_new(),
                                                                      scev_context_free);
  return std::string(scev_calculate(context.get(), "n + n")) != "2*n";
}
END
${CXX:-c++} -std=c++11 -pedantic -Wall -Werror client.cpp $(pkg-config --cflags --libs scev) -o client
./client
