// The command-line reference as data, which is written both as a man page and as Markdown.
#pragma once

#include <string>
#include <vector>

namespace dtiger::manual {

/// In `text` and in `Section::paragraph`, backquotes enclose literal text.
struct Entry {
  std::string term;
  std::string text;
};

struct Section {
  std::string title;
  std::string paragraph;
  std::string termHeading; ///< The table heading for the `term` column.
  std::vector<Entry> entries;
};

std::vector<Section> getSections();

} // namespace dtiger::manual
