#include "io/extensions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/strings.h"

namespace adlda {

void warn_if_misnamed(const std::string& path, std::string_view contents,
                      std::initializer_list<std::string_view> fitting, Messages& messages) {
  constexpr std::array known{".arrow",  ".avro",   ".bz2", ".csv",  ".db",      ".docx",  ".feather", ".gz",
                             ".h5",     ".hdf5",   ".htm", ".html", ".json",    ".jsonl", ".lz4",     ".mtx",
                             ".ndjson", ".npy",    ".npz", ".orc",  ".parquet", ".pdf",   ".pickle",  ".pkl",
                             ".png",    ".sqlite", ".svg", ".tar",  ".tgz",     ".tsv",   ".xls",     ".xlsx",
                             ".xml",    ".xz",     ".zip", ".zst"};
  const std::string extension = ascii_lower(std::filesystem::path(path).extension().native());
  if (std::ranges::count(known, extension) == 0 || std::ranges::count(fitting, extension) > 0) return;
  messages.warn(fmt::format("{} gets {}, and not what {} promises", path, contents, extension));
}

}  // namespace adlda
