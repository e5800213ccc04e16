#!/bin/sh
# Runs SOURCE in every execution mode, and checks its exit status and its output.
# The CHECK lines must match standard output and standard error together, as full lines and
# with no unmatched output; [[FILE]] in them is the source's path. Each run reads this script's input.
# A backtrace is removed first, unless CHECK_BACKTRACE is set.
# usage: check-program.sh SOURCE OUTPUT_PREFIX STATUS [DTIGER_ARGUMENT...]
set -eu
source=$1 output_prefix=$2 expected=$3
shift 3
cat >"$output_prefix.in"

check_command() {
  status=0
  echo "running $*" >&2
  "$@" <"$output_prefix.in" >"$output_prefix.out" 2>&1 || status=$?
  [ -n "${CHECK_BACKTRACE-}" ] ||
    sed -E -i '/: runtime error: /,${/^  (in .* at |\.\.\. [0-9]+ more )/d}' "$output_prefix.out"
  FileCheck "$source" --input-file "$output_prefix.out" --match-full-lines --implicit-check-not='{{.}}' \
    -DFILE="$source"
  [ $status = "$expected" ] || { echo "exit status $status, expected $expected" >&2; return 1; }
}

for level in -O0 -O2; do
  dtiger $level "$source" "$@" -o "$output_prefix$level"
  check_command "$output_prefix$level"
  check_command env TIGER_GC_STRESS=1 "$output_prefix$level"
  # For another target, --run starts the same executable.
  [ -n "${DTIGER_TARGET-}" ] || check_command dtiger $level --run "$source" "$@"
done
