#include "records/formats/formats.h"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.h"
#include "io/binary_kinds.h"
#include "io/limits.h"
#include "records/formats/columns.h"

namespace adlda {

double TextFormat::count_from(std::string_view field) const {
  const auto count = parse_number<double>(field);
  if (!count || !std::isfinite(*count) || *count < 0) {
    lines_.fail(fmt::format("{} is not a count", excerpt(field)),
                "write a finite number that is not negative, such as 2 or 0.5, or check --format");
  }
  if (*count > max_count) {
    lines_.fail(fmt::format("the count {} is past the limit of {:.0f}", excerpt(field), max_count),
                "scale the counts down");
  }
  return *count;
}

std::uint64_t TextFormat::number_from(std::string_view field, std::string_view what, std::uint64_t first,
                                      std::uint64_t last) const {
  const auto number = parse_number<std::uint64_t>(field);
  if (!number || *number < first || *number > last) {
    lines_.fail(fmt::format("{} {} is not a whole number from {} to the limit of {}", what, excerpt(field),
                            first, last),
                "correct it, or check --format");
  }
  return *number;
}

std::string_view TextFormat::name_from(std::string_view field) const {
  return checked_name(field, lines_.place());
}

Format format_of(const std::string& path, const ReadOptions& options) {
  if (options.format) return *options.format;
  std::filesystem::path name = ascii_lower(std::filesystem::path(path).filename().string());
  for (const char* compression : {".gz", ".zst", ".bz2", ".xz"}) {
    if (name.extension() == compression) name = name.stem();
  }
  if (name.extension() == ".lda-c") return Format::ldac;
  if (name.extension() == ".mtx") return Format::mm;
  if (name.extension() == ".ndjson") return Format::jsonl;
  std::error_code error;
  if (path != "-" && std::filesystem::is_regular_file(path, error)) {
    const File file = File::input(path);
    if (file.size() >= 5 && starts_as_parquet(file.read_at(0, 5))) return Format::parquet;
  }
  if (name.has_extension() && name.extension() != ".files") {
    if (const auto format = from_name<Format>(name.extension().string().substr(1))) return *format;
  }
  return name.string().starts_with("docword.") || name == "docword" ? Format::uci : Format::tokens;
}

bool has_columns(Format format) {
  return format == Format::csv || format == Format::tsv || format == Format::jsonl ||
         format == Format::json || format == Format::parquet;
}

std::unique_ptr<RecordReader> open_format(Format format, const ListedFile& file, const ReadOptions& options,
                                          Messages& messages) {
  const bool needs_times = options.needs_times && !options.time_column.empty();
  if (!has_columns(format) && (needs_times || !options.group_column.empty())) {
    throw InputError(fmt::format("{} is read as {}, which has no columns for {}", file.path, name_of(format),
                                 needs_times ? "--time-column" : "--group-by"),
                     "give a table or JSON Lines, with --format if its name does not tell");
  }
  if (!has_columns(format) && (options.no_header || options.separator || options.quoting)) {
    throw InputError(
        fmt::format("{} is read as {}, on which --no-header, --separator and --quoting have no effect",
                    file.path, name_of(format)),
        "add --format csv or --format tsv");
  }
  if (format == Format::files) return open_whole_file(file, options);
  if (format == Format::parquet) return open_parquet(file.path, options);
  constexpr std::array openers{open_tokens, open_plda, open_vw,  open_ldac,  open_uci, open_matrix_market,
                               open_mallet, open_csv,  open_tsv, open_jsonl, open_json};
  static_assert(openers.size() == static_cast<std::size_t>(Format::files));
  return openers.at(static_cast<std::size_t>(format))(LineReader(file.path, options.encoding), options,
                                                      messages);
}

}  // namespace adlda
