// A binary or UTF-16 file gets one diagnostic that names the cause, not one per invalid byte.
#pragma once

#include "FileView.h"

#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/Dialect.h"

namespace dtiger {

/// Reports an error and returns true if the file of `view` is binary or has a wide encoding.
bool diagnoseInvalidEncoding(FileView view, Dialect dialect, Diagnostics &diagnostics);

} // namespace dtiger
