#!/bin/sh
# The programs of examples/ print what they should.
set -eux

[ "$(examples/count_file "${srcdir:-.}/examples/triangle.ll" triangle)" = 'loop 1: max(0, n)
loop 2: {0,+,1}<%rows>' ]
[ "$(examples/count_loop)" = 'max(0, ceil((b - a) / 3)) trips; 30 from 10 to 100' ]
[ "$(examples/simplify)" = 'floor((j + 8*i) / 32) is floor(i / 4)' ]
[ "$(examples/toy)" = 'closed form: the same on 200 inputs, in fewer steps
no closed form: left as it is
strength reduction: the same on 200 inputs, in fewer steps
bounds check: the same on 200 inputs, in fewer steps
versioning: the same on 200 inputs, in fewer steps' ]
