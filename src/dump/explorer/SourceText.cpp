// Source files may contain any bytes, whereas JSON is Unicode and JavaScript indexes it in UTF-16.
#include "SourceText.h"

#include "dtiger/support/Printable.h"

#include "llvm/ADT/StringExtras.h"

namespace dtiger::explorer {

SourceText::SourceText(const SourceManager &sources) : sources(sources) {
  for (const auto [index, file] : llvm::enumerate(sources.getFiles()))
    files[&file] = convertFile(file.getText(), index);
}

SourceText::ShownFile SourceText::convertFile(llvm::StringRef bytes, unsigned index) {
  ShownFile file{index, {}, {}};
  uint32_t offset = 0;
  while (!bytes.empty()) {
    Glyph glyph = getFirstGlyph(bytes);
    if (bytes.starts_with("\r\n"))
      glyph = {"\n", 0, 2};
    else if (llvm::StringRef("\t\n\r").contains(bytes.front()))
      glyph.text = bytes.front() == '\t' ? "\t" : "\n";
    file.offsets.insert(file.offsets.end(), glyph.byteCount, offset);
    file.text += glyph.text;
    // A character outside the Basic Multilingual Plane has four bytes and two code units.
    const bool isAscii = llvm::isASCII(glyph.text.front());
    offset += isAscii ? glyph.text.size() : glyph.byteCount == 4 ? 2 : 1;
    bytes = bytes.drop_front(glyph.byteCount);
  }
  file.offsets.push_back(offset);
  return file;
}

void SourceText::writeFiles(llvm::json::OStream &json) const {
  json.attributeArray("files", [&] {
    for (const SourceFile &file : sources.getFiles())
      json.object([&] {
        json.attribute("path", escapeUnprintable(sources.getDebugPath(file.getPath())));
        json.attribute("text", llvm::StringRef(files.at(&file).text));
      });
  });
}

void SourceText::writeRange(llvm::StringRef key, SourceRange range,
                            llvm::json::OStream &json) const {
  if (!range.begin.isValid()) {
    json.attribute(key, nullptr);
    return;
  }
  const auto [file, line, column] = sources.getPosition(range.begin);
  const ShownFile &shownFile = files.at(file);
  const size_t begin = file->getLineStart(line) + column - 1;
  json.attributeArray(key, [&] {
    json.value(shownFile.index);
    json.value(shownFile.offsets[begin]);
    json.value(shownFile.offsets[begin + sources.getText(range).size()]);
  });
}

void SourceText::writeDiagnostics(llvm::ArrayRef<Diagnostic> diagnostics,
                                  llvm::json::OStream &json) const {
  const auto writeMessage = [&](const DiagnosticMessage &message, Severity severity) {
    json.object([&] {
      json.attribute("severity", getSeverityName(severity));
      json.attribute("message", escapeUnprintable(message.text));
      writeRange("range", message.range, json);
    });
  };
  json.attributeArray("diagnostics", [&] {
    for (const Diagnostic &diagnostic : diagnostics) {
      writeMessage(diagnostic, diagnostic.severity);
      for (const DiagnosticMessage &note : diagnostic.notes)
        writeMessage(note, Severity::Note);
    }
  });
}

} // namespace dtiger::explorer
