#pragma once

#include <optional>

#include "base/random.h"
#include "corpus/documents.h"

namespace adlda {

/// One pass over `Documents` that holds only a window of their blocks.
class DocumentStream {
 public:
  /// With a seed, the blocks come in a random order, and so do the documents within each window.
  DocumentStream(const Documents& documents, std::optional<std::uint64_t> seed);

  /// Appends the next `count` documents, or as many as are left, as `put_terms` packs them.
  void take(std::size_t count, Bytes& out);

 private:
  void fill_window();

  const Documents& documents_;
  std::optional<RandomStream> random_;
  std::vector<std::size_t> blocks_;  // Not yet read; the next one is last.
  Bytes window_;
  std::vector<std::pair<std::size_t, std::size_t>> places_;  // Offset and size in the window, next one last.
};

}  // namespace adlda
