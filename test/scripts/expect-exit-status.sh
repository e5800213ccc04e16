#!/bin/sh
# expect-exit-status.sh STATUS COMMAND...: runs COMMAND, and fails unless it exits with STATUS.
expected=$1
shift
"$@"
status=$?
[ "$status" = "$expected" ] && exit 0
echo "exit status $status, expected $expected: $*" >&2
exit 1
