#!/bin/sh
# verify-diagnostics.sh FILE: compares the diagnostics on standard input with the comments in FILE.
#
#   break  /* expected-error {{'break' is not inside the body of a loop}} */
#
# The text is the whole message. There are also expected-warning and expected-note, and
# expected-error@-1 or @+2 for a diagnostic on another line. Fails on a diagnostic that is missing, on
# another line, or not expected.
exec awk '
FILENAME != "-" {
  remaining = $0
  while (match(remaining, /expected-(error|warning|note)(@[-+][0-9]+)? [{][{]/)) {
    split(substr(remaining, RSTART + 9, RLENGTH - 12), directive, "@")
    remaining = substr(remaining, RSTART + RLENGTH)
    match(remaining, /[}][}]( expected-| [*]\/|$)/)
    missing_count[(FNR + directive[2]) ": " directive[1] ": " substr(remaining, 1, RSTART - 1)]++
    remaining = substr(remaining, RSTART)
  }
  next
}
/^ *[0-9]* [|] / { next }
match($0, /:[0-9]+:[0-9]+: /) {
  split(substr($0, RSTART + 1), location, ":")
  missing_count[location[1] ": " substr($0, RSTART + RLENGTH)]--
  next
}
{ missing_count[$0]-- }
END {
  for (diagnostic in missing_count) {
    if (missing_count[diagnostic] == 0) continue
    print (missing_count[diagnostic] > 0 ? "missing:    " : "unexpected: ") diagnostic
    failed = 1
  }
  exit failed
}' "$1" -
