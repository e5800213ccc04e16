// The text of the command-line reference. The options come from the compiler's option table.
#include "Manual.h"

#include "dtiger/driver/Options.h"

namespace dtiger::manual {

std::vector<Section> getSections() {
  std::vector<Section> sections{
      {"Description",
       "dtiger compiles one Tiger program, with the files that it imports, for Linux.\n"
       "The name `-` is standard input. Files that end in `.c`, `.s`, `.S`, `.o`, `.a` or `.so`\n"
       "are linked with the program. `@FILE` is replaced by the arguments in FILE, which are\n"
       "separated by white space and may be quoted. A failed compilation leaves any existing "
       "output unchanged.",
       "command",
       {{"dtiger p.tig -o p", "Create the executable `p`; without `-o` it is `a.out`"},
        {"dtiger --run p.tig", "Compile and run the program, and exit with its status"},
        {"dtiger --run p.tig -- a b", "The same, with the program arguments `a` and `b`"},
        {"dtiger --run -- p.tig a b", "The same: the first word after `--` is the program if no "
                                      "source precedes it; after a `.o` "
                                      "or `.s` file, only if it ends in `.tig`"},
        {"dtiger -t p.tig", "Check the program and write nothing"},
        {"dtiger -c p.tig", "Create `p.o` in the current directory; `-S` creates `p.s`"},
        {"dtiger p.tig -o q.o",
         "Create an object, because the name ends in `.o` and there is no other input"},
        {"dtiger p.o helper.c -lm", "Link an object, a C file and a library with the runtime"},
        {"clang-22 p.o $(dtiger --print-runtime)", "Link with Clang alone"}}}};

  for (const OptionHelp &option : describeOptions()) {
    if (sections.back().title != option.section)
      sections.push_back({option.section.str(), "", "option", {}});
    sections.back().entries.push_back({option.synopsis, option.text.str()});
  }

  sections.push_back(
      {"Environment",
       "The compiler reads the first three. A running program reads the others.",
       "variable",
       {{"PATH", "The search path for QEMU, and for `clang-22` or else `clang`, which compiles C"},
        {"TMPDIR", "The directory for temporary files; `/tmp` if it is not writable"},
        {"NO_COLOR", "If not empty, diagnostics have no colour by default"},
        {"TIGER_MAX_HEAP", "The maximum heap size for records, arrays and strings, such as `64M`"},
        {"TIGER_STACK", "The size of the stack, such as `2G`"},
        {"TIGER_GC_STATS", "If `1`, print garbage collection statistics at exit"},
        {"TIGER_GC_STRESS", "If N, collect and verify the heap at every Nth allocation"}}});
  sections.push_back({"Exit status",
                      "With errors of several kinds, the status is the lowest.",
                      "status",
                      {{"0", "Success"},
                       {"1", "Input or output, an import, linking, a limit, or `--restricted`"},
                       {"2", "A lexical error"},
                       {"3", "A syntax error"},
                       {"4", "A name binding error"},
                       {"5", "A type error"},
                       {"64", "An invalid command line"},
                       {"70", "An internal compiler error"},
                       {"120", "A program failed a run-time check"}}});
  return sections;
}

} // namespace dtiger::manual
