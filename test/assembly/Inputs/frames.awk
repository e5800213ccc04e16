# Writes a program with a function for each number of parameters and of locals up to `max_count`. Each
# calls C with all of them live, and is recursive so that it is not inlined away.
function format_list(count, prefix, suffix,    i, text) {
  for (i = 1; i <= count; i++) text = text prefix i suffix
  return text
}
BEGIN {
  print "let primitive misalignment(): int"
  print "    var calls := 0"
  print "    var error_sum := 0"
  print "    function measure(offset: int): int = (calls := calls + 1; error_sum := error_sum + offset; offset)"
  for (params = 0; params <= max_count; params++) {
    for (locals = 0; locals <= max_count; locals++) {
      name = "f" params "_" locals
      print "function " name "(depth: int" format_list(params, ", p", ": int") "): int ="
      print "  let" format_list(locals, " var v", " := misalignment() + calls") " in"
      print "  measure(misalignment()) + (if depth = 0 then 0 else "
      print "  " name "(depth - 1" format_list(params, ", calls + ", "") ") / 2)"
      print "  " format_list(params, " + p", "") format_list(locals, " + v", "") " end"
      body = body "print_int(" name "(2" format_list(params, ", ", "") ")); "
    }
  }
  print "in " body "println(\"\"); println(\"{} calls, off by {}\", calls, error_sum) end"
}
