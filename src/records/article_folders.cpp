#include "records/article_folders.h"

#include "base/strings.h"
#include "base/white_space.h"
#include "io/own_files.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

constexpr std::size_t files_looked_at = 16;
/// A file of posts has more lines than this, where a folder needs many such files.
constexpr std::size_t most_article_lines = 200;
constexpr std::size_t many_files = 10;

/// Hadoop, Spark and Hive name them part-00000 or 000000_0.
bool is_part_of_job(const std::filesystem::path& file) {
  const std::string name = file.filename();
  return name.starts_with("part-") || (name.starts_with("00") && name.find('_') == 6);
}

bool may_be_article(const std::string& path, const Input& input, bool is_among_many) {
  if (path == "-" || !std::filesystem::is_regular_file(path) || is_part_of_job(path) || is_prepared(path) ||
      format_of(path, input) != Format::tokens)
    return false;
  std::size_t num_lines = 0;
  std::size_t num_paragraphs = 0;
  try {
    LineReader lines(path, *input.guard, input[opt::encoding]);
    for (bool is_in_paragraph = false; num_lines < most_article_lines;) {
      const auto line = lines.next();
      if (!line) break;
      const bool has_text = !trim(*line).empty();
      num_lines += has_text ? 1 : 0;
      num_paragraphs += has_text && !is_in_paragraph ? 1 : 0;
      is_in_paragraph = has_text;
    }
  } catch (const InputError&) {
    return false;  // It is reported in its turn.
  }
  constexpr std::size_t lines_of_paragraph = 10;
  const bool has_paragraphs = num_paragraphs > 2 && num_paragraphs * lines_of_paragraph >= num_lines;
  return has_paragraphs || (is_among_many && num_lines > 1 && num_lines < most_article_lines);
}

}  // namespace

void check_not_articles(std::span<const ListedFile> files, const Input& input) {
  if (files.size() < 2 || input.has(opt::format)) return;
  const std::size_t num_tried = std::min(files.size(), files_looked_at);
  std::size_t num_articles = 0;
  for (std::size_t tried = 0; tried < num_tried; ++tried)
    num_articles +=
        may_be_article(files[tried * files.size() / num_tried].path, input, files.size() >= many_files) ? 1
                                                                                                        : 0;
  if (2 * num_articles <= num_tried) return;
  throw InputError(fmt::format("the {} look like articles, but each of their lines could be a document too",
                               counted(files.size(), "file")),
                   fmt::format("pass {} for a document in each file, or {} for one on each line",
                               opt::format.set_to("files"), opt::format.set_to("tokens")));
}

}  // namespace adlda
