#include "records/formats/formats.h"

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
                fmt::format("write a finite number that is not negative, such as 2 or 0.5, or check {}",
                            opt::format));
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
                fmt::format("correct it, or check {}", opt::format));
  }
  return *number;
}

CutRow LineFormat::cutter(FileLayout& layout) {
  layout.name = lines_.place().file;
  return std::bind_front(&LineReader::cut, &lines_);
}

Format format_of(const std::string& path, const Input& input) {
  if (input[opt::format]) return *input[opt::format];
  std::filesystem::path name = ascii_lower(std::filesystem::path(path).filename().string());
  for (const char* compression : {".gz", ".zst", ".bz2", ".xz"}) {
    if (name.extension() == compression) name = name.stem();
  }
  if (name.extension() == ".lda-c") return Format::ldac;
  if (name.extension() == ".mtx") return Format::mm;
  if (name.extension() == ".ndjson") return Format::jsonl;
  std::error_code error;
  if (path != "-" && std::filesystem::is_regular_file(path, error)) {
    const File file = File::input(path, *input.guard);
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

std::unique_ptr<RecordReader> open_format(Format format, const ListedFile& file, const Input& input,
                                          Messages& messages) {
  const bool needs_times = input.needs_times && input.has(opt::time_column);
  if (!has_columns(format) && (needs_times || input.has(opt::group_by))) {
    throw InputError(
        fmt::format("{} is read as {}, which has no columns for {}", file.path, name_of(format),
                    needs_times ? opt::time_column : opt::group_by),
        fmt::format("give a table or JSON Lines, with {} if its name does not tell", opt::format));
  }
  if (!has_columns(format) && !has_log(input) &&
      (input[opt::no_header] || input[opt::separator] || input[opt::quoting])) {
    throw InputError(fmt::format("{} is read as {}, on which {}, {} and {} have no effect", file.path,
                                 name_of(format), opt::no_header, opt::separator, opt::quoting),
                     fmt::format("add {} or {}", opt::format.set_to("csv"), opt::format.set_to("tsv")));
  }
  const auto lines = [&] { return LineReader(file.path, *input.guard, input[opt::encoding]); };
  const auto records = [&](std::unique_ptr<Table> table) {
    return records_of(with_partitions(std::move(table), file.path), input, messages);
  };
  // The key of the authors may first occur anywhere, since exports leave out the key of a null.
  const auto again = [&] { return wants_authors(input) ? second_reader(file.path, input) : std::nullopt; };
  // clang-format off
  switch (format) {
    using enum Format;
    case tokens: case plda: case vw: case ldac: case mallet: case fasttext:
      return open_line_format(format, lines(), input);
    case uci: case mm: return open_triples(format, lines(), input);
    case csv: case tsv: return records(open_delimited(format, lines(), input, header_of_posts(input), messages));
    case jsonl: case json: return records(open_json(format, lines(), header_of_posts(input), again()));
    case files: return open_whole_file(file, input);
    case parquet: return records(open_parquet(file.path, input));
  }
  // clang-format on
  throw std::logic_error("a format has no reader");
}

std::unique_ptr<RecordReader> open_format(const FileLayout& layout, std::string_view rows, const Input& input,
                                          Messages& messages) {
  LineReader lines = LineReader::of_cut(rows, layout.name, input[opt::encoding]);
  if (!has_columns(layout.format)) return open_line_format(layout.format, std::move(lines), input);
  std::unique_ptr<Table> table = layout.format == Format::csv || layout.format == Format::tsv
                                     ? open_delimited(layout, std::move(lines), input, messages)
                                     : open_json(layout, std::move(lines));
  return records_of(with_partitions(std::move(table), layout.path), input, messages, layout.is_day_first);
}

}  // namespace adlda
