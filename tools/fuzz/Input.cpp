// libFuzzer's entry point, for every fuzz target.
#include "Input.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  // An import would read the host's files, and a crash must be reproducible from the input alone.
  if (text.contains("import"))
    return -1;
  dtiger::ParseOptions options;
  options.dialect = size % 4 == 0 ? dtiger::Dialect::Epita : dtiger::Dialect::Standard;
  dtiger::fuzz::testInput(text, options);
  return 0;
}
