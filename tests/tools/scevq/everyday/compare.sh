#!/bin/sh
# compare.sh INPUT PROGRAM NAME...: for several sizes, runs PROGRAM, which prints each function's name
# and the trips of its last loop, and asks scevq with each NAME set to that size. Prints the answers
# that are wrong, the functions that lack a number, and how many were compared.
input=$1 program=$2
shift 2
names=$*
set -f
for size in 0 1 2 11; do
  set --
  for name in $names; do set -- "$@" --set "$name=$size"; done
  scevq "$@" $input 2>/dev/null
  "$program" $size | sed "s/^/= $size /"
done | awk '
  /^= / {
    seen[$3]
    if (said[$3] == "") open[$3]
    else if (said[$3] != $4) print "wrong: " $3 " has " $4 " trips at " $2 ", not " said[$3]
    next
  }
  /^[^ ]/ { sub(/\(.*/, ""); sub(/.*::/, ""); name = $0; next }
  $1 ~ /:[0-9]+$/ {
    said[name] = /never reached/ ? 0 : ""
    if (match($0, /(=| ) [0-9]+ trips?/)) said[name] = substr($0, RSTART + 2, RLENGTH - 2) + 0
  }
  END {
    for (name in open) print "no number: " name
    for (name in seen) count++
    print count " loops"
  }' | LC_ALL=C sort
