#include "compat/plda_corpus.h"

#include "base/strings.h"
#include "io/limits.h"

namespace adlda {
namespace {

constexpr std::string_view ascii_space = " \t\r\v\f";

std::string_view take_until(std::string_view& text, std::size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

bool PldaCorpusReader::next(Record& record) {
  while (const auto line = lines_.next()) {
    if (line->empty() || line->starts_with('#') || line->starts_with('\r')) {
      warnings_.add(lines_.place(),
                    "skipped, as the old tools skip those that are empty or start with '#' or CR, so later "
                    "rows move up");
      continue;
    }
    read_pairs(*line, record);
    return true;
  }
  warnings_.report(messages_);
  return false;
}

void PldaCorpusReader::read_pairs(std::string_view line, Record& record) {
  while (take_until(line, line.find_first_not_of(ascii_space)), !line.empty()) {
    const std::string_view word = take_until(line, line.find_first_of(ascii_space));
    take_until(line, line.find_first_not_of(ascii_space));
    const std::size_t sign = line.starts_with('+') || line.starts_with('-') ? 1 : 0;
    const auto count =
        parse_number<std::int32_t>(take_until(line, line.find_first_not_of("0123456789", sign)));
    if (!count)
      return warnings_.add(lines_.place(),
                           "cut short at a word with no whole count below 2^31, as the old tools cut them");
    if (*count > max_count)
      lines_.fail(fmt::format("the count {} is past the limit of {:.0f}", *count, max_count),
                  "scale the counts down");
    if (*count < 0) warnings_.add(lines_.place(), "with a negative count, taken as 0");
    if (!line.empty() && ascii_space.find(line[0]) == std::string_view::npos) {
      warnings_.add(lines_.place(),
                    "with a count such as 2.7, whose tail the old tools take for the next word");
    }
    if (seen_ != nullptr) seen_->add(word);
    record.add(word, std::max(*count, 0));
  }
}

}  // namespace adlda
