#!/bin/sh
# The two programs of examples/ print what they should.
set -eux

[ "$(examples/count_loop)" = 'max(0, ceil((b - a) / 3)) trips; 30 from 10 to 100' ]
[ "$(examples/simplify)" = 'floor((j + 8*i) / 32) is floor(i / 4)' ]
