#!/bin/sh
# Runs a test program within a heap limit at each given level, and checks its output.
# usage: check-heap-limit.sh SOURCE TEMPORARY_PREFIX MAX_HEAP LEVEL...
set -eu
source=$1 prefix=$2 max_heap=$3
shift 3
for level; do
  for debug_flag in '' -g; do
    dtiger "$level" $debug_flag "$source" -o "$prefix"
    TIGER_GC_STRESS=0 TIGER_MAX_HEAP=$max_heap "$prefix" </dev/null >"$prefix.out"
    FileCheck "$source" --input-file "$prefix.out" --match-full-lines
  done
done
