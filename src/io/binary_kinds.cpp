#include "io/binary_kinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/strings.h"

namespace adlda {
namespace {

using namespace std::string_view_literals;

struct BinaryKind {
  std::string_view magic;
  std::string_view name;
  std::string_view remedy;
  std::size_t offset = 0;
};

constexpr std::string_view unpack = "unpack it, and name the files or their folder";
constexpr std::string_view hadoop_text =
    "pipe it through `hadoop fs -text`, or save it with gzip, bzip2 or zstd";
constexpr std::string_view export_text = "save its text as CSV or JSON Lines";

/// Each magic number is long or has a non-text byte, so that ordinary text cannot start with it.
constexpr std::array binary_kinds{
    BinaryKind{"PAR1\x15", "Parquet",
               "name the file itself, neither compressed nor piped, and name no other format"},
    BinaryKind{"PK\x03\x04", "a workbook or a zip archive", "save it as CSV, or unpack it"},
    BinaryKind{"\xD0\xCF\x11\xE0", "a workbook or another Office file", "save it as CSV"},
    BinaryKind{"ustar\0"sv, "a tar archive", unpack, 257},
    BinaryKind{"ustar  \0"sv, "a tar archive", unpack, 257},
    BinaryKind{"7z\xBC\xAF", "a 7z archive", unpack},
    BinaryKind{"Rar!\x1A", "a RAR archive", unpack},
    BinaryKind{"\x04\x22\x4D\x18", "compressed with LZ4", "pipe it through `lz4 -dc`"},
    BinaryKind{"\xFF\x06\0\0sNaPpY"sv, "compressed with Snappy", "decompress it"},
    BinaryKind{"\x93NUMPY", "a NumPy array (.npy)", "save counts with scipy.io.mmwrite, or text as CSV"},
    BinaryKind{"\x80\x04\x95", "a Python pickle", export_text},
    BinaryKind{"\x80\x05\x95", "a Python pickle", export_text},
    BinaryKind{"\x89HDF", "an HDF5 file", export_text},
    BinaryKind{"ARROW1\0"sv, "an Arrow or Feather file", export_text},
    BinaryKind{"Obj\x01", "an Avro file", export_text},
    BinaryKind{"SEQ\x06", "a Hadoop sequence file", export_text},
    BinaryKind{"RCF\x01", "a Hive RCFile", export_text},
    BinaryKind{"\x89LZO", "compressed with LZO", "pipe it through `lzop -dc`"},
    BinaryKind{"SQLite format 3\0"sv, "an SQLite database", export_text},
    BinaryKind{"%PDF-1.", "a PDF document", "save its text, as pdftotext does"},
    BinaryKind{"\x89PNG\r", "a picture", "leave it out"},
    BinaryKind{"\xFF\xD8\xFF", "a picture", "leave it out"},
};

}  // namespace

bool starts_as_parquet(std::string_view head) { return head.starts_with(binary_kinds[0].magic); }

void check_not_binary(std::string_view head, const std::string& name) {
  for (const BinaryKind& kind : binary_kinds) {
    if (head.size() > kind.offset && head.substr(kind.offset).starts_with(kind.magic))
      throw InputError(fmt::format("{} is {}", name, kind.name), kind.remedy);
  }
  const bool has_nul = head.substr(0, 4096).find('\0') != std::string_view::npos;
  if (head.starts_with("ORC") && has_nul)
    throw InputError(name + " is an ORC file", "save it as Parquet, CSV or JSON Lines");
  // Hadoop's codecs have no magic number. A block starts with its size, and deflate with zlib's header.
  for (const std::string_view codec : {"deflate", "snappy", "lz4", "lzo_deflate"}) {
    const bool is_named = name.ends_with('.' + std::string(codec));
    if (is_named && (head.starts_with('\0') || head.starts_with('x')))
      throw InputError(fmt::format("{} is compressed with Hadoop's {} codec", name, codec), hadoop_text);
  }
}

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
