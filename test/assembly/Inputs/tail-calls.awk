# Writes a cycle of functions with 1 to `max_count` parameters besides a counter, each of which ends by
# calling the next. Their arguments always add up to 42.
BEGIN {
  print "let primitive misalignment(): int"
  print "    var error_sum := 0"
  for (size = 1; size <= max_count; size++) {
    params = params ", p" size ": int"
    sum = sum " + p" size
    next_size = size % max_count + 1
    args = "remaining - 1, 0" sum " - " (next_size - 1) " * remaining"
    for (i = 2; i <= next_size; i++) args = args ", remaining + misalignment()"
    print "function f" size "(remaining: int" params "): int ="
    print "  (error_sum := error_sum + misalignment();"
    print "   if remaining = 0 then 0" sum " else f" next_size "(" args "))"
    zeros = zeros (size > 1 ? ", 0" : "")
    body = body "error_sum := error_sum + 42 - f" size "(" calls ", 42" zeros "); "
  }
  print "in " body "println(\"off by {}\", error_sum + misalignment()) end"
}
