BEGIN {
  print "let function f(iterationCount: int, offset: int) ="
  print "  let var text := \"\" var count := 0 var last := 0 function incrementCount() = count := count + 1"
  print "  in for iteration := 1 to 9 do ("
  for (i = 0; i < 400; i++) print "text := concat(text, chr(96 + iteration)); incrementCount(); last := iteration + 0 * count" (i ? ";" : " + offset;")
  print "if iteration = iterationCount then break);"
  print "println(\"{} {} {}\", last, count, size(text)) end"
  print "var v0 := 0"
  for (i = 1; i < 700; i++) print "var v" i " := v" i - 1 " + " i
  print "in f(4, 0); println(\"{} {} {}\", v699, 0"
  for (i = 0; i < 1200; i++) print "+ v1"
  print ","
  for (i = 0; i < 700; i++) print "if v699 = " 244650 - 699 + i " then \"branch " i "\" else"
  print "\"none\") end"
}
