#include "corpus/formats/formats.h"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.h"
#include "corpus/limits.h"
#include "text/white_space.h"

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
  if (field.size() > max_name_bytes) {
    lines_.fail(
        fmt::format("the id or group {} is past the limit of {} bytes", excerpt(field), max_name_bytes),
        "check --id-column and --group-by");
  }
  return trim(field);
}

Format format_of(const std::string& path, const ReadOptions& options) {
  if (options.format) return *options.format;
  std::filesystem::path name = ascii_lower(std::filesystem::path(path).filename().string());
  for (const char* compression : {".gz", ".zst", ".bz2", ".xz"}) {
    if (name.extension() == compression) name = name.stem();
  }
  if (name.extension() == ".lda-c") return Format::ldac;
  if (name.has_extension()) {
    if (const auto format = from_name<Format>(name.extension().string().substr(1))) return *format;
  }
  return name.string().starts_with("docword.") || name == "docword" ? Format::uci : Format::tokens;
}

std::unique_ptr<RecordReader> open_format(const std::string& path, const ReadOptions& options,
                                          Messages& messages) {
  constexpr std::array<OpenFormat*, names_of(Format{}).size()> openers{
      open_tokens,        open_plda,   open_vw,  open_ldac, open_uci,
      open_matrix_market, open_mallet, open_csv, open_tsv,  open_jsonl};
  const Format format = format_of(path, options);
  const bool has_columns = format == Format::csv || format == Format::tsv || format == Format::jsonl;
  if (!has_columns && !options.group_column.empty()) {
    throw InputError(
        fmt::format("{} is read as {}, which has no columns for --group-by", path, name_of(format)),
        "give a table or JSON Lines, with --format if its name does not tell");
  }
  return openers.at(static_cast<std::size_t>(format))(LineReader(path, options.encoding), options, messages);
}

}  // namespace adlda
